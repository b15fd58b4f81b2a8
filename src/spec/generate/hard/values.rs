//! Defines the patterns that a design can ask of the numbers of one name.

use super::collisions::{self, Table};
use super::pivots::Pivot;
use crate::spec::bounds::Interval;
use crate::spec::expr::{Int, is_prime};
use crate::spec::generate::numbers::{HIGHLY_COMPOSITE, within};
use crate::support::random::Random;

/// This exceeds the largest gap between primes below 2^62, so a search this long always finds one.
const PRIME_GAP: usize = 1_600;
/// A hash table with 10^5 keys and a power-of-two size has at least 2^17 slots, so multiples of 2^17 collide in it.
const STRIDE_BITS: u32 = 17;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Values {
    #[default]
    Random,
    Greatest,
    NearestZero,
    Least,
    NextToLeast,
    Middle,
    Root,
    Prime,
    Composite,
    Rising,
    Falling,
    CountingUp,
    CountingDown,
    Rotated,
    Peak,
    Valley,
    Zigzag,
    Alternating,
    Few,
    Small,
    NearGreatest,
    LowThenHigh,
    HighThenLow,
    /// The values count up and then stay level. As a parent array, that makes a path with a star at its end.
    Plateau,
    LastLow,
    LastHigh,
    OneBucket,
    BucketCount,
    OnePath(Table),
    Strided,
    Against(Pivot),
}

use Values::*;

/// A name that occurs once has these options. Case ids store indices into this list.
pub const SINGLE: [Values; 9] = [Random, Greatest, NearestZero, Least, Middle, NextToLeast, Root, Prime, Composite];

/// A list has these options, with those most likely to be slow first. Case ids depend on this order.
pub const LISTED: [Values; 35] = [
    Random,
    Greatest,
    NearestZero,
    Least,
    Rising,
    Falling,
    OneBucket,
    OnePath(Table::Dict),
    OnePath(Table::Set),
    CountingUp,
    Peak,
    Against(Pivot { is_median: false, moves_to_end: false }),
    Against(Pivot { is_median: true, moves_to_end: false }),
    Prime,
    BucketCount,
    Few,
    Alternating,
    Middle,
    Composite,
    Zigzag,
    LowThenHigh,
    HighThenLow,
    CountingDown,
    NextToLeast,
    Valley,
    Plateau,
    Rotated,
    Small,
    NearGreatest,
    LastLow,
    LastHigh,
    Strided,
    Against(Pivot { is_median: false, moves_to_end: true }),
    Against(Pivot { is_median: true, moves_to_end: true }),
    Root,
];

impl Values {
    pub fn can_be_distinct(self) -> bool {
        matches!(self, Random | Rising | Falling | CountingUp | CountingDown | Rotated | Peak | Valley | Zigzag)
            || matches!(self, OneBucket | OnePath(_) | Strided | Against(_))
    }

    /// Returns whether the pattern suits a list that must be sorted, in falling order if `is_falling` is set.
    pub fn is_sorted(self, is_falling: bool) -> bool {
        let rises = matches!(self, Rising | CountingUp | LowThenHigh | Plateau | LastHigh);
        let falls = matches!(self, Falling | CountingDown | HighThenLow | LastLow);
        self == Random || self.is_constant() || if is_falling { falls } else { rises }
    }

    /// Returns whether the pattern gives the same value throughout, provided that the range stays the same.
    pub fn is_constant(self) -> bool {
        self != Random && SINGLE.contains(&self) || self == BucketCount
    }

