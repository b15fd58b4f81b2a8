//! Reads the promises about points, intervals and the cells of a grid.

use itertools::Itertools;

use super::findings::{Findings, Source};
use super::formula::{Chain, Term};
use super::layout::Layout;
use super::strings;

/// Adds `noncollinear`, `convex` or `disjoint`. The layout must have one list of pairs, and no other list.
pub fn of_pairs(shape: &str, layout: &Layout, source: &Source, findings: &mut Findings) -> Option<()> {
    let pair: [usize; 2] = layout.ids().filter(|&field| layout.is_repeated(field)).collect_array()?;
    let [first, second] = pair.map(|field| &layout.fields[field]);
    (first.line == second.line && first.dimensions.len() == 1 && first.kind.is_none()).then_some(())?;
    findings.add_call(shape, pair.map(Term::Field), source);
    Some(())
}

/// Adds that one cell of a grid holds `symbol`. `place` is its row and its column.
pub fn cell(grid: usize, place: &Term, symbol: &Term, source: &Source, findings: &mut Findings) -> Option<()> {
    let Term::List(place) = place else { return None };
    let cell = Term::call("at", [&[Term::Field(grid)], &place[..]].concat());
    findings.add(Chain::of([cell, typed(grid, symbol, findings)?], &['=']), source);
    Some(())
}

/// Returns a symbol as a character or as a number, whichever the field holds.
pub fn typed(field: usize, symbol: &Term, findings: &Findings) -> Option<Term> {
    let word = strings::word(symbol)?;
    if findings.patterns.contains_key(&field) { Some(Term::Text(word)) } else { word.parse().ok().map(Term::Number) }
}
