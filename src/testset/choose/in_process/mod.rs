//! For a problem with insight, whose solvers cost microseconds: each is tried on a large pool, so that the set rejects
//! it several times over, reaches every situation, and varies as much as it can.

mod goals;
mod pool;
#[cfg(test)]
mod tests;

use super::cover::{self, Capacity};
use crate::model::{CaseId, Result};
use crate::problem::Problem;
use pool::Candidate;

/// Small cases come first, in each family and among them, so that a judge shows a small failure if it can.
pub fn choose(problem: &Problem, seed: u64, capacity: Capacity) -> Result<Vec<CaseId>> {
    let mut mutants = (problem.mutants)();
    mutants.retain(|mutant| !goals::is_held_out(mutant));
    let pool = pool::gather(problem, seed)?;
    let goals = goals::of(problem, &mutants, &pool)?;
    let answers: Vec<usize> = pool.iter().map(|candidate| candidate.answer_number).collect();
    let bytes: Vec<u64> =
        pool.iter().map(|candidate| (candidate.case.text().len() + candidate.expected.bytes().len()) as u64).collect();
    let mut picked: Vec<&Candidate> =
        cover::pick(&goals, &answers, &bytes, capacity).iter().map(|&at| &pool[at]).collect();
    picked.sort_by_key(|candidate| candidate.case.rank());
    let mut ids: Vec<CaseId> = picked.iter().map(|candidate| candidate.id.clone()).collect();
    ids.sort_by_cached_key(|id| picked.iter().rposition(|candidate| candidate.id.family == id.family));
    Ok(ids)
}
