//! Reads text that was copied from a page, which has lost its headings, its subscripts and its powers.

use std::borrow::Cow;

use itertools::Itertools;
use regex::Captures;

use super::Block;
use crate::spec::spelled_exactly;
use crate::statement::headings::Title;

pub fn blocks(text: &str) -> Vec<Block> {
    let (text, mut blocks) = (rejoined(text), Vec::new());
    let mut lines = text.lines().filter(|line| line.trim() != "Copy").peekable();
    let mut has_examples = false;
    while let Some(line) = lines.next() {
        let Some(title) = Title::of(line, has_examples) else {
            let mut paragraph = line.to_owned();
            // A sentence that was wrapped goes on in lower case, with a word and not with a name.
            let goes_on = |next: &&str| regex!(r"^[a-z]{2,}[ .,]").is_match(next) && Title::of(next, false).is_none();
            while let Some(next) = lines.next_if(|next| paragraph.contains(' ') && goes_on(next)) {
                paragraph += &format!(" {next}");
            }
            let paragraph = regex!("`([^`]+)`").replace_all(&paragraph, "‹$1›");
            // A copy has no quotes around the characters of a grid.
            let paragraph =
                regex!(r"(\b(?:of|is|are|and|or) |, )([#.?@*])(\.$|$|[, ])").replace_all(&paragraph, "$1‹$2›$3");
            let paragraph = regex!(r"(›, )([#.?@*])(\.$|$|[, ])").replace_all(&paragraph, "$1‹$2›$3");
            blocks.extend((!paragraph.trim().is_empty()).then(|| Block::Paragraph(paragraph.into_owned())));
            continue;
        };
        blocks.push(Block::Heading(line.to_owned()));
        has_examples |= title == Title::Examples;
        if let Title::SampleInput | Title::SampleOutput = title {
            while lines.next_if(|next| next.trim().is_empty()).is_some() {}
            // An explanation may follow an output, after an empty line.
            let belongs = |next: &&str| {
                Title::of(next, has_examples).is_none() && (title == Title::SampleInput || !next.trim().is_empty())
            };
            let sample = Vec::from_iter(std::iter::from_fn(|| lines.next_if(belongs)));
            // A copy may have no empty line there, and an explanation then shows by being a sentence among numbers.
            let is_prose = |line: &&str| {
                title == Title::SampleOutput && regex!(r"[a-z]{2,} [a-z]{2,}.*[.:]$|([a-z]{2,} ){4}").is_match(line)
            };
            let end = sample.iter().position(is_prose).filter(|&line| line > 0).unwrap_or(sample.len());
            blocks.push(Block::Preformatted(sample[..end].iter().flat_map(|line| [line, "\n"]).collect()));
        }
    }
    blocks
}

/// Puts together the formulas that a browser spreads over lines. KaTeX gives each subscript and power a line of its
/// own, and MathJax ends a line after each formula.
fn rejoined(text: &str) -> String {
    let text = regex!("(\\S) \n(\\S{1,12})\n\u{200b}\\s*?\n ?").replace_all(text, "${1}_{$2}");
    let text = regex!(r"([0-9A-Za-z)]) \n([−-]?[0-9A-Za-z]{1,6})\n ").replace_all(&text, "$1^{$2}");
    regex!(r"\n( ?[),;—]( |\n|$)| ?[.:] \S| [(a-z—])").replace_all(&text, "$1").into_owned()
}

/// Gives back the subscripts of `ai` and of `a1, a2, …, an`.
pub fn with_subscripts(text: &str) -> String {
    let sequence = regex!(r"\b([A-Za-z])[0-2]([ ,]*…[ ,]*)([A-Za-z])([A-Za-z]|[0-9][A-Za-z])\b");
    let text = sequence.replace_all(text, |found: &Captures<'_>| match found[1] == found[3] {
        true => format!("{}{}_{{{}}}", &found[0][..2 + found[2].len()], &found[3], &found[4]),
        false => found[0].to_owned(),
    });
    let is_flat = !regex!(r"_\{?[ij]").is_match(&text);
    let name = regex!(r"\b([A-Za-z])(i, ?j|ij|i|j)\b");
    if is_flat { name.replace_all(&text, "${1}_{$2}").into_owned() } else { text.into_owned() }
}

/// Reads each number that may be a power which lost its caret, such as `105`, as that power.
pub fn with_powers(text: &str) -> Cow<'_, str> {
    regex!(r"(\^\{?)?[0-9]+([.,][0-9]+)*").replace_all(text, |found: &Captures<'_>| {
        let digits = &found[0];
        match digits.parse().is_ok_and(|number| !spelled_exactly(number).starts_with(char::is_numeric)) {
            true if digits.starts_with("10") => format!("10^{{{}}}", &digits[2..]),
            true => format!("2^{{{}}}", &digits[1..]),
            false => digits.to_owned(),
        }
    })
}

/// Whether the text has a product such as `2·105`, or two such numbers as `105` and `109`. Neither happens by chance.
pub fn has_lost_powers(text: &str) -> bool {
    let mut powers = regex!(r"[^0-9.,]10([4-9]|1[0-8])\b").captures_iter(text).map(|found| found[1].to_owned());
    regex!(r"[0-9] ?\* ?10([2-9]|1[0-8])\b").is_match(text) || !powers.all_equal()
}
