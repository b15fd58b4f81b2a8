//! Turns Markdown into HTML, which a statement in Markdown often has a part of anyway.

use pulldown_cmark::{Event, Options, Parser, html};

pub fn to_html(text: &str) -> String {
    let text = with_formulas_escaped(text);
    let events = Parser::new_ext(&text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    // Converters from HTML leave entities in code, where Markdown does not decode them.
    let decoded = |code: &str| code.replace("&amp;", "&").replace("&lt;", "<").replace("&gt;", ">").into();
    let events = events.map(|event| match event {
        Event::Code(code) => Event::Code(decoded(&code)),
        Event::Text(code) if code.ends_with('\n') => Event::Text(decoded(&code.replace("<br>", "\n"))),
        other => other,
    });
    let mut page = String::new();
    html::push_html(&mut page, events);
    page
}

/// Writes the signs of TeX as entities, so that they are not taken for emphasis or escapes. The parser's own formulas
/// may not start with a space or touch each other, and those of statements do.
fn with_formulas_escaped(text: &str) -> String {
    let code_or_formula = regex!(r"(?ms)^```.*?^```|<pre>.*?</pre>|`[^`\n]*`|\\\$|\$+([^$\n]+)\$|\\\(([^\n]+?)\\\)");
    let escaped = code_or_formula.replace_all(text, |found: &regex::Captures<'_>| {
        let Some(tex) = found.get(1).or(found.get(2)) else { return found[0].to_owned() };
        let tex = regex!(r"</?(sub|sup|span|i|p)\b[^<>]*>|[\\_*<\[~|]").replace_all(
            tex.as_str(),
            |sign: &regex::Captures<'_>| {
                if sign[0].len() > 1 { sign[0].to_owned() } else { format!("&#{};", sign[0].as_bytes()[0]) }
            },
        );
        format!("${tex}$")
    });
    escaped.into_owned()
}
