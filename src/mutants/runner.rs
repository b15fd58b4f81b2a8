//! Runs many mutants through a list of tests. Each stops as soon as it is clear how easily it is rejected.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::prelude::*;
use tracing::debug_span;

use super::set::{Mutant, MutantSet};
use crate::budgets::LIGHT_TEST_TIME;
use crate::judging::{Subject, run_tests};
use crate::model::{Case, Ending, Mode, Output, Result, Solver, TestCase};
use crate::problem::Problem;
use crate::runner::ProgramSolver;
use crate::support::progress::Progress;

/// A test with a larger input is never light. Light tests are run warm and under a short limit, and the others are
/// heavy.
const LIGHT_BYTES: u64 = 20_000;
/// A mutant is easy to reject once it has failed this many tests, if they are at least one in `EASY_ONE_IN` of those
/// that it ran.
const EASY_REJECTIONS: usize = 4;
const EASY_ONE_IN: usize = 4;
const ENOUGH_REJECTIONS: usize = 12;
const ENOUGH_HEAVY_REJECTIONS: usize = 2;
/// On heavy tests, a mutant that shows only on large inputs gets this many times as long as the others.
const SHARES_FOR_SIZE: u32 = 3;

pub struct MutantRunner<'a> {
    problem: &'a Problem,
    mutant_set: &'a MutantSet,
    original: ProgramSolver,
    tests: Vec<&'a TestCase>,
    /// The time that the reference takes on each test, or `None` where it fails or comes near the limit.
    reference_times: Vec<OnceLock<Option<Duration>>>,
    stops_at_first: bool,
    max_runs: usize,
    last_start: Option<Instant>,
}

/// The result of running one mutant through the tests.
#[derive(Clone, Default)]
pub struct MutantOutcome {
    /// The indices of the tests that reject the mutant.
    pub rejected_by: Vec<usize>,
    pub is_easy: bool,
    pub runs: usize,
    /// Whether it was stopped before it had run on all the tests.
    pub is_cut_short: bool,
    /// Whether the mutant fails to compile.
    pub is_unviable: bool,
}

impl MutantOutcome {
    pub fn survives(&self) -> bool {
        self.rejected_by.is_empty() && !self.is_unviable
    }
}

impl<'a> MutantRunner<'a> {
    pub fn new(problem: &'a Problem, mutant_set: &'a MutantSet, tests: Vec<&'a TestCase>) -> Result<Option<Self>> {
        let reference_times = vec![OnceLock::new(); tests.len()];
        Ok(mutant_set.for_screening(None)?.map(|original| Self {
            problem,
            mutant_set,
            original,
            tests,
            reference_times,
            stops_at_first: false,
            max_runs: usize::MAX,
            last_start: None,
        }))
    }

    /// Stops each mutant at the first test that rejects it.
    pub fn stopping_at_first(&mut self) -> &mut Self {
        self.stops_at_first = true;
        self
    }

    /// Leaves untried the mutants whose turn comes after `moment`.
    pub fn starting_until(&mut self, moment: Instant) -> &mut Self {
        self.last_start = Some(moment);
        self
    }

    pub fn stopping_after(&mut self, runs: usize) -> &mut Self {
        self.max_runs = runs;
        self
    }

    /// Runs the mutants on the light tests, and the survivors on the heavy ones. In each pass, the mutants share
    /// `time`.
    pub fn run(&self, mutants: &[&Mutant], time: Duration) -> Result<Vec<MutantOutcome>> {
        let mut outcomes = self.run_light(mutants, time)?;
        let survivors = outcomes.iter_mut().zip(mutants).filter(|(outcome, _)| outcome.survives()).collect_vec();
        let shares = |mutant: &Mutant| if mutant.needs_size { SHARES_FOR_SIZE } else { 1 };
        let share = time / survivors.iter().map(|(_, mutant)| shares(mutant)).sum::<u32>().max(1);
        let progress = Progress::counting("mutant", "on large inputs", survivors.len() as u64, None);
        let indices = (0..self.tests.len()).filter(|&index| !self.may_be_light(index)).collect_vec();
        let survivors = survivors.into_par_iter().with_max_len(1).filter(|_| !indices.is_empty());
        survivors.try_for_each(|(outcome, mutant)| {
            progress.advance();
            self.follow(mutant, &indices, share * shares(mutant), false).map(|found| {
                *outcome =
                    MutantOutcome { runs: outcome.runs + found.runs, is_cut_short: outcome.is_cut_short, ..found };
            })
        })?;
        Ok(outcomes)
    }

