//! Converts a statement from CommonMark with tables and formulas to LaTeX, HTML and Markdown.

mod html;
mod latex;
mod markdown;
mod portable;
mod typeset;

use std::collections::BTreeMap;
use std::path::Path;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

pub use html::{html, html_notes};
pub use latex::{latex, latex_notes};
pub use markdown::{escape as escape_markdown, markdown};
pub use typeset::TypesetStatement;

use super::{Package, Tree};
use crate::model::Result;

/// A problem's statement, without its samples or limits.
#[derive(Clone, Debug, Default)]
pub struct Statement {
    /// The Markdown text, which starts with the title. It has no raw HTML, and each of its images is among `images`.
    source: String,
    /// The contents of each image, by its file name in a package.
    images: BTreeMap<String, Vec<u8>>,
    /// Notes for the user on the parts that could not be exported as they were written.
    pub notes: Vec<String>,
}

impl Statement {
    /// Reads a statement from Markdown. `title` is used unless the text starts with its own, and image paths are
    /// relative to `folder`.
    pub fn new(text: &str, title: &str, folder: &Path) -> Result<Self> {
        let text = text.replace("\r\n", "\n");
        let mut events = parse(&text);
        let has_title = matches!(events.next(), Some(Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })))
            && !matches!(events.next(), Some(Event::End(_)));
        let heading = if has_title { String::new() } else { format!("# {}\n\n", markdown::escape(title)) };
        portable::statement(heading + &text, folder)
    }

    /// Returns the title as plain text.
    pub fn title(&self) -> String {
        plain_text(&self.title_and_body().0)
    }

    pub fn add_images(&self, tree: &mut Tree, prefix: &str) {
        tree.extend(self.images.iter().map(|(name, bytes)| (format!("{prefix}{name}"), bytes.into())));
    }

    fn title_and_body(&self) -> (Vec<Event<'_>>, Vec<Event<'_>>) {
        let mut events = parse(&self.source).skip(1);
        let title = events.by_ref().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_)))).collect();
        (title, events.collect())
    }
}

fn parse(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_MATH)
}

fn plain_text(events: &[Event<'_>]) -> String {
    let text_of = |event: &Event<'_>| match event {
        Event::Text(text) | Event::Code(text) | Event::InlineMath(text) | Event::DisplayMath(text) => text.to_string(),
        Event::SoftBreak | Event::HardBreak => " ".to_owned(),
        _ => String::new(),
    };
    events.iter().map(text_of).collect()
}

fn limits(package: &Package) -> String {
    format!("Time limit: {} s. Memory limit: {} MiB.", package.seconds(), package.mebibytes())
}

/// Returns a heading and a text for each sample's input and output. An interactive problem shows dialogues instead,
/// since its inputs are secret.
fn samples(package: &Package) -> Result<Vec<(String, String)>> {
    if package.is_interactive {
        let heading = |number: usize| format!("Sample dialogue {number} (< received, > sent)");
        let texts = package.dialogues.iter().map(|(_, text)| String::from_utf8_lossy(text).into_owned());
        return Ok((1..).map(heading).zip(texts).collect());
    }
    let mut samples = Vec::new();
    for (number, test) in (1..).zip(&package.samples) {
        for (kind, text) in [("input", &test.input), ("output", &test.answer)] {
            samples.push((format!("Sample {kind} {number}"), String::from_utf8_lossy(&text.bytes()?).into_owned()));
        }
    }
    Ok(samples)
}
