//! Makes judge data from a plan, which is the published one, the user's, or a new one that is chosen with a seed.

use std::path::{self, Path, PathBuf};

use tempfile::TempPath;

use super::Exporter;
use super::measure::measure;
use crate::budgets::MAX_DRAFT_TIME;
use crate::commands::time_limit;
use crate::export::WriteOutcome;
use crate::model::{Result, SAMPLE_FAMILY, Strength};
use crate::problem::Problem;
use crate::search::{Corpus, CorpusEntry};
use crate::support::files;
use crate::support::progress::status;
use crate::testset::{Heading, Lock, Plan, PlanBuilder, Purpose, SelectionOptions, Set};

/// A seed below this is small enough to be found by trying every seed against a leaked test.
const GUESSABLE_SEEDS: u64 = 1 << 32;

pub struct GenRequest {
    pub output: Option<Exporter>,
    /// The plan file that `--plan` or the problem's metadata names.
    pub plan_path: Option<PathBuf>,
    pub heading: Heading,
    pub options: SelectionOptions,
    /// Whether the user gave a seed, in which case the plan's generated cases are chosen afresh.
    pub has_seed: bool,
    pub save_plan: Option<PathBuf>,
    pub write_lock: bool,
    pub is_strict: bool,
}

pub struct Written {
    pub seed: Option<u64>,
    pub cases: u64,
    /// The total size of the inputs and answers.
    pub bytes: u64,
    pub outcome: Option<WriteOutcome>,
    /// The name of the plan that was followed, if there was one.
    pub plan: Option<String>,
    pub saved_plan: Option<PathBuf>,
    pub saved_lock: Option<PathBuf>,
    pub strength: Strength,
    pub notes: Vec<String>,
}

impl GenRequest {
    /// Drafts a spec for a problem that has only samples, and derives its time limit if some solution will be run.
    pub fn prepare(&self, problem: &Problem, has_plan: bool, writes_stream: bool) -> Result<Problem> {
        self.output.iter().try_for_each(|output| output.require_possible(problem))?;
        let chooses = !has_plan && !writes_stream;
        if chooses && problem.families().iter().all(|family| family.name == SAMPLE_FAMILY) {
            problem.draft_if_needed(MAX_DRAFT_TIME)?;
        }
        let files_solutions = self.output.as_ref().is_some_and(|output| output.format.has_statement);
        let has_new_tests = !writes_stream && (has_plan || problem.makes_cases());
        let runs_solutions = files_solutions || has_new_tests || self.is_strict;
        if runs_solutions { time_limit::resolve(problem) } else { Ok(problem.clone()) }
    }

    pub fn write(&self, problem: &Problem, base: Option<Plan>) -> Result<Written> {
        let saved_plan = self.saved_plan_path(base.is_some())?;
        let plan = base.as_ref().map(|plan| plan.file.name.clone());
        if let Some(path) = saved_plan.as_ref().filter(|path| path.exists() && problem.public_set.is_none()) {
            let path = path.display();
            status(&format!("warning: {path} exists, so this run will fail unless it chooses the same tests"));
        }
        let seed = (self.has_seed || base.is_none()).then_some(self.options.seed);
        let (text, PlanBuilder { set, mut notes, mut strength, .. }) = match base {
            Some(plan) if seed.is_none() => self.follow(problem, plan)?,
            base => self.choose(problem, base)?,
        };
        let tests = set.finish();
        let (cases, lock) = (tests.len() as u64, Lock::of(problem, &tests).text());
        let bytes = tests.iter().map(|test| test.input.length + test.answer.length).sum();
        let mut new_files = Vec::new();
        let saved_lock =
            saved_plan.as_deref().or(self.plan_path.as_deref().filter(|_| self.write_lock)).map(Plan::lock_path);
        if let (Some(plan_path), Some(lock_path)) = (&saved_plan, &saved_lock) {
            new_files.extend(write_if_absent(plan_path, &text)?);
            new_files.extend(write_if_absent(lock_path, &lock)?);
        }
        // The wrong solutions run only if tests were added or `--strict` is set, since `audit` covers a package's own
        // tests.
        let is_measured = self.is_strict || tests.len() > problem.given_tests.len();
        let (outcome, advice) = match &self.output {
            Some(output) => Some(output.write(&output.package(problem, tests, is_measured, &mut strength)?)?),
            None if is_measured => measure(problem, &tests, false, &mut strength).map(|_| None)?,
            None => None,
        }
        .unzip();
        new_files.iter_mut().for_each(|file| file.disable_cleanup(true));
        notes.extend(advice.into_iter().flatten().chain(problem.notes.all()));
        if let Some(path) = saved_lock.as_deref().filter(|_| self.write_lock) {
            files::write_atomically(path, lock.as_bytes())?;
        }
        Ok(Written { seed, cases, bytes, outcome, plan, saved_plan, saved_lock, strength, notes })
    }

