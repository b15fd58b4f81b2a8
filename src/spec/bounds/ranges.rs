//! Finds the range of each name over all inputs, by narrowing it with every rule in turn.

use itertools::Itertools;

use super::cases::over_cases;
use super::limits::{self, Limit};
use super::view::View;
use crate::spec::collinear::MAX_POINTS;
use crate::spec::error::Checked;
use crate::spec::expr::{Expr, HUGE, MAX_VALUE, Op};
use crate::spec::interval::Interval;
use crate::spec::model::{BlockId, Kind, Name, NameId, Property, Repeat, Spec};

/// Narrowing stops after this many rounds, because rules such as `a < b < a` would narrow almost for ever.
const ROUNDS: usize = 12;
const MAX_AHEAD: usize = 12;

#[derive(Default)]
pub struct Bounds {
    pub ranges: Vec<Interval>,
    /// This holds the range of the number of repetitions of each block.
    pub(super) counts: Vec<Interval>,
    limits: Vec<Limit>,
    /// For each name, this holds the indices of the limits that narrow it.
    narrowing: Vec<Vec<usize>>,
    /// For each name, this lists the later names that rules link to it, in reverse order of the input.
    pub(super) ahead: Vec<Vec<NameId>>,
    /// For each name, this tells whether its range is the same in every repetition of its block, if totals are ignored.
    pub is_invariant: Vec<bool>,
    /// For each name, this lists the sums and counts that it adds to.
    pub totals: Vec<Vec<NameId>>,
    /// For each name, this lists each `max` and `min` over it.
    pub extremes: Vec<Vec<NameId>>,
    /// For each name, this holds its rules that apply only at certain positions.
    pub pins: Vec<Vec<Expr>>,
}

impl Bounds {
    pub fn of(spec: &Spec) -> Checked<Self> {
        let names = 0..spec.names.len();
        let adds_to = |name: NameId, total: NameId| match &spec.names[total].kind {
            Kind::Total { term, trigger } => {
                spec.block_of(*trigger) == spec.block_of(name) && term.names().contains(&name)
            }
            _ => false,
        };
        let is_extreme =
            |total: &NameId| matches!(spec.names[*total].kind, Kind::Extreme { op: Op::Max | Op::Min, .. });
        let pins = |name: &Name| {
            let own =
                spec.conditions().filter(|(test, rule)| rule.loc.order == name.loc.order && test.as_pin().is_some());
            own.map(|(test, _)| test.clone()).collect()
        };
        let mut bounds = Self {
            extremes: spec.names.iter().map(|name| name.totals.iter().copied().filter(is_extreme).collect()).collect(),
            pins: spec.names.iter().map(pins).collect(),
            ranges: vec![Interval::ALL; names.len()],
            counts: vec![Interval::from(0); spec.blocks.len()],
            limits: limits::all(spec),
            totals: names.clone().map(|name| names.clone().filter(|&total| adds_to(name, total)).collect()).collect(),
            ..Self::default()
        };
        // The first pass finds the blocks that always run. The second lets their rules narrow names in outer blocks.
        for _ in 0..2 {
            bounds.assign_limits(spec);
            (0..ROUNDS).try_for_each(|round| bounds.narrow_all(spec, round % 2 == 1))?;
        }
        if bounds.narrow_by_cases(spec) {
            (0..ROUNDS).try_for_each(|round| bounds.narrow_all(spec, round % 2 == 1))?;
        }
        bounds.require_bounded(spec)?;
        bounds.require_testable_primes(spec)?;
        bounds.require_few_points(spec)?;
        let linked = Vec::from_iter(names.clone().map(|name| bounds.linked(name)));
        bounds.ahead = names.clone().map(|name| later_names(spec, &linked, name)).collect();
        bounds.is_invariant = names.map(|name| bounds.is_invariant(spec, name)).collect();
        Ok(bounds)
    }

    /// Narrows the names that still lack a bound by the cases of an `if`. Returns whether there was such a name.
    fn narrow_by_cases(&mut self, spec: &Spec) -> bool {
        let is_open = |range: Interval| range.low < -MAX_VALUE || range.high > MAX_VALUE;
        let open = (0..spec.names.len()).filter(|&name| !spec.names[name].is_hidden() && is_open(self.ranges[name]));
        let open = open.collect_vec();
        for &name in &open {
            for guard in self.linked(name).into_iter().filter(|&guard| guard != name).take(MAX_AHEAD) {
                let tests_of = |own: NameId| self.narrowing[own].iter().map(|&id| &self.limits[id].test).collect();
                let range = self.ranges[name] & over_cases(spec, &self.ranges, [name, guard], tests_of);
                if !range.is_empty() {
                    self.ranges[name] = range;
                }
            }
        }
        !open.is_empty()
    }

