//! Adds to a layout the line, or the run of lines, that one reading of a clause gives.

use itertools::Itertools;

use super::clauses::Clause;
use super::formula::Term;
use super::layout::{Dimension, Field, Item, Layout, Part};
use super::lookup::tag;

/// How the last names of a line are repeated within it.
#[derive(Clone, PartialEq)]
pub enum Width {
    Single,
    /// The number of values, and of the names that take turns.
    Array(Term, usize),
    Characters(Term),
}

/// Returns the base of a name, and the subscripts that are part of it.
pub fn key(name: &Term) -> (String, Vec<String>) {
    let is_index =
        |subscript: &&Term| subscript.parts().iter().any(|part| matches!(part.bare(), Some("i" | "j" | "k" | "ij")));
    match name {
        Term::Sequence(parts) => (key(&parts[0]).0, Vec::new()),
        Term::Name(base, subscripts) => {
            (base.clone(), subscripts.iter().filter(|one| !is_index(one)).map(tag).collect())
        }
        _ => Default::default(),
    }
}

pub fn is_indexed(name: &Term) -> bool {
    matches!(name, Term::Name(_, subscripts) if subscripts.len() > key(name).1.len())
        || matches!(name, Term::Sequence(_))
}

fn field(name: &Term, clause: usize, line: usize, dimensions: Vec<Dimension>) -> Field {
    let (base, tag) = key(name);
    Field { base, tag, dimensions, line, clause, ..Field::default() }
}

pub fn with_line(
    mut layout: Layout,
    clause: usize,
    names: &[Term],
    height: Option<&Term>,
    width: &Width,
) -> Option<Layout> {
    let first = |name: &Term| if let Term::Sequence(parts) = name { parts[1].constant().unwrap_or(1) } else { 1 };
    let (line, last) = (layout.fields.len(), names.last()?);
    let height = match height {
        Some(height) => {
            Some(layout.count(height).filter(|count| count.fields().iter().all(|&field| !layout.is_repeated(field)))?)
        }
        None => None,
    };
    let first_row = if *width == Width::Single { first(last) } else { 1 };
    let rows = Vec::from_iter(height.clone().map(|count| Dimension { count, first: first_row }));
    let wide = if let Width::Array(_, turns) = width { *turns } else { usize::from(*width != Width::Single) };
    let (single, repeated) = names.split_at(names.len() - wide);
    if single.iter().any(|name| matches!(name, Term::Sequence(_))) && height.is_none() {
        return None;
    }
    let mut items =
        single.iter().map(|name| Item::Value(layout.declare(field(name, clause, line, rows.clone())))).collect_vec();
    if let Width::Array(count, _) | Width::Characters(count) = width {
        let is_visible = |&field: &usize| field >= line || !layout.is_repeated(field);
        let count = layout.count(count).filter(|count| count.fields().iter().all(is_visible))?;
        if let Width::Characters(_) = width {
            items.push(Item::Value(layout.declare(Field { length: Some(count), ..field(last, clause, line, rows) })));
        } else {
            let dimensions = [rows, vec![Dimension { count: count.clone(), first: first(last) }]].concat();
            let fields = repeated.iter().map(|name| layout.declare(field(name, clause, line, dimensions.clone())));
            items.push(Item::Array(fields.collect(), count));
        }
    }
    layout.parts.push(match height {
        Some(count) => Part::Repeat(count, vec![Part::Line(items)]),
        None => Part::Line(items),
    });
    Some(layout)
}

pub fn queries(layout: &Layout, clause: &Clause, number: usize, lines: Option<&Term>) -> Option<Layout> {
    let count = layout.count(lines.filter(|_| !clause.kinds.is_empty())?)?;
    let (mut layout, mut lines) = (layout.clone(), Vec::new());
    let literal =
        |term: &Term| if let Term::Text(text) = term { Some(text.clone()) } else { Some(term.constant()?.to_string()) };
    let bare = clause.literals.iter().map(|literal| vec![literal.clone()]).filter(|_| clause.kinds.len() < 4);
    let is_numbered = |kind: &[Term]| literal(&kind[0]).is_some_and(|text| text.starts_with(char::is_numeric));
    let bare = bare.filter(|kind| is_numbered(kind) == is_numbered(&clause.kinds[0]) && literal(&kind[0]).is_some());
    for kind in clause
        .kinds
        .iter()
        .sorted_by_key(|kind| kind.len() == 1)
        .cloned()
        .chain(bare)
        .unique_by(|kind| literal(&kind[0]))
    {
        let (text, line) = (literal(&kind[0])?, layout.fields.len());
        let named = |name: &Term| Field {
            kind: Some(text.clone()),
            ..field(name, number, line, vec![Dimension::of(count.clone())])
        };
        let values = kind[1..].iter().map(|name| Item::Value(layout.declare(named(name))));
        lines.push([Item::Literal(text.clone())].into_iter().chain(values).collect());
    }
    layout.parts.push(Part::Repeat(count, vec![Part::Either(lines)]));
    Some(layout)
}
