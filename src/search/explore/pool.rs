//! Keeps inputs to mutate, grouped by how the programs answered them, and favours the groups that are rare.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::model::Output;
use crate::spec::{Dictionary, Int, ValueTree};
use crate::support::random::Random;

const MAX_MEMBERS: usize = 16;
const MAX_CHAMPIONS: usize = 4;
const MAX_GROUPS: usize = 2_000;

pub struct Parent {
    pub tree: ValueTree,
    pub answer: Option<Int>,
    pub magnitude: f64,
    pub outcome: AnswerKind,
}

/// The kind of an output, and the bit lengths of its number of tokens and of the input's bytes. With the last,
/// a rare answer is new again on a larger input.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Behaviour(AnswerKind, u32, u32);

/// The kinds of token in an output.
#[derive(Clone, Debug, PartialEq, Eq, Default, PartialOrd, Ord, Hash)]
pub struct AnswerKind(BTreeSet<TokenKind>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum TokenKind {
    /// A word that a source spells out, such as `No`.
    Literal(Vec<u8>),
    /// The sign, times a rough magnitude.
    Number(i32),
    Other,
}

impl AnswerKind {
    pub fn of(output: &[u8], dictionary: &Dictionary) -> Self {
        let kind = |token: &[u8]| match str::from_utf8(token).ok().and_then(|text| text.parse::<i64>().ok()) {
            Some(number) => {
                let steps = [1, 2, 3, 1 << 31].into_iter().filter(|&step| number.unsigned_abs() >= step).count();
                TokenKind::Number(number.signum() as i32 * steps as i32)
            }
            None if dictionary.words.iter().any(|word| word == token) => TokenKind::Literal(token.to_vec()),
            None => TokenKind::Other,
        };
        Self(Output::tokens(output).map(kind).collect())
    }

    /// Whether it is one word such as `Yes`, or one number such as `0` or `-1`, as answers to special inputs are.
    pub fn is_special(&self) -> bool {
        self.0.len() == 1 && self.0.iter().all(|kind| matches!(kind, TokenKind::Literal(_) | TokenKind::Number(-1..=0)))
    }

    /// Drops the magnitudes of ordinary answers, so that what is left tells only one branch of a solution from another.
    pub fn outcome(&self) -> Self {
        Self(self.0.iter().filter(|kind| self.is_special() || matches!(kind, TokenKind::Literal(_))).cloned().collect())
    }
}

impl Behaviour {
    pub fn of(input: &[u8], output: &[u8], dictionary: &Dictionary) -> Self {
        let bits = |count: usize| usize::BITS - count.leading_zeros();
        Self(AnswerKind::of(output, dictionary), bits(Output::tokens(output).count()), bits(input.len()))
    }
}

#[derive(Default)]
pub struct Pool {
    indices: BTreeMap<Behaviour, usize>,
    groups: Vec<Group>,
    /// The inputs with the largest answers, the largest first. They are the best to stretch.
    champions: Vec<Arc<Parent>>,
}

#[derive(Default)]
struct Group {
    /// How many inputs have behaved so, plus how often one was picked.
    uses: u64,
    size_bits: u32,
    members: Vec<Arc<Parent>>,
}

impl Pool {
    pub fn add(&mut self, behaviour: Behaviour, parent: Parent, random: &mut Random) {
        let parent = Arc::new(parent);
        if parent.magnitude > 0.0 {
            let place = self.champions.partition_point(|other| other.magnitude > parent.magnitude);
            self.champions.insert(place, Arc::clone(&parent));
            self.champions.truncate(MAX_CHAMPIONS);
        }
        if self.groups.len() < MAX_GROUPS && !self.indices.contains_key(&behaviour) {
            self.indices.insert(behaviour.clone(), self.groups.len());
            self.groups.push(Group { size_bits: behaviour.2, ..Group::default() });
        }
        let Some(group) = self.indices.get(&behaviour).map(|&index| &mut self.groups[index]) else { return };
        group.uses += 1;
        if group.members.len() == MAX_MEMBERS {
            group.members.swap_remove(random.below(MAX_MEMBERS));
        }
        group.members.push(parent);
    }

    /// Gives one of the inputs with the largest answers, or any input if the answers are not numbers.
    pub fn champion(&mut self, random: &mut Random) -> Option<Arc<Parent>> {
        let [a, b] = [(); 2].map(|()| random.below(self.champions.len()));
        self.champions.get(a.min(b)).cloned().or_else(|| self.pick(random))
    }

    pub fn pick(&mut self, random: &mut Random) -> Option<Arc<Parent>> {
        let drawn = [(); 3].map(|()| random.below(self.groups.len()));
        // An edit of a small input is likelier to matter, so a group of inputs twice as long is picked half as often.
        let cost = |group: &Group| group.uses << group.size_bits;
        let index = drawn.into_iter().min_by_key(|&index| self.groups.get(index).map(cost))?;
        let group = self.groups.get_mut(index)?;
        group.uses += 1;
        Some(Arc::clone(&group.members[random.below(group.members.len())]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Key;

    #[test]
    fn one_rare_answer_is_picked_more_often_than_a_thousand_common_ones() {
        let dictionary = Dictionary { words: vec![b"Yes".to_vec(), b"No".to_vec()], ..Dictionary::default() };
        let (mut pool, random) = (Pool::default(), &mut Key::new("tests").stream(0));
        for (output, answer) in [("No", None); 1_000].into_iter().chain([("Yes", Some(1))]) {
            let parent = Parent { tree: ValueTree::default(), answer, magnitude: 0.0, outcome: AnswerKind::default() };
            pool.add(Behaviour::of(b"7\n", output.as_bytes(), &dictionary), parent, random);
        }
        assert!((0..100).filter(|_| pool.pick(random).unwrap().answer.is_some()).count() > 60);
    }
}
