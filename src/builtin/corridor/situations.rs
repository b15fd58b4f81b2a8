//! Lists the situations and constraint bounds that corridor tests should reach.

use super::Corridor;
use super::grid::{Cells, Direction, MAX_STUDENTS, MAX_TEACHERS, OBSTACLES, each};
use super::sight::{Sight, has_neighbours, line_from};

#[rustfmt::skip]
pub fn of(corridor: &Corridor) -> Vec<(&'static str, bool)> {
    let sight = Sight::of(corridor);
    let (need, apart) = (sight.need(), !has_neighbours(corridor));
    let yes = apart && need <= OBSTACLES;
    // A near miss needs exactly four obstacles, so a solver that overlooks one line may answer YES for NO.
    let near_miss = apart && need == OBSTACLES + 1;
    let three_empty = corridor.empty().count_ones() == OBSTACLES;
    let one_placement = yes && sight.has_one_placement();
    let looks = |direction: Direction| {
        near_miss && each(corridor.teachers).any(|from| line_from(corridor, from, direction) != 0)
    };
    let has_length = |cells: u32| near_miss && sight.lines().iter().any(|line| line.count_ones() == cells);
    let rim: Cells = Direction::ALL.iter().fold(0, |rim, &side| rim | corridor.edge(side));
    let (teachers, students) = (corridor.teachers.count_ones(), corridor.students.count_ones());
    vec![
        ("N = 3, YES", corridor.side == 3 && yes),
        ("N = 3, NO", corridor.side == 3 && !yes),
        ("N = 6, YES", corridor.side == 6 && yes),
        ("N = 6, NO", corridor.side == 6 && !yes),
        ("needs 0 obstacles", apart && need == 0),
        ("needs 1 obstacle", apart && need == 1),
        ("needs 2 obstacles", apart && need == 2),
        ("needs 3 obstacles", apart && need == 3),
        ("needs 4 obstacles", near_miss),
        ("needs 5 obstacles or more", apart && need >= 5),
        ("NO only because a teacher is beside a student", !apart && need <= OBSTACLES),
        ("YES only because lines cross", yes && sight.lines().len() > 3),
        ("6 lines, blocked in pairs", yes && sight.lines().len() == 6),
        ("lines cross in a chain", apart && sight.has_chain()),
        ("lines cross in a cycle", apart && sight.has_cycle()),
        ("a greedy choice fails", yes && sight.traps_greedy()),
        ("one placement only", one_placement),
        ("one placement only, on an edge", one_placement && sight.fewest_obstacles() & rim != 0),
        ("one placement only, in a corner", yes && three_empty && corridor.empty() & corridor.corners() != 0),
        ("needs 4, with a line up", looks(Direction::Up)),
        ("needs 4, with a line down", looks(Direction::Down)),
        ("needs 4, with a line left", looks(Direction::Left)),
        ("needs 4, with a line right", looks(Direction::Right)),
        ("needs 4, with a line of 1 cell", has_length(1)),
        ("needs 4, with a line of 4 cells", has_length(4)),
        ("needs 4, with a line along an edge", near_miss && sight.watched & rim != 0),
        ("exactly 3 empty cells, YES", three_empty && yes),
        ("exactly 3 empty cells, NO", three_empty && !yes),
        ("1 teacher and 1 student", teachers == 1 && students == 1),
        ("5 teachers, YES", teachers == MAX_TEACHERS && yes),
        ("5 teachers, NO", teachers == MAX_TEACHERS && !yes),
        ("30 students, YES", students == MAX_STUDENTS && yes),
        ("30 students, NO", students == MAX_STUDENTS && !yes),
        ("NO, with 34 empty cells", !yes && corridor.empty().count_ones() == 34),
        ("NO, with 5 teachers and 27 empty cells or more", !yes && teachers == MAX_TEACHERS && corridor.empty().count_ones() >= 27),
    ]
}
