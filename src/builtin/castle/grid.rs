//! Defines a castle, and reads and writes its text.

use crate::builtin::Shape;
use crate::builtin::grid_text::{self, Reader};
use crate::model::{CaseData, InputError, Rank};

pub const MIN_SIDE: usize = 3;
pub const MAX_SIDE: usize = 100;
pub const MAX_DEADLINE: usize = 10_000;

/// A row and a column, both counted from 0.
pub type Cell = (usize, usize);
pub const START: Cell = (0, 0);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Castle {
    pub rows: usize,
    pub columns: usize,
    pub deadline: usize,
    pub sword: Cell,
    /// One bit mask for each row, in which bit `column` is set for a wall.
    pub walls: Vec<u128>,
}

impl Castle {
    /// Makes a castle with no walls, the sword beside the start, and the greatest T.
    pub fn open(Shape { rows, columns }: Shape) -> Self {
        Self { rows, columns, deadline: MAX_DEADLINE, sword: (0, 1), walls: vec![0; rows] }
    }

    pub fn goal(&self) -> Cell {
        (self.rows - 1, self.columns - 1)
    }

    pub fn is_start_or_goal(&self, cell: Cell) -> bool {
        cell == START || cell == self.goal()
    }

    pub fn is_wall(&self, (row, column): Cell) -> bool {
        self.walls[row] >> column & 1 == 1
    }

    pub fn build_wall(&mut self, (row, column): Cell) {
        self.walls[row] |= 1 << column;
    }

    pub fn clear_wall(&mut self, (row, column): Cell) {
        self.walls[row] &= !(1 << column);
    }

    pub fn put_sword(&mut self, cell: Cell) {
        self.sword = cell;
        self.clear_wall(cell);
    }

    pub fn clear_start_and_goal(&mut self) {
        self.clear_wall(START);
        self.clear_wall(self.goal());
    }

    /// Returns the bit mask of a row that is all wall.
    pub fn full_row(&self) -> u128 {
        (1 << self.columns) - 1
    }

    pub fn wall_count(&self) -> usize {
        self.walls.iter().map(|row| row.count_ones() as usize).sum()
    }

    /// Iterates over all cells, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
    }

    pub fn neighbours(&self, (row, column): Cell) -> impl Iterator<Item = Cell> + use<> {
        let (rows, columns) = (self.rows, self.columns);
        let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
        [(up, column), (row, left), (row + 1, column), (row, column + 1)]
            .into_iter()
            .filter(move |&(row, column)| row < rows && column < columns)
    }

    /// Returns the hours from `cell` to the goal if no wall is in the way.
    pub fn straight_to_goal(&self, (row, column): Cell) -> usize {
        (self.rows - 1 - row) + (self.columns - 1 - column)
    }

    pub fn transposed(&self) -> Self {
        let mut walls = vec![0; self.columns];
        for (row, &bits) in self.walls.iter().enumerate() {
            for (column, flipped) in walls.iter_mut().enumerate() {
                *flipped |= (bits >> column & 1) << row;
            }
        }
        let sword = (self.sword.1, self.sword.0);
        Self { rows: self.columns, columns: self.rows, deadline: self.deadline, sword, walls }
    }

    pub fn with_deadline(mut self, hours: usize) -> Self {
        self.deadline = hours.clamp(1, MAX_DEADLINE);
        self
    }
}

impl CaseData for Castle {
    fn text(&self) -> Vec<u8> {
        let &Self { rows, columns, deadline, sword, .. } = self;
        let symbol = |row: usize, column: usize| {
            if (row, column) == sword { b'2' } else { b'0' + u8::from(self.is_wall((row, column))) }
        };
        grid_text::write(format!("{rows} {columns} {deadline}"), Shape { rows, columns }, symbol)
    }

    fn rank(&self) -> Rank {
        let size = (self.rows * self.columns) as u64;
        Rank { size, clutter: self.wall_count() as u64, magnitude: self.deadline as u64 }
    }

    fn size_label(&self) -> String {
        format!("{}×{}", self.rows, self.columns)
    }
}

pub fn parse(text: &str) -> Result<Castle, InputError> {
    let mut reader = Reader::new(text);
    let [rows, columns, deadline] =
        reader.header([("N", MIN_SIDE..=MAX_SIDE), ("M", MIN_SIDE..=MAX_SIDE), ("T", 1..=MAX_DEADLINE)])?;
    let shape = Shape { rows, columns };
    let symbols = reader.grid(shape, &['0', '1', '2'])?;
    let mut castle = Castle::open(shape).with_deadline(deadline);
    let mut sword: Option<Cell> = None;
    for (cell, (symbol, token)) in castle.cells().zip(&symbols) {
        match symbol {
            '0' => {}
            _ if cell == START => return Err(token.error("the start must be 0")),
            _ if cell == castle.goal() => return Err(token.error("the goal must be 0")),
            '1' => castle.build_wall(cell),
            _ if sword.is_some() => return Err(token.error("there must be exactly one sword, and this is a second")),
            _ => sword = Some(cell),
        }
    }
    let no_sword = "there must be exactly one sword (2), and this grid has none";
    castle.sword = sword.ok_or_else(|| symbols[0].1.error(no_sword))?;
    Ok(castle)
}
