//! Generates intervals that do not overlap, from tightly packed to far apart.

use itertools::Itertools;

use super::numbers::{Distribution, arrange};
use super::terrain::Position;
use crate::spec::bounds::Interval;
use crate::spec::expr::Int;
use crate::support::random::Random;

pub struct Intervals {
    /// The end of an interval is at least this far from its start.
    pub least_length: Int,
    /// The start of an interval is at least this far from the end of the one before.
    pub least_gap: Int,
    pub is_falling: Option<bool>,
}

impl Intervals {
    pub fn draw(
        &self,
        range: Interval,
        count: usize,
        dist: &Distribution,
        random: &mut Random,
    ) -> Option<Vec<[Int; 2]>> {
        let each = self.least_length + self.least_gap;
        // The ends are drawn as a sorted list in what room is left, and then moved apart.
        let spare = Interval::new(range.low, range.high + self.least_gap - each * count as Int);
        let spare = Some(spare).filter(|spare| !spare.is_empty())?;
        let end = |index: usize| dist.draw(spare, Position { index, count: 2 * count, row: 0, rows: 1 }, &[], random);
        let ends = (0..2 * count).map(end).map(|end| spare.nearest(end)).sorted_unstable().collect_vec();
        let mut order = Vec::from_iter(0..count as Int);
        match self.is_falling {
            Some(true) => order.reverse(),
            Some(false) => {}
            None => arrange(&mut order, dist, random),
        }
        let interval = |nth: Int| {
            [ends[2 * nth as usize] + nth * each, ends[2 * nth as usize + 1] + nth * each + self.least_length]
        };
        Some(order.into_iter().map(interval).collect())
    }
}
