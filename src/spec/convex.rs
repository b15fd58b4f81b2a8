//! Checks that points are the corners of a convex polygon, and knows how many corners fit in a box.

use super::expr::{Int, Op, gcd};
use super::shapes::Fault;

/// Past this many corners, `most_corners` does not count on.
const MAX_COUNTED: usize = 300_000;

pub fn fault(points: &[[Int; 2]]) -> Fault {
    let count = points.len();
    if count < 3 {
        return Some((count, "a polygon needs three corners"));
    }
    let side = |from: usize| [0, 1].map(|axis| points[(from + 1) % count][axis] - points[from % count][axis]);
    let rises = |[x, y]: [Int; 2]| (y, x) > (0, 0);
    let mut laps = 0;
    for corner in 0..count {
        let (into, out) = (side(corner + count - 1), side(corner));
        if Op::Multiply.apply(into[0], out[1]) <= Op::Multiply.apply(into[1], out[0]) {
            return Some((corner, "the polygon does not turn left here"));
        }
        laps += usize::from(!rises(into) && rises(out));
    }
    (laps != 1).then_some((count, "the sides cross each other"))
}

/// Lists the directions of the upper half-plane as their shortest vectors, the shortest first, for as long as a polygon
/// with a pair of opposite sides in each direction fits the box.
pub fn shortest_sides(mut width: Int, mut height: Int) -> impl Iterator<Item = [Int; 2]> {
    let of_length = |length: Int| {
        // Mirror images come together, so that the width and the height grow alike.
        let slanted = (1..=length / 2).filter(move |&y| gcd(length, y) == 1).flat_map(move |y| {
            let x = length - y;
            [[x, y], [-y, x], [-x, y], [y, x]].into_iter().take(if x == y { 2 } else { 4 })
        });
        [[1, 0], [0, 1]].into_iter().filter(move |_| length == 1).chain(slanted)
    };
    (1..).flat_map(of_length).take_while(move |[x, y]| {
        (width, height) = (width - x.abs(), height - y);
        width >= 0 && height >= 0
    })
}

/// Returns how many corners the generator can fit in a box, or `None` if that is very many.
pub fn most_corners(width: Int, height: Int) -> Option<Int> {
    let corners = 2 * shortest_sides(width, height).take(MAX_COUNTED / 2).count();
    (corners < MAX_COUNTED).then_some(corners as Int)
}
