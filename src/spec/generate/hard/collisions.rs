//! Finds integer keys that collide in the hash tables of libstdc++ and CPython, which hash an integer to itself.
//!
//! Each list of keys first fills the table to a known size, and then repeats lookups that need a long search. The size
//! is chosen to cost the most time that the range and the count allow.

use itertools::Itertools;

use crate::spec::bounds::Interval;
use crate::spec::expr::Int;

/// An `unordered_map` grows through these bucket counts. It takes the next one when it has more keys than buckets.
const BUCKET_COUNTS: [usize; 19] = [
    13, 29, 59, 127, 257, 541, 1_109, 2_357, 5_087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061, 712_697,
    1_447_153, 2_938_679, 5_967_347,
];
const MAX_TABLE: usize = 1 << 24;
const PERTURB_SHIFT: u32 = 5;
/// A Python set probes this many consecutive slots after each slot that it jumps to.
const LINEAR_PROBES: usize = 9;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Table {
    Dict,
    Set,
}

/// Returns keys that share one bucket of an `unordered_map`. They are multiples of a bucket count, and come after
/// enough other keys to grow the table to that count.
pub fn in_one_bucket(range: Interval, count: usize, is_distinct: bool) -> Option<Vec<Int>> {
    let start = range.low.max(1);
    let first_multiple = |buckets: usize| (start + buckets as Int - 1) / buckets as Int;
    let plans = BUCKET_COUNTS.into_iter().tuple_windows().filter_map(|(smaller, buckets)| {
        let multiples = (range.high / buckets as Int - first_multiple(buckets) + 1).clamp(0, buckets as Int) as usize;
        let held = if is_distinct { buckets.min(count) } else { multiples.min(count / 2).max(smaller + 1) };
        let chain = multiples.min(held);
        if held <= smaller || chain <= 1 {
            return None;
        }
        let repeats = count.checked_sub(held)?;
        let searches = chain.min(held - smaller) + if is_distinct { 0 } else { repeats };
        Some((chain as Int * searches as Int, buckets, held, chain))
    });
    let (_, buckets, held, chain) = plans.max()?;
    let mut others = (start..=range.high).filter(|key| key % buckets as Int != 0);
    let colliding = (first_multiple(buckets)..).take(chain).map(|factor| factor * buckets as Int);
    let mut keys = others.by_ref().take(held - chain).chain(colliding.clone()).collect_vec();
    let left = count - keys.len();
    if is_distinct {
        keys.extend(others.take(left));
    } else {
        keys.extend(colliding.cycle().take(left));
    }
    Some(keys)
}

/// Returns a bucket count within the range. If every value equals it, all prefix sums fall in one bucket.
pub fn bucket_count(range: Interval, count: usize) -> Option<Int> {
    let searches = |(smaller, buckets): (usize, usize)| {
        let held = buckets.min(count);
        (held.saturating_sub(smaller) as Int * held as Int, buckets as Int)
    };
    let fitting = BUCKET_COUNTS.into_iter().tuple_windows().map(searches);
    fitting.filter(|&(cost, buckets)| cost > 0 && range.contains(buckets)).max().map(|(_, buckets)| buckets)
}

impl Table {
    /// Returns how many keys a table with this many slots holds before it grows.
    fn capacity(self, slots: usize) -> usize {
        match self {
            Self::Dict => 2 * slots / 3,
            Self::Set => (3 * (slots - 1)).div_ceil(5) - 1,
        }
    }

    fn grown(self, slots: usize) -> usize {
        if self == Self::Set && self.capacity(slots) < 50_000 { 4 * slots } else { 2 * slots }
    }

    /// Returns the slots that a lookup of `key` probes, in order. The sequence is endless and reaches every slot.
    fn probes(self, key: Int, slots: usize) -> impl Iterator<Item = usize> {
        let jump = move |&(slot, perturb): &(usize, u64)| {
            let perturb = perturb >> PERTURB_SHIFT;
            Some(((5 * slot + 1 + (perturb % slots as u64) as usize) % slots, perturb))
        };
        std::iter::successors(Some(((key % slots as Int) as usize, key as u64)), jump).flat_map(move |(slot, _)| {
            slot..=slot + if self == Self::Set && slot + LINEAR_PROBES < slots { LINEAR_PROBES } else { 0 }
        })
    }

    /// Returns keys that occupy each slot on the probe sequence of one lookup, followed by many repeats of that lookup.
    pub fn on_one_path(self, range: Interval, count: usize, is_distinct: bool) -> Option<Vec<Int>> {
        let start = range.low.max(0);
        let sizes = std::iter::successors(Some(8), |&slots| Some(self.grown(slots)));
        let beyond = if is_distinct { count } else { 0 };
        let sizes = sizes.take_while(|&slots| slots <= MAX_TABLE && start + (slots + beyond) as Int <= range.high);
        let plans = sizes.tuple_windows().filter_map(|(smaller, slots)| {
            let (least, most) = (self.capacity(smaller) + 1, self.capacity(slots) - 1);
            let path = if is_distinct { least } else { (count / 2).clamp(least, most) };
            let searches = if is_distinct { count.min(most) } else { count }.checked_sub(path)?;
            Some((path as Int * searches as Int, slots, path))
        });
        let (_, slots, path) = plans.max()?;
        let sought = start + slots as Int;
        let blockers = self.probes(sought, slots).unique().take(path);
        let blockers = blockers.map(|slot| start + (slot as Int - start).rem_euclid(slots as Int));
        // Distinct keys are slow too, because every probe sequence ends up on the same cycle of slots.
        let searches = (0..).map(|later| range.nearest(sought + if is_distinct { later } else { 0 }));
        Some(blockers.chain(searches).take(count).collect())
    }
}
