//! Lists the ways in which a castle solver goes wrong. `named.rs` describes many of them in words.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Searches once without the sword, and adds the straight way from the sword to the goal.
    TwoRoutes,
    /// Searches once over states that pair a cell with whether the hero has the sword.
    States,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Top, Self::Bottom, Self::Left, Self::Right];
}

/// Selects the routes that a mutation affects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Which {
    Plain,
    Sword,
    Both,
}

impl Which {
    pub const ALL: [Self; 3] = [Self::Plain, Self::Sword, Self::Both];

    /// Whether this includes the route with the sword, if `with_sword` is set, or else the route without it.
    pub fn holds(self, with_sword: bool) -> bool {
        self != if with_sword { Self::Plain } else { Self::Sword }
    }

    pub fn includes(self, route: Self) -> bool {
        self.holds(route == Self::Sword)
    }
}

/// Selects one of the 24 orders in which the four steps can be tried.
type Order = usize;

/// A wrong formula for the way from the sword to the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leg {
    Transposed,
    Diagonal,
    RowsTwice,
    ColumnsTwice,
    OnlyDown,
    OnlyRight,
    FromStart,
    CountsFromOne,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mutation {
    // These mutations read the input wrongly.
    /// Leaves the outermost row or column on this side unread, so that it is all zeros.
    LineUnread(Side),
    /// Reads N cells of each row, where it should read M.
    ReadsSquare,
    /// Keeps a row's walls in an integer of this many bits, and loses the rest.
    RowBits(i32),

    // These mutations get the steps or the bounds of the grid wrong.
    NeverSteps(Side),
    /// While on the edge at the first side, takes no step toward the second side.
    NoStepAlong(Side, Side),
    OnlyForward,
    Diagonals,
    ExtraStep(i32, i32),
    DepthFirst(Order),
    /// Expands first the cell that seems nearest the goal, by a heuristic of this weight, and never corrects a
    /// distance.
    BestFirst(i32, Order),
    NeverEnters(Side, Which),
    WalksOutside(Side),
    NegativeIndexWraps,
    Wraps(Side),
    RowsRunOn,
    SwappedBounds,
    BothBoundsRows,
    BothBoundsColumns,
    GoalMoved(Side),
    /// Indexes the visited table by `row * base + column` with this base, so that cells collide in a wider grid.
    KeyBase(usize),
    KeyBaseIsRows,
    KeyBaseOneShort,
    /// Records an arrival before it checks whether the cell was visited, so a later arrival overwrites the best one.
    Overwrites(Which),
    /// Prints `Fail` once the search passes T, even if it has already found a route by the sword.
    GivesUpPastDeadline,

    // These mutations make an array, a queue or an integer too small.
    ArrayRows(usize),
    ArrayColumns(usize),
    /// Crashes once more than this many states have been queued in total.
    QueueCapacity(usize),
    /// Crashes once the queue holds more than this many states at one time.
    RingCapacity(usize),
    MarksLate(Which),
    RecursionLimit(i32),
    SearchDepth(i32),
    HourBits(u32),
    DeadlineBits(u32),
    TableSizedByDeadline,

    // These mutations handle the sword wrongly.
    SharedVisited(Order),
    SwordIgnored,
    SwordMissedOn(Side),
    SwordMissedBesideStart,
    SwordIsWall,
    SwordForEveryone(Order),
    SwordBreaks(u16),
    SwordLasts(u16),
    SwordArmsLate,
    SwordBluntToward(Side),
    SwordDropped,
    WallsTakeHours(i32),
    SwordReachedThroughWalls,
    StopsAtSword,
    /// Empties the search queue on finding the sword, and so loses the routes without it.
    RestartsAtSword,
    SwordLeg(Leg),

    // These mutations go wrong in turning the routes into an answer.
    HoursOff(Which, i64),
    DeadlineOff(Which, i64),
    DeadlineSkipped(Which),
    /// Compares T with the time to reach the sword, and only then adds the way from there to the goal.
    DeadlineBeforeLeg,
    /// Uses this number of hours as the length of a route that does not exist.
    Sentinel(Which, i64),
    SentinelIsArea,
    SentinelIsDeadline(Which),
    SentinelOverflows,
    /// Prints `Fail` unless these routes exist.
    Requires(Which),
    BothMustBeInTime,
    /// Takes this route whenever it is in time, even if the other is quicker.
    Prefers(Which),
    TieFails,
    SilentWithoutRoute,
    SilentWhenLate,
    FailSpelled(&'static str),
}

impl Mutation {
    pub fn searches_past_the_goal(self) -> bool {
        use Mutation::*;
        matches!(self, QueueCapacity(_) | RingCapacity(_) | RecursionLimit(_) | Overwrites(_) | DepthFirst(_))
    }

    #[rustfmt::skip]
    pub fn spares_the_search(self) -> bool {
        use Mutation::*;
        matches!(self,
            ArrayRows(_) | ArrayColumns(_) | HourBits(_) | DeadlineBits(_) | TableSizedByDeadline | HoursOff(..)
            | DeadlineOff(..) | DeadlineSkipped(_) | DeadlineBeforeLeg | Sentinel(..) | SentinelIsArea
            | SentinelIsDeadline(_) | SentinelOverflows | Requires(_) | BothMustBeInTime | Prefers(_) | TieFails
            | SilentWithoutRoute | SilentWhenLate | FailSpelled(_)
        )
    }
}
