//! Finds small, realistic mutations of a program's source. It works on text alone, and builds and runs nothing.

mod declarations;
mod numbers;
mod operators;
mod switch;
mod switch_point;
mod syntax;
#[cfg(test)]
mod tests;

use std::ops::Range;

use itertools::Itertools;

use crate::support::random::Key;
use declarations::Declarations;
use switch_point::SwitchPoint;
pub use syntax::Grammar;
use syntax::Site;

/// A longer source is not mutated. Contest judges accept far less than this.
const MAX_BYTES: usize = 256 << 10;
/// At most this many mutations are kept that no run-time switch can select, since each needs a build of its own.
const MAX_BUILT_APART: usize = 8;
const MAX_QUOTE_LENGTH: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MutationOperator {
    /// Lowers a large constant, such as an infinity or the size of an array.
    Smaller,
    Narrower,
    Comparison,
    OffByOne,
    DroppedCondition,
    DroppedStatement,
    /// Drops a `min`, a `max`, an absolute value or a remainder.
    DroppedOperation,
    SwappedName,
}

#[derive(Clone, Debug)]
pub struct Mutation {
    pub operator: MutationOperator,
    pub line: usize,
    /// Describes the change for people, such as `` `i < n` → `i <= n` ``.
    pub change: String,
    range: Range<usize>,
    replacement: String,
    switch_point: Option<SwitchPoint>,
}

pub struct Mutations {
    grammar: Grammar,
    text: String,
    /// For Java, the byte offset at which the body of `main` starts, and the name of its parameter.
    entry: Option<(usize, String)>,
    /// The chosen mutations, in the order of the text.
    pub all: Vec<Mutation>,
}

impl MutationOperator {
    /// Whether such a mutant usually fails only on large inputs.
    pub fn needs_size(self) -> bool {
        matches!(self, Self::Smaller | Self::Narrower)
    }
}

impl Mutations {
    /// Chooses up to `most` mutations, taking one of each operator in turn. Returns `None` if the text is too long.
    pub fn of(grammar: Grammar, text: &str, most: usize) -> Option<Self> {
        let tree = grammar.parse(Some(text).filter(|text| text.len() <= MAX_BYTES)?)?;
        let sites = syntax::sites(grammar, text, &tree);
        let declarations = Declarations::of(&sites);
        let found = sites.iter().filter(|site| !declarations.is_unused(site)).flat_map(|site| {
            let edits = operators::edits(site, &declarations).into_iter();
            edits.filter_map(|(operator, replacement)| Mutation::at(site, operator, replacement))
        });
        let mut found = found.unique_by(|one| (one.line, one.change.clone())).collect_vec();
        Key::new("mutations").stream(0).shuffle(&mut found);
        let mut apart = 0;
        found.retain(|one| {
            let costs_build = grammar != Grammar::Python && one.switch_point.is_none();
            apart += usize::from(costs_build);
            !costs_build || apart <= MAX_BUILT_APART
        });
        found.sort_by_key(|one| one.operator);
        let in_turn = found.chunk_by(|a, b| a.operator == b.operator).flat_map(|kind| kind.iter().enumerate());
        let chosen = in_turn.sorted_by_key(|&(turn, _)| turn).take(most).map(|(_, one)| one.clone());
        let all = chosen.sorted_by_key(|one| (one.range.start, one.replacement.clone())).collect();
        Some(Self { grammar, text: text.to_owned(), entry: sites.iter().find_map(Site::java_entry), all })
    }

    pub fn original(&self) -> &str {
        &self.text
    }

    /// Returns the program's text with only the mutation `number` applied.
    pub fn applied(&self, number: usize) -> String {
        self.all[number].within(&self.text, 0..self.text.len())
    }
}

impl Mutation {
    fn at(site: &Site<'_>, operator: MutationOperator, replacement: String) -> Option<Self> {
        let switch_point = site.switch_point();
        let needs_build = switch_point.is_none() && site.grammar != Grammar::Python;
        if needs_build && operator != MutationOperator::Smaller || replacement == site.text() {
            return None;
        }
        let change = match operator {
            MutationOperator::DroppedStatement => format!("{} is dropped", quote(site.text())),
            _ => site.in_context(&replacement).map(|text| quote(&text)).join(" → "),
        };
        let (line, range) = (site.node.start_position().row + 1, site.node.byte_range());
        Some(Self { operator, line, change, range, replacement, switch_point })
    }

    fn within(&self, text: &str, whole: Range<usize>) -> String {
        [&text[whole.start..self.range.start], &self.replacement, &text[self.range.end..whole.end]].concat()
    }
}

fn quote(code: &str) -> String {
    let line = code.split_whitespace().join(" ");
    match line.char_indices().nth(MAX_QUOTE_LENGTH) {
        Some((end, _)) => format!("`{}…`", &line[..end]),
        None => format!("`{line}`"),
    }
}
