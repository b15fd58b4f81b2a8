//! Turns a file that a person names, or a stored test, into a case.

use std::path::Path;
use std::sync::Arc;

use super::sources::Sources;
use crate::budgets::MAX_DRAFT_TIME;
use crate::infer::Habit;
use crate::model::{Case, Output, Provenance, Result, Sketch, TestCase};
use crate::problem::{Arguments, FixedTest, Input, Inputs, Supplier, UncheckedRule};
use crate::spec::InputSpec;
use crate::support::files;

impl Inputs for Sources {
    fn read(&self, file: &str, bytes: &[u8]) -> Result<Case> {
        self.require_no_guess()?;
        let (test, input) = match self.find_judge_test(file, bytes) {
            Some(test) => (Some(test), self.validators.require_valid(self.judge_test(test, bytes.to_vec(), file))?),
            None => {
                let input = self.validators.saved_input(file, bytes)?;
                (self.find_sample(&input), input)
            }
        };
        Ok(Case::new(match test {
            Some(test) => self.with_stated_answer(input, test)?,
            None => Input { provenance: self.spec_provenance().unwrap_or(input.provenance), ..input },
        }))
    }

    fn restore(&self, test: &TestCase) -> Result<Case> {
        let given = self.description.tests_from(Supplier::Judge).find(|given| given.name == test.name);
        let arguments = Arc::clone(given.map_or(&self.validators.groups[0], |given| &given.arguments));
        let text = test.input.bytes()?.into_owned();
        let input = Input { arguments, ..Input::new(text, format!("test {}", test.name), test.provenance) };
        if self.description.interactor.is_some() {
            _ = input.answer.set(Output::Bytes(test.answer.bytes()?.into_owned()));
        }
        Ok(Case::new(input))
    }

    fn validate(&self, file: &str, bytes: &[u8]) -> Option<Result<()>> {
        let checked = match self.find_judge_test(file, bytes) {
            _ if self.validators.is_empty() => return None,
            Some(test) => self.validators.require_valid(self.judge_test(test, bytes.to_vec(), file)),
            None => self.validators.require_valid_somewhere(Input::new(bytes.to_vec(), file, Provenance::Given)),
        };
        Some(checked.map(drop))
    }

    fn sketch(&self, input: &[u8]) -> Option<Sketch> {
        self.spec_for(None)?.spec.sketch(input)
    }

    fn require_in(&self, subtask: &str, case: &Case) -> Result<()> {
        self.subtasks.require_in(subtask, case.data(), &self.validators)
    }

    fn is_valid_with(&self, arguments: &Arc<Arguments>, case: &Case) -> Result<bool> {
        let input = Input { arguments: Arc::clone(arguments), ..case.data::<Input>().respelled(case.text()) };
        Ok(self.validators.reason_against(input)?.is_none())
    }

    fn unchecked_rules(&self) -> Result<Vec<UncheckedRule>> {
        self.find_unchecked_rules()
    }

    fn spec(&self, subtask: Option<&str>) -> Option<&InputSpec> {
        self.spec_for(subtask)
    }

    fn habits(&self) -> &[Habit] {
        self.drafted().map_or(&[], |drafted| &drafted.habits)
    }

    fn refusals(&self) -> Result<Option<String>> {
        self.refusals.describe(&self.validators)
    }

    fn draft_spec(&self, more: &[Case]) -> Option<Result<String>> {
        let drafted = || self.draft(more, MAX_DRAFT_TIME).map(|(draft, _)| draft.text);
        Some(self.spec_of_statement(more).map_or_else(drafted, Ok))
    }
}

impl Sources {
    /// Finds the sample that an input is, or is a copy of. A sample's answer is known, however large its input is.
    fn find_sample(&self, input: &Input) -> Option<&FixedTest> {
        let mut samples = self.description.tests_from(Supplier::Contestant);
        let is_copy = |test: &&FixedTest| self.fixed_case(test).is_ok_and(|case| case.text() == input.bytes);
        samples.clone().find(|test| test.shown == input.source).or_else(|| samples.find(is_copy))
    }

    /// Finds the package's test that a file is, or else the last test with the same bytes.
    fn find_judge_test(&self, file: &str, bytes: &[u8]) -> Option<&FixedTest> {
        let real_path = |path: &Path| Some(files::parent_of(path).canonicalize().ok()?.join(path.file_name()?));
        let named = real_path(Path::new(file));
        let is_there = |test: &&FixedTest| {
            test.path().is_some_and(|path| path.file_name() == Path::new(file).file_name() && real_path(path) == named)
        };
        let is_copy = |test: &&FixedTest| {
            let has_length = |path: &&Path| path.metadata().is_ok_and(|found| found.len() == bytes.len() as u64);
            test.path().filter(has_length).is_some_and(|path| files::read_large(path).is_ok_and(|found| found == bytes))
        };
        let tests = || self.description.tests_from(Supplier::Judge);
        tests().find(|test| test.shown == file).or_else(|| tests().find(is_there)).or_else(|| tests().rfind(is_copy))
    }
}
