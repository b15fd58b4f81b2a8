//! Reads a saved page, with its formulas as TeX, or as MathJax or KaTeX rendered them.

use std::collections::HashMap;

use scraper::{ElementRef, Html, Node};

use super::{Block, PICTURE};

const MAX_DEPTH: usize = 200;

const SKIPPED_TAGS: [&str; 12] =
    ["head", "script", "style", "nav", "footer", "button", "select", "textarea", "svg", "s", "del", "strike"];
const SKIPPED_CLASSES: [&str; 6] =
    ["btn-copy", "input-output-copier", "MathJax_Preview", "MathJax", "MathJax_Display", "tex-font-style-striked"];
const BLOCK_TAGS: [&str; 14] =
    ["p", "div", "li", "ul", "ol", "section", "article", "table", "tr", "td", "th", "dt", "dd", "center"];

pub fn blocks(text: &str) -> Result<Vec<Block>, String> {
    let too_deep = || format!("its elements are nested more than {MAX_DEPTH} deep");
    if is_too_deep(text) {
        return Err(too_deep());
    }
    let page = Html::parse_document(text);
    let has_english = page.root_element().descendent_elements().any(|element| has_class(element, "lang-en"));
    let mut walker = Walker { has_english, ..Walker::default() };
    walker.element(page.root_element(), 0).ok_or_else(too_deep)?;
    walker.end(Block::Paragraph);
    Ok(walker.blocks)
}

/// The parser's time grows with the square of the depth, so the depth is estimated before it runs.
fn is_too_deep(text: &str) -> bool {
    let needs_no_end = regex!(r"^(p|li|d[dt]|t[dhr]|option|br|hr|img|input|meta|link|col|wbr|area|source)$");
    let (mut open, mut depth): (HashMap<String, usize>, usize) = (HashMap::new(), 0);
    regex!(r"<(/?)([A-Za-z][A-Za-z0-9-]*)(\s[^<>]*)?>").captures_iter(text).any(|tag| {
        let name = tag[2].to_lowercase();
        let is_drawing = tag[0].ends_with("/>") && ["path", "use", "rect", "circle", "line"].contains(&&*name);
        if !needs_no_end.is_match(&name) && !is_drawing {
            let count = open.entry(name).or_default();
            match (tag[1].is_empty(), *count) {
                (true, _) => (*count, depth) = (*count + 1, depth + 1),
                (false, 1..) => (*count, depth) = (*count - 1, depth - 1),
                (false, 0) => {}
            }
        }
        depth > 10 * MAX_DEPTH
    })
}

fn has_class(element: ElementRef<'_>, class: &str) -> bool {
    element.value().classes().any(|own| own == class)
}

/// Returns the TeX that a rendered formula was made from.
fn tex_source(element: ElementRef<'_>) -> Option<String> {
    let holds_source =
        |inner: &ElementRef<'_>| inner.value().name() == "annotation" || has_class(*inner, "mjx-copytext");
    let source = match element.value().name() {
        "script" => element.attr("type")?.starts_with("math/tex").then_some(element),
        "mjx-container" | "math" => element.descendent_elements().find(holds_source),
        _ if has_class(element, "katex") => element.descendent_elements().find(holds_source),
        _ => None,
    };
    Some(String::from_iter(source?.text()).replace("\\(", "").replace("\\)", "").replace('$', ""))
}

#[derive(Default)]
struct Walker {
    blocks: Vec<Block>,
    text: String,
    has_english: bool,
    is_in_math: bool,
    is_in_code: bool,
    is_in_pre: bool,
}

impl Walker {
    fn end(&mut self, kind: fn(String) -> Block) {
        let text = std::mem::take(&mut self.text);
        match kind(text) {
            Block::Paragraph(text) | Block::Heading(text) if text.trim().is_empty() => {}
            block => self.blocks.push(block),
        }
    }

