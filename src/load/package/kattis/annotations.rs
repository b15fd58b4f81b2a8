//! Reads the verdicts and the score that DOMjudge lets a submission's own text name.

use std::path::Path;

use itertools::Itertools;

use super::verdicts::verdicts;
use crate::model::{ExpectedVerdict, Requirement, ScoreRange, Verdict};
use crate::support::files;

/// Either may name verdicts, and the second may name a score instead.
const TAGS: [&str; 2] = ["@EXPECTED_RESULTS@:", "@EXPECTED_SCORE@:"];
/// In these folders, the folder decides the verdict.
const BINDING_FOLDERS: [&str; 4] = ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];

/// Gives what is expected of the submission at `path`, where its `folder` alone would expect `filed`.
pub fn annotated(path: &Path, folder: &str, filed: Option<ExpectedVerdict>) -> Result<Option<ExpectedVerdict>, String> {
    let sources = if path.is_dir() { files::files_under(path).unwrap_or_default() } else { vec![path.to_owned()] };
    let texts = sources.iter().flat_map(|source| files::read(source));
    let text = texts.map(|bytes| String::from_utf8_lossy(&bytes).to_uppercase()).join("\n");
    let bare = ExpectedVerdict { name: folder.to_owned(), requirements: vec![<_>::default()], ..<_>::default() };
    let (mut expected, mut scores) = (filed, Vec::new());
    for value in TAGS.iter().filter_map(|tag| text.split_once(tag)?.1.lines().next()) {
        if let Ok(score) = value.trim().parse() {
            scores.push(ScoreRange { subtask: None, min: score, max: score });
        } else if !BINDING_FOLDERS.contains(&folder) {
            let grade: Vec<Verdict> = value.split(',').map(verdicts_named).flatten_ok().try_collect()?;
            let required = if grade.contains(&Verdict::Accepted) { Vec::new() } else { grade.clone() };
            let requirements = vec![Requirement { required, ..Requirement::default() }];
            expected =
                (!grade.is_empty()).then(|| ExpectedVerdict { requirements, grade, ..bare.clone() }).or(expected);
        }
    }
    if !scores.is_empty() {
        expected.get_or_insert(bare).scores.extend(scores);
    }
    Ok(expected)
}

fn verdicts_named(word: &str) -> Result<Vec<Verdict>, String> {
    let name = word.trim_matches(|letter: char| !letter.is_alphabetic());
    let known = match &*name.replace('_', "-") {
        "CORRECT" | "ACCEPTED" => "AC",
        "WRONG-ANSWER" | "NO-OUTPUT" => "WA",
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => "TLE",
        "RUN-ERROR" | "RUN-TIME-ERROR" | "OUTPUT-LIMIT" | "MEMORY-LIMIT" => "RTE",
        "COMPILER-ERROR" => "",
        _ => return Err(format!("`{name}` is named as its expected result, but is no verdict")),
    };
    Ok(verdicts(known).unwrap_or_default().to_vec())
}
