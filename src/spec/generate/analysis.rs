//! Works out what a generator needs to know about each name besides its range, such as whether it is a count.

use itertools::Itertools;

use super::batch::Batch;
use crate::spec::bounds::Bounds;
use crate::spec::expr::{Expr, Int, Op};
use crate::spec::model::{BlockId, Kind, NameId, Property, RuleId, Spec};

/// No input can hold more items than this. A name that may be larger is not treated as a size just because it bounds
/// other values, and no design asks for a larger count.
pub const MAX_SIZE: Int = 10_000_000;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Value,
    /// The name counts nothing but is an upper bound of repeated values, as a number of colours is.
    Size,
    /// The name counts values, lines, vertices or the characters of a string.
    Count,
    /// The name counts tests, which are repeated blocks that have counts of their own.
    Tests,
}

/// Records that a name is asked about by a rule such as `b in a - b`.
#[derive(Clone, Copy)]
pub struct Asked {
    pub rule: RuleId,
    pub is_absent: bool,
    pub exempt: Option<Int>,
    /// This is the name's place in its pair.
    pub column: usize,
    pub is_first: bool,
    pub is_last: bool,
}

#[derive(Default)]
pub struct NameFacts {
    pub role: Role,
    /// This holds the modulus and the remainder of a rule such as `x % 2 == 1`.
    pub stride: Option<(Expr, Expr)>,
    pub is_prime: bool,
    pub is_balanced: bool,
    /// For each of the name's rules with an `or`, this lists the operands of the `or`.
    pub branches: Vec<Vec<Expr>>,
    /// Each entry is a `count` total on this name, with the value or character that it counts.
    pub quotas: Vec<(NameId, Expr)>,
    /// These rules on lists must be met one value at a time, because no batch meets them.
    pub list_rules: Vec<RuleId>,
    /// If a batch draws the name, this holds the batch's index and the name's column in it.
    pub batched: Option<(usize, usize)>,
    /// These rules say that the name's values are in a bag, or that they are not. The former come first.
    pub asked: Vec<Asked>,
    /// If this is true, a count that is read later bounds the name, so a large value would force a large input.
    pub is_below_later_count: bool,
    /// This is the `gcd` of the name's values, if a rule mentions it.
    pub divisor: Option<NameId>,
    /// This is an `Expr::Inside` that ties the string to an earlier one.
    pub inside: Option<Expr>,
    /// The cells of the grid that hold these characters must be connected.
    pub region: Vec<u8>,
}

pub struct Analysis {
    pub facts: Vec<NameFacts>,
    pub batches: Vec<Batch>,
    /// For each block, this tells whether it repeats and holds a count, which makes each repetition look like a test.
    pub is_test: Vec<bool>,
}

impl Role {
    pub fn is_count(self) -> bool {
        matches!(self, Self::Count | Self::Tests)
    }
}

impl Analysis {
    pub fn repeats_tests(&self, spec: &Spec, block: BlockId) -> bool {
        let is_of_tests = |count: &Expr| count.names().iter().any(|&name| self.facts[name].role == Role::Tests);
        self.is_test[block] && spec.blocks[block].count().is_none_or(is_of_tests)
    }

    pub fn of(spec: &Spec, bounds: &Bounds) -> Self {
        let mut facts = Vec::from_iter((0..spec.names.len()).map(|name| NameFacts::of(spec, name)));
        let is_size = |&name: &NameId| bounds.ranges[name].high <= MAX_SIZE;
        let bounding = (0..facts.len()).flat_map(|name| spec.bounding(name)).collect_vec();
        bounding.iter().copied().filter(is_size).for_each(|size| facts[size].role = Role::Size);
        let ends = (0..facts.len()).tuple_windows().filter(|&(from, to)| spec.look_like_edges(from, to));
        let vertices = ends.flat_map(|(from, _)| spec.bounding(from)).filter(is_size);
        counts(spec).into_iter().chain(vertices).for_each(|count| facts[count].role = Role::Count);
        let holds_count = |block: BlockId| {
            let is_count = |name: NameId| facts[name].role.is_count() && !spec.names[name].is_word();
            spec.blocks[block].repeats()
                && (0..facts.len()).any(|name| is_count(name) && spec.encloses(block, spec.block_of(name)))
        };
        let is_test = Vec::from_iter((0..spec.blocks.len()).map(holds_count));
        // A count that also bounds values, as `n` does in adjacency lists, is not a number of tests.
        let tests = spec.blocks.iter().zip(&is_test).filter(|(_, is_test)| **is_test);
        for name in tests.flat_map(|(block, _)| block.count()).flat_map(Expr::names) {
            if !bounding.contains(&name) {
                facts[name].role = Role::Tests;
            }
        }
        for (test, _) in spec.conditions() {
            if let Expr::Binary(Op::Less | Op::AtMost, low, high) = test
                && let &Expr::Value(total) = &**low
                && let Kind::Extreme { op: Op::Max, trigger, .. } = spec.names[total].kind
            {
                facts[trigger].is_below_later_count |=
                    high.names().iter().any(|&name| name > trigger && facts[name].role.is_count());
            }
        }
        let is_free = |name: NameId| {
            let own = &facts[name];
            bounds.is_invariant[name]
                && bounds.totals[name].is_empty()
                && own.role == Role::Value
                && own.stride.is_none()
                && !own.is_prime
                && own.branches.is_empty()
                && own.asked.is_empty()
                && !spec.names[name].is_hidden()
                && own.divisor.is_none_or(|divisor| bounds.ranges[divisor].high <= 1)
                && bounds.extremes[name].iter().all(|&extreme| allows_any_step(spec, bounds, extreme))
                && bounds.extremes[name].iter().all(|&extreme| is_on_its_own(spec, extreme))
        };
        let mut batches = Batch::all(spec, &is_free);
        // A value that must be present comes from its bag, even if it looks like the end of an edge.
        batches.retain(|batch| batch.names.iter().all(|&name| facts[name].asked.iter().all(|asked| asked.is_absent)));
        for (id, batch) in batches.iter().enumerate() {
            batch.names.iter().enumerate().for_each(|(column, &name)| facts[name].batched = Some((id, column)));
        }
        for (property, names, rule) in
            spec.lists().filter(|(.., rule)| !batches.iter().any(|one| one.rules.contains(rule)))
        {
            match property {
                Property::Among | Property::Sorted { .. } => facts[names[0]].list_rules.push(rule),
                Property::Distinct | Property::Permutation => {
                    facts[names.iter().map(|&name| spec.read_with(name)).max().unwrap_or(0)].list_rules.push(rule)
                }
                _ => {}
            }
        }
        Self { facts, batches, is_test }
    }
}

