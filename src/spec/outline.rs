//! Tells a shrinker which counts govern which parts of an input, and which numbers refer to their items.

use itertools::Itertools;

use super::bounds::{Interval, View};
use super::expr::{Expr, Int, Op};
use super::model::{BlockId, NameId, Node, Property, Repeat, Spec};
use super::read::{Event, EventKind, parse_number};
use crate::model::{Axis, Edges, List, Slots};

/// At most this many lists are reported. Later ones appear once the shrinker has removed earlier ones.
const MAX_LISTS: usize = 100;
const MAX_ITEMS: usize = 1 << 22;

/// Records how a name relates to lists, either as their count or by referring to their items.
#[derive(Default)]
struct Relations {
    is_count: bool,
    refers_to: Vec<NameId>,
    is_permutation: bool,
    is_parent: bool,
    /// If the name is a string, these names fix its length.
    length: Vec<NameId>,
}

struct Builder<'a> {
    spec: &'a Spec,
    relations: Vec<Relations>,
    lists: Vec<List>,
    /// For each name, this is the index of the list that its latest value counts.
    list_of: Vec<Option<usize>>,
    /// For each block, this holds where each repetition of its current run starts. That is a line number, or a token
    /// number for an array.
    starts: Vec<Vec<usize>>,
}

impl Spec {
    /// Returns the lists of an input in the order of the text, or none if the input is not valid.
    pub fn lists_in(&self, text: &[u8]) -> Vec<List> {
        let (list_of, starts) = (vec![None; self.names.len()], vec![Vec::new(); self.blocks.len()]);
        let mut builder = Builder { spec: self, relations: self.relations(), lists: Vec::new(), list_of, starts };
        for Event { kind, line, token } in self.events(text).unwrap_or_default() {
            let start = |block: u16| if self.blocks[usize::from(block)].is_array { token } else { line } as usize;
            match kind {
                EventKind::Value(name, start, end) => {
                    builder.value(name.into(), &text[start as usize..end as usize], token as usize)
                }
                EventKind::Repetition(block) => builder.starts[usize::from(block)].push(start(block)),
                EventKind::End(block) => builder.end_run(block.into(), start(block)),
            }
        }
        builder.lists
    }

    /// If each line of the block looks like an edge, returns the names of its two ends and the name that counts the
    /// vertices.
    pub(super) fn edge_ends(&self, block: BlockId) -> Option<([NameId; 2], NameId)> {
        let own = &self.blocks[block];
        let is_one_line =
            own.steps.iter().filter(|step| !matches!(step.node, Node::Value(_))).count() == 1 && !own.is_array;
        let (&Node::Value(from), &Node::Value(to)) = own.steps.iter().map(|step| &step.node).next_tuple()? else {
            return None;
        };
        let has_rule = self.lists().any(|(property, names, _)| {
            matches!(property, Property::Graph(..) | Property::Reachable { .. }) && names.contains(&from)
        });
        // Two numbers with `l <= r` are the ends of a range, unless a graph rule says otherwise.
        let is_range =
            || self.conditions().any(|(test, _)| *test == Expr::Value(from).with(Op::AtMost, Expr::Value(to)));
        let is_edge = is_one_line && self.look_like_edges(from, to) && (has_rule || !is_range());
        is_edge.then(|| ([from, to], self.bounding(from)[0]))
    }

    fn relations(&self) -> Vec<Relations> {
        let counts = self.blocks.iter().flat_map(|block| block.count()).flat_map(Expr::names);
        let counts = counts.chain((0..self.names.len()).flat_map(|name| self.length_names(name))).collect_vec();
        let relations_of = |name: NameId| {
            let is_permutation =
                self.lists().any(|(property, names, _)| matches!(property, Property::Permutation) && names == [name]);
            let is_parent = self.conditions().any(|(test, _)| match test {
                Expr::Binary(Op::Less | Op::AtMost, own, bound) => {
                    **own == Expr::Value(name) && bound.leaves().contains(&&Expr::Index(self.block_of(name)))
                }
                _ => false,
            });
            let own_count = self.blocks[self.block_of(name)].count().into_iter().flat_map(Expr::names);
            let refers_to = if is_permutation || is_parent { own_count.collect() } else { self.bounding(name) };
            let refers_to = if counts.contains(&name) { Vec::new() } else { refers_to.into_iter().unique().collect() };
            let length = self.length_names(name).into_iter().unique().collect();
            Relations { is_count: false, refers_to, is_permutation, is_parent, length }
        };
        let mut relations = Vec::from_iter((0..self.names.len()).map(relations_of));
        let referred = relations.iter().flat_map(|relations| relations.refers_to.clone()).collect_vec();
        counts.into_iter().chain(referred).for_each(|name| relations[name].is_count = true);
        relations
    }
}

