//! Reads YAML files of settings, and reports their mistakes with a line number.

use std::collections::HashMap;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{ScanError, Yaml, YamlLoader};

use crate::model::InputError;

/// The most values that a file may hold once every alias is expanded.
const MAX_VALUES: usize = 100_000;
const MAX_DEPTH: usize = 32;

/// Returns the top-level keys and values of every document in the text.
pub fn entries(text: &str) -> Result<Vec<(String, Yaml)>, InputError> {
    require_bounded_size(text)?;
    let mut entries = Vec::new();
    for document in YamlLoader::load_from_str(text).map_err(located)?.into_iter().filter(|one| !one.is_null()) {
        let mapping = document.into_hash().ok_or_else(|| InputError::new(1, 1, "expected `key: value`"))?;
        entries.extend(mapping.into_iter().map(|(key, value)| (scalar(&key), value)));
    }
    Ok(entries)
}

/// Makes an error that points at the first line that starts with `key`.
pub fn error_at(text: &str, key: &str, message: impl Into<String>) -> InputError {
    let found = text.lines().zip(1..).find(|(line, _)| line.trim_start().starts_with(key));
    let (line, column) = found.map_or((0, 1), |(line, number)| (number, 1 + line.len() - line.trim_start().len()));
    InputError::new(line, column, message)
}

/// Returns a scalar as text. A list or a mapping gives an empty string.
pub fn scalar(node: &Yaml) -> String {
    match node {
        Yaml::String(text) | Yaml::Real(text) => text.trim().to_owned(),
        Yaml::Integer(number) => number.to_string(),
        Yaml::Boolean(flag) => flag.to_string(),
        _ => String::new(),
    }
}

/// Returns the items of a list, or the words of a text.
pub fn words(node: &Yaml) -> Vec<String> {
    let of_text = || scalar(node).split_whitespace().map(str::to_owned).collect();
    node.as_vec().map_or_else(of_text, |items| items.iter().map(scalar).collect())
}

/// Refuses a file that is too large or too deep when expanded. Nested aliases can make a few lines stand for billions
/// of values.
fn require_bounded_size(text: &str) -> Result<(), InputError> {
    let (mut parser, mut values) = (Parser::new_from_str(text), 0);
    // `open` holds each unfinished collection's anchor and the count at its start. `sizes` holds each anchor's expanded
    // size.
    let (mut open, mut sizes): (Vec<(usize, usize)>, HashMap<usize, usize>) = Default::default();
    loop {
        let (event, position) = parser.next_token().map_err(located)?;
        match event {
            Event::StreamEnd => return Ok(()),
            Event::SequenceStart(anchor, ..) | Event::MappingStart(anchor, ..) => open.push((anchor, values)),
            Event::SequenceEnd | Event::MappingEnd => {
                sizes.extend(open.pop().map(|(anchor, start)| (anchor, values - start)))
            }
            Event::Alias(anchor) => values += sizes.get(&anchor).unwrap_or(&0),
            Event::Scalar(text, _, anchor, _) => {
                values += text.len() / 64;
                sizes.insert(anchor, text.len() / 64);
            }
            _ => {}
        }
        values += 1;
        if values > MAX_VALUES || open.len() > MAX_DEPTH {
            let message = format!("more than {MAX_VALUES} values, or more than {MAX_DEPTH} levels");
            return Err(InputError::new(position.line(), position.col() + 1, message));
        }
    }
}

fn located(error: ScanError) -> InputError {
    let doubled = error.info().strip_prefix("String(\"").and_then(|rest| rest.split_once("\"): duplicated"));
    let message =
        doubled.map_or_else(|| error.info().to_owned(), |(key, _)| format!("`{key}` is given twice; keep one"));
    InputError::new(error.marker().line(), error.marker().col() + 1, message)
}
