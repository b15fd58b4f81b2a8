//! Moves numbers toward zero, or toward the least value that the validator allows.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::reduce::reduce;
use super::references;
use super::session::{EditResult, Session};
use super::tokenized::{Column, Text};
use super::{MAX_PARTS, hash};
use crate::model::Stop;

/// In a text of at most this many numbers, every pair of them is lowered together.
const MAX_PAIRED_NUMBERS: usize = 14;

/// An integer or a decimal. A decimal keeps its number of decimal places, since validators often require it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Number {
    /// The absolute value with the decimal point removed, so that `1.50` is 150.
    units: u128,
    places: usize,
    negative: bool,
}

impl Number {
    fn of(text: &Text, token: usize) -> Option<Self> {
        let spelling = text.spelling(token);
        let digits = spelling.strip_prefix('-').unwrap_or(spelling);
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let push = |units: u128, digit: char| units.checked_mul(10)?.checked_add(digit.to_digit(10)?.into());
        let is_plain = (whole == "0" || whole.starts_with(|first: char| first != '0')) && !digits.ends_with('.');
        if !is_plain || fraction.len() >= 30 {
            return None;
        }
        let units = whole.chars().chain(fraction.chars()).try_fold(0, push)?;
        let negative = digits.len() < spelling.len();
        (units > 0 || !negative).then_some(Self { units, places: fraction.len(), negative })
    }

    fn one(self) -> u128 {
        10_u128.pow(self.places as u32)
    }

    fn with(self, units: u128) -> String {
        let sign = if self.negative && units > 0 { "-" } else { "" };
        match self.places {
            0 => format!("{sign}{units}"),
            places => format!("{sign}{}.{:0places$}", units / self.one(), units % self.one()),
        }
    }
}

/// Returns the text with some of the numbers at `tokens` rewritten. `change` gets each number with its index in
/// `tokens`.
fn edited(text: &Text, tokens: &[usize], change: impl Fn(usize, Number) -> Option<String>) -> String {
    let mut editor = text.editor();
    for (index, &token) in tokens.iter().enumerate() {
        if let Some(spelling) = Number::of(text, token).and_then(|number| change(index, number)) {
            editor.set(token, spelling);
        }
    }
    editor.finish()
}

/// A set of numbers that probably mean the same kind of thing, and so are lowered together.
enum Group {
    /// A range of tokens: everything after the first line, a run of similar lines, or one array.
    Tokens(Range<usize>),
    Column(Column),
    /// All numbers that are too large to be counts. Lowering them together keeps values within bounds that the input
    /// states.
    Large,
}

impl Group {
    fn tokens(&self, text: &Text) -> Vec<usize> {
        let is_number = |&token: &usize| Number::of(text, token).is_some();
        let is_large = |&token: &usize| text.natural(token).is_some_and(|value| value > text.all_tokens().len());
        match self {
            Self::Tokens(tokens) => tokens.clone().filter(is_number).collect(),
            Self::Column(column) => text.tokens_of(*column, 1..text.height()).filter(is_number).collect(),
            Self::Large => text.all_tokens().filter(is_large).collect(),
        }
    }
}

fn groups(text: &Text) -> Vec<Group> {
    let body = text.width(0)..text.all_tokens().end;
    let runs = text.runs().take(8).map(|run| text.tokens_in(run));
    let lines = (0..text.height()).filter(|&line| text.width(line) > 2).take(4).map(|line| text.tokens(line));
    let groups =
        [body].into_iter().chain(runs).map(Group::Tokens).chain(text.columns(1..text.height()).map(Group::Column));
    let groups = groups.chain(lines.map(Group::Tokens)).chain([Group::Large]).map(|group| (group.tokens(text), group));
    let several = groups.filter(|(tokens, _)| tokens.len() > 1);
    several.unique_by(|(tokens, _)| hash(tokens)).map(|(_, group)| group).collect()
}

pub fn lower_groups(session: &mut Session<'_>) -> Result<(), Stop> {
    for target in [0, 1] {
        session.for_each(groups, |session, text, group| {
            let mut higher = group.tokens(text);
            higher.retain(|&token| Number::of(text, token).is_some_and(|number| number.units > target * number.one()));
            let flatten = |gone: &[bool]| {
                edited(text, &higher, |index, number| {
                    gone[index].then(|| Number { negative: false, ..number }.with(target * number.one()))
                })
            };
            reduce(session, higher.len(), flatten).map(drop)
        })?;
    }
    session.for_each(groups, |session, text, group| {
        let group = &group.tokens(text);
        for first in [0, 1] {
            let mut editor = text.editor();
            references::compress(text, &mut editor, group, first);
            if session.adopts(editor.finish())? {
                return Ok(());
            }
        }
        lower_together(session, text, group)
    })?;
    session.for_each(groups, |session, text, group| {
        let group = &group.tokens(text);
        let mut divisor: u128 = 1;
        for factor in [1_000_000, 1_000, 10, 2] {
            let divided = |by: u128| edited(text, group, |_, number| Some(number.with(number.units.div_ceil(by))));
            while let Some(by) = divisor.checked_mul(factor)
                && session.adopts(divided(by))?
            {
                divisor = by;
            }
        }
        Ok(())
    })
}

