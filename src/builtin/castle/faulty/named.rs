//! The faulty castle solvers that users can name.

use super::mutation::Leg;
use super::mutation::Method::{self, States, TwoRoutes};
use super::mutation::Mutation::{self, *};
use super::mutation::Side::{Bottom, Left, Top};
use super::mutation::Which::{Both, Plain, Sword};
use crate::builtin::Faulty;

#[rustfmt::skip]
pub const NAMED: &[Faulty<(Method, Mutation)>] = &[
    Faulty::new("strict-deadline", (States, DeadlineOff(Both, -1)), "tests hours < T, so it fails when it arrives exactly at T"),
    Faulty::new("strict-sword-deadline", (TwoRoutes, DeadlineOff(Sword, -1)), "tests hours < T on the sword's route only"),
    Faulty::new("strict-plain-deadline", (TwoRoutes, DeadlineOff(Plain, -1)), "tests hours < T on the plain route only"),
    Faulty::new("one-hour-late", (States, DeadlineOff(Both, 1)), "checks T before a step, so it accepts T + 1 hours"),
    Faulty::new("no-sword-deadline", (TwoRoutes, DeadlineSkipped(Sword)), "skips the deadline on the sword's route"),
    Faulty::new("no-plain-deadline", (TwoRoutes, DeadlineSkipped(Plain)), "skips the deadline on the plain route"),
    Faulty::new("both-in-time", (TwoRoutes, BothMustBeInTime), "fails as soon as either route is late"),
    Faulty::new("shared-visited", (States, SharedVisited(0)), "keeps one visited table for both sword states"),
    Faulty::new("needs-plain-route", (TwoRoutes, Requires(Plain)), "forgets the sword's route when the goal is walled off"),
    Faulty::new("needs-sword", (TwoRoutes, Requires(Sword)), "fails whenever the sword is out of reach"),
    Faulty::new("prefers-plain", (TwoRoutes, Prefers(Plain)), "looks at the sword only if the plain route is late"),
    Faulty::new("prefers-sword", (TwoRoutes, Prefers(Sword)), "takes the sword's route whenever it is in time"),
    Faulty::new("stops-at-sword", (TwoRoutes, StopsAtSword), "ends the search on the sword, though another way may be quicker"),
    Faulty::new("tie-fails", (TwoRoutes, TieFails), "handles a < b and b < a, and fails on a tie"),
    Faulty::new("ignores-sword", (TwoRoutes, SwordIgnored), "never picks up the sword"),
    Faulty::new("sword-is-wall", (States, SwordIsWall), "steps only on 0, so the sword blocks the way"),
    Faulty::new("sword-for-everyone", (States, SwordForEveryone(0)), "keeps the sword in a global flag, which arms every path"),
    Faulty::new("sword-breaks-one-wall", (States, SwordBreaks(1)), "lets the sword break only one wall"),
    Faulty::new("sword-dropped", (States, SwordDropped), "loses the sword on the next empty cell"),
    Faulty::new("sword-through-walls", (TwoRoutes, SwordReachedThroughWalls), "measures the way to the sword as if there were no walls"),
    Faulty::new("sword-off-by-two", (TwoRoutes, HoursOff(Sword, 2)), "measures from the sword to (N, M) with indices from 0"),
    Faulty::new("sword-transposed", (TwoRoutes, SwordLeg(Leg::Transposed)), "swaps the sword's row and column"),
    Faulty::new("sword-diagonal", (TwoRoutes, SwordLeg(Leg::Diagonal)), "takes the larger of the row and column distances from the sword"),
    Faulty::new("counts-cells", (States, HoursOff(Both, 1)), "counts the start as an hour"),
    Faulty::new("only-forward", (States, OnlyForward), "moves only right and down"),
    Faulty::new("never-up", (States, NeverSteps(Top)), "has no step up in its direction table"),
    Faulty::new("never-left", (States, NeverSteps(Left)), "has no step left in its direction table"),
    Faulty::new("diagonal-steps", (States, Diagonals), "steps in eight directions"),
    Faulty::new("depth-first", (TwoRoutes, DepthFirst(0)), "takes from the wrong end of its queue, and keeps the first time it finds"),
    Faulty::new("skips-first-row", (States, NeverEnters(Top, Both)), "tests row > 0 where row >= 0 is meant"),
    Faulty::new("walks-below-grid", (States, WalksOutside(Bottom)), "tests row <= N, and walks through the zeros under the grid"),
    Faulty::new("negative-index", (States, NegativeIndexWraps), "lets index -1 wrap to the far side"),
    Faulty::new("rows-run-on", (States, RowsRunOn), "flattens the grid, and steps off the end of a row into the next"),
    Faulty::new("swapped-bounds", (States, SwappedBounds), "checks rows against M and columns against N"),
    Faulty::new("key-times-n", (States, KeyBaseIsRows), "numbers cells as row * N + column"),
    Faulty::new("key-times-ten", (States, KeyBase(10)), "numbers cells as row * 10 + column"),
    Faulty::new("infinity-10000", (TwoRoutes, Sentinel(Both, 10_000)), "uses 10000 for no route, which T can equal"),
    Faulty::new("infinity-area", (TwoRoutes, SentinelIsArea), "uses N * M for no route, which T can reach"),
    Faulty::new("unreached-is-zero", (TwoRoutes, Sentinel(Plain, 0)), "reads an unvisited goal as 0 hours"),
    Faulty::new("infinity-overflows", (TwoRoutes, SentinelOverflows), "adds to INT_MAX when the sword is out of reach"),
    Faulty::new("gives-up-at-5000", (States, SearchDepth(5_000)), "assumes that no route is longer than half the largest grid"),
    Faulty::new("byte-distances", (States, HourBits(8)), "stores hours in one byte"),
    Faulty::new("byte-deadline", (States, DeadlineBits(8)), "stores T in one byte"),
    Faulty::new("rows-99", (States, ArrayRows(99)), "counts rows from 1 in an array of 100"),
    Faulty::new("columns-99", (States, ArrayColumns(99)), "counts columns from 1 in an array of 100"),
    Faulty::new("queue-10000", (States, QueueCapacity(10_000)), "sizes its queue for the cells, though there are two states a cell"),
    Faulty::new("marks-late", (TwoRoutes, MarksLate(Both)), "marks a cell when it leaves the queue, so the queue explodes"),
    Faulty::new("recursion-1000", (TwoRoutes, RecursionLimit(1_000)), "recurses once an hour, under a limit of 1000 frames"),
    Faulty::new("table-sized-by-t", (States, TableSizedByDeadline), "keeps its two sword states in a table of T entries"),
    Faulty::new("upper-case-fail", (States, FailSpelled("FAIL")), "prints FAIL for Fail"),
];