    pub fn run_light(&self, mutants: &[&Mutant], time: Duration) -> Result<Vec<MutantOutcome>> {
        let (indices, share) = ((0..self.tests.len()).collect_vec(), time / mutants.len().max(1) as u32);
        let progress = Progress::counting("mutant", "on small inputs", mutants.len() as u64, None);
        let follow = |mutant: &&Mutant| self.follow(mutant, &indices, share, true).inspect(|_| progress.advance());
        mutants.par_iter().with_max_len(1).map(follow).collect()
    }

    /// Whether the reference, run as the mutants are, passed some test. If not, their outcomes mean nothing.
    pub fn is_sound(&self) -> bool {
        self.reference_times.iter().any(|time| time.get().is_some_and(Option::is_some))
    }

    fn may_be_light(&self, index: usize) -> bool {
        let is_quick = |time: &Option<Duration>| time.is_some_and(|time| time <= LIGHT_TEST_TIME);
        self.tests[index].input.length <= LIGHT_BYTES && self.reference_times[index].get().is_none_or(is_quick)
    }

    fn follow(&self, mutant: &Mutant, indices: &[usize], time: Duration, is_light: bool) -> Result<MutantOutcome> {
        if self.last_start.is_some_and(|moment| Instant::now() > moment) {
            return Ok(MutantOutcome { is_cut_short: true, ..<_>::default() });
        }
        let Some(solver) = self.mutant_set.for_screening(Some(mutant))? else {
            return Ok(MutantOutcome { is_unviable: true, ..<_>::default() });
        };

        let subject = Subject { problem: self.problem, solver: &solver };
        let mode = if is_light { Mode::Screen } else { Mode::Probe(self.mutant_set.limits().time) };
        let run_one = |_, &index: &usize| {
            let is_skipped = || is_light && !self.may_be_light(index);
            if is_skipped() {
                return Ok(None);
            }
            let (case, expected) = self.problem.load(self.tests[index])?;
            if self.reference_time(index, &case, &expected)?.is_none() || is_skipped() {
                return Ok(None);
            }
            let (began, run) = (Instant::now(), solver.run(&case, mode)?);
            Ok(Some((index, subject.fails(&case, &expected, &run)?, run.ending.is_within_limits(), began.elapsed())))
        };
        let (mut outcome, mut spent, mut runs) = (MutantOutcome::default(), Duration::ZERO, 0);
        let enough = match is_light {
            _ if self.stops_at_first => 1,
            true => ENOUGH_REJECTIONS,
            false => ENOUGH_HEAVY_REJECTIONS,
        };
        let _span = debug_span!("mutant", line = mutant.line, change = ?mutant.change).entered();
        let run = run_tests(indices, None, run_one, |&result| {
            let Some((index, has_failed, is_within_limits, elapsed)) = result else { return false };
            if has_failed {
                outcome.rejected_by.push(index);
            }
            // The first light run also starts a warm runner, so its time is not charged to the mutant.
            (spent, runs) = (if runs > 0 || !is_light { spent + elapsed } else { spent }, runs + 1);
            let rejections = outcome.rejected_by.len();
            let is_costly = !is_within_limits && rejections > 0;
            outcome.is_easy = is_costly || rejections >= EASY_REJECTIONS && rejections * EASY_ONE_IN >= runs;
            outcome.is_easy || rejections == enough || spent > time || runs == self.max_runs
        });
        run.complete().map(|done| MutantOutcome { runs, is_cut_short: done.len() < indices.len(), ..outcome })
    }

    fn reference_time(&self, index: usize, case: &Case, expected: &Output) -> Result<Option<Duration>> {
        if let Some(&known) = self.reference_times[index].get() {
            return Ok(known);
        }
        let quick = if self.may_be_light(index) { Some(self.original.run(case, Mode::Screen)?) } else { None };
        let run = match quick.filter(|run| run.ending != Ending::OutOfTime) {
            Some(run) => run,
            None => self.original.run(case, Mode::Probe(self.mutant_set.limits().time / 2))?,
        };
        let has_passed =
            run.ending == Ending::Finished && !self.problem.answers.rejects(case, expected, &run.output)?;
        Ok(*self.reference_times[index].get_or_init(|| has_passed.then(|| run.cpu_time())))
    }
}
