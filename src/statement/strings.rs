//! Gathers what is said about a string, and writes it as a pattern.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::formula::Term;
use super::spelling::Speller;

#[derive(Clone, Debug, Default)]
pub struct Pattern {
    pub letters: BTreeSet<u8>,
    /// The letters that the first character may be, if they are others.
    pub initials: BTreeSet<u8>,
    /// The strings that it may be, if they are listed.
    pub words: Vec<String>,
    /// Its least and greatest length. Other rules may bound that as well.
    pub lengths: Option<[Term; 2]>,
    /// Further patterns that it may fit instead.
    pub others: Vec<String>,
    /// The letters come from the samples alone.
    pub is_guess: bool,
}

/// Returns the characters of a set such as `lower, "?", span("1", "9")`.
pub fn letters(members: &[Term]) -> Option<BTreeSet<u8>> {
    let single = |term: &Term| word(term)?.bytes().exactly_one().ok().filter(u8::is_ascii_graphic);
    let of_member = |member: &Term| match member {
        Term::Call(function, ends) if function == "span" => Some(single(ends.first()?)?..=single(ends.get(1)?)?),
        Term::Call(function, count) if function == "first" => Some(
            b'a'..=b'a' + u8::try_from(count.first()?.constant()?.checked_sub(1)?).ok().filter(|&last| last < 26)?,
        ),
        Term::Sequence(parts) => Some(single(&parts[1])?..=single(&parts[2])?),
        _ => match member.bare() {
            Some("lower") => Some(b'a'..=b'z'),
            Some("upper") => Some(b'A'..=b'Z'),
            Some("digit") => Some(b'0'..=b'9'),
            _ => single(member).map(|letter| letter..=letter),
        },
    };
    let ranges: Vec<_> = members.iter().map(of_member).collect::<Option<_>>()?;
    Some(ranges.into_iter().flatten().collect()).filter(|letters: &BTreeSet<u8>| !letters.is_empty())
}

/// Returns the text of a literal, which need not be quoted.
pub fn word(term: &Term) -> Option<String> {
    match term {
        Term::Text(text) => {
            Some(text.clone()).filter(|text| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic()))
        }
        Term::Number(number) => Some(number.to_string()),
        _ => term.bare().filter(|name| name.len() == 1).map(str::to_owned),
    }
}

impl Pattern {
    /// Returns the letters of samples, widened to all of a class where several of its members occur.
    pub fn guessed<'a>(&self, values: impl Iterator<Item = &'a str>) -> Self {
        let mut letters = BTreeSet::from_iter(values.flat_map(str::bytes).filter(u8::is_ascii_graphic));
        for class in [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'] {
            if letters.range(class.clone()).count() > 4 || letters.is_empty() {
                letters.extend(class);
            }
        }
        Self { letters, lengths: self.lengths.clone(), is_guess: true, ..Self::default() }
    }

    pub fn spelled(&self, speller: &Speller) -> String {
        if !self.words.is_empty() {
            let is_plain = |word: &String| word.bytes().all(|letter| letter.is_ascii_alphanumeric());
            let spelled =
                |word: &String| if is_plain(word) { word.clone() } else { speller.term(&Term::Text(word.clone())) };
            return self.words.iter().map(spelled).join("|");
        }
        let has_initial = !self.initials.is_empty();
        let term = |length: &Term| speller.term(&length.clone().plus(-i128::from(has_initial)));
        let length = match &self.lengths {
            Some([Term::Number(1), Term::Number(1)]) if !has_initial => String::new(),
            Some([least, most]) if least == most => format!("{{{}}}", term(least)),
            Some([least, most]) => format!("{{{},{}}}", term(least), term(most)),
            None => if has_initial { "*" } else { "+" }.to_owned(),
        };
        let initial = if has_initial { set(&self.initials) } else { String::new() };
        [format!("{initial}{}{length}", set(&self.letters))].iter().chain(&self.others).join("|")
    }
}

fn set(letters: &BTreeSet<u8>) -> String {
    let spelled = |letter: u8| format!("{}{}", if b"\\]^-".contains(&letter) { "\\" } else { "" }, char::from(letter));
    let letters = letters.iter().copied().collect_vec();
    let runs = letters.chunk_by(|a, b| a + 1 == *b && a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
    let run = |run: &[u8]| match run {
        [first, _, _, .., last] => format!("{}-{}", spelled(*first), spelled(*last)),
        _ => run.iter().copied().map(spelled).join(""),
    };
    format!("[{}]", runs.map(run).join(""))
}
