//! Turns the names in a formula into fields, as seen from one place in the statement.

use itertools::Itertools;

use super::findings::Findings;
use super::formula::Term;
use super::layout::Layout;
use super::lookup::Match;

#[derive(Clone)]
pub struct Scope<'a> {
    pub layout: &'a Layout,
    /// The clause of the prose that is being read. The constraints are in none.
    pub clause: Option<usize>,
    /// The kinds of query that the sentence is about, if it says so.
    pub kinds: Vec<String>,
    /// What `it` stands for in a fact.
    pub subject: Vec<Match>,
    /// Sums run over all tests.
    pub is_overall: bool,
    /// The letters that the sentence uses as subscripts.
    pub indices: Vec<String>,
}

/// One way to read a formula whose names have several fields each.
pub struct Instance<'a> {
    pub scope: &'a Scope<'a>,
    pub findings: &'a Findings,
    /// Picks one of the fields of each such name.
    pub key: Option<String>,
    /// The names of the formula, which say whose position a bare `i` is.
    pub names: &'a [&'a Term],
}

impl Scope<'_> {
    pub fn matches(&self, name: &Term) -> Vec<Match> {
        if name.bare() == Some("it") {
            return self.subject.clone();
        }
        let field = |found: &Match| &self.layout.fields[found.field];
        let mut all = self.layout.matches(name);
        if all.iter().any(|found| field(found).kind.as_ref().is_some_and(|kind| self.kinds.contains(kind))) {
            all.retain(|found| field(found).kind.as_ref().is_some_and(|kind| self.kinds.contains(kind)));
        }
        // A name that is used again means its latest use.
        let distance =
            |found: &Match| self.clause.map(|own| (field(found).clause > own, own.abs_diff(field(found).clause)));
        let is_shadowed = |found: &Match| {
            all.iter().any(|other| field(other).tag == field(found).tag && distance(other) < distance(found))
        };
        all.iter().filter(|found| !is_shadowed(found)).cloned().collect()
    }

    /// Returns what tells this match from the others of its name, if anything needs to.
    pub fn key(&self, found: &Match, all: &[Match]) -> Option<String> {
        let field = &self.layout.fields[found.field];
        let has_twin = all.iter().any(|other| other != found && self.layout.fields[other.field].tag == field.tag);
        if field.kind.is_some() || has_twin {
            Some(format!("line {}", field.line))
        } else {
            (all.len() > 1).then(|| field.tag.join(","))
        }
    }

    pub fn keys(&self, names: &[&Term]) -> Vec<Option<String>> {
        let keys = names
            .iter()
            .map(|name| self.matches(name))
            .flat_map(|all| all.iter().filter_map(|found| self.key(found, &all)).collect_vec());
        keys.unique().map(Some).pad_using(1, |_| None).collect()
    }
}

/// Returns the `i` and the 1 of `i + 1`.
fn shifted(position: &Term) -> Option<(&str, i128)> {
    match position {
        Term::Binary(sign @ ('+' | '-'), index, step) => {
            Some((index.bare()?, step.constant()? * if *sign == '+' { 1 } else { -1 }))
        }
        _ => Some((position.bare()?, 0)),
    }
}

