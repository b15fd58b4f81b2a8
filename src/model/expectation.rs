//! The verdicts that a package expects a solution to get.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::{Role, SCORE_TOLERANCE, SolutionResult, Solver, Subtask, TestResult, Verdict};

/// The name of the expected verdict of a solution that is right, but slow.
pub const BRUTE_FORCE: &str = "brute-force";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExpectedVerdict {
    /// The name of the expectation, such as `wrong_answer`.
    pub name: String,
    pub requirements: Vec<Requirement>,
    /// The judge must give one of these verdicts to the solution as a whole. Where a package's own tests are graded,
    /// this takes the place of `requirements`, unless it is empty.
    pub grade: Vec<Verdict>,
    /// That grade must fall short of the best score.
    pub must_lose_points: bool,
    pub scores: Vec<ScoreRange>,
    /// If the package states no time limit, one is derived from this solution's slowest run.
    pub bounds_time_limit: bool,
    /// If only some of its runs must fit within that limit, these are their tests.
    pub timed_tests: BTreeSet<String>,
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

/// The points that a solution must earn.
#[derive(Clone, Debug, PartialEq)]
pub struct ScoreRange {
    /// With `None`, the range is for the whole score.
    pub subtask: Option<String>,
    pub min: f64,
    pub max: f64,
}

impl ScoreRange {
    fn breach(&self, result: &SolutionResult) -> Option<String> {
        let Self { subtask, min, max } = self;
        let (earned, place) = match subtask {
            Some(name) => (result.subtasks.iter().find(|one| one.name == *name)?.earned, format!(" in {name}")),
            None => (result.points()?.0, String::new()),
        };
        let wanted = if min == max { min.to_string() } else { format!("{min} to {max}") };
        let is_within = (min - SCORE_TOLERANCE..=max + SCORE_TOLERANCE).contains(&earned);
        (!is_within).then(|| format!("earns {earned} points{place}, and not {wanted}"))
    }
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
            _ if !self.grade.is_empty() => true,
            [only] if only.permitted.is_empty() => only.required.contains(verdict),
            all => all.iter().any(|one| one.tests.is_none() && one.forbids(*verdict)),
        };
        Verdict::FAILURES.iter().copied().filter(decides).collect()
    }

    /// Acts as `breach`, and also holds the expectation against the solution's grade and points.
    pub fn breach_by(&self, result: &SolutionResult, subtasks: &[Subtask]) -> Option<String> {
        let of_scores = || self.scores.iter().find_map(|it| it.breach(result));
        let Some(grade) = result.grade.filter(|_| !self.grade.is_empty()) else {
            return self.breach(&result.tests, subtasks).or_else(of_scores);
        };
        if self.grade.contains(&grade.verdict) {
            let is_full = grade.best.is_some() && !grade.loses_points() || grade.score.is_none();
            return (self.must_lose_points && is_full).then(|| "loses no points".to_owned()).or_else(of_scores);
        }
        Some(match result.tests.iter().find(|test| test.verdict == grade.verdict && grade.verdict.is_failure()) {
            Some(test) => format!("gets {} on {}", test.verdict, test.name),
            None => {
                let points = grade.score.map(|score| format!(" with {score} points")).unwrap_or_default();
                format!("gets {}{points} by the rules of the groups", grade.verdict)
            }
        })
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
