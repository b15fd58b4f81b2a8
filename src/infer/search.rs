//! Finds the simplest layouts that read every sample, by a best-first search that adds one line or block at a time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use super::layout::{Count, Halt, Line, Part, Row, Sample, Var, Walk, var_count};

const MAX_WORK: usize = 6_000_000;
/// Once one layout has been found, the search for others gets at most this much more work.
const WORK_FOR_OTHERS: usize = 3_000_000;
/// Adding a layout to the queue counts as this much work, where reading a line counts as 1.
const WORK_TO_KEEP: usize = 8;
const MAX_LAYOUTS: usize = 24;
const MAX_NAMES: usize = 40;
const MAX_RECORD_WIDTH: usize = 8;
const MAX_ALTERNATIVES: usize = 10;
/// Only this many of the most recent names are tried as counts.
const NAMES_TRIED: usize = 8;

/// These costs measure how much each part complicates a layout. The search prefers the lowest total.
const LINE_COST: usize = 10;
const NAME_COST: usize = 4;
const BLOCK_COST: usize = 4;
const LONG_BLOCK_COST: usize = 8;
const TEXT_COST: usize = 38;
/// If more lines than this remain, they may be read as one block with a fixed count instead of one by one.
const MAX_SINGLE_LINES: i64 = 6;

type Extension = (usize, Vec<Part>);

/// Returns layouts that read every sample, the simplest first.
pub fn layouts(samples: &[&Sample<'_>], is_open_ended: Option<bool>) -> Vec<Vec<Part>> {
    let until_end = is_open_ended.map_or(45, |is_open| if is_open { LONG_BLOCK_COST } else { 150 });
    // Each entry holds the index of the layout that it extends, and the parts that it adds.
    let mut all: Vec<(usize, Vec<Part>)> = vec![(0, Vec::new())];
    let mut found: Vec<Vec<Part>> = Vec::new();
    let (mut queue, mut work_left) = (BinaryHeap::from([Reverse((0, 0))]), MAX_WORK);
    while work_left > 0 && found.len() < MAX_LAYOUTS {
        let Some(Reverse((cost, id))) = queue.pop() else { break };
        let ancestry = std::iter::successors(Some(id), |&own| (own > 0).then(|| all[own].0)).collect_vec();
        let parts = ancestry.into_iter().rev().flat_map(|own| all[own].1.clone()).collect_vec();
        let Some(walks) = walks(&parts, samples, &mut work_left) else { continue };
        let (visible, depth) = visible(&parts);
        if depth == 0 && !parts.is_empty() && walks.iter().all(|walk| walk.line == walk.sample.len()) {
            found.push(parts);
            work_left = work_left.min(WORK_FOR_OTHERS);
            continue;
        }
        let used = parts.iter().flat_map(Part::counts).flat_map(Count::vars).collect_vec();
        let tests = if let (1.., Some(Part::Times(count))) = (depth, parts.get(1)) { count.vars() } else { Vec::new() };
        let frontier = Frontier { walks: &walks, first: var_count(&parts), visible, used, tests, until_end };
        if frontier.first >= MAX_NAMES {
            continue;
        }
        for (more, added) in frontier.extensions(&parts, depth) {
            work_left = work_left.saturating_sub(WORK_TO_KEEP);
            queue.push(Reverse((cost + more, all.len())));
            all.push((id, added));
        }
    }
    found
}

/// Reads each sample with an incomplete layout, and returns those that reach its end. Returns `None` if some sample
/// does not match, or if none gets that far.
fn walks<'a>(parts: &[Part], samples: &[&'a Sample<'a>], work_left: &mut usize) -> Option<Vec<Walk<'a>>> {
    let mut walks: Vec<Walk<'a>> = Vec::new();
    for sample in samples {
        let mut walk = Walk::new(parts, sample);
        let halt = walk.follow(parts).err();
        *work_left = work_left.saturating_sub(walk.work + 1);
        match halt {
            Some(Halt::Mismatch) => return None,
            Some(Halt::PassedOver) => {}
            _ => walks.push(walk),
        }
    }
    Some(walks).filter(|walks| !walks.is_empty())
}

/// Returns the scalar names that are in scope at the end of a layout, and the number of blocks that are open there.
pub fn visible(parts: &[Part]) -> (Vec<Var>, usize) {
    let mut levels: Vec<Vec<Var>> = vec![Vec::new()];
    for part in parts {
        match (part, levels.last_mut()) {
            (Part::Lines(lines), Some(level)) => {
                level.extend(lines[0].vars().take(if lines.len() == 1 { lines[0].scalars } else { 0 }))
            }
            (Part::Close, _) => _ = levels.pop(),
            _ => levels.push(Vec::new()),
        }
    }
    (levels.concat(), levels.len() - 1)
}

struct Frontier<'a> {
    walks: &'a [Walk<'a>],
    /// The next name to be introduced gets this number.
    first: Var,
    visible: Vec<Var>,
    used: Vec<Var>,
    /// Inside a block of tests, these names count the tests. They seldom count anything else, so using them costs more.
    tests: Vec<Var>,
    /// This is the cost of an `until end` block.
    until_end: usize,
}

