//! Turns indented lines into blocks of steps, and declares their names.

use super::context::{Compiler, Deferred, ScopedRule};
use crate::spec::error::{Checked, Span};
use crate::spec::expr::Expr;
use crate::spec::model::{Block, BlockId, Kind, Location, Name, NameId, Node, Repeat, Step};
use crate::spec::syntax::{Ast, Item, Statement, StatementKind};

const MAX_NAMES: usize = 200;
const MAX_DEPTH: usize = 8;

impl Compiler {
    pub(super) fn lay_out<'a>(
        &mut self,
        mut lines: &'a [Statement],
        block: BlockId,
        guards: &[(&'a Ast, Option<BlockId>)],
        deferred: &mut Deferred<'a>,
    ) -> Checked<()> {
        let indent = lines.first().map_or(0, |first| first.indent);
        while let Some((line, after)) = lines.split_first() {
            let inner;
            (inner, lines) = after.split_at(after.iter().take_while(|next| next.indent > line.indent).count());
            let opens = matches!(
                line.kind,
                StatementKind::Times(_) | StatementKind::Until(_) | StatementKind::Either | StatementKind::If(_)
            );
            let has_layout = inner.iter().any(|line| matches!(line.kind, StatementKind::Layout(_)));
            if line.indent != indent || !opens && !inner.is_empty() {
                let stray = if line.indent != indent { line } else { &inner[0] };
                let advice = "Align it with the lines of its block, which follow a line that ends in `:`.";
                return stray.at.fail("this line is indented like no block", advice);
            } else if opens && !has_layout && (inner.is_empty() || !matches!(line.kind, StatementKind::If(_))) {
                return line.at.fail("this block has no lines", "Indent the lines that belong to it.");
            } else if self.spec.outward(block).count().max(guards.len()) > MAX_DEPTH {
                return line.at.fail(format!("blocks nest at most {MAX_DEPTH} deep"), "Write a generator for this.");
            }
            let (repeat, header) = match &line.kind {
                StatementKind::Times(count) => (Repeat::Times(Expr::Number(0)), Some(count)),
                StatementKind::Until(closing) => (Repeat::Until(closing.clone()), None),
                StatementKind::If(test) if has_layout => (Repeat::If(Expr::Number(0)), Some(test)),
                StatementKind::If(test) => {
                    self.lay_out(inner, block, &[guards, &[(test, None)]].concat(), deferred)?;
                    continue;
                }
                StatementKind::Either => {
                    self.add_either(inner, block, guards, deferred)?;
                    continue;
                }
                StatementKind::Layout(items) => {
                    self.add_line(items, block, deferred)?;
                    continue;
                }
                _ => {
                    deferred.rules.push(ScopedRule { statement: line, scope: block, guards: guards.to_vec() });
                    continue;
                }
            };
            let guard = if let StatementKind::If(test) = &line.kind { Some(test) } else { None };
            let child = self.open_block(block, repeat, line.at);
            deferred.headers.extend(header.map(|ast| (child, ast)));
            let guards = Vec::from_iter(guards.iter().copied().chain(guard.map(|test| (test, Some(child)))));
            self.lay_out(inner, child, &guards, deferred)?;
            self.spec.blocks[child].loc = self.end_step(block, Node::Block(child));
        }
        Ok(())
    }

    fn add_either<'a>(
        &mut self,
        lines: &'a [Statement],
        block: BlockId,
        guards: &[(&'a Ast, Option<BlockId>)],
        deferred: &mut Deferred<'a>,
    ) -> Checked<()> {
        let mut alternatives: Vec<BlockId> = Vec::new();
        for line in lines {
            match &line.kind {
                StatementKind::Layout(items) => {
                    let alternative = self.open_block(block, Repeat::Once, line.at);
                    self.add_line(items, alternative, deferred)?;
                    alternatives.push(alternative);
                }
                StatementKind::Rule(_) | StatementKind::Matches(..) | StatementKind::Constant(..) => {
                    // A rule that is indented below an alternative applies only to that alternative.
                    let scope = match alternatives.last() {
                        Some(&last) if line.indent > lines[0].indent => last,
                        _ => block,
                    };
                    deferred.rules.push(ScopedRule { statement: line, scope, guards: guards.to_vec() });
                }
                _ => {
                    let advice = "For more, read a value and use `if kind == 1:`.";
                    return line.at.fail("an alternative is one line", advice);
                }
            }
        }
        let loc = self.end_step(block, Node::Either(alternatives.clone()));
        alternatives.into_iter().for_each(|alternative| self.spec.blocks[alternative].loc = loc);
        Ok(())
    }

    fn add_line<'a>(&mut self, items: &'a [Item], block: BlockId, deferred: &mut Deferred<'a>) -> Checked<()> {
        self.add_items(items, block, deferred)?;
        self.end_step(block, Node::LineEnd);
        Ok(())
    }

    fn add_items<'a>(&mut self, items: &'a [Item], block: BlockId, deferred: &mut Deferred<'a>) -> Checked<()> {
        for item in items {
            match item {
                Item::Literal(text) => _ = self.end_step(block, Node::Literal(text.clone())),
                Item::Name(text, at) => {
                    self.require_unused(text, *at, block)?;
                    let loc = self.end_step(block, Node::Value(self.spec.names.len()));
                    self.declare(text.clone(), *at, Kind::Number(0..=0), loc)?;
                }
                Item::Array(group, count) => {
                    let array = self.open_block(block, Repeat::Times(Expr::Number(0)), count.at);
                    self.spec.blocks[array].is_array = true;
                    deferred.headers.push((array, count));
                    self.add_items(group, array, deferred)?;
                    self.spec.blocks[array].loc = self.end_step(block, Node::Block(array));
                }
            }
        }
        Ok(())
    }

