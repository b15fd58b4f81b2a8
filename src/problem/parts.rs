//! The parts of a problem that do work. They can fail, since any of them may be a program.

use std::path::Path;

use crate::model::{
    Attempts, Blueprint, Case, CaseId, Design, DesignSpace, DesignedCase, Detail, Dispute, Drawing, Effort, FamilyInfo,
    Limits, MutantRecord, Output, Result, Rule, Selection, Sketch, SmallerSizes, Solver, Stop, Stream, TestCase,
    Verdict,
};

/// Turns bytes into cases. `file` names them in errors.
pub trait Inputs: Send + Sync {
    /// Reads an input as people save it, and checks the constraints.
    fn read(&self, file: &str, bytes: &[u8]) -> Result<Case>;
    /// Makes a test's case again from its own text, which needs no check. An interactor may read its answer.
    fn restore(&self, test: &TestCase) -> Result<Case> {
        self.read(&test.name, &test.input.bytes()?)
    }
    /// Checks an input to the byte, if anything can. An invalid one is an `Error::Input`.
    fn validate(&self, file: &str, bytes: &[u8]) -> Option<Result<()>>;
    /// What the lines of a small input mean, if that is known.
    fn sketch(&self, _input: &[u8]) -> Option<Sketch> {
        None
    }
    /// Checks a valid case against a subtask's own rules. One that breaks them is an `Error::Input`.
    fn require_in(&self, _subtask: &str, _case: &Case) -> Result<()> {
        Ok(())
    }
    /// Each bound and alternative that tests should reach, such as `n = 1`.
    fn bounds(&self, _subtask: Option<&str>) -> Vec<String> {
        Vec::new()
    }
    fn bounds_reached(&self, _subtask: Option<&str>, _case: &Case) -> Vec<String> {
        Vec::new()
    }
    /// The text of an input spec for its own inputs and these, if it is a problem that can have one.
    fn draft_spec(&self, _more: &[Case]) -> Option<Result<String>> {
        None
    }
}

/// A solver that fails on a case, with its verdict.
pub type Accused<'a> = (&'a dyn Solver, Verdict);
/// Says what is right.
pub trait Answers: Send + Sync {
    fn answer(&self, case: &Case) -> Result<Output>;
    /// `None` where there is no reference, or the case may be beyond it.
    fn try_answer(&self, case: &Case, _effort: Effort) -> Result<Option<Output>> {
        self.answer(case).map(Some)
    }
    /// The answer for judge data, which a second run or a second solver has confirmed. `test` names the case in errors.
    fn confirmed_answer(&self, case: &Case, _test: &str) -> Result<Output> {
        self.answer(case)
    }
    /// Runs the reference again on a shrunk input, since the answers to edits are taken without any check.
    fn verify_answer(&self, _case: &Case, _expected: &Output) -> Result<()> {
        Ok(())
    }
    /// `None` where a checker judges.
    fn rule(&self, case: &Case) -> Option<Rule>;
    /// `None` if `actual` is right, and otherwise the kind of mistake.
    fn mistake(&self, case: &Case, expected: &Output, actual: &Output) -> Result<Option<&'static str>>;
    /// As `mistake`, where nobody is blamed, and so nothing need be confirmed.
    fn rejects(&self, case: &Case, expected: &Output, actual: &Output) -> Result<bool> {
        Ok(self.mistake(case, expected, actual)?.is_some())
    }
    /// Why `actual` is wrong, where the two outputs do not show it.
    fn comment(&self, _case: &Case, _expected: &Output, _actual: &Output) -> Option<String> {
        None
    }
    /// Says why a case cannot be used, if it cannot. `accused` is a solver that fails on it, with its verdict.
    fn dispute(&self, _case: &Case, _expected: &Output, _accused: Option<Accused<'_>>) -> Result<Option<Dispute>> {
        Ok(None)
    }
}

/// Makes valid cases.
pub trait Families: Send + Sync {
    fn list(&self) -> Vec<FamilyInfo>;
    fn stream(&self, selection: &Selection) -> Result<Box<dyn Stream + '_>>;
    fn case(&self, id: &CaseId) -> Result<Case>;
    /// What a generator prints for a command such as `gen -n 5`, if it is a problem that runs programs. The generator
    /// may lie in `folder`.
    fn printed(&self, _command: &[String], _folder: &Path) -> Option<Result<Case>> {
        None
    }
    /// Drafts a spec, if nothing else would make new cases.
    fn draft_if_needed(&self) -> Result<()> {
        Ok(())
    }
}

/// Makes mutants from the source of the reference.
pub trait Mutator: Send + Sync {
    /// Gives `None`, and adds a note, if the reference can have none.
    fn mutant_set(&self, max: usize) -> Result<Option<Box<dyn MutantSet>>>;
}

/// A mutant that does not compile has no solver.
pub trait MutantSet: Send + Sync {
    fn list(&self) -> &[Mutant];
    fn limits(&self) -> Limits;
    /// Quick to build, and under a short limit that suits light tests. With no mutant it is the reference, run alike.
    fn for_screening(&self, mutant: Option<&Mutant>) -> Result<Option<Box<dyn Solver>>>;
    /// Built and run just as a submission with this mutation would be.
    fn as_submission(&self, mutant: &Mutant) -> Result<Option<Box<dyn Solver>>>;
}

pub struct Mutant {
    pub number: usize,
    pub file: String,
    pub line: usize,
    pub change: String,
    /// It mostly shows on large inputs alone.
    pub needs_size: bool,
}

/// Makes valid cases of any size from a few choices, among which a climb looks for the slowest.
pub trait Designs: Send + Sync {
    /// `None` while nothing is known of the input's form.
    fn space(&self) -> Option<DesignSpace>;
    /// The designs to try first. They have no end.
    fn opening(&self, ordinal: u64) -> Design;
    /// `None` where there is no such valid case.
    fn make(&self, blueprint: &Blueprint) -> Result<Option<DesignedCase>>;
}

pub trait Shrinker: Send + Sync {
    /// Offers one round of simpler valid cases.
    fn simplify(&self, attempts: &mut dyn Attempts) -> Result<(), Stop>;
    /// Looks among smaller cases that no small edit would reach.
    fn search_smaller(&self, attempts: &mut dyn Attempts) -> Result<SmallerSizes, Stop>;
}

/// Knows what a case means.
pub trait CaseFeatures: Send + Sync {
    fn draw(&self, case: &Case) -> Drawing;
    /// Every situation and constraint bound that tests should reach.
    fn situations(&self) -> Vec<&'static str>;
    fn situations_of(&self, case: &Case) -> Vec<&'static str>;
    /// Finer than situations, and too many to list: judge data should differ in as many as it can.
    fn details_of(&self, case: &Case) -> Vec<Detail>;
}

impl From<&Mutant> for MutantRecord {
    fn from(mutant: &Mutant) -> Self {
        Self { file: mutant.file.clone(), line: mutant.line, change: mutant.change.clone(), offer: None }
    }
}
