//! Solves a rule for one of its names by interval arithmetic. Each other name stands for its value if that has been
//! read, and for its whole range if not.

use crate::spec::expr::{Expr, HUGE, Int, Op, Part, Pick};
use crate::spec::interval::Interval;
use crate::spec::model::{BlockId, Kind, NameId, Spec};
use crate::spec::state::State;

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub spec: &'a Spec,
    pub ranges: &'a [Interval],
    /// While an input is being written, this holds the input so far and the name whose value comes next.
    pub known: Option<(&'a State<'a>, NameId)>,
    /// This is the name to solve for.
    pub subject: NameId,
    /// If this is set, the subject is taken to have this value instead of its whole range.
    pub assumed: Option<Int>,
}

impl<'a> View<'a> {
    /// Makes a view in which no value has been read yet.
    pub fn new(spec: &'a Spec, ranges: &'a [Interval], subject: NameId) -> Self {
        Self { spec, ranges, known: None, subject, assumed: None }
    }

    /// Returns an interval that holds every value that the expression can take.
    pub fn of(&self, expr: &Expr) -> Interval {
        if let Some(value) = self.exactly(expr) {
            return Interval::point(value);
        }
        match expr {
            Expr::Value(name) | Expr::Parallel(name, _) => match self.assumed {
                Some(value) if *name == self.subject => Interval::point(value),
                _ => self.ranges[*name] & self.running(*name),
            },
            Expr::Pick(pick) => self.of_pick(pick),
            Expr::Index(block) => {
                Interval::new(1, self.spec.blocks[*block].count().map_or(HUGE, |count| self.of(count).high.max(1)))
            }
            Expr::Occurrences(name, _) => Interval::new(0, self.ranges[*name].high),
            Expr::Abs(inner) => (self.of(inner) & Interval::from(0)).hull(-self.of(inner) & Interval::from(0)),
            Expr::Binary(op, a, b) => combined(*op, self.of(a), self.of(b)),
            _ => Interval::new(0, 1),
        }
    }

    /// While its values are being written, a `max` or a count of lines can only rise, and a `min` only fall.
    fn running(&self, name: NameId) -> Interval {
        match (&self.spec.names[name].kind, self.known) {
            (Kind::Extreme { op: op @ (Op::Max | Op::Min), trigger, .. }, Some((state, next))) if *trigger == next => {
                let so_far = state.latest[name].number;
                if *op == Op::Max { Interval::from(so_far) } else { Interval::up_to(so_far) }
            }
            (Kind::Lines(_), Some((state, next)))
                if self.spec.names[next].loc.order == self.spec.names[name].loc.order =>
            {
                Interval::from(state.latest[name].number)
            }
            _ => Interval::ALL,
        }
    }

    fn of_pick(&self, pick: &Pick) -> Interval {
        let (own, home) = (&self.spec.names[pick.name], self.spec.block_of(pick.name));
        if let Some((state, next)) = self.known
            && pick
                .at
                .iter()
                .flat_map(Expr::leaves)
                .all(|leaf| matches!(leaf, Expr::Pick(_)) || self.exactly(leaf).is_some())
            && pick.at.iter().all(|at| self.of(at).only().is_some())
        {
            let order = self.spec.names[next].loc.order;
            let is_at_hand = own.is_word() && pick.at.len() < 2;
            let has_begun = own.loc.order < order || !is_at_hand && self.spec.encloses(home, self.spec.block_of(next));
            let value = match pick.part {
                Part::Subtree if self.spec.blocks[home].loc.order < order => Some(state.pick(pick)),
                Part::Exists if has_begun => Some(state.pick(pick)),
                Part::Value if has_begun => state.picked(pick),
                _ => None,
            };
            if let Some(value) = value {
                return Interval::point(value);
            }
        }
        match pick.part {
            Part::Value if own.is_word() => Interval::new(0, u8::MAX.into()),
            Part::Value => self.ranges[pick.name],
            Part::Subtree => {
                let edges = self.spec.blocks[home].count().map_or(Interval::from(0), |count| self.of(count));
                Interval::new(1, (edges + Interval::point(1)).high)
            }
            Part::Exists | Part::Mirrors | Part::Unique | Part::Leads(..) => Interval::new(0, 1),
        }
    }

