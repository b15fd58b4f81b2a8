//! Chooses the next input to explore. Four lanes share the time by what their inputs cost, so that a few large inputs
//! never starve the thousands of small ones.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::ladder::Ladder;
use super::pool::{Parent, Pool};
use crate::budgets::{LANE_SHARES, QUICK_RUNG};
use crate::model::Result;
use crate::problem::Ask;
use crate::spec::{Dictionary, Drawn, Family, Hints, InputSpec};
use crate::support::random::Random;

/// The smallest inputs are all tried, up to the largest of these sizes that has at most `MAX_LISTED`.
const LISTED_SIZES: [usize; 8] = [1, 2, 3, 4, 6, 12, 30, 100];
const MAX_LISTED: usize = 300;
/// The caps on counts, close together where a brute force becomes too slow. After them comes the full size.
const CAPS: [usize; 6] = [8, 12, 18, 40, 300, 5_000];
const SMALL_CAPS: [usize; 9] = [2, 3, 3, 4, 4, 5, 6, 8, 8];
const MAX_MUTATED_COUNT: usize = 40;
/// The first rung for a value has this many digits.
const FIRST_DIGITS: u32 = 2;
/// A lane is given up after this many turns in a row that gave no new input.
const MAX_IDLE_TURNS: u32 = 300;

/// One input to make and to judge.
pub enum Turn {
    Listed(Drawn),
    Fresh(Family, usize),
    Mutant(Arc<Parent>, usize),
    /// A rung of the ladder with this index, and the names that it raises.
    Values {
        ladder: usize,
        rung: usize,
        names: Vec<usize>,
        is_new: bool,
    },
    Extreme {
        rung: usize,
        cap: Option<usize>,
        ordinal: usize,
    },
    Colliding(i128),
}

impl Turn {
    fn lane(&self) -> usize {
        match self {
            Self::Listed(_) | Self::Fresh(Family::Tiny, _) => 0,
            Self::Fresh(..) | Self::Mutant(..) => 1,
            Self::Values { .. } => 2,
            Self::Extreme { .. } | Self::Colliding(_) => 3,
        }
    }

    /// A new rung is just above an input that was answered, whatever the failures on much larger ones suggest.
    pub fn ask(&self) -> Ask {
        if let Self::Values { is_new: true, .. } = self { Ask::Always } else { Ask::IfFeasible }
    }

    pub fn inputs(
        &self,
        spec: &InputSpec,
        dictionary: &Dictionary,
        max_size: Option<usize>,
        random: &mut Random,
    ) -> Vec<Drawn> {
        let capped = |cap: usize| cap.min(max_size.unwrap_or(cap));
        Vec::from_iter(match *self {
            Self::Listed(ref drawn) => Some(drawn.clone()),
            Self::Fresh(Family::Largest, cap) => spec.extreme(usize::MAX, Some(capped(cap)), random),
            Self::Fresh(family, cap) => spec.generate(family, Some(capped(cap)), random),
            Self::Mutant(ref parent, cap) => {
                let mutant =
                    spec.mutant(&parent.tree, Hints { dictionary, answer: parent.answer, cap: capped(cap) }, random);
                mutant.filter(|mutant| max_size.is_none_or(|max| spec.largest_count(&mutant.extent) <= max))
            }
            Self::Values { rung, ref names, .. } => {
                spec.with_digits(names, FIRST_DIGITS + rung as u32, capped(random.between(1, 4)), random)
            }
            Self::Extreme { cap, ordinal, .. } if ordinal % 6 == 5 && cap.is_some() => {
                spec.generate(Family::Mixed, cap.map(capped), random)
            }
            Self::Extreme { cap, ordinal, .. } => spec.extreme(ordinal, cap.map(capped).or(max_size), random),
            Self::Colliding(buckets) => return spec.colliding(buckets, max_size, random),
        })
    }
}

/// What came of a turn.
#[derive(Default)]
pub struct Outcome {
    pub time: Duration,
    pub is_new: bool,
    /// The problem has answers, but the reference gave none to this input.
    pub is_unanswered: bool,
}

pub struct Lanes {
    spent: [Duration; LANE_SHARES.len()],
    idle_turns: [u32; LANE_SHARES.len()],
    listed: VecDeque<Drawn>,
    pub pool: Pool,
    /// A ladder for each wide name alone, and then one for all of them.
    values: Vec<(Vec<usize>, Ladder)>,
    sizes: Ladder,
    /// How many inputs were made at each rung of `sizes`.
    extremes: [usize; CAPS.len() + 1],
    /// The bucket counts of the hash tables that the program reserves.
    buckets: Vec<i128>,
}

