//! Rewrites the phrases of a sentence into facts, by a table for its language. All knowledge of wording is in those
//! tables; docs/contributing/statement-reader.md describes their notation.
//!
//! For matching, the pieces of a sentence are written in one string. Each formula stands in brackets, in full-width
//! characters, so that no pattern for a word can match within it.

use std::collections::HashMap;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex, RegexBuilder};

use super::tagging::Piece;

const OPENINGS: [char; 4] = ['⟨', '⟦', '⦃', '⟪'];
const CLOSINGS: [char; 4] = ['⟩', '⟧', '⦄', '⟫'];
const FULL_WIDTH: u32 = 0xfee0;

const BUILT_IN: [(&str, &str); 10] = [
    ("LIST", " ⟨[^Ａ-Ｚａ-ｚ⟩…（［]+，[^Ａ-Ｚａ-ｚ⟩…]+⟩"),
    ("NAME", " ⟨（?[Ａ-Ｚａ-ｚ][^⟩]*⟩"),
    ("WORD", " ⟨[ａ-ｚ]{2,}[ａ-ｚ＿]*⟩"),
    ("NUMBER", " ⟨[^Ａ-Ｚａ-ｚ⟩]+⟩"),
    ("TERM", " ⟨[^⟩]*⟩"),
    ("RELATION", " ⟦[^⟧]*⟧"),
    ("SET", " ⦃[^⦄]*⦄"),
    ("SYMBOL", " ⦃‹[^›]›⦄"),
    ("FACT", " ⟪[^⟫]*⟫"),
    ("ANY", " [^ ]+"),
];

static ENGLISH: LazyLock<Table> = LazyLock::new(|| Table::parse(include_str!("english.txt")));
static KOREAN: LazyLock<Table> = LazyLock::new(|| Table::parse(include_str!("korean.txt")));
static PROMISES: LazyLock<Table> = LazyLock::new(|| Table::parse(include_str!("promises.txt")));

fn is_korean(text: &str) -> bool {
    text.contains(|letter| ('가'..='힣').contains(&letter))
}

/// Whether the prose of a text is in a language that has no table.
pub fn is_foreign(text: &str) -> bool {
    let english =
        regex!(r"(?i)\b(the|of|and|is|are|lines?|integers?|numbers?|each|input|contains?|first|with|given)\b");
    let words = regex!(r"\p{L}{3,}").find_iter(text).count();
    !is_korean(text) && english.find_iter(text).count() * 8 < words
}

/// Reads a sentence about the input.
pub fn read(pieces: &[Piece]) -> Vec<Piece> {
    let text = joined(pieces);
    let table = if is_korean(&text) { &KOREAN } else { &ENGLISH };
    table.apply(text)
}

/// Reads a sentence of the story, for what it promises about the input.
pub fn read_story(pieces: &[Piece]) -> Vec<Piece> {
    PROMISES.apply(joined(pieces))
}

fn widened(text: &str) -> String {
    let wide = |character: char| match character {
        ' ' => '␣',
        '!'..='~' => char::from_u32(u32::from(character) + FULL_WIDTH).unwrap_or(character),
        _ => character,
    };
    text.chars().map(wide).collect()
}

fn narrowed(text: &str) -> String {
    let narrow = |character: char| match character {
        '␣' => ' ',
        '！'..='～' => char::from_u32(u32::from(character) - FULL_WIDTH).unwrap_or(character),
        _ => character,
    };
    text.chars().map(narrow).collect()
}

fn joined(pieces: &[Piece]) -> String {
    let written = |piece: &Piece| match piece {
        Piece::Word(word) => word.clone(),
        Piece::Terms(text) => format!("⟨{}⟩", widened(&text.replace(' ', ""))),
        Piece::Relation(text) => format!("⟦{}⟧", widened(&regex!(r" *([^\w ]) *").replace_all(text, "$1"))),
        Piece::Set(text) => format!("⦃{}⦄", widened(text)),
        Piece::Fact(text) => format!("⟪{}⟫", widened(text)),
    };
    pieces.iter().map(written).join(" ")
}

fn piece(token: &str) -> Piece {
    let kinds = [Piece::Terms, Piece::Relation, Piece::Set, Piece::Fact];
    match OPENINGS.iter().position(|&opening| token.starts_with(opening)) {
        Some(kind) => kinds[kind](narrowed(inside(token))),
        None => Piece::Word(token.to_owned()),
    }
}

