//! Holds what is needed to find a single position of an input quickly.

use std::cell::RefCell;

use super::expr::{Int, NameId};

pub struct PositionIndex {
    /// For each picked name, this holds how many values it had at the start of each of its rows. A plain array is the
    /// last row.
    pub rows: Vec<Vec<usize>>,
    /// For the first name of each tree, this caches the sizes of the subtrees.
    pub subtrees: RefCell<Vec<Subtrees>>,
}

#[derive(Clone, Default)]
pub struct Subtrees {
    /// This is the serial number of the run that read the tree.
    pub serial: u64,
    pub lowest: Int,
    pub sizes: Vec<u32>,
}

impl PositionIndex {
    pub fn new(names: usize) -> Self {
        Self { rows: vec![Vec::new(); names], subtrees: vec![Subtrees::default(); names].into() }
    }

    pub fn begin_row(&mut self, name: NameId, row: usize, values: usize) {
        self.rows[name].truncate(row);
        self.rows[name].resize(row + 1, values);
    }
}
