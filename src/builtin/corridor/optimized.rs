//! Solves a corridor by looking for at most three cells that hit every sight line. Fewer are enough, since a spare
//! obstacle does no harm.

use super::Corridor;
use super::grid::OBSTACLES;
use super::sight::{Sight, has_neighbours};

pub fn can_hide(corridor: &Corridor) -> bool {
    !has_neighbours(corridor) && Sight::of(corridor).block_with(OBSTACLES).is_some()
}
