//! `gen` from a plan: the built-in one, the user's, or one that a seed chooses.

use std::path::{self, Path, PathBuf};

use serde_json::json;

use super::Args;
use super::check::{open_lock, open_plan};
use super::output::Output;
use crate::cli::{Console, Exit, console};
use crate::export::Outcome;
use crate::files;
use crate::judge_data::{self, Lock, Plan};
use crate::model::{Error, Problem, Result};
use crate::report::text::{counted, printable};

/// Anyone can try every seed below this one against a leaked test.
const GUESSABLE_SEEDS: u64 = 1 << 32;

pub fn run(problem: &dyn Problem, args: &Args, output: Option<&Output>, console: Console) -> Result<Exit> {
    let (seed, saved_plan) = (args.stream.seed, saved_plan_path(args, output)?);
    let mut plan = open_plan(problem, args)?;
    if let (Some(seed), Some(path)) = (seed, &saved_plan) {
        console::status(&format!("choosing the tests of seed {seed}"));
        plan = plan.chosen_afresh(problem, seed, &path.to_string_lossy())?;
    }
    let tests = judge_data::replay(problem, &plan)?;
    let (count, lock) = (tests.len() as u64, Lock::of(problem, &tests));
    let mut notes: Vec<String> = Vec::new();
    match seed {
        Some(..GUESSABLE_SEEDS) => {
            notes.push("a short seed can be guessed; for a contest, use 15 random digits".into())
        }
        Some(_) => {}
        None => notes.extend(require_locked(problem, args, &plan, &lock)?),
    }

    let mut new_files = NewFiles::default();
    let mut lines: Vec<String> = Vec::new();
    let saved_lock = saved_plan.as_deref().or(args.plan.as_deref().filter(|_| args.write_lock)).map(Plan::lock_path);
    if let (Some(plan_path), Some(lock_path)) = (&saved_plan, &saved_lock) {
        new_files.add(plan_path, &plan.file.text)?;
        new_files.add(lock_path, &lock.text())?;
    }
    if let Some(output) = output {
        let (outcome, advice) = output.write(problem, tests)?;
        let set = format!("{} of {} in format {}", counted(count, "test"), problem.name(), output.format.name);
        lines.push(match outcome {
            Outcome::Written => format!("Wrote {set} to {}", output.name()),
            Outcome::Unchanged => format!("{} already holds these {set}", output.name()),
        });
        notes.extend(advice);
    }
    new_files.keep();
    notes.extend(problem.notes());
    if let Some(path) = saved_lock.as_deref().filter(|_| args.write_lock) {
        files::write_atomically(path, lock.text().as_bytes())?;
    }

    let [saved_plan, saved_lock] = [saved_plan, saved_lock].map(|path| path.map(|path| path.display().to_string()));
    lines.extend(saved_plan.iter().map(|path| format!("plan  {path}")));
    lines.extend(saved_lock.iter().map(|path| format!("lock  {path}")));
    lines.extend(notes.iter().map(|note| format!("note: {note}")));
    let document = json!({
        "problem": problem.name(), "seed": seed, "cases": count, "format": args.format.name,
        "out": output.map(Output::name), "plan": saved_plan.unwrap_or(plan.file.name), "lock": saved_lock, "notes": notes,
    });
    console.print(document, || lines.iter().map(|line| printable(line) + "\n").collect())?;
    Ok(Exit::Passed)
}

/// Never inside the set, where it would be one more file to upload, and would give the seed away.
fn saved_plan_path(args: &Args, output: Option<&Output>) -> Result<Option<PathBuf>> {
    let out = output.map(|output| &output.destination);
    match (&args.save_plan, args.stream.seed, out) {
        (Some(_), None, _) if args.plan.is_some() => {
            Err(Error::Usage("with --plan, there is a new plan to save only if --seed chooses one".to_owned()))
        }
        (Some(path), _, Some(out)) if path::absolute(path)?.starts_with(path::absolute(out.path())?) => {
            Err(Error::Usage("--save-plan lies inside --out, which holds the set alone; choose another place".into()))
        }
        (Some(path), ..) => Ok(Some(path.clone())),
        (None, Some(_), Some(out)) => {
            let named = if out.path().file_name().is_some() { out.path() } else { &path::absolute(out.path())? };
            Ok(Some(named.with_file_name(format!("{}.plan.toml", out.stem()))))
        }
        _ => Ok(None),
    }
}

/// A set that departs from its lock is written only if the lock is renewed too. Gives a note if there is no lock.
fn require_locked(problem: &dyn Problem, args: &Args, plan: &Plan, now: &Lock) -> Result<Option<String>> {
    // Opened even when it is to be renewed, so that some other file of that name is never replaced.
    let (lock, name) = (open_lock(problem, args)?, &plan.file.name);
    match lock.map(|lock| lock.differences(now)).as_deref() {
        _ if args.write_lock => Ok(None),
        None => Ok(Some(format!("{name} has no lock file; --write-lock makes one"))),
        Some([]) => Ok(None),
        Some([first, ..]) if args.plan.is_none() => {
            Err(Error::Usage(format!("this build does not reproduce its own {name} ({first}); please report it")))
        }
        Some([first, ..]) => Err(Error::Usage(format!(
            "{name} no longer matches its lock ({first}); if you changed the plan, add --write-lock"
        ))),
    }
}

/// Files that are removed again if the rest of the run fails.
#[derive(Default)]
struct NewFiles(Vec<PathBuf>);

impl NewFiles {
    fn add(&mut self, path: &Path, text: &str) -> Result<()> {
        if path.symlink_metadata().is_err() {
            fs_err::create_dir_all(files::parent_of(path))?;
            files::write_new(path, text.as_bytes())?;
            self.0.push(path.to_owned());
        } else if !files::read(path).is_ok_and(|found| found == text.as_bytes()) {
            return Err(Error::Usage(format!(
                "{} already exists; nothing is overwritten, so remove it or name another file with --save-plan",
                path.display()
            )));
        }
        Ok(())
    }

    fn keep(mut self) {
        self.0.clear();
    }
}

impl Drop for NewFiles {
    fn drop(&mut self) {
        for path in &self.0 {
            // The error that led here is the one to report.
            let _ = fs_err::remove_file(path);
        }
    }
}
