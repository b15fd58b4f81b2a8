//! The run that `fuzz` and `stress` share: search, shrink and record, for each solution in turn.

mod estimate;
mod hunt;

use std::collections::BTreeMap;
use std::time::Instant;

use serde_json::json;

use super::contender::Contender;
use super::options::{ReportOptions, SearchOptions};
use super::session::Session;
use super::{Console, Exit, console};
use crate::files;
use crate::model::{Error, Origin, Report, Result, SearchSettings, Selection, Shard, Stream};
use crate::report::{Corpus, CorpusEntry};
use hunt::Hunt;

pub fn run(
    command: &str,
    mut contenders: Vec<Contender<'_>>,
    notes: Vec<String>,
    (options, report_options): (&SearchOptions, &ReportOptions),
    console: Console,
) -> Result<Exit> {
    let selection = options.selection()?;
    let streams = contenders.iter().map(|contender| contender.problem.stream(&selection));
    let streams = streams.collect::<Result<Vec<Box<dyn Stream>>>>()?;
    let search = settings(options, &selection)?;
    let threads = options.jobs.threads()?;
    for Contender { result, .. } in &mut contenders {
        if let Origin::Source { path, .. } = &result.origin {
            result.source_sha256 = files::read(path).ok().map(|source| files::sha256(&source));
        }
    }
    let run = (search.shard.count > 1).then(|| name_of_run(&search, selection.seed, &contenders));
    let corpus = options.corpus.as_deref().map(|folder| Corpus::open(folder, run.as_deref())).transpose()?;
    // One shard is enough, and then the counts of shards add up.
    let saved = saved_cases(corpus.as_ref().filter(|_| search.shard.number == 1), &contenders)?;
    if let Some(size) = &options.exhaustive {
        estimate::announce_or_refuse(size, &contenders, &streams, options, threads.current_num_threads())?;
    } else if options.stream.seed.is_none() && options.time.is_some() {
        console::status(&format!("searching with --seed {}", selection.seed));
    }
    let report = Report { search: Some(search), notes, ..Report::new(command, Some(selection.seed)) };
    let mut session = Session::begin(report, report_options)?;
    let mut time_left = options.time;
    let mut runnable = contenders.iter().filter(|contender| contender.solver.is_some()).count() as u32;
    let mut outcome = Ok(());
    // Each is dropped after its turn, and its warm servers with it.
    for (contender, stream) in contenders.into_iter().zip(&streams) {
        session.open_result(contender.result.clone());
        if let (Some(subject), Ok(())) = (contender.subject(), &outcome) {
            // Enumerations differ in length, and each must finish, so they get no equal shares.
            let sharers = if options.exhaustive.is_some() { 1 } else { runnable };
            let (began, share) = (Instant::now(), time_left.map(|left| left / sharers));
            runnable -= 1;
            let (stream, corpus) = (&**stream, corpus.as_ref());
            let hunt = Hunt { session: &mut session, subject, stream, options, corpus, threads: &threads };
            let hunted = hunt.run(&saved[contender.problem.name()], share);
            // Shrinking may run past a solution's share, but never into another's.
            time_left = time_left.zip(share).map(|(left, share)| left - began.elapsed().min(share));
            outcome = session.close_result(contender.problem, hunted);
        }
    }
    session.finish(outcome, console)
}

fn settings(options: &SearchOptions, selection: &Selection) -> Result<SearchSettings> {
    let shard = options.stream.shard();
    if options.cases.is_some_and(|cases| cases.get() < shard.count) {
        let least = shard.count;
        return Err(Error::Usage(format!("--cases counts all shards together, so it must be at least {least}")));
    }
    Ok(SearchSettings {
        cases: options.cases.map(u64::from),
        seconds: options.time.map(|time| time.as_secs_f64()),
        family: selection.family.clone(),
        max_size: selection.max_size,
        shard,
        keep_going: options.keep_going,
        exhaustive: selection.exhaustive.clone(),
        shrink_budget: options.shrinking.shrink_budget,
        corpus: options.corpus.is_some(),
    })
}

/// The same for all shards of one command, and for no other.
fn name_of_run(search: &SearchSettings, seed: u64, contenders: &[Contender<'_>]) -> String {
    let search = SearchSettings { shard: Shard { number: 1, ..search.shard }, ..search.clone() };
    let names = contenders.iter().map(|Contender { result, .. }| json!([result.solution, result.source_sha256]));
    json!([search, seed, names.collect::<Vec<serde_json::Value>>()]).to_string()
}

/// By problem. They are read before any is added, so that every solution meets the same ones.
fn saved_cases<'a>(
    corpus: Option<&Corpus>,
    contenders: &[Contender<'a>],
) -> Result<BTreeMap<&'a str, Vec<CorpusEntry>>> {
    let mut saved = BTreeMap::new();
    for &Contender { problem, .. } in contenders {
        if !saved.contains_key(problem.name()) {
            saved.insert(problem.name(), corpus.map_or(Ok(Vec::new()), |corpus| corpus.entries(problem))?);
        }
    }
    Ok(saved)
}
