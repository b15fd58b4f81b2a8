//! Infers a spec from valid inputs. It finds a layout that reads them and the rules that they obey, and then asks a
//! validator, if there is one, for the true bounds.

mod edits;
mod guess;
mod habits;
mod layout;
mod limits;
mod messages;
mod prober;
mod rules;
mod search;
mod selection;
#[cfg(test)]
mod tests;
mod text;
mod validator;
mod values;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::model::Result;
use crate::spec::InputSpec;
use edits::ValidEdits;
use guess::Guess;
pub use habits::Habit;
use layout::Sample;
use prober::Prober;
pub use validator::Validator;

/// Only the smallest inputs are used, up to this number of them and up to `MAX_BYTES` together.
pub const MAX_INPUTS: usize = 60;
pub const MAX_BYTES: usize = 8 << 20;
/// The search for layouts uses the shortest samples, up to this many lines together.
const SEARCHED_LINES: usize = 600;
/// Without a validator, a rule is kept only if at least this many values obey it.
const CONVINCING_VALUES: usize = 6;
/// Without a validator, at most this many values or characters are believed to occur exactly once.
const MAX_MARKS: usize = 3;

#[derive(Serialize, Deserialize)]
pub struct Draft {
    /// A spec that accepts every input that was used. Lines that no validator confirmed are marked as guesses.
    pub text: String,
    pub habits: Vec<Habit>,
}

pub fn draft(inputs: &[Vec<u8>], validator: Option<&dyn Validator>) -> Result<Draft> {
    let tidy = inputs.iter().map(|input| tidied(&String::from_utf8_lossy(input)));
    let tidy = tidy.sorted_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).dedup().take(MAX_INPUTS).collect_vec();
    let texts = within(&tidy, MAX_BYTES, String::len).iter().map(String::as_str).collect_vec();
    let (text, habits) = match validator {
        Some(validator) => with_validator(&texts, validator)?.unzip(),
        None => {
            let samples = texts.iter().map(|text| layout::sample(text)).collect_vec();
            (guesses(&texts, &samples, texts.len(), None).next().map(|guess| spec_texts(&unconfirmed(guess))), None)
        }
    };
    let reads_all = |text: &String| {
        InputSpec::parse("", text).is_ok_and(|own| texts.iter().all(|input| own.spec.accepts(input.as_bytes())))
    };
    let text = text.into_iter().flatten().find(reads_all);
    let text = text.ok_or_else(|| usage!("no layout was found that reads every input; write the spec by hand"))?;
    Ok(Draft { text, habits: habits.unwrap_or_default() })
}

/// Normalizes a text to single spaces between tokens and one line break at the end.
fn tidied(text: &str) -> String {
    text.trim_end().lines().map(|line| line.split_ascii_whitespace().join(" ") + "\n").collect()
}

/// Returns the longest prefix of the items whose sizes add up to at most `limit`, but at least one item.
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
    // In a small matrix, most values occur once by chance.
    let marks = guess.claims.iter().filter(|tested| matches!(tested.claim, rules::Claim::Once(..))).count();
    guess.claims.retain(|tested| marks <= MAX_MARKS || !matches!(tested.claim, rules::Claim::Once(..)));
    // Samples are seldom the smallest inputs.
    guess.values.iter_mut().filter(|value| value.is_count).for_each(|count| count.seen.low = count.seen.low.min(1));
    guess
}

/// Returns the spec with its rules and without them. The second is a fallback for when the generator cannot meet all
/// the rules at once.
fn spec_texts(guess: &Guess<'_>) -> [String; 2] {
    [guess.rules(), Vec::new()].map(|rules| text::spec(&guess.parts, &guess.values, &rules))
}

/// Returns a guess for each layout that reads the samples, the simplest first.
fn guesses<'a>(
    texts: &'a [&'a str],
    samples: &'a [Sample<'a>],
    given: usize,
    is_open_ended: Option<bool>,
) -> impl Iterator<Item = Guess<'a>> {
    let short = samples.iter().sorted_by_key(|sample| sample.len()).collect_vec();
    let layouts = search::layouts(within(&short, SEARCHED_LINES, |sample| sample.len()), is_open_ended);
    layouts.into_iter().filter_map(move |parts| Guess::new(parts, texts, samples, given))
}

fn with_validator(given: &[&str], validator: &dyn Validator) -> Result<Option<([String; 2], Vec<Habit>)>> {
    // The second round uses no edited samples, because those that a careless validator accepts may fit no layout.
    for edits in [edits::ask(given, validator)?, ValidEdits::default()] {
        let texts = given.iter().copied().chain(edits.valid.iter().map(String::as_str)).collect_vec();
        let samples = texts.iter().map(|text| layout::sample(text)).collect_vec();
        let guesses = guesses(&texts, &samples, given.len(), edits.is_open_ended);
        let chosen = selection::choose(guesses, validator, edits.is_lenient)?;
        let Some((parts, valid)) = chosen else { continue };
        let texts = texts.iter().copied().chain(valid.iter().map(String::as_str)).collect_vec();
        let samples = texts.iter().map(|text| layout::sample(text)).collect_vec();
        let Some(guess) = Guess::new(parts, &texts, &samples, given.len()) else { continue };
        let mut prober = Prober { guess, validator, stated: Default::default(), large_probes: 0 };
        prober.refine()?;
        let of_tests = Guess::new(prober.guess.parts.clone(), given, &samples[..given.len()], given.len());
        let habits = of_tests.map(|tests| habits::habits(&tests, &prober.guess)).unwrap_or_default();
        return Ok(Some((spec_texts(&prober.guess), habits)));
    }
    Ok(None)
}
