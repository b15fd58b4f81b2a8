//! Solves a castle with Dijkstra's algorithm over (row, column, has sword). It is deliberately naive, and shares no
//! logic with the other solvers that it checks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Castle, FAIL};
use crate::model::Output;

pub fn solve(castle: &Castle) -> Output {
    let mut best = vec![vec![[usize::MAX; 2]; castle.columns]; castle.rows];
    let mut heap: BinaryHeap<Reverse<(usize, usize, usize, bool)>> = BinaryHeap::new();
    best[0][0][0] = 0;
    heap.push(Reverse((0, 0, 0, false)));
    while let Some(Reverse((hours, row, column, has_sword))) = heap.pop() {
        if hours > best[row][column][usize::from(has_sword)] {
            continue;
        }
        for (down, right) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
            let (Some(row), Some(column)) = (row.checked_add_signed(down), column.checked_add_signed(right)) else {
                continue;
            };
            if row >= castle.rows || column >= castle.columns {
                continue;
            }
            if castle.is_wall((row, column)) && !has_sword {
                continue;
            }
            let has_sword = has_sword || (row, column) == castle.sword;
            let known = &mut best[row][column][usize::from(has_sword)];
            if hours + 1 < *known {
                *known = hours + 1;
                heap.push(Reverse((hours + 1, row, column, has_sword)));
            }
        }
    }
    let [without_sword, with_sword] = best[castle.rows - 1][castle.columns - 1];
    match without_sword.min(with_sword) {
        hours if hours <= castle.deadline => Output::Number(hours as i64),
        _ => FAIL,
    }
}
