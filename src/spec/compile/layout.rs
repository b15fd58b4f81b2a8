//! Turns indented lines into blocks of steps, and declares their names.

use super::context::{Agenda, Compiler, Standing};
use crate::spec::expr::Expr;
use crate::spec::mistake::{Checked, Span};
use crate::spec::model::{Block, BlockId, Kind, Name, NameId, Node, Place, Repeat, Step};
use crate::spec::syntax::{Ast, Item, Says, Statement};

const MAX_NAMES: usize = 200;
const DEEPEST: usize = 8;

impl Compiler {
    pub(super) fn lay_out<'a>(
        &mut self,
        mut lines: &'a [Statement],
        block: BlockId,
        guards: &[(&'a Ast, Option<BlockId>)],
        agenda: &mut Agenda<'a>,
    ) -> Checked<()> {
        let indent = lines.first().map_or(0, |first| first.indent);
        while let Some((line, after)) = lines.split_first() {
            let inner;
            (inner, lines) = after.split_at(after.iter().take_while(|next| next.indent > line.indent).count());
            let opens = matches!(line.says, Says::Times(_) | Says::Until(_) | Says::Either | Says::If(_));
            let has_layout = inner.iter().any(|line| matches!(line.says, Says::Layout(_)));
            if line.indent != indent || !opens && !inner.is_empty() {
                let stray = if line.indent != indent { line } else { &inner[0] };
                let advice = "Align it with the lines of its block, which follow a line that ends in `:`.";
                return stray.at.fail("this line is indented like no block", advice);
            } else if opens && !has_layout && (inner.is_empty() || !matches!(line.says, Says::If(_))) {
                return line.at.fail("this block has no lines", "Indent the lines that belong to it.");
            } else if self.spec.outward(block).count().max(guards.len()) > DEEPEST {
                return line.at.fail(format!("blocks nest at most {DEEPEST} deep"), "Write a generator for this.");
            }
            let (repeat, opening) = match &line.says {
                Says::Times(count) => (Repeat::Times(Expr::Number(0)), Some(count)),
                Says::Until(closing) => (Repeat::Until(closing.clone()), None),
                Says::If(test) if has_layout => (Repeat::If(Expr::Number(0)), Some(test)),
                Says::If(test) => {
                    self.lay_out(inner, block, &[guards, &[(test, None)]].concat(), agenda)?;
                    continue;
                }
                Says::Either => {
                    self.add_either(inner, block, guards, agenda)?;
                    continue;
                }
                Says::Layout(items) => {
                    self.add_line(items, block, agenda)?;
                    continue;
                }
                _ => {
                    agenda.rules.push(Standing { statement: line, scope: block, guards: guards.to_vec() });
                    continue;
                }
            };
            let guard = if let Says::If(test) = &line.says { Some(test) } else { None };
            let child = self.open_block(block, repeat, line.at);
            agenda.openings.extend(opening.map(|ast| (child, ast)));
            let guards = Vec::from_iter(guards.iter().copied().chain(guard.map(|test| (test, Some(child)))));
            self.lay_out(inner, child, &guards, agenda)?;
            self.spec.blocks[child].place = self.end_step(block, Node::Block(child));
        }
        Ok(())
    }

    fn add_either<'a>(
        &mut self,
        lines: &'a [Statement],
        block: BlockId,
        guards: &[(&'a Ast, Option<BlockId>)],
        agenda: &mut Agenda<'a>,
    ) -> Checked<()> {
        let mut alternatives: Vec<BlockId> = Vec::new();
        for line in lines {
            match &line.says {
                Says::Layout(items) => {
                    let alternative = self.open_block(block, Repeat::Once, line.at);
                    self.add_line(items, alternative, agenda)?;
                    alternatives.push(alternative);
                }
                Says::Rule(_) | Says::Matches(..) | Says::Constant(..) => {
                    // One that is indented below an alternative is about that one alone.
                    let scope = match alternatives.last() {
                        Some(&last) if line.indent > lines[0].indent => last,
                        _ => block,
                    };
                    agenda.rules.push(Standing { statement: line, scope, guards: guards.to_vec() });
                }
                _ => {
                    let advice = "For more, read a value and use `if kind == 1:`.";
                    return line.at.fail("an alternative is one line", advice);
                }
            }
        }
        let place = self.end_step(block, Node::Either(alternatives.clone()));
        alternatives.into_iter().for_each(|alternative| self.spec.blocks[alternative].place = place);
        Ok(())
    }

    fn add_line<'a>(&mut self, items: &'a [Item], block: BlockId, agenda: &mut Agenda<'a>) -> Checked<()> {
        self.add_items(items, block, agenda)?;
        self.end_step(block, Node::LineEnd);
        Ok(())
    }

    fn add_items<'a>(&mut self, items: &'a [Item], block: BlockId, agenda: &mut Agenda<'a>) -> Checked<()> {
        for item in items {
            match item {
                Item::Literal(text) => _ = self.end_step(block, Node::Literal(text.clone())),
                Item::Name(text, at) => {
                    self.require_unused(text, *at, block)?;
                    let place = self.end_step(block, Node::Value(self.spec.names.len()));
                    self.declare(text.clone(), *at, Kind::Number(0..=0), place)?;
                }
                Item::Array(group, count) => {
                    let array = self.open_block(block, Repeat::Times(Expr::Number(0)), count.at);
                    self.spec.blocks[array].is_array = true;
                    agenda.openings.push((array, count));
                    self.add_items(group, array, agenda)?;
                    self.spec.blocks[array].place = self.end_step(block, Node::Block(array));
                }
            }
        }
        Ok(())
    }

    pub(super) fn declare(&mut self, text: String, at: Span, kind: Kind, place: Place) -> Checked<NameId> {
        if self.spec.names.len() == MAX_NAMES {
            return at.fail(format!("a spec holds at most {MAX_NAMES} names"), "Use an array, such as `a[n]`.");
        }
        self.spec.names.push(Name { text, at, kind, place, is_kept: false, totals: Vec::new() });
        Ok(self.spec.names.len() - 1)
    }

    /// Alternatives and `if`s may share a name.
    fn require_unused(&self, text: &str, at: Span, block: BlockId) -> Checked<()> {
        let clashes = |name: &Name| {
            let other = name.place.block;
            self.spec.encloses(self.branch_of(other), block) || self.spec.encloses(self.branch_of(block), other)
        };
        match self.spec.names.iter().any(|name| name.text == text && clashes(name)) {
            true => at.fail(format!("the layout already has a `{text}`"), "Give this one another name."),
            false => Ok(()),
        }
    }

    /// The nearest alternative or `if` around a block, or else the whole input.
    pub(super) fn branch_of(&self, block: BlockId) -> BlockId {
        self.spec.outward(block).find(|&outer| !self.spec.blocks[outer].repeats()).expect("the root does not repeat")
    }

    fn open_block(&mut self, parent: BlockId, repeat: Repeat, at: Span) -> BlockId {
        let place = Place { block: parent, ..Place::default() };
        self.spec.blocks.push(Block { repeat, at, place, ..Block::default() });
        self.spec.blocks.len() - 1
    }

    fn end_step(&mut self, block: BlockId, node: Node) -> Place {
        let steps = &mut self.spec.blocks[block].steps;
        steps.push(Step { node, rules: Vec::new(), varying_rules: Vec::new() });
        self.steps_ended += 1;
        Place { block, step: steps.len() - 1, order: self.steps_ended }
    }
}