/// Lowers each set of equal numbers together, since they often have to stay equal, and then each number by itself.
pub fn lower_each(session: &mut Session<'_>) -> Result<(), Stop> {
    let most = session.depth(40, usize::MAX);
    let equals = |text: &Text| {
        let mut uses: BTreeMap<Number, Vec<usize>> = BTreeMap::new();
        for token in text.all_tokens() {
            if let Some(number) =
                Number::of(text, token).filter(|number| uses.len() < MAX_PARTS || uses.contains_key(number))
            {
                uses.entry(number).or_default().push(token);
            }
        }
        uses.into_values().filter(|tokens| tokens.len() > 1).take(most).collect()
    };
    session.for_each(equals, |session, text, tokens: &Vec<usize>| lower_together(session, text, tokens))?;
    let each = |text: &Text| text.all_tokens().filter(|&token| Number::of(text, token).is_some()).take(most).collect();
    session.for_each(each, |session, text, &token: &usize| {
        let positive =
            edited(text, &[token], |_, number| Some(Number { negative: false, ..number }.with(number.units)));
        match session.adopts(positive)? {
            true => lower_together(session, &session.text(), &[token]),
            false => lower_together(session, text, &[token]),
        }
    })
}

/// Lowers pairs of numbers together. That helps where their difference matters, or one is a bound that the other must
/// meet.
pub fn lower_pairs(session: &mut Session<'_>) -> Result<(), Stop> {
    let pairs = |text: &Text| {
        let lowerable = |&token: &usize| Number::of(text, token).is_some_and(|number| number.units > 1);
        let tokens: Vec<usize> = text.all_tokens().filter(lowerable).take(MAX_PAIRED_NUMBERS + 1).collect();
        let tokens = if tokens.len() <= MAX_PAIRED_NUMBERS { tokens } else { Vec::new() };
        (0..tokens.len()).flat_map(|b| (0..b).map(move |a| (a, b))).map(|(a, b)| [tokens[a], tokens[b]]).collect()
    };
    session.for_each(pairs, |session, text, pair: &[usize; 2]| {
        let lowered = |by: u128| edited(text, pair, |_, number| Some(number.with(number.units.saturating_sub(by))));
        if session.adopts(lowered(1))? || session.adopts(lowered(2))? {
            lower_together(session, &session.text(), pair)?;
        }
        Ok(())
    })
}

/// Subtracts the same amount from each of `tokens`, and searches for the largest amount at which the input still fails.
fn lower_together(session: &mut Session<'_>, text: &Text, tokens: &[usize]) -> Result<(), Stop> {
    let Some(least) = tokens.iter().filter_map(|&token| Number::of(text, token)).min() else {
        return Ok(());
    };
    let is_thorough = session.is_thorough();
    let mut offer = |units: u128| {
        session.offer(edited(text, tokens, |_, number| Some(number.with(number.units - (least.units - units)))))
    };
    let small = (0..if is_thorough && tokens.len() == 1 { 10 } else { 3 }).map(|whole| whole * least.one());
    for units in small.filter(|&units| units < least.units) {
        if offer(units)? == EditResult::Adopted {
            return Ok(());
        }
    }
    // A few likely values are tried before a binary search, since most numbers that get here cannot be lowered at all.
    let (mut high, digits) = (least.units, least.units.checked_ilog10().unwrap_or(0));
    let round = (1..=digits).map(|power| 10_u128.pow(power));
    let binary = [2, 4].map(|less| high / less).into_iter().rev();
    let near = [1, 2].into_iter().chain([3, 4, 5, 6, 10, 100].into_iter().filter(|_| is_thorough));
    let near = near.filter_map(|less| least.units.checked_sub(less));
    for units in round.step_by(if is_thorough { 1 } else { 3 }).chain(binary).chain(near) {
        if units < high && offer(units)? == EditResult::Adopted {
            high = units;
            break;
        }
    }
    let mut low: u128 = if high < least.units { 0 } else { high };
    while high - low > 1 {
        // While the bounds are far apart, the search uses their geometric mean, since most thresholds are small.
        let middle = if high / 16 > low { (low + 1).isqrt() * high.isqrt() } else { low + (high - low) / 2 };
        let middle = middle.clamp(low + 1, high - 1);
        match offer(middle)? {
            EditResult::Adopted => high = middle,
            // The next value is tried too, since a rule such as "odd" or "distinct" can make just one value invalid.
            EditResult::Refused if middle + 1 < high && offer(middle + 1)? == EditResult::Adopted => high = middle + 1,
            _ => low = middle,
        }
    }
    Ok(())
}
