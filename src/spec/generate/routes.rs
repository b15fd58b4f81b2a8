//! Generates directed graphs in which a path leads from a start to a goal, or to every vertex.

use itertools::Itertools;

use super::graphs::{Builder, ExtraEdges, GraphRules, Tree, parent, shapes};
use super::numbers::distinct_rising;
use crate::spec::bounds::Interval;
use crate::spec::expr::Int;
use crate::support::random::Random;

/// Grows a tree away from the start, adds other edges, and only then gives the vertices their labels.
pub fn edges(
    required: GraphRules,
    range: Interval,
    (start, goal): (Int, Option<Int>),
    count: usize,
    is_plain: bool,
    random: &mut Random,
) -> Option<Vec<[Int; 2]>> {
    let vertices = (range.width() + 1).min(2 * count as Int + 2) as usize;
    let (tree, extra) = if is_plain { (Tree::Random, ExtraEdges::Any) } else { shapes(random) };
    let most = vertices.min(count + 1);
    let spans_most = goal.is_none() || required.is_connected || most < 3 || random.percent(60);
    let spanned = if spans_most { most } else { random.between(2, most) };
    // The tree holds the first vertex, which becomes the start, and the last, which becomes the goal.
    let member = |index: usize| (index * (vertices - 1) / (spanned - 1)) as u32;
    let measures = (spanned.div_ceil(2), spanned.isqrt());
    let edges = (1..spanned).map(|child| [parent(tree, child, measures, random), child].map(member)).collect();
    let mut builder = Builder::starting_with(required, edges, count);
    builder.fill(extra, vertices, required.is_acyclic || !is_plain && random.percent(25), random)?;

    let mut labels = distinct_rising(range, vertices, random)?;
    match required.rises {
        Some(false) => labels.reverse(),
        None if is_plain || random.percent(60) => random.shuffle(&mut labels),
        _ => {}
    }
    for (vertex, label) in [(vertices - 1, goal), (0, Some(start))] {
        let Some(label) = label else { continue };
        match labels.iter().position(|&other| other == label) {
            Some(other) => labels.swap(vertex, other),
            None => labels[vertex] = label,
        }
    }
    let labelled = |edge: [u32; 2]| {
        let [a, b] = edge.map(|end| labels[end as usize]);
        if required.rises == Some(a > b) { [b, a] } else { [a, b] }
    };
    let mut edges = builder.edges.into_iter().map(labelled).collect_vec();
    match if is_plain { 0 } else { random.below(4) } {
        0 | 1 => random.shuffle(&mut edges),
        2 => edges.reverse(),
        _ => {}
    }
    Some(edges)
}
