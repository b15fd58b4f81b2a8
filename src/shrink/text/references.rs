//! Finds the numbers that refer to the items of a list, and repairs them when items are removed.

use std::ops::Range;

use itertools::Itertools;

use super::axis::{Axis, Slots};
use super::distinct;
use super::layout::Count;
use super::tokenized::{Column, MAX_RECORD_WIDTH, Text, TextEditor};

#[derive(Hash)]
pub enum Repair {
    Nothing,
    /// These tokens are positions in the list, and are renumbered. One that names a removed item names the item before
    /// it instead.
    Shift(Vec<usize>),
    /// These tokens link each item to another, as in a list of parents. A link to a removed item is replaced by that
    /// item's own link.
    Follow(Vec<usize>),
    /// Each group of tokens is replaced by its ranks, so that a permutation stays a permutation.
    Compress(Vec<Vec<usize>>),
    /// A removed value is added to the kept one before it, so that the sum stays the same.
    Absorb(Vec<usize>),
}

/// Holds the numbers after a count that are small enough to be positions in the list that it counts.
pub struct References<'a> {
    text: &'a Text,
    count: Count,
    axes: &'a [Axis],
    /// For each line, whether it is an array and not a record with fields.
    is_array: Vec<bool>,
    fields: Vec<Column>,
    arrays: Vec<Range<usize>>,
    /// The tokens near the count that may refer to its list, such as a start vertex, or a `k` that must not exceed `n`.
    pub parameters: Vec<usize>,
}

/// Makes one candidate repair on demand. A repair's lists can be as long as the text, so only one is held at a time.
type LazyRepair<'a> = Box<dyn Fn() -> Option<Repair> + 'a>;

impl<'a> References<'a> {
    pub fn find(text: &'a Text, count: Count, axes: &'a [Axis]) -> Self {
        let fits = |token: usize| text.integer(token).is_some_and(|value| (-1..=count.value as i64).contains(&value));
        let mut is_array: Vec<bool> = (0..text.height()).map(|line| text.width(line) > MAX_RECORD_WIDTH).collect();
        token_lists(axes).for_each(|tokens| is_array[text.line_of(tokens.start)] = true);
        let body = count.line + 1..text.height();
        let records = || body.clone().filter(|&line| !is_array[line]);
        let fields = text.columns(body.clone()).filter(|&column| {
            text.tokens_of(column, records()).next().is_some() && text.tokens_of(column, records()).all(fits)
        });
        let fields = fields.collect();
        let arrays = body.clone().filter(|&line| is_array[line]).map(|line| text.tokens(line));
        let arrays = arrays.filter(|tokens| tokens.clone().all(fits)).collect();
        let parameters = count.neighbours(text).into_iter().filter(|&token| fits(token)).collect();
        Self { text, count, axes, is_array, fields, arrays, parameters }
    }

    fn body(&self) -> Range<usize> {
        self.count.line + 1..self.text.height()
    }

    fn in_column(&self, column: Column) -> impl Iterator<Item = usize> {
        self.text.tokens_of(column, self.body().filter(|&line| !self.is_array[line]))
    }

    pub fn in_columns(&self, wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
        self.fields.iter().filter(move |column| wanted(column.index)).flat_map(|&column| self.in_column(column))
    }

    pub fn in_arrays(&self) -> impl Iterator<Item = usize> {
        self.arrays.iter().cloned().flatten()
    }

    /// Returns the arrays and columns that have one entry for each item, or at most `missing` fewer.
    fn full_lists(&self, missing: usize) -> impl Iterator<Item = Vec<usize>> {
        let lengths = self.count.value - missing..=self.count.value;
        let arrays = self.arrays.iter().map(|tokens| tokens.clone().collect());
        let lists = arrays.chain(self.fields.iter().map(|&column| self.in_column(column).collect()));
        lists.filter(move |list: &Vec<usize>| !self.axes.is_empty() && lengths.contains(&list.len()))
    }

    /// Returns every token after a line's first that is small enough to be a position. In queries such as `1 i x` and
    /// `2 l r`, a column holds positions on some lines only.
    fn operands(&self) -> impl Iterator<Item = usize> {
        let columns = self.text.columns(self.body()).filter(|column| column.index > 0);
        let tokens = columns.flat_map(|column| self.text.tokens_of(column, self.body()));
        tokens.filter(|&token| self.text.natural(token).is_some_and(|at| at <= self.count.value))
    }

    /// Lists the repairs to try, likeliest first.
    pub fn repairs(&self) -> impl Iterator<Item = Repair> {
        let all_fields = || self.in_columns(|_| true);
        let mut repairs: Vec<LazyRepair<'_>> = vec![
            Box::new(|| {
                Some(Vec::from_iter(self.full_lists(0))).filter(|lists| !lists.is_empty()).map(Repair::Compress)
            }),
            Box::new(move || shift(all_fields())),
            Box::new(|| shift(self.operands())),
            Box::new(|| self.full_lists(1).next().map(Repair::Follow)),
            Box::new(|| shift(self.in_columns(|column| column < 2))),
            Box::new(|| shift(self.in_arrays())),
        ];
        for &parameter in self.parameters.iter().take(3) {
            repairs.push(Box::new(move || shift([parameter])));
            repairs.push(Box::new(move || shift(all_fields().chain([parameter]))));
        }
        repairs.push(Box::new(move || shift(all_fields().chain(self.in_arrays()))));
        for parity in [0, 1] {
            repairs.push(Box::new(move || shift(self.in_columns(|column| column % 2 == parity))));
        }
        for &column in self.fields.iter().take(4) {
            repairs.push(Box::new(move || shift(self.in_column(column))));
        }
        repairs.push(Box::new(|| token_lists(self.axes).next().map(|tokens| Repair::Absorb(tokens.collect()))));
        distinct(repairs.into_iter().filter_map(|make| make()))
    }
}

