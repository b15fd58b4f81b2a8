//! Generates trees and graphs in shapes that tend to break programs, such as paths, stars and cliques.

use std::collections::HashSet;

use super::numbers::distinct_rising;
pub use super::tree_shapes::Tree;
use crate::spec::bounds::Interval;
use crate::spec::column::Numbers;
use crate::spec::expr::Int;
use crate::support::random::Random;

/// After this many random edges in a row are rejected, the remaining edges are taken in order from all pairs.
const MAX_MISSES: usize = 40;

#[derive(Clone, Copy, Default)]
pub struct GraphRules {
    pub is_connected: bool,
    pub is_acyclic: bool,
    /// No two edges may join the same vertices, in either direction.
    pub is_simple: bool,
    /// No two edges may join the same vertices in the same direction.
    pub is_distinct: bool,
    pub has_no_loops: bool,
    /// `Some(true)` requires the lower vertex first in each edge, and `Some(false)` the higher one.
    pub rises: Option<bool>,
}

/// Selects how the edges that are not part of the spanning tree are drawn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ExtraEdges {
    Any,
    Cycle,
    /// Edges join vertices that are close together on a path, which keeps distances long.
    Near,
    Grid,
    Layers,
    Parts,
    Bipartite,
    Clique,
    Repeats,
}

pub struct Builder {
    required: GraphRules,
    pub edges: Vec<[u32; 2]>,
    /// The finished graph has this many edges.
    count: usize,
    /// This holds the edges so far. It is `None` if edges may repeat, or if no more will be added.
    seen: Option<HashSet<[u32; 2]>>,
}

/// Draws `count` edges on the vertices in `range`, and returns their ends as one flat list.
pub fn edges(
    required: GraphRules,
    range: Interval,
    count: usize,
    is_plain: bool,
    random: &mut Random,
) -> Option<Numbers> {
    // The edges can touch at most twice as many vertices as there are edges, so no more are allocated.
    let vertices = (range.width() + 1).min(2 * count as Int + 2) as usize;
    let (tree, extra) = if is_plain { (Tree::Random, ExtraEdges::Any) } else { shapes(random) };
    let has_tree = required.is_connected
        || !is_plain && !matches!(extra, ExtraEdges::Parts | ExtraEdges::Clique) && random.percent(70);
    let spanned = if has_tree { vertices.min(count + 1) } else { 1 };
    let is_acyclic = required.is_acyclic || !is_plain && random.percent(25);
    let measures = (spanned.div_ceil(2), spanned.isqrt());
    let edges = Vec::from_iter((1..spanned).map(|child| [parent(tree, child, measures, random) as u32, child as u32]));
    let mut builder = Builder::starting_with(required, edges, count);
    builder.fill(extra, vertices, is_acyclic, random)?;
    labelled(builder.edges, required, (vertices, range), is_plain, random)
}

/// Gives the vertices, which are numbered from 0, labels in the range, and picks an order and a direction for the edges.
pub fn labelled(
    mut edges: Vec<[u32; 2]>,
    required: GraphRules,
    (vertices, range): (usize, Interval),
    is_plain: bool,
    random: &mut Random,
) -> Option<Numbers> {
    let is_dense = range.width() < vertices as Int;
    let mut spread = if is_dense { Vec::new() } else { distinct_rising(range, vertices, random)? };
    if let [first, .., last] = &mut spread[..] {
        (*first, *last) = (range.low, range.high);
    }
    let mut labels = Vec::from_iter(0..vertices as u32);
    match if is_plain { 0 } else { random.below(5) } {
        0 => random.shuffle(&mut labels),
        // The first and the last vertex keep their labels, because they are often the start and the goal.
        1 if vertices > 2 => random.shuffle(&mut labels[1..vertices - 1]),
        2 if random.percent(50) => labels.reverse(),
        _ => {}
    }
    match if is_plain { 0 } else { random.below(4) } {
        0 | 1 => random.shuffle(&mut edges),
        2 if random.percent(50) => edges.reverse(),
        _ => {}
    }
    let may_turn =
        !required.is_acyclic && (required.is_simple || !required.is_distinct) && (is_plain || random.percent(40));
    for edge in &mut edges {
        let ends @ [a, b] = edge.map(|end| labels[end as usize]);
        let turns = required.rises.map_or_else(|| may_turn && random.percent(50), |rises| rises == (a > b));
        *edge = [ends[usize::from(turns)], ends[usize::from(!turns)]];
    }
    let ends = edges.into_flattened().into_iter();
    Some(match (i32::try_from(range.low), i32::try_from(range.high)) {
        // Mapping `u32` to `i32` lets `collect` reuse the vector's memory.
        (Ok(low), Ok(_)) if is_dense => Numbers::Narrow(ends.map(|label| low + label as i32).collect()),
        _ => ends.map(|label| spread.get(label as usize).copied().unwrap_or(range.low + Int::from(label))).collect(),
    })
}

