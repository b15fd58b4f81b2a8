//! Chooses the layout that leaves the least to settle, and falls back to a draft from the samples if none fits.

use itertools::Itertools;

use super::columns::{self, Columns, Lines};
use super::draft::{Draft, quoted};
use super::layout::Layout;
use super::sections::Sections;
use super::sentences::{self, Origin, Sentence};
use super::subjects::Subjects;
use super::{clauses, format_block, interpret, prose};
use crate::infer;
use crate::spec::GUESS_MARK;

/// This many layouts at most are written out and compared.
const MAX_DRAFTS: usize = 12;
const MAX_FIELDS: usize = 100;
const MAX_COMMENTS: usize = 40;

/// Returns a spec that accepts the samples. `doubt` is marked on it.
pub fn spec(sections: &Sections, samples: &[String], doubt: Option<&str>) -> Option<String> {
    let sentences = sentences::read(&sections.with_lost_names());
    let lines = samples.iter().map(|sample| columns::lines(sample)).collect_vec();
    from_statement(sections, &sentences, &lines, doubt).or_else(|| from_samples(&sentences, samples))
}

fn from_statement(
    sections: &Sections,
    sentences: &[Sentence],
    samples: &[Lines<'_>],
    doubt: Option<&str>,
) -> Option<String> {
    let with_columns = |layouts: Vec<Layout>| {
        let read = layouts.into_iter().filter_map(|layout| Some((Columns::read(&layout, samples)?, layout)));
        read.filter(|(_, layout)| (1..=MAX_FIELDS).contains(&layout.fields.len())).take(MAX_DRAFTS).collect_vec()
    };
    let kinds = clauses::kinds(sentences);
    let (mut layouts, mut clauses) = (with_columns(format_block::layouts(&sections.input, &kinds)), Vec::new());
    let is_prose = layouts.is_empty();
    if is_prose {
        clauses = clauses::of(sentences);
        layouts = with_columns(prose::layouts(sentences, &clauses, samples));
    }
    let symbols = sections.symbols();
    let mut drafts: Vec<Draft<'_>> = Vec::new();
    for (columns, layout) in &layouts {
        let findings =
            interpret::findings(&Subjects { sentences, clauses: &clauses, layout, symbols: &symbols }, columns);
        let mut draft =
            Draft { layout, columns, sentences, findings, doubts: Vec::from_iter(doubt.map(str::to_owned)) };
        draft.mend();
        draft.doubts.extend((is_prose && samples.is_empty()).then(|| "no sample confirms this layout".to_owned()));
        let is_settled = draft.guesses() == 0 && layout.vagueness == 0;
        drafts.push(draft);
        if is_settled {
            break;
        }
    }
    drafts.sort_by_key(|draft| (draft.guesses(), draft.layout.vagueness));
    if let [best, second, ..] = &mut drafts[..]
        && best.layout.vagueness > 0
        && (best.guesses(), best.layout.vagueness) == (second.guesses(), second.layout.vagueness)
        && best.layout.parts != second.layout.parts
    {
        best.doubts.push("the samples also fit another layout".to_owned());
    }
    drafts.into_iter().take(2).find_map(Draft::finished)
}

fn from_samples(sentences: &[Sentence], samples: &[String]) -> Option<String> {
    let inputs = samples.iter().map(|sample| sample.clone().into_bytes()).collect_vec();
    let draft = infer::draft(Some(&inputs).filter(|inputs| !inputs.is_empty())?, None).ok()?.text;
    let (first, rest) = draft.split_once('\n')?;
    let first = first.split(GUESS_MARK).next()?.trim_end();
    let stated = sentences.iter().filter(|sentence| sentence.origin != Origin::Story).take(MAX_COMMENTS);
    let quotes = stated.map(|sentence| format!("# {}\n", quoted(&sentence.text))).join("");
    Some(format!(
        "{first}  {GUESS_MARK}: the layout was not read, so all of this spec comes from the samples\n{rest}\n{quotes}"
    ))
}
