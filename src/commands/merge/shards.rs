//! Opens the reports of shards, and makes sure that they are the whole of one run.

use std::fmt;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::{Value, json};

use crate::model::{Origin, Report, Result, SearchSettings, SolutionResult};
use crate::report::Saved;

const MAX_NAMED: usize = 20;

pub struct SavedShard {
    pub folder: PathBuf,
    pub search: SearchSettings,
    pub report: Report,
}

impl fmt::Display for SavedShard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shard {} in {}", self.search.shard, self.folder.display())
    }
}

/// Opens the shards and sorts them by number. If they are not one whole run, the error lists every mismatch.
pub fn open_all(paths: &[PathBuf]) -> Result<Vec<SavedShard>> {
    let (mut shards, mut complaints) = (Vec::new(), Vec::new());
    for path in paths {
        match open(path) {
            Ok(shard) => shards.push(shard),
            Err(error) => complaints.push(error.to_string()),
        }
    }
    shards.sort_by_key(|shard| shard.search.shard.number);
    complaints.extend(shards.iter().filter_map(unfinished));
    let finished = shards.iter().filter(|shard| unfinished(shard).is_none());
    // Older reports have no hash of the problem's files, so the problems are then compared by name.
    let mut results = shards.iter().flat_map(|shard| &shard.report.results);
    let by_identity = results.all(|result| result.problem_sha256.is_some() || result.problem_origin.is_none());
    let finished: Vec<(&SavedShard, Vec<(String, Value)>)> =
        finished.map(|shard| (shard, facts(shard, by_identity))).collect();
    // The settings that most shards share count as right, so that the odd one out is blamed even if it comes first.
    let peers = |facts: &Vec<(String, Value)>| finished.iter().filter(|(_, other)| other == facts).count();
    let usual = finished.iter().rev().max_by_key(|(_, facts)| peers(facts));
    if let Some((usual, expected)) = usual {
        for (shard, found) in &finished {
            if let Some(((what, found), (_, expected))) = found.iter().zip(expected).find(|(a, b)| a != b) {
                complaints.push(format!("{shard} does not match {usual}: its {what} is {found}, not {expected}"));
            }
        }
    }
    for pair in shards.windows(2).filter(|pair| pair[0].search.shard == pair[1].search.shard) {
        complaints.push(format!("{} is repeated in {}", pair[0], pair[1].folder.display()));
    }
    if let Some(model) = usual.map(|&(shard, _)| shard).or(shards.first()) {
        complaints.extend(missing(&shards, model.search.shard.count));
    }
    if complaints.is_empty() {
        return Ok(shards);
    }
    Err(usage!("these are not the whole of one run:\n  {}", complaints.join("\n  ")))
}

fn open(path: &Path) -> Result<SavedShard> {
    let Saved { folder, report, .. } = Saved::open(path)?;
    match report.and_then(|report| Some((report.search.clone()?, report))) {
        Some((search, report)) => Ok(SavedShard { folder, search, report }),
        None => Err(usage!("{} is not a report of `fuzz` or `stress`", path.display())),
    }
}

fn unfinished(shard: &SavedShard) -> Option<String> {
    let state = match (&shard.report.error, shard.report.partial) {
        (Some(error), true) => format!("is partial: {error}"),
        (None, true) => "is partial: it is still running, or was killed".to_owned(),
        (error, false) => format!("ended with an error: {}", error.as_ref()?),
    };
    Some(format!("{shard} {state}"))
}

fn missing(shards: &[SavedShard], count: u64) -> Vec<String> {
    let is_there = |number: u64| shards.binary_search_by_key(&number, |shard| shard.search.shard.number).is_ok();
    let mut absent = (1..=count).filter(|&number| !is_there(number));
    let mut lines: Vec<String> =
        absent.by_ref().take(MAX_NAMED).map(|number| format!("shard {number}/{count} is missing")).collect();
    lines.extend(absent.next().map(|_| "and so are more".to_owned()));
    lines
}

/// Lists the values that all shards of one run must share, each with its name for messages.
fn facts(SavedShard { report, search, .. }: &SavedShard, by_identity: bool) -> Vec<(String, Value)> {
    let SearchSettings { cases, seconds, family, max_size, shard, keep_going, exhaustive, shrink_budget, corpus } =
        search;
    let solutions = report.results.iter().map(|result| result.solution.clone());
    let problems =
        report.results.iter().map(|it| it.problem_sha256.as_ref().filter(|_| by_identity).unwrap_or(&it.problem));
    let of_run = [
        ("command", json!(report.command)),
        ("gridstress version", json!(report.tool_version)),
        ("number of shards", json!(shard.count)),
        ("--exhaustive", json!(exhaustive)),
        ("--seed", json!(report.seed)),
        ("--cases", json!(cases)),
        ("--time in seconds", json!(seconds)),
        ("--family", json!(family)),
        ("--max-size", json!(max_size)),
        ("--keep-going", json!(keep_going)),
        ("--shrink-budget", json!(shrink_budget)),
        ("use of --corpus", json!(corpus)),
        ("list of solutions", solutions.collect()),
        ("problem (its name, or the hash of its files)", problems.dedup().cloned().collect()),
    ];
    let of_run = of_run.into_iter().map(|(what, value)| (what.to_owned(), value));
    of_run.chain(report.results.iter().flat_map(facts_of_result)).collect()
}

fn facts_of_result(result: &SolutionResult) -> [(String, Value); 5] {
    let setup = match &result.origin {
        // The source's path is left out, since it differs from machine to machine.
        Origin::Source { language, settings, .. } => json!({ "language": language, "settings": settings }),
        origin => json!(origin),
    };
    let state = result.coverage.as_ref().map_or(json!(result.verdict), |_| json!("searched"));
    [
        ("source hash", json!(result.source_sha256)),
        ("state", state),
        ("set-up", setup),
        ("limits", json!(result.limits)),
        ("mix version", json!(result.coverage.as_ref().map(|coverage| coverage.mix_version))),
    ]
    .map(|(what, value)| (format!("{what} for {}", result.solution), value))
}
