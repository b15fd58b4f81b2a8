//! The one seam between a problem and everything that tests it.

use std::any::Any;
use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use super::{Case, CaseId, Comparison, Drawing, Error, Limits, Output, ProblemOrigin, Result, Shard, SolverEntry};

/// Methods can fail, because a problem's generator, reference or checker may be a program.
pub trait Problem: Any + Send + Sync {
    fn name(&self) -> &str;
    fn summary(&self) -> &str;
    /// As the statement gives them, before any allowance for a language.
    fn limits(&self) -> Limits;
    /// `None` for a problem that its name alone finds again.
    fn origin(&self) -> Option<ProblemOrigin> {
        None
    }
    /// What the runs so far have shown of the problem's own programs.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
    /// A program that prints more bytes gets OLE.
    fn output_limit(&self) -> u64 {
        1 << 20
    }
    fn families(&self) -> Vec<FamilyInfo>;
    fn solvers(&self) -> Vec<SolverEntry>;
    /// Further faulty solvers, made by varying slips. Some may be right by accident.
    fn mutants(&self) -> Vec<SolverEntry> {
        Vec::new()
    }

    fn stream(&self, selection: &Selection) -> Result<Box<dyn Stream + '_>>;
    fn case(&self, id: &CaseId) -> Result<Case>;

    /// Reads an input as people save it, and checks the constraints. `file` names it in errors.
    fn read(&self, file: &str, bytes: &[u8]) -> Result<Case>;
    /// Makes a case again from its own text, which needs no check.
    fn restore(&self, name: &str, text: Vec<u8>) -> Result<Case> {
        self.read(name, &text)
    }
    /// Checks an input to the byte. An invalid one is an `Error::Input`.
    fn validate(&self, file: &str, bytes: &[u8]) -> Result<()>;

    /// The reference's answer.
    fn answer(&self, case: &Case) -> Result<Output>;
    /// The answer for judge data, which a second run or a second solver has confirmed. `test` names the case in errors.
    fn confirmed_answer(&self, case: &Case, test: &str) -> Result<Output>;
    /// How outputs are compared, and with what tolerance. `None` where a checker judges them.
    fn comparison(&self) -> Option<(Comparison, Option<f64>)> {
        Some((Comparison::Tokens, None))
    }
    /// `None` if `actual` is right, and otherwise the kind of mistake.
    fn mistake(&self, case: &Case, expected: &Output, actual: &Output) -> Result<Option<&'static str>>;
    /// Why `actual` is wrong, where the two outputs do not show it.
    fn comment(&self, _case: &Case, _expected: &Output, _actual: &Output) -> Option<String> {
        None
    }

    /// Offers one round of simpler valid cases.
    fn simplify(&self, attempts: &mut dyn Attempts) -> Result<(), Stop>;
    /// Looks among smaller cases that no small edit would reach.
    fn search_smaller(&self, attempts: &mut dyn Attempts) -> Result<SmallerSizes, Stop>;

    fn draw(&self, _case: &Case) -> Option<Drawing> {
        None
    }
    /// Every situation and constraint bound that tests should reach.
    fn situations(&self) -> Vec<&'static str> {
        Vec::new()
    }
    fn situations_of(&self, _case: &Case) -> Vec<&'static str> {
        Vec::new()
    }
    /// Finer than situations, and too many to list: judge data should differ in as many as it can.
    fn details_of(&self, _case: &Case) -> Vec<Detail> {
        Vec::new()
    }

    fn solver(&self, name: &str) -> Result<SolverEntry> {
        let solvers = self.solvers();
        let found = solvers.iter().find(|entry| entry.name == name).cloned();
        found.ok_or_else(|| {
            let names = solvers.iter().map(|entry| entry.name.as_str());
            Error::unknown(&format!("{} solver", self.name()), name, names)
        })
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct FamilyInfo {
    pub name: String,
    pub version: u32,
    pub description: String,
    /// The least size cap under which the family has cases.
    pub min_size: usize,
}

/// Something on which a case's answer hangs: its kind, and up to three numbers that tell it apart.
pub type Detail = (&'static str, [usize; 3]);

/// Which cases a stream holds.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub seed: u64,
    pub family: Option<String>,
    pub max_size: Option<usize>,
    /// Every case up to this size, such as `4x5` or `4`, in place of generated ones.
    pub exhaustive: Option<String>,
}

/// A sequence of cases, any of which can be made alone.
pub trait Stream: Sync {
    /// The version of the rule that maps an index to a family.
    fn mix_version(&self) -> u32;
    /// The first index past the last case, if there is one.
    fn end(&self) -> Option<u64>;
    /// `None` where an enumeration passes over an invalid input.
    fn case(&self, index: u64) -> Result<Option<Case>>;
    fn id(&self, index: u64) -> CaseId;
    /// The name that the user gave a fixed test.
    fn test_name(&self, _index: u64) -> Option<String> {
        None
    }
    /// The shard's cases below `end`, counted by family.
    fn family_counts(&self, shard: Shard, end: u64) -> BTreeMap<String, u64>;
}

/// The shrink loop, as a problem sees it.
pub trait Attempts {
    /// The smallest failing case so far.
    fn best(&self) -> &Case;
    /// Adopts a valid candidate if it is smaller and fails in the same way.
    fn attempt(&mut self, candidate: Case) -> Result<bool, Stop>;
    fn calls_left(&self) -> u64;
    /// Work between attempts must end with `Stop::OutOfBudget` once this is zero.
    fn time_left(&self) -> Duration;
}

/// Why shrinking ends early.
#[derive(Debug)]
pub enum Stop {
    /// Of calls, or of time.
    OutOfBudget,
    /// Nothing can say whether an edited input is valid.
    CannotEdit,
    Error(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SmallerSizes {
    /// A smaller case was adopted.
    Found,
    /// There is no smaller size, or all of them were enumerated.
    RuledOut,
    Unknown,
}
