//! Generates forests, bipartite graphs and graphs with bounded degrees, in any combination with the other graph rules.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;

use super::graphs::{GraphRules, Tree, labelled, parent, shapes};
use crate::spec::bounds::Interval;
use crate::spec::column::Numbers;
use crate::spec::expr::Int;
use crate::spec::shapes::leader;
use crate::support::random::Random;

/// The last edges of a tight graph may not fit, so it is built up to this many times.
const TRIES: usize = 8;
const MAX_MISSES: usize = 60;
/// A search for free pairs may look at this many for each edge.
const STEPS_PER_EDGE: usize = 100;

#[derive(Clone, Copy)]
pub struct Limits {
    pub is_forest: bool,
    pub is_bipartite: bool,
    pub degrees: Interval,
}

struct Graph {
    required: GraphRules,
    limits: Limits,
    count: usize,
    edges: Vec<[u32; 2]>,
    degrees: Vec<Int>,
    /// In a bipartite graph, this is 0 or 1 for each vertex. Otherwise it is 0.
    sides: Vec<usize>,
    leaders: Vec<u32>,
    seen: HashSet<[u32; 2]>,
    steps_left: usize,
}

/// Draws `count` edges on the vertices in `range`, and returns their ends as one flat list.
pub fn edges(
    required: GraphRules,
    limits: Limits,
    range: Interval,
    count: usize,
    is_plain: bool,
    random: &mut Random,
) -> Option<Numbers> {
    let vertices = (range.width() + 1).min(2 * count as Int + 2) as usize;
    let edges = (0..TRIES).find_map(|attempt| {
        // A path has the most even sides and degrees, and so leaves the most room for more edges.
        let tree = match attempt {
            0 if is_plain => Tree::Random,
            0 => shapes(random).0,
            _ => Tree::Path,
        };
        Graph::new(required, limits, vertices, count).built(tree, random)
    })?;
    labelled(edges, required, (vertices, range), is_plain, random)
}

/// Returns the parent of each vertex from 1 on. Where the shape would give a vertex more children than `room` allows,
/// another one is taken.
pub fn grown(tree: Tree, vertices: usize, room: impl Fn(usize) -> Int, random: &mut Random) -> Option<Vec<usize>> {
    let (measures, mut left, mut open) = ((vertices.div_ceil(2), vertices.isqrt()), vec![room(0)], vec![0]);
    let mut next = |child: usize| {
        let mut above = parent(tree, child, measures, random);
        while left[above] <= 0 {
            let index = if tree == Tree::Star { 0 } else { random.below(open.len()) };
            above = *open.get(index)?;
            if left[above] <= 0 {
                open.swap_remove(index);
            }
        }
        left[above] -= 1;
        left.push(room(child));
        open.push(child);
        Some(above)
    };
    (1..vertices).map(&mut next).collect()
}

impl Graph {
    fn new(required: GraphRules, limits: Limits, vertices: usize, count: usize) -> Self {
        Self {
            sides: (0..vertices).map(|vertex| vertex % 2 * usize::from(limits.is_bipartite)).collect(),
            leaders: (0..vertices as u32).collect(),
            degrees: vec![0; vertices],
            edges: Vec::with_capacity(count),
            seen: HashSet::new(),
            steps_left: STEPS_PER_EDGE * (count + 1),
            required,
            limits,
            count,
        }
    }

    fn built(mut self, tree: Tree, random: &mut Random) -> Option<Vec<[u32; 2]>> {
        let (vertices, Interval { low: least, high: most }) = (self.degrees.len(), self.limits.degrees);
        let can_span = most > 1 && (least < 1 || least == 1 && self.count + 1 >= vertices);
        if self.required.is_connected || can_span && (self.limits.is_forest || random.percent(60)) {
            self.span(if least > 1 { Tree::Path } else { tree }, random)?;
        }
        let [smaller, larger] = [0, 1].map(|side| self.sides.iter().filter(|&&own| own == side).count());
        if self.limits.is_bipartite && self.required.is_simple && smaller * larger < self.count {
            return None;
        }
        let is_tight = most < 1 << 32 && 20 * self.count as Int > 9 * most * vertices as Int;
        self.level(if is_tight { most } else { least }, random);
        self.fill(random);
        (self.edges.len() == self.count && self.degrees.iter().all(|&degree| degree >= least)).then_some(self.edges)
    }

