//! Refines a guess by asking the validator about new inputs. Each input that it accepts counts as another sample.

use std::collections::HashMap;

use itertools::Itertools;

use super::guess::{Guess, inputs};
use super::layout::Var;
use super::rules::Claim;
use super::text::Rule;
use super::validator::Validator;
use super::values::Kind;
use crate::model::Result;
use crate::spec::Int;

/// This many inputs are generated for each set of rules, and the validator is asked about at most `MAX_QUERIES` of
/// them.
const DRAWS: u64 = 40;
const MAX_QUERIES: usize = 6;
/// This many inputs that obey every claim are tried, to see whether the validator has rules that were not guessed.
const CONFORMING_DRAWS: u64 = 12;

pub struct Prober<'a> {
    pub guess: Guess<'a>,
    pub validator: &'a dyn Validator,
    /// This caches the bounds found from error messages, by the token and the direction.
    pub stated: HashMap<((usize, usize), Int), Option<Int>>,
    /// This counts the probes with large inputs, which are slow and therefore limited.
    pub large_probes: usize,
}

impl Prober<'_> {
    fn accepts(&mut self, input: &str) -> Result<bool> {
        let is_valid = self.validator.accepts(input)?;
        if is_valid {
            self.guess.learn(input);
        }
        Ok(is_valid)
    }

    pub fn accepts_any(&mut self, inputs: impl IntoIterator<Item = String>) -> Result<bool> {
        let mut answers = inputs.into_iter().map(|input| self.accepts(&input));
        answers.find(|answer| !matches!(answer, Ok(false))).unwrap_or(Ok(false))
    }

    pub fn refine(&mut self) -> Result<()> {
        let vars = 0..self.guess.values.len();
        vars.clone().try_for_each(|var| self.find_letters(var).and_then(|()| self.find_bounds(var, false)))?;
        vars.clone().try_for_each(|var| self.find_formula(var))?;
        for _ in 0..3 {
            let before = self.guess.claims.len();
            self.test_claims()?;
            for value in &mut self.guess.values {
                (value.is_confirmed, value.is_doubtful) = ([false; 2], false);
            }
            vars.clone().try_for_each(|var| self.find_bounds(var, true))?;
            if self.guess.claims.len() == before {
                break;
            }
        }
        self.test_claims()?;
        vars.clone().try_for_each(|var| self.find_sum(var))?;
        if !self.hidden_rules()?.is_empty() || self.is_out_of_large_probes() {
            vars.into_iter().try_for_each(|var| self.widen_by_complaints(var))?;
        }
        // Most unconfirmed claims are dropped. A missing rule is harmless because the validator filters the inputs, but
        // a false rule would hide valid ones.
        let values = &self.guess.values;
        let is_only_bound =
            |claim: &Claim| matches!(*claim, Claim::Ordered { lesser, .. } if !values[lesser].is_confirmed[1]);
        self.guess.claims.retain(|tested| {
            tested.is_confirmed || is_only_bound(&tested.claim) || matches!(tested.claim, Claim::Graph("tree", ..))
        });
        Ok(())
    }

    fn find_letters(&mut self, var: Var) -> Result<()> {
        for letter in b'!'..=b'~' {
            if matches!(&self.guess.values[var].kind, Kind::Word(letters, _) if !letters.contains(&letter)) {
                let edits =
                    self.guess.edits(var, |token| format!("{}{}", &token[..token.len() - 1], char::from(letter)));
                self.accepts_any(edits.into_iter().take(2))?;
            }
        }
        Ok(())
    }

    /// Generates inputs with some claims left out, and asks the validator about those that break a claim. That refutes
    /// or confirms it.
    fn test_claims(&mut self) -> Result<()> {
        let claims = self.guess.claims.iter().map(|tested| tested.claim.clone()).collect_vec();
        for claim in &claims {
            let &Claim::Ordered { lesser, greater, .. } = claim else { continue };
            for (var, is_high) in [(lesser, true), (greater, false)] {
                let value = self.guess.values[var].clone();
                if !value.is_count && self.guess.claims.iter().any(|tested| tested.claim == *claim) {
                    let end = value.spelled(if is_high { value.seen.high } else { value.seen.low });
                    self.guess.edits(var, |_| end.clone()).iter().try_for_each(|edit| self.accepts(edit).map(drop))?;
                }
            }
        }
        let hidden = self.hidden_rules()?;
        let is_mostly_refused = 3 * hidden.len() as u64 > CONFORMING_DRAWS;
        let about = |var: Var| claims.iter().filter(|claim| claim.vars().contains(&var)).cloned().collect_vec();
        let on_lists = claims.iter().filter(|claim| claim.list_of().is_some()).cloned().collect_vec();
        let with_stronger = |claim: &Claim| {
            claims.iter().filter(|other| *other == claim || other.implies(claim)).cloned().collect_vec()
        };
        let sets = [claims.clone(), on_lists].into_iter().chain((0..self.guess.values.len()).map(about));
        for left_out in sets.chain(claims.iter().map(with_stronger)).collect_vec() {
            let (out, kept): (Vec<Rule>, Vec<Rule>) =
                self.guess.rules().into_iter().partition(|(claim, _)| left_out.contains(claim));
            if out.is_empty() {
                continue;
            }
            let Some(spec) = self.guess.variant(&self.guess.loosened(), &kept) else { continue };
            let mut queries: usize = 0;
            for input in inputs(&spec, DRAWS) {
                let broken =
                    self.guess.claims.iter().positions(|tested| !tested.reader.accepts(input.as_bytes())).collect_vec();
                queries += usize::from(!broken.is_empty());
                if queries > MAX_QUERIES {
                    break;
                } else if !broken.is_empty() && !self.accepts(&input)? {
                    let claims = &self.guess.claims;
                    let is_sole = |&one: &usize| {
                        broken.iter().all(|&other| other == one || claims[one].claim.implies(&claims[other].claim))
                    };
                    let Some(sole) = broken.iter().copied().find(is_sole).filter(|&sole| !claims[sole].is_confirmed)
                    else {
                        continue;
                    };
                    self.guess.claims[sole].is_confirmed = !is_mostly_refused
                        || self.kind_of_complaint(&input)?.is_some_and(|kind| !hidden.contains(&kind));
                }
            }
        }
        Ok(())
    }

    /// Returns the validator's message without its numbers, so that every violation of one rule gives the same text.
    fn kind_of_complaint(&self, input: &str) -> Result<Option<String>> {
        let is_of_number = |letter: char| letter.is_ascii_digit() || letter == '-';
        Ok(self.validator.complaint(input)?.map(|words| words.replace(is_of_number, "")))
    }

    /// Returns the kind of message for each input that obeys every claim and is still rejected.
    fn hidden_rules(&mut self) -> Result<Vec<String>> {
        let mut kinds: Vec<String> = Vec::new();
        if let Some(spec) = self.guess.variant(&self.guess.loosened(), &self.guess.rules()) {
            for input in inputs(&spec, CONFORMING_DRAWS) {
                if !self.accepts(&input)? {
                    kinds.extend(self.kind_of_complaint(&input)?);
                }
            }
        }
        Ok(kinds)
    }
}
