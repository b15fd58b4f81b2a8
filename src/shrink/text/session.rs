//! Validates each candidate text and offers it to the shrink loop. No text is tried twice, and none after the deadline.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::hash;
use super::tokenized::Text;
use crate::model::{Attempts, Case, CaseData, Provenance, Result, Stop};
use crate::problem::Input;
use crate::spec::InputSpec;
use crate::support::interrupt;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Tries only the likeliest guesses, and only large cuts.
    Coarse,
    Quick,
    /// Tries the unlikely guesses too.
    Thorough,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EditResult {
    /// The edit is invalid, or no smaller than the best text.
    Refused,
    /// The edit is valid, but the failure is gone.
    Passed,
    Adopted,
}

pub struct Session<'a> {
    pub depth: Depth,
    pub spec: Option<&'a InputSpec>,
    /// The provenance that each edited input gets.
    provenance: Provenance,
    attempts: &'a mut dyn Attempts,
    is_valid: &'a dyn Fn(&Input) -> Result<bool, Stop>,
    /// The best text, split into tokens on demand, since a pass adopts many texts that it never reads.
    best: OnceCell<Rc<Text>>,
    /// What came of each edit, by the hash of its text.
    outcomes: HashMap<u64, EditResult>,
    known_valid: HashSet<u64>,
    adoptions: usize,
}

impl<'a> Session<'a> {
    /// Gives `None` if the best case is not text.
    pub fn new(
        attempts: &'a mut dyn Attempts,
        spec: Option<&'a InputSpec>,
        provenance: Provenance,
        is_valid: &'a dyn Fn(&Input) -> Result<bool, Stop>,
    ) -> Option<Self> {
        let best = OnceCell::from(Rc::new(Text::new(attempts.best().text())?));
        let (outcomes, known_valid, adoptions) = Default::default();
        Some(Self { depth: Depth::Quick, spec, provenance, attempts, is_valid, best, outcomes, known_valid, adoptions })
    }

    pub fn text(&self) -> Rc<Text> {
        let read = || Rc::new(Text::new(self.attempts.best().text()).expect("an edit of a text is a text"));
        Rc::clone(self.best.get_or_init(read))
    }

    pub fn is_coarse(&self) -> bool {
        self.depth == Depth::Coarse
    }

    pub fn is_thorough(&self) -> bool {
        self.depth == Depth::Thorough
    }

    pub fn adoptions(&self) -> usize {
        self.adoptions
    }

    /// Chooses how many guesses to try: `thorough` at that depth, and `quick` otherwise.
    pub fn depth(&self, quick: usize, thorough: usize) -> usize {
        if self.is_thorough() { thorough } else { quick }
    }

    pub fn adopts(&mut self, candidate: String) -> Result<bool, Stop> {
        Ok(self.offer(candidate)? == EditResult::Adopted)
    }

    /// Ends shrinking at a signal or at the deadline.
    fn check(&self) -> Result<(), Stop> {
        interrupt::check()?;
        if self.attempts.time_left().is_zero() { Err(Stop::OutOfBudget) } else { Ok(()) }
    }

    /// Whether a text is valid. The solution is not run, so this costs no call.
    pub fn allows(&mut self, text: String) -> Result<bool, Stop> {
        self.check()?;
        let hash = hash(&text);
        if let Some(&outcome) = self.outcomes.get(&hash) {
            return Ok(outcome != EditResult::Refused);
        }
        if self.known_valid.contains(&hash)
            || (self.is_valid)(&self.attempts.best().data::<Input>().edited(text.into_bytes(), self.provenance))?
        {
            self.known_valid.insert(hash);
            return Ok(true);
        }
        self.outcomes.insert(hash, EditResult::Refused);
        Ok(false)
    }

    pub fn offer(&mut self, candidate: String) -> Result<EditResult, Stop> {
        self.check()?;
        let hash = hash(&candidate);
        if let Some(&outcome) = self.outcomes.get(&hash) {
            return Ok(outcome);
        }
        let best = self.attempts.best().data::<Input>();
        let mended = self.spec.into_iter().fold(candidate.into_bytes(), |text, spec| spec.mended(text));
        let input = best.edited(mended, self.provenance);
        if (input.rank(), &input.bytes) >= (best.rank(), &best.bytes) {
            return Ok(EditResult::Refused);
        }
        let outcome = if !(self.is_valid)(&input)? {
            EditResult::Refused
        } else if self.attempts.attempt(Case::new(input))? {
            self.best.take();
            self.adoptions += 1;
            return Ok(EditResult::Adopted);
        } else {
            EditResult::Passed
        };
        self.outcomes.insert(hash, outcome);
        Ok(outcome)
    }

    /// Works through the targets that `find` sees in the best text, looking again after a change.
    pub fn for_each<T>(
        &mut self,
        find: impl Fn(&Text) -> Vec<T>,
        mut work: impl FnMut(&mut Self, &Text, &T) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut done: usize = 0;
        'changed: loop {
            let (text, adoptions) = (self.text(), self.adoptions);
            for target in find(&text).iter().skip(done) {
                self.check()?;
                done += 1;
                work(self, &text, target)?;
                if self.adoptions > adoptions {
                    continue 'changed;
                }
            }
            return Ok(());
        }
    }
}
