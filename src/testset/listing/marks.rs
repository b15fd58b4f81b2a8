//! Pairs the files whose paths differ only in a word that marks one as an input and the other as its answer.

use std::collections::BTreeMap;
use std::path::PathBuf;

use itertools::Itertools;

use super::TestFiles;

const INPUTS: [&str; 5] = ["in", "inp", "input", "inputs", "i"];
/// These words mark an answer. If an input has two such files, the word listed first wins, and the other file is taken
/// for some program's output.
const ANSWERS: [&str; 13] =
    ["ans", "answer", "answers", "expected", "exp", "a", "ok", "sol", "res", "out", "output", "outputs", "o"];
/// These words mark an answer only when they are the file's extension.
const ENDINGS: [&str; 5] = ["exp", "a", "ok", "sol", "res"];
/// The name of a test whose files are named by their marks alone, such as `input.txt` and `output.txt`.
pub const UNNAMED: &str = "input";
const PLAIN_ENDINGS: [&str; 2] = ["txt", "dat"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Input,
    /// The path has no mark. A file such as `01` is an input if `01.a` exists.
    Unmarked,
    Answer(usize),
}

#[derive(Default)]
pub struct Pairing {
    pub tests: Vec<TestFiles>,
    /// The files that are marked as an input or an answer but belong to no test, each with the reason.
    pub unused: Vec<(PathBuf, &'static str)>,
}

/// Pairs `files`, each given as its path within the folder and its full path. Beside other tests, `input.txt` and
/// `output.txt` are ignored as scratch files.
pub fn pair(files: impl Iterator<Item = (String, PathBuf)>) -> Pairing {
    let mut groups: BTreeMap<String, Vec<(Side, String, PathBuf)>> = BTreeMap::new();
    for (within, path) in files {
        if let Some((side, name)) = read(&within) {
            groups.entry(name.to_lowercase()).or_default().push((side, name, path));
        }
    }
    let mut found = Pairing::default();
    // The order is reversed so that the group with no name comes last, when it is known whether there are other tests.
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

/// Returns whether a path is an input or an answer, and its name without the marks. It returns `None` for any other
/// kind of file.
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
            // A mark in the extension outranks one in a folder's name, which outranks a word in a name such as
            // `max_ans_01`.
            Some(side) => marks.push((if is_ending { 2 } else { u8::from(is_folder) }, side)),
            None => rest += run,
        }
    }
    let side = marks.into_iter().max_by_key(|&(weight, _)| weight).map_or(Side::Unmarked, |(_, side)| side);
    let tidy = |part: &str| part.split(['.', '_', '-', ' ']).filter(|word| !word.is_empty()).join("-");
    Some((side, rest.split('/').map(tidy).filter(|part| !part.is_empty()).join("/")))
        .filter(|(side, name)| *side != Side::Unmarked || name.contains(|letter: char| letter.is_ascii_digit()))
}
