//! Finds the statement or expression around a site in which a run-time switch can select a mutation.

use std::ops::Range;

use super::numbers;
use super::syntax::{Grammar, Site};

/// A statement or an expression that can be written once for each of its mutations, with a run-time switch that selects
/// one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SwitchPoint {
    pub range: Range<usize>,
    pub is_statement: bool,
}

impl Site<'_> {
    /// Returns the innermost switch point around this site. Python has none, since it needs no build.
    pub fn switch_point(&self) -> Option<SwitchPoint> {
        let found = self.outward().find(|site| site.is_statement() || site.is_free_expression())?;
        let is_constant = |site: &Self| site.kind() == "function_definition" && site.text().starts_with("constexpr");
        // Code with a brace is not duplicated, since it may hold a function that has switch points of its own.
        let is_plain = !found.node.has_error() && !found.text().contains('{');
        (self.grammar != Grammar::Python && is_plain && !found.outward().any(is_constant))
            .then(|| SwitchPoint { range: found.node.byte_range(), is_statement: found.is_statement() })
    }

    fn is_statement(&self) -> bool {
        matches!(self.kind(), "expression_statement" | "return_statement" | "break_statement" | "continue_statement")
    }

    /// Whether this is a condition or an initial value that may be chosen at run time.
    fn is_free_expression(&self) -> bool {
        let start = self.parent().filter(|parent| parent.kind() == "argument_list").unwrap_or(self);
        let is_value = start.field == "value" && start.parent_kind().ends_with("_declarator");
        let declaration = start.outward().nth(2).filter(|_| is_value && self.kind() != "argument_list");
        let is_free = |declaration: &Self| {
            let words = || declaration.text().split_whitespace().take(3);
            // A constant that stands for infinity is never an array's size, so the compiler need not know its value.
            let is_infinity = self.grammar == Grammar::Cpp && numbers::is_infinity(self);
            let is_local = !matches!(declaration.parent_kind(), "translation_unit" | "class_body");
            !words().any(|word| word == "constexpr")
                && (is_infinity || is_local && !words().any(|word| word == "const" || word == "static"))
        };
        self.governed().is_some() || declaration.is_some_and(is_free)
    }
}
