//! Recognises a prompt or a label that a program prints along with its answer.

use std::collections::HashSet;

/// A longer output is no beginner's dialogue with a user.
const MAX_BYTES: usize = 64 << 10;

pub fn note(expected: &[u8], actual: &[u8]) -> Option<String> {
    let [expected, actual] =
        [expected, actual].map(|bytes| str::from_utf8(bytes).ok().filter(|_| bytes.len() <= MAX_BYTES));
    let (wanted, actual) = (Vec::from_iter(tokens(expected?)), actual?);
    let known: HashSet<String> = wanted.iter().map(|token| token.to_lowercase()).collect();
    let is_word = |token: &&str| token.chars().count() > 1 && token.chars().all(char::is_alphabetic);
    let word = tokens(actual).filter(is_word).find(|word| !known.contains(&word.to_lowercase()))?;
    let mut printed = tokens(actual);
    let holds_answer = !wanted.is_empty() && wanted.iter().all(|token| printed.any(|other| other == *token));
    let asks = actual.contains([':', '?']) && !wanted.iter().any(is_word);
    (holds_answer || asks).then(|| {
        format!("It prints `{word}`, which is not in the answer. All that is printed counts, so leave out prompts and labels.")
    })
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || ":=?>".contains(letter)).filter(|token| !token.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prompt_is_told_from_a_wrong_answer() {
        let is_noted = |(expected, actual): (&str, &str)| note(expected.as_bytes(), actual.as_bytes()).is_some();
        assert!(
            [("6", "Enter a number: 6"), ("6", "sum=6"), ("YES", "Größe? YES"), ("6", "Sum: 7")].map(is_noted)
                == [true; 4]
        );
        assert!(
            [("6", "nan"), ("YES", "NO"), ("YES", "yes"), ("6", "6 7"), ("Case: 1", "Case: 2")].map(is_noted)
                == [false; 5]
        );
    }
}
