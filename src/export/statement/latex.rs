//! Renders the statement as LaTeX that both problemtools and BAPCtools can typeset.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use pulldown_cmark::{Alignment, Event, HeadingLevel, LinkType, Tag, TagEnd};

use super::{Statement, parse, plain_text};

/// Lists and quotations are nested at most this deep, since LaTeX fails on a fifth level.
const MAX_DEPTH: usize = 4;
/// The cells of a table wrap if its rows have more characters than this.
const MAX_TABLE_WIDTH: usize = 70;
const NOT_IN_ADDRESSES: &AsciiSet = &CONTROLS.add(b' ').add(b'\\').add(b'{').add(b'}').add(b'^').add(b'~').add(b'$');
/// Symbols that statements often hold as Unicode but LaTeX's text fonts lack, each with its maths command.
#[rustfmt::skip]
const SYMBOLS: [(char, &str); 30] = [
    ('≤', "\\le"), ('≥', "\\ge"), ('≦', "\\le"), ('≧', "\\ge"), ('≠', "\\ne"), ('≈', "\\approx"), ('≡', "\\equiv"),
    ('×', "\\times"), ('⋅', "\\cdot"), ('−', "-"), ('⊕', "\\oplus"), ('∞', "\\infty"), ('∈', "\\in"), ('∑', "\\sum"),
    ('→', "\\rightarrow"), ('←', "\\leftarrow"), ('↑', "\\uparrow"), ('↓', "\\downarrow"), ('⋯', "\\cdots"),
    ('⌊', "\\lfloor"), ('⌋', "\\rfloor"), ('⌈', "\\lceil"), ('⌉', "\\rceil"), ('√', "\\surd"),
    ('α', "\\alpha"), ('β', "\\beta"), ('ε', "\\varepsilon"), ('θ', "\\theta"), ('π', "\\pi"), ('Σ', "\\Sigma"),
];

/// Renders the title and the body. The samples and the limits are left out, since the judge adds them.
pub fn latex(statement: &Statement) -> String {
    let (title, body) = statement.title_and_body();
    let (plain, name) = (statement.title(), markup(&title).replace('\n', " "));
    // A title with markup is also given plainly, since problemtools would take the markup for part of the name.
    let comment = if name == plain { String::new() } else { format!("%% plainproblemname: {plain}\n") };
    format!("{comment}\\problemname{{{name}}}\n{}", markup(&body))
}

pub fn latex_notes(statement: &Statement) -> Vec<String> {
    let mut notes = Vec::new();
    let is_foreign = |character: &char| *character > 'ž' && !"–—‘’“”„…•€".contains(*character);
    let text = latex(statement);
    let typeset = text.lines().skip_while(|line| line.starts_with("%%"));
    let foreign: BTreeSet<char> = typeset.flat_map(str::chars).filter(is_foreign).collect();
    if !foreign.is_empty() {
        let some = String::from_iter(foreign.iter().take(5));
        notes.push(format!("the statement has characters such as `{some}`, which a judge's LaTeX fonts may lack"));
    }
    let mut depths = parse(&statement.source).scan(0, |depth, event| {
        *depth += usize::from(matches!(event, Event::Start(Tag::List(_) | Tag::BlockQuote(_))));
        *depth -= usize::from(matches!(event, Event::End(TagEnd::List(_) | TagEnd::BlockQuote(_))));
        Some(*depth)
    });
    if depths.any(|depth| depth > MAX_DEPTH) {
        notes.push(format!("LaTeX indents the statement's lists and quotations only {MAX_DEPTH} deep"));
    }
    notes
}

#[derive(Default)]
struct Writer {
    text: String,
    /// The closing text of each element that is open, the innermost last.
    closings: Vec<String>,
    /// For each open list or quotation, the number of its next item if it has numbers.
    levels: Vec<Option<u64>>,
    /// The text collected so far, while a code block is being read.
    code: Option<String>,
    is_in_table: bool,
}