    fn require_testable_primes(&self, spec: &Spec) -> Checked<()> {
        let is_too_large =
            |test: &Expr| matches!(test, Expr::Prime(number) if self.view(spec, 0).of(number).high > 1 << 64);
        let advice = "Put this rule in a validator.";
        let beyond = spec.conditions().find(|(test, _)| test.operands(Op::Or).into_iter().any(is_too_large));
        beyond.map_or(Ok(()), |(_, rule)| rule.at.fail("`prime` knows only numbers up to 2^64", advice))
    }

    fn require_few_points(&self, spec: &Spec) -> Checked<()> {
        for (_, names, rule) in spec.lists().filter(|(property, ..)| matches!(property, Property::Noncollinear)) {
            let (rule, home) = (&spec.rules[rule], spec.block_of(names[0]));
            let count =
                spec.between(rule.loc.block, home).fold(Interval::point(1), |all, block| all * self.counts[block]);
            if count.high > MAX_POINTS {
                let advice = "Bound their count, or put this rule in a validator. With several tests, indent it into their block.";
                return rule.at.fail(format!("`noncollinear` can check at most {MAX_POINTS} points"), advice);
            }
        }
        Ok(())
    }

    fn assign_limits(&mut self, spec: &Spec) {
        self.narrowing = vec![Vec::new(); spec.names.len()];
        for (id, limit) in self.limits.iter().enumerate() {
            for leaf in limit.test.leaves() {
                let (Expr::Value(name) | Expr::Parallel(name, _)) = *leaf else { continue };
                let block = spec.block_of(name);
                let is_sure = spec.encloses(block, limit.home)
                    && spec.between(block, limit.home).all(|inner| self.counts[inner].low > 0);
                let binds =
                    (is_sure || matches!(leaf, Expr::Parallel(..))) && spec.names[name].loc.order < limit.before;
                if binds && self.narrowing[name].last() != Some(&id) {
                    self.narrowing[name].push(id);
                }
            }
        }
    }

    pub fn view<'a>(&'a self, spec: &'a Spec, subject: NameId) -> View<'a> {
        View::new(spec, &self.ranges, subject)
    }

    fn narrow_all(&mut self, spec: &Spec, is_backward: bool) -> Checked<()> {
        let count_of = |block: BlockId| match &spec.blocks[block].repeat {
            Repeat::Times(count) => self.view(spec, 0).of(count) & Interval::from(0),
            Repeat::Until(_) => Interval::new(1, HUGE),
            Repeat::Once | Repeat::If(_) => Interval::new(0, 1),
        };
        self.counts = (0..spec.blocks.len()).map(count_of).collect();
        for index in 0..spec.names.len() {
            let name = if is_backward { spec.names.len() - 1 - index } else { index };
            let mut range = self.ranges[name];
            for limit in self.narrowing[name].iter().map(|&id| &self.limits[id]) {
                range = range & self.view(spec, name).allowed_by(&limit.test);
                if range.is_empty() {
                    let advice =
                        format!("No value of `{}` meets it together with the other rules.", spec.names[name].text);
                    return limit.at.fail("nothing can satisfy this", advice);
                }
                self.ranges[name] = range;
            }
            // If the implied range is empty, it is ignored. The search for a first input then fails and reports the
            // rule at fault.
            self.ranges[name] =
                Some(range & self.implied(spec, name)).filter(|range| !range.is_empty()).unwrap_or(range);
        }
        Ok(())
    }

