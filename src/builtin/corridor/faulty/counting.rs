//! Simulates the faulty solvers that count sight lines and do not try placements of obstacles.

use super::mutation::{Count, Greed, Who};
use crate::builtin::corridor::Corridor;
use crate::builtin::corridor::grid::{Cells, Direction, OBSTACLES, beside, each, position};
use crate::builtin::corridor::sight::{Sight, has_neighbours, line_from};

pub fn can_hide(corridor: &Corridor, count: Count) -> bool {
    let sight = Sight::of(corridor);
    let lines = sight.lines().len();
    let obstacles = OBSTACLES as usize;
    let seems_possible = match count {
        Count::Lines => lines <= obstacles,
        Count::LinesBeforeNeighbours if lines <= obstacles => return true,
        Count::LinesBeforeNeighbours => sight.need() <= OBSTACLES,
        Count::LinesLessCrossings => lines <= obstacles + sight.crossings.count_ones() as usize,
        Count::CreditsAtMost(most) => lines <= obstacles + most && sight.need() <= OBSTACLES,
        Count::HalvesCrossedLines => {
            lines <= obstacles + sight.lines().iter().filter(|&line| line & sight.crossings != 0).count() / 2
        }
        Count::Groups => groups(&sight) <= obstacles,
        Count::RowsAndColumns => rows_and_columns(corridor) <= OBSTACLES,
        Count::Cells(most) => sight.watched.count_ones() <= most,
        Count::NeedsAtLeast(least) => (least..=OBSTACLES).contains(&sight.need()),
        Count::AtMostLines(most) => lines <= most && sight.need() <= OBSTACLES,
        Count::Watching(who) => people_on_lines(corridor, who) <= obstacles,
        Count::Greedy(greed, symmetry) => greedy_need(&corridor.mirrored(symmetry), greed) <= obstacles,
    };
    seems_possible && !has_neighbours(corridor)
}

fn people_on_lines(corridor: &Corridor, who: Who) -> usize {
    let view = match who {
        Who::Students => Corridor { teachers: corridor.students, students: corridor.teachers, ..*corridor },
        _ => *corridor,
    };
    let has_line = |&person: &Cells| Direction::ALL.iter().any(|&way| line_from(&view, person, way) != 0);
    each(view.teachers).filter(has_line).count()
}

fn groups(sight: &Sight) -> usize {
    let mut groups: Vec<Cells> = Vec::new();
    for &line in sight.lines() {
        let joined = groups.extract_if(.., |group| *group & line != 0).fold(line, |joined, group| joined | group);
        groups.push(joined);
    }
    groups.len()
}

fn rows_and_columns(corridor: &Corridor) -> u32 {
    let mut used: u32 = 0;
    for teacher in each(corridor.teachers) {
        let (row, column) = position(teacher);
        for direction in Direction::ALL.into_iter().filter(|&way| line_from(corridor, teacher, way) != 0) {
            used |= if direction.is_along_row() { 1 << row } else { 256 << column };
        }
    }
    used.count_ones()
}

fn greedy_need(corridor: &Corridor, greed: Greed) -> usize {
    let sight = Sight::of(corridor);
    let mut placed: Cells = if greed == Greed::EveryCrossing { sight.crossings } else { 0 };
    loop {
        let open = sight.lines().iter().filter(|&line| line & placed == 0);
        let Some(&first) = open.clone().next() else {
            return placed.count_ones() as usize;
        };
        let (once, twice) = open.fold((0, 0), |(once, twice): (Cells, Cells), line| (once | line, twice | once & line));
        let preferred = match greed {
            Greed::MostLines | Greed::EveryCrossing => twice,
            Greed::StaleCounts => sight.crossings & once,
            Greed::LineByLine => twice & first,
            Greed::Beside(who) => beside(who.cells(corridor)) & first,
        };
        placed |= each(preferred).chain(each(first)).next().unwrap_or(first);
    }
}
