//! A spec with its names resolved. A field that changes which inputs are valid must also be written by `meaning.rs`.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::error::{Source, Span};
pub use super::expr::{BlockId, NameId};
use super::expr::{Expr, Int, Op};
use crate::support::text::thousands;

pub type RuleId = usize;

/// The whole input.
pub const ROOT: BlockId = 0;

#[derive(Default)]
pub struct Spec {
    pub(super) names: Vec<Name>,
    pub(super) blocks: Vec<Block>,
    pub(super) rules: Vec<Rule>,
    pub(super) source: Source,
    /// The first line that a draft marked as a guess.
    pub(super) guess: Option<Span>,
}

pub struct Name {
    pub text: String,
    pub at: Span,
    pub kind: Kind,
    /// Where its value becomes known.
    pub loc: Location,
    /// A rule needs its earlier values too.
    pub is_kept: bool,
    /// The totals that grow with each of its values.
    pub totals: Vec<NameId>,
}

#[derive(Clone)]
pub enum Kind {
    /// With so many decimal places.
    Number(RangeInclusive<u32>),
    /// Any one of these runs of pieces.
    Word(Vec<Vec<Piece>>),
    /// A `sum` or a `count`: it grows by `term` with each value of `trigger`.
    Total { term: Expr, trigger: NameId },
    /// The value of that name one repetition ago.
    Previous(NameId),
}

/// In a run of pieces, at most one has a length that can vary.
#[derive(Clone)]
pub struct Piece {
    /// In the order in which they were written.
    pub letters: Vec<u8>,
    pub least: Expr,
    pub most: Expr,
}

#[derive(Clone, Copy, Default)]
pub struct Location {
    pub block: BlockId,
    pub step: usize,
    /// Steps are numbered in the order in which they end.
    pub order: usize,
}

/// Indented lines, an alternative, or an array.
#[derive(Default)]
pub struct Block {
    pub repeat: Repeat,
    pub steps: Vec<Step>,
    /// The step that holds it.
    pub loc: Location,
    pub is_array: bool,
    /// Each repetition has its own value of an earlier array.
    pub is_parallel: bool,
    pub at: Span,
    /// These start afresh with each repetition.
    pub hidden: Vec<NameId>,
    pub lists: Vec<RuleId>,
    pub invariant_bounds: Vec<InvariantBound>,
}

/// A bound of a repeated value that no repetition changes, and so is worked out once for them all.
pub struct InvariantBound {
    pub name: NameId,
    pub is_upper: bool,
    pub end: Expr,
}

#[derive(Default)]
pub enum Repeat {
    #[default]
    Once,
    Times(Expr),
    /// The closing line, or else the end of the input.
    Until(Option<String>),
    If(Expr),
}

pub struct Step {
    pub node: Node,
    /// Those that can be checked once it has ended.
    pub rules: Vec<RuleId>,
    /// Those of them that are no steady bounds.
    pub varying_rules: Vec<RuleId>,
}

pub enum Node {
    Value(NameId),
    Literal(String),
    LineEnd,
    Block(BlockId),
    Either(Vec<BlockId>),
}

pub struct Rule {
    pub test: Test,
    pub loc: Location,
    pub at: Span,
}

pub enum Test {
    Holds(Expr),
    /// Of all values of the names in one repetition of the rule's block.
    List(Property, Vec<NameId>),
}

pub enum Property {
    Distinct,
    Sorted {
        is_falling: bool,
    },
    Permutation,
    /// Each value of the first name is a value of the second.
    Among,
    /// With the first and the last vertex.
    Graph(GraphKind, Expr, Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphKind {
    Tree,
    Connected,
    Acyclic,
    Simple,
}

impl Name {
    pub fn places(&self) -> u32 {
        if let Kind::Number(places) = &self.kind { *places.end() } else { 0 }
    }

    pub fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Word(_))
    }

    /// Such a string runs to the end of its line.
    pub fn has_spaces(&self) -> bool {
        matches!(&self.kind, Kind::Word(runs) if runs.iter().flatten().any(|piece| piece.letters.contains(&b' ')))
    }

    /// A rule has made it, and no line reads it.
    pub fn is_hidden(&self) -> bool {
        matches!(self.kind, Kind::Total { .. } | Kind::Previous(_))
    }

