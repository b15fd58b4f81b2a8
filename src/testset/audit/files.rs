//! Goes through a folder of tests, and lists every faulty file where `read_tests` stops at the first.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use crate::model::{Audit, Case, Error, FileFault, Result};
use crate::problem::Problem;
use crate::testset::TestCase;
use crate::testset::folder::{self, TestFiles};
use crate::{files, interrupt};

impl Audit {
    /// Gives the tests that meet the constraints, each once and with the right answer.
    pub fn inspect(&mut self, problem: &Problem, folder: &Path) -> Result<Vec<TestCase>> {
        let listing = folder::list(folder)?;
        self.folder = Some(folder.display().to_string());
        let mut tests = Vec::new();
        let mut first_with_text: HashMap<files::Hash, &Path> = HashMap::new();
        for test in &listing.tests {
            interrupt::check()?;
            let Some(case) = self.read_input(problem, test)? else { continue };
            let right = problem.answers.answer(&case)?;
            match &test.answer {
                None => self.unpaired.push(fault(&test.input, "has no answer file")),
                Some(path) => {
                    let message = folder::answer_fault(problem, &case, &right, path)?;
                    self.wrong_answers.extend(message.map(|message| fault(path, message)));
                }
            }
            match first_with_text.entry(files::hash(&case.text())) {
                Entry::Occupied(first) => {
                    self.duplicates.push(fault(&test.input, format!("repeats {}", first.get().display())));
                }
                Entry::Vacant(vacant) => {
                    vacant.insert(&test.input);
                    tests.push(test.with(&case, right)?);
                }
            }
        }
        self.unpaired.extend(listing.passed_over().map(|(path, cause)| fault(path, cause)));
        Ok(tests)
    }

    /// An input that is only badly formed, such as one with CRLF, is listed but still counts as a test.
    fn read_input(&mut self, problem: &Problem, test: &TestFiles) -> Result<Option<Case>> {
        let (name, bytes) = (test.input.display().to_string(), files::read_large(&test.input)?);
        let (case, verdict) = match problem.inputs.read(&name, &bytes) {
            Ok(case) => (Some(case), problem.inputs.validate(&name, &bytes).unwrap_or(Ok(()))),
            Err(error) => (None, Err(error)),
        };
        match verdict {
            Err(Error::Input { error, .. }) => self.invalid_inputs.push(fault(&test.input, error.to_string())),
            other => other?,
        }
        Ok(case)
    }
}

fn fault(path: &Path, message: impl Into<String>) -> FileFault {
    FileFault { path: path.display().to_string(), message: message.into() }
}
