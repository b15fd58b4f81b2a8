//! Adds the rules that ask for paths: `reachable` in a directed graph, and `connected` in a grid.

use super::context::Compiler;
use super::terms::{covers_one_value, misused};
use crate::spec::error::{Checked, Span};
use crate::spec::model::{BlockId, Kind, NameId, Property};
use crate::spec::syntax::Ast;

impl Compiler {
    pub(super) fn add_reachable(&mut self, arguments: &[&Ast], scope: BlockId, at: Span) -> Checked<()> {
        let (&[from, to, start] | &[from, to, start, _]) = arguments else { return Err(misused("reachable", at)) };
        let names = self.names_of(&[from, to], scope)?;
        let loc = self.end_of_lists(&names, scope, at)?;
        let Property::Graph(_, low, high) = self.property("reachable", &names, false, scope, at)? else {
            unreachable!("a graph is asked for")
        };
        let start = self.whole_number_at(loc, start)?;
        let goal = arguments.get(3).map(|goal| self.whole_number_at(loc, goal)).transpose()?;
        self.add_list(Property::Reachable { vertices: (low, high), start, goal }, names, scope, at)
    }

    pub(super) fn add_region(&mut self, row: NameId, letters: &str, scope: BlockId, at: Span) -> Checked<()> {
        self.end_of_lists(&[row], scope, at)?;
        let (spec, own) = (&self.spec, &self.spec.names[row]);
        let (Kind::Word(patterns), false) = (&own.kind, letters.is_empty()) else {
            return Err(misused("connected", at));
        };
        let is_allowed = |letter: char| {
            patterns.iter().flatten().flat_map(|piece| &piece.letters).any(|&one| char::from(one) == letter)
        };
        if let Some(letter) = letters.chars().find(|&letter| !is_allowed(letter)) {
            let advice = "List the characters of the connected cells, as in `connected(row, \".SG\")`.";
            return at.fail(format!("the pattern of `{}` has no `{letter}`", own.text), advice);
        }
        match spec.between(scope, own.loc.block).filter(|&block| spec.blocks[block].repeats()).count() {
            0 => Err(covers_one_value(at)),
            1 => self.add_list(Property::Region(letters.into()), vec![row], scope, at),
            _ => at.fail("this covers more than one grid", "With several tests, indent this rule into their block."),
        }
    }
}
