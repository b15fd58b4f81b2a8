//! A spec's text as statements, with no name resolved yet.

mod ast;
mod expression;
mod statement;
mod tokens;

pub use ast::*;
pub use statement::statements;
pub use tokens::{GUESS_MARK, too_many_digits};
