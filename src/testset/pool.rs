//! Generates a pool of candidate tests of every size, with their answers, for problems on which each run starts a
//! process.

use std::collections::HashSet;
use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;
use tracing::debug;

use crate::budgets::SelectionBudget;
use crate::model::{Case, CaseId, Effort, Error, FamilyInfo, Result, Selection, Stream, TestCase};
use crate::problem::Problem;
use crate::support::interrupt;
use crate::support::progress::Progress;

/// The number of case ids that are sorted into tiers. It is enough to fill every tier.
const IDS: u64 = 6_000;
/// Cases are made in batches, starting with this size, so that where a tier ends does not depend on the number of
/// threads.
const FIRST_BATCH: usize = 4;
const MAX_BATCH: usize = 64;
/// A tier ends after this many cases in a row that repeat an earlier input.
const MAX_REPEATS: usize = 16;

const SMALLEST_CAP: usize = 12;
const MEDIUM_CAP: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    Small,
    Medium,
    Big,
    Largest,
    /// The known worst cases at the largest size, starting with those most likely to be slow.
    Worst,
    /// The cases of a generator program, which chooses its own sizes. The number is its index among the families.
    Printed(usize),
}

pub struct Candidate {
    pub id: CaseId,
    pub tier: Tier,
    pub test: TestCase,
    pub shape: Option<String>,
    pub bounds: Vec<String>,
}

pub struct PoolRequest<'a> {
    pub problem: &'a Problem,
    pub seed: u64,
    pub subtask: Option<&'a str>,
    pub budget: SelectionBudget,
}

impl Tier {
    fn of(id: &CaseId, families: &[FamilyInfo]) -> Option<Self> {
        let (index, family) = families.iter().find_position(|family| family.name == id.family)?;
        Some(match id.max_size {
            _ if family.is_fixed => return None,
            _ if !family.is_sized => Self::Printed(index),
            0 if id.design.0.is_empty() => Self::Largest,
            0 => Self::Worst,
            cap if cap <= SMALLEST_CAP => Self::Small,
            cap if cap <= MEDIUM_CAP => Self::Medium,
            _ => Self::Big,
        })
    }

    /// Returns the tier's minimum and maximum number of cases, and the total bytes at which it stops once it has the
    /// minimum.
    fn quota(self, generators: usize) -> (usize, usize, u64) {
        match self {
            Self::Small => (200, 1_000, 2 << 20),
            Self::Medium => (40, 200, 2 << 20),
            Self::Big => (12, 40, 2 << 20),
            Self::Largest => (16, 120, 4 << 20),
            Self::Worst => (32, 80, 30 << 20),
            Self::Printed(_) => (8, (400 / generators).max(60), (100 << 20) / generators as u64),
        }
    }
}

impl PoolRequest<'_> {
    /// Generates the candidates tier by tier, with no input twice.
    pub fn gather(&self) -> Result<Vec<Candidate>> {
        let Self { problem, seed, subtask, budget } = *self;
        let effort = if budget.is_minimal() { Effort::Counted } else { Effort::JudgeData };
        let selection =
            Selection { seed, effort, must_repeat: true, subtask: subtask.map(str::to_owned), ..<_>::default() };
        let stream = problem.stream(&selection)?;
        let families = problem.families();
        let generators = families.iter().filter(|family| !family.is_fixed && !family.is_sized).count();
        let first = problem.given_tests.len() as u64;
        let indices = (first..first + IDS).take_while(|&index| stream.end().is_none_or(|end| index < end));
        let tiers = indices.filter_map(|index| Some((Tier::of(&stream.id(index), &families)?, index))).into_group_map();
        let quota = |tier: Tier| {
            let ((min, max, bytes), divisor) = (tier.quota(generators), budget.pool_divisor);
            (min.div_ceil(divisor.div_ceil(2)), max.div_ceil(divisor), bytes / divisor as u64)
        };
        let total = tiers.iter().map(|(&tier, indices)| quota(tier).1.min(indices.len()) as u64).sum();
        let progress = Progress::new("making cases", total, None);
        let (mut all, mut texts): (Vec<Candidate>, HashSet<_>) = Default::default();
        for (tier, mut indices) in tiers.into_iter().sorted() {
            // A generator gets a stream of its own, since in the mixed stream one of two generators would get only the
            // even seeds.
            let mut generator_stream = None;
            if let Tier::Printed(generator) = tier {
                let family = Some(families[generator].name.clone());
                generator_stream = Some(problem.stream(&Selection { family, ..selection.clone() })?);
                indices = (0..indices.len() as u64).collect();
            }
            let stream = generator_stream.as_ref().unwrap_or(&stream);
            let ((min, max, allowed), began) = (quota(tier), Instant::now());

            let (mut waiting, mut tried, mut bytes) = (&indices[..max.min(indices.len())], 0, 0);
            let mut repeats = 0;
            while repeats < MAX_REPEATS
                && !waiting.is_empty()
                && (tried < min || bytes < allowed)
                && began.elapsed() < budget.tier_time
            {
                let batch;
                (batch, waiting) = waiting.split_at((tried / 4).clamp(FIRST_BATCH, MAX_BATCH).min(waiting.len()));
                let make = |&index: &u64| self.made(&**stream, tier, index).inspect(|_| progress.advance());
                let made: Vec<Option<Candidate>> = batch.par_iter().with_max_len(1).map(make).collect::<Result<_>>()?;
                tried += batch.len();
                bytes += made.iter().flatten().map(|candidate| candidate.test.input.length).sum::<u64>();
                let (before, valid) = (all.len(), made.iter().flatten().count());
                all.extend(made.into_iter().flatten().filter(|candidate| texts.insert(candidate.test.input.hash)));
                repeats = if all.len() == before { repeats + valid } else { 0 };
            }
            debug!(?tier, tried, bytes, time = ?began.elapsed(), "made the candidates of one size class");
        }
        Ok(all)
    }

    fn made(&self, stream: &dyn Stream, tier: Tier, index: u64) -> Result<Option<Candidate>> {
        interrupt::check()?;
        // If there is no reference, the case is kept so that asking for its answer reports that error.
        let is_answerable = |case: &Case| !case.is_unchecked() || !self.problem.has_reference();
        stream.case(index)?.filter(is_answerable).map_or(Ok(None), |case| self.candidate(stream.id(index), tier, &case))
    }

    /// Makes a candidate of `case`, or returns `None` if the subtask does not allow it.
    pub fn candidate(&self, id: CaseId, tier: Tier, case: &Case) -> Result<Option<Candidate>> {
        let Problem { inputs, answers, .. } = self.problem;
        match self.subtask.map_or(Ok(()), |subtask| inputs.require_in(subtask, case)) {
            Err(Error::Input { .. }) => return Ok(None),
            admitted => admitted?,
        }
        let test = TestCase::new(id.to_string(), case, answers.answer(case)?)?;
        let (shape, bounds) = (case.summary().map(str::to_owned), inputs.bounds_reached(self.subtask, case));
        Ok(Some(Candidate { id, tier, test, shape, bounds }))
    }
}
