//! The parts of a problem that do work. They can fail, since any of them may be a program.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::Arguments;
use crate::infer::Habit;
use crate::model::{
    Attempts, Blueprint, Case, CaseId, Design, DesignSpace, DesignedCase, Detail, Dispute, Drawing, Effort, FamilyInfo,
    Judgement, Output, Result, Rule, Score, Selection, Sketch, SmallerSizes, Solver, Stop, Stream, TestCase, Verdict,
};
use crate::runner::Program;
use crate::spec::{Drawn, InputSpec};

/// Turns bytes into cases. `file` names them in errors.
pub trait Inputs: Send + Sync {
    /// Reads an input, forgiving what editors do to a file, and checks the constraints.
    fn read(&self, file: &str, bytes: &[u8]) -> Result<Case>;
    /// Makes a stored test's case again. Its text need not be checked, and an interactor may need its answer.
    fn restore(&self, test: &TestCase) -> Result<Case> {
        self.read(&test.name, &test.input.bytes()?)
    }
    /// Checks an input strictly, or gives `None` if the problem has no way to. An invalid input is an `Error::Input`.
    fn validate(&self, file: &str, bytes: &[u8]) -> Option<Result<()>>;
    /// What the lines of a small input mean, if that is known.
    fn sketch(&self, _input: &[u8]) -> Option<Sketch> {
        None
    }
    /// Checks a valid case against a subtask's own rules. One that breaks them is an `Error::Input`.
    fn require_in(&self, _subtask: &str, _case: &Case) -> Result<()> {
        Ok(())
    }
    /// Whether the validators accept a case when they get the arguments of a group of tests.
    fn is_valid_with(&self, _arguments: &Arc<Arguments>, _case: &Case) -> Result<bool> {
        Ok(true)
    }
    /// The spec, written or drafted, with the rules of a subtask added.
    fn spec(&self, _subtask: Option<&str>) -> Option<&InputSpec> {
        None
    }
    /// The rules that all tests obey although the validator does not check them. They are known once a spec is drafted.
    fn habits(&self) -> &[Habit] {
        &[]
    }
    fn unchecked_rules(&self) -> Result<Vec<UncheckedRule>> {
        Ok(Vec::new())
    }
    /// Says how many of the spec's inputs the validators have refused, if that is enough to narrow the tests.
    fn refusals(&self) -> Result<Option<String>> {
        Ok(None)
    }
    /// Drafts the text of a spec from the problem's inputs and `more`. Gives `None` if this kind of problem cannot have
    /// a spec.
    fn draft_spec(&self, _more: &[Case]) -> Option<Result<String>> {
        None
    }
}

/// A rule that the validator should check, and does not.
pub struct UncheckedRule {
    pub rule: String,
    pub message: String,
    /// It breaks the rule, and the validator accepts it.
    pub input: Vec<u8>,
}

/// A solver that fails on a case, with its verdict.
pub type Accused<'a> = (&'a dyn Solver, Verdict);

