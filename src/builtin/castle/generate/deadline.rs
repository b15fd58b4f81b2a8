//! Chooses T where it matters: at the routes' lengths, and at the limits.

use crate::builtin::castle::Castle;
use crate::builtin::castle::grid::MAX_DEADLINE;
use crate::builtin::castle::routes::Routes;
use crate::support::random::Random;

pub fn choose(random: &mut Random, castle: Castle) -> Castle {
    let routes = Routes::of(&castle);
    let hours = match routes.quickest() {
        Some(_) => around(random, routes),
        None => match random.below(10) {
            0..=4 => MAX_DEADLINE,
            5 => 1,
            6 | 7 => castle.rows + castle.columns - random.between(1, 3),
            _ => random.between(1, MAX_DEADLINE),
        },
    };
    castle.with_deadline(hours)
}

/// Chooses T for a castle that has a route, mostly at or next to the length of one of its routes.
pub fn around(random: &mut Random, routes: Routes) -> usize {
    let quickest = routes.quickest().unwrap_or(MAX_DEADLINE);
    let slowest = routes.plain.max(routes.by_sword).unwrap_or(MAX_DEADLINE);
    match random.below(100) {
        0..28 => quickest,
        28..44 => quickest - 1,
        44..52 => quickest + 1,
        52..67 => random.between(slowest - 1, slowest + 1),
        67..72 => random.between(quickest, slowest),
        72..75 => 1,
        75..78 => random.between(1, quickest),
        78..91 => MAX_DEADLINE,
        _ => random.between(1, MAX_DEADLINE),
    }
}
