//! Makes texts that look like a given one but say something else, for testing a checker, an interactor or a validator.

use itertools::Itertools;

use crate::model::Output;

const OPPOSITES: [[&str; 2]; 4] = [["yes", "no"], ["possible", "impossible"], ["true", "false"], ["alice", "bob"]];

/// Gives the replacement for the token at an index, if it is to be replaced.
type Change<'a> = dyn Fn(usize, &[u8]) -> Option<Vec<u8>> + 'a;

/// Gives copies of a text with the same layout and other values. Any of them may happen to be right too, so a program
/// is tested by whether it refuses at least one.
pub fn near_misses(text: &[u8]) -> Vec<Vec<u8>> {
    let tokens = Output::tokens(text).collect_vec();
    let Some(last) = tokens.len().checked_sub(1) else { return vec![b"0\n".to_vec()] };
    let edited = |change: &Change<'_>| {
        let (mut edited, mut copied) = (Vec::new(), 0);
        for (index, token) in tokens.iter().enumerate() {
            let Some(other) = change(index, token) else { continue };
            let start = token.as_ptr().addr() - text.as_ptr().addr();
            edited.extend([&text[copied..start], &other].concat());
            copied = start + token.len();
        }
        [&edited, &text[copied..]].concat()
    };
    let one = |(at, step): (usize, i64)| edited(&|index, token| (index == at).then(|| shifted(token, step)));
    let zeros = edited(&|_, token| number(token).map(|_| b"0".to_vec()));
    let alike = edited(&|_, _| Some(tokens[last].to_vec()));
    let all = [(last, 1), (0, 1), (last / 2, -1), (last, -1)].map(one).into_iter().chain([zeros, alike]);
    all.filter(|other| other != text).unique().collect()
}

/// Gives `near_misses`, and then copies that end in a token of the problem's input, which many problems forbid.
pub fn near_misses_of_output(output: &[u8], input: &[u8]) -> Vec<Vec<u8>> {
    let start = output.trim_ascii_end().iter().rposition(u8::is_ascii_whitespace).map_or(0, |blank| blank + 1);
    let ends = Output::tokens(input).take(1).chain(Output::tokens(input).last());
    let echoes = ends
        .filter(|&token| token != output[start..].trim_ascii())
        .map(|token| [&output[..start], token, b"\n"].concat());
    near_misses(output).into_iter().chain(echoes).unique().collect()
}

fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Gives another token of the same kind: a number that is `step` away, the opposite word, or another last character.
fn shifted(token: &[u8], step: i64) -> Vec<u8> {
    let text = String::from_utf8_lossy(token);
    let is_text = |word: &&str| word.eq_ignore_ascii_case(&text);
    if let Some(whole) = text.parse::<i64>().ok().filter(|whole| whole.to_string() == text) {
        whole.saturating_add(step).to_string().into()
    } else if let Some(decimal) = number(token).filter(|_| text.contains('.')) {
        format!("{:.6}", decimal + decimal.abs().max(1.0) * step as f64 / 2.0).into()
    } else if let Some(pair) = OPPOSITES.iter().find(|pair| pair.iter().any(is_text)) {
        let case_of = |index: usize| token[index.min(1)].is_ascii_uppercase();
        let letters = pair[usize::from(is_text(&pair[0]))].bytes().enumerate();
        letters.map(|(index, letter)| if case_of(index) { letter.to_ascii_uppercase() } else { letter }).collect()
    } else {
        let (&end, start) = token.split_last().expect("a token is never empty");
        let other = start.iter().copied().find(|&other| other != end);
        [start, &[other.unwrap_or(if end == b'0' { b'1' } else { b'0' })]].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_keeps_the_layout_and_the_kind_of_each_token() {
        let of =
            |text: &str| near_misses(text.as_bytes()).into_iter().map(|it| String::from_utf8(it).unwrap()).join("|");
        assert_eq!(of("Yes\n3 7\n"), "Yes\n3 8\n|No\n3 7\n|Yes\n2 7\n|Yes\n3 6\n|Yes\n0 0\n|7\n7 7\n");
        assert_eq!(of("0101"), "0100|0");
        assert_eq!(of("2000000.0"), "3000000.000000|1000000.000000|0");
        assert_eq!(of(" \n"), "0\n");
    }
}