    pub(super) fn declare(&mut self, text: String, at: Span, kind: Kind, loc: Location) -> Checked<NameId> {
        if self.spec.names.len() == MAX_NAMES {
            return at.fail(format!("a spec holds at most {MAX_NAMES} names"), "Use an array, such as `a[n]`.");
        }
        self.spec.names.push(Name { text, at, kind, loc, is_kept: false, totals: Vec::new() });
        Ok(self.spec.names.len() - 1)
    }

    /// Fails if the name is already declared. Separate alternatives and `if` blocks may use the same name.
    fn require_unused(&self, text: &str, at: Span, block: BlockId) -> Checked<()> {
        let clashes = |name: &Name| {
            let other = name.loc.block;
            self.spec.encloses(self.branch_of(other), block) || self.spec.encloses(self.branch_of(block), other)
        };
        match self.spec.names.iter().any(|name| name.text == text && clashes(name)) {
            true => at.fail(format!("the layout already has a `{text}`"), "Give this one another name."),
            false => Ok(()),
        }
    }

    /// Returns the nearest alternative or `if` block around a block, or the root if there is none.
    pub(super) fn branch_of(&self, block: BlockId) -> BlockId {
        self.spec.outward(block).find(|&outer| !self.spec.blocks[outer].repeats()).expect("the root does not repeat")
    }

    fn open_block(&mut self, parent: BlockId, repeat: Repeat, at: Span) -> BlockId {
        let loc = Location { block: parent, ..Location::default() };
        self.spec.blocks.push(Block { repeat, at, loc, ..Block::default() });
        self.spec.blocks.len() - 1
    }

    fn end_step(&mut self, block: BlockId, node: Node) -> Location {
        let steps = &mut self.spec.blocks[block].steps;
        steps.push(Step { node, rules: Vec::new(), varying_rules: Vec::new() });
        self.steps_ended += 1;
        Location { block, step: steps.len() - 1, order: self.steps_ended }
    }
}
