//! Renders the statement as its author's Markdown, followed by the limits and the samples.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::{Package, limits, parse, samples};
use crate::model::Result;

/// A byte range of a text, and the text that replaces it.
pub type Edit = (Range<usize>, String);

/// Renders the statement, with `image_prefix` put before the name of each image.
pub fn markdown(package: &Package, image_prefix: &str) -> Result<String> {
    let source = package.statement.source.trim_end();
    let edits = parse(source).into_offset_iter().filter_map(|(event, range)| match event {
        Event::Start(Tag::Image { dest_url, .. }) => {
            let name = range.start + source[range].rfind(&*dest_url)?;
            Some((name..name, image_prefix.to_owned()))
        }
        // A blank is put after each `<`, since a site without formulas would take `<b` for a tag. TeX ignores the
        // blank.
        Event::InlineMath(_) | Event::DisplayMath(_) => {
            Some((range.clone(), source[range].replace("< ", "<").replace('<', "< ")))
        }
        _ => None,
    });
    let body = edited(source, edits.collect());
    let mut text = format!("{body}{}\n\n## Limits\n\n{}\n", missing_fence(source), limits(package));
    for (heading, sample) in samples(package)? {
        let longest = sample.split(|character| character != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        text += &format!("\n## {heading}\n\n{fence}\n{}\n{fence}\n", sample.trim_end());
    }
    Ok(text)
}

/// Returns the fence that closes a code block left open at the end of `source`, which would otherwise swallow all that
/// follows.
fn missing_fence(source: &str) -> String {
    let continued = format!("{source}\n\nmore");
    let Some((Event::End(TagEnd::CodeBlock), block)) = parse(&continued).into_offset_iter().last() else {
        return String::new();
    };
    let fence = continued[block].trim_start().chars().take_while(|character| "`~".contains(*character));
    format!("\n{}", String::from_iter(fence))
}

/// Escapes a text so that Markdown shows it literally, on one line.
pub fn escape(text: &str) -> String {
    let escape = |character: char| match character {
        '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '$' | '|' | '~' => format!("\\{character}"),
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        _ if character.is_control() => " ".to_owned(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

/// Applies edits to `source`. They must be in order, and must not overlap.
pub fn edited(source: &str, edits: Vec<Edit>) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        text.extend([&source[done..range.start], &replacement]);
        done = range.end;
    }
    text + &source[done..]
}
