//! Splits a line into tokens. It accepts the Unicode and LaTeX spellings that problem statements use.

use crate::spec::error::{Checked, Span, SpecError};
use crate::spec::expr::{Int, MAX_VALUE};

/// A drafted spec has this comment on each line that no validator confirmed.
pub const GUESS_MARK: &str = "# guess";
const MAX_TOKENS: usize = 300;
const CLOSINGS: [char; 5] = ['$', '`', '.', ',', ';'];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/// Each entry is a sign and its other spellings. The spellings of the empty sign, such as `$`, are ignored.
#[rustfmt::skip]
const SIGNS: [(&str, &[&str]); 33] = [
    ("<=", &["≤", "⩽", "≦", "\\leqslant", "\\leqq", "\\leq", "\\le"]), (">=", &["≥", "⩾", "≧", "\\geqslant", "\\geqq", "\\geq", "\\ge"]),
    ("!=", &["≠", "<>", "\\neq", "\\ne"]), ("==", &["="]), ("<", &["\\lt", "＜"]), (">", &["\\gt", "＞"]),
    ("+", &[]), ("-", &["−", "–", "—"]), ("*", &["·", "⋅", "×", "∗", "\\cdot", "\\times"]), ("/", &["//"]), ("%", &["\\bmod"]),
    ("^", &["**"]), ("&&", &[]), (";", &[]), ("||", &[]), ("∈", &["\\in"]), ("(", &[]), (")", &[]), ("[", &[]),
    ("]", &[]), ("{", &["\\{", "\\lbrace"]), ("}", &["\\}", "\\rbrace"]), (",", &[]), (":", &[]), ("?", &[]), (".", &[]),
    ("..", &["...", "…", "\\ldots", "\\dots", "\\cdots"]), ("~", &[]), ("•", &["◦", "‣", "▪", "●", "・", "\\item"]),
    ("|", &["∣", "｜", "│", "\\lvert", "\\rvert", "\\vert"]), ("∉", &["\\notin"]), ("\\frac", &["\\dfrac", "\\tfrac"]),
    ("", &["$", "`", "\\left", "\\right", "\\displaystyle", "\\,", "\\ ", "\\(", "\\)", "\u{200b}"]),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// The fields are the scaled value and its number of decimal places, so 1.25 is `(125, 2)`.
    Number(Int, u32),
    Word(String),
    Quoted(String),
    /// This is a set of characters in a pattern, such as `[a-z]`.
    Letters(Vec<u8>),
    Sign(&'static str),
}

#[derive(Default)]
struct Lexer<'a> {
    rest: &'a str,
    /// This is the offset in the spec at which the line ends.
    end: usize,
    tokens: Vec<(Token, Span)>,
    is_pattern: bool,
    is_in_braces: bool,
    has_comma_in_braces: bool,
}

/// Returns the tokens of a line and its trailing comment. `start` is the offset of the line in the spec.
pub fn split(line: &str, start: usize) -> Checked<(Vec<(Token, Span)>, &str)> {
    let mut lexer = Lexer { rest: line, end: start + line.len(), ..Lexer::default() };
    loop {
        let is_glued = !lexer.rest.starts_with(char::is_whitespace);
        lexer.rest = lexer.rest.trim_start();
        let is_letter = lexer.is_pattern && !lexer.is_in_braces;
        if lexer.rest.is_empty() || lexer.rest.starts_with('#') && !(is_letter && is_glued) {
            return Ok((lexer.tokens, lexer.rest));
        }
        let start = lexer.offset();
        let token = if is_letter { lexer.pattern_token(is_glued)? } else { lexer.token(is_glued)? };
        let at = Span { start, end: lexer.offset() };
        match &token {
            Token::Sign("") => continue,
            Token::Sign(brace @ ("{" | "}")) => {
                (lexer.is_in_braces, lexer.has_comma_in_braces) = (*brace == "{", false)
            }
            Token::Sign(",") => lexer.has_comma_in_braces = true,
            Token::Word(word) if !lexer.tokens.is_empty() => lexer.is_pattern |= word.eq_ignore_ascii_case("matches"),
            _ => {}
        }
        lexer.tokens.push((token, at));
        if lexer.tokens.len() > MAX_TOKENS {
            return at.fail(format!("a line holds at most {MAX_TOKENS} parts"), "Split it in two.");
        }
    }
}

