//! Lists the goals that a set of tests should meet, each with the candidates that meet it.

use std::collections::HashMap;
use std::ops::Range;

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::pool::Candidate;
use crate::judging::Subject;
use crate::model::{Detail, Mode, Output, Result, Role, SolverEntry};
use crate::problem::Problem;
use crate::support::interrupt;
use crate::testset::choose::cover::Goal;

// Each list gives the worth of the first, the second and each later case that meets a goal. The first rejection of a
// faulty solver and the first case in a situation outweigh all else.
const FAULTY: &[u64] = &[1 << 40, 1 << 24, 1 << 20, 200, 100, 50, 25, 10];
const SITUATION: &[u64] = &[1 << 32, 400, 100];
const MUTANT: &[u64] = &[2_000, 500, 200, 80, 30, 10];
// These goals aim at no known fault. They vary the cases, in order to catch faults that nobody has thought of.
const DETAIL: &[u64] = &[400, 80, 20];
const FAMILY: &[u64] = &[2_000, 100];
const KIND_AT_A_SIZE: &[u64] = &[40];
const TWO_SITUATIONS: &[u64] = &[10];

/// Cases above this size are slow to run, so they are tried only on solvers that few small cases reject.
const SMALL_SIZE: u64 = 150;
const FEW_REJECTIONS: usize = 30;

/// A mutant is first tried on one small case in this many.
const PROBE_STRIDE: usize = 23;
/// A mutant that fails on more than one case in this many gets no goal, since any set rejects it.
const EASY_ONE_IN: usize = 6;

/// Whether the mutant is among the third that take no part in the choice, so that they can measure its strength fairly.
pub fn is_held_out(mutant: &SolverEntry) -> bool {
    Sha256::digest(&mutant.name)[0].is_multiple_of(3)
}

/// Builds the goals. `pool` must be sorted by size, and `answers` holds the answer to each of its cases.
pub fn of(problem: &Problem, mutants: &[SolverEntry], pool: &[Candidate], answers: &[Output]) -> Result<Vec<Goal>> {
    let small = pool.partition_point(|candidate| candidate.case.rank().size <= SMALL_SIZE);
    let rejecting = |entry: &SolverEntry, indices: Range<usize>, stride: usize| -> Result<Vec<usize>> {
        let subject = Subject { problem, solver: &*entry.solver };
        let rejects = |index: usize| {
            interrupt::check()?;
            let trial = subject.trial_against(pool[index].case.clone(), answers[index].clone(), Mode::Warm)?;
            Ok(trial.fault.map(|_| index))
        };
        indices.step_by(stride).filter_map(|index| rejects(index).transpose()).collect()
    };
    let goal = |entry: &SolverEntry, worth: &'static [u64]| {
        let mut met_by = rejecting(entry, 0..small, 1)?;
        if met_by.len() < FEW_REJECTIONS {
            met_by.extend(rejecting(entry, small..pool.len(), 1)?);
        }
        Ok(Some(Goal { worth, met_by }))
    };
    let of_mutant = |mutant: &SolverEntry| {
        let probe = rejecting(mutant, 0..small, PROBE_STRIDE)?;
        let is_easy = probe.len() * PROBE_STRIDE * EASY_ONE_IN > small;
        if is_easy { Ok(None) } else { goal(mutant, MUTANT) }
    };
    let named = problem.solvers.par_iter().filter(|entry| entry.role == Role::Faulty).map(|entry| goal(entry, FAULTY));
    let goals = named.chain(mutants.par_iter().map(of_mutant)).filter_map(Result::transpose);
    let mut goals: Vec<Goal> = goals.collect::<Result<_>>()?;
    goals.extend(of_variety(problem, pool));
    Ok(goals)
}

#[derive(PartialEq, Eq, Hash)]
enum Variety<'a> {
    Situation(&'a str),
    Detail(Detail),
    Family(&'a str),
    KindAtASize(&'a str, usize),
    TwoSituations(&'a str, &'a str),
}

fn of_variety(problem: &Problem, pool: &[Candidate]) -> Vec<Goal> {
    let borders = size_borders(pool);
    // The order of goals has no effect, since their worths are only added up.
    let mut goals: HashMap<Variety<'_>, Goal> = HashMap::new();
    for (index, Candidate { id, case, situations }) in pool.iter().enumerate() {
        let size = borders.partition_point(|&border| border < case.rank().size);
        let mut meet = |variety, worth| {
            let met_by = &mut goals.entry(variety).or_insert(Goal { worth, met_by: Vec::new() }).met_by;
            met_by.extend((met_by.last() != Some(&index)).then_some(index));
        };
        for detail in problem.features.iter().flat_map(|features| features.details_of(case)) {
            meet(Variety::Detail(detail), DETAIL);
        }
        meet(Variety::Family(&id.family), FAMILY);
        meet(Variety::KindAtASize(&id.family, size), KIND_AT_A_SIZE);
        for (earlier, situation) in situations.iter().enumerate() {
            meet(Variety::Situation(situation), SITUATION);
            meet(Variety::KindAtASize(situation, size), KIND_AT_A_SIZE);
            for other in &situations[..earlier] {
                meet(Variety::TwoSituations(other, situation), TWO_SITUATIONS);
            }
        }
    }
    goals.into_values().collect()
}

/// Cuts the range of sizes into four classes, each the same factor wide.
fn size_borders(pool: &[Candidate]) -> [u64; 3] {
    let sizes = pool.iter().map(|candidate| candidate.case.rank().size);
    let (min, max) = (sizes.clone().min().unwrap_or(1).max(1), sizes.max().unwrap_or(1));
    let between = |low: u64, high: u64| low.saturating_mul(high).isqrt();
    let middle = between(min, max);
    [between(min, middle), middle, between(middle, max)]
}
