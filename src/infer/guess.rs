//! Holds the current guess at a spec: a layout, the range seen for each name, and the rules that no valid input has
//! broken.

use std::rc::Rc;

use itertools::Itertools;

use super::layout::{self, Part, Var, Walk};
use super::rules::{self, Claim};
use super::text::{self, Rule};
use super::values::{self, Value};
use crate::spec::{Family, InputSpec, Interval, Spec};
use crate::support::random::Key;

/// At most this many samples are edited to test a name, starting with the smallest.
const MAX_BASES: usize = 3;
const MAX_CLAIMS: usize = 150;

/// Pairs the text of a sample with its tokens, each labelled with the name that reads it.
type Read<'a> = (&'a str, Vec<(Var, &'a str)>);

#[derive(Clone)]
pub struct Guess<'a> {
    pub parts: Vec<Part>,
    pub values: Vec<Value>,
    pub claims: Vec<Tested>,
    pub samples: Rc<Vec<Read<'a>>>,
}

#[derive(Clone)]
pub struct Tested {
    pub claim: Claim,
    pub is_confirmed: bool,
    /// This spec has only the layout and the claim, so it accepts exactly the inputs that obey the claim.
    pub reader: Rc<Spec>,
}

/// Generates up to `count` small inputs from a spec.
pub fn inputs(spec: &InputSpec, count: u64) -> impl Iterator<Item = String> {
    let draw = move |index: u64| {
        let (family, cap) =
            [(Family::Tiny, 4), (Family::Uniform, 7), (Family::Tiny, 9), (Family::Mixed, 9)][index as usize % 4];
        String::from_utf8(spec.generate(family, Some(cap), &mut Key::new("draft").stream(index))?.text).ok()
    };
    // Generation stops at the third failure, because rules that fail that often seldom allow any input.
    let mut misses = 0;
    let has_hope = move |input: &Option<String>| {
        misses += usize::from(input.is_none());
        misses < 3
    };
    (0..count).map(draw).take_while(has_hope).flatten()
}

impl<'a> Guess<'a> {
    /// Returns `None` unless the layout reads every text. The first `given` texts are the user's samples, and the
    /// others were derived from them.
    pub fn new(parts: Vec<Part>, texts: &[&'a str], samples: &'a [layout::Sample<'a>], given: usize) -> Option<Self> {
        let tokens: Vec<_> = samples.iter().map(|sample| Walk::tokens(&parts, sample)).collect::<Option<_>>()?;
        let values = values::of(&parts, &tokens, given)?;
        let mut guess =
            Self { parts, values, claims: Vec::new(), samples: Rc::new(texts.iter().copied().zip(tokens).collect()) };
        rules::claims(&guess.parts, &guess.values).into_iter().for_each(|claim| guess.consider(claim));
        Some(guess)
    }

    /// Adds a claim if every sample obeys it.
    fn consider(&mut self, claim: Claim) {
        let reader = Spec::parse("", &text::claim_alone(&self.parts, &self.values, &claim)).ok();
        let holds = |reader: &Spec| {
            self.claims.len() < MAX_CLAIMS && self.samples.iter().all(|(text, _)| reader.accepts(text.as_bytes()))
        };
        if let Some(reader) = reader.filter(holds) {
            self.claims.push(Tested { claim, is_confirmed: false, reader: reader.into() });
        }
    }

    /// Marks a claim as confirmed by the validator. A new claim is added first, unless a sample breaks it.
    pub fn confirm(&mut self, claim: Claim) {
        if self.claims.iter().all(|tested| tested.claim != claim) {
            self.consider(claim.clone());
        }
        self.claims.iter_mut().filter(|tested| tested.claim == claim).for_each(|tested| tested.is_confirmed = true);
    }

    /// Returns the names with wider ranges for the counts, so that generated inputs can differ in size from the
    /// samples.
    pub fn loosened(&self) -> Vec<Value> {
        let counts_vertices =
            |var: Var| self.claims.iter().any(|one| matches!(one.claim, Claim::Graph(_, _, count, _) if count == var));
        let loosen = |(var, value): (Var, &Value)| {
            let is_size = value.is_count || counts_vertices(var) && value.seen.high < 10;
            let wider = Interval::new(value.seen.low.min(2), value.seen.high + 3);
            let seen = if is_size && value.is_confirmed == [false; 2] { wider } else { value.seen };
            Value { seen, ..value.clone() }
        };
        self.values.iter().enumerate().map(loosen).collect()
    }

    /// Widens the ranges to cover a valid input, and drops the claims that it breaks.
    pub fn learn(&mut self, input: &str) {
        let sample = layout::sample(input);
        let Some(tokens) = Walk::tokens(&self.parts, &sample) else { return };
        tokens.into_iter().for_each(|(var, token)| self.values[var].observe(token));
        self.claims.retain(|tested| tested.reader.accepts(input.as_bytes()));
    }

    pub fn rules(&self) -> Vec<Rule> {
        self.claims.iter().map(|tested| (tested.claim.clone(), tested.is_confirmed)).collect()
    }

    /// Builds a spec with this layout but other ranges and rules, to generate inputs from. Returns `None` if they
    /// contradict each other.
    pub fn variant(&self, values: &[Value], rules: &[Rule]) -> Option<InputSpec> {
        InputSpec::bounded(Spec::parse("", &text::spec(&self.parts, values, rules)).ok()?).ok()
    }

    /// Finds the first token of a name in each of the smallest samples. Each result is the index of a sample and of the
    /// token.
    pub fn first_tokens(&self, var: Var) -> Vec<(usize, usize)> {
        let first =
            |(sample, (_, tokens)): (usize, &Read<'_>)| Some((sample, tokens.iter().position(|&(own, _)| own == var)?));
        self.samples.iter().enumerate().filter_map(first).take(MAX_BASES).collect()
    }

    pub fn edited(&self, sample: usize, index: usize, token: &str) -> String {
        let (text, tokens) = &self.samples[sample];
        let start = tokens[index].1.as_ptr() as usize - text.as_ptr() as usize;
        [&text[..start], token, &text[start + tokens[index].1.len()..]].concat()
    }

    /// Returns copies of the smallest samples in which the first or the last token of a name is changed.
    pub fn edits(&self, var: Var, change: impl Fn(&str) -> String) -> Vec<String> {
        let token_ids = self.first_tokens(var).into_iter().flat_map(|(sample, first)| {
            let last = self.samples[sample].1.iter().rposition(|&(own, _)| own == var).unwrap_or(first);
            [(sample, first), (sample, last)]
        });
        let edit =
            |(sample, index): (usize, usize)| self.edited(sample, index, &change(self.samples[sample].1[index].1));
        token_ids.dedup().take(MAX_BASES + 1).map(edit).collect()
    }
}