fn markup(events: &[Event<'_>]) -> String {
    let mut writer = Writer::default();
    let mut rest = events;
    while let Some((event, after)) = rest.split_first() {
        rest = after;
        writer.write(event, rest);
        if matches!(event, Event::Start(Tag::Image { .. })) {
            // An image's alt text is skipped, since it has no place in print.
            rest = &rest[rest.iter().take_while(|event| **event != Event::End(TagEnd::Image)).count()..];
        }
    }
    writer.text
}

impl Writer {
    fn write(&mut self, event: &Event<'_>, rest: &[Event<'_>]) {
        let text = match event {
            Event::Start(tag) => {
                let (opening, closing) = self.element(tag, rest);
                self.closings.push(closing);
                opening
            }
            Event::End(tag) => {
                if matches!(tag, TagEnd::List(_) | TagEnd::BlockQuote(_)) {
                    self.levels.pop();
                }
                self.is_in_table &= *tag != TagEnd::Table;
                let lines = self.code.take().unwrap_or_default();
                let lines: Vec<String> = lines.lines().map(|line| format!("\\mbox{{{}}}", code(line))).collect();
                lines.join("\\\\\n") + &self.closings.pop().unwrap_or_default()
            }
            Event::Text(text) if self.code.is_some() => return self.code.get_or_insert_default().push_str(text),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => escape(text),
            Event::Code(text) => format!("\\texttt{{{}}}", code(text)),
            Event::InlineMath(tex) => format!("${}$", formula(tex)),
            Event::DisplayMath(tex) if self.is_in_table => format!("$\\displaystyle {}$", formula(tex)),
            Event::DisplayMath(tex) if is_display(tex) => formula(tex),
            Event::DisplayMath(tex) => format!("\\[{}\\]", formula(tex)),
            Event::SoftBreak => "\n".to_owned(),
            Event::HardBreak => "\\leavevmode\\newline\n".to_owned(),
            Event::Rule => "\n\\noindent\\hrulefill\n".to_owned(),
            // These never occur, since the parser's extensions for them are off.
            Event::FootnoteReference(_) | Event::TaskListMarker(_) => String::new(),
        };
        self.text += &text;
    }

    /// Returns the LaTeX that opens and closes an element. `rest` holds the events that follow its start.
    fn element(&mut self, tag: &Tag<'_>, rest: &[Event<'_>]) -> (String, String) {
        let pair = |opening: &str, closing: &str| (opening.to_owned(), closing.to_owned());
        match tag {
            Tag::Paragraph => pair("\n", "\n"),
            Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => pair("\n\\section*{", "}\n"),
            Tag::Heading { level: HeadingLevel::H3, .. } => pair("\n\\subsection*{", "}\n"),
            Tag::Heading { .. } => pair("\n\\subsubsection*{", "}\n"),
            Tag::Emphasis => pair("\\textit{", "}"),
            Tag::Strong => pair("\\textbf{", "}"),
            Tag::BlockQuote(_) => self.level("quote", None),
            Tag::List(first) => self.level(if first.is_some() { "enumerate" } else { "itemize" }, *first),
            Tag::Item => {
                let number = self.levels.last_mut().and_then(|next| next.replace((*next)? + 1));
                (number.map_or_else(|| "\\item ".to_owned(), |number| format!("\\item[{number}.] ")), "\n".to_owned())
            }
            // `verbatim` is avoided, since the code could hold the text that ends it.
            Tag::CodeBlock(_) => {
                self.code = Some(String::new());
                pair("\n\\begin{flushleft}\\ttfamily\n", "\n\\end{flushleft}\n")
            }
            Tag::Table(alignments) => {
                self.is_in_table = true;
                let opening =
                    format!("\n\\begin{{center}}\n\\begin{{tabular}}{{|{}}}\n\\hline\n", columns(alignments, rest));
                pair(&opening, "\\end{tabular}\n\\end{center}\n")
            }
            Tag::TableHead | Tag::TableRow => pair("", " \\\\ \\hline\n"),
            Tag::TableCell => pair(if self.text.ends_with('\n') { "{}" } else { " & " }, ""),
            Tag::Link { link_type, dest_url, .. } => {
                let scheme = if *link_type == LinkType::Email { "mailto:" } else { "" };
                let address = utf8_percent_encode(dest_url, NOT_IN_ADDRESSES).to_string();
                let address = address.replace('%', "\\%").replace('#', "\\#").replace('&', "\\&");
                pair(&format!("\\href{{{scheme}{address}}}{{"), "}")
            }
            Tag::Image { dest_url, .. } => {
                let size = if self.is_in_table { "width=0.2\\textwidth" } else { "width=0.6\\textwidth" };
                pair(&format!("\\includegraphics[{size},height=0.3\\textheight,keepaspectratio]{{{dest_url}}}"), "")
            }
            _ => pair("", ""),
        }
    }

    fn level(&mut self, environment: &str, first_number: Option<u64>) -> (String, String) {
        self.levels.push(first_number);
        match self.levels.len() <= MAX_DEPTH {
            true => (format!("\n\\begin{{{environment}}}\n"), format!("\\end{{{environment}}}\n")),
            false => ("\n".to_owned(), "\n".to_owned()),
        }
    }
}