    fn exactly(&self, leaf: &Expr) -> Option<Int> {
        if let Expr::Number(number) = leaf {
            return Some(*number);
        }
        let (state, next) = self.known?;
        let is_read = |name: NameId| self.spec.names[name].loc.order < self.spec.names[next].loc.order;
        let is_open = |block: BlockId| self.spec.encloses(block, self.spec.block_of(next));
        let is_known = match *leaf {
            Expr::Value(name) | Expr::Occurrences(name, _) | Expr::Spelled(name, _) | Expr::Balanced(name) => {
                is_read(name)
            }
            Expr::Same(a, b) | Expr::Inside(a, b, _) => is_read(a) && is_read(b),
            Expr::Index(block) | Expr::Parallel(_, block) => is_open(block),
            _ => false,
        };
        is_known.then(|| state.eval(leaf))
    }

    /// Returns an interval that holds every value of the subject for which the condition can be true.
    pub fn allowed_by(&self, test: &Expr) -> Interval {
        let Expr::Binary(op, a, b) = test else {
            return if self.of(test).high == 0 { Interval::NONE } else { Interval::ALL };
        };
        let difference = match op {
            Op::And => return self.allowed_by(a) & self.allowed_by(b),
            Op::Or => {
                let own = self.ranges[self.subject];
                return (self.allowed_by(a) & own).hull(self.allowed_by(b) & own);
            }
            Op::When if self.of(a).low > 0 => return self.allowed_by(b),
            Op::Differ if (self.of(a) - self.of(b)).only() == Some(0) => return Interval::NONE,
            Op::Less => Interval::up_to(-1),
            Op::AtMost => Interval::up_to(0),
            Op::Equal => Interval::point(0),
            _ => return Interval::ALL,
        };
        let (left, right) = (self.of(a), self.of(b));
        if ((left - right) & difference).is_empty() {
            return Interval::NONE;
        }
        self.preimage(a, difference + right) & self.preimage(b, left - difference)
    }

    /// Returns an interval that holds every value of the subject for which the expression can lie in `target`.
    pub fn preimage(&self, expr: &Expr, target: Interval) -> Interval {
        match expr {
            Expr::Value(name) | Expr::Parallel(name, _) if *name == self.subject => target,
            Expr::Abs(inner) => self.preimage(inner, Interval::new(-target.high, target.high)),
            Expr::Binary(op, a, b) => {
                let (left, right) = (self.of(a), self.of(b));
                let (for_left, for_right) = match op {
                    Op::Add => (target - right, target - left),
                    Op::Subtract => (target + right, left - target),
                    Op::Multiply => (target.over(right), target.over(left)),
                    Op::Divide if right.low > 0 => (target * right + Interval::new(0, right.high - 1), Interval::ALL),
                    Op::Min => (Interval::from(target.low), Interval::from(target.low)),
                    Op::Max => (Interval::up_to(target.high), Interval::up_to(target.high)),
                    _ => return Interval::ALL,
                };
                self.preimage(a, for_left) & self.preimage(b, for_right)
            }
            _ => Interval::ALL,
        }
    }
}

fn combined(op: Op, a: Interval, b: Interval) -> Interval {
    match (op, a.only().zip(b.only())) {
        (_, Some((a, b))) => Interval::point(op.apply(a, b)),
        (Op::Add, _) => a + b,
        (Op::Subtract, _) => a - b,
        (Op::Multiply, _) => a * b,
        (Op::Divide, _) if b.low > 0 => a.divided(b),
        (Op::Remainder, _) if b.low > 0 => Interval::new(0, if b.high < HUGE { b.high - 1 } else { HUGE }),
        (Op::Power, _) if a.low > 0 && b.low >= 0 => a.corners(b, |a, b| op.apply(a, b)),
        (Op::Min | Op::Max, _) => a.corners(b, |a, b| op.apply(a, b)),
        (Op::Divide | Op::Remainder | Op::Power | Op::Gcd, _) => Interval::ALL,
        _ => Interval::new(0, 1),
    }
}
