//! Reads the layout from a picture of the input, such as AtCoder gives: `A_1 … A_N`, with `⋮` between repeated lines.

use itertools::Itertools;

use super::document::Block;
use super::formula::{self, Term};
use super::layout::{Dimension, Field, Item, Layout, Part, Tests};
use super::lookup::tag;

const MAX_LINES: usize = 100;

/// A line of the picture has no cells if it is a `⋮`.
type Row = Vec<Cell>;

#[derive(Clone, Debug)]
enum Cell {
    One(Term),
    /// Names that take turns, as in `x_1 y_1 … x_n y_n`, with the first and last value of their last subscript.
    Many {
        names: Vec<Term>,
        first: Term,
        last: Term,
        is_glued: bool,
    },
}

/// Returns the lines of a block, if it is a picture of input and not prose.
pub fn lines_of(block: &Block) -> Option<Vec<Vec<(Term, bool)>>> {
    let text = block.text().replace(['$', '‹', '›'], "");
    let is_prose = matches!(block, Block::Paragraph(_)) && regex!(r"[A-Za-z]{3,}([^_A-Za-z]|$)").is_match(&text);
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    if is_prose { None } else { lines.map(atoms).collect() }
}

/// Returns the names of a line, and whether each touches the one before it.
fn atoms(line: &str) -> Option<Vec<(Term, bool)>> {
    if line.chars().all(|character| " ⋮…:.".contains(character)) {
        return Some(Vec::new());
    }
    let line = regex!(r"\{ *([A-Za-z]+) *\}_").replace_all(line.trim(), "${1}_");
    let atom = regex!(r"^( *)([A-Za-z]+[0-9]*'*(_(\{([^{}]|\{[^{}]*\})*\}|[0-9]+|[A-Za-z]))?'*|[0-9]+|…|[-+?!])");
    let (mut atoms, mut rest) = (Vec::new(), &*line);
    while !rest.is_empty() && atoms.len() < MAX_LINES {
        let found = atom.captures(rest)?;
        // In a matrix, `a_{1W}` is written for `a_{1,W}`.
        let is_matrix = regex!(r"_\{[A-Za-z1-9][01]\}.*…").is_match(&line);
        let text =
            regex!(r"_\{([A-Za-z0-9])([A-Za-z0-9])\}").replace(&found[2], if is_matrix { "_{$1,$2}" } else { "$0" });
        let text = regex!(r"_\{([A-Za-z0-9]) ?\{?([A-Za-z]_(?:\w|\{\w\}))\}?\}$").replace(&text, "_{$1,$2}");
        let term =
            if "-+?!".contains(&*text) { Term::Text(text.into_owned()) } else { formula::terms(&text)?.pop()? };
        atoms.push((term, found[1].is_empty() && !atoms.is_empty()));
        rest = &rest[found[0].len()..];
    }
    rest.is_empty().then_some(atoms)
}

fn parts_of(name: &Term) -> (&str, &[Term]) {
    if let Term::Name(base, subscripts) = name { (base, subscripts) } else { ("", &[]) }
}

fn row(atoms: &[(Term, bool)]) -> Option<Row> {
    let stem = |place: usize| {
        let (base, subscripts) = parts_of(&atoms.get(place)?.0);
        Some((base, subscripts.split_last()?.1))
    };
    let subscript = |place: usize| parts_of(&atoms[place].0).1.last().cloned();
    let one = |(term, _): &(Term, bool)| Cell::One(term.clone());
    let Some(dots) = atoms.iter().position(|(term, _)| *term == Term::Dots) else {
        let is_word = atoms.len() > 1 && (1..atoms.len()).all(|place| atoms[place].1 && stem(place) == stem(0));
        if is_word {
            let (first, last) = (subscript(0)?, subscript(atoms.len() - 1)?);
            return Some(vec![Cell::Many { names: vec![atoms[0].0.clone()], first, last, is_glued: true }]);
        }
        return Some(atoms.iter().map(one).collect());
    };
    let period = (1..=dots).find(|&period| stem(dots + 1).is_some() && stem(dots - period) == stem(dots + 1))?;
    let start =
        dots - period - (0..dots - period).rev().take_while(|&place| stem(place) == stem(place + period)).count();
    let same = |place: &usize| stem(*place) == stem(dots - period + (place - dots - 1) % period);
    let end = dots + (dots + 1..atoms.len()).take_while(same).count();
    let names = atoms[dots - period..dots].iter().map(|(term, _)| term.clone()).collect();
    let many = Cell::Many { names, first: subscript(start)?, last: subscript(end)?, is_glued: atoms[start + 1].1 };
    Some(atoms[..start].iter().map(one).chain([many]).chain(row(&atoms[end + 1..])?).collect())
}

