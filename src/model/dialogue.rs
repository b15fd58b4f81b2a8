//! What a solution and an interactor say to each other.

/// A long dialogue keeps this many bytes of its start, and at least as many of its end.
const KEPT_BYTES: usize = 256 << 10;
const FIRST_LINES_SHOWN: usize = 3;
const LAST_LINES_SHOWN: usize = 10;
const MAX_PERIOD: usize = 8;
const MIN_REPEATS: usize = 8;
const MAX_WIDTH_SHOWN: usize = 200;

/// What a test gives its interactor in addition to the input. The solution sees none of it.
#[derive(Clone, Copy, Default)]
pub struct Secrets<'a> {
    pub answer: &'a [u8],
    pub arguments: &'a [String],
    /// The points of the test, where the interactor's score is out of them.
    pub worth: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Dialogue {
    pub transcript: Transcript,
    /// The interactor's reason for its verdict, or a description of a deadlock.
    pub remark: Option<String>,
}

/// The text of a dialogue. Lines that the solution receives start with `< `, and lines that it sends with `> `.
#[derive(Clone, Debug, Default)]
pub struct Transcript {
    text: Vec<u8>,
    is_cut: bool,
    /// Whether the interactor spoke last, or `None` if nothing has been said.
    pub is_interactor_last: Option<bool>,
    pub has_solution_spoken: bool,
}

impl Transcript {
    pub fn add(&mut self, is_interactor: bool, said: &[u8]) {
        for line in said.split_inclusive(|&byte| byte == b'\n') {
            let is_within_line = self.text.last().is_some_and(|&last| last != b'\n');
            if !is_within_line || self.is_interactor_last != Some(is_interactor) {
                self.text.extend(is_within_line.then_some(b'\n'));
                self.text.extend(if is_interactor { b"< " } else { b"> " });
            }
            self.text.extend(line);
            self.is_interactor_last = Some(is_interactor);
            self.has_solution_spoken |= !is_interactor;
        }
        self.shorten();
    }

    /// Joins the dialogues of two passes, with a line between them.
    pub fn of_passes(first: &Self, second: &Self) -> Self {
        let text = [first.text().trim_ascii_end(), b"\n--- next pass\n", &second.text()].concat();
        let mut joined = Self { text, is_cut: false, ..*second };
        joined.shorten();
        joined
    }

    fn shorten(&mut self) {
        if self.text.len() > 3 * KEPT_BYTES {
            self.text.drain(KEPT_BYTES..self.text.len() - KEPT_BYTES);
            self.is_cut = true;
        }
    }

    pub fn text(&self) -> Vec<u8> {
        let (start, end) = self.text.split_at(self.text.len().min(KEPT_BYTES));
        [start, if self.is_cut { "…\n…\n…".as_bytes() } else { &[] }, end].concat()
    }

    /// Gives the lines that the solution sent.
    pub fn solutions_words(&self) -> Vec<u8> {
        self.text
            .split_inclusive(|&byte| byte == b'\n')
            .filter_map(|line| line.strip_prefix(b"> "))
            .flatten()
            .copied()
            .collect()
    }

    /// Gives the first and last lines, short enough for a report.
    pub fn excerpt(&self) -> String {
        let text = self.text();
        let text = String::from_utf8_lossy(&text);
        let mut lines: Vec<&str> =
            text.lines().map(|line| &line[..line.floor_char_boundary(MAX_WIDTH_SHOWN)]).collect();
        if let Some((start, period)) = endless_loop(&lines) {
            lines.splice(start + period.., ["… and so on"]);
        }
        if lines.len() > FIRST_LINES_SHOWN + LAST_LINES_SHOWN + 1 {
            lines.splice(FIRST_LINES_SHOWN..lines.len() - LAST_LINES_SHOWN, ["…"]);
        }
        lines.join("\n")
    }
}

/// If the dialogue ends by repeating a few lines, gives where they first occur and how many they are. The last line is
/// left out, since it may be cut.
fn endless_loop(lines: &[&str]) -> Option<(usize, usize)> {
    let lines = lines.split_last()?.1;
    (1..=MAX_PERIOD).find_map(|period| {
        let repeated = lines.iter().rev().zip(lines.iter().rev().skip(period)).take_while(|(a, b)| a == b).count();
        (repeated >= MIN_REPEATS * period).then(|| (lines.len() - repeated - period, period))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_become_lines_and_a_long_dialogue_keeps_both_ends() {
        let mut transcript = Transcript::default();
        for (is_interactor, said) in [(true, "3\n1 "), (true, "2\n"), (false, "? 1"), (true, "<\n")] {
            transcript.add(is_interactor, said.as_bytes());
        }
        assert_eq!(transcript.excerpt(), "< 3\n< 1 2\n> ? 1\n< <");
        (0..1_000_000).for_each(|number| transcript.add(false, format!("{number}\n").as_bytes()));
        let excerpt = transcript.excerpt();
        assert!(excerpt.starts_with("< 3\n< 1 2\n> ? 1\n…\n> 999990\n") && excerpt.ends_with("> 999999"), "{excerpt}");
        assert!(transcript.text().len() < 4 * KEPT_BYTES);
    }

    #[test]
    fn an_endless_loop_is_shown_where_it_starts() {
        let mut transcript = Transcript::default();
        for guess in [9, 4].into_iter().chain([2; 500]) {
            transcript.add(false, format!("{guess}\n").as_bytes());
            transcript.add(true, if guess > 2 { b"less\n" } else { b"more\n" });
        }
        assert_eq!(transcript.excerpt(), "> 9\n< less\n> 4\n< less\n> 2\n< more\n… and so on");
    }
}
