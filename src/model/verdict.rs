//! Verdicts, faults and disputes: the outcomes of judging a solution.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::support::error::{Culprit, Error};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    /// Nothing failed, but there were no answers to check, other than those of samples.
    #[serde(rename = "UNCHECKED")]
    Unchecked,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "CE")]
    CompileError,
    /// We could not run the solution, so it has no verdict.
    #[default]
    #[serde(rename = "SKIPPED")]
    Skipped,
}

impl Verdict {
    /// The failing verdicts that a run can end in.
    pub const FAILURES: &[Self] =
        &[Self::WrongAnswer, Self::RuntimeError, Self::TimeLimit, Self::MemoryLimit, Self::OutputLimit];

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Unchecked | Self::Skipped)
    }

    /// Whether a limit was broken. Such a failure often needs a large input.
    pub fn is_broken_limit(self) -> bool {
        matches!(self, Self::TimeLimit | Self::MemoryLimit | Self::OutputLimit)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(serde_json::json!(self).as_str().unwrap_or_default())
    }
}

/// One way of failing. Shrinking holds it fixed, and a long run groups failures by it, so the
/// cause holds nothing that varies from case to case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub verdict: Verdict,
    pub cause: Cow<'static, str>,
}

/// Why an input cannot be held against a program that fails on it.
#[derive(Clone, Debug)]
pub struct Dispute {
    pub kind: DisputeKind,
    pub reason: String,
}

/// The kinds are in the order of how much they need the user's attention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DisputeKind {
    /// The input has no agreed answer, so it most likely breaks a rule that the validator does not check.
    Invalid,
    /// The program is wrong if the input is valid, but there is cause to doubt that it is.
    Doubtful,
    /// The input is known to be valid, so the fault lies with the problem's own solutions, answers or rules.
    Jury,
}

impl Dispute {
    pub fn error(&self, culprit: Culprit) -> Error {
        let (adjective, advice) = match self.kind {
            DisputeKind::Invalid => ("disputed", "The input may break a rule that the validator does not check."),
            DisputeKind::Doubtful => (
                "doubtful",
                "If the statement allows this input, the program is wrong. To settle it, check the missing rule in a \
                 validator,\nor add it to input.spec in the problem's folder. If there is none, save what `gridstress spec` \
                 prints.",
            ),
            DisputeKind::Jury => (
                "disputed",
                "Fix or remove whichever of those is wrong. If the input is invalid, add the rule that it breaks.",
            ),
        };
        Error::broken(culprit, format!("a program fails on a {adjective} input: {}\n{advice}", self.reason))
    }
}
