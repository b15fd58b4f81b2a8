//! Defines the families of generated castles. Each lays out walls, places the sword, and only then chooses T.

mod deadline;
mod sword;
mod terrain;
#[cfg(test)]
mod tests;

use super::Castle;
use super::grid::{Cell, MAX_DEADLINE, MIN_SIDE, START};
use super::routes::{Distances, Routes};
use crate::builtin::{Draw, Family, Mix, Shape};
use sword::{Placement, Relation};
use terrain::Terrain;

#[rustfmt::skip]
pub const FAMILIES: &[Family<Castle>] = &[
    Family::samples(6),
    Family::new("open", 5, 3, |draw| built(draw, terrain::open, sword::anywhere), "no walls"),
    Family::new("random", 14, 3, |draw| built(draw, terrain::scattered, sword::anywhere), "walls at random, from sparse to nearly solid"),
    Family::new("maze", 7, 3, |draw| built(draw, terrain::maze, sword::anywhere), "a maze, with or without loops"),
    Family::new("spiral", 4, 3, |draw| built(draw, terrain::spiral, sword::mostly_far_along), "one passage that winds to the middle"),
    Family::new("snake", 5, 3, |draw| built(draw, terrain::snake, sword::mostly_far_along), "one passage back and forth, along rows, columns or diagonals"),
    Family::new("longest", 1, 3, longest, "the longest snake at the size cap, always in time"),
    Family::new("thin", 6, 3, thin, "one side 3 or 4, and the other at the size cap"),
    Family::new("detour", 8, 5, |draw| built(draw, terrain::switchback, sword::mostly_far_along), "the plain route must go up or left"),
    Family::new("sword-needed", 7, 3, |draw| related(draw, Relation::Needed), "only the sword opens a way to the goal"),
    Family::new("sword-hidden", 4, 4, |draw| related(draw, Relation::Hidden), "the sword is needed, and the way to it goes up or left"),
    Family::new("sword-shorter", 7, 5, |draw| related(draw, Relation::Shorter), "both routes exist, and the sword's is shorter"),
    Family::new("sword-tied", 4, 3, |draw| related(draw, Relation::Tied), "both routes take the same time"),
    Family::new("sword-longer", 7, 3, |draw| related(draw, Relation::Longer), "both routes exist, and the sword's is longer"),
    Family::new("sword-beyond", 3, 3, |draw| with_plain_route(draw, sword::beyond_goal), "the only way to the sword is through the goal"),
    Family::new("sword-corner", 6, 3, |draw| built(draw, terrain::any, sword::near_corner), "the sword in or next to a corner"),
    Family::new("sword-sealed", 5, 3, |draw| with_plain_route(draw, sword::sealed), "the goal is in reach, and the sword is not"),
    Family::new("goal-sealed", 5, 3, goal_sealed, "walls round the goal, and often round the sword"),
    Family::new("start-sealed", 2, 3, start_sealed, "the hero is walled in, with or without the sword"),
    Family::new("heavy", 1, 3, heavy, "the worst for time and memory: nearly open, at the size cap, T = 10000"),
    Family::new("uniform", 1, 3, uniform, "every size, cell and T uniformly at random; a baseline"),
];

#[rustfmt::skip]
pub const MIX: Mix = Mix {
    version: 1,
    opening: &[
        ("open", 3), ("sword-needed", 3), ("sword-sealed", 3), ("goal-sealed", 3),
        ("sword-longer", 4), ("sword-needed", 4), ("sword-tied", 4), ("sword-beyond", 4),
        ("detour", 5), ("sword-shorter", 5), ("random", 5), ("maze", 8),
        ("heavy", 100), ("heavy", 100), ("heavy", 100), ("heavy", 100),
        ("thin", 100), ("thin", 100), ("longest", 100), ("longest", 100),
        ("maze", 100), ("spiral", 100), ("random", 100), ("sword-needed", 100),
    ],
    sizes: &[(3, 8), (4, 19), (5, 21), (6, 20), (8, 16), (12, 7), (20, 4), (40, 2), (100, 3)],
};

/// Picks a shape and lays out its walls. Under a small size cap all shapes are equally likely, while a large cap
/// favours sides at the cap, where arrays overflow.
fn lay_out(draw: &mut Draw, terrain: Terrain) -> Castle {
    let cap = draw.max_size;
    let mut side = || match draw.random.below(10) {
        0..=4 if cap > 8 => cap,
        5 if cap > 8 => cap - 1,
        _ => draw.random.between(MIN_SIDE, cap),
    };
    let shape = Shape { rows: side(), columns: side() };
    terrain(&mut draw.random, shape)
}

