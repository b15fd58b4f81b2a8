//! Finds bounds from the validator's error messages. This works even if an unknown rule makes it reject nearly every
//! edit.
//!
//! A token is first replaced by a huge number, to learn what the message for "out of range" looks like. Any other
//! number that gets the same message is taken to be out of range too.

use itertools::Itertools;

use super::layout::Var;
use super::limits::{is_round, max_allowed};
use super::prober::Prober;
use super::rules::{Claim, FORMULAS};
use crate::model::Result;
use crate::spec::Int;

/// This is beyond most bounds but fits in 32 bits. `HUGE_COUNT` is smaller, because a validator may allocate that many
/// items.
const HUGE_NUMBER: Int = 1_987_654_321;
const HUGE_COUNT: Int = 7_654_321;

impl Prober<'_> {
    /// Returns the bound of one token of a sample, in the direction of `sign`, or `None` if the messages do not reveal
    /// it. The result is cached.
    fn stated_bound(&mut self, token_id: (usize, usize), sign: Int) -> Result<Option<Int>> {
        if !self.stated.contains_key(&(token_id, sign)) {
            self.stated.insert((token_id, sign), self.ask_for_bound(token_id, sign)?);
        }
        Ok(self.stated[&(token_id, sign)])
    }

    /// Returns the upper bound that the messages reveal for a name, if it is round enough to be a constant.
    pub fn stated_constant(&mut self, var: Var) -> Result<Option<Int>> {
        let (token_ids, is_integer) = (self.guess.first_tokens(var), self.guess.values[var].is_integer());
        let (Some(&token_id), true) = (token_ids.first(), is_integer) else { return Ok(None) };
        Ok(self
            .stated_bound(token_id, 1)?
            .filter(|&bound| is_round(bound) && bound >= self.guess.values[var].seen.high))
    }

    fn ask_for_bound(&self, (sample, index): (usize, usize), sign: Int) -> Result<Option<Int>> {
        let (var, token) = self.guess.samples[sample].1[index];
        let Ok(own) = token.parse::<Int>() else { return Ok(None) };
        // Lines of carets are dropped, because their length changes with the number.
        let words = |all: String| all.lines().filter(|line| line.contains(char::is_alphanumeric)).join("\n");
        let complaint = |number: Int| {
            self.validator.complaint(&self.guess.edited(sample, index, &number.to_string())).map(|all| all.map(words))
        };
        let huge = if self.guess.values[var].is_count { HUGE_COUNT } else { HUGE_NUMBER };
        let Some(pattern) = complaint(sign * huge)? else { return Ok(None) };
        let mut is_in_range = |distance: Int| {
            let expected = pattern.replace(&(sign * huge).to_string(), &(sign * distance).to_string());
            Ok(complaint(sign * distance)?.is_none_or(|words| words != expected))
        };
        if is_in_range(huge - 1)? {
            return Ok(None);
        }
        let distance = max_allowed(sign * own, huge - 2, &mut is_in_range)?;
        // If the message changes just where the number loses a digit, that shows its formatting and not a bound.
        Ok((distance + 1 != Int::pow(10, huge.ilog10())).then_some(sign * distance))
    }

    /// Adds a rule such as `k <= n*m` if that formula gives the name's upper bound in every sample.
    pub fn find_formula(&mut self, var: Var) -> Result<()> {
        let value = self.guess.values[var].clone();
        if !value.is_integer() || value.visible.is_empty() || is_round(value.seen.high) && !value.is_count {
            return Ok(());
        }
        let mut bounds: Vec<((usize, usize), Int)> = Vec::new();
        for token_id in self.guess.first_tokens(var) {
            match self.stated_bound(token_id, 1)? {
                Some(bound) if !is_round(bound) || !bounds.is_empty() => bounds.push((token_id, bound)),
                _ => return Ok(()),
            }
        }
        let operand = |(sample, index): (usize, usize), other: Var| {
            let before = self.guess.samples[sample].1[..index].iter().rfind(|(own, _)| *own == other);
            before.and_then(|(_, token)| token.parse::<i32>().ok()).map(Int::from)
        };
        let names = value.visible.iter().copied().filter(|&other| self.guess.values[other].is_integer()).collect_vec();
        let candidates = FORMULAS.iter().enumerate().flat_map(|(id, (text, _))| {
            let pairs = names.iter().copied().cartesian_product(names.iter().copied());
            pairs.filter(|(a, b)| text.contains('B') != (a == b)).map(move |(a, b)| (id, [a, b]))
        });
        let fits = |&(id, [a, b]): &(usize, [Var; 2])| {
            let at = |token_id| Some(FORMULAS[id].1(operand(token_id, a)?, operand(token_id, b)?));
            bounds.iter().all(|&(token_id, bound)| at(token_id) == Some(bound))
        };
        // A single small bound fits many formulas by chance, so an operand is changed to see whether the bound follows.
        for (id, operands) in candidates.filter(fits).take(3).collect_vec() {
            let claim = match (id, operands) {
                (0 | 1, [greater, _]) => Claim::Ordered { lesser: var, greater, is_strict: id == 1 },
                _ => Claim::AtMostFormula(var, id, operands),
            };
            if !bounds.iter().map(|(_, bound)| bound).all_equal() || self.follows(bounds[0], operands)? {
                self.guess.confirm(claim);
                break;
            }
        }
        Ok(())
    }

    /// Returns whether the message for a number just past its bound changes when the first operand is raised.
    fn follows(&self, ((sample, index), bound): ((usize, usize), Int), operands: [Var; 2]) -> Result<bool> {
        let (text, tokens) = &self.guess.samples[sample];
        let past = self.guess.edited(sample, index, &(bound + 1).to_string());
        let Some(&(_, token)) = tokens[..index].iter().rfind(|(own, _)| *own == operands[0]) else { return Ok(false) };
        let (start, grown) = (token.as_ptr() as usize - text.as_ptr() as usize, token.parse().unwrap_or(0_i64) + 2);
        let both = format!("{}{grown}{}", &past[..start], &past[start + token.len()..]);
        Ok(self.validator.complaint(&past)? != self.validator.complaint(&both)?)
    }

    /// Widens a name's range to the bounds that the messages reveal. No valid input has confirmed them, so they stay
    /// marked as guesses.
    pub fn widen_by_complaints(&mut self, var: Var) -> Result<()> {
        let value = self.guess.values[var].clone();
        let (Some(token_id), true) = (self.guess.first_tokens(var).pop(), value.is_integer()) else { return Ok(()) };
        let mut range = value.seen;
        if !is_round(range.high) {
            range.high = self.stated_bound(token_id, 1)?.map_or(range.high, |bound| bound.max(range.high));
        }
        if !is_round(-range.low) {
            let least = if value.is_count { 0 } else { Int::MIN };
            let stated = self.stated_bound(token_id, -1)?.filter(|&bound| bound >= least);
            range.low = stated.map_or(range.low, |bound| bound.min(range.low));
        }
        let own = &mut self.guess.values[var];
        own.is_confirmed[1] |= range.high > value.seen.high && is_round(range.high);
        (own.seen, own.is_doubtful) = (range, own.is_doubtful || range != value.seen);
        Ok(())
    }
}
