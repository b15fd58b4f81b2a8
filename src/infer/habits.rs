//! Finds the rules that all of a problem's tests obey, although its validator does not enforce them. The statement may
//! promise such a rule, so an input that breaks one is in doubt.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::guess::Guess;
use super::layout::Var;
use super::rules::{Claim, round};
use super::text;
use super::values::{Kind, Value};
use crate::spec::{Int, Spec};

/// A rule is a habit if the odds against the tests obeying it by chance are at least 2 to this power.
const MIN_BITS: f64 = 3.0;
/// At these odds, chance is no explanation even among the dozens of rules that are tried.
const STRONG_BITS: f64 = 10.0;
/// A validator that allows a number this large has no bound on it, other than that of its integer type.
const UNBOUNDED: Int = 1 << 62;

#[derive(Serialize, Deserialize)]
pub struct Habit {
    /// The rule, in the notation of a spec.
    pub rule: String,
    pub is_strong: bool,
    /// The text of a spec that has this rule and no other.
    text: String,
    #[serde(skip)]
    reader: OnceLock<Option<Spec>>,
}

impl Habit {
    pub fn is_broken_by(&self, input: &[u8]) -> bool {
        self.reader.get_or_init(|| Spec::parse("", &self.text).ok()).as_ref().is_some_and(|spec| !spec.accepts(input))
    }
}

/// `tests` is the guess made from the tests alone, and `enforced` holds what the validator was found to check.
pub fn habits(tests: &Guess<'_>, enforced: &Guess<'_>) -> Vec<Habit> {
    let probed = &enforced.values;
    // The validator's own guess knows best which kind of token each name is.
    let habit = |rule: String, text: String, bits: f64| {
        let reader = Spec::parse("", &text).ok().filter(|_| bits >= MIN_BITS)?;
        Some(Habit { rule, is_strong: bits >= STRONG_BITS, text, reader: Some(reader).into() })
    };
    let claims = tests.claims.iter().filter_map(|one| {
        let text = text::claim_alone(&tests.parts, probed, &one.claim);
        habit(one.claim.spelled(probed), text, bits(&one.claim, tests, enforced))
    });
    let bounds = tests.values.iter().zip(probed).flat_map(|(seen, allowed)| missing_bounds(seen, allowed));
    let bounds =
        bounds.filter_map(|rule| habit(rule.clone(), text::rule_alone(&tests.parts, probed, rule), STRONG_BITS));
    bounds.chain(claims).collect()
}

/// Where the validator has no bound, gives the roundest one that is near the tests' values.
fn missing_bounds(seen: &Value, allowed: &Value) -> Vec<String> {
    let power_above = |number: Int| Int::pow(10, (number.max(2) - 1).ilog10() + 1);
    let (low, high, name) = (seen.whole(seen.seen.low), seen.whole(seen.seen.high), &allowed.name);
    let is_unbounded = |end: Int| matches!(allowed.kind, Kind::Number(..)) && allowed.whole(end).abs() >= UNBOUNDED;
    let least = if low < 0 { -power_above(-low) } else { low.min(Int::from(seen.is_integer())) };
    let lower = is_unbounded(allowed.seen.low).then(|| format!("{} <= {name}", round(least)));
    let upper = is_unbounded(allowed.seen.high).then(|| format!("{name} <= {}", round(power_above(high + 1))));
    lower.into_iter().chain(upper).collect()
}

/// Estimates how unlikely it is that the tests obey a claim by chance, as a power of two.
fn bits(claim: &Claim, tests: &Guess<'_>, enforced: &Guess<'_>) -> f64 {
    let probed = &enforced.values;
    let count = |var: Var| tests.samples.iter().flat_map(|(_, tokens)| tokens).filter(|(own, _)| *own == var).count();
    let values = claim.vars().into_iter().map(count).max().unwrap_or(0) as f64;
    let inputs = tests.samples.len() as f64;
    // Samples have small values, which obey many a bound. That says nothing if the validator has a bound of its own.
    let has_own_bound = |var: Var| {
        let is_bound = |claim: &Claim| matches!(*claim, Claim::Ordered { lesser, .. } if lesser == var);
        probed[var].is_confirmed[1] || enforced.claims.iter().any(|one| one.is_confirmed && is_bound(&one.claim))
    };
    match *claim {
        Claim::Ordered { lesser, greater, .. }
            if probed[lesser].part != probed[greater].part && has_own_bound(lesser) =>
        {
            0.0
        }
        Claim::Ordered { lesser, greater, .. }
            if probed[lesser].is_count != probed[greater].is_count && has_own_bound(lesser) =>
        {
            0.0
        }
        Claim::AtMostIndex { var, .. } | Claim::AtMostFormula(var, ..) if has_own_bound(var) => 0.0,
        // A strict order adds only that the two values differ.
        Claim::Ordered { is_strict: true, .. } | Claim::Differ(..) => 0.2 * values,
        Claim::Ordered { .. } | Claim::AtMostIndex { .. } | Claim::AtMostFormula(..) | Claim::Parity(..) => values,
        Claim::Each(..) => 1.5 * values,
        Claim::List("sorted" | "permutation", _) | Claim::Falling(_) => values - inputs,
        Claim::List(..) | Claim::DistinctInMatrix(_) | Claim::Graph("simple" | "acyclic", ..) => {
            0.2 * (values - inputs)
        }
        Claim::Graph("tree", ..) | Claim::Once(..) => 2.0 * inputs,
        Claim::Graph(..) => inputs,
        Claim::SumAtMost(..) => 0.0,
    }
}
