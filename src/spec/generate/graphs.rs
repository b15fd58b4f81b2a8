//! Trees and graphs, in the shapes that break programs.

use std::collections::HashSet;

use super::numbers::distinct_rising;
use crate::spec::bounds::Interval;
use crate::spec::column::Numbers;
use crate::spec::expr::Int;
use crate::support::random::Random;

/// After so many drawn edges in a row that are not allowed, the rest are taken in order.
const MAX_MISSES: usize = 40;

#[derive(Clone, Copy, Default)]
pub struct Demands {
    pub is_connected: bool,
    pub is_acyclic: bool,
    /// No edge twice in either direction.
    pub is_simple: bool,
    /// No edge twice in one direction.
    pub is_distinct: bool,
    pub has_no_loops: bool,
    /// Whether the first end must be the lower or the higher.
    pub rises: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tree {
    Path,
    Star,
    Caterpillar,
    Broom,
    Binary,
    Spider,
    Deep,
    Random,
    Comb,
}

/// How the edges beyond a tree are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Filling {
    Any,
    Cycle,
    /// Between neighbours on a path, which keeps distances long.
    Near,
    Grid,
    Layers,
    Parts,
    Bipartite,
    Clique,
    Repeats,
}

pub struct Builder {
    demands: Demands,
    pub edges: Vec<[u32; 2]>,
    /// The number of edges that the finished graph has.
    count: usize,
    /// Filled only if edges must not repeat, and there are more than a tree's.
    seen: Option<HashSet<[u32; 2]>>,
}

/// Both ends of each edge, in turn.
pub fn edges(demands: Demands, range: Interval, count: usize, is_plain: bool, random: &mut Random) -> Option<Numbers> {
    // A few edges among very many vertices touch only some of them.
    let vertices = (range.width() + 1).min(2 * count as Int + 2) as usize;
    let (tree, filling) = if is_plain { (Tree::Random, Filling::Any) } else { shapes(random) };
    let has_tree =
        demands.is_connected || !is_plain && !matches!(filling, Filling::Parts | Filling::Clique) && random.percent(70);
    let spanned = if has_tree { vertices.min(count + 1) } else { 1 };
    let is_acyclic = demands.is_acyclic || !is_plain && random.percent(25);
    let measures = (spanned.div_ceil(2), spanned.isqrt());
    let edges = Vec::from_iter((1..spanned).map(|child| [parent(tree, child, measures, random) as u32, child as u32]));
    let mut builder = Builder::starting_with(demands, edges, count);
    builder.fill(filling, vertices, is_acyclic, random)?;

    let is_dense = range.width() < vertices as Int;
    let mut spread = if is_dense { Vec::new() } else { distinct_rising(range, vertices, random)? };
    if let [first, .., last] = &mut spread[..] {
        (*first, *last) = (range.low, range.high);
    }
    let mut labels = Vec::from_iter(0..vertices as u32);
    match if is_plain { 0 } else { random.below(5) } {
        0 => random.shuffle(&mut labels),
        // The first and the last vertex are often the start and the goal.
        1 if vertices > 2 => random.shuffle(&mut labels[1..vertices - 1]),
        2 if random.percent(50) => labels.reverse(),
        _ => {}
    }
    match if is_plain { 0 } else { random.below(4) } {
        0 | 1 => random.shuffle(&mut builder.edges),
        2 if random.percent(50) => builder.edges.reverse(),
        _ => {}
    }
    let may_turn =
        !demands.is_acyclic && (demands.is_simple || !demands.is_distinct) && (is_plain || random.percent(40));
    for edge in &mut builder.edges {
        let ends @ [a, b] = edge.map(|end| labels[end as usize]);
        let turns = demands.rises.map_or_else(|| may_turn && random.percent(50), |rises| rises == (a > b));
        *edge = [ends[usize::from(turns)], ends[usize::from(!turns)]];
    }
    let ends = builder.edges.into_flattened().into_iter();
    Some(match (i32::try_from(range.low), i32::try_from(range.high)) {
        // This takes no new memory.
        (Ok(low), Ok(_)) if is_dense => Numbers::Narrow(ends.map(|label| low + label as i32).collect()),
        _ => ends.map(|label| spread.get(label as usize).copied().unwrap_or(range.low + Int::from(label))).collect(),
    })
}

fn shapes(random: &mut Random) -> (Tree, Filling) {
    use {Filling::*, Tree::*};
    let tree = random.pick(&[Path, Path, Star, Star, Caterpillar, Broom, Binary, Spider, Deep, Random, Random]);
    match random.pick(&[Any, Any, Any, Any, Any, Cycle, Near, Grid, Layers, Parts, Bipartite, Clique, Repeats]) {
        filling @ (Cycle | Near | Bipartite) => (Path, filling),
        Grid => (Comb, Grid),
        Layers => (Spider, Layers),
        filling => (tree, filling),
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
    /// For `count` edges in all.
    pub fn starting_with(demands: Demands, edges: Vec<[u32; 2]>, count: usize) -> Self {
        let must_differ = (demands.is_simple || demands.is_distinct) && edges.len() < count;
        Self { demands, count, seen: must_differ.then(|| edges.iter().copied().collect()), edges }
    }

    pub fn fill(&mut self, filling: Filling, vertices: usize, is_acyclic: bool, random: &mut Random) -> Option<()> {
        let count = self.count;
        let (side, parts, mut misses) = (vertices.isqrt(), random.between(2, 4), 0);
        let clique = ((2 * count).isqrt() + 2).min(vertices);
        if filling == Filling::Cycle && self.edges.len() < count {
            self.add(vertices - 1, 0);
        }
        while self.edges.len() < count && misses < MAX_MISSES {
            let (a, b) = (random.below(vertices), random.below(vertices));
            let (a, b) = match filling {
                _ if misses > MAX_MISSES / 2 => (a, b),
                Filling::Any | Filling::Cycle => (a, b),
                Filling::Near => (a, a + random.between(1, 2 + count / vertices)),
                Filling::Grid => (a, a + random.pick(&[1, side])),
                Filling::Layers => (a, (a / side + 1) * side + b % side),
                Filling::Parts => (a, b - b % parts + a % parts),
                Filling::Bipartite => (a & !1, b | 1),
                Filling::Clique => (a % clique, b % clique),
                Filling::Repeats => {
                    let known = self.edges.get(a).map(|edge| edge.map(|end| end as usize));
                    known.map_or((a, a), |[from, to]| random.pick(&[(from, to), (to, from), (from, from)]))
                }
            };
            let is_added = b < vertices && if is_acyclic { self.add(a.min(b), a.max(b)) } else { self.add(a, b) };
            misses = if is_added { 0 } else { misses + 1 };
        }
        // Each pair that is passed over here is an edge already, or a loop, so this is linear.
        let mut pairs = (0..vertices).flat_map(|b| (0..=b).flat_map(move |a| [(a, b), (b, a)]));
        while self.edges.len() < count {
            pairs.next().map(|(a, b)| self.add(a, b))?;
        }
        Some(())
    }

    fn add(&mut self, a: usize, b: usize) -> bool {
        let Demands { is_acyclic, is_simple, rises, has_no_loops, .. } = self.demands;
        let (a, b) = (a as u32, b as u32);
        let edge = if is_acyclic || is_simple || rises.is_some() { [a.min(b), a.max(b)] } else { [a, b] };
        let is_allowed = !(has_no_loops && a == b) && self.seen.as_mut().is_none_or(|seen| seen.insert(edge));
        if is_allowed {
            self.edges.push(if is_acyclic { edge } else { [a, b] });
        }
        is_allowed
    }
}
