//! Draws all values of a list at once when a rule ties them together, as in a distinct list, a sorted list or the edges
//! of a graph.

use itertools::Itertools;

use super::graphs::{self, GraphRules};
use super::numbers::{Distribution, arrange, distinct_rising};
use super::terrain::Position;
use crate::spec::bounds::Interval;
use crate::spec::column::Numbers;
use crate::spec::expr::{Expr, Int, Op};
use crate::spec::model::{BlockId, GraphKind, NameId, Property, RuleId, Spec};
use crate::spec::state::State;
use crate::support::random::Random;

pub struct Batch {
    /// These are the columns of the batch, in the order of the input.
    pub names: Vec<NameId>,
    /// The rules that the generated values must obey, such as `tree(u, v)`. The list is empty for two columns that
    /// only look like edges; those get the shape of a graph, though no rule asks for it.
    pub rules: Vec<RuleId>,
    /// These blocks repeat the names within the scope of the rules. The innermost comes first.
    blocks: Vec<BlockId>,
    count: Expr,
    kind: BatchKind,
}

enum BatchKind {
    List {
        is_distinct: bool,
        is_falling: Option<bool>,
    },
    /// The rows are distinct tuples. Each entry is the range of one column.
    Tuples(Vec<(Expr, Expr)>),
    Graph(GraphRules, (Expr, Expr)),
}

impl Batch {
    /// Finds the batches of a spec, with no name in more than one. `is_free` tells whether a name may take any value of
    /// one fixed range.
    pub fn all(spec: &Spec, is_free: &dyn Fn(NameId) -> bool) -> Vec<Self> {
        let in_graphs = spec.lists().filter(|(property, ..)| matches!(property, Property::Graph(..)));
        let in_graphs = in_graphs
            .filter_map(|(_, names, rule)| Self::graph(spec, spec.rules[rule].loc.block, [names[0], names[1]]));
        let in_lists = spec.lists().filter_map(|(property, names, rule)| {
            let scope = spec.rules[rule].loc.block;
            match (property, names) {
                (Property::Distinct, &[a, b]) if spec.look_like_edges(a, b) => Self::graph(spec, scope, [a, b]),
                _ if !names.iter().all(|&name| is_free(name)) => None,
                (Property::Distinct | Property::Permutation | Property::Sorted { .. }, &[name]) => {
                    Self::list(spec, scope, name)
                }
                (Property::Distinct, _) => {
                    let names = names.iter().copied().sorted().dedup().collect_vec();
                    let ranges = names.iter().map(|&name| spec.written_range(scope, name)).collect::<Option<_>>()?;
                    Self::new(spec, scope, names, vec![rule], BatchKind::Tuples(ranges))
                }
                _ => None,
            }
        });
        let unruled = (0..spec.names.len()).tuple_windows().filter(|&(a, b)| spec.look_like_edges(a, b));
        let unruled = unruled.filter_map(|(a, b)| Self::graph(spec, spec.blocks[spec.block_of(a)].loc.block, [a, b]));
        let mut all: Vec<Self> = Vec::new();
        for batch in in_graphs.chain(in_lists).chain(unruled) {
            if all.iter().all(|other| other.names.iter().all(|name| !batch.names.contains(name))) {
                all.push(batch);
            }
        }
        all
    }

    fn new(spec: &Spec, scope: BlockId, names: Vec<NameId>, rules: Vec<RuleId>, kind: BatchKind) -> Option<Self> {
        let (count, blocks) =
            (spec.values_in(scope, names[0])?, spec.between(scope, spec.block_of(names[0])).collect());
        let is_ready =
            |expr: &Expr| expr.names().iter().all(|&name| spec.names[name].loc.order < spec.names[names[0]].loc.order);
        let ranges = match &kind {
            BatchKind::List { .. } => &[],
            BatchKind::Tuples(ranges) => &ranges[..],
            BatchKind::Graph(_, range) => std::slice::from_ref(range),
        };
        let are_ready = ranges.iter().all(|(low, high)| is_ready(low) && is_ready(high));
        are_ready.then_some(Self { names, rules, blocks, count, kind })
    }

    fn list(spec: &Spec, scope: BlockId, name: NameId) -> Option<Self> {
        let (mut is_distinct, mut is_falling, mut rules) = (false, None, Vec::new());
        for (property, _, rule) in
            spec.lists().filter(|(_, names, rule)| *names == [name] && spec.rules[*rule].loc.block == scope)
        {
            match property {
                Property::Sorted { is_falling: falls } => is_falling = Some(*falls),
                _ => is_distinct = true,
            }
            rules.push(rule);
        }
        Self::new(spec, scope, vec![name], rules, BatchKind::List { is_distinct, is_falling })
    }

