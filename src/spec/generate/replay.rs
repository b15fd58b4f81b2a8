//! Writes a value tree back as a valid input. A value out of range is moved into it, and a missing one is drawn afresh.

use super::family::{Drawn, Family};
use super::numbers::within;
use super::swarm::SwarmChooser;
use super::writer::{Choices, Cursor, Writer};
use crate::spec::bounds::{Interval, length_of};
use crate::spec::expr::Int;
use crate::spec::input_spec::InputSpec;
use crate::spec::model::{BlockId, Kind, NameId, Spec};
use crate::spec::state::State;
use crate::spec::tree::{Leaf, Slot, ValueTree};
use crate::support::random::Random;

/// What all missing values of one name become.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fill {
    /// The allowed value that is nearest to this one.
    Nearest(Int),
    /// The least value, the greatest, or the nearest to zero.
    Ends,
    /// A value of about this magnitude.
    Around(Int),
    /// Any allowed value that is at most this far from the one nearest to zero.
    Within(Int),
    /// This step times the value's position.
    Multiples(Int),
    Letter(u8),
}

/// How the values that a tree lacks are drawn.
pub struct Gaps {
    pub family: Family,
    pub cap: Option<usize>,
    pub fills: Vec<(NameId, Fill)>,
}

pub struct Replay<'a> {
    spec: &'a Spec,
    tree: &'a ValueTree,
    fills: &'a [(NameId, Fill)],
    pub swarm: SwarmChooser<'a>,
    /// For each block, the repetition of the tree from which values are taken.
    pub indices: Vec<usize>,
}

impl InputSpec {
    /// Gives `None` if the values break a rule that mending one at a time cannot meet.
    pub(super) fn replay(&self, tree: &ValueTree, gaps: &Gaps, random: &mut Random) -> Option<Drawn> {
        let mut replay = Replay::new(self, tree, gaps, random);
        let mut writer = Writer::new(&self.spec, &self.bounds, &mut replay);
        Some(Drawn { text: writer.write().ok()?, extent: writer.extent })
    }
}

impl<'a> Replay<'a> {
    pub fn new(parsed: &'a InputSpec, tree: &'a ValueTree, gaps: &'a Gaps, random: &'a mut Random) -> Self {
        let cap = gaps.cap.map_or(Interval::ALL.high, |cap| cap as Int);
        let swarm = SwarmChooser::new(&parsed.spec, &parsed.analysis, gaps.family, cap, random);
        Self { spec: &parsed.spec, tree, fills: &gaps.fills, swarm, indices: vec![0; parsed.spec.blocks.len()] }
    }

    /// A value that has broken a rule is not tried again.
    pub fn stored(&self, slot: Slot, attempt: usize) -> Option<&Leaf> {
        let is_usable = attempt == 0 && self.swarm.retry == 0 && !self.tree.leaves.is_empty();
        is_usable.then(|| self.tree.leaves.get(&self.spec.place(slot, &self.indices)))?
    }

    fn fill(&self, name: NameId, attempt: usize) -> Option<Fill> {
        self.fills.iter().find(|(own, _)| *own == name && attempt == 0 && self.swarm.retry == 0).map(|&(_, fill)| fill)
    }

    fn wanted_number(&mut self, name: NameId, attempt: usize, range: Interval) -> Option<Int> {
        if let Some(&Leaf::Number(number)) = self.stored(Slot::Name(name), attempt) {
            return Some(number);
        }
        Some(match self.fill(name, attempt)? {
            Fill::Nearest(number) => number,
            Fill::Ends => self.swarm.random.pick(&[Interval::ALL.low, 0, Interval::ALL.high]),
            Fill::Around(size) => size.signum() * within(Interval::new(size.abs() / 10, size.abs()), self.swarm.random),
            Fill::Within(reach) => {
                let middle = range.nearest(0);
                within(range & Interval::new(middle - reach, middle + reach), self.swarm.random)
            }
            Fill::Multiples(step) => step * (self.indices[self.spec.block_of(name)] as Int + 1),
            Fill::Letter(_) => return None,
        })
    }
}

impl Choices for Replay<'_> {
    const RETRIES: usize = 8;

    fn begin_repetition(&mut self, state: &State<'_>, block: BlockId, retry: usize) {
        self.indices[block] = state.runs[block].index;
        self.swarm.begin_repetition(state, block, retry);
    }

    fn repetitions(&mut self, cursor: &Cursor<'_>, block: BlockId) -> usize {
        match self.stored(Slot::Repetitions(block), 0) {
            Some(&Leaf::Number(count)) => count.max(1) as usize,
            _ => self.swarm.repetitions(cursor, block),
        }
    }

    fn alternative(&mut self, alternatives: &[BlockId]) -> BlockId {
        let taken = alternatives.iter().copied().find(|&one| self.stored(Slot::Taken(one), 0).is_some());
        taken.unwrap_or_else(|| self.swarm.alternative(alternatives))
    }

    fn number(&mut self, cursor: &mut Cursor<'_>, name: NameId, attempt: usize) -> Option<Int> {
        let Some(wanted) = self.wanted_number(name, attempt, cursor.narrower.bounds.ranges[name]) else {
            return self.swarm.number(cursor, name, attempt);
        };
        let range = Some(cursor.narrower.range(&cursor.state, name, false)).filter(|range| !range.is_empty())?;
        self.swarm.first_attempt = range.nearest(wanted);
        Some(self.swarm.first_attempt)
    }

    fn word(&mut self, cursor: &mut Cursor<'_>, name: NameId, attempt: usize) -> Option<Vec<u8>> {
        let Kind::Word(alternatives) = &self.spec.names[name].kind else { return None };
        if let Some(Leaf::Word(word)) = self.stored(Slot::Name(name), attempt) {
            let [pieces] = &alternatives[..] else { return Some(word.clone()) };
            let ((least, most), range) = (length_of(pieces), cursor.narrower.range(&cursor.state, name, false));
            let lengths = range & Interval::new(cursor.state.eval(&least), cursor.state.eval(&most));
            if !lengths.is_empty() && (!word.is_empty() || lengths.contains(0)) {
                let length = lengths.nearest(word.len() as Int) as usize;
                return Some(word.iter().copied().cycle().take(length).collect());
            }
        }
        let mut word = self.swarm.word(cursor, name, attempt)?;
        if let Some(Fill::Letter(letter)) = self.fill(name, attempt) {
            word.fill(letter);
        }
        Some(word)
    }

    fn keeps(&mut self, state: &State<'_>, name: NameId) -> bool {
        self.swarm.keeps(state, name)
    }
}
