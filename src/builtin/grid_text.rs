//! Reads and writes the text of a grid problem: a line of numbers, and then rows of one-character cells.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::Shape;
use crate::model::InputError;

/// A piece of the text, with its line and column for error messages.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    text: &'a str,
    line: usize,
    column: usize,
}

impl<'a> Token<'a> {
    pub fn error(self, message: impl Into<String>) -> InputError {
        InputError::new(self.line, self.column, message)
    }

    fn error_after(self, message: String) -> InputError {
        InputError::new(self.line, self.column + self.text.chars().count(), message)
    }

    /// Quotes the token for an error message. It is shortened, and invisible characters are escaped.
    fn quoted(self) -> String {
        let start: String = self.text.chars().take(20).collect();
        let ellipsis = if start.len() < self.text.len() { "…" } else { "" };
        format!("`{}{ellipsis}`", start.escape_debug())
    }

    fn symbol(self, alphabet: &[char]) -> Result<char, InputError> {
        let symbol = self.text.parse().ok().map(|symbol: char| symbol.to_ascii_uppercase());
        symbol.filter(|symbol| alphabet.contains(symbol)).ok_or_else(|| {
            self.error(format!("a cell must be one of {}, not {}", alphabet.iter().join(", "), self.quoted()))
        })
    }

    fn characters(self) -> Vec<Token<'a>> {
        let pieces = self.text.split_inclusive(|_| true).zip(self.column..);
        pieces.map(|(text, column)| Token { text, line: self.line, column }).collect()
    }
}

/// A lenient reader, which accepts any blanks and blank lines, either letter case, and rows without spaces.
pub struct Reader<'a> {
    lines: std::str::Lines<'a>,
    line_number: usize,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { lines: text.lines(), line_number: 0 }
    }

    /// Reads the first line: one number for each name and range.
    pub fn header<const N: usize>(
        &mut self,
        fields: [(&str, RangeInclusive<usize>); N],
    ) -> Result<[usize; N], InputError> {
        let layout = fields.clone().map(|(name, _)| name).join(" ");
        let empty = || InputError::new(1, 1, format!("the input is empty; it must start with `{layout}`"));
        let tokens = self.next_line().ok_or_else(empty)?;
        let mut values = [0; N];
        for (position, (name, range)) in fields.into_iter().enumerate() {
            let Some(token) = tokens.get(position) else {
                let message = format!("{name} is missing; the first line is `{layout}`");
                return Err(tokens[position - 1].error_after(message));
            };
            let is_digits = token.text.bytes().all(|byte| byte.is_ascii_digit());
            let value = token.text.parse().ok().filter(|_| is_digits);
            values[position] = value.filter(|value| range.contains(value)).ok_or_else(|| {
                let (least, most, found) = (range.start(), range.end(), token.quoted());
                token.error(format!("{name} must be a whole number from {least} to {most}, not {found}"))
            })?;
        }
        let Some(extra) = tokens.get(N) else { return Ok(values) };
        Err(extra.error(format!("the first line is `{layout}` and no more, but {} follows", extra.quoted())))
    }

    /// Reads the rest of the text as a grid, row by row. Returns each cell's character in upper case, with its token.
    pub fn grid(mut self, shape: Shape, alphabet: &[char]) -> Result<Vec<(char, Token<'a>)>, InputError> {
        let Shape { rows, columns } = shape;
        let mut symbols = Vec::with_capacity(shape.cells());
        for row in 1..=rows {
            let mut tokens = self.next_line().ok_or_else(|| {
                let message = format!("the input ends after {} of its {rows} rows", row - 1);
                InputError::new(self.line_number + 1, 1, message)
            })?;
            if let [unspaced] = tokens[..] {
                tokens = unspaced.characters();
            }
            for &token in tokens.iter().take(columns) {
                symbols.push((token.symbol(alphabet)?, token));
            }
            let found = tokens.len();
            if found != columns {
                let message = format!("row {row} must have {columns} cells, not {found}");
                return Err(match tokens.get(columns) {
                    Some(extra) => extra.error(message),
                    None => tokens[found - 1].error_after(message),
                });
            }
        }
        let Some(extra) = self.next_line() else { return Ok(symbols) };
        Err(extra[0].error(format!("the input must end after its {rows} rows, but {} follows", extra[0].quoted())))
    }

    fn next_line(&mut self) -> Option<Vec<Token<'a>>> {
        loop {
            let line = self.lines.next()?;
            self.line_number += 1;
            let mut column: usize = 1;
            let mut tokens = Vec::new();
            for text in line.split(char::is_whitespace) {
                if !text.is_empty() {
                    tokens.push(Token { text, line: self.line_number, column });
                }
                column += text.chars().count() + 1;
            }
            if !tokens.is_empty() {
                return Some(tokens);
            }
        }
    }
}

pub fn write(header: String, shape: Shape, symbol: impl Fn(usize, usize) -> u8) -> Vec<u8> {
    let mut text = header.into_bytes();
    text.push(b'\n');
    let start = text.len();
    text.resize(start + 2 * shape.cells(), b' ');
    for (row, line) in text[start..].chunks_exact_mut(2 * shape.columns).enumerate() {
        for (column, pair) in line.chunks_exact_mut(2).enumerate() {
            pair[0] = symbol(row, column);
        }
        line[2 * shape.columns - 1] = b'\n';
    }
    text
}

/// Validates strictly, by comparing a file with its case written out again as `canonical`. The error points at the
/// first byte that differs.
pub fn require_exactly(canonical: &[u8], bytes: &[u8]) -> Result<(), InputError> {
    if canonical == bytes {
        return Ok(());
    }
    let same = canonical.iter().zip(bytes).take_while(|(a, b)| a == b).count();
    let (expected, found) = (describe(&canonical[same..]), describe(&bytes[same..]));
    Err(InputError::after(&String::from_utf8_lossy(&canonical[..same]), format!("expected {expected}, found {found}")))
}

fn describe(rest: &[u8]) -> String {
    let name = match rest {
        [] => "the end of the file",
        [b'\n', ..] => "a line feed",
        [b'\r', ..] => "a carriage return; lines must end in LF alone",
        [b' ', ..] => "a space",
        [b'\t', ..] => "a tab",
        [0xef, 0xbb, 0xbf, ..] => "a byte-order mark",
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, ..] => "UTF-16 text",
        [byte, ..] if byte.is_ascii_graphic() => return format!("`{}`", *byte as char),
        _ => {
            let character = String::from_utf8_lossy(rest).chars().next();
            return format!("U+{:04X}", character.map_or(0, u32::from));
        }
    };
    name.to_owned()
}
