//! Judge data from a plan: the public one, the user's, or one that a seed chooses.

use std::path::{self, Path, PathBuf};

use super::Output;
use crate::export::Outcome;
use crate::files;
use crate::model::{Error, Result};
use crate::problem::Problem;
use crate::report::progress::status;
use crate::testset::{DEFAULT_SEED, Draft, Lock, Plan, Purpose, Set};

/// Anyone can try every seed below this one against a leaked test.
const GUESSABLE_SEEDS: u64 = 1 << 32;

pub struct Job {
    pub output: Option<Output>,
    pub seed: Option<u64>,
    pub plan: Option<PathBuf>,
    pub save_plan: Option<PathBuf>,
    pub write_lock: bool,
}

pub struct Written {
    pub seed: Option<u64>,
    pub cases: u64,
    pub outcome: Option<Outcome>,
    /// The name of the plan that was followed, if there was one.
    pub plan: Option<String>,
    pub saved_plan: Option<PathBuf>,
    pub saved_lock: Option<PathBuf>,
    pub notes: Vec<String>,
}

impl Job {
    pub fn write(&self, problem: &Problem) -> Result<Written> {
        let base = self.open_plan(problem)?;
        let (saved_plan, plan) =
            (self.saved_plan_path(base.is_some())?, base.as_ref().map(|plan| plan.file.name.clone()));
        let seed = self.seed.or(base.is_none().then_some(DEFAULT_SEED));
        let (text, tests, mut notes) = match base {
            Some(plan) if seed.is_none() => {
                let tests = Set::replay(problem, &plan, Purpose::Export)?.finish();
                let note = self.require_locked(problem, &plan.file.name, &Lock::of(problem, &tests))?;
                (plan.file.text, tests, Vec::from_iter(note))
            }
            base => {
                let seed = seed.unwrap_or(DEFAULT_SEED);
                base.iter().for_each(|_| status(&format!("choosing the tests of seed {seed}")));
                let Draft { text, set, mut notes, .. } = Draft::choose(problem, base, seed, Purpose::Export)?;
                let is_guessable = plan.is_some() && seed < GUESSABLE_SEEDS;
                notes.extend(
                    is_guessable.then(|| "a short seed can be guessed; for a contest, use 15 random digits".into()),
                );
                (text, set.finish(), notes)
            }
        };
        let (cases, lock) = (tests.len() as u64, Lock::of(problem, &tests).text());
        let mut new_files = NewFiles::default();
        let saved_lock =
            saved_plan.as_deref().or(self.plan.as_deref().filter(|_| self.write_lock)).map(Plan::lock_path);
        if let (Some(plan_path), Some(lock_path)) = (&saved_plan, &saved_lock) {
            new_files.add(plan_path, &text)?;
            new_files.add(lock_path, &lock)?;
        }
        let (outcome, advice) = self.output.as_ref().map(|output| output.write(problem, tests)).transpose()?.unzip();
        new_files.keep();
        notes.extend(advice.into_iter().flatten().chain(problem.notes.all()));
        if let Some(path) = saved_lock.as_deref().filter(|_| self.write_lock) {
            files::write_atomically(path, lock.as_bytes())?;
        }
        Ok(Written { seed, cases, outcome, plan, saved_plan, saved_lock, notes })
    }

    /// Gives the plan's name, its number of tests, and how they differ from its lock and from the files that were written.
    pub fn check(&self, problem: &Problem) -> Result<(String, u64, Vec<String>)> {
        let plan = self.open_plan(problem)?;
        let plan =
            plan.ok_or_else(|| problem.lacks("a plan to check; --save-plan FILE makes one, and --plan FILE names it"))?;
        let (tests, name) = (Set::replay(problem, &plan, Purpose::Export)?.finish(), plan.file.name);
        let lock = self.open_lock(problem)?;
        let lock =
            lock.ok_or_else(|| Error::Usage(format!("{name} has no lock file beside it; --write-lock makes one")))?;
        let (cases, mut differences) = (tests.len() as u64, lock.differences(&Lock::of(problem, &tests)));
        if let Some(output) = &self.output {
            differences.extend(output.differences(problem, tests)?);
        }
        Ok((name, cases, differences))
    }

    fn open_plan(&self, problem: &Problem) -> Result<Option<Plan>> {
        self.plan.as_deref().map_or_else(|| Plan::public(problem), |path| Plan::open(problem, path).map(Some))
    }

    fn open_lock(&self, problem: &Problem) -> Result<Option<Lock>> {
        match self.plan.as_deref().map(Plan::lock_path) {
            None => Lock::public(problem),
            Some(path) => path.exists().then(|| Lock::open(problem, &path)).transpose(),
        }
    }

    /// Never inside the set, where it would be one more file to upload, and would give the seed away.
    fn saved_plan_path(&self, has_plan: bool) -> Result<Option<PathBuf>> {
        let out = self.output.as_ref().map(|output| &output.destination);
        match (&self.save_plan, self.seed, out) {
            (Some(_), None, _) if self.plan.is_some() => {
                Err(Error::Usage("with --plan, there is a new plan to save only if --seed chooses one".to_owned()))
            }
            (Some(path), _, Some(out)) if path::absolute(path)?.starts_with(path::absolute(out.path())?) => Err(
                Error::Usage("--save-plan lies inside --out, which holds the set alone; choose another place".into()),
            ),
            (Some(path), ..) => Ok(Some(path.clone())),
            (None, Some(_), Some(out)) if has_plan => {
                let named = if out.path().file_name().is_some() { out.path() } else { &path::absolute(out.path())? };
                Ok(Some(named.with_file_name(format!("{}.plan.toml", out.stem()))))
            }
            _ => Ok(None),
        }
    }

    /// A set that departs from its lock is written only if the lock is renewed too. Gives a note if there is no lock.
    fn require_locked(&self, problem: &Problem, name: &str, now: &Lock) -> Result<Option<String>> {
        // Opened even when it is to be renewed, so that some other file of that name is never replaced.
        match self.open_lock(problem)?.map(|lock| lock.differences(now)).as_deref() {
            _ if self.write_lock => Ok(None),
            None => Ok(Some(format!("{name} has no lock file; --write-lock makes one"))),
            Some([]) => Ok(None),
            Some([first, ..]) if self.plan.is_none() => {
                Err(Error::Usage(format!("this build does not reproduce its own {name} ({first}); please report it")))
            }
            Some([first, ..]) => Err(Error::Usage(format!(
                "{name} no longer matches its lock ({first}); if you changed the plan, add --write-lock"
            ))),
        }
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
