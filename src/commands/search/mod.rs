//! The run that `fuzz` and `stress` share: search, shrink and record, for each solution in turn.

mod estimate;
mod solution;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::ThreadPool;
use serde_json::json;

use super::recorder::Recorder;
use super::{BuiltSubmission, Finished, ReportPaths, time_limit};
use crate::model::{Origin, Report, Result, SearchSettings, Shard};
use crate::report::{Corpus, CorpusEntry};
use crate::support::files;
use solution::SolutionSearch;

pub struct Job {
    pub settings: SearchSettings,
    pub seed: u64,
    pub corpus: Option<PathBuf>,
    pub threads: ThreadPool,
}

pub fn run(report: Report, mut built: Vec<BuiltSubmission<'_>>, job: &Job, places: &ReportPaths) -> Result<Finished> {
    let Job { settings, seed, .. } = job;
    let selection = settings.selection(*seed);
    let streams: Vec<_> = built.iter().map(|submission| submission.problem.stream(&selection)).try_collect()?;
    for same in built.chunk_by_mut(|a, b| a.problem.recipe == b.problem.recipe) {
        job.threads.install(|| time_limit::settle(same[0].problem))?;
        let identity = (same[0].problem.identity)();
        for BuiltSubmission { result, .. } in same {
            result.problem_sha256 = identity.clone();
            if let Origin::Source { path, .. } = &result.origin {
                result.source_sha256 = files::read(path).ok().map(|source| files::sha256(&source));
            }
        }
    }
    let run = (settings.shard.count > 1).then(|| name_of_run(settings, *seed, &built));
    let corpus = job.corpus.as_deref().map(|folder| Corpus::open(folder, run.as_deref())).transpose()?;
    // One shard is enough, and then the counts of shards add up.
    let saved = saved_cases(corpus.as_ref().filter(|_| settings.shard.number == 1), &built)?;
    if let Some(size) = &settings.exhaustive {
        estimate::announce_or_refuse(size, &built, &streams, settings, job.threads.current_num_threads())?;
    }
    let report = Report { search: Some(settings.clone()), seed: Some(*seed), ..report };
    let mut recorder = Recorder::begin(report, places)?;
    let mut time_left = settings.seconds.map(Duration::from_secs_f64);
    let mut runnable = built.iter().filter(|submission| submission.solver.is_some()).count() as u32;
    // Each is dropped after its turn, and its warm servers with it.
    for (submission, stream) in built.into_iter().zip(&streams) {
        recorder.examine(&submission, |recorder, subject| {
            // Enumerations differ in length, and each must finish, so they get no equal shares.
            let sharers = if settings.exhaustive.is_some() { 1 } else { runnable };
            let (began, share) = (Instant::now(), time_left.map(|left| left / sharers));
            let (stream, corpus, threads) = (&**stream, corpus.as_ref(), &job.threads);
            let search = SolutionSearch { recorder, subject, stream, settings, seed: *seed, corpus, threads };
            let outcome = search.run(&saved[&*submission.problem.recipe], share);
            // Shrinking may run past a solution's share, but never into another's.
            time_left = time_left.zip(share).map(|(left, share)| left - began.elapsed().min(share));
            runnable -= 1;
            outcome
        });
    }
    Ok(recorder.finish())
}

/// The same for all shards of one command, and for no other.
fn name_of_run(search: &SearchSettings, seed: u64, built: &[BuiltSubmission<'_>]) -> String {
    let search = SearchSettings { shard: Shard { number: 1, ..search.shard }, ..search.clone() };
    let names = built.iter().map(|BuiltSubmission { result, .. }| json!([result.solution, result.source_sha256]));
    json!([search, seed, names.collect::<Vec<serde_json::Value>>()]).to_string()
}

/// By problem. They are read before any is added, so that every solution meets the same ones.
fn saved_cases<'a>(
    corpus: Option<&Corpus>,
    built: &[BuiltSubmission<'a>],
) -> Result<BTreeMap<&'a str, Vec<CorpusEntry>>> {
    let mut saved = BTreeMap::new();
    for &BuiltSubmission { problem, .. } in built {
        if !saved.contains_key(&*problem.recipe) {
            saved.insert(&*problem.recipe, corpus.map_or(Ok(Vec::new()), |corpus| corpus.entries(problem))?);
        }
    }
    Ok(saved)
}
