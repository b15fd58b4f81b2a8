//! Simulates wrong corridor solvers. Each tries placements or counts sight lines, with one mutation.

mod counting;
mod mutation;
mod named;
mod placing;
mod varied;
mod watching;

use super::grid::OBSTACLES;
use super::sight::{Sight, has_neighbours};
use super::{Corridor, answer};
use crate::model::Output;

pub use mutation::Mutation;
pub use named::NAMED;
pub use varied::varied;

pub fn solve(corridor: &Corridor, mutation: Mutation) -> Output {
    let nobody_seen = || Sight::of(corridor).lines().is_empty() && !has_neighbours(corridor);
    match mutation {
        Mutation::Capacity(who, capacity) => {
            assert!(who.cells(corridor).count_ones() <= capacity, "index out of bounds")
        }
        Mutation::ArraySide(side) => assert!(corridor.side <= side, "index out of bounds"),
        Mutation::SilentWhenUnseen if nobody_seen() => return Output::Word(""),
        Mutation::CrashesWhenUnseen => assert!(!nobody_seen(), "the list of sight lines is empty"),
        Mutation::NeedsSpareCell if corridor.empty().count_ones() == OBSTACLES => return answer(false),
        _ => {}
    }
    let can_hide = match mutation {
        Mutation::Counts(count) => counting::can_hide(corridor, count),
        Mutation::OnlyFirst(.., symmetry) => placing::can_hide(&corridor.mirrored(symmetry), mutation),
        _ => placing::can_hide(corridor, mutation),
    };
    match mutation {
        Mutation::YesSpelled(word) if can_hide => Output::Word(word),
        _ => answer(can_hide),
    }
}
