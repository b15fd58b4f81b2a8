//! Joins one solution's results from all shards into a single result.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::shards::SavedShard;
use crate::load;
use crate::model::{Coverage, Effort, Failure, MAX_FAULTS, Result, Shard, SolutionResult, Stream, TestResult, Verdict};
use crate::problem::Problem;
use crate::report::ReproFolder;
use crate::search::coverage;
use crate::support::text::{counted, thousands};

pub struct Joined {
    /// The joined result. Its failures are added later, as each one is saved.
    pub result: SolutionResult,
    pub failures: Vec<(Failure, ReproFolder<'static>)>,
}

/// What one shard reported about one solution.
struct Part<'a> {
    saved: &'a SavedShard,
    result: &'a SolutionResult,
    coverage: &'a Coverage,
}

/// Joins the results at `position` in the reports.
pub fn result(shards: &[SavedShard], position: usize) -> Result<Joined> {
    let results = shards.iter().map(|saved| (saved, &saved.report.results[position]));
    let parts = results.filter_map(|(saved, result)| Some(Part { saved, result, coverage: result.coverage.as_ref()? }));
    let parts: Vec<Part<'_>> = parts.collect();
    let Some(first) = parts.first() else {
        return Ok(Joined { result: shards[0].report.results[position].clone(), failures: Vec::new() });
    };
    let mut result = SolutionResult { failures: Vec::new(), ..first.result.clone() };
    result.slowest = TestResult::slowest(parts.iter().filter_map(|part| part.result.slowest.clone()));
    result.climb_runs = sum(parts.iter().map(|part| part.result.climb_runs));
    result.seconds = parts.iter().map(|part| part.result.seconds).fold(0.0, f64::max);
    result.notes = parts.iter().flat_map(|part| &part.result.notes).unique().cloned().collect();
    result.hardly_tried = parts.iter().all(|part| part.result.hardly_tried);

    let mut faults = if first.saved.search.keep_going { faults(&parts) } else { faults_of_earliest(&parts) };
    let mut limit = u64::MAX;
    if first.saved.search.keep_going {
        let overflow = faults.split_off(faults.len().min(MAX_FAULTS));
        let unlisted = parts.iter().map(|part| part.result.unlisted_failures);
        result.unlisted_failures = sum(unlisted.chain(overflow.iter().map(|(_, failure)| failure.occurrences)));
    } else if let Some((_, lowest)) = faults.first_mut() {
        // A single run would have stopped at this failure, so later cases are not counted.
        (limit, lowest.occurrences, result.slowest) = (stream_position(lowest), 1, None);
        result.hardly_tried = false;
    }
    // A shard that met only disputed inputs has no verdict, and neither has the whole unless another found a failure.
    let message = parts.iter().find_map(|part| part.result.message.clone());
    (result.verdict, result.broken_input) = (Verdict::Skipped, None);
    result.message = if faults.is_empty() { message } else { None };
    count(&mut result, &parts, limit)?;
    result.unchecked_cases = sum(parts.iter().map(|part| part.result.unchecked_cases)).min(result.cases);

    let compared = parts.iter().filter_map(|part| part.result.compared.clone()).filter(|_| faults.is_empty());
    result.compared = compared.reduce(|mut all, one| {
        all.add(&one);
        all
    });
    result.unfinished = result.message.is_some();

    let mut failures = Vec::new();
    for (saved, failure) in faults {
        let mut repro = ReproFolder::read(&saved.folder, failure.folder())?;
        repro.record.failure.input.clear();
        failures.push((Failure { input: String::new(), ..failure }, repro));
    }
    Ok(Joined { result, failures })
}

/// Returns how many cases of the stream a single run would have judged when it met this failure. The corpus comes
/// before the stream, and all other stages after it.
fn stream_position(failure: &Failure) -> u64 {
    match (failure.index, &failure.case_id) {
        _ if failure.explored || failure.check.is_some() => u64::MAX,
        (Some(index), _) => index.saturating_add(1),
        (None, Some(_)) => u64::MAX,
        (None, None) => 0,
    }
}

