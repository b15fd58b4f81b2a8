//! The statement as its author wrote it, with the limits and the samples.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::{Package, limits, parse, samples};
use crate::model::Result;

/// A stretch of a text, and what replaces it.
pub type Edit = (Range<usize>, String);

/// `image_prefix` comes before the name of each image.
pub fn markdown(package: &Package, image_prefix: &str) -> Result<String> {
    let source = package.statement.source.trim_end();
    let edits = parse(source).into_offset_iter().filter_map(|(event, range)| match event {
        Event::Start(Tag::Image { dest_url, .. }) => {
            let name = range.start + source[range].rfind(&*dest_url)?;
            Some((name..name, image_prefix.to_owned()))
        }
        // A site that knows no formulas would take `<b` for a tag, and TeX minds no blank.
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

/// A code block that is left open would swallow all that follows.
fn missing_fence(source: &str) -> String {
    let continued = format!("{source}\n\nmore");
    let Some((Event::End(TagEnd::CodeBlock), block)) = parse(&continued).into_offset_iter().last() else {
        return String::new();
    };
    let fence = continued[block].trim_start().chars().take_while(|character| "`~".contains(*character));
    format!("\n{}", String::from_iter(fence))
}

/// Markdown that shows just this text, on one line.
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

/// The edits are in order, and do not overlap.
pub fn edited(source: &str, edits: Vec<Edit>) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        text.extend([&source[done..range.start], &replacement]);
        done = range.end;
    }
    text + &source[done..]
}
