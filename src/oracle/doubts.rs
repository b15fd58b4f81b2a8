//! Weighs the evidence that a drafted input obeys the statement, of which a validator may check only a part.

use std::sync::Mutex;
use std::time::Instant;

use super::answer_key::AnswerKey;
use super::opinions::{Poll, Witness, poll};
use super::rules::Reply;
use crate::budgets::SURVEY_TIME;
use crate::inputs::DrawnInput;
use crate::model::{Mode, Result};
use crate::problem::Input;
use crate::spec::Family;

const SURVEYED_INPUTS: u64 = 30;
/// The validator is taken to miss a rule if this many of the surveyed inputs have no agreed answer.
const MIN_UNANSWERED: u64 = 3;
/// With this many witnesses agreeing, a rule that the tests may obey by chance raises no doubt.
pub const CONVINCING_WITNESSES: usize = 2;

/// Whether the right solutions often conflict on inputs that the validator accepts. It is found out once.
#[derive(Default)]
pub struct Survey(Mutex<Option<bool>>);

impl Survey {
    pub fn finds_lax_validator(&self, key: &AnswerKey, witnesses: &[&Witness]) -> Result<bool> {
        Ok(match &mut *self.0.lock().expect("no thread panics under the lock") {
            Some(is_lax) => *is_lax,
            vacant => *vacant.insert(is_lax(key, witnesses)?),
        })
    }
}

fn is_lax(key: &AnswerKey, witnesses: &[&Witness]) -> Result<bool> {
    let Some((spec, reference)) = key.sources.spec().zip(key.reference()?) else { return Ok(false) };
    let (began, mode, mut unanswered) = (Instant::now(), Mode::Probe(key.budget.search_time), 0);
    for index in (0..SURVEYED_INPUTS).take_while(|_| began.elapsed() < SURVEY_TIME) {
        let family = if index % 2 == 0 { Family::Tiny } else { Family::Uniform };
        let Some(DrawnInput { input, .. }) = key.sources.drawn(spec, (family, Some(6)), 0, index)? else { continue };
        let is_clear = |poll: &Poll| poll.agreeing >= CONVINCING_WITNESSES && !poll.is_split();
        unanswered += u64::from(match (key.ask(&*reference.program()?, &input, mode)?.0, input.answer.get()) {
            (Reply::Answered, Some(answer)) => poll(key, witnesses, (&input, answer), mode, is_clear)?.is_split(),
            (reply, _) => reply == Reply::InvalidInput,
        });
        if unanswered == MIN_UNANSWERED {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Says why an input may be invalid although its answer has a majority, if there is any cause.
pub fn doubt(key: &AnswerKey, input: &Input, poll: &Poll, is_lax: bool) -> Option<String> {
    let mut habits = key.sources.drafted().into_iter().flat_map(|drafted| &drafted.habits);
    let broken = habits
        .find(|habit| (habit.is_strong || poll.agreeing < CONVINCING_WITNESSES) && habit.is_broken_by(&input.bytes));
    let lax = "the right solutions conflict on many inputs that the validator accepts, so it misses a rule";
    let broken = broken
        .map(|habit| format!("it breaks `{}`, which every test obeys but the validator does not check", habit.rule));
    broken.or(poll.dissents.first().cloned()).or(is_lax.then(|| lax.to_owned()))
}
