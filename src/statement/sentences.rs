//! Splits the sections of a statement into sentences, and has each one read.

use itertools::Itertools;

use super::document::Block;
use super::formula::{self, Term};
use super::sections::Sections;
use super::tagging::{self, Piece};
use super::{format_block, phrases};

/// A statement may have this many sentences and comparisons that bear on its input.
pub const MAX_SENTENCES: usize = 400;
/// A longer sentence is quoted without being read.
const MAX_SENTENCE_BYTES: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Words that are not understood describe the values, unless one of them is an alarm.
    Input,
    /// Every word must be understood.
    Constraint,
    /// The sentence is kept only for what it promises.
    Story,
}

#[derive(Clone, Debug)]
pub struct Sentence {
    pub text: String,
    pub origin: Origin,
    pub pieces: Vec<Piece>,
}

/// The number of a sentence, and of a piece within it.
pub type Place = (usize, usize);

impl Piece {
    /// Returns the function and the arguments of a fact such as `lines(n)`, or of one such as `tests`.
    pub fn call(&self) -> Option<(String, Vec<Term>)> {
        let Self::Fact(text) = self else { return None };
        match formula::terms(text)?.into_iter().exactly_one().ok()? {
            Term::Call(function, arguments) => Some((function, arguments)),
            Term::Name(function, _) => Some((function, Vec::new())),
            _ => None,
        }
    }

    pub fn is_fact(&self, fact: &str) -> bool {
        matches!(self, Self::Fact(text) if text == fact)
    }
}

/// Returns the sentences of the input section, then those of the constraints, and then the promises made elsewhere.
pub fn read(sections: &Sections) -> Vec<Sentence> {
    let prose = |blocks: &[Block]| {
        let paragraphs = blocks.iter().filter(|block| format_block::lines_of(block).is_none());
        paragraphs.flat_map(|block| split(block.text())).collect_vec()
    };
    let is_foreign = phrases::is_foreign(&sections.text_about_input());
    let stated = [(&sections.input, Origin::Input), (&sections.constraints, Origin::Constraint)];
    let stated = stated
        .into_iter()
        .flat_map(|(blocks, origin)| prose(blocks).into_iter().map(move |text| sentence(text, origin, is_foreign)));
    let elsewhere = prose(&sections.legend).into_iter().chain(prose(&sections.output));
    let all = stated.chain(elsewhere.filter(|text| text.len() <= MAX_SENTENCE_BYTES).unique().filter_map(promise));
    all.flat_map(halves)
        .take(MAX_SENTENCES + 1)
        .inspect(|sentence| tracing::debug!("{} is read as {:?}", sentence.text, sentence.pieces))
        .collect()
}

pub fn are_too_many(sections: &Sections) -> bool {
    let weight =
        |sentence: &Sentence| sentence.pieces.iter().filter(|piece| matches!(piece, Piece::Relation(_))).count().max(1);
    read(sections).iter().map(weight).sum::<usize>() > MAX_SENTENCES
}

/// Splits a promise where it is said again in other words, so that either half may be the one that is understood.
fn halves(mut sentence: Sentence) -> Vec<Sentence> {
    let is_promise = |pieces: &[Piece]| {
        sentence.origin == Origin::Constraint || pieces.iter().any(|piece| piece.is_fact("guarantee"))
    };
    let place = sentence.pieces.iter().position(|piece| piece.is_fact("restated"));
    let Some(place) = place.filter(|&place| place > 0 && is_promise(&sentence.pieces[..place])) else {
        return vec![sentence];
    };
    let mut pieces = sentence.pieces.split_off(place);
    pieces.insert(1, Piece::Fact("guarantee".to_owned()));
    let second = Sentence { pieces, ..sentence.clone() };
    vec![sentence, second]
}

fn sentence(text: String, origin: Origin, is_foreign: bool) -> Sentence {
    let is_short = text.len() <= MAX_SENTENCE_BYTES;
    let mut pieces = if is_short { phrases::read(&tagging::pieces(&text)) } else { Vec::new() };
    // No table knows the words of another language that promise something.
    let has_words = pieces.iter().any(|piece| matches!(piece, Piece::Word(_)));
    if !is_short || has_words && is_foreign {
        pieces.push(Piece::Fact("alarm".to_owned()));
    }
    Sentence { text, origin, pieces }
}

fn promise(text: String) -> Option<Sentence> {
    let mut pieces = phrases::read_story(&tagging::pieces(&text));
    if pieces.iter().any(|piece| piece.is_fact("guarantee")) {
        return Some(sentence(text, Origin::Constraint, false));
    }
    pieces.retain(|piece| matches!(piece, Piece::Fact(_) | Piece::Relation(_)));
    (!pieces.is_empty()).then_some(Sentence { text, origin: Origin::Story, pieces })
}

fn split(paragraph: &str) -> Vec<String> {
    let ends = regex!(
        r#"‹[^›]*›|["'].["']|\$[^$]*[^$.]\$|\b(i\. ?e|e\. ?g|etc|vs|Mrs?|Dr)\.|(?<end>[.?!]\$?( +|$)|다\.|。|\n)"#
    );
    let ends = ends.captures_iter(paragraph).filter_map(|found| Some(found.name("end")?.end()));
    let sentences = [0].into_iter().chain(ends).chain([paragraph.len()]).tuple_windows();
    let sentences = sentences.map(|(start, end)| paragraph[start..end].split_whitespace().join(" "));
    // Korean statements put the bounds after the full stop, where they would pass for a part of the next sentence.
    let bounds = regex!(r"^(\$?\((?:[^()가-힣]|\([^()]*\))*[≤<](?:[^()가-힣]|\([^()]*\))*\)\$?) ([가-힣].*)");
    let parted = |sentence: String| match bounds.captures(&sentence) {
        Some(found) => vec![found[1].to_owned(), found[2].to_owned()],
        None => vec![sentence],
    };
    sentences
        .flat_map(parted)
        .filter(|sentence| sentence.contains(|sign: char| sign.is_alphanumeric() || sign == super::document::PICTURE))
        .collect()
}
