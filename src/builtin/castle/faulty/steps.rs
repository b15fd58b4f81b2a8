//! Models the grid as a faulty solver sees it: its cells, its bounds and its steps.

use super::mutation::{Leg, Mutation, Side};
use crate::builtin::castle::Castle;

/// A row and a column, which may lie outside the grid.
pub type Position = (i32, i32);

impl Side {
    pub fn step(self) -> Position {
        match self {
            Self::Top => (-1, 0),
            Self::Bottom => (1, 0),
            Self::Left => (0, -1),
            Self::Right => (0, 1),
        }
    }
}

pub struct Board<'a> {
    pub castle: &'a Castle,
    pub mutation: Mutation,
    pub rows: i32,
    pub columns: i32,
    /// The sword's position, or `None` if the solver never notices the sword.
    sword: Option<Position>,
    key_base: usize,
}

impl<'a> Board<'a> {
    pub fn new(castle: &'a Castle, mutation: Mutation) -> Self {
        let key_base = match mutation {
            Mutation::KeyBase(base) => base,
            Mutation::KeyBaseIsRows => castle.rows,
            Mutation::KeyBaseOneShort => castle.columns - 1,
            _ => castle.columns + 2,
        };
        let (rows, columns) = (castle.rows as i32, castle.columns as i32);
        let mut board = Self { castle, mutation, rows, columns, sword: None, key_base };
        let sword = (castle.sword.0 as i32, castle.sword.1 as i32);
        let is_missed = match mutation {
            Mutation::SwordIgnored => true,
            Mutation::SwordMissedOn(side) | Mutation::LineUnread(side) => board.is_on_edge(sword, side),
            Mutation::SwordMissedBesideStart => sword.0 + sword.1 == 1,
            _ => false,
        };
        board.sword = (!is_missed).then_some(sword);
        board
    }

    pub fn goal(&self) -> Position {
        let (down, right) = if let Mutation::GoalMoved(side) = self.mutation { side.step() } else { (0, 0) };
        (self.rows - 1 + down, self.columns - 1 + right)
    }

    pub fn has_sword_at(&self, position: Position) -> bool {
        self.sword == Some(position)
    }

    pub fn is_wall(&self, position: Position) -> bool {
        match self.mutation {
            Mutation::SwordIsWall if self.has_sword_at(position) => true,
            Mutation::LineUnread(side) if self.is_on_edge(position, side) => false,
            Mutation::RowBits(bits) if position.1 >= bits => false,
            Mutation::ReadsSquare if position.1 >= self.rows => false,
            _ => self.is_inside(position) && self.castle.is_wall((position.0 as usize, position.1 as usize)),
        }
    }

    /// Returns the index of a cell in the visited table, which has room for a border around the grid.
    pub fn key(&self, (row, column): Position) -> usize {
        (row + 1) as usize * self.key_base + (column + 1) as usize
    }

    pub fn steps(&self) -> Vec<Position> {
        let mut steps: Vec<Position> = Side::ALL.map(Side::step).into();
        match self.mutation {
            Mutation::NeverSteps(side) => steps.retain(|&step| step != side.step()),
            Mutation::OnlyForward => steps.retain(|&(down, right)| down + right > 0),
            Mutation::Diagonals => steps.extend([(-1, -1), (-1, 1), (1, -1), (1, 1)]),
            Mutation::ExtraStep(down, right) => steps.push((down, right)),
            Mutation::DepthFirst(order)
            | Mutation::BestFirst(_, order)
            | Mutation::SharedVisited(order)
            | Mutation::SwordForEveryone(order) => {
                steps.swap(0, order % 4);
                steps.swap(1, 1 + order / 4 % 3);
                steps.swap(2, 2 + order / 12);
            }
            _ => {}
        }
        steps
    }

    fn is_inside(&self, (row, column): Position) -> bool {
        (0..self.rows).contains(&row) && (0..self.columns).contains(&column)
    }

    fn is_on_edge(&self, (row, column): Position, side: Side) -> bool {
        !self.is_inside((row + side.step().0, column + side.step().1))
    }

    /// Returns the position at which a step ends, or `None` if the solver's bounds check rejects it.
    pub fn landing(&self, from: Position, step: Position, armed: bool) -> Option<Position> {
        let position @ (row, column) = (from.0 + step.0, from.1 + step.1);
        let (rows, columns) = (self.rows, self.columns);
        let landing = match self.mutation {
            Mutation::NeverEnters(side, which) if which.holds(armed) && self.is_on_edge(position, side) => return None,
            Mutation::NoStepAlong(edge, side) if step == side.step() && self.is_on_edge(from, edge) => return None,
            Mutation::WalksOutside(side) if self.is_inside((row - side.step().0, column - side.step().1)) => {
                return Some(position);
            }
            Mutation::SwappedBounds if row >= columns || column >= rows => return None,
            Mutation::BothBoundsRows if column >= rows => return None,
            Mutation::BothBoundsColumns if row >= columns => return None,
            Mutation::NegativeIndexWraps if row < 0 => (rows - 1, column),
            Mutation::NegativeIndexWraps if column < 0 => (row, columns - 1),
            Mutation::Wraps(side) if step == side.step() => (row.rem_euclid(rows), column.rem_euclid(columns)),
            Mutation::RowsRunOn => (row + column.div_euclid(columns), column.rem_euclid(columns)),
            _ => position,
        };
        self.is_inside(landing).then_some(landing)
    }

    pub fn sword_to_goal(&self) -> i32 {
        let (row, column) = self.sword.unwrap_or_default();
        let (down, right) = (self.rows - 1 - row, self.columns - 1 - column);
        match self.mutation {
            Mutation::SwordLeg(Leg::Transposed) => (self.rows - 1 - column).abs() + (self.columns - 1 - row).abs(),
            Mutation::SwordLeg(Leg::Diagonal) => down.max(right),
            Mutation::SwordLeg(Leg::RowsTwice) => down + (self.rows - 1 - column).abs(),
            Mutation::SwordLeg(Leg::ColumnsTwice) => (self.columns - 1 - row).abs() + right,
            Mutation::SwordLeg(Leg::OnlyDown) => down,
            Mutation::SwordLeg(Leg::OnlyRight) => right,
            Mutation::SwordLeg(Leg::FromStart) => row + column,
            Mutation::SwordLeg(Leg::CountsFromOne) => (down - 1).abs() + (right - 1).abs() + 2,
            _ => down + right,
        }
    }
}
