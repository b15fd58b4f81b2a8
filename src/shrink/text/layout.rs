//! Guesses which numbers are counts, and which parts of the text each one gives the size of.

use itertools::Itertools;

use super::axis::{Axis, Slots};
use super::tokenized::{MAX_RECORD_WIDTH, Text};
use super::{MAX_PARTS, distinct, hash};

/// A count may exceed the size of the text by this much, since some items take no text, such as vertices with no edge.
const UNSEEN_ITEMS: usize = 128;
/// Only this many lines of a long list are sampled to see whether they all look alike.
const SAMPLED_LINES: usize = 4_096;
const OPENING_LINES: usize = 3;
/// Each pair `(a, b)` says that a count `n` may give the size of a list of `a * n + b` slots, such as `n - 1` gaps or a
/// maze of `2n + 1` walls.
const NEAR_FITS: [(usize, isize); 6] = [(1, -1), (1, 1), (2, 0), (3, 0), (2, 1), (2, -1)];

#[derive(Clone, Copy)]
pub struct Count {
    pub token: usize,
    pub line: usize,
    pub value: usize,
}

/// A guess at the axes whose size a count gives, after a penalty that is higher the less likely the guess is.
type Guess = (usize, Vec<Axis>);

/// Finds up to `most` numbers that may be counts, in the order of the text. None is much above the size of the text, so
/// it is safe to loop or allocate by them.
pub fn counts(text: &Text, most: usize) -> Vec<Count> {
    let is_small = text.height() <= most / 4;
    let fields =
        (0..text.height()).flat_map(|line| text.tokens(line).take(MAX_RECORD_WIDTH).map(move |token| (line, token)));
    let counts = fields.filter_map(|(line, token)| {
        let value = text.natural(token).filter(|value| (1..=text.bytes() + UNSEEN_ITEMS).contains(value))?;
        let count = Count { token, line, value };
        let opens_a_part = || line < OPENING_LINES || !text.alike(line - 1, line) && !text.alike(line, line + 1);
        let is_header = text.width(line) <= MAX_RECORD_WIDTH && (line == 0 || line + 1 < text.height());
        let most_items = if line == 0 { text.all_tokens().len() + UNSEEN_ITEMS } else { text.height() };
        let fits = || value <= most_items || !count.across(text, line == 0).is_empty();
        (is_header && (is_small || opens_a_part()) && fits() || count.on_own_line(text).is_some()).then_some(count)
    });
    counts.take(most).collect()
}

impl Count {
    /// Returns the other natural numbers on this count's line, on the two lines above it, and alone on the two lines
    /// below it.
    pub fn neighbours(self, text: &Text) -> Vec<usize> {
        let near = self.line.saturating_sub(2)..self.line + 3;
        let lines = near.filter(|&line| text.width(line) <= if line <= self.line { MAX_RECORD_WIDTH } else { 1 });
        let tokens = lines.flat_map(|line| text.tokens(line));
        tokens.filter(|&token| token != self.token && text.natural(token).is_some()).collect()
    }

    fn neighbour_values(self, text: &Text) -> Vec<usize> {
        let values = self.neighbours(text).into_iter().filter_map(|token| text.natural(token));
        values.filter(|&value| value <= text.height()).collect()
    }

    /// Lists every set of axes whose size this count may give, likeliest first. One of the sets is empty.
    pub fn layouts(self, text: &Text) -> impl Iterator<Item = Vec<Axis>> {
        let or_none = |mut guesses: Vec<Guess>| {
            let is_convincing = guesses.iter().any(|(penalty, _)| *penalty == 0);
            guesses.insert(0, (usize::from(is_convincing), Vec::new()));
            guesses.sort_by_key(|(penalty, _)| *penalty);
            guesses.truncate(12);
            guesses
        };
        let (widths, heights) = (or_none(self.widths(text)), or_none(self.heights(text)));
        let mut pairs: Vec<(usize, usize, usize)> = Vec::new();
        for (width, (width_penalty, across)) in widths.iter().enumerate() {
            for (height, (height_penalty, down)) in
                heights.iter().enumerate().filter(|(_, (_, down))| agree(text, across, down))
            {
                // Guesses that combine a width and a height are penalised more, since they are many and would crowd out
                // the simple ones.
                let weight = if across.is_empty() || down.is_empty() { 1 } else { 3 };
                let is_empty = across.is_empty() && down.is_empty();
                pairs.push(((width_penalty + height_penalty) * weight + 2 * usize::from(is_empty), width, height));
            }
        }
        pairs.sort_unstable();
        let pairs =
            pairs.into_iter().map(move |(_, width, height)| [&widths[width].1[..], &heights[height].1].concat());
        distinct(self.on_own_line(text).map(|axis| vec![axis]).into_iter().chain(pairs))
    }

