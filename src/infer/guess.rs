//! A layout with its names and rules, and all that valid inputs have shown of them.

use std::rc::Rc;

use itertools::Itertools;

use super::layout::{self, Part, Var, Walk};
use super::rules::{self, Claim};
use super::text::{self, Rule};
use super::values::{self, Value};
use crate::spec::{Family, InputSpec, Interval, Spec};
use crate::support::random::Key;

/// The smallest samples are edited.
const MAX_BASES: usize = 3;
const MAX_CLAIMS: usize = 150;

/// A sample, with its tokens and their names.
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
    /// It reads the inputs that keep the claim.
    pub reader: Rc<Spec>,
}

/// Small ones.
pub fn inputs(spec: &InputSpec, count: u64) -> impl Iterator<Item = String> {
    let draw = move |index: u64| {
        let (family, cap) =
            [(Family::Tiny, 4), (Family::Uniform, 7), (Family::Tiny, 9), (Family::Mixed, 9)][index as usize % 4];
        String::from_utf8(spec.generate(family, Some(cap), &mut Key::new("draft").stream(index))?.text).ok()
    };
    // Rules that allow no input seldom allow one later.
    let mut misses = 0;
    let has_hope = move |input: &Option<String>| {
        misses += usize::from(input.is_none());
        misses < 3
    };
    (0..count).map(draw).take_while(has_hope).flatten()
}

impl<'a> Guess<'a> {
    /// `None` unless the layout reads every text. The first `given` are the user's, and the others were made from those.
    pub fn new(parts: Vec<Part>, texts: &[&'a str], samples: &'a [layout::Sample<'a>], given: usize) -> Option<Self> {
        let tokens: Vec<_> = samples.iter().map(|sample| Walk::tokens(&parts, sample)).collect::<Option<_>>()?;
        let values = values::of(&parts, &tokens, given)?;
        let mut guess =
            Self { parts, values, claims: Vec::new(), samples: Rc::new(texts.iter().copied().zip(tokens).collect()) };
        rules::claims(&guess.parts, &guess.values).into_iter().for_each(|claim| guess.consider(claim));
        Some(guess)
    }

    /// Keeps it if every sample does.
    fn consider(&mut self, claim: Claim) {
        let reader = Spec::parse("", &text::claim_alone(&self.parts, &self.values, &claim)).ok();
        let holds = |reader: &Spec| {
            self.claims.len() < MAX_CLAIMS && self.samples.iter().all(|(text, _)| reader.accepts(text.as_bytes()))
        };
        if let Some(reader) = reader.filter(holds) {
            self.claims.push(Tested { claim, is_confirmed: false, reader: reader.into() });
        }
    }

    /// For one that the validator has shown, unless a sample breaks it.
    pub fn confirm(&mut self, claim: Claim) {
        if self.claims.iter().all(|tested| tested.claim != claim) {
            self.consider(claim.clone());
        }
        self.claims.iter_mut().filter(|tested| tested.claim == claim).for_each(|tested| tested.is_confirmed = true);
    }

    /// With room for the counts to differ from those seen.
    pub fn loosened(&self) -> Vec<Value> {
        let counts_vertices =
            |var: Var| self.claims.iter().any(|one| matches!(one.claim, Claim::Graph(_, _, count, _) if count == var));
        let loosen = |(var, value): (Var, &Value)| {
            let is_size = value.is_count || counts_vertices(var) && value.seen.high < 10;
            let wider = Interval::new(value.seen.low.min(2), value.seen.high + 3);
            Value {
                seen: if is_size && value.is_confirmed == [false; 2] { wider } else { value.seen },
                ..value.clone()
            }
        };
        self.values.iter().enumerate().map(loosen).collect()
    }

    /// Takes in a valid input.
    pub fn learn(&mut self, input: &str) {
        let sample = layout::sample(input);
        let Some(tokens) = Walk::tokens(&self.parts, &sample) else { return };
        tokens.into_iter().for_each(|(var, token)| self.values[var].observe(token));
        self.claims.retain(|tested| tested.reader.accepts(input.as_bytes()));
    }

    pub fn rules(&self) -> Vec<Rule> {
        self.claims.iter().map(|tested| (tested.claim.clone(), tested.is_confirmed)).collect()
    }

    pub fn text(&self) -> String {
        text::spec(&self.parts, &self.values, &self.rules())
    }

    /// With other ranges or rules, to make inputs from. `None` if they contradict each other.
    pub fn variant(&self, values: &[Value], rules: &[Rule]) -> Option<InputSpec> {
        InputSpec::bounded(Spec::parse("", &text::spec(&self.parts, values, rules)).ok()?).ok()
    }

    /// Small samples that hold a name, each with the place of its first token there.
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

    /// Small samples with the first or the last token of a name changed.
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
