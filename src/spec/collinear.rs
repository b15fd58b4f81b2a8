//! Checks that no three points lie on a line, and knows how many such points fit in a box.

use itertools::Itertools;

use super::expr::{Int, gcd, is_prime};
use super::shapes::Fault;

/// The check compares every pair of points, so a rule may cover no more than this.
pub const MAX_POINTS: Int = 5_000;
/// A box up to this side can be filled by trial.
const SMALL_SIDE: Int = 8;

pub fn fault(points: &[[Int; 2]]) -> Fault {
    (0..points.len()).find_map(|row| Some((row, objection(&points[..row], points[row])?)))
}

/// Says why a point cannot join the earlier ones, if it cannot.
pub fn objection(earlier: &[[Int; 2]], point: [Int; 2]) -> Option<&'static str> {
    if earlier.contains(&point) {
        return Some("this point repeats an earlier one");
    }
    let steps = earlier.iter().map(|other| {
        let step = [other[0] - point[0], other[1] - point[1]];
        if step < [0, 0] { step.map(|length| -length) } else { step }
    });
    // Short steps in one direction have the same slope even after rounding, which rules out most points without a gcd.
    let are_short = steps.clone().flatten().all(|length| length.abs() < 1 << 53);
    let slopes = steps.clone().map(|[x, y]| (y as i64 as f64 / x as i64 as f64).to_bits());
    let may_align = !are_short || slopes.sorted_unstable().tuple_windows().any(|(a, b)| a == b);
    let mut directions = steps.map(|[x, y]| {
        let divisor = gcd(x, y.abs());
        [x / divisor, y / divisor]
    });
    (may_align && !directions.all_unique()).then_some("this point is on a line with two earlier ones")
}

pub fn prime_up_to(most: Int) -> Option<Int> {
    (2..=most.min(1 << 60)).rev().find(|&number| is_prime(number))
}

/// Returns how many points are generated at most in a box whose shorter side has so many coordinates.
pub fn most_points(side: Int) -> Int {
    prime_up_to(side).filter(|_| side > SMALL_SIDE).unwrap_or(2 * side)
}
