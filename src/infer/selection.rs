//! Chooses among the layouts that read the samples, by asking the validator about inputs generated from each.

use itertools::Itertools;

use super::guess::{Guess, inputs};
use super::layout::{self, Part, Var, Walk};
use super::rules::Claim;
use super::validator::{Validator, first_valid};
use super::values::{Kind, MAX_PLACES};
use crate::model::Result;
use crate::spec::Int;

const INPUTS_FOR_EACH_SET_OF_RULES: u64 = 12;
/// A decimal gets this many places if the validator sets no limit on them.
const USUAL_PLACES: usize = 6;

struct Trial<'a> {
    guess: Guess<'a>,
    /// This and `refused` leave out inputs of the same length as a sample, unless there are many samples, since those
    /// show little about the layout.
    valid: Vec<String>,
    refused: Vec<String>,
}

impl Trial<'_> {
    fn is_convincing(&self) -> bool {
        self.valid.len() > 2 && self.valid.len() >= 4 * self.refused.len()
    }
}

fn reads(guess: &Guess<'_>, input: &str) -> bool {
    Walk::tokens(&guess.parts, &layout::sample(input)).is_some()
}

/// Returns the simplest layout that reads every valid input, together with the valid inputs found on the way. If the
/// validator `is_lenient`, it is enough to read an input's first lines.
pub fn choose<'a>(
    guesses: impl Iterator<Item = Guess<'a>>,
    validator: &dyn Validator,
    is_lenient: bool,
) -> Result<Option<(Vec<Part>, Vec<String>)>> {
    let explains = |guess: &Guess<'_>, input: &str| {
        reads(guess, input) || is_lenient && input.match_indices('\n').any(|(end, _)| reads(guess, &input[..=end]))
    };
    let (mut survivors, mut valid): (Vec<Trial<'a>>, Vec<String>) = Default::default();
    for guess in guesses {
        if !valid.iter().all(|input| explains(&guess, input)) {
            continue;
        }
        let trial = try_out(guess, validator)?;
        // A layout that is too general reads every valid input. It is dropped if a narrower one cannot read most of its
        // rejected inputs.
        let is_explained = |other: &Trial<'_>| {
            2 * other.refused.iter().filter(|input| !reads(&trial.guess, input)).count() > other.refused.len()
        };
        survivors.retain(|other| {
            trial.valid.iter().all(|input| explains(&other.guess, input))
                && !(trial.is_convincing() && is_explained(other))
        });
        valid.extend(trial.valid.clone());
        let is_settled = trial.is_convincing();
        survivors.push(trial);
        if is_settled {
            break;
        }
    }
    let Some(Trial { guess, .. }) = survivors.into_iter().next() else { return Ok(None) };
    valid.retain(|input| reads(&guess, input));
    for var in 0..guess.values.len() {
        valid.extend(with_other_places(&guess, var, validator)?);
    }
    Ok(Some((guess.parts, valid)))
}

fn try_out<'a>(guess: Guess<'a>, validator: &dyn Validator) -> Result<Trial<'a>> {
    let (values, mut rules) = (guess.loosened(), guess.rules());
    let has_words = values.iter().any(|value| matches!(value.kind, Kind::Word(_, Some(_))));
    let length = |text: &str| {
        let longest = if has_words { text.split_whitespace().map(str::len).max() } else { None };
        (text.split_whitespace().count(), longest)
    };
    let lengths = guess.samples.iter().map(|(text, _)| length(text)).collect_vec();
    let is_size = |var: Var| guess.values[var].is_count;
    let are_equal = |claim: &Claim| {
        let &Claim::Ordered { lesser, greater, .. } = claim else { return false };
        let reverse = Claim::Ordered { lesser: greater, greater: lesser, is_strict: false };
        guess.claims.iter().any(|other| other.claim == reverse)
    };
    rules.retain(|(claim, _)| !claim.vars().into_iter().all(is_size) && !are_equal(claim));
    // Claims that hold only by chance may allow no input together, so the likely claims are also tried on their own.
    let mut likely = rules.clone();
    likely.retain(|(claim, _)| match *claim {
        Claim::Ordered { greater, is_strict, .. } => is_size(greater) && !is_strict,
        Claim::Once(var, _) => !values[var].is_integer(),
        _ => matches!(claim, Claim::Graph("tree" | "simple" | "connected", ..) | Claim::List("permutation", _)),
    });

    let (mut valid, mut refused) = (Vec::new(), Vec::new());
    for spec in [rules, likely].map(|rules| guess.variant(&values, &rules)).iter().flatten() {
        for input in inputs(spec, INPUTS_FOR_EACH_SET_OF_RULES) {
            if !lengths.contains(&length(&input)) || lengths.len() > 8 {
                if validator.accepts(&input)? { &mut valid } else { &mut refused }.push(input);
            }
        }
    }
    Ok(Trial { guess, valid, refused })
}

/// Finds valid inputs in which a number has the most decimal places that the validator allows, or has none.
fn with_other_places(guess: &Guess<'_>, var: Var, validator: &dyn Validator) -> Result<Vec<String>> {
    let value = &guess.values[var];
    let (Kind::Number(_, seen), false) = (&value.kind, value.is_count) else { return Ok(Vec::new()) };
    let (whole, seen) = ((value.seen.low + value.seen.high) / 2 / Int::pow(10, *seen), *seen as usize);
    let with = |places: usize| {
        let token = format!("{whole}{}{}", if places > 0 { "." } else { "" }, "1".repeat(places));
        first_valid(guess.edits(var, |_| token.clone()).into_iter().take(2), validator)
    };
    let mut found = Vec::from_iter(if seen > 0 { with(0)? } else { None });
    if seen >= MAX_PLACES || with(seen + 1)?.is_none() {
        return Ok(found);
    }
    let most = if with(MAX_PLACES + 5)?.is_some() { USUAL_PLACES } else { MAX_PLACES };
    found.extend((seen + 1..=most).rev().find_map(|places| with(places).transpose()).transpose()?);
    Ok(found)
}