impl Builder<'_> {
    fn add(&mut self, list: List) -> Option<usize> {
        if self.lists.len() >= MAX_LISTS || !(1..=MAX_ITEMS).contains(&list.items) {
            return None;
        }
        self.lists.push(list);
        Some(self.lists.len() - 1)
    }

    fn value(&mut self, name: NameId, spelling: &[u8], token: usize) {
        let (own, letters) = (&self.spec.names[name], Axis { slots: Slots::Characters(token), stride: 1 });
        let is_one_token = own.is_word() && !spelling.is_empty() && !spelling.contains(&b' ');
        if is_one_token && self.relations[name].length.is_empty() {
            self.list_of[name] =
                self.add(List { items: spelling.len(), axes: vec![letters.clone()], ..List::default() });
        } else if self.relations[name].is_count {
            let count = if own.is_word() { None } else { parse_number(spelling, &(0..=0)) };
            let items = count.and_then(|count| count.try_into().ok());
            self.list_of[name] = self.add(List { items: items.unwrap_or(0), count: Some(token), ..List::default() });
        }
        let (relations, is_first) = (&self.relations[name], self.starts[own.loc.block].len() == 1);
        if is_one_token {
            for list in relations.length.iter().filter_map(|&count| self.list_of[count]) {
                let stride = (spelling.len() / self.lists[list].items).max(1);
                self.lists[list].axes.push(Axis { stride, ..letters.clone() });
            }
        }
        for list in relations.refers_to.iter().filter_map(|&count| self.list_of[count]) {
            let List { permutations, parents, references, .. } = &mut self.lists[list];
            match permutations.last_mut() {
                Some(last) if relations.is_permutation && !is_first => last.push(token),
                _ if relations.is_permutation => permutations.push(vec![token]),
                _ if relations.is_parent => parents.push(token),
                _ => references.push(token),
            }
        }
    }

    fn end_run(&mut self, id: BlockId, end: usize) {
        let (block, mut bounds) = (&self.spec.blocks[id], std::mem::take(&mut self.starts[id]));
        if bounds.is_empty() || !block.repeats() {
            return;
        }
        let (start, repetitions) = (bounds[0], bounds.len());
        bounds.push(end);
        let (slots, width) = match block.is_array {
            true => (Slots::Tokens(start..end), ((end - start) / repetitions).max(1)),
            false => (Slots::Blocks(bounds), 1),
        };
        let Repeat::Times(count) = &block.repeat else {
            self.add(List { items: repetitions, axes: vec![Axis { slots, stride: 1 }], ..List::default() });
            return;
        };
        let counts =
            count.names().into_iter().unique().filter_map(|name| Some((name, self.list_of[name]?))).collect_vec();
        for &(name, list) in &counts {
            let stride = width * self.growth(count, name);
            self.lists[list].axes.push(Axis { slots: slots.clone(), stride });
        }
        let is_wanted = |list: &usize| self.lists[*list].edges.is_none() && self.lists[*list].count.is_some();
        if (self.lists.len() < MAX_LISTS || !counts.is_empty())
            && let Some((_, vertices)) = self.spec.edge_ends(id)
            && let Some(list) = self.list_of[vertices].filter(is_wanted)
        {
            let count = counts.iter().find(|(name, _)| *name != vertices).and_then(|&(_, list)| self.lists[list].count);
            self.lists[list].edges = Some(Edges { lines: start..end, count });
        }
    }

    /// Returns how much a count falls when a name in it falls by one, such as 2 for `2*n`.
    fn growth(&self, count: &Expr, name: NameId) -> usize {
        let value = |list: &Option<usize>| Interval::point(list.map_or(1, |list| self.lists[list].items as Int));
        let ranges = self.list_of.iter().map(value).collect_vec();
        let with = |value: Int| View { assumed: Some(value), ..View::new(self.spec, &ranges, name) }.of(count).low;
        (with(ranges[name].low) - with(ranges[name].low - 1)).clamp(1, 1 << 10) as usize
    }
}
