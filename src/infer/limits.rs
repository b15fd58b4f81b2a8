//! Finds the bounds of each name by asking the validator about inputs with ever more extreme values.

use itertools::Itertools;

use super::layout::Var;
use super::prober::Prober;
use super::rules::Claim;
use super::values::Kind;
use crate::model::Result;
use crate::spec::{Family, InputSpec, Int, Interval};
use crate::support::random::Key;

const MAX_COUNT: Int = 5_000_000;
const MAX_PROBE: Int = 12 << 20;
const LARGE_PROBE: Int = 10_000;
/// A slow validator takes minutes on inputs of more bytes than this, so the bound in its error message is trusted
/// instead.
const COSTLY_PROBE: Int = 1 << 20;
const MAX_LARGE_PROBES: usize = 80;
const MAX_NUMBER: Int = i64::MAX as Int;

impl Prober<'_> {
    pub fn find_bounds(&mut self, var: Var, may_generate: bool) -> Result<()> {
        let value = self.guess.values[var].clone();
        let is_settled = |claim: &Claim| {
            matches!(claim, Claim::Graph(..) | Claim::List("permutation", _)) && claim.vars().contains(&var)
        };
        let limits = match value.kind {
            Kind::Choice(_) | Kind::Word(_, Some(_)) => None,
            _ if may_generate && self.guess.claims.iter().any(|tested| is_settled(&tested.claim)) => None,
            Kind::Word(..) => Some([-1, MAX_COUNT]),
            Kind::Number(..) if value.is_count => Some([0, MAX_COUNT]),
            Kind::Number(_, places) => Some([MAX_NUMBER * Int::pow(10, places); 2]),
        };
        let Some(limits) = limits else {
            self.guess.values[var].is_confirmed = [may_generate; 2];
            return Ok(());
        };
        let is_size = limits[1] == MAX_COUNT;
        for (side, sign) in [(0, -1), (1, 1)] {
            let found = self.find_limit(var, sign, limits[side], is_size, may_generate)?;
            let is_tied = self.is_held_back(var, found);
            self.guess.values[var].is_confirmed[side] = may_generate && (side == 0 || found < limits[1] && !is_tied);
            // If an input at the bound is rejected too, the rejection beyond it may have had another cause.
            self.guess.values[var].is_doubtful |= may_generate
                && (found < 1_000 && !self.allows(var, sign * found, true)?
                    || is_size && self.is_out_of_large_probes());
        }
        Ok(())
    }

    /// Returns the greatest value of `sign` times the name that the validator accepts, up to `limit`.
    fn find_limit(&mut self, var: Var, sign: Int, limit: Int, is_size: bool, may_generate: bool) -> Result<Int> {
        let stated = if is_size && may_generate && sign > 0 { self.stated_constant(var)? } else { None };
        let seen = self.guess.values[var].seen;
        let (reached, stated) = (if sign > 0 { seen.high } else { -seen.low }, stated.filter(|&bound| bound < limit));
        if let Some(bound) = stated {
            let probe = self.probe(var, bound);
            let is_costly = probe.as_ref().is_some_and(|spec| spec.least_bytes() > COSTLY_PROBE);
            if is_costly {
                self.guess.values[var].seen.high = bound;
            }
            if is_costly || bound == reached || self.accepts_least(probe)? {
                return Ok(bound);
            }
        }
        let found = max_allowed(reached, stated.map_or(limit, |bound| bound - 1), &mut |distance| {
            Ok((!is_size || is_worth_making(distance)) && self.allows(var, sign * distance, may_generate)?)
        })?;
        // Large sizes are tried only at round numbers, so a bound that is a power of two just above one is tried here.
        let power = if is_size && found > 5_000 { 2 << found.ilog2() } else { 0 };
        Ok(if power > 0 && 10 * power < 11 * found && self.allows(var, power, may_generate)? { power } else { found })
    }

    /// Returns whether a rule such as `k <= n`, and not a constant bound, may be what stopped the name at `found`.
    fn is_held_back(&self, var: Var, found: Int) -> bool {
        self.guess.claims.iter().any(|one| match one.claim {
            Claim::Ordered { lesser, greater, .. } if lesser == var => {
                let other = &self.guess.values[greater];
                // The bounds of a later name may not have been searched yet, so its range gets some slack.
                let slack = if greater > var && !other.is_count { 10 } else { 1 };
                other.whole(other.seen.high) <= slack * (self.guess.values[var].whole(found) + 1)
            }
            _ => one.claim.caps(var) && !is_round(found),
        })
    }

    fn allows(&mut self, var: Var, wanted: Int, may_generate: bool) -> Result<bool> {
        let value = self.guess.values[var].clone();
        let is_number = matches!(value.kind, Kind::Number(..)) && !value.is_count;
        if is_number && self.accepts_any(self.guess.edits(var, |_| value.spelled(wanted)))? {
            return Ok(true);
        }
        let rules = self.guess.rules();
        if !may_generate || is_number && !rules.iter().any(|(claim, _)| claim.vars().contains(&var)) {
            return Ok(false);
        }
        self.accepts_least(self.probe(var, wanted))
    }

    /// Builds a spec from the current guess in which one name is fixed at `wanted`.
    fn probe(&self, var: Var, wanted: Int) -> Option<InputSpec> {
        let (value, rules) = (&self.guess.values[var], self.guess.rules());
        let mut values = self.guess.values.clone();
        values[var].seen = Interval::point(wanted);
        values[var].is_confirmed = [true; 2];
        // Other counts may have to grow with this name, and values that it bounds may have to fall, so their ranges
        // widen.
        for (other, own) in values.iter_mut().enumerate().filter(|(other, _)| *other != var) {
            let is_tied = rules.iter().any(|(claim, _)| {
                claim.vars().contains(&other) && (claim.vars().contains(&var) || claim.list_of().is_some())
            });
            if own.is_confirmed == [false; 2] && (own.is_count || is_tied && own.is_integer() && value.is_count) {
                let low = if wanted < value.seen.low { wanted } else { 1 }.max(own.seen.low.min(wanted));
                own.seen = own.seen.hull(Interval::point(wanted.max(1))).hull(Interval::point(low));
            }
        }
        // If the name counts the edges of a simple graph, there must be enough vertices for that many.
        let counts_edges = |from: Var| {
            let header = &self.guess.parts[self.guess.values[from].part.saturating_sub(1)];
            value.is_count && header.counts().iter().any(|edges| edges.vars() == [var])
        };
        for (claim, _) in &rules {
            if let &Claim::Graph("simple", [from, _], count, _) = claim
                && count != var
                && counts_edges(from)
            {
                let needed =
                    ((2 * wanted).isqrt()..).find(|vertices| vertices * (vertices - 1) >= 2 * wanted).unwrap_or(wanted);
                let seen = values[count].seen;
                let high = if values[count].is_confirmed[1] { seen.high } else { seen.high.max(needed) };
                values[count].seen = Interval::new(seen.low.max(needed), high);
            }
        }
        self.guess.variant(&values, &rules)
    }

    /// Generates a few of the smallest inputs of a spec, and returns whether the validator accepts any.
    fn accepts_least(&mut self, spec: Option<InputSpec>) -> Result<bool> {
        let Some(spec) = spec.filter(|spec| spec.least_bytes() <= MAX_PROBE) else {
            return Ok(false);
        };
        let is_large = spec.least_bytes() > LARGE_PROBE;
        if is_large && self.is_out_of_large_probes() {
            return Ok(false);
        }
        self.large_probes += usize::from(is_large);
        use Family::*;
        let tries = [(Uniform, 1), (Tiny, 3), (Uniform, 4), (Mixed, 2), (Tiny, 5), (Bounds, 3)];
        let tries = (0..).zip(tries).take(if is_large { 2 } else { tries.len() });
        let draw = |(index, (family, cap)): (u64, (Family, usize))| {
            spec.generate(family, Some(cap), &mut Key::new("probe").stream(index))
        };
        self.accepts_any(tries.filter_map(draw).filter_map(|drawn| String::from_utf8(drawn.text).ok()))
    }

    pub fn is_out_of_large_probes(&self) -> bool {
        self.large_probes >= MAX_LARGE_PROBES
    }

    /// Looks for a bound on the sum of a count over all tests, by trying several tests that each have the largest
    /// count.
    pub fn find_sum(&mut self, var: Var) -> Result<()> {
        let (value, tests) = (self.guess.values[var].clone(), self.guess.values[0].clone());
        let is_large_count = value.is_count && matches!(value.kind, Kind::Number(..)) && value.seen.high >= 1_000;
        if !is_large_count || value.depth != 1 || !tests.is_count {
            return Ok(());
        }
        let mut accepted: Int = 1;
        for count in
            [2, 3, 5].into_iter().filter(|&count| tests.seen.contains(count) && count * value.seen.high <= 1_000_000)
        {
            let mut values = self.guess.values.clone();
            (values[0].seen, values[var].seen) = (Interval::point(count), Interval::point(value.seen.high));
            if !self.accepts_least(self.guess.variant(&values, &self.guess.rules()))? {
                self.guess.confirm(Claim::SumAtMost(var, accepted * value.seen.high));
                break;
            }
            accepted = count;
        }
        Ok(())
    }
}

