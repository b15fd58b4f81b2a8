//! A package's statement as LaTeX, HTML and Markdown.

use super::Package;

enum Block<'a> {
    Heading(&'a str),
    Paragraph(&'a str),
}

/// How one markup language writes the spans of a paragraph.
struct Markup {
    escape: fn(&str) -> String,
    italics: [&'static str; 2],
    code: [&'static str; 2],
    /// Whether `$x_i$` goes through as it is.
    has_math: bool,
}

const LATEX: Markup =
    Markup { escape: escape_latex, italics: ["\\textit{", "}"], code: ["\\texttt{", "}"], has_math: true };
const HTML: Markup =
    Markup { escape: escape_html, italics: ["<i>", "</i>"], code: ["<code>", "</code>"], has_math: false };

pub fn title(package: &Package) -> &str {
    let first_line = package.statement.lines().next().unwrap_or_default();
    first_line.strip_prefix("# ").unwrap_or(&package.name).trim()
}

/// The judge adds the samples and the limits.
pub fn latex(package: &Package) -> String {
    let mut text = format!("\\problemname{{{}}}\n", escape_latex(title(package)));
    for block in blocks(package) {
        text += &match block {
            Block::Heading(heading) => format!("\n\\section*{{{}}}\n", LATEX.spans(heading)),
            Block::Paragraph(paragraph) => format!("\n{}\n", LATEX.spans(paragraph)),
        };
    }
    text
}

pub fn html(package: &Package) -> String {
    let title = escape_html(title(package));
    let mut text = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{title}</title>\n<h1>{title}</h1>\n\
         <p>{}</p>\n",
        limits(package)
    );
    for block in blocks(package) {
        text += &match block {
            Block::Heading(heading) => format!("<h2>{}</h2>\n", HTML.spans(heading)),
            Block::Paragraph(paragraph) => format!("<p>{}</p>\n", HTML.spans(paragraph)),
        };
    }
    for (heading, sample) in samples(package) {
        text += &format!("<h2>{heading}</h2>\n<pre>{}</pre>\n", escape_html(&sample));
    }
    text + "</html>\n"
}

pub fn markdown(package: &Package) -> String {
    let mut text = format!("{}\n\n## Limits\n\n{}\n", package.statement.trim_end(), limits(package));
    for (heading, sample) in samples(package) {
        text += &format!("\n## {heading}\n\n```\n{}\n```\n", sample.trim_end());
    }
    text
}

fn limits(package: &Package) -> String {
    format!("Time limit: {} s. Memory limit: {} MiB.", package.seconds(), package.mebibytes())
}

/// Each sample's input and output, with their headings.
fn samples(package: &Package) -> impl Iterator<Item = (String, String)> {
    (1..).zip(&package.samples).flat_map(|(number, test)| {
        [("input", &test.input), ("output", &test.answer)].map(|(kind, bytes)| {
            (
                format!("Sample {kind} {number}"),
                String::from_utf8_lossy(&bytes.bytes().unwrap_or_default()).into_owned(),
            )
        })
    })
}

/// All but the title.
fn blocks(package: &Package) -> impl Iterator<Item = Block<'_>> {
    let blocks = package.statement.split("\n\n").map(str::trim);
    let body = blocks.filter(|block| !block.is_empty() && !block.starts_with("# "));
    body.map(|block| block.strip_prefix("## ").map_or(Block::Paragraph(block), Block::Heading))
}

impl Markup {
    fn spans(&self, mut rest: &str) -> String {
        let mut text = String::new();
        while let Some(start) = rest.find(['*', '`', '$']) {
            let mark = &rest[start..=start];
            text += &(self.escape)(&rest[..start]);
            // Two prices are no formula.
            let is_formula = |inside: &str| self.has_math && !inside.is_empty() && inside.trim() == inside;
            let span = rest[start + 1..].split_once(mark).filter(|(inside, _)| mark != "$" || is_formula(inside));
            let [open, close] = if mark == "*" { self.italics } else { self.code };
            text += &match span {
                Some((inside, _)) if mark == "$" => format!("${inside}$"),
                Some((inside, _)) => format!("{open}{}{close}", (self.escape)(inside)),
                None => (self.escape)(mark),
            };
            rest = span.map_or(&rest[start + 1..], |(_, after)| after);
        }
        text + &(self.escape)(rest)
    }
}

fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn escape_latex(text: &str) -> String {
    let escape = |character: char| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '<' | '>' => format!("${character}$"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '≤' => "$\\le$".to_owned(),
        '≥' => "$\\ge$".to_owned(),
        '×' => "$\\times$".to_owned(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_are_marked_up_and_the_rest_is_escaped() {
        let text = "1 ≤ *N* < 50% of `a_b*c`, 2 * 3";
        assert_eq!(LATEX.spans(text), "1 $\\le$ \\textit{N} $<$ 50\\% of \\texttt{a\\_b*c}, 2 * 3");
        assert_eq!(LATEX.spans("$a_i * b$ costs $5 or $6"), "$a_i * b$ costs \\$5 or \\$6");
        assert_eq!(HTML.spans(text), "1 ≤ <i>N</i> &lt; 50% of <code>a_b*c</code>, 2 * 3");
    }
}