impl Cell {
    fn names(&self) -> &[Term] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Many { names, .. } => names,
        }
    }

    /// Returns the first and last column of a matrix that this cell has.
    fn columns(&self) -> Option<(&Term, &Term)> {
        match self {
            Self::One(name) => parts_of(name).1.get(1).map(|column| (column, column)),
            Self::Many { first, last, .. } => Some((first, last)),
        }
    }
}

fn signature(row: &Row) -> Vec<&str> {
    row.iter().flat_map(Cell::names).map(|name| parts_of(name).0).dedup().collect()
}

fn row_number(row: &Row) -> Option<&Term> {
    parts_of(row.first()?.names().first()?).1.first()
}

/// Whether the row stands for a test or a query, whose own format comes later.
fn is_placeholder(row: &Row) -> bool {
    matches!(&row[..], [Cell::One(Term::Name(base, subscripts))] if base.len() > 3 && subscripts.len() == 1)
}

/// Returns the layouts that the pictures in the input section may mean. `kinds` has the formats of queries that the
/// prose gives.
pub fn layouts(input: &[Block], kinds: &[Vec<Term>]) -> Vec<Layout> {
    let is_paragraph = |block: &Block| matches!(block, Block::Paragraph(_));
    let mut pictures: Vec<Vec<Row>> = Vec::new();
    for (place, block) in input.iter().enumerate() {
        let Some(rows) =
            lines_of(block).and_then(|lines| lines.iter().map(|line| row(line)).collect::<Option<Vec<_>>>())
        else {
            continue;
        };
        // In pasted text, each line of a picture is a paragraph.
        match pictures.last_mut() {
            Some(last) if is_paragraph(block) && lines_of(&input[place - 1]).is_some() => last.extend(rows),
            _ => pictures.push(rows),
        }
    }
    pictures.iter_mut().for_each(|rows| rows.dedup_by(|one, other| one.is_empty() && other.is_empty()));
    let Some((main, others)) = pictures.split_first().filter(|_| pictures.concat().len() <= MAX_LINES) else {
        return Vec::new();
    };
    let of_prose = kinds.iter().map(|kind| vec![kind.iter().cloned().map(Cell::One).collect()]).collect_vec();
    let others = if others.is_empty() { &of_prose } else { others };
    // Whether characters touch is easily lost in a picture, so the other reading is tried for each array in turn.
    let built = |flipped: Option<usize>| {
        let mut builder = Builder { layout: Layout::default(), others, flipped, arrays: 0 };
        builder.picture(main)?;
        if let (None, [_, ..], [Part::Line(_)]) = (&builder.layout.tests, builder.others, &builder.layout.parts[..]) {
            builder.tests(Term::Field(0))?;
        }
        Some(builder.layout)
    };
    [None].into_iter().chain((0..4).map(Some)).filter_map(built).collect()
}

struct Builder<'a> {
    layout: Layout,
    /// The pictures that have not been used yet.
    others: &'a [Vec<Row>],
    flipped: Option<usize>,
    arrays: usize,
}

