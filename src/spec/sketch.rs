//! Labels the lines of a small input with their names, and finds a graph or a grid in it for a report to draw.

use itertools::Itertools;

use super::model::{GraphKind, NameId, Property, Spec};
use super::read::{Event, EventKind};
use crate::model::{Sketch, SketchedEdge};

const MAX_BYTES: usize = 2_000;
const MAX_VERTICES: usize = 16;
const MAX_EDGES: usize = 30;

impl Spec {
    /// Returns `None` if the input is too large to draw or is not valid.
    pub fn sketch(&self, text: &[u8]) -> Option<Sketch> {
        if text.len() > MAX_BYTES {
            return None;
        }
        let (text, events) = (str::from_utf8(text).ok()?, self.events(text)?);
        let mut lines: Vec<Vec<(NameId, &str)>> = vec![Vec::new(); text.lines().count()];
        for Event { kind, line, .. } in events {
            if let EventKind::Value(name, start, end) = kind {
                lines[line as usize].push((name.into(), &text[start as usize..end as usize]));
            }
        }
        let names = lines.iter().map(|line| line.iter().map(|&(name, _)| &self.names[name].text).unique().join(" "));
        let mut sketch = Sketch { names: names.collect(), ..Sketch::default() };
        let first_name = |line: &[(NameId, &str)]| line.first().map(|&(name, _)| name);
        let mut done: usize = 0;
        for run in lines.chunk_by(|a, b| first_name(a) == first_name(b)) {
            let (before, block) = (&lines[..done], first_name(&run[0]).map(|name| self.block_of(name)));
            done += run.len();
            if sketch.edges.is_empty()
                && let Some((ends, count)) = block.and_then(|block| self.edge_ends(block))
            {
                let count =
                    before.iter().flatten().rfind(|(name, _)| *name == count).and_then(|(_, count)| count.parse().ok());
                (sketch.vertices, sketch.edges) = count.and_then(|count| graph(run, count)).unwrap_or_default();
                let is_directed = |property: &Property| {
                    matches!(property, Property::Graph(GraphKind::Acyclic, ..) | Property::Reachable { .. })
                };
                sketch.directed = self.lists().any(|(property, names, _)| is_directed(property) && names == ends);
            } else if let [(name, _)] = run[0][..]
                && self.blocks[self.block_of(name)].count().is_some()
                && self.length_names(name).iter().any(|&width| self.block_of(width) != self.block_of(name))
                && sketch.grid.is_empty()
            {
                sketch.grid = run.iter().map(|line| line[0].1.to_owned()).collect();
            }
        }
        Some(sketch)
    }
}

fn graph(lines: &[Vec<(NameId, &str)>], count: usize) -> Option<(Vec<String>, Vec<SketchedEdge>)> {
    let ends = |line: &Vec<(NameId, &str)>| line[0].1.parse::<usize>().ok().zip(line[1].1.parse::<usize>().ok());
    let all: Vec<(usize, usize)> = lines.iter().map(ends).collect::<Option<_>>()?;
    let first = usize::from(all.iter().all(|&(from, to)| from.min(to) > 0));
    let last = all.iter().map(|&(from, to)| from.max(to)).fold((count + first).saturating_sub(1), usize::max);
    let edge = |(&(from, to), line): (&(usize, usize), &Vec<(NameId, &str)>)| SketchedEdge {
        from: from - first,
        to: to - first,
        label: line[2..].iter().map(|(_, value)| value).join(" "),
    };
    if last - first >= MAX_VERTICES || all.len() > MAX_EDGES {
        return None;
    }
    Some(((first..=last).map(|vertex| vertex.to_string()).collect(), all.iter().zip(lines).map(edge).collect()))
}
