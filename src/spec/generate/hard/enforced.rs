//! Finds the upper bounds that some judge of inputs enforces beyond a spec's, such as a validator for one subtask.

use itertools::Itertools;

use super::parameters::Choice;
use super::values::Values;
use crate::model::Result;
use crate::spec::expr::Int;
use crate::spec::generate::analysis::Role;
use crate::spec::model::{Kind, NameId};
use crate::spec::{Family, InputSpec};
use crate::support::random::Key;

/// A probe keeps its other counts this low, so that they break no bound of their own.
const PROBE_CAP: usize = 2;

impl InputSpec {
    /// Gives a rule such as `n <= 1000` for each name of which `accepts` takes that value, and no greater one.
    pub fn enforced_bounds(&self, mut accepts: impl FnMut(Vec<u8>) -> Result<bool>) -> Result<Vec<String>> {
        let mut rules: Vec<String> = Vec::new();
        for name in 0..self.spec.names.len() {
            let known = self.narrowed("a probe", &rules.join("\n"))?;
            let own = &known.spec.names[name];
            if own.is_word() && known.spec.length_names(name).is_empty()
                || matches!(&own.kind, Kind::Number(places) if *places.end() == 0)
            {
                let bound = known.enforced_bound(name, &mut accepts)?;
                let rule = bound.map(|bound| format!("{} <= {bound}", own.label()));
                rules.extend(rule.filter(|rule| known.narrowed("a probe", rule).is_ok()));
            }
        }
        Ok(rules)
    }

    fn enforced_bound(&self, name: NameId, accepts: &mut impl FnMut(Vec<u8>) -> Result<bool>) -> Result<Option<Int>> {
        let range = self.bounds.ranges[name];
        // This gives `None` if the spec makes no input with that value, which says nothing of the validator.
        let mut reaches = |value: Int| -> Result<Option<bool>> {
            let mut verdict = None;
            for text in self.probes(name, value) {
                verdict = Some(accepts(text)?);
                if verdict == Some(true) {
                    break;
                }
            }
            Ok(verdict)
        };
        if range.only().is_some() || reaches(range.high)? != Some(false) {
            return Ok(None);
        }
        // Bounds are nearly always round numbers, so those are bisected first.
        let round = (0..19).cartesian_product(1..10).map(|(power, digit)| digit * Int::pow(10, power));
        let round = [0].into_iter().chain(round).filter(|value| (range.low..range.high).contains(value)).collect_vec();
        let (mut left, mut accepted, mut refused) = (&round[..], None, range.high);
        while let Some(&value) = left.get(left.len() / 2) {
            (left, accepted, refused) = match reaches(value)? {
                Some(true) => (&left[left.len() / 2 + 1..], Some(value), refused),
                _ => (&left[..left.len() / 2], accepted, value),
            };
        }
        let Some(mut accepted) = accepted else { return Ok(None) };
        let mut next = accepted + 1;
        while next < refused {
            if reaches(next)? == Some(true) {
                accepted = next
            } else {
                refused = next
            }
            next = accepted + (refused - accepted + 1) / 2;
        }
        // A rule of another kind may be met by chance in the shortest inputs alone, which then looks like a bound.
        let is_chance = self.analysis.facts[name].role != Role::Value && accepted < 2;
        Ok(Some(accepted).filter(|_| !is_chance))
    }

    /// Makes a few inputs in which the name reaches the value, and all else is as little as it can be.
    fn probes(&self, name: NameId, value: Int) -> impl Iterator<Item = Vec<u8>> {
        let label = self.spec.names[name].label();
        let is_list = self.analysis.facts[name].role == Role::Value && self.parameter_finder().is_list(name);
        let rules = [format!("max({label}) == {value}"), format!("{label} == {value}")];
        let specs = rules[usize::from(!is_list)..].iter().filter_map(|rule| self.narrowed("a probe", rule).ok());
        let specs = specs.collect_vec();
        (0..if is_list { 2 } else { 3 }).cartesian_product(0..specs.len()).filter_map(move |(index, which)| {
            let (spec, random) = (&specs[which], &mut Key::new("a probe").stream(index));
            if index > 0 {
                return Some(spec.generate(Family::Tiny, Some(PROBE_CAP), random)?.text);
            }
            let least = (0..spec.spec.names.len()).map(|name| (name, &[Choice::Values(Values::Least)][..]));
            Some(spec.designed(&spec.design_with(&[], least), PROBE_CAP, random)?.0.text)
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::spec::tests::spec;

    fn found(is_valid: impl Fn(usize, usize, &[usize]) -> bool) -> String {
        let own = spec("n k\na[n]\n1 <= k <= n <= 20000\n0 <= a <= 10^9");
        let accepts = |text: Vec<u8>| {
            let text = String::from_utf8(text).unwrap();
            let numbers = Vec::from_iter(text.split_whitespace().map(|word| word.parse().unwrap()));
            Ok(is_valid(numbers[0], numbers[1], &numbers[2..]))
        };
        own.enforced_bounds(accepts).unwrap().join("; ")
    }

    #[test]
    fn each_bound_is_found_exactly_and_none_is_made_up() {
        assert_eq!(found(|n, _, _| n <= 1_000), "n <= 1000");
        assert_eq!(found(|n, k, a| n <= 4_100 && k <= 18 && a.iter().all(|&a| a <= 1)), "n <= 4100; k <= 18; a <= 1");
        assert_eq!(found(|_, _, _| true) + &found(|_, _, _| false), "");
        assert_eq!(found(|_, _, a| a.iter().all(|&one| one == a[0])), "");
    }
}
