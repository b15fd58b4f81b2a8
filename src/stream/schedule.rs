//! Chooses the family and the size of each of a spec's cases: small ones first, and the bounds and the largest soon
//! after.

use crate::inputs::FamilyAndCap;
use crate::spec::{Family, mixed};

#[derive(Clone, Copy)]
pub enum Turn {
    Drawn(FamilyAndCap),
    /// A worst case, given by its position among the spec's opening designs and by the cap on its counts.
    Hard(u64, Option<usize>),
}

/// The families that a stream is restricted to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    All,
    Drawn(Family),
    Hard,
}

/// The stream starts with this many tiny cases.
const OPENING: u64 = 48;
/// After the ladder come this many rungs with no cap, and then `FIRST_HARD` rungs that are worst cases.
const UNCAPPED_RUNGS: usize = 6;
const FIRST_HARD: usize = 4;
/// After the rungs, one case in this many is a worst case. Each worst case is made at every cap of `HARD_CAPS`.
const HARD_EVERY: u64 = 20;
const HARD_CAPS: [Option<usize>; 3] = [Some(12), Some(2_500), None];
/// The caps of a series of growing cases, called rungs. They are close together at sizes where a brute force becomes
/// too slow.
const LADDER: [usize; 11] = [8, 12, 16, 20, 24, 40, 100, 300, 1_000, 5_000, 30_000];
/// This many small cases come between two rungs.
const CASES_BETWEEN_RUNGS: u64 = 3;
/// How often each cap is used in the rest of the stream, as pairs of thousandths and cap. The remaining cases have no
/// cap.
const CAPS: [(u64, usize); 14] = [
    (40, 2),
    (130, 3),
    (170, 4),
    (150, 5),
    (130, 6),
    (120, 8),
    (80, 12),
    (40, 16),
    (25, 24),
    (25, 40),
    (30, 100),
    (15, 300),
    (15, 1_000),
    (10, 5_000),
];
/// The caps of the first cases of a single family. Judge data takes those cases, so they cover all sizes.
const SPREAD: [Option<usize>; 7] = [Some(3), Some(6), Some(12), Some(20), Some(100), Some(5_000), None];

pub fn at(position: u64, focus: Focus, max_size: Option<usize>) -> Turn {
    let turn = match focus {
        Focus::Drawn(Family::Tiny) => Turn::Drawn((Family::Tiny, Some(2 + position as usize % 5))),
        Focus::Drawn(Family::Largest) => Turn::Drawn((Family::Largest, None)),
        Focus::Drawn(family) if position < 2 * SPREAD.len() as u64 => {
            Turn::Drawn((family, SPREAD[position as usize % SPREAD.len()]))
        }
        Focus::Drawn(family) => Turn::Drawn((family, steady(position).1)),
        Focus::Hard => Turn::Hard(position, None),
        Focus::All => mix(position),
    };
    let capped = |cap: Option<usize>| cap.into_iter().chain(max_size).min();
    match turn {
        Turn::Drawn((family, cap)) => Turn::Drawn((family, capped(cap))),
        Turn::Hard(ordinal, cap) => Turn::Hard(ordinal, capped(cap)),
    }
}

fn mix(position: u64) -> Turn {
    use Family::*;
    let Some(climbed) = position.checked_sub(OPENING) else {
        let family = if position < OPENING / 2 { Tiny } else { [Mixed, Bounds, Special][position as usize % 3] };
        return Turn::Drawn((family, Some(2 + (position % (OPENING / 2)) as usize / 6)));
    };
    if let Some(later) =
        climbed.checked_sub((LADDER.len() + UNCAPPED_RUNGS + FIRST_HARD) as u64 * (CASES_BETWEEN_RUNGS + 1))
    {
        let (turn, caps) = (later / HARD_EVERY, HARD_CAPS.len() as u64);
        let cap = HARD_CAPS[(turn % caps) as usize];
        let skipped = if cap.is_none() { FIRST_HARD as u64 } else { 0 };
        return if later % HARD_EVERY == 0 {
            Turn::Hard(turn / caps + skipped, cap)
        } else {
            Turn::Drawn(steady(position))
        };
    }
    let rung = (climbed / (CASES_BETWEEN_RUNGS + 1)) as usize;
    Turn::Drawn(match rung.checked_sub(LADDER.len()) {
        _ if climbed % (CASES_BETWEEN_RUNGS + 1) > 0 => {
            ([Bounds, Tiny, Mixed][(climbed % (CASES_BETWEEN_RUNGS + 1)) as usize - 1], Some(5))
        }
        None => (Largest, Some(LADDER[rung])),
        Some(top @ UNCAPPED_RUNGS..) => return Turn::Hard((top - UNCAPPED_RUNGS) as u64, None),
        Some(top) => ([Largest, Largest, Bounds, Lopsided][top % 4], None),
    })
}

fn steady(position: u64) -> FamilyAndCap {
    use Family::*;
    let draw = |question: u64, options: u64| (mixed(position.wrapping_mul(2) + question, 0) * options) >> 32;
    let mut ticket = draw(0, 1_000);
    let cap = CAPS
        .into_iter()
        .find(|&(share, _)| ticket.checked_sub(share).map(|left| ticket = left).is_none())
        .map(|(_, cap)| cap);
    let families = match cap {
        Some(..=8) => [Tiny, Tiny, Tiny, Tiny, Mixed, Mixed, Mixed, Bounds, Special, Uniform],
        Some(_) => [Tiny, Mixed, Mixed, Mixed, Bounds, Special, Lopsided, Largest, Largest, Uniform],
        None => [Mixed, Bounds, Special, Lopsided, Lopsided, Largest, Largest, Largest, Largest, Largest],
    };
    (families[draw(1, 10) as usize], cap)
}