impl Instance<'_> {
    pub fn pick(&self, name: &Term) -> Option<Match> {
        let all = self.scope.matches(name);
        all.iter().find(|found| self.scope.key(found, &all).is_none_or(|key| Some(key) == self.key)).cloned()
    }

    /// Whether the term has a name whose fields are all for other instances.
    pub fn lacks(&self, term: &Term) -> bool {
        term.parts()
            .into_iter()
            .any(|part| part.field().is_none() && !self.scope.matches(part).is_empty() && self.pick(part).is_none())
    }

    pub fn is_text(&self, term: &Term) -> bool {
        term.field().is_some_and(|field| self.findings.patterns.contains_key(&field))
    }

    pub fn resolve(&self, term: &Term) -> Option<Term> {
        let all = |terms: &[Term]| terms.iter().map(|term| self.resolve(term)).collect::<Option<Vec<_>>>();
        match term {
            Term::Number(_) | Term::Decimal(_) | Term::Text(_) | Term::Field(_) => Some(term.clone()),
            Term::Binary(sign, left, right) => Some(Term::binary(*sign, self.resolve(left)?, self.resolve(right)?)),
            Term::List(terms) => all(terms).map(Term::List),
            Term::Call(function, arguments) => self.call(function, all(arguments)?),
            Term::Dots => None,
            Term::Name(..) | Term::Sequence(_) => match (self.index(term), self.pick(term)) {
                (Some(index), _) => Some(index),
                (_, Some(found)) => self.value(&found),
                _ => self.resolve(&self.scope.layout.respelled(term)?),
            },
        }
    }

    /// Reads the bare `i` of `p_i < i`.
    fn index(&self, term: &Term) -> Option<Term> {
        let layout = self.scope.layout;
        let mut matches = self.names.iter().filter(|_| layout.is_index(term)).filter_map(|name| self.pick(name));
        let Match { field, positions } = matches.find(|found| found.positions.contains(term))?;
        let (place, dimensions) = (positions.iter().position(|own| own == term)?, &layout.fields[field].dimensions);
        let level = (place + 1 < dimensions.len()).then_some(Term::Number(2));
        Some(
            Term::call("index", [Term::Field(field)].into_iter().chain(level).collect_vec())
                .plus(dimensions.get(place)?.first - 1),
        )
    }

    pub fn value(&self, Match { field, positions }: &Match) -> Option<Term> {
        let (layout, whole) = (self.scope.layout, Term::Field(*field));
        let dimensions = &layout.fields[*field].dimensions;
        let is_character = self.is_text(&whole) && positions.len() > dimensions.len();
        let steps = |position: &Term| {
            shifted(position).filter(|(index, _)| layout.is_index(&Term::name(index))).map(|(_, step)| step)
        };
        if let [row, column] = &positions[..]
            && row == column
            && layout.is_index(row)
        {
            return Some(Term::call("at", [whole, Term::name("i"), Term::name("i")]));
        } else if positions.iter().all(|position| layout.is_index(position)) && !self.has_next() {
            return Some(if is_character { Term::call("character", [whole]) } else { whole });
        } else if let [outer @ .., position] = &positions[..]
            && positions.len() == dimensions.len()
            && outer.iter().all(|row| layout.is_index(row))
            && let Some(step) = steps(position)
        {
            return match step - i128::from(self.has_next()) {
                0 => Some(whole),
                -1 => Some(Term::call("previous", [whole])),
                _ => None,
            };
        } else if positions.is_empty() {
            return Some(whole);
        }
        let firsts = dimensions.iter().map(|dimension| dimension.first).chain(is_character.then_some(1)).collect_vec();
        let places =
            positions.iter().zip(&firsts).map(|(position, first)| Some(self.concrete(position)?.plus(1 - first)));
        let places = [Some(whole)].into_iter().chain(places).collect::<Option<Vec<_>>>()?;
        (positions.len() == firsts.len()).then(|| Term::call("at", places))
    }

    fn concrete(&self, position: &Term) -> Option<Term> {
        let has_index =
            position.parts().into_iter().any(|part| self.scope.layout.is_index(part) && self.pick(part).is_none());
        if has_index { None } else { self.resolve(position) }
    }

    /// Whether the formula has an `a_{i+1}`, beside which `a_i` is the value before.
    fn has_next(&self) -> bool {
        let subscripts =
            self.names.iter().flat_map(|name| if let Term::Name(_, subscripts) = name { &subscripts[..] } else { &[] });
        subscripts.filter_map(shifted).any(|(index, step)| step == 1 && self.scope.layout.is_index(&Term::name(index)))
    }

    fn call(&self, function: &str, mut arguments: Vec<Term>) -> Option<Term> {
        if let [Term::Call(inner, string), ..] = &arguments[..]
            && inner == "character"
        {
            arguments[0] = string[0].clone();
        }
        match (function, &arguments[..]) {
            ("abs" | "len", [string]) if self.is_text(string) => Some(Term::call("len", arguments)),
            ("ceil", [Term::Binary('/', above, below)]) => {
                let rounded = Term::binary('+', (**above).clone(), (**below).clone()).plus(-1);
                Some(Term::call("floor", [Term::binary('/', rounded, (**below).clone())]))
            }
            ("sum", [_]) if self.scope.is_overall => Some(Term::call("total", arguments)),
            ("min" | "max", [Term::List(terms)]) => Some(Term::call(function, terms.clone())),
            ("count", [string, Term::Number(digit @ 0..=9)]) if self.is_text(string) => {
                Some(Term::call(function, [string.clone(), Term::Text(digit.to_string())]))
            }
            ("lines", [Term::Text(kind)]) => Some(Term::call(function, [super::spelling::literal(kind)])),
            ("abs" | "floor" | "sum" | "total" | "frequency" | "lines" | "gcd", [_])
            | ("count" | "gcd" | "range", [_, _])
            | ("min" | "max", _) => Some(Term::call(function, arguments)),
            _ => None,
        }
    }
}
