//! Counts the spec's inputs that the validators refuse, since a setter must know what the tests therefore lack.

use std::sync::Mutex;

use itertools::Itertools;

use crate::model::{Provenance, Result};
use crate::problem::Input;
use crate::programs::Validators;
use crate::support::text::thousands;

const LARGE_BYTES: usize = 2_000;
/// Fewer refusals than one in this many narrow nothing.
const NOTABLE_ONE_IN: u64 = 10;
const MAX_REASON_BYTES: usize = 100;

#[derive(Default)]
pub struct Refusals(Mutex<Tally>);

#[derive(Clone, Default)]
struct Tally {
    /// How many were refused and how many were made: of the small inputs, and of the large ones.
    counts: [(u64, u64); 2],
    shortest: Option<Vec<u8>>,
}

impl Refusals {
    /// Passes an input through the validators, and counts it.
    pub fn filter(&self, validators: &Validators, input: Input) -> Result<Option<Input>> {
        let (length, lock) = (input.bytes.len(), || self.0.lock().expect("no thread panics under the lock"));
        let is_shortest =
            !validators.programs.is_empty() && lock().shortest.as_ref().is_none_or(|text| length < text.len());
        let copy = is_shortest.then(|| input.bytes.clone());
        let (kept, tally) = (validators.filter(input)?, &mut *lock());
        let (refused, made) = &mut tally.counts[usize::from(length > LARGE_BYTES)];
        (*refused, *made) = (*refused + u64::from(kept.is_none()), *made + 1);
        tally.shortest = copy.filter(|_| kept.is_none()).or(tally.shortest.take());
        Ok(kept)
    }

    pub fn describe(&self, validators: &Validators) -> Result<Option<String>> {
        let Tally { counts, shortest } = self.0.lock().expect("no thread panics under the lock").clone();
        let is_notable = counts.iter().any(|&(refused, made)| refused > 1 && NOTABLE_ONE_IN * refused >= made);
        let Some(text) = shortest.filter(|_| is_notable) else { return Ok(None) };
        let counts = counts.iter().zip(["small", "large"]).filter(|((_, made), _)| *made > 0);
        let counts =
            counts.map(|(&(refused, made), size)| format!("{} of {} {size}", thousands(refused), thousands(made)));
        let said = validators.complaint(
            Input::new(text, "an input", Provenance::Spec),
            crate::model::Mode::Screen,
            std::time::Duration::MAX,
        );
        let said =
            said.ok().flatten().and_then(|said| Some(said.lines().last()?.trim().to_owned())).unwrap_or_default();
        let said = if said.is_empty() {
            said
        } else {
            format!(" (`{}`)", &said[..said.floor_char_boundary(MAX_REASON_BYTES)])
        };
        Ok(Some(format!(
            "the validator refused {} inputs{said}, so the tests lack inputs like those; add its rule to the spec, or \
             give `commands` of a generator of your own",
            counts.format(" and ")
        )))
    }
}
