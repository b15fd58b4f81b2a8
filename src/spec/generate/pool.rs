//! Picks items that are in a bag, or that have lately left it.

use crate::spec::bag::{Bag, Group, Item};
use crate::spec::expr::Int;
use crate::support::random::Random;

/// An item that returns to the bag is one of the latest changes.
const RECENT: usize = 8;

#[derive(Default)]
pub struct Pool {
    pub bag: Bag,
    /// The first name of a pair picks the item, and the second follows.
    pub picked: Option<Item>,
    /// The search for an absent number goes on from here, so that filling a range takes linear time.
    pub sweep: Int,
}

impl Pool {
    /// Picks the oldest item for order 0, the newest for order 1, and otherwise any.
    pub fn present(&mut self, order: usize, random: &mut Random) -> Option<Item> {
        loop {
            let last = self.bag.arrivals.len().checked_sub(1)?;
            let index = [0, last].get(order).copied().unwrap_or_else(|| random.below(last + 1));
            if self.bag.holds(&self.bag.arrivals[index]) {
                return Some(self.bag.arrivals[index].clone());
            }
            if index == 0 {
                self.bag.arrivals.pop_front()
            } else {
                self.bag.arrivals.swap_remove_back(index)
            };
        }
    }

    pub fn gone(&self, random: &mut Random) -> Option<Item> {
        let mut recent = self.bag.changes.iter().rev().take(RECENT).skip(random.below(2));
        recent
            .find(|change| change.group == Group::Leaving && !self.bag.holds(&change.item))
            .map(|change| change.item.clone())
    }
}
