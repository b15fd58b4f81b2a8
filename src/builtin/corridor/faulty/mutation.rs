//! The ways in which a corridor solver goes wrong. `named.rs` says in words what each one does.

use crate::builtin::corridor::Corridor;
use crate::builtin::corridor::grid::{Cells, Direction};

/// As `Corridor::mirrored` numbers them.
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
    // Which placements are tried.
    /// Counts cells row by row from 0; a negative number counts from the end.
    SkipsCell(i32),
    /// As `SkipsCell`, counting only the empty cells.
    SkipsEmpty(i32),
    /// A row and a column.
    SkipsPlace(usize, usize),
    SkipsEdge(Direction),
    /// Only the loop of the first, second or third obstacle is wrong.
    OneLoop(u32, LoopMutation),
    /// Tries only this many cells, row by row.
    MaskBits(usize),
    OnlyBeside(Who),
    NeverBeside(Who),
    OnlyOnLines,
    /// Takes candidates only from these people's rows and columns.
    OnlyInLineWith(Who),
    AlsoOn(Who),
    Obstacles(u32),
    /// Which cell may take the next obstacle: for the second, the third, or both.
    NextCell(Follows, Option<u32>),
    NeverRemoved,
    LastPlacementDecides,
    NeedsSpareCell,

    // What the teachers see.
    Blind(Direction),
    BlindOnEdge(Direction),
    /// In one direction, along the row or column of this number.
    BlindAlong(Direction, usize),
    /// In one direction, or in all.
    Range(Option<Direction>, usize),
    SkipsNearestCell(Option<Direction>),
    SeesThroughObstacles(Direction),
    /// Misses an obstacle at this distance from the teacher.
    MissesObstacleAt(Direction, usize),
    /// Looks round in the order of `Direction::ALL`, starting from this one.
    ObstacleEndsAllLooking(Direction),
    EdgeEndsAllLooking(Direction),
    SeesDiagonally,
    SightWraps,
    /// Keeps only this many of the people, scanning the grid under one of its 8 symmetries.
    OnlyFirst(Who, usize, Symmetry),
    /// Keeps one of the people in each row, or column, scanning in a direction.
    OnePerLine(Who, Direction),
    /// Overlooks whoever of them stands at a row and a column.
    Overlooks(Who, usize, usize),
    AnyTeacherSuffices,

    // Sizes and output.
    Capacity(Who, u32),
    ArraySide(usize),
    SilentWhenUnseen,
    CrashesWhenUnseen,
    YesSpelled(&'static str),

    /// Tries no placements, and reasons about the lines.
    Counts(Count),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopMutation {
    StartsLate,
    EndsEarly,
    SkipsEdge(Direction),
}

/// What a faulty loop demands of a cell, given the obstacle before it.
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
    /// Saves at most this many obstacles at crossings.
    CreditsAtMost(usize),
    /// Saves an obstacle for every two lines that cross any other.
    HalvesCrossedLines,
    /// Spends one obstacle on each group of lines that are linked by crossings.
    Groups,
    /// Spends one obstacle on each row or column that has lines.
    RowsAndColumns,
    /// Says NO when fewer obstacles than this would do.
    NeedsAtLeast(u32),
    AtMostLines(usize),
    /// Says YES when the lines cover at most this many cells, and NO otherwise.
    Cells(u32),
    Watching(Who),
    /// Scans the grid under one of its 8 symmetries.
    Greedy(Greed, Symmetry),
}

/// Where a greedy solver puts its next obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Greed {
    /// On the first cell with the most open lines.
    MostLines,
    /// On every crossing, open or not, and then on each line that is left.
    EveryCrossing,
    /// On the first crossing with at least one open line.
    StaleCounts,
    /// On the first open line, where another open line crosses it if one does.
    LineByLine,
    /// On the first open line, beside one of its ends.
    Beside(Who),
}
