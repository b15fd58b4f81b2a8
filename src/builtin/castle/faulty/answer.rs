//! Computes a faulty solver's output from the lengths of its two routes and T.

use super::mutation::{Mutation, Which};
use super::walk::Arrivals;
use crate::builtin::castle::{Castle, FAIL};
use crate::model::Output;

pub fn from_arrivals(castle: &Castle, mutation: Mutation, arrivals: Arrivals) -> Output {
    let plain = believed_hours(castle, mutation, Which::Plain, arrivals.plain.map(i64::from));
    let by_sword = believed_hours(castle, mutation, Which::Sword, arrivals.by_sword.map(i64::from));
    let in_time =
        |route: Which, hours: Option<i64>| hours.filter(|&hours| hours <= believed_deadline(castle, mutation, route));
    let (timely_plain, timely_sword) = (in_time(Which::Plain, plain), in_time(Which::Sword, by_sword));
    let lacks = |needed: Which| {
        (needed.includes(Which::Plain) && plain.is_none()) || (needed.includes(Which::Sword) && by_sword.is_none())
    };
    let answer = match mutation {
        Mutation::Requires(needed) if lacks(needed) => None,
        Mutation::BothMustBeInTime if (plain, by_sword) != (timely_plain, timely_sword) => None,
        Mutation::TieFails if plain == by_sword => None,
        Mutation::Prefers(Which::Plain) => timely_plain.or(timely_sword),
        Mutation::Prefers(Which::Sword) => timely_sword.or(timely_plain),
        _ => timely_plain.into_iter().chain(timely_sword).min(),
    };
    match (answer, mutation) {
        (Some(hours), _) => Output::Number(hours),
        (None, Mutation::FailSpelled(word)) => Output::Word(word),
        (None, Mutation::SilentWithoutRoute) if plain.or(by_sword).is_none() => Output::Word(""),
        (None, Mutation::SilentWhenLate) if plain.or(by_sword).is_some() => Output::Word(""),
        (None, _) => FAIL,
    }
}

fn believed_hours(castle: &Castle, mutation: Mutation, route: Which, hours: Option<i64>) -> Option<i64> {
    match (mutation, hours) {
        (Mutation::HoursOff(which, by), Some(hours)) if which.includes(route) => Some(hours + by),
        (Mutation::HourBits(bits), Some(hours)) => Some(hours % (1 << bits)),
        (Mutation::Sentinel(which, value), None) if which.includes(route) => Some(value),
        (Mutation::SentinelIsDeadline(which), None) if which.includes(route) => Some(castle.deadline as i64),
        (Mutation::SentinelIsArea, None) => Some((castle.rows * castle.columns) as i64),
        (Mutation::SentinelOverflows, None) if route == Which::Sword => {
            let rest = castle.straight_to_goal(castle.sword) as i32;
            Some(i32::MAX.wrapping_add(rest).into())
        }
        _ => hours,
    }
}

fn believed_deadline(castle: &Castle, mutation: Mutation, route: Which) -> i64 {
    let deadline = castle.deadline as i64;
    match mutation {
        Mutation::DeadlineOff(which, by) if which.includes(route) => deadline + by,
        Mutation::DeadlineSkipped(which) if which.includes(route) => i64::MAX,
        Mutation::DeadlineBeforeLeg if route == Which::Sword => deadline + castle.straight_to_goal(castle.sword) as i64,
        Mutation::DeadlineBits(bits) => deadline % (1 << bits),
        _ => deadline,
    }
}