/// Returns the earliest failure of each kind of fault, in order, with its occurrences summed over all shards.
fn faults<'a>(parts: &[Part<'a>]) -> Vec<(&'a SavedShard, Failure)> {
    let mut faults: Vec<(&SavedShard, Failure)> = Vec::new();
    let all = parts.iter().flat_map(|part| part.result.failures.iter().map(|failure| (part.saved, failure)));
    for (saved, failure) in all.sorted_by_key(|(_, failure)| stream_position(failure)) {
        match faults.iter_mut().find(|(_, known)| (known.verdict, &known.cause) == (failure.verdict, &failure.cause)) {
            Some((_, known)) => known.occurrences = known.occurrences.saturating_add(failure.occurrences),
            None => faults.push((saved, failure.clone())),
        }
    }
    faults
}

/// Returns the failures of the shard that failed first. There may be several, since a search goes on after a broken
/// limit to look for a wrong answer.
fn faults_of_earliest<'a>(parts: &[Part<'a>]) -> Vec<(&'a SavedShard, Failure)> {
    let failed = parts.iter().filter(|part| !part.result.failures.is_empty());
    let earliest = failed.min_by_key(|part| stream_position(&part.result.failures[0]));
    earliest.iter().flat_map(|part| part.result.failures.iter().map(|failure| (part.saved, failure.clone()))).collect()
}

/// Counts the cases judged below the index `limit`. Coverage ends at the first index that was not judged.
fn count(result: &mut SolutionResult, parts: &[Part<'_>], limit: u64) -> Result<()> {
    let end = parts.iter().map(|part| part.coverage.end_index).fold(limit, u64::min);
    let (first, mix_version) = (&parts[0], parts[0].coverage.mix_version);
    // Only built-in problems are opened, since a report may name any folder and `merge` must not run its programs.
    let problem = load::built_in().into_iter().find(|problem| problem.recipe == result.problem);
    let source = problem.as_ref().and_then(|problem| Some((problem, stream(problem, first.saved)?)));
    let source = source.filter(|(_, stream)| stream.mix_version() == mix_version);
    let cases_below = |index: u64| {
        sum(parts.iter().map(|part| match (part.saved.search.shard, &source) {
            _ if part.ends_by(index) => {
                part.result
                    .cases
                    .saturating_sub(sum([part.result.corpus_cases, part.result.explored_cases].into_iter()))
            }
            (shard, Some((_, stream))) => sum(stream.family_counts(shard, index).into_values()),
            (shard, None) => shard.share_of(index),
        }))
    };
    let judged = cases_below(limit);
    result.explored_cases = sum(parts.iter().map(|part| part.result.explored_cases));
    result.cases = sum([judged, result.corpus_cases, result.explored_cases].into_iter());
    let beyond = if end < limit { judged.saturating_sub(cases_below(end)) } else { 0 };
    if beyond > 0 {
        let (end, beyond) = (thousands(end), counted(beyond, "case"));
        result.notes.push(format!("the shards stopped at different places, and judged {beyond} beyond index {end}"));
    }
    let total = |counts: fn(&Coverage) -> &BTreeMap<String, u64>| {
        let mut total: BTreeMap<String, u64> = BTreeMap::new();
        for (name, &count) in parts.iter().flat_map(|part| counts(part.coverage)) {
            let so_far = total.entry(name.clone()).or_default();
            *so_far = so_far.saturating_add(count);
        }
        total
    };
    result.coverage = Some(match &source {
        _ if parts.iter().all(|part| part.ends_by(end)) => Coverage {
            mix_version,
            end_index: end,
            families: total(|coverage| &coverage.families),
            situations: total(|coverage| &coverage.situations),
            situation_sample: sum(parts.iter().map(|part| part.coverage.situation_sample)),
        },
        Some((problem, stream)) => coverage::measure(problem, &**stream, Shard::WHOLE, end)?,
        None => {
            result.notes.push("cases are not counted by family: `merge` cannot make this stream again".to_owned());
            let (families, situations) = Default::default();
            Coverage { mix_version, end_index: end, families, situations, situation_sample: 0 }
        }
    });
    Ok(())
}

impl Part<'_> {
    /// Whether this shard judged nothing from `index` on.
    fn ends_by(&self, index: u64) -> bool {
        let shard = self.saved.search.shard;
        shard.share_of(self.coverage.end_index) <= shard.share_of(index)
    }
}

fn stream<'a>(problem: &'a Problem, saved: &SavedShard) -> Option<Box<dyn Stream + 'a>> {
    problem.stream(&saved.search.selection(saved.report.seed?, Effort::Counted)).ok()
}

/// Adds without overflow, since the counts come from files and may hold any value.
fn sum(counts: impl Iterator<Item = u64>) -> u64 {
    counts.fold(0, u64::saturating_add)
}
