//! Asks the validator which guesses are true. Each input that it accepts is evidence, as a sample is.

use itertools::Itertools;

use super::Validator;
use super::guess::Guess;
use super::layout::Var;
use super::rules::Claim;
use super::text::Rule;
use super::values::{Kind, Value};
use crate::interrupt;
use crate::model::Result;
use crate::random::Key;
use crate::spec::bounds::Interval;
use crate::spec::expr::Int;
use crate::spec::{Family, InputSpec};

const LARGEST_COUNT: Int = 5_000_000;
const LARGEST_PROBE: Int = 12 << 20;
const LARGEST_NUMBER: Int = i64::MAX as Int;
const LAYOUT_TRIALS: u64 = 24;
/// For one set of rules: inputs that are made, and those of them that the validator is asked about.
const DRAWS: u64 = 40;
const QUESTIONS: usize = 6;

pub struct Inquiry<'a> {
    pub guess: Guess<'a>,
    pub validator: Validator<'a>,
}

fn inputs(spec: &InputSpec, count: u64) -> impl Iterator<Item = String> {
    let draw = move |index: u64| {
        let (family, cap) =
            [(Family::Tiny, 4), (Family::Uniform, 7), (Family::Tiny, 9), (Family::Mixed, 9)][index as usize % 4];
        String::from_utf8(spec.generate(family, Some(cap), &mut Key::new("draft").stream(index))?.text).ok()
    };
    // Rules that allow no input seldom allow one later.
    (0..count)
        .map(draw)
        .scan(0, |misses, input| {
            *misses += usize::from(input.is_none());
            (*misses < 3).then_some(input)
        })
        .flatten()
}

