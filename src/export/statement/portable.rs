//! Rewrites the parts of a statement that would not work on a judge: raw HTML, images and local links.

use std::ops::Range;
use std::path::Path;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Tag};

use super::markdown::{Edit, edited, escape};
use super::{Statement, parse, plain_text};
use crate::model::Result;
use crate::support::files;

/// HTML is escaped in up to this many passes, since escaping one tag can reveal another that stood inside it.
const MAX_PASSES: usize = 16;
/// The signature and the extension of each image format that both LaTeX and browsers can show.
const IMAGES: [(&[u8], &str); 2] = [(b"\x89PNG", "png"), (b"\xff\xd8\xff", "jpg")];

pub fn statement(source: String, folder: &Path) -> Result<Statement> {
    let mut statement = Statement { source, ..Statement::default() };
    statement.escape_html()?;
    statement.rewrite(|statement, events| match &events[0] {
        Event::Start(Tag::Image { dest_url, .. }) => Some(statement.image(dest_url, &plain_text(events), folder)),
        _ => None,
    });
    statement.rewrite(|statement, events| match &events[0] {
        Event::Start(Tag::Link { link_type, dest_url, .. }) if *link_type != LinkType::Email && !is_web(dest_url) => {
            statement.note(format!("the statement's link to `{dest_url}` is no web address, so only its text is kept"));
            Some(escape(&plain_text(events)))
        }
        _ => None,
    });
    statement.escape_html()?;
    Ok(statement)
}

impl Statement {
    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn escape_html(&mut self) -> Result<()> {
        for _ in 0..MAX_PASSES {
            let tags = parse(&self.source).into_offset_iter().filter_map(|(event, Range { start, end })| {
                let text = self.source[start..end].trim_start();
                let is_tag = matches!(event, Event::Html(_) | Event::InlineHtml(_)) && text.starts_with('<');
                is_tag.then(|| (end - text.len()..end - text.len() + 1, "&lt;".to_owned()))
            });
            let tags: Vec<Edit> = tags.collect();
            if tags.is_empty() {
                return Ok(());
            }
            self.source = edited(&self.source, tags);
            self.note("the statement's HTML, comments included, is shown as text; write it as Markdown".to_owned());
        }
        Err(usage!("the statement nests HTML tags more than {MAX_PASSES} deep; write it as Markdown"))
    }

    /// Calls `replacement` with the events of each link and image, and puts any Markdown that it returns in that one's
    /// place.
    fn rewrite(&mut self, mut replacement: impl FnMut(&mut Self, &[Event<'_>]) -> Option<String>) {
        let source = std::mem::take(&mut self.source);
        let (events, ranges): (Vec<Event<'_>>, Vec<Range<usize>>) = parse(&source).into_offset_iter().unzip();
        let mut edits: Vec<Edit> = Vec::new();
        for (index, range) in ranges.iter().enumerate() {
            let is_free = edits.last().is_none_or(|(last, _)| last.end <= range.start);
            if is_free && matches!(events[index], Event::Start(Tag::Link { .. } | Tag::Image { .. })) {
                let inner = ranges[index + 1..].iter().take_while(|inner| *inner != range).count();
                edits.extend(replacement(self, &events[index..=index + inner]).map(|text| (range.clone(), text)));
            }
        }
        self.source = edited(&source, edits);
    }

    /// Returns the Markdown that replaces an image. A local PNG or JPEG is taken into the package, and anything else
    /// becomes a link or text.
    fn image(&mut self, address: &str, caption: &str, folder: &Path) -> String {
        let label = escape(if caption.is_empty() { address } else { caption });
        if is_web(address) {
            self.note(format!("the statement's image {address} becomes a link; save it in the folder to show it"));
            return format!("[{label}](<{}>)", escape(address));
        }
        let bytes = match files::read(&folder.join(&*percent_decode_str(address).decode_utf8_lossy())) {
            Ok(bytes) => bytes,
            Err(error) => {
                self.note(format!("the statement's image `{address}` is left out: {error}"));
                return label;
            }
        };
        let Some((_, extension)) = IMAGES.iter().find(|(opening, _)| bytes.starts_with(opening)) else {
            self.note(format!("the statement's image `{address}` is left out: save it as PNG or JPEG"));
            return label;
        };
        // The image is named after its hash, which is a legal name in every package format and markup.
        let name = format!("image-{}.{extension}", &files::sha256(&bytes)[..12]);
        self.images.insert(name.clone(), bytes);
        format!("![{}]({name})", escape(caption))
    }
}

fn is_web(address: &str) -> bool {
    ["http://", "https://", "mailto:"].iter().any(|scheme| address.to_lowercase().starts_with(scheme))
}
