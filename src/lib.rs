//! Test-case generator and stress tester for programming-contest problems.
//!
//! The product is the `gridstress` command. Its commands, exit codes and JSON are the stable
//! interface, and [`run`] is the whole of the Rust one.

#![deny(unsafe_code)]

mod builtin;
mod cli;
mod engine;
mod export;
mod files;
mod interrupt;
mod load;
mod model;
mod mutate;
mod own;
mod problem;
mod random;
mod report;
mod run;
mod runner;
mod spec;
mod testset;

pub use cli::run;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::engine::Subject;
    pub use crate::load::{built_in, open};
    pub use crate::model::{Case, CaseId, Selection, Solver};
    pub use crate::problem::Problem;
    pub use crate::random::Key;
    pub use crate::spec::{Family, InputSpec};
}
