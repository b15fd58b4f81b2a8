//! Names the shape of a list of numbers, of strings, or of the ends of queries.

use itertools::Itertools;

use super::MIN_SHAPED;
use super::graph::Graph;
use crate::model::InputShape;
use crate::spec::expr::Int;
use crate::spec::interval::Interval;
use crate::spec::model::{Kind, Name};

pub const VARIED: &str = "varied";
pub const FEW: &str = "few values";
pub const FAR: &str = "far apart";
pub const NEAR: &str = "close together";

/// A list with more different values than this does not have few.
const MAX_FEW: usize = 30;

pub fn of_numbers(numbers: &[Int], range: Interval) -> &'static str {
    let (low, high) = numbers.iter().fold((Int::MAX, Int::MIN), |(low, high), &one| (low.min(one), high.max(one)));
    let different = numbers.iter().unique().take(MAX_FEW + 1).count();
    let is_wide = range.width() > 2 * MAX_FEW as Int;
    match () {
        () if low == high && high == range.high => "all greatest",
        () if low == high && low == range.low => "all least",
        () if low == high => "all equal",
        () if numbers.is_sorted() => "rising",
        () if numbers.iter().rev().is_sorted() => "falling",
        () if is_wide && low >= range.high - range.width() / 10 => "high",
        () if is_wide && different <= MAX_FEW && 4 * different <= numbers.len() => FEW,
        () => VARIED,
    }
}

/// Distances are measured along `graph` if the pairs are its vertices, and otherwise along the numbers.
pub fn of_pairs(pairs: &[(Int, Int)], graph: Option<&Graph>) -> &'static str {
    if pairs.iter().all_equal() {
        return InputShape::REPEATED;
    } else if graph.is_some_and(|graph| !graph.is_long()) {
        return VARIED;
    }
    let place = |end: Int| graph.map_or(end, |graph| graph.depth_of(end));
    let places = || pairs.iter().map(|&(a, b)| (place(a), place(b)));
    let span = graph.map_or_else(
        || places().flat_map(|(a, b)| [a, b]).minmax().into_option().map_or(0, |(low, high)| high - low),
        |graph| graph.diameter() as Int,
    );
    let mut gaps = places().map(|(a, b)| (a - b).abs()).collect_vec();
    let median = *gaps.select_nth_unstable(pairs.len() / 2).1;
    match median {
        _ if span < 100 => VARIED,
        _ if median >= span / 4 * 3 => FAR,
        _ if median <= span / 25 => NEAR,
        _ => VARIED,
    }
}

pub fn of_words(words: &[&[u8]], name: &Name) -> Option<&'static str> {
    let (text, Kind::Word(patterns)) = (words.concat(), &name.kind) else { return None };
    let alphabet = patterns.iter().flatten().flat_map(|piece| &piece.letters).unique().count();
    let mut counts = [0_usize; 256];
    text.iter().for_each(|&letter| counts[usize::from(letter)] += 1);
    let (used, commonest) = (counts.iter().filter(|&&count| count > 0).count(), counts.into_iter().max()?);
    let is_periodic = |period: usize| 3 * period <= text.len() && text[period..] == text[..text.len() - period];
    Some(match used {
        _ if text.len() < MIN_SHAPED || alphabet == 1 => return None,
        1 => "one letter",
        _ if 10 * commonest >= 9 * text.len() => "mostly one letter",
        _ if (2..=64).any(is_periodic) => "periodic",
        _ if text.is_sorted() => "rising",
        2 if alphabet > 2 => "two letters",
        _ => VARIED,
    })
}
