//! The arguments, files and exit codes by which testlib's and Kattis's programs give a verdict.

use crate::model::{Ending, Run};
use crate::runner::{Executable, Program};

pub const KATTIS_ACCEPTS: i32 = 42;
pub const KATTIS_REJECTS: i32 = 43;
/// The first arguments of a Kattis checker or interactor.
pub const KATTIS_ARGUMENTS: [&str; 3] = ["input.txt", "answer.txt", "feedback/"];
/// Where a Kattis checker or interactor gives its reason.
pub const JUDGE_MESSAGE: &str = "feedback/judgemessage.txt";
/// The output that a testlib checker reads, and that a testlib interactor writes.
pub const OUTPUT_FILE: &str = "output.txt";
pub const TESTLIB_ARGUMENTS: [&str; 3] = ["input.txt", OUTPUT_FILE, "answer.txt"];
/// testlib's exit code for a fault of the jury's.
pub const TESTLIB_FAIL: i32 = 3;
/// testlib's exit code for a score given by `quitp`.
const POINTS: i32 = 7;

/// How a program in testlib's convention refuses.
pub enum Signal {
    Wrong,
    BadlyFormed,
    Partial,
}

/// Reads a refusal from a run. Gives `None` if the program accepts, or ends without a verdict.
pub fn testlib_signal(run: &Run) -> Option<Signal> {
    let code = run.exit_code;
    let says = |opening: &str| run.stderr.lines().any(|line| line.starts_with(opening));
    let is_partial = says("partially correct (") || code == Some(POINTS) && says("points ");
    match (&run.ending, code) {
        (Ending::Finished | Ending::Crashed(_), _) if is_partial => Some(Signal::Partial),
        // As with validators, an assertion is one way to refuse. Any other exception is no verdict.
        (Ending::Crashed(cause), _) if is_assertion(cause, run) => Some(Signal::Wrong),
        (Ending::Crashed(_), Some(1)) if !threw(run) => Some(Signal::Wrong),
        // testlib's codes for a presentation error, for text after the answer, and for an early end.
        (Ending::Crashed(_), Some(2 | 4 | 8)) if !threw(run) => Some(Signal::BadlyFormed),
        _ => None,
    }
}

/// Whether the source seems to give partial scores. testlib's `_pc(0)` exits with 0, so only standard error tells it
/// from a pass, and a warm run does not keep that.
pub fn may_give_partial_scores(program: &Program) -> bool {
    mentions(&program.executable, &["_pc", "partially"])
}

/// Whether a checker or an interactor seems to write the file by which Kattis's ask for another pass of the solution.
pub fn may_ask_for_another_pass(executable: &Executable) -> bool {
    mentions(executable, &["nextpass"])
}

fn mentions(executable: &Executable, words: &[&str]) -> bool {
    let Some(source) = executable.built().map(|built| &built.source) else { return false };
    let headers = source.headers.iter().filter(|(path, _)| !path.ends_with("testlib.h")).map(|(_, bytes)| bytes);
    let mut texts = headers.chain([&source.bytes]).map(|bytes| String::from_utf8_lossy(bytes));
    texts.any(|text| words.iter().any(|word| text.contains(word)))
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
