//! Names the shape of a tree or a graph from its degrees and its diameter. The edges' directions are ignored.

use itertools::Itertools;

use crate::spec::expr::Int;

pub const PATH: &str = "a path";
pub const STAR: &str = "a star";
pub const DEEP: &str = "a deep tree";
pub const BUSHY: &str = "a bushy tree";

const UNREACHED: u32 = u32::MAX;

pub struct Graph {
    /// The labels of the vertices that have an edge, sorted. A vertex is an index into this list.
    labels: Vec<Int>,
    /// The neighbours of vertex `v` are `neighbours[starts[v]..starts[v + 1]]`.
    starts: Vec<u32>,
    neighbours: Vec<u32>,
    /// Each vertex's distance from one end of a longest path of its component.
    depths: Vec<u32>,
    components: usize,
}

impl Graph {
    pub fn new(edges: &[(Int, Int)]) -> Self {
        let labels = edges.iter().flat_map(|&(a, b)| [a, b]).sorted_unstable().dedup().collect_vec();
        let (starts, depths) = (vec![0; labels.len() + 1], vec![UNREACHED; labels.len()]);
        let mut graph = Self { labels, starts, neighbours: Vec::new(), depths, components: 0 };
        let ends = edges.iter().filter_map(|&(a, b)| graph.vertex(a).zip(graph.vertex(b)));
        let arcs = ends.flat_map(|(a, b)| [(a as u32, b as u32), (b as u32, a as u32)]).sorted_unstable().collect_vec();
        arcs.iter().for_each(|&(from, _)| graph.starts[from as usize + 1] += 1);
        (1..graph.starts.len()).for_each(|vertex| graph.starts[vertex] += graph.starts[vertex - 1]);
        graph.neighbours = arcs.into_iter().map(|(_, to)| to).collect();
        for start in 0..graph.labels.len() {
            if graph.depths[start] == UNREACHED {
                let reached = graph.search(start as u32);
                reached.iter().for_each(|&vertex| graph.depths[vertex as usize] = UNREACHED);
                graph.search(reached[reached.len() - 1]);
                graph.components += 1;
            }
        }
        graph
    }

    fn vertex(&self, label: Int) -> Option<usize> {
        let (first, last) = (*self.labels.first()?, *self.labels.last()?);
        let is_dense = last - first + 1 == self.labels.len() as Int && (first..=last).contains(&label);
        if is_dense { Some((label - first) as usize) } else { self.labels.binary_search(&label).ok() }
    }

    /// Sets the depths of a component by a breadth-first search, and returns its vertices, the farthest last.
    fn search(&mut self, start: u32) -> Vec<u32> {
        let (mut queue, mut done) = (vec![start], 0);
        self.depths[start as usize] = 0;
        while let Some(vertex) = queue.get(done).map(|&vertex| vertex as usize) {
            for &next in &self.neighbours[self.starts[vertex] as usize..self.starts[vertex + 1] as usize] {
                if self.depths[next as usize] == UNREACHED {
                    self.depths[next as usize] = self.depths[vertex] + 1;
                    queue.push(next);
                }
            }
            done += 1;
        }
        queue
    }

    pub fn diameter(&self) -> usize {
        self.depths.iter().max().map_or(0, |&depth| depth as usize)
    }

    /// Whether a vertex's depth says where it lies, as a position does in an array.
    pub fn is_long(&self) -> bool {
        8 * self.diameter() >= self.labels.len()
    }

    pub fn depth_of(&self, label: Int) -> Int {
        self.vertex(label).map_or(0, |vertex| self.depths[vertex].into())
    }

    pub fn shape(&self) -> &'static str {
        let (vertices, edges, diameter) = (self.labels.len(), self.neighbours.len() / 2, self.diameter());
        let degree = self.starts.windows(2).map(|ends| (ends[1] - ends[0]) as usize).max().unwrap_or(0);
        let (has_hub, levels) = (8 * degree >= vertices && degree > 4, vertices.ilog2() as usize + 1);
        match (edges + self.components == vertices, self.components) {
            (true, 2..) => "a forest",
            (true, _) if degree <= 2 => PATH,
            (true, _) if 10 * degree >= 9 * edges => STAR,
            (true, _) if self.is_long() && has_hub => "a broom",
            (true, _) if self.is_long() => DEEP,
            (true, _) if degree <= 3 && diameter <= 2 * levels => "a binary tree",
            (true, _) if diameter > 6 * levels => "a long-legged tree",
            (true, _) => BUSHY,
            _ if 8 * edges >= vertices * vertices => "a dense graph",
            _ if self.is_long() => "a long graph",
            _ if has_hub => "a hub graph",
            _ if diameter > 6 * levels => "a layered graph",
            _ => "a sparse graph",
        }
    }
}
