//! A layout with its names and rules, and all that valid inputs have shown of them.

use std::rc::Rc;

use itertools::Itertools;

use super::layout::{self, Part, Var, Walk};
use super::rules::{self, Claim};
use super::text::{self, Rule};
use super::values::{self, Value};
use crate::spec::{InputSpec, Spec};

/// The smallest samples are edited.
const MOST_BASES: usize = 3;
const MOST_CLAIMS: usize = 150;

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

impl<'a> Guess<'a> {
    /// `None` unless the layout reads every text.
    pub fn new(parts: Vec<Part>, texts: &[&'a str], samples: &'a [layout::Sample<'a>]) -> Option<Self> {
        let tokens: Vec<_> = samples.iter().map(|sample| Walk::tokens(&parts, sample)).collect::<Option<_>>()?;
        let values = values::of(&parts, &tokens)?;
        let mut guess =
            Self { parts, values, claims: Vec::new(), samples: Rc::new(texts.iter().copied().zip(tokens).collect()) };
        rules::claims(&guess.parts, &guess.values).into_iter().for_each(|claim| guess.consider(claim));
        Some(guess)
    }

    /// Keeps it if every sample does.
    pub fn consider(&mut self, claim: Claim) {
        let reader = Spec::parse("", &text::claim_alone(&self.parts, &self.values, &claim)).ok();
        let holds = |reader: &Spec| {
            self.claims.len() < MOST_CLAIMS && self.samples.iter().all(|(text, _)| reader.accepts(text.as_bytes()))
        };
        if let Some(reader) = reader.filter(holds) {
            self.claims.push(Tested { claim, is_confirmed: false, reader: reader.into() });
        }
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

    /// Small samples with the first or the last token of a name changed.
    pub fn edits(&self, var: Var, change: impl Fn(&str) -> String) -> Vec<String> {
        let holding =
            self.samples.iter().filter(|(_, tokens)| tokens.iter().any(|&(own, _)| own == var)).take(MOST_BASES);
        let edits = holding.flat_map(|(text, tokens)| {
            let mut own = tokens.iter().filter(|&&(own, _)| own == var).map(|&(_, token)| token);
            [own.next(), own.next_back()].into_iter().flatten().map(|token| {
                let start = token.as_ptr() as usize - text.as_ptr() as usize;
                [&text[..start], &change(token), &text[start + token.len()..]].concat()
            })
        });
        edits.take(MOST_BASES + 1).collect_vec()
    }
}
