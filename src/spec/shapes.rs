//! Checks parent arrays, forests, bipartite graphs, degrees and disjoint intervals.

use std::collections::HashMap;

use itertools::Itertools;

use super::expr::Int;
use super::interval::Interval;

/// The row that breaks a rule, and why. The row is past the last if the list as a whole is at fault.
pub type Fault = Option<(usize, &'static str)>;

/// Returns the representative of the vertex's set in a union-find forest, and shortens the path to it.
pub fn leader(leaders: &mut [u32], vertex: u32) -> u32 {
    let mut vertex = vertex as usize;
    while leaders[vertex] as usize != vertex {
        leaders[vertex] = leaders[leaders[vertex] as usize];
        vertex = leaders[vertex] as usize;
    }
    vertex as u32
}

pub fn of_parents(parents: &[Int], first: Int, is_forest: bool) -> Fault {
    let (mut leaders, mut roots) = (Vec::from_iter(0..parents.len() as u32), usize::from(first == 2));
    for (row, &parent) in parents.iter().enumerate() {
        match usize::try_from(parent - first).ok().filter(|&above| above < parents.len() && above != row) {
            Some(above) => {
                let [a, b] = [row, above].map(|vertex| leader(&mut leaders, vertex as u32));
                if a == b {
                    return Some((row, "this parent closes a cycle"));
                }
                leaders[a as usize] = b;
            }
            None if is_forest || first == 2 && parent == 1 => {}
            None if roots > 0 => return Some((row, "this makes a second root")),
            None => roots += 1,
        }
    }
    (roots == 0 && !is_forest).then_some((parents.len(), "no vertex is the root"))
}

/// Finds the first edge that closes a cycle, or with `only_odd` a cycle of odd length.
pub fn of_cycles(edges: &[[Int; 2]], only_odd: bool) -> Fault {
    let vertices = edges.iter().flatten().copied().sorted_unstable().dedup().collect_vec();
    // Each vertex has two copies, and an edge joins opposite ones. So two like copies are joined by an even walk.
    let mut leaders = Vec::from_iter(0..2 * vertices.len() as u32);
    let row = edges.iter().position(|edge| {
        let [a, b] = edge.map(|end| 2 * vertices.partition_point(|&other| other < end) as u32);
        let [a, not_a, b, not_b] = [a, a + 1, b, b + 1].map(|copy| leader(&mut leaders, copy));
        if a == not_b {
            return !only_odd;
        }
        (leaders[a as usize], leaders[not_a as usize]) = (not_b, b);
        a == b
    })?;
    Some((row, if only_odd { "this edge closes a cycle of odd length" } else { "this edge closes a cycle" }))
}

pub fn of_degrees(columns: &[Vec<Int>], vertices: Interval, times: Interval) -> Fault {
    let (mut degrees, rows, are_edges) = (HashMap::<Int, Int>::new(), columns[0].len(), columns.len() > 1);
    for (row, column) in (0..rows).cartesian_product(columns) {
        let vertex = *column.get(row)?;
        let degree = degrees.entry(vertex).or_default();
        *degree += 1;
        if *degree > times.high && vertices.contains(vertex) {
            return Some((
                row,
                if are_edges { "this edge is one too many for a vertex" } else { "this occurs too often" },
            ));
        }
    }
    let enough = degrees.iter().filter(|&(&vertex, &degree)| vertices.contains(vertex) && degree >= times.low).count();
    let cause = if are_edges { "some vertex has too few edges" } else { "some number occurs too seldom" };
    (times.low > 0 && enough as Int <= vertices.width()).then_some((rows, cause))
}

pub fn of_intervals(intervals: &[[Int; 2]], may_touch: bool) -> Fault {
    let order = (0..intervals.len()).sorted_unstable_by_key(|&row| intervals[row]);
    let overlaps = |&(a, b): &(usize, usize)| intervals[b][0] + Int::from(may_touch) <= intervals[a][1];
    let row = order.tuple_windows().filter(overlaps).map(|(a, b)| a.max(b)).min()?;
    Some((row, "this interval overlaps an earlier one"))
}
