//! Draws all values of a list at once when a rule ties them together, as in a distinct list, a sorted list or the edges
//! of a graph.

mod drawing;

use itertools::Itertools;

use super::graphs::GraphRules;
use super::intervals::Intervals;
use super::parents::ParentArray;
use crate::spec::bounds::Interval;
use crate::spec::expr::{Expr, HUGE, Int, Op};
use crate::spec::model::{BlockId, GraphKind, NameId, Property, RuleId, Spec};
use crate::spec::state::State;

pub struct Batch {
    /// These are the columns of the batch, in the order of the input.
    pub names: Vec<NameId>,
    /// The rules that the generated values must obey, such as `tree(u, v)`. The list is empty for two columns that
    /// only look like edges; those get the shape of a graph, though no rule asks for it.
    pub rules: Vec<RuleId>,
    /// These blocks repeat the names within the scope of the rules. The innermost comes first.
    blocks: Vec<BlockId>,
    /// These are the same for the last name, if it is in an array of its own.
    last_blocks: Vec<BlockId>,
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
    /// A graph that is a forest or is bipartite, or whose degrees are bounded.
    LimitedGraph {
        required: GraphRules,
        vertices: (Expr, Expr),
        is_forest: bool,
        is_bipartite: bool,
        degrees: (Expr, Expr),
    },
    /// A list in which each number of a range occurs a bounded number of times.
    Frequencies {
        numbers: (Expr, Expr),
        times: (Expr, Expr),
        has_others: bool,
        is_falling: Option<bool>,
    },
    /// The range is that of a vertex's number of children.
    Parents(ParentArray, (Expr, Expr)),
    /// The flag of this kind and the next tells whether the input has the rule's second name first.
    Intervals(Intervals, (Expr, Expr), bool),
    Polygon([(Expr, Expr); 2], bool),
    /// No three of these points lie on a line.
    Points([(Expr, Expr); 2]),
    /// A directed graph with a path from the start to the goal, or to every vertex.
    Routes {
        required: GraphRules,
        vertices: (Expr, Expr),
        start: Expr,
        goal: Option<Expr>,
        is_turned: bool,
    },
}

/// Returns the rules of a block that cover just these names, in either order.
fn rules_on<'a>(spec: &'a Spec, scope: BlockId, names: &'a [NameId]) -> impl Iterator<Item = (&'a Property, RuleId)> {
    let is_same = move |own: &[NameId]| own == names || own.iter().rev().eq(names);
    spec.lists()
        .filter(move |(_, own, rule)| is_same(own) && spec.rules[*rule].loc.block == scope)
        .map(|(property, _, rule)| (property, rule))
}

/// Joins all bounds on how often a number may occur among these names. Returns `None` if there is none.
fn times_of(spec: &Spec, scope: BlockId, names: &[NameId]) -> Option<(Expr, Expr)> {
    let all = rules_on(spec, scope, names).filter_map(|(property, _)| match property {
        Property::Degree { times, .. } => Some(times.clone()),
        Property::Distinct | Property::Permutation if names.len() == 1 => Some((Expr::Number(0), Expr::Number(1))),
        _ => None,
    });
    all.reduce(|a, b| (a.0.with(Op::Max, b.0), a.1.with(Op::Min, b.1)))
}

fn order_of(spec: &Spec, scope: BlockId, name: NameId) -> Option<bool> {
    rules_on(spec, scope, &[name])
        .find_map(|(property, _)| if let Property::Sorted { is_falling } = property { Some(*is_falling) } else { None })
}