    pub fn is_total(&self) -> bool {
        matches!(self.kind, Kind::Total { .. })
    }

    /// With as few decimal places as it may have.
    pub fn spell(&self, value: Int, text: &mut Vec<u8>) {
        let places = if let Kind::Number(places) = &self.kind { places.clone() } else { 0..=0 };
        let (mut buffer, most) = (itoa::Buffer::new(), *places.end() as usize);
        if most == 0 {
            let digits = if let Ok(short) = i64::try_from(value) { buffer.format(short) } else { buffer.format(value) };
            return text.extend_from_slice(digits.as_bytes());
        }
        let digits = format!("{:0width$}", value.abs(), width = most + 1);
        let (whole, fraction) = digits.split_at(digits.len() - most);
        let fraction = &fraction[..fraction.trim_end_matches('0').len().max(*places.start() as usize)];
        let parts = [if value < 0 { "-" } else { "" }, whole, if fraction.is_empty() { "" } else { "." }, fraction];
        text.extend(parts.concat().bytes());
    }

    pub fn spelled(&self, value: Int) -> String {
        let mut text = Vec::new();
        self.spell(value, &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }

    /// Formats a value for a message, with a comma between the thousands of a non-negative integer.
    pub fn readable(&self, value: Int) -> String {
        match u64::try_from(value) {
            Ok(whole) if self.places() == 0 => thousands(whole),
            _ => self.spelled(value),
        }
    }

    /// Returns what a rule calls this name's number: the name itself, or `len(s)` for a string.
    pub fn label(&self) -> String {
        if self.is_word() { format!("len({})", self.text) } else { self.text.clone() }
    }
}

impl Piece {
    pub fn is_flexible(&self) -> bool {
        self.least != self.most
    }
}

impl Block {
    pub fn repeats(&self) -> bool {
        matches!(self.repeat, Repeat::Times(_) | Repeat::Until(_))
    }

    pub fn count(&self) -> Option<&Expr> {
        if let Repeat::Times(count) = &self.repeat { Some(count) } else { None }
    }
}

impl Spec {
    /// The block, and those around it.
    pub(super) fn outward(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(block), |&inner| (inner != ROOT).then(|| self.blocks[inner].loc.block))
    }

    pub(super) fn encloses(&self, outer: BlockId, inner: BlockId) -> bool {
        self.outward(inner).any(|block| block == outer)
    }

    /// From `inner` outward, without `outer`.
    pub(super) fn between(&self, outer: BlockId, inner: BlockId) -> impl Iterator<Item = BlockId> {
        self.outward(inner).take_while(move |&block| block != outer)
    }

    pub(super) fn block_of(&self, name: NameId) -> BlockId {
        self.names[name].loc.block
    }

    /// The repeating blocks around a name, the nearest first.
    pub(super) fn loops_around(&self, name: NameId) -> impl Iterator<Item = BlockId> {
        self.outward(self.block_of(name)).filter(|&block| self.blocks[block].repeats())
    }

    /// Whether an expression has one value throughout the blocks within `scope`.
    pub(super) fn is_invariant_in(&self, scope: BlockId, expr: &Expr) -> bool {
        expr.leaves().into_iter().all(|leaf| match *leaf {
            Expr::Index(block) | Expr::Parallel(_, block) => self.encloses(block, scope),
            _ => leaf.names().into_iter().all(|name| self.encloses(self.block_of(name), scope)),
        })
    }

    /// How many values a name has in one repetition of `scope`, if that is known before the first.
    pub(super) fn values_in(&self, scope: BlockId, name: NameId) -> Option<Expr> {
        self.between(scope, self.block_of(name)).try_fold(Expr::Number(1), |product, block| {
            let count = self.blocks[block].count().filter(|count| self.is_invariant_in(scope, count))?;
            Some(product.with(Op::Multiply, count.clone()))
        })
    }

    pub(super) fn conditions(&self) -> impl Iterator<Item = (&Expr, &Rule)> {
        self.rules.iter().filter_map(|rule| if let Test::Holds(test) = &rule.test { Some((test, rule)) } else { None })
    }

