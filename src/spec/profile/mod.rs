//! Measures a valid input: its sizes, the shape of each of its parts, and the bounds that it reaches. All of it is
//! read from the text, so it is true whoever made the input.

mod graph;
mod lists;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use super::expr::Int;
use super::generate::analysis::Role;
use super::input_spec::InputSpec;
use super::model::{BlockId, Kind, NameId, Node, Property};
use super::read::{Event, EventKind, parse_number};
use crate::model::{Design, InputProfile, InputShape, Scale};
use crate::support::random::Key;
use graph::Graph;

/// A list or a graph with fewer items has no shape worth naming.
const MIN_SHAPED: usize = 8;
/// The shapes that a spec allows are found on inputs of this size.
const PROBE_SIZE: usize = 400;
/// Of the shapes that a spec allows, these are expected of its large tests. They mean the same at every size.
const EXPECTED: [&str; 9] =
    [graph::PATH, graph::STAR, graph::BUSHY, graph::DEEP, lists::VARIED, lists::FEW, lists::FAR, lists::NEAR, FREQUENT];
/// The shape of a kind of line that makes up at least a tenth of its list.
const FREQUENT: &str = "frequent";

/// The values of one name.
#[derive(Clone, Default)]
struct Column<'a> {
    /// For a string, these are its lengths.
    numbers: Vec<Int>,
    words: Vec<&'a [u8]>,
}

impl InputSpec {
    /// Gives `None` if the text is not valid.
    pub fn profile(&self, text: &[u8]) -> Option<InputProfile> {
        let events = self.spec.events(text)?;
        let (items, full) = (self.items(&events), self.full_items());
        let scale = match items {
            _ if full == 0 => None,
            _ if 10 * items >= 9 * full => Some(Scale::Max),
            ..=8 => Some(Scale::Tiny),
            9..=50 => Some(Scale::Small),
            _ if 10 * items >= full => Some(Scale::Large),
            _ => Some(Scale::Medium),
        };
        let all = self.columns(text, &events);
        let sizes = self.sizes(&all);
        let shapes = match self.largest_test(&events) {
            // No one test stands for a file of many.
            Some(test) if test.len() < events.len() / 8 => Vec::new(),
            Some(test) if test.len() < events.len() / 2 => self.shapes(&self.columns(text, test), test),
            _ => self.shapes(&all, &events),
        };
        Some(InputProfile { scale, sizes, shapes, bounds: self.bounds_reached(text) })
    }

    /// Lists the shapes that the rules allow and that some large test should have.
    pub fn expected_shapes(&self) -> Vec<InputShape> {
        let random = &mut Key::new("a probe").stream(0);
        let shapes = |design: Design| {
            let (drawn, _) = self.designed(&design, PROBE_SIZE, &mut Key::new("a probe").stream(1))?;
            let events = self.spec.events(&drawn.text)?;
            let test = self.largest_test(&events).unwrap_or(&events);
            Some(self.shapes(&self.columns(&drawn.text, test), test))
        };
        let all = self.breadth(random).each_kind().unique().filter_map(shapes).flatten().collect_vec();
        all.into_iter().filter(|shape| EXPECTED.contains(&&*shape.kind)).unique().collect()
    }

    fn is_text(&self, name: NameId) -> bool {
        self.spec.names[name].is_word() && !self.spec.names[name].is_keyword()
    }

    /// Counts the repetitions and the letters of an input, which is its size whatever its values are.
    fn items(&self, events: &[Event]) -> u64 {
        let items = |event: &Event| match event.kind {
            EventKind::Repetition(block) => self.spec.blocks[usize::from(block)].repeats().into(),
            EventKind::Value(name, start, end) if self.is_text(usize::from(name)) => u64::from(end - start),
            _ => 0,
        };
        events.iter().map(items).sum()
    }

    /// The items of an input whose counts are as large as the rules allow. It is 0 if the spec has no counts.
    pub fn full_items(&self) -> u64 {
        *self.full_items.get_or_init(|| {
            let made =
                |seed: u64| self.designed(&self.plain_design(), usize::MAX, &mut Key::new("a probe").stream(seed));
            let events = (0..3).find_map(made).and_then(|(drawn, _)| self.spec.events(&drawn.text));
            let has_counts =
                self.largest_size() > 1 || self.spec.blocks.iter().any(|one| one.repeats() && one.count().is_none());
            events.filter(|_| has_counts).map_or(0, |events| self.items(&events))
        })
    }

