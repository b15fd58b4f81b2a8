//! Chooses tests for a built-in problem, whose solvers take microseconds. Each solver runs on a large pool, so that the
//! set rejects it several times, reaches every situation, and is as varied as possible.

mod goals;
mod pool;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use super::cover::{self, Capacity};
use crate::model::{CaseId, Output, Result};
use crate::problem::Problem;
use crate::support::files;
use pool::Candidate;

/// Chooses the cases and groups them by family. Small cases and families come first, so that a judge shows a small
/// failure if it can.
pub fn choose(problem: &Problem, seed: u64, capacity: Capacity) -> Result<Vec<CaseId>> {
    let mut mutants = (problem.mutants)();
    mutants.retain(|mutant| !goals::is_held_out(mutant));
    let pool = pool::gather(problem, seed)?;
    let answers: Vec<Output> = pool.par_iter().map(|it| problem.answers.answer(&it.case)).collect::<Result<_>>()?;
    let goals = goals::of(problem, &mutants, &pool, &answers)?;
    let hashes = Vec::from_iter(answers.iter().map(|answer| files::hash(&answer.bytes())));
    let bytes = pool.iter().zip(&answers).map(|(it, answer)| (it.case.text().len() + answer.bytes().len()) as u64);
    let picked = cover::pick(&goals, &hashes, &Vec::from_iter(bytes), capacity);
    let mut picked: Vec<&Candidate> = picked.iter().map(|&index| &pool[index]).collect();
    picked.sort_by_key(|candidate| candidate.case.rank());
    let mut ids: Vec<CaseId> = picked.iter().map(|candidate| candidate.id.clone()).collect();
    ids.sort_by_cached_key(|id| picked.iter().rposition(|candidate| candidate.id.family == id.family));
    Ok(ids)
}
