//! Compares an output with the answer, where there is no checker.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::output::{Output, start_of};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Comparison {
    #[default]
    Tokens,
    IgnoreCase,
    /// Every blank and line break counts, except those at the end of a line or of the output.
    Lines,
    /// Acts as `Lines` if the answer has leading or repeated blanks and there is no tolerance, and as `Tokens`
    /// otherwise.
    SpacedLines,
}

/// The rule that decides whether an output agrees with the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rule {
    pub comparison: Comparison,
    /// A decimal may be off by this much, absolutely or relatively.
    pub tolerance: Option<f64>,
    pub package_flags: Option<PackageFlags>,
}

/// The flags of a problem package's default output validator, other than the one for letter case. Unlike
/// `Rule::tolerance`, these tolerances also apply to integers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PackageFlags {
    /// Every blank counts, even at the end.
    pub minds_spacing: bool,
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl PackageFlags {
    fn tolerates(self, expected: &[u8], actual: &[u8]) -> bool {
        let Some((a, b)) = number(expected).zip(number(actual)) else { return false };
        let allowed = self.absolute.into_iter().chain(self.relative.map(|relative| relative * a.abs()));
        allowed.into_iter().any(|allowed| (a - b).abs() <= allowed)
    }
}

/// The first place at which an output departs from the answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// The line in the output, counted from 1.
    pub line: usize,
    /// The token within that line, counted from 1.
    pub token: usize,
    /// The answer's token, or `None` if the answer has ended.
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// A few lines of the answer around the difference. `actual_context` holds the same for the output.
    pub expected_context: String,
    pub actual_context: String,
}

impl Comparison {
    /// The comparisons that a user can choose, by name.
    pub const NAMED: [(&str, Self); 3] =
        [("tokens", Self::Tokens), ("ignore-case", Self::IgnoreCase), ("lines", Self::Lines)];

    /// Whether a line starts with a blank, or has two in a row between its tokens.
    pub fn is_spaced(answer: &[u8]) -> bool {
        let usual_blanks = |index: usize, token: Token<'_>| usize::from(index > 0 && token.breaks == 0);
        tokens(answer).enumerate().any(|(index, token)| token.blanks.len() > usual_blanks(index, token))
    }

    pub fn name(self) -> Option<&'static str> {
        Self::NAMED.into_iter().find_map(|(name, comparison)| (comparison == self).then_some(name))
    }
}

impl Rule {
    /// Whether the comparison alone decides, with no tolerance and no package flags.
    pub fn is_plain(self) -> bool {
        self.tolerance.is_none() && self.package_flags.unwrap_or_default() == PackageFlags::default()
    }

    pub fn agree(self, expected: &Output, actual: &Output) -> bool {
        self.first_mismatch(&expected.bytes(), &actual.bytes()).is_none()
    }

    pub fn difference(self, expected: &Output, actual: &Output) -> Option<Difference> {
        let (expected, actual) = (expected.bytes(), actual.bytes());
        let (wanted, found) = self.first_mismatch(&expected, &actual)?;
        let offset =
            |token: Option<Token<'_>>, text: &[u8]| token.map_or(text.trim_ascii_end().len(), |token| token.offset);
        let before = &actual[..offset(found, &actual)];
        let last_line = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let spelling = |token: Token<'_>| start_of(token.spelling, MAX_TOKEN_BYTES);
        // A long token is shown from the first byte that differs.
        let shared =
            wanted.zip(found).map_or(0, |(a, b)| a.spelling.iter().zip(b.spelling).take_while(|(a, b)| a == b).count());
        let skipped = if shared > MAX_TOKEN_BYTES / 2 { shared } else { 0 };
        // If the output ends where the answer starts a new line, that line is the one that is missing.
        let lacks_line = found.is_none() && !before.is_empty() && wanted.is_some_and(|token| token.breaks > 0);
        Some(Difference {
            line: before.iter().filter(|&&byte| byte == b'\n').count() + 1 + usize::from(lacks_line),
            token: if lacks_line { 1 } else { Output::tokens(last_line).count() + 1 },
            expected: wanted.map(spelling),
            actual: found.map(spelling),
            expected_context: context(&expected, offset(wanted, &expected) + skipped),
            actual_context: context(&actual, before.len() + skipped),
        })
    }

