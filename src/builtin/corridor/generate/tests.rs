//! Tests that each corridor family does what its description says, by counting placements with brute force.

use std::collections::HashSet;

use super::FAMILIES;
use crate::builtin::corridor::Corridor;
use crate::builtin::corridor::grid::{Cells, Direction, MAX_SIDE, each};
use crate::builtin::corridor::sight::{Sight, has_neighbours, line_from};
use crate::builtin::tests::typed_cases;

fn assert_all(name: &'static str, holds: impl Fn(&Corridor, &Sight) -> bool) {
    let family = FAMILIES.iter().find(|family| family.name == name).unwrap();
    for side in family.min_size..=MAX_SIDE {
        for corridor in typed_cases::<Corridor>(name, side, 60) {
            assert!(corridor.side == side && holds(&corridor, &Sight::of(&corridor)), "{name}: {corridor:?}");
        }
    }
}

/// Counts the ways to hide every student with `count` more obstacles, taken from `cells`.
fn ways(corridor: &Corridor, cells: Cells, placed: Cells, count: u32) -> usize {
    if count > 0 {
        return each(cells).map(|next| ways(corridor, cells & (next - 1), placed | next, count - 1)).sum();
    }
    let seen = |way: Direction| {
        (0..corridor.side).fold(0, |seen, _| way.step(seen | corridor.teachers) & corridor.all() & !placed)
    };
    usize::from(Direction::ALL.into_iter().all(|way| seen(way) & corridor.students == 0))
}

fn need(corridor: &Corridor) -> Option<u32> {
    (0..=5).find(|&count| ways(corridor, Sight::of(corridor).watched, 0, count) > 0)
}

fn triples(corridor: &Corridor) -> usize {
    ways(corridor, corridor.empty(), 0, 3)
}

#[test]
fn corridors_need_the_obstacles_that_their_family_says() {
    for (count, name) in (0..).zip(["needs-0", "needs-1", "needs-2", "needs-3", "needs-4", "needs-more"]) {
        assert_all(name, |corridor, sight| need(corridor) == Some(count) && sight.need() == count);
    }
    assert_all("chain", |corridor, sight| need(corridor) == Some(4) && sight.crossings.count_ones() >= 3);
    assert_all("cycle", |corridor, sight| matches!(need(corridor), Some(3 | 4)) && sight.crossings.count_ones() >= 4);
    assert_all("six-lines", |corridor, sight| need(corridor) == Some(3) && sight.lines().len() == 6);
    assert_all("greedy-trap", |corridor, sight| {
        triples(corridor) > 0 && each(sight.crossings).any(|first| ways(corridor, corridor.empty(), first, 2) == 0)
    });
    assert_all("one-placement", |corridor, _| triples(corridor) == 1);
    assert_all("five-teachers", |corridor, _| {
        corridor.teachers.count_ones() == 5 && matches!(need(corridor), Some(3 | 4))
    });
    assert_all("neighbours", |corridor, sight| has_neighbours(corridor) && sight.need() <= 3);
}

#[test]
fn packed_corridors_are_at_the_bounds() {
    assert_all("three-empty", |corridor, _| corridor.empty().count_ones() == 3);
    assert_all("pair", |corridor, _| corridor.people().count_ones() == 2 && has_neighbours(corridor));
    assert_all("crowd", |corridor, _| corridor.students.count_ones() == 30);
    assert_all("corner", |corridor, _| corridor.empty().count_ones() == 3 && triples(corridor) == 1);
}

#[test]
fn one_placement_is_recognised_exactly() {
    for name in ["needs-3", "cycle", "six-lines", "greedy-trap"] {
        assert_all(name, |corridor, sight| sight.has_one_placement() == (triples(corridor) == 1));
    }
}

/// At N = 6 the corners are exempt, since all three empty cells are needed to separate the teachers from the students.
#[test]
fn the_only_placement_falls_on_every_cell() {
    for side in 3..=MAX_SIDE {
        let pinned = typed_cases::<Corridor>("one-placement", side, 300).map(|one| Sight::of(&one).fewest_obstacles());
        let packed = typed_cases::<Corridor>("corner", side, 100).map(|one| one.empty() & one.corners());
        let vacant = Corridor::vacant(side);
        let missed = pinned.chain(packed).fold(vacant.all(), |missed, cells| missed & !cells);
        assert_eq!(missed, if side == MAX_SIDE { vacant.corners() } else { 0 }, "N = {side}");
    }
}

#[test]
fn lines_have_every_length_in_every_direction() {
    let mut kinds: HashSet<(usize, u32)> = HashSet::new();
    for corridor in typed_cases::<Corridor>("needs-4", MAX_SIDE, 200) {
        for (teacher, way) in each(corridor.teachers).flat_map(|teacher| Direction::ALL.map(|way| (teacher, way))) {
            kinds.insert((way as usize, line_from(&corridor, teacher, way).count_ones()));
        }
    }
    assert_eq!(kinds.len(), 4 * 5);
}

#[test]
fn symmetries_come_in_runs_of_eight() {
    let corridors: Vec<Corridor> = typed_cases("symmetries", MAX_SIDE, 80).collect();
    for run in corridors.chunks(8) {
        assert!(run.iter().enumerate().all(|(symmetry, corridor)| *corridor == run[0].mirrored(symmetry)));
    }
    assert_ne!(corridors[0], corridors[8]);
}