    fn graph(spec: &Spec, scope: BlockId, ends: [NameId; 2]) -> Option<Self> {
        let (mut required, mut rules, [from, to]) =
            (GraphRules::default(), Vec::new(), [ends[0].min(ends[1]), ends[0].max(ends[1])]);
        for (property, names, rule) in spec.lists().filter(|(.., rule)| spec.rules[*rule].loc.block == scope) {
            match property {
                _ if names != [from, to] && names != [to, from] => continue,
                Property::Graph(GraphKind::Tree | GraphKind::Connected, ..) => required.is_connected = true,
                Property::Graph(GraphKind::Acyclic, ..) => (required.is_acyclic, required.has_no_loops) = (true, true),
                Property::Graph(GraphKind::Simple, ..) => (required.is_simple, required.has_no_loops) = (true, true),
                Property::Distinct => required.is_distinct = true,
                _ => continue,
            }
            rules.push(rule);
        }
        for (test, _) in spec.conditions() {
            let Expr::Binary(op @ (Op::Less | Op::AtMost | Op::Differ), a, b) = test else { continue };
            let (&Expr::Value(a), &Expr::Value(b)) = (&**a, &**b) else { continue };
            if [a.min(b), a.max(b)] == [from, to] {
                required.has_no_loops |= *op != Op::AtMost;
                if *op != Op::Differ {
                    required.rises = Some(a == from);
                }
            }
        }
        Self::new(spec, scope, vec![from, to], rules, BatchKind::Graph(required, spec.vertex_range(scope, from, to)?))
    }

    /// Returns the row of the batch that the next value of the input belongs to.
    #[inline]
    pub fn position(&self, state: &State<'_>) -> usize {
        let runs = self.blocks.iter().rev().map(|&block| state.runs[block]);
        runs.fold(0, |outer: usize, run| outer.wrapping_mul(run.count).wrapping_add(run.index))
    }

    /// Returns whether this block alone repeats the names, so that each repetition is one row.
    pub fn is_run_of(&self, block: BlockId) -> bool {
        self.blocks == [block]
    }

    pub fn is_graph(&self) -> bool {
        matches!(self.kind, BatchKind::Graph(..))
    }

    /// Returns the rules of a graph and the range of its vertices, or `None` if this is no graph or it has no vertices.
    pub fn rules_and_vertices(&self, state: &State<'_>) -> Option<(GraphRules, Interval)> {
        let BatchKind::Graph(required, vertices) = &self.kind else { return None };
        Some((*required, range_in(state, vertices)?))
    }

    pub fn count(&self, state: &State<'_>) -> Int {
        state.eval(&self.count)
    }

    /// Draws all values, row by row. `range` is the range of the first name. Returns `None` if the rules cannot be met.
    pub fn draw(
        &self,
        state: &State<'_>,
        range: Interval,
        distributions: &[Distribution],
        random: &mut Random,
    ) -> Option<Numbers> {
        let (count, dist) = (self.count(state) as usize, &distributions[self.names[0]]);

        match &self.kind {
            BatchKind::Graph(required, vertices) => {
                graphs::edges(*required, range_in(state, vertices)?, count, dist.is_plain, random)
            }
            BatchKind::List { is_distinct, is_falling } => {
                let mut values = match is_distinct {
                    true => distinct_rising(dist.window(range, count as Int - 1), count, random)?,
                    false => (0..count)
                        .map(|index| dist.draw(range, Position { index, count, row: 0, rows: 1 }, &[], random))
                        .sorted_unstable()
                        .collect(),
                };
                match is_falling {
                    Some(true) => values.reverse(),
                    Some(false) => {}
                    None => arrange(&mut values, dist, random),
                }
                Some(Numbers::from_iter(values))
            }
            BatchKind::Tuples(ranges) => {
                let ranges: Vec<Interval> = ranges.iter().map(|range| range_in(state, range)).collect::<Option<_>>()?;
                let size = |windows: &[Interval]| {
                    windows.iter().fold(1, |size, one| Op::Multiply.apply(size, one.width() + 1))
                };
                let widened = |least: Int| {
                    let names = self.names.iter().zip(&ranges);
                    names.map(|(&name, &range)| distributions[name].window(range, least)).collect_vec()
                };
                let windows =
                    (0..40).map(|bits| widened((1 << bits) - 1)).find(|windows| size(windows) >= count as Int)?;
                let mut cells = distinct_rising(Interval::new(0, size(&windows) - 1), count, random)?;
                arrange(&mut cells, dist, random);
                let mut rows: Vec<Int> = Vec::with_capacity(count * windows.len());
                for mut cell in cells {
                    for window in &windows {
                        rows.push(window.low + cell % (window.width() + 1));
                        cell /= window.width() + 1;
                    }
                }
                Some(Numbers::from_iter(rows))
            }
        }
    }
}

/// Evaluates the two ends of a range. Returns `None` if the range is empty.
fn range_in(state: &State<'_>, (low, high): &(Expr, Expr)) -> Option<Interval> {
    Some(Interval::new(state.eval(low), state.eval(high))).filter(|range| !range.is_empty())
}
