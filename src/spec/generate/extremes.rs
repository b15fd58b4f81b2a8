//! Makes inputs in which a name has the same kind of value throughout: at a bound, small, of one magnitude, or of one
//! letter.

use itertools::Itertools;

use super::analysis::Role;
use super::family::{Drawn, Family};
use super::replay::{Fill, Gaps};
use crate::spec::bounds::Interval;
use crate::spec::expr::Int;
use crate::spec::input_spec::InputSpec;
use crate::spec::model::{Kind, NameId};
use crate::spec::tree::ValueTree;
use crate::support::random::Random;

const LEAST: Fill = Fill::Nearest(Interval::ALL.low);
const GREATEST: Fill = Fill::Nearest(Interval::ALL.high);
/// This many inputs come first. Each holds a single test, and every second one takes the next letter throughout.
const SYSTEMATIC: usize = 20;
/// Ordinary small inputs have values up to about this size, so a name that goes no higher need not be raised.
const MODEST_VALUE: Int = 100;
const ATTEMPTS: usize = 3;

impl InputSpec {
    /// Gives one of an endless sequence of inputs with large counts and extreme values. The first has every value at
    /// its upper bound.
    pub fn extreme(&self, ordinal: usize, cap: Option<usize>, random: &mut Random) -> Option<Drawn> {
        let (letter, has_one_letter) = if ordinal < SYSTEMATIC {
            (ordinal / 2, ordinal.is_multiple_of(2))
        } else {
            (random.below(1 << 16), random.percent(50))
        };
        let is_free_count = |&name: &NameId| {
            self.analysis.facts[name].role == Role::Count
                && self.spec.length_names(name).is_empty()
                && !self.counts_tests(name)
        };
        // Two strings or lists often interact most when one is long and the other short.
        let is_lopsided = ordinal % 6 == 4 && (0..self.spec.names.len()).filter(is_free_count).count() > 1;
        let fill = |name: NameId| match &self.spec.names[name].kind {
            _ if self.analysis.facts[name].role == Role::Tests || self.counts_tests(name) => {
                (ordinal < SYSTEMATIC || random.percent(50)).then_some(LEAST)
            }
            Kind::Word(alternatives) => {
                let [piece] = &alternatives[0][..] else { return None };
                let letter = piece.letters[letter % piece.letters.len()];
                (alternatives.len() == 1 && has_one_letter).then_some(Fill::Letter(letter))
            }
            _ if !self.is_free_value(name) => None,
            _ if ordinal == 0 || ordinal == 3 => Some(GREATEST),
            _ if ordinal == 1 => Some(LEAST),
            _ => random.pick(&[
                Some(GREATEST),
                Some(GREATEST),
                Some(LEAST),
                Some(Fill::Nearest(0)),
                Some(Fill::Ends),
                None,
            ]),
        };
        let fills = (0..self.spec.names.len()).zip((0..self.spec.names.len()).map(fill));
        let fills = fills.filter_map(|(name, fill)| Some((name, fill?))).collect();
        self.filled(Gaps { family: if is_lopsided { Family::Lopsided } else { Family::Largest }, cap, fills }, random)
    }

    /// Gives an input as a contestant's own generator would: uniformly random, with values about as many as the items.
    pub fn plain(&self, cap: Option<usize>, random: &mut Random) -> Option<Drawn> {
        let size = cap.unwrap_or(self.largest_size()) as Int;
        let mut reach = || Fill::Within(random.pick(&[2, 4, 9, size / 4 + 2, size / 2 + 2, size, 3 * size]));
        let (shared, names) = (reach(), (0..self.spec.names.len()).filter(|&name| self.is_free_value(name)));
        let is_single = |name: NameId| self.spec.loops_around(name).next().is_none();
        // A name that another bounds, as `n` bounds a vertex, has a fitting range already.
        let fills =
            names.filter(|&name| self.spec.bounding(name).is_empty() && self.analysis.facts[name].role == Role::Value);
        let fills = fills.map(|name| (name, if is_single(name) { reach() } else { shared })).collect();
        self.filled(Gaps { family: Family::Uniform, cap, fills }, random)
    }

    /// Lists the names whose values can be large, each with the number of digits of its bound.
    pub fn wide_names(&self) -> Vec<(usize, u32)> {
        let size = |name: NameId| self.bounds.ranges[name].high.max(-self.bounds.ranges[name].low);
        let names = (0..self.spec.names.len()).filter(|&name| self.is_free_value(name) && size(name) > MODEST_VALUE);
        names.map(|name| (name, (size(name) - 1).ilog10() + 1)).collect()
    }

    /// Gives a small input in which these names have values of up to that many digits, and the others are tiny.
    pub fn with_digits(&self, names: &[usize], digits: u32, cap: usize, random: &mut Random) -> Option<Drawn> {
        let fill = |&name: &NameId| {
            let range = self.bounds.ranges[name];
            let sign = if range.low < 0 && (range.high <= 0 || random.percent(40)) { -1 } else { 1 };
            (name, Fill::Around(sign * Int::pow(10, digits).min(range.high.max(-range.low))))
        };
        let fills = names.iter().map(fill).collect();
        self.filled(Gaps { family: Family::Tiny, cap: Some(cap), fills }, random)
    }

    /// Gives full-size inputs whose values, or whose prefix sums, all fall in one of this many buckets.
    pub fn colliding(&self, buckets: Int, cap: Option<usize>, random: &mut Random) -> Vec<Drawn> {
        let names = (0..self.spec.names.len())
            .filter(|&name| self.is_free_value(name) || self.analysis.facts[name].role == Role::Tests);
        let is_key = |name: NameId| {
            self.spec.loops_around(name).any(|block| !self.analysis.is_test[block])
                && self.bounds.ranges[name].contains(buckets)
        };
        let fills =
            |key: Fill| names.clone().map(|name| (name, if is_key(name) { key } else { Fill::Nearest(0) })).collect();
        let keys = [Fill::Nearest(buckets), Fill::Multiples(buckets)].into_iter().filter(|_| names.clone().any(is_key));
        keys.filter_map(|key| self.filled(Gaps { family: Family::Largest, cap, fills: fills(key) }, random))
            .collect_vec()
    }

    /// The greatest value that a count has in an input with this extent.
    pub fn largest_count(&self, extent: &[Int]) -> usize {
        let counts = self.analysis.facts.iter().zip(extent).filter(|(facts, _)| facts.role.is_count());
        counts.map(|(_, &count)| count as usize).max().unwrap_or(1)
    }

    /// Whether the name is a number that counts nothing, and that no rule ties to the others of its list.
    pub(super) fn is_free_value(&self, name: NameId) -> bool {
        let facts = &self.analysis.facts[name];
        matches!(self.spec.names[name].kind, Kind::Number(_))
            && !facts.role.is_count()
            && facts.batched.is_none()
            && facts.list_rules.is_empty()
    }

    /// A fill may break a rule, so each further attempt drops one.
    fn filled(&self, mut gaps: Gaps, random: &mut Random) -> Option<Drawn> {
        for _ in 0..ATTEMPTS {
            let drawn = self.replay(&ValueTree::default(), &gaps, random);
            if drawn.is_some() || gaps.fills.is_empty() {
                return drawn;
            }
            gaps.fills.swap_remove(random.below(gaps.fills.len()));
        }
        None
    }
}
