//! Joins the reports of shards into the one that a single run would have written.

mod join;
mod shards;

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::recorder::Recorder;
use super::{Finished, ReportPaths};
use crate::model::{Report, Result, SearchSettings, Shard};
use crate::search::Corpus;
use join::Joined;

pub fn run(folders: &[PathBuf], corpus: Option<&Path>, report_paths: &ReportPaths) -> Result<Finished> {
    let shards = shards::open_all(folders)?;
    let corpus = corpus.map(|folder| Corpus::open(folder, None)).transpose()?;
    let first = &shards[0];
    let results = (0..first.report.results.len()).map(|position| join::result(&shards, position));
    let results = results.collect::<Result<Vec<Joined>>>()?;
    let report = Report {
        tool_version: first.report.tool_version.clone(),
        search: Some(SearchSettings { shard: Shard::WHOLE, ..first.search.clone() }),
        merged_shards: Some(first.search.shard.count),
        students: first.report.students.clone(),
        shows_secret_tests: first.report.shows_secret_tests,
        notes: shards.iter().flat_map(|shard| &shard.report.notes).unique().cloned().collect(),
        ..Report::new(&first.report.command, first.report.seed)
    };
    let mut recorder = Recorder::begin(report, report_paths)?;
    for Joined { result, failures } in results {
        let problem = result.problem.clone();
        recorder.report.results.push(result);
        for (failure, repro) in failures {
            // A failure with no index did not come from the stream, and is not added to the corpus.
            if let (Some(corpus), Some(_)) = (&corpus, failure.index) {
                recorder.written(corpus.add(&problem, &repro.input));
            }
            recorder.record_folder(failure, repro);
        }
    }
    Ok(recorder.finish())
}
