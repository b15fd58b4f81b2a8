//! Numbers every corridor of a given size, for exhaustive search.

use super::Corridor;
use crate::builtin::Shape;

/// Returns the number of slots for a shape. A slot's number, written in base 3, gives the cells of the grid.
pub fn slots(shape: Shape) -> Option<u64> {
    if shape.rows == shape.columns { 3_u64.checked_pow(shape.cells() as u32) } else { Some(0) }
}

/// This table maps each number of up to six base-3 digits to the bit masks of a row's students and teachers.
const ROWS: [(u8, u8); 729] = {
    let mut rows = [(0, 0); 729];
    let mut number: usize = 1;
    while number < rows.len() {
        let (students, teachers) = rows[number / 3];
        rows[number] = (students << 1 | (number % 3 == 1) as u8, teachers << 1 | (number % 3 == 2) as u8);
        number += 1;
    }
    rows
};

pub fn corridor_at(Shape { rows: side, .. }: Shape, mut slot: u64) -> Option<Corridor> {
    let mut corridor = Corridor::vacant(side);
    let row_count = 3_u64.pow(side as u32);
    for row in 0..side {
        let (students, teachers) = ROWS[(slot % row_count) as usize];
        corridor.students |= u64::from(students) << (8 * row);
        corridor.teachers |= u64::from(teachers) << (8 * row);
        slot /= row_count;
    }
    corridor.is_valid().then_some(corridor)
}
