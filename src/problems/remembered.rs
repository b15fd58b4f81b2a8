//! Stands in for a problem folder that is gone or broken. It knows the inputs of some repros, and nothing else.

use super::folder::{Input, OUTPUT_BYTES};
use crate::model::{
    Attempts, Case, CaseId, Comparison, Error, FamilyInfo, Limits, Output, Problem, ProblemOrigin, Result, Selection,
    SmallerSizes, SolverEntry, Stop, Stream,
};

pub struct Remembered {
    pub name: String,
    pub origin: ProblemOrigin,
    pub memories: Vec<Memory>,
}

/// The files of one repro.
pub struct Memory {
    pub input: Vec<u8>,
    pub expected: Output,
    pub wrong: Output,
}

impl Remembered {
    pub fn cases(&self) -> Vec<Case> {
        self.memories.iter().map(|memory| Case::new(Input::new(memory.input.clone(), "a saved input"))).collect()
    }

    fn memory(&self, case: &Case) -> Result<&Memory> {
        let input = case.text();
        self.memories.iter().find(|memory| memory.input == input).ok_or_else(|| self.is_needed("this"))
    }

    fn is_needed(&self, purpose: &str) -> Error {
        Error::Usage(format!("{purpose} needs the problem {}; say where it is with --problem", self.name))
    }
}

impl Problem for Remembered {
    fn name(&self) -> &str {
        &self.name
    }

    fn summary(&self) -> &str {
        "the saved answers of a problem of your own"
    }

    fn limits(&self) -> Limits {
        let time = Limits::saved_time(self.origin.limits.cpu_seconds).unwrap_or_default();
        Limits { time, memory_bytes: self.origin.limits.memory_bytes.min(1 << 40) }
    }

    fn output_limit(&self) -> u64 {
        OUTPUT_BYTES
    }

    fn families(&self) -> Vec<FamilyInfo> {
        Vec::new()
    }

    fn solvers(&self) -> Vec<SolverEntry> {
        Vec::new()
    }

    fn solver(&self, name: &str) -> Result<SolverEntry> {
        Err(self.is_needed(&format!("running {name}")))
    }

    fn stream(&self, _: &Selection) -> Result<Box<dyn Stream + '_>> {
        Err(self.is_needed("making a case"))
    }

    fn case(&self, _: &CaseId) -> Result<Case> {
        Err(self.is_needed("making a case"))
    }

    fn read(&self, file: &str, bytes: &[u8]) -> Result<Case> {
        Ok(Case::new(Input::new(bytes.to_vec(), file)))
    }

    fn validate(&self, file: &str, _: &[u8]) -> Result<()> {
        Err(self.is_needed(&format!("checking {file}")))
    }

    fn answer(&self, case: &Case) -> Result<Output> {
        Ok(self.memory(case)?.expected.clone())
    }

    fn confirmed_answer(&self, _: &Case, _: &str) -> Result<Output> {
        Err(self.is_needed("writing judge data"))
    }

    fn comparison(&self) -> Option<(Comparison, Option<f64>)> {
        self.origin.has_one_answer.then_some((self.origin.compare, None))
    }

    fn mistake(&self, case: &Case, expected: &Output, actual: &Output) -> Result<Option<&'static str>> {
        if self.origin.compare.agree(expected, actual, None) {
            Ok(None)
        } else if self.origin.has_one_answer || self.memory(case)?.wrong.same_tokens(actual) {
            Ok(Some("prints a wrong answer"))
        } else {
            Err(self.is_needed("more than one answer may be right, so judging this new one"))
        }
    }

    fn simplify(&self, _: &mut dyn Attempts) -> Result<(), Stop> {
        Err(Stop::CannotEdit)
    }

    fn search_smaller(&self, _: &mut dyn Attempts) -> Result<SmallerSizes, Stop> {
        Ok(SmallerSizes::Unknown)
    }
}
