//! Raises the values of an input in ways that often keep a hidden rule true, such as one that only a validator knows.

use itertools::Itertools;

use super::analysis::Role;
use super::family::{Drawn, Family};
use super::numbers::{spread, within};
use super::replay::Gaps;
use crate::spec::bounds::Interval;
use crate::spec::expr::{Int, NameId, Op};
use crate::spec::input_spec::InputSpec;
use crate::spec::tree::{Leaf, Slot};
use crate::support::random::Random;

impl InputSpec {
    /// Scales or shifts all values, those of one name, or a single one. Gives `None` if none of them grew.
    pub fn lifted(&self, small: &Drawn, random: &mut Random) -> Option<Drawn> {
        let mut tree = self.spec.tree_of(&small.text)?;
        let is_plain = |&name: &NameId| {
            self.analysis.facts[name].role == Role::Value
                && !self.spec.names[name].is_hidden()
                && self.spec.bounding(name).iter().all(|&bound| self.analysis.facts[bound].role == Role::Value)
        };
        let mut names = (0..small.extent.len()).filter(is_plain).collect_vec();
        let (one, share) = (*names.get(random.below(names.len()))?, random.pick(&[100, 100, 100, 30]));
        if random.percent(35) {
            names = vec![one];
        }
        let high = names.iter().map(|&name| self.bounds.ranges[name].high).max()?;
        let greatest = names.iter().map(|&name| small.extent[name]).max()?.max(1);
        let mut up_to = |most: Int| {
            if random.percent(70) { within(Interval::new(most / 2, most), random) } else { spread(most, random) }
        };
        let (factor, shift) = (up_to((high / greatest).max(1)).max(1), up_to((high - greatest).max(0)));
        let (op, amount) = if random.percent(60) { (Op::Multiply, factor) } else { (Op::Add, shift) };
        for ((slot, _), leaf) in &mut tree.leaves {
            if let (Slot::Name(name), Leaf::Number(number)) = (slot, leaf)
                && names.contains(name)
                && self.bounds.ranges[*name].contains(op.apply(*number, amount))
                && random.percent(share)
            {
                *number = op.apply(*number, amount);
            }
        }
        let large = self.replay(&tree, &Gaps { family: Family::Tiny, cap: Some(1), fills: Vec::new() }, random)?;
        large.extent.iter().zip(&small.extent).any(|(new, old)| new > old).then_some(large)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::tests::spec;
    use crate::support::random::Key;

    #[test]
    fn a_small_right_triangle_leads_to_large_ones() {
        let (own, random) = (spec("a b c\n1 <= a, b, c <= 10^9"), &mut Key::new("lifting").stream(0));
        let small = Drawn { text: b"3 4 5\n".to_vec(), extent: vec![3, 4, 5] };
        let sides = (0..40).filter_map(|_| own.lifted(&small, random)).map(|drawn| drawn.extent);
        let right = sides.filter(|sides| sides[0].pow(2) + sides[1].pow(2) == sides[2].pow(2));
        assert!(right.filter(|sides| sides[2] > 100_000_000).count() >= 3);
    }
}