impl Frontier<'_> {
    fn extensions(&self, parts: &[Part], depth: usize) -> Vec<Extension> {
        let one_line = |(cost, line): (usize, Line)| (cost, vec![Part::Lines(vec![line])]);
        let mut extensions = self.lines(&self.walks[0]).into_iter().map(one_line).collect_vec();
        let left = |walk: &Walk<'_>| walk.sample.len() - walk.line;
        let rest = Some(left(&self.walks[0]) as i64).filter(|&rest| rest > MAX_SINGLE_LINES && depth == 0);
        for (cost, count) in self.counts(&self.visible).into_iter().chain(rest.map(|rest| (25, Count::Fixed(rest)))) {
            let value = |walk: &Walk<'_>| count.value(&walk.values).filter(|&count| count <= left(walk));
            let Some(values) = self.walks.iter().map(value).collect::<Option<Vec<usize>>>() else { continue };
            let Some((walk, _)) = self.walks.iter().zip(&values).find(|(_, count)| **count > 0) else { continue };
            let governed = self.walks.iter().zip(&values).flat_map(|(walk, &count)| &walk.sample[walk.line..][..count]);
            let discount = |line: &Line| if line.array.is_none() { line.scalars } else { 0 };
            let bodies = self.lines(walk).into_iter().map(|(cost, line)| (cost - discount(&line), vec![line]));
            for (more, lines) in bodies.chain(self.alternatives(governed)) {
                extensions.push((BLOCK_COST + cost + more, vec![Part::Times(count), Part::Lines(lines), Part::Close]));
            }
            if depth < 2 && matches!(count, Count::Linear(_, 1, 0)) {
                // A single number on the first line often counts tests, so that block costs nothing.
                extensions.push((if self.first == 1 { 0 } else { LONG_BLOCK_COST + cost }, vec![Part::Times(count)]));
            }
        }
        if depth == 0 {
            let mut last_lines = self.walks.iter().map(|walk| walk.sample.last().map(|line| line.text.to_owned()));
            let closing = last_lines.all_equal_value().ok().flatten();
            let is_sign = |token: &str| {
                token.parse::<i64>().map_or(!token.contains(['"', '.']) || token == ".", |number| number <= 0)
            };
            let closing = closing.filter(|line| !line.is_empty() && line.is_ascii() && line.split(' ').all(is_sign));
            extensions.extend(closing.map(|closing| (LONG_BLOCK_COST + NAME_COST, vec![Part::Until(Some(closing))])));
            extensions.push((self.until_end, vec![Part::Until(None)]));
        } else if !matches!(parts, [.., Part::Times(_) | Part::Until(_)] | [.., Part::Times(_), Part::Lines(_)]) {
            extensions.push((0, vec![Part::Close]));
        }
        extensions
    }

    fn counts(&self, names: &[Var]) -> Vec<(usize, Count)> {
        let names = &names[names.len().saturating_sub(NAMES_TRIED)..];
        let linear = names.iter().flat_map(|&var| {
            let forms = [(2, 1, 0), (7, 1, -1), (10, 1, 1), (12, 2, 0), (16, 2, -1)];
            let penalty = usize::from(self.used.contains(&var)) + 12 * usize::from(self.tests.contains(&var));
            forms.map(|(cost, times, plus)| (cost + penalty, Count::Linear(var, times, plus)))
        });
        let pairs =
            names.iter().tuple_windows().flat_map(|(&a, &b)| [(20, Count::Product(a, b)), (30, Count::Sum(a, b))]);
        linear.chain(pairs).chain(names.iter().take(2).map(|&var| (24, Count::PowerOfTwo(var)))).collect()
    }

    /// Returns the line layouts that fit the next line of one sample, with their costs.
    fn lines(&self, walk: &Walk<'_>) -> Vec<(usize, Line)> {
        let Some(row @ Row { tokens, .. }) = walk.sample.get(walk.line) else { return Vec::new() };
        let line = |scalars: usize, array| Line { first: self.first, scalars, array, ..Line::default() };
        let mut lines = vec![match tokens.len() {
            width @ ..=MAX_RECORD_WIDTH => (LINE_COST + NAME_COST * width, line(width, None)),
            width => (LINE_COST + NAME_COST * MAX_RECORD_WIDTH, line(0, Some((Count::Fixed(width as i64), 1)))),
        }];
        // A token whose length is the value before it is the string that this value counts.
        let last = self.visible.last().and_then(|&var| walk.values.get(var).copied().flatten());
        if matches!(tokens[..], [token] if token.len() > 1 && last == Some(token.len() as i64)) {
            lines[0].0 -= NAME_COST;
        }
        if row.has_words() {
            lines.push((TEXT_COST, Line { is_text: true, ..line(1, None) }));
        }
        let (mut values, mut names) = (walk.values.clone(), self.visible.clone());
        for scalars in 0..=tokens.len().min(3) {
            for (cost, count) in self.counts(&names) {
                let fits = |width: &usize| {
                    count.value(&values).and_then(|count| count.checked_mul(*width)) == Some(tokens.len() - scalars)
                };
                // If scalars come before an array on its line, one of them is usually its count, so other counts cost
                // more.
                let penalty = if scalars > 0 && count.vars().iter().all(|&var| var < self.first) { 8 } else { 0 };
                let cost = LINE_COST + NAME_COST * scalars + cost + penalty;
                let priced = |width: usize| (cost + 7 * width - 4, line(scalars, Some((count, width))));
                lines.extend((1..=3).find(fits).map(priced));
            }
            names.push(self.first + scalars);
            values.push(tokens.get(scalars).and_then(|token| token.parse().ok()));
        }
        lines
    }

    /// Tries to read the lines as an `either`, in which the first token selects the layout of the rest.
    fn alternatives<'b>(&self, lines: impl Iterator<Item = &'b Row<'b>>) -> Option<(usize, Vec<Line>)> {
        let lines = lines.take(2_000).map(|row| &row.tokens).collect_vec();
        let kinds = lines.iter().map(|line| Some((*line.first()?, line.len() - 1))).unique().take(MAX_ALTERNATIVES + 1);
        let kinds: Vec<(&str, usize)> = kinds.sorted().collect::<Option<_>>()?;
        let is_word = |key: &str| key.parse::<i64>().is_err();
        let is_key = |&(key, width): &(&str, usize)| {
            width <= MAX_RECORD_WIDTH && key.is_ascii() && !key.contains('"') && (is_word(key) || key.len() == 1)
        };
        if !(2..=MAX_ALTERNATIVES).contains(&kinds.len())
            || !kinds.iter().all(is_key)
            || !kinds.iter().map(|kind| kind.0).all_unique()
        {
            return None;
        }
        // If all lines have the same width, they count as alternatives only if a few typical keys recur.
        let is_marked = kinds[0].1 > 1
            && lines.len() >= 2 * kinds.len()
            && kinds.iter().all(|(key, _)| is_word(key) || ["0", "1", "2"].contains(key));
        let cost = if is_marked { LINE_COST + NAME_COST * kinds[0].1 + 5 } else { 3 * LINE_COST + kinds.len() };
        // Lines of free text also start with a few different words, so lines that look like sentences cost more.
        let is_sentence = |line: &&&Vec<&str>| line.iter().filter(|token| is_word(token)).count() > 2;
        let cost = cost
            + if kinds.len() > 3 { lines.iter().filter(is_sentence).count().min(LINE_COST) * NAME_COST } else { 0 };
        let mut first = self.first;
        let line = |&(key, scalars): &(&str, usize)| {
            first += scalars;
            Line { key: Some(key.to_owned()), first: first - scalars, scalars, ..Line::default() }
        };
        (is_marked || !kinds.iter().map(|kind| kind.1).all_equal()).then(|| (cost, kinds.iter().map(line).collect()))
    }
}
