//! Builds the graphs that a design can ask for. Each has a topology, an order of its edges, and sometimes weights.

use crate::spec::bounds::Interval;
use crate::spec::expr::Int;
use crate::spec::generate::graphs::{Builder, ExtraEdges, GraphRules, Tree, parent};
use crate::spec::generate::numbers::within;
use crate::support::random::Random;

const STRIP_ROWS: usize = 10;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    #[default]
    Random,
    /// The graph is a spanning tree of this shape, with extra edges drawn in this way.
    Grown(Tree, ExtraEdges),
    /// The graph is a light path, with a heavier edge from the start to each of its vertices, the farthest first. A
    /// queue-based Bellman–Ford (SPFA) then passes each improvement along by only one vertex a round.
    AntiSpfa,
    /// The graph is a long grid with light edges across it and random weights along it, which also slows SPFA.
    NarrowGrid,
    /// The graph has ever shorter routes to one vertex of high degree. A Dijkstra that does not skip stale heap entries
    /// scans that vertex's edges once for each route.
    AntiDijkstra,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Order {
    #[default]
    Built,
    Turned,
    Backward,
    BackwardTurned,
    FromLastVertex,
    Shuffled,
    Relabelled,
    /// As `Relabelled`, and each edge points either way where the rules allow.
    Rooted,
    /// As `Rooted`, and the first and the last vertex are relabelled too.
    Scrambled,
}

pub const PATH: Topology = Topology::Grown(Tree::Path, ExtraEdges::Near);
pub const STAR: Topology = Topology::Grown(Tree::Star, ExtraEdges::Any);

pub const TOPOLOGIES: [Topology; 16] = [
    Topology::Random,
    PATH,
    STAR,
    Topology::AntiSpfa,
    Topology::AntiDijkstra,
    Topology::NarrowGrid,
    Topology::Grown(Tree::Caterpillar, ExtraEdges::Near),
    Topology::Grown(Tree::Broom, ExtraEdges::Near),
    Topology::Grown(Tree::Binary, ExtraEdges::Any),
    Topology::Grown(Tree::Path, ExtraEdges::Cycle),
    Topology::Grown(Tree::Comb, ExtraEdges::Grid),
    Topology::Grown(Tree::Spider, ExtraEdges::Layers),
    Topology::Grown(Tree::Path, ExtraEdges::Clique),
    Topology::Grown(Tree::Deep, ExtraEdges::Near),
    Topology::Grown(Tree::Star, ExtraEdges::Bipartite),
    Topology::Grown(Tree::Path, ExtraEdges::Repeats),
];

pub const ORDERS: [Order; 7] = {
    use Order::*;
    [Built, Turned, Backward, BackwardTurned, FromLastVertex, Shuffled, Relabelled]
};

/// An edge has two ends, and a weight if the topology decides that.
pub type Edge = ([Int; 2], Option<Int>);

/// This is an edge whose ends are indices from 0, before the vertices get their labels.
type IndexedEdge = ([u32; 2], Option<Int>);

pub struct GraphDesign {
    pub topology: Topology,
    pub order: Order,
    pub required: GraphRules,
    pub vertices: Interval,
    pub weights: Interval,
}

impl GraphDesign {
    /// Builds `count` edges, and also gives the vertices in the order in which they were added. Returns `None` if the
    /// rules of the graph do not allow that many.
    pub fn edges(&self, count: usize, random: &mut Random) -> Option<(Vec<Edge>, Vec<Int>)> {
        let all = (self.vertices.width() + 1).min(count as Int + 1) as usize;
        // The weighted topologies need two edges for each vertex, so they use fewer vertices if the graph may be
        // disconnected.
        let used =
            if self.topology.is_weighted() && !self.required.is_connected { all.min(count / 2 + 1) } else { all };
        let (mut skeleton, extra) = self.skeleton(used, count + 1 - used, random);
        skeleton.truncate(count);
        let mut builder =
            Builder::starting_with(self.required, skeleton.iter().map(|(ends, _)| *ends).collect(), count);
        builder.fill(extra, used, self.required.is_acyclic, random)?;

        let mut labels = Vec::from_iter((0..used).map(|vertex| self.vertices.low + vertex as Int));
        // The graph ends at the highest label, because that vertex is often the goal.
        if used > 1 {
            labels[used - 1] = self.vertices.high;
        }
        match self.order {
            Order::FromLastVertex => labels.reverse(),
            Order::Relabelled | Order::Rooted if used > 2 => random.shuffle(&mut labels[1..used - 1]),
            Order::Scrambled => random.shuffle(&mut labels),
            _ => {}
        }
        let spare = self.topology.is_weighted().then_some(self.weights.high);
        let weights = skeleton.iter().map(|(_, weight)| *weight).chain(std::iter::repeat(spare));
        let GraphRules { is_acyclic, is_simple, is_distinct, .. } = self.required;
        let may_turn =
            matches!(self.order, Order::Rooted | Order::Scrambled) && !is_acyclic && (is_simple || !is_distinct);
        let labelled = |(ends, weight): IndexedEdge| {
            let is_turned =
                matches!(self.order, Order::Turned | Order::BackwardTurned) || may_turn && random.percent(50);
            let [a, b] = ends.map(|end| labels[end as usize]);
            (if self.required.rises.map_or(is_turned, |rises| rises == (a > b)) { [b, a] } else { [a, b] }, weight)
        };
        let mut edges = Vec::from_iter(builder.edges.into_iter().zip(weights).map(labelled));
        match self.order {
            Order::Backward | Order::BackwardTurned => edges.reverse(),
            Order::Shuffled | Order::Relabelled | Order::Rooted | Order::Scrambled => random.shuffle(&mut edges),
            _ => {}
        }
        Some((edges, labels))
    }

