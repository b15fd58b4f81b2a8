//! Makes a failing text smaller: by edits if a spec or a validator can check them, and by trying other generator seeds.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use itertools::Itertools;

use super::edit_filter::EditFilter;
use super::text;
use crate::model::{Attempts, Case, CaseData, Provenance, Result, SmallerSizes, Stop};
use crate::oracle::AnswerKey;
use crate::problem::{Input, NONSENSE, Shrinker};
use crate::programs::generator_seed;
use crate::support::interrupt;
use crate::support::random::Key;

/// How many seeds are tried where edits are impossible. After edits, `SEEDS_AFTER_EDITS` are tried as a last resort.
const SEEDS_WITHOUT_EDITS: u64 = 2_000;
const SEEDS_AFTER_EDITS: u64 = 100;
/// No seeds are tried for an input of up to this many tokens, since generators seldom print anything smaller.
const FEW_TOKENS: u64 = 12;
/// How many mutants are tried once edits have stopped helping, on an input with this many tokens.
const MUTANTS: u64 = 80;
const MUTATED_TOKENS: RangeInclusive<u64> = 5..=100;
/// Trying seeds may take the time that is left divided by this.
const SEED_SHARE: u32 = 3;

const NO_VALIDATOR: &str = "The input was not edited, since that might break the constraints. An input spec or a validator would allow shrinking further.";

pub struct TextShrinker {
    pub key: Arc<AnswerKey>,
    /// The text that edits last failed to improve. The shrink loop asks about it once more, and that work is skipped.
    pub settled: Mutex<Option<Vec<u8>>>,
}

impl Shrinker for TextShrinker {
    fn simplify(&self, attempts: &mut dyn Attempts) -> Result<(), Stop> {
        let best = attempts.best().clone();
        let mut settled = self.settled.lock().expect("no thread panics under the lock");
        if *settled == Some(best.text()) {
            return Ok(());
        }
        let Some(filter) = self.filter(&best, attempts.time_left())? else {
            self.search_seeds(attempts, SEEDS_WITHOUT_EDITS)?;
            return Err(Stop::CannotEdit);
        };

        text::simplify(attempts, self.key.sources.spec(), self.provenance(), &|input| filter.is_usable(input))?;
        *settled = Some(attempts.best().text());
        Ok(())
    }

    fn search_smaller(&self, attempts: &mut dyn Attempts) -> Result<SmallerSizes, Stop> {
        // The next failure may be another program's, and stop at the same text by chance.
        *self.settled.lock().expect("no thread panics under the lock") = None;
        if self.search_mutants(attempts)? {
            return Ok(SmallerSizes::Found);
        }
        let is_worthwhile = attempts.calls_left() > 0 && attempts.best().rank().size > FEW_TOKENS;
        let is_found = is_worthwhile && self.search_seeds(attempts, SEEDS_AFTER_EDITS)?;
        Ok(if is_found { SmallerSizes::Found } else { SmallerSizes::Unknown })
    }
}

impl TextShrinker {
    /// An edit under a drafted spec is as doubtful as any other input from it.
    fn provenance(&self) -> Provenance {
        self.key.sources.spec_provenance().filter(|&own| own == Provenance::InferredSpec).unwrap_or(Provenance::Edited)
    }

    /// Removes an item of the value tree and changes other values with it, which no single edit of the text does.
    fn search_mutants(&self, attempts: &mut dyn Attempts) -> Result<bool, Stop> {
        let best = attempts.best().clone();
        let (valid, spec) =
            (best.data::<Input>(), self.key.sources.spec().filter(|_| MUTATED_TOKENS.contains(&best.rank().size)));
        let Some((spec, tree)) = spec.and_then(|spec| Some((spec, spec.spec.tree_of(&valid.bytes)?))) else {
            return Ok(false);
        };
        let mutants =
            (0..MUTANTS).filter_map(|index| spec.smaller_mutant(&tree, &mut Key::new("smaller").stream(index)));
        let mutants = mutants.map(|drawn| drawn.text).unique().map(|text| valid.edited(text, self.provenance()));
        let smaller = mutants.filter(|input| input.rank().size < best.rank().size).collect_vec();
        let filter = if smaller.is_empty() || attempts.calls_left() == 0 {
            None
        } else {
            self.filter(&best, attempts.time_left())?
        };
        let Some(filter) = filter else { return Ok(false) };
        for input in smaller {
            if filter.is_usable(&input)? && attempts.attempt(Case::new(input))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Gives the filter for edits. If nothing can check edits, it adds a note and gives `None`.
    fn filter(&self, case: &Case, time_left: Duration) -> Result<Option<EditFilter<'_>>> {
        let valid: &Input = case.data();

        if self.key.sources.validators.is_empty() {
            self.key.sources.note(NO_VALIDATOR.to_owned());
            return Ok(None);
        }
        if let Some(obstacle) = self.key.obstacle_to_edits(valid)? {
            self.key.sources.note(format!("warning: the input was not edited, because {obstacle}"));
            return Ok(None);
        }
        let filter = EditFilter::new(&self.key, case, time_left)?;
        let validator = self.key.sources.validators.programs.first();
        let accepts_anything =
            filter.is_valid(&valid.respelled(NONSENSE.to_vec()))? && filter.is_valid(&valid.respelled(Vec::new()))?;
        let Some(validator) = validator.filter(|_| accepts_anything) else { return Ok(Some(filter)) };
        self.key.sources.note(format!(
            "the input was not edited, because the validator {} does not check its layout",
            validator.name()
        ));
        Ok(None)
    }

    fn search_seeds(&self, attempts: &mut dyn Attempts, seeds: u64) -> Result<bool, Stop> {
        let time_left = attempts.time_left();
        let (time_kept, mut is_found) = (time_left - time_left / SEED_SHARE, false);
        for (index, generator) in (0..seeds).zip(self.key.sources.generators.iter().cycle()) {
            interrupt::check()?;
            if attempts.time_left() <= time_kept || attempts.calls_left() == 0 {
                break;
            }
            let seed = generator_seed(0, index);
            let input = Input::new(generator.output(seed)?, "", Provenance::Generator);
            if input.rank() < attempts.best().rank() {
                is_found |= attempts.attempt(self.key.sources.seeded_case(generator, seed, input.bytes)?)?;
            }
        }
        Ok(is_found)
    }
}
