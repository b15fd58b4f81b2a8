//! A problem's subtasks, and the points that a solution's verdicts earn.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{TestResult, Verdict};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    /// The earlier subtasks whose tests must be passed too, including those that they include in turn.
    pub includes: Vec<String>,
    /// The points of each test, by its name. If it is empty, the subtask is scored all or nothing.
    pub shares: BTreeMap<String, f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SubtaskResult {
    pub name: String,
    pub points: f64,
    pub earned: f64,
    /// The verdict of the subtask's first test that does not pass, or `Accepted` if all do.
    pub verdict: Verdict,
}

impl Subtask {
    /// Whether a test of the subtask `home` counts in this one.
    pub fn counts(&self, home: Option<&str>) -> bool {
        home.is_some_and(|home| home == self.name || self.includes.iter().any(|included| included == home))
    }

    /// Includes the subtask `name` and all that it includes. Gives `None` if it is not among the `earlier` ones.
    pub fn include(&mut self, name: &str, earlier: &[Self]) -> Option<()> {
        let included = earlier.iter().find(|other| other.name == name)?;
        let is_included = |other: &&Self| included.counts(Some(&other.name)) || self.includes.contains(&other.name);
        self.includes = earlier.iter().filter(is_included).map(|other| other.name.clone()).collect();
        Some(())
    }

    pub fn score(&self, tests: &[TestResult]) -> SubtaskResult {
        let counted = || tests.iter().filter(|test| self.counts(test.subtask.as_deref()));
        let unpassed = || counted().filter(|test| test.verdict != Verdict::Accepted);
        let verdict = unpassed().next().or(counted().next()).map_or(Verdict::Skipped, |test| test.verdict);
        let earned = if verdict == Verdict::Accepted {
            self.points
        } else if unpassed().all(|test| self.shares.contains_key(&test.name)) {
            let passed = counted().filter(|test| test.verdict == Verdict::Accepted);
            passed.filter_map(|test| self.shares.get(&test.name)).fold(0.0, |sum, share| sum + share)
        } else {
            0.0
        };
        SubtaskResult { name: self.name.clone(), points: self.points, earned, verdict }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_need_every_included_test_and_shares_only_their_own() {
        let subtask = |name: &str, points: f64| Subtask { name: name.into(), points, ..Subtask::default() };
        let mut all = [subtask("a", 10.0), subtask("b", 20.0), subtask("c", 70.0)];
        all[2].shares = [("c1".into(), 30.0), ("c2".into(), 40.0)].into();
        for (index, included) in [(1, "a"), (2, "b")] {
            let (earlier, later) = all.split_at_mut(index);
            later[0].include(included, earlier).unwrap();
        }
        let earned = |failing: &str| {
            let tests = ["a1", "b1", "c1", "c2"].map(|name| TestResult {
                name: name.into(),
                subtask: Some(name[..1].into()),
                verdict: if name == failing { Verdict::WrongAnswer } else { Verdict::Accepted },
                ..TestResult::default()
            });
            Vec::from_iter(all.iter().map(|subtask| subtask.score(&tests).earned))
        };
        assert_eq!(earned(""), [10.0, 20.0, 70.0]);
        assert_eq!(earned("a1"), [0.0, 0.0, 0.0]);
        assert_eq!(earned("b1"), [10.0, 0.0, 0.0]);
        assert_eq!(earned("c1"), [10.0, 20.0, 40.0]);
    }
}
