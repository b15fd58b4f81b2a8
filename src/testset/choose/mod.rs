//! Chooses judge data by evidence: from a large pool of generated cases, a few that reject every
//! faulty solver several times over, reach every situation, and differ as much as they can.

mod cover;
mod goals;
mod pool;
#[cfg(test)]
mod tests;

use crate::model::{Case, CaseId, FamilyInfo, Result, Selection};
use crate::problem::Problem;
use pool::Candidate;

/// A generator with few inputs to give repeats itself.
const MOST_REPEATS: usize = 200;

/// Takes a case into the set, unless it is there already.
pub type Take<'a> = &'a mut dyn FnMut(&FamilyInfo, CaseId, Case) -> Result<bool>;

/// Offers generated cases, a family at a time. They depend on the arguments alone.
pub fn choose(problem: &Problem, seed: u64, most_cases: usize, take: Take<'_>) -> Result<()> {
    // Without insight, a large pool is no better than the set itself, and each case may cost a process.
    if problem.insight.is_none() {
        return in_equal_shares(problem, seed, most_cases, take);
    }
    let families = problem.families();
    for id in by_evidence(problem, seed, most_cases)? {
        let family = families.iter().find(|family| family.name == id.family).expect("it was drawn from one");
        take(family, id.clone(), problem.case(&id)?)?;
    }
    Ok(())
}

fn in_equal_shares(problem: &Problem, seed: u64, mut left: usize, take: Take<'_>) -> Result<()> {
    let families: Vec<FamilyInfo> = problem.families().into_iter().filter(|family| !family.is_fixed).collect();
    if problem.families().is_empty() {
        return problem.stream(&Selection::default()).map(drop);
    }
    for (done, family) in families.iter().enumerate() {
        let stream = problem.stream(&Selection { seed, family: Some(family.name.clone()), ..Selection::default() })?;
        let (for_the_others, mut index, mut repeats) = (left - left.div_ceil(families.len() - done), 0, 0);
        while left > for_the_others && repeats <= MOST_REPEATS {
            let is_new = stream.case(index)?.map_or(Ok(false), |case| take(family, stream.id(index), case))?;
            (index, left, repeats) = (index + 1, left - usize::from(is_new), repeats + usize::from(!is_new));
        }
    }
    Ok(())
}

/// Small cases come first, in each family and among them, so that a judge shows a small failure if it can.
fn by_evidence(problem: &Problem, seed: u64, most_cases: usize) -> Result<Vec<CaseId>> {
    let mut mutants = (problem.mutants)();
    mutants.retain(|mutant| !goals::is_held_out(mutant));
    let pool = pool::gather(problem, seed)?;
    let goals = goals::of(problem, &mutants, &pool)?;
    let answers: Vec<usize> = pool.iter().map(|candidate| candidate.answer_number).collect();
    let mut picked: Vec<&Candidate> = cover::pick(&goals, &answers, most_cases).iter().map(|&at| &pool[at]).collect();
    picked.sort_by_key(|candidate| candidate.case.rank());
    let mut ids: Vec<CaseId> = picked.iter().map(|candidate| candidate.id.clone()).collect();
    ids.sort_by_cached_key(|id| picked.iter().rposition(|candidate| candidate.id.family == id.family));
    Ok(ids)
}
