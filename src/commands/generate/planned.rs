//! Makes judge data from a plan, which is the published one, the user's, or a new one that is chosen with a seed.

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};

use super::Exporter;
use super::measure::measure;
use super::saved_plan::{self, NewFiles};
use crate::budgets::Clock;
use crate::commands::time_limit;
use crate::export::WriteOutcome;
use crate::model::{Error, Result, SAMPLE_FAMILY, Strength};
use crate::problem::Problem;
use crate::search::{Corpus, CorpusEntry};
use crate::support::files;
use crate::support::progress::status;
use crate::support::text::counted;
use crate::testset::{Heading, Lock, Member, Plan, PlanBuilder, PlanFiles, Purpose, SelectionOptions, plan_files};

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
    /// Whether the plan and its lock are brought up to date with the problem.
    pub updates: bool,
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
    /// How many tests were taken over from an earlier choice, if the run started from one.
    pub kept: Option<usize>,
    pub strength: Strength,
    pub notes: Vec<String>,
}

impl GenRequest {
    /// Drafts a spec for a problem that has only samples, and derives its time limit if some solution will be run.
    pub fn prepare(&self, problem: &Problem, has_plan: bool, writes_stream: bool, clock: &Clock) -> Result<Problem> {
        self.output.iter().try_for_each(|output| output.require_possible(problem))?;
        let chooses = (!has_plan || self.updates || self.has_seed) && !writes_stream;
        if chooses && problem.families().iter().all(|family| family.name == SAMPLE_FAMILY) {
            problem.draft_if_needed(clock.draft_time())?;
        }
        let files_solutions = self.judges_solutions(problem)?;
        let has_new_tests = !writes_stream && (has_plan || problem.makes_cases());
        let states_limit = self.output.as_ref().is_some_and(|output| output.format.states_time_limit());
        if files_solutions || has_new_tests || self.is_strict || states_limit {
            time_limit::resolve(problem)
        } else {
            Ok(problem.clone())
        }
    }

    fn judges_solutions(&self, problem: &Problem) -> Result<bool> {
        self.output.as_ref().map_or(Ok(false), |output| output.judges_solutions(problem))
    }

    pub fn write(&self, problem: &Problem, base: Option<Plan>, clock: &Clock) -> Result<Written> {
        let new_plan = self.saved_plan_path(base.is_some())?;
        let plan = base.as_ref().map(|plan| plan.file.name.clone());
        let seed = (self.has_seed || self.updates || base.is_none()).then_some(self.options.seed);
        let remembered = self.remembered_path(problem).filter(|_| base.is_none());
        let mut builder = PlanBuilder::new(problem, Purpose::Export);
        // This is the plan whose text the new one starts from.
        let mut earlier = None;
        match base {
            Some(plan) if self.updates => {
                let plan = plan.with_chosen_marked(problem);
                self.start_update(problem, &plan, &mut builder)?;
                earlier = Some(plan);
            }
            Some(plan) if seed.is_none() => earlier = Some(self.follow(problem, plan, &mut builder)?),
            Some(plan) => self.start_private_set(problem, plan, &mut builder)?,
            None => builder = self.recalled(problem, remembered.as_deref())?,
        }
        let place = |member: &Member| (member.test.input.hash, member.test.subtask.clone());
        let taken_over: HashSet<_> = builder.set.members().iter().map(place).collect();
        if seed.is_some() {
            builder.complete(&self.options, clock)?;
        }
        let PlanBuilder { mut set, mut notes, mut strength, .. } = builder;
        let tests = set.finish()?;
        // The remembered choice lists no fixed tests, since the folder has them.
        let is_kept = |one: &&Member| taken_over.contains(&place(one)) || !self.updates && one.kind.is_none();
        let has_earlier = self.updates || remembered.is_some() && !taken_over.is_empty();
        let kept = has_earlier.then(|| set.members().iter().filter(is_kept).count());
        set.describe(&mut strength)?;
        if let Some(plan) = earlier.as_ref().filter(|plan| seed.is_none() && plan.is_of_an_earlier_spec(problem)) {
            notes.push(format!("the spec has changed since the tests were chosen; {}", plan.update_advice(problem)));
        }
        let (cases, lock) = (tests.len() as u64, Lock::of(problem, &tests).text());
        let bytes = tests.iter().map(|test| test.input.length + test.answer.length).sum();
        // The solutions run only if they are exported, tests were added or `--strict` is set, since `audit` covers a
        // package's own tests.
        let files_solutions = self.judges_solutions(problem)?;
        let is_measured = files_solutions || self.is_strict || tests.len() > problem.given_tests.len();
        let verdicts =
            if is_measured { measure(problem, &set.results, &tests, &mut strength)? } else { <_>::default() };
        set.results.save()?;
        let files_at = |path: &Path| match &earlier {
            Some(plan) if seed.is_none() => Ok(PlanFiles { text: plan.file.text.clone(), ..PlanFiles::default() }),
            earlier => plan_files(&set, earlier.as_ref(), &self.heading, path),
        };
        if let Some(path) = &remembered {
            // The cache only saves time, so a failure to write it is none of the command's.
            let _ = plan_files(&set, None, &self.heading, path).and_then(|plan| saved_plan::replace(path, &plan));
        }
        let new_files = new_plan.as_deref().map(|path| NewFiles::of(path, &files_at(path)?, &lock)).transpose()?;
        let written =
            self.output.as_ref().map(|output| output.write(problem, &output.package(problem, tests, &verdicts)?));
        let (outcome, advice) = written.transpose()?.unzip();
        new_files.into_iter().for_each(NewFiles::keep);
        notes.extend(advice.into_iter().flatten().chain(problem.notes.all()));
        let updated = self.plan_path.clone().filter(|_| self.updates);
        updated.iter().try_for_each(|path| saved_plan::replace(path, &files_at(path)?))?;
        let renewed = self.plan_path.as_deref().filter(|_| self.write_lock || self.updates).map(Plan::lock_path);
        renewed.iter().try_for_each(|path| files::write_atomically(path, lock.as_bytes()))?;
        let saved_lock = renewed.or(new_plan.as_deref().map(Plan::lock_path));
        let saved_plan = new_plan.or(updated);
        Ok(Written { seed, cases, bytes, outcome, plan, saved_plan, saved_lock, kept, strength, notes })
    }

