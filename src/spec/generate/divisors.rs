//! Moves values so that the `gcd` of their list ends within its bounds.

use super::swarm::SwarmChooser;
use super::writer::Cursor;
use crate::spec::bounds::Interval;
use crate::spec::expr::{Int, NameId, Op};

/// This tells the choice of a common factor apart from the other choices that are fixed for a name.
const FACTOR: usize = 31;
const FACTORS: Int = 30;
/// The last value may move this many multiples away to bring the `gcd` down.
const STEPS: Int = 64;

impl SwarmChooser<'_> {
    /// Returns a value near `value` that shares the factor that the list needs. The last one shares no more than that.
    pub(super) fn for_divisor(
        &self,
        cursor: &Cursor<'_>,
        [name, divisor]: [NameId; 2],
        value: Int,
        range: Interval,
    ) -> Int {
        let wanted = cursor.narrower.wanted(&cursor.state, name, divisor);
        let choices = if wanted.low > 1 { wanted.width().clamp(0, FACTORS) + 1 } else { 1 };
        let factor = wanted.low.max(1) + self.distributions[name].fixed_choice(FACTOR, choices as usize) as Int;
        let is_last = cursor.narrower.left_of(&cursor.state, name, divisor).1.high == 0;
        let ends_well = |near: Int| wanted.contains(Op::Gcd.apply(cursor.state.latest[divisor].number, near));
        let multiple = |step: Int| Op::Multiply.apply(value.div_euclid(factor) + step, factor);
        let mut multiples = (0..STEPS).flat_map(|step| [-step, step + 1]).map(multiple);
        multiples.find(|&near| range.contains(near) && (!is_last || ends_well(near))).unwrap_or(value)
    }
}
