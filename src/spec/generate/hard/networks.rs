//! What a design can ask of a graph: its form, the order of its edges, and weights that go with them.

use crate::spec::bounds::Interval;
use crate::spec::expr::Int;
use crate::spec::generate::graphs::{Builder, Demands, Filling, Tree, parent};
use crate::spec::generate::numbers::within;
use crate::support::random::Random;

const STRIP_ROWS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Random,
    /// A spanning tree, and how the other edges are drawn.
    Grown(Tree, Filling),
    /// A light path, and a dearer edge from the start to each vertex on it, the farthest first. A queue-based
    /// Bellman–Ford then moves each gain along the path by one vertex a round.
    Ripple,
    /// A long grid whose rungs are light and whose rails are random, against the same.
    Strip,
    /// Ever better ways to one vertex with many edges, which a Dijkstra without its stale check scans for each.
    Fan,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Built,
    Turned,
    Backward,
    BackwardTurned,
    FromLastVertex,
    Shuffled,
    Relabelled,
}

pub const PATH: Form = Form::Grown(Tree::Path, Filling::Near);
pub const STAR: Form = Form::Grown(Tree::Star, Filling::Any);

pub const FORMS: [Form; 16] = [
    Form::Random,
    PATH,
    STAR,
    Form::Ripple,
    Form::Fan,
    Form::Strip,
    Form::Grown(Tree::Caterpillar, Filling::Near),
    Form::Grown(Tree::Broom, Filling::Near),
    Form::Grown(Tree::Binary, Filling::Any),
    Form::Grown(Tree::Path, Filling::Cycle),
    Form::Grown(Tree::Comb, Filling::Grid),
    Form::Grown(Tree::Spider, Filling::Layers),
    Form::Grown(Tree::Path, Filling::Clique),
    Form::Grown(Tree::Deep, Filling::Near),
    Form::Grown(Tree::Star, Filling::Bipartite),
    Form::Grown(Tree::Path, Filling::Repeats),
];

pub const ORDERS: [Order; 7] = {
    use Order::*;
    [Built, Turned, Backward, BackwardTurned, FromLastVertex, Shuffled, Relabelled]
};

/// The ends, and a weight if the form needs one.
pub type Edge = ([Int; 2], Option<Int>);

/// The same, by the vertices' places.
type Bone = ([u32; 2], Option<Int>);

pub struct Network {
    pub form: Form,
    pub order: Order,
    pub demands: Demands,
    pub vertices: Interval,
    pub weights: Interval,
}

impl Network {
    /// `None` if the demands leave no room for so many edges.
    pub fn edges(&self, count: usize, random: &mut Random) -> Option<Vec<Edge>> {
        let all = (self.vertices.width() + 1).min(count as Int + 1) as usize;
        // These forms need two edges for each vertex.
        let used = if self.form.is_weighted() && !self.demands.is_connected { all.min(count / 2 + 1) } else { all };
        let (mut skeleton, filling) = self.skeleton(used, count + 1 - used, random);
        skeleton.truncate(count);
        let mut builder = Builder::starting_with(self.demands, skeleton.iter().map(|(ends, _)| *ends).collect(), count);
        builder.fill(filling, used, self.demands.is_acyclic, random)?;

        let mut labels = Vec::from_iter((0..used).map(|vertex| self.vertices.low + vertex as Int));
        // The last vertex is often the goal.
        if used > 1 {
            labels[used - 1] = self.vertices.high;
        }
        match self.order {
            Order::FromLastVertex => labels.reverse(),
            Order::Relabelled if used > 2 => random.shuffle(&mut labels[1..used - 1]),
            _ => {}
        }
        let spare = self.form.is_weighted().then_some(self.weights.high);
        let weights = skeleton.iter().map(|(_, weight)| *weight).chain(std::iter::repeat(spare));
        let is_turned = matches!(self.order, Order::Turned | Order::BackwardTurned);
        let labelled = |(ends, weight): Bone| {
            let [a, b] = ends.map(|end| labels[end as usize]);
            (if self.demands.rises.map_or(is_turned, |rises| rises == (a > b)) { [b, a] } else { [a, b] }, weight)
        };
        let mut edges = Vec::from_iter(builder.edges.into_iter().zip(weights).map(labelled));
        match self.order {
            Order::Backward | Order::BackwardTurned => edges.reverse(),
            Order::Shuffled | Order::Relabelled => random.shuffle(&mut edges),
            _ => {}
        }
        Some(edges)
    }

    /// It spans the vertices, has at most `spare` edges more than a tree, and leads from lower vertices to higher.
    fn skeleton(&self, vertices: usize, spare: usize, random: &mut Random) -> (Vec<Bone>, Filling) {
        let (light, heavy) = (self.weights.nearest(1), self.weights.high);
        let steps = ((heavy - light) / 2).clamp(0, vertices as Int) as usize;
        let edge = |from: usize, to: usize, weight: Int| ([from as u32, to as u32], Some(weight));
        let mut edges = Vec::new();
        match self.form {
            Form::Grown(tree, filling) => {
                let measures = (vertices.div_ceil(2), vertices.isqrt());
                let branch = |child: usize| ([parent(tree, child, measures, random) as u32, child as u32], None);
                return ((1..vertices).map(branch).collect(), filling);
            }
            Form::Ripple | Form::Random => {
                let farthest = (heavy / (light.abs() + 1)).clamp(0, (spare + 1).min(vertices - 1) as Int) as usize;
                edges.extend((2..=farthest).rev().map(|to| edge(0, to, (light + 1) * to as Int)));
                edges.extend((1..vertices).map(|to| edge(to - 1, to, light)));
            }
            Form::Strip => {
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
            Form::Fan => {
                let ways = (vertices.saturating_sub(1) / 2).min(spare + 1).min(steps);
                let hub = if ways == 0 { 0 } else { ways + 1 };
                edges.extend((1..=ways).map(|way| edge(0, way, light + way as Int)));
                edges.extend((1..=ways).map(|way| edge(way, hub, light + 2 * (ways - way) as Int)));
                edges.extend((hub + 1..vertices).map(|leaf| edge(hub, leaf, heavy)));
            }
        }
        (edges, Filling::Near)
    }
}

impl Form {
    pub fn is_weighted(self) -> bool {
        matches!(self, Self::Ripple | Self::Strip | Self::Fan)
    }

    /// Whether its name covers the edges beyond a tree.
    pub fn is_whole(self) -> bool {
        !matches!(self, Self::Grown(_, Filling::Any | Filling::Near | Filling::Bipartite | Filling::Repeats))
    }

    /// `is_tree` if it has no edge beyond one.
    pub fn describe(self, is_tree: bool) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Ripple => "a light path with dearer shortcuts from its start",
            Self::Strip => "a long, narrow grid",
            Self::Fan => "ever shorter ways to a vertex with many edges",
            Self::Grown(_, Filling::Grid) if !is_tree => "a grid",
            Self::Grown(_, Filling::Layers) if !is_tree => "layers",
            Self::Grown(_, Filling::Clique) if !is_tree => "a clique with a tail",
            Self::Grown(_, Filling::Cycle) if !is_tree => "a cycle with chords",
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
    /// It follows the form.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Built => "",
            Self::Turned => ", with the ends of each edge swapped",
            Self::Backward => ", listed backward",
            Self::BackwardTurned => ", listed backward with the ends swapped",
            Self::FromLastVertex => ", from the last vertex",
            Self::Shuffled => ", listed at random",
            Self::Relabelled => ", numbered and listed at random",
        }
    }
}