pub fn shapes(random: &mut Random) -> (Tree, ExtraEdges) {
    use {ExtraEdges::*, Tree::*};
    let tree = random.pick(&[Path, Path, Star, Star, Caterpillar, Broom, Binary, Spider, Deep, Random, Random]);
    match random.pick(&[Any, Any, Any, Any, Any, Cycle, Near, Grid, Layers, Parts, Bipartite, Clique, Repeats]) {
        extra @ (Cycle | Near | Bipartite) => (Path, extra),
        Grid => (Comb, Grid),
        Layers => (Spider, Layers),
        extra => (tree, extra),
    }
}

#[inline]
pub fn parent(tree: Tree, child: usize, (half, side): (usize, usize), random: &mut Random) -> usize {
    match tree {
        Tree::Path => child - 1,
        Tree::Star => 0,
        Tree::Caterpillar => child.checked_sub(half).unwrap_or(child - 1),
        Tree::Broom => (child - 1).min(half),
        Tree::Binary => (child - 1) / 2,
        Tree::Spider => child.saturating_sub(side),
        Tree::Deep => child - 1 - random.below(child.min(3)),
        Tree::Random => random.below(child),
        Tree::Comb => child - if child.is_multiple_of(side) { side } else { 1 },
    }
}

impl Builder {
    /// Starts a graph from some edges. `fill` adds more until there are `count`.
    pub fn starting_with(required: GraphRules, edges: Vec<[u32; 2]>, count: usize) -> Self {
        let must_differ = (required.is_simple || required.is_distinct) && edges.len() < count;
        Self { required, count, seen: must_differ.then(|| edges.iter().copied().collect()), edges }
    }

    pub fn fill(&mut self, extra: ExtraEdges, vertices: usize, is_acyclic: bool, random: &mut Random) -> Option<()> {
        let count = self.count;
        let (side, parts, mut misses) = (vertices.isqrt(), random.between(2, 4), 0);
        let clique = ((2 * count).isqrt() + 2).min(vertices);
        if extra == ExtraEdges::Cycle && self.edges.len() < count {
            self.add(vertices - 1, 0);
        }
        while self.edges.len() < count && misses < MAX_MISSES {
            let (a, b) = (random.below(vertices), random.below(vertices));
            let (a, b) = match extra {
                _ if misses > MAX_MISSES / 2 => (a, b),
                ExtraEdges::Any | ExtraEdges::Cycle => (a, b),
                ExtraEdges::Near => (a, a + random.between(1, 2 + count / vertices)),
                ExtraEdges::Grid => (a, a + random.pick(&[1, side])),
                ExtraEdges::Layers => (a, (a / side + 1) * side + b % side),
                ExtraEdges::Parts => (a, b - b % parts + a % parts),
                ExtraEdges::Bipartite => (a & !1, b | 1),
                ExtraEdges::Clique => (a % clique, b % clique),
                ExtraEdges::Repeats => {
                    let known = self.edges.get(a).map(|edge| edge.map(|end| end as usize));
                    known.map_or((a, a), |[from, to]| random.pick(&[(from, to), (to, from), (from, from)]))
                }
            };
            let is_added = b < vertices && if is_acyclic { self.add(a.min(b), a.max(b)) } else { self.add(a, b) };
            misses = if is_added { 0 } else { misses + 1 };
        }
        // A pair is skipped only if it is a loop or already an edge, so this takes time linear in the edges.
        let mut pairs = (0..vertices).flat_map(|b| (0..=b).flat_map(move |a| [(a, b), (b, a)]));
        while self.edges.len() < count {
            pairs.next().map(|(a, b)| self.add(a, b))?;
        }
        Some(())
    }

    fn add(&mut self, a: usize, b: usize) -> bool {
        let GraphRules { is_acyclic, is_simple, rises, has_no_loops, .. } = self.required;
        let (a, b) = (a as u32, b as u32);
        let edge = if is_acyclic || is_simple || rises.is_some() { [a.min(b), a.max(b)] } else { [a, b] };
        let is_allowed = !(has_no_loops && a == b) && self.seen.as_mut().is_none_or(|seen| seen.insert(edge));
        if is_allowed {
            self.edges.push(if is_acyclic { edge } else { [a, b] });
        }
        is_allowed
    }
}