    /// Finds the items on the count's own line, as in `3 a b c` or `5 hello`.
    fn on_own_line(self, text: &Text) -> Option<Axis> {
        let mut rest = self.token + 1..text.tokens(self.line).end;
        if let Some(stride) = (1..=3).find(|stride| rest.len() == stride * self.value) {
            return Some(Axis { slots: Slots::Tokens(rest), stride });
        }
        let is_word = |token: usize| text.integer(token).is_none() || self.value > 3;
        let is_record = rest.len() < MAX_RECORD_WIDTH;
        let word = rest.find(|&token| is_record && is_word(token) && text.length(token) == self.value);
        word.map(|token| Axis::of(Slots::Characters(token)))
    }

    /// Finds the later lines whose number of tokens or characters fits the count. Returns each line's number with its
    /// axis.
    fn across(self, text: &Text, loosely: bool) -> Vec<(usize, Axis)> {
        let fits = || std::iter::once((1, 0)).chain(NEAR_FITS.into_iter().filter(move |_| loosely));
        let fit = |line: usize, (stride, over): (usize, isize)| {
            let slots = (self.value * stride).saturating_add_signed(over);
            let mut words = text.tokens(line).filter(|_| text.width(line) <= 2 && slots > 1);
            let slots = match text.width(line) == slots && slots > 0 {
                true => Slots::Tokens(text.tokens(line)),
                false => Slots::Characters(words.find(|&token| text.length(token) == slots)?),
            };
            Some((line, Axis { slots, stride }))
        };
        // If no line fits where this count's part could start, the rest is not scanned. That keeps the total work
        // linear.
        let first = |line: usize| fits().find_map(|how| fit(line, how));
        if !self.starts(text).into_iter().any(|line| first(line).is_some()) {
            return Vec::new();
        }
        (self.line + 1..text.height()).filter_map(first).take(MAX_PARTS).collect()
    }

    fn widths(self, text: &Text) -> Vec<Guess> {
        let mut guesses: Vec<Guess> = Vec::new();
        for (penalty, loosely) in [(0, false), (2, true)] {
            let found = self.across(text, loosely);
            let axes = |part: &[(usize, Axis)]| part.iter().map(|(_, axis)| axis.clone()).collect::<Vec<Axis>>();
            let runs: Vec<&[(usize, Axis)]> = found.chunk_by(|a, b| a.0 + 1 == b.0).collect();
            let Some(first_run) = runs.first() else { continue };
            guesses.extend([(penalty, axes(first_run)), (penalty, axes(&found))]);
            // Prefixes are guessed too, since records further down can have the same width by chance.
            for lines in [1, 2].into_iter().chain(self.neighbour_values(text)).chain([self.value, 3]) {
                guesses.extend(found.get(..lines).filter(|_| lines > 0).map(|part| (penalty + 1, axes(part))));
            }
            guesses.extend(runs.iter().skip(1).take(2).map(|run| (penalty + 2, axes(run))));
            guesses.extend(found.iter().skip(1).take(2).map(|(_, axis)| (penalty + 2, vec![axis.clone()])));
        }
        distinct_guesses(guesses)
    }

