//! Reads samples by a layout, which tests the layout and gives the values of each field.

use itertools::Itertools;

use super::formula::Term;
use super::layout::{Item, Layout, Part, Tests};

/// The tokens of each line of a sample.
pub type Lines<'a> = Vec<Vec<&'a str>>;

#[derive(Default)]
pub struct Columns<'a> {
    /// For each test of each sample, the values of each field.
    pub tests: Vec<Vec<Vec<&'a str>>>,
    /// The samples with single spaces, and with the empty lines that they may have lost.
    pub texts: Vec<String>,
}

pub fn lines(sample: &str) -> Lines<'_> {
    sample.trim_end().lines().map(|line| line.split_whitespace().collect()).collect()
}

/// Whether the layout reads the start of each sample, up to the end of its first test.
pub fn starts_all(layout: &Layout, samples: &[Lines<'_>]) -> bool {
    samples.iter().all(|sample| Reader::new(layout, sample).parts(&layout.parts).is_some())
}

impl<'a> Columns<'a> {
    pub fn read(layout: &Layout, samples: &[Lines<'a>]) -> Option<Self> {
        let mut columns = Self::default();
        let (tests, start) = layout.tests.clone().unwrap_or((Tests::Counted(Term::Number(1)), layout.parts.len()));
        for sample in samples {
            let mut reader = Reader::new(layout, sample);
            reader.parts(&layout.parts[..start])?;
            let head = reader.values.clone();
            let (count, closing) = match &tests {
                Tests::Counted(count) => (Some(reader.count(count).filter(|&count| count <= sample.len())?), None),
                Tests::Until(closing) => (None, closing.as_ref()),
            };
            for _ in 0..count.unwrap_or(sample.len()) {
                if count.is_none() && reader.rest.len() <= usize::from(closing.is_some()) {
                    break;
                }
                reader.parts(&layout.parts[start..])?;
                columns.tests.push(reader.values.clone());
                reader.values.iter_mut().zip(&head).for_each(|(values, first)| values.truncate(first.len()));
            }
            if let Some(closing) = closing {
                reader.line(&closing.split(' ').map(|token| Item::Literal(token.to_owned())).collect_vec())?;
            }
            reader.rest.is_empty().then(|| columns.texts.push(reader.text))?;
        }
        Some(columns)
    }

    pub fn values(&self, field: usize) -> impl Iterator<Item = &'a str> {
        self.tests.iter().flat_map(move |test| test[field].iter().copied())
    }

    /// Whether some value is no number.
    pub fn has_text(&self, field: usize) -> bool {
        self.values(field).any(|value| !regex!(r"^-?(0|[1-9][0-9]{0,35})(\.[0-9]+)?$").is_match(value))
    }

    /// Returns the most digits that a value has after its point.
    pub fn places(&self, field: usize) -> usize {
        self.values(field).filter_map(|value| Some(value.split_once('.')?.1.len())).max().unwrap_or(0)
    }
}

struct Reader<'a, 'b> {
    layout: &'b Layout,
    rest: &'b [Vec<&'a str>],
    values: Vec<Vec<&'a str>>,
    row: usize,
    text: String,
}

impl<'a, 'b> Reader<'a, 'b> {
    fn new(layout: &'b Layout, rest: &'b [Vec<&'a str>]) -> Self {
        Self { layout, rest, values: vec![Vec::new(); layout.fields.len()], row: 0, text: String::new() }
    }

    fn count(&self, count: &Term) -> Option<usize> {
        let known = |term: &Term| match term {
            Term::Field(field) => self.values[*field].last()?.parse().ok(),
            Term::Call(function, _) if function == "index" => self.row.try_into().ok(),
            _ => None,
        };
        count.value(&known)?.try_into().ok()
    }

    fn parts(&mut self, parts: &[Part]) -> Option<()> {
        parts.iter().try_for_each(|part| match part {
            Part::Line(items) => self.line(items),
            Part::Repeat(count, body) => (1..=self.count(count).filter(|&count| count <= self.rest.len() + 1)?)
                .try_for_each(|row| {
                    self.row = row;
                    self.parts(body)
                }),
            Part::Either(lines) => {
                let first = Item::Literal((*self.rest.first()?.first()?).to_owned());
                self.line(lines.iter().find(|line| line.first() == Some(&first))?)
            }
        })
    }

    fn line(&mut self, items: &[Item]) -> Option<()> {
        let line = self.rest.first().map_or(&[][..], Vec::as_slice);
        let mut tokens = line.iter().copied();
        for item in items {
            let count = match item {
                Item::Literal(literal) => tokens.next().filter(|token| token == literal).map(|_| 0)?,
                Item::Value(_) => 1,
                Item::Array(_, count) => self.count(count).filter(|&count| count <= line.len())?,
            };
            for &field in item.fields().iter().cycle().take(count * item.fields().len()) {
                let token = tokens.next()?;
                let length = self.layout.fields[field].length.as_ref();
                length
                    .is_none_or(|length| self.count(length) == Some(token.len()))
                    .then(|| self.values[field].push(token))?;
            }
        }
        // An empty array at the end of a sample has lost its line.
        tokens.next().is_none().then(|| self.text += &(line.iter().join(" ") + "\n"))?;
        self.rest = self.rest.get(1..).unwrap_or_default();
        Some(())
    }
}
