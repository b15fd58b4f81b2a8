//! Turns a LaTeX fraction in a bound into a division that allows the same whole numbers.

use super::ast::{Ast, Form};
use crate::spec::expr::Op;

pub const FRACTION: &str = "\\frac";

/// Rounds the fractions on one side of a comparison. Any that it cannot round exactly are left, and are refused later.
pub fn without_fractions(op: Op, left: &Ast, right: &Ast) -> (Ast, Ast) {
    if !matches!(op, Op::Less | Op::AtMost) {
        return (left.clone(), right.clone());
    }
    // For a whole x, `x <= f` holds up to f rounded down, and `x < f` below f rounded up.
    match (rounded(left, op == Op::AtMost), rounded(right, op == Op::Less)) {
        (Some(left), _) => (left, right.clone()),
        (None, other) => (left.clone(), other.unwrap_or_else(|| right.clone())),
    }
}

/// Returns `None` if there is no fraction to round.
fn rounded(ast: &Ast, is_up: bool) -> Option<Ast> {
    let Form::Call(function, arguments) = &ast.form else { return None };
    let joined = |op: Op, a: Ast, b: Ast| Ast::new(ast.at, Form::Binary(op, a.into(), b.into()));
    let signed =
        |value: Ast| if is_up { joined(Op::Subtract, Ast::new(ast.at, Form::Number(0, 0)), value) } else { value };
    match (&**function, &arguments[..]) {
        (FRACTION, [above, below]) => Some(signed(joined(Op::Divide, signed(above.clone()), below.clone()))),
        ("min" | "max", _) => {
            let changed = Vec::from_iter(arguments.iter().map(|one| rounded(one, is_up)));
            let has_fraction = changed.iter().any(Option::is_some);
            let all = changed.into_iter().zip(arguments).map(|(new, old)| new.unwrap_or_else(|| old.clone()));
            has_fraction.then(|| Ast::new(ast.at, Form::Call(function.clone(), all.collect())))
        }
        _ => None,
    }
}
