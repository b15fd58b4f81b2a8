//! The verdicts that a package expects a solution to get.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::{Role, Solver, Subtask, TestResult, Verdict};

/// The name of the expected verdict of a solution that is right, but slow.
pub const BRUTE_FORCE: &str = "brute-force";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExpectedVerdict {
    /// The name of the expectation, such as `wrong_answer`.
    pub name: String,
    pub requirements: Vec<Requirement>,
    /// The judge stops at the first test that fails.
    pub first_failure_decides: bool,
    /// If the package states no time limit, one is derived from this solution's slowest run.
    pub bounds_time_limit: bool,
    /// The subtasks that the solution must pass, if the package lists them. It must then fail all the others.
    pub earns: Option<Vec<String>>,
}

/// A condition on a solution's verdicts. An empty list of verdicts imposes nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Requirement {
    /// The names of the tests that the condition covers, or `None` for all tests.
    pub tests: Option<BTreeSet<String>>,
    /// Each test must get one of these verdicts.
    pub permitted: Vec<Verdict>,
    /// At least one test must get one of these verdicts.
    pub required: Vec<Verdict>,
}

impl Requirement {
    pub fn covers(&self, test: &str) -> bool {
        self.tests.as_ref().is_none_or(|names| names.contains(test))
    }

    pub fn forbids(&self, verdict: Verdict) -> bool {
        !self.permitted.is_empty() && !self.permitted.contains(&verdict)
    }
}

impl ExpectedVerdict {
    pub fn must_fail(&self) -> bool {
        self.earns.is_some() || self.requirements.iter().any(|requirement| !requirement.required.is_empty())
    }

    /// Gives the verdicts after which no further test could change whether the expectation is met.
    pub fn deciding_verdicts(&self) -> Vec<Verdict> {
        let decides = |verdict: &Verdict| match &self.requirements[..] {
            _ if self.first_failure_decides => true,
            [only] if only.permitted.is_empty() => only.required.contains(verdict),
            all => all.iter().any(|one| one.tests.is_none() && one.forbids(*verdict)),
        };
        Verdict::FAILURES.iter().copied().filter(decides).collect()
    }

    /// Describes how these results break the expectation, if they do.
    pub fn breach(&self, results: &[TestResult], subtasks: &[Subtask]) -> Option<String> {
        for (earns, subtask) in self.earns.iter().cartesian_product(subtasks) {
            let (name, verdict) = (&subtask.name, subtask.score(results).verdict);
            if earns.contains(name) && verdict.is_failure() {
                return Some(format!("gets {verdict} in subtask {name}"));
            } else if !earns.contains(name) && verdict == Verdict::Accepted {
                return Some(format!("passes subtask {name}"));
            }
        }
        self.requirements.iter().find_map(|requirement| {
            let judged =
                || results.iter().filter(|test| test.verdict != Verdict::Skipped && requirement.covers(&test.name));
            let gets = |test: &TestResult| format!("gets {} on {}", test.verdict, test.name);
            if let Some(test) = judged().find(|test| requirement.forbids(test.verdict)) {
                return Some(gets(test));
            }
            let is_met =
                requirement.required.is_empty() || judged().any(|test| requirement.required.contains(&test.verdict));
            let instead = judged().find(|test| test.verdict.is_failure()).map(|test| format!(", and {}", gets(test)));
            let scope = requirement.tests.iter().flatten().next().map(|first| format!(" among the tests from {first}"));
            let wanted = requirement.required.iter().join(" or ");
            (!is_met).then(|| format!("gets no {wanted}{}{}", scope.unwrap_or_default(), instead.unwrap_or_default()))
        })
    }
}

/// A solver that comes with a problem.
#[derive(Clone)]
pub struct SolverEntry {
    pub name: String,
    pub role: Role,
    pub description: String,
    pub expectation: Option<ExpectedVerdict>,
    pub solver: Arc<dyn Solver>,
}

impl SolverEntry {
    pub fn is_brute_force(&self) -> bool {
        self.expectation.as_ref().is_some_and(|expectation| expectation.name == BRUTE_FORCE)
    }

    /// Whether some test must give it this verdict, and no other will do.
    pub fn is_expected_to_get(&self, verdict: Verdict) -> bool {
        self.expectation.iter().flat_map(|it| &it.requirements).any(|requirement| requirement.required == [verdict])
    }
}
