//! Defines a compiled spec, which is a tree of blocks with its names resolved. A new field that changes which inputs
//! are valid must also be written by `meaning.rs`.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::error::{Source, Span};
pub use super::expr::{BlockId, NameId};
use super::expr::{Expr, Int, Op};
use crate::support::text::thousands;

pub type RuleId = usize;

/// This block is the whole input.
pub const ROOT: BlockId = 0;

#[derive(Default)]
pub struct Spec {
    pub(super) names: Vec<Name>,
    pub(super) blocks: Vec<Block>,
    pub(super) rules: Vec<Rule>,
    pub(super) source: Source,
    /// This is the first line that is marked with `# guess`, if there is one.
    pub(super) guess: Option<Span>,
}

pub struct Name {
    pub text: String,
    pub at: Span,
    pub kind: Kind,
    /// The name's value becomes known at this step.
    pub loc: Location,
    /// If this is true, a rule needs all of the name's values, so they are stored.
    pub is_kept: bool,
    /// These sums and counts are updated with each value of the name.
    pub totals: Vec<NameId>,
}

#[derive(Clone)]
pub enum Kind {
    /// The number has a count of decimal places in this range, which is `0..=0` for an integer.
    Number(RangeInclusive<u32>),
    /// The string matches one of these patterns, each of which is a sequence of pieces.
    Word(Vec<Vec<Piece>>),
    /// This is a `sum` or a `count`, which grows by `term` with each value of `trigger`.
    Total { term: Expr, trigger: NameId },
    /// This is the value that the given name had in the previous repetition.
    Previous(NameId),
    /// This is the greatest (`Op::Max`) or the least (`Op::Min`) that `term` has been at a value of `trigger`, or with
    /// `Op::Gcd` the greatest common divisor of all that it has been.
    Extreme { op: Op, term: Expr, trigger: NameId },
    /// This counts the lines that take one of these alternatives.
    Lines(Vec<BlockId>),
    /// This is the value that the given total had at the start of the current repetition.
    Before(NameId),
    /// This takes the value of `term` at each value of `trigger`, so that a rule on a list can cover an expression.
    Derived { term: Expr, trigger: NameId },
}

/// A piece is a set of letters with a length, such as `[a-z]{1,5}`. At most one piece of a pattern may vary in length.
#[derive(Clone)]
pub struct Piece {
    /// The letters keep the order in which they were written, since generators favour the first ones.
    pub letters: Vec<u8>,
    pub least: Expr,
    pub most: Expr,
}

#[derive(Clone, Copy, Default)]
pub struct Location {
    pub block: BlockId,
    pub step: usize,
    /// This numbers the steps of all blocks in the order in which they end, so it tells which value is read first.
    pub order: usize,
}

/// A block is the whole input, a group of indented lines, one alternative of an `either`, or an array.
#[derive(Default)]
pub struct Block {
    pub repeat: Repeat,
    pub steps: Vec<Step>,
    /// This is the step of the outer block that runs this one.
    pub loc: Location,
    pub is_array: bool,
    /// If this is true, each repetition uses the element with the same index in an earlier array, or has a count
    /// that depends on its index. So one that reads nothing may be followed by one that does.
    pub is_parallel: bool,
    pub at: Span,
    /// These totals and `previous` values are reset at the start of each repetition.
    pub hidden: Vec<NameId>,
    pub lists: Vec<RuleId>,
    pub invariant_bounds: Vec<InvariantBound>,
    /// Rules pick single values of these names of the block, so the start of each run is recorded.
    pub picked: Vec<NameId>,
    /// If the block is an alternative, these totals count how often it is taken.
    pub counters: Vec<NameId>,
}

/// Holds a bound of a repeated value that is the same in every repetition, so that it is evaluated only once.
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
    /// The block repeats until this closing line, or until the end of the input if there is none.
    Until(Option<String>),
    If(Expr),
}

pub struct Step {
    pub node: Node,
    /// These rules can be checked as soon as the step has ended.
    pub rules: Vec<RuleId>,
    /// These are the `rules` that are not invariant bounds, and so must be evaluated in every repetition.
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
    /// The property holds for all values that the names take in one repetition of the rule's block.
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
    /// The two names are the ends of a graph's edges. The expressions give its lowest and its highest vertex.
    Graph(GraphKind, Expr, Expr),
    /// The names come in groups of `width`: those asked about, those that enter a bag, and any that leave it. Each row
    /// of the first group is in the bag when it is read, or with `is_absent` is not.
    Held {
        width: usize,
        is_absent: bool,
        /// This number may be asked about at any time.
        exempt: Option<Int>,
    },
    /// The name lists the parent of each vertex from `first` on. If that is 2, vertex 1 is the root of a tree.
    Parents {
        first: Int,
        is_forest: bool,
    },
    /// Each number from the first of `vertices` to the second occurs among the names as often as `times` allows.
    Degree {
        vertices: (Expr, Expr),
        times: (Expr, Expr),
        /// If this is true, numbers outside `vertices` may occur too, any number of times.
        has_others: bool,
    },
    /// The two names are the ends of intervals that do not overlap.
    Disjoint {
        may_touch: bool,
    },
    /// The two names are the coordinates of a strictly convex polygon's corners, counterclockwise.
    Convex,
    /// The two names are the coordinates of different points, no three of which lie on a line.
    Noncollinear,
    /// The name holds the rows of a grid, in which the cells with one of these characters are connected by sides.
    Region(Vec<u8>),
    /// The two names are the ends of directed edges, along which a path leads from `start` to `goal`, or to every vertex
    /// if there is none.
    Reachable {
        vertices: (Expr, Expr),
        start: Expr,
        goal: Option<Expr>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphKind {
    Tree,
    Connected,
    Acyclic,
    Simple,
    Forest,
    Bipartite,
    /// No edge occurs twice in either direction, but loops are allowed.
    Unrepeated,
}

impl Name {
    pub fn places(&self) -> u32 {
        if let Kind::Number(places) = &self.kind { *places.end() } else { 0 }
    }

    pub fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Word(_))
    }

