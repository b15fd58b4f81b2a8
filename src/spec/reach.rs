//! Checks that paths lead where they must, along directed edges or through the cells of a grid.

use std::collections::HashSet;

use itertools::Itertools;

use super::expr::Int;
use super::interval::Interval;
use super::shapes::Fault;

pub fn of_paths(mut edges: Vec<[Int; 2]>, vertices: Interval, start: Int, goal: Option<Int>) -> Fault {
    edges.sort_unstable();
    let (mut reached, mut pending) = (HashSet::from([start]), vec![start]);
    while let Some(vertex) = pending.pop() {
        let leaving = edges[edges.partition_point(|edge| edge[0] < vertex)..].iter();
        pending
            .extend(leaving.take_while(|edge| edge[0] == vertex).map(|edge| edge[1]).filter(|&to| reached.insert(to)));
    }
    let found = reached.iter().filter(|&&vertex| vertices.contains(vertex)).count() as Int;
    match goal {
        Some(goal) => (!reached.contains(&goal)).then_some((edges.len(), "no path leads from the start to the goal")),
        None => (found <= vertices.width()).then_some((edges.len(), "some vertex cannot be reached from the start")),
    }
}

pub fn of_region(rows: &[&[u8]], letters: &[u8]) -> Fault {
    let mut left = rows.iter().map(|row| row.iter().map(|cell| letters.contains(cell)).collect_vec()).collect_vec();
    let first = first_cell(&left)?;
    flood(&mut left, first);
    first_cell(&left).map(|[row, _]| (row, "a cell of this row is cut off from the first such cell"))
}

pub fn first_cell(cells: &[Vec<bool>]) -> Option<[usize; 2]> {
    cells.iter().enumerate().find_map(|(row, own)| Some([row, own.iter().position(|&is_set| is_set)?]))
}

/// Clears all set cells that are connected to `start` by sides.
pub fn flood(cells: &mut [Vec<bool>], start: [usize; 2]) {
    let mut pending = vec![start];
    while let Some([row, column]) = pending.pop() {
        if cells.get_mut(row).and_then(|own| own.get_mut(column)).is_some_and(std::mem::take) {
            pending.extend([
                [row.wrapping_sub(1), column],
                [row + 1, column],
                [row, column.wrapping_sub(1)],
                [row, column + 1],
            ]);
        }
    }
}
