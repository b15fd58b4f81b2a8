//! Chooses the next input to explore. Lanes share the time by what their inputs cost, so that a few large inputs never
//! starve the thousands of small ones.

use std::collections::VecDeque;
use std::time::Duration;

use super::account::Account;
use super::ladder::Ladder;
use super::pool::Pool;
use super::sizes::Sizes;
use super::turn::{FIRST_DIGITS, Turn};
use crate::budgets::{QUICK_RUNG, SMALL_SHARE, TINY_SHARE, VALUES_SHARE};
use crate::model::Result;
use crate::spec::{Family, InputSpec, Int};
use crate::support::random::Random;

/// The smallest inputs are all tried, up to the largest of these sizes that has at most `MAX_LISTED`.
const LISTED_SIZES: [usize; 8] = [1, 2, 3, 4, 6, 12, 30, 100];
const MAX_LISTED: usize = 300;
const SMALL_CAPS: [usize; 9] = [2, 3, 3, 4, 4, 5, 6, 8, 8];
/// The counts of small inputs may always grow to the first of these, and to the second if the reference keeps up.
const SMALL_REACH: (usize, usize) = (8, 40);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lane {
    /// These have a lane of their own because a small input with a huge value may be slow, as for a sieve.
    Tiny,
    Small,
    Values,
    /// The rung of `Sizes` with this index.
    Size(usize),
}

/// What came of a turn.
#[derive(Default)]
pub struct Outcome {
    pub time: Duration,
    pub is_new: bool,
    /// The problem has answers, but the reference gave none to this input.
    pub is_unanswered: bool,
    /// The greatest absolute value in the output, divided by the input's length.
    pub answer_per_byte: f64,
}

pub struct Lanes {
    tiny: Account,
    small: Account,
    values: Account,
    sizes: Sizes,
    listed: VecDeque<Turn>,
    pub pool: Pool,
    /// A ladder for each wide name alone, and then one for all of them.
    ladders: Vec<(Vec<usize>, Ladder)>,
    /// The bucket counts of the hash tables that the program reserves.
    buckets: Vec<Int>,
}

impl Lanes {
    pub fn new(spec: &InputSpec, max_size: Option<usize>, buckets: Vec<Int>, has_answers: bool) -> Result<Self> {
        let mut listed = Vec::new();
        for size in LISTED_SIZES.into_iter().filter(|&size| max_size.is_none_or(|max| size <= max)) {
            let Some(all) = spec.few_inputs(size, MAX_LISTED)? else { break };
            listed = all;
        }
        let wide = spec.wide_names();
        let groups = wide.chunks(1).chain((wide.len() > 1).then_some(&wide[..]));
        let ladders = groups.map(|group| {
            let digits = group.iter().map(|&(_, digits)| digits).max().unwrap_or(0);
            (group.iter().map(|&(name, _)| name).collect(), Ladder::new((digits + 1 - FIRST_DIGITS) as usize))
        });
        let [tiny, small, values] = [TINY_SHARE, SMALL_SHARE, VALUES_SHARE].map(Account::new);
        let sizes = Sizes::new(spec.largest_size().min(max_size.unwrap_or(usize::MAX)), has_answers);
        let listed = listed.into_iter().map(Turn::Listed).collect();
        Ok(Self { tiny, small, values, sizes, listed, pool: Pool::default(), ladders: ladders.collect(), buckets })
    }

    pub fn has_running_turn(&self) -> bool {
        let of_sizes = self.sizes.rungs.iter().map(|rung| &rung.account);
        of_sizes.chain([&self.tiny, &self.small, &self.values]).any(Account::is_running)
    }

    fn account(&mut self, lane: Lane) -> &mut Account {
        match lane {
            Lane::Tiny => &mut self.tiny,
            Lane::Small => &mut self.small,
            Lane::Values => &mut self.values,
            Lane::Size(rung) => &mut self.sizes.rungs[rung].account,
        }
    }

    /// Begins a turn of the lane that is furthest behind its share, or gives `None` if no lane has anything new.
    pub fn next(&mut self, is_small_only: bool, random: &mut Random) -> Option<(Lane, Turn)> {
        let mut due =
            vec![(Lane::Tiny, self.tiny.due_at(Duration::ZERO)), (Lane::Small, self.small.due_at(Duration::ZERO))];
        if !is_small_only {
            let has_values = self.ladders.iter().any(|(_, ladder)| ladder.is_open());
            due.push((Lane::Values, self.values.due_at(Duration::ZERO).filter(|_| has_values)));
            due.extend((0..self.sizes.rungs.len()).map(|rung| (Lane::Size(rung), self.sizes.due_at(rung))));
        }
        let (lane, _) = due.into_iter().filter_map(|(lane, due)| Some((lane, due?))).min_by_key(|&(_, due)| due)?;
        let turn = match lane {
            Lane::Tiny => self.tiny(random),
            Lane::Small => self.small(random),
            Lane::Values => self.raised_values(random)?,
            Lane::Size(rung) => match self.buckets.pop() {
                Some(buckets) => Turn::Colliding(buckets),
                None => Turn::Scaled(self.sizes.next_shape(rung, &mut self.pool, random), self.sizes.rungs[rung].cap),
            },
        };
        self.account(lane).begin();
        Some((lane, turn))
    }

    fn tiny(&mut self, random: &mut Random) -> Turn {
        let listed = if random.percent(50) { self.listed.pop_front() } else { None };
        listed.unwrap_or_else(|| Turn::Fresh(Family::Tiny, random.pick(&SMALL_CAPS)))
    }

    fn small(&mut self, random: &mut Random) -> Turn {
        use Family::*;
        let reach = self.sizes.reach().unwrap_or(0).clamp(SMALL_REACH.0, SMALL_REACH.1);
        let parent = if random.percent(45) { self.pool.pick(random) } else { None };
        parent.map(|parent| Turn::Mutant(parent, reach)).unwrap_or_else(|| {
            let cap = if random.percent(40) { random.pick(&SMALL_CAPS) } else { random.between(SMALL_REACH.0, reach) };
            let family = random.pick(&[Tiny, Mixed, Mixed, Special, Uniform, Largest]);
            if random.percent(35) { Turn::Plain(cap) } else { Turn::Fresh(family, cap) }
        })
    }

    fn raised_values(&mut self, random: &mut Random) -> Option<Turn> {
        let open = Vec::from_iter((0..self.ladders.len()).filter(|&index| self.ladders[index].1.is_open()));
        let climbing = open.iter().copied().find(|&index| self.ladders[index].1.is_climbing());
        let index = climbing.unwrap_or_else(|| random.pick(&open));
        let (names, ladder) = &self.ladders[index];
        Some(Turn::Values {
            ladder: index,
            rung: ladder.next(random)?,
            names: names.clone(),
            is_new: climbing.is_some(),
        })
    }

    pub fn end(&mut self, lane: Lane, turn: &Turn, outcome: &Outcome) {
        self.account(lane).end(outcome.time, outcome.is_new);
        match (lane, turn) {
            (_, &Turn::Values { ladder, rung, .. }) => {
                // What a program spends on any input, such as on a sieve, says nothing about the values.
                let quick = QUICK_RUNG + 2 * self.tiny.mean_time().unwrap_or_default();
                self.ladders[ladder].1.note(rung, !outcome.is_unanswered && outcome.time < quick);
            }
            (Lane::Size(rung), Turn::Scaled(shape, _)) if outcome.is_new => {
                self.sizes.note(rung, shape, (!outcome.is_unanswered).then_some(outcome.answer_per_byte));
            }
            _ => {}
        }
    }
}
