//! Opens problems. A problem may be built in, a folder, a package, described by flags, or made of the files beside a
//! program.

mod assemble;
mod describe;
mod folder;
mod metadata;
mod nearby;
mod open;
mod package;
mod recipe;
mod roles;
pub mod saved;
pub mod statement;
mod subtasks_and_solutions;
pub mod target;
mod treatment;
mod yaml;

pub use nearby::{Need, SAMPLE_FOLDERS};
pub use open::*;
pub use package::unpack_into;
pub use recipe::{Recipe, tolerance};
pub use roles::bears_name_of;
