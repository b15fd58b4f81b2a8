//! Generates grids in which the cells with certain characters are connected.

use itertools::Itertools;

use super::numbers::Distribution;
use super::swarm::SwarmChooser;
use super::terrain::Position;
use super::writer::MAX_BYTES;
use crate::spec::expr::NameId;
use crate::spec::reach::{first_cell, flood};
use crate::spec::state::State;
use crate::support::random::Random;

impl SwarmChooser<'_> {
    /// Changes the cells of a row that are on the wrong side of the region, which is planned at the first row.
    pub(super) fn fit_region(
        &mut self,
        state: &State<'_>,
        name: NameId,
        row: &mut [u8],
        letters: &[u8],
        dist: &Distribution,
    ) {
        let facts = &self.analysis.facts[name];
        if facts.region.is_empty() {
            return;
        }
        let (inner, outer): (Vec<u8>, Vec<u8>) = letters.iter().partition(|letter| facts.region.contains(letter));
        let Position { index, count, .. } = self.position(state, name);
        if inner.is_empty() || outer.is_empty() || row.is_empty() || count * row.len() > MAX_BYTES {
            return;
        } else if index == 0 {
            self.regions[name] = planned([count, row.len()], !facts.quotas.is_empty(), dist, self.random);
        }
        for (cell, &is_inner) in row.iter_mut().zip(self.regions[name].get(index).into_iter().flatten()) {
            if facts.region.contains(cell) != is_inner {
                *cell = self.random.pick(if is_inner { &inner } else { &outer });
            }
        }
    }
}

/// Draws a terrain, and then either digs a way to each of its parts or keeps only one. With `has_marks`, the last row
/// gets room for characters that must still be placed, such as a start and a goal.
fn planned([rows, count]: [usize; 2], has_marks: bool, dist: &Distribution, random: &mut Random) -> Vec<Vec<bool>> {
    let (is_inverted, density) = (random.percent(25), random.pick(&[2, 20, 50, 50, 70]));
    let is_noise = dist.is_plain || random.percent(30);
    let mut is_open = |position: Position| match is_noise {
        true => random.percent(density),
        false => dist.terrain.is_wall(position, dist.salt, random) == is_inverted,
    };
    let mut row_of = |row: usize| (0..count).map(|index| is_open(Position { index, count, row, rows })).collect_vec();
    let mut cells = (0..rows).map(&mut row_of).collect_vec();
    if has_marks {
        (0..count.min(2)).for_each(|index| cells[rows - 1][count - 1 - index] = true);
    }
    let Some([top, home]) = first_cell(&cells) else { return cells };
    let (mut apart, digs) = (cells.clone(), has_marks || random.percent(75));
    flood(&mut apart, [top, home]);
    for (row, column) in (top..rows).cartesian_product(0..count) {
        if apart[row][column] && digs {
            // Every open cell before this one is connected already, so the way ends at the first that it meets.
            let way = (top..row).rev().map(|above| [above, column]);
            let along =
                (1..=column.abs_diff(home)).map(|step| if home < column { column - step } else { column + step });
            for [y, x] in way.chain(along.map(|x| [top, x])) {
                if cells[y][x] && !apart[y][x] {
                    break;
                }
                (cells[y][x], apart[y][x]) = (true, true);
            }
            flood(&mut apart, [row, column]);
        } else if apart[row][column] {
            cells[row][column] = false;
        }
    }
    cells
}
