//! The castle problem: reach the far corner in time, with or without the wall-breaking sword.

mod details;
mod enumerate;
mod explain;
mod faulty;
mod generate;
mod grid;
mod reference;
mod routes;
mod shrink;
mod situations;

use std::time::Duration;

use super::{Builtin, Family, Faulty, Mix, Shape, Shrinker};
use crate::model::{Detail, Drawing, InputError, Limits, Output, Stop};

pub use grid::Castle;

const FAIL: Output = Output::Word("Fail");

impl Builtin for Castle {
    const NAME: &'static str = "castle";
    const SUMMARY: &'static str = "cross a walled grid within T hours; a sword breaks the walls";
    const LIMITS: Limits = Limits { time: Duration::from_secs(1), memory_bytes: 256 << 20 };
    const MIN_SIZE: usize = grid::MIN_SIDE;
    const MAX_SIZE: usize = grid::MAX_SIDE;
    const SAMPLES: &'static [&'static str] =
        &[include_str!("../../../gen/castle/sample-1.in"), include_str!("../../../gen/castle/sample-2.in")];
    const FAMILIES: &'static [Family<Self>] = generate::FAMILIES;
    const MIX: Mix = generate::MIX;

    type Mutation = (faulty::Method, faulty::Mutation);
    const FAULTY: &'static [Faulty<Self::Mutation>] = faulty::NAMED;
    const VARIED_MUTATIONS: fn() -> Vec<Self::Mutation> = faulty::varied;
    const SOLVE_WITH: fn(&Self, Self::Mutation) -> Output = faulty::solve;

    const PARSE: fn(&str) -> Result<Self, InputError> = grid::parse;
    const SIMPLIFY: fn(&mut Shrinker<'_, Self>) -> Result<(), Stop> = shrink::simplify;
    const SLOTS: fn(Shape) -> Option<u64> = enumerate::slots;
    const ENUMERATED: fn(Shape, u64) -> Option<Self> = enumerate::castle_at;
    const DRAW: fn(&Self) -> Drawing = explain::draw;
    const SITUATIONS: fn(&Self) -> Vec<(&'static str, bool)> = situations::of;
    const DETAILS: fn(&Self) -> Vec<Detail> = details::of;

    fn shape(&self) -> Shape {
        Shape { rows: self.rows, columns: self.columns }
    }

    fn reference(&self) -> Output {
        reference::solve(self)
    }

    /// Searches once, ignoring the sword. From the sword, the way to the goal is straight, so it needs no search.
    fn optimized(&self) -> Output {
        let in_time = routes::Routes::of(self).quickest().filter(|&hours| hours <= self.deadline);
        in_time.map_or(FAIL, |hours| Output::Number(hours as i64))
    }

    /// Classifies a wrong answer. `Fail` counts as the slowest answer, so that one bug is not reported as two kinds
    /// depending on T.
    fn mistake(expected: &Output, actual: &Output) -> &'static str {
        let hours = |output: &Output| if output.same_tokens(&FAIL) { Some(i64::MAX) } else { output.number() };
        match hours(actual) {
            None => "prints neither a number nor Fail",
            claimed if claimed < hours(expected) => "claims a better answer than there is",
            _ => "misses the best answer",
        }
    }

    fn on_same_grid(&self, failing: &Self) -> Vec<Self> {
        enumerate::with_other_deadlines(self, failing.deadline)
    }
}
