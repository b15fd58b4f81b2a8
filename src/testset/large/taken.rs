//! Holds the large tests that were taken, and tells which further ones would be trivial beside them.

use std::collections::HashSet;

use itertools::Itertools;

use super::LargeRequest;
use crate::model::{Output, Result};
use crate::search::{AnswerKind, dictionary_of};
use crate::spec::Dictionary;
use crate::testset::choose::Capacity;
use crate::testset::pool::Candidate;

/// The outcome of a long answer shows in its start.
const OUTCOME_BYTES: usize = 10_000;

pub struct Taken {
    pub tests: Vec<Candidate>,
    pub left: Capacity,
    /// How many tests did not fit the bytes that were left.
    misfits: usize,
    dictionary: Dictionary,
    /// The outcome of each test, if the small inputs have shown that there are several.
    outcomes: Option<Vec<AnswerKind>>,
}

impl Taken {
    pub fn new(asked: &LargeRequest<'_>) -> Result<Self> {
        let dictionary = dictionary_of(asked.request.problem);
        let mut taken = Self { tests: Vec::new(), left: asked.capacity, misfits: 0, dictionary, outcomes: None };
        let outcomes: HashSet<AnswerKind> = asked.pool.iter().map(|one| taken.outcome(one)).try_collect()?;
        taken.outcomes = (outcomes.len() > 1).then(Vec::new);
        Ok(taken)
    }

    fn outcome(&self, candidate: &Candidate) -> Result<AnswerKind> {
        let answer = candidate.test.answer.bytes()?;
        Ok(AnswerKind::of(&answer[..answer.len().min(OUTCOME_BYTES)], &self.dictionary).outcome())
    }

    pub fn is_full(&self) -> bool {
        self.left.tests == 0 || self.misfits >= 2
    }

    pub fn has_misfits(&self) -> bool {
        self.misfits > 0
    }

    pub fn has(&self, candidate: &Candidate) -> bool {
        self.tests.iter().any(|other| other.test.input.hash == candidate.test.input.hash)
    }

    pub fn add(&mut self, candidate: Candidate) -> bool {
        let bytes = candidate.test.input.length + candidate.test.answer.length;
        self.misfits += usize::from(bytes > self.left.bytes);
        let is_taken = !self.has(&candidate) && bytes <= self.left.bytes && self.left.tests > 0;
        if is_taken {
            self.left = Capacity { tests: self.left.tests - 1, bytes: self.left.bytes - bytes };
            let outcome = self.outcome(&candidate).unwrap_or_default();
            self.outcomes.iter_mut().for_each(|outcomes| outcomes.push(outcome.clone()));
            self.tests.push(candidate);
        }
        is_taken
    }

    /// An answer is trivial if it is one token over and over, or if too many tests have it or its outcome.
    pub fn is_trivial(&self, candidate: &Candidate) -> Result<bool> {
        let same = self.tests.iter().filter(|other| other.test.answer.hash == candidate.test.answer.hash).count();
        let outcome = Some(self.outcome(candidate)?).filter(|outcome| *outcome != AnswerKind::default());
        let alike = self.outcomes.iter().flatten().filter(|other| Some(*other) == outcome.as_ref()).count();
        let is_too_common = 5 * same > 2 * self.tests.len() || alike > 2 && 3 * alike > 2 * self.tests.len();
        Ok(is_too_common || is_monotonous(&candidate.test.answer.bytes()?))
    }
}

fn is_monotonous(answer: &[u8]) -> bool {
    // Boyer and Moore's vote finds the token that has the majority, if one has.
    let (commonest, _) = Output::tokens(answer).fold((&answer[..0], 0_usize), |(leader, lead), token| match lead {
        0 => (token, 1),
        _ if token == leader => (leader, lead + 1),
        _ => (leader, lead - 1),
    });
    let (all, equal) = (Output::tokens(answer).count(), Output::tokens(answer).filter(|&one| one == commonest).count());
    all >= 20 && 50 * equal >= 49 * all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_monotonous_if_nearly_all_of_many_tokens_are_equal() {
        assert!(is_monotonous(("-1\n".repeat(5_000) + "7\n").as_bytes()));
        assert!(!is_monotonous("-1\n-1\n-1\n4\n5\n".repeat(5_000).as_bytes()));
        assert!(!is_monotonous(b"-1 -1\n"));
    }
}
