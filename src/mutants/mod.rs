//! Faulty variants of the reference, which measure how strong a set of tests is.

pub mod source;
