//! The arguments, files and exit codes by which testlib's and Kattis's programs give a verdict.

use crate::model::{Ending, Run, SCORE_TOLERANCE, Score};
use crate::problem::{Convention, Description, ProgramFile};
use crate::runner::{Executable, Program};

pub const KATTIS_ACCEPTS: i32 = 42;
pub const KATTIS_REJECTS: i32 = 43;
/// The first arguments of a Kattis checker or interactor.
pub const KATTIS_ARGUMENTS: [&str; 3] = ["input.txt", "answer.txt", "feedback/"];
/// The output that a testlib checker reads, and that a testlib interactor writes.
pub const OUTPUT_FILE: &str = "output.txt";
pub const TESTLIB_ARGUMENTS: [&str; 3] = ["input.txt", OUTPUT_FILE, "answer.txt"];
/// testlib's exit code for a fault of the jury's.
pub const TESTLIB_FAIL: i32 = 3;
/// testlib's exit code for a score given by `quitp`.
const POINTS: i32 = 7;

/// How a program in testlib's convention refuses, or gives a score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    Wrong,
    BadlyFormed,
    /// A score by `quitp`. The number is `None` if it gave none that can be read.
    Points(Option<f64>),
    /// A score by `_pc`, and whether it is above zero.
    PartlyCorrect(bool),
}

/// What a program in testlib's convention means by a score.
pub enum Credit {
    Full,
    Partial(Option<Score>),
}

/// How a problem reads the scores of a program in testlib's or CMS's convention.
#[derive(Clone, Copy)]
pub struct Scale {
    /// Whether the problem has points, so that the size of a partial score matters.
    pub has_points: bool,
    /// In a Polygon package, scores are out of what the test is worth. Elsewhere they are out of 1, or of 100.
    pub is_polygon: bool,
}

impl Scale {
    pub fn of(description: &Description, program: Option<&ProgramFile>) -> Self {
        let is_polygon = program.is_some_and(|file| file.convention == Some(Convention::Testlib));
        Self { has_points: !description.subtasks.is_empty(), is_polygon }
    }

    /// Reads a score. An error completes a sentence that starts with the program's name.
    pub fn credit(self, signal: &Signal, worth: Option<f64>) -> Result<Credit, String> {
        let share = match (signal, worth) {
            (&Signal::Points(Some(points)), _) if !self.is_polygon => points / if points > 1.0 { 100.0 } else { 1.0 },
            (Signal::Points(Some(0.0)) | Signal::PartlyCorrect(false), _) => 0.0,
            (Signal::Points(Some(_)), Some(0.0)) => 1.0,
            (&Signal::Points(Some(points)), Some(worth)) => points / worth,
            (Signal::Points(Some(points)), None) => {
                return Err(format!("gives {points} points for a test that has none"));
            }
            (Signal::Points(None), _) if self.has_points => return Err("gives points, but no number".to_owned()),
            _ if self.has_points => {
                return Err("gives a score by `_pc`, which each judge reads in its own way; use `quitp`".to_owned());
            }
            _ => return Ok(Credit::Partial(None)),
        };
        match Score::Share(share) {
            _ if !(0.0..=1.0 + SCORE_TOLERANCE).contains(&share) => Err("gives more points than the test has".into()),
            score if score.is_short_of(None) => Ok(Credit::Partial(Some(score))),
            _ => Ok(Credit::Full),
        }
    }
}

/// Reads a refusal from a run. Gives `None` if the program accepts, or ends without a verdict.
pub fn testlib_signal(run: &Run) -> Option<Signal> {
    let code = run.exit_code;
    let after = |opening: &str| run.stderr.lines().find_map(|line| line.strip_prefix(opening));
    let number = |rest: &str| rest.split([' ', ')']).next()?.parse().ok().filter(|number: &f64| number.is_finite());
    let partly = after("partially correct (").map(|rest| Signal::PartlyCorrect(number(rest) != Some(0.0)));
    let score = partly.or(after("points ").filter(|_| code == Some(POINTS)).map(|rest| Signal::Points(number(rest))));
    match (&run.ending, code) {
        (Ending::Finished | Ending::Crashed(_), _) if score.is_some() => score,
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

/// Whether the program seems to give scores. Its headers are not searched, since a common one offers the means.
pub fn may_give_scores(program: &Program) -> bool {
    let signs = [
        "quitp",
        "_pc(",
        "partially correct",
        "\"points",
        "'points",
        "score.txt",
        "score_multiplier",
        "accept_with_score",
    ];
    let source = program.executable.built().map(|built| String::from_utf8_lossy(&built.source.bytes));
    source.is_some_and(|text| signs.iter().any(|sign| text.contains(sign)))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_read_on_the_problems_scale() {
        let read = |is_polygon: bool, signal: Signal, worth: Option<f64>| match (Scale { has_points: true, is_polygon })
            .credit(&signal, worth)
        {
            Ok(Credit::Full) => Ok(1.0),
            Ok(Credit::Partial(score)) => Ok(score.unwrap().of(1.0)),
            Err(_) => Err(()),
        };
        for (is_polygon, points, worth, share) in [
            (false, 0.25, None, Ok(0.25)),
            (false, 25.0, None, Ok(0.25)),
            (false, 1.0, None, Ok(1.0)),
            (false, 101.0, None, Err(())),
            (true, 1.0, Some(4.0), Ok(0.25)),
            (true, 4.0, Some(4.0), Ok(1.0)),
            (true, 5.0, Some(4.0), Err(())),
            (true, 5.0, None, Err(())),
            (true, 5.0, Some(0.0), Ok(1.0)),
            (true, 0.0, None, Ok(0.0)),
        ] {
            assert_eq!(read(is_polygon, Signal::Points(Some(points)), worth), share, "{points} of {worth:?}");
        }
        assert_eq!(read(false, Signal::PartlyCorrect(false), None), Ok(0.0));
        assert_eq!(read(false, Signal::PartlyCorrect(true), None), Err(()));
    }
}
