//! Lists the ways in which a corridor solver goes wrong. `named.rs` describes many of them in words.

use crate::builtin::corridor::Corridor;
use crate::builtin::corridor::grid::{Cells, Direction};

/// One of the 8 symmetries of a square, as `Corridor::mirrored` numbers them.
type Symmetry = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    Teachers,
    Students,
    Empty,
}

impl Who {
    pub fn cells(self, corridor: &Corridor) -> Cells {
        match self {
            Self::Teachers => corridor.teachers,
            Self::Students => corridor.students,
            Self::Empty => corridor.empty(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mutation {
    // These mutations try the wrong set of placements.
    /// Never tries the cell with this index, counted row by row from 0. A negative index counts from the end.
    SkipsCell(i32),
    /// Never tries the empty cell with this index among the empty cells. A negative index counts from the end.
    SkipsEmpty(i32),
    /// Never tries the cell at this row and column.
    SkipsPlace(usize, usize),
    SkipsEdge(Direction),
    /// Only the loop of the first, second or third obstacle is wrong.
    OneLoop(u32, LoopMutation),
    /// Tries only this many of the first cells, in row order.
    MaskBits(usize),
    OnlyBeside(Who),
    NeverBeside(Who),
    OnlyOnLines,
    /// Tries only the cells that share a row or a column with one of these people.
    OnlyInLineWith(Who),
    AlsoOn(Who),
    Obstacles(u32),
    /// Restricts the cell of an obstacle by that of the one before. The number selects the second or the third
    /// obstacle, and `None` means both.
    NextCell(Follows, Option<u32>),
    NeverRemoved,
    LastPlacementDecides,
    NeedsSpareCell,

    // These mutations get wrong what the teachers see.
    Blind(Direction),
    BlindOnEdge(Direction),
    /// Never looks in this direction along the row or column with this index.
    BlindAlong(Direction, usize),
    /// Looks at most this many cells far in one direction, or in every direction if that is `None`.
    Range(Option<Direction>, usize),
    SkipsNearestCell(Option<Direction>),
    SeesThroughObstacles(Direction),
    /// Misses an obstacle at this distance from the teacher.
    MissesObstacleAt(Direction, usize),
    /// Stops looking in the remaining directions once it meets an obstacle. It looks in the order of `Direction::ALL`,
    /// starting from this one.
    ObstacleEndsAllLooking(Direction),
    EdgeEndsAllLooking(Direction),
    SeesDiagonally,
    SightWraps,
    /// Keeps only this many of the people, scanning the grid under one of its 8 symmetries.
    OnlyFirst(Who, usize, Symmetry),
    /// Keeps only the first of these people in each row or column, scanning in this direction.
    OnePerLine(Who, Direction),
    /// Overlooks such a person if one stands at this row and column.
    Overlooks(Who, usize, usize),
    AnyTeacherSuffices,

    // These mutations make an array too small, or get the output wrong.
    Capacity(Who, u32),
    ArraySide(usize),
    SilentWhenUnseen,
    CrashesWhenUnseen,
    YesSpelled(&'static str),

    /// Decides by counting sight lines, and tries no placements.
    Counts(Count),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopMutation {
    StartsLate,
    EndsEarly,
    SkipsEdge(Direction),
}

/// A wrong condition that a loop puts on an obstacle's cell, relative to the obstacle before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Follows {
    ColumnNeverFalls,
    ColumnRises,
    OtherRow,
    OtherColumn,
    NotNextEmpty,
    NotTouching,
    WithinRows(usize),
    WithinEmpties(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Lines,
    LinesBeforeNeighbours,
    LinesLessCrossings,
    /// Counts one obstacle for each sight line, and saves at most this many where lines cross.
    CreditsAtMost(usize),
    /// Counts one obstacle for each sight line, and saves one for every two lines that cross any other.
    HalvesCrossedLines,
    /// Spends one obstacle on each group of lines that are linked by crossings.
    Groups,
    /// Spends one obstacle on each row or column that has lines.
    RowsAndColumns,
    /// Says NO when fewer obstacles than this would be enough.
    NeedsAtLeast(u32),
    AtMostLines(usize),
    /// Says YES when the lines cover at most this many cells, and NO otherwise.
    Cells(u32),
    Watching(Who),
    /// Places obstacles greedily, scanning the grid under one of its 8 symmetries.
    Greedy(Greed, Symmetry),
}

/// Says where a greedy solver puts its next obstacle. A line is open while no obstacle blocks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Greed {
    /// Takes the first cell that lies on the most open lines.
    MostLines,
    /// Takes every crossing, whether its lines are open or not, and then one cell of each line that is left.
    EveryCrossing,
    /// Takes the first crossing that has at least one open line.
    StaleCounts,
    /// Takes a cell of the first open line, at a crossing with another open line if it has one.
    LineByLine,
    /// Takes the cell of the first open line that is beside one of these people.
    Beside(Who),
}
