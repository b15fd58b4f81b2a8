//! What a built-in problem implements, in its own types, and the parts that all of them share.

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

/// Implemented by a problem's case type. `problem` makes the parts of a `Problem` from it.
pub trait Builtin: CaseData + Clone {
    const NAME: &'static str;
    const SUMMARY: &'static str;
    const LIMITS: Limits;
    /// The least and the greatest length of a side.
    const MIN_SIZE: usize;
    const MAX_SIZE: usize;
    const SAMPLES: &'static [&'static str];
    const FAMILIES: &'static [Family<Self>];
    const MIX: Mix;

    /// One way to get the problem wrong.
    type Mutation: Copy + Debug + PartialEq + Send + Sync + 'static;
    const FAULTY: &'static [Faulty<Self::Mutation>];
    /// Every mutation, with its parameters varied.
    fn varied_mutations() -> Vec<Self::Mutation>;

    fn parse(text: &str) -> Result<Self, InputError>;
    fn shape(&self) -> Shape;

    fn reference(&self) -> Output;
    fn optimized(&self) -> Output;
    fn solve_with(&self, mutation: Self::Mutation) -> Output;
    /// Names the way in which `actual` differs from `expected`.
    fn mistake(expected: &Output, actual: &Output) -> &'static str;

    fn simplify(shrinker: &mut Shrinker<'_, Self>) -> Result<(), Stop>;

    /// How many slots the enumeration of a shape has: 0 if the problem has no such shape, and
    /// `None` if they cannot be counted in 64 bits.
    fn slots(shape: Shape) -> Option<u64>;
    /// `None` for a slot that holds no valid case.
    fn enumerated(shape: Shape, slot: u64) -> Option<Self>;
    /// Further cases on this grid, which the enumeration leaves out but could fail as `failing` does.
    fn on_same_grid(&self, _failing: &Self) -> Vec<Self> {
        Vec::new()
    }

    fn draw(&self) -> Drawing;
    /// Every situation, always in the same order, and whether this case is in it.
    fn situations(&self) -> Vec<(&'static str, bool)>;
    fn details(&self) -> Vec<Detail>;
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
    /// Its share of the mix.
    pub weight: u32,
    pub generate: fn(&mut Draw) -> C,
}

impl<C> Family<C> {
    /// A family's first version.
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

/// All that a generated case may depend on.
pub struct Draw {
    pub random: Random,
    pub max_size: usize,
    pub index: u64,
    key: Key,
}

impl Draw {
    /// Makes each run of `length` indices draw alike, and gives this one's place in its run.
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

pub struct Faulty<S> {
    pub name: &'static str,
    pub description: &'static str,
    pub mutation: S,
}

impl<S> Faulty<S> {
    pub const fn new(name: &'static str, mutation: S, description: &'static str) -> Self {
        Self { name, description, mutation }
    }
}

/// `Attempts` in a problem's own type.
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

    /// Stops at the first candidate that is adopted.
    pub fn attempt_any(&mut self, candidates: impl IntoIterator<Item = C>) -> Result<bool, Stop> {
        for candidate in candidates {
            if self.attempt(candidate)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
