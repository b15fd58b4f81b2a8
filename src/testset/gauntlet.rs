//! Runs many mutants through a list of tests, each only until it is plain how easily it is rejected.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::prelude::*;

use super::TestCase;
use crate::model::{Case, Ending, Output, Result, Run, Solver};
use crate::problem::{Mutant, MutantSet, Problem};
use crate::support::interrupt;
use crate::support::progress::Progress;

/// A test is light up to these, and is then run warm and under a short limit.
const LIGHT_BYTES: u64 = 20_000;
const LIGHT_TIME: Duration = Duration::from_millis(25);
/// A mutant is easy once it has failed so many tests, if that is one in `EASY_ONE_IN` of those that it ran.
const EASY_REJECTIONS: usize = 4;
const EASY_ONE_IN: usize = 4;
const ENOUGH_REJECTIONS: usize = 12;
const ENOUGH_HEAVY_REJECTIONS: usize = 2;
/// A mutant that needs size has this many shares of the time for heavy tests.
const SHARES_FOR_SIZE: u32 = 3;

pub struct MutantRunner<'a> {
    problem: &'a Problem,
    mutant_set: &'a dyn MutantSet,
    original: Box<dyn Solver>,
    tests: Vec<&'a TestCase>,
    /// The time that the reference takes on each. `None` where it fails, or comes near the limit.
    paces: Vec<OnceLock<Option<Duration>>>,
}

/// What came of one mutant.
#[derive(Clone, Default)]
pub struct MutantOutcome {
    /// ReportPaths among the tests.
    pub rejected_by: Vec<usize>,
    pub is_easy: bool,
    /// It does not compile.
    pub is_unviable: bool,
}

impl MutantOutcome {
    pub fn survives(&self) -> bool {
        self.rejected_by.is_empty() && !self.is_unviable
    }
}

impl<'a> MutantRunner<'a> {
    pub fn new(problem: &'a Problem, mutant_set: &'a dyn MutantSet, tests: Vec<&'a TestCase>) -> Result<Option<Self>> {
        let paces = vec![OnceLock::new(); tests.len()];
        Ok(mutant_set.hasty(None)?.map(|original| Self { problem, mutant_set, original, tests, paces }))
    }

    /// The mutants share `time` equally: first on light tests, and those that survive as much again on heavy ones.
    pub fn run(&self, mutants: &[&Mutant], time: Duration) -> Result<Vec<MutantOutcome>> {
        let mut outcomes = self.run_light(mutants, time)?;
        let survivors = outcomes.iter_mut().zip(mutants).filter(|(outcome, _)| outcome.survives()).collect_vec();
        let shares = |mutant: &Mutant| if mutant.needs_size { SHARES_FOR_SIZE } else { 1 };
        let share = time / survivors.iter().map(|(_, mutant)| shares(mutant)).sum::<u32>().max(1);
        let progress = Progress::counting("mutant", "on large inputs", survivors.len() as u64, None);
        let places = (0..self.tests.len()).filter(|&place| !self.may_be_light(place)).collect_vec();
        survivors.into_par_iter().with_max_len(1).filter(|_| !places.is_empty()).try_for_each(
            |(outcome, mutant)| {
                progress.advance();
                self.follow(mutant, &places, share * shares(mutant), false).map(|found| *outcome = found)
            },
        )?;
        Ok(outcomes)
    }

    pub fn run_light(&self, mutants: &[&Mutant], time: Duration) -> Result<Vec<MutantOutcome>> {
        let (places, share) = ((0..self.tests.len()).collect_vec(), time / mutants.len().max(1) as u32);
        let progress = Progress::counting("mutant", "on small inputs", mutants.len() as u64, None);
        let follow = |mutant: &&Mutant| self.follow(mutant, &places, share, true).inspect(|_| progress.advance());
        mutants.par_iter().with_max_len(1).map(follow).collect()
    }

    /// Whether the reference, run as the mutants are, passed some test. If not, their outcomes mean nothing.
    pub fn is_sound(&self) -> bool {
        self.paces.iter().any(|pace| pace.get().is_some_and(Option::is_some))
    }

    fn may_be_light(&self, place: usize) -> bool {
        let is_quick = |pace: &Option<Duration>| pace.is_some_and(|pace| pace <= LIGHT_TIME);
        self.tests[place].input.length <= LIGHT_BYTES && self.paces[place].get().is_none_or(is_quick)
    }

    fn follow(&self, mutant: &Mutant, places: &[usize], time: Duration, is_light: bool) -> Result<MutantOutcome> {
        let Some(solver) = self.mutant_set.hasty(Some(mutant))? else {
            return Ok(MutantOutcome { is_unviable: true, ..<_>::default() });
        };
        let (mut outcome, mut spent, mut runs) = (MutantOutcome::default(), Duration::ZERO, 0);
        let enough = if is_light { ENOUGH_REJECTIONS } else { ENOUGH_HEAVY_REJECTIONS };
        for &place in places.iter().filter(|&&place| !is_light || self.may_be_light(place)) {
            interrupt::check()?;
            let (case, expected) = self.tests[place].load(self.problem)?;
            if self.pace(place, &case, &expected)?.is_none() || is_light && !self.may_be_light(place) {
                continue;
            }
            let began = Instant::now();
            let run = if is_light { solver.run(&case)? } else { solver.probe(&case, self.mutant_set.limits().time)? };
            outcome.rejected_by.extend(self.fails(&case, &expected, &run)?.then_some(place));
            // The first run also starts a warm runner.
            (spent, runs) = (spent + if runs > 0 || !is_light { began.elapsed() } else { Duration::ZERO }, runs + 1);
            let rejections = outcome.rejected_by.len();
            let is_costly =
                !matches!(run.ending, Ending::Finished | Ending::Crashed(_) | Ending::Rejected(_)) && rejections > 0;
            outcome.is_easy = is_costly || rejections >= EASY_REJECTIONS && rejections * EASY_ONE_IN >= runs;
            if outcome.is_easy || rejections == enough || spent > time {
                break;
            }
        }
        Ok(outcome)
    }

    fn pace(&self, place: usize, case: &Case, expected: &Output) -> Result<Option<Duration>> {
        if let Some(&known) = self.paces[place].get() {
            return Ok(known);
        }
        let quick = self.may_be_light(place).then(|| self.original.run(case)).transpose()?;
        let run = match quick.filter(|run| run.ending != Ending::OutOfTime) {
            Some(run) => run,
            None => self.original.probe(case, self.mutant_set.limits().time / 2)?,
        };
        let has_passed = run.ending == Ending::Finished && !self.fails(case, expected, &run)?;
        let pace = has_passed.then(|| run.usage.unwrap_or_default().cpu_time);
        Ok(*self.paces[place].get_or_init(|| pace))
    }

    fn fails(&self, case: &Case, expected: &Output, run: &Run) -> Result<bool> {
        Ok(match run.ending {
            Ending::Finished => self.problem.answers.rejects(case, expected, &run.output)?,
            Ending::OutOfTime => !run.usage.is_some_and(|usage| usage.is_borderline),
            _ => true,
        })
    }
}