/// Gives the answers to cases, and judges outputs.
pub trait Answers: Send + Sync {
    fn answer(&self, case: &Case) -> Result<Output>;
    /// Acts as `answer`, but gives `None` if there is no reference, or the case may be too large for it.
    fn try_answer(&self, case: &Case, _effort: Effort) -> Result<Option<Output>> {
        self.answer(case).map(Some)
    }
    /// The answer for judge data, which a second run or a second solver has confirmed. `test` names the case in errors.
    fn confirmed_answer(&self, case: &Case, _test: &str) -> Result<Output> {
        self.answer(case)
    }
    /// Whether the right solutions' passing the case is all that `confirmed_answer` would look for.
    fn is_confirmed_by_solutions(&self, _case: &Case) -> bool {
        false
    }
    /// Gives the case an answer that is known, so that neither asking for it nor a wrong output runs the reference.
    fn assume_answer(&self, _case: &Case, _answer: &Output) {}
    /// A text that changes whenever anything does that decides the answers. With `None`, they are not kept.
    fn fingerprint(&self) -> Option<String> {
        None
    }
    /// The same for all that judges an output.
    fn judge_fingerprint(&self) -> Option<String> {
        None
    }
    /// Runs the reference again on a shrunk input, since the answers to edits are taken without any check.
    fn verify_answer(&self, _case: &Case, _expected: &Output) -> Result<()> {
        Ok(())
    }
    /// Gives the rule by which outputs are compared, or `None` if a checker judges them.
    fn rule(&self, case: &Case) -> Option<Rule>;
    fn judge(&self, case: &Case, expected: &Output, actual: &Output) -> Result<Judgement>;
    /// Whether `actual` is wrong. Unlike `judge`, it confirms nothing, so it is for callers that blame nobody.
    fn rejects(&self, case: &Case, expected: &Output, actual: &Output) -> Result<bool> {
        Ok(self.judge(case, expected, actual)?.mistake.is_some())
    }
    /// Whether a score is less than the best, on a case where the reference earns that.
    fn falls_short(&self, _case: &Case, _expected: &Output, _score: Score) -> Result<bool> {
        Ok(false)
    }
    /// Why `actual` is wrong, where the two outputs do not show it.
    fn comment(&self, _case: &Case, _expected: &Output, _actual: &Output) -> Option<String> {
        None
    }
    /// Fails if the checker or the interactor has accepted every wrong output that it was tested with.
    fn require_proven(&self) -> Result<()> {
        Ok(())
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
    /// Runs a generator command such as `gen -n 5`, whose source may lie in `folder`. Gives `None` if this kind of
    /// problem runs no programs.
    fn printed(&self, _command: &[String], _folder: &Path) -> Option<Result<Case>> {
        None
    }
    /// Gives `None` if the problem has no spec.
    fn spec_inputs(&self, _subtask: Option<&str>) -> Result<Option<Box<dyn SpecInputs + '_>>> {
        Ok(None)
    }
    /// Makes a case from the spec that its id names, which the problem no longer has. It must still be valid.
    fn case_under(&self, id: &CaseId, _spec: &InputSpec) -> Result<Case> {
        self.case(id)
    }
    /// Gives the designs of a subtask, if it has rules of its own.
    fn designs_of(&self, _subtask: &str) -> Option<Arc<dyn Designs>> {
        None
    }
    /// A text that changes whenever anything does that makes or checks inputs. With `None`, they are not kept.
    fn fingerprint(&self) -> Option<String> {
        None
    }
    /// Drafts a spec, if nothing else would make new cases.
    fn draft_if_needed(&self, _time: Duration) -> Result<()> {
        Ok(())
    }
}

/// Turns texts that a problem's spec wrote into cases, for a search that chooses its own inputs.
pub trait SpecInputs: Send + Sync {
    fn spec(&self) -> &InputSpec;
    /// Gives `None` if a validator refuses the text. A case that gets no answer is unchecked.
    fn case(&self, drawn: Drawn, ask: Ask) -> Result<Option<Case>>;
    /// Acts as `case`, on the input that a blueprint gives.
    fn designed(&self, blueprint: &Blueprint, ask: Ask) -> Result<Option<Case>>;
}

/// When the reference is asked for an answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ask {
    Never,
    /// Unless it has been too slow on similar inputs.
    IfFeasible,
    Always,
}

/// The reference of a user's problem, from which mutants are made.
pub struct MutationSource {
    /// Its name in messages.
    pub name: String,
    /// Builds it to run as a solution does, under the problem's limits.
    pub program: Box<dyn Fn() -> Result<Arc<Program>> + Send + Sync>,
    /// More than one answer may be right, and the problem has no checker.
    pub lacks_checker: bool,
}

/// Makes valid cases of any size from a few choices, among which a climb looks for the slowest.
pub trait Designs: Send + Sync {
    /// Gives `None` while nothing is known of the input's format.
    fn space(&self) -> Option<DesignSpace>;
    /// Gives the design at this position in an endless sequence of those to try first.
    fn opening(&self, ordinal: u64) -> Design;
    /// Whether a case can be made again from its id.
    fn are_repeatable(&self) -> bool {
        true
    }
    /// Gives `None` if the blueprint has no valid case.
    fn make(&self, blueprint: &Blueprint) -> Result<Option<DesignedCase>>;
}

pub trait Shrinker: Send + Sync {
    /// Offers one round of simpler valid cases.
    fn simplify(&self, attempts: &mut dyn Attempts) -> Result<(), Stop>;
    /// Looks among smaller cases that no small edit would reach.
    fn search_smaller(&self, attempts: &mut dyn Attempts) -> Result<SmallerSizes, Stop>;
}

/// Explains the cases of a problem whose meaning is known: draws them, and says what they test.
pub trait CaseFeatures: Send + Sync {
    fn draw(&self, case: &Case) -> Drawing;
    /// Every situation and constraint bound that tests should reach.
    fn situations(&self) -> Vec<&'static str>;
    fn situations_of(&self, case: &Case) -> Vec<&'static str>;
    /// Gives facts that are finer than situations and too many to list. Judge data should cover as many as it can.
    fn details_of(&self, case: &Case) -> Vec<Detail>;
}
