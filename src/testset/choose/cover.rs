//! Picks the cases that together are worth most. It picks greedily, and then tries to exchange each pick for a better
//! one.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::support::files::Hash;

const EXCHANGE_ROUNDS: usize = 8;
/// A case that adds this much worth is taken even if its answer is already too common in the set.
pub const ESSENTIAL: u64 = 1 << 48;

pub struct Goal {
    /// The worth of the first, the second and each later case that meets the goal. Cases beyond the list add nothing.
    pub worth: &'static [u64],
    /// The indices of the pool's cases that meet the goal.
    pub met_by: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Capacity {
    pub tests: usize,
    /// The limit on the total size of the inputs and answers.
    pub bytes: u64,
}

impl Capacity {
    pub fn without(self, tests: usize, bytes: u64) -> Self {
        Self { tests: self.tests.saturating_sub(tests), bytes: self.bytes.saturating_sub(bytes) }
    }
}

/// Returns the indices of the picked cases, given each case's answer hash and size. No answer fills more than half of
/// the set while there are others, or a program that prints a constant would pass most tests.
pub fn pick(goals: &[Goal], answers: &[Hash], bytes: &[u64], capacity: Capacity) -> Vec<usize> {
    let numbers: HashMap<&Hash, usize> = answers.iter().zip(0..).collect();
    let answers: Vec<usize> = answers.iter().map(|answer| numbers[answer]).collect();
    let mut cover = Cover::new(goals, &answers, bytes, capacity);
    let mut picked: Vec<usize> = Vec::new();
    while picked.len() < capacity.tests
        && let Some(best) = cover.best()
    {
        cover.set_taken(best, true);
        picked.push(best);
    }
    // Later cases make some of the earlier ones redundant.
    for _ in 0..EXCHANGE_ROUNDS {
        for index in &mut picked {
            cover.set_taken(*index, false);
            *index = cover.best().unwrap_or(*index);
            cover.set_taken(*index, true);
        }
    }
    picked
}

struct Cover<'a> {
    goals: &'a [Goal],
    times_met: Vec<usize>,
    answers: &'a [usize],
    times_answered: Vec<usize>,
    max_per_answer: usize,
    bytes_left: u64,
    // The remaining fields have one element for each case of the pool.
    bytes: &'a [u64],
    goals_of: Vec<Vec<usize>>,
    gain: Vec<u64>,
    is_taken: Vec<bool>,
}

impl<'a> Cover<'a> {
    fn new(goals: &'a [Goal], answers: &'a [usize], bytes: &'a [u64], capacity: Capacity) -> Self {
        let (cases, max_per_answer, bytes_left) = (answers.len(), capacity.tests.div_ceil(2), capacity.bytes);
        let (mut goals_of, mut gain) = (vec![Vec::new(); cases], vec![0; cases]);
        for (number, goal) in goals.iter().enumerate() {
            for &index in &goal.met_by {
                goals_of[index].push(number);
                gain[index] += goal.worth[0];
            }
        }
        let (times_met, times_answered, is_taken) = (vec![0; goals.len()], vec![0; cases], vec![false; cases]);
        Self { goals, times_met, answers, times_answered, max_per_answer, bytes_left, bytes, goals_of, gain, is_taken }
    }

    fn best(&self) -> Option<usize> {
        let has_room = |index: usize| self.times_answered[self.answers[index]] < self.max_per_answer;
        let free = (0..self.gain.len()).filter(|&index| !self.is_taken[index] && self.bytes[index] <= self.bytes_left);
        free.max_by_key(|&index| (has_room(index) || self.gain[index] >= ESSENTIAL, self.gain[index], Reverse(index)))
    }

    fn set_taken(&mut self, index: usize, is_taken: bool) {
        let recount = |times: &mut usize| *times = if is_taken { *times + 1 } else { *times - 1 };
        self.is_taken[index] = is_taken;
        self.bytes_left =
            if is_taken { self.bytes_left - self.bytes[index] } else { self.bytes_left + self.bytes[index] };
        recount(&mut self.times_answered[self.answers[index]]);
        for &number in &self.goals_of[index] {
            let (goal, times) = (&self.goals[number], &mut self.times_met[number]);
            let next_worth = |times: usize| goal.worth.get(times).copied().unwrap_or(0);
            let before = next_worth(*times);
            recount(times);
            let after = next_worth(*times);
            if before != after {
                goal.met_by.iter().for_each(|&other| self.gain[other] = self.gain[other] - before + after);
            }
        }
    }
}
