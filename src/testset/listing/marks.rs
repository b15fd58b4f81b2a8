//! Pairs the files whose paths differ only in a word that marks one as an input and the other as its answer.

use std::collections::BTreeMap;
use std::path::PathBuf;

use itertools::Itertools;

use super::TestFiles;

const INPUTS: [&str; 5] = ["in", "inp", "input", "inputs", "i"];
/// Of two for one input, the earlier is the answer, and the later is some program's output.
const ANSWERS: [&str; 13] =
    ["ans", "answer", "answers", "expected", "exp", "a", "ok", "sol", "res", "out", "output", "outputs", "o"];
/// These are marks only as extensions.
const ENDINGS: [&str; 5] = ["exp", "a", "ok", "sol", "res"];
/// The name of a test whose files have nothing but their marks.
pub const UNNAMED: &str = "input";
const PLAIN_ENDINGS: [&str; 2] = ["txt", "dat"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Input,
    /// Such as `01`, which is an input if `01.a` is there.
    Unmarked,
    Answer(usize),
}

#[derive(Default)]
pub struct Pairing {
    pub tests: Vec<TestFiles>,
    /// Marked files that belong to no test, with the reason.
    pub unused: Vec<(PathBuf, &'static str)>,
}

/// `files` have their paths within the folder. A lone `input.txt` and `output.txt` are scratch files beside other tests.
pub fn pair(files: impl Iterator<Item = (String, PathBuf)>) -> Pairing {
    let mut groups: BTreeMap<String, Vec<(Side, String, PathBuf)>> = BTreeMap::new();
    for (within, path) in files {
        if let Some((side, name)) = read(&within) {
            groups.entry(name.to_lowercase()).or_default().push((side, name, path));
        }
    }
    let mut found = Pairing::default();
    // The group with no name comes last.
    for (key, group) in groups.into_iter().rev() {
        let (answers, inputs): (Vec<_>, Vec<_>) =
            group.into_iter().sorted().partition(|(side, ..)| matches!(side, Side::Answer(_)));
        let answer = answers.first().map(|(.., path)| path.clone());
        match &inputs[..] {
            _ if key.is_empty() && (answer.is_none() || inputs.is_empty() || !found.tests.is_empty()) => {}
            [] => found.unused.extend(answer.map(|path| (path, "has no input file"))),
            [(Side::Unmarked, ..), ..] if answer.is_none() => {}
            [(_, name, input), more @ ..] => {
                let name = if name.is_empty() { UNNAMED.to_owned() } else { name.clone() };
                found.tests.push(TestFiles { name, input: input.clone().into(), answer: answer.map(Into::into) });
                let namesakes = more.iter().filter(|(side, ..)| *side == Side::Input);
                found.unused.extend(namesakes.map(|(.., path)| (path.clone(), "is named too much like another input")));
            }
        }
    }
    found
}

/// A path's side, and what it has beside its marks. `None` for any other kind of file.
fn read(path: &str) -> Option<(Side, String)> {
    let is_among = |word: &str, words: &[&str]| words.iter().position(|known| word.eq_ignore_ascii_case(known));
    let side_of =
        |word: &str| is_among(word, &INPUTS).map(|_| Side::Input).or(is_among(word, &ANSWERS).map(Side::Answer));
    let path = match path.rsplit_once('.').filter(|(_, ending)| !ending.contains('/')) {
        Some((stem, plain)) if is_among(plain, &PLAIN_ENDINGS).is_some() => stem,
        Some((_, other)) if other.starts_with(char::is_alphabetic) => {
            side_of(other.trim_end_matches(char::is_numeric)).map(|_| path)?
        }
        _ => path,
    };
    let runs = path.chars().chunk_by(|letter| letter.is_alphabetic());
    let runs = runs.into_iter().map(|(_, run)| String::from_iter(run)).collect_vec();
    let (mut marks, mut rest): (Vec<(u8, Side)>, String) = Default::default();
    for (index, run) in runs.iter().enumerate() {
        let (before, after) = (index.checked_sub(1).map(|at| &*runs[at]), runs.get(index + 1));
        let (is_ending, starts_part) =
            (before.is_some_and(|it| it.ends_with('.')), before.is_none_or(|it| it.ends_with('/')));
        let is_folder = starts_part && after.is_some_and(|it| it.starts_with('/'));
        let can_be_mark = match &*run.to_lowercase() {
            "i" | "o" => starts_part && after.is_some_and(|it| it.starts_with('.')),
            word => !ENDINGS.contains(&word) || is_ending && after.is_none(),
        };
        match side_of(run).filter(|_| can_be_mark) {
            // An extension counts before a folder, and a folder before a word in a name such as `max_ans_01`.
            Some(side) => marks.push((if is_ending { 2 } else { u8::from(is_folder) }, side)),
            None => rest += run,
        }
    }
    let side = marks.into_iter().max_by_key(|&(weight, _)| weight).map_or(Side::Unmarked, |(_, side)| side);
    let tidy = |part: &str| part.split(['.', '_', '-', ' ']).filter(|word| !word.is_empty()).join("-");
    Some((side, rest.split('/').map(tidy).filter(|part| !part.is_empty()).join("/")))
        .filter(|(side, name)| *side != Side::Unmarked || name.contains(|letter: char| letter.is_ascii_digit()))
}
