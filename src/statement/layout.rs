//! The lines of an input, with what the statement calls each value.

use itertools::Itertools;

use super::formula::Term;
use crate::spec::Int;

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub fields: Vec<Field>,
    pub parts: Vec<Part>,
    /// How the tests end, and the first of the parts that each test has. They run to the end of the input.
    pub tests: Option<(Tests, usize)>,
    /// How many counts were taken from the samples, because the statement does not give them.
    pub vagueness: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tests {
    Counted(Term),
    /// They end with this line, or else with the input.
    Until(Option<String>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Line(Vec<Item>),
    Repeat(Term, Vec<Part>),
    Either(Vec<Vec<Item>>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    Value(usize),
    Array(Vec<usize>, Term),
    Literal(String),
}

#[derive(Clone, Debug, Default)]
pub struct Field {
    /// The name without subscripts. It is empty if the statement gives none.
    pub base: String,
    /// The subscripts that are part of the name, as in `x_1`.
    pub tag: Vec<String>,
    /// The repetitions around the value within its test, the outermost first.
    pub dimensions: Vec<Dimension>,
    /// The length of a string whose characters the statement counts or names.
    pub length: Option<Term>,
    pub is_in_test: bool,
    /// The first field of the same line.
    pub line: usize,
    /// The clause of the prose that brought it in.
    pub clause: usize,
    /// The literal that starts its line, if that is one of several kinds.
    pub kind: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dimension {
    pub count: Term,
    /// The statement's subscript for the first repetition.
    pub first: Int,
}

impl Dimension {
    pub fn of(count: Term) -> Self {
        Self { count, first: 1 }
    }
}

impl Item {
    pub fn fields(&self) -> &[usize] {
        match self {
            Self::Value(field) => std::slice::from_ref(field),
            Self::Array(fields, _) => fields,
            Self::Literal(_) => &[],
        }
    }
}

impl Layout {
    pub fn declare(&mut self, field: Field) -> usize {
        self.fields.push(Field { is_in_test: self.tests.is_some(), ..field });
        self.fields.len() - 1
    }

    pub fn ids(&self) -> std::ops::Range<usize> {
        0..self.fields.len()
    }

    pub fn is_repeated(&self, field: usize) -> bool {
        !self.fields[field].dimensions.is_empty()
    }

    /// Whether the field says how often something is repeated.
    pub fn is_count(&self, field: usize) -> bool {
        let counts = self.fields.iter().flat_map(|own| own.dimensions.iter().map(|one| &one.count).chain(&own.length));
        let of_tests = if let Some((Tests::Counted(count), _)) = &self.tests { Some(count) } else { None };
        counts.chain(of_tests).any(|count| count.fields().contains(&field))
    }

    /// Returns the kinds of line of each `either`.
    pub fn kinds(&self) -> Vec<String> {
        let bodies = self.parts.iter().flat_map(|part| if let Part::Repeat(_, body) = part { &body[..] } else { &[] });
        let lines = bodies.flat_map(|part| if let Part::Either(lines) = part { &lines[..] } else { &[] });
        lines
            .filter_map(|line| if let Item::Literal(kind) = line.first()? { Some(kind.clone()) } else { None })
            .collect()
    }

    /// Returns the name of each field in the spec.
    pub fn names(&self) -> Vec<String> {
        const RESERVED: &str = "and or in is are not mod times matches min max abs gcd len sum count index if until \
                                either else const version lines before tree path";
        let mut names: Vec<String> = Vec::new();
        for field in &self.fields {
            let own = format!("{}{}", field.base, field.tag.concat());
            let own = String::from_iter(own.chars().filter(char::is_ascii_alphanumeric));
            let is_free = |name: &String| {
                let is_taken = |other: &String| other == name || own.is_empty() && other.eq_ignore_ascii_case(name);
                !names.iter().any(is_taken) && !RESERVED.split_whitespace().contains(&&*name.to_lowercase())
            };
            let is_unused = |name: &String| !self.fields.iter().any(|other| other.base.eq_ignore_ascii_case(name));
            let letters = "abcdefghxyzuvw".chars().map(String::from).filter(|name| own.is_empty() && is_unused(name));
            let stem = if own.is_empty() { "a" } else { &own };
            let gap = if stem.ends_with(char::is_numeric) { "v" } else { "" };
            let numbered = (2..).map(|number| format!("{stem}{gap}{number}"));
            names.extend(letters.chain([own.clone()]).chain(numbered).find(|name| !name.is_empty() && is_free(name)));
        }
        names
    }
}
