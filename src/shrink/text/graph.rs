//! Contracts the edges of an edge list. That removes vertices, and a connected graph stays connected.

use std::collections::HashSet;

use itertools::Itertools;

use super::axis::{self, Axis};
use super::distinct;
use super::layout::{self, Count};
use super::reduce::reduce;
use super::references::{self, References};
use super::session::{EditResult, Session};
use super::tokenized::{MAX_RECORD_WIDTH, Text};
use crate::model::{Edges, List, Stop};
use crate::spec::leader;

impl Edges {
    fn ends(&self, text: &Text) -> impl Iterator<Item = usize> + Clone {
        self.lines.clone().flat_map(|line| text.tokens(line).take(2))
    }
}

pub fn contract(session: &mut Session<'_>) -> Result<(), Stop> {
    let most = session.depth(4, 8);
    let counts = |text: &Text| layout::counts(text, most);
    session.for_each(counts, |session, text, &vertices| {
        for edges in edge_lists(text, vertices).iter().take(session.depth(2, 5)) {
            if contract_list(session, text, vertices, edges)? {
                break;
            }
        }
        Ok(())
    })
}

/// Contracts the edges of a list whose items the spec says are vertices.
pub fn contract_outlined(session: &mut Session<'_>, text: &Text, list: &List) -> Result<EditResult, Stop> {
    let Some((token, edges)) = list.count.zip(list.edges.as_ref()) else { return Ok(EditResult::Refused) };
    let vertices = Count { token, line: text.line_of(token), value: list.items };
    let axes = Vec::from_iter(list.axes.iter().filter(|axis| axis.lines(text) != edges.lines).cloned());
    let is_end = |&token: &usize| {
        edges.lines.contains(&text.line_of(token)) && token < text.tokens(text.line_of(token)).start + 2
    };
    let mentions = Vec::from_iter(list.references.iter().copied().filter(|token| !is_end(token)));
    let (list, mut best) = (&EdgeList::read(text, vertices, edges), EditResult::Refused);
    for keeps_first in [true, false].into_iter().take(session.depth(1, 2)) {
        let graph = Graph { text, vertices, edges, list, axes: &axes, mentions: &mentions, keeps_first };
        if best != EditResult::Adopted {
            best = reduce(session, edges.lines.len(), |gone| graph.contracted(gone))?;
        }
    }
    Ok(best)
}

fn edge_lists(text: &Text, vertices: Count) -> Vec<Edges> {
    let is_edge = |line: usize| {
        let mut ends = text.tokens(line).take(2).map(|token| text.natural(token));
        (2..=MAX_RECORD_WIDTH).contains(&text.width(line))
            && ends.all(|end| end.is_some_and(|end| end <= vertices.value))
    };
    let mut lists: Vec<Edges> = Vec::new();
    for run in text.runs().filter(|run| run.end > vertices.line + 1).take(4) {
        let run = run.start.max(vertices.line + 1)..run.end;
        let line_above = text.tokens(run.start - 1).filter(|_| text.width(run.start - 1) == 1);
        let counts = vertices.neighbours(text).into_iter().chain(line_above).filter(|&token| token != vertices.token);
        let counted = counts.filter_map(|token| Some((text.natural(token)?, Some(token))));
        for (length, count) in [(vertices.value - 1, None)].into_iter().chain(counted) {
            let starts = [run.start, run.start + 1, run.end.saturating_sub(length).max(run.start)];
            let fitting = starts.into_iter().filter(|start| length > 0 && length <= run.end - start);
            let fitting = fitting.map(|start| start..start + length).filter(|lines| lines.clone().all(is_edge));
            lists.extend(fitting.map(|lines| Edges { lines, count }));
        }
    }
    distinct(lists).collect()
}

