//! Decides which cells of a grid are walls.

use super::hash::mixed;
use crate::support::random::Random;

#[derive(Clone, Copy)]
pub struct Position {
    pub index: usize,
    pub count: usize,
    pub row: usize,
    pub rows: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Terrain {
    /// Each cell is a wall with this probability in percent.
    Scattered(usize),
    Maze,
    Snake,
    Spiral,
    Chequered,
}

impl Terrain {
    pub fn draw(random: &mut Random) -> Self {
        let scattered = Self::Scattered(random.pick(&[0, 0, 5, 15, 30, 30, 45, 70, 100]));
        if random.percent(60) {
            scattered
        } else {
            random.pick(&[Self::Maze, Self::Snake, Self::Snake, Self::Spiral, Self::Chequered])
        }
    }

    pub fn is_wall(self, position: Position, salt: u64, random: &mut Random) -> bool {
        let Position { index: column, count: columns, row, rows } = position;
        match self {
            Self::Scattered(percent) => random.percent(percent),
            Self::Chequered => (row + column) % 2 == 1,
            Self::Snake => row % 2 == 1 && column != if row % 4 == 1 { columns - 1 } else { 0 },
            Self::Spiral => {
                let ring = row.min(column).min(rows - 1 - row).min(columns - 1 - column);
                (ring % 2 == 1) != (row == ring + 1 && column == ring)
            }
            // Cells at even coordinates are rooms, and each opens either upward or to the left, which makes a perfect
            // maze.
            Self::Maze => {
                let opens_left = |row: usize, column: usize| {
                    row == 0 || column > 0 && mixed(salt, row * (columns + 1) + column) & 1 == 1
                };
                match (row % 2, column % 2) {
                    (0, 0) => false,
                    (0, _) => !opens_left(row, column + 1),
                    (_, 0) => opens_left(row + 1, column),
                    _ => true,
                }
            }
        }
    }
}
