//! Pairs the files whose paths differ only in a word that marks one as an input and the other as its answer.

use std::collections::BTreeMap;
use std::path::PathBuf;

use itertools::Itertools;

use super::TestFiles;

const INPUTS: [&str; 4] = ["in", "inp", "input", "inputs"];
/// Of two for one input, the earlier is the answer, and the later is some program's output.
const ANSWERS: [&str; 12] =
    ["ans", "answer", "answers", "expected", "exp", "a", "ok", "sol", "res", "out", "output", "outputs"];
/// These are marks only as extensions.
const ENDINGS: [&str; 5] = ["exp", "a", "ok", "sol", "res"];
const PLAIN_ENDINGS: [&str; 2] = ["txt", "dat"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Input,
    /// Such as `01`, which is an input if `01.a` is there.
    Unmarked,
    Answer(usize),
}

/// `files` have their paths within the folder. Also gives those that belong to no test. A lone `input.txt` and
/// `output.txt` are scratch files, unless the folder `is_bare` of other tests.
pub fn pair(files: impl Iterator<Item = (String, PathBuf)>, is_bare: bool) -> (Vec<TestFiles>, Vec<PathBuf>) {
    let mut groups: BTreeMap<String, Vec<(Side, String, PathBuf)>> = BTreeMap::new();
    for (within, path) in files {
        if let Some((side, name)) = read(&within) {
            groups.entry(name.to_lowercase()).or_default().push((side, name, path));
        }
    }
    let (mut tests, mut unused): (Vec<TestFiles>, Vec<PathBuf>) = Default::default();
    // The group with no name comes last.
    for group in groups.into_values().rev() {
        let (answers, inputs): (Vec<_>, Vec<_>) =
            group.into_iter().sorted().partition(|(side, ..)| matches!(side, Side::Answer(_)));
        let is_test = |(side, name, _): &&(Side, String, PathBuf)| match (name.is_empty(), answers.is_empty()) {
            (true, lacks_answer) => !lacks_answer && is_bare && tests.is_empty() && *side == Side::Input,
            (false, true) => *side == Side::Input && name.contains(|letter: char| letter.is_ascii_digit()),
            (false, false) => true,
        };
        match inputs.first().filter(is_test) {
            Some((_, name, input)) => tests.push(TestFiles {
                name: if name.is_empty() { "input".to_owned() } else { name.clone() },
                input: input.clone().into(),
                answer: answers.first().map(|(.., path)| path.clone().into()),
            }),
            None => unused.extend(inputs.into_iter().chain(answers).map(|(.., path)| path)),
        }
    }
    unused.sort();
    (tests, unused)
}

/// A path's side, which its last mark decides, and what it has beside its marks. `None` for any other kind of file.
fn read(path: &str) -> Option<(Side, String)> {
    let is_among = |word: &str, words: &[&str]| words.iter().position(|known| word.eq_ignore_ascii_case(known));
    let ending =
        |path: &'_ str| path.rsplit_once('.').map(|(_, ending)| ending.to_owned()).filter(|it| !it.contains('/'));
    let path = match ending(path) {
        Some(plain) if is_among(&plain, &PLAIN_ENDINGS).is_some() => &path[..path.len() - plain.len() - 1],
        Some(other) if other.contains(char::is_alphabetic) => {
            is_among(other.trim_end_matches(char::is_numeric), &[&INPUTS[..], &ANSWERS].concat()).map(|_| path)?
        }
        _ => path,
    };
    let (mut side, mut rest) = (Side::Unmarked, String::new());
    let runs = path.chars().chunk_by(|letter| letter.is_alphabetic());
    let runs = runs.into_iter().map(|(_, run)| String::from_iter(run)).collect_vec();
    for (place, run) in runs.iter().enumerate() {
        let is_ending = place + 1 == runs.len() && rest.ends_with('.');
        match (is_among(run, &INPUTS), is_among(run, &ANSWERS)) {
            (Some(_), _) => side = Side::Input,
            (_, Some(rank)) if is_ending || is_among(run, &ENDINGS).is_none() => side = Side::Answer(rank),
            _ => rest += run,
        }
    }
    let tidy = |part: &str| part.split(['.', '_', '-', ' ']).filter(|word| !word.is_empty()).join("-");
    let name = rest.split('/').map(tidy).filter(|part| !part.is_empty()).join("/");
    (side != Side::Unmarked || name.contains(|letter: char| letter.is_ascii_digit())).then_some((side, name))
}
