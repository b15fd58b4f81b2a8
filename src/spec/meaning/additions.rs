//! Writes the parts of a meaning that the first golden specs do not use. `tests/constructs.rs` pins these instead.

use super::{expr, list, operator, tagged};
use crate::spec::expr::{BlockId, Expr, Int, NameId, Op, Part, Pick};

pub const FOREST: &str = "Forest";
pub const BIPARTITE: &str = "Bipartite";
pub const UNREPEATED: &str = "Unrepeated";
pub const NONCOLLINEAR: &str = r#""Noncollinear""#;
pub const WHEN: &str = "When";
pub const CONVEX: &str = r#""Convex""#;

pub fn extreme(op: Op, term: &Expr, trigger: NameId) -> String {
    tagged("Extreme", format!(r#"["{}",{},{trigger}]"#, operator(op), expr(term)))
}

pub fn lines(alternatives: &[BlockId]) -> String {
    tagged("Lines", list(alternatives))
}

pub fn before(total: NameId) -> String {
    tagged("Before", total)
}

pub fn held(width: usize, is_absent: bool, exempt: Option<Int>) -> String {
    tagged("Held", format!("[{width},{is_absent},{}]", list(exempt)))
}

pub fn parents(first: Int, is_forest: bool) -> String {
    tagged("Parents", format!("[{first},{is_forest}]"))
}

pub fn degree((low, high): &(Expr, Expr), (least, most): &(Expr, Expr), has_others: bool) -> String {
    tagged(if has_others { "DegreeOfSome" } else { "Degree" }, list([low, high, least, most].map(expr)))
}

pub fn disjoint(may_touch: bool) -> String {
    tagged("Disjoint", may_touch)
}

pub fn pick(Pick { name, at, part }: &Pick) -> String {
    let tag = match part {
        Part::Value => "Pick",
        Part::Exists => "Exists",
        Part::Subtree => "Subtree",
        Part::Unique => "Unique",
        Part::Leads(ahead, behind) => return tagged("Leads", format!("[{name},{ahead},{behind}]")),
        Part::Mirrors => "Mirrors",
    };
    tagged(tag, format!("[{name},{}]", list(at.iter().map(expr))))
}

pub fn derived(term: &Expr, trigger: NameId) -> String {
    tagged("Derived", format!("[{},{trigger}]", expr(term)))
}

pub fn region(letters: &[u8]) -> String {
    tagged("Region", list(letters))
}

pub fn reachable((low, high): &(Expr, Expr), start: &Expr, goal: Option<&Expr>) -> String {
    tagged("Reachable", list([low, high, start].into_iter().chain(goal).map(expr)))
}

pub fn inside(part: NameId, whole: NameId, is_unbroken: bool) -> String {
    tagged(if is_unbroken { "Substring" } else { "Subsequence" }, list([part, whole]))
}
