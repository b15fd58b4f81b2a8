//! Limits the size of an input whose counts could multiply to far more than any real test holds.

use super::writer::Cursor;
use crate::spec::bounds::{Interval, View, length_of};
use crate::spec::expr::{Expr, Int, Op};
use crate::spec::model::{BlockId, Kind, NameId, Node, Repeat};

/// A case may take at most this many bytes. Repeated tests share the smaller `MAX_SHARED`.
const MAX_BUDGET: Int = 32 << 20;
const MAX_SHARED: Int = 4 << 20;
const PER_UNIT_OF_CAP: Int = 300;
const MIN_BUDGET: Int = 4_000;

#[derive(Clone, Copy)]
pub struct SizeBudget {
    pub bytes: Int,
    /// If this is true, repetitions get equal shares. Otherwise the first may use the whole budget.
    pub is_fair: bool,
}

impl SizeBudget {
    pub fn new(cap: Int, is_fair: bool) -> Self {
        Self { bytes: cap.saturating_mul(PER_UNIT_OF_CAP).clamp(MIN_BUDGET, MAX_BUDGET), is_fair }
    }

    /// Returns the bytes that one repetition of a block may take.
    fn share(self, cursor: &Cursor<'_>, block: BlockId) -> Int {
        let sharers = cursor.state.spec.outward(block).map(|outer| cursor.state.runs[outer].count.max(1) as Int);
        match sharers.fold(1, |a, b| Op::Multiply.apply(a, b)) {
            1 => self.bytes,
            sharers if self.is_fair => self.bytes.min(MAX_SHARED) / sharers,
            _ if cursor.state.text.len() as Int > MAX_SHARED => 0,
            _ => self.bytes - cursor.state.text.len() as Int,
        }
    }

    /// Narrows the range of a count to the values for which its block fits the budget. The least value is always kept.
    pub fn fit(self, cursor: &Cursor<'_>, name: NameId, range: Interval) -> Interval {
        let (block, view) = (cursor.state.spec.block_of(name), cursor.narrower.view(&cursor.state, name));
        if range.only().is_some() {
            return range;
        }
        let share = self.share(cursor, block);
        let fits = |value: Int| least_bytes(&View { assumed: Some(value), ..view }, block) <= share;
        if fits(range.high) {
            return range;
        }
        let (mut low, mut high) = (range.low, range.high.min(range.low + share.max(0) + 1));
        while high - low > 1 {
            let middle = low + (high - low) / 2;
            (low, high) = if fits(middle) { (middle, high) } else { (low, middle) };
        }
        range.capped(low)
    }

    /// Returns how many repetitions of an `until` block fit the budget.
    pub fn repetitions(self, cursor: &Cursor<'_>, block: BlockId) -> Int {
        let spec = cursor.state.spec;
        let each = least_bytes(&View::new(spec, &cursor.narrower.bounds.ranges, 0), block);
        self.share(cursor, spec.blocks[block].loc.block).min(MAX_SHARED) / each.max(1)
    }
}

/// Estimates the bytes of one repetition of a block, taking each count that is not known yet at its least.
pub fn least_bytes(view: &View<'_>, block: BlockId) -> Int {
    let of_step = |node: &Node| match node {
        Node::Value(name) => match &view.spec.names[*name].kind {
            Kind::Word(alternatives) => {
                let least = if let [only] = &alternatives[..] { view.of(&length_of(only).0).low } else { 0 };
                1 + least.max(view.of(&Expr::Value(*name)).low)
            }
            _ => 2 + Int::from(view.ranges[*name].high.max(-view.ranges[*name].low).max(1).ilog10()),
        },
        Node::Block(inner) => {
            let count =
                if let Repeat::Times(count) = &view.spec.blocks[*inner].repeat { view.of(count).low } else { 1 };
            Op::Multiply.apply(count.max(0), least_bytes(view, *inner))
        }
        Node::Either(alternatives) => alternatives.iter().map(|&one| least_bytes(view, one)).max().unwrap_or(0),
        Node::Literal(text) => 1 + text.len() as Int,
        Node::LineEnd => 0,
    };
    view.spec.blocks[block].steps.iter().fold(0, |sum, step| Op::Add.apply(sum, of_step(&step.node)))
}
