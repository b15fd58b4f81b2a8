//! Draws values that must be present in a bag or absent from it, as those of legal operations must.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::swarm::SwarmChooser;
use super::writer::Cursor;
use crate::spec::bag::Group;
use crate::spec::bounds::Interval;
use crate::spec::expr::{Int, NameId};
use crate::spec::state::State;
use crate::spec::tree::Leaf;

/// This tells the order of removal apart from the other choices that are fixed for a name.
const ORDER: usize = 30;

impl SwarmChooser<'_> {
    /// Returns `Err` with the value if a bag supplies it, and `Err(None)` if a bag is empty that must not be.
    pub(super) fn take_from_bags(
        &mut self,
        state: &State<'_>,
        name: NameId,
        attempt: usize,
    ) -> Result<(), Option<Leaf>> {
        for asked in &self.analysis.facts[name].asked {
            let (pool, dist) = (&mut self.pools[asked.rule], &self.distributions[name]);
            pool.bag.advance(state, asked.rule, state.text.len());
            if asked.is_first && asked.is_absent {
                let returns = !dist.is_plain && attempt == 0 && self.random.percent(25) || attempt == 1;
                pool.picked = if returns { pool.gone(self.random) } else { None };
            } else if asked.is_first {
                let is_free = attempt == 0 && self.retry == 0 && !dist.is_plain;
                pool.picked = pool.present(if is_free { dist.fixed_choice(ORDER, 4) } else { 2 }, self.random);
            }
            let leaf =
                pool.picked.as_ref().filter(|_| asked.is_first || attempt == 0).map(|item| item[asked.column].clone());
            if leaf.is_some() || !asked.is_absent {
                return Err(leaf);
            }
        }
        Ok(())
    }

    /// Goes through the range for a number that no bag holds and no distinct list has had.
    pub(super) fn absent_number(&mut self, cursor: &mut Cursor<'_>, name: NameId, range: Interval) -> Option<Int> {
        let facts = &self.analysis.facts[name];
        let rules = || facts.asked.iter().filter(|asked| asked.is_first && asked.is_last).map(|asked| asked.rule);
        let (own, size) = (rules().next()?, range.width() + 1);
        let taken = rules()
            .map(|rule| self.pools[rule].bag.kinds())
            .chain(facts.list_rules.iter().map(|&rule| self.seen[rule].len()));
        let is_full = rules().any(|rule| self.pools[rule].bag.kinds() as Int >= size);
        let steps = if is_full { 0 } else { (taken.sum::<usize>() as Int + 1).min(size) };
        for _ in 0..steps {
            self.pools[own].sweep += 1;
            let number = range.low + self.pools[own].sweep % size;
            cursor.work += usize::from(number % 8 == 0);
            let mut hasher = DefaultHasher::new();
            Some(number).hash(&mut hasher);
            if rules().all(|rule| !self.pools[rule].bag.holds(&[Leaf::Number(number)]))
                && facts.list_rules.iter().all(|&rule| !self.seen[rule].contains(&hasher.finish()))
            {
                return Some(number);
            }
        }
        None
    }

    /// Returns whether the value just recorded is present in each bag that must hold it, and absent from the others.
    pub(super) fn is_legal(&mut self, state: &State<'_>, name: NameId) -> bool {
        self.analysis.facts[name].asked.iter().filter(|asked| asked.is_last).all(|asked| {
            let row = state.column(asked.rule, asked.column).len() - 1;
            let Some((offset, item)) = state.item(asked.rule, Group::Asked, row) else { return true };
            let bag = &mut self.pools[asked.rule].bag;
            bag.advance(state, asked.rule, offset);
            bag.allows(&item, asked.is_absent, asked.exempt)
        })
    }
}
