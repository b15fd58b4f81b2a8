//! Renders the statement as one HTML page that needs no script and no other file.

use base64::prelude::{BASE64_STANDARD, Engine};
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use pulldown_cmark::{Event, Tag, TagEnd, html::push_html};

use super::{Package, Statement, limits, parse, samples};
use crate::model::Result;

/// A longer formula is not converted, since it could nest deeply enough to overflow the converter's stack.
const MAX_FORMULA_BYTES: usize = 2000;

pub fn html(package: &Package) -> Result<String> {
    let statement = &package.statement;
    let (title, body) = statement.title_and_body();
    let mut text = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{}</title>\n<h1>{}</h1>\n<p>{}</p>\n{}",
        escape(&statement.title()),
        markup(title, statement),
        limits(package),
        markup(body, statement)
    );
    for (heading, sample) in samples(package)? {
        // A browser drops a line break that follows `<pre>`.
        let spare = if sample.starts_with('\n') { "\n" } else { "" };
        text += &format!("<h2>{heading}</h2>\n<pre>{spare}{}</pre>\n", escape(&sample));
    }
    Ok(text + "</html>\n")
}

pub fn html_notes(statement: &Statement) -> Vec<String> {
    let unknown = parse(&statement.source).filter_map(|event| match event {
        Event::InlineMath(tex) => mathml(&tex, MathDisplay::Inline).is_none().then_some(tex),
        Event::DisplayMath(tex) => mathml(&tex, MathDisplay::Block).is_none().then_some(tex),
        _ => None,
    });
    unknown.map(|tex| format!("problem.html shows the formula `{tex}` as its source")).collect()
}

fn markup(events: Vec<Event<'_>>, statement: &Statement) -> String {
    let formula = |tex: &str, display: MathDisplay| {
        Event::InlineHtml(mathml(tex, display).unwrap_or_else(|| format!("<code>{}</code>", escape(tex))).into())
    };
    let events = events.into_iter().map(|event| match event {
        Event::Start(Tag::Emphasis) => Event::InlineHtml("<i>".into()),
        Event::End(TagEnd::Emphasis) => Event::InlineHtml("</i>".into()),
        Event::InlineMath(tex) => formula(&tex, MathDisplay::Inline),
        Event::DisplayMath(tex) => formula(&tex, MathDisplay::Block),
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
            let kind = if dest_url.ends_with(".png") { "png" } else { "jpeg" };
            let data = statement.images.get(&*dest_url).map(|bytes| BASE64_STANDARD.encode(bytes));
            let dest_url = format!("data:image/{kind};base64,{}", data.unwrap_or_default()).into();
            Event::Start(Tag::Image { link_type, dest_url, title, id })
        }
        _ => event,
    });
    let mut text = String::new();
    push_html(&mut text, events);
    text
}

fn mathml(tex: &str, display: MathDisplay) -> Option<String> {
    let converter = LatexToMathML::new(MathCoreConfig::default()).ok().filter(|_| tex.len() <= MAX_FORMULA_BYTES)?;
    Some(converter.convert_with_local_state(&super::latex::formula(tex), display).ok()?.mathml)
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
