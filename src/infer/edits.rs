//! Makes more valid inputs by editing the samples, before any layout is known. They rule out layouts that fit the
//! samples only by chance.

use std::ops::Range;

use itertools::Itertools;

use super::validator::{Validator, first_valid};
use crate::model::Result;

const MAX_EDITED_SAMPLES: usize = 3;
const MAX_EDITED_BYTES: usize = 4_000;
const MAX_NUMBERS: usize = 14;
const MAX_WORDS: usize = 6;
/// Only this many tokens at the start of a line are edited, since counts usually come first.
const COUNTS_ON_A_LINE: usize = 5;
const MAX_TAIL: usize = 3;
/// This many samples or fewer may not show which number counts which lines, so lines are removed to find out.
const FEW_SAMPLES: usize = 3;

#[derive(Default)]
pub struct ValidEdits {
    pub valid: Vec<String>,
    /// This tells whether the validator accepts further tests appended to an input, if that is known.
    pub is_open_ended: Option<bool>,
    /// The validator stops reading once it has what it needs, and accepts whatever follows.
    pub is_lenient: bool,
}

pub fn ask(samples: &[&str], validator: &dyn Validator) -> Result<ValidEdits> {
    let small = samples.iter().copied().filter(|text| (2..=MAX_EDITED_BYTES).contains(&text.len())).collect_vec();
    // The last of the small samples is edited too, because the smallest may be too trivial to show anything.
    let edited = small.iter().take(MAX_EDITED_SAMPLES - 1).chain(small.last()).copied().dedup().collect_vec();
    let mut edits = ValidEdits::default();
    for text in edited {
        if is_lenient(text, validator)? {
            return Ok(ValidEdits { is_lenient: true, ..ValidEdits::default() });
        }
        let other_end = first_valid(other_ends(text), validator)?;
        edits.is_open_ended = edits.is_open_ended.max(Some(other_end.is_some()));
        edits.valid.extend(other_end);
        edits.valid.extend(Some(with_other_tokens(text, validator)?).filter(|other| other != text));
    }
    if let (Some(text), ..=FEW_SAMPLES) = (small.last(), samples.len()) {
        edits.valid.extend(with_a_line_less(text, validator)?);
    }
    Ok(edits)
}

/// Lowers each count on the first line by one and removes a line that it may count. Returns the results that are valid.
fn with_a_line_less(text: &str, validator: &dyn Validator) -> Result<Vec<String>> {
    let lines = text.lines().collect_vec();
    let header = lines[0].split(' ').collect_vec();
    let counts = header.iter().enumerate().take(COUNTS_ON_A_LINE).filter_map(|(index, token)| {
        Some((index, token.parse::<usize>().ok().filter(|count| (1..lines.len()).contains(count))?))
    });
    let counts = counts.collect_vec();
    let shorter = |&(index, count): &(usize, usize)| {
        let (mut tokens, less) = (header.clone(), (count - 1).to_string());
        tokens[index] = &less;
        // The counted block may end right after the header, after another count's block, or at the end of the input.
        let ends = counts.iter().map(|(_, other)| other + count).chain([count, count + 1, lines.len() - 1]);
        let without =
            |row: usize| [&[&*tokens.join(" ")], &lines[1..row], &lines[row + 1..]].concat().join("\n") + "\n";
        first_valid(ends.filter(|&row| row < lines.len()).sorted().dedup().map(without), validator).transpose()
    };
    counts.iter().filter_map(shorter).collect()
}

/// Returns whether the validator accepts extra lines or numbers. Its verdicts on edits would then hide every count.
fn is_lenient(text: &str, validator: &dyn Validator) -> Result<bool> {
    let ends_in_numbers = text.lines().next_back().is_some_and(|line| line.split(' ').all(is_number));
    let last = text.split_whitespace().next_back().unwrap_or_default();
    let longer_line = ends_in_numbers.then(|| format!("{} {last}\n", text.trim_end()));
    Ok(first_valid([format!("{text}\u{1}\u{2}\n")].into_iter().chain(longer_line), validator)?.is_some())
}

fn is_number(token: &str) -> bool {
    token.bytes().all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte))
}

fn other_ends(text: &str) -> Vec<String> {
    let starts = text.rmatch_indices('\n').skip(1).take(MAX_TAIL).map(|(end, _)| end + 1);
    [0].into_iter().chain(starts).map(|start| format!("{text}{}", &text[start..])).collect()
}

/// Tries small edits of single tokens, and returns the text with all those that kept it valid.
fn with_other_tokens(text: &str, validator: &dyn Validator) -> Result<String> {
    let span = |token: &str| {
        let start = token.as_ptr() as usize - text.as_ptr() as usize;
        start..start + token.len()
    };
    let widths = text.lines().map(|line| line.split(' ').count()).collect_vec();
    // The first lines, and those whose width differs from the line before, are edited first, since they tend to hold
    // counts.
    let lines = text.lines().enumerate().sorted_by_key(|&(row, _)| row > 2 && widths[row] == widths[row - 1]);
    let tokens = lines.flat_map(|(_, line)| line.split(' ').take(COUNTS_ON_A_LINE)).collect_vec();
    let numbers = tokens.iter().filter_map(|token| {
        let number =
            token.parse::<usize>().ok().filter(|&number| number <= text.len() && number.to_string() == *token)?;
        Some((span(token), vec![(number + 1).to_string(), number.abs_diff(1).to_string()]))
    });
    let words = tokens.iter().filter(|token| token.is_ascii() && !is_number(token)).map(|token| {
        let (start, last) = token.split_at(token.len() - 1);
        let others = [format!("{token} {last}"), format!("{token}{last}"), start.to_owned()];
        (span(token), others.into_iter().filter(|other| !other.is_empty()).collect())
    });
    let edits: Vec<(Range<usize>, Vec<String>)> = numbers.take(MAX_NUMBERS).chain(words.take(MAX_WORDS)).collect();
    let mut edited = text.to_owned();
    for (span, others) in edits.into_iter().sorted_by_key(|(span, _)| span.start).rev() {
        let inputs = others.iter().map(|other| [&edited[..span.start], other, &edited[span.end..]].concat());
        edited = first_valid(inputs, validator)?.unwrap_or(edited);
    }
    Ok(edited)
}