pub fn too_many_digits(at: Span) -> SpecError {
    at.error("a number is at most 10^36", "Take a longer one as a string: `x matches [1-9][0-9]{0,99}`.")
}

impl<'a> Lexer<'a> {
    fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    fn since(&self, start: usize) -> Span {
        Span { start, end: self.offset() }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }

    fn take_while(&mut self, holds: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|character| !holds(character)).unwrap_or(self.rest.len()))
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.starts_with(text) && !self.take(text.len()).is_empty()
    }

    fn next(&mut self) -> Option<char> {
        self.rest.chars().next().inspect(|first| _ = self.take(first.len_utf8()))
    }

    fn token(&mut self, is_glued: bool) -> Checked<Token> {
        let (start, last) = (self.offset(), self.tokens.last().map(|(token, _)| token));
        let superscript = |character: char| SUPERSCRIPTS.chars().position(|digit| digit == character);
        let is_digit = |character: char| character.is_ascii_digit();
        let follows_number = is_glued && matches!(last, Some(Token::Number(..)));
        if self.rest.starts_with(|first| superscript(first).is_some()) {
            if last != Some(&Token::Sign("^")) {
                return Ok(Token::Sign("^"));
            }
            let digits = self.take_while(|next| superscript(next).is_some()).chars().filter_map(superscript);
            return Ok(Token::Number(digits.fold(0, |power, digit| (power * 10 + digit as Int).min(999)), 0));
        } else if follows_number && self.rest.strip_prefix('x').is_some_and(|rest| rest.starts_with(is_digit)) {
            self.take(1);
            return Ok(Token::Sign("*"));
        } else if ["Σ", "∑", "\\sum"].into_iter().any(|sign| self.eat(sign)) {
            let advice = "Write such as `sum(n) <= 2*10^5`.";
            return self.since(start).fail("a sum is written as a function", advice);
        } else if let Some(function) = ["\\min", "\\max", "\\gcd"].into_iter().find(|&one| self.command() == one) {
            return Ok(Token::Word(self.take(function.len())[1..].to_owned()));
        } else if self.rest.starts_with(is_digit) {
            return self.number();
        } else if self.rest.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            let is_part = |next: char| (next.is_alphanumeric() || next == '_') && superscript(next).is_none();
            let mut word = self.take_while(is_part).to_owned();
            if word.ends_with('_') && self.eat("{") {
                word += &self.take_while(|next| next != '}').replace([' ', ','], "");
                self.eat("}");
            }
            return Ok(Token::Word(word));
        } else if let Some(quoted) = self.quoted()? {
            return Ok(Token::Quoted(quoted));
        }
        let spellings =
            SIGNS.iter().flat_map(|(sign, others)| others.iter().chain([sign]).map(move |one| (*sign, *one)));
        let found = spellings.filter(|(_, spelling)| !spelling.is_empty() && self.rest.starts_with(spelling));
        // A one-letter name may be glued to a command, as in `\len`, but `\infty` is not `\in` and a name.
        let command = self.command();
        let found = found.filter(|(_, spelling)| spelling.len() + 1 >= command.len());
        if let Some((sign, spelling)) = found.max_by_key(|(_, spelling)| spelling.len()) {
            self.take(spelling.len());
            return Ok(Token::Sign(sign));
        } else if command.len() > 1 {
            self.take(command.len());
            let advice = "Write the formula in plain signs, such as `m <= n*(n-1)/2`.";
            return self.since(start).fail(format!("the LaTeX command `{command}` is not known"), advice);
        }
        let found = self.next().unwrap_or_default().escape_debug();
        self.since(start).fail(format!("`{found}` has no meaning here"), "Text that the input holds goes in quotes.")
    }

    /// Returns the LaTeX command that comes next, or an empty text if none does.
    fn command(&self) -> &'a str {
        let letters = self.rest.strip_prefix('\\').map(|rest| rest.bytes().take_while(u8::is_ascii_alphabetic).count());
        &self.rest[..letters.map_or(0, |letters| letters + 1)]
    }

    fn quoted(&mut self) -> Checked<Option<String>> {
        let (start, mut pairs) = (self.offset(), [("\"", '"'), ("'", '\''), ("“", '”'), ("‘", '’')].into_iter());
        let Some((_, closing)) = pairs.find(|(opening, _)| self.eat(opening)) else { return Ok(None) };
        let text = self.take_while(|next| next != closing);
        if self.next().is_none() {
            return self.since(start).fail("this quotation never ends", format!("Close it with {closing}."));
        } else if !text.bytes().all(is_printable) {
            return Err(not_ascii(self.since(start)));
        }
        Ok(Some(text.to_owned()))
    }

    fn number(&mut self) -> Checked<Token> {
        let (start, is_digit) = (self.offset(), |character: char| character.is_ascii_digit());
        let mut digits = self.take_while(is_digit).to_owned();
        while let Some(group) =
            self.rest.strip_prefix(',').filter(|rest| rest.chars().take_while(|&c| is_digit(c)).count() == 3)
        {
            // In braces, as in `{1,100}`, the comma separates two numbers and does not group digits.
            if self.is_in_braces && !group.starts_with('0') && !(self.is_pattern && self.has_comma_in_braces) {
                break;
            }
            let is_grouped = !digits.starts_with('0') && (digits.len() <= 3 || self.offset() - start > digits.len());
            digits += &self.take(4)[1..];
            if !is_grouped && !self.is_in_braces {
                return self.since(start).fail("a comma only groups digits in threes", "Write a decimal with a point.");
            }
        }
        let mut exponent: i64 = 0;
        if self.rest.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_digit)) && self.eat(".") {
            let fraction = self.take_while(is_digit);
            if fraction == "000" && digits != "0" {
                let advice = format!("Write `{digits},000`, or else `{digits}`.");
                return self.since(start).fail("a point does not group digits", advice);
            }
            exponent -= fraction.len() as i64;
            digits += fraction;
        }
        let after_e = self.rest.strip_prefix(['e', 'E']).map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
        if let Some(power) = after_e.filter(|rest| rest.starts_with(is_digit)) {
            let sign = if self.take(self.rest.len() - power.len()).ends_with('-') { -1 } else { 1 };
            exponent += sign * self.take_while(is_digit).parse::<u16>().map_or(999, i64::from);
        }
        let scale = if exponent < -36 { None } else { Int::checked_pow(10, exponent.max(0) as u32) };
        let units = digits.parse::<Int>().ok().zip(scale).and_then(|(units, scale)| units.checked_mul(scale));
        let units = units.filter(|&units| units <= MAX_VALUE).ok_or_else(|| too_many_digits(self.since(start)))?;
        Ok(Token::Number(units, (-exponent).max(0) as u32))
    }

    fn pattern_token(&mut self, is_glued: bool) -> Checked<Token> {
        let (start, last) = (self.offset(), self.tokens.last().map(|(token, _)| token));
        let follows_piece = !matches!(last, Some(Token::Word(_) | Token::Sign("|" | "(")));
        let remainder = self.rest.split(" #").next().unwrap_or_default().trim_end();
        // The anchors `^` and `$` are ignored, since a pattern always covers the whole string. So are the marks around
        // a formula, and final punctuation.
        let is_decoration = match follows_piece {
            true => remainder
                .split('#')
                .next()
                .is_some_and(|end| !end.is_empty() && end.trim_end_matches(CLOSINGS).is_empty()),
            false => self.rest.starts_with(['^', '$', '`']) && !remainder[1..].is_empty(),
        };
        if is_decoration {
            self.take(1);
            return Ok(Token::Sign(""));
        } else if let Some((slip, advice)) = pattern_slip(remainder, matches!(last, Some(Token::Word(_)))) {
            self.take(slip);
            return self.since(start).fail("this does not mean here what it does elsewhere", advice);
        } else if let Some(sign) = ["{", "|", "+", "*", "?", "(", ")"].into_iter().find(|sign| self.eat(sign)) {
            return Ok(Token::Sign(sign));
        } else if follows_piece && !is_glued {
            self.next();
            return self.since(start).fail("a pattern ends at a space", "Put a space in brackets, as in `[a-z ]`.");
        } else if let Some(quoted) = self.quoted()? {
            let is_pattern = quoted.starts_with('[') && ["]{", "]+", "]*"].iter().any(|sign| quoted.contains(sign));
            let error = || self.since(start).error("text in quotes stands for itself", "Leave the quotes out.");
            return if is_pattern { Err(error()) } else { Ok(Token::Quoted(quoted)) };
        }
        let (mut letters, before): (Vec<char>, &str) = (Vec::new(), self.rest);
        if !self.eat("[") {
            letters = self.letter();
        } else if self.eat("^") {
            return self.since(start).fail("a set cannot be negated", "List its characters; `\\^` is the sign.");
        } else {
            while !self.eat("]") {
                let next = self.letter();
                if next.is_empty() {
                    return self.since(start).fail("this set never ends", "Close it with `]`.");
                } else if self.rest.starts_with("-]") || !self.eat("-") {
                    letters.extend(next);
                } else if let ([first], [last]) = (&next[..], &self.letter()[..])
                    && is_range(*first, *last)
                {
                    letters.extend((*first..=*last).take(128));
                } else {
                    let advice = "Write such as `[a-zA-Z]`. For the sign `-`, put it last.";
                    return self.since(start).fail("a range runs through digits, or letters of one case", advice);
                }
            }
        }
        let written = &before[..before.len() - self.rest.len()];
        let has_separators = written.starts_with('[') && written.contains(", ") && !written.ends_with(", ]")
            || written.matches(['\'', '"']).count() > 2
            || is_separated_list(written);
        let is_class = |rest: &str| rest.starts_with(|next: char| next.is_alphabetic() && next != 'd');
        let has_class = written.replace("\\\\", "").split('\\').skip(1).any(is_class);
        if has_separators || has_class || written == "." {
            let advice = "List the characters with nothing between them, as in `[a-z0-9]` or `[LR]`. `[!-~]` is any, and `[.]` a point.";
            return self.since(start).fail("this does not mean here what it does elsewhere", advice);
        }
        let bytes: Option<Vec<u8>> = letters.into_iter().map(|letter| u8::try_from(letter).ok()).collect();
        match bytes.filter(|bytes| !bytes.is_empty() && bytes.iter().copied().all(is_printable)) {
            Some(bytes) => Ok(Token::Letters(itertools::Itertools::unique(bytes.into_iter()).collect())),
            None => Err(not_ascii(self.since(start))),
        }
    }

    /// Consumes one character of a pattern, which may be escaped. For `\d`, it returns all ten digits.
    fn letter(&mut self) -> Vec<char> {
        if self.eat("\\d") {
            return ('0'..='9').collect();
        }
        self.eat("\\");
        Vec::from_iter(self.next())
    }
}

