//! Asks a checker in Kattis's convention, which calls it an output validator.

use super::checker::{Mistake, evidence};
use super::input::Input;
use super::program::{JUDGE_MESSAGE, KATTIS_ACCEPTS, KATTIS_REJECTS, ProblemProgram, brief, last_words};
use crate::model::{Culprit, Ending, Error, Output, Result, Run};
use crate::runner::Job;

pub fn ask(checker: &ProblemProgram, input: &Input, expected: &Output, actual: &Output) -> Result<Option<Mistake>> {
    match run(checker, input, expected, actual)? {
        (Run { ending: Ending::Finished, .. }, _) => Ok(None),
        (run @ Run { ending: Ending::Crashed(_), .. }, Some(KATTIS_REJECTS)) => {
            let comment = if run.output.is_blank() { last_words(&run) } else { run.output.excerpt() };
            Ok(Some(Mistake { kind: "prints an answer that the checker rejects", comment }))
        }
        (run, _) => {
            let failure = checker.failure(&run, &format!("on {} and the output `{}`", input.source, brief(actual)));
            let advice = format!(
                "An output validator exits with {KATTIS_ACCEPTS} to accept, and with {KATTIS_REJECTS} to reject."
            );
            Err(Error::broken(Culprit::Checker, format!("{failure}\n{advice}"))
                .shown_by(|| evidence(input, expected, actual)))
        }
    }
}

/// Finds out whether a checker follows this convention. Any other stumbles over the arguments.
pub fn try_out(checker: &ProblemProgram, input: &Input, answer: &Output) -> Result<()> {
    let (_, code) = run(checker, input, answer, answer)?;
    checker.recognise(code.map(|code| if code == KATTIS_REJECTS { KATTIS_ACCEPTS } else { code }));
    Ok(())
}

fn run(checker: &ProblemProgram, input: &Input, expected: &Output, actual: &Output) -> Result<(Run, Option<i32>)> {
    let (answer, output) = (expected.bytes(), actual.bytes());
    let files: [(&str, &[u8]); 3] = [("input.txt", &input.bytes), ("answer.txt", &answer), (JUDGE_MESSAGE, b"")];
    let of_group = input.arguments.checker.iter().filter(|_| checker.file().convention.is_some()).cloned();
    let arguments =
        Vec::from_iter(["input.txt", "answer.txt", "feedback/"].map(String::from).into_iter().chain(of_group));
    let (program, job) =
        (checker.program()?, Job { input: &output, arguments: &arguments, files: &files, ..Job::default() });
    // A first try must not cost the checker its warm runner.
    if checker.is_kattis() { program.run_with_code(&job) } else { program.run_cold(&job) }
}