/// Returns the column specification for the table whose cells are at the start of `events`.
fn columns(alignments: &[Alignment], events: &[Event<'_>]) -> String {
    let table = events.split(|event| *event == Event::End(TagEnd::Table)).next().unwrap_or_default();
    let mut widths = vec![1; alignments.len()];
    for (cell, column) in table.split(|event| *event == Event::End(TagEnd::TableCell)).zip((0..widths.len()).cycle()) {
        widths[column] = plain_text(cell).chars().count().max(widths[column]);
    }
    let is_narrow = widths.iter().sum::<usize>() <= MAX_TABLE_WIDTH;
    let is_short = |width: usize| is_narrow || width <= MAX_TABLE_WIDTH / widths.len();
    let taken: usize = widths.iter().filter(|width| is_short(**width)).sum();
    let long = widths.iter().filter(|width| !is_short(**width)).count();
    let column = |(alignment, &width): (&Alignment, &usize)| match alignment {
        _ if !is_short(width) => {
            format!("p{{{:.2}\\textwidth}}|", 0.8 * (1.0 - taken as f64 / MAX_TABLE_WIDTH as f64) / long as f64)
        }
        Alignment::Center => "c|".to_owned(),
        Alignment::Right => "r|".to_owned(),
        Alignment::Left | Alignment::None => "l|".to_owned(),
    };
    alignments.iter().zip(&widths).map(column).collect()
}

/// Whether a formula is an environment that may not stand inside `\[ \]`.
fn is_display(tex: &str) -> bool {
    let name = tex.trim_start().strip_prefix("\\begin{").and_then(|rest| rest.split(['}', '*']).next());
    matches!(name, Some("align" | "alignat" | "eqnarray" | "equation" | "gather" | "multline"))
}

/// Converts a formula for LaTeX. It is TeX already, but web pages accept a few things that LaTeX does not, such as
/// `\lt`.
pub fn formula(tex: &str) -> String {
    let (mut text, mut rest) = (String::new(), tex);
    while let Some(first) = rest.chars().next() {
        let length = match rest.strip_prefix('\\') {
            Some(name) => match name.bytes().take_while(u8::is_ascii_alphabetic).count() {
                0 => 1 + name.chars().next().map_or(0, char::len_utf8),
                letters => 1 + letters,
            },
            None => first.len_utf8(),
        };
        let token: &str;
        (token, rest) = rest.split_at(length);
        text += &match token {
            "\\lt" => "<".to_owned(),
            "\\gt" => ">".to_owned(),
            "%" | "#" => format!("\\{token}"),
            _ => symbol(first).map_or_else(|| token.to_owned(), |command| format!("{command} ")),
        };
    }
    text
}

fn symbol(character: char) -> Option<&'static str> {
    SYMBOLS.iter().find(|(symbol, _)| *symbol == character).map(|(_, command)| *command)
}

/// Escapes code for LaTeX, so that every blank is kept and quotation marks stay straight.
fn code(text: &str) -> String {
    let escape = |character: char| match character {
        ' ' => "\\ ".to_owned(),
        '\t' => "\\ ".repeat(4),
        '\'' => "\\textquotesingle{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        _ => escape_character(character),
    };
    without_ligatures(&text.chars().map(escape).collect::<String>())
}

fn escape(text: &str) -> String {
    without_ligatures(&text.chars().map(escape_character).collect::<String>())
}

fn without_ligatures(text: &str) -> String {
    // The replacement runs twice, since the pairs in a run such as `---` overlap.
    [(); 2].iter().fold(text.to_owned(), |text, ()| text.replace("--", "-{}-").replace(",,", ",{},"))
}

fn escape_character(character: char) -> String {
    match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '<' | '>' => format!("${character}$"),
        // After `\item`, a bare bracket would open its label.
        '[' => "{[}".to_owned(),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '`' => "\\textasciigrave{}".to_owned(),
        '"' => "\\textquotedbl{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        _ if character.is_control() => " ".to_owned(),
        _ => symbol(character).map_or_else(|| character.to_string(), |command| format!("${command}$")),
    }
}