impl Builder<'_> {
    fn picture(&mut self, rows: &[Row]) -> Option<()> {
        let Some(dots) = rows.iter().position(Vec::is_empty) else { return self.lines(rows) };
        let same =
            |one: usize, other: usize| rows.get(other).is_some_and(|other| signature(&rows[one]) == signature(other));
        let period = (1..=dots).find(|&period| (0..period).all(|step| same(dots - period + step, dots + 1 + step)))?;
        let is_numbered = |place: usize| row_number(&rows[place]).is_some_and(|number| number.constant().is_some());
        let earlier = (0..dots - period).rev().take_while(|&place| same(place, place + period) && is_numbered(place));
        let start = dots - period - earlier.count() / period * period;
        let later =
            (dots + 1..rows.len()).take_while(|&place| same(dots - period + (place - dots - 1) % period, place));
        let end = dots + 1 + later.count() / period * period;
        self.lines(&rows[..start])?;

        let rows_span = self.layout.span(row_number(&rows[start])?, row_number(&rows[end - period])?);
        if is_placeholder(&rows[start]) {
            // The subscript of the last test is at times a slip.
            let count = rows_span.map_or(Term::Field(0), |span| span.count);
            let is_query =
                |picture: &Vec<Row>| matches!(picture[0].first(), Some(Cell::One(Term::Number(_) | Term::Text(_))));
            match self.others.first().filter(|picture| !picture.is_empty())? {
                picture if is_query(picture) => self.queries(count)?,
                picture if picture.len() == 1 && self.layout.fields.len() > 1 => {
                    let line = self.line(&picture[0], Some(&Dimension::of(count.clone())), None)?;
                    self.layout.parts.push(Part::Repeat(count, vec![Part::Line(line)]));
                    self.others = &self.others[1..];
                }
                _ => self.tests(count)?,
            }
        } else {
            let rows_span = rows_span?;
            let body = match self.triangle(&rows[start], &rows[end - 1], &rows_span) {
                Some(line) => vec![line],
                None => (end - period..end)
                    .map(|place| self.line(&rows[place], Some(&rows_span), None))
                    .collect::<Option<_>>()?,
            };
            self.layout.parts.push(Part::Repeat(rows_span.count, body.into_iter().map(Part::Line).collect()));
        }
        self.picture(&rows[end..])
    }

    fn lines(&mut self, rows: &[Row]) -> Option<()> {
        rows.iter().try_for_each(|row| self.line(row, None, None).map(|line| self.layout.parts.push(Part::Line(line))))
    }

    fn tests(&mut self, count: Term) -> Option<()> {
        let (picture, others) =
            self.others.split_first().filter(|_| self.layout.tests.is_none() && !self.layout.fields.is_empty())?;
        (self.layout.tests, self.others) = (Some((Tests::Counted(count), self.layout.parts.len())), others);
        self.picture(picture)
    }

    fn queries(&mut self, count: Term) -> Option<()> {
        let rows = std::mem::take(&mut self.others).iter().flatten().filter(|row| !row.is_empty());
        let kind = |row: &Row| match row[0].names().first()? {
            Term::Text(text) => Some(text.clone()),
            number => Some(number.constant()?.to_string()),
        };
        let dimension = Dimension::of(count.clone());
        let lines = rows.unique_by(|row| kind(row)).map(|row| self.line(row, Some(&dimension), Some(kind(row)?)));
        let lines = lines.collect::<Option<_>>()?;
        self.layout.parts.push(Part::Repeat(count, vec![Part::Either(lines)]));
        Some(())
    }

    /// Reads rows that grow or shrink by one value each.
    fn triangle(&mut self, top: &Row, bottom: &Row, rows: &Dimension) -> Option<Vec<Item>> {
        let ([top], [bottom]) = (&top[..], &bottom[..]) else { return None };
        let ((first, last), (lowest_first, lowest_last)) = (top.columns()?, bottom.columns()?);
        let field = self.layout.fields.len();
        let row = Term::call("index", [Term::Field(field), Term::Number(2)]);
        let count = match (first == lowest_first, last == lowest_last) {
            (true, false) => row.plus(last.constant()?.checked_sub(first.constant()?)?),
            (false, true) => Term::binary('-', self.layout.span(first, last)?.count.plus(1), row),
            _ => return None,
        };
        let (base, dimensions) =
            (parts_of(&top.names()[0]).0.to_owned(), vec![rows.clone(), Dimension::of(count.clone())]);
        Some(vec![Item::Array(
            vec![self.layout.declare(Field { base, dimensions, line: field, ..Field::default() })],
            count,
        )])
    }

    fn line(&mut self, row: &Row, rows: Option<&Dimension>, kind: Option<String>) -> Option<Vec<Item>> {
        let common = Field {
            dimensions: Vec::from_iter(rows.cloned()),
            line: self.layout.fields.len(),
            kind,
            ..Field::default()
        };
        // The first subscript of a repeated line is the number of its row, and the last of an array that of its column.
        let field = |name: &Term, columns: usize| {
            let (base, subscripts) = parts_of(name);
            let own = subscripts[..subscripts.len().saturating_sub(columns)]
                .iter()
                .skip(usize::from(rows.is_some() && subscripts.len() > columns));
            let is_label =
                subscripts.len() == 1 && columns == 0 && subscripts[0].constant().is_some() && common.kind.is_some();
            let tag = if is_label { vec![tag(&subscripts[0])] } else { own.map(tag).collect() };
            Field { base: base.to_owned(), tag, ..common.clone() }
        };
        let item = |cell: &Cell| match cell {
            Cell::One(name @ Term::Name(..)) => Some(Item::Value(self.layout.declare(field(name, 0)))),
            Cell::One(Term::Text(text)) => Some(Item::Literal(text.clone())),
            Cell::One(number) => Some(Item::Literal(number.constant()?.to_string())),
            Cell::Many { names, first, last, is_glued } => {
                let span = self.layout.span(first, last)?;
                self.arrays += 1;
                if *is_glued != (self.flipped == Some(self.arrays - 1)) && names.len() == 1 {
                    return Some(Item::Value(
                        self.layout.declare(Field { length: Some(span.count), ..field(&names[0], 1) }),
                    ));
                }
                let dimensions = [common.dimensions.clone(), vec![span.clone()]].concat();
                let fields = names
                    .iter()
                    .map(|name| self.layout.declare(Field { dimensions: dimensions.clone(), ..field(name, 1) }));
                Some(Item::Array(fields.collect(), span.count))
            }
        };
        row.iter().map(item).collect()
    }
}