impl Inquiry<'_> {
    fn accepts(&mut self, input: &str) -> Result<bool> {
        interrupt::check()?;
        let is_valid = (self.validator)(input.as_bytes())?;
        if is_valid {
            self.guess.learn(input);
        }
        Ok(is_valid)
    }

    fn accepts_any(&mut self, inputs: impl IntoIterator<Item = String>) -> Result<bool> {
        inputs
            .into_iter()
            .map(|input| self.accepts(&input))
            .find(|answer| !matches!(answer, Ok(false)))
            .unwrap_or(Ok(false))
    }

    /// With room for the counts to differ from those seen.
    fn loosened(&self) -> Vec<Value> {
        let counts_vertices = |var: Var| {
            self.guess.claims.iter().any(|one| matches!(one.claim, Claim::Graph(_, _, count, _) if count == var))
        };
        let loosen = |(var, value): (Var, &Value)| match (value.is_count
            || counts_vertices(var) && value.seen.high < 10)
            && value.is_confirmed == [false; 2]
        {
            true => Value { seen: Interval::new(value.seen.low.min(2), value.seen.high + 3), ..value.clone() },
            false => value.clone(),
        };
        self.guess.values.iter().enumerate().map(loosen).collect()
    }

    /// How many inputs of a new length the validator accepts. Those of a wrong layout it does not. Also whether that is nearly all.
    pub fn score_layout(&mut self) -> Result<(usize, bool)> {
        let mut asked: usize = 0;
        let (values, mut rules, mut score) = (self.loosened(), self.guess.rules(), 0);
        let has_words = values.iter().any(|value| matches!(value.kind, Kind::Word(_, Some(_))));
        let length = |text: &str| {
            let longest = text.split_whitespace().map(str::len).max().filter(|_| has_words);
            (text.split_whitespace().count(), longest)
        };
        let lengths = self.guess.samples.iter().map(|(text, _)| length(text)).collect_vec();
        let is_size = |var: Var| self.guess.values[var].is_count;
        let are_equal = |claim: &Claim| {
            let &Claim::Ordered { lesser, greater, .. } = claim else { return false };
            self.guess
                .claims
                .iter()
                .any(|other| other.claim == Claim::Ordered { lesser: greater, greater: lesser, is_strict: false })
        };
        rules.retain(|(claim, _)| !claim.vars().into_iter().all(is_size) && !are_equal(claim));
        // Rules that hold by chance may leave no input, so the likely ones are also tried alone.
        let likely = rules
            .iter()
            .filter(|(claim, _)| match *claim {
                Claim::Ordered { greater, is_strict, .. } => is_size(greater) && !is_strict,
                Claim::Once(var, _) => !values[var].is_integer(),
                _ => matches!(claim, Claim::Graph("tree" | "simple" | "connected", ..) | Claim::List("permutation", _)),
            })
            .cloned()
            .collect_vec();
        for spec in [rules, likely].map(|rules| self.guess.variant(&values, &rules)).iter().flatten() {
            for input in inputs(spec, LAYOUT_TRIALS / 2) {
                let is_new = !lengths.contains(&length(&input)) || lengths.len() > 8;
                asked += usize::from(is_new);
                score += usize::from(is_new && self.accepts(&input)?);
            }
        }
        // A count that may take only one value is seldom one.
        score /=
            if self.guess.values.iter().any(|value| value.is_count && value.seen.only().is_some()) { 4 } else { 1 };
        Ok((score, score > 2 && 5 * score >= 4 * asked))
    }

    pub fn settle(&mut self) -> Result<()> {
        let vars = 0..self.guess.values.len();
        vars.clone().try_for_each(|var| self.find_letters(var).and_then(|()| self.find_bounds(var, false)))?;
        for _ in 0..3 {
            let before = self.guess.claims.len();
            self.test_claims()?;
            self.guess
                .values
                .iter_mut()
                .for_each(|value| (value.is_confirmed, value.is_doubtful) = ([false; 2], false));
            vars.clone().try_for_each(|var| self.find_bounds(var, true))?;
            if self.guess.claims.len() == before {
                break;
            }
        }
        self.test_claims()?;
        vars.into_iter().try_for_each(|var| self.find_sum(var))?;
        // The validator stands beside the draft, so a rule too few costs less than one too many.
        let values = &self.guess.values;
        let is_only_bound =
            |claim: &Claim| matches!(*claim, Claim::Ordered { lesser, .. } if !values[lesser].is_confirmed[1]);
        self.guess.claims.retain(|tested| {
            tested.is_confirmed || is_only_bound(&tested.claim) || matches!(tested.claim, Claim::Graph("tree", ..))
        });
        Ok(())
    }

    fn find_letters(&mut self, var: Var) -> Result<()> {
        for letter in b'!'..=b'~' {
            if matches!(&self.guess.values[var].kind, Kind::Word(letters, _) if !letters.contains(&letter)) {
                let edits =
                    self.guess.edits(var, |token| format!("{}{}", &token[..token.len() - 1], char::from(letter)));
                self.accepts_any(edits.into_iter().take(2))?;
            }
        }
        Ok(())
    }

    /// Makes inputs without some of the rules, and asks about those that break one.
    fn test_claims(&mut self) -> Result<()> {
        let claims = self.guess.claims.iter().map(|tested| tested.claim.clone()).collect_vec();
        for claim in &claims {
            let &Claim::Ordered { lesser, greater, .. } = claim else { continue };
            for (var, is_high) in [(lesser, true), (greater, false)] {
                let value = self.guess.values[var].clone();
                if !value.is_count && self.guess.claims.iter().any(|tested| tested.claim == *claim) {
                    let edits = self
                        .guess
                        .edits(var, |_| value.spelled(if is_high { value.seen.high } else { value.seen.low }));
                    edits.iter().try_for_each(|edit| self.accepts(edit).map(drop))?;
                }
            }
        }
        let about = |var: Var| claims.iter().filter(|claim| claim.vars().contains(&var)).cloned().collect_vec();
        let on_lists = claims.iter().filter(|claim| claim.list_of().is_some()).cloned().collect_vec();
        let with_stronger = |claim: &Claim| {
            claims.iter().filter(|other| *other == claim || other.implies(claim)).cloned().collect_vec()
        };
        let sets = [claims.clone(), on_lists].into_iter().chain((0..self.guess.values.len()).map(about));
        for left_out in sets.chain(claims.iter().map(with_stronger)).collect_vec() {
            let (out, kept): (Vec<Rule>, Vec<Rule>) =
                self.guess.rules().into_iter().partition(|(claim, _)| left_out.contains(claim));
            let Some(spec) = self.guess.variant(&self.loosened(), &kept).filter(|_| !out.is_empty()) else { continue };
            let mut questions: usize = 0;
            for input in inputs(&spec, DRAWS) {
                let broken =
                    self.guess.claims.iter().positions(|tested| !tested.reader.accepts(input.as_bytes())).collect_vec();
                questions += usize::from(!broken.is_empty());
                if questions > QUESTIONS {
                    break;
                } else if !broken.is_empty() && !self.accepts(&input)? {
                    let claims = &mut self.guess.claims;
                    let is_sole = |&one: &usize| {
                        broken.iter().all(|&other| other == one || claims[one].claim.implies(&claims[other].claim))
                    };
                    broken.iter().copied().find(is_sole).into_iter().for_each(|sole| claims[sole].is_confirmed = true);
                }
            }
        }
        Ok(())
    }

    fn find_bounds(&mut self, var: Var, may_generate: bool) -> Result<()> {
        let value = self.guess.values[var].clone();
        let is_settled = |claim: &Claim| {
            matches!(claim, Claim::Graph(..) | Claim::List("permutation", _)) && claim.vars().contains(&var)
        };
        let limits = match value.kind {
            Kind::Choice(_) | Kind::Word(_, Some(_)) => None,
            _ if may_generate && self.guess.claims.iter().any(|tested| is_settled(&tested.claim)) => None,
            Kind::Word(..) => Some([-1, LARGEST_COUNT]),
            Kind::Number(..) if value.is_count => Some([0, LARGEST_COUNT]),
            Kind::Number(_, places) => Some([LARGEST_NUMBER * Int::pow(10, places); 2]),
        };
        let Some(limits) = limits else {
            self.guess.values[var].is_confirmed = [may_generate; 2];
            return Ok(());
        };
        for (side, sign) in [(0, -1), (1, 1)] {
            let reached =
                |inquiry: &Self| sign * [inquiry.guess.values[var].seen.low, inquiry.guess.values[var].seen.high][side];
            let found =
                furthest(reached(self), limits[side], &mut |distance| self.allows(var, sign * distance, may_generate))?;
            // Where another name is the bound, this one can get as far as that does.
            let is_reached = |greater: Var| {
                self.guess.values[greater].seen.high <= found + 1
                    || greater > var && !self.guess.values[greater].is_count
            };
            let is_tied = self.guess.claims.iter().any(|one| matches!(one.claim, Claim::Ordered { lesser, greater, .. } if lesser == var && is_reached(greater)));
            self.guess.values[var].is_confirmed[side] = may_generate && (side == 0 || found < limits[1] && !is_tied);
            // A refusal beyond the bound means little if one at the bound is refused too.
            self.guess.values[var].is_doubtful |=
                may_generate && found < 1_000 && !self.allows(var, sign * found, true)?;
        }
        Ok(())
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
        let mut values = self.guess.values.clone();
        values[var].seen = Interval::point(wanted);
        values[var].is_confirmed = [true; 2];
        // Other counts may have to grow with it, and what it bounds may have to fall.
        for (other, own) in values.iter_mut().enumerate().filter(|(other, _)| *other != var) {
            let is_tied = rules.iter().any(|(claim, _)| {
                claim.vars().contains(&other) && (claim.vars().contains(&var) || claim.list_of().is_some())
            });
            if own.is_confirmed == [false; 2] && (own.is_count || is_tied && own.is_integer() && value.is_count) {
                own.seen = own.seen.hull(Interval::point(wanted.max(1))).hull(Interval::point(
                    if wanted < value.seen.low { wanted } else { 1 }.max(own.seen.low.min(wanted)),
                ));
            }
        }
        // So many different edges need enough vertices.
        for (claim, _) in rules.iter().filter(|_| value.is_count) {
            if let &Claim::Graph("simple", [from, _], count, _) = claim
                && count != var
                && self.guess.parts[values[from].part.saturating_sub(1)]
                    .counts()
                    .iter()
                    .any(|edges| edges.vars() == [var])
            {
                let needed =
                    ((2 * wanted).isqrt()..).find(|vertices| vertices * (vertices - 1) >= 2 * wanted).unwrap_or(wanted);
                let seen = values[count].seen;
                values[count].seen = Interval::new(
                    seen.low.max(needed),
                    if values[count].is_confirmed[1] { seen.high } else { seen.high.max(needed) },
                );
            }
        }
        self.accepts_least(&values, &rules)
    }

    /// Asks about a few inputs whose counts are as small as they can be.
    fn accepts_least(&mut self, values: &[Value], rules: &[Rule]) -> Result<bool> {
        let Some(spec) = self.guess.variant(values, rules).filter(|spec| spec.least_bytes() <= LARGEST_PROBE) else {
            return Ok(false);
        };
        let tries = [
            (Family::Uniform, 1),
            (Family::Tiny, 3),
            (Family::Uniform, 4),
            (Family::Mixed, 2),
            (Family::Tiny, 5),
            (Family::Bounds, 3),
        ];
        let tries = (0..).zip(tries).take(if spec.least_bytes() > 10_000 { 2 } else { tries.len() });
        let draw = |(index, (family, cap)): (u64, (Family, usize))| {
            spec.generate(family, Some(cap), &mut Key::new("probe").stream(index))
        };
        self.accepts_any(tries.filter_map(draw).filter_map(|drawn| String::from_utf8(drawn.text).ok()))
    }

    /// For a count within each of several tests.
    fn find_sum(&mut self, var: Var) -> Result<()> {
        let (value, tests) = (self.guess.values[var].clone(), self.guess.values[0].clone());
        let is_size = value.is_count || matches!(value.kind, Kind::Word(_, None));
        if !is_size
            || value.depth != 1
            || !tests.is_count
            || !matches!(value.kind, Kind::Number(..))
            || value.seen.high < 1_000
        {
            return Ok(());
        }
        let mut accepted: Int = 1;
        for count in
            [2, 3, 5].into_iter().filter(|&count| tests.seen.contains(count) && count * value.seen.high <= 1_000_000)
        {
            let mut values = self.guess.values.clone();
            (values[0].seen, values[var].seen) = (Interval::point(count), Interval::point(value.seen.high));
            if !self.accepts_least(&values, &self.guess.rules())? {
                let claim = Claim::SumAtMost(var, accepted * value.seen.high);
                self.guess.consider(claim.clone());
                self.guess
                    .claims
                    .iter_mut()
                    .filter(|tested| tested.claim == claim)
                    .for_each(|tested| tested.is_confirmed = true);
                break;
            }
            accepted = count;
        }
        Ok(())
    }
}

/// The greatest number up to `limit` that `allows`, from one that does. Bounds are round, so round numbers come first.
fn furthest(mut allowed: Int, limit: Int, allows: &mut dyn FnMut(Int) -> Result<bool>) -> Result<Int> {
    let powers = (0..=33).flat_map(|power| [Int::pow(10, power), -Int::pow(10, power)]).chain([0, limit]);
    let mut candidates = powers.filter(|&power| allowed < power && power <= limit).sorted().dedup().collect_vec();
    let mut refused = limit + 1;
    // A rule such as "even" refuses the next number, and says nothing of those beyond.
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
        for (from, bound, most_questions) in
            [(5, 5, 2), (5, 200_000, 16), (-3, -1, 16), (-3, 0, 10), (7, (1 << 31) - 1, 60), (1, LARGEST_NUMBER, 10)]
        {
            let mut questions = 0;
            let mut allows = |number: Int| {
                questions += 1;
                Ok(number <= bound)
            };
            assert_eq!(furthest(from, LARGEST_NUMBER, &mut allows).unwrap(), bound);
            assert!(questions <= most_questions, "{questions} for {bound}");
        }
    }
}
