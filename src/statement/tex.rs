//! Rewrites TeX and typographic signs as plain text, with one spelling for each sign: `1 ≤ a_{i} ≤ 2*10^5`.

use std::iter::Peekable;
use std::str::Chars;

const MAX_DEPTH: usize = 20;

/// Each line has a sign, and then the commands that stand for it.
const COMMANDS: &str = "\
≤ le leq leqq leqslant\n≥ ge geq geqq geqslant\n≠ ne neq\n< lt textless\n> gt textgreater\n* times cdot ast\n\
… dots ldots cdots dotsc dotsb dotso ddots textellipsis\n⋮ vdots\n∈ in\n∉ notin\n∑ sum Sigma\n| lvert rvert vert mid\n\
{ lbrace\n} rbrace\nfloor( lfloor\nceil( lceil\n) rfloor rceil\n% bmod mod\nmin min\nmax max\n\
gcd gcd\nl ell\n/ div\n→ to rightarrow";
const IGNORED: [&str; 19] = [
    "left",
    "right",
    "big",
    "Big",
    "bigl",
    "bigr",
    "displaystyle",
    "textstyle",
    "limits",
    "rm",
    "it",
    "bf",
    "tt",
    "em",
    "noindent",
    "small",
    "quad",
    "qquad",
    "space",
];
const STYLES: [&str; 13] = [
    "text",
    "textrm",
    "mathrm",
    "mathit",
    "mathbf",
    "textbf",
    "textit",
    "emph",
    "operatorname",
    "mbox",
    "underline",
    "boldsymbol",
    "mathsf",
];

pub fn plain(text: &str) -> String {
    // In Korean prose a tilde gives a range, and is no space.
    let text = &regex!(r"([0-9]\$?) ?~ ?(\$?-?[1-9A-Za-z][0-9,]*\$? ?[가-힣])").replace_all(text, "$1∼$2");
    let text = regex!(r"\\not *∈").replace_all(&converted(&mut text.chars().peekable(), 0), "∉").into_owned();
    // The signs within code stand for themselves.
    let spellings = regex!(r"‹[^›]*›|\.(?: ?\.)+|…+|<=|>=|!=|==|≠ ?=|\$\$+| *([_^]) *");
    let text = spellings.replace_all(&text, |found: &regex::Captures<'_>| match &found[0] {
        code if code.starts_with('‹') => code.to_owned(),
        "<=" => "≤".to_owned(),
        ">=" => "≥".to_owned(),
        "==" => "=".to_owned(),
        dots if dots.starts_with(['.', '…']) => "…".to_owned(),
        dollars if dollars.starts_with('$') => "$$".to_owned(),
        _ => found.get(1).map_or("≠", |sign| sign.as_str()).to_owned(),
    });
    let text = regex!("[⁰¹²³⁴-⁹⁻]+|[₀-₉ᵢⱼₙₘₖ]+").replace_all(&text, |found: &regex::Captures<'_>| {
        let (small, normal) = ("⁰¹²³⁴⁵⁶⁷⁸⁹⁻₀₁₂₃₄₅₆₇₈₉ᵢⱼₙₘₖ", b"0123456789-0123456789ijnmk");
        let places = Vec::from_iter(found[0].chars().filter_map(|sign| small.chars().position(|own| own == sign)));
        let digits = String::from_iter(places.iter().map(|&place| char::from(normal[place])));
        format!("{}{{{digits}}}", if places[0] < 11 { '^' } else { '_' })
    });
    regex!(r"_\{1[ ,]*…[ ,]*[A-Za-z]\}").replace_all(&text, "_i").into_owned()
}

