//! Generates corridors with hardly an empty cell: the teachers stand together, and students fill the rest.

use crate::builtin::Draw;
use crate::builtin::corridor::Corridor;
use crate::builtin::corridor::grid::{Cells, MAX_STUDENTS, MAX_TEACHERS, OBSTACLES, beside};
use crate::builtin::corridor::sight::has_neighbours;
use crate::support::random::Random;

/// Places a connected group of teachers, and a student on every cell that is not beside one of them.
fn huddle(random: &mut Random, side: usize) -> Corridor {
    let mut corridor = Corridor::vacant(side);
    let first_choices = if random.percent(60) { corridor.corners() } else { corridor.all() };
    corridor.teachers = random.pick_bit(first_choices);
    for _ in 0..random.below(MAX_TEACHERS as usize) {
        corridor.teachers |= random.pick_bit(beside(corridor.teachers) & corridor.empty());
    }
    corridor.students = corridor.empty() & !beside(corridor.teachers);
    corridor
}

/// Adds or removes students until `count` cells are empty. Students on `preferred` cells are removed first.
fn leave_empty(random: &mut Random, mut corridor: Corridor, count: u32, preferred: Cells) -> Corridor {
    while corridor.empty().count_ones() > count {
        corridor.students |= random.pick_bit(corridor.empty());
    }
    while corridor.empty().count_ones() < count {
        let leaving = Some(corridor.students & preferred).filter(|&cells| cells != 0);
        corridor.students ^= random.pick_bit(leaving.unwrap_or(corridor.students));
    }
    corridor
}

/// Generates packed corridors, with as many empty cells as `empty_count` says, until one is valid and `suits`.
fn packed(draw: &mut Draw, empty_count: fn(&Corridor) -> u32, suits: impl Fn(&Corridor) -> bool) -> Corridor {
    loop {
        let huddle = huddle(&mut draw.random, draw.max_size);
        let corridor = leave_empty(&mut draw.random, huddle, empty_count(&huddle), huddle.corners());
        if corridor.is_valid() && suits(&corridor) {
            return corridor;
        }
    }
}

/// Generates a YES corridor with three empty cells, one of them in a corner. At N = 6 no corner is required, since
/// separating the teachers from the students takes all three cells.
pub fn corner(draw: &mut Draw) -> Corridor {
    let has_room = draw.max_size < 6;
    let has_corner = |corridor: &Corridor| corridor.empty() & corridor.corners() != 0;
    packed(draw, |_| OBSTACLES, |corridor| !has_neighbours(corridor) && (!has_room || has_corner(corridor)))
}

pub fn three_empty(draw: &mut Draw) -> Corridor {
    let wants_yes = draw.random.percent(50);
    packed(draw, |_| OBSTACLES, |corridor| has_neighbours(corridor) != wants_yes)
}

pub fn crowd(draw: &mut Draw) -> Corridor {
    let wants_apart = draw.random.percent(60);
    let room = |huddle: &Corridor| (huddle.all() ^ huddle.teachers).count_ones() - MAX_STUDENTS;
    packed(draw, room, |corridor| has_neighbours(corridor) != wants_apart)
}