    fn largest_test<'a>(&self, events: &'a [Event]) -> Option<&'a [Event]> {
        let tests = (0..self.spec.blocks.len()).find(|&block| self.analysis.repeats_tests(&self.spec, block))?;
        let starts_test =
            |event: &Event| matches!(event.kind, EventKind::Repetition(block) if usize::from(block) == tests);
        events.split(starts_test).skip(1).max_by_key(|test| self.items(test))
    }

    fn columns<'a>(&self, text: &'a [u8], events: &[Event]) -> Vec<Column<'a>> {
        let mut columns = vec![Column::default(); self.spec.names.len()];
        for event in events {
            let EventKind::Value(name, start, end) = event.kind else { continue };
            let (column, token) = (&mut columns[usize::from(name)], &text[start as usize..end as usize]);
            if let Kind::Number(places) = &self.spec.names[usize::from(name)].kind {
                column.numbers.extend(parse_number(token, places));
            } else {
                column.numbers.push(token.len() as Int);
                column.words.push(token);
            }
        }
        columns
    }

    /// Describes the counts and the numbers that occur once, as in `n = 5, k = 2`.
    fn sizes(&self, columns: &[Column<'_>]) -> String {
        let size = |(name, column): (NameId, &Column<'_>)| {
            let (own, is_count) = (&self.spec.names[name], self.analysis.facts[name].role != Role::Value);
            let is_single = self.spec.loops_around(name).next().is_none();
            let is_fixed = self.bounds.ranges[name].only().is_some() || !self.spec.length_names(name).is_empty();
            let greatest = column.numbers.iter().max().filter(|_| (is_count || is_single) && !is_fixed)?;
            let sign = if column.numbers.iter().all_equal() { "=" } else { "≤" };
            Some(format!("{} {sign} {}", own.label(), own.readable(*greatest)))
        };
        columns.iter().enumerate().filter_map(size).join(", ")
    }

    fn shapes(&self, columns: &[Column<'_>], events: &[Event]) -> Vec<InputShape> {
        let finder = self.parameter_finder();
        let text = |name: NameId| self.spec.names[name].text.clone();
        let (mut shapes, mut is_described, mut depths) = (Vec::new(), vec![false; columns.len()], None);
        let mut add = |subject: String, kind: &str| shapes.push(InputShape { subject, kind: kind.to_owned() });
        for (property, names, _) in self.spec.lists() {
            let edges: Vec<(Int, Int)> = match (property, names) {
                _ if is_described[names[0]] => continue,
                (Property::Graph(..) | Property::Reachable { .. }, &[from, to]) => {
                    columns[from].numbers.iter().copied().zip(columns[to].numbers.iter().copied()).collect()
                }
                (&Property::Parents { first, .. }, &[parents]) => {
                    columns[parents].numbers.iter().copied().zip(first..).collect()
                }
                _ => continue,
            };
            names.iter().for_each(|&name| is_described[name] = true);
            if edges.len() >= MIN_SHAPED {
                let graph = Graph::new(&edges);
                add(names.iter().map(|&name| text(name)).join("–"), graph.shape());
                depths = Some(graph);
            }
        }
        for (name, Column { numbers, words }) in columns.iter().enumerate() {
            if is_described[name] {
                continue;
            } else if !words.is_empty() {
                lists::of_words(words, &self.spec.names[name]).into_iter().for_each(|kind| add(text(name), kind));
            } else if numbers.len() >= MIN_SHAPED && finder.starts_pair(name) {
                is_described[name + 1] = true;
                let pairs = numbers.iter().copied().zip(columns[name + 1].numbers.iter().copied()).collect_vec();
                let graph = depths.as_ref().filter(|_| !finder.is_ordered(name, name + 1));
                add(format!("{}–{}", text(name), text(name + 1)), lists::of_pairs(&pairs, graph));
            } else if numbers.len() >= MIN_SHAPED && self.bounds.ranges[name].only().is_none() {
                add(text(name), lists::of_numbers(numbers, self.bounds.ranges[name]));
            }
        }
        for step in self.spec.blocks.iter().flat_map(|block| &block.steps) {
            let Node::Either(alternatives) = &step.node else { continue };
            let is_of = |event: &Event, kind: BlockId| match event.kind {
                EventKind::Repetition(block) => usize::from(block) == kind,
                _ => false,
            };
            let counts = Vec::from_iter(
                alternatives.iter().map(|&kind| events.iter().filter(|event| is_of(event, kind)).count()),
            );
            let lines: usize = counts.iter().sum();
            for (&kind, _) in
                alternatives.iter().zip(counts).filter(|(_, count)| lines >= MIN_SHAPED && 10 * count >= lines)
            {
                add(format!("`{}`", self.spec.source.excerpt(self.spec.blocks[kind].at)), FREQUENT);
            }
        }
        shapes
    }
}
