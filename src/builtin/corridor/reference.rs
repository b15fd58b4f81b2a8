//! Solves a corridor by trying every triple of empty cells. It is deliberately naive, and shares no logic with the
//! other solvers that it checks.

use itertools::iproduct;

use super::Corridor;

pub fn can_hide(corridor: &Corridor) -> bool {
    let side = corridor.side;
    let mut grid: Vec<Vec<u8>> =
        (0..side).map(|row| (0..side).map(|column| corridor.symbol(row, column)).collect()).collect();
    let empty = Vec::from_iter(iproduct!(0..side, 0..side).filter(|&(row, column)| grid[row][column] == b'X'));
    for first in 0..empty.len() {
        for second in first + 1..empty.len() {
            for third in second + 1..empty.len() {
                let triple = [empty[first], empty[second], empty[third]];
                for (row, column) in triple {
                    grid[row][column] = b'O';
                }
                if students_seen(&grid) == 0 {
                    return true;
                }
                for (row, column) in triple {
                    grid[row][column] = b'X';
                }
            }
        }
    }
    false
}

fn students_seen(grid: &[Vec<u8>]) -> usize {
    let side = grid.len() as isize;
    let mut seen: usize = 0;
    for teacher_row in 0..side {
        for teacher_column in 0..side {
            if grid[teacher_row as usize][teacher_column as usize] != b'T' {
                continue;
            }
            for (down, right) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
                let (mut row, mut column) = (teacher_row + down, teacher_column + right);
                while 0 <= row && row < side && 0 <= column && column < side {
                    match grid[row as usize][column as usize] {
                        b'O' => break,
                        b'S' => seen += 1,
                        _ => {}
                    }
                    row += down;
                    column += right;
                }
            }
        }
    }
    seen
}
