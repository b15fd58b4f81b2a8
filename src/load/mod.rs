//! Finds what a name means: a built-in problem, a folder, a package, flags, or the files beside a program.

mod assemble;
mod describe;
mod folder;
mod metadata;
mod nearby;
mod open;
mod package;
mod recipe;
pub mod saved;
mod subtasks_and_solutions;
pub mod target;
mod yaml;

pub use nearby::Need;
pub use open::*;
pub use package::unpack;
pub use recipe::{Recipe, tolerance};
