//! The corridor problem: hide every student from the teachers with exactly three obstacles.

mod details;
mod enumerate;
mod explain;
mod faulty;
mod generate;
mod grid;
mod reference;
mod shrink;
mod sight;
mod situations;

use std::time::Duration;

use super::{Builtin, Family, Faulty, Mix, Shape, Shrinker};
use crate::model::{Detail, Drawing, InputError, Limits, Output, Stop};

pub use grid::Corridor;

fn answer(can_hide: bool) -> Output {
    Output::Word(if can_hide { "YES" } else { "NO" })
}

impl Builtin for Corridor {
    const NAME: &'static str = "corridor";
    const SUMMARY: &'static str = "hide every student from the teachers with three obstacles";
    const LIMITS: Limits = Limits { time: Duration::from_secs(2), memory_bytes: 256 << 20 };
    const MIN_SIZE: usize = grid::MIN_SIDE;
    const MAX_SIZE: usize = grid::MAX_SIDE;
    const SAMPLES: &'static [&'static str] =
        &[include_str!("../../../gen/corridor/sample-1.in"), include_str!("../../../gen/corridor/sample-2.in")];
    const FAMILIES: &'static [Family<Self>] = generate::FAMILIES;
    const MIX: Mix = generate::MIX;

    type Mutation = faulty::Mutation;
    const FAULTY: &'static [Faulty<Self::Mutation>] = faulty::NAMED;
    const VARIED_MUTATIONS: fn() -> Vec<Self::Mutation> = faulty::varied;
    const SOLVE_WITH: fn(&Self, Self::Mutation) -> Output = faulty::solve;

    const PARSE: fn(&str) -> Result<Self, InputError> = grid::parse;
    const SIMPLIFY: fn(&mut Shrinker<'_, Self>) -> Result<(), Stop> = shrink::simplify;
    const SLOTS: fn(Shape) -> Option<u64> = enumerate::slots;
    const ENUMERATED: fn(Shape, u64) -> Option<Self> = enumerate::corridor_at;
    const DRAW: fn(&Self) -> Drawing = explain::draw;
    const SITUATIONS: fn(&Self) -> Vec<(&'static str, bool)> = situations::of;
    const DETAILS: fn(&Self) -> Vec<Detail> = details::of;

    fn shape(&self) -> Shape {
        Shape::square(self.side)
    }

    fn reference(&self) -> Output {
        answer(reference::can_hide(self))
    }

    /// Looks for at most three cells that hit every sight line. Fewer are enough, since a spare obstacle does no harm.
    fn optimized(&self) -> Output {
        answer(!sight::has_neighbours(self) && sight::Sight::of(self).block_with(grid::OBSTACLES).is_some())
    }

    fn mistake(_: &Output, actual: &Output) -> &'static str {
        if actual.same_tokens(&answer(true)) {
            "says YES where no placement works"
        } else if actual.same_tokens(&answer(false)) {
            "misses a placement that works"
        } else {
            "prints neither YES nor NO"
        }
    }
}
