//! Audits the files in a folder of tests. It lists every faulty file, whereas `read_tests` stops at the first.

use std::collections::HashMap;
use std::path::Path;

use crate::model::{Audit, Case, Error, FileFault, Result, TestCase};
use crate::problem::Problem;
use crate::support::{files, interrupt};
use crate::testset::listing::{Listing, TestFile};

impl Audit {
    /// Records each faulty file, and returns the usable tests with the right answers and without duplicates.
    pub fn inspect(&mut self, problem: &Problem, folder: &Path) -> Result<Vec<TestCase>> {
        let listing = Listing::at(folder)?;
        self.folder = Some(folder.display().to_string());
        let mut tests = Vec::new();
        let mut first_with_text: HashMap<files::Hash, &str> = HashMap::new();
        for test in &listing.tests {
            interrupt::check()?;
            let Some(case) = self.read_input(problem, &test.input)? else { continue };
            let (answered, message) = test.answered(problem, &case)?;
            match &test.answer {
                None if problem.interactor.is_some() => {}
                None => self.unpaired.push(fault(&test.input.shown, "has no answer file")),
                Some(file) => self.wrong_answers.extend(message.map(|message| fault(&file.shown, message))),
            }
            let hash = files::hash(&case.text());
            if let Some(first) = first_with_text.get(&hash) {
                self.duplicates.push(fault(&test.input.shown, format!("repeats {first}")));
            } else {
                first_with_text.insert(hash, &test.input.shown);
                tests.push(answered);
            }
        }
        self.unpaired.extend(listing.passed_over.iter().map(|(path, cause)| fault(path, *cause)));
        Ok(tests)
    }

    /// An input that is only badly formed, such as one with CRLF, is listed but still counts as a test.
    fn read_input(&mut self, problem: &Problem, input: &TestFile) -> Result<Option<Case>> {
        let (name, bytes) = (&input.shown, files::read_large(&input.path)?);
        let (case, verdict) = match problem.inputs.read(name, &bytes) {
            Ok(case) => (Some(case), problem.inputs.validate(name, &bytes).unwrap_or(Ok(()))),
            Err(error) => (None, Err(error)),
        };
        match verdict {
            Err(Error::Input { error, .. }) => self.invalid_inputs.push(fault(name, error.to_string())),
            other => other?,
        }
        Ok(case)
    }
}

fn fault(path: &str, message: impl Into<String>) -> FileFault {
    FileFault { path: path.to_owned(), message: message.into() }
}
