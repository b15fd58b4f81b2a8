//! Finds the sight lines from teachers to students, and the obstacles that block them.

use super::Corridor;
use super::grid::{Cells, Direction, MAX_TEACHERS, beside, each};

/// Whether a teacher stands right beside a student, where no obstacle fits between them.
pub fn has_neighbours(corridor: &Corridor) -> bool {
    beside(corridor.teachers) & corridor.students != 0
}

/// Returns the empty cells between `teacher` and the next person in a direction, or no cells unless that is a student.
pub fn line_from(corridor: &Corridor, teacher: Cells, direction: Direction) -> Cells {
    let empty = corridor.empty();
    let mut line = direction.step(teacher) & empty;
    for _ in 0..3 {
        line |= direction.step(line) & empty;
    }
    if direction.step(line) & corridor.students != 0 { line } else { 0 }
}

/// Holds every sight line that has room for an obstacle. A cell lies on at most two, one along its row and one along
/// its column.
pub struct Sight {
    lines: [Cells; 4 * MAX_TEACHERS as usize + 1],
    count: usize,
    /// The cells where two lines cross.
    pub crossings: Cells,
    /// The cells that lie on any sight line.
    pub watched: Cells,
}

impl Sight {
    const EMPTY: Self = Self { lines: [0; _], count: 0, crossings: 0, watched: 0 };

    pub fn of(corridor: &Corridor) -> Self {
        let mut sight = Self::EMPTY;
        for teacher in each(corridor.teachers) {
            for direction in Direction::ALL {
                sight.add(line_from(corridor, teacher, direction));
            }
        }
        sight
    }

    /// Adds a sight line, unless it has no cells.
    fn add(&mut self, line: Cells) {
        self.lines[self.count] = line;
        self.count += usize::from(line != 0);
        self.crossings |= self.watched & line;
        self.watched |= line;
    }

    pub fn lines(&self) -> &[Cells] {
        &self.lines[..self.count]
    }

    /// Returns these sight lines without one, as a solver that overlooks it would see them.
    pub fn without(&self, overlooked: Cells) -> Self {
        let mut sight = Self::EMPTY;
        self.lines().iter().for_each(|&line| sight.add(if line == overlooked { 0 } else { line }));
        sight
    }

    pub fn is_blocked_by(&self, obstacles: Cells) -> bool {
        self.lines().iter().all(|line| line & obstacles != 0)
    }

    /// Finds at most `count` cells that together block every line, or returns `None` if there are none.
    pub fn block_with(&self, count: u32) -> Option<Cells> {
        self.block_rest(0, count)
    }

    /// Adds at most `spare` obstacles to `placed`, so that every line is blocked.
    pub fn block_rest(&self, placed: Cells, spare: u32) -> Option<Cells> {
        let mut open = self.lines().iter().filter(|&line| line & placed == 0);
        let Some(&line) = open.next() else {
            return Some(placed);
        };
        if 1 + open.count() as u32 > 2 * spare {
            return None;
        }
        // Only the line's crossings are tried if it has any, since a crossing blocks all that another of its cells
        // would.
        let choices = match line & self.crossings {
            0 => line & line.wrapping_neg(),
            crossings => crossings,
        };
        each(choices).find_map(|cell| self.block_rest(placed | cell, spare - 1))
    }

    /// Returns a smallest set of cells that blocks every line.
    pub fn fewest_obstacles(&self) -> Cells {
        let least = (self.count as u32).saturating_sub(self.crossings.count_ones());
        (least..).find_map(|count| self.block_with(count)).unwrap_or(self.watched)
    }

    pub fn need(&self) -> u32 {
        self.fewest_obstacles().count_ones()
    }

    /// Whether three obstacles are needed, and only one set of three cells works.
    pub fn has_one_placement(&self) -> bool {
        let obstacles = self.fewest_obstacles();
        let is_forced = |obstacle: Cells| {
            let mut others = each(self.watched & !obstacles);
            !others.any(|other| self.is_blocked_by(obstacles ^ obstacle | other))
        };
        // Moving one obstacle is not the only way to get another triple: where lines cross in a cycle, several can move
        // to other crossings at once.
        obstacles.count_ones() == 3
            && each(obstacles).all(is_forced)
            && each(self.crossings & !obstacles).all(|other| self.block_rest(other, 2).is_none())
    }

    /// Whether three obstacles are enough, but not if a greedy solver puts the first on the wrong crossing.
    pub fn traps_greedy(&self) -> bool {
        self.block_with(3).is_some() && each(self.crossings).any(|first| self.block_rest(first, 2).is_none())
    }

    /// Whether the lines cross in a cycle. They do if any crossing is left after repeatedly removing the lines that
    /// have only one.
    pub fn has_cycle(&self) -> bool {
        let mut crossings = self.crossings;
        while let Some(loose) = self.lines().iter().find(|&line| (line & crossings).count_ones() == 1) {
            crossings &= !loose;
        }
        crossings != 0
    }

    /// Whether two crossing lines each cross another, which makes a chain of four.
    pub fn has_chain(&self) -> bool {
        let links = self.lines().iter().filter(|&line| (line & self.crossings).count_ones() >= 2);
        links.clone().any(|a| links.clone().any(|b| a != b && a & b != 0))
    }
}