/// Returns whether a bound looks like one that a problem statement would choose, such as 200,000.
pub fn is_round(bound: Int) -> bool {
    bound >= 100 && bound % Int::pow(10, bound.ilog10() - 1).max(50) == 0
}

/// A large input is slow to make and to check, so only sizes near one that a statement would choose are tried.
fn is_worth_making(size: Int) -> bool {
    size < 5_000 || (size - 2..=size).any(is_round)
}

/// Searches upward from the accepted number `allowed` for the greatest one up to `limit` that `allows` accepts. Round
/// numbers are tried first, since most bounds are round.
pub fn max_allowed(mut allowed: Int, limit: Int, allows: &mut dyn FnMut(Int) -> Result<bool>) -> Result<Int> {
    let powers = (0..=33).flat_map(|power| [Int::pow(10, power), -Int::pow(10, power)]).chain([0, limit]);
    let mut candidates = powers.filter(|&power| allowed < power && power <= limit).sorted().dedup().collect_vec();
    let mut refused = limit + 1;
    // The next two numbers are tried, because a rule such as "n is even" rejects one without being a bound.
    while allowed + 1 < refused && (allows(allowed + 1)? || allowed + 2 < refused && allows(allowed + 2)?) {
        while !candidates.is_empty() {
            let middle = (candidates.len() - 1) / 2;
            if allows(candidates[middle])? {
                allowed = candidates.drain(..=middle).next_back().unwrap_or(allowed);
            } else {
                refused = candidates.drain(middle..).next().unwrap_or(refused);
            }
        }
        let step = Int::pow(10, (refused - allowed - 1).max(1).ilog10());
        candidates =
            (1..=10).map(|steps| (allowed.div_euclid(step) + steps) * step).filter(|&next| next < refused).collect();
    }
    Ok(allowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_bound_takes_few_questions_and_any_other_is_found_too() {
        for (from, bound, max_queries) in
            [(5, 5, 2), (5, 200_000, 16), (-3, -1, 16), (-3, 0, 10), (7, (1 << 31) - 1, 60), (1, MAX_NUMBER, 10)]
        {
            let mut queries = 0;
            let mut allows = |number: Int| {
                queries += 1;
                Ok(number <= bound)
            };
            assert_eq!(max_allowed(from, MAX_NUMBER, &mut allows).unwrap(), bound);
            assert!(queries <= max_queries, "{queries} for {bound}");
        }
    }
}
