//! Shrinks a failing castle by edits that keep it valid.

use std::ops::Range;

use super::Castle;
use super::grid::{Cell, MAX_DEADLINE, MAX_SIDE, MIN_SIDE, START};
use super::routes::{Distances, Routes};
use crate::builtin::{Shape, Shrinker};
use crate::model::{CaseData, Stop};

/// In a castle of at most this many cells, the sword is tried on every cell.
const SMALL: usize = 36;

/// Small generated castles are tried in place of a large one. These are their size cap, and how many are tried in a
/// pass.
const PROBE_SIDE: usize = 6;
const PROBES_PER_PASS: u64 = 20;

pub fn simplify(shrinker: &mut Shrinker<'_, Castle>) -> Result<(), Stop> {
    attempt(shrinker, Castle::open(Shape::square(MIN_SIDE)))?;
    let mut cleared = shrinker.best();
    cleared.walls.fill(0);
    attempt(shrinker, cleared)?;
    // Coarse cuts come first: they are few, and each one makes all later edits cheaper.
    for fineness in [2, 8, MAX_SIDE] {
        delete_bands(shrinker, fineness, Castle::clone)?;
        delete_bands(shrinker, fineness, Castle::transposed)?;
        clear_walls(shrinker, fineness)?;
        // Fresh small castles are tried too, since any cut breaks a large maze while many faults also show on some
        // small castle.
        if shrinker.best().rank().size > SMALL as u64 {
            shrinker.attempt_generated(PROBE_SIDE, PROBES_PER_PASS * fineness.ilog2() as u64)?;
        }
    }
    move_sword(shrinker)?;
    attempt(shrinker, shrinker.best().transposed())?;
    lower_deadline(shrinker)
}

/// Tries an edited castle with its old T, and with T changed by as much as each route's length changed. A fault that
/// needs T to equal a route's length survives only the latter.
fn attempt(shrinker: &mut Shrinker<'_, Castle>, edited: Castle) -> Result<bool, Stop> {
    let best = shrinker.best();
    let (old, new) = (Routes::of(&best), Routes::of(&edited));
    let follow = |old: Option<usize>, new: Option<usize>| Some((new? + best.deadline).saturating_sub(old?));
    let when_near =
        |old: Option<usize>, new: Option<usize>| follow(old.filter(|hours| hours.abs_diff(best.deadline) <= 1), new);
    let deadlines = [
        follow(old.quickest(), new.quickest()).filter(|_| best.deadline < MAX_DEADLINE),
        Some(best.deadline),
        when_near(old.plain, new.plain),
        when_near(old.by_sword, new.by_sword),
    ];
    let deadlines = deadlines.into_iter().flatten();
    shrinker.attempt_any(deadlines.map(|hours| edited.clone().with_deadline(hours)))
}

/// Deletes ever thinner bands of rows, down to `1 / fineness` of the rows that can go. `view` is the identity or a
/// transposition, so that columns can be deleted too.
fn delete_bands(shrinker: &mut Shrinker<'_, Castle>, fineness: usize, view: fn(&Castle) -> Castle) -> Result<(), Stop> {
    let mut castle = view(&shrinker.best());
    let mut height = castle.rows - MIN_SIDE;
    while height >= ((castle.rows - MIN_SIDE) / fineness).max(1) {
        let mut end = castle.rows;
        while end >= height && castle.rows >= height + MIN_SIDE {
            if attempt(shrinker, view(&without_rows(&castle, end - height..end)))? {
                castle = view(&shrinker.best());
            }
            // Thin bands are tried at every row. Thick ones are tried without overlap, and once more at the top.
            end = match end - height {
                0 => break,
                _ if height <= 2 => (end - 1).min(castle.rows),
                above => above.max(height),
            };
        }
        height = if height == 3 { 2 } else { height / 2 };
    }
    Ok(())
}

fn without_rows(castle: &Castle, band: Range<usize>) -> Castle {
    let mut cut = castle.clone();
    cut.walls.drain(band.clone());
    cut.rows = cut.walls.len();
    cut.clear_start_and_goal();
    let (row, column) = castle.sword;
    let row = row - row.saturating_sub(band.start).min(band.len());
    cut.put_sword(match (row.min(cut.rows - 1), column) {
        START => (0, 1),
        cell if cell == cut.goal() => (cell.0, column - 1),
        cell => cell,
    });
    cut
}

fn walls_of(castle: &Castle) -> Vec<Cell> {
    castle.cells().filter(|&cell| castle.is_wall(cell)).collect()
}

/// Clears the walls in ever smaller chunks, down to `1 / fineness` of them at a time.
fn clear_walls(shrinker: &mut Shrinker<'_, Castle>, fineness: usize) -> Result<(), Stop> {
    attempt(shrinker, without_idle_walls(shrinker.best()))?;
    let mut walls = walls_of(&shrinker.best());
    let mut count = walls.len().div_ceil(2);
    while count >= (walls.len() / fineness).max(1) {
        let mut start: usize = 0;
        while start < walls.len() {
            let chunk = start..walls.len().min(start + count);
            let mut edited = shrinker.best();
            walls[chunk.clone()].iter().for_each(|&cell| edited.clear_wall(cell));
            if attempt(shrinker, edited)? {
                walls.drain(chunk);
            } else {
                start += count;
            }
        }
        count /= 2;
    }
    Ok(())
}

/// Clears the walls that the hero cannot even touch without the sword.
fn without_idle_walls(mut castle: Castle) -> Castle {
    let distances = Distances::of(&castle);
    for wall in walls_of(&castle) {
        if castle.neighbours(wall).all(|cell| distances.to(cell).is_none()) {
            castle.clear_wall(wall);
        }
    }
    castle
}

fn move_sword(shrinker: &mut Shrinker<'_, Castle>) -> Result<(), Stop> {
    let castle = shrinker.best();
    let (last_row, last_column) = castle.goal();
    let places: Vec<Cell> = if castle.rows * castle.columns <= SMALL {
        castle.cells().collect()
    } else {
        vec![(0, 1), (last_row - 1, last_column), (last_row, last_column - 1)]
    };
    // Later cells are tried first, since the text sorts lower, and so counts as simpler, the later the sword stands in
    // it.
    for cell in places.into_iter().rev().filter(|&cell| !castle.is_start_or_goal(cell)) {
        let mut edited = castle.clone();
        edited.put_sword(cell);
        if attempt(shrinker, edited)? {
            break;
        }
    }
    Ok(())
}

fn lower_deadline(shrinker: &mut Shrinker<'_, Castle>) -> Result<(), Stop> {
    let castle = shrinker.best();
    let with = |hours: usize| castle.clone().with_deadline(hours);
    let routes = Routes::of(&castle);
    let lengths = routes.plain.into_iter().chain(routes.by_sword);
    let mut likely: Vec<usize> = lengths.flat_map(|h| [h - 1, h, h + 1]).chain([1]).collect();
    likely.sort_unstable();
    shrinker.attempt_any(likely.into_iter().map(with))?;
    if !shrinker.attempt(with(shrinker.best().deadline - 1))? {
        return Ok(());
    }
    let mut passing: usize = 0;
    while passing + 1 < shrinker.best().deadline {
        let middle = passing.midpoint(shrinker.best().deadline);
        if !shrinker.attempt(with(middle))? {
            passing = middle;
        }
    }
    Ok(())
}
