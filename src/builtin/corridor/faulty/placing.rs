//! Simulates a faulty solver's loops over the placements of obstacles.

use super::mutation::{Follows, LoopMutation, Mutation, Who};
use super::watching::{listed, sightings};
use crate::builtin::corridor::Corridor;
use crate::builtin::corridor::grid::{Cells, Direction, OBSTACLES, beside, cell, each, position};
use crate::builtin::corridor::sight::Sight;

pub fn can_hide(corridor: &Corridor, mutation: Mutation) -> bool {
    let candidates = candidates(corridor, mutation);
    let count = if let Mutation::Obstacles(count) = mutation { count } else { OBSTACLES };
    let hides_from = |teachers: Cells| {
        let sightings = sightings(corridor, mutation, teachers);
        let is_hidden = |obstacles: Cells| sightings.iter().all(|remedies| remedies & obstacles != 0);
        match mutation {
            Mutation::NeverRemoved => is_hidden(candidates),
            Mutation::LastPlacementDecides => is_hidden(without_last(candidates, count) ^ candidates),
            _ => Loops { corridor, mutation, sightings: &sightings, count }.any_placement(candidates, 0),
        }
    };
    let teachers = listed(corridor, mutation, Who::Teachers);
    if mutation == Mutation::AnyTeacherSuffices { each(teachers).any(hides_from) } else { hides_from(teachers) }
}

fn without_last(cells: Cells, count: u32) -> Cells {
    each(cells).take(cells.count_ones().saturating_sub(count) as usize).sum()
}

fn candidates(corridor: &Corridor, mutation: Mutation) -> Cells {
    let nth = |cells: Cells, index: i32| {
        let index = if index < 0 { index + cells.count_ones() as i32 } else { index };
        usize::try_from(index).ok().and_then(|index| each(cells).nth(index)).unwrap_or(0)
    };
    let empty = corridor.empty();
    match mutation {
        Mutation::SkipsCell(index) => empty & !nth(corridor.all(), index),
        Mutation::SkipsEmpty(index) => empty & !nth(empty, index),
        Mutation::SkipsPlace(row, column) => empty & !cell(row, column),
        Mutation::SkipsEdge(direction) => empty & !corridor.edge(direction),
        Mutation::MaskBits(bits) => empty & each(corridor.all()).take(bits).sum::<Cells>(),
        Mutation::OnlyBeside(who) => empty & beside(who.cells(corridor)),
        Mutation::NeverBeside(who) => empty & !beside(who.cells(corridor)),
        Mutation::OnlyOnLines => Sight::of(corridor).watched,
        Mutation::OnlyInLineWith(who) => {
            empty & Direction::ALL.iter().fold(0, |cells, &way| cells | corridor.beyond(who.cells(corridor), way))
        }
        Mutation::AlsoOn(who) => empty | who.cells(corridor),
        _ => empty,
    }
}

/// Models nested loops, one for each obstacle, in which each loop starts after the cell of the one before.
struct Loops<'a> {
    corridor: &'a Corridor,
    mutation: Mutation,
    sightings: &'a [Cells],
    count: u32,
}

impl Loops<'_> {
    fn any_placement(&self, rest: Cells, placed: Cells) -> bool {
        let level = placed.count_ones();
        if self.is_hopeless(rest, placed, self.count - level) {
            return false;
        }
        let previous = placed.checked_ilog2().map_or(0, |bit| 1 << bit);
        let allowed = |&next: &Cells| match self.mutation {
            Mutation::NextCell(rule, only) if level > 0 && only.is_none_or(|only| only == level) => {
                may_follow(rule, previous, next, (rest & (next - 1)).count_ones())
            }
            _ => true,
        };
        let after = |next: Cells| rest & !(next | (next - 1));
        level == self.count
            || each(self.range(rest, level)).filter(allowed).any(|next| self.any_placement(after(next), placed | next))
    }

    fn range(&self, rest: Cells, level: u32) -> Cells {
        match self.mutation {
            Mutation::OneLoop(wrong, mutation) if wrong == level => match mutation {
                LoopMutation::StartsLate => rest & rest.wrapping_sub(1),
                LoopMutation::EndsEarly => without_last(rest, self.count - level),
                LoopMutation::SkipsEdge(edge) => rest & !self.corridor.edge(edge),
            },
            _ => rest,
        }
    }

    /// Whether the `spare` obstacles cannot block the remaining sightings, given that sightings with no cell in common
    /// need one each. This pruning changes no answer, and only makes the mutants fast.
    fn is_hopeless(&self, rest: Cells, placed: Cells, spare: u32) -> bool {
        let (mut taken, mut needed): (Cells, u32) = (0, 0);
        self.sightings.iter().filter(|&remedies| remedies & placed == 0).any(|remedies| {
            if remedies & rest & taken == 0 {
                (taken, needed) = (taken | remedies, needed + 1);
            }
            remedies & rest == 0 || needed > spare
        })
    }
}

fn may_follow(rule: Follows, previous: Cells, next: Cells, empties_between: u32) -> bool {
    let ((last_row, last_column), (row, column)) = (position(previous), position(next));
    match rule {
        Follows::ColumnNeverFalls => column >= last_column,
        Follows::ColumnRises => column > last_column,
        Follows::OtherRow => row != last_row,
        Follows::OtherColumn => column != last_column,
        Follows::NotNextEmpty => empties_between > 0,
        Follows::NotTouching => beside(previous) & next == 0,
        Follows::WithinRows(rows) => row - last_row <= rows,
        Follows::WithinEmpties(most) => empties_between < most,
    }
}
