//! Parses the text of a spec into statements, without resolving any name.

mod ast;
mod expression;
mod statement;
mod tokens;

pub use ast::*;
pub use statement::statements;
pub use tokens::{GUESS_MARK, too_many_digits};
