//! Takes apart an input that holds several independent tests.

use super::family::Family;
use super::replay::Gaps;
use crate::spec::input_spec::InputSpec;
use crate::spec::model::NameId;
use crate::spec::tree::Slot;
use crate::support::random::Key;

/// Queries are laid out like tests but are not independent, so only the name of their count tells them apart.
const NAMES_OF_TESTS: [&str; 6] = ["t", "tc", "tt", "test", "tests", "cases"];

impl InputSpec {
    /// Whether the name is a number of tests, and the rest of the input is those tests.
    pub(in crate::spec) fn counts_tests(&self, name: NameId) -> bool {
        let (spec, 0, &[block]) = (&self.spec, name, &self.spec.counted_by(Slot::Name(name))[..]) else { return false };
        NAMES_OF_TESTS.contains(&&*spec.names[name].text.to_lowercase())
            && (1..spec.names.len())
                .all(|other| spec.names[other].is_hidden() || spec.encloses(block, spec.block_of(other)))
    }

    /// Gives an input of all tests but the last, one of the last alone, and the number of tests.
    pub fn split_last_test(&self, text: &[u8]) -> Option<([Vec<u8>; 2], usize)> {
        let (count, tree) = ((Slot::Name(0), Vec::new()), self.spec.tree_of(text)?);
        let tests = usize::try_from(tree.number(&count)?).ok().filter(|&tests| tests > 1 && self.counts_tests(0))?;
        let part = |order: Vec<usize>| {
            let mut part = tree.clone();
            part.rearrange(&self.spec, &count, &order);
            let gaps = Gaps { family: Family::Tiny, cap: Some(1), fills: Vec::new() };
            let text = self.replay(&part, &gaps, &mut Key::new("tests").stream(0))?.text;
            // A rule may forbid so few tests, and replaying would then have added one.
            (self.spec.tree_of(&text)?.leaves == part.leaves).then_some(text)
        };
        Some(([part((0..tests - 1).collect())?, part(vec![tests - 1])?], tests))
    }
}
