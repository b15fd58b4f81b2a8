//! Works out what a faulty solver believes that the teachers see.

use super::mutation::{Mutation, Who};
use crate::builtin::corridor::Corridor;
use crate::builtin::corridor::grid::{Cells, Direction, cell, each, position};

/// Returns the teachers or the students that the solver knows of, since some mutations overlook people.
pub fn listed(corridor: &Corridor, mutation: Mutation, who: Who) -> Cells {
    let people = who.cells(corridor);
    match mutation {
        Mutation::OnlyFirst(limited, count, _) if limited == who => each(people).take(count).sum(),
        Mutation::Overlooks(limited, row, column) if limited == who => people & !cell(row, column),
        Mutation::OnePerLine(limited, direction) if limited == who => people & !corridor.beyond(people, direction),
        _ => people,
    }
}

/// For each student whom one of `teachers` sees, returns the cells on which an obstacle would prevent that. The two
/// people's own cells count, for a solver that puts obstacles on people.
pub fn sightings(corridor: &Corridor, mutation: Mutation, teachers: Cells) -> Vec<Cells> {
    let students = listed(corridor, mutation, Who::Students);
    let mut sightings: Vec<Cells> = Vec::with_capacity(16);
    let mut directions = Direction::ALL;
    if let Mutation::ObstacleEndsAllLooking(first) | Mutation::EdgeEndsAllLooking(first) = mutation {
        directions.rotate_left(first as usize);
    }
    for teacher in each(teachers) {
        let mut remedies = teacher;
        for direction in directions {
            if matches!(mutation, Mutation::EdgeEndsAllLooking(_)) && teacher & corridor.edge(direction) != 0 {
                break;
            }
            if !matches!(mutation, Mutation::ObstacleEndsAllLooking(_)) {
                remedies = teacher;
            }
            let mut here = teacher;
            let skips_nearest = matches!(mutation, Mutation::SkipsNearestCell(way) if covers(way, direction));
            let misses_obstacle_at = |distance: usize| match mutation {
                Mutation::SeesThroughObstacles(way) => way == direction,
                Mutation::MissesObstacleAt(way, missed) => (way, missed) == (direction, distance),
                _ => false,
            };
            for distance in 1..=range(corridor, mutation, teacher, direction) {
                here = step(corridor, mutation, here, direction);
                if here == 0 {
                    break;
                }
                remedies |= if misses_obstacle_at(distance) { 0 } else { here };
                if here & students != 0 && !(skips_nearest && distance == 1) {
                    sightings.push(remedies);
                }
            }
        }
        if matches!(mutation, Mutation::SeesDiagonally)
            && students & (teacher << 7 | teacher << 9 | teacher >> 7 | teacher >> 9) != 0
        {
            sightings.push(teacher);
        }
    }
    sightings
}

fn covers(way: Option<Direction>, direction: Direction) -> bool {
    way.is_none_or(|way| way == direction)
}

fn range(corridor: &Corridor, mutation: Mutation, teacher: Cells, direction: Direction) -> usize {
    let (row, column) = position(teacher);
    let line = if direction.is_along_row() { row } else { column };
    match mutation {
        Mutation::Range(way, range) if covers(way, direction) => range,
        Mutation::Blind(way) if way == direction => 0,
        Mutation::BlindAlong(way, lane) if (way, lane) == (direction, line) => 0,
        _ => corridor.side - 1,
    }
}

/// Returns the next cell in a direction, or 0 once the solver believes that it has left the grid.
fn step(corridor: &Corridor, mutation: Mutation, from: Cells, direction: Direction) -> Cells {
    match (direction.step(from) & corridor.all(), mutation) {
        (0, Mutation::SightWraps) if matches!(direction, Direction::Up | Direction::Left) => {
            (1..corridor.side).fold(from, |cell, _| direction.opposite().step(cell))
        }
        (next, Mutation::BlindOnEdge(edge)) => next & !corridor.edge(edge),
        (next, _) => next,
    }
}
