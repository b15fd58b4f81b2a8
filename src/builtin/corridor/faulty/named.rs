//! The faulty corridor solvers that users can name.

use super::mutation::Count::*;
use super::mutation::Follows::*;
use super::mutation::Greed::MostLines;
use super::mutation::Mutation::{self, *};
use super::mutation::Who::{Empty, Students, Teachers};
use crate::builtin::Faulty;
use crate::builtin::corridor::grid::Direction::{Down, Left, Right, Up};

#[rustfmt::skip]
pub const NAMED: &[Faulty<Mutation>] = &[
    ("skips-first-cell", SkipsCell(0), "never tries the first cell"),
    ("skips-last-cell", SkipsCell(-1), "never tries the last cell"),
    ("skips-first-empty", SkipsEmpty(0), "starts its list of empty cells at 1"),
    ("skips-last-empty", SkipsEmpty(-1), "stops one short in its list of empty cells"),
    ("skips-last-row", SkipsEdge(Down), "puts no obstacle in the last row"),
    ("skips-first-column", SkipsEdge(Left), "puts no obstacle in the first column"),
    ("mask-32-bits", MaskBits(32), "keeps the obstacles in a 32-bit mask"),
    ("beside-teachers", OnlyBeside(Teachers), "tries only cells beside a teacher"),
    ("beside-students", OnlyBeside(Students), "tries only cells beside a student"),
    ("only-on-lines", OnlyOnLines, "picks three cells on sight lines, though there may be fewer"),
    ("covers-students", AlsoOn(Students), "may put an obstacle on a student"),
    ("covers-teachers", AlsoOn(Teachers), "may put an obstacle on a teacher"),
    ("two-obstacles", Obstacles(2), "stops its recursion one obstacle early"),
    ("four-obstacles", Obstacles(4), "stops its recursion one obstacle late"),
    ("columns-never-fall", NextCell(ColumnNeverFalls, None), "starts each later row at the previous obstacle's column"),
    ("distinct-rows", NextCell(OtherRow, None), "starts the next obstacle on the next row"),
    ("never-consecutive", NextCell(NotNextEmpty, None), "adds 1 twice when it recurses, and skips the next empty cell"),
    ("never-removes", NeverRemoved, "does not take an obstacle away again"),
    ("last-placement", LastPlacementDecides, "overwrites its answer with each placement"),
    ("needs-spare-cell", NeedsSpareCell, "says NO unless there are more than three empty cells"),
    ("blind-up", Blind(Up), "never looks up"),
    ("blind-right", Blind(Right), "never looks right"),
    ("blind-first-row", BlindOnEdge(Up), "tests row > 0 while it looks"),
    ("blind-last-column", BlindOnEdge(Right), "tests column < N - 1 while it looks"),
    ("short-sight", Range(None, 4), "looks at most four cells far"),
    ("skips-nearest", SkipsNearestCell(None), "steps before it looks, and misses a student right beside a teacher"),
    ("sees-through-left", SeesThroughObstacles(Left), "forgets the obstacles when it looks left"),
    ("obstacle-ends-looking", ObstacleEndsAllLooking(Up), "returns at an obstacle, and skips the other directions"),
    ("sees-diagonally", SeesDiagonally, "lets teachers see diagonal neighbours"),
    ("sight-wraps", SightWraps, "lets index -1 wrap to the far side"),
    ("first-teacher-only", OnlyFirst(Teachers, 1, 0), "checks only the first teacher"),
    ("four-teachers", OnlyFirst(Teachers, 4, 0), "drops the fifth teacher"),
    ("first-student-only", OnlyFirst(Students, 1, 0), "checks only the first student"),
    ("last-teacher-only", OnlyFirst(Teachers, 1, 3), "overwrites its verdict with each teacher"),
    ("any-teacher", AnyTeacherSuffices, "is content when one teacher sees nobody"),
    ("students-29", Capacity(Students, 29), "counts students from 1 in an array of 30"),
    ("empties-30", Capacity(Empty, 30), "has room for 30 empty cells"),
    ("side-5", ArraySide(5), "counts rows from 1 in an array of 6"),
    ("silent-when-unseen", SilentWhenUnseen, "prints nothing when no one is seen"),
    ("crashes-when-unseen", CrashesWhenUnseen, "indexes an empty list when no one is seen"),
    ("mixed-case-yes", YesSpelled("Yes"), "prints Yes for YES"),
    ("counts-lines", Counts(Lines), "spends one obstacle a line, though lines may cross"),
    ("counts-before-neighbours", Counts(LinesBeforeNeighbours), "says YES for few lines before it checks for neighbours"),
    ("credits-every-crossing", Counts(LinesLessCrossings), "saves an obstacle for each crossing, though a line may cross twice"),
    ("exactly-three", Counts(NeedsAtLeast(3)), "says NO when fewer than three obstacles would do"),
    ("at-most-five-lines", Counts(AtMostLines(5)), "gives up on more than five lines"),
    ("counts-teachers", Counts(Watching(Teachers)), "spends one obstacle for each teacher who sees someone"),
    ("counts-students", Counts(Watching(Students)), "spends one obstacle for each student who is seen"),
    ("greedy-first", Counts(Greedy(MostLines, 0)), "takes the first cell that blocks the most lines"),
    ("greedy-last", Counts(Greedy(MostLines, 3)), "takes the last cell that blocks the most lines"),
];
