//! Judges a problem's own solutions on tests, each on each test at most once. The verdicts are kept for later commands.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::judging::{Subject, run_tests, threads_like_these};
use crate::model::{Culprit, Error, Mode, Resources, Result, Role, Score, SolverEntry, TestCase, TestResult, Verdict};
use crate::problem::Problem;
use crate::support::files::{Hash, hex};
use crate::support::progress::Progress;

/// A solution is run no further in a subtask after one clear time-out, or after this many narrow ones.
const MAX_NARROW_TIME_OUTS: usize = 3;

pub struct Results<'a> {
    problem: &'a Problem,
    /// What decides a verdict besides the solution and the test. It is `None` if verdicts cannot be kept.
    judge: Option<String>,
    /// Holds `None` for what the cache was asked in vain.
    cells: Mutex<HashMap<Place, Option<Cell>>>,
    /// The keys and the values of the verdicts that the cache has yet to get.
    unsaved: Mutex<Vec<(Vec<String>, Cell)>>,
}

/// A solution's name, a test's files, and what else its checker is told.
type Place = (String, Hash, Hash, Vec<String>);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Cell {
    verdict: Verdict,
    score: Option<Score>,
    usage: Option<Resources>,
    is_narrow: bool,
}

impl<'a> Results<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let judge = problem.cache.is_kept().then(|| problem.answers.judge_fingerprint()).flatten();
        Self { problem, judge, cells: Mutex::default(), unsaved: Mutex::default() }
    }

    /// Judges a solution on the tests in order. Those that it is too slow to be run on get `Skipped`.
    pub fn row(&self, entry: &SolverEntry, tests: &[TestCase]) -> Result<Vec<TestResult>> {
        self.row_until(entry, tests, false)
    }

    /// Acts as `row`. If `stops_at_failure`, the tests after a subtask's first failure are left out too.
    pub fn row_until(
        &self,
        entry: &SolverEntry,
        tests: &[TestCase],
        stops_at_failure: bool,
    ) -> Result<Vec<TestResult>> {
        let threads = threads_like_these()?;
        let progress = Progress::new(&format!("judging {}", entry.name), tests.len() as u64, None);
        let mut too_long = u64::MAX;
        for part in tests.chunk_by(|a, b| a.subtask == b.subtask) {
            let part = part.iter().filter(|test| test.input.length < too_long).collect_vec();
            // Threads run ahead of the stop rule, so the list ends where kept verdicts show that it will stop.
            let mut stops = stop_rule(stops_at_failure);
            let end = part.iter().position(|test| self.known(entry, test).is_some_and(|cell| stops(&cell)));
            let part = &part[..end.map_or(part.len(), |last| last + 1)];
            let run = |_, test: &&TestCase| self.cell(entry, test).inspect(|_| progress.advance());
            // A brute force is sure to time out, and beside another run that would have to be confirmed alone.
            let threads = Some(&threads).filter(|_| !entry.is_brute_force());
            let cells = run_tests(part, threads, run, stop_rule(stops_at_failure)).complete()?;
            if entry.is_brute_force() && cells.last().is_some_and(|cell| cell.verdict == Verdict::TimeLimit) {
                too_long = part[cells.len() - 1].input.length;
            }
        }
        let result = |test: &TestCase| {
            let (verdict, score, usage) =
                self.known(entry, test).map_or((Verdict::Skipped, None, None), |it| (it.verdict, it.score, it.usage));
            TestResult { name: test.name.clone(), verdict, score, usage, subtask: test.subtask.clone(), shape: None }
        };
        Ok(tests.iter().map(result).collect())
    }

    /// Whether every right solution passes the test.
    pub fn is_agreed(&self, test: &TestCase) -> Result<bool> {
        for entry in self.problem.solvers.iter().filter(|entry| entry.role == Role::Optimized) {
            match self.cell(entry, test) {
                Ok(cell) if cell.verdict == Verdict::Accepted => {}
                Ok(_) | Err(Error::Unjudgeable(_)) => return Ok(false),
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }

    /// Confirms the answers of the tests at these indices. Where the right solutions pass a test and no brute force
    /// gets it wrong, their runs are the confirmation. Elsewhere the oracle says what is amiss.
    pub fn confirm(&self, tests: &[TestCase], indices: &[usize]) -> Result<()> {
        let jurors =
            self.problem.solvers.iter().filter(|entry| entry.role == Role::Optimized || entry.is_brute_force());
        let mut lapses: HashMap<usize, (&str, Verdict)> = HashMap::new();
        let jurors = jurors.filter(|_| !indices.is_empty()).collect_vec();
        jurors.par_iter().with_max_len(1).for_each(|entry| entry.solver.prepare());
        for entry in jurors {
            let verdicts = match self.row(entry, tests) {
                Err(Error::Unjudgeable(_)) => vec![Verdict::Skipped; tests.len()],
                row => row?.into_iter().map(|result| result.verdict).collect(),
            };
            let is_lapse = |&index: &usize| match verdicts[index] {
                Verdict::Accepted => false,
                verdict => !entry.is_brute_force() || verdict == Verdict::WrongAnswer,
            };
            for index in indices.iter().copied().filter(is_lapse) {
                if lapses.get(&index).is_none_or(|&(_, verdict)| verdict != Verdict::WrongAnswer) {
                    lapses.insert(index, (&entry.name, verdicts[index]));
                }
            }
        }
        let lapses = lapses.into_iter().sorted_by_key(|&(index, _)| index).collect_vec();
        let progress = Progress::counting("test", "confirming answers", lapses.len() as u64, None);
        let look_into = |_, &(index, (name, verdict)): &(usize, (&str, Verdict))| {
            let (Problem { answers, .. }, test) = (self.problem, &tests[index]);
            let (case, answer) = self.problem.load(test)?;
            answers.assume_answer(&case, &answer);
            answers.confirmed_answer(&case, &test.name).inspect(|_| progress.advance())?;
            if verdict == Verdict::WrongAnswer && !self.problem.drops_disputed_inputs {
                let message =
                    format!("test {} has no agreed answer: {name} gives one answer and then another", test.name);
                return Err(Error::broken(Culprit::Answer, message).on(&case.text()));
            }
            Ok(())
        };
        run_tests(&lapses, Some(&threads_like_these()?), look_into, |()| false).complete().map(drop)
    }

    /// Gives the CPU time that a solution needs for a test, if it is allowed up to `limit`.
    pub fn time_within(&self, entry: &SolverEntry, test: &TestCase, limit: Duration) -> Result<Duration> {
        let key = self.key(entry, test).map(|key| (key, limit));
        if let Some(time) = key.as_ref().and_then(|key| self.problem.cache.get(key)) {
            return Ok(time);
        }
        let time = entry.solver.run(&self.problem.inputs.restore(test)?, Mode::Probe(limit))?.cpu_time();
        key.iter().for_each(|key| self.problem.cache.put(key, &time));
        Ok(time)
    }

    /// Keeps the new verdicts for later commands, which trust them. So the checker must have shown that it can reject.
    pub fn save(&self) -> Result<()> {
        self.problem.answers.require_proven()?;
        let unsaved = std::mem::take(&mut *self.unsaved.lock().expect("no thread panics under the lock"));
        unsaved.iter().for_each(|(key, cell)| self.problem.cache.put(key, cell));
        Ok(())
    }

    fn cells(&self) -> MutexGuard<'_, HashMap<Place, Option<Cell>>> {
        self.cells.lock().expect("no thread panics under the lock")
    }

    fn key(&self, entry: &SolverEntry, test: &TestCase) -> Option<Vec<String>> {
        let own = [self.judge.clone()?, entry.solver.fingerprint()?, hex(&test.input.hash), hex(&test.answer.hash)];
        Some(own.into_iter().chain(self.checker_arguments(test)).collect())
    }

    fn place(&self, entry: &SolverEntry, test: &TestCase) -> Place {
        (entry.name.clone(), test.input.hash, test.answer.hash, self.checker_arguments(test))
    }

    fn checker_arguments(&self, test: &TestCase) -> Vec<String> {
        self.problem.given_tests.get(&test.name).map(|given| given.checker_arguments.clone()).unwrap_or_default()
    }

    fn known(&self, entry: &SolverEntry, test: &TestCase) -> Option<Cell> {
        let place = self.place(entry, test);
        if let Some(&known) = self.cells().get(&place) {
            return known;
        }
        let kept = self.key(entry, test).and_then(|key| self.problem.cache.get(&key));
        *self.cells().entry(place).or_insert(kept)
    }

    fn cell(&self, entry: &SolverEntry, test: &TestCase) -> Result<Cell> {
        if let Some(cell) = self.known(entry, test) {
            return Ok(cell);
        }
        let (case, expected) = self.problem.load(test)?;
        // `confirm` vouches for the answers, so the reference need not run again for each wrong output.
        self.problem.answers.assume_answer(&case, &expected);
        let counts_points = test.subtask.is_some() || self.problem.grading.is_some();
        let trial =
            Subject { problem: self.problem, solver: &*entry.solver }.trial_in_set(case, expected, counts_points)?;
        let cell = Cell {
            verdict: trial.verdict(),
            score: trial.score,
            usage: trial.run.usage.map(Into::into),
            is_narrow: trial.run.is_borderline(),
        };
        self.cells().insert(self.place(entry, test), Some(cell));
        // A busy machine may be the cause of these, and it must not cause a warning in every later run too.
        let is_doubtful = cell.verdict.is_broken_limit() && entry.role == Role::Optimized;
        let kept = self.key(entry, test).filter(|_| !is_doubtful).map(|key| (key, cell));
        self.unsaved.lock().expect("no thread panics under the lock").extend(kept);
        Ok(cell)
    }
}

fn stop_rule(stops_at_failure: bool) -> impl FnMut(&Cell) -> bool {
    let mut time_outs = 0;
    move |cell| {
        time_outs += usize::from(cell.verdict == Verdict::TimeLimit);
        stops_at_failure && cell.verdict.is_failure() && cell.score.is_none()
            || cell.verdict == Verdict::TimeLimit && (!cell.is_narrow || time_outs >= MAX_NARROW_TIME_OUTS)
    }
}
