//! The state that the passes of the compiler share.

use std::collections::HashMap;

use crate::spec::error::Span;
use crate::spec::expr::Int;
use crate::spec::model::{BlockId, NameId, Spec};
use crate::spec::syntax::{Ast, Statement};

#[derive(Default)]
pub struct Compiler {
    pub spec: Spec,
    /// In units of their last place, with the number of places.
    pub constants: HashMap<String, (Int, u32)>,
    pub steps_ended: usize,
}

/// What must wait until every name is known.
#[derive(Default)]
pub struct Deferred<'a> {
    /// The count or the condition of a block.
    pub headers: Vec<(BlockId, &'a Ast)>,
    pub rules: Vec<ScopedRule<'a>>,
}

/// A rule, and where it stands.
pub struct ScopedRule<'a> {
    pub statement: &'a Statement,
    pub scope: BlockId,
    /// The `if`s around it, each with its block if it has layout lines.
    pub guards: Vec<(&'a Ast, Option<BlockId>)>,
}

pub struct Context {
    /// Where the rule stands.
    pub scope: BlockId,
    /// Decides among alternatives that share a name.
    pub branch: BlockId,
    pub mentions: Vec<(NameId, Span)>,
    /// The blocks whose previous repetition is used.
    pub carried: Vec<BlockId>,
}

impl Context {
    pub fn within(scope: BlockId) -> Self {
        Self { scope, branch: scope, mentions: Vec::new(), carried: Vec::new() }
    }
}
