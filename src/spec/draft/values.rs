//! What each name of a guessed layout is, and the values that it has been seen to take.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::layout::{Count, Part, Var, var_count};
use super::search::visible;
use crate::spec::bounds::Interval;
use crate::spec::expr::Int;
use crate::spec::read::parse_number;

const MOST_PLACES: usize = 15;
const MOST_CHOICES: usize = 6;

#[derive(Clone, PartialEq)]
pub enum Kind {
    /// With the least and the most places.
    Number(u32, u32),
    /// With the name that gives its length.
    Word(BTreeSet<u8>, Option<Var>),
    Choice(BTreeSet<String>),
}

#[derive(Clone)]
pub struct Value {
    pub name: String,
    pub kind: Kind,
    /// Of a string's length.
    pub seen: Interval,
    /// Whether the validator has refused what lies below, and above.
    pub is_confirmed: [bool; 2],
    /// It may have refused those for another reason.
    pub is_doubtful: bool,
    pub is_count: bool,
    /// The part that reads it.
    pub part: usize,
    pub is_in_array: bool,
    /// The blocks around it.
    pub depth: usize,
    /// The earlier names that its rules may use, and how many of the last of those are on its line.
    pub visible: Vec<Var>,
    pub neighbours: usize,
}

impl Value {
    pub fn is_repeated(&self) -> bool {
        self.is_in_array || self.depth > 0
    }

    pub fn is_integer(&self) -> bool {
        self.kind == Kind::Number(0, 0)
    }

    /// Takes in a token of a valid input.
    pub fn observe(&mut self, token: &str) {
        let number = match &mut self.kind {
            Kind::Number(_, most) => parse_number(token.as_bytes(), &(0..=*most)),
            Kind::Word(letters, _) => Some(token.len() as Int).inspect(|_| letters.extend(token.bytes())),
            Kind::Choice(_) => None,
        };
        self.seen = number.map_or(self.seen, |number| self.seen.hull(Interval::point(number)));
    }

    /// With all of its places, which every bound may have.
    pub fn spelled(&self, units: Int) -> String {
        let Kind::Number(_, places @ 1..) = self.kind else { return units.to_string() };
        let (one, places) = (Int::pow(10, places), places as usize);
        format!("{}{}.{:0places$}", if units < 0 { "-" } else { "" }, units.abs() / one, units.abs() % one)
    }
}

/// `samples` hold the tokens of each name in the order of the input. `None` if some name fits no kind.
pub fn of(parts: &[Part], samples: &[Vec<(Var, &str)>]) -> Option<Vec<Value>> {
    let mut values: Vec<Value> = Vec::with_capacity(var_count(parts));
    for (part, lines) in parts
        .iter()
        .enumerate()
        .filter_map(|(at, part)| if let Part::Lines(lines) = part { Some((at, lines)) } else { None })
    {
        let (before, depth) = visible(&parts[..part]);
        for (line, var) in lines.iter().flat_map(|line| line.vars().map(move |var| (line, var))) {
            let visible = before.iter().copied().chain(line.first..var).collect_vec();
            let kind = kind_of(var, &visible, samples)?;
            let (is_in_array, neighbours, name) = (var >= line.first + line.scalars, var - line.first, String::new());
            let (seen, is_confirmed) = (Interval::NONE, [false; 2]);
            values.push(Value {
                name,
                kind,
                seen,
                is_confirmed,
                is_count: false,
                is_doubtful: false,
                part,
                is_in_array,
                depth,
                visible,
                neighbours,
            });
        }
    }
    samples.iter().flatten().for_each(|&(var, token)| values[var].observe(token));
    let lengths = values
        .iter()
        .filter_map(|value| if let Kind::Word(_, length) = value.kind { length } else { None })
        .collect_vec();
    for count in parts.iter().flat_map(Part::counts).flat_map(Count::vars).chain(lengths) {
        values[count].is_integer().then(|| values[count].is_count = true)?;
    }
    give_names(parts, &mut values);
    Some(values)
}

fn kind_of(var: Var, visible: &[Var], samples: &[Vec<(Var, &str)>]) -> Option<Kind> {
    let tokens = samples.iter().flatten().filter(|(own, _)| *own == var).map(|&(_, token)| token).collect_vec();
    let longest = tokens.iter().map(|token| token.len()).max()?;
    let gives_length = |&count: &Var| {
        samples.iter().all(|sample| {
            let mut length: Option<usize> = None;
            sample.iter().all(|&(own, token)| {
                length = if own == count { token.parse().ok() } else { length };
                own != var || length == Some(token.len())
            })
        })
    };
    let length = visible.iter().rev().copied().find(gives_length).filter(|_| longest > 1);
    let places = tokens
        .iter()
        .map(|token| token.split_once('.').map_or(0, |(_, fraction)| fraction.len().min(MOST_PLACES) as u32));
    let (least, most) = places.minmax().into_option()?;
    let are_numbers = tokens
        .iter()
        .all(|token| parse_number(token.as_bytes(), &(0..=most)).is_some() && token.len() <= 20 + most as usize);
    let (distinct, are_printable) = (
        tokens.iter().unique().count(),
        tokens.iter().flat_map(|token| token.bytes()).all(|byte| byte.is_ascii_graphic()),
    );
    let is_choice = distinct <= MOST_CHOICES
        && tokens.len() >= 2 * distinct
        && longest > 1
        && tokens.iter().all(|token| token.bytes().all(|byte| byte.is_ascii_alphabetic()));
    match length {
        _ if are_numbers && (length.is_none() || longest < 3 || most > 0) => {
            Some(Kind::Number(if least == most { least } else { 0 }, most))
        }
        None if is_choice => Some(Kind::Choice(tokens.into_iter().map(str::to_owned).collect())),
        _ => are_printable.then(|| Kind::Word(BTreeSet::new(), length)),
    }
}

fn give_names(parts: &[Part], values: &mut [Value]) {
    let counts_tests = |var: Var| {
        let opens_tests = |pair: &[Part]| pair[0] == Part::Times(Count::Linear(var, 1, 0)) && pair[2] != Part::Close;
        var == 0
            && matches!(&parts[0], Part::Lines(lines) if lines[0].vars().len() == 1)
            && parts.windows(3).nth(1).is_some_and(opens_tests)
    };
    let mut taken: BTreeSet<String> = BTreeSet::new();
    for (var, value) in values.iter_mut().enumerate() {
        let letters = match value.kind {
            _ if counts_tests(var) => "t",
            _ if value.is_count => "nmqr",
            Kind::Word(..) | Kind::Choice(_) => "sw",
            _ if value.is_in_array => "abcd",
            _ if value.depth > 0 && value.visible.len() > value.neighbours && !value.is_count => "uvwxyz",
            _ => "kxyzpd",
        };
        let numbered = (2..).map(|number| format!("{}{number}", &letters[..1]));
        value.name = letters
            .chars()
            .map(String::from)
            .chain(numbered)
            .find(|name| taken.insert(name.clone()))
            .unwrap_or_default();
    }
}
