//! An input spec describes the input section of a problem. This module parses one, and uses it to validate inputs, to
//! generate them and to guide the shrinker.

mod bag;
mod bounds;
mod column;
mod compile;
mod cpp;

mod boundaries;
mod check;
mod collinear;
mod convex;
mod error;
mod expr;
mod generate;
mod input_spec;
mod interval;
mod meaning;
mod model;
mod outline;
mod packing;
mod position_index;
mod positions;
mod profile;
mod reach;
mod read;
mod shapes;
mod sketch;
mod state;
mod syntax;
#[cfg(test)]
pub mod tests;
mod tree;

pub use expr::Int;
pub use generate::hard::Breadth;
pub use generate::{Dictionary, Drawn, Family, Hints, mixed};
pub use input_spec::InputSpec;
pub use interval::Interval;
pub use model::Spec;
pub use read::parse_number;
pub use shapes::leader;
pub use syntax::{GUESS_MARK, spelled_exactly};
pub use tree::ValueTree;

pub const FILE_NAME: &str = "input.spec";
