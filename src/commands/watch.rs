//! Repeats a search each time that the user saves a file, with the last failures first.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use itertools::Itertools;

use super::Finished;
use crate::load::{SAMPLE_FOLDERS, statement};
use crate::model::{Error, Result};
use crate::problem::is_named_like_a_source;
use crate::support::files::{self, name_of};
use crate::support::interrupt;
use crate::support::progress::status;
use crate::support::text::printable;

/// Files are polled, since the events of a file system do not cross WSL or a network.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
const MAX_EARLIER_FAILURES: usize = 20;
/// Outputs are left out, since a user may write a program's output beside it.
const WATCHED_EXTENSIONS: [&str; 8] = ["h", "hpp", "spec", "yaml", "yml", "in", "ans", "prob"];

type Stamps = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

/// Gives the size and the time of each named file, and of the problem's files beside it.
fn stamps(paths: &[PathBuf]) -> Stamps {
    let homes = paths.iter().map(|path| if path.is_dir() { path } else { files::parent_of(path) });
    let mut found = paths.to_vec();
    for home in homes.unique() {
        let is_watched = |path: &PathBuf| {
            let is_statement = name_of(path).to_lowercase().contains("statement")
                && files::has_any_extension(path, &statement::EXTENSIONS);
            is_statement || is_named_like_a_source(path) || files::has_any_extension(path, &WATCHED_EXTENSIONS)
        };
        found.extend(files::entries_in(home).into_iter().flatten().filter(is_watched));
        let tests = SAMPLE_FOLDERS.iter().chain([&".cph"]).flat_map(|name| home.join(name).read_dir());
        found.extend(tests.flatten().flatten().map(|entry| entry.path()));
    }
    let stamp = |path: &Path| path.metadata().ok().filter(|it| it.is_file()).map(|it| (it.len(), it.modified().ok()));
    found.into_iter().filter_map(|path| Some((path.clone(), stamp(&path)?))).collect()
}

/// The reports that are worth keeping, of those that this watch has made.
#[derive(Default)]
struct Reports {
    last_failure: Option<PathBuf>,
    last_pass: Option<PathBuf>,
}

impl Reports {
    /// Removes the report that this one outdates, so that a hundred saves do not leave a hundred folders.
    fn replace(&mut self, folder: PathBuf, has_failed: bool) {
        let older_failure = if has_failed { self.last_failure.replace(folder.clone()) } else { None };
        let older_pass = std::mem::replace(&mut self.last_pass, (!has_failed).then_some(folder));
        older_failure.into_iter().chain(older_pass).for_each(|outdated| _ = std::fs::remove_dir_all(outdated));
    }
}

/// Runs until a signal comes. `search` gets the earlier failing inputs, the latest first, and `show` gets its outcome.
pub fn run(
    paths: &[PathBuf],
    search: impl Fn(Vec<Vec<u8>>) -> Result<Finished>,
    show: impl Fn(Result<Finished>) -> Result<()>,
) -> Result<()> {
    let (mut failures, mut reports) = (Vec::<Vec<u8>>::new(), Reports::default());
    loop {
        let (before, has_ended) = (stamps(paths), AtomicBool::new(false));
        let is_unchanged = || {
            std::thread::sleep(POLL_INTERVAL);
            stamps(paths) == before
        };
        let outcome = std::thread::scope(|scope| {
            scope.spawn(|| {
                while !has_ended.load(Relaxed) {
                    if !is_unchanged() && !has_ended.load(Relaxed) {
                        return interrupt::cancel();
                    }
                }
            });
            let outcome = search(failures.clone());
            has_ended.store(true, Relaxed);
            outcome
        });
        let saved = outcome.as_ref().ok().and_then(|it| Some((it.folder.clone().filter(|_| it.is_saved)?, &it.report)));
        if interrupt::resume() {
            saved.into_iter().for_each(|(folder, _)| _ = std::fs::remove_dir_all(folder));
        } else {
            if let Some((folder, report)) = saved {
                let found = report.results.iter().flat_map(|result| &result.failures);
                let found = found.flat_map(|failure| files::read_large(&folder.join(&failure.input))).collect_vec();
                reports.replace(folder, !found.is_empty());
                failures = found.into_iter().chain(failures).unique().take(MAX_EARLIER_FAILURES).collect();
            }
            if matches!(outcome, Err(Error::Interrupted)) {
                return Err(Error::Interrupted);
            }
            show(outcome)?;
            interrupt::check()?;
            status("\nwatching for a save; Ctrl-C ends");
            while is_unchanged() {
                interrupt::check()?;
            }
        }
        // An editor may save in several steps.
        std::thread::sleep(POLL_INTERVAL);
        let now = stamps(paths);
        let saved = now.iter().find(|(path, stamp)| before.get(*path) != Some(stamp));
        status(
            &saved.map_or("\na file is gone".to_owned(), |(path, _)| {
                format!("\n{} was saved", printable(&name_of(path)))
            }),
        );
    }
}
