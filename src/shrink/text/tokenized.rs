//! Splits an input into lines of tokens, and makes edited copies of it. Tokens are numbered through the whole text.

use std::fmt::{Display, Write};
use std::ops::Range;

/// A line with more tokens than this is an array, and not a record with fields.
pub const MAX_RECORD_WIDTH: usize = 6;
const MAX_INTEGER_LENGTH: usize = "-9223372036854775808".len();

/// An input with the offsets of its lines and tokens. Nothing is parsed ahead, so a large text takes little more memory
/// than its bytes.
pub struct Text {
    source: String,
    /// The byte offset at which each token starts, followed by the length of the source.
    token_starts: Vec<u32>,
    /// The start of each line, followed by one entry for the end of the source.
    lines: Vec<Line>,
    /// The index of each token that is not ASCII, with its length in characters.
    wide_tokens: Vec<(u32, u32)>,
}

struct Line {
    start: u32,
    first_token: u32,
}

impl Text {
    /// Splits a text into tokens. Returns `None` if it is not UTF-8, or is too long for 32-bit offsets.
    pub fn new(bytes: Vec<u8>) -> Option<Self> {
        let end = u32::try_from(bytes.len()).ok()?;
        let source = String::from_utf8(bytes).ok()?;
        let (mut token_starts, mut lines, mut wide_tokens) = (Vec::new(), Vec::new(), Vec::new());
        let mut start: u32 = 0;
        for whole in source.split_inclusive('\n') {
            lines.push(Line { start, first_token: token_starts.len() as u32 });
            let (content, mut at) = (whole.trim_ascii_end(), start);
            // A run of spaces yields empty tokens, so that it survives an edit elsewhere.
            for token in content.split(' ').filter(|_| !content.is_empty()) {
                if !token.is_ascii() {
                    wide_tokens.push((token_starts.len() as u32, token.trim_ascii_end().chars().count() as u32));
                }
                token_starts.push(at);
                at = at.saturating_add(token.len() as u32 + 1);
            }
            start += whole.len() as u32;
        }
        lines.push(Line { start: end, first_token: token_starts.len() as u32 });
        token_starts.push(end);
        Some(Self { source, token_starts, lines, wide_tokens })
    }

    pub fn bytes(&self) -> usize {
        self.source.len()
    }

    pub fn height(&self) -> usize {
        self.lines.len() - 1
    }

    pub fn all_tokens(&self) -> Range<usize> {
        0..self.token_starts.len() - 1
    }

    /// Returns the indices of the tokens on a line. The range is empty for a line past the end.
    pub fn tokens(&self, line: usize) -> Range<usize> {
        if line < self.height() { self.tokens_in(line..line + 1) } else { 0..0 }
    }

    pub fn tokens_in(&self, lines: Range<usize>) -> Range<usize> {
        self.lines[lines.start].first_token as usize..self.lines[lines.end].first_token as usize
    }

    pub fn excerpt(&self, lines: Range<usize>) -> &str {
        &self.source[self.lines[lines.start].start as usize..self.lines[lines.end].start as usize]
    }

    pub fn width(&self, line: usize) -> usize {
        self.tokens(line).len()
    }

    pub fn spelling(&self, token: usize) -> &str {
        self.source[self.token_starts[token] as usize..self.token_starts[token + 1] as usize].trim_ascii_end()
    }

    pub fn length(&self, token: usize) -> usize {
        let wide = self.wide_tokens.binary_search_by_key(&(token as u32), |&(token, _)| token);
        wide.map_or_else(|_| self.spelling(token).len(), |index| self.wide_tokens[index].1 as usize)
    }

    pub fn integer(&self, token: usize) -> Option<i64> {
        let spelling = self.spelling(token);
        let is_padded = spelling.len() > 1 && spelling.starts_with(['0', '+']);
        if is_padded || spelling.len() > MAX_INTEGER_LENGTH { None } else { spelling.parse().ok() }
    }

    pub fn natural(&self, token: usize) -> Option<usize> {
        self.integer(token)?.try_into().ok()
    }

    pub fn line_of(&self, token: usize) -> usize {
        self.lines.partition_point(|line| line.first_token as usize <= token) - 1
    }

