//! Calls a checker that takes the input, the output and the answer as files, as those of testlib and CMS do.

use super::{Checked, Mistake};
use crate::model::{Culprit, Ending, Error, Mode, Output, Result, Run, Score};
use crate::problem::Input;
use crate::programs::conventions::{Credit, Scale, Signal, TESTLIB_ARGUMENTS, TESTLIB_FAIL, testlib_signal};
use crate::programs::program::ProblemProgram;
use crate::programs::quoting::{brief, last_words};
use crate::programs::words::{differ_in_words, plainly_refuses, verdict_in};
use crate::runner::Job;

const REJECTED: &str = "prints an answer that the checker rejects";
const PARTIAL: &str = "prints an answer that gets a partial score";
const BADLY_FORMED: &str = "prints a badly formed answer";

/// How a checker departs from testlib's convention. The default is that convention.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    pub channel: Channel,
    pub is_answer_first: bool,
    /// The checker also seems to work with the output and the answer the other way round.
    pub is_order_in_doubt: bool,
    /// It reads the output on standard input, and not from its file.
    pub needs_pipe: bool,
}

/// What a checker that exits with 0 prints as its verdict, if anything.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Channel {
    #[default]
    ExitCode,
    Word,
    Score,
    /// It complains on standard error, which only a run in a new process keeps.
    Complaint,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Response {
    Accepts,
    /// The text gives the kind of mistake.
    Rejects(&'static str),
    /// It gives a score that may be less than the full one.
    Scores(Signal),
    Fails,
}

impl Response {
    /// Whether the output gets anything but a plain acceptance.
    pub fn objects(self) -> bool {
        matches!(self, Self::Rejects(_) | Self::Scores(_))
    }
}

pub fn ask(
    checker: &ProblemProgram,
    input: &Input,
    outputs: [&Output; 2],
    (style, scale): (Style, Scale),
    mode: Mode<'_>,
) -> Result<Checked> {
    let ([expected, actual], name) = (outputs, checker.name());
    let broken =
        |culprit: Culprit, message: String| input.with_evidence(Error::broken(culprit, message), expected, actual);
    let occasion = || format!("on {} and the output `{}`", input.source, brief(actual));
    let swapped = || run(checker, input, outputs, !style.is_answer_first, Mode::Screen);
    let ended = run(checker, input, outputs, style.is_answer_first, mode)?;
    let is_unreadable = || ended.stderr.contains("UnicodeDecodeError") && str::from_utf8(&actual.bytes()).is_err();
    let remark = ended.output.excerpt();
    let is_unclear = style.channel == Channel::ExitCode && !remark.is_empty() && verdict_in(&remark).is_none();
    let (verdict, is_other_output) =
        (response(&ended, style.channel), !expected.is_blank() && !expected.same_tokens(actual));
    if matches!(verdict, Response::Accepts) && is_unclear && is_other_output {
        let usual = run(checker, input, [expected, expected], style.is_answer_first, Mode::Screen)?.output.excerpt();
        if differ_in_words(&usual, &remark) {
            let message = format!(
                "the checker {name} exits with 0 but prints `{remark}` {}, and `{usual}` on the answer.\nIt must exit \
                 with 1 to reject.",
                occasion()
            );
            return Err(broken(Culprit::Checker, message));
        }
    }
    let (kind, score) = match verdict {
        Response::Rejects(kind) => (kind, None),
        Response::Scores(signal) => match scale.credit(&signal, input.arguments.worth) {
            Ok(Credit::Full) => return Ok(Checked::default()),
            Ok(Credit::Partial(Some(Score::Share(0.0)))) => (REJECTED, None),
            Ok(Credit::Partial(score)) => (PARTIAL, score),
            Err(fault) => return Err(broken(Culprit::Checker, format!("{} {fault}, {}", checker.title(), occasion()))),
        },
        Response::Accepts if !style.is_order_in_doubt || !is_other_output => return Ok(Checked::default()),
        Response::Accepts if !response(&swapped()?, style.channel).objects() => return Ok(Checked::default()),
        Response::Accepts => {
            let order = if style.is_answer_first { "answer, and the output" } else { "output, and the answer" };
            let message = format!(
                "the checker {name} accepts {}, but not with the output and the answer swapped.\nIt gets the input, the \
                 {order}. Either it expects the other order, or this output beats the answer.",
                occasion()
            );
            return Err(broken(Culprit::Checker, message));
        }
        Response::Fails if is_unreadable() => (BADLY_FORMED, None),
        Response::Fails => {
            let (culprit, advice) = match ended.exit_code {
                Some(TESTLIB_FAIL) if !expected.same_tokens(actual) => (
                    Culprit::ReferenceByChecker,
                    "That is how a checker says that an output beats the answer, so the reference may be wrong.",
                ),
                _ => (Culprit::Checker, "A checker rejects an output by exiting with 1, or with 2."),
            };
            return Err(broken(culprit, format!("{}\n{advice}", checker.failure(&ended, &occasion()))));
        }
    };
    Ok(Checked { mistake: Some(Mistake { kind, comment: last_words(&ended) }), score })
}

pub fn run(
    checker: &ProblemProgram,
    input: &Input,
    outputs: [&Output; 2],
    is_answer_first: bool,
    mode: Mode<'_>,
) -> Result<Run> {
    // Some checkers read the output on standard input, as those of Kattis do.
    launch(checker, input, outputs, is_answer_first, checker.file.convention.is_none(), mode)
}

/// Runs the checker as a judge would, with the output in its file alone.
pub fn run_without_pipe(checker: &ProblemProgram, input: &Input, outputs: [&Output; 2], mode: Mode<'_>) -> Result<Run> {
    launch(checker, input, outputs, false, false, mode)
}

fn launch(
    checker: &ProblemProgram,
    input: &Input,
    outputs: [&Output; 2],
    is_answer_first: bool,
    is_piped: bool,
    mode: Mode<'_>,
) -> Result<Run> {
    let is_packaged = checker.file.convention.is_some();
    let [answer, output] =
        outputs.map(|text| if is_packaged { text.bytes() } else { without_trailing_blanks(text).into() });
    let files = Vec::from_iter(TESTLIB_ARGUMENTS.into_iter().zip([&input.bytes[..], &output, &answer]));
    let mut arguments = [&TESTLIB_ARGUMENTS.map(String::from)[..], &input.arguments.checker].concat();
    if is_answer_first {
        arguments.swap(1, 2);
    }
    let piped = if is_piped { &output[..] } else { &[] };
    checker.run(&Job { input: piped, arguments: &arguments, files: &files, ..Job::default() }, mode)
}

pub fn response(run: &Run, channel: Channel) -> Response {
    match (testlib_signal(run), printed_verdict(run)) {
        (Some(signal @ (Signal::Points(_) | Signal::PartlyCorrect(_))), _) => Response::Scores(signal),
        (Some(Signal::Wrong), _) => Response::Rejects(REJECTED),
        (Some(Signal::BadlyFormed), _) => Response::Rejects(BADLY_FORMED),
        _ if run.ending != Ending::Finished => Response::Fails,
        _ if plainly_refuses(&run.output.excerpt())
            || channel == Channel::Complaint && plainly_refuses(&run.stderr) =>
        {
            Response::Rejects(REJECTED)
        }
        (_, Some((reply, _))) if matches!(channel, Channel::Word | Channel::Score) => reply,
        _ if channel == Channel::Score || channel == Channel::Word && !run.output.is_blank() => Response::Fails,
        _ => Response::Accepts,
    }
}

/// Reads what a finished run printed as a verdict. A score is out of 1, or out of 100.
pub fn printed_verdict(run: &Run) -> Option<(Response, Channel)> {
    let printed = (run.ending == Ending::Finished).then(|| run.output.excerpt())?;
    let by_words =
        |accepts: bool| (if accepts { Response::Accepts } else { Response::Rejects(REJECTED) }, Channel::Word);
    match printed.split([' ', '\n', '\t', '\r', ':', ',']).next()?.parse::<f64>() {
        Ok(1.0 | 100.0) => Some((Response::Accepts, Channel::Score)),
        Ok(0.0) => Some((Response::Rejects(REJECTED), Channel::Score)),
        Ok(score @ 0.0..100.0) => Some((Response::Scores(Signal::Points(Some(score))), Channel::Score)),
        _ => verdict_in(&printed).map(by_words),
    }
}

/// The testcase-ac project strips trailing blanks before it calls a checker. Its checkers rely on that, and would
/// reject `1 2 ` for `1 2`.
fn without_trailing_blanks(output: &Output) -> Vec<u8> {
    let bytes = output.bytes();
    let lines: Vec<&[u8]> = bytes.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).collect();
    lines.join(&b'\n')
}
