//! Holds the values of a valid input apart from its text, so that they can be edited and written back.
//!
//! A leaf is found by its slot in the spec and by its path, which is its position in each repeating block around it.

use std::collections::BTreeMap;

use itertools::Itertools;

pub use super::column::Leaf;
use super::expr::Int;
use super::model::{BlockId, Kind, NameId, ROOT, Repeat, Spec};
use super::read::{EventKind, parse_number};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Name(NameId),
    /// This block is the alternative of an `either` that was taken.
    Taken(BlockId),
    /// The leaf is the number of repetitions of this `until` block.
    Repetitions(BlockId),
}

/// A slot, and a position in each repeating block around it, the outermost first.
pub type Place = (Slot, Vec<usize>);

/// A tree need not be valid or complete. Writing it back mends what is out of range, and draws what is missing.
#[derive(Clone, Debug, Default)]
pub struct ValueTree {
    pub(super) leaves: BTreeMap<Place, Leaf>,
}

impl Spec {
    /// Gives `None` if the text is not valid.
    pub fn tree_of(&self, text: &[u8]) -> Option<ValueTree> {
        // For each block, the repetitions that its current run has begun, and the index of the latest.
        let (mut begun, mut indices) = (vec![0; self.blocks.len()], vec![0; self.blocks.len()]);
        let mut leaves = BTreeMap::new();
        for event in self.events(text)? {
            let (slot, leaf) = match event.kind {
                EventKind::Value(name, start, end) => {
                    let token = &text[start as usize..end as usize];
                    let leaf = match &self.names[usize::from(name)].kind {
                        Kind::Number(places) => Leaf::Number(parse_number(token, places)?),
                        _ => Leaf::Word(token.to_vec()),
                    };
                    (Slot::Name(name.into()), leaf)
                }
                EventKind::Repetition(block) => {
                    let block = usize::from(block);
                    (indices[block], begun[block]) = (begun[block], begun[block] + 1);
                    if block == ROOT || !matches!(self.blocks[block].repeat, Repeat::Once) {
                        continue;
                    }
                    (Slot::Taken(block), Leaf::Number(1))
                }
                EventKind::End(block) => {
                    let (block, count) = (usize::from(block), std::mem::take(&mut begun[usize::from(block)]));
                    if !matches!(self.blocks[block].repeat, Repeat::Until(_)) {
                        continue;
                    }
                    (Slot::Repetitions(block), Leaf::Number(count as Int))
                }
            };
            leaves.insert(self.place(slot, &indices), leaf);
        }
        Some(ValueTree { leaves })
    }

    /// `indices` holds the current repetition of each block.
    pub(super) fn place(&self, slot: Slot, indices: &[usize]) -> Place {
        let loops = self.outward(self.home_of(slot)).filter(|&block| self.blocks[block].repeats());
        let mut path = loops.map(|block| indices[block]).collect_vec();
        path.reverse();
        (slot, path)
    }

    pub(super) fn home_of(&self, slot: Slot) -> BlockId {
        match slot {
            Slot::Name(name) => self.block_of(name),
            Slot::Taken(block) | Slot::Repetitions(block) => self.blocks[block].loc.block,
        }
    }

    /// Gives the blocks whose repetitions a slot counts.
    pub(super) fn counted_by(&self, slot: Slot) -> Vec<BlockId> {
        let is_counted = |&block: &BlockId| match slot {
            Slot::Name(name) => self.blocks[block].count().is_some_and(|count| count.names().contains(&name)),
            _ => slot == Slot::Repetitions(block),
        };
        (0..self.blocks.len()).filter(is_counted).collect()
    }
}

impl ValueTree {
    pub(super) fn number(&self, place: &Place) -> Option<Int> {
        if let Leaf::Number(number) = self.leaves.get(place)? { Some(*number) } else { None }
    }

    /// Rebuilds all that the leaf at `count` counts, so that item `j` is the old item `order[j]`. An index past the
    /// old count gives a new item.
    pub(super) fn rearrange(&mut self, spec: &Spec, count: &Place, order: &[usize]) {
        let Some(old_count) = self.number(count).and_then(|number| usize::try_from(number).ok()) else { return };
        for block in spec.counted_by(count.0) {
            let depth = spec.outward(block).skip(1).filter(|&outer| spec.blocks[outer].repeats()).count();
            let is_inside =
                |(slot, path): &Place| spec.encloses(block, spec.home_of(*slot)) && path.starts_with(&count.1);
            for ((slot, path), leaf) in self.leaves.extract_if(.., |place, _| is_inside(place)).collect_vec() {
                // A block such as `2*n times:` has more items than its count says, and the others only move along.
                let moved = path[depth].checked_sub(old_count).map(|beyond| order.len() + beyond);
                for index in order.iter().positions(|&old| old == path[depth] && moved.is_none()).chain(moved) {
                    let mut path = path.clone();
                    path[depth] = index;
                    self.leaves.insert((slot, path), leaf.clone());
                }
            }
        }
        for ((slot, path), leaf) in &mut self.leaves {
            let (&Slot::Name(name), Slot::Name(counter), true) = (slot, count.0, path.starts_with(&count.1)) else {
                continue;
            };
            match leaf {
                Leaf::Word(word) if word.len() == old_count && spec.length_names(name).contains(&counter) => {
                    *word = order.iter().filter_map(|&old| word.get(old)).copied().collect();
                }
                // Items are numbered from 1, and what refers to one follows it when others are removed.
                Leaf::Number(item) if order.len() < old_count && spec.bounding(name).contains(&counter) => {
                    *item -=
                        (0..old_count).filter(|old| (*old as Int) < *item - 1 && !order.contains(old)).count() as Int;
                }
                _ => {}
            }
        }
        self.leaves.insert(count.clone(), Leaf::Number(order.len() as Int));
    }
}
