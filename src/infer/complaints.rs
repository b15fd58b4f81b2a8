//! Finds bounds by what the validator says, which works where a hidden rule makes it refuse nearly everything.
//!
//! A number is out of range if it draws the same words as an absurd one in its place.

use itertools::Itertools;

use super::inquiry::Inquiry;
use super::layout::Var;
use super::limits::{furthest, is_round};
use super::rules::{Claim, FORMULAS};
use crate::model::Result;
use crate::spec::Int;

/// They fit 32 bits. A validator that does not bound a count may allocate that much.
const ABSURD: Int = 1_987_654_321;
const ABSURD_COUNT: Int = 7_654_321;

impl Inquiry<'_> {
    /// Of one token in a sample, going up or down. `None` if the words do not tell.
    fn stated_bound(&mut self, spot: (usize, usize), sign: Int) -> Result<Option<Int>> {
        if !self.stated.contains_key(&(spot, sign)) {
            self.stated.insert((spot, sign), self.ask_for_bound(spot, sign)?);
        }
        Ok(self.stated[&(spot, sign)])
    }

    /// An upper bound that looks like a constant.
    pub fn stated_constant(&mut self, var: Var) -> Result<Option<Int>> {
        let (spots, is_integer) = (self.guess.first_tokens(var), self.guess.values[var].is_integer());
        let (Some(&spot), true) = (spots.first(), is_integer) else { return Ok(None) };
        Ok(self.stated_bound(spot, 1)?.filter(|&bound| is_round(bound) && bound >= self.guess.values[var].seen.high))
    }

    fn ask_for_bound(&self, (sample, place): (usize, usize), sign: Int) -> Result<Option<Int>> {
        let (var, token) = self.guess.samples[sample].1[place];
        let Ok(own) = token.parse::<Int>() else { return Ok(None) };
        // A line of carets is as long as the number.
        let words = |all: String| all.lines().filter(|line| line.contains(char::is_alphanumeric)).join("\n");
        let complaint = |number: Int| {
            self.validator.complaint(&self.guess.edited(sample, place, &number.to_string())).map(|all| all.map(words))
        };
        let absurd = if self.guess.values[var].is_count { ABSURD_COUNT } else { ABSURD };
        let Some(pattern) = complaint(sign * absurd)? else { return Ok(None) };
        let mut is_in_range = |distance: Int| {
            let expected = pattern.replace(&(sign * absurd).to_string(), &(sign * distance).to_string());
            Ok(complaint(sign * distance)?.is_none_or(|words| words != expected))
        };
        if is_in_range(absurd - 1)? {
            return Ok(None);
        }
        let distance = furthest(sign * own, absurd - 2, &mut is_in_range)?;
        // Otherwise the words depend on the number of digits.
        Ok((distance + 1 != Int::pow(10, absurd.ilog10())).then_some(sign * distance))
    }

    /// Adds a rule such as `k <= n*m`, where an upper bound differs between the samples as that does.
    pub fn find_formula(&mut self, var: Var) -> Result<()> {
        let value = self.guess.values[var].clone();
        if !value.is_integer() || value.visible.is_empty() || is_round(value.seen.high) && !value.is_count {
            return Ok(());
        }
        let mut bounds: Vec<((usize, usize), Int)> = Vec::new();
        for spot in self.guess.first_tokens(var) {
            match self.stated_bound(spot, 1)? {
                Some(bound) if !is_round(bound) || !bounds.is_empty() => bounds.push((spot, bound)),
                _ => return Ok(()),
            }
        }
        let operand = |(sample, place): (usize, usize), other: Var| {
            let before = self.guess.samples[sample].1[..place].iter().rfind(|(own, _)| *own == other);
            before.and_then(|(_, token)| token.parse::<i32>().ok()).map(Int::from)
        };
        let names = value.visible.iter().copied().filter(|&other| self.guess.values[other].is_integer()).collect_vec();
        let candidates = FORMULAS.iter().enumerate().flat_map(|(id, (text, _))| {
            let pairs = names.iter().copied().cartesian_product(names.iter().copied());
            pairs.filter(|(a, b)| text.contains('B') != (a == b)).map(move |(a, b)| (id, [a, b]))
        });
        let fits = |&(id, [a, b]): &(usize, [Var; 2])| {
            let at = |spot| Some(FORMULAS[id].1(operand(spot, a)?, operand(spot, b)?));
            bounds.iter().all(|&(spot, bound)| at(spot) == Some(bound))
        };
        // One small number fits many formulas by chance, so the others are changed to see if the bound follows.
        for (id, operands) in candidates.filter(fits).take(3).collect_vec() {
            let claim = match (id, operands) {
                (0 | 1, [greater, _]) => Claim::Ordered { lesser: var, greater, is_strict: id == 1 },
                _ => Claim::Within(var, id, operands),
            };
            if !bounds.iter().map(|(_, bound)| bound).all_equal() || self.follows(bounds[0], operands)? {
                self.guess.confirm(claim);
                break;
            }
        }
        Ok(())
    }

    /// Whether a number just past its bound draws other words once an operand has grown.
    fn follows(&self, ((sample, place), bound): ((usize, usize), Int), operands: [Var; 2]) -> Result<bool> {
        let (text, tokens) = &self.guess.samples[sample];
        let past = self.guess.edited(sample, place, &(bound + 1).to_string());
        let Some(&(_, token)) = tokens[..place].iter().rfind(|(own, _)| *own == operands[0]) else { return Ok(false) };
        let (start, grown) = (token.as_ptr() as usize - text.as_ptr() as usize, token.parse().unwrap_or(0_i64) + 2);
        let both = format!("{}{grown}{}", &past[..start], &past[start + token.len()..]);
        Ok(self.validator.complaint(&past)? != self.validator.complaint(&both)?)
    }

    /// Widens a range that a hidden rule may have kept narrow. No valid input has shown it, so it stays a guess.
    pub fn widen_by_complaints(&mut self, var: Var) -> Result<()> {
        let value = self.guess.values[var].clone();
        let (Some(spot), true) = (self.guess.first_tokens(var).pop(), value.is_integer()) else { return Ok(()) };
        let mut range = value.seen;
        if !is_round(range.high) {
            range.high = self.stated_bound(spot, 1)?.map_or(range.high, |bound| bound.max(range.high));
        }
        if !is_round(-range.low) {
            let least = if value.is_count { 0 } else { Int::MIN };
            let stated = self.stated_bound(spot, -1)?.filter(|&bound| bound >= least);
            range.low = stated.map_or(range.low, |bound| bound.min(range.low));
        }
        let own = &mut self.guess.values[var];
        own.is_confirmed[1] |= range.high > value.seen.high && is_round(range.high);
        (own.seen, own.is_doubtful) = (range, own.is_doubtful || range != value.seen);
        Ok(())
    }
}
