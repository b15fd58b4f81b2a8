//! The corridor problem: hide every student from the teachers with exactly three obstacles.

mod details;
mod enumerate;
mod explain;
mod faulty;
mod generate;
mod grid;
mod optimized;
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

    fn varied_mutations() -> Vec<Self::Mutation> {
        faulty::varied()
    }

    fn parse(text: &str) -> Result<Self, InputError> {
        grid::parse(text)
    }

    fn shape(&self) -> Shape {
        Shape::square(self.side)
    }

    fn reference(&self) -> Output {
        answer(reference::can_hide(self))
    }

    fn optimized(&self) -> Output {
        answer(optimized::can_hide(self))
    }

    fn solve_with(&self, mutation: Self::Mutation) -> Output {
        faulty::solve(self, mutation)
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

    fn simplify(shrinker: &mut Shrinker<'_, Self>) -> Result<(), Stop> {
        shrink::simplify(shrinker)
    }

    fn slots(shape: Shape) -> Option<u64> {
        enumerate::slots(shape)
    }

    fn enumerated(shape: Shape, slot: u64) -> Option<Self> {
        enumerate::corridor_at(shape.rows, slot)
    }

    fn draw(&self) -> Drawing {
        explain::draw(self)
    }

    fn situations(&self) -> Vec<(&'static str, bool)> {
        situations::of(self)
    }

    fn details(&self) -> Vec<Detail> {
        details::of(self)
    }
}
