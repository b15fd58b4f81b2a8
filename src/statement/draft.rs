//! Makes a spec of a layout and its findings, checks it against the samples, and marks what is in doubt.

use itertools::Itertools;

use super::columns::Columns;
use super::findings::{Findings, Rule, Source};
use super::formula::{self, Term};
use super::layout::Layout;
use super::sentences::Sentence;
use super::spelling::{INDENT, Speller};
use super::tagging::Piece;
use super::{bounds, clauses, hints};
use crate::spec::{GUESS_MARK, InputSpec, Spec};
use crate::support::text::printable;

const MAX_QUOTES: usize = 40;
const MAX_QUOTE_CHARACTERS: usize = 300;
/// The generator is asked about this many rules at most, when it cannot meet them all.
const MAX_DROPS: usize = 12;

#[derive(Clone)]
pub struct Draft<'a> {
    pub layout: &'a Layout,
    pub columns: &'a Columns<'a>,
    pub sentences: &'a [Sentence],
    pub findings: Findings,
    /// Doubts about the whole spec, which are marked on its first line.
    pub doubts: Vec<String>,
}

/// Returns a sentence in quotes, on one line and of bounded length, so that it stays a comment.
pub fn quoted(sentence: &str) -> String {
    let text =
        printable(&sentence.replace('$', "").replace(['‹', '›'], "`").replace(super::document::PICTURE, "[picture]"));
    let end = if text.chars().count() > MAX_QUOTE_CHARACTERS { "…" } else { "" };
    format!("\"{}{end}\"", String::from_iter(text.chars().take(MAX_QUOTE_CHARACTERS)))
}