fn contract_list(session: &mut Session<'_>, text: &Text, vertices: Count, edges: &Edges) -> Result<bool, Stop> {
    let is_elsewhere = |axis: &Axis| {
        let lines = axis.lines(text);
        lines.end <= edges.lines.start || lines.start >= edges.lines.end
    };
    let layouts = vertices.layouts(text).filter(|axes| axes.iter().all(is_elsewhere));
    let (list, edge_tokens) = (EdgeList::read(text, vertices, edges), text.tokens_in(edges.lines.clone()));
    for axes in distinct(layouts.take(session.depth(2, 5)).chain([Vec::new()])) {
        let found = References::find(text, vertices, &axes);
        let queries: Vec<usize> = found.in_columns(|_| true).filter(|token| !edge_tokens.contains(token)).collect();
        let parameters = found.parameters.iter().copied().filter(|&token| Some(token) != edges.count);
        let near: Vec<usize> = queries.iter().copied().chain(parameters).collect();
        let everything = near.iter().copied().chain(found.in_arrays()).collect();
        for mentions in distinct([near, Vec::new(), queries, everything]).take(session.depth(2, 4)) {
            for keeps_first in [true, false].into_iter().take(session.depth(1, 2)) {
                let graph = Graph { text, vertices, edges, list: &list, axes: &axes, mentions: &mentions, keeps_first };
                match reduce(session, edges.lines.len(), |gone| graph.contracted(gone))? {
                    EditResult::Adopted => return Ok(true),
                    EditResult::Passed => {}
                    EditResult::Refused => break,
                }
            }
        }
    }
    Ok(false)
}

/// The edges parsed into numbers, so that the text is read only once for all contractions.
struct EdgeList {
    /// The number that the text gives to the first vertex, which is 0 or 1. `ends` always counts from 0.
    first: usize,
    ends: Vec<[u32; 2]>,
    /// Whether the graph has no parallel edges.
    is_simple: bool,
}

impl EdgeList {
    fn read(text: &Text, vertices: Count, edges: &Edges) -> Self {
        let first = references::first_position(text, edges.ends(text), vertices.value);
        let vertex =
            |token: usize| text.natural(token).unwrap_or(0).saturating_sub(first).min(vertices.value - 1) as u32;
        let starts = edges.lines.clone().map(|line| text.tokens(line).start);
        let ends: Vec<[u32; 2]> = starts.map(|start| unordered(vertex(start), vertex(start + 1))).collect();
        Self { first, is_simple: ends.iter().copied().sorted_unstable().is_sorted_by(|a, b| a < b), ends }
    }
}

struct Graph<'a> {
    text: &'a Text,
    vertices: Count,
    edges: &'a Edges,
    list: &'a EdgeList,
    /// The lists that hold a value for each vertex.
    axes: &'a [Axis],
    /// The tokens outside the edge list that name a vertex.
    mentions: &'a [usize],
    /// When two vertices merge, the one with the lower number keeps its data if this is set, and otherwise the higher
    /// one does.
    keeps_first: bool,
}

impl Graph<'_> {
    fn contracted(&self, contracted: &[bool]) -> String {
        let (text, size, list) = (self.text, self.vertices.value as u32, self.list);
        let mut leaders: Vec<u32> = (0..size).collect();
        for (ends, _) in list.ends.iter().zip(contracted).filter(|(_, contracted)| **contracted) {
            let [a, b] = ends.map(|end| leader(&mut leaders, end));
            let (kept, merged) = if (a < b) == self.keeps_first { (a, b) } else { (b, a) };
            leaders[merged as usize] = kept;
        }
        let gone: Vec<bool> = (0..size).map(|vertex| leaders[vertex as usize] != vertex).collect();
        let places = references::new_positions(&gone);
        let positions: Vec<u32> = (0..size).map(|vertex| places[leader(&mut leaders, vertex) as usize]).collect();

        let mut editor = axis::without(text, &[self.vertices.token], self.axes, &gone);
        let (mut seen, mut dropped) = (HashSet::new(), 0);
        for ((line, ends), &contracted) in self.edges.lines.clone().zip(&list.ends).zip(contracted) {
            let [a, b] = ends.map(|end| positions[end as usize]);
            // Contraction must add no loop, and no repeated edge to a graph that had none.
            let is_new_loop = ends[0] != ends[1] && a == b;
            if contracted || is_new_loop || list.is_simple && !seen.insert(unordered(a, b)) {
                editor.drop_lines(line..line + 1);
                dropped += 1;
            }
        }
        let tokens = self.edges.ends(text).chain(self.mentions.iter().copied());
        references::renumber(text, &mut editor, tokens, list.first, &positions);
        if let Some(count) = self.edges.count {
            editor.subtract(count, dropped);
        }
        editor.finish()
    }
}

fn unordered(a: u32, b: u32) -> [u32; 2] {
    [a.min(b), a.max(b)]
}
