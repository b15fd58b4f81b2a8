//! Turns the test groups of a scoring package into subtasks, for which new tests can be chosen.

use itertools::Itertools;

use super::Reader;
use super::data::{Data, Group, stating};
use crate::load::yaml::scalar;
use crate::model::{Result, Subtask};
use crate::problem::SubtaskDefinition;

const SECRET: &str = "secret";

/// Returns the subtasks, and sets the subtask of each test. It returns `None` if the total score is not simply the sum
/// of the groups' scores.
pub fn subtasks(reader: &Reader<'_>, data: &mut Data) -> Result<Option<Vec<SubtaskDefinition>>> {
    let is_legacy = data.has_legacy_rules;
    let groups = data.groups.iter().filter(|group| !group.name.starts_with("sample"));
    let (outer, inner): (Vec<&Group>, Vec<&Group>) = groups.partition(|group| !group.name.contains('/'));
    if inner.is_empty() && !data.tests.iter().any(|test| test.name.starts_with(SECRET)) {
        return Ok(Some(Vec::new()));
    }
    let scored = if inner.is_empty() { &outer[outer.len() - 1..] } else { &inner[..] };
    let is_summed = |group: &&Group| match is_legacy {
        true => group.name != SECRET || inner.is_empty() || aggregation(&outer).is_none_or(|how| how == "sum"),
        false => inner.is_empty() || group.settings.words("score_aggregation").iter().all(|how| how == "sum"),
    };
    let is_placed =
        |name: &str| scored.iter().any(|group| name.rsplit_once('/').is_some_and(|(parent, _)| parent == group.name));
    let is_plain = !reader.is("score")
        && outer.iter().all(is_summed)
        && inner.iter().all(|group| group.name.matches('/').count() == 1)
        && data.groups.iter().all(|group| group.settings.words("grading") != ["custom"])
        && data.tests.iter().all(|test| !test.name.starts_with(SECRET) || is_placed(&test.name));
    if !is_plain {
        return Ok(None);
    }
    let mut all: Vec<SubtaskDefinition> = Vec::new();
    for &group in scored {
        let name = group.name.rsplit('/').next().unwrap_or_default().to_owned();
        let mut tests =
            data.tests.iter_mut().filter(|test| test.name.starts_with(&format!("{}/", group.name))).collect_vec();
        let definition = match is_legacy {
            true => legacy_points(&[&outer[..], &[group]].concat(), tests.len().max(1) as f64)?,
            false => points(group)?,
        };
        let Some((points, is_shared)) = definition else { return Ok(None) };
        tests.iter_mut().for_each(|test| test.subtask = Some(name.clone()));
        let shares = tests.iter().filter(|_| is_shared).map(|test| (test.name.clone(), points / tests.len() as f64));
        let mut subtask = Subtask { name, points, includes: Vec::new(), shares: shares.collect(), only_depends: true };
        let earlier = all.iter().map(|definition| definition.subtask.clone()).collect_vec();
        // Unless `secret` goes on after a failure, a group is judged only if all those before it were passed.
        let previous = earlier.last().filter(|_| is_legacy && !goes_on(&outer)).map(|one| one.name.clone());
        for required in group.settings.words("require_pass").into_iter().chain(previous) {
            if subtask.include(required.trim_start_matches("secret/"), &earlier).is_none() {
                return Ok(None);
            }
        }
        let arguments = group.arguments.clone();
        all.push(SubtaskDefinition { subtask, arguments, ..<_>::default() });
    }
    Ok(Some(all))
}

fn goes_on(lineage: &[&Group]) -> bool {
    stating(lineage, "on_reject").is_some_and(|settings| settings.words("on_reject") == ["continue"])
}

fn aggregation(lineage: &[&Group]) -> Option<String> {
    let flags = stating(lineage, "grader_flags")?.words("grader_flags");
    flags.into_iter().rfind(|flag| ["sum", "min", "max", "avg"].contains(&&**flag))
}

/// Returns a legacy group's points, and whether each test earns a share of them. It returns `None` for scoring that a
/// subtask cannot express.
fn legacy_points(lineage: &[&Group], tests: f64) -> Result<Option<(f64, bool)>> {
    let number = |key: &str| stating(lineage, key).map_or(Ok(None), |settings| settings.number(&[key], -1e9, 1e9));
    let each = number("accept_score")?.unwrap_or(1.0);
    Ok(match aggregation(lineage).as_deref() {
        _ if number("reject_score")?.is_some_and(|score| score != 0.0) => None,
        Some("min") => Some((each, false)),
        Some("avg") if goes_on(lineage) => Some((each, true)),
        Some("sum") | None if goes_on(lineage) => Some((each * tests, true)),
        _ => None,
    })
}

fn points(Group { name, settings, .. }: &Group) -> Result<Option<(f64, bool)>> {
    if settings.get(&["max_score"]).is_some_and(|score| scalar(score) == "unbounded") {
        return Ok(None);
    }
    let is_shared = settings.get(&["score_aggregation"]).map_or(name == SECRET, |how| scalar(how) == "sum");
    let points = settings.number(&["max_score"], 0.0, 1e9)?.or((name == SECRET).then_some(100.0));
    Ok(points.map(|points| (points, is_shared)))
}
