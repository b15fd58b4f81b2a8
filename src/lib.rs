//! Test-case generator and stress tester for programming-contest problems.
//!
//! The product is the `gridstress` command. Its commands, exit codes and JSON are the stable
//! interface, and [`run`] is the whole of the Rust one.

#![deny(unsafe_code)]

// It comes first, so that its macros are in scope in every other module.
#[macro_use]
mod support;

mod budgets;
mod builtin;
mod cli;
mod climb;
mod commands;
mod export;
mod findings;
mod infer;
mod inputs;
mod judging;
mod load;
mod model;
mod mutants;
mod oracle;
mod packaging;
mod problem;
mod programs;
mod report;
mod runner;
mod search;
mod shrink;
mod spec;
mod statement;
mod stream;

mod testset;

pub use cli::run;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::judging::Subject;
    pub use crate::load::{built_in, open};
    pub use crate::model::{Case, CaseId, Mode, Selection, Solver};
    pub use crate::problem::Problem;
    pub use crate::spec::{Family, InputSpec};
    pub use crate::support::random::Key;
}
