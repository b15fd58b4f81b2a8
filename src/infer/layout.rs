//! Defines a candidate layout as a flat list of parts, and reads samples with it.

use crate::spec::spelled_exactly;

/// Names are numbered in the order in which the layout introduces them.
pub type Var = usize;

#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    /// The count is the name times the first number, plus the second number.
    Linear(Var, i64, i64),
    Product(Var, Var),
    Sum(Var, Var),
    PowerOfTwo(Var),
    Fixed(i64),
}

#[derive(Clone, Default, PartialEq)]
pub struct Line {
    /// If the line is an alternative, it starts with this literal.
    pub key: Option<String>,
    /// This is the line's first name. Its other names have the numbers that follow.
    pub first: Var,
    pub scalars: usize,
    /// If the line ends in an array, this holds its count and the number of tokens in each element.
    pub array: Option<(Count, usize)>,
    /// If this is true, a single name takes the whole line, including its spaces.
    pub is_text: bool,
}

#[derive(Clone, PartialEq)]
pub enum Part {
    /// This is a single line, or the alternatives of an `either` if there are several.
    Lines(Vec<Line>),
    Times(Count),
    Until(Option<String>),
    Close,
}

pub struct Row<'a> {
    pub text: &'a str,
    pub tokens: Vec<&'a str>,
}

pub type Sample<'a> = Vec<Row<'a>>;

/// Reads one sample with a layout that may still be incomplete.
pub struct Walk<'a> {
    pub sample: &'a Sample<'a>,
    pub line: usize,
    /// This holds the latest value of each name, if that was an integer.
    pub values: Vec<Option<i64>>,
    /// If this is set, it collects each token that is read, with its name.
    pub tokens: Option<Vec<(Var, &'a str)>>,
    /// This counts the lines that were tried, which is charged to the budget of the search.
    pub work: usize,
}

#[derive(PartialEq)]
pub enum Halt {
    Mismatch,
    /// The layout is incomplete, and ended during the first repetition of a block that is still open.
    AtItsEnd,
    /// A block that is still open has no repetition in this sample, so the sample says nothing about its contents.
    PassedOver,
}

pub fn sample(text: &str) -> Sample<'_> {
    text.lines().map(|text| Row { text, tokens: text.split_ascii_whitespace().collect() }).collect()
}

impl Row<'_> {
    pub fn has_words(&self) -> bool {
        self.text.bytes().any(|byte| !byte.is_ascii_digit() && !b" -.".contains(&byte))
    }
}

pub fn var_count(parts: &[Part]) -> usize {
    let last = parts.iter().rev().find_map(|part| if let Part::Lines(lines) = part { lines.last() } else { None });
    last.map_or(0, |line| line.vars().end)
}

impl Count {
    pub fn value(self, values: &[Option<i64>]) -> Option<usize> {
        let value = |var: Var| values.get(var).copied().flatten();
        let count = match self {
            Self::Linear(var, times, plus) => value(var)?.checked_mul(times)?.checked_add(plus)?,
            Self::Product(a, b) => value(a)?.checked_mul(value(b)?)?,
            Self::Sum(a, b) => value(a)?.checked_add(value(b)?)?,
            Self::PowerOfTwo(var) => 2_i64.checked_pow(value(var)?.try_into().ok()?)?,
            Self::Fixed(count) => count,
        };
        count.try_into().ok()
    }

    pub fn vars(self) -> Vec<Var> {
        match self {
            Self::Linear(var, ..) | Self::PowerOfTwo(var) => vec![var],
            Self::Product(a, b) | Self::Sum(a, b) => vec![a, b],
            Self::Fixed(_) => Vec::new(),
        }
    }

    pub fn spelled(self, name: impl Fn(Var) -> String) -> String {
        match self {
            Self::Linear(var, 1, 0) => name(var),
            Self::Linear(var, 1, plus) => format!("{}{plus:+}", name(var)),
            Self::Linear(var, times, 0) => format!("{times}*{}", name(var)),
            Self::Linear(var, times, plus) => format!("{times}*{}{plus:+}", name(var)),
            Self::Product(a, b) => format!("{}*{}", name(a), name(b)),
            Self::Sum(a, b) => format!("{}+{}", name(a), name(b)),
            Self::PowerOfTwo(var) => format!("2^{}", name(var)),
            Self::Fixed(count) => spelled_exactly(count.into()),
        }
    }
}