    /// Whether a judge that compares lines would reject what this rule accepts.
    pub fn forgives_spacing(self, expected: &Output, actual: &Output) -> bool {
        let agrees = |comparison: Comparison| Self { comparison, ..self }.agree(expected, actual);
        self.package_flags.is_none() && !agrees(Comparison::Lines) && agrees(Comparison::Tokens)
    }

    fn first_mismatch<'a>(self, expected: &'a [u8], actual: &'a [u8]) -> Option<Mismatch<'a>> {
        if expected == actual {
            return None;
        }
        let Self { comparison, tolerance, package_flags } = self;
        let flags = package_flags.unwrap_or_default();
        let is_by_lines = comparison == Comparison::Lines
            || comparison == Comparison::SpacedLines && tolerance.is_none() && Comparison::is_spaced(expected);
        let matches = |a: Token<'_>, b: Token<'_>| {
            let is_same = a.spelling == b.spelling
                || comparison == Comparison::IgnoreCase && a.spelling.eq_ignore_ascii_case(b.spelling)
                || tolerance.is_some_and(|tolerance| is_close(a.spelling, b.spelling, tolerance))
                || flags != PackageFlags::default() && flags.tolerates(a.spelling, b.spelling);
            is_same
                && (!flags.minds_spacing || a.gap == b.gap)
                && (!is_by_lines || (a.breaks, a.blanks) == (b.breaks, b.blanks))
        };
        let [wanted_end, found_end] = [expected, actual].map(|text| &text[text.trim_ascii_end().len()..]);
        let (mut expected, mut actual) = (tokens(expected), tokens(actual));
        loop {
            match (expected.next(), actual.next()) {
                (None, None) if !flags.minds_spacing || wanted_end == found_end => return None,
                (Some(a), Some(b)) if matches(a, b) => {}
                mismatch => return Some(mismatch),
            }
        }
    }
}

impl FromStr for Comparison {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let plain = text.trim().to_lowercase().replace(['_', ' '], "-");
        let found = Self::NAMED.into_iter().find_map(|(name, comparison)| (name == plain).then_some(comparison));
        found.ok_or_else(|| format!("outputs are compared by `tokens`, `ignore-case` or `lines`, and not by `{text}`"))
    }
}

const MAX_TOKEN_BYTES: usize = 40;

/// The answer's token and the output's token at the first difference. Each is `None` if its text has ended.
type Mismatch<'a> = (Option<Token<'a>>, Option<Token<'a>>);

#[derive(Clone, Copy)]
struct Token<'a> {
    /// All the white space since the previous token.
    gap: &'a [u8],
    /// The number of line breaks in `gap`.
    breaks: usize,
    /// The part of `gap` that is on the token's own line.
    blanks: &'a [u8],
    offset: usize,
    spelling: &'a [u8],
}

fn tokens(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    let mut end: usize = 0;
    Output::tokens(text).map(move |spelling| {
        let offset = spelling.as_ptr().addr() - text.as_ptr().addr();
        let gap = &text[end..offset];
        let mut lines = gap.rsplit(|&byte| byte == b'\n');
        end = offset + spelling.len();
        Token { gap, blanks: lines.next().unwrap_or_default(), breaks: lines.count(), offset, spelling }
    })
}

fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

fn is_close(expected: &[u8], actual: &[u8], tolerance: f64) -> bool {
    let is_integer = |token: &[u8]| token.iter().all(|&byte| byte == b'-' || byte.is_ascii_digit());
    // A count that is off by one is wrong, however large it is.
    let numbers = number(expected).zip(number(actual)).filter(|_| !(is_integer(expected) && is_integer(actual)));
    // An error exactly equal to the tolerance must pass, however it rounds in binary.
    numbers.is_some_and(|(a, b)| (a - b).abs() <= (tolerance + 4.0 * f64::EPSILON) * a.abs().max(1.0))
}

