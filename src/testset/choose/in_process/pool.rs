//! Generates the cases to choose from. It keeps many small ones, and large ones only while they add something new.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use crate::model::{Case, CaseId, Result, SAMPLE_FAMILY, Selection};
use crate::problem::Problem;
use crate::support::interrupt;

const DRAWS_PER_FAMILY: u64 = 1_500;

/// Cases of one size class join the pool until those of their family, and those in each of their
/// situations, hold about this many cells. Large cases are slow to run hundreds of mutants on.
const CELLS_PER_KIND: u64 = 4_000;
const MIN_PER_KIND: u64 = 2;

#[derive(Clone)]
pub struct Candidate {
    pub id: CaseId,
    pub case: Case,
    pub situations: Vec<&'static str>,
}

/// Returns the pool sorted by size. It holds no sample and no input twice.
pub fn gather(problem: &Problem, seed: u64) -> Result<Vec<Candidate>> {
    let mut families: Vec<String> = problem.families().into_iter().map(|family| family.name).collect();
    families.sort_by_key(|name| name != SAMPLE_FAMILY);
    let by_family = families.iter().map(|name| draw(problem, seed, name));
    let mut by_family: Vec<Vec<Candidate>> = by_family.collect::<Result<_>>()?;
    let mut texts: HashSet<Vec<u8>> = HashSet::new();
    if families.first().is_some_and(|name| name == SAMPLE_FAMILY) {
        texts.extend(by_family.remove(0).iter().map(|sample| sample.case.text()));
    }
    // Sorting by index interleaves the families, so that no family fills a situation's quota alone.
    let mut drawn: Vec<Candidate> = by_family.into_iter().flatten().collect();
    drawn.sort_by_key(|drawn| drawn.id.index);
    let mut counts: HashMap<(u32, &str), u64> = HashMap::new();
    let mut admitted: Vec<Candidate> = Vec::new();
    for drawn in &drawn {
        let size = drawn.case.rank().size.max(1);
        let kinds = drawn.situations.iter().copied().chain([&*drawn.id.family]).map(|kind| (size_class(size), kind));
        let quota = (CELLS_PER_KIND / size).max(MIN_PER_KIND);
        let is_wanted = kinds.clone().any(|kind| counts.get(&kind).is_none_or(|&count| count < quota));
        if is_wanted && texts.insert(drawn.case.text()) {
            kinds.for_each(|kind| *counts.entry(kind).or_default() += 1);
            admitted.push(drawn.clone());
        }
    }
    admitted.sort_by_key(|drawn| drawn.case.rank().size);
    Ok(admitted)
}

/// Returns the class of a size. Each class is twice as large as the last at first, and later four times.
fn size_class(size: u64) -> u32 {
    size.ilog2().min(4 + size.ilog2() / 2)
}

fn draw(problem: &Problem, seed: u64, family: &str) -> Result<Vec<Candidate>> {
    let stream = problem.stream(&Selection { seed, family: Some(family.to_owned()), ..Selection::default() })?;
    let one = |index: u64| {
        interrupt::check()?;
        let case = stream.case(index)?;
        Ok(case.map(|case| Candidate { id: stream.id(index), situations: problem.situations_of(&case), case }))
    };
    let end = stream.end().unwrap_or(u64::MAX).min(DRAWS_PER_FAMILY);
    (0..end).into_par_iter().filter_map(|index| one(index).transpose()).collect()
}
