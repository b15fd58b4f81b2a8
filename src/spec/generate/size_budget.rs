//! Keeps an input to a size, where its counts could multiply far past any real test.

use super::writer::Cursor;
use crate::spec::bounds::{Interval, View, length_of};
use crate::spec::expr::{Expr, Int, Op};
use crate::spec::model::{BlockId, Kind, NameId, Node, Repeat};

/// In bytes, of a case with no cap on its counts, and of many tests that share it equally.
const MAX_BUDGET: Int = 32 << 20;
const MAX_SHARED: Int = 4 << 20;
const PER_UNIT_OF_CAP: Int = 300;
const MIN_BUDGET: Int = 4_000;

#[derive(Clone, Copy)]
pub struct SizeBudget {
    pub bytes: Int,
    /// Repetitions get equal shares. Otherwise the first takes what it likes.
    pub is_fair: bool,
}

impl SizeBudget {
    pub fn new(cap: Int, is_fair: bool) -> Self {
        Self { bytes: cap.saturating_mul(PER_UNIT_OF_CAP).clamp(MIN_BUDGET, MAX_BUDGET), is_fair }
    }

    /// For one repetition of a block.
    fn share(self, cursor: &Cursor<'_>, block: BlockId) -> Int {
        let sharers = cursor.state.spec.outward(block).map(|outer| cursor.state.runs[outer].count.max(1) as Int);
        match sharers.fold(1, |a, b| Op::Multiply.apply(a, b)) {
            1 => self.bytes,
            sharers if self.is_fair => self.bytes.min(MAX_SHARED) / sharers,
            _ if cursor.state.text.len() as Int > MAX_SHARED => 0,
            _ => self.bytes - cursor.state.text.len() as Int,
        }
    }

    /// The values of a count with which its block still fits, or else the least.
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

    /// Of an `until` block.
    pub fn repetitions(self, cursor: &Cursor<'_>, block: BlockId) -> Int {
        let spec = cursor.state.spec;
        let each = least_bytes(&View::new(spec, &cursor.narrower.bounds.ranges, 0), block);
        self.share(cursor, spec.blocks[block].loc.block).min(MAX_SHARED) / each.max(1)
    }
}

/// Of one repetition, with the counts that are not known yet at their least.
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
