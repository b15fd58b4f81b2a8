//! Makes a subtask's large tests by design: its shapes in pairs, the known worst cases, and rare answers scaled up.

mod maker;
mod taken;

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::prelude::*;
use tracing::debug;

use super::choose::Capacity;
use super::pool::{Attempt, Candidate, PoolRequest};
use crate::model::{Design, InputShape, Result};
use crate::support::progress::Progress;
use crate::support::text::thousands;
use maker::{Maker, Recipe};
use taken::Taken;

/// Tests are made in batches of this size, so that the choice does not depend on the number of threads.
const BATCH: usize = 4;
/// A row whose answer is trivial is drawn again this often, until so many such tries in a row have been in vain.
const REDRAWS: usize = 2;
const MAX_VAIN_REDRAWS: usize = 8;
/// After so many inputs in a row with no answer, the size is lowered.
const MAX_UNANSWERED: usize = 4;

/// What is asked of the large tests.
pub struct LargeRequest<'a> {
    pub request: &'a PoolRequest<'a>,
    pub capacity: Capacity,
    pub time: Duration,
    /// How many programs will run on each test. Their time is charged when the test is made.
    pub solutions: usize,
    /// Small candidates, of which those with rare answers are scaled up.
    pub pool: &'a [Candidate],
    /// The designs that the set has already.
    pub known: HashSet<Design>,
}

#[derive(Default)]
pub struct LargeTests {
    pub tests: Vec<Candidate>,
    /// What the tests lack, and why.
    pub gaps: Vec<String>,
    /// Whether the reference gave no answer to some input.
    pub has_unanswered: bool,
}

/// The state of the work on one request.
struct Round<'a> {
    maker: Maker<'a>,
    waiting: VecDeque<Recipe>,
    taken: Taken,
    /// The rows that have a test, and those of which no test can be made.
    made_rows: HashSet<usize>,
    failed_rows: usize,
    /// The first test of each row whose answer is trivial. It is taken if no redraw is better.
    parked: BTreeMap<usize, Candidate>,
    vain_redraws: usize,
}

impl LargeRequest<'_> {
    pub fn make(&self) -> Result<LargeTests> {
        let Some(spec) = self.request.spec().filter(|_| self.capacity.tests > 0) else { return Ok(<_>::default()) };
        let began = Instant::now();
        let _progress = Progress::new("making large tests", 0, Some(began + self.time));
        let mut maker = Maker::new(self, spec);
        let (mut is_too_slow, plain) = maker.find_size(began + self.time / 2)?;
        let (waiting, taken) = (maker.recipes(plain.as_ref())?, Taken::new(self)?);
        let (made_rows, failed_rows, parked, vain_redraws) = Default::default();
        let mut round = Round { maker, waiting, taken, made_rows, failed_rows, parked, vain_redraws };
        // The input that showed the size to be feasible serves as the uniformly random test.
        if let Some(plain) = plain.filter(|_| self.known.is_empty() && self.capacity.tests > BATCH) {
            round.taken.add(plain);
        }
        let (mut judging_time, mut has_unanswered, mut unanswered) = (Duration::ZERO, is_too_slow, 0);
        while !round.waiting.is_empty() && !round.taken.is_full() {
            let (started, before) = (Instant::now(), round.taken.tests.len());
            let is_late = || before > 0 && began.elapsed() + judging_time > self.time;
            if is_late() {
                break;
            }
            let batch = round.waiting.drain(..BATCH.min(round.waiting.len()).min(round.taken.left.tests)).collect_vec();
            let attempt = |recipe: &Recipe| if is_late() { Ok(Attempt::Skipped) } else { round.maker.attempt(recipe) };
            let made: Vec<Attempt> = batch.par_iter().with_max_len(1).map(attempt).collect::<Result<_>>()?;
            let each = started.elapsed() / batch.len() as u32;
            for (recipe, attempt) in batch.into_iter().zip(made) {
                unanswered = if matches!(attempt, Attempt::Unanswered) { unanswered + 1 } else { 0 };
                has_unanswered |= unanswered > 0;
                round.consider(recipe, attempt)?;
            }
            // A solution needs less time for a test than it took to make, check and answer it.
            judging_time += each * (self.solutions * (round.taken.tests.len() - before)) as u32 * 2 / 3;
            if unanswered >= MAX_UNANSWERED && round.maker.lower_size() {
                (is_too_slow, unanswered) = (true, 0);
            } else if unanswered >= MAX_UNANSWERED || round.taken.tests.is_empty() && began.elapsed() > self.time {
                break;
            }
        }
        for (row, candidate) in std::mem::take(&mut round.parked) {
            round.take_row(row, candidate);
        }
        debug!(tests = round.taken.tests.len(), time = ?began.elapsed(), ?judging_time, "made the large tests");
        let too_slow = round.maker.size.filter(|_| is_too_slow).map(|size| {
            let size = thousands(size as u64);
            format!("the reference is too slow for the full size, or fails on it, so counts stop near {size}")
        });
        let gaps = too_slow.into_iter().chain(round.missing_rows().filter(|_| self.known.is_empty())).collect();
        Ok(LargeTests { tests: round.taken.tests, gaps, has_unanswered })
    }
}

impl Round<'_> {
    fn consider(&mut self, recipe: Recipe, attempt: Attempt) -> Result<()> {
        if matches!(attempt, Attempt::Skipped) {
            self.waiting.push_back(recipe);
            return Ok(());
        }
        let is_invalid = matches!(attempt, Attempt::Invalid);
        let candidate =
            attempt.made().filter(|one| one.profile.shapes.iter().all(|it| it.kind != InputShape::REPEATED));
        let Recipe::Row(row, draws) = recipe else {
            candidate.into_iter().for_each(|candidate| _ = self.taken.add(candidate));
            return Ok(());
        };
        let is_good = candidate.as_ref().map(|one| self.taken.is_trivial(one)).transpose()? == Some(false);
        self.vain_redraws = if is_good && draws > 0 { 0 } else { self.vain_redraws + usize::from(draws > 0) };
        if !is_good && draws < REDRAWS && self.vain_redraws < MAX_VAIN_REDRAWS {
            candidate.into_iter().for_each(|candidate| _ = self.parked.entry(row).or_insert(candidate));
            self.waiting.insert(self.waiting.len().min(BATCH), Recipe::Row(row, draws + 1));
        } else if let Some(candidate) = self.parked.remove(&row).filter(|_| !is_good).or(candidate) {
            self.take_row(row, candidate);
        } else {
            self.failed_rows += 1;
            self.waiting.extend(self.maker.smaller(row).filter(|_| is_invalid));
        }
        Ok(())
    }

    fn take_row(&mut self, row: usize, candidate: Candidate) {
        if self.taken.has(&candidate) || self.taken.add(candidate) {
            self.made_rows.insert(row);
        }
    }

    /// Says how many of the rows have no test, and what would give them one.
    fn missing_rows(&self) -> Option<String> {
        let (made, all) = (self.made_rows.len(), self.maker.breadth.rows());
        let advice = match () {
            () if made == all => return None,
            () if 2 * self.failed_rows > all - made => {
                "the others break a rule, or the reference gives no answer to them"
            }
            () if self.taken.left.tests == 0 => "raise --max-tests for more",
            () if self.taken.has_misfits() => "raise --max-bytes for more",
            () => "raise --time for more",
        };
        Some(format!("only {made} of the {all} large tests that would pair all shapes are there; {advice}"))
    }
}
