//! The faulty castle solvers that users can name.

use super::mutation::Leg;
use super::mutation::Method::{self, States, TwoRoutes};
use super::mutation::Mutation::{self, *};
use super::mutation::Side::{Bottom, Left, Top};
use super::mutation::Which::{Both, Plain, Sword};
use crate::builtin::Faulty;

#[rustfmt::skip]
pub const NAMED: &[Faulty<(Method, Mutation)>] = &[
    ("strict-deadline", (States, DeadlineOff(Both, -1)), "tests hours < T, so it fails when it arrives exactly at T"),
    ("strict-sword-deadline", (TwoRoutes, DeadlineOff(Sword, -1)), "tests hours < T on the sword's route only"),
    ("strict-plain-deadline", (TwoRoutes, DeadlineOff(Plain, -1)), "tests hours < T on the plain route only"),
    ("one-hour-late", (States, DeadlineOff(Both, 1)), "checks T before a step, so it accepts T + 1 hours"),
    ("no-sword-deadline", (TwoRoutes, DeadlineSkipped(Sword)), "skips the deadline on the sword's route"),
    ("no-plain-deadline", (TwoRoutes, DeadlineSkipped(Plain)), "skips the deadline on the plain route"),
    ("both-in-time", (TwoRoutes, BothMustBeInTime), "fails as soon as either route is late"),
    ("shared-visited", (States, SharedVisited(0)), "keeps one visited table for both sword states"),
    ("needs-plain-route", (TwoRoutes, Requires(Plain)), "forgets the sword's route when the goal is walled off"),
    ("needs-sword", (TwoRoutes, Requires(Sword)), "fails whenever the sword is out of reach"),
    ("prefers-plain", (TwoRoutes, Prefers(Plain)), "looks at the sword only if the plain route is late"),
    ("prefers-sword", (TwoRoutes, Prefers(Sword)), "takes the sword's route whenever it is in time"),
    ("stops-at-sword", (TwoRoutes, StopsAtSword), "ends the search on the sword, though another way may be quicker"),
    ("tie-fails", (TwoRoutes, TieFails), "handles a < b and b < a, and fails on a tie"),
    ("ignores-sword", (TwoRoutes, SwordIgnored), "never picks up the sword"),
    ("sword-is-wall", (States, SwordIsWall), "steps only on 0, so the sword blocks the way"),
    ("sword-for-everyone", (States, SwordForEveryone(0)), "keeps the sword in a global flag, which arms every path"),
    ("sword-breaks-one-wall", (States, SwordBreaks(1)), "lets the sword break only one wall"),
    ("sword-dropped", (States, SwordDropped), "loses the sword on the next empty cell"),
    ("sword-through-walls", (TwoRoutes, SwordReachedThroughWalls), "measures the way to the sword as if there were no walls"),
    ("sword-off-by-two", (TwoRoutes, HoursOff(Sword, 2)), "measures from the sword to (N, M) with indices from 0"),
    ("sword-transposed", (TwoRoutes, SwordLeg(Leg::Transposed)), "swaps the sword's row and column"),
    ("sword-diagonal", (TwoRoutes, SwordLeg(Leg::Diagonal)), "takes the larger of the row and column distances from the sword"),
    ("counts-cells", (States, HoursOff(Both, 1)), "counts the start as an hour"),
    ("only-forward", (States, OnlyForward), "moves only right and down"),
    ("never-up", (States, NeverSteps(Top)), "has no step up in its direction table"),
    ("never-left", (States, NeverSteps(Left)), "has no step left in its direction table"),
    ("diagonal-steps", (States, Diagonals), "steps in eight directions"),
    ("depth-first", (TwoRoutes, DepthFirst(0)), "takes from the wrong end of its queue, and keeps the first time it finds"),
    ("skips-first-row", (States, NeverEnters(Top, Both)), "tests row > 0 where row >= 0 is meant"),
    ("walks-below-grid", (States, WalksOutside(Bottom)), "tests row <= N, and walks through the zeros under the grid"),
    ("negative-index", (States, NegativeIndexWraps), "lets index -1 wrap to the far side"),
    ("rows-run-on", (States, RowsRunOn), "flattens the grid, and steps off the end of a row into the next"),
    ("swapped-bounds", (States, SwappedBounds), "checks rows against M and columns against N"),
    ("key-times-n", (States, KeyBaseIsRows), "numbers cells as row * N + column"),
    ("key-times-ten", (States, KeyBase(10)), "numbers cells as row * 10 + column"),
    ("infinity-10000", (TwoRoutes, Sentinel(Both, 10_000)), "uses 10000 for no route, which T can equal"),
    ("infinity-area", (TwoRoutes, SentinelIsArea), "uses N * M for no route, which T can reach"),
    ("unreached-is-zero", (TwoRoutes, Sentinel(Plain, 0)), "reads an unvisited goal as 0 hours"),
    ("infinity-overflows", (TwoRoutes, SentinelOverflows), "adds to INT_MAX when the sword is out of reach"),
    ("gives-up-at-5000", (States, SearchDepth(5_000)), "assumes that no route is longer than half the largest grid"),
    ("byte-distances", (States, HourBits(8)), "stores hours in one byte"),
    ("byte-deadline", (States, DeadlineBits(8)), "stores T in one byte"),
    ("rows-99", (States, ArrayRows(99)), "counts rows from 1 in an array of 100"),
    ("columns-99", (States, ArrayColumns(99)), "counts columns from 1 in an array of 100"),
    ("queue-10000", (States, QueueCapacity(10_000)), "sizes its queue for the cells, though there are two states a cell"),
    ("marks-late", (TwoRoutes, MarksLate(Both)), "marks a cell when it leaves the queue, so the queue explodes"),
    ("recursion-1000", (TwoRoutes, RecursionLimit(1_000)), "recurses once an hour, under a limit of 1000 frames"),
    ("table-sized-by-t", (States, TableSizedByDeadline), "keeps its two sword states in a table of T entries"),
    ("upper-case-fail", (States, FailSpelled("FAIL")), "prints FAIL for Fail"),
];
