//! Makes inputs from a spec, and keeps those that the validators accept. The same arguments always give the same input.

use std::sync::Arc;

use super::sources::Sources;
use crate::model::{Blueprint, Case, CaseId, CaseSummary, Design, DesignSpace, DesignedCase, Provenance, Result};
use crate::problem::{Designs, Input};
use crate::spec::{Drawn, Family, InputSpec, Int};
use crate::support::random::{Key, Random};

pub const HARD_FAMILY: &str = "hard";
/// A climb gives up after this many designs without progress for each known worst case and each option of a choice.
const PATIENCE: u64 = 4;
/// How many inputs are made for one case, until the validators accept one.
const TRIES_IF_SMALL: usize = 12;
const TRIES_IF_LARGE: usize = 3;
/// A larger input is not made again, since a slow validator would only run out of time on the next one too.
const MAX_RETRIED_BYTES: usize = 2 << 20;
const SMALL_CAP: usize = 100;
/// If the validators refuse every try, an input with counts up to `SEED_CAP` is sought, and lifted this many times.
const LIFTS: usize = 8;
const SEED_CAP: usize = 4;

/// A family of a spec, and the cap on the counts in its inputs.
pub type FamilyAndCap = (Family, Option<usize>);
pub struct DrawnInput {
    pub input: Input,
    /// The greatest magnitude of each name in the spec, followed by the input's length in bytes.
    pub extent: Vec<Int>,
}

/// `cap` is the greatest value of each count. `None` leaves the spec's own bounds.
pub fn is_small_cap(cap: Option<usize>) -> bool {
    cap.is_some_and(|cap| cap <= SMALL_CAP)
}

impl Sources {
    pub fn drawn(&self, spec: &InputSpec, recipe: FamilyAndCap, seed: u64, index: u64) -> Result<Option<DrawnInput>> {
        let (family, cap) = recipe;
        let mut random = Key::new(&format!("spec {} {} {seed}", family.name(), cap.unwrap_or(0))).stream(index);
        for _ in 0..if is_small_cap(cap) { TRIES_IF_SMALL } else { TRIES_IF_LARGE } {
            let Some(drawn) = spec.generate(family, cap, &mut random) else { return Ok(None) };
            let is_last = drawn.text.len() > MAX_RETRIED_BYTES;
            let accepted = self.accepted(spec, drawn)?;
            if accepted.is_some() || is_last {
                return Ok(accepted);
            }
        }
        match cap.filter(|_| is_small_cap(cap) && self.spec_provenance() == Some(Provenance::Spec)) {
            Some(cap) if family != Family::Tiny => self.lifted(spec, cap.min(SEED_CAP), &mut random),
            _ => Ok(None),
        }
    }

    /// A rule that is rarely met by chance is met mostly by tiny values. So that it does not keep all inputs tiny, this
    /// finds one such input and raises its values for as long as the validators agree.
    fn lifted(&self, spec: &InputSpec, cap: usize, random: &mut Random) -> Result<Option<DrawnInput>> {
        let (mut best, mut found) = (None, None);
        for _ in 0..TRIES_IF_SMALL {
            let Some(tiny) = spec.generate(Family::Tiny, Some(cap), random) else { break };
            if self.accepted(spec, tiny.clone())?.is_some() {
                best = Some(tiny);
                break;
            }
        }
        for _ in 0..LIFTS {
            let Some(larger) = best.as_ref().and_then(|best| spec.lifted(best, random)) else { continue };
            if let Some(accepted) = self.accepted(spec, larger.clone())? {
                (best, found) = (Some(larger), Some(accepted));
            }
        }
        Ok(found)
    }

    pub fn designed(&self, spec: &InputSpec, blueprint: &Blueprint) -> Result<Option<(DrawnInput, CaseSummary)>> {
        let mut random = Key::new(&format!("spec {HARD_FAMILY} {}", blueprint.seed)).stream(0);
        let Some((drawn, summary)) = spec.designed(&blueprint.design, blueprint.size, &mut random) else {
            return Ok(None);
        };
        let Some(mut drawn) = self.accepted(spec, drawn)? else { return Ok(None) };
        drawn.input.shape = Some(summary.line.clone());
        Ok(Some((drawn, summary)))
    }

    /// Gives a text that the spec made as an input, or `None` if a validator refuses it.
    pub fn accepted(&self, spec: &InputSpec, Drawn { text, mut extent }: Drawn) -> Result<Option<DrawnInput>> {
        extent.push(text.len() as Int);
        let source = format!("an input from {}", spec.spec.file());
        let input = Input {
            magnitudes: spec.magnitudes(&extent),
            ..Input::new(text, source, self.spec_provenance().unwrap_or_default())
        };
        Ok(self.refusals.filter(&self.validators, input)?.map(|input| DrawnInput { input, extent }))
    }
}

/// The designs of a problem's spec, or of one subtask's.
pub struct SpecDesigns {
    pub sources: Arc<Sources>,
    pub subtask: Option<String>,
}

impl SpecDesigns {
    fn spec(&self) -> Option<&InputSpec> {
        self.sources.spec_for(self.subtask.as_deref())
    }
}

impl Designs for SpecDesigns {
    fn space(&self) -> Option<DesignSpace> {
        let spec = self.spec()?;
        let (options, worst_cases) = (spec.design_options(), spec.worst_cases());
        let patience = PATIENCE * (worst_cases + options.iter().map(|&count| u64::from(count)).sum::<u64>());
        Some(DesignSpace { options, largest_size: spec.largest_size(), worst_cases, patience })
    }

    fn opening(&self, ordinal: u64) -> Design {
        self.spec().map(|spec| spec.opening(ordinal)).unwrap_or_default()
    }

    fn are_repeatable(&self) -> bool {
        self.sources.are_repeatable()
    }

    fn make(&self, blueprint: &Blueprint) -> Result<Option<DesignedCase>> {
        let Some(spec) = self.spec() else { return Ok(None) };
        let Some((DrawnInput { input, .. }, summary)) = self.sources.designed(spec, blueprint)? else {
            return Ok(None);
        };
        let Blueprint { design, size, seed } = blueprint.clone();
        let id = CaseId { design, max_size: size, seed, ..self.sources.case_id(HARD_FAMILY, spec.version) };
        Ok(Some(DesignedCase { case: Case::new(input).made_to(blueprint.clone()), id, summary }))
    }
}
