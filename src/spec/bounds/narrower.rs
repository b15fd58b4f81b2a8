//! Works out the range of the next value of an input, given the values before it.

use super::ranges::{Bounds, each_within};
use super::view::View;
use crate::spec::expr::{Expr, Int, Op};
use crate::spec::interval::Interval;
use crate::spec::model::{Kind, NameId, Spec};
use crate::spec::state::State;

pub struct Narrower<'a> {
    spec: &'a Spec,
    pub bounds: &'a Bounds,
    /// This is a copy of the names' ranges, in which `looking_ahead` narrows the later names for a moment.
    ranges: Vec<Interval>,
    /// This caches each name's range with the serial number of the run that it was computed for.
    found: Vec<(u64, Interval)>,
}

impl<'a> Narrower<'a> {
    pub fn new(spec: &'a Spec, bounds: &'a Bounds) -> Self {
        Self { spec, bounds, ranges: bounds.ranges.clone(), found: vec![(0, Interval::NONE); spec.names.len()] }
    }

    pub fn view<'b>(&'b self, state: &'b State<'_>, next: NameId) -> View<'b> {
        View { spec: self.spec, ranges: &self.ranges, known: Some((state, next)), subject: next, assumed: None }
    }

    pub fn by_own_rules(&self, state: &State<'_>, name: NameId) -> Interval {
        self.narrowed(state, name, name)
    }

    fn narrowed(&self, state: &State<'_>, next: NameId, subject: NameId) -> Interval {
        let view = View { subject, ..self.view(state, next) };
        self.bounds.tests_of(subject).fold(self.bounds.ranges[subject], |range, test| range & view.allowed_by(test))
    }

    /// Returns the values of `name` that leave the later names a valid value. With `is_fair`, a value that adds to a
    /// total is also kept near an equal share of what is left.
    #[inline]
    pub fn range(&mut self, state: &State<'_>, name: NameId, is_fair: bool) -> Interval {
        let range = self.range_anywhere(state, name, is_fair);
        if self.bounds.pins[name].is_empty() && self.bounds.extremes[name].is_empty() {
            return range;
        }
        let view = self.view(state, name);
        let range = self.bounds.pins[name].iter().fold(range, |range, pin| range & view.allowed_by(pin));
        let is_last_chance = |&extreme: &NameId| self.left_of(state, name, extreme).1.high == 0;
        let due = self.bounds.extremes[name].iter().copied().filter(is_last_chance);
        due.filter_map(|extreme| self.reaching(state, name, extreme)).fold(range, |range, wanted| range & wanted)
    }

    /// If a `max` or a `min` has not reached its bound yet, returns the values of `name` that would reach it.
    pub fn reaching(&self, state: &State<'_>, name: NameId, extreme: NameId) -> Option<Interval> {
        let Kind::Extreme { op, term, .. } = &self.spec.names[extreme].kind else { return None };
        let (view, wanted) = (self.view(state, name), self.narrowed(state, name, extreme));
        let so_far = state.latest[extreme].number;
        let is_short = if *op == Op::Max { so_far < wanted.low } else { so_far > wanted.high };
        is_short.then(|| view.preimage(term, wanted))
    }

    /// Returns the range in which a total over `name` must end.
    pub fn wanted(&self, state: &State<'_>, name: NameId, total: NameId) -> Interval {
        self.narrowed(state, name, total)
    }

    /// Returns how many more lines a counter of alternatives may and must count.
    pub fn lines_left(&self, state: &State<'_>, counter: NameId) -> Interval {
        self.narrowed(state, counter, counter) - Interval::point(state.latest[counter].number)
    }

    /// Acts as `range`, but leaves out what holds only at the current position.
    #[inline]
    pub fn range_anywhere(&mut self, state: &State<'_>, name: NameId, is_fair: bool) -> Interval {
        let serial = state.runs[self.spec.block_of(name)].serial;
        if !self.bounds.is_invariant[name] || self.found[name].0 != serial {
            self.found[name] = (serial, self.looking_ahead(state, name));
        }
        let range = self.bounds.extremes[name].iter().fold(self.found[name].1, |range, &extreme| {
            let Kind::Extreme { op, term, .. } = &self.spec.names[extreme].kind else { return range };
            range & self.view(state, name).preimage(term, each_within(*op, self.narrowed(state, name, extreme)))
        });
        self.bounds.totals[name]
            .iter()
            .fold(range, |range, &total| self.within_total(state, name, total, range, is_fair))
    }

    fn looking_ahead(&mut self, state: &State<'_>, name: NameId) -> Interval {
        for &later in &self.bounds.ahead[name] {
            // An empty range is ignored, because the later name may be in a block that will not run.
            let range = self.narrowed(state, name, later);
            if !range.is_empty() {
                self.ranges[later] = range;
            }
        }
        let range = self.narrowed(state, name, name);
        self.bounds.ahead[name].iter().for_each(|&later| self.ranges[later] = self.bounds.ranges[later]);
        range
    }

    fn within_total(&self, state: &State<'_>, name: NameId, total: NameId, range: Interval, is_fair: bool) -> Interval {
        let Kind::Total { term, .. } = &self.spec.names[total].kind else { return range };
        let (view, (wanted, others)) = (self.view(state, name), self.left_of(state, name, total));
        let is_alike = *term == Expr::Value(name) && self.bounds.is_invariant[name];
        let each = if is_alike { self.found[name].1 } else { self.bounds.view(self.spec, name).of(term) };
        let range = range & view.preimage(term, wanted - others * each);
        let share = wanted.divided(Interval::point(others.low + 1));
        let fair = range & view.preimage(term, Interval::new(share.low, share.high + 1));
        if is_fair && !fair.is_empty() { fair } else { range }
    }

    /// Returns how much a total may still grow, and how many more values will add to it after the next one.
    pub fn left_of(&self, state: &State<'_>, next: NameId, total: NameId) -> (Interval, Interval) {
        let (scope, mut others, mut each) = (self.spec.block_of(total), Interval::point(0), Interval::point(1));
        for block in self.spec.between(scope, self.spec.block_of(next)) {
            let run = state.runs[block];
            others = others + Interval::point((run.count - run.index - 1) as Int) * each;
            let is_settled = |count: &Expr| matches!(*count, Expr::Value(name) if self.spec.encloses(self.spec.block_of(name), scope));
            let is_fixed = self.spec.blocks[block].count().is_some_and(is_settled);
            each = each * if is_fixed { Interval::point(run.count as Int) } else { self.bounds.counts[block] };
        }
        (self.narrowed(state, next, total) - Interval::point(state.latest[total].number), others)
    }
}
