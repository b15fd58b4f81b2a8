//! Judges an output, by the checker or by comparison, and tells the checker's verdicts from its failures.

use std::sync::atomic::Ordering::Relaxed;

use super::Folder;
use super::helper::{Helper, brief, last_words};
use super::input::Input;
use super::soundness::NONSENSE;
use crate::model::{Comparison, Culprit, Ending, Error, Evidence, Output, Result, Run};
use crate::runner::{Job, Source};

/// The widest that statements commonly allow.
const USUAL_TOLERANCE: f64 = 1e-4;
/// testlib's exit code for a fault of the jury's.
const FAIL: i32 = 3;
/// And for `quitp`.
const POINTS: i32 = 7;

/// What is wrong with an output.
pub struct Mistake {
    pub kind: &'static str,
    /// The checker's own words.
    pub comment: String,
}

impl Folder {
    pub(super) fn judge(&self, input: &Input, expected: &Output, actual: &Output) -> Result<Option<Mistake>> {
        let mistake = match self.compare(input, expected, actual) {
            Ok(None) => return self.test_checker(input, expected).map(|()| None),
            Ok(Some(mistake)) => mistake,
            Err(error) if error.culprit() == Some(Culprit::ReferenceByChecker) => {
                return self.require_own_answer_accepted(input, expected).and(Err(error));
            }
            Err(error) => return Err(error),
        };
        if self.lacks_checker() {
            return Err(Error::Usage(format!(
                "{} sets isSpecialJudge, so an answer that differs from the reference's may be right; add a checker, or a --tolerance",
                self.name
            )));
        }
        self.require_sound_answer(input, expected)?;
        if let Some(reference) = self.reference.as_ref().filter(|_| self.reference_count() > 1) {
            let name = reference.name();
            self.note(format!("the expected answers come from {name}; --reference or a new name chooses another"));
        }
        Ok(Some(mistake))
    }

    pub(super) fn comment_on(&self, input: &Input, expected: &Output, actual: &Output) -> Option<String> {
        let Some((_, tolerance)) = self.comparison_rule() else {
            return Some(format!("The checker says: {}", self.compare(input, expected, actual).ok()??.comment));
        };
        let looser = [
            (Comparison::Tokens, tolerance, "Only the spacing differs. If the judge ignores it, add --compare tokens."),
            (
                Comparison::IgnoreCase,
                tolerance,
                "Only letter case differs. If the judge ignores it, add --compare ignore-case.",
            ),
            (
                Comparison::Tokens,
                tolerance.or(Some(USUAL_TOLERANCE)),
                "Only decimals differ. If the statement allows an error, give it as --tolerance.",
            ),
        ];
        looser
            .into_iter()
            .find_map(|(how, tolerance, hint)| how.agree(expected, actual, tolerance).then(|| hint.to_owned()))
    }

    pub(super) fn comparison_rule(&self) -> Option<(Comparison, Option<f64>)> {
        let usual = if self.recipe.folder.is_some() { Comparison::SpacedLines } else { Comparison::Tokens };
        self.checker.is_none().then_some((self.metadata.comparison.unwrap_or(usual), self.metadata.tolerance))
    }

    pub(super) fn lacks_checker(&self) -> bool {
        let is_exact = self.metadata.tolerance.is_none() && self.metadata.comparison != Some(Comparison::IgnoreCase);
        self.metadata.is_special_judge && self.checker.is_none() && is_exact
    }

    pub(super) fn compare(&self, input: &Input, expected: &Output, actual: &Output) -> Result<Option<Mistake>> {
        let mistake = match (&self.checker, self.comparison_rule()) {
            (Some(checker), _) => self.ask(checker, input, expected, actual)?,
            (None, rule) => rule
                .filter(|&(how, tolerance)| !how.agree(expected, actual, tolerance))
                .map(|_| Mistake { kind: "prints a wrong answer", comment: String::new() }),
        };
        Ok(mistake
            .map(|mistake| if actual.is_blank() { Mistake { kind: "prints nothing", ..mistake } } else { mistake }))
    }

    /// A checker that fails this says nothing of any other output.
    pub(super) fn require_own_answer_accepted(&self, input: &Input, answer: &Output) -> Result<()> {
        let Some((checker, reference)) = self.checker.as_ref().zip(self.reference.as_ref()) else { return Ok(()) };
        let Some(Mistake { comment, .. }) = self.compare(input, answer, answer)? else { return Ok(()) };
        let (checker, reference, source) = (checker.name(), reference.name(), &input.source);
        let message =
            format!("the checker {checker} rejects the answer of the reference {reference} on {source}: {comment}");
        Err(Error::broken(Culprit::Answer, message).shown_by(|| evidence(input, answer, answer)))
    }

