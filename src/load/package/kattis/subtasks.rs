//! Turns the test groups of a scoring package into subtasks, for which new tests can be chosen.

use itertools::Itertools;

use super::data::Group;
use super::grading::{Builder, SECRET};
use crate::model::{Aggregation, GroupMember, Result, Subtask};
use crate::problem::{FixedTest, SubtaskDefinition};

/// Returns the subtasks, and sets the subtask of each test. It returns `None` if the total score is not simply the sum
/// of the groups' scores.
pub fn subtasks(
    builder: &Builder<'_>,
    groups: &[Group],
    tests: &mut [FixedTest],
) -> Result<Option<Vec<SubtaskDefinition>>> {
    let secret = groups.iter().filter(|group| group.name.starts_with(SECRET)).collect_vec();
    let (outer, inner) = ([&groups[0], secret[0]], &secret[1..]);
    let scored = if inner.is_empty() { &outer[1..] } else { inner };
    let is_in = |test: &FixedTest, group: &Group| test.name.rsplit_once('/').is_some_and(|(it, _)| it == group.name);
    // A group's rules do not depend on its members' names, and one that has no test yet is to get some.
    let members = |count: usize| vec![GroupMember::Test(String::new()); count.max(1)];
    let (whole, mut secret_tests) =
        (builder.rules(&outer, members(1))?, tests.iter().filter(|test| test.name.starts_with(SECRET)));
    let is_plain = match inner {
        [] => secret_tests.next().is_some(),
        _ => {
            whole.aggregation == Aggregation::Sum
                && inner.iter().all(|group| group.name.matches('/').count() == 1 && builder.is_graded(group))
                && secret_tests.all(|test| inner.iter().any(|group| is_in(test, group)))
        }
    };
    if !is_plain {
        return Ok(None);
    }
    let mut all: Vec<SubtaskDefinition> = Vec::new();
    for &group in scored {
        let own = tests.iter().filter(|test| is_in(test, group)).collect_vec();
        let rules = builder.rules(&[&outer[..], &[group]].concat(), members(own.len()))?;
        let is_shared = match rules.aggregation {
            Aggregation::Min | Aggregation::PassFail(_) => false,
            Aggregation::Sum | Aggregation::Average if !rules.stops_at_failure => true,
            _ => return Ok(None),
        };
        let Some(points) = rules.best.filter(|_| rules.reject_score == 0.0) else { return Ok(None) };
        let shares = own.iter().filter(|_| is_shared).map(|test| (test.name.clone(), points / own.len() as f64));
        let (name, shares) = (short_name(&group.name), shares.collect());
        let mut subtask = Subtask { name, points, includes: Vec::new(), shares, only_depends: true };
        let earlier = all.iter().map(|definition| definition.subtask.clone()).collect_vec();
        let previous = earlier.last().filter(|_| whole.stops_at_failure).map(|one| &one.name);
        if rules.requires.iter().chain(previous).any(|name| subtask.include(&short_name(name), &earlier).is_none()) {
            return Ok(None);
        }
        all.push(SubtaskDefinition { subtask, arguments: group.arguments.clone(), ..<_>::default() });
    }
    for test in tests {
        test.subtask = scored.iter().find(|group| is_in(test, group)).map(|group| short_name(&group.name));
    }
    Ok(Some(all))
}

fn short_name(group: &str) -> String {
    group.rsplit('/').next().unwrap_or_default().to_owned()
}