    fn break_line(&mut self) {
        if !self.is_in_pre {
            self.end(Block::Paragraph);
        } else if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    fn children(&mut self, element: ElementRef<'_>, depth: usize) -> Option<()> {
        for child in element.children() {
            match child.value() {
                Node::Text(text) if self.is_in_pre || self.is_in_code => self.text += text,
                Node::Text(text) => {
                    // Markdown leaves its backticks within HTML as they are.
                    let text = regex!("`([^`]+)`").replace_all(text, "‹$1›");
                    self.text += &text.replace("$$$", "$").replace('\n', " ");
                }
                _ => ElementRef::wrap(child).map_or(Some(()), |inner| self.element(inner, depth + 1))?,
            }
        }
        Some(())
    }

    fn between(&mut self, marks: [&str; 2], element: ElementRef<'_>, depth: usize) -> Option<()> {
        self.text += marks[0];
        self.children(element, depth)?;
        self.text += marks[1];
        Some(())
    }

    /// Returns `None` if the element lies too deep.
    fn element(&mut self, element: ElementRef<'_>, depth: usize) -> Option<()> {
        let (name, is) = (element.value().name(), |class: &str| has_class(element, class));
        let dollar = if self.is_in_math { "" } else { "$" };
        if depth > MAX_DEPTH {
            return None;
        } else if let Some(tex) = tex_source(element) {
            self.text += &format!("{dollar}{tex}{dollar}");
            return Some(());
        } else if SKIPPED_TAGS.contains(&name)
            || SKIPPED_CLASSES.into_iter().any(is)
            || self.has_english && is("lang-ja")
        {
            return Some(());
        }
        let is_letter = || element.text().flat_map(str::chars).take(2).count() == 1;
        match name {
            "br" if self.is_in_pre => self.text.push('\n'),
            "br" | "hr" => self.break_line(),
            "img" => self.text.push(PICTURE),
            "sub" => self.between(["_{", "}"], element, depth)?,
            "sup" => self.between(["^{", "}"], element, depth)?,
            "msub" | "msup" | "mfrac" => {
                let sign = if name == "mfrac" {
                    ")/("
                } else if name == "msub" {
                    "_{"
                } else {
                    "^{"
                };
                let (open, close) = if name == "mfrac" { ("((", "))") } else { ("", "}") };
                for (part, mark) in element.child_elements().zip([open, sign]) {
                    self.text += mark;
                    self.element(part, depth + 1)?;
                }
                self.text += close;
            }
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" if !self.is_in_pre => {
                self.end(Block::Paragraph);
                self.children(element, depth)?;
                self.end(Block::Heading);
            }
            // Markdown has no formulas in a code block, so a format is written as a quotation there.
            "pre" | "blockquote" if !self.is_in_pre => {
                self.end(Block::Paragraph);
                let mut classes = element.child_elements().flat_map(|code| code.value().classes());
                let label = classes.find_map(|class| class.strip_prefix("language-"));
                let label = label.filter(|label| label.starts_with("input") || label.starts_with("output"));
                self.blocks.extend(label.map(|label| Block::Heading(format!("Sample {label}"))));
                self.is_in_pre = true;
                self.children(element, depth)?;
                self.is_in_pre = false;
                self.end(Block::Preformatted);
            }
            _ if name == "var" || name == "math" || is("tex-span") || ["i", "em"].contains(&name) && is_letter() => {
                let was_in_math = std::mem::replace(&mut self.is_in_math, true);
                self.between([dollar; 2], element, depth)?;
                self.is_in_math = was_in_math;
            }
            _ if (["code", "tt", "kbd", "samp"].contains(&name) || is("tex-font-style-tt") || is("ttfamily"))
                && !(self.is_in_pre || self.is_in_code) =>
            {
                self.is_in_code = true;
                self.between(["‹", "›"], element, depth)?;
                self.is_in_code = false;
            }
            _ if BLOCK_TAGS.contains(&name) => {
                self.break_line();
                for (class, title) in [("input-specification", "Input"), ("output-specification", "Output")] {
                    self.blocks.extend(is(class).then(|| Block::Heading(title.to_owned())));
                }
                self.children(element, depth)?;
                if is("test-example-line") { self.text.push('\n') } else { self.break_line() }
            }
            _ => self.children(element, depth)?,
        }
        Some(())
    }
}