    /// Gives the place in the cache of the plan of the last run with these flags, for a problem that has no plan.
    fn remembered_path(&self, problem: &Problem) -> Option<PathBuf> {
        let SelectionOptions { seed, max_tests, max_bytes, budget, corpus } = &self.options;
        let location = &problem.origin.as_ref().filter(|_| problem.makes_cases())?.location;
        let corpus = Vec::from_iter(corpus.iter().map(|entry| files::sha256(&entry.case.text())));
        let key = (location, seed, max_tests, max_bytes, budget.time, budget.mutants, budget.scaled(100), corpus);
        Some(problem.cache.lasting_folder(&key)?.join("plan.toml"))
    }

    /// Starts a set with the chosen tests of the last run that still fit the problem.
    fn recalled<'a>(&self, problem: &'a Problem, path: Option<&Path>) -> Result<PlanBuilder<'a>> {
        let mut builder = PlanBuilder::new(problem, Purpose::Export);
        match path.filter(|_| problem.cache.is_read()).map(|path| Plan::find(problem, Some(path))) {
            Some(Ok(Some(plan))) => builder.keep_chosen_tests(plan)?,
            Some(Err(Error::Interrupted)) => return Err(Error::Interrupted),
            _ => {}
        }
        Ok(builder)
    }

    /// Takes the tests of a plan that is to be updated. The lock is opened although it will be renewed, so that an
    /// unrelated file of that name is never replaced.
    fn start_update(&self, problem: &Problem, plan: &Plan, builder: &mut PlanBuilder<'_>) -> Result<()> {
        let lock = self.open_lock(problem)?;
        builder.keep_what_fits(plan)?;
        let changed = lock.map_or(0, |lock| lock.changed_answers(&builder.set.in_order().1));
        if changed > 0 {
            builder.notes.push(format!("warning: the answers to {} have changed", counted(changed as u64, "test")));
        }
        Ok(())
    }

    /// Builds the tests of an existing plan. They are compared with the lock before the corpus is added, since the lock
    /// does not cover the corpus.
    fn follow(&self, problem: &Problem, plan: Plan, builder: &mut PlanBuilder<'_>) -> Result<Plan> {
        builder.follow(&plan)?;
        let lock = Lock::of(problem, &builder.set.in_order().1);
        builder.notes.extend(self.require_locked(problem, &plan.file.name, &lock)?);
        builder.add_corpus(&self.options.corpus)?;
        if let [first, more @ ..] = &builder.set.missing_tests()?[..] {
            let more = if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) };
            bail!("{} lacks your test {}{more}; {}", plan.file.name, first.name, plan.update_advice(problem));
        }
        Ok(plan)
    }

    fn start_private_set(&self, problem: &Problem, base: Plan, builder: &mut PlanBuilder<'_>) -> Result<()> {
        if problem.public_set.is_some() {
            status(&format!("choosing the tests of seed {}", self.options.seed));
            if self.options.seed < GUESSABLE_SEEDS {
                builder.notes.push("a short seed can be guessed; for a contest, use 15 random digits".into());
            }
        }
        builder.keep_setters_tests(base, &self.options)
    }

    /// Returns the plan's name, its number of tests, and how those differ from the lock and from the files at `--out`.
    pub fn check(&self, problem: &Problem, plan: Option<Plan>) -> Result<(String, u64, Vec<String>)> {
        let plan =
            plan.ok_or_else(|| problem.lacks("a plan to check; --save-plan FILE makes one, and --plan FILE names it"))?;
        let mut builder = PlanBuilder::new(problem, Purpose::Export);
        builder.follow(&plan)?;
        let (tests, name) = (builder.set.finish()?, plan.file.name);
        let lock = self.open_lock(problem)?;
        let lock = lock.ok_or_else(|| usage!("{name} has no lock file beside it; --write-lock makes one"))?;
        let (cases, mut differences) = (tests.len() as u64, lock.differences(&Lock::of(problem, &tests)));
        if let Some(output) = &self.output {
            let package = output.judged_package(problem, &builder.set.results, tests)?;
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
                Err(usage!("{name} no longer matches its lock ({first}); if that is meant, add --write-lock"))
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
