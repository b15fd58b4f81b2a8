//! Numbers every castle of a given shape, for exhaustive search.

use super::Castle;
use super::grid::MAX_DEADLINE;
use super::routes::Routes;
use crate::builtin::Shape;

/// Returns the number of slots for a shape. Each grid has two, with T equal to its quickest route and T one lower; a
/// grid with no route uses only the first, with the greatest T.
pub fn slots(shape: Shape) -> Option<u64> {
    let sword_places = shape.cells() as u64 - 2;
    let wall_patterns = 1_u64.checked_shl(sword_places as u32 - 1)?;
    wall_patterns.checked_mul(sword_places)?.checked_mul(2)
}

pub fn castle_at(shape: Shape, slot: u64) -> Option<Castle> {
    let sword_places = shape.cells() as u64 - 2;
    // All empty slots lie in the second half of the numbering, so that they fall evenly on all shards.
    let (rest, sword) = (slot / sword_places, (slot % sword_places) as usize);
    let (hours_short, pattern) = ((rest >> (sword_places - 1)) as usize, rest & ((1 << (sword_places - 1)) - 1));
    // The wall pattern has no bit for the start or the sword, so zeros are inserted for them.
    let before_sword = pattern & ((1 << sword) - 1);
    let walls = (u128::from(before_sword) | u128::from(pattern - before_sword) << 1) << 1;
    let mut castle = Castle::open(shape);
    castle.sword = ((sword + 1) / shape.columns, (sword + 1) % shape.columns);
    for row in 0..shape.rows {
        castle.walls[row] = walls >> (row * shape.columns) & castle.full_row();
    }
    match Routes::of(&castle).quickest() {
        Some(hours) => Some(castle.with_deadline(hours - hours_short)),
        None => (hours_short == 0).then_some(castle),
    }
}

/// Returns the same grid with other values of T: each up to one past its longer route, the greatest T, and `also`.
pub fn with_other_deadlines(castle: &Castle, also: usize) -> Vec<Castle> {
    let routes = Routes::of(castle);
    if routes.quickest().is_some_and(|hours| hours > castle.deadline) {
        return Vec::new(); // The grid's other slot, whose T is in time, yields these already.
    }
    let straight = castle.rows + castle.columns - 2;
    let longest = routes.plain.max(routes.by_sword).unwrap_or(straight);
    (1..=longest + 1).chain([also, MAX_DEADLINE]).map(|hours| castle.clone().with_deadline(hours)).collect()
}