impl Batch {
    /// Finds the batches of a spec, with no name in more than one. `is_free` tells whether a name may take any value of
    /// one fixed range.
    pub fn all(spec: &Spec, is_free: &dyn Fn(NameId) -> bool) -> Vec<Self> {
        let in_graphs = spec.lists().filter(|(property, names, _)| {
            matches!(
                (property, names),
                (Property::Graph(..) | Property::Degree { .. } | Property::Reachable { .. }, [_, _])
            )
        });
        let in_shapes = spec.lists().filter_map(|(property, names, rule)| Self::shape(spec, property, names, rule));
        let in_graphs = in_graphs
            .filter_map(|(_, names, rule)| Self::graph(spec, spec.rules[rule].loc.block, [names[0], names[1]]));
        let in_lists = spec.lists().filter_map(|(property, names, rule)| {
            let scope = spec.rules[rule].loc.block;
            match (property, names) {
                (Property::Distinct, &[a, b]) if spec.look_like_edges(a, b) => Self::graph(spec, scope, [a, b]),
                (Property::Degree { has_others: true, .. }, &[name]) => Self::list(spec, scope, name),
                _ if !names.iter().all(|&name| is_free(name)) => None,
                (
                    Property::Distinct | Property::Permutation | Property::Sorted { .. } | Property::Degree { .. },
                    &[name],
                ) => Self::list(spec, scope, name),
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
        for batch in in_graphs.chain(in_shapes).chain(in_lists).chain(unruled) {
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
            BatchKind::List { .. } => Vec::new(),
            BatchKind::Tuples(ranges) => ranges.iter().collect(),
            BatchKind::Polygon(ranges, _) | BatchKind::Points(ranges) => ranges.iter().collect(),
            BatchKind::Routes { vertices, start, goal, .. } if goal.iter().chain([start]).all(is_ready) => {
                vec![vertices]
            }
            BatchKind::Routes { .. } => return None,
            BatchKind::Graph(_, range) | BatchKind::Parents(_, range) | BatchKind::Intervals(_, range, _) => {
                vec![range]
            }
            BatchKind::LimitedGraph { vertices: a, degrees: b, .. }
            | BatchKind::Frequencies { numbers: a, times: b, .. } => vec![a, b],
        };
        // Stored case ids fix how the first three kinds treat names in separate arrays.
        let last = match kind {
            BatchKind::List { .. } | BatchKind::Tuples(_) | BatchKind::Graph(..) => names[0],
            _ => names[names.len() - 1],
        };
        let last_blocks = spec.between(scope, spec.block_of(last)).collect();
        let are_ready = ranges.iter().all(|(low, high)| is_ready(low) && is_ready(high));
        are_ready.then_some(Self { names, rules, blocks, last_blocks, count, kind })
    }

    fn shape(spec: &Spec, property: &Property, names: &[NameId], rule: RuleId) -> Option<Self> {
        let (scope, name, is_turned) = (spec.rules[rule].loc.block, names[0], !names.is_sorted());
        let kind = match *property {
            Property::Parents { first, is_forest } => {
                let children = times_of(spec, scope, names).unwrap_or((Expr::Number(0), Expr::Number(HUGE)));
                BatchKind::Parents(ParentArray { name, first, is_forest }, children)
            }
            Property::Disjoint { may_touch } => {
                let is_falling = order_of(spec, scope, name).or(order_of(spec, scope, names[1]));
                let intervals = Intervals {
                    least_length: spec.least_length(name, names[1]),
                    least_gap: (!may_touch).into(),
                    is_falling,
                };
                BatchKind::Intervals(intervals, spec.vertex_range(scope, name, names[1])?, is_turned)
            }
            Property::Noncollinear => {
                let [first, second] = [name.min(names[1]), name.max(names[1])];
                BatchKind::Points([spec.written_range(scope, first)?, spec.written_range(scope, second)?])
            }
            Property::Convex => {
                BatchKind::Polygon([spec.written_range(scope, name)?, spec.written_range(scope, names[1])?], is_turned)
            }
            _ => return None,
        };
        Self::new(spec, scope, names.iter().copied().sorted().collect(), vec![rule], kind)
    }

    fn list(spec: &Spec, scope: BlockId, name: NameId) -> Option<Self> {
        let (mut is_distinct, mut is_falling, mut numbers, mut rules) = (false, None, None, Vec::new());
        for (property, _, rule) in
            spec.lists().filter(|(_, names, rule)| *names == [name] && spec.rules[*rule].loc.block == scope)
        {
            match property {
                Property::Sorted { is_falling: falls } => is_falling = Some(*falls),
                Property::Degree { vertices, has_others, .. } => numbers = Some((vertices.clone(), *has_others)),
                _ => is_distinct = true,
            }
            rules.push(rule);
        }
        let kind = match numbers {
            Some((numbers, has_others)) => {
                BatchKind::Frequencies { numbers, has_others, times: times_of(spec, scope, &[name])?, is_falling }
            }
            None => BatchKind::List { is_distinct, is_falling },
        };
        Self::new(spec, scope, vec![name], rules, kind)
    }

    fn graph(spec: &Spec, scope: BlockId, ends: [NameId; 2]) -> Option<Self> {
        let (mut required, mut rules, [from, to]) =
            (GraphRules::default(), Vec::new(), [ends[0].min(ends[1]), ends[0].max(ends[1])]);
        let (mut is_forest, mut is_bipartite, mut route) = (false, false, None);
        for (property, names, rule) in spec.lists().filter(|(.., rule)| spec.rules[*rule].loc.block == scope) {
            match property {
                _ if names != [from, to] && names != [to, from] => continue,
                Property::Graph(GraphKind::Tree | GraphKind::Connected, ..) => required.is_connected = true,
                Property::Graph(GraphKind::Acyclic, ..) => (required.is_acyclic, required.has_no_loops) = (true, true),
                Property::Graph(GraphKind::Simple, ..) => (required.is_simple, required.has_no_loops) = (true, true),
                Property::Graph(GraphKind::Unrepeated, ..) => required.is_simple = true,
                Property::Reachable { start, goal, .. } => route = Some((start.clone(), goal.clone(), names[0] == to)),
                Property::Graph(GraphKind::Forest, ..) => is_forest = true,
                Property::Graph(GraphKind::Bipartite, ..) => is_bipartite = true,
                Property::Degree { .. } => {}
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
        let (vertices, degrees) = (spec.vertex_range(scope, from, to)?, times_of(spec, scope, &[from, to]));
        let kind = if let Some((start, goal, is_turned)) = route {
            required.rises = required.rises.map(|rises| rises != is_turned);
            BatchKind::Routes { required, vertices, start, goal, is_turned }
        } else if is_forest || is_bipartite || degrees.is_some() {
            let degrees = degrees.unwrap_or((Expr::Number(0), Expr::Number(HUGE)));
            BatchKind::LimitedGraph { required, vertices, is_forest, is_bipartite, degrees }
        } else {
            BatchKind::Graph(required, vertices)
        };
        Self::new(spec, scope, vec![from, to], rules, kind)
    }

    /// Returns the row of the batch that the next value of the input belongs to.
    #[inline]
    pub fn position(&self, state: &State<'_>) -> usize {
        self.row_of(state, 0)
    }

    #[inline]
    pub fn row_of(&self, state: &State<'_>, column: usize) -> usize {
        let runs =
            if column == 0 { &self.blocks } else { &self.last_blocks }.iter().rev().map(|&block| state.runs[block]);
        runs.fold(0, |outer: usize, run| outer.wrapping_mul(run.count).wrapping_add(run.index))
    }

    /// Returns whether this block alone repeats the names, so that each repetition is one row.
    pub fn is_run_of(&self, block: BlockId) -> bool {
        self.blocks == [block]
    }

    pub fn is_graph(&self) -> bool {
        matches!(self.kind, BatchKind::Graph(..))
    }

    pub fn is_parent_array(&self) -> bool {
        matches!(self.kind, BatchKind::Parents(..))
    }

    /// Returns whether the rules are too tight for the values and the topologies that a design can ask for.
    pub fn is_beyond_designs(&self) -> bool {
        !matches!(self.kind, BatchKind::List { .. } | BatchKind::Tuples(_) | BatchKind::Graph(..))
    }

    /// Returns the rules of a graph and the range of its vertices, or `None` if this is no graph or it has no vertices.
    pub fn rules_and_vertices(&self, state: &State<'_>) -> Option<(GraphRules, Interval)> {
        let BatchKind::Graph(required, vertices) = &self.kind else { return None };
        Some((*required, range_in(state, vertices)?))
    }

    pub fn count(&self, state: &State<'_>) -> Int {
        state.eval(&self.count)
    }
}

/// Evaluates the two ends of a range. Returns `None` if the range is empty.
fn range_in(state: &State<'_>, (low, high): &(Expr, Expr)) -> Option<Interval> {
    Some(Interval::new(state.eval(low), state.eval(high))).filter(|range| !range.is_empty())
}
