//! Describes a run, and each result in one line, for every report format. All text is safe to print.

use crate::model::{Compared, Magnitude, Report, SolutionResult, Verdict};
use crate::problem::ANY_NUMBER;
use crate::support::text::{counted, duration, printable, thousands};

const MAX_VALUES_SHOWN: usize = 6;

/// Returns a warning if the run stopped early or ended with an error.
pub fn warning(report: &Report) -> Option<String> {
    match (report.error.as_deref().map(printable), report.partial) {
        (Some(error), true) => Some(format!("The run stopped early, so this report is partial: {error}")),
        (None, true) => Some("The run stopped early, so this report is partial.".to_owned()),
        (error, false) => error.map(|error| format!("The run ended with an error: {error}")),
    }
}

/// Returns the seed to show. An exhaustive search has none, since it does not depend on one.
pub fn seed(report: &Report) -> Option<u64> {
    report.seed.filter(|_| report.search.as_ref().is_none_or(|search| search.exhaustive.is_none()))
}

/// Lists the settings of the run as names and values.
pub fn settings(report: &Report) -> Vec<(&'static str, String)> {
    let mut settings = vec![("seed", seed(report).map(|seed| seed.to_string()))];
    if let Some(search) = &report.search {
        let yes = |is_set: bool| is_set.then(|| "yes".to_owned());
        settings.extend([
            ("exhaustive", search.exhaustive.as_deref().map(printable)),
            ("cases", search.cases.map(thousands)),
            ("time", search.seconds.map(duration)),
            ("family", search.family.as_deref().map(printable)),
            ("max size", search.max_size.map(|size| size.to_string())),
            ("shard", (search.shard.count > 1).then(|| search.shard.to_string())),
            ("keep going", yes(search.keep_going)),
            ("corpus", yes(search.corpus)),
        ]);
    }
    settings.push(("shards merged", report.merged_shards.map(thousands)));
    settings.push(("version", Some(printable(&report.tool_version))));
    settings.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

pub fn tried(result: &SolutionResult) -> String {
    let passed = result.tests.iter().filter(|test| test.verdict == Verdict::Accepted).count();
    let families = result.coverage.as_ref().map_or(0, |coverage| coverage.families.len());
    let (cases, time) = (counted(result.cases, "case"), duration(result.seconds));
    let cases = match result.unchecked_cases {
        0 => cases,
        unchecked if unchecked >= result.cases => format!("{cases} (no answer checked)"),
        unchecked => format!("{cases} ({} with no answer checked)", thousands(unchecked)),
    };
    match result.cases {
        0 => String::new(),
        _ if !result.tests.is_empty() => {
            let score = result.points().map(|score| points(score) + ", ").unwrap_or_default();
            format!("{score}passes {passed} of {}", counted(result.cases, "test"))
        }
        _ if result.hardly_tried => format!("hardly tried: only {cases} in {time}"),
        _ if result.corpus_cases > 0 => {
            format!("{cases} ({} from the corpus) in {time}", thousands(result.corpus_cases))
        }
        _ if families > 1 && result.unchecked_cases == 0 && result.failures.is_empty() => {
            format!("{cases} of {families} families in {time}")
        }
        _ => format!("{cases} in {time}"),
    }
}

/// Formats the points earned and the best ones, such as `30 of 100 points`.
pub fn points((earned, best): (f64, Option<f64>)) -> String {
    let best = best.map(|best| format!(" of {}", rounded(best))).unwrap_or_default();
    let unit = if best == " of 1" || best.is_empty() && rounded(earned) == 1.0 { "point" } else { "points" };
    format!("{}{best} {unit}", rounded(earned))
}

/// Rounds points to two decimals. The sum turns a negative zero into a plain one.
pub fn rounded(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}

/// Returns a shorter `remark` for a long table, without the limits and the name of the slowest case.
pub fn short_remark(result: &SolutionResult) -> String {
    let slowest = result.slowest.as_ref().and_then(|test| test.usage).filter(|_| result.failures.is_empty());
    slowest.map_or_else(|| remark(result), |usage| format!("slowest {usage}"))
}

/// Describes a solution's first failure, or its slowest case if it never failed.
pub fn remark(result: &SolutionResult) -> String {
    let slowest = result.slowest.as_ref().and_then(|test| {
        let limits = result.limits.map(|limits| format!(" (limits {limits})")).unwrap_or_default();
        // A search names its cases by id, which is of no use after a pass.
        let name = if result.tests.is_empty() { String::new() } else { format!(" on {}", printable(&test.name)) };
        Some(format!("slowest {}{limits}{name}", test.usage?))
    });
    let failed = result.failures.first().map(|failure| {
        let more = result.failures.len() as u64 - 1;
        let more = if more > 0 { format!(", and {}", counted(more, "more failure")) } else { String::new() };
        printable(&format!("{} at {}{more}", failure.cause, failure.size))
    });
    let unrun = match result.verdict {
        Verdict::CompileError => "does not compile",
        Verdict::Skipped if result.message.is_some() => "could not be judged",
        Verdict::Skipped => "not tried, as the run stopped early",
        _ => "",
    };
    failed.or(slowest.filter(|_| result.verdict != Verdict::Skipped)).unwrap_or_else(|| unrun.to_owned())
}

/// Describes the slowest input that was found for a solution which passed the search for slow inputs.
fn slowest_input(result: &SolutionResult) -> Option<String> {
    if result.climb_runs == 0 || !result.failures.is_empty() {
        return None;
    }
    let (test, limits) = result.slowest.as_ref().zip(result.limits)?;
    let percent = (100.0 * test.usage?.cpu_seconds / limits.cpu_seconds).ceil();
    let shape = test.shape.as_ref().map(|shape| format!(": {shape}")).unwrap_or_default();
    let runs = counted(result.climb_runs, "run");
    Some(format!("after {runs} in search of a slow input, the slowest takes {percent}% of the time limit{shape}"))
}

/// Says what a pass rests on.
pub fn compared(result: &SolutionResult) -> Option<String> {
    let Compared { answers, largest, values, .. } =
        result.compared.as_ref().filter(|_| result.verdict == Verdict::Accepted)?;
    // The names of a spec say more than the greatest number of a sample does.
    let has_names = values.iter().any(|value| value.name != ANY_NUMBER);
    let shown = values.iter().filter(|value| !has_names || value.name != ANY_NUMBER).take(MAX_VALUES_SHOWN);
    let values: String = shown.map(|Magnitude { name, max }| format!(", {name} up to {}", thousands(*max))).collect();
    Some(printable(&format!("compared {}, on inputs of up to {largest}{values}", counted(*answers, "answer"))))
}

/// Describes the range of case indices that a search judged.
pub fn covered(report: &Report, result: &SolutionResult) -> Option<String> {
    let (shard, end) = (report.search.as_ref()?.shard, result.coverage.as_ref()?.end_index);
    let last = shard.index_at(shard.share_of(end).checked_sub(1)?);
    let step = if shard.count > 1 { format!(" in steps of {}", shard.count) } else { String::new() };
    Some(format!("indices {} to {}{step}", shard.index_at(0), thousands(last)))
}

pub fn notes(report: &Report) -> Vec<String> {
    let is_ambiguous = |solution: &str| report.results.iter().filter(|other| other.solution == solution).count() > 1;
    let mut notes = Vec::new();
    for result in &report.results {
        let mut own = result.notes.clone();
        // All programs that pass fixed tests have passed the same ones, so a table of many says nothing of that.
        if report.search.is_some() || report.results.len() <= 2 {
            own.splice(..0, compared(result));
        }
        if result.unlisted_failures > 0 {
            own.push(format!("{} failed in further ways, not listed", counted(result.unlisted_failures, "case")));
        }
        if report.results.len() <= 2 {
            own.extend(slowest_input(result));
        }
        let problem = if is_ambiguous(&result.solution) { format!(" on {}", result.label()) } else { String::new() };
        notes.extend(own.iter().map(|note| format!("{}{problem}: {note}", result.solution)));
    }
    notes.iter().chain(&report.notes).map(|note| printable(note)).collect()
}
