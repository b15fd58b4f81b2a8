//! Writes a large input in short form, such as `0 × 7,482`.

use itertools::Itertools;

use crate::support::text::{counted, printable, thousands};

const MAX_LINES: usize = 12;
/// A shorter run is clearer written out.
const MIN_RUN: usize = 5;

pub fn abridged(text: &str, width: usize) -> Vec<String> {
    let mut runs = text.lines().dedup_with_count();
    let shown = runs.by_ref().take(MAX_LINES).flat_map(|(count, line)| {
        let more = (count > 1).then(|| format!("(that line × {})", thousands(count as u64)));
        [abridged_line(line, width)].into_iter().chain(more)
    });
    let mut lines = shown.collect_vec();
    let left = runs.map(|(count, _)| count as u64).sum();
    lines.extend((left > 0).then(|| format!("… {}", counted(left, "more line"))));
    lines
}

/// A single token is taken letter by letter.
fn abridged_line(line: &str, width: usize) -> String {
    let (items, gap, noun) = match line.contains(' ') {
        true => (line.split(' ').collect_vec(), " ", "token"),
        false => (line.split_inclusive(|_| true).collect(), "", "letter"),
    };
    let (mut text, mut taken, mut is_after_run) = (String::new(), 0, false);
    for (count, item) in items.iter().dedup_with_count() {
        if text.chars().count() + item.len() > width.saturating_sub(24) {
            return format!("{text} … ({})", counted(items.len() as u64, noun)).trim_start().to_owned();
        }
        let (item, is_run) = (printable(item), count >= MIN_RUN);
        text += if taken == 0 {
            ""
        } else if is_run || is_after_run {
            ", "
        } else {
            gap
        };
        text += &if is_run { format!("{item} × {}", thousands(count as u64)) } else { vec![item; count].join(gap) };
        (taken, is_after_run) = (taken + count, is_run);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_of_tokens_letters_and_lines_are_counted() {
        let text = format!("7484\n1 {}2\n{}ab\n{}", "0 ".repeat(7_482), "z".repeat(900), "1 2\n".repeat(40));
        assert_eq!(abridged(&text, 60), ["7484", "1, 0 × 7,482, 2", "z × 900, ab", "1 2", "(that line × 40)"]);
        let rising = format!("{}\n{}", (1..=500).join(" "), (1..=50).join("\n"));
        let lines = abridged(&rising, 40);
        assert_eq!([&lines[0], &lines[12]], ["1 2 3 4 5 6 7 8 9 … (500 tokens)", "… 39 more lines"]);
    }
}