impl Lanes {
    pub fn new(spec: &InputSpec, max_size: Option<usize>, buckets: Vec<i128>) -> Result<Self> {
        let mut listed = Vec::new();
        for size in LISTED_SIZES.into_iter().filter(|&size| max_size.is_none_or(|max| size <= max)) {
            let Some(all) = spec.few_inputs(size, MAX_LISTED)? else { break };
            listed = all;
        }
        let wide = spec.wide_names();
        let groups = wide.chunks(1).chain((wide.len() > 1).then_some(&wide[..]));
        let values = groups.map(|group| {
            let digits = group.iter().map(|&(_, digits)| digits).max().unwrap_or(0);
            (group.iter().map(|&(name, _)| name).collect(), Ladder::new((digits + 1 - FIRST_DIGITS) as usize))
        });
        let sizes = Ladder::new(1 + CAPS.iter().filter(|&&cap| cap < spec.largest_size()).count());
        let (spent, idle_turns, pool, extremes) = Default::default();
        Ok(Self { spent, idle_turns, listed: listed.into(), pool, values: values.collect(), sizes, extremes, buckets })
    }

    /// Gives a turn of the lane that is furthest behind its share, or `None` if no lane has anything new.
    pub fn next(&mut self, spec: &InputSpec, random: &mut Random) -> Option<Turn> {
        let behind = |&lane: &usize| self.spent[lane].div_f64(LANE_SHARES[lane]);
        let open = (0..LANE_SHARES.len()).filter(|&lane| self.idle_turns[lane] < MAX_IDLE_TURNS);
        open.sorted_by_key(behind).find_map(|lane| match lane {
            0 => Some(self.tiny(random)),
            1 => Some(self.small(random)),
            2 => self.raised_values(random),
            _ => self.larger(spec, random),
        })
    }

    /// These have a lane of their own because a small input with a huge value may be slow, as for a sieve.
    fn tiny(&mut self, random: &mut Random) -> Turn {
        let listed = if random.percent(50) { self.listed.pop_front() } else { None };
        listed.map_or_else(|| Turn::Fresh(Family::Tiny, random.pick(&SMALL_CAPS)), Turn::Listed)
    }

    fn small(&mut self, random: &mut Random) -> Turn {
        use Family::*;
        let reach = CAPS[self.sizes.top().unwrap_or(0).min(CAPS.len() - 1)].min(MAX_MUTATED_COUNT);
        if let Some(parent) = random.percent(75).then(|| self.pool.pick(random)).flatten() {
            Turn::Mutant(parent, reach)
        } else {
            let cap = if random.percent(70) { random.pick(&SMALL_CAPS) } else { random.between(CAPS[0], reach) };
            Turn::Fresh(random.pick(&[Mixed, Mixed, Special, Uniform, Largest]), cap)
        }
    }

    fn raised_values(&mut self, random: &mut Random) -> Option<Turn> {
        let climbing = self.values.iter().position(|(_, ladder)| ladder.is_climbing());
        let index = climbing.unwrap_or_else(|| random.below(self.values.len()));
        let (names, ladder) = self.values.get(index)?;
        Some(Turn::Values {
            ladder: index,
            rung: ladder.next(random)?,
            names: names.clone(),
            is_new: climbing.is_some(),
        })
    }

    fn larger(&mut self, spec: &InputSpec, random: &mut Random) -> Option<Turn> {
        if let Some(buckets) = self.buckets.pop() {
            return Some(Turn::Colliding(buckets));
        }
        let rung = self.sizes.next(random)?;
        self.extremes[rung] += 1;
        let cap = CAPS.get(rung).copied().filter(|&cap| cap < spec.largest_size());
        Some(Turn::Extreme { rung, cap, ordinal: self.extremes[rung] - 1 })
    }

    pub fn note(&mut self, turn: &Turn, outcome: &Outcome) {
        let lane = turn.lane();
        self.spent[lane] += outcome.time;
        self.idle_turns[lane] = if outcome.is_new { 0 } else { self.idle_turns[lane] + 1 };
        match *turn {
            Turn::Values { ladder, rung, .. } => {
                self.values[ladder].1.note(rung, !outcome.is_unanswered && outcome.time < QUICK_RUNG)
            }
            Turn::Extreme { rung, .. } => self.sizes.note(rung, !outcome.is_unanswered),
            _ => {}
        }
    }
}
