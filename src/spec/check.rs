//! Checks the rules of a spec against the input so far, including those on whole lists and graphs.

use std::cmp::Ordering;

use itertools::Itertools;

use super::column::Cell;
use super::expr::Int;
use super::interval::Interval;
use super::model::{GraphKind, NameId, Node, Property, RuleId, Step, Test};
use super::shapes::leader;
use super::state::State;
use super::{bag, collinear, convex, reach, shapes};

pub struct Violation {
    pub rule: RuleId,
    /// For a rule on a list, this is the offset in the text of the value at fault, or of the last value if no single
    /// one is at fault.
    pub start: Option<usize>,
    /// This says what is wrong with a list, and is empty for any other rule.
    pub cause: &'static str,
}

impl State<'_> {
    #[inline(always)]
    pub fn check(&self, step: &Step) -> Result<(), Violation> {
        let is_within =
            matches!(step.node, Node::Value(name) if self.is_within_invariant_bounds(name, self.latest[name].number));
        let rules = if is_within { &step.varying_rules } else { &step.rules };
        if rules.is_empty() { Ok(()) } else { self.check_all(rules) }
    }

    fn check_all(&self, rules: &[RuleId]) -> Result<(), Violation> {
        for &rule in rules {
            match &self.spec.rules[rule].test {
                Test::Holds(test) if self.eval(test) == 0 => return Err(Violation { rule, start: None, cause: "" }),
                Test::Holds(_) => {}
                Test::List(property, names) => check_list(self, rule, property, names)?,
            }
        }
        Ok(())
    }
}

fn check_list(state: &State<'_>, rule: RuleId, property: &Property, names: &[NameId]) -> Result<(), Violation> {
    let columns = Vec::from_iter((0..names.len()).map(|index| state.column(rule, index)));
    let compare = |index: usize, a: Cell, b: Cell| match state.spec.names[names[index]].is_word() {
        true => state.word(a).cmp(state.word(b)),
        false => a.number.cmp(&b.number),
    };
    let first = columns[0];
    let numbers = |index: usize| columns[index].iter().map(|cell| cell.number);
    let pairs = || numbers(0).zip(numbers(1)).map(|(a, b)| [a, b]).collect_vec();
    let located = |fault: shapes::Fault| fault.map_or((None, ""), |(row, cause)| (Some(row), cause));
    let (row, cause) = match property {
        Property::Distinct if columns.iter().any(|column| column.len() != first.len()) => {
            (Some(0), "these values have no partners")
        }
        Property::Distinct => {
            let columns = columns.iter().map(|column| column.iter().collect_vec()).collect_vec();
            let by_column = |a: usize, b: usize| {
                let mut orders = columns.iter().enumerate().map(|(index, column)| compare(index, column[a], column[b]));
                orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
            };
            (first_repeat(first.len(), by_column), "this repeats an earlier one")
        }
        Property::Sorted { is_falling } => {
            let wrong = if *is_falling { Ordering::Less } else { Ordering::Greater };
            let before = first.iter().tuple_windows().position(|(a, b)| compare(0, a, b) == wrong);
            (before.map(|row| row + 1), "this is out of order")
        }
        Property::Permutation => {
            let mut is_seen = vec![false; first.len()];
            let seen = |cell: Cell| usize::try_from(cell.number - 1).ok().filter(|&at| at < first.len());
            let row =
                first.iter().position(|cell| seen(cell).is_none_or(|at| std::mem::replace(&mut is_seen[at], true)));
            (row, "this is out of range, or repeats an earlier one")
        }
        Property::Among => {
            let in_order = |a: &Cell, b: &Cell| compare(0, *a, *b).then(a.start.cmp(&b.start));
            let set = columns[1].iter().sorted_unstable_by(in_order).collect_vec();
            let is_missing = |cell: Cell| {
                let earliest = set.get(set.partition_point(|one| compare(0, *one, cell).is_lt()));
                earliest.is_none_or(|one| compare(0, *one, cell).is_ne() || one.start > cell.start)
            };
            (first.iter().position(is_missing), "this is not among those before it")
        }
        Property::Held { is_absent, exempt, .. } => {
            let cause = if *is_absent { "this is already present" } else { "this is not present" };
            (bag::first_illegal(state, rule, *is_absent, *exempt), cause)
        }
        Property::Parents { first, is_forest } => {
            located(shapes::of_parents(&numbers(0).collect_vec(), *first, *is_forest))
        }
        Property::Degree { vertices, times, .. } => {
            let [vertices, times] =
                [vertices, times].map(|(low, high)| Interval::new(state.eval(low), state.eval(high)));
            let columns = (0..names.len()).map(|index| numbers(index).collect()).collect_vec();
            located(shapes::of_degrees(&columns, vertices, times))
        }
        Property::Disjoint { may_touch } => located(shapes::of_intervals(&pairs(), *may_touch)),
        Property::Convex => located(convex::fault(&pairs())),
        Property::Noncollinear => located(collinear::fault(&pairs())),
        Property::Region(letters) => {
            located(reach::of_region(&first.iter().map(|row| state.word(row)).collect_vec(), letters))
        }
        Property::Reachable { vertices: (low, high), start, goal } => {
            let (vertices, goal) = (Interval::new(state.eval(low), state.eval(high)), goal.as_ref());
            located(reach::of_paths(pairs(), vertices, state.eval(start), goal.map(|goal| state.eval(goal))))
        }
        Property::Graph(kind, low, high) => {
            let edges = first.iter().zip(columns[1].iter()).map(|(from, to)| [from.number, to.number]);
            match graph_violation(*kind, edges, state.eval(low), state.eval(high)) {
                Some((row, cause)) => (Some(row), cause),
                None => return Ok(()),
            }
        }
    };
    let Some(row) = row else { return Ok(()) };
    Err(Violation { rule, start: first.get(row).or(first.last()).map(|cell| cell.start), cause })
}