    /// Builds the edges that define the topology, and says how to draw the rest. They span the vertices, lead from
    /// lower vertices to higher ones, and number at most `spare` more than a tree's.
    fn skeleton(&self, vertices: usize, spare: usize, random: &mut Random) -> (Vec<IndexedEdge>, ExtraEdges) {
        let (light, heavy) = (self.weights.nearest(1), self.weights.high);
        let steps = ((heavy - light) / 2).clamp(0, vertices as Int) as usize;
        let edge = |from: usize, to: usize, weight: Int| ([from as u32, to as u32], Some(weight));
        let mut edges = Vec::new();
        match self.topology {
            Topology::Grown(tree, extra) => {
                let measures = (vertices.div_ceil(2), vertices.isqrt());
                let branch = |child: usize| ([parent(tree, child, measures, random) as u32, child as u32], None);
                return ((1..vertices).map(branch).collect(), extra);
            }
            Topology::AntiSpfa | Topology::Random => {
                let farthest = (heavy / (light.abs() + 1)).clamp(0, (spare + 1).min(vertices - 1) as Int) as usize;
                edges.extend((2..=farthest).rev().map(|to| edge(0, to, (light + 1) * to as Int)));
                edges.extend((1..vertices).map(|to| edge(to - 1, to, light)));
            }
            Topology::NarrowGrid => {
                let (rails, mut spare) = (Interval::new(light, heavy), spare);
                for to in 1..vertices {
                    let has_rung = !to.is_multiple_of(STRIP_ROWS);
                    if has_rung {
                        edges.push(edge(to - 1, to, light));
                    }
                    if to >= STRIP_ROWS && (!has_rung || spare > 0) {
                        spare -= usize::from(has_rung);
                        edges.push(edge(to - STRIP_ROWS, to, within(rails, random)));
                    }
                }
            }
            Topology::AntiDijkstra => {
                let ways = (vertices.saturating_sub(1) / 2).min(spare + 1).min(steps);
                let hub = if ways == 0 { 0 } else { ways + 1 };
                edges.extend((1..=ways).map(|way| edge(0, way, light + way as Int)));
                edges.extend((1..=ways).map(|way| edge(way, hub, light + 2 * (ways - way) as Int)));
                edges.extend((hub + 1..vertices).map(|leaf| edge(hub, leaf, heavy)));
            }
        }
        (edges, ExtraEdges::Near)
    }
}

impl Topology {
    pub fn is_weighted(self) -> bool {
        matches!(self, Self::AntiSpfa | Self::NarrowGrid | Self::AntiDijkstra)
    }

    /// Returns whether `describe` accounts for the extra edges too, so that they need no mention of their own.
    pub fn is_whole(self) -> bool {
        !matches!(
            self,
            Self::Grown(_, ExtraEdges::Any | ExtraEdges::Near | ExtraEdges::Bipartite | ExtraEdges::Repeats)
        )
    }

    /// Names the topology. `is_tree` says that the graph has too few edges for any beyond its spanning tree.
    pub fn describe(self, is_tree: bool) -> &'static str {
        match self {
            Self::Random => "random",
            Self::AntiSpfa => "a path with shortcuts from its start",
            Self::NarrowGrid => "a long, narrow grid",
            Self::AntiDijkstra => "ever shorter ways to a vertex with many edges",
            Self::Grown(_, ExtraEdges::Grid) if !is_tree => "a grid",
            Self::Grown(_, ExtraEdges::Layers) if !is_tree => "layers",
            Self::Grown(_, ExtraEdges::Clique) if !is_tree => "a clique with a tail",
            Self::Grown(_, ExtraEdges::Cycle) if !is_tree => "a cycle with chords",
            Self::Grown(Tree::Path, _) => "a path",
            Self::Grown(Tree::Star, _) => "a star",
            Self::Grown(Tree::Caterpillar, _) => "a caterpillar",
            Self::Grown(Tree::Broom, _) => "a broom",
            Self::Grown(Tree::Binary, _) => "a binary tree",
            Self::Grown(Tree::Spider, _) => "a spider",
            Self::Grown(Tree::Comb, _) => "a comb",
            Self::Grown(Tree::Deep | Tree::Random, _) => "a deep tree",
        }
    }
}

impl Order {
    /// Returns the words to append to the description of a topology.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Built => "",
            Self::Turned => ", with the ends of each edge swapped",
            Self::Backward => ", listed backward",
            Self::BackwardTurned => ", listed backward with the ends swapped",
            Self::FromLastVertex => ", from the last vertex",
            Self::Shuffled => ", listed at random",
            Self::Relabelled | Self::Rooted | Self::Scrambled => ", numbered and listed at random",
        }
    }
}
