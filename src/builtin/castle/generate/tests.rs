//! Tests that each castle family does what its description says.

use super::FAMILIES;
use crate::builtin::Builtin;
use crate::builtin::castle::Castle;
use crate::builtin::castle::grid::{Cell, MAX_DEADLINE, START};
use crate::builtin::castle::routes::{Distances, Routes};
use crate::builtin::tests::{mixed_cases, typed_cases};

fn assert_all(name: &'static str, holds: impl Fn(&Castle, Routes) -> bool) {
    let family = FAMILIES.iter().find(|family| family.name == name).unwrap();
    for cap in [3, 4, 5, 6, 9, 20, 100].into_iter().filter(|&cap| cap >= family.min_size) {
        for castle in typed_cases::<Castle>(name, cap, if cap < 100 { 200 } else { 10 }) {
            assert!(holds(&castle, Routes::of(&castle)), "{name} under {cap}: {castle:?}");
        }
    }
}

fn is_walled_in(castle: &Castle, cell: Cell) -> bool {
    castle.neighbours(cell).all(|next| castle.is_wall(next) || next == castle.sword)
}

#[test]
fn the_sword_stands_as_its_family_says() {
    assert_all("sword-needed", |_, routes| routes.plain.is_none() && routes.by_sword.is_some());
    assert_all("sword-hidden", |castle, routes| {
        routes.plain.is_none() && routes.by_sword > Some(castle.straight_to_goal(START))
    });
    assert_all("sword-shorter", |_, routes| routes.by_sword.is_some() && routes.by_sword < routes.plain);
    assert_all("sword-tied", |_, routes| routes.plain.is_some() && routes.by_sword == routes.plain);
    assert_all("sword-longer", |_, routes| routes.plain.is_some() && routes.by_sword > routes.plain);
    assert_all("sword-sealed", |_, routes| routes.plain.is_some() && routes.by_sword.is_none());
    assert_all("sword-beyond", |castle, routes| {
        let mut blocked = castle.clone();
        blocked.build_wall(castle.goal());
        routes.by_sword.is_some() && Distances::of(&blocked).to(castle.sword).is_none()
    });
    assert_all("sword-corner", |&Castle { rows, columns, sword: (row, column), .. }, _| {
        (row < 2 || row + 2 >= rows) && (column < 2 || column + 2 >= columns)
    });
}

#[test]
fn the_walls_stand_as_their_family_says() {
    assert_all("open", |castle, _| castle.wall_count() == 0);
    assert_all("maze", |_, routes| routes.plain.is_some());
    assert_all("snake", |_, routes| routes.plain.is_some());
    assert_all("detour", |castle, routes| routes.plain > Some(castle.straight_to_goal(START)));
    assert_all("thin", |castle, _| castle.rows.min(castle.columns) <= 4);
    assert_all("goal-sealed", |castle, _| is_walled_in(castle, castle.goal()));
    assert_all("start-sealed", |castle, _| is_walled_in(castle, START));
    assert_all("heavy", |castle, _| castle.wall_count() <= 6 && castle.deadline == MAX_DEADLINE);
    assert_all("longest", |castle, _| castle.reference().number().is_some());
    assert_all("spiral", |castle, _| {
        let distances = Distances::of(castle);
        let farthest = castle.cells().filter_map(|cell| distances.to(cell)).max();
        farthest >= Some(castle.rows * castle.columns / 3)
    });
    for castle in typed_cases::<Castle>("longest", 100, 24) {
        assert!(castle.reference().number() > Some(6_400));
    }
    let tenths: Vec<usize> = typed_cases::<Castle>("random", 20, 200)
        .map(|castle| 10 * castle.wall_count() / (castle.rows * castle.columns))
        .collect();
    assert!((0..9).all(|tenth| tenths.contains(&tenth)));
}

#[test]
fn deadlines_lie_at_and_around_each_route() {
    let cases: Vec<_> = mixed_cases(&crate::builtin::problem::<Castle>(), 1, 2_000).collect();
    let timed: Vec<(usize, Routes)> =
        cases.iter().map(|case| (case.data::<Castle>().deadline, Routes::of(case.data()))).collect();
    for sword_wins in [false, true] {
        let ordered = |&(deadline, routes): &(usize, Routes)| {
            let (plain, by_sword) = routes.plain.zip(routes.by_sword)?;
            let (quick, slow) = if sword_wins { (by_sword, plain) } else { (plain, by_sword) };
            (quick + 2 < slow).then_some((deadline, quick, slow))
        };
        let apart: Vec<(usize, usize, usize)> = timed.iter().filter_map(ordered).collect();
        for offset in 0..3 {
            assert!(apart.iter().any(|&(deadline, quick, _)| deadline + 1 == quick + offset));
            assert!(apart.iter().any(|&(deadline, _, slow)| deadline + 1 == slow + offset));
        }
        assert!(apart.iter().any(|&(deadline, quick, slow)| quick + 1 < deadline && deadline + 1 < slow));
    }
}