/// Lays out walls, places the sword, and chooses T.
fn built(draw: &mut Draw, terrain: Terrain, place_sword: Placement) -> Castle {
    let mut castle = lay_out(draw, terrain);
    place_sword(&mut draw.random, &mut castle);
    deadline::choose(&mut draw.random, castle)
}

fn longest(draw: &mut Draw) -> Castle {
    let mut castle = terrain::diagonal_snake(&mut draw.random, Shape::square(draw.max_size));
    sword::far_along(&mut draw.random, &mut castle);
    let hours = Routes::of(&castle).quickest().unwrap_or(MAX_DEADLINE);
    castle.with_deadline(if draw.index.is_multiple_of(2) { hours } else { MAX_DEADLINE })
}

fn thin(draw: &mut Draw) -> Castle {
    let short = if draw.index % 8 < 6 { MIN_SIDE } else { draw.max_size.min(4) };
    let (rows, columns) = match draw.index % 2 {
        0 => (short, draw.max_size),
        _ => (draw.max_size, short),
    };
    let mut castle = terrain::any(&mut draw.random, Shape { rows, columns });
    sword::anywhere(&mut draw.random, &mut castle);
    deadline::choose(&mut draw.random, castle)
}

fn related(draw: &mut Draw, relation: Relation) -> Castle {
    loop {
        let mut castle = match relation {
            Relation::Shorter if draw.random.percent(50) => lay_out(draw, terrain::switchback),
            _ => lay_out(draw, terrain::any),
        };
        if matches!(relation, Relation::Needed | Relation::Hidden) {
            terrain::cut_off_goal(&mut draw.random, &mut castle);
        }
        if let Some(routes) = sword::so_that(&mut draw.random, &mut castle, relation) {
            return castle.with_deadline(deadline::around(&mut draw.random, routes));
        }
    }
}

/// Lays out castles until `finish` leaves one whose goal is in reach without the sword.
fn with_plain_route(draw: &mut Draw, finish: Placement) -> Castle {
    loop {
        let mut castle = lay_out(draw, terrain::any);
        finish(&mut draw.random, &mut castle);
        let routes = Routes::of(&castle);
        if routes.plain.is_some() {
            return castle.with_deadline(deadline::around(&mut draw.random, routes));
        }
    }
}

fn goal_sealed(draw: &mut Draw) -> Castle {
    let mut castle = lay_out(draw, terrain::any);
    let goal = castle.goal();
    terrain::wall_in(&mut castle, goal);
    if draw.random.percent(60) {
        sword::sealed(&mut draw.random, &mut castle);
    } else {
        sword::anywhere(&mut draw.random, &mut castle);
    }
    deadline::choose(&mut draw.random, castle)
}

fn start_sealed(draw: &mut Draw) -> Castle {
    let terrain: Terrain = draw.random.pick(&[terrain::any, terrain::solid]);
    let mut castle = lay_out(draw, terrain);
    terrain::wall_in(&mut castle, START);
    if draw.random.percent(35) {
        castle.put_sword(draw.random.pick(&[(0, 1), (1, 0)]));
    } else {
        castle.put_sword(sword::any_cell(&mut draw.random, &castle));
    }
    deadline::choose(&mut draw.random, castle)
}

/// Generates one of four layouts in turn, each of which makes a search visit nearly every cell or state.
fn heavy(draw: &mut Draw) -> Castle {
    let mut castle = Castle::open(Shape::square(draw.max_size));
    let (last, goal) = (draw.max_size - 1, castle.goal());
    match draw.index % 4 {
        0 => castle.put_sword(draw.random.pick(&[(0, 1), (1, 0)])),
        1 => castle.put_sword(draw.random.pick(&[(last, last - 1), (last - 1, last)])),
        2 => {
            terrain::wall_in(&mut castle, goal);
            sword::sealed(&mut draw.random, &mut castle);
        }
        _ => {
            terrain::wall_in(&mut castle, goal);
            let distances = Distances::of(&castle);
            let in_reach = |cell: Cell| distances.to(cell).is_some();
            castle.put_sword(sword::find(&mut draw.random, &castle, in_reach).unwrap_or((0, 1)));
        }
    }
    castle
}

fn uniform(draw: &mut Draw) -> Castle {
    let random = &mut draw.random;
    let shape =
        Shape { rows: random.between(MIN_SIDE, draw.max_size), columns: random.between(MIN_SIDE, draw.max_size) };
    let mut castle = terrain::with_density(random, shape, 8);
    castle.put_sword(sword::any_cell(random, &castle));
    castle.with_deadline(random.between(1, MAX_DEADLINE))
}