    /// Whether two lines could be records of one kind: they have equally many tokens, with numbers in the same columns.
    pub fn alike(&self, a: usize, b: usize) -> bool {
        let is_numeric =
            |token: usize| matches!(self.source.as_bytes()[self.token_starts[token] as usize], b'-' | b'0'..=b'9');
        a.max(b) < self.height()
            && self.width(a) == self.width(b)
            && self.tokens(a).zip(self.tokens(b)).take(MAX_RECORD_WIDTH).all(|(a, b)| is_numeric(a) == is_numeric(b))
    }

    /// Splits the text into maximal runs of lines that are `alike`.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let run_from = |start: usize| {
            let end = (start + 1..self.height()).find(|&line| !self.alike(start, line));
            (start < self.height()).then(|| start..end.unwrap_or(self.height()))
        };
        std::iter::successors(run_from(0), move |run| run_from(run.end))
    }

    /// Lists a column for each field of each width of record that occurs among `lines`.
    pub fn columns(&self, lines: Range<usize>) -> impl Iterator<Item = Column> {
        let mut is_used = [false; MAX_RECORD_WIDTH + 1];
        for width in lines.map(|line| self.width(line)).filter(|&width| width <= MAX_RECORD_WIDTH) {
            is_used[width] = true;
        }
        let widths = (1..=MAX_RECORD_WIDTH).filter(move |&width| is_used[width]);
        widths.flat_map(|width| (0..width).map(move |index| Column { width, index }))
    }

    pub fn tokens_of(&self, column: Column, lines: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
        let records = lines.map(|line| self.tokens(line)).filter(move |tokens| tokens.len() == column.width);
        records.map(move |tokens| tokens.start + column.index)
    }

    pub fn editor(&self) -> TextEditor<'_> {
        let (edits, dropped_lines) = (vec![KEEP; self.all_tokens().len()], vec![false; self.height()]);
        TextEditor { text: self, edits, spellings: "\n\n".to_owned(), dropped_lines }
    }
}

/// A column is the token at `index` of every line that has exactly `width` tokens.
#[derive(Clone, Copy)]
pub struct Column {
    width: usize,
    pub index: usize,
}

const KEEP: u32 = 0;
const DROP: u32 = 1;

/// Collects edits to a text, which `finish` then applies. Lines and tokens keep their original numbers until then.
pub struct TextEditor<'a> {
    text: &'a Text,
    /// For each token, this holds `KEEP`, `DROP`, or the offset of its new text in `spellings`.
    edits: Vec<u32>,
    /// The new texts of tokens, one to a line. The first two bytes are unused, since offsets 0 and 1 mean `KEEP` and
    /// `DROP`.
    spellings: String,
    dropped_lines: Vec<bool>,
}

impl TextEditor<'_> {
    pub fn drop_lines(&mut self, lines: Range<usize>) {
        self.edits[self.text.tokens_in(lines.clone())].fill(DROP);
        self.dropped_lines[lines].fill(true);
    }

    pub fn drop_token(&mut self, token: usize) {
        self.edits[token] = DROP;
    }

    pub fn keeps(&self, token: usize) -> bool {
        self.edits[token] != DROP
    }

    /// Replaces the text of a token, unless it has been dropped. An empty value drops it.
    pub fn set(&mut self, token: usize, value: impl Display) {
        if let Some(start) = u32::try_from(self.spellings.len()).ok().filter(|_| self.keeps(token)) {
            writeln!(self.spellings, "{value}").expect("a string takes any text");
            self.edits[token] = if self.spellings.len() == start as usize + 1 { DROP } else { start };
        }
    }

    /// Lowers the number at `token` by `amount`, but not below zero.
    pub fn subtract(&mut self, token: usize, amount: usize) {
        self.set(token, self.text.natural(token).unwrap_or(0).saturating_sub(amount));
    }

    pub fn finish(self) -> String {
        let mut result = String::new();
        for line in (0..self.text.height()).filter(|&line| !self.dropped_lines[line]) {
            let (whole, edits) = (self.text.excerpt(line..line + 1), &self.edits[self.text.tokens(line)]);
            if edits.iter().all(|&edit| edit == KEEP) {
                result.push_str(whole);
                continue;
            }
            let (content, mut separator) = (whole.trim_ascii_end(), "");
            for (old, &edit) in content.split(' ').zip(edits).filter(|(_, edit)| **edit != DROP) {
                let new = || self.spellings[edit as usize..].split('\n').next().unwrap_or_default();
                result.extend([separator, if edit == KEEP { old } else { new() }]);
                separator = " ";
            }
            // Trailing blanks and the line break stay as they were.
            result.push_str(&whole[content.len()..]);
        }
        result
    }
}
