//! Faulty variants of the reference, which measure how strong a set of tests is.

mod runner;
mod set;
mod source;

pub use runner::{MutantOutcome, MutantRunner};
pub use set::{Mutant, MutantSet};