/// Recognises another notation at the start of `rest`, and gives its length with advice.
fn pattern_slip(rest: &str, is_at_start: bool) -> Option<(usize, &'static str)> {
    let whole = rest.trim_end_matches(CLOSINGS);
    match whole.as_bytes() {
        [b'/', _, .., b'/'] if is_at_start => Some((whole.len(), "Leave out the slashes around the pattern.")),
        [b'[', b'[', b':', ..] => Some((3, "List the characters, as in `[a-z0-9]`.")),
        &[first, b'-', last, ..] | &[first, b'.', b'.', last, ..]
            if first < last && is_range(first.into(), last.into()) =>
        {
            Some((3, "A range goes in brackets, as in `[a-z]`. Text in quotes stands for itself."))
        }
        [first, b'/' | b',', last, ..] if first.is_ascii_alphabetic() && last.is_ascii_alphabetic() => {
            Some((3, "Write choices as `YES|NO`. Text in quotes stands for itself."))
        }
        _ => None,
    }
}

/// Whether a set is written with something between its members, as `[a..z]`, `[L,R]` and `[a-z|A-Z]` are.
fn is_separated_list(written: &str) -> bool {
    let Some(inner) = written.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else { return false };
    let is_member = |text: &str| match text.as_bytes() {
        [only] => only.is_ascii_alphanumeric(),
        [_, b'-', _] => true,
        _ => false,
    };
    inner.contains("..") || [',', '|', '/'].iter().any(|&sign| inner.contains(sign) && inner.split(sign).all(is_member))
}

fn is_range(first: char, last: char) -> bool {
    let kinds: [fn(&char) -> bool; 3] = [char::is_ascii_digit, char::is_ascii_lowercase, char::is_ascii_uppercase];
    first <= last && (kinds.iter().any(|kind| kind(&first) && kind(&last)) || first <= '!' && last == '~')
}

fn is_printable(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte)
}

fn not_ascii(at: Span) -> SpecError {
    at.error("an input's text is made of printable ASCII characters", "For others, write a generator.")
}
