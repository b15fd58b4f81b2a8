//! Follows what is present under a rule such as `b in a - b`, for checking the rule and for generating by it.

use std::collections::HashMap;

use super::column::Leaf;
use super::expr::Int;
use super::model::{Property, RuleId, Test};
use super::state::State;

/// One value, or the members of a pair.
pub type Item = Vec<Leaf>;

/// The groups of a rule's names, in their order.
#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    Asked,
    Entering,
    Leaving,
}

pub struct Change {
    offset: usize,
    pub group: Group,
    pub item: Item,
    /// Removing what is absent changes nothing.
    has_effect: bool,
}

#[derive(Default)]
pub struct Bag {
    copies: HashMap<Item, usize>,
    /// This holds each present item, roughly the oldest first, and also items that have since left.
    pub arrivals: std::collections::VecDeque<Item>,
    pub changes: Vec<Change>,
    /// This counts the rows of each group that have been applied.
    applied: [usize; 3],
}

impl State<'_> {
    /// Returns a row of a group with the offset of its last value, or `None` if it has not been read whole.
    pub(super) fn item(&self, rule: RuleId, group: Group, row: usize) -> Option<(usize, Item)> {
        let Test::List(Property::Held { width, .. }, names) = &self.spec.rules[rule].test else { return None };
        let (first, mut offset) = (group as usize * width, 0);
        let leaf = |column: usize| {
            let is_word = self.spec.names[*names.get(column)?].is_word();
            let cell = self.column(rule, column).get(row)?;
            offset = offset.max(cell.start);
            Some(if is_word { Leaf::Word(self.word(cell).to_vec()) } else { Leaf::Number(cell.number) })
        };
        let item = (first..first + width).map(leaf).collect::<Option<Item>>()?;
        Some((offset, item))
    }
}

impl Bag {
    pub fn holds(&self, item: &[Leaf]) -> bool {
        self.copies.contains_key(item)
    }

    pub fn allows(&self, item: &[Leaf], is_absent: bool, exempt: Option<Int>) -> bool {
        self.holds(item) != is_absent || exempt.is_some_and(|number| item == [Leaf::Number(number)])
    }

    /// Returns the number of different items.
    pub fn kinds(&self) -> usize {
        self.copies.len()
    }

    /// Applies all that entered or left before this offset in the text.
    pub fn advance(&mut self, state: &State<'_>, rule: RuleId, end: usize) {
        loop {
            let next = |group: Group| Some((state.item(rule, group, self.applied[group as usize])?, group));
            let both = [Group::Entering, Group::Leaving].into_iter().filter_map(next);
            let Some(((offset, item), group)) = both.filter(|((at, _), _)| *at < end).min_by_key(|((at, _), _)| *at)
            else {
                return;
            };
            self.applied[group as usize] += 1;
            let has_effect = self.change(&item, group == Group::Entering);
            self.changes.push(Change { offset, group, item, has_effect });
        }
    }

    /// Takes back all that entered or left from this offset on.
    pub fn rewind(&mut self, start: usize) {
        while let Some(change) = self.changes.pop_if(|change| change.offset >= start) {
            self.applied[change.group as usize] -= 1;
            if change.has_effect {
                self.change(&change.item, change.group == Group::Leaving);
            }
        }
    }

    fn change(&mut self, item: &Item, enters: bool) -> bool {
        match self.copies.get_mut(item) {
            Some(copies) if enters => *copies += 1,
            Some(1) => _ = self.copies.remove(item),
            Some(copies) => *copies -= 1,
            None if enters => {
                self.copies.insert(item.clone(), 1);
                self.arrivals.push_back(item.clone());
            }
            None => return false,
        }
        true
    }
}

/// Returns the first row asked about that is absent when it must be present, or the other way round.
pub fn first_illegal(state: &State<'_>, rule: RuleId, is_absent: bool, exempt: Option<Int>) -> Option<usize> {
    let mut bag = Bag::default();
    (0..).map_while(|row| state.item(rule, Group::Asked, row)).position(|(offset, item)| {
        bag.advance(state, rule, offset);
        !bag.allows(&item, is_absent, exempt)
    })
}
