//! What the sentences of a statement were found to say about the fields of one layout.

use std::collections::{BTreeMap, BTreeSet};

use super::formula::{Chain, Term};
use super::layout::Layout;
use super::strings::Pattern;

#[derive(Clone, Default)]
pub struct Findings {
    pub rules: Vec<Rule>,
    /// The fields that are strings.
    pub patterns: BTreeMap<usize, Pattern>,
    /// The least and the most digits after the point, for each field that is a decimal.
    pub places: BTreeMap<usize, [Term; 2]>,
    /// The sentences that were not understood in full.
    pub unread: BTreeSet<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// A rule such as `tree(u, v)` is one chain of one term.
    pub alternatives: Vec<Chain>,
    pub source: Source,
    /// It applies to each row of a matrix apart.
    pub is_per_row: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Sentence(usize),
    /// A sentence that may be about something other than the input. The rule is dropped if a sample breaks it.
    Hint(usize),
    /// A safe value for a bound that the statement leaves out, with a remark.
    Default(&'static str),
    /// Only the samples suggest it, for this reason.
    Guess(&'static str),
}

impl Chain {
    pub fn of(terms: impl IntoIterator<Item = Term>, signs: &[char]) -> Self {
        Self { lists: terms.into_iter().map(|term| vec![term]).collect(), signs: signs.to_vec() }
    }

    /// Returns the chain with `by` in each place of `name`.
    pub fn replacing(&self, name: &Term, by: &Term) -> Self {
        fn within(term: &Term, name: &Term, by: &Term) -> Term {
            match term {
                Term::Binary(sign, left, right) => Term::binary(*sign, within(left, name, by), within(right, name, by)),
                Term::Call(function, terms) => {
                    Term::call(function, terms.iter().map(|term| within(term, name, by)).collect::<Vec<_>>())
                }
                _ => if term == name { by } else { term }.clone(),
            }
        }
        let lists = self.lists.iter().map(|list| list.iter().map(|term| within(term, name, by)).collect());
        Self { lists: lists.collect(), signs: self.signs.clone() }
    }

    /// Returns each two terms of which the first is at most the second.
    pub fn orderings(&self) -> Vec<(&Term, &Term)> {
        let mut pairs = Vec::new();
        for (place, sign) in self.signs.iter().enumerate() {
            for left in &self.lists[place] {
                for right in &self.lists[place + 1] {
                    pairs.extend("<≤=∈".contains(*sign).then_some((left, right)));
                    pairs.extend(">≥=∈".contains(*sign).then_some((right, left)));
                }
            }
        }
        pairs
    }
}

impl Rule {
    pub fn new(chain: Chain, source: Source) -> Self {
        Self { alternatives: vec![chain], source, is_per_row: false }
    }

    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.alternatives.iter().flat_map(|chain| chain.lists.iter().flatten()).flat_map(Term::parts)
    }

    pub fn calls(&self, functions: &[&str]) -> bool {
        self.terms().any(|term| matches!(term, Term::Call(function, _) if functions.contains(&&**function)))
    }

    pub fn mentions(&self, field: usize) -> bool {
        self.terms().any(|term| term.field() == Some(field))
    }

    /// Whether it is about many values at once, so that it matters where it stands.
    pub fn is_on_group(&self) -> bool {
        let is_extreme = |term: &Term| matches!(term, Term::Call(name, one) if one.len() == 1 && ["max", "min", "gcd"].contains(&&**name));
        self.alternatives[0].signs.is_empty() && !self.calls(&["prime", "balanced"])
            || self.calls(&["sum", "count", "lines", "frequency", "degree"])
            || self.terms().any(is_extreme)
            || self.alternatives[0].signs == ['∉'] && self.alternatives[0].lists[1][0].field().is_some()
    }

    /// Whether it applies to each test apart.
    pub fn is_in_test(&self, layout: &Layout) -> bool {
        let is_list =
            |field: usize| layout.fields[field].is_in_test && (layout.is_repeated(field) || !self.calls(&["sum"]));
        let has_list =
            self.terms().filter_map(Term::field).any(is_list) || layout.tests.is_some() && self.calls(&["lines"]);
        self.is_on_group() && has_list
    }
}

impl Findings {
    pub fn add(&mut self, chain: Chain, source: &Source) {
        let rule = Rule::new(chain, source.clone());
        if !self.rules.iter().any(|old| old.alternatives == rule.alternatives) {
            self.rules.push(rule);
        }
    }

    /// Adds a rule such as `distinct(a)`.
    pub fn add_call(&mut self, function: &str, arguments: impl Into<Vec<Term>>, source: &Source) {
        self.add(Chain::of([Term::call(function, arguments)], &[]), source);
    }

    pub fn add_for_rows(&mut self, function: &str, argument: Term, source: &Source) {
        let rule = Rule::new(Chain::of([Term::call(function, [argument])], &[]), source.clone());
        self.rules.push(Rule { is_per_row: true, ..rule });
    }

    /// Returns each two terms of which a rule says that the first is at most the second.
    pub fn orderings(&self) -> impl Iterator<Item = (&Term, &Term)> {
        self.rules.iter().flat_map(|rule| &rule.alternatives).flat_map(Chain::orderings)
    }

    /// Drops the `n ≥ 1` of "a positive integer", if a formula says as much.
    pub fn drop_weaker_bounds(&mut self) {
        let rules = self.rules.clone();
        let plain = || rules.iter().filter(|rule| rule.alternatives.len() == 1 && rule.alternatives[0].signs.len() > 1);
        let is_implied = |field: &Term, least: &Term| {
            let mut orderings = plain().flat_map(|rule| rule.alternatives[0].orderings());
            orderings.any(|(lesser, greater)| {
                greater == field && lesser.constant().zip(least.constant()).is_some_and(|(one, other)| one >= other)
            })
        };
        self.rules.retain(|rule| match &rule.alternatives[..] {
            [Chain { lists, signs }] if signs == &['≥'] && lists[0].len() == 1 => {
                !is_implied(&lists[0][0], &lists[1][0])
            }
            _ => true,
        });
    }

    pub fn has_call(&self, functions: &[&str], field: usize) -> bool {
        self.rules.iter().any(|rule| rule.calls(functions) && rule.mentions(field))
    }
}
