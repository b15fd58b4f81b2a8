//! The parts of a problem that do work. They can fail, since any of them may be a program.

use crate::model::{
    Attempts, Blueprint, Case, CaseId, Design, Detail, Drawing, FamilyInfo, Haste, Output, Result, Rule, Selection,
    Sketch, SmallerSizes, Space, Specimen, Stop, Stream,
};

/// Turns bytes into cases. `file` names them in errors.
pub trait Inputs: Send + Sync {
    /// Reads an input as people save it, and checks the constraints.
    fn read(&self, file: &str, bytes: &[u8]) -> Result<Case>;
    /// Makes a test's case again from its own text, which needs no check.
    fn restore(&self, test: &str, text: Vec<u8>) -> Result<Case> {
        self.read(test, &text)
    }
    /// Checks an input to the byte, if anything can. An invalid one is an `Error::Input`.
    fn validate(&self, file: &str, bytes: &[u8]) -> Option<Result<()>>;
    /// What the lines of a small input mean, if that is known.
    fn sketch(&self, _input: &[u8]) -> Option<Sketch> {
        None
    }
    /// The text of an input spec for its own inputs and these, if it is a problem that can have one.
    fn draft_spec(&self, _more: &[Case]) -> Option<Result<String>> {
        None
    }
}

/// Says what is right.
pub trait Answers: Send + Sync {
    fn answer(&self, case: &Case) -> Result<Output>;
    /// `None` where there is no reference, or the case may be beyond it.
    fn try_answer(&self, case: &Case, _haste: Haste) -> Result<Option<Output>> {
        self.answer(case).map(Some)
    }
    /// The answer for judge data, which a second run or a second solver has confirmed. `test` names the case in errors.
    fn confirmed_answer(&self, case: &Case, _test: &str) -> Result<Output> {
        self.answer(case)
    }
    /// Makes sure of an answer that shrinking took in haste.
    fn vouch_for(&self, _case: &Case, _expected: &Output) -> Result<()> {
        Ok(())
    }
    /// `None` where a checker judges.
    fn rule(&self, case: &Case) -> Option<Rule>;
    /// `None` if `actual` is right, and otherwise the kind of mistake.
    fn mistake(&self, case: &Case, expected: &Output, actual: &Output) -> Result<Option<&'static str>>;
    /// Why `actual` is wrong, where the two outputs do not show it.
    fn comment(&self, _case: &Case, _expected: &Output, _actual: &Output) -> Option<String> {
        None
    }
    /// Why a failing input may be one that the statement rules out.
    fn doubt(&self, _case: &Case, _expected: &Output) -> Option<String> {
        None
    }
}

/// Makes valid cases.
pub trait Families: Send + Sync {
    fn list(&self) -> Vec<FamilyInfo>;
    fn stream(&self, selection: &Selection) -> Result<Box<dyn Stream + '_>>;
    fn case(&self, id: &CaseId) -> Result<Case>;
}

/// Makes valid cases of any size from a few choices, among which a climb looks for the slowest.
pub trait Designs: Send + Sync {
    /// `None` while nothing is known of the input's form.
    fn space(&self) -> Option<Space>;
    /// The designs to try first. They have no end.
    fn opening(&self, ordinal: u64) -> Design;
    /// `None` where there is no such valid case.
    fn make(&self, blueprint: &Blueprint) -> Result<Option<Specimen>>;
}

pub trait Shrinker: Send + Sync {
    /// Offers one round of simpler valid cases.
    fn simplify(&self, attempts: &mut dyn Attempts) -> Result<(), Stop>;
    /// Looks among smaller cases that no small edit would reach.
    fn search_smaller(&self, attempts: &mut dyn Attempts) -> Result<SmallerSizes, Stop>;
}

/// Knows what a case means.
pub trait Insight: Send + Sync {
    fn draw(&self, case: &Case) -> Drawing;
    /// Every situation and constraint bound that tests should reach.
    fn situations(&self) -> Vec<&'static str>;
    fn situations_of(&self, case: &Case) -> Vec<&'static str>;
    /// Finer than situations, and too many to list: judge data should differ in as many as it can.
    fn details_of(&self, case: &Case) -> Vec<Detail>;
}