fn shift(tokens: impl IntoIterator<Item = usize>) -> Option<Repair> {
    Some(Vec::from_iter(tokens)).filter(|tokens| !tokens.is_empty()).map(Repair::Shift)
}

fn token_lists(axes: &[Axis]) -> impl Iterator<Item = Range<usize>> {
    axes.iter().filter_map(|axis| match &axis.slots {
        Slots::Tokens(tokens) => Some(tokens.clone()),
        _ => None,
    })
}

impl Repair {
    /// Applies the repair to `editor`, from which the items that are `gone` have been removed already.
    pub fn apply(&self, text: &Text, editor: &mut TextEditor<'_>, gone: &[bool]) {
        match self {
            Self::Nothing => {}
            Self::Shift(tokens) => {
                let first = first_position(text, tokens.iter().copied(), gone.len());
                renumber(text, editor, tokens.iter().copied(), first, &new_positions(gone));
            }
            Self::Follow(tokens) => follow(text, editor, tokens, gone),
            Self::Compress(groups) => groups.iter().for_each(|tokens| {
                let kept: Vec<usize> = tokens.iter().copied().filter(|&token| editor.keeps(token)).collect();
                compress(text, editor, &kept, first_position(text, tokens.iter().copied(), gone.len()) as i64);
            }),
            Self::Absorb(tokens) => absorb(text, editor, tokens),
        }
    }
}

/// Returns each item's position after the removal. A removed item gets the position of the kept item before it.
pub fn new_positions(gone: &[bool]) -> Vec<u32> {
    let mut kept: u32 = 0;
    let position = |&gone: &bool| {
        kept += u32::from(!gone);
        kept.saturating_sub(1)
    };
    gone.iter().map(position).collect()
}

/// Guesses whether positions count from 0 or from 1. They count from 0 if a 0 occurs, unless `items` occurs too, in
/// which case the 0 means "none".
pub fn first_position(text: &Text, tokens: impl Iterator<Item = usize> + Clone, items: usize) -> usize {
    let holds = |value: usize| tokens.clone().any(|token| text.natural(token) == Some(value));
    usize::from(!holds(0) || holds(items))
}

pub fn renumber(
    text: &Text,
    editor: &mut TextEditor<'_>,
    tokens: impl Iterator<Item = usize>,
    first: usize,
    positions: &[u32],
) {
    for token in tokens {
        if let Some(position) = text.natural(token).and_then(|value| positions.get(value.checked_sub(first)?)) {
            editor.set(token, *position as usize + first);
        }
    }
}

fn follow(text: &Text, editor: &mut TextEditor<'_>, links: &[usize], gone: &[bool]) {
    let (first, positions) = (first_position(text, links.iter().copied(), gone.len()), new_positions(gone));
    let link_of = |item: usize| links.get(item.checked_sub(gone.len().saturating_sub(links.len()))?).copied();
    let target = |link: usize| text.natural(link)?.checked_sub(first).filter(|&item| item < gone.len());
    // For each removed item, this caches the link that its chain ends in, so that a long chain is walked only once.
    let mut ends: Vec<Option<usize>> = vec![None; gone.len()];
    for &token in links {
        let (mut link, mut walked) = (token, Vec::new());
        while let Some(item) = target(link).filter(|&item| gone[item]) {
            if let Some(end) = ends[item] {
                link = end;
                break;
            }
            let Some(next) = link_of(item) else { break };
            (link, ends[item]) = (next, Some(next));
            walked.push(item);
        }
        walked.into_iter().for_each(|item| ends[item] = Some(link));
        match target(link) {
            Some(item) => editor.set(token, positions[item] as usize + first),
            None => editor.set(token, text.spelling(link)),
        }
    }
}

/// Replaces integers by their ranks, counted from `first`.
pub fn compress(text: &Text, editor: &mut TextEditor<'_>, tokens: &[usize], first: i64) {
    let values = tokens.iter().filter_map(|&token| text.integer(token)).sorted_unstable().dedup().collect_vec();
    for &token in tokens {
        if let Some(value) = text.integer(token) {
            editor.set(token, first.saturating_add(values.partition_point(|&other| other < value) as i64));
        }
    }
}

fn absorb(text: &Text, editor: &mut TextEditor<'_>, tokens: &[usize]) {
    let (mut sum, mut first_kept) = (0_i64, None);
    for &token in tokens.iter().rev() {
        sum = sum.saturating_add(text.integer(token).unwrap_or(0));
        if editor.keeps(token) && text.integer(token).is_some() {
            editor.set(token, sum);
            (first_kept, sum) = (Some((token, sum)), 0);
        }
    }
    if let Some((token, value)) = first_kept {
        editor.set(token, value.saturating_add(sum));
    }
}
