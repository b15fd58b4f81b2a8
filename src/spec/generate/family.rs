//! Defines the families of random inputs that case ids name.

use crate::spec::expr::Int;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Tiny,
    Mixed,
    Bounds,
    Special,
    Lopsided,
    Largest,
    Uniform,
}

#[derive(Clone)]
pub struct Drawn {
    pub text: Vec<u8>,
    /// For each name, this holds the greatest absolute value that it has in the text.
    pub extent: Vec<Int>,
}

impl Family {
    pub const ALL: [Self; 7] =
        [Self::Tiny, Self::Mixed, Self::Bounds, Self::Special, Self::Lopsided, Self::Largest, Self::Uniform];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|family| family.name() == name)
    }

    /// Returns the name in case ids. It also seeds the family's inputs, so it must never change.
    pub fn name(self) -> String {
        String::from(match self {
            Self::Tiny => "tiny",
            Self::Mixed => "mixed",
            Self::Bounds => "bounds",
            Self::Special => "special",
            Self::Lopsided => "lopsided",
            Self::Largest => "largest",
            Self::Uniform => "uniform",
        })
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Tiny => "a few small values, which often coincide",
            Self::Mixed => "a size, a range and a shape drawn for each name",
            Self::Bounds => "values and counts at their bounds",
            Self::Special => "powers, squares, primes, and sums of other values",
            Self::Lopsided => "one count large, and the others small",
            Self::Largest => "counts as large as the other values allow, often in one huge test",
            Self::Uniform => "every count and value uniform in its range",
        }
    }
}
