//! Resolves a spec's names, and gives each rule the place in the input at which it can be checked.

mod context;
mod layout;
mod names;
mod rules;
mod terms;

use super::mistake::{Checked, Span};
use super::model::{Block, ROOT, Repeat, Spec};
use super::syntax::{self, Says};
use context::{Agenda, Compiler, Context, Standing};

/// All but the source.
pub fn compile(text: &str) -> Checked<Spec> {
    let statements = syntax::statements(text)?;
    let (mut compiler, mut agenda) = (Compiler::default(), Agenda::default());
    compiler.spec.blocks.push(Block::default());
    compiler.spec.guess = statements.iter().find(|statement| statement.is_guess).map(|statement| statement.at);
    compiler.lay_out(&statements, ROOT, &[], &mut agenda)?;
    if compiler.spec.blocks[ROOT].steps.is_empty() {
        let advice = "List the lines of the input first, such as `n` and then `a[n]`.";
        return Err(Span::default().mistake("the spec has no layout line", advice));
    }
    for Standing { statement, .. } in &agenda.rules {
        if let Says::Constant(name, value) = &statement.says {
            compiler.define(name, value)?;
        }
    }
    // A name's kind decides what its other rules mean.
    agenda.rules.iter().try_for_each(|rule| compiler.declare_kinds(rule, false))?;
    agenda.rules.iter().try_for_each(|rule| compiler.declare_kinds(rule, true))?;
    for (block, ast) in agenda.openings {
        let place = compiler.spec.blocks[block].place;
        let mut context = Context::within(place.block);
        compiler.spec.blocks[block].repeat = match compiler.spec.blocks[block].repeat {
            Repeat::If(_) => Repeat::If(
                compiler.truth(ast, &mut context).and_then(|test| compiler.seen_from(place, test, &context))?,
            ),
            _ => Repeat::Times(compiler.whole_number_at(place, ast)?),
        };
    }
    // A graph's vertices follow from the other rules.
    agenda.rules.iter().try_for_each(|rule| compiler.add_conditions(rule))?;
    agenda.rules.iter().try_for_each(|rule| compiler.add_lists(rule))?;
    Ok(compiler.spec)
}