/// Gives a few lines around `offset`. The line that holds it is cut to start shortly before it.
fn context(text: &[u8], offset: usize) -> String {
    const LINES_BESIDE: usize = 2;
    const BYTES_BEFORE: usize = 16;
    const MAX_LINE_BYTES: usize = 80;
    let is_break = |byte: &u8| *byte == b'\n';
    let text = &text[..text.trim_ascii_end().len().max(offset)];
    let (mut earlier, mut later) = (text[..offset].rsplit(is_break), text[offset..].split(is_break));
    let (before, after) = (earlier.next().unwrap_or_default(), later.next().unwrap_or_default());
    let line = |line: &[u8]| start_of(line.trim_ascii_end(), MAX_LINE_BYTES);
    let mut lines: Vec<String> = earlier.by_ref().take(LINES_BESIDE).map(line).collect();
    lines.extend(earlier.next().map(|_| "…".to_owned()));
    lines.reverse();
    let cut = before.len().saturating_sub(BYTES_BEFORE);
    lines.push(format!("{}{}{}", if cut > 0 { "…" } else { "" }, String::from_utf8_lossy(&before[cut..]), line(after)));
    lines.extend(later.by_ref().take(LINES_BESIDE).map(line));
    lines.extend(later.next().map(|_| "…".to_owned()));
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::Comparison::*;
    use super::*;

    fn agree(comparison: Comparison, tolerance: Option<f64>, expected: &str, actual: &str) -> bool {
        Rule { comparison, tolerance, package_flags: None }.agree(&output(expected), &output(actual))
    }

    fn output(text: &str) -> Output {
        Output::Bytes(text.into())
    }

    #[test]
    fn tolerance_applies_to_decimals_only() {
        for (expected, actual, agrees) in [
            ("0.5 YES", "0.500001\nYES", true),
            ("0.5", "0.5000011", false),
            ("2000000.0", "2000001.5", true),
            ("0.0", "-0.0000000", true),
            ("1500", "1.5e3", true),
            ("2000000", "2000001", false),
            ("0.5", "nan", false),
            ("1e400", "inf", false),
            ("0.5", "0.5 0.5", false),
            ("0.5 0.5", "0.5", false),
            ("YES", "yes", false),
        ] {
            assert_eq!(agree(Tokens, Some(1e-6), expected, actual), agrees, "{expected} and {actual}");
        }
        assert!(!agree(Tokens, None, "0.5", "0.50"));
    }

    #[test]
    fn each_comparison_minds_its_own_differences() {
        for (expected, actual, agreements) in [
            ("1 2\n3\n", "1 2 \r\n3\n\n", [true, true, true, true]),
            ("1 2\n3\n", " 1\n2  3", [true, true, false, true]),
            (" *\n**\n", "*\n**\n", [true, true, false, false]),
            ("a  b", "a b", [true, true, false, false]),
            ("a\n\nb", "a\nb", [true, true, false, true]),
            ("YES", "Yes", [false, true, false, false]),
        ] {
            let found = [Tokens, IgnoreCase, Lines, SpacedLines].map(|how| agree(how, None, expected, actual));
            assert_eq!(found, agreements, "{expected:?} and {actual:?}");
        }
    }

    #[test]
    fn a_difference_is_placed_in_the_output() {
        let locate = |expected: &str, actual: &str| {
            let found = Rule::default().difference(&output(expected), &output(actual)).unwrap();
            (found.line, found.token, found.actual, found.actual_context)
        };
        assert_eq!(locate("1 2 3 4 5 6 7 8", "1\n2\n3\n4 9\n6\n"), (4, 2, Some("9".into()), "…\n2\n3\n4 9\n6".into()));
        assert_eq!(locate("1 2", "1\n"), (1, 2, None, "1".into()));
        assert_eq!(locate("1\n2", "1\n"), (2, 1, None, "1".into()));
        assert_eq!(locate("1", ""), (1, 1, None, String::new()));
        let long = "a".repeat(500);
        assert_eq!(locate(&format!("{long}b"), &format!("{long}c")).3, format!("…{}c", &long[..16]));
    }
}
