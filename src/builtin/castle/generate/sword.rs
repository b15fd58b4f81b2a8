//! Places the sword in a castle whose walls are laid out already.

use super::terrain;
use crate::builtin::castle::Castle;
use crate::builtin::castle::grid::{Cell, START};
use crate::builtin::castle::routes::{Distances, Routes};
use crate::support::random::Random;

pub type Placement = fn(&mut Random, &mut Castle);

/// How the sword's route compares with the plain one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Needed,
    /// Only the sword opens a way, and reaching it takes a step up or left.
    Hidden,
    Shorter,
    Tied,
    Longer,
}

/// Picks any cell but the start and the goal.
pub fn any_cell(random: &mut Random, castle: &Castle) -> Cell {
    let index = random.between(1, castle.rows * castle.columns - 2);
    (index / castle.columns, index % castle.columns)
}

/// Finds a cell for which `suits` is true, other than the start and the goal. The scan starts from a random cell.
pub fn find(random: &mut Random, castle: &Castle, suits: impl Fn(Cell) -> bool) -> Option<Cell> {
    let (mut row, mut column) = any_cell(random, castle);
    for _ in 0..castle.rows * castle.columns {
        if suits((row, column)) && !castle.is_start_or_goal((row, column)) {
            return Some((row, column));
        }
        column += 1;
        if column == castle.columns {
            (row, column) = ((row + 1) % castle.rows, 0);
        }
    }
    None
}

/// Puts the sword on a random empty cell if there is one, so that the walls stay as they were laid.
pub fn anywhere(random: &mut Random, castle: &mut Castle) {
    let empty = find(random, castle, |cell| !castle.is_wall(cell));
    castle.put_sword(empty.unwrap_or_else(|| any_cell(random, castle)));
}

/// Puts the sword where it helps least, which is about as far from the start as the hero can walk.
pub fn far_along(random: &mut Random, castle: &mut Castle) {
    let distances = Distances::of(castle);
    let hours = |cell: Cell| distances.to(cell).unwrap_or(0);
    let farthest = castle.cells().map(hours).max().unwrap_or(0);
    let far = farthest.saturating_sub(random.between(1, 3)).max(1);
    match find(random, castle, |cell| hours(cell) >= far) {
        Some(cell) => castle.put_sword(cell),
        None => anywhere(random, castle),
    }
}

/// Usually puts the sword far along a long route, so that it gives no shortcut.
pub fn mostly_far_along(random: &mut Random, castle: &mut Castle) {
    if random.percent(75) { far_along(random, castle) } else { anywhere(random, castle) }
}

/// Places the sword so that its route has the given relation to the plain one. Returns `None` if the walls allow no
/// such place.
pub fn so_that(random: &mut Random, castle: &mut Castle, relation: Relation) -> Option<Routes> {
    let distances = Distances::of(castle);
    let straight = castle.straight_to_goal(START);
    let lengths = match (relation, distances.to(castle.goal())) {
        (Relation::Needed, None) => 0..usize::MAX,
        (Relation::Hidden, None) => straight + 1..usize::MAX,
        (Relation::Shorter, Some(plain)) if plain > straight => 0..plain,
        (Relation::Tied, Some(plain)) => plain..plain + 1,
        (Relation::Longer, Some(plain)) => plain + 1..usize::MAX,
        _ => return None,
    };
    let suits = |cell: Cell| distances.by_sword_at(castle, cell).is_some_and(|hours| lengths.contains(&hours));
    castle.put_sword(find(random, castle, suits)?);
    Some(distances.routes(castle))
}

pub fn near_corner(random: &mut Random, castle: &mut Castle) {
    let (last_row, last_column) = castle.goal();
    loop {
        let row = random.pick(&[0, 1, last_row - 1, last_row]);
        let column = random.pick(&[0, 1, last_column - 1, last_column]);
        if !castle.is_start_or_goal((row, column)) {
            return castle.put_sword((row, column));
        }
    }
}

/// Places the sword and walls it in on every side, so it is never beside the start or the goal.
pub fn sealed(random: &mut Random, castle: &mut Castle) {
    let is_apart = |cell: Cell| !castle.neighbours(cell).any(|next| castle.is_start_or_goal(next));
    let cell = find(random, castle, is_apart).expect("every castle has two other corners");
    terrain::wall_in(castle, cell);
    castle.put_sword(cell);
}

/// Puts the sword at the end of a walled passage that leaves the goal along the last row or column.
pub fn beyond_goal(random: &mut Random, castle: &mut Castle) {
    let (last_row, last_column) = castle.goal();
    let passage: Vec<Cell> = if random.percent(50) {
        (random.below(last_column)..last_column).map(|column| (last_row, column)).collect()
    } else {
        (random.below(last_row)..last_row).map(|row| (row, last_column)).collect()
    };
    passage.iter().for_each(|&cell| terrain::wall_in(castle, cell));
    passage.iter().for_each(|&cell| castle.clear_wall(cell));
    castle.put_sword(passage[0]);
}
