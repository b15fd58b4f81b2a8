//! Generates points of which no three lie on a line.

use itertools::Itertools;

use super::numbers::{Distribution, arrange, distinct_rising, within};
use super::polygons;
use crate::spec::bounds::Interval;
use crate::spec::collinear::{objection, prime_up_to};
use crate::spec::expr::{Int, is_prime};
use crate::support::random::Random;

/// Drawing at random gives up after this many points were rejected.
const MAX_MISSES: usize = 200;

pub fn draw(ranges: [Interval; 2], count: usize, dist: &Distribution, random: &mut Random) -> Option<Vec<[Int; 2]>> {
    let windows = ranges.map(|range| dist.window(range, 2 * count as Int));
    let shaped = match if dist.is_plain { 0 } else { random.below(5) } {
        0 | 1 => scattered(windows, count, random),
        2 if count > 2 => polygons::draw(ranges, count, dist, random),
        _ => None,
    };
    let mut points =
        shaped.or_else(|| on_parabola(windows, count, random)).or_else(|| scattered(ranges, count, random))?;
    points.sort_unstable();
    let mut order = Vec::from_iter(0..count as Int);
    arrange(&mut order, dist, random);
    Some(order.into_iter().map(|index| points[index as usize]).collect())
}

fn scattered(ranges: [Interval; 2], count: usize, random: &mut Random) -> Option<Vec<[Int; 2]>> {
    let (mut points, mut misses) = (Vec::new(), 0);
    while points.len() < count && misses < MAX_MISSES {
        let point = ranges.map(|range| within(range, random));
        match objection(&points, point) {
            None => points.push(point),
            Some(_) => misses += 1,
        }
    }
    (points.len() == count).then_some(points)
}

/// A line meets a parabola modulo a prime at most twice, and stretching an axis keeps that so.
fn on_parabola(ranges: [Interval; 2], count: usize, random: &mut Random) -> Option<Vec<[Int; 2]>> {
    let largest = prime_up_to(ranges[0].width().min(ranges[1].width()) + 1).filter(|&prime| prime >= count as Int)?;
    let prime = if random.percent(50) { largest } else { (count as Int..).find(|&number| is_prime(number))? };
    let [a, b, c] = [1, 0, 0].map(|least| within(Interval::new(least, prime - 1), random));
    let (stretches, is_turned) = (random.percent(50), random.percent(50));
    let scales = ranges.map(|range| if stretches { range.width() / (prime - 1) } else { 1 });
    let placed = |x: Int| {
        let y = ((a * x + b) % prime * x + c) % prime;
        let point = if is_turned { [y, x] } else { [x, y] };
        [0, 1].map(|axis| ranges[axis].low + point[axis] * scales[axis])
    };
    Some(distinct_rising(Interval::new(0, prime - 1), count, random)?.into_iter().map(placed).collect_vec())
}
