//! Generates strictly convex polygons, with as many corners as their box can hold.

use itertools::Itertools;

use super::numbers::{Distribution, spread, within};
use crate::spec::bounds::Interval;
use crate::spec::convex::shortest_sides;
use crate::spec::expr::{Int, Op};
use crate::support::random::Random;

/// A polygon is at most this wide, so that the products that check it are exact.
const MAX_EXTENT: Int = 2 * Int::pow(10, 18);

/// Returns the corners counterclockwise. It builds a polygon whose opposite sides are parallel, and drops some corners.
pub fn draw(ranges: [Interval; 2], count: usize, dist: &Distribution, random: &mut Random) -> Option<Vec<[Int; 2]>> {
    let room = ranges.map(|range| range.width().min(MAX_EXTENT));
    let (needed, spare) = (count.div_ceil(2).max(2), random.pick(&[0, 1, 2, count / 2, count]));
    let small = ranges.map(|range| dist.window(range, 0).width().min(MAX_EXTENT));
    let tight = || Some(shortest_sides(room[0], room[1]).take(needed + spare).collect_vec());
    let mut sides =
        random_sides(small, needed + spare, needed, random).or_else(tight).filter(|sides| sides.len() >= needed)?;
    sides.sort_unstable_by(by_angle);

    let extent = [0, 1].map(|axis| sides.iter().map(|side| side[axis].abs()).sum::<Int>());
    let stretches = random.percent(50);
    let scale = [0, 1].map(|axis| if stretches { (small[axis] / extent[axis]).max(1) } else { 1 });
    let all = sides.iter().copied().chain(sides.iter().map(|side| side.map(|step| -step)));
    let walk = all.scan([0, 0], |at: &mut [Int; 2], side| {
        *at = [0, 1].map(|axis| at[axis] + side[axis] * scale[axis]);
        Some(*at)
    });
    let mut kept = Vec::from_iter((0..2 * sides.len()).map(|index| index < count));
    // Corners that are dropped in a row leave one long side.
    if random.percent(80) {
        random.shuffle(&mut kept);
    }
    let mut corners = walk.zip(kept).filter_map(|(corner, is_kept)| is_kept.then_some(corner)).collect_vec();
    for axis in 0..2 {
        let (low, high) = corners.iter().map(|corner| corner[axis]).minmax().into_option()?;
        let window = dist.window(ranges[axis], high - low);
        let slack = window.width() - (high - low);
        let anywhere = if dist.is_plain { within(Interval::new(0, slack), random) } else { spread(slack, random) };
        let shift = window.low - low + random.pick(&[0, slack, slack / 2, anywhere]);
        corners.iter_mut().for_each(|corner| corner[axis] += shift);
    }
    corners.rotate_left(random.below(count));
    Some(corners)
}

/// Draws up to `wanted` sides in different directions of the upper half-plane, which together fit the box.
fn random_sides([width, height]: [Int; 2], wanted: usize, needed: usize, random: &mut Random) -> Option<Vec<[Int; 2]>> {
    let (across, up) = (width / wanted as Int, height / wanted as Int);
    let side = |_| [within(Interval::new(-across, across), random), within(Interval::new(0, up), random)];
    let sides = (0..wanted).map(side).filter(|&[x, y]| (y, x) > (0, 0)).sorted_unstable_by(by_angle);
    Some(sides.dedup_by(|a, b| by_angle(a, b).is_eq()).collect_vec()).filter(|sides| sides.len() >= needed)
}

fn by_angle(a: &[Int; 2], b: &[Int; 2]) -> std::cmp::Ordering {
    Op::Multiply.apply(a[1], b[0]).cmp(&Op::Multiply.apply(a[0], b[1]))
}
