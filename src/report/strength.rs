//! Describes how strong a set of tests is: which wrong solutions and mutants it rejects, and which bounds it reaches.

use std::time::Duration;

use itertools::Itertools;

use super::overview::points;
use crate::model::{MeasuredSolution, MutantRecord, Strength, SubtaskResult};
use crate::support::text::{counted, duration, table};

const MAX_LISTED: usize = 8;

pub fn describe(strength: &Strength, time_limit: Duration) -> Vec<String> {
    let Strength { mutants, surviving_mutants, perhaps_equivalent, undecided_mutants, solutions, .. } = strength;
    let mut lines = indented(solutions.iter().map(solution).collect());
    let wrong = solutions.iter().filter(|one| one.must_fail).collect_vec();
    let rejected = wrong.iter().filter(|one| !one.survives).count();
    if !wrong.is_empty() {
        lines.push(format!("Rejects {rejected} of {}", counted(wrong.len() as u64, "wrong solution")));
    }
    let rejected = mutants - surviving_mutants.len() - perhaps_equivalent.len() - undecided_mutants.len();
    if *mutants > 0 {
        lines.push(format!("Rejects {rejected} of {}", counted(*mutants as u64, "mutant")));
    }
    for (heading, list) in [
        ("There was no room for tests that reject these; see --max-tests and --max-bytes:", surviving_mutants),
        ("No input was found that rejects these, so they may be equivalent:", perhaps_equivalent),
        ("There was too little time to try these well; see --time:", undecided_mutants),
    ] {
        if !list.is_empty() {
            lines.push(format!("  {heading}"));
        }
        lines.extend(indented(shortened(list.iter().map(mutant).collect())));
    }
    let Strength { bounds, missed_bounds, missed_shapes, gaps, .. } = strength;
    if *bounds > 0 {
        let missed = missed_bounds.iter().take(MAX_LISTED).join("; ");
        let missed = if missed.is_empty() { missed } else { format!(", but not {missed}") };
        lines.push(format!("Reaches {} of {bounds} bounds and alternatives{missed}", bounds - missed_bounds.len()));
    }
    if !missed_shapes.is_empty() {
        lines.push(format!("No large test has {}", missed_shapes.join("; ")));
    }
    lines.extend(gaps.iter().map(|gap| format!("Missing: {gap}")));
    let stated = duration(time_limit.as_secs_f64());
    let advised = match (strength.least_time_limit, strength.greatest_time_limit) {
        (Some(least), None) => format!("at least {}", duration(least)),
        (Some(least), Some(most)) if least <= most => format!("from {} to {}", duration(least), duration(most)),
        _ => return lines,
    };
    lines.push(format!("On this machine, the time limit should be {advised}; it is {stated}"));
    lines
}

/// Returns warnings about solutions that got an unexpected verdict, and about a time limit that is not safe.
pub fn warnings(strength: &Strength, time_limit: Option<Duration>) -> Vec<String> {
    let surprises = strength.solutions.iter().filter_map(|one| {
        let expected = if one.survives { "though it is known to be wrong" } else { "which is not expected of it" };
        Some(format!("{} {}, {expected}", one.solution, one.surprise.as_ref()?))
    });
    let clash = strength.least_time_limit.zip(strength.greatest_time_limit).filter(|(least, most)| least > most);
    let clash = clash.map(|(least, most)| {
        let (least, most) = (duration(least), duration(most));
        format!(
            "no time limit is safe: the right solutions need {least}, and a slow one may pass with more than {most}"
        )
    });
    let unsafe_limit = time_limit.map(|limit| limit.as_secs_f64()).filter(|_| clash.is_none()).and_then(|limit| {
        let fault = match (strength.least_time_limit, strength.greatest_time_limit) {
            (Some(least), _) if limit < least => {
                format!("a right solution needs over half of it; {} is safe", duration(least))
            }
            (_, Some(most)) if limit > most => format!("a slow solution may pass it; {} is safe", duration(most)),
            _ => return None,
        };
        Some(format!("the time limit is {}, and {fault}", duration(limit)))
    });
    surprises.chain(clash).chain(unsafe_limit).collect()
}

pub fn mutant(MutantRecord { file, line, change, .. }: &MutantRecord) -> Vec<String> {
    vec![format!("{file}:{line}"), change.clone()]
}

fn shortened(mut rows: Vec<Vec<String>>) -> Vec<Vec<String>> {
    if let Some(more @ 2..) = rows.len().checked_sub(MAX_LISTED) {
        rows.splice(MAX_LISTED.., [vec!["…".to_owned(), format!("and {more} more, which --json lists")]]);
    }
    rows
}

fn solution(one: &MeasuredSolution) -> Vec<String> {
    let remark =
        one.test.as_ref().map_or_else(|| format!("slowest {}", duration(one.slowest_seconds)), |it| format!("on {it}"));
    let score = SubtaskResult::total(&one.subtasks).map(points);
    [one.solution.clone(), one.verdict.to_string()].into_iter().chain(score).chain([remark]).collect()
}

fn indented(rows: Vec<Vec<String>>) -> Vec<String> {
    table(&rows).iter().map(|line| format!("    {line}")).collect()
}
