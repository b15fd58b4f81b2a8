//! Brings a statement in any of its file formats into one form: a list of headings, paragraphs and preformatted texts.
//!
//! In their text, a formula stands between dollar signs and is written in TeX, and code stands between `‹` and `›`.

mod html;
mod latex;
mod markdown;
pub mod plain;

use std::path::Path;

use crate::support::files;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    Heading(String),
    Paragraph(String),
    Preformatted(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Html,
    Markdown,
    Latex,
    Plain,
}

/// Stands for a picture, which may well show a formula.
pub const PICTURE: char = '\u{fffc}';

impl Format {
    pub fn of_extension(path: &Path) -> Option<Self> {
        let formats = [
            (Self::Html, &["html", "htm", "xhtml"][..]),
            (Self::Markdown, &["md", "markdown"]),
            (Self::Latex, &["tex"]),
        ];
        formats.into_iter().find(|(_, extensions)| files::has_any_extension(path, extensions)).map(|(format, _)| format)
    }

    /// The text decides where it can, since a paste has no name, and may be saved under any.
    pub fn of(file: &str, text: &str) -> Self {
        let has_tags = regex!(r"(?i)</(p|div|html|h[1-6]|pre|li)>").is_match(text);
        let has_headings = regex!(r"(?m)^(#{1,6} +[^#.\s]|```)").is_match(text);
        match Self::of_extension(Path::new(file)) {
            Some(format @ (Self::Html | Self::Latex)) => format,
            _ if regex!(r"\\(sub)?section\*?\{|\\InputFile|\\begin\{Input\}").is_match(text) => Self::Latex,
            _ if regex!(r"(?i)\A\s*<(!doctype|html)").is_match(text) => Self::Html,
            _ if has_headings => Self::Markdown,
            _ if has_tags => Self::Html,
            Some(format) if regex!(r"(?m)^(===|---|\*\*|> )").is_match(text) => format,
            _ => Self::Plain,
        }
    }

    pub fn blocks(self, text: &str) -> Result<Vec<Block>, String> {
        match self {
            Self::Html => html::blocks(text),
            Self::Markdown => html::blocks(&markdown::to_html(text)),
            Self::Latex => Ok(latex::blocks(text)),
            Self::Plain => Ok(plain::blocks(text)),
        }
    }
}

impl Block {
    pub fn text(&self) -> &str {
        let (Self::Heading(text) | Self::Paragraph(text) | Self::Preformatted(text)) = self;
        text
    }
}
