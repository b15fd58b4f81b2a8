//! Stores long lists of values compactly, because memory traffic decides the speed at a million values.

use super::expr::Int;

#[derive(Clone, Copy, Default)]
pub struct Cell {
    /// This is the value of a number, or the length of a string.
    pub number: Int,
    /// This is the offset at which the value starts in the text.
    pub start: usize,
}

/// Holds a value apart from the text that it stood in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Leaf {
    Number(Int),
    Word(Vec<u8>),
}

/// Stores numbers in four bytes each, and switches to sixteen when one does not fit.
#[derive(Clone)]
pub enum Numbers {
    Narrow(Vec<i32>),
    Wide(Vec<Int>),
}

/// Holds all the values that one name has had so far.
#[derive(Clone, Default)]
pub struct Cells {
    numbers: Numbers,
    starts: Vec<u32>,
}

/// Borrows the values of a `Cells` that come after the first `skipped`.
#[derive(Clone, Copy)]
pub struct Column<'a> {
    cells: &'a Cells,
    skipped: usize,
}

impl Default for Numbers {
    fn default() -> Self {
        Self::Narrow(Vec::new())
    }
}

impl Numbers {
    #[inline]
    pub fn get(&self, index: usize) -> Option<Int> {
        match self {
            Self::Narrow(all) => all.get(index).map(|&number| number.into()),
            Self::Wide(all) => all.get(index).copied(),
        }
    }

    #[inline]
    fn push(&mut self, number: Int) {
        match (&mut *self, i32::try_from(number)) {
            (Self::Narrow(all), Ok(narrow)) => all.push(narrow),
            (Self::Narrow(all), Err(_)) => {
                *self = Self::Wide(all.iter().map(|&narrow| narrow.into()).chain([number]).collect())
            }
            (Self::Wide(all), _) => all.push(number),
        }
    }
}

impl FromIterator<Int> for Numbers {
    fn from_iter<I: IntoIterator<Item = Int>>(numbers: I) -> Self {
        let numbers = numbers.into_iter();
        let mut all = Self::Narrow(Vec::with_capacity(numbers.size_hint().0));
        numbers.for_each(|number| all.push(number));
        all
    }
}

impl Cells {
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    #[inline]
    pub fn push(&mut self, cell: Cell) {
        self.numbers.push(cell.number);
        self.starts.push(cell.start as u32);
    }

    pub fn extend(&mut self, numbers: impl ExactSizeIterator<Item = i32>, start: usize) {
        let length = self.len() + numbers.len();
        match &mut self.numbers {
            Numbers::Narrow(all) => all.extend(numbers),
            Numbers::Wide(all) => all.extend(numbers.map(Int::from)),
        }
        self.starts.resize(length, start as u32);
    }

    pub fn truncate(&mut self, length: usize) {
        self.starts.truncate(length);
        match &mut self.numbers {
            Numbers::Narrow(all) => all.truncate(length),
            Numbers::Wide(all) => all.truncate(length),
        }
    }

    pub fn forget_from(&mut self, offset: usize) {
        self.truncate(self.len() - self.starts.iter().rev().take_while(|&&start| start as usize >= offset).count());
    }

    pub fn after(&self, skipped: usize) -> Column<'_> {
        Column { cells: self, skipped }
    }
}

impl Column<'_> {
    pub fn len(self) -> usize {
        self.cells.len() - self.skipped
    }

    #[inline]
    pub fn get(self, row: usize) -> Option<Cell> {
        let index = self.skipped + row;
        Some(Cell { number: self.cells.numbers.get(index)?, start: *self.cells.starts.get(index)? as usize })
    }

    pub fn last(self) -> Option<Cell> {
        self.get(self.len().checked_sub(1)?)
    }

    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Cell> + Clone {
        (0..self.len()).map(move |row| self.get(row).unwrap_or_default())
    }
}
