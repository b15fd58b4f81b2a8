//! Builds corridors one sight line at a time. No teacher ever stands beside a student.

use crate::builtin::Draw;
use crate::builtin::corridor::Corridor;
use crate::builtin::corridor::grid::{Cells, Direction, MAX_TEACHERS, OBSTACLES, beside, cell, position};
use crate::builtin::corridor::sight::{Sight, has_neighbours};
use crate::support::random::Random;

/// This many sight lines are tried on one corridor before the generator starts again with an empty one.
const MAX_TRIES: usize = 60;

/// Puts a teacher on one end and a student on the other, either way round, if they fit there.
fn with_pair(random: &mut Random, corridor: Corridor, ends: (Cells, Cells)) -> Option<Corridor> {
    let (first, second) = if random.percent(50) { ends } else { (ends.1, ends.0) };
    [(first, second), (second, first)].into_iter().find_map(|(teacher, student)| {
        let joined =
            Corridor { teachers: corridor.teachers | teacher, students: corridor.students | student, ..corridor };
        let fits = joined.teachers & joined.students == 0
            && joined.teachers.count_ones() <= MAX_TEACHERS
            && !has_neighbours(&joined);
        fits.then_some(joined)
    })
}

/// Adds a line through an empty cell, along its row or column. Each end lies at most `reach`
/// away, and stays off the cells in `avoid`.
fn with_line(
    random: &mut Random,
    corridor: Corridor,
    through: Cells,
    along: Direction,
    reach: usize,
    avoid: Cells,
) -> Option<Corridor> {
    let mut end = |direction: Direction| {
        let (mut here, mut ends): (Cells, Cells) = (through, 0);
        for _ in 0..reach {
            here = direction.step(here & corridor.empty()) & corridor.all();
            ends |= here;
        }
        Some(random.pick_bit(ends & !avoid)).filter(|&end| end != 0)
    };
    let ends = (end(along)?, end(along.opposite())?);
    with_pair(random, corridor, ends)
}

fn any_axis(random: &mut Random) -> Direction {
    random.pick(&[Direction::Right, Direction::Down])
}

/// Adds sight lines until `is_done`, and skips any line that would make more than `most_obstacles` obstacles necessary.
pub fn grow(
    draw: &mut Draw,
    most_obstacles: u32,
    crossing_chance: usize,
    is_done: impl Fn(&Sight) -> bool,
) -> Corridor {
    let (random, side) = (&mut draw.random, draw.max_size);
    loop {
        let mut corridor = Corridor::vacant(side);
        if most_obstacles == 0 {
            corridor.teachers = random.pick_bit(corridor.all());
            let (row, column) = position(corridor.teachers);
            let elsewhere = |random: &mut Random, index: usize| (index + random.between(1, side - 1)) % side;
            corridor.students = cell(elsewhere(random, row), elsewhere(random, column));
            return corridor;
        }
        let mut sight = Sight::of(&corridor);
        for _ in 0..MAX_TRIES {
            let uncrossed = sight.watched & !sight.crossings;
            let crosses = uncrossed != 0 && random.percent(crossing_chance);
            let anywhere = corridor.empty() & !corridor.corners();
            let places = if crosses && random.percent(70) { uncrossed } else { anywhere };
            let (through, along) = (random.pick_bit(places), any_axis(random));
            let Some(longer) = with_line(random, corridor, through, along, side, sight.watched) else {
                continue;
            };
            let longer_sight = Sight::of(&longer);
            if longer.is_valid() && longer_sight.block_with(most_obstacles).is_some() {
                (corridor, sight) = (longer, longer_sight);
                if is_done(&sight) {
                    return corridor;
                }
            }
        }
    }
}

/// Starts from lines along two rows and two columns that cross at least three times, and adds
/// lines that need at most four obstacles, until `is_done`.
pub fn weave(draw: &mut Draw, is_done: fn(&Sight) -> bool) -> Corridor {
    let (random, side) = (&mut draw.random, draw.max_size);
    loop {
        let Some(mut corridor) = lattice(random, side) else {
            continue;
        };
        for _ in 0..MAX_TRIES / 4 {
            let sight = Sight::of(&corridor);
            if sight.block_with(OBSTACLES + 1).is_none() {
                break;
            }
            if is_done(&sight) {
                return corridor;
            }
            let (through, along) = (random.pick_bit(corridor.empty()), any_axis(random));
            corridor = with_line(random, corridor, through, along, side, sight.watched).unwrap_or(corridor);
        }
    }
}

fn lattice(random: &mut Random, side: usize) -> Option<Corridor> {
    let mut inner_pair = || {
        let first = random.between(1, side - 3);
        [first, random.between(first + 1, side - 2)]
    };
    let (rows, columns) = (inner_pair(), inner_pair());
    let cut_short = random.below(8);
    let mut corridor = Corridor::vacant(side);
    for line in 0..4 {
        let (fixed, spanned) = if line < 2 { (rows[line], columns) } else { (columns[line - 2], rows) };
        let at = |index: usize| if line < 2 { cell(fixed, index) } else { cell(index, fixed) };
        let start = random.below(spanned[0]);
        let end = match line == cut_short && spanned[0] + 1 < spanned[1] {
            true => random.between(spanned[0] + 1, spanned[1] - 1),
            false => random.between(spanned[1] + 1, side - 1),
        };
        corridor = with_pair(random, corridor, (at(start), at(end)))?;
    }
    Some(corridor.mirrored(random.below(8)))
}

/// Builds a corridor with only one working placement, by forcing an obstacle onto each of three cells. The first cell
/// is kept through many tries, so that cells that are hard to force still get their share.
pub fn pin_three_cells(draw: &mut Draw) -> Corridor {
    let (random, side) = (&mut draw.random, draw.max_size);
    let vacant = Corridor::vacant(side);
    loop {
        let first = random.pick_bit(vacant.all() & !vacant.corners());
        for _ in 0..MAX_TRIES / 4 {
            let (mut corridor, mut pinned): (Corridor, Cells) = (vacant, 0);
            for _ in 0..MAX_TRIES / 4 {
                let target = match pinned {
                    0 => first,
                    _ => random.pick_bit(corridor.empty() & !vacant.corners() & !pinned),
                };
                if let Some(longer) = pin(random, corridor, target, pinned) {
                    (corridor, pinned) = (longer, pinned | target);
                }
                if pinned.count_ones() == OBSTACLES {
                    break;
                }
            }
            if corridor.is_valid() && Sight::of(&corridor).has_one_placement() {
                return corridor;
            }
        }
    }
}

fn pin(random: &mut Random, corridor: Corridor, target: Cells, pinned: Cells) -> Option<Corridor> {
    if random.percent(60) {
        let along = any_axis(random);
        return with_line(random, corridor, target, along, 1, pinned);
    }
    let across = with_line(random, corridor, target, Direction::Right, corridor.side, pinned)?;
    with_line(random, across, target, Direction::Down, corridor.side, pinned)
}

/// Adds people who change no sight line.
pub fn with_bystanders(mut corridor: Corridor, random: &mut Random) -> Corridor {
    let sight = Sight::of(&corridor);
    for _ in 0..random.pick(&[0, 0, 2, 5, 12]) {
        let free = corridor.empty() & !sight.watched;
        let mut joined = corridor;
        if random.percent(35) {
            joined.teachers |= random.pick_bit(free & !beside(corridor.students));
        } else {
            joined.students |= random.pick_bit(free & !beside(corridor.teachers));
        }
        if joined.is_valid() && Sight::of(&joined).lines().len() == sight.lines().len() {
            corridor = joined;
        }
    }
    corridor
}
