//! Asks a checker in Kattis's convention, which calls it an output validator.

use super::{Checked, Mistake};
use crate::model::{Culprit, Ending, Error, Mode, Output, Result, Run};
use crate::problem::Input;
use crate::programs::conventions::{KATTIS_ACCEPTS, KATTIS_REJECTS};
use crate::programs::feedback::{self, JUDGE_MESSAGE, NEXT_PASS};
use crate::programs::program::ProblemProgram;
use crate::programs::quoting::brief;
use crate::runner::Job;

pub fn ask(
    checker: &ProblemProgram,
    input: &Input,
    [expected, actual]: [&Output; 2],
    mode: Mode<'_>,
) -> Result<Checked> {
    let run = run(checker, input, [expected, actual], mode)?;
    let occasion = || format!("on {} and the output `{}`", input.source, brief(actual));
    let message = match (&run.ending, run.exit_code, feedback::score(&run)) {
        (Ending::Finished, ..) if feedback::file(&run, NEXT_PASS).is_some() => {
            format!("{} writes nextpass.in, but the problem is not multi-pass", checker.title())
        }
        (Ending::Finished, _, Ok(score)) => return Ok(Checked { mistake: None, score }),
        (Ending::Finished, _, Err(fault)) => format!("{} {fault}, {}", checker.title(), occasion()),
        (Ending::Crashed(_), Some(KATTIS_REJECTS), _) => {
            let mistake =
                Mistake { kind: "prints an answer that the checker rejects", comment: feedback::message(&run) };
            return Ok(Checked { mistake: Some(mistake), score: None });
        }
        _ => format!(
            "{}\nAn output validator exits with {KATTIS_ACCEPTS} to accept, and with {KATTIS_REJECTS} to reject.",
            checker.failure(&run, &occasion())
        ),
    };
    Err(input.with_evidence(Error::broken(Culprit::Checker, message), expected, actual))
}

/// Finds out whether a checker follows this convention, since any other fails on these arguments. The run is cold, so
/// that such a failure does not cost the checker its warm runner.
pub fn try_out(checker: &ProblemProgram, input: &Input, answer: &Output) -> Result<()> {
    checker.recognise_kattis(run(checker, input, [answer, answer], Mode::Cold)?.exit_code);
    Ok(())
}

fn run(checker: &ProblemProgram, input: &Input, outputs: [&Output; 2], mode: Mode<'_>) -> Result<Run> {
    let [answer, output] = outputs.map(Output::bytes);
    let files: [(&str, &[u8]); 3] = [("input.txt", &input.bytes), ("answer.txt", &answer), (JUDGE_MESSAGE, b"")];
    let arguments = checker.kattis_arguments(&input.arguments.checker);
    checker.run(&Job { input: &output, arguments: &arguments, files: &files, ..Job::default() }, mode)
}
