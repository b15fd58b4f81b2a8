//! Chooses inputs of rising sizes, for as long as the reference answers them.
//!
//! A search has time for only a few inputs of the full size. So many shapes are tried at a small size first, and those
//! with the largest answers for their length are scaled up, since an overflow or too low an infinity shows on those.

use std::time::Duration;

use super::account::Account;
use super::pool::Pool;
use super::turn::{Plan, Shape};
use crate::budgets::{FULL_SIZE_SHARE, LIKELY_FULL_SIZE_TIME, SIZE_SHARES};
use crate::spec::Family;
use crate::support::random::Random;

/// Shapes are ranked by their answers at this cap.
const RANKING_CAP: usize = 40;
const MAX_RANKED: usize = 32;
/// A rung is given up if the reference has answered none of this many inputs.
const MAX_UNANSWERED: u32 = 3;
/// The first input of a rung is expected to take this many times as long as those of the rung below.
const GROWTH: u32 = 2;

#[derive(Default)]
pub struct Rung {
    /// The cap on counts. The top rung has none.
    pub cap: Option<usize>,
    pub account: Account,
    answered: u32,
    unanswered: u32,
    /// How many shapes were chosen, and how many of those were new.
    turns: usize,
    new_shapes: usize,
    /// The ranked shapes that have not been made at this size, each with its score. The best is last.
    waiting: Vec<(f64, Shape)>,
}

pub struct Sizes {
    pub rungs: Vec<Rung>,
    /// With no answers to compare, worst cases are left to the stream and the climb, where a failure has an id.
    has_answers: bool,
}

impl Sizes {
    /// `largest` is the greatest count that an input may have.
    pub fn new(largest: usize, has_answers: bool) -> Self {
        let capped = SIZE_SHARES.into_iter().filter(|&(cap, _)| cap < largest).map(|(cap, share)| (Some(cap), share));
        let rung = |(cap, share)| Rung { cap, account: Account::new(share), ..Rung::default() };
        Self { rungs: capped.chain([(None, FULL_SIZE_SHARE)]).map(rung).collect(), has_answers }
    }

    /// The greatest cap at which an input was answered.
    pub fn reach(&self) -> Option<usize> {
        self.rungs.iter().rfind(|rung| rung.answered > 0).map(|rung| rung.cap.unwrap_or(usize::MAX))
    }

    pub fn due_at(&self, index: usize) -> Option<Duration> {
        let (rung, below) = (&self.rungs[index], index.checked_sub(1).map(|below| &self.rungs[below]));
        // A size that allows no new input, as below a count's lower bound, does not hold up the next.
        let is_passed =
            |below: &Rung| below.answered > 0 || below.turns > MAX_UNANSWERED as usize && below.unanswered == 0;
        let is_open = below.is_none_or(is_passed) && (rung.answered > 0 || rung.unanswered < MAX_UNANSWERED);
        let guess = below.and_then(|below| below.account.mean_time()).unwrap_or_default() * GROWTH;
        let guess = if rung.cap.is_none() { guess.max(LIKELY_FULL_SIZE_TIME) } else { guess };
        let own = rung.account.due_at(guess).filter(|_| is_open)?;
        if rung.turns > 0 {
            return Some(own);
        }
        // The first climb is paid for by all sizes together, so that a slow program reaches the full size too.
        let spent: Duration = self.rungs.iter().filter_map(|rung| rung.account.mean_time()).sum();
        let share = FULL_SIZE_SHARE + SIZE_SHARES.iter().map(|&(_, share)| share).sum::<f64>();
        Some(own.min((spent + guess / 2).div_f64(share)))
    }

    /// Every second shape of a rung is the best that is waiting.
    pub fn next_shape(&mut self, index: usize, pool: &mut Pool, random: &mut Random) -> Shape {
        let rung = &mut self.rungs[index];
        rung.turns += 1;
        if rung.turns % 2 == 1
            && let Some((_, shape)) = rung.waiting.pop()
        {
            return shape;
        }
        let (round, step) = (rung.new_shapes / 5, rung.new_shapes % 5);
        rung.new_shapes += 1;
        let plan = match step {
            0 | 3 => Plan::Extreme(2 * round + step / 3),
            1 if round % 2 == 0 => Plan::Plain,
            1 => Plan::Random(random.pick(&[Family::Tiny, Family::Mixed, Family::Largest, Family::Uniform])),
            2 if self.has_answers => Plan::WorstCase(round as u64),
            _ => {
                let parent = if random.percent(60) { pool.champion(random) } else { pool.pick(random) };
                parent.map_or(Plan::Random(Family::Largest), Plan::Stretched)
            }
        };
        Shape { plan, seed: random.below(1 << 30) as u64 }
    }

    /// `score` is the size of the output for each byte of the input, or `None` if the reference gave no answer.
    pub fn note(&mut self, index: usize, shape: &Shape, score: Option<f64>) {
        let (rung, larger) = self.rungs[index..].split_first_mut().expect("a turn has a rung");
        let Some(score) = score else { return rung.unanswered += 1 };
        rung.answered += 1;
        if rung.cap != Some(RANKING_CAP) {
            return;
        }
        for Rung { waiting, .. } in larger {
            // Shapes with equal scores are most likely the same input in all that matters.
            if let Err(place) = waiting.binary_search_by(|(other, _)| other.total_cmp(&score)) {
                waiting.insert(place, (score, shape.clone()));
                waiting.drain(..waiting.len().saturating_sub(MAX_RANKED));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Key;

    fn shape(seed: u64) -> Shape {
        Shape { plan: Plan::Extreme(0), seed }
    }

    #[test]
    fn the_shape_with_the_largest_answer_is_the_first_at_full_size() {
        let mut sizes = Sizes::new(100, true);
        let ranking = sizes.rungs.iter().position(|rung| rung.cap == Some(RANKING_CAP)).unwrap();
        for (seed, answer) in [(1, 5.0), (2, 9e9), (3, 7.0)] {
            sizes.note(ranking, &shape(seed), Some(answer));
        }
        assert_eq!(sizes.next_shape(ranking + 1, &mut Pool::default(), &mut Key::new("tests").stream(0)).seed, 2);
    }

    #[test]
    fn a_program_that_is_slow_to_start_reaches_the_full_size_in_time() {
        let (mut sizes, random) = (Sizes::new(200_000, true), &mut Key::new("tests").stream(0));
        for rung in 0..SIZE_SHARES.len() {
            let shape = sizes.next_shape(rung, &mut Pool::default(), random);
            sizes.rungs[rung].account.begin();
            sizes.rungs[rung].account.end(Duration::from_millis(200), true);
            sizes.note(rung, &shape, Some(1.0));
            assert!(sizes.due_at(rung + 1).unwrap() < Duration::from_secs(4), "{rung}");
        }
    }

    #[test]
    fn a_size_opens_once_the_one_below_is_answered_and_closes_if_it_never_is() {
        let mut sizes = Sizes::new(1_000, true);
        let open = |sizes: &Sizes| Vec::from_iter((0..sizes.rungs.len()).filter(|&rung| sizes.due_at(rung).is_some()));
        sizes.note(0, &shape(0), Some(1.0));
        assert_eq!(open(&sizes), [0, 1]);
        (0..MAX_UNANSWERED).for_each(|_| sizes.note(1, &shape(0), None));
        assert_eq!(open(&sizes), [0]);
    }
}