    pub(super) fn lists(&self) -> impl Iterator<Item = (&Property, &[NameId], RuleId)> {
        self.rules.iter().enumerate().filter_map(|(id, rule)| match &rule.test {
            Test::List(property, names) => Some((property, &names[..], id)),
            Test::Holds(_) => None,
        })
    }

    /// Whether a name may have no value twice.
    pub(super) fn is_distinct(&self, name: NameId) -> bool {
        self.lists().any(|(property, names, _)| {
            names == [name] && matches!(property, Property::Distinct | Property::Permutation)
        })
    }

    /// The least and the greatest value of an integer, as its rules give them in terms that `scope` settles.
    pub(super) fn written_range(&self, scope: BlockId, name: NameId) -> Option<(Expr, Expr)> {
        let end = |is_upper: bool| self.written_end(scope, name, is_upper, &mut vec![name]);
        end(false).zip(end(true))
    }

    fn written_end(&self, scope: BlockId, name: NameId, is_upper: bool, seen: &mut Vec<NameId>) -> Option<Expr> {
        let ends = self.conditions().filter_map(|(test, _)| {
            let Expr::Binary(op @ (Op::Less | Op::AtMost), a, b) = test else { return None };
            let (own, other) = if is_upper { (&**a, &**b) } else { (&**b, &**a) };
            let end = match *other {
                _ if !matches!(*own, Expr::Value(found) | Expr::Parallel(found, _) if found == name) => return None,
                _ if self.is_invariant_in(scope, other) => other.clone(),
                Expr::Value(next) | Expr::Parallel(next, _) if !seen.contains(&next) => {
                    seen.push(next);
                    self.written_end(scope, next, is_upper, seen)?
                }
                _ => return None,
            };
            Some(end.plus(Int::from(*op == Op::Less) * if is_upper { -1 } else { 1 }))
        });
        ends.take(4).reduce(|a, b| a.with(if is_upper { Op::Min } else { Op::Max }, b))
    }

    /// The earlier names that bound a repeated number from above, as `n` does a vertex.
    pub(super) fn bounding(&self, name: NameId) -> Vec<NameId> {
        let (Some(block), Kind::Number(_)) = (self.loops_around(name).next(), &self.names[name].kind) else {
            return Vec::new();
        };
        let end = self.written_end(self.blocks[block].loc.block, name, true, &mut vec![name]);
        let is_earlier =
            |&other: &NameId| other < name && matches!(self.names[other].kind, Kind::Number(_) | Kind::Word(_));
        end.iter().flat_map(Expr::names).filter(is_earlier).collect()
    }

    /// Two integers, one after the other, that the same name bounds.
    pub(super) fn look_like_edges(&self, from: NameId, to: NameId) -> bool {
        let (first, second) = (&self.names[from], &self.names[to]);
        let is_pair = first.loc.order + 1 == second.loc.order && self.blocks[first.loc.block].count().is_some();
        let bound = |name: NameId| self.bounding(name).into_iter().all_equal_value().ok();
        is_pair
            && first.loc.block == second.loc.block
            && first.places() + second.places() == 0
            && bound(from).is_some()
            && bound(from) == bound(to)
    }

    /// The names that fix the length of a string.
    pub(super) fn length_names(&self, name: NameId) -> Vec<NameId> {
        let Kind::Word(alternatives) = &self.names[name].kind else { return Vec::new() };
        let fixed = alternatives.iter().flatten().filter(|piece| !piece.is_flexible()).map(|piece| &piece.least);
        let equal = self.conditions().filter_map(|(test, _)| match test {
            Expr::Binary(Op::Equal, a, b) if **a == Expr::Value(name) => Some(&**b),
            Expr::Binary(Op::Equal, a, b) if **b == Expr::Value(name) => Some(&**a),
            _ => None,
        });
        fixed.chain(equal).flat_map(Expr::names).filter(|&other| other < name).collect()
    }

    /// The first and the last vertex of the edges between two names.
    pub(super) fn vertex_range(&self, scope: BlockId, from: NameId, to: NameId) -> Option<(Expr, Expr)> {
        let (a, b) = self.written_range(scope, from).zip(self.written_range(scope, to))?;
        Some((a.0.with(Op::Min, b.0), a.1.with(Op::Max, b.1)))
    }
}
