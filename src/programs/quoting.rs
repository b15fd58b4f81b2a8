//! Quotes a program's own words in a message.

use crate::model::{Ending, Output, Run};

/// A program's reason for its verdict: its last line on standard error, or else on standard output.
pub fn last_words(run: &Run) -> String {
    let printed = run.output.excerpt();
    let line = run.stderr.lines().next_back().or(printed.lines().next_back());
    match (line, &run.ending) {
        (Some(line), _) => line.trim().trim_start_matches("FAIL ").to_owned(),
        (None, Ending::Crashed(cause)) => format!("nothing, but {cause}"),
        (None, _) => "nothing".to_owned(),
    }
}

pub fn quoted_stderr(run: &Run) -> String {
    run.stderr.lines().map(|line| format!("\n  {line}")).collect()
}

pub fn brief(output: &Output) -> String {
    const MAX_CHARS: usize = 60;
    let excerpt = output.excerpt().replace('\n', " ");
    excerpt.char_indices().nth(MAX_CHARS).map_or_else(|| excerpt.clone(), |(end, _)| format!("{}…", &excerpt[..end]))
}
