//! Asks a checker in Kattis's convention, which calls it an output validator.

use super::Mistake;
use crate::model::{Culprit, Ending, Error, Mode, Output, Result, Run};
use crate::problem::Input;
use crate::programs::conventions::{JUDGE_MESSAGE, KATTIS_ACCEPTS, KATTIS_REJECTS};
use crate::programs::program::ProblemProgram;
use crate::programs::quoting::{brief, judge_message};
use crate::runner::Job;

pub fn ask(
    checker: &ProblemProgram,
    input: &Input,
    [expected, actual]: [&Output; 2],
    mode: Mode<'_>,
) -> Result<Option<Mistake>> {
    let run = run(checker, input, [expected, actual], mode)?;
    match (&run.ending, run.exit_code) {
        (Ending::Finished, _) => Ok(None),
        (Ending::Crashed(_), Some(KATTIS_REJECTS)) => {
            Ok(Some(Mistake { kind: "prints an answer that the checker rejects", comment: judge_message(&run) }))
        }
        _ => {
            let failure = checker.failure(&run, &format!("on {} and the output `{}`", input.source, brief(actual)));
            let advice = format!(
                "An output validator exits with {KATTIS_ACCEPTS} to accept, and with {KATTIS_REJECTS} to reject."
            );
            Err(input.with_evidence(Error::broken(Culprit::Checker, format!("{failure}\n{advice}")), expected, actual))
        }
    }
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