    fn ask(&self, checker: &Helper, input: &Input, expected: &Output, actual: &Output) -> Result<Option<Mistake>> {
        let (output, answer) = (without_trailing_blanks(actual), without_trailing_blanks(expected));
        let files: [(&str, &[u8]); 3] = [("input.txt", &input.bytes), ("output.txt", &output), ("answer.txt", &answer)];
        let arguments = files.map(|(name, _)| name.to_owned());
        let (program, job) = (checker.program()?, Job { arguments: &arguments, files: &files, ..Job::default() });
        // `_pc(0)` exits with 0, so only standard error tells it from a pass, and a warm run keeps none.
        let is_cold = *self
            .soundness
            .gives_partial_scores
            .get_or_init(|| program.executable.built().is_some_and(|built| mentions_partial_scores(&built.source)));
        let (run, code) = if is_cold { program.run_cold(&job) } else { program.run_with_code(&job) }?;
        let says = |opening: &str| run.stderr.lines().any(|line| line.starts_with(opening));
        let is_partial = says("partially correct (") || code == Some(POINTS) && says("points ");
        let kind = match (&run.ending, code) {
            (Ending::Finished | Ending::Crashed(_), _) if is_partial => "prints an answer that gets a partial score",
            (Ending::Finished, _) => return Ok(None),
            // As with validators, an assertion is one way to refuse. Any other exception is no verdict.
            (Ending::Crashed(cause), _) if is_assertion(cause, &run) => "prints an answer that the checker rejects",
            (Ending::Crashed(_), Some(1)) if !threw(&run) => "prints an answer that the checker rejects",
            // testlib's codes for a presentation error, for text after the answer, and for an early end.
            (Ending::Crashed(_), Some(2 | 4 | 8)) if !threw(&run) => "prints a badly formed answer",
            _ => {
                let failure = checker.failure(&run, &format!("on {} and the output `{}`", input.source, brief(actual)));
                let (culprit, advice) = match code {
                    Some(FAIL) if !expected.same_tokens(actual) => (
                        Culprit::ReferenceByChecker,
                        "That is how a checker says that an output beats the answer, so the reference may be wrong.",
                    ),
                    _ => (Culprit::Checker, "A checker rejects an output by exiting with 1, or with 2."),
                };
                let error = Error::broken(culprit, format!("{failure}\n{advice}"));
                return Err(error.shown_by(|| evidence(input, expected, actual)));
            }
        };
        Ok(Some(Mistake { kind, comment: last_words(&run) }))
    }

    /// Once a run, on a case that has just passed.
    fn test_checker(&self, input: &Input, expected: &Output) -> Result<()> {
        let Some(checker) = self.checker.as_ref().filter(|_| !expected.is_blank()) else { return Ok(()) };
        if self.soundness.is_checker_tested.swap(true, Relaxed) {
            return Ok(());
        }
        for output in [NONSENSE, b""] {
            match self.compare(input, expected, &Output::Bytes(output.to_vec())) {
                Ok(None) => {}
                Ok(Some(_)) | Err(Error::Broken(_)) => return Ok(()),
                Err(error) => return Err(error),
            }
        }
        self.note(format!(
            "warning: the checker {} accepts nonsense and an empty output, so a pass means little; it must exit with 1 to reject",
            checker.name()
        ));
        Ok(())
    }
}

pub fn evidence(input: &Input, expected: &Output, actual: &Output) -> Evidence {
    let [expected, actual] = [expected, actual].map(|output| Some(output.bytes().into_owned()));
    Evidence { input: input.bytes.clone(), expected, actual }
}

fn mentions_partial_scores(source: &Source) -> bool {
    let own = source.headers.iter().filter(|(path, _)| !path.ends_with("testlib.h")).map(|(_, bytes)| bytes);
    let mut texts = own.chain([&source.bytes]).map(|bytes| String::from_utf8_lossy(bytes));
    texts.any(|text| ["_pc", "partially"].iter().any(|word| text.contains(word)))
}

/// As testcase-ac hands outputs over. Its checkers rely on that, and would reject `1 2 ` for `1 2`.
fn without_trailing_blanks(output: &Output) -> Vec<u8> {
    let bytes = output.bytes();
    let lines: Vec<&[u8]> = bytes.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).collect();
    lines.join(&b'\n')
}

fn is_assertion(cause: &str, run: &Run) -> bool {
    cause.contains("AssertionError") || cause.contains("SIGABRT") && run.stderr.contains("Assertion `")
}

fn threw(run: &Run) -> bool {
    let traces = [
        "Traceback (most recent call last)",
        "Exception in thread \"",
        "\n    at ",
        "\n  at ",
        "\ngoroutine ",
        "\n  File \"",
    ];
    traces.iter().any(|trace| run.stderr.contains(trace))
}
