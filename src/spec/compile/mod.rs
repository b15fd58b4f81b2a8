//! Resolves the names in a spec, and attaches each rule to the first step after which it can be checked.

mod context;
mod frequencies;
mod layout;
mod lists;
mod names;
mod positions;
mod reach;
mod rules;
mod terms;
mod totals;

use super::error::{Checked, Span};
use super::model::{Block, ROOT, Repeat, Spec};
use super::syntax::{self, StatementKind};
use context::{Compiler, Context, Deferred, ScopedRule};

/// Compiles the text of a spec. The caller fills in the name of its file.
pub fn compile(text: &str) -> Checked<Spec> {
    let statements = syntax::statements(text)?;
    let (mut compiler, mut deferred) = (Compiler::default(), Deferred::default());
    compiler.spec.source.text = text.to_owned();
    compiler.spec.blocks.push(Block::default());
    compiler.spec.guess = statements.iter().find(|statement| statement.is_guess).map(|statement| statement.at);
    compiler.lay_out(&statements, ROOT, &[], &mut deferred)?;
    if compiler.spec.blocks[ROOT].steps.is_empty() {
        let advice = "List the lines of the input first, such as `n` and then `a[n]`.";
        return Err(Span::default().error("the spec has no layout line", advice));
    }
    for ScopedRule { statement, .. } in &deferred.rules {
        if let StatementKind::Constant(name, value) = &statement.kind {
            compiler.define(name, value)?;
        }
    }
    // Strings and decimals are declared first, because a name's kind decides what its other rules mean.
    deferred.rules.iter().try_for_each(|rule| compiler.declare_kinds(rule, false))?;
    deferred.rules.iter().try_for_each(|rule| compiler.declare_kinds(rule, true))?;
    for (block, ast) in deferred.headers {
        let loc = compiler.spec.blocks[block].loc;
        let mut context = Context::within(loc.block);
        compiler.spec.blocks[block].repeat = match compiler.spec.blocks[block].repeat {
            Repeat::If(_) => {
                Repeat::If(compiler.truth(ast, &mut context).and_then(|test| compiler.seen_from(loc, test, &context))?)
            }
            _ => Repeat::Times(compiler.whole_number_at(loc, ast)?),
        };
    }
    deferred.rules.iter().for_each(|rule| compiler.note_trees(rule));
    // Rules on lists come last, because the vertices of a graph are taken from the bounds of its edges' ends.
    deferred.rules.iter().try_for_each(|rule| compiler.add_conditions(rule))?;
    deferred.rules.iter().try_for_each(|rule| compiler.add_lists(rule))?;
    Ok(compiler.spec)
}
