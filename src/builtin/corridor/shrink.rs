//! Shrinks a failing corridor by simple edits. An edit that breaks a constraint is dropped without being run.

use super::Corridor;
use super::grid::{Cells, Direction, MIN_SIDE, each};
use crate::builtin::Shrinker;
use crate::model::Stop;

type Edit = fn(Corridor) -> Vec<Corridor>;

pub fn simplify(shrinker: &mut Shrinker<'_, Corridor>) -> Result<(), Stop> {
    let edits: [Edit; 6] = [without_halves, without_row_and_column, without_one, without_two, slid, mirrored];
    for edit in edits {
        while shrinker.attempt_any(edit(shrinker.best()).into_iter().filter(Corridor::is_valid))? {}
    }
    Ok(())
}

fn without(corridor: Corridor, cells: Cells) -> Corridor {
    Corridor { teachers: corridor.teachers & !cells, students: corridor.students & !cells, ..corridor }
}

fn without_halves(corridor: Corridor) -> Vec<Corridor> {
    let half = corridor.students.count_ones() as usize / 2;
    let first_half: Cells = each(corridor.students).take(half).sum();
    vec![without(corridor, first_half), without(corridor, corridor.students ^ first_half)]
}

fn without_row_and_column(corridor: Corridor) -> Vec<Corridor> {
    let side = corridor.side;
    if side == MIN_SIDE {
        return Vec::new();
    }
    let close_up = |index: usize, gap: usize| (index != gap).then(|| index - usize::from(index > gap));
    (0..side * side)
        .rev()
        .map(|gap| corridor.moved(side - 1, |row, column| close_up(row, gap / side).zip(close_up(column, gap % side))))
        .collect()
}

fn without_one(corridor: Corridor) -> Vec<Corridor> {
    each(corridor.people()).map(|person| without(corridor, person)).collect()
}

/// Removes a teacher and a student together, since each may matter only because of the other.
fn without_two(corridor: Corridor) -> Vec<Corridor> {
    let with_a_student = |teacher: Cells| each(corridor.students).map(move |student| teacher | student);
    each(corridor.teachers).flat_map(with_a_student).map(|pair| without(corridor, pair)).collect()
}

/// Moves each person one cell up or left, which frees the last row and column for deletion.
fn slid(corridor: Corridor) -> Vec<Corridor> {
    let slide = |person: Cells, direction: Direction| {
        let target = direction.step(person) & corridor.empty();
        let moved = |people: Cells| if people & person != 0 { people ^ person | target } else { people };
        let (teachers, students) = (moved(corridor.teachers), moved(corridor.students));
        (target != 0).then_some(Corridor { teachers, students, ..corridor })
    };
    let slides =
        each(corridor.people()).flat_map(|person| [slide(person, Direction::Up), slide(person, Direction::Left)]);
    slides.flatten().collect()
}

fn mirrored(corridor: Corridor) -> Vec<Corridor> {
    (1..8).map(|symmetry| corridor.mirrored(symmetry)).collect()
}
