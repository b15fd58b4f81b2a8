//! Lists the castle mutants, which are the mutations with their parameters varied.

use super::mutation::Method::{self, States, TwoRoutes};
use super::mutation::Mutation::{self, *};
use super::mutation::{Leg, Side, Which};

pub fn varied() -> Vec<(Method, Mutation)> {
    let both = [answers(), bounds(), capacities()].concat();
    let by_states = both.iter().copied().chain(with_states()).map(|mutation| (States, mutation));
    let by_routes = both.iter().copied().chain(with_two_routes()).map(|mutation| (TwoRoutes, mutation));
    by_states.chain(by_routes).collect()
}

/// The mutants use these six of the 24 orders in which the four steps can be tried.
const ORDERS: [usize; 6] = [0, 3, 6, 13, 19, 22];

fn answers() -> Vec<Mutation> {
    let mut mutations = vec![BothMustBeInTime, TieFails, Prefers(Which::Plain), Prefers(Which::Sword), SentinelIsArea];
    mutations.extend([8, 10, 12].into_iter().flat_map(|bits| [HourBits(bits), DeadlineBits(bits)]));
    mutations.extend([HourBits(7), DeadlineBits(13), SilentWithoutRoute, SilentWhenLate]);
    for which in Which::ALL {
        mutations.extend([DeadlineSkipped(which), Requires(which), SentinelIsDeadline(which)]);
        mutations.extend([-2, -1, 1, 2].into_iter().flat_map(|by| [HoursOff(which, by), DeadlineOff(which, by)]));
        mutations.extend([-1, 0, 200, 1_000, 5_000, 9_999, 10_000].map(|hours| Sentinel(which, hours)));
    }
    mutations
}

fn bounds() -> Vec<Mutation> {
    let mut mutations = vec![OnlyForward, RowsRunOn, SwappedBounds, BothBoundsRows, BothBoundsColumns, ReadsSquare];
    mutations.extend([KeyBaseIsRows, KeyBaseOneShort, GoalMoved(Side::Top), GoalMoved(Side::Left)]);
    mutations.extend([SwordMissedBesideStart, SwordIsWall]);
    mutations.extend([(-1, -1), (-1, 1), (1, -1), (1, 1)].map(|(down, right)| ExtraStep(down, right)));
    for side in Side::ALL {
        mutations.extend([NeverSteps(side), WalksOutside(side), Wraps(side), LineUnread(side), SwordMissedOn(side)]);
        mutations.push(NeverEnters(side, Which::Plain));
    }
    for order in ORDERS {
        mutations.extend([DepthFirst(order), BestFirst(1, order), BestFirst(3, order)]);
    }
    mutations
}

fn capacities() -> Vec<Mutation> {
    let mut mutations = vec![RowBits(32), RowBits(64), MarksLate(Which::Plain), TableSizedByDeadline];
    mutations.extend([10, 64, 99].into_iter().flat_map(|side| [ArrayRows(side), ArrayColumns(side), KeyBase(side)]));
    mutations.extend([1_000, 5_000, 9_990].map(QueueCapacity).into_iter().chain([64, 99].map(RingCapacity)));
    mutations.extend([100, 200, 1_000, 2_500, 5_100, 6_000].map(SearchDepth));
    mutations
}

fn with_states() -> Vec<Mutation> {
    let mut mutations = vec![SwordArmsLate, RestartsAtSword, WallsTakeHours(0), WallsTakeHours(2)];
    mutations.extend([MarksLate(Which::Sword), QueueCapacity(15_000), QueueCapacity(19_900), RingCapacity(128)]);
    mutations.extend([2, 3, 10, 100].into_iter().flat_map(|most| [SwordBreaks(most), SwordLasts(most)]));
    mutations.extend([Side::Bottom, Side::Right].map(SwordBluntToward));
    mutations.extend(ORDERS.into_iter().flat_map(|order| [SharedVisited(order), SwordForEveryone(order)]));
    mutations
}

fn with_two_routes() -> Vec<Mutation> {
    let mut mutations = vec![GivesUpPastDeadline, DeadlineBeforeLeg, RecursionLimit(3_000)];
    mutations.extend(Which::ALL.map(Overwrites));
    let legs = [Leg::RowsTwice, Leg::ColumnsTwice, Leg::OnlyDown, Leg::OnlyRight, Leg::FromStart, Leg::CountsFromOne];
    mutations.extend(legs.map(SwordLeg));
    mutations.extend(Side::ALL.into_iter().flat_map(|edge| Side::ALL.map(|side| NoStepAlong(edge, side))));
    mutations
}
