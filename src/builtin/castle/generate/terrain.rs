//! Lays out walls in various patterns. Each leaves the start and the goal clear, and the caller places the sword.

use crate::builtin::Shape;
use crate::builtin::castle::Castle;
use crate::builtin::castle::grid::{Cell, START};
use crate::support::random::Random;

pub type Terrain = fn(&mut Random, Shape) -> Castle;

pub fn any(random: &mut Random, shape: Shape) -> Castle {
    let terrain: Terrain = match random.below(10) {
        0 => open,
        1..=5 => sparse,
        6 | 7 => maze,
        8 => snake,
        _ => spiral,
    };
    terrain(random, shape)
}

pub fn open(_: &mut Random, shape: Shape) -> Castle {
    Castle::open(shape)
}

pub fn solid(_: &mut Random, shape: Shape) -> Castle {
    let mut castle = all_walls(shape);
    castle.clear_start_and_goal();
    castle
}

fn all_walls(shape: Shape) -> Castle {
    let mut castle = Castle::open(shape);
    let full_row = castle.full_row();
    castle.walls.fill(full_row);
    castle
}

fn sparse(random: &mut Random, shape: Shape) -> Castle {
    let sixteenths = random.between(2, 6);
    with_density(random, shape, sixteenths)
}

pub fn scattered(random: &mut Random, shape: Shape) -> Castle {
    let sixteenths = random.pick(&[1, 2, 3, 4, 4, 5, 5, 6, 6, 7, 8, 11, 14]);
    with_density(random, shape, sixteenths)
}

pub fn with_density(random: &mut Random, shape: Shape, sixteenths: usize) -> Castle {
    let mut castle = Castle::open(shape);
    castle.walls.fill_with(|| random.bits(shape.columns, sixteenths));
    castle.clear_start_and_goal();
    castle
}

/// Digs a maze by depth-first search. Its rooms are the cells with two even coordinates.
pub fn maze(random: &mut Random, shape: Shape) -> Castle {
    let mut castle = all_walls(shape);
    castle.clear_wall(START);
    let mut trail: Vec<Cell> = vec![START];
    while let Some(&(row, column)) = trail.last() {
        let (up, left) = (row.wrapping_sub(2), column.wrapping_sub(2));
        let mut rooms = [START; 4];
        let mut count: usize = 0;
        for room in [(up, column), (row, left), (row + 2, column), (row, column + 2)] {
            rooms[count] = room;
            let exists = room.0 < shape.rows && room.1 < shape.columns;
            count += usize::from(exists && castle.is_wall(room));
        }
        if count == 0 {
            trail.pop();
            continue;
        }
        let room = random.pick(&rooms[..count]);
        castle.clear_wall((row.midpoint(room.0), column.midpoint(room.1)));
        castle.clear_wall(room);
        trail.push(room);
    }
    if random.percent(40) {
        for row in &mut castle.walls {
            *row &= !random.bits(shape.columns, 1);
        }
    }
    // If a side has even length, the goal is not a room, so a cell is cleared to connect it.
    castle.clear_wall(((shape.rows - 1) & !1, shape.columns - 1));
    castle.clear_start_and_goal();
    castle
}

/// Digs a spiral, going straight until that would touch another passage and then turning. If the goal is cleared first,
/// the spiral keeps its distance from it.
pub fn spiral(random: &mut Random, shape: Shape) -> Castle {
    let mut castle = all_walls(shape);
    castle.clear_wall(START);
    if shape.rows.min(shape.columns) >= 5 && random.percent(70) {
        castle.clear_wall(castle.goal());
    }
    let mut headings: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
    if random.percent(50) {
        headings = headings.map(|(down, right)| (right, down));
    }
    let mut here = START;
    for (down, right) in headings.into_iter().cycle() {
        let turned_at = here;
        loop {
            let next = (here.0.wrapping_add_signed(down), here.1.wrapping_add_signed(right));
            let can_dig = next.0 < shape.rows
                && next.1 < shape.columns
                && castle.neighbours(next).all(|cell| cell == here || castle.is_wall(cell));
            if !can_dig {
                break;
            }
            castle.clear_wall(next);
            here = next;
        }
        if here == turned_at {
            break;
        }
    }
    castle.clear_start_and_goal();
    castle
}

pub fn snake(random: &mut Random, shape: Shape) -> Castle {
    match random.below(3) {
        0 => diagonal_snake(random, shape),
        1 => row_snake(shape),
        _ => row_snake(flipped(shape)).transposed(),
    }
}

fn flipped(shape: Shape) -> Shape {
    Shape { rows: shape.columns, columns: shape.rows }
}

fn row_snake(shape: Shape) -> Castle {
    let mut castle = Castle::open(shape);
    for row in (1..shape.rows).step_by(2) {
        castle.walls[row] = castle.full_row();
        castle.clear_wall((row, if row % 4 == 1 { shape.columns - 1 } else { 0 }));
    }
    castle.clear_start_and_goal();
    castle
}

/// Builds walls on every third diagonal, with staircase passages between them. The route covers two cells in three,
/// while a snake along the rows covers only one in two.
pub fn diagonal_snake(random: &mut Random, shape: Shape) -> Castle {
    let mut castle = Castle::open(shape);
    let mut gap_at_top = random.percent(50);
    for diagonal in (random.between(1, 3)..shape.rows + shape.columns - 2).step_by(3) {
        let top = diagonal.saturating_sub(shape.columns - 1);
        let bottom = diagonal.min(shape.rows - 1);
        let gap = if gap_at_top { top } else { bottom };
        for row in (top..=bottom).filter(|&row| row != gap) {
            castle.build_wall((row, diagonal - row));
        }
        gap_at_top = !gap_at_top;
    }
    castle
}

/// Builds two walls across the grid, with gaps placed so that the route must double back. That needs a side of 5, so a
/// smaller grid is lengthened.
pub fn switchback(random: &mut Random, shape: Shape) -> Castle {
    let goes_left = match (shape.rows >= 5, shape.columns >= 5) {
        (true, false) => true,
        (false, true) => false,
        _ => random.percent(50),
    };
    let mut across = if goes_left { shape } else { flipped(shape) };
    across.rows = across.rows.max(5);
    let mut castle = Castle::open(across);
    let first = random.between(1, across.rows - 4);
    let second = random.between(first + 2, across.rows - 2);
    let first_gap = random.between(1, across.columns - 1);
    for (row, gap) in [(first, first_gap), (second, random.below(first_gap))] {
        castle.walls[row] = castle.full_row() & !(1 << gap);
    }
    if goes_left { castle } else { castle.transposed() }
}

pub fn wall_in(castle: &mut Castle, cell: Cell) {
    castle.neighbours(cell).for_each(|next| castle.build_wall(next));
    castle.clear_start_and_goal();
}

/// Walls the goal in, or builds a wall of any thickness across the grid.
pub fn cut_off_goal(random: &mut Random, castle: &mut Castle) {
    let band = |random: &mut Random, side: usize| {
        let first = random.between(1, side - 2);
        first..=if random.percent(50) { first } else { random.between(first, side - 1) }
    };
    match random.below(3) {
        0 => wall_in(castle, castle.goal()),
        1 => {
            let (rows, full_row) = (band(random, castle.rows), castle.full_row());
            castle.walls[rows].fill(full_row);
        }
        _ => {
            let columns = band(random, castle.columns).fold(0, |bits: u128, c| bits | 1 << c);
            castle.walls.iter_mut().for_each(|row| *row |= columns);
        }
    }
    castle.clear_start_and_goal();
}
