//! Drafts a spec from valid inputs: a layout that reads them, the rules that they obey, and bounds.

mod guess;
mod inquiry;
mod layout;
mod rules;
mod search;
mod text;
mod values;

use itertools::Itertools;

use super::InputSpec;
use crate::model::{Error, Result};
use guess::Guess;
use inquiry::Inquiry;

/// The smallest inputs are read, up to these numbers.
pub const MOST_INPUTS: usize = 60;
pub const MOST_BYTES: usize = 8 << 20;
/// Layouts are sought in those of them with few lines.
const SEARCHED_LINES: usize = 600;
/// With no validator, a rule is kept only if so many values obey it.
const CONVINCING_VALUES: usize = 6;

/// Says whether an input is valid.
pub type Validator<'a> = &'a dyn Fn(&[u8]) -> Result<bool>;

/// The text of a spec that reads every input that it used. What no validator confirmed is marked as a guess.
pub fn draft(inputs: &[Vec<u8>], validator: Option<Validator<'_>>) -> Result<String> {
    let tidy = inputs.iter().map(|input| tidied(&String::from_utf8_lossy(input)));
    let tidy = tidy.sorted_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).dedup().take(MOST_INPUTS).collect_vec();
    let texts = within(&tidy, MOST_BYTES, String::len).iter().map(String::as_str).collect_vec();
    let samples = texts.iter().map(|text| layout::sample(text)).collect_vec();
    let layouts = search::layouts(within(&samples, SEARCHED_LINES, Vec::len));
    let guesses = layouts.into_iter().filter_map(|parts| Guess::new(parts, &texts, &samples));
    let guess = match validator {
        Some(validator) => inquire(guesses, validator)?,
        None => guesses.map(unconfirmed).next(),
    };
    let reads_all = |text: &String| {
        InputSpec::parse("", text).is_ok_and(|own| texts.iter().all(|input| own.spec.accepts(input.as_bytes())))
    };
    // Rules that each hold may leave the generator no way to meet them all.
    let text = guess
        .and_then(|guess| [guess.text(), text::spec(&guess.parts, &guess.values, &[])].into_iter().find(reads_all));
    text.ok_or_else(|| Error::Usage("no layout was found that reads every input; write the spec by hand".to_owned()))
}

/// With single spaces, and one line break at the end.
fn tidied(text: &str) -> String {
    text.trim_end().lines().map(|line| line.split_ascii_whitespace().join(" ") + "\n").collect()
}

/// The first items whose sizes fit a limit together, and at least one.
fn within<T>(items: &[T], limit: usize, size: impl Fn(&T) -> usize) -> &[T] {
    let totals = items.iter().scan(0, |total, item| Some(*total + size(item)).inspect(|sum| *total = *sum));
    &items[..totals.take_while(|&total| total <= limit).count().max(1).min(items.len())]
}

fn unconfirmed(mut guess: Guess<'_>) -> Guess<'_> {
    let counts = guess.samples.iter().flat_map(|(_, tokens)| tokens).counts_by(|&(var, _)| var);
    let values = &guess.values;
    guess.claims.retain(|tested| {
        let vars = tested.claim.vars();
        let is_bound_by_chance = matches!(tested.claim, rules::Claim::Ordered { greater, .. } if !values[greater].is_count && !values[greater].is_repeated());
        !is_bound_by_chance && vars.iter().any(|var| counts.get(var).is_some_and(|&count| count >= CONVINCING_VALUES))
    });
    guess
}

fn inquire<'a>(guesses: impl Iterator<Item = Guess<'a>>, validator: Validator<'a>) -> Result<Option<Guess<'a>>> {
    let mut best: Option<(usize, Inquiry<'a>)> = None;
    let counts = |inquiry: &Inquiry<'_>| inquiry.guess.values.iter().filter(|value| value.is_count).count();
    for guess in guesses {
        let mut inquiry = Inquiry { guess, validator };
        let (score, is_convincing) = inquiry.score_layout()?;
        // A longer description must do clearly better. If nothing works, what looked like counts were none.
        if best.as_ref().is_none_or(|(known, other)| {
            score > known * 3 / 2 + 1 || score + known == 0 && counts(&inquiry) < counts(other)
        }) {
            best = Some((score, inquiry));
        }
        if is_convincing {
            break;
        }
    }
    best.map(|(_, mut inquiry)| inquiry.settle().map(|()| inquiry.guess)).transpose()
}
