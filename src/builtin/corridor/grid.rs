//! Defines a corridor, and reads and writes its text.

use crate::builtin::Shape;
use crate::builtin::grid_text::{self, Reader};
use crate::model::{CaseData, InputError, Rank};

pub const MIN_SIDE: usize = 3;
pub const MAX_SIDE: usize = 6;
pub const MAX_TEACHERS: u32 = 5;
pub const MAX_STUDENTS: u32 = 30;
pub const OBSTACLES: u32 = 3;

/// A set of cells as a bit mask, with one byte for each row. No row fills its byte, so a shift by one never wraps into
/// another row.
pub type Cells = u64;

pub fn cell(row: usize, column: usize) -> Cells {
    1 << (8 * row + column)
}

/// Returns the row and the column of the first cell of a set.
pub fn position(cells: Cells) -> (usize, usize) {
    let bit = cells.trailing_zeros() as usize;
    (bit / 8, bit % 8)
}

/// Iterates over the cells of a set, row by row, each as a set of one.
pub fn each(mut cells: Cells) -> impl Iterator<Item = Cells> + Clone {
    std::iter::from_fn(move || {
        let first = cells & cells.wrapping_neg();
        cells ^= first;
        (first != 0).then_some(first)
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// Moves every cell of a set one step in this direction, which may take it off the grid.
    pub fn step(self, cells: Cells) -> Cells {
        match self {
            Self::Up => cells >> 8,
            Self::Down => cells << 8,
            Self::Left => cells >> 1,
            Self::Right => cells << 1,
        }
    }

    pub fn is_along_row(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// Returns the cells next to any of `cells`, some of which may be off the grid.
pub fn beside(cells: Cells) -> Cells {
    cells >> 8 | cells << 8 | cells >> 1 | cells << 1
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Corridor {
    pub side: usize,
    pub teachers: Cells,
    pub students: Cells,
}

impl Corridor {
    /// Makes a corridor with nobody in it, which is not valid until people are added.
    pub fn vacant(side: usize) -> Self {
        Self { side, teachers: 0, students: 0 }
    }

    pub fn all(&self) -> Cells {
        let first_column: Cells = 0x0101_0101_0101_0101 >> (64 - 8 * self.side);
        first_column * ((1 << self.side) - 1)
    }

    pub fn people(&self) -> Cells {
        self.teachers | self.students
    }

    pub fn empty(&self) -> Cells {
        self.all() & !self.people()
    }

    /// Returns the outermost row or column in a direction.
    pub fn edge(&self, direction: Direction) -> Cells {
        self.all() & !direction.opposite().step(self.all())
    }

    /// Returns every cell that lies in this direction from one of `cells`, at any distance.
    pub fn beyond(&self, cells: Cells, direction: Direction) -> Cells {
        (1..self.side).fold(0, |beyond, _| direction.step(beyond | cells) & self.all())
    }

    pub fn corners(&self) -> Cells {
        let [up, down, left, right] = Direction::ALL.map(|direction| self.edge(direction));
        (up | down) & (left | right)
    }

    pub fn is_valid(&self) -> bool {
        (1..=MAX_TEACHERS).contains(&self.teachers.count_ones())
            && (1..=MAX_STUDENTS).contains(&self.students.count_ones())
            && self.empty().count_ones() >= OBSTACLES
    }

    /// Makes a corridor of the given `side`, with each person moved to the cell that `to` returns, or removed if it
    /// returns `None`.
    pub fn moved(&self, side: usize, to: impl Fn(usize, usize) -> Option<(usize, usize)>) -> Self {
        let move_all = |people: Cells| {
            let places = each(people).map(position).filter_map(|(row, column)| to(row, column));
            places.fold(0, |moved: Cells, (row, column)| moved | cell(row, column))
        };
        Self { side, teachers: move_all(self.teachers), students: move_all(self.students) }
    }

    /// Applies one of the square's 8 symmetries, of which 0 is the identity.
    pub fn mirrored(&self, symmetry: usize) -> Self {
        let flip = |index: usize, bit: usize| if symmetry & bit == 0 { index } else { self.side - 1 - index };
        self.moved(self.side, |row, column| {
            let (row, column) = (flip(row, 1), flip(column, 2));
            Some(if symmetry & 4 == 0 { (row, column) } else { (column, row) })
        })
    }

    pub fn symbol(&self, row: usize, column: usize) -> u8 {
        match cell(row, column) {
            here if self.teachers & here != 0 => b'T',
            here if self.students & here != 0 => b'S',
            _ => b'X',
        }
    }
}

impl CaseData for Corridor {
    fn text(&self) -> Vec<u8> {
        let symbol = |row: usize, column: usize| self.symbol(row, column);
        grid_text::write(self.side.to_string(), Shape::square(self.side), symbol)
    }

    fn rank(&self) -> Rank {
        Rank { size: (self.side * self.side) as u64, clutter: self.people().count_ones().into(), magnitude: 0 }
    }

    fn size_label(&self) -> String {
        format!("{0}×{0}", self.side)
    }
}

pub fn parse(text: &str) -> Result<Corridor, InputError> {
    let mut reader = Reader::new(text);
    let [side] = reader.header([("N", MIN_SIDE..=MAX_SIDE)])?;
    let symbols = reader.grid(Shape::square(side), &['S', 'T', 'X'])?;
    let mut corridor = Corridor::vacant(side);
    for (here, (symbol, token)) in each(corridor.all()).zip(&symbols) {
        let (people, most, name) = match symbol {
            'T' => (&mut corridor.teachers, MAX_TEACHERS, "teachers"),
            'S' => (&mut corridor.students, MAX_STUDENTS, "students"),
            _ => continue,
        };
        *people |= here;
        if people.count_ones() > most {
            return Err(token.error(format!("there may be at most {most} {name}, and this is one more")));
        }
    }
    for (found, least, what) in [
        (corridor.teachers.count_ones(), 1, "1 teacher (T)"),
        (corridor.students.count_ones(), 1, "1 student (S)"),
        (corridor.empty().count_ones(), OBSTACLES, "3 empty cells (X)"),
    ] {
        if found < least {
            return Err(symbols[0].1.error(format!("there must be at least {what}, and this grid has {found}")));
        }
    }
    Ok(corridor)
}
