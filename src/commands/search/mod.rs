//! Runs `fuzz` and `stress`. For each solution in turn, it searches for a failure, shrinks it and records it.

mod estimate;
mod solution;

use std::collections::BTreeMap;
use std::path::PathBuf;

use itertools::Itertools;
use rayon::ThreadPool;
use serde_json::json;

use super::recorder::Recorder;
use super::{BuiltSubmission, Finished, ReportPaths, Submissions, time_limit};
use crate::model::{Origin, Report, Result, Role, SearchSettings, Selection, Shard};
use crate::problem::Problem;
use crate::search::{Corpus, CorpusEntry, OPENING_CASES, SearchPlan};
use crate::support::files;
use solution::SolutionSearch;

pub struct SearchRequest {
    pub settings: SearchSettings,
    pub seed: u64,
    pub corpus: Option<PathBuf>,
    /// The inputs that failed earlier in a watch, the latest first.
    pub earlier_failures: Vec<Vec<u8>>,
    pub threads: ThreadPool,
}

/// Tests a user's programs.
pub fn stress(
    problem: &Problem,
    submissions: &Submissions,
    request: &SearchRequest,
    report_paths: &ReportPaths,
) -> Result<Finished> {
    let (fixed, generated): (Vec<_>, Vec<_>) = problem.families().into_iter().partition(|family| family.is_fixed);
    if !fixed.iter().any(|family| Some(&family.name) == request.settings.family.as_ref()) {
        problem.draft_if_needed(problem.budgets.search.draft_time())?;
    } else if !generated.is_empty() {
        problem.notes.add("warning: --family picks fixed inputs, so no generator runs".to_owned());
    }
    std::thread::scope(|scope| {
        let building = submissions.build_ahead(problem, scope);
        // Opening the stream builds the problem's programs, and reports a mistake in them.
        let stream = problem.stream(&request.selection(problem))?;
        // Until the program is built, the reference can show how fast it is on a spec's first cases. The search then
        // need not start a process for each of them.
        let is_waiting = |_: &u64| building.as_ref().is_some_and(|thread| !thread.is_finished());
        for index in (0..OPENING_CASES).take_while(is_waiting).filter(|&index| stream.id(index).max_size > 0) {
            stream.case(index)?;
        }
        drop(stream);
        let problem = &request.threads.install(|| time_limit::resolve(problem))?;
        let built = submissions.build_all(problem, &request.threads)?;
        run(submissions.report("stress", problem), built, request, report_paths)
    })
}

/// Tests each problem's right solutions, or the one `solver`, against its reference.
pub fn fuzz(
    problems: &[Problem],
    solver: Option<&String>,
    request: &SearchRequest,
    report_paths: &ReportPaths,
) -> Result<Finished> {
    let problems: Vec<Problem> = request.threads.install(|| problems.iter().map(time_limit::resolve).try_collect())?;
    let mut built = Vec::new();
    for problem in &problems {
        let right = problem.solvers.iter().filter(|entry| entry.role == Role::Optimized).collect_vec();

        for name in solver.map_or_else(|| right.iter().map(|entry| &entry.name).collect(), |name| vec![name]) {
            built.push(BuiltSubmission::named(problem, name)?);
        }
    }
    run(Report::new("fuzz", None), built, request, report_paths)
}

impl SearchRequest {
    fn selection(&self, problem: &Problem) -> Selection {
        self.settings.selection(self.seed, problem.budgets.search.effort())
    }
}

fn run(
    report: Report,
    mut built: Vec<BuiltSubmission<'_>>,
    request: &SearchRequest,
    report_paths: &ReportPaths,
) -> Result<Finished> {
    let SearchRequest { settings, seed, .. } = request;
    let streams: Vec<_> = built.iter().map(|it| it.problem.stream(&request.selection(it.problem))).try_collect()?;
    for same in built.chunk_by_mut(|a, b| a.problem.recipe == b.problem.recipe) {
        let identity = (same[0].problem.identity)();
        for BuiltSubmission { result, .. } in same {
            result.problem_sha256 = identity.clone();
            if let Origin::Source { path, .. } = &result.origin {
                result.source_sha256 = files::read(path).ok().map(|source| files::sha256(&source));
            }
        }
    }
    let run = (settings.shard.count > 1).then(|| name_of_run(settings, *seed, &built));
    let corpus = request.corpus.as_deref().map(|folder| Corpus::open(folder, run.as_deref())).transpose()?;
    // Only the first shard runs the corpus, so that its cases are counted once when the shards are merged.
    let saved = saved_cases(corpus.as_ref().filter(|_| settings.shard.number == 1), &request.earlier_failures, &built)?;
    if let Some(size) = &settings.exhaustive {
        estimate::announce_or_refuse(size, &built, &streams, settings, request.threads.current_num_threads())?;
    }
    let report = Report { search: Some(settings.clone()), seed: Some(*seed), ..report };
    let mut recorder = Recorder::begin(report, report_paths)?;
    let mut budget = built.first().map(|first| first.problem.budgets.search).unwrap_or_default();
    let mut runnable = built.iter().filter(|submission| submission.solver.is_some()).count() as u32;
    // Each submission is dropped after its turn, which also stops its warm runners.
    for (submission, stream) in built.into_iter().zip(&streams) {
        recorder.examine(&submission, |recorder, subject| {
            // Exhaustive runs differ in length and each must finish, so the time is not split evenly among them.
            let sharers = if settings.exhaustive.is_some() { 1 } else { runnable };
            runnable -= 1;
            budget.spend_share(sharers, |budget| {
                let (selection, corpus_cases) = (&request.selection(subject.problem), &saved[&*subject.problem.recipe]);
                let (stream, shard, threads) = (&**stream, settings.shard, &request.threads);
                let plan =
                    SearchPlan { stream, selection, budget, shard, corpus: corpus_cases, threads, is_for_tests: false };
                let shrink_budget = subject.problem.budgets.shrink.after_search(budget.time);
                SolutionSearch { recorder, subject, stream, settings, shrink_budget, corpus: corpus.as_ref() }.run(plan)
            })
        });
    }
    Ok(recorder.finish())
}

/// Returns a key that all shards of one run share, and that differs between runs.
fn name_of_run(search: &SearchSettings, seed: u64, built: &[BuiltSubmission<'_>]) -> String {
    let search = SearchSettings { shard: Shard { number: 1, ..search.shard }, ..search.clone() };
    let names = built.iter().map(|BuiltSubmission { result, .. }| json!([result.solution, result.source_sha256]));
    json!([search, seed, names.collect::<Vec<serde_json::Value>>()]).to_string()
}

/// Reads the earlier failures and the corpus entries of each problem. This happens before any is added, so that every
/// solution gets the same ones.
fn saved_cases<'a>(
    corpus: Option<&Corpus>,
    earlier_failures: &[Vec<u8>],
    built: &[BuiltSubmission<'a>],
) -> Result<BTreeMap<&'a str, Vec<CorpusEntry>>> {
    let read = |problem: &Problem| -> Result<Vec<CorpusEntry>> {
        // An edit to the spec may have made such an input invalid.
        let earlier = earlier_failures.iter().flat_map(|input| problem.inputs.read("an earlier failure", input));
        let entries = corpus.map_or(Ok(Vec::new()), |corpus| corpus.entries(problem))?;
        Ok(earlier.map(|case| CorpusEntry { name: String::new(), case }).chain(entries).collect())
    };
    let problems = built.iter().map(|submission| submission.problem).unique_by(|problem| &problem.recipe);
    problems.map(|problem| Ok((&*problem.recipe, read(problem)?))).collect()
}
