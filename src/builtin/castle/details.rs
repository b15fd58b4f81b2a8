//! Extracts the features of a castle that its answer depends on. Tests are chosen to cover them, since a solver that
//! mishandles one gets the answer wrong.

use super::Castle;
use super::grid::{Cell, MAX_DEADLINE, START};
use super::routes::Distances;
use crate::model::Detail;

pub fn of(castle: &Castle) -> Vec<Detail> {
    let &Castle { rows, columns, deadline, sword, .. } = castle;
    let distances = Distances::of(castle);
    let routes = distances.routes(castle);
    let (size, aspect) = (rows.max(columns).ilog(4) as usize, order(rows, columns));
    let sword_place = third(sword.0, rows) * 3 + third(sword.1, columns);
    let Some(quickest) = routes.quickest() else {
        // A solver that finds a false route is caught only if T is large enough for it to be in time.
        let details = [("no route", [size, aspect, 0]), ("no route, sword", [sword_place, 0, 0])];
        return if deadline == MAX_DEADLINE { details.into() } else { Vec::new() };
    };
    let rivalry = match (routes.plain, routes.by_sword) {
        (Some(plain), Some(by_sword)) => order(plain, by_sword),
        (Some(_), None) => 3,
        (None, _) => 4,
    };
    let slowest = routes.plain.max(routes.by_sword).unwrap_or(quickest);
    let near = |hours: usize| (deadline + 2).saturating_sub(hours).min(4);
    let mut details = vec![("T and the routes", [rivalry, near(quickest), near(slowest)])];
    if deadline + 1 < quickest {
        return details;
    }
    details.push(("T at a size", [rivalry, near(quickest), size]));
    let walls_round =
        |cell: Cell| castle.neighbours(cell).fold(1, |bits, next| 2 * bits + usize::from(castle.is_wall(next)));
    let sword_comes = distances.to(sword).map_or(3, |hours| order(hours, routes.plain.unwrap_or(deadline)));
    details.push(("the search meets the sword", [rivalry, near(quickest), sword_comes]));
    if deadline < quickest {
        return details;
    }
    let winding = order(quickest, castle.straight_to_goal(START));
    details.extend([
        ("shape", [rivalry, aspect, size]),
        ("winding", [rivalry, winding, size]),
        ("margin", [rivalry, (slowest - quickest).min(6), usize::from(deadline >= slowest)]),
        ("sword", [rivalry, sword_place, 0]),
        ("walls round the start", [rivalry, walls_round(START), 0]),
        ("walls round the goal", [rivalry, walls_round(castle.goal()), 0]),
    ]);
    let by_sword = usize::from(routes.plain != Some(quickest));
    if by_sword == 1 {
        let (down, right) = (rows - 1 - sword.0, columns - 1 - sword.1);
        details.push(("walls round the sword", [walls_round(sword), 0, 0]));
        details.push(("from the sword", [down.min(2), right.min(2), order(down, right)]));
        details.push(("trodden ground", [trodden_steps(castle, &distances).min(3), rivalry, size]));
    }
    for steps in distances.quickest_route(castle).windows(3) {
        let (first, second) = (heading(steps[0], steps[1]), heading(steps[1], steps[2]));
        let place = third(steps[1].0, rows) * 3 + third(steps[1].1, columns);
        details.push(("turn", [first, second, by_sword]));
        details.push(("step", [second, place, by_sword]));
        if steps[1] == sword {
            details.push(("reaches the sword", [first, rivalry, 0]));
        }
    }
    details
}

fn order(a: usize, b: usize) -> usize {
    (a.cmp(&b) as isize + 1) as usize
}

/// Returns 0 for the first of `lines` rows or columns, 2 for the last, and 1 for any other.
fn third(line: usize, lines: usize) -> usize {
    usize::from(line > 0) + usize::from(line + 1 == lines)
}

fn heading(from: Cell, to: Cell) -> usize {
    order(from.0, to.0) * 3 + order(from.1, to.1)
}

/// Returns the fewest cells on any shortest way from the sword to the goal that a search reaches sooner without the
/// sword. A solver with one visited table for both states finds these blocked.
fn trodden_steps(castle: &Castle, distances: &Distances) -> usize {
    let whole = distances.by_sword_at(castle, castle.sword);
    let mut fewest = vec![usize::MAX; castle.columns];
    fewest[castle.sword.1] = 0;
    for row in castle.sword.0..castle.rows {
        let mut left = usize::MAX;
        for (column, above) in fewest.iter_mut().enumerate().skip(castle.sword.1) {
            let is_trodden = distances.by_sword_at(castle, (row, column)).is_some_and(|hours| Some(hours) < whole);
            left = left.min(*above) + usize::from(is_trodden);
            *above = left;
        }
    }
    fewest[castle.columns - 1]
}
