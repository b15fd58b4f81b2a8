//! Parses the text of a spec into statements, without resolving any name.

mod ast;
mod expression;
mod latex;
mod pasted;
mod statement;
mod tokens;

pub use ast::*;
pub use latex::FRACTION;
pub use pasted::spelled_exactly;
pub use statement::{ALL_TESTS_MARK, statements};
pub use tokens::{GUESS_MARK, too_many_digits};
