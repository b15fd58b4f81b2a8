//! What a set of cases should achieve, and which cases of the pool achieve each thing.

use std::collections::HashMap;

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::pool::Candidate;
use crate::judging::Subject;
use crate::model::{Detail, Mode, Result, Role, SolverEntry};
use crate::problem::Problem;
use crate::support::interrupt;
use crate::testset::choose::cover::Goal;

// What the first, the second and each later case that meets a goal is worth. The first rejection
// of a faulty solver and the first case in a situation outweigh all else.
const FAULTY: &[u64] = &[1 << 40, 1 << 24, 1 << 20, 200, 100, 50, 25, 10];
const SITUATION: &[u64] = &[1 << 32, 400, 100];
const MUTANT: &[u64] = &[2_000, 500, 200, 80, 30, 10];
// These know of no fault. They spread the cases, for the faults that nobody has thought of.
const DETAIL: &[u64] = &[400, 80, 20];
const FAMILY: &[u64] = &[2_000, 100];
const KIND_AT_A_SIZE: &[u64] = &[40];
const TWO_SITUATIONS: &[u64] = &[10];

/// Large cases are slow to run, so they are kept for the solvers that few small ones reject.
const SMALL_SIZE: u64 = 150;
const FEW_REJECTIONS: usize = 30;

/// A mutant is first tried on one small case in this many.
const PROBE_STRIDE: usize = 23;
/// Any set rejects a mutant that fails on more than one case in this many.
const EASY_ONE_IN: usize = 6;

/// A third of the mutants take no part in the choice, so that they can measure it.
pub fn is_held_out(mutant: &SolverEntry) -> bool {
    Sha256::digest(&mutant.name)[0].is_multiple_of(3)
}

/// `pool` is in order of size.
pub fn of(problem: &Problem, mutants: &[SolverEntry], pool: &[Candidate]) -> Result<Vec<Goal>> {
    let small = pool.partition_point(|candidate| candidate.case.rank().size <= SMALL_SIZE);
    let goal = |entry: &SolverEntry, worth: &'static [u64]| {
        let mut met_by = rejecting(problem, entry, pool, 0..small)?;
        if met_by.len() < FEW_REJECTIONS {
            met_by.extend(rejecting(problem, entry, pool, small..pool.len())?);
        }
        Ok(Some(Goal { worth, met_by }))
    };
    let of_mutant = |mutant: &SolverEntry| {
        let probe = rejecting(problem, mutant, pool, (0..small).step_by(PROBE_STRIDE))?;
        let is_easy = probe.len() * PROBE_STRIDE * EASY_ONE_IN > small;
        if is_easy { Ok(None) } else { goal(mutant, MUTANT) }
    };
    let named = problem.solvers.par_iter().filter(|entry| entry.role == Role::Faulty).map(|entry| goal(entry, FAULTY));
    let goals = named.chain(mutants.par_iter().map(of_mutant)).filter_map(Result::transpose);
    let mut goals: Vec<Goal> = goals.collect::<Result<_>>()?;
    goals.extend(of_variety(problem, pool));
    Ok(goals)
}

fn rejecting(
    problem: &Problem,
    entry: &SolverEntry,
    pool: &[Candidate],
    places: impl Iterator<Item = usize>,
) -> Result<Vec<usize>> {
    let subject = Subject { problem, solver: &*entry.solver };
    let rejects = |place: usize| {
        interrupt::check()?;
        let Candidate { case, expected, .. } = &pool[place];
        let trial = subject.trial_against(case.clone(), expected.clone(), Mode::Warm)?;
        Ok(trial.fault.map(|_| place))
    };
    places.filter_map(|place| rejects(place).transpose()).collect()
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
    let mut cases: HashMap<Variety<'_>, Vec<usize>> = HashMap::new();
    for (place, Candidate { id, case, situations, .. }) in pool.iter().enumerate() {
        let size = borders.partition_point(|&border| border < case.rank().size);
        let mut meet = |variety| {
            let met_by = cases.entry(variety).or_default();
            met_by.extend((met_by.last() != Some(&place)).then_some(place));
        };
        problem
            .features
            .iter()
            .flat_map(|features| features.details_of(case))
            .for_each(|detail| meet(Variety::Detail(detail)));
        meet(Variety::Family(&id.family));
        meet(Variety::KindAtASize(&id.family, size));
        for (earlier, situation) in situations.iter().enumerate() {
            meet(Variety::Situation(situation));
            meet(Variety::KindAtASize(situation, size));
            situations[..earlier].iter().for_each(|other| meet(Variety::TwoSituations(other, situation)));
        }
    }
    let worth = |variety: Variety<'_>| match variety {
        Variety::Situation(_) => SITUATION,
        Variety::Detail(_) => DETAIL,
        Variety::Family(_) => FAMILY,
        Variety::KindAtASize(..) => KIND_AT_A_SIZE,
        Variety::TwoSituations(..) => TWO_SITUATIONS,
    };
    cases.into_iter().map(|(variety, met_by)| Goal { worth: worth(variety), met_by }).collect()
}

/// Cuts the range of sizes into four classes, each the same factor wide.
fn size_borders(pool: &[Candidate]) -> [u64; 3] {
    let sizes = pool.iter().map(|candidate| candidate.case.rank().size);
    let (least, most) = (sizes.clone().min().unwrap_or(1).max(1), sizes.max().unwrap_or(1));
    let between = |low: u64, high: u64| low.saturating_mul(high).isqrt();
    let middle = between(least, most);
    [between(least, middle), middle, between(middle, most)]
}