fn counts(spec: &Spec) -> Vec<NameId> {
    let mut counts = spec.blocks.iter().flat_map(|block| block.count()).flat_map(Expr::names).collect_vec();
    for name in (0..spec.names.len()).filter(|&name| spec.names[name].is_word()) {
        counts.extend(spec.length_names(name).into_iter().chain([name]));
    }
    for (property, names, _) in spec.lists() {
        counts.extend(match property {
            Property::Graph(_, _, last) | Property::Reachable { vertices: (_, last), .. } => last.names(),
            Property::Degree { vertices, times, .. } if names.len() > 1 || times.0 != Expr::Number(0) => {
                vertices.1.names()
            }
            _ => Vec::new(),
        });
    }
    counts
}

/// Returns whether no rule ties this `max` or `min` to another, as `max(a) - min(a) <= 5` does.
fn is_on_its_own(spec: &Spec, extreme: NameId) -> bool {
    let is_other = |&name: &NameId| name != extreme && spec.names[name].is_total();
    spec.conditions()
        .map(|(test, _)| test.names())
        .all(|names| !names.contains(&extreme) || !names.iter().any(is_other))
}

/// Returns false for a `max` or a `min` over `previous` that is so tight that a list drawn whole would break it.
fn allows_any_step(spec: &Spec, bounds: &Bounds, extreme: NameId) -> bool {
    let Kind::Extreme { op, term, trigger } = &spec.names[extreme].kind else { return true };
    let range = bounds.ranges[extreme];
    let is_loose = if *op == Op::Max { range.high >= bounds.ranges[*trigger].width() } else { range.low <= 1 };
    is_loose || term.names().iter().all(|&name| !matches!(spec.names[name].kind, Kind::Previous(_)))
}

impl NameFacts {
    fn of(spec: &Spec, name: NameId) -> Self {
        let (mut facts, own) = (Self::default(), Expr::Value(name));
        for (test, _) in spec.conditions().filter(|(_, rule)| rule.loc.order == spec.names[name].loc.order) {
            match test {
                Expr::Prime(inner) => facts.is_prime |= **inner == own,
                Expr::Balanced(_) => facts.is_balanced = true,
                Expr::Inside(..) => facts.inside = Some(test.clone()),
                Expr::Binary(Op::Or, ..) => facts.branches.push(test.operands(Op::Or).into_iter().cloned().collect()),
                Expr::Binary(Op::Equal, left, remainder) => {
                    if let Expr::Binary(Op::Remainder, value, modulus) = &**left
                        && **value == own
                        && !modulus.names().contains(&name)
                    {
                        facts.stride = Some(((**modulus).clone(), (**remainder).clone()));
                    }
                }
                _ => {}
            }
        }
        for &total in &spec.names[name].totals {
            match &spec.names[total].kind {
                Kind::Extreme { op: Op::Gcd, term, .. } if *term == own => facts.divisor = Some(total),
                Kind::Total { term: Expr::Occurrences(_, letter), .. } => {
                    facts.quotas.push((total, Expr::Number((*letter).into())))
                }
                Kind::Total { term: Expr::Binary(Op::Equal, left, value), .. }
                    if **left == own && !spec.names[name].is_word() =>
                {
                    facts.quotas.push((total, (**value).clone()));
                }
                _ => {}
            }
        }
        for (property, names, rule) in spec.lists() {
            if let Property::Region(letters) = property
                && names == [name]
            {
                facts.region.clone_from(letters);
            }
            if let Property::Held { width, is_absent, exempt } = *property
                && let Some(column) = names[..width].iter().position(|&one| one == name)
            {
                let group = || names[..width].iter();
                let (is_first, is_last) = (group().min() == Some(&name), group().max() == Some(&name));
                facts.asked.push(Asked { rule, is_absent, exempt, column, is_first, is_last });
            }
        }
        facts.asked.sort_by_key(|asked| asked.is_absent);
        facts
    }
}