    /// Returns whether this is one of a few fixed words, such as the name of a month.
    pub fn is_keyword(&self) -> bool {
        let is_fixed = |piece: &Piece| piece.letters.len() == 1 && !piece.is_flexible();
        matches!(&self.kind, Kind::Word(patterns) if patterns.iter().flatten().all(is_fixed))
    }

    /// Returns whether this is a string that may hold spaces. Such a string runs to the end of its line.
    pub fn has_spaces(&self) -> bool {
        matches!(&self.kind, Kind::Word(runs) if runs.iter().flatten().any(|piece| piece.letters.contains(&b' ')))
    }

    /// Returns whether this is a total or a `previous` value, which the input does not contain.
    pub fn is_hidden(&self) -> bool {
        !matches!(self.kind, Kind::Number(_) | Kind::Word(_))
    }

    pub fn is_total(&self) -> bool {
        matches!(self.kind, Kind::Total { .. } | Kind::Extreme { .. } | Kind::Lines(_))
    }

    /// Appends a value to the text, with as few decimal places as the name allows.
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
    /// Returns the block itself and then each block around it, ending with the root.
    pub(super) fn outward(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(block), |&inner| (inner != ROOT).then(|| self.blocks[inner].loc.block))
    }

    pub(super) fn encloses(&self, outer: BlockId, inner: BlockId) -> bool {
        self.outward(inner).any(|block| block == outer)
    }

    /// Returns `inner` and the blocks around it, stopping before `outer`.
    pub(super) fn between(&self, outer: BlockId, inner: BlockId) -> impl Iterator<Item = BlockId> {
        self.outward(inner).take_while(move |&block| block != outer)
    }

    pub(super) fn block_of(&self, name: NameId) -> BlockId {
        self.names[name].loc.block
    }

    /// Returns the name of the layout with which this one gets each of its values.
    pub(super) fn read_with(&self, name: NameId) -> NameId {
        if let Kind::Derived { trigger, .. } = self.names[name].kind { trigger } else { name }
    }

    /// Returns the repeating blocks around a name, the innermost first.
    pub(super) fn loops_around(&self, name: NameId) -> impl Iterator<Item = BlockId> {
        self.outward(self.block_of(name)).filter(|&block| self.blocks[block].repeats())
    }

    /// Returns whether an expression keeps one value throughout the blocks nested in `scope`.
    pub(super) fn is_invariant_in(&self, scope: BlockId, expr: &Expr) -> bool {
        expr.leaves().into_iter().all(|leaf| match *leaf {
            Expr::Index(block) | Expr::Parallel(_, block) => self.encloses(block, scope),
            _ => leaf.names().into_iter().all(|name| self.encloses(self.block_of(name), scope)),
        })
    }

    /// Returns how many values a name has in one repetition of `scope`, if that is known before the first is read.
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

    /// Returns whether a rule forbids the name to have the same value twice.
    pub(super) fn is_distinct(&self, name: NameId) -> bool {
        self.lists().any(|(property, names, _)| {
            names == [name] && matches!(property, Property::Distinct | Property::Permutation)
        })
    }

    /// Returns the lower and the upper bound that the rules give an integer, as expressions that are invariant in
    /// `scope`.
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

    /// Returns the earlier names that bound a repeated number from above, as `n` does in `1 <= u <= n`.
    pub(super) fn bounding(&self, name: NameId) -> Vec<NameId> {
        let (Some(block), Kind::Number(_)) = (self.loops_around(name).next(), &self.names[name].kind) else {
            return Vec::new();
        };
        self.names_above(self.blocks[block].loc.block, name).collect()
    }

    /// Returns the earlier names in the upper bound of a name, as that is known within `block`.
    pub(super) fn names_above(&self, block: BlockId, name: NameId) -> impl Iterator<Item = NameId> {
        let end = self.written_end(block, name, true, &mut vec![name]);
        let names = Vec::from_iter(end.iter().flat_map(Expr::names));
        names.into_iter().filter(move |&other| other < name && !self.names[other].is_hidden())
    }

    /// Returns whether two names are consecutive repeated integers with the same name as their upper bound.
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

    /// Returns the earlier names that fix the length of a string.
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

    /// Returns 1 if a rule keeps the end of an interval above its start, and otherwise 0.
    pub(super) fn least_length(&self, start: NameId, end: NameId) -> Int {
        let is =
            |side: &Expr, name: NameId| matches!(*side, Expr::Value(found) | Expr::Parallel(found, _) if found == name);
        let is_strict = |test: &Expr| matches!(test, Expr::Binary(Op::Less, a, b) if is(a, start) && is(b, end));
        self.conditions().any(|(test, _)| is_strict(test)).into()
    }

    /// Returns the lowest and the highest vertex of a graph whose edges are given by two names.
    pub(super) fn vertex_range(&self, scope: BlockId, from: NameId, to: NameId) -> Option<(Expr, Expr)> {
        let (a, b) = self.written_range(scope, from).zip(self.written_range(scope, to))?;
        Some((a.0.with(Op::Min, b.0), a.1.with(Op::Max, b.1)))
    }
}
