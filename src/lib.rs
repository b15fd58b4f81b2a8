//! Test-case generator and stress tester for programming-contest problems.
//!
//! The product is the `gridstress` command. Its commands, exit codes and JSON are the stable
//! interface, and [`run`] is the whole of the Rust one.

#![deny(unsafe_code)]

mod builtin;
mod cli;
mod commands;
mod engine;
mod export;
mod infer;
mod load;
mod model;
mod mutants;
mod own;
mod problem;
mod report;
mod runner;
mod shrink;
mod spec;
mod support;
mod testset;

pub use cli::run;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::engine::Subject;
    pub use crate::load::{built_in, open};
    pub use crate::model::{Case, CaseId, Selection, Solver};
    pub use crate::problem::Problem;
    pub use crate::spec::{Family, InputSpec};
    pub use crate::support::random::Key;
}