impl Draft<'_> {
    /// Drops what the samples refute, and guesses what is missing.
    pub fn mend(&mut self) {
        let (layout, columns) = (self.layout, self.columns);
        bounds::spell_out_long_numbers(&mut self.findings);
        for field in layout.ids().filter(|&field| columns.places(field) > 0 && !columns.has_text(field)) {
            if !self.findings.patterns.contains_key(&field) && !self.findings.places.contains_key(&field) {
                self.findings.places.insert(field, [Term::Number(0), Term::Number(columns.places(field) as i128)]);
                self.doubts.push("the number of decimal places is that of the samples".to_owned());
            }
        }
        self.take_lengths_of_rows();
        if !columns.tests.is_empty() {
            hints::suspect(layout, columns, &mut self.findings);
        }
        for (&field, pattern) in &mut self.findings.patterns {
            if pattern.letters.is_empty() && pattern.words.is_empty() {
                *pattern = pattern.guessed(columns.values(field));
            }
        }
        if !self.reads_samples() {
            self.drop_refuted();
        }
        if Spec::parse("", &self.text()).and_then(InputSpec::bounded).is_err() {
            bounds::complete(layout, columns, &mut self.findings);
        }
    }

    /// Gives a string the one value before it that is its length in all samples, or the length 1 if they all have that.
    fn take_lengths_of_rows(&mut self) {
        let (layout, columns) = (self.layout, self.columns);
        for (&field, pattern) in &mut self.findings.patterns {
            let is_free = pattern.lengths.is_none()
                && pattern.words.is_empty()
                && !self.findings.rules.iter().any(|rule| rule.calls(&["len"]) && rule.mentions(field));
            let is_length = |&other: &usize| {
                let fits = |test: &Vec<Vec<&str>>| test[field].iter().all(|row| test[other] == [row.len().to_string()]);
                is_free
                    && !layout.is_repeated(other)
                    && columns.values(field).any(|row| row.len() > 2)
                    && columns.tests.iter().all(fits)
            };
            let is_letter = is_free && layout.is_repeated(field) && columns.values(field).map(str::len).dedup().eq([1]);
            if is_letter {
                pattern.lengths = Some([Term::Number(1), Term::Number(1)]);
            } else if let Ok(length) = (0..field).filter(is_length).exactly_one() {
                pattern.lengths = Some([Term::Field(length), Term::Field(length)]);
            }
        }
    }

    fn reads_samples(&self) -> bool {
        Spec::parse("", &self.text())
            .is_ok_and(|spec| self.columns.texts.iter().all(|text| spec.accepts(text.as_bytes())))
    }

    fn drop_refuted(&mut self) {
        let mut loose = Self { findings: Findings { rules: Vec::new(), ..self.findings.clone() }, ..self.clone() };
        for (&field, pattern) in &mut loose.findings.patterns {
            *pattern = super::strings::Pattern::default().guessed(self.columns.values(field));
        }
        for (field, pattern) in self.findings.patterns.clone() {
            for tried in [pattern.clone(), pattern.guessed(self.columns.values(field))] {
                let before = loose.findings.patterns.insert(field, tried);
                if loose.reads_samples() {
                    break;
                }
                loose.findings.patterns.extend(before.map(|before| (field, before)));
            }
        }
        for rule in std::mem::take(&mut self.findings.rules) {
            loose.findings.rules.push(rule);
            if !loose.reads_samples() {
                loose.drop_rule(loose.findings.rules.len() - 1);
            }
        }
        *self = loose;
    }

    fn drop_rule(&mut self, place: usize) {
        if let Source::Sentence(number) = self.findings.rules.remove(place).source {
            self.findings.unread.insert(number);
        }
    }

    /// Returns the number of things for the user to settle.
    pub fn guesses(&self) -> usize {
        let rules = self.findings.rules.iter().filter(|rule| matches!(rule.source, Source::Guess(_))).count();
        rules
            + self.findings.unread.len()
            + self.findings.patterns.values().filter(|pattern| pattern.is_guess).count()
            + self.doubts.len()
    }

    /// Returns the spec, without the rules that the generator cannot meet.
    pub fn finished(mut self) -> Option<String> {
        let works = |draft: &Self| InputSpec::parse("", &draft.text()).is_ok() && draft.reads_samples();
        if works(&self) {
            return Some(self.text());
        }
        let without = |draft: &mut Self, place: usize| {
            if let Source::Hint(number) = draft.findings.rules[place].source {
                draft.findings.unread.insert(number);
            }
            draft.drop_rule(place);
        };
        let completed = |mut draft: Self| {
            bounds::complete(draft.layout, draft.columns, &mut draft.findings);
            works(&draft).then(|| draft.text())
        };
        let is_plain =
            |rule: &Rule| rule.alternatives.len() == 1 && !rule.is_on_group() && rule.alternatives[0].signs.len() > 1;
        let places = (0..self.findings.rules.len()).rev().sorted_by_key(|&place| is_plain(&self.findings.rules[place]));
        for place in places.take(MAX_DROPS) {
            let mut draft = self.clone();
            without(&mut draft, place);
            if let Some(text) = completed(draft) {
                return Some(text);
            }
        }
        for keeps_plain in [true, false] {
            while let Some(place) = self.findings.rules.iter().position(|rule| !keeps_plain || !is_plain(rule)) {
                without(&mut self, place);
            }
            if let Some(text) = completed(self.clone()) {
                return Some(text);
            }
        }
        None
    }

    /// Returns the first field that a sentence names.
    fn field_in(&self, sentence: &Sentence) -> Option<usize> {
        let names = |piece: &Piece| match piece {
            Piece::Terms(text) => formula::terms(text).unwrap_or_default(),
            Piece::Relation(text) => clauses::bounded_by(text),
            _ => Vec::new(),
        };
        sentence
            .pieces
            .iter()
            .flat_map(names)
            .flat_map(|name| self.layout.matches(&name))
            .map(|found| found.field)
            .next()
    }

    pub fn text(&self) -> String {
        let (speller, findings) = (Speller::new(self.layout), &self.findings);
        let marked = |line: String, remarks: &[String]| {
            if remarks.is_empty() { line } else { format!("{line}  {GUESS_MARK}: {}", remarks.join("; ")) }
        };
        let layout = speller.layout(self.layout);
        // A mark counts only on a line that says something, so each sentence is quoted beside the values it is about.
        let mut remarks = vec![Vec::new(); layout.len()];
        remarks[0].clone_from(&self.doubts);
        for sentence in findings
            .unread
            .iter()
            .take(MAX_QUOTES)
            .map(|&number| &self.sentences[number])
            .unique_by(|sentence| &sentence.text)
        {
            let line =
                self.field_in(sentence).and_then(|field| layout.iter().position(|(_, fields)| fields.contains(&field)));
            remarks[line.unwrap_or(layout.len() - 1)].push(format!("not read: {}", quoted(&sentence.text)));
        }
        remarks[0].extend(
            (findings.unread.len() > MAX_QUOTES)
                .then(|| format!("{} more sentences were not read", findings.unread.len() - MAX_QUOTES)),
        );
        let spelled = |rule: &Rule| {
            let line = speller.alternatives(&rule.alternatives);
            // A spec takes rows of their own lengths for tests, and asks whether a rule over them all is meant.
            let is_ragged = |field: usize| {
                self.layout.fields[field]
                    .dimensions
                    .iter()
                    .flat_map(|one| one.count.fields())
                    .any(|count| self.layout.is_repeated(count))
            };
            let covers_rows =
                self.layout.tests.is_none() && !rule.is_per_row && rule.calls(&["distinct", "count", "frequency"]);
            match rule.source {
                Source::Guess(reason) => marked(line, &[reason.to_owned()]),
                Source::Default(remark) if !remark.is_empty() => format!("{line}  # {remark}"),
                _ if covers_rows && rule.terms().filter_map(Term::field).any(is_ragged) => {
                    format!("{line}  # all tests")
                }
                _ => line,
            }
        };
        let mut lines = Vec::new();
        for ((line, fields), remarks) in layout.into_iter().zip(&remarks) {
            let indent = " ".repeat(line.len() - line.trim_start().len());
            lines.push(marked(line, remarks));
            let of_row = findings
                .rules
                .iter()
                .filter(|rule| rule.is_per_row && fields.iter().any(|&field| rule.mentions(field)));
            lines.extend(of_row.map(|rule| indent.clone() + &spelled(rule)).unique());
        }
        let others = findings.rules.iter().filter(|rule| !rule.is_per_row);
        let (inner, outer): (Vec<&Rule>, Vec<&Rule>) = others.partition(|rule| rule.is_in_test(self.layout));
        lines.extend(
            inner.into_iter().map(|rule| spelled(rule).lines().map(|line| format!("{INDENT}{line}")).join("\n")),
        );
        lines.push(String::new());
        let (groups, plain): (Vec<&Rule>, Vec<&Rule>) = outer.into_iter().partition(|rule| rule.is_on_group());
        lines.extend(plain.into_iter().map(spelled));
        for (&field, [least, most]) in &findings.places {
            let least = if *least == Term::Number(0) { String::new() } else { format!("{}, ", speller.term(least)) };
            lines.push(format!("decimals({}, {least}{})", speller.name(field), speller.term(most)));
        }
        for (&field, pattern) in &findings.patterns {
            let remarks =
                Vec::from_iter(pattern.is_guess.then(|| "these are the characters of the samples".to_owned()));
            lines.push(marked(format!("{} matches {}", speller.name(field), pattern.spelled(&speller)), &remarks));
        }
        lines.extend(groups.into_iter().map(spelled));
        lines.join("\n") + "\n"
    }
}
