//! Decides which values a phrase without a name can be about, by what it says of them.

use itertools::Itertools;

use super::bounds;
use super::columns::Columns;
use super::findings::Findings;
use super::formula::Term;
use super::sentences::Place;
use super::strings::Pattern;
use super::subjects::Subjects;

/// What the sentence so far has been about.
#[derive(Default)]
pub struct Topic<'a> {
    pub names: Vec<Term>,
    /// A word stands before the names, as in "the degree of v".
    pub is_described: bool,
    pub noun: Option<&'a str>,
    /// The fields that an earlier phrase took the noun for.
    pub fields: Vec<usize>,
}

pub struct Candidates<'a> {
    pub subjects: &'a Subjects<'a>,
    pub columns: &'a Columns<'a>,
    pub findings: &'a Findings,
    /// The fields that a formula bounds.
    pub compared: &'a [usize],
}

impl Candidates<'_> {
    /// Returns the fields that a phrase without a name is about, or none if that is in doubt.
    pub fn fields(
        &self,
        function: &str,
        is_about_strings: bool,
        is_ahead: bool,
        place: Place,
        topic: &mut Topic<'_>,
    ) -> Vec<usize> {
        let (layout, findings) = (self.subjects.layout, self.findings);
        let is_text = |field: usize| findings.patterns.contains_key(&field);
        let is_about_order = ["distinct", "tuples", "located", "permutation", "symmetric", "distinctbut"]
            .contains(&function)
            || function.ends_with("creasing");
        let fits = |field: usize| match function {
            // A string of digits looks like a number in the samples.
            _ if is_about_strings => {
                is_text(field)
                    || !self.compared.contains(&field) && !layout.is_count(field) && findings.patterns.is_empty()
            }
            _ if is_about_order => layout.is_repeated(field),
            "different" => !layout.is_count(field) || is_ahead,
            "sum" => layout.is_repeated(field) && !is_text(field),
            "decimals" => self.columns.places(field) > 0,
            "cell" => layout.fields[field].dimensions.len() + usize::from(is_text(field)) == 2,
            "oneof" | "madeof" => is_text(field) || !self.compared.contains(&field),
            _ if is_ahead => !is_text(field),
            // A bound in words is taken only for a value that lacks one, since it may be about anything else.
            _ => {
                !is_text(field)
                    && !self.compared.contains(&field)
                    && (topic.fields.contains(&field)
                        || !findings.rules.iter().any(|rule| bounds::is_above(rule, field)))
            }
        };
        let noun = topic.noun.filter(|_| !is_ahead);
        let mut fields = self.subjects.implied(place, noun, &fits);
        if function.is_empty()
            && !is_about_strings
            && !is_ahead
            && noun.is_none()
            && fields.iter().any(|&field| layout.fields[field].dimensions.len() == 2)
        {
            // "The elements" are those of every matrix.
            fields = layout.ids().filter(|&field| fits(field) && layout.fields[field].dimensions.len() == 2).collect();
        }
        if function == "different"
            && !is_ahead
            && fields.iter().any(|&field| layout.fields[field].dimensions.len() == 2)
        {
            fields.retain(|&field| layout.fields[field].dimensions.len() == 2);
        }
        if function == "sum" && fields.iter().any(|&field| layout.is_count(field)) {
            fields.retain(|&field| layout.is_count(field));
        }
        let is_one_line = fields.iter().map(|&field| layout.fields[field].line).all_equal();
        let is_last_string =
            is_about_strings && self.subjects.clause_at(place) == layout.fields.last().map(|last| last.clause);
        if is_last_string && !is_ahead && function != "string" {
            // A closing remark is also about the earlier strings of which nothing was said.
            let lacks = |pattern: &Pattern| {
                if function == "letters" {
                    pattern.letters.is_empty() && pattern.words.is_empty()
                } else {
                    pattern.lengths.is_none()
                }
            };
            let plural = function == "samelength"
                || self.subjects.sentences[place.0].pieces[..place.1].iter().any(|piece| piece.is_fact("about"));
            fields.extend(
                findings.patterns.iter().filter(|(_, pattern)| plural && lacks(pattern)).map(|(field, _)| *field),
            );
            fields = fields.into_iter().sorted().dedup().collect();
        }
        let has_vertices =
            |field: &usize| self.subjects.clauses_with_vertices().contains(&layout.fields[*field].clause);
        if function.is_empty() && !is_about_strings && !is_ahead && fields.len() == 3 && fields.iter().all(has_vertices)
        {
            // An edge has its ends and then its weight.
            let is_about_ends = self.subjects.sentences[place.0].pieces[..place.1]
                .iter()
                .rev()
                .take(3)
                .any(|piece| piece.is_fact("vertices"));
            fields.drain(if is_about_ends { 2..3 } else { 0..2 });
        }
        let is_sure = match function {
            "tuples" => {
                is_one_line
                    && (fields.len() <= 3
                        || topic.noun == Some("points")
                            && fields.iter().all(|&field| layout.fields[field].base.is_empty()))
            }
            "different" | "located" => is_one_line,
            _ if is_about_order || function == "sum" || function == "cell" => fields.len() == 1,
            _ if is_about_strings || function == "decimals" => true,
            _ if is_ahead => {
                is_one_line
                    && self.subjects.clause_at(place) == fields.first().map(|&field| layout.fields[field].clause)
            }
            // Each kind of query has its own field for the one name.
            _ if fields.iter().all(|&field| layout.fields[field].kind.is_some())
                && fields.iter().map(|&field| &layout.fields[field].base).all_equal() =>
            {
                true
            }
            _ if noun.is_none() && fields.iter().all(|&field| layout.fields[field].dimensions.len() == 2) => true,
            _ => {
                is_one_line
                    && (noun.is_none()
                        || fields.len() <= 2
                        || fields.iter().all(|&field| layout.fields[field].base.is_empty()))
            }
        };
        fields.retain(|_| is_sure);
        topic.fields.clone_from(&fields);
        fields
    }
}
