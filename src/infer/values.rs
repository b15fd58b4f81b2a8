//! Works out the kind of each name of a guessed layout, and records the values that it has been seen to take.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::layout::{Count, Part, Var, var_count};
use super::search::visible;
use crate::spec::{Int, Interval, parse_number};

pub const MAX_PLACES: usize = 15;
const MAX_CHOICES: usize = 6;

#[derive(Clone, PartialEq)]
pub enum Kind {
    /// The fields are the least and the greatest number of decimal places.
    Number(u32, u32),
    /// The fields are the letters seen, and the string's length if an earlier name gives that.
    Word(BTreeSet<u8>, Option<Count>),
    Choice(BTreeSet<String>),
}

#[derive(Clone)]
pub struct Value {
    pub name: String,
    pub kind: Kind,
    /// This is the range of the values seen so far, or of the lengths for a string.
    pub seen: Interval,
    /// This tells whether the validator has rejected values below the range, and values above it.
    pub is_confirmed: [bool; 2],
    /// If this is true, those rejections may have had another cause, so the bounds stay marked as guesses.
    pub is_doubtful: bool,
    pub is_count: bool,
    /// This is the index of the part of the layout that reads the name.
    pub part: usize,
    pub is_in_array: bool,
    /// This is the number of blocks around the name.
    pub depth: usize,
    /// The name's rules may use these earlier names. The last `neighbours` of them are on the same line.
    pub visible: Vec<Var>,
    pub neighbours: usize,
}

impl Value {
    pub fn is_repeated(&self) -> bool {
        self.is_in_array || self.depth > 0
    }

    /// Returns whether its line is the only one in a `times:` block.
    pub fn fills_block(&self, parts: &[Part]) -> bool {
        parts.get(self.part + 1) == Some(&Part::Close) && matches!(parts[self.part - 1], Part::Times(_))
    }

    pub fn is_integer(&self) -> bool {
        self.kind == Kind::Number(0, 0)
    }

    /// Returns the integer part of a scaled value.
    pub fn whole(&self, units: Int) -> Int {
        if let Kind::Number(_, places) = self.kind { units / Int::pow(10, places) } else { units }
    }

    /// Widens the range and the set of letters to cover a token of a valid input.
    pub fn observe(&mut self, token: &str) {
        let number = match &mut self.kind {
            Kind::Number(_, most) => parse_number(token.as_bytes(), &(0..=*most)),
            Kind::Word(letters, _) => Some(token.len() as Int).inspect(|_| letters.extend(token.bytes())),
            Kind::Choice(_) => None,
        };
        self.seen = number.map_or(self.seen, |number| self.seen.hull(Interval::point(number)));
    }

    /// Formats a scaled value with all of its decimal places.
    pub fn spelled(&self, units: Int) -> String {
        let Kind::Number(_, places @ 1..) = self.kind else { return units.to_string() };
        let (one, places) = (Int::pow(10, places), places as usize);
        format!("{}{}.{:0places$}", if units < 0 { "-" } else { "" }, units.abs() / one, units.abs() % one)
    }
}

/// Builds a `Value` for each name from the labelled tokens of the samples. Returns `None` if some name fits no kind.
pub fn of(parts: &[Part], samples: &[Vec<(Var, &str)>], given: usize) -> Option<Vec<Value>> {
    let mut values: Vec<Value> = Vec::with_capacity(var_count(parts));
    for (part, own) in parts.iter().enumerate() {
        let Part::Lines(lines) = own else { continue };
        let (before, depth) = visible(&parts[..part]);
        for (line, var) in lines.iter().flat_map(|line| line.vars().map(move |var| (line, var))) {
            let visible = before.iter().copied().chain(line.first..var).collect_vec();
            let kind = kind_of(var, &visible, samples, given)?;
            values.push(Value {
                name: String::new(),
                kind,
                seen: Interval::NONE,
                is_confirmed: [false; 2],
                is_count: false,
                is_doubtful: false,
                part,
                is_in_array: var >= line.first + line.scalars,
                depth,
                visible,
                neighbours: var - line.first,
            });
        }
    }
    samples.iter().flatten().for_each(|&(var, token)| values[var].observe(token));
    let length = |value: &Value| if let Kind::Word(_, length) = value.kind { length } else { None };
    let lengths = values.iter().filter_map(length).collect_vec();
    for count in parts.iter().flat_map(Part::counts).chain(lengths).flat_map(Count::vars) {
        if !values[count].is_integer() {
            return None;
        }
        values[count].is_count = true;
    }
    give_names(parts, &mut values);
    Some(values)
}

fn kind_of(var: Var, visible: &[Var], samples: &[Vec<(Var, &str)>], given: usize) -> Option<Kind> {
    let tokens = samples.iter().flatten().filter(|(own, _)| *own == var).map(|&(_, token)| token).collect_vec();
    let longest = tokens.iter().map(|token| token.len()).max()?;
    let gives_length = |count: &Count| {
        samples.iter().all(|sample| {
            let mut values: Vec<Option<i64>> = vec![None; var];
            sample.iter().all(|&(own, token)| {
                if own < var {
                    values[own] = token.parse().ok();
                }
                own != var || count.value(&values) == Some(token.len())
            })
        })
    };
    // If all the strings have the same length, too many formulas would fit it, so only a plain name is tried.
    let forms = [(1, 0), (1, -1), (1, 1), (2, 0), (2, -1)];
    let forms = &forms[..if tokens.iter().map(|token| token.len()).all_equal() { 1 } else { forms.len() }];
    let pairs = forms.iter().cartesian_product(visible.iter().rev());
    let mut lengths = pairs.map(|(&(times, plus), &count)| Count::Linear(count, times, plus));
    let length = if longest > 1 { lengths.find(gives_length) } else { None };
    let places = |token: &&str| token.split_once('.').map_or(0, |(_, fraction)| fraction.len().min(MAX_PLACES) as u32);
    let (least, most) = tokens.iter().map(places).minmax().into_option()?;
    let is_number = |token: &str| parse_number(token.as_bytes(), &(0..=most)).is_some();
    let are_numbers = tokens.iter().all(|token| is_number(token) && token.len() <= 20 + most as usize);
    let distinct = tokens.iter().unique().count();
    let are_printable = tokens.iter().flat_map(|token| token.bytes()).all(|byte| (b' '..=b'~').contains(&byte));
    let in_given = samples[..given].iter().flatten().filter(|(own, _)| *own == var).collect_vec();
    let is_choice = distinct <= MAX_CHOICES
        && in_given.len() >= 2 * distinct
        && in_given.iter().unique().count() == distinct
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
        let mut names = letters.chars().map(String::from).chain(numbered);
        value.name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
    }
}
