//! Renders the record of a run for people and for scripts, and saves it on disk.

mod abridged;
mod audit;
mod class;
pub mod drawing;
pub mod evidence;
mod failure;
mod gradebook;
mod growth;
mod headline;
mod html;
mod json;
pub mod junit;
mod markdown;
mod note;
mod overview;
mod repro_folder;
mod saved;
#[cfg(test)]
mod schema_tests;
pub mod spreadsheet;
mod store;
pub mod strength;
pub mod terminal;
pub mod test_table;

pub use evidence::with_saved_input;
pub use repro_folder::{EXPECTED, ReproFolder, SOURCE_COPY};
pub use saved::Saved;
pub use store::Store;