    /// Builds the tests of an existing plan. They are compared with the lock before the corpus is added, since the lock
    /// does not cover the corpus.
    fn follow<'a>(&self, problem: &'a Problem, plan: Plan) -> Result<(String, PlanBuilder<'a>)> {
        let mut builder = PlanBuilder::of(Set::replay(problem, &plan, Purpose::Export)?);
        let lock = Lock::of(problem, &builder.set.clone().finish());
        builder.notes.extend(self.require_locked(problem, &plan.file.name, &lock)?);
        builder.add_corpus(&self.options.corpus)?;
        if let [(first, _), more @ ..] = &builder.set.missing_tests()?[..] {
            let name = &plan.file.name;
            let more = if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) };
            bail!("{name} lacks your test {first}{more}; list each under `files`, or choose afresh with --seed");
        }
        Ok((plan.file.text, builder))
    }

    fn choose<'a>(&self, problem: &'a Problem, base: Option<Plan>) -> Result<(String, PlanBuilder<'a>)> {
        let (seed, is_private) = (self.options.seed, base.is_some() && problem.public_set.is_some());
        if is_private {
            status(&format!("choosing the tests of seed {seed}"));
        }
        let mut builder = PlanBuilder::choose(problem, base, &self.options, Purpose::Export)?;
        if is_private && seed < GUESSABLE_SEEDS {
            builder.notes.push("a short seed can be guessed; for a contest, use 15 random digits".into());
        }
        Ok((builder.text(seed, &self.heading), builder))
    }

    /// Returns the plan's name, its number of tests, and how those differ from the lock and from the files at `--out`.
    pub fn check(&self, problem: &Problem, plan: Option<Plan>) -> Result<(String, u64, Vec<String>)> {
        let plan =
            plan.ok_or_else(|| problem.lacks("a plan to check; --save-plan FILE makes one, and --plan FILE names it"))?;
        let (tests, name) = (Set::replay(problem, &plan, Purpose::Export)?.finish(), plan.file.name);
        let lock = self.open_lock(problem)?;
        let lock = lock.ok_or_else(|| usage!("{name} has no lock file beside it; --write-lock makes one"))?;
        let (cases, mut differences) = (tests.len() as u64, lock.differences(&Lock::of(problem, &tests)));
        if let Some(output) = &self.output {
            let package = output.package(problem, tests, false, &mut Strength::default())?;
            differences.extend(output.differences(&package)?);
        }
        Ok((name, cases, differences))
    }

    fn open_lock(&self, problem: &Problem) -> Result<Option<Lock>> {
        let Some(path) = self.plan_path.as_deref().map(Plan::lock_path) else { return Lock::public(problem) };
        path.exists().then(|| Lock::open(problem, &path)).transpose()
    }

    /// Decides where a new plan is saved, if at all. It never goes inside the set, where it would be uploaded with the
    /// tests and reveal the seed.
    fn saved_plan_path(&self, has_plan: bool) -> Result<Option<PathBuf>> {
        let out = self.output.as_ref().map(|output| &output.destination);
        match (&self.save_plan, self.has_seed, out) {
            (Some(_), false, _) if has_plan && !self.options.corpus.is_empty() => {
                Err(usage!("with --corpus, there is a new plan to save only if --seed chooses one"))
            }
            (Some(_), false, _) if self.plan_path.is_some() => {
                Err(usage!("with --plan, there is a new plan to save only if --seed chooses one"))
            }
            (Some(path), _, Some(out)) if path::absolute(path)?.starts_with(path::absolute(out.path())?) => {
                Err(usage!("--save-plan lies inside --out, which holds the set alone; choose another place"))
            }
            (Some(path), ..) => Ok(Some(path.clone())),
            (None, true, Some(out)) if has_plan => {
                let named = if out.path().file_name().is_some() { out.path() } else { &path::absolute(out.path())? };
                Ok(Some(named.with_file_name(format!("{}.plan.toml", out.stem()))))
            }
            _ => Ok(None),
        }
    }

    /// Fails if the tests differ from the plan's lock, unless the lock is being renewed. It returns a note if there is
    /// no lock.
    fn require_locked(&self, problem: &Problem, name: &str, now: &Lock) -> Result<Option<String>> {
        // The lock is opened even when it will be renewed, so that an unrelated file of that name is never replaced.
        match self.open_lock(problem)?.map(|lock| lock.differences(now)).as_deref() {
            _ if self.write_lock => Ok(None),
            None => Ok(Some(format!("{name} has no lock file; --write-lock makes one"))),
            Some([]) => Ok(None),
            Some([first, ..]) if self.plan_path.is_none() => {
                Err(usage!("this build does not reproduce its own {name} ({first}); please report it"))
            }
            Some([first, ..]) => {
                Err(usage!("{name} no longer matches its lock ({first}); if you changed the plan, add --write-lock"))
            }
        }
    }
}

/// Reads the problem's inputs from the corpus in `folder`, and adds a note if it holds none.
pub fn read_corpus(problem: &Problem, folder: Option<&Path>) -> Result<Vec<CorpusEntry>> {
    let Some(folder) = folder else { return Ok(Vec::new()) };
    let entries = Corpus::open(folder, None)?.entries(problem)?;
    if entries.is_empty() {
        problem.notes.add(format!("{} holds no input of {}", folder.display(), problem.label));
    }
    Ok(entries)
}

/// Writes a file unless it already holds `text`. The returned guard removes a new file if the rest of the run fails.
fn write_if_absent(path: &Path, text: &str) -> Result<Option<TempPath>> {
    if path.symlink_metadata().is_err() {
        fs_err::create_dir_all(files::parent_of(path))?;
        files::write_new(path, text.as_bytes())?;
        return Ok(Some(TempPath::try_from_path(path)?));
    } else if files::read(path).is_ok_and(|found| found == text.as_bytes()) {
        return Ok(None);
    }
    let advice = "nothing is overwritten, so remove it or name another file with --save-plan";
    Err(usage!("{} already exists; {advice}", path.display()))
}
