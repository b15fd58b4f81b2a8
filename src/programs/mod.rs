//! A problem's own programs, each called in its convention: checkers, validators, generators, interactors and
//! graders.

mod checker;
mod checktestdata;
mod conventions;
mod feedback;
mod generator;
mod grader;
mod interactor;
mod near_misses;
mod program;
mod proof;
mod quoting;
mod validator;
mod words;

pub use checker::{Checked, Checker, Mistake};
pub use checktestdata::is_checktestdata;
pub use generator::{Generator, generator_seed};
pub use grader::GraderProgram;
pub use interactor::InteractorProgram;
pub use program::{ProblemProgram, ProgramRole, Setup, build_all};
pub use quoting::brief;
pub use validator::Validators;
