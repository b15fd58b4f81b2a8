//! Formats text, numbers and tables for messages and reports.

use std::borrow::Cow;

/// Escapes line breaks, control characters and invisible characters, so that the text is safe to print on one line.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let is_invisible = matches!(
            character,
            '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        );
        if character.is_control() || is_invisible {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Splits a text into lines and makes each one `printable`. Tabs become spaces, so that indentation survives.
pub fn printable_lines(text: &str) -> Vec<String> {
    text.lines().map(|line| printable(&line.replace('\t', "    "))).collect()
}

/// Splits a text into its runs of letters, digits and underscores.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|word| !word.is_empty())
}

pub fn thousands(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<Cow<'_, str>> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Formats a number rounded to two significant digits, such as `23,000,000`.
pub fn roughly(number: f64) -> String {
    let unit = 10_f64.powf((number.max(1.0).log10().floor() - 1.0).max(0.0));
    thousands(((number / unit).round() * unit) as u64)
}

/// Formats a count with its noun, such as `1 case` or `1,000 cases`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.1} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        ..120.0 => format!("{seconds:.1} s"),
        ..7200.0 => format!("{:.0} min", seconds / 60.0),
        ..172_800.0 => format!("{:.1} h", seconds / 3600.0),
        _ => format!("{} days", roughly(seconds / 86_400.0)),
    }
}

pub fn memory(bytes: u64) -> String {
    format!("{:.0} MiB", (bytes as f64 / f64::from(1 << 20)).ceil())
}

/// Joins words into a command line, quoted so that a POSIX shell reads back the same words.
pub fn shell_command<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let quote = |word: &str| match word {
        // Only `$'...'` quoting can express a control character without printing it raw.
        _ if printable(word) != word => {
            let escaped: String = word.bytes().flat_map(|byte| byte.escape_ascii()).map(char::from).collect();
            format!("$'{escaped}'")
        }
        _ => shlex::try_quote(word).map_or_else(|_| String::new(), Cow::into_owned),
    };
    words.into_iter().map(quote).collect::<Vec<String>>().join(" ")
}

/// Aligns rows into columns. Colour codes and double-width letters in the cells are measured correctly.
pub fn table(rows: &[Vec<String>]) -> Vec<String> {
    let width = |cell: &String| console::measure_text_width(cell);
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(width).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns).map(widest).collect();
    let line = |row: &Vec<String>| {
        let padded = row.iter().zip(&widths).filter(|&(_, &widest)| widest > 0);
        let line: String =
            padded.map(|(cell, widest)| format!("{cell}{}", " ".repeat(widest + 2 - width(cell)))).collect();
        line.trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\u{9b}\u{202e}\n성"), "a\\u{1b}[2J\\u{9b}\\u{202e}\\n성");
    }

    #[test]
    fn numbers_are_grouped() {
        assert_eq!([0, 999, 1000, 22_980_104].map(thousands), ["0", "999", "1,000", "22,980,104"]);
    }

    #[test]
    fn commands_are_quoted() {
        assert_eq!(shell_command(["run", "a b", "$(x)", "e\x1b'"]), r"run 'a b' '$(x)' $'e\x1b\''");
    }

    #[test]
    fn wide_letters_line_up() {
        let rows = [["공주", "x"], ["abc", "y"]].map(|row| row.map(String::from).to_vec());
        assert_eq!(table(&rows), ["공주  x", "abc   y"]);
    }
}