fn inside(token: &str) -> &str {
    token.trim_start_matches(OPENINGS).trim_end_matches(CLOSINGS)
}

struct Table(Vec<(Regex, &'static str)>);

impl Table {
    fn parse(text: &'static str) -> Self {
        let mut names: HashMap<&str, String> = BUILT_IN.iter().map(|&(name, regex)| (name, regex.to_owned())).collect();
        let mut rules = Vec::new();
        // An indented line goes on with the one before it.
        for entry in regex!(r"(?m)^[^#\s].*(\n +.*)*").find_iter(text).map(|entry| entry.as_str()) {
            if let Some((pattern, replacement)) = entry.split_once("=>") {
                let regex = RegexBuilder::new(&translated(pattern, &names)).build();
                rules.push((regex.expect("the table's patterns are valid"), replacement.trim()));
            } else if let Some((name, pattern)) = entry.split_once(" = ") {
                names.insert(name, translated(pattern, &names));
            }
        }
        Self(rules)
    }

    fn apply(&self, text: String) -> Vec<Piece> {
        let framed =
            |text: &str| format!(" ^ {} $", text.split(' ').filter(|word| !["", "^", "$"].contains(word)).join(" "));
        let mut text = framed(&text);
        for (regex, replacement) in &self.0 {
            if let std::borrow::Cow::Owned(changed) =
                regex.replace_all(&text, |found: &Captures<'_>| expanded(replacement, found))
            {
                text = framed(&changed);
            }
        }
        text.split(' ').filter(|token| !["", "^", "$"].contains(token)).map(piece).collect()
    }
}

/// Translates a pattern of a table into a regular expression, in which each piece comes with the space before it.
fn translated(pattern: &str, names: &HashMap<&str, String>) -> String {
    let atoms = regex!(r"[⟨⟦⦃⟪][^⟩⟧⦄⟫]*[⟩⟧⦄⟫]|[A-Z]+|[a-z]+[~*]?|[가-힣]+|\{[0-9,]+\}|\S");
    let atom = |atom: &str| match atom.chars().next().unwrap_or_default() {
        'A'..='Z' => format!("(?:{})", names[atom]),
        'a'..='z' => format!(r"(?: {}(?-u:\b))", atom.replace('~', "s?").replace('*', "[a-z]*")),
        // Korean is spaced freely, and its particles stick to the word before them.
        '가'..='힣' => format!("(?:{})", atom.chars().map(|syllable| format!(" ?{syllable}")).join("")),
        first if OPENINGS.contains(&first) => {
            let last = atom.chars().next_back().unwrap_or_default();
            format!("(?: {first}{}{last})", widened(inside(atom)).replace('～', &format!("[^{last}]*")))
        }
        '_' => r"(?: [a-z가-힣]+)".to_owned(),
        '!' => r"\b".to_owned(),
        '(' => "(?:".to_owned(),
        '<' => "(".to_owned(),
        '>' => ")".to_owned(),
        '[' => r"(?: \()".to_owned(),
        ']' => r"(?: \))".to_owned(),
        ')' | '|' | '?' | '+' | '*' | '{' => atom.to_owned(),
        _ => format!("(?: {})", regex::escape(atom)),
    };
    atoms.find_iter(pattern).map(|found| atom(found.as_str())).collect()
}

/// Fills in `$1` and the like. Within brackets, a capture gives only its formulas, with commas between them.
fn expanded(replacement: &str, found: &Captures<'_>) -> String {
    let (mut text, mut is_inside) = (" ".to_owned(), false);
    for token in regex!(r"\$[0-9]|.").find_iter(replacement).map(|token| token.as_str()) {
        let number = token.strip_prefix('$').and_then(|digit| digit.parse().ok());
        match number.map(|number| found.get(number).map_or("", |capture| capture.as_str())) {
            Some(capture) if is_inside => {
                text += &capture.split(' ').filter(|token| token.starts_with(OPENINGS)).map(inside).join("，");
            }
            Some(capture) => text += capture,
            None if is_inside => text += &widened(token.trim()),
            None => text += token,
        }
        is_inside = token.starts_with(OPENINGS) || is_inside && !token.starts_with(CLOSINGS);
    }
    // A capture that is absent leaves no argument.
    text.replace("，）", "）") + " "
}
