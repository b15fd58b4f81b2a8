//! Lists the situations and constraint bounds that castle tests should reach.

use super::Castle;
use super::grid::{Cell, MAX_DEADLINE, MAX_SIDE, MIN_SIDE, START};
use super::routes::Distances;

#[rustfmt::skip]
pub fn of(castle: &Castle) -> Vec<(&'static str, bool)> {
    let &Castle { rows, columns, deadline, sword, .. } = castle;
    let distances = Distances::of(castle);
    let routes = distances.routes(castle);
    let (plain, by_sword, quickest) = (routes.plain, routes.by_sword, routes.quickest());
    let both_exist = plain.is_some() && by_sword.is_some();
    let answer = quickest.filter(|&hours| hours <= deadline);
    let in_time = answer.is_some();
    let sword_wins = by_sword.is_some() && quickest != plain;
    let plain_wins = plain.is_some() && quickest != by_sword;
    let route = distances.quickest_route(castle);
    let steps = |way: fn(Cell, Cell) -> bool| route.windows(2).any(|step| way(step[0], step[1]));
    let walls_broken = route.iter().filter(|&&cell| castle.is_wall(cell)).count();
    let walled_in = |cell: Cell| castle.neighbours(cell).all(|next| castle.is_wall(next));
    let sword_beside = |cell: Cell| castle.neighbours(cell).any(|next| next == sword);
    let sword_beyond_goal = both_exist && by_sword > plain && {
        let mut blocked = castle.clone();
        blocked.build_wall(castle.goal());
        Distances::of(&blocked).to(sword).is_none()
    };
    let largest = rows == MAX_SIDE && columns == MAX_SIDE;
    let heavy = largest && deadline == MAX_DEADLINE;
    let farthest = castle.cells().filter_map(|cell| distances.to(cell)).max();
    let came_from = |cell: Cell| distances.to(cell).is_some_and(|hours| Some(hours) < distances.to(sword));
    let doubles_back = castle.neighbours(sword).any(|next| next > sword && came_from(next));
    let nearly_open = castle.wall_count() < 20 && farthest > Some(MAX_SIDE);
    vec![
        ("N = 3 and M = 3", rows == MIN_SIDE && columns == MIN_SIDE),
        ("N = 3 and M = 100", rows == MIN_SIDE && columns == MAX_SIDE),
        ("N = 100 and M = 3", rows == MAX_SIDE && columns == MIN_SIDE),
        ("N = 100 and M = 100", largest),
        ("N > M, in time", in_time && rows > columns),
        ("N < M, in time", in_time && rows < columns),
        ("T = 1, with a route", deadline == 1 && quickest.is_some()),
        ("T = 1, with no route", deadline == 1 && quickest.is_none()),
        ("T = 10000, with a route", deadline == MAX_DEADLINE && quickest.is_some()),
        ("T = 10000, with no route", deadline == MAX_DEADLINE && quickest.is_none()),
        ("T equals the plain route, which wins", plain_wins && plain == Some(deadline)),
        ("T one below the plain route, which wins", plain_wins && plain == Some(deadline + 1)),
        ("T equals the sword route, which wins", sword_wins && by_sword == Some(deadline)),
        ("T one below the sword route, which wins", sword_wins && by_sword == Some(deadline + 1)),
        ("T one above the quickest route", quickest == Some(deadline - 1)),
        ("only the plain route is in time", in_time && by_sword > Some(deadline)),
        ("only the sword route is in time", in_time && plain > Some(deadline)),
        ("sword route in time, with cells over T hours away", in_time && sword_wins && farthest > Some(deadline)),
        ("sword reached in time, goal too late", !in_time && distances.to(sword).is_some_and(|hours| hours <= deadline)),
        ("sword needed", in_time && plain.is_none()),
        ("sword shorter", in_time && both_exist && sword_wins),
        ("sword tied", in_time && plain == by_sword),
        ("sword longer", in_time && both_exist && plain_wins),
        ("sword beyond the goal", in_time && sword_beyond_goal),
        ("sword out of reach, goal in reach", in_time && by_sword.is_none()),
        ("sword beside the start", sword_beside(START)),
        ("sword beside the goal", sword_beside(castle.goal())),
        ("sword in a corner", sword == (0, columns - 1) || sword == (rows - 1, 0)),
        ("start walled in", walled_in(START)),
        ("goal walled in", walled_in(castle.goal())),
        ("route goes up", in_time && steps(|from, to| to.0 < from.0)),
        ("route goes left", in_time && steps(|from, to| to.1 < from.1)),
        ("route doubles back from the sword", in_time && sword_wins && doubles_back),
        ("route breaks 2 walls or more", in_time && walls_broken >= 2),
        ("answer over 255", answer > Some(255)),
        ("answer over 5000", answer > Some(5000)),
        ("no walls", castle.wall_count() == 0),
        ("all walls", castle.wall_count() == rows * columns - 3),
        ("largest grid, nearly open, sword by the start", heavy && nearly_open && sword_beside(START)),
        ("largest grid, nearly open, sword by the goal", heavy && nearly_open && sword_beside(castle.goal())),
        ("largest grid, nearly open, sword needed", heavy && nearly_open && in_time && plain.is_none()),
        ("largest grid, nearly open, no route", heavy && nearly_open && quickest.is_none()),
        ("largest grid, many walls, both routes in time", heavy && castle.wall_count() > 1_000 && both_exist),
    ]
}