impl Line {
    pub fn vars(&self) -> std::ops::Range<Var> {
        self.first..self.first + self.scalars + self.array.map_or(0, |(_, width)| width)
    }
}

impl Part {
    pub fn counts(&self) -> Vec<Count> {
        match self {
            Self::Lines(lines) => lines.iter().filter_map(|line| Some(line.array?.0)).collect(),
            Self::Times(count) => vec![*count],
            _ => Vec::new(),
        }
    }
}

impl<'a> Walk<'a> {
    pub fn new(parts: &[Part], sample: &'a Sample<'a>) -> Self {
        Self { sample, line: 0, values: vec![None; var_count(parts)], tokens: None, work: 0 }
    }

    /// Returns every token of the sample with its name, or `None` if the layout does not read the whole sample.
    pub fn tokens(parts: &[Part], sample: &'a Sample<'a>) -> Option<Vec<(Var, &'a str)>> {
        let mut walk = Self { tokens: Some(Vec::new()), ..Self::new(parts, sample) };
        walk.follow(parts).ok().filter(|()| walk.line == sample.len()).and(walk.tokens)
    }

    pub fn follow(&mut self, mut parts: &[Part]) -> Result<(), Halt> {
        while let Some((part, rest)) = parts.split_first() {
            parts = rest;
            if let Part::Lines(lines) = part {
                lines.iter().find_map(|line| self.read(line)).ok_or(Halt::Mismatch)?;
                continue;
            }
            let mut depth = 1;
            let end = rest.iter().position(|part| {
                depth += i32::from(matches!(part, Part::Times(_) | Part::Until(_))) - i32::from(*part == Part::Close);
                depth == 0
            });
            let count = match part {
                Part::Times(count) => count.value(&self.values).filter(|&count| count <= self.sample.len() - self.line),
                _ => Some(self.sample.len()),
            };
            let (body, mut left) = (&rest[..end.unwrap_or(rest.len())], count.ok_or(Halt::Mismatch)?);
            while left > 0 && !self.is_closed(part) {
                self.work += 1;
                self.follow(body)?;
                left -= end.map(|_| 1).ok_or(Halt::AtItsEnd)?;
            }
            self.line += usize::from(matches!(part, Part::Until(Some(_))) && self.is_closed(part));
            parts = &rest[end.ok_or(Halt::PassedOver)? + 1..];
        }
        Ok(())
    }

    fn is_closed(&self, opening: &Part) -> bool {
        match (opening, self.sample.get(self.line)) {
            (Part::Until(None), next) => next.is_none(),
            (Part::Until(Some(closing)), Some(next)) => closing == next.text,
            _ => false,
        }
    }

    fn read(&mut self, line: &Line) -> Option<()> {
        self.work += 1;
        let row = self.sample.get(self.line).filter(|row| !line.is_text || row.has_words())?;
        let mut tokens = if line.is_text { std::slice::from_ref(&row.text) } else { &row.tokens[..] };
        if let Some(key) = &line.key {
            tokens = tokens.split_first().filter(|(first, _)| *first == key)?.1;
        }
        let (scalars, elements) = tokens.split_at_checked(line.scalars)?;
        scalars.iter().zip(line.first..).for_each(|(token, var)| self.values[var] = token.parse().ok());
        let length = line.array.map_or(Some(0), |(count, width)| count.value(&self.values)?.checked_mul(width))?;
        if length != elements.len() {
            return None;
        }
        self.line += 1;
        if let Some(all) = &mut self.tokens {
            let vars = line.vars().take(line.scalars).chain(line.vars().skip(line.scalars).cycle());
            all.extend(vars.zip(tokens.iter().copied()));
        }
        Some(())
    }
}
