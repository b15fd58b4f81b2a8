//! Defines the families of generated corridors. Each is built from the sight lines that it should have, and its side is
//! always the size cap.

mod lines;
mod packed;
#[cfg(test)]
mod tests;

use super::Corridor;
use super::grid::{MAX_STUDENTS, MAX_TEACHERS, OBSTACLES, beside};
use super::sight::Sight;
use crate::builtin::{Draw, Family, Mix};
use lines::{grow, with_bystanders};

#[rustfmt::skip]
pub const FAMILIES: &[Family<Corridor>] = &[
    Family::samples(5),
    Family::new("needs-0", 4, 3, |draw| needing(draw, 0), "no teacher sees a student"),
    Family::new("needs-1", 4, 3, |draw| needing(draw, 1), "one obstacle is enough"),
    Family::new("needs-2", 4, 3, |draw| needing(draw, 2), "two obstacles are needed"),
    Family::new("needs-3", 11, 3, |draw| needing(draw, 3), "all three obstacles are needed"),
    Family::new("needs-4", 22, 3, |draw| needing(draw, 4), "one obstacle too few"),
    Family::new("needs-more", 2, 5, |draw| needing(draw, 5), "five obstacles would be needed"),
    Family::new("chain", 5, 5, |draw| tangled(draw, |sight| sight.has_chain() && sight.need() == 4), "four lines cross in a chain, and four obstacles are needed"),
    Family::new("cycle", 3, 5, |draw| tangled(draw, |sight| sight.has_cycle() && sight.need() >= 3), "lines cross in a ring, and three or four obstacles are needed"),
    Family::new("greedy-trap", 5, 5, |draw| tangled(draw, Sight::traps_greedy), "YES, but not after taking the wrong crossing"),
    Family::new("six-lines", 2, 5, six_lines, "six lines, and each obstacle must block two"),
    Family::new("one-placement", 12, 3, one_placement, "only one triple of cells works"),
    Family::new("corner", 5, 3, packed::corner, "YES, with exactly three empty cells, and one in a corner where the size allows"),
    Family::new("three-empty", 4, 3, packed::three_empty, "exactly three empty cells"),
    Family::new("crowd", 3, 6, packed::crowd, "30 students"),
    Family::new("neighbours", 8, 3, neighbours, "a teacher beside a student is the only reason for NO"),
    Family::new("pair", 1, 3, pair, "a teacher beside a student, and nobody else: NO, with the most triples to try"),
    Family::new("five-teachers", 6, 4, five_teachers, "five teachers, and three or four obstacles needed"),
    Family::new("symmetries", 2, 5, symmetries, "a hard corridor, turned and mirrored in all 8 ways at consecutive indices"),
    Family::new("uniform", 1, 3, uniform, "the numbers and places of people uniformly at random; a baseline"),
];

#[rustfmt::skip]
pub const MIX: Mix = Mix {
    version: 1,
    opening: &[
        ("needs-0", 3), ("needs-1", 3), ("needs-2", 3), ("needs-3", 3), ("needs-4", 3),
        ("neighbours", 3), ("corner", 3), ("three-empty", 3), ("one-placement", 4), ("needs-4", 4),
        ("needs-4", 6), ("neighbours", 6), ("crowd", 6), ("crowd", 6), ("five-teachers", 6),
        ("greedy-trap", 6), ("chain", 6), ("cycle", 6), ("six-lines", 6), ("one-placement", 6),
    ],
    sizes: &[(3, 10), (4, 29), (5, 27), (6, 34)],
};

fn needing(draw: &mut Draw, need: u32) -> Corridor {
    let crossing_chance = draw.random.pick(&[0, 30, 70]);
    with_bystanders(grow(draw, need, crossing_chance, |sight| sight.need() == need), &mut draw.random)
}

fn tangled(draw: &mut Draw, is_done: fn(&Sight) -> bool) -> Corridor {
    with_bystanders(lines::weave(draw, is_done), &mut draw.random)
}

fn six_lines(draw: &mut Draw) -> Corridor {
    with_bystanders(grow(draw, OBSTACLES, 100, |sight| sight.lines().len() == 6), &mut draw.random)
}

fn one_placement(draw: &mut Draw) -> Corridor {
    with_bystanders(lines::pin_three_cells(draw), &mut draw.random)
}

fn pair(draw: &mut Draw) -> Corridor {
    let mut corridor = Corridor::vacant(draw.max_size);
    corridor.teachers = draw.random.pick_bit(corridor.all());
    corridor.students = draw.random.pick_bit(beside(corridor.teachers) & corridor.all());
    corridor
}

fn neighbours(draw: &mut Draw) -> Corridor {
    loop {
        let need = draw.random.pick(&[0, 0, 1, 2, OBSTACLES]);
        let mut corridor = needing(draw, need);
        let empty = corridor.empty();
        let (newcomers, others) = if draw.random.percent(50) {
            (&mut corridor.students, corridor.teachers)
        } else {
            (&mut corridor.teachers, corridor.students)
        };
        let place = draw.random.pick_bit(beside(others) & empty);
        *newcomers |= place;
        if place != 0 && corridor.is_valid() && Sight::of(&corridor).need() <= OBSTACLES {
            return corridor;
        }
    }
}

fn five_teachers(draw: &mut Draw) -> Corridor {
    let need = draw.random.pick(&[3, 4, 4]);
    loop {
        let mut corridor = grow(draw, need, 30, |sight| sight.need() == need);
        for _ in 0..12 {
            let place = draw.random.pick_bit(corridor.empty() & !beside(corridor.students));
            let joined = Corridor { teachers: corridor.teachers | place, ..corridor };
            if joined.is_valid() && Sight::of(&joined).need() == need {
                corridor = joined;
            }
            if corridor.teachers.count_ones() == MAX_TEACHERS {
                return corridor;
            }
        }
    }
}

/// Generates a hard corridor in all 8 orientations, since a solver that scans in one order may be right on a corridor
/// and wrong on its mirror image.
fn symmetries(draw: &mut Draw) -> Corridor {
    let symmetry = draw.share_among(8);
    let corridor = match draw.random.below(4) {
        0 => tangled(draw, Sight::traps_greedy),
        1 => tangled(draw, |sight| sight.need() == OBSTACLES + 1),
        _ => one_placement(draw),
    };
    corridor.mirrored(symmetry)
}

fn uniform(draw: &mut Draw) -> Corridor {
    let mut corridor = Corridor::vacant(draw.max_size);
    let random = &mut draw.random;
    for _ in 0..random.between(1, MAX_TEACHERS as usize) {
        corridor.teachers |= random.pick_bit(corridor.empty());
    }
    let room = corridor.empty().count_ones() - OBSTACLES;
    for _ in 0..random.between(1, room.min(MAX_STUDENTS) as usize) {
        corridor.students |= random.pick_bit(corridor.empty());
    }
    corridor
}
