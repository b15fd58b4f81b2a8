//! Describes one input that exploring has chosen, and makes it.

use std::sync::Arc;

use super::pool::Parent;
use crate::problem::Ask;
use crate::spec::{Dictionary, Drawn, Family, Hints, InputSpec, Int};
use crate::support::random::{Key, Random};

/// The first rung for a value has this many digits.
pub const FIRST_DIGITS: u32 = 2;

pub enum Turn {
    Listed(Drawn),
    Fresh(Family, usize),
    Plain(usize),
    Mutant(Arc<Parent>, usize),
    /// A rung of the ladder with this index, and the names that it raises.
    Values {
        ladder: usize,
        rung: usize,
        names: Vec<usize>,
        is_new: bool,
    },
    /// A shape, and the cap on its counts.
    Scaled(Shape, Option<usize>),
    Colliding(Int),
}

/// A kind of input that can be made at any size.
#[derive(Clone)]
pub struct Shape {
    pub plan: Plan,
    /// With the same seed, each name gets the same distribution at every size.
    pub seed: u64,
}

#[derive(Clone)]
pub enum Plan {
    /// The extreme input, or the known worst case, with this ordinal.
    Extreme(usize),
    WorstCase(u64),
    Random(Family),
    Plain,
    Stretched(Arc<Parent>),
}

impl Shape {
    fn at(&self, spec: &InputSpec, cap: Option<usize>) -> Option<Drawn> {
        let random = &mut Key::new("a shape").stream(self.seed);
        match self.plan {
            Plan::Extreme(ordinal) => spec.extreme(ordinal, cap, random),
            Plan::WorstCase(ordinal) => {
                Some(spec.designed(&spec.opening(ordinal), cap.unwrap_or(usize::MAX), random)?.0)
            }
            Plan::Random(family) => spec.generate(family, cap, random),
            Plan::Plain => spec.plain(cap, random),
            Plan::Stretched(ref parent) => spec.stretched(&parent.tree, cap, random),
        }
    }
}

impl Turn {
    /// A new rung is just above an input that was answered, whatever the failures on much larger ones suggest.
    pub fn ask(&self) -> Ask {
        if let Self::Values { is_new: true, .. } = self { Ask::Always } else { Ask::IfFeasible }
    }

    pub fn is_full_size(&self) -> bool {
        matches!(self, Self::Scaled(_, None) | Self::Colliding(_))
    }

    pub fn inputs(
        &self,
        spec: &InputSpec,
        dictionary: &Dictionary,
        max_size: Option<usize>,
        random: &mut Random,
    ) -> Vec<Drawn> {
        let capped = |cap: usize| cap.min(max_size.unwrap_or(cap));
        Vec::from_iter(match *self {
            Self::Listed(ref drawn) => Some(drawn.clone()),
            Self::Fresh(Family::Largest, cap) => spec.extreme(usize::MAX, Some(capped(cap)), random),
            Self::Fresh(family, cap) => spec.generate(family, Some(capped(cap)), random),
            Self::Plain(cap) => spec.plain(Some(capped(cap)), random),
            Self::Mutant(ref parent, cap) => {
                let mutant =
                    spec.mutant(&parent.tree, Hints { dictionary, answer: parent.answer, cap: capped(cap) }, random);
                mutant.filter(|mutant| max_size.is_none_or(|max| spec.largest_count(&mutant.extent) <= max))
            }
            Self::Values { rung, ref names, .. } => {
                spec.with_digits(names, FIRST_DIGITS + rung as u32, capped(random.between(1, 4)), random)
            }
            Self::Scaled(ref shape, cap) => shape.at(spec, cap.map(capped).or(max_size)),
            Self::Colliding(buckets) => return spec.colliding(buckets, max_size, random),
        })
    }
}
