//! A spec's designs, as far as the validator lets them through.

use super::Input;
use super::sources::Sources;
use crate::model::{Blueprint, Case, CaseId, Design, Portrait, Result, Space, Specimen};
use crate::problem::Designs;
use crate::spec::{InputSpec, Int};
use crate::support::random::Key;

pub const HARD_FAMILY: &str = "hard";
/// For each known worst case, and for each option of a choice.
const PATIENCE: u64 = 4;

impl Sources {
    /// A pure function of its arguments. With its extent.
    pub fn designed(&self, spec: &InputSpec, blueprint: &Blueprint) -> Result<Option<(Input, Vec<Int>, Portrait)>> {
        let mut random = Key::new(&format!("spec {HARD_FAMILY} {}", blueprint.seed)).stream(0);
        let Some((drawn, portrait)) = spec.designed(&blueprint.design, blueprint.size, &mut random) else {
            return Ok(None);
        };
        Ok(self
            .accepted(spec, drawn)?
            .map(|(input, extent)| (Input { shape: Some(portrait.line.clone()), ..input }, extent, portrait)))
    }
}

impl Designs for Sources {
    fn space(&self) -> Option<Space> {
        let spec = self.spec()?;
        let (options, worst_cases) = (spec.design_options(), spec.worst_cases());
        let patience = PATIENCE * (worst_cases + options.iter().map(|&count| u64::from(count)).sum::<u64>());
        Some(Space {
            options,
            largest_size: spec.largest_size(),
            worst_cases,
            patience,
            needs_answers: self.is_drafted(),
        })
    }

    fn opening(&self, ordinal: u64) -> Design {
        self.spec().map(|spec| spec.opening(ordinal)).unwrap_or_default()
    }

    fn make(&self, blueprint: &Blueprint) -> Result<Option<Specimen>> {
        let Some(spec) = self.spec() else { return Ok(None) };
        let Some((input, _, portrait)) = self.designed(spec, blueprint)? else { return Ok(None) };
        let id = CaseId {
            problem: self.shared.description.recipe.clone(),
            family: HARD_FAMILY.to_owned(),
            version: spec.version,
            design: blueprint.design.clone(),
            max_size: blueprint.size,
            seed: blueprint.seed,
            index: 0,
        };
        Ok(Some(Specimen { case: Case::new(input).made_to(blueprint.clone()), id, portrait }))
    }
}
