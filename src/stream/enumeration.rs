//! Every input of a spec up to a size, for `--exhaustive`.

use super::spec_cases::SpecCases;
use crate::model::{Case, CaseId, Result, Stream};
use crate::spec::{Drawn, Family};

pub const EXHAUSTIVE_FAMILY: &str = "exhaustive";

pub struct Enumeration<'a> {
    cases: SpecCases<'a>,
    size: usize,
    inputs: Vec<Drawn>,
}

impl<'a> Enumeration<'a> {
    pub fn new(cases: SpecCases<'a>, size: &str) -> Result<Self> {
        let size = size.parse().ok().filter(|&size| size > 0);
        let size = size.ok_or_else(|| usage!("for a spec, --exhaustive takes one number, such as 4"))?;
        Ok(Self { inputs: cases.spec.all_inputs(size)?, cases, size })
    }
}

impl Stream for Enumeration<'_> {
    fn end(&self) -> Option<u64> {
        Some(self.inputs.len() as u64)
    }

    fn case(&self, index: u64) -> Result<Option<Case>> {
        let Some(drawn) = self.inputs.get(index as usize) else { return Ok(None) };
        let accepted = self.cases.sources.accepted(self.cases.spec, drawn.clone())?;
        self.cases.answered(accepted, (Family::Bounds, Some(self.size)), index)
    }

    fn id(&self, index: u64) -> CaseId {
        CaseId { max_size: self.size, index, ..self.cases.sources.case_id(EXHAUSTIVE_FAMILY, self.cases.spec.version) }
    }

    fn require_sound(&self) -> Result<()> {
        self.cases.require_sound()
    }

    fn notes(&self) -> Vec<String> {
        let sampled = Some(self.cases.spec.sampled_names(self.size).join(", ")).filter(|names| !names.is_empty());
        let mut notes = self.cases.notes();
        notes.extend(sampled.map(|names| format!("was tried with only some values of {names}")));
        notes
    }
}
