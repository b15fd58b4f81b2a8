//! Scales a small input up to any size by repeating each of its items and letters, so that `aab` becomes `aaaabb`.

use super::analysis::Role;
use super::family::{Drawn, Family};
use super::replay::{Fill, Gaps, Replay};
use super::writer::{Choices, Cursor, Writer};
use crate::spec::expr::Int;
use crate::spec::input_spec::InputSpec;
use crate::spec::model::{BlockId, NameId};
use crate::spec::state::State;
use crate::spec::tree::{Leaf, Slot, ValueTree};
use crate::support::random::Random;

struct Stretch<'a> {
    replay: Replay<'a>,
    /// For each block, the most repetitions that it has in the small input.
    old_counts: Vec<usize>,
    /// If this is true the whole list is repeated in place of each item, so that `aab` becomes `aabaab`.
    is_periodic: bool,
}

impl InputSpec {
    /// Gives one test whose counts are as large as `cap` allows. Values that refer to items, or that a rule ties
    /// together, are drawn afresh, since they would not hold at another size.
    pub fn stretched(&self, tree: &ValueTree, cap: Option<usize>, random: &mut Random) -> Option<Drawn> {
        let (spec, mut kept) = (&self.spec, tree.clone());
        let is_plain = |name: NameId| {
            self.is_free_value(name) && self.analysis.facts[name].role == Role::Value && spec.bounding(name).is_empty()
        };
        kept.leaves.retain(|&(slot, _), _| match slot {
            Slot::Name(name) => spec.names[name].is_word() || is_plain(name),
            other => matches!(other, Slot::Taken(_)),
        });
        let mut old_counts = vec![1; spec.blocks.len()];
        for (slot, path) in kept.leaves.keys() {
            let loops = spec.outward(spec.home_of(*slot)).filter(|&block| spec.blocks[block].repeats());
            for (block, index) in loops.zip(path.iter().rev()) {
                old_counts[block] = old_counts[block].max(index + 1);
            }
        }
        let tests = (0..spec.names.len()).filter(|&name| self.analysis.facts[name].role == Role::Tests);
        let gaps = Gaps { family: Family::Largest, cap, fills: tests.map(|name| (name, Fill::Nearest(1))).collect() };
        let is_periodic = random.percent(25);
        let mut stretch = Stretch { replay: Replay::new(self, &kept, &gaps, random), old_counts, is_periodic };
        let mut writer = Writer::new(spec, &self.bounds, &mut stretch);
        Some(Drawn { text: writer.write().ok()?, extent: writer.extent })
    }
}

impl Stretch<'_> {
    fn old_index(&self, index: usize, count: usize, old_count: usize) -> usize {
        if self.is_periodic { index % old_count } else { index * old_count / count.max(1) }
    }
}

impl Choices for Stretch<'_> {
    const RETRIES: usize = Replay::RETRIES;

    fn begin_repetition(&mut self, state: &State<'_>, block: BlockId, retry: usize) {
        self.replay.begin_repetition(state, block, retry);
        let run = &state.runs[block];
        self.replay.indices[block] = self.old_index(run.index, run.count, self.old_counts[block]);
    }

    fn repetitions(&mut self, cursor: &Cursor<'_>, block: BlockId) -> usize {
        self.replay.repetitions(cursor, block)
    }

    fn alternative(&mut self, alternatives: &[BlockId]) -> BlockId {
        self.replay.alternative(alternatives)
    }

    fn number(&mut self, cursor: &mut Cursor<'_>, name: NameId, attempt: usize) -> Option<Int> {
        self.replay.number(cursor, name, attempt)
    }

    fn word(&mut self, cursor: &mut Cursor<'_>, name: NameId, attempt: usize) -> Option<Vec<u8>> {
        let drawn = self.replay.swarm.word(cursor, name, attempt)?;
        Some(match self.replay.stored(Slot::Name(name), attempt) {
            Some(Leaf::Word(old)) if !old.is_empty() => {
                (0..drawn.len()).map(|index| old[self.old_index(index, drawn.len(), old.len())]).collect()
            }
            _ => drawn,
        })
    }

    fn keeps(&mut self, state: &State<'_>, name: NameId) -> bool {
        self.replay.keeps(state, name)
    }
}