    /// Returns the lines at which this count's items may start: right after it, or after the items of a neighbouring
    /// count.
    fn starts(self, text: &Text) -> Vec<usize> {
        let values = self.neighbour_values(text);
        let skipped = [0, self.value, values.iter().sum()].into_iter().chain(values);
        let starts = skipped.flat_map(|lines| [1, 2, 0, 3].map(|more| self.line + lines + more));
        distinct(starts.filter(|&start| start > self.line && start < text.height())).collect()
    }

    fn heights(self, text: &Text) -> Vec<Guess> {
        let (next, height) = (self.line + 1, text.height());
        let values = self.neighbour_values(text);
        let is_edge = |line: usize| {
            let is_counted = values.iter().any(|&value| line == next + value || line + value == height);
            line == next || line == height || !text.alike(line - 1, line) || is_counted
        };
        let even_share = Some(((height - next) / self.value, 0)).filter(|_| (height - next) % self.value == 0);
        let starts = self.starts(text);
        let mut guesses: Vec<Guess> = Vec::new();
        for (stride, over) in [(1, 0)].into_iter().chain(NEAR_FITS).chain(even_share) {
            let lines = (self.value * stride).saturating_add_signed(over);
            let axis = |start: usize| Axis { slots: Slots::Lines(start..start + lines), stride };
            let last_start = height.checked_sub(lines).filter(|&start| start >= next);
            for start in starts.iter().copied().chain(last_start).filter(|&start| lines > 0 && start + lines <= height)
            {
                let end = start + lines;
                let mut sample = (start..end - stride.min(lines)).step_by(1 + lines / SAMPLED_LINES);
                let is_uniform = sample.all(|line| text.alike(line, line + stride));
                let is_anchored = start == next || end == height;
                let flaws = [(stride, over) != (1, 0), !is_uniform, !is_anchored, !is_edge(start), !is_edge(end)];
                let penalty =
                    flaws.into_iter().zip([1, 1, 1, 2, 2]).map(|(holds, cost)| usize::from(holds) * cost).sum();
                guesses.push((penalty, vec![axis(start)]));
                // The count may also give the size of two lists or matrices that follow each other.
                for second in [end, end + 1].into_iter().filter(|&second| over == 0 && second + lines <= height) {
                    let penalty =
                        usize::from(!is_uniform) + 2 * usize::from(!is_edge(start) || !is_edge(second + lines));
                    guesses.push((1 + penalty + (second - end), vec![axis(start), axis(second)]));
                }
            }
        }
        for (column, more) in [(0, 0), (1, 0), (0, 1)] {
            let blocks = self.counted_blocks(text, column, more);
            guesses.extend(blocks.map(|bounds| (1, vec![Axis::of(Slots::Blocks(bounds))])));
        }
        distinct_guesses(guesses)
    }

    /// Splits the following lines into as many blocks as this count says, and returns their bounds. Each block has a
    /// header line whose token at `column`, plus `more`, is the number of lines after it.
    fn counted_blocks(self, text: &Text, column: usize, more: usize) -> Option<Vec<usize>> {
        let mut bounds: Vec<usize> = vec![self.line + 1];
        for block in 0..self.value {
            let start = bounds[block];
            let lines = text.natural(text.tokens(start).nth(column)?).filter(|_| text.alike(bounds[0], start))?;
            bounds.push(lines.checked_add(start + 1 + more).filter(|&end| end <= text.height())?);
        }
        Some(bounds)
    }
}

/// Whether a width guess and a height guess fit together. The count must give the width of all the lines that it
/// counts, as in a square matrix, or of none.
fn agree(text: &Text, across: &[Axis], down: &[Axis]) -> bool {
    down.iter().all(|down| {
        let lines = down.lines(text);
        let shared = across.iter().filter(|axis| lines.contains(&axis.lines(text).start)).count();
        shared == 0 || shared == lines.len()
    })
}

fn distinct_guesses(mut guesses: Vec<Guess>) -> Vec<Guess> {
    guesses.sort_by_key(|(penalty, _)| *penalty);
    guesses.into_iter().unique_by(|(_, axes)| hash(axes)).collect()
}
