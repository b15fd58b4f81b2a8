//! Defines the syntax tree of a spec.

use crate::spec::error::Span;
use crate::spec::expr::{Int, Op};

pub struct Statement {
    pub indent: usize,
    pub at: Span,
    pub is_guess: bool,
    pub kind: StatementKind,
}

pub enum StatementKind {
    Layout(Vec<Item>),
    Times(Ast),
    Until(Option<String>),
    Either,
    If(Ast),
    Constant(String, Ast),
    /// This is `a, b matches x|y`, with the names and the alternatives of the pattern.
    Matches(Vec<Ast>, Vec<Vec<WrittenPiece>>),
    Rule(Ast),
}

pub enum Item {
    Name(String, Span),
    Literal(String),
    Array(Vec<Item>, Ast),
}

#[derive(Clone)]
pub struct WrittenPiece {
    pub letters: Vec<u8>,
    pub least: Ast,
    pub most: Option<Ast>,
}

#[derive(Clone)]
pub struct Ast {
    pub at: Span,
    pub form: Form,
    /// This counts the nodes of the tree, so that it can be limited. Chains of comparisons copy their operands, so a
    /// short line can make a large tree.
    pub(super) size: usize,
}

#[derive(Clone)]
pub enum Form {
    /// The fields are the scaled value and its number of decimal places, so 1.25 is `(125, 2)`.
    Number(Int, u32),
    Name(String),
    Quoted(String),
    Call(String, Vec<Ast>),
    /// This is `|x|`, which means an absolute value or the length of a string.
    Bars(Box<Ast>),
    Binary(Op, Box<Ast>, Box<Ast>),
    Set(Vec<Ast>),
    In(Box<Ast>, Box<Ast>),
    NotIn(Box<Ast>, Box<Ast>),
    /// This is a name with positions in brackets, such as `a[x]`. With no position, it is the diagonal `a[i][i]`.
    Pick(Box<Ast>, Vec<Ast>),
}

impl Ast {
    pub fn new(at: Span, form: Form) -> Self {
        let mut ast = Self { at, form, size: 1 };
        ast.size += ast.parts().iter().map(|part| part.size).sum::<usize>();
        ast
    }

    fn parts(&self) -> Vec<&Self> {
        match &self.form {
            Form::Call(_, parts) | Form::Set(parts) => parts.iter().collect(),
            Form::Bars(inner) => vec![inner],
            Form::Binary(_, a, b) | Form::In(a, b) | Form::NotIn(a, b) => vec![a, b],
            Form::Pick(name, positions) => std::iter::once(&**name).chain(positions).collect(),
            _ => Vec::new(),
        }
    }

    pub fn names(&self) -> Vec<&str> {
        match &self.form {
            Form::Name(name) => vec![name],
            _ => self.parts().into_iter().flat_map(Self::names).collect(),
        }
    }

    /// Splits a chain of `and` into its operands.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match &self.form {
            Form::Binary(Op::And, a, b) => [a.conjuncts(), b.conjuncts()].concat(),
            _ => vec![self],
        }
    }
}