    /// Returns the range that follows for a name from sums, counts, `previous` and `x in a`.
    fn implied(&self, spec: &Spec, name: NameId) -> Interval {
        let (view, mut range) = (self.view(spec, name), Interval::ALL);
        if let Kind::Total { term, trigger } = &spec.names[name].kind {
            let blocks = spec.between(spec.block_of(name), spec.block_of(*trigger));
            range = blocks.fold(view.of(term), |total, block| total * self.counts[block]);
        }
        let times = |scope: BlockId, home: BlockId| {
            spec.between(scope, home).fold(Interval::point(1), |all, block| all * self.counts[block])
        };
        match &spec.names[name].kind {
            Kind::Previous(own) => range = self.ranges[*own],
            Kind::Extreme { op: Op::Gcd, term, .. } => {
                range = Interval::new(0, view.of(term).high.max(-view.of(term).low))
            }
            Kind::Extreme { term, .. } | Kind::Derived { term, .. } => range = view.of(term),
            Kind::Lines(alternatives) => range = times(spec.block_of(name), alternatives[0]),
            Kind::Before(total) => {
                range = match &spec.names[*total].kind {
                    Kind::Extreme { op: Op::Max, .. } => Interval::up_to(self.ranges[*total].high),
                    Kind::Extreme { op: Op::Gcd, .. } => Interval::from(0),
                    Kind::Extreme { .. } => Interval::from(self.ranges[*total].low),
                    Kind::Total { term, trigger } if view.of(term).low < 0 => {
                        (view.of(term) * times(spec.block_of(*total), spec.block_of(*trigger))).hull(Interval::point(0))
                    }
                    _ => Interval::new(0, self.ranges[*total].high),
                }
            }
            _ => {}
        }
        for &extreme in &self.extremes[name] {
            if let Kind::Extreme { op, term, .. } = &spec.names[extreme].kind {
                range = range & view.preimage(term, each_within(*op, self.ranges[extreme]));
            }
        }
        for (property, names, _) in spec.lists() {
            if let Property::Held { width, is_absent: false, .. } = *property
                && let Some(column) = names[..width].iter().position(|&asked| asked == name)
            {
                range = range & self.ranges[names[width + column]];
            }
        }
        for &total in &self.totals[name] {
            if let Kind::Total { term, .. } = &spec.names[total].kind
                && view.of(term).low >= 0
            {
                range = range & view.preimage(term, Interval::up_to(self.ranges[total].high));
            }
        }
        let sets = spec.lists().filter(|(property, names, _)| matches!(property, Property::Among) && names[0] == name);
        sets.fold(range, |range, (_, names, _)| range & self.ranges[names[1]])
    }

    fn require_bounded(&self, spec: &Spec) -> Checked<()> {
        for (name, range) in spec.names.iter().zip(&self.ranges).filter(|(name, _)| !name.is_hidden()) {
            let side = match (range.low < -MAX_VALUE, range.high > MAX_VALUE) {
                (true, true) => "bounds",
                (true, false) => "lower bound",
                (false, true) => "upper bound",
                (false, false) => continue,
            };
            let text = &name.text;
            let rule = match name.is_word() {
                true => format!("`len({text}) <= 100`"),
                false => format!("`1 <= {text} <= 100`, or for a string `{text} matches [a-z]{{1,100}}`"),
            };
            return name.at.fail(format!("`{text}` has no {side}"), format!("Add a rule such as {rule}."));
        }
        Ok(())
    }

    /// Returns the conditions that narrow a name. Those with `!=` are left out, since they only make holes in a range.
    pub(super) fn tests_of(&self, name: NameId) -> impl Iterator<Item = &Expr> {
        let tests = self.narrowing[name].iter().map(|&id| &self.limits[id].test);
        tests.filter(|test| !matches!(test, Expr::Binary(Op::Differ, ..)))
    }

    fn linked(&self, name: NameId) -> Vec<NameId> {
        self.tests_of(name).flat_map(Expr::names).unique().collect()
    }

    fn is_invariant(&self, spec: &Spec, name: NameId) -> bool {
        let loc = spec.names[name].loc;
        let is_earlier_in_block = |other| spec.block_of(other) == loc.block && spec.names[other].loc.order < loc.order;
        let varies = |leaf: &Expr| match *leaf {
            Expr::Index(block) | Expr::Parallel(_, block) => block == loc.block,
            _ => leaf.names().into_iter().any(is_earlier_in_block),
        };
        !self.ahead[name].iter().chain([&name]).flat_map(|&name| self.tests_of(name)).flat_map(Expr::leaves).any(varies)
    }
}

/// Returns what each value must keep to, so that their `max` or `min` does not pass this range.
pub(super) fn each_within(op: Op, range: Interval) -> Interval {
    if op == Op::Max { Interval::up_to(range.high) } else { Interval::from(range.low) }
}

fn later_names(spec: &Spec, linked: &[Vec<NameId>], name: NameId) -> Vec<NameId> {
    let (order, mut found, mut done) = (|name: NameId| spec.names[name].loc.order, vec![name], 0);
    while done < found.len() && found.len() <= MAX_AHEAD {
        let next = found[done];
        let later = linked[next].iter().copied().filter(|&other| order(other) > order(name) && !found.contains(&other));
        found.extend(later.collect_vec());
        done += 1;
    }
    found.into_iter().skip(1).take(MAX_AHEAD).sorted_by_key(|&later| std::cmp::Reverse(order(later))).collect()
}
