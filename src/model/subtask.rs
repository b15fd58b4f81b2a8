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
    /// The points of each test, by its name. If it is empty, the worst test decides the subtask's score.
    pub shares: BTreeMap<String, f64>,
    /// Whether the included subtasks are only prerequisites. They must then be passed in full, and their inputs need
    /// not obey this one's rules.
    pub only_depends: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SubtaskResult {
    pub name: String,
    /// It is `None` if a package names no best score.
    pub points: Option<f64>,
    pub earned: f64,
    /// The verdict of the subtask's first test that does not pass, or `Accepted` if all do.
    pub verdict: Verdict,
}

impl SubtaskResult {
    /// Adds up the points earned and the best ones. It gives `None` if there is no subtask.
    pub fn total(all: &[Self]) -> Option<(f64, Option<f64>)> {
        (!all.is_empty()).then(|| (all.iter().map(|one| one.earned).sum(), all.iter().map(|one| one.points).sum()))
    }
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
        let is_own = |test: &TestResult| test.subtask.as_ref() == Some(&self.name);
        let earned = if self.only_depends && !unpassed().all(is_own) {
            0.0
        } else if self.shares.is_empty() {
            counted().map(|test| test.earned(self.points)).reduce(f64::min).unwrap_or(0.0)
        } else {
            counted().filter_map(|test| Some(test.earned(*self.shares.get(&test.name)?))).fold(0.0, |sum, it| sum + it)
        };
        SubtaskResult { name: self.name.clone(), points: Some(self.points), earned, verdict }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Score;

    #[test]
    fn points_need_every_included_test_and_shares_only_their_own() {
        let subtask = |name: &str, points: f64| Subtask { name: name.into(), points, ..Subtask::default() };
        let mut all = [subtask("a", 10.0), subtask("b", 20.0), subtask("c", 70.0)];
        all[2].shares = [("c1".into(), 30.0), ("c2".into(), 40.0)].into();
        all[2].only_depends = true;
        for (index, included) in [(1, "a"), (2, "b")] {
            let (earlier, later) = all.split_at_mut(index);
            later[0].include(included, earlier).unwrap();
        }
        let earned = |failing: &str, share: f64| {
            let tests = ["a1", "b1", "c1", "c2"].map(|name| TestResult {
                name: name.into(),
                subtask: Some(name[..1].into()),
                verdict: if name == failing { Verdict::WrongAnswer } else { Verdict::Accepted },
                score: (name == failing).then_some(Score::Share(share)),
                ..TestResult::default()
            });
            Vec::from_iter(all.iter().map(|subtask| subtask.score(&tests).earned))
        };
        assert_eq!(earned("", 0.0), [10.0, 20.0, 70.0]);
        assert_eq!(earned("a1", 0.0), [0.0, 0.0, 0.0]);
        assert_eq!(earned("b1", 0.0), [10.0, 0.0, 0.0]);
        assert_eq!(earned("c1", 0.0), [10.0, 20.0, 40.0]);
        assert_eq!(earned("a1", 0.5), [5.0, 10.0, 0.0]);
        assert_eq!(earned("c1", 0.5), [10.0, 20.0, 55.0]);
    }
}