/// Converts up to the end of the text or, within an argument, up to its closing brace.
fn converted(rest: &mut Peekable<Chars<'_>>, depth: usize) -> String {
    let (mut text, mut braces) = (String::new(), 0_usize);
    while let Some(character) = rest.next() {
        match character {
            '}' if braces == 0 && depth > 0 => break,
            '{' | '}' => {
                braces = if character == '{' { braces + 1 } else { braces.saturating_sub(1) };
                text.push(character);
            }
            '‹' => text += &format!("‹{}›", String::from_iter(rest.by_ref().take_while(|&next| next != '›'))),
            '\\' => text += &command(rest, depth),
            '⌊' => text += "floor(",
            '⌈' => text += "ceil(",
            '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}' | '\u{ad}' => {}
            _ => text.push(sign(character)),
        }
    }
    text
}

fn sign(character: char) -> char {
    let shifted = |code: u32| char::from_u32(code).unwrap_or(character);
    match character {
        '≦' | '⩽' => '≤',
        '≧' | '⩾' => '≥',
        '×' | '·' | '⋅' | '∗' | '∙' => '*',
        '−' | '‐' | '‑' => '-',
        '⋯' | '‥' => '…',
        '∣' => '|',
        '⌋' | '⌉' => ')',
        'Σ' => '∑',
        '’' | '‘' | '′' => '\'',
        '“' | '”' | '«' | '»' => '"',
        'ℎ' => 'h',
        '！'..='～' => shifted(u32::from(character) - 0xfee0),
        // These are the bold and italic letters that MathJax copies.
        '\u{1d400}'..='\u{1d6a3}' => match (u32::from(character) - 0x1d400) % 52 {
            upper @ ..26 => shifted(u32::from('A') + upper),
            lower => shifted(u32::from('a') + lower - 26),
        },
        // The reader marks its own findings with these.
        '⟨' | '⟩' | '⟦' | '⟧' | '⟪' | '⟫' | '⦃' | '⦄' | '›' => '¿',
        _ if character.is_whitespace() || character == '~' => ' ',
        _ => character,
    }
}

fn argument(rest: &mut Peekable<Chars<'_>>, depth: usize) -> String {
    while rest.next_if_eq(&' ').is_some() {}
    match rest.next() {
        Some('{') if depth < MAX_DEPTH => converted(rest, depth + 1),
        next => String::from_iter(next),
    }
}

fn command(rest: &mut Peekable<Chars<'_>>, depth: usize) -> String {
    let name = String::from_iter(std::iter::from_fn(|| rest.next_if(char::is_ascii_alphabetic)));
    match &*name {
        "" => match rest.next() {
            Some('(' | ')' | '[' | ']') => "$".to_owned(),
            Some('!') | None => String::new(),
            Some(',' | ';' | ':' | ' ' | '\\') => " ".to_owned(),
            Some('$') => "＄".to_owned(),
            Some(sign) => sign.to_string(),
        },
        "frac" | "dfrac" | "tfrac" => format!("(({})/({}))", argument(rest, depth), argument(rest, depth)),
        "texttt" | "mathtt" | "t" => format!("‹{}›", argument(rest, depth)),
        "verb" => {
            let end = rest.next();
            format!("‹{}›", String::from_iter(rest.by_ref().take_while(|&next| Some(next) != end)))
        }
        "implies" | "Rightarrow" | "Longrightarrow" => " then ".to_owned(),
        "not" if rest.next_if_eq(&'=').is_some() => "≠".to_owned(),
        "hspace" | "vspace" | "phantom" | "color" | "label" => {
            argument(rest, depth);
            " ".to_owned()
        }
        "rm" | "it" | "bf" if rest.peek() == Some(&'{') => argument(rest, depth),
        _ if STYLES.contains(&&*name) => argument(rest, depth),
        _ if IGNORED.contains(&&*name) => if name.ends_with("quad") { " " } else { "" }.to_owned(),
        _ => {
            let mut known = COMMANDS.lines().filter_map(|line| line.split_once(' '));
            let found = known.find(|(_, names)| names.split(' ').any(|own| own == name));
            found.map_or_else(|| format!("\\{name}"), |(sign, _)| sign.to_owned())
        }
    }
}
