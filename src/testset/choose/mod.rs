//! Chooses judge data. From a large pool of generated cases, it picks a few that reject everything known to be wrong.

mod by_programs;
mod cover;
mod in_process;

use crate::model::{Case, CaseId, Result};
use crate::problem::Problem;
pub use by_programs::by_programs;
pub use cover::Capacity;

/// A first choice fills `target`. What later turns out to be needed may take the set up to `ceiling`.
#[derive(Clone, Copy)]
pub struct Limits {
    pub target: Capacity,
    pub ceiling: Capacity,
}

/// A group of chosen cases that share a name and a purpose.
pub struct Chosen {
    pub name: String,
    pub purpose: String,
    pub cases: Vec<(CaseId, Case)>,
}

/// Chooses the tests of a built-in problem, as one group for each family. The same arguments always give the same
/// tests.
pub fn by_features(problem: &Problem, seed: u64, capacity: Capacity) -> Result<Vec<Chosen>> {
    let (families, ids) = (problem.families(), in_process::choose(problem, seed, capacity)?);
    let of_family = |ids: &[CaseId]| {
        let family = families.iter().find(|family| family.name == ids[0].family).expect("it was drawn from one");
        let cases = ids.iter().map(|id| Ok((id.clone(), problem.case(id)?))).collect::<Result<_>>()?;
        Ok(Chosen { name: family.name.clone(), purpose: family.description.clone(), cases })
    };
    ids.chunk_by(|a, b| a.family == b.family).map(of_family).collect()
}
