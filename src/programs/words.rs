//! Reads a verdict that a checker, an interactor or a validator gives in words.

use itertools::Itertools;

const PRAISE: [&str; 10] = ["ac", "accepted", "correct", "ok", "pass", "passed", "right", "true", "valid", "yes"];
/// These words reject wherever they stand, since they can mean nothing else.
const PLAIN_REFUSALS: [&str; 5] = ["incorrect", "invalid", "rejected", "wa", "wrong"];
/// These reject only as the first word.
const OTHER_REFUSALS: [&str; 7] = ["bad", "fail", "failed", "false", "no", "not", "pe"];
const NEGATIONS: [&str; 4] = ["0", "no", "not", "nothing"];

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

pub fn plainly_refuses(text: &str) -> bool {
    let mut pairs = [String::new()].into_iter().chain(words(text)).tuple_windows();
    pairs.any(|(before, word)| PLAIN_REFUSALS.contains(&&*word) && !NEGATIONS.contains(&&*before))
}

/// Whether the text accepts, or `None` if it gives no verdict.
pub fn verdict_in(text: &str) -> Option<bool> {
    let first = words(text).next()?;
    if plainly_refuses(text) || OTHER_REFUSALS.contains(&&*first) {
        return Some(false);
    }
    PRAISE.contains(&&*first).then_some(true)
}

/// Whether two texts differ in more than their numbers.
pub fn differ_in_words(a: &str, b: &str) -> bool {
    let is_word = |word: &String| !word.contains(|letter: char| letter.is_ascii_digit());
    !words(a).filter(is_word).eq(words(b).filter(is_word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_counts_anywhere_unless_it_is_negated() {
        for (text, verdict) in [
            ("OK", Some(true)),
            ("[Wrong Answer]", Some(false)),
            ("Valid format\nWA", Some(false)),
            ("The sum is wrong", Some(false)),
            ("not correct", Some(false)),
            ("ok, 0 wrong", Some(true)),
            ("cost 17", None),
            ("", None),
        ] {
            assert_eq!(verdict_in(text), verdict, "{text}");
        }
    }
}
