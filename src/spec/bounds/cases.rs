//! Finds the bounds of a name that has them only inside `if` blocks, by going through the cases of the condition.

use itertools::Itertools;

use super::view::View;
use crate::spec::expr::{Expr, HUGE, Int};
use crate::spec::interval::Interval;
use crate::spec::model::{Kind, NameId, Piece, Spec};

/// A condition is split at no more constants than this, which keeps a spec of many rules quick to read.
const MAX_CUTS: usize = 64;

/// Returns a range that holds the values of `name` in every case of `guard`. `tests_of` gives a name's conditions.
pub fn over_cases<'a>(
    spec: &Spec,
    ranges: &[Interval],
    [name, guard]: [NameId; 2],
    tests_of: impl Fn(NameId) -> Vec<&'a Expr>,
) -> Interval {
    let allowed = |ranges: &[Interval], subject: NameId, change: &dyn Fn(&Expr) -> Option<Expr>| {
        let view = View::new(spec, ranges, subject);
        tests_of(subject).into_iter().fold(ranges[subject], |range, test| range & view.allowed_by(&test.mapped(change)))
    };
    if let Kind::Word(patterns) = &spec.names[guard].kind {
        let words = patterns.iter().map(|pieces| spellings(pieces)).collect::<Option<Vec<_>>>().map(|all| all.concat());
        let Some(words) = words.filter(|words| words.len() <= MAX_CUTS) else { return Interval::ALL };
        let with = |word: &Vec<u8>| {
            allowed(ranges, name, &|part| match part {
                Expr::Spelled(own, text) if *own == guard => Some(Expr::Number((text.as_bytes() == word).into())),
                _ => None,
            })
        };
        return words.iter().map(with).fold(Interval::NONE, Interval::hull);
    }
    let on_guard = tests_of(name).into_iter().chain(tests_of(guard)).filter(|test| test.names().contains(&guard));
    let constants =
        on_guard.flat_map(Expr::leaves).filter_map(|leaf| if let Expr::Number(cut) = leaf { Some(*cut) } else { None });
    let cuts = constants.filter(|&cut| ranges[guard].contains(cut)).unique().take(MAX_CUTS);
    let starts = cuts.flat_map(|cut| [cut, cut + 1]).chain([-HUGE, HUGE]).sorted().dedup();
    let with = |(start, next): (Int, Int)| {
        let mut ranges = ranges.to_vec();
        ranges[guard] = ranges[guard] & Interval::new(start, next - 1);
        let is_possible = !ranges[guard].is_empty() && !allowed(&ranges, guard, &|_| None).is_empty();
        if is_possible { allowed(&ranges, name, &|_| None) } else { Interval::NONE }
    };
    starts.tuple_windows().map(with).fold(Interval::NONE, Interval::hull)
}

/// Lists the strings that a pattern allows, if it is a fixed word or a single character.
fn spellings(pieces: &[Piece]) -> Option<Vec<Vec<u8>>> {
    match pieces {
        _ if pieces.iter().any(|piece| piece.is_flexible() || piece.least != Expr::Number(1)) => None,
        [only] => Some(only.letters.iter().map(|&letter| vec![letter]).collect()),
        _ => Some(vec![
            pieces.iter().map(|piece| piece.letters.iter().copied().exactly_one().ok()).collect::<Option<_>>()?,
        ]),
    }
}
