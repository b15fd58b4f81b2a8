//! A built-in problem's designs: a family, and which of its first cases.

use super::parts::Typed;
use super::{Builtin, Family, mix};
use crate::model::{Blueprint, Case, CaseSummary, Design, DesignSpace, DesignedCase, Result};
use crate::problem::Designs;

const VARIANTS: u8 = 8;

/// Those in the mix, which leaves out the samples and older versions.
fn families<C: Builtin>() -> Vec<&'static Family<C>> {
    C::FAMILIES.iter().filter(|family| family.weight > 0).collect()
}

impl<C: Builtin> Designs for Typed<C> {
    fn space(&self) -> Option<DesignSpace> {
        let count = families::<C>().len() as u8;
        let (worst_cases, patience) = (count.into(), 2 * u64::from(count));
        Some(DesignSpace { options: vec![count, VARIANTS], largest_size: C::MAX_SIZE, worst_cases, patience })
    }

    fn opening(&self, ordinal: u64) -> Design {
        let count = families::<C>().len() as u64;
        Design(vec![(ordinal % count) as u8, (ordinal / count % u64::from(VARIANTS)) as u8])
    }

    fn make(&self, blueprint @ Blueprint { design, size, seed }: &Blueprint) -> Result<Option<DesignedCase>> {
        let family = families::<C>()[design.choice(0)];
        let id = family.id(family.min_size.max(*size), *seed, design.choice(1) as u64);
        let case = Case::new(mix::case_of::<C>(&id)?).made_to(blueprint.clone());
        let line = format!("{}; {}", case.size_label(), family.description);
        let summary = CaseSummary { line, scale: ("cells".to_owned(), case.rank().size) };
        Ok(Some(DesignedCase { case, id, summary }))
    }
}
