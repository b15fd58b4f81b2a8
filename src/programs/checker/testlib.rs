//! Calls a checker in testlib's convention, with the input, the output and the answer as files.

use super::Mistake;
use crate::model::{Culprit, Ending, Error, Mode, Output, Result};
use crate::problem::Input;
use crate::programs::conventions::{Signal, TESTLIB_ARGUMENTS, TESTLIB_FAIL, testlib_signal};
use crate::programs::program::ProblemProgram;
use crate::programs::quoting::{brief, last_words};
use crate::runner::Job;

pub fn ask(checker: &ProblemProgram, input: &Input, outputs: [&Output; 2], mode: Mode<'_>) -> Result<Option<Mistake>> {
    let [expected, actual] = outputs;
    let is_packaged = checker.file.convention.is_some();
    let [output, answer] =
        [actual, expected].map(|text| if is_packaged { text.bytes() } else { without_trailing_blanks(text).into() });
    let files = Vec::from_iter(TESTLIB_ARGUMENTS.into_iter().zip([&input.bytes[..], &output, &answer]));
    let run =
        checker.run(&Job { arguments: &TESTLIB_ARGUMENTS.map(String::from), files: &files, ..Job::default() }, mode)?;
    let is_unreadable = || run.stderr.contains("UnicodeDecodeError") && str::from_utf8(&output).is_err();
    let kind = match testlib_signal(&run) {
        Some(Signal::Partial) => "prints an answer that gets a partial score",
        Some(Signal::Wrong) => "prints an answer that the checker rejects",
        Some(Signal::BadlyFormed) => "prints a badly formed answer",
        None if run.ending == Ending::Finished => return Ok(None),
        None if is_unreadable() => "prints a badly formed answer",
        None => {
            let failure = checker.failure(&run, &format!("on {} and the output `{}`", input.source, brief(actual)));
            let (culprit, advice) = match run.exit_code {
                Some(TESTLIB_FAIL) if !expected.same_tokens(actual) => (
                    Culprit::ReferenceByChecker,
                    "That is how a checker says that an output beats the answer, so the reference may be wrong.",
                ),
                _ => (Culprit::Checker, "A checker rejects an output by exiting with 1, or with 2."),
            };
            return Err(input.with_evidence(Error::broken(culprit, format!("{failure}\n{advice}")), expected, actual));
        }
    };
    Ok(Some(Mistake { kind, comment: last_words(&run) }))
}

/// The testcase-ac project strips trailing blanks before it calls a checker. Its checkers rely on that, and would
/// reject `1 2 ` for `1 2`.
fn without_trailing_blanks(output: &Output) -> Vec<u8> {
    let bytes = output.bytes();
    let lines: Vec<&[u8]> = bytes.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).collect();
    lines.join(&b'\n')
}
