//! A problem's own programs, each called in its convention: checkers, validators, generators and interactors.

mod checker;
mod checktestdata;
mod conventions;
mod generator;
mod interactor;
mod near_misses;
mod program;
mod proof;
mod quoting;
mod validator;
mod words;

pub use checker::{Checker, Mistake};
pub use checktestdata::is_checktestdata;
pub use generator::{Generator, generator_seed};
pub use interactor::InteractorProgram;
pub use program::{ProblemProgram, ProgramRole, Setup, build_all};
pub use quoting::brief;
pub use validator::Validators;
