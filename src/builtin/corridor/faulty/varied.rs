//! Lists the corridor mutants, which are the mutations with their parameters varied.

use itertools::iproduct;

use super::mutation::Mutation::{self, *};
use super::mutation::Who::{Empty, Students, Teachers};
use super::mutation::{Count, Follows, Greed, LoopMutation};
use crate::builtin::corridor::grid::{Direction, MAX_SIDE, OBSTACLES};

pub fn varied() -> Vec<Mutation> {
    [placements(), sight(), capacities(), counts().into_iter().map(Counts).collect()].concat()
}

fn placements() -> Vec<Mutation> {
    let mut mutations = vec![Obstacles(1), Obstacles(5)];
    mutations.extend((-6..6).flat_map(|index| [SkipsCell(index), SkipsEmpty(index)]));
    mutations.extend(iproduct!(0..MAX_SIDE, 0..MAX_SIDE).map(|(row, column)| SkipsPlace(row, column)));
    mutations.extend(Direction::ALL.map(SkipsEdge));
    mutations.extend([8, 15, 16, 24, 25, 30, 31, 33, 34].map(MaskBits));
    mutations.extend([Teachers, Students].into_iter().flat_map(|who| [NeverBeside(who), OnlyInLineWith(who)]));
    mutations.extend([OnlyBeside(Empty), NeverBeside(Empty)]);
    let ends = [LoopMutation::StartsLate, LoopMutation::EndsEarly];
    let of_loop = ends.into_iter().chain(Direction::ALL.map(LoopMutation::SkipsEdge));
    mutations.extend(iproduct!(0..OBSTACLES, of_loop).map(|(level, mutation)| OneLoop(level, mutation)));
    let mut rules = vec![Follows::ColumnNeverFalls, Follows::ColumnRises, Follows::OtherRow, Follows::OtherColumn];
    rules.extend([Follows::NotNextEmpty, Follows::NotTouching]);
    rules.extend((0..5).map(Follows::WithinRows).chain([3, 6, 12, 18].map(Follows::WithinEmpties)));
    mutations.extend(rules.into_iter().flat_map(|rule| [None, Some(1), Some(2)].map(|level| NextCell(rule, level))));
    mutations
}

fn sight() -> Vec<Mutation> {
    let mut mutations: Vec<Mutation> = (1..MAX_SIDE - 1).map(|range| Range(None, range)).collect();
    for way in Direction::ALL {
        mutations.extend([Blind(way), BlindOnEdge(way), SkipsNearestCell(Some(way)), SeesThroughObstacles(way)]);
        mutations.extend([ObstacleEndsAllLooking(way), EdgeEndsAllLooking(way)]);
        mutations.extend([OnePerLine(Teachers, way), OnePerLine(Students, way)]);
        mutations.extend((0..MAX_SIDE).map(|line| BlindAlong(way, line)));
        mutations.extend((1..MAX_SIDE - 1).flat_map(|cells| [Range(Some(way), cells), MissesObstacleAt(way, cells)]));
    }
    for symmetry in [0, 3, 4, 7] {
        mutations.extend((1..5).map(|count| OnlyFirst(Teachers, count, symmetry)));
        mutations.extend([1, 2, 3, 5, 10, 20].map(|count| OnlyFirst(Students, count, symmetry)));
    }
    let people = iproduct!(0..MAX_SIDE, 0..MAX_SIDE, [Teachers, Students]);
    mutations.extend(people.map(|(row, column, who)| Overlooks(who, row, column)));
    mutations
}

fn capacities() -> Vec<Mutation> {
    let mut mutations = vec![ArraySide(4), Capacity(Teachers, 3), Capacity(Teachers, 4)];
    mutations.extend([5, 10, 16, 20, 25].map(|count| Capacity(Students, count)));
    mutations.extend([16, 25, 31, 32, 33].map(|count| Capacity(Empty, count)));
    mutations
}

fn counts() -> Vec<Count> {
    let mut counts = vec![Count::HalvesCrossedLines, Count::Groups, Count::RowsAndColumns];
    counts.extend([1, 2].into_iter().flat_map(|n| [Count::CreditsAtMost(n), Count::NeedsAtLeast(n as u32)]));
    counts.extend([2, 4].map(Count::AtMostLines).into_iter().chain([3, 4, 6, 9].map(Count::Cells)));
    let greeds = [Greed::MostLines, Greed::EveryCrossing, Greed::StaleCounts, Greed::LineByLine];
    for greed in greeds.into_iter().chain([Teachers, Students].map(Greed::Beside)) {
        counts.extend((0..8).map(|symmetry| Count::Greedy(greed, symmetry)));
    }
    counts
}
