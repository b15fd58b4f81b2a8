//! Finds the fields that a name of the statement stands for.

use itertools::Itertools;

use super::formula::Term;
use super::layout::{Dimension, Field, Layout};

/// A field, and those subscripts of the name that pick among its values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    pub field: usize,
    pub positions: Vec<Term>,
}

impl Match {
    pub fn of(field: usize) -> Self {
        Self { field, positions: Vec::new() }
    }
}

/// Spells a subscript as a field's tag has it.
pub fn tag(subscript: &Term) -> String {
    match subscript {
        Term::Number(number) => number.to_string(),
        Term::Name(base, subscripts) => base.clone() + &subscripts.iter().map(tag).join(""),
        Term::Binary(sign, left, right) => format!("{}{sign}{}", tag(left), tag(right)),
        _ => "?".to_owned(),
    }
}

impl Layout {
    /// Whether a subscript runs through all positions, as the `i` of `a_i` does.
    pub fn is_index(&self, subscript: &Term) -> bool {
        let Some(name) = subscript.bare().map(|name| name.trim_end_matches('\'')) else {
            return matches!(subscript, Term::Name(base, _) if base == "i" || base == "j");
        };
        let is_scalar = |field: &Field| field.base == name && field.tag.is_empty() && field.dimensions.is_empty();
        ["i", "j"].contains(&name) || name.len() == 1 && !self.fields.iter().any(is_scalar)
    }

    /// There are several matches if lines share the name, or if `x_i` stands for `x_1` and `x_2`.
    pub fn matches(&self, name: &Term) -> Vec<Match> {
        let (base, subscripts) = match name {
            Term::Name(base, subscripts) => (base, subscripts),
            Term::Sequence(parts) => return self.matches(&parts[0]),
            Term::Field(field) => return vec![Match::of(*field)],
            _ => return Vec::new(),
        };
        let is_exact = self.fields.iter().any(|field| field.base == *base);
        let is_named =
            |&id: &usize| self.fields[id].base == *base || !is_exact && self.fields[id].base.eq_ignore_ascii_case(base);
        let ranked = self.ids().filter(is_named).filter_map(|id| self.ranked(id, subscripts));
        ranked.min_set_by_key(|(rank, _)| *rank).into_iter().map(|(_, found)| found).collect()
    }

    fn ranked(&self, id: usize, subscripts: &[Term]) -> Option<(u8, Match)> {
        let field = &self.fields[id];
        let mut positions = match subscripts {
            [Term::Name(letters, none)] if ["ij", "ji", "ii"].contains(&&**letters) && none.is_empty() => {
                vec![Term::name(&letters[..1]), Term::name(&letters[1..])]
            }
            _ => subscripts.to_vec(),
        };
        let mut rank = u8::from(field.tag.is_empty() && !subscripts.is_empty());
        if field.tag.is_empty() && field.dimensions.is_empty() && !subscripts.is_empty() {
            rank = 3;
        }
        for own in &field.tag {
            if let Some(place) = positions.iter().rposition(|subscript| tag(subscript) == *own) {
                positions.remove(place);
            } else if subscripts.is_empty() || positions.pop_if(|last| self.is_index(last)).is_some() {
                rank = 2;
            } else {
                return None;
            }
        }
        // `a_i` is the array, where a statement has a number `a` as well.
        let is_too_deep = subscripts.is_empty() && !field.dimensions.is_empty() && field.kind.is_none();
        let has_scalar = || {
            self.fields
                .iter()
                .any(|other| other.base == field.base && other.tag.is_empty() && other.dimensions.is_empty())
        };
        Some((if is_too_deep && has_scalar() { 4 } else { rank }, Match { field: id, positions }))
    }

    /// Splits a name that no field has into a product, as `HW`, or into a name and its index, as `ai`.
    pub fn respelled(&self, name: &Term) -> Option<Term> {
        let Term::Name(base, subscripts) = name else { return None };
        let (first, rest) = base.split_at_checked(1).filter(|_| (2..=3).contains(&base.len()))?;
        let is_known = |letter: char| self.fields.iter().any(|field| field.base == letter.to_string());
        if !self.matches(name).is_empty() {
            None
        } else if base.chars().all(is_known) {
            Some(Term::binary('*', Term::name(first), Term::Name(rest.to_owned(), subscripts.clone())))
        } else {
            (["i", "j", "ij"].contains(&rest) && subscripts.is_empty())
                .then(|| Term::Name(first.to_owned(), vec![Term::name(rest)]))
        }
    }

    /// Looks up the names in the number of some values. Each is the last field so far that has the name.
    pub fn count(&self, term: &Term) -> Option<Term> {
        match term {
            Term::Number(_) | Term::Field(_) => Some(term.clone()),
            Term::Binary(sign, left, right) => Some(Term::binary(*sign, self.count(left)?, self.count(right)?)),
            _ => match self.respelled(term) {
                Some(respelled) => self.count(&respelled),
                None => Some(Term::Field(self.matches(term).last()?.field)),
            },
        }
    }

    /// Returns the number of subscripts from `first` to `last`.
    pub fn span(&self, first: &Term, last: &Term) -> Option<Dimension> {
        let first = first.constant().filter(|first| first.abs() < 100)?;
        Some(Dimension { count: self.count(last)?.plus(1 - first), first })
    }
}