    /// Starts with a tree. If that has too many edges, it is either smaller or cut into parts.
    fn span(&mut self, tree: Tree, random: &mut Random) -> Option<()> {
        let (vertices, most) = (self.degrees.len(), self.limits.degrees.high);
        let spanned = if random.percent(50) { vertices } else { vertices.min(self.count + 1) };
        let parents = grown(tree, spanned, |vertex| most - Int::from(vertex > 0), random)?;
        let mut edges = parents.into_iter().zip(1..).collect_vec();
        if self.limits.is_bipartite {
            edges.iter().for_each(|&(above, child)| self.sides[child] = 1 - self.sides[above]);
        }
        if edges.len() > self.count {
            random.shuffle(&mut edges);
        }
        edges.into_iter().for_each(|(above, child)| _ = self.add(above, child));
        Some(())
    }

    /// Joins vertices of the lowest degrees for as long as one has fewer than `wanted` edges.
    fn level(&mut self, wanted: Int, random: &mut Random) {
        if self.degrees.iter().all(|&degree| degree >= wanted) {
            return;
        }
        let mut entry = |degrees: &[Int], vertex: usize| (degrees[vertex], random.below(1 << 30), vertex);
        let mut queue = BTreeSet::from_iter((0..self.degrees.len()).map(|vertex| entry(&self.degrees, vertex)));
        while self.edges.len() < self.count
            && let Some((_, _, a)) = queue.pop_first().filter(|&(degree, ..)| degree < wanted)
        {
            let Some(&other) = queue.iter().take(self.steps_left).find(|&&(_, _, b)| self.add(a, b)) else { continue };
            queue.remove(&other);
            queue.extend([a, other.2].map(|vertex| entry(&self.degrees, vertex)));
        }
    }

    /// Adds random edges, and when those keep missing, goes through the pairs in order.
    fn fill(&mut self, random: &mut Random) {
        let of_side = |side: usize| self.sides.iter().positions(|&own| own == side).collect_vec();
        let (mut open, far, mut misses) = ([of_side(0), of_side(1)], usize::from(self.limits.is_bipartite), 0);
        while self.edges.len() < self.count && misses < MAX_MISSES {
            let ends = [0, far].map(|side| self.open_vertex(&mut open[side], random));
            let [Some(a), Some(b)] = ends else { return };
            let is_added = if random.percent(50) { self.add(a, b) } else { self.add(b, a) };
            misses = if is_added { 0 } else { misses + 1 };
        }
        for (&a, &b) in open[0].iter().cartesian_product(&open[far]) {
            if self.edges.len() == self.count || self.steps_left == 0 {
                return;
            }
            self.add(a, b);
            self.add(b, a);
        }
    }

    fn open_vertex(&self, open: &mut Vec<usize>, random: &mut Random) -> Option<usize> {
        loop {
            let index = random.below(open.len());
            if self.degrees[*open.get(index)?] < self.limits.degrees.high {
                return Some(open[index]);
            }
            open.swap_remove(index);
        }
    }

    fn add(&mut self, a: usize, b: usize) -> bool {
        let GraphRules { is_acyclic, is_simple, is_distinct, has_no_loops, rises, .. } = self.required;
        self.steps_left = self.steps_left.saturating_sub(1);
        let (ends, rising) = ([a as u32, b as u32], [a.min(b) as u32, a.max(b) as u32]);
        let [from, to] = if self.limits.is_forest { ends.map(|end| leader(&mut self.leaders, end)) } else { ends };
        let is_allowed = self.edges.len() < self.count
            && self.degrees[a].max(self.degrees[b]) + Int::from(a == b) < self.limits.degrees.high
            && (from != to || !has_no_loops && !self.limits.is_forest)
            && (!self.limits.is_bipartite || self.sides[a] != self.sides[b])
            && (!is_simple && !is_distinct
                || self.seen.insert(if is_acyclic || is_simple || rises.is_some() { rising } else { ends }));
        if is_allowed {
            self.leaders[from as usize] = to;
            [a, b].into_iter().for_each(|end| self.degrees[end] += 1);
            self.edges.push(if is_acyclic { rising } else { ends });
        }
        is_allowed
    }
}
