//! Defines the trait that a built-in problem implements, and the parts that all such problems share.

pub mod castle;
pub mod corridor;
mod designs;
mod embedded;
mod exhaustive;
pub mod grid_text;
mod in_process;
mod mix;
mod parts;
mod smaller;
#[cfg(test)]
pub mod tests;

use std::fmt::Debug;
use std::marker::PhantomData;

use crate::model::{Attempts, Case, CaseData, Detail, Drawing, InputError, Limits, Output, Stop};
use crate::support::random::{Key, Random};

pub use parts::problem;

/// A built-in problem's case type implements this trait, and `problem` makes a `Problem` from it.
pub trait Builtin: CaseData + Clone {
    const NAME: &'static str;
    const SUMMARY: &'static str;
    const LIMITS: Limits;
    /// The least length of a side of the grid. `MAX_SIZE` is the greatest.
    const MIN_SIZE: usize;
    const MAX_SIZE: usize;
    const SAMPLES: &'static [&'static str];
    const FAMILIES: &'static [Family<Self>];
    const MIX: Mix;

    /// Describes one mistake that a simulated solver can make.
    type Mutation: Copy + Debug + PartialEq + Send + Sync + 'static;
    const FAULTY: &'static [Faulty<Self::Mutation>];
    /// Lists the mutants, which are all the mutations with their parameters varied.
    const VARIED_MUTATIONS: fn() -> Vec<Self::Mutation>;
    const SOLVE_WITH: fn(&Self, Self::Mutation) -> Output;

    const PARSE: fn(&str) -> Result<Self, InputError>;
    const SIMPLIFY: fn(&mut Shrinker<'_, Self>) -> Result<(), Stop>;
    /// Returns how many slots the enumeration of a shape has. That is 0 if the problem has no such shape, and `None` if
    /// the number needs over 64 bits.
    const SLOTS: fn(Shape) -> Option<u64>;
    /// Returns the case in a slot of the enumeration, or `None` if the slot holds no valid case.
    const ENUMERATED: fn(Shape, u64) -> Option<Self>;
    const DRAW: fn(&Self) -> Drawing;
    /// Lists every situation that tests should reach, always in the same order, with whether this case is in it.
    const SITUATIONS: fn(&Self) -> Vec<(&'static str, bool)>;
    const DETAILS: fn(&Self) -> Vec<Detail>;

    fn shape(&self) -> Shape;

    fn reference(&self) -> Output;
    fn optimized(&self) -> Output;
    /// Names the way in which `actual` differs from `expected`.
    fn mistake(expected: &Output, actual: &Output) -> &'static str;

    /// Returns further cases on this grid, which the enumeration leaves out but which could fail as `failing` does.
    fn on_same_grid(&self, _failing: &Self) -> Vec<Self> {
        Vec::new()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub rows: usize,
    pub columns: usize,
}

impl Shape {
    pub fn square(side: usize) -> Self {
        Self { rows: side, columns: side }
    }

    pub fn cells(self) -> usize {
        self.rows * self.columns
    }
}

/// A named generator. Its output is frozen: to change it, add an entry with a higher version.
pub struct Family<C> {
    pub name: &'static str,
    pub version: u32,
    pub description: &'static str,
    pub min_size: usize,
    /// The family's relative share of the default stream of cases.
    pub weight: u32,
    pub generate: fn(&mut Draw) -> C,
}

impl<C> Family<C> {
    /// Makes version 1 of a family.
    pub const fn new(
        name: &'static str,
        weight: u32,
        min_size: usize,
        generate: fn(&mut Draw) -> C,
        description: &'static str,
    ) -> Self {
        Self { name, version: 1, description, min_size, weight, generate }
    }
}

/// Holds all that a generator may use to make one case, so that the case can be rebuilt from its id.
pub struct Draw {
    pub random: Random,
    pub max_size: usize,
    pub index: u64,
    key: Key,
}

impl Draw {
    /// Gives each run of `length` consecutive indices the same random stream, and returns this case's position in its
    /// run.
    pub fn share_among(&mut self, length: u64) -> usize {
        self.random = self.key.stream(self.index / length);
        (self.index % length) as usize
    }
}

/// Maps a stream's indices to families and size caps. Any change to it, or to a family's weight,
/// needs a new version.
pub struct Mix {
    pub version: u32,
    /// The families and size caps that follow the samples.
    pub opening: &'static [(&'static str, usize)],
    /// Size caps with their weights, for the rest of the stream.
    pub sizes: &'static [(usize, u32)],
}

/// A faulty solver's name, its mutation and its description.
pub type Faulty<M> = (&'static str, M, &'static str);

/// Wraps `Attempts`, so that a problem's shrinking code can work with its own case type.
pub struct Shrinker<'a, C> {
    attempts: &'a mut dyn Attempts,
    case_type: PhantomData<C>,
}

impl<C: Builtin> Shrinker<'_, C> {
    pub fn best(&self) -> C {
        self.attempts.best().data::<C>().clone()
    }

    pub fn attempt(&mut self, candidate: C) -> Result<bool, Stop> {
        self.attempts.attempt(Case::new(candidate))
    }

    /// Tries candidates until one is adopted, and returns whether one was.
    pub fn attempt_any(&mut self, candidates: impl IntoIterator<Item = C>) -> Result<bool, Stop> {
        for candidate in candidates {
            if self.attempt(candidate)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
