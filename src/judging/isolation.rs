//! Finds state that a program keeps from one test of an input to the next, with no reference.

use itertools::Itertools;

use super::subject::Subject;
use crate::model::{Case, Ending, Error, Mode, Output, Result, Run, Solver};
use crate::problem::SpecInputs;

const KEEPS_STATE: &str = "answers a test differently after other tests";
/// A program that mentions one of these may rightly print another of several answers each time.
const SIGNS_OF_CHANCE: [&str; 5] = ["rand(", "random", "Random", "mt19937", "shuffle"];

/// Runs a program on an input, and on the last test of that input alone. It fails if the two answers differ.
pub struct Isolation<'a> {
    subject: Subject<'a>,
    inputs: Box<dyn SpecInputs + 'a>,
}

impl<'a> Isolation<'a> {
    /// Gives `None` unless the comparison is sound, and is the only way to check the program's answers.
    pub fn of(subject: Subject<'a>) -> Result<Option<Self>> {
        let (problem, source) = (subject.problem, subject.solver.source().unwrap_or_default());
        let is_random = SIGNS_OF_CHANCE.iter().any(|sign| String::from_utf8_lossy(&source).contains(sign));
        let has_one_answer = problem.origin.as_ref().is_some_and(|origin| origin.has_one_answer);
        if is_random || !has_one_answer || problem.interactor.is_some() {
            return Ok(None);
        }
        Ok(problem.spec_inputs(None)?.map(|inputs| Self { subject, inputs }))
    }

    /// Gives the run on the whole input, and a sentence on how the last answer differs, if it does.
    fn compare(&self, case: &Case, mode: Mode<'_>) -> Result<(Run, Option<String>)> {
        let Some((parts, tests)) = self.inputs.spec().split_last_test(&case.text()) else {
            return Ok((Run::answered(Output::Word("")), None));
        };
        let (whole, mut outputs) = (self.subject.solver.run(case, mode)?, Vec::new());
        for text in parts {
            let run = match self.subject.problem.inputs.read("a part of an input", &text) {
                Err(Error::Input { .. }) => None,
                part => Some(self.subject.solver.run(&part?, mode)?),
            };
            outputs.extend(run.filter(|run| run.ending == Ending::Finished).map(|run| run.output.into_bytes()));
        }
        let difference = match (&outputs[..], &whole.ending) {
            ([before, alone], Ending::Finished) => difference(&whole.output.bytes(), [before, alone], tests),
            _ => None,
        };
        Ok((whole, difference))
    }
}

/// `before` is the output for all tests but the last. If the whole output does not start with it, the tests are not
/// answered one by one, and nothing can be said.
fn difference(whole: &[u8], [before, alone]: [&[u8]; 2], tests: usize) -> Option<String> {
    let words =
        |text: &[u8]| Output::tokens(text).map(|token| String::from_utf8_lossy(token).into_owned()).collect_vec();
    let (whole, before, alone) = (words(whole), words(before), words(alone));
    let last = whole.strip_prefix(&before[..]).filter(|_| !before.is_empty())?;
    // One token may be the number of the test, as in `Case #2:`.
    let mut unequal = last.iter().zip(&alone).filter(|(a, b)| a != b);
    let is_numbered = unequal.next().is_none_or(|(a, b)| a.replacen(&tests.to_string(), "1", 1) == *b);
    let brief = |words: &[String]| console::truncate_str(&words.join(" "), 40, "…").into_owned();
    (last.len() != alone.len() || !is_numbered || unequal.next().is_some()).then(|| {
        format!("It answers the last test with `{}` here, but with `{}` when that test is alone. Look for data that is not reset between tests.", brief(last), brief(&alone))
    })
}

impl Solver for Isolation<'_> {
    fn run(&self, case: &Case, _: Mode<'_>) -> Result<Run> {
        let (run, difference) = match self.compare(case, Mode::Warm)? {
            (_, Some(_)) => self.compare(case, Mode::Cold)?,
            agreeing => agreeing,
        };
        let ending = if difference.is_some() { Ending::Rejected(KEEPS_STATE) } else { Ending::Finished };
        Ok(Run { ending, ..Run::answered(run.output) })
    }

    fn is_program(&self) -> bool {
        true
    }

    fn likely_cause(&self, case: &Case, _: &Run) -> Option<String> {
        self.compare(case, Mode::Cold).ok()?.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_answer_that_changes_counts() {
        for (whole, before, alone, differs) in [
            ("4\n7\n", "4\n", "7\n", false),
            ("4\n8\n", "4\n", "7\n", true),
            ("4\n7 7\n", "4\n", "7\n", true),
            ("Case #1: 4\nCase #2: 7\n", "Case #1: 4\n", "Case #1: 7\n", false),
            ("Case #1: 4\nCase #2: 2\n", "Case #1: 4\n", "Case #1: 1\n", true),
            ("11\n", "4\n", "7\n", false),
        ] {
            assert_eq!(
                difference(whole.as_bytes(), [before, alone].map(str::as_bytes), 2).is_some(),
                differs,
                "{whole}"
            );
        }
    }
}
