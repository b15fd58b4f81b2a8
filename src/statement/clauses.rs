//! Splits prose into clauses, each about one line of the input or one run of like lines, and notes what each mentions.

use itertools::Itertools;

use super::formula::{self, Term};
use super::sentences::{Origin, Place, Sentence};
use super::tagging::Piece;

#[derive(Clone, Debug, Default)]
pub struct Clause {
    pub start: Place,
    /// No phrase says that it is about another line, so it may go on about the line before.
    pub is_soft: bool,
    /// How many lines it speaks of, as in "the next n lines".
    pub lines: Option<Term>,
    /// It says "each line" or "one per line", without a number of lines.
    pub is_repeated: bool,
    /// The numbers of values, as in "n integers".
    pub counts: Vec<Term>,
    /// Each list of names, and whether it comes before the description of the values.
    pub lists: Vec<(Vec<Term>, bool)>,
    /// The names that its relations bound.
    pub bounded: Vec<Term>,
    /// The formats of queries, as in "1 l r".
    pub kinds: Vec<Vec<Term>>,
    /// Quoted words, which may be queries without arguments.
    pub literals: Vec<Term>,
}

impl Clause {
    pub fn followed_by(mut self, next: &Self) -> Self {
        self.is_repeated |= next.is_repeated;
        self.counts.extend_from_slice(&next.counts);
        self.lists.extend_from_slice(&next.lists);
        self.bounded.extend_from_slice(&next.bounded);
        self.kinds.extend_from_slice(&next.kinds);
        self.literals.extend_from_slice(&next.literals);
        self
    }
}

pub fn is_name(term: &Term) -> bool {
    match term {
        Term::Sequence(parts) => is_name(&parts[0]),
        _ => matches!(term, Term::Name(..)),
    }
}

/// Returns the names that a relation bounds: those that stand alone between its signs, or within bars.
pub fn bounded_by(relation: &str) -> Vec<Term> {
    let unbarred = |term: Term| match term {
        Term::Call(function, mut inner) if function == "abs" && inner.len() == 1 => inner.remove(0),
        _ => term,
    };
    let chains = formula::alternatives(relation).into_iter().flatten();
    chains
        .flat_map(|chain| formula::collapsed(chain.lists.concat()).unwrap_or_else(|| chain.lists.concat()))
        .map(unbarred)
        .filter(is_name)
        .collect()
}

pub fn of(sentences: &[Sentence]) -> Vec<Clause> {
    let mut clauses: Vec<Clause> = Vec::new();
    let input = sentences.iter().take_while(|sentence| sentence.origin == Origin::Input).collect_vec();
    let is_cue =
        |piece: &Piece| piece.call().is_some_and(|(function, _)| ["line", "lines", "each"].contains(&&*function));
    // In a language whose phrases are unknown, each sentence may be about a line.
    let has_cues = input.iter().flat_map(|sentence| &sentence.pieces).any(is_cue);
    for (number, sentence) in input.into_iter().enumerate() {
        let mut is_head = true;
        if !has_cues && (number == 0 || sentence.pieces.iter().any(|piece| matches!(piece, Piece::Relation(_))))
            || clauses.is_empty()
        {
            clauses.push(Clause { start: (number, 0), is_soft: has_cues, ..Clause::default() });
        }
        let head = sentence.pieces.iter().take_while(|piece| !piece.is_fact("end") && !piece.is_fact("guarantee"));
        let counts = head.clone().any(|piece| piece.call().is_some_and(|(function, _)| function == "count"));
        let names = head.clone().any(|piece| matches!(piece, Piece::Terms(_)))
            && head.clone().any(|piece| matches!(piece, Piece::Relation(_)));
        let is_used = clauses.last().is_some_and(|last| !last.lists.is_empty() || !last.counts.is_empty());
        if is_used && (counts || names) && !sentence.pieces.iter().any(is_cue) {
            clauses.push(Clause { start: (number, 0), is_soft: true, ..Clause::default() });
        }
        let mut kind = None;
        for (place, piece) in sentence.pieces.iter().enumerate() {
            let (function, arguments) = piece.call().unwrap_or_default();
            let goes_on =
                function == "each" && clauses.last().is_some_and(|last| last.lines.is_some() || last.is_repeated);
            if is_cue(piece) && !goes_on {
                // What a sentence says before its first cue belongs to it, as in "n is given on the first line".
                let has_begun = clauses.last().is_some_and(|last| last.start.0 == number);
                let start = (number, if has_begun { place } else { 0 });
                clauses.push(Clause {
                    start,
                    lines: arguments.first().cloned(),
                    is_repeated: function == "each",
                    ..Clause::default()
                });
                is_head = true;
            }
            let Some(clause) = clauses.last_mut() else { continue };
            match (piece, &*function) {
                (_, "count") if arguments.len() == 1 => clause.counts.extend(arguments),
                (_, "format") => clause.kinds.push(arguments),
                (_, "kind") if arguments.len() == 1 => kind = Some(arguments),
                (_, "perline") => clause.is_repeated = true,
                (_, "end") => is_head = false,
                (Piece::Relation(text), _) => {
                    // In "n integers a_1 ≤ … ≤ a_n", the relation brings in the name.
                    let sequences = bounded_by(text).into_iter().filter(|name| matches!(name, Term::Sequence(_)));
                    clause.lists.extend(sequences.map(|name| (vec![name], false)));
                    clause.bounded.extend(bounded_by(text));
                }
                (Piece::Set(text), _) => clause.literals.extend(formula::terms(text).into_iter().flatten()),
                (Piece::Terms(text), _) => {
                    let unwrapped = |term: Term| if let Term::List(terms) = term { terms } else { vec![term] };
                    let names =
                        formula::terms(text).into_iter().flatten().flat_map(unwrapped).filter(is_name).collect_vec();
                    clause.kinds.extend(
                        kind.take().filter(|_| is_head && !names.is_empty()).map(|kind| [kind, names.clone()].concat()),
                    );
                    clause.lists.extend((!names.is_empty()).then_some((names, is_head)));
                }
                _ => {}
            }
        }
    }
    // The formats of queries may be given in the story, and then are those of the last repeated lines.
    if clauses.iter().all(|clause| clause.kinds.is_empty())
        && let Some(last) = clauses.iter_mut().rfind(|clause| clause.lines.is_some())
    {
        last.kinds = kinds(sentences);
    }
    clauses
}

/// Returns the formats of queries, wherever they are given.
pub fn kinds(sentences: &[Sentence]) -> Vec<Vec<Term>> {
    let calls = sentences.iter().flat_map(|sentence| &sentence.pieces).filter_map(Piece::call);
    calls.filter(|(function, _)| function == "format").map(|(_, kind)| kind).collect()
}