fn first_repeat(rows: usize, compare: impl Fn(usize, usize) -> Ordering) -> Option<usize> {
    let order = (0..rows).sorted_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    order.tuple_windows().filter(|&(a, b)| compare(a, b).is_eq()).map(|(_, later)| later).min()
}

/// Returns the index of the edge that breaks the rule, and why. The index is past the last edge if the graph as a whole
/// is at fault.
fn graph_violation(
    kind: GraphKind,
    edges: impl ExactSizeIterator<Item = [Int; 2]> + Clone,
    low: Int,
    high: Int,
) -> Option<(usize, &'static str)> {
    let count = edges.len();
    match kind {
        GraphKind::Simple | GraphKind::Unrepeated => {
            let edges = edges.map(|[a, b]| [a.min(b), a.max(b)]).collect_vec();
            let first_loop = edges.iter().position(|[a, b]| a == b).map(|row| (row, "this edge is a loop"));
            first_loop.filter(|_| kind == GraphKind::Simple).or_else(|| {
                Some((first_repeat(count, |a, b| edges[a].cmp(&edges[b]))?, "this edge repeats an earlier one"))
            })
        }
        GraphKind::Acyclic => has_cycle(&edges.collect_vec()).then_some((count, "these edges hold a cycle")),
        GraphKind::Forest | GraphKind::Bipartite => {
            shapes::of_cycles(&edges.collect_vec(), kind == GraphKind::Bipartite)
        }
        _ if high - low > count as Int => Some((count, "these edges are too few to join all vertices")),
        _ if high - low == count as Int && is_tree(edges.clone(), low) => None,
        _ => {
            let mut parts = (high - low + 1).max(0) as usize;
            let mut leaders = Vec::from_iter(0..parts as u32);
            for (row, edge) in edges.enumerate() {
                if !edge.iter().all(|end| (low..=high).contains(end)) {
                    return Some((row, "this edge leaves the range of the vertices"));
                }
                let [a, b] = edge.map(|end| leader(&mut leaders, (end - low) as u32));
                if a == b && kind == GraphKind::Tree {
                    return Some((row, "this edge closes a cycle"));
                }
                leaders[a.max(b) as usize] = a.min(b);
                parts -= usize::from(a != b);
            }
            (parts > 1).then_some((count, "these edges do not join all vertices"))
        }
    }
}

/// Returns whether the edges form a tree on the vertices from `low` up, by removing leaves one at a time. This is much
/// faster than a union-find, but cannot say which edge is wrong.
fn is_tree(edges: impl ExactSizeIterator<Item = [Int; 2]>, low: Int) -> bool {
    let count = edges.len();
    // Each vertex keeps its degree and the XOR of its neighbours. For a leaf, that XOR is its only neighbour.
    let mut vertices = vec![[0_u32; 2]; count + 1];
    for [a, b] in edges {
        if (a - low) as u128 > count as u128 || (b - low) as u128 > count as u128 {
            return false;
        }
        for (own, other) in [(a, b), (b, a)] {
            let [degree, neighbours] = &mut vertices[(own - low) as usize];
            (*degree, *neighbours) = (*degree + 1, *neighbours ^ (other - low) as u32);
        }
    }
    // Raising the degree of the first vertex makes it the root, which is never removed as a leaf.
    vertices[0][0] += 2;
    let (mut leaves, mut found) = (vec![0_u32; count + 1], 0);
    for (vertex, &[degree, _]) in (0..).zip(&vertices) {
        leaves[found] = vertex;
        found += usize::from(degree == 1);
    }
    (0..count).all(|index| {
        let Some(&leaf) = leaves[..found].get(index) else { return false };
        let [1, parent] = vertices[leaf as usize] else { return false };
        let [degree, neighbours] = &mut vertices[parent as usize];
        (*degree, *neighbours) = (*degree - 1, *neighbours ^ leaf);

        leaves[found] = parent;
        found += usize::from(*degree == 1);
        true
    })
}

fn has_cycle(edges: &[[Int; 2]]) -> bool {
    let vertices = edges.iter().flatten().copied().sorted_unstable().dedup().collect_vec();
    let edges = edges.iter().map(|edge| edge.map(|end| vertices.partition_point(|&other| other < end)));
    let (edges, mut entering) = (edges.sorted_unstable().collect_vec(), vec![0_usize; vertices.len()]);
    edges.iter().for_each(|&[_, to]| entering[to] += 1);
    let mut free = entering.iter().positions(|&count| count == 0).collect_vec();
    while let Some(vertex) = free.pop() {
        let first = edges.partition_point(|edge| edge[0] < vertex);
        for &[_, to] in edges[first..].iter().take_while(|edge| edge[0] == vertex) {
            entering[to] -= 1;
            if entering[to] == 0 {
                free.push(to);
            }
        }
    }
    entering.iter().any(|&count| count > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_trees_among_all_edge_lists_are_as_many_as_cayley_counts() {
        let edges = (1..=4).cartesian_product(1..=4).map(|(a, b)| [a, b]);
        let lists = std::iter::repeat_n(edges, 3).multi_cartesian_product();
        let (shapes, orders, directions) = (16, 6, 8);
        assert_eq!(lists.filter(|list| is_tree(list.iter().copied(), 1)).count(), shapes * orders * directions);
    }
}