    /// Returns the values of a pattern that is computed for the whole list at once, and the caller cycles through them.
    /// The result is empty for other patterns, or if the range or the count is too small.
    pub fn together(self, range: Interval, count: usize, is_distinct: bool) -> Vec<Int> {
        match self {
            OneBucket => collisions::in_one_bucket(range, count, is_distinct).unwrap_or_default(),
            OnePath(table) => table.on_one_path(range, count, is_distinct).unwrap_or_default(),
            BucketCount => Vec::from_iter(collisions::bucket_count(range, count)),
            Against(pivot) => pivot.ranks(count).into_iter().map(|rank| spaced(range, rank, count)).collect(),
            Prime => {
                let below = (range.low..=range.high.min(1 << 62)).rev().take(PRIME_GAP);
                Vec::from_iter(below.into_iter().find(|&number| is_prime(number)))
            }
            Composite => Vec::from_iter(HIGHLY_COMPOSITE.into_iter().rfind(|&number| range.contains(number))),
            Strided => {
                let factors = range.over(Interval::point(1 << STRIDE_BITS));
                (factors.low..=factors.high).take(count).map(|factor| factor << STRIDE_BITS).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Returns the value at `index` of a list of `count`. Returns `None` for `Random` and for the patterns that
    /// `together` computes.
    pub fn at(self, range: Interval, index: usize, count: usize, random: &mut Random) -> Option<Int> {
        let (Interval { low, high }, from_end) = (range, count - 1 - index);
        let end = |is_high: bool| if is_high { high } else { low };
        let peak = (2 * index).min(2 * from_end + 1);
        Some(range.nearest(match self {
            Greatest => high,
            NearestZero => 0,
            Least => low,
            NextToLeast => low + 1,
            Middle => low + range.width() / 2,
            Root => high.max(0).isqrt(),
            Rising => spaced(range, index, count),
            Falling => spaced(range, from_end, count),
            CountingUp => low + index as Int % (range.width() + 1),
            CountingDown => low + from_end as Int % (range.width() + 1),
            Rotated => spaced(range, (index + 1) % count, count),
            Peak => spaced(range, peak, count),
            Valley => spaced(range, count - 1 - peak, count),
            Zigzag => spaced(range, if index.is_multiple_of(2) { index / 2 } else { count - 1 - index / 2 }, count),
            Alternating => end(index % 2 == 1),
            Few => within(range.capped(low + 2), random),
            Small => within(range.capped(low + range.width().isqrt()), random),
            NearGreatest => high - random.below(3) as Int,
            LowThenHigh => end(index > from_end),
            HighThenLow => end(index <= from_end),
            Plateau => low + index.min(count / 2) as Int,
            LastLow => end(from_end > 0),
            LastHigh => end(from_end == 0),
            Random | Prime | Composite | OneBucket | BucketCount | OnePath(_) | Strided | Against(_) => return None,
        }))
    }

    /// Returns the words that follow a name in a description, as in `a rising`.
    pub fn describe(self) -> &'static str {
        match self {
            Random => "random",
            Greatest => "always greatest",
            NearestZero => "always nearest to 0",
            Least => "always least",
            NextToLeast => "always one above its least",
            Middle => "always in the middle of its range",
            Root => "always the root of its bound",
            Prime => "a large prime",
            Composite => "highly composite",
            Rising => "rising",
            Falling => "falling",
            CountingUp => "counting up",
            CountingDown => "counting down",
            Rotated => "rising, with the least last",
            Peak => "rising, then falling",
            Valley => "falling, then rising",
            Zigzag => "zigzagging inward",
            Alternating => "least and greatest in turn",
            Few => "among its three least",
            Small => "small",
            NearGreatest => "among its three greatest",
            LowThenHigh => "least, then greatest",
            HighThenLow => "greatest, then least",
            Plateau => "counting up, then level",
            LastLow => "greatest but for the last",
            LastHigh => "least but for the last",
            OneBucket => "colliding in a C++ unordered_map or unordered_set",
            BucketCount => "with prefix sums that collide in a C++ unordered_map",
            OnePath(Table::Dict) => "colliding in a Python dict",
            OnePath(Table::Set) => "colliding in a Python set",
            Strided => "in multiples of 2^17",
            Against(Pivot { is_median: false, .. }) => "ordered against a quicksort's middle pivot",
            Against(Pivot { is_median: true, .. }) => "ordered against a quicksort's median of three",
        }
    }
}

/// Maps `0..count` evenly onto the range. The results are distinct if the range has enough values.
fn spaced(range: Interval, rank: usize, count: usize) -> Int {
    let (size, rank, count) = (range.width() + 1, rank as Int, count as Int);
    range.low + size / count * rank + size % count * rank / count
}
