//! Sorts tokens and lines whose order may not matter. The result reads better, and often lets another edit succeed.

use std::ops::Range;

use super::session::Session;
use super::tokenized::Text;
use crate::model::Stop;

const MAX_LISTS: usize = 20;

pub fn sort(session: &mut Session<'_>) -> Result<(), Stop> {
    // First only the first two tokens of a line are sorted, as the ends of an edge would be, and then the whole line.
    for longest in [2, usize::MAX] {
        let lines = |text: &Text| (0..text.height()).filter(|&line| text.width(line) > 1).take(MAX_LISTS).collect();
        session.for_each(lines, |session, text, &line: &usize| {
            let start = text.tokens(line).start;
            session.adopts(sorted(text, start..start + text.width(line).min(longest), 1)).map(drop)
        })?;
    }
    let runs =
        |text: &Text| text.runs().filter(|run| run.len() > 1 && text.width(run.start) > 0).take(MAX_LISTS).collect();
    session.for_each(runs, |session, text, run: &Range<usize>| {
        // The run is also tried without its first line, which may be a header that looks like the others.
        for start in [run.start, run.start + 1] {
            if session.adopts(sorted(text, text.tokens_in(start..run.end), text.width(start)))? {
                break;
            }
        }
        Ok(())
    })
}

/// Returns the text with `tokens` sorted as records of `width` tokens each.
fn sorted(text: &Text, tokens: Range<usize>, width: usize) -> String {
    let spellings = |start: usize| (start..start + width).map(|token| text.spelling(token));
    let mut starts: Vec<usize> = tokens.clone().step_by(width).collect();
    starts.sort_unstable_by(|&a, &b| spellings(a).cmp(spellings(b)));
    let mut editor = text.editor();
    for (target, token) in tokens.zip(starts.into_iter().flat_map(|start| start..start + width)) {
        editor.set(target, text.spelling(token));
    }
    editor.finish()
}
