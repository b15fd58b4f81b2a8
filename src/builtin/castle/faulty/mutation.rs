//! The ways in which a castle solver goes wrong. `named.rs` says in words what each one does.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// One search without the sword, plus the straight way from the sword.
    TwoRoutes,
    /// One search over (cell, has sword).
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

/// The routes that a mutation touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Which {
    Plain,
    Sword,
    Both,
}

impl Which {
    pub const ALL: [Self; 3] = [Self::Plain, Self::Sword, Self::Both];

    /// Whether it covers a route with the sword, or else one without.
    pub fn holds(self, with_sword: bool) -> bool {
        self != if with_sword { Self::Plain } else { Self::Sword }
    }
}

/// One of the 24 orders in which the four steps can be tried.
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
    // Reading.
    /// Leaves the outermost row or column all zeros.
    LineUnread(Side),
    /// Reads N cells of each row.
    ReadsSquare,
    /// Keeps a row's walls in an integer of this width.
    RowBits(i32),

    // Steps and bounds.
    NeverSteps(Side),
    /// On an edge, takes no step toward a side.
    NoStepAlong(Side, Side),
    OnlyForward,
    Diagonals,
    ExtraStep(i32, i32),
    DepthFirst(Order),
    /// Takes first what seems nearest the goal, by a guess of this weight, and never looks back.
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
    /// Visited cells are keyed by `row * base + column`.
    KeyBase(usize),
    KeyBaseIsRows,
    KeyBaseOneShort,
    /// Notes an arrival before it asks whether the cell was visited.
    Overwrites(Which),
    /// Fails once the search passes T, though it has found the sword's route.
    GivesUpPastDeadline,

    // Capacities.
    ArrayRows(usize),
    ArrayColumns(usize),
    /// Of all states ever queued.
    QueueCapacity(usize),
    /// Of the states queued at one time.
    RingCapacity(usize),
    MarksLate(Which),
    RecursionLimit(i32),
    SearchDepth(i32),
    HourBits(u32),
    DeadlineBits(u32),
    TableSizedByDeadline,

    // The sword.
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
    /// Empties the queue when it finds the sword.
    RestartsAtSword,
    SwordLeg(Leg),

    // From routes to the answer.
    HoursOff(Which, i64),
    DeadlineOff(Which, i64),
    DeadlineSkipped(Which),
    /// Compares T with the time to the sword, and then adds the rest.
    DeadlineBeforeLeg,
    /// The time of a missing route.
    Sentinel(Which, i64),
    SentinelIsArea,
    SentinelIsDeadline(Which),
    SentinelOverflows,
    /// Fails unless these routes exist.
    Requires(Which),
    BothMustBeInTime,
    /// Takes this route whenever it is in time.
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
