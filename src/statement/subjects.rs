//! Finds the values that a phrase is about where it does not name them, as in "all coordinates are distinct".

use itertools::Itertools;

use super::clauses::Clause;
use super::formula::{self, Term};
use super::layout::Layout;
use super::scope::Scope;
use super::sentences::{Origin, Place, Sentence};
use super::tagging::Piece;

pub struct Subjects<'a> {
    pub sentences: &'a [Sentence],
    pub clauses: &'a [Clause],
    pub layout: &'a Layout,
    /// The characters that stand alone or in quotes anywhere in the statement.
    pub symbols: &'a [char],
}

impl Subjects<'_> {
    pub fn clause_at(&self, place: Place) -> Option<usize> {
        let clause = self.clauses.iter().rposition(|clause| clause.start <= place)?;
        // A clause that only goes on about a line belongs to the clause that has the line, or else to the next.
        let owners = || self.layout.fields.iter().map(|field| field.clause);
        let is_announcing = self.clauses[clause].lines.is_some() && owners().any(|own| own == clause + 1);
        let owner = owners().filter(|&own| own <= clause).max().filter(|&own| own == clause || !is_announcing);
        owner
            .or(owners().min_by_key(|&own| (own < clause, own)))
            .filter(|_| self.sentences[place.0].origin == Origin::Input)
    }

    /// Returns the fields that `fits` allows among those that a phrase at `place` may be about. `noun` is its subject,
    /// unless that is a word such as "they" or "numbers".
    pub fn implied(&self, place: Place, noun: Option<&str>, fits: &dyn Fn(usize) -> bool) -> Vec<usize> {
        let of_clause = |clause: usize| {
            self.layout.ids().filter(|&id| self.layout.fields[id].clause == clause && fits(id)).collect_vec()
        };
        let everywhere = self.layout.ids().filter(|&id| fits(id)).collect_vec();
        let here = self.clause_at(place).map(of_clause).unwrap_or_default();
        let Some(noun) = noun else { return if here.is_empty() { everywhere } else { here } };
        let mentions =
            self.mentions(noun).filter(|mention| mention.0 != place.0 || mention.1 + 8 < place.1).collect_vec();
        let named = mentions.iter().flat_map(|&mention| self.named_at(mention)).unique().collect_vec();
        if named.iter().any(|&field| fits(field)) {
            return named.into_iter().filter(|&field| fits(field)).collect();
        }
        let clauses = mentions
            .iter()
            .filter_map(|&mention| self.clause_at(mention))
            .filter(|&clause| !of_clause(clause).is_empty());
        let clauses = clauses.unique().collect_vec();
        match self.clause_at(place) {
            Some(own) if clauses.contains(&own) => here,
            _ if clauses.len() == 1 => of_clause(clauses[0]),
            _ if everywhere.iter().map(|&id| self.layout.fields[id].clause).all_equal() => everywhere,
            _ => Vec::new(),
        }
    }

    pub fn clauses_with_vertices(&self) -> Vec<usize> {
        let sentences = self.sentences.iter().enumerate();
        let places = sentences.flat_map(|(number, sentence)| {
            sentence.pieces.iter().positions(|piece| piece.is_fact("vertices")).map(move |place| (number, place))
        });
        places.filter_map(|place| self.clause_at(place)).collect()
    }

    /// Returns the names that an adjective stands before.
    pub fn names_after(&self, (sentence, place): Place, scope: &Scope<'_>) -> Vec<Term> {
        let rest = self.sentences[sentence].pieces[place + 1..].iter();
        let mut near =
            rest.take_while(|piece| !piece.is_fact("end") && !matches!(piece, Piece::Word(_) | Piece::Relation(_)));
        let names = near.find_map(|piece| if let Piece::Terms(text) = piece { formula::terms(text) } else { None });
        names.into_iter().flatten().filter(|name| !scope.matches(name).is_empty()).collect()
    }

    fn mentions(&self, noun: &str) -> impl Iterator<Item = Place> {
        let stem = noun.strip_suffix('s').unwrap_or(noun).to_owned();
        let input = self.sentences.iter().enumerate().filter(|(_, sentence)| sentence.origin == Origin::Input);
        let pieces = input.flat_map(|(number, sentence)| {
            sentence.pieces.iter().enumerate().map(move |(place, piece)| ((number, place), piece))
        });
        pieces
            .filter(move |(_, piece)| matches!(piece, Piece::Word(word) if word.starts_with(&stem)))
            .map(|(place, _)| place)
    }

    /// Returns the fields whose names follow a word, as in "the weight w".
    fn named_at(&self, (sentence, place): Place) -> Vec<usize> {
        let Some(Piece::Terms(text)) = self.sentences[sentence].pieces.get(place + 1) else { return Vec::new() };
        formula::terms(text)
            .iter()
            .flatten()
            .flat_map(|name| self.layout.matches(name))
            .map(|found| found.field)
            .collect()
    }
}
