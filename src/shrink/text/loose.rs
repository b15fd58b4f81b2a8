//! Deletes lines, columns, tokens and characters without adjusting any count.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::MAX_PARTS;
use super::axis::{self, Axis, Slots};
use super::reduce::reduce;
use super::session::Session;
use super::tokenized::Text;
use crate::model::Stop;

/// In a text of at most this many tokens, every deletion is tried with every number as its count.
const MAX_PAIRED_TOKENS: usize = 48;

pub fn cut(session: &mut Session<'_>) -> Result<(), Stop> {
    let most = if session.is_coarse() { 2 } else { session.depth(6, 60) };
    for find in [lines, columns, tokens, characters] {
        let lists = |text: &Text| find(text, most);
        session.for_each(lists, |session, text, axes: &Vec<Axis>| {
            reduce(session, axes[0].len(text), |gone| axis::without(text, &[], axes, gone).finish()).map(drop)
        })?;
    }
    Ok(())
}

/// Returns lists of lines to delete from: all the lines, and then each run of similar lines, which spares a header and
/// a terminator.
fn lines(text: &Text, most: usize) -> Vec<Vec<Axis>> {
    let runs = text.runs().filter(|run| run.len() > 1 && run.len() < text.height());
    std::iter::once(0..text.height()).chain(runs).take(most).map(|lines| vec![Axis::of(Slots::Lines(lines))]).collect()
}

/// Returns the columns of each block that looks like a matrix or a grid, for inputs that do not state its width.
fn columns(text: &Text, most: usize) -> Vec<Vec<Axis>> {
    let grid = |run: std::ops::Range<usize>| {
        let first = text.tokens(run.start);
        let row = |line: usize| match first.len() {
            0 => None,
            1 => Some(text.tokens(line).start)
                .filter(|&token| text.length(token) == text.length(first.start) && text.length(token) > 1)
                .map(Slots::Characters),
            _ => Some(Slots::Tokens(text.tokens(line))),
        };
        run.map(|line| row(line).map(Axis::of)).collect::<Option<Vec<Axis>>>()
    };
    text.runs().filter(|run| (2..=MAX_PARTS).contains(&run.len())).filter_map(grid).take(most).collect()
}

fn tokens(text: &Text, most: usize) -> Vec<Vec<Axis>> {
    let lines = (0..text.height()).filter(|&line| text.width(line) > 1);
    let widest = lines.sorted_by_key(|&line| std::cmp::Reverse(text.width(line))).take(most);
    widest.map(|line| vec![Axis::of(Slots::Tokens(text.tokens(line)))]).collect()
}

/// Returns the words to delete characters from. A word that occurs several times is shortened in all places at once,
/// and also in each by itself.
fn characters(text: &Text, most: usize) -> Vec<Vec<Axis>> {
    let mut words: BTreeMap<&str, Vec<Axis>> = BTreeMap::new();
    let is_word = |&token: &usize| text.integer(token).is_none() && text.length(token) > 1;
    for token in text.all_tokens().filter(is_word).take(MAX_PARTS) {
        words.entry(text.spelling(token)).or_default().push(Axis::of(Slots::Characters(token)));
    }
    let repeats = words.values().filter(|uses| uses.len() > 1).flatten().map(|axis| vec![axis.clone()]);
    let lists = words.values().cloned().chain(repeats);
    lists.sorted_by_key(|axes| std::cmp::Reverse(axes.len() * axes[0].len(text))).take(most).collect()
}

/// Tries deleting any one to three lines, or one token, while lowering any earlier number. This is a last resort for
/// formats that no guessed layout fits.
pub fn cut_with_any_count(session: &mut Session<'_>) -> Result<(), Stop> {
    let text = session.text();
    let size = text.all_tokens().len();
    if size > MAX_PAIRED_TOKENS {
        return Ok(());
    }
    let blocks = (1..=3).rev().flat_map(|lines| (lines..text.height()).map(move |end| end + 1 - lines..end + 1));
    let blocks = blocks.map(|lines| (lines.start, Slots::Lines(lines)));
    let in_lists = text.all_tokens().filter(|&token| text.width(text.line_of(token)) > 2);
    let singles = in_lists.map(|token| (text.line_of(token), Slots::Tokens(token..token + 1)));
    for (line, slots) in blocks.chain(singles) {
        let axes = [Axis { stride: Axis::of(slots.clone()).len(&text), slots }];
        let may_count = |&token: &usize| {
            let at = text.line_of(token);
            let is_header = at < 2 || !text.alike(at - 1, at) && !text.alike(at, at + 1);
            at < line
                && is_header
                && text.width(at) <= 4
                && text.natural(token).is_some_and(|n| (1..=size).contains(&n))
        };
        for count in text.all_tokens().filter(may_count) {
            if session.adopts(axis::without(&text, &[count], &axes, &[true]).finish())? {
                return Ok(());
            }
        }
    }
    Ok(())
}
