//! Chooses judge data by evidence: from a large pool of generated cases, a few that reject all that is known to be wrong.

mod by_programs;
mod cover;
mod in_process;

use crate::model::{Case, CaseId, Result};
use crate::problem::Problem;
pub use by_programs::Chooser;
pub use cover::Capacity;

/// Cases that share a name and a purpose.
pub struct Chosen {
    pub name: String,
    pub purpose: String,
    pub cases: Vec<(CaseId, Case)>,
}

/// A family at a time. They depend on the arguments alone.
pub fn by_features(problem: &Problem, seed: u64, capacity: Capacity) -> Result<Vec<Chosen>> {
    let (families, ids) = (problem.families(), in_process::choose(problem, seed, capacity)?);
    let of_family = |ids: &[CaseId]| {
        let family = families.iter().find(|family| family.name == ids[0].family).expect("it was drawn from one");
        let cases = ids.iter().map(|id| Ok((id.clone(), problem.case(id)?))).collect::<Result<_>>()?;
        Ok(Chosen { name: family.name.clone(), purpose: family.description.clone(), cases })
    };
    ids.chunk_by(|a, b| a.family == b.family).map(of_family).collect()
}
