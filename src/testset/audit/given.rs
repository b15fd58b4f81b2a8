//! Validates the inputs and answers that a package brings, which `judge` trusts without a check.

use rayon::prelude::*;

use crate::model::{Audit, Error, FileFault, Judgement, Result, TestCase};
use crate::problem::{GivenTest, Problem};
use crate::support::interrupt;
use crate::support::progress::Progress;

#[derive(Default)]
struct TestFaults {
    invalid_input: Option<FileFault>,
    /// This is `None` if the checker was not asked about the answer file, and otherwise holds its complaint, if any.
    answer: Option<Option<FileFault>>,
}

impl Audit {
    pub fn check_given(&mut self, problem: &Problem, tests: &[TestCase]) -> Result<()> {
        let given = Vec::from_iter(tests.iter().filter_map(|test| Some((test, problem.given_tests.get(&test.name)?))));
        let progress = Progress::counting("test", "validating", given.len() as u64, None);
        let findings =
            given.par_iter().map(|&(test, given)| check(problem, test, given).inspect(|_| progress.advance()));
        let findings: Vec<TestFaults> = findings.collect::<Result<_>>()?;
        let secret = given.iter().zip(&findings).filter(|((test, _), _)| !test.is_sample);
        // If the checker accepts no secret answer file as an output, those files probably hold only hints for it, and
        // are not wrong.
        let are_hints = !secret.filter_map(|(_, finding)| finding.answer.as_ref()).any(Option::is_none);
        for ((test, _), TestFaults { invalid_input, answer }) in given.into_iter().zip(findings) {
            self.invalid_inputs.extend(invalid_input);
            match answer.flatten() {
                Some(_) if are_hints && !test.is_sample => problem.notes.add(
                    "the checker takes no secret answer file for an output, so only the accepted submissions test them"
                        .into(),
                ),
                fault => self.wrong_answers.extend(fault),
            }
        }
        match problem.unusable_validator.as_ref().filter(|_| !tests.is_empty()) {
            Some(name) => Err(usage!("the validator {name} is in no known language, so the inputs may be invalid")),
            None => problem.require_all_tests(),
        }
    }
}

fn check(problem: &Problem, test: &TestCase, given: &GivenTest) -> Result<TestFaults> {
    interrupt::check()?;
    let fault = |path: &str, message: String| FileFault { path: path.to_owned(), message };
    match problem.inputs.validate(&given.input, &test.input.bytes()?).transpose() {
        Err(Error::Input { error, .. }) => {
            return Ok(TestFaults { invalid_input: Some(fault(&given.input, error.to_string())), answer: None });
        }
        other => other?,
    };
    if problem.interactor.is_some() {
        return Ok(TestFaults::default());
    }
    let (case, answer) = problem.load(test)?;
    let Some(file) = given.answer.as_ref().filter(|_| !answer.is_blank() && problem.answers.rule(&case).is_none())
    else {
        return Ok(TestFaults::default());
    };
    let complaint = match problem.answers.judge(&case, &answer, &answer) {
        Err(error @ Error::Broken(_)) => error.to_string().lines().next().map(str::to_owned),
        // The jury's own answer need not be the best one.
        Ok(Judgement { score: Some(_), .. }) => None,
        judged => judged?.mistake.and_then(|_| problem.answers.comment(&case, &answer, &answer)),
    };
    Ok(TestFaults { invalid_input: None, answer: Some(complaint.map(|complaint| fault(file, complaint))) })
}
