//! Where the inputs of a user's problem come from: fixed tests, generators, a spec, a draft, or a file that is named.

mod command;
mod drafting;
mod drawn;
mod reading;
mod refusals;
mod sources;
mod subtasks;
mod unchecked;

pub use drawn::{DrawnInput, FamilyAndCap, HARD_FAMILY, SpecDesigns, is_small_cap};
pub use sources::Sources;
pub use subtasks::Rules;
