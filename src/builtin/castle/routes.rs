//! Finds the routes through a castle by breadth-first search from the start.

use super::Castle;
use super::grid::{Cell, START};

/// The hours that each way to the goal takes, where it exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Routes {
    /// The length of the shortest route that breaks no wall.
    pub plain: Option<usize>,
    /// The length of the shortest route that fetches the sword and then goes straight to the goal.
    pub by_sword: Option<usize>,
}

impl Routes {
    pub fn of(castle: &Castle) -> Self {
        if castle.rows <= 8 && castle.columns <= 8 {
            Self::in_one_word(castle)
        } else {
            Distances::of(castle).routes(castle)
        }
    }

    pub fn quickest(self) -> Option<usize> {
        self.plain.into_iter().chain(self.by_sword).min()
    }

    /// Searches a grid of at most 8×8 as one 64-bit word with a byte for each row, so that the whole frontier moves at
    /// once.
    fn in_one_word(castle: &Castle) -> Self {
        const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
        const LAST_COLUMN: u64 = FIRST_COLUMN << 7;
        let bit = |(row, column): Cell| -> u64 { 1 << (8 * row + column) };
        let full_row: u64 = (1 << castle.columns) - 1;
        let rows = castle.walls.iter().rev();
        let mut unseen = rows.fold(0, |word: u64, &walls| word << 8 | !walls as u64 & full_row);
        let (goal, sword) = (bit(castle.goal()), bit(castle.sword));
        let mut frontier = bit(START);
        // A cell's distance is the number of rounds in which it stays unseen, which can be counted without a branch.
        let (mut to_goal, mut to_sword): (usize, usize) = (0, 0);
        while frontier != 0 {
            unseen &= !frontier;
            to_goal += usize::from(unseen & goal != 0);
            to_sword += usize::from(unseen & sword != 0);
            let sideways = (frontier << 1 & !FIRST_COLUMN) | (frontier >> 1 & !LAST_COLUMN);
            frontier = (sideways | frontier << 8 | frontier >> 8) & unseen;
        }
        Self {
            plain: (unseen & goal == 0).then_some(to_goal),
            by_sword: (unseen & sword == 0).then(|| to_sword + castle.straight_to_goal(castle.sword)),
        }
    }
}

/// The hours that it takes from the start to every cell, without the sword.
pub struct Distances {
    /// The hours for each cell, row by row. The grid has a border of walls, so that no step needs a bounds check.
    hours: Vec<u16>,
    stride: usize,
}

const UNSEEN: u16 = u16::MAX;
const WALL: u16 = u16::MAX - 1;

/// This table expands each byte of a row's wall mask into eight cells of `WALL` or `UNSEEN`.
const SPREAD: [[u16; 8]; 256] = {
    let mut table = [[UNSEEN; 8]; 256];
    let mut entry: usize = 0;
    while entry < 256 * 8 {
        if (entry / 8) >> (entry % 8) & 1 == 1 {
            table[entry / 8][entry % 8] = WALL;
        }
        entry += 1;
    }
    table
};

impl Distances {
    pub fn of(castle: &Castle) -> Self {
        let stride = (castle.columns + 1).next_multiple_of(8);
        let mut hours = vec![WALL; stride * (castle.rows + 2)];
        for (line, &walls) in hours[stride..].chunks_exact_mut(stride).zip(&castle.walls) {
            let bytes = (walls | !castle.full_row()).to_le_bytes();
            for (cells, byte) in line.chunks_exact_mut(8).zip(bytes) {
                cells.copy_from_slice(&SPREAD[usize::from(byte)]);
            }
        }
        let mut queue: Vec<u16> = vec![0; castle.rows * castle.columns + 1];
        let (mut head, mut tail): (usize, usize) = (0, 1);
        queue[0] = stride as u16;
        hours[stride] = 0;
        while head < tail {
            let index = usize::from(queue[head]);
            head += 1;
            let next_hour = hours[index] + 1;
            for next in [index - stride, index - 1, index + 1, index + stride] {
                if hours[next] == UNSEEN {
                    hours[next] = next_hour;
                    queue[tail] = next as u16;
                    tail += 1;
                }
            }
        }
        Self { hours, stride }
    }

    pub fn to(&self, (row, column): Cell) -> Option<usize> {
        let hours = self.hours[(row + 1) * self.stride + column];
        (hours < WALL).then_some(usize::from(hours))
    }

    /// Returns the length of the sword's route if the sword lay on `cell`.
    pub fn by_sword_at(&self, castle: &Castle, cell: Cell) -> Option<usize> {
        Some(self.to(cell)? + castle.straight_to_goal(cell))
    }

    pub fn routes(&self, castle: &Castle) -> Routes {
        Routes { plain: self.to(castle.goal()), by_sword: self.by_sword_at(castle, castle.sword) }
    }

    /// Returns the cells of a quickest walk from the start to `end`, which must be reachable.
    fn walk_to(&self, castle: &Castle, end: Cell) -> Vec<Cell> {
        let back = |&cell: &Cell| {
            let earlier = Some(self.to(cell)?.checked_sub(1)?);
            castle.neighbours(cell).find(|&next| self.to(next) == earlier)
        };
        let mut walk: Vec<Cell> = std::iter::successors(Some(end), back).collect();
        walk.reverse();
        walk
    }

    /// Returns the cells of a quickest route from the start to the goal, or no cells if there is no route.
    pub fn quickest_route(&self, castle: &Castle) -> Vec<Cell> {
        let routes = self.routes(castle);
        let (last_row, last_column) = castle.goal();
        match routes.quickest() {
            None => Vec::new(),
            hours if hours == routes.plain => self.walk_to(castle, castle.goal()),
            _ => {
                let (row, column) = castle.sword;
                let mut route = self.walk_to(castle, castle.sword);
                route.extend((row + 1..=last_row).map(|row| (row, column)));
                route.extend((column + 1..=last_column).map(|column| (last_row, column)));
                route
            }
        }
    }
}
