//! Defines the state that the passes of the compiler share.

use std::collections::HashMap;

use crate::spec::error::Span;
use crate::spec::expr::{Int, Pick};
use crate::spec::model::{BlockId, NameId, Spec};
use crate::spec::syntax::{Ast, Statement};

#[derive(Default)]
pub struct Compiler {
    pub spec: Spec,
    /// Each constant is stored as a scaled integer and its number of decimal places, so 1.25 is `(125, 2)`.
    pub constants: HashMap<String, (Int, u32)>,
    pub steps_ended: usize,
    /// Each entry is the first name of a `tree` rule, and the block that the rule is written in.
    pub trees: Vec<(NameId, BlockId)>,
}

/// Collects the expressions that can be compiled only after the layout has declared every name.
#[derive(Default)]
pub struct Deferred<'a> {
    /// Each entry is a block with the expression in its header, which is a count or an `if` condition.
    pub headers: Vec<(BlockId, &'a Ast)>,
    pub rules: Vec<ScopedRule<'a>>,
}

/// Pairs a rule with the block that it is written in.
pub struct ScopedRule<'a> {
    pub statement: &'a Statement,
    pub scope: BlockId,
    /// These are the conditions of the `if`s around the rule. An `if` has a block only if it holds layout lines.
    pub guards: Vec<(&'a Ast, Option<BlockId>)>,
}

#[derive(Clone, Default)]
pub struct Context {
    /// This is the block that the expression is written in.
    pub scope: BlockId,
    /// If several alternatives declare the same name, the one that is visible from this block is meant.
    pub branch: BlockId,
    pub mentions: Vec<(NameId, Span)>,
    /// These are the blocks whose previous repetition the expression uses, through `previous`.
    pub carried: Vec<BlockId>,
    pub picks: Vec<Picked>,
    /// This is true inside `before`.
    pub looks_back: bool,
    /// This is true for a count or a length, which may use the index of a value that is not read yet.
    pub is_length: bool,
}

/// Records a single position that an expression mentions.
#[derive(Clone)]
pub struct Picked {
    pub pick: Pick,
    /// These are the blocks whose repetitions the positions select, the outermost first. A character of a string at
    /// hand has none.
    pub blocks: Vec<BlockId>,
    pub at: Span,
}

impl Context {
    pub fn within(scope: BlockId) -> Self {
        Self { scope, branch: scope, ..Self::default() }
    }
}
