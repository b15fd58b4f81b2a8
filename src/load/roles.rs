//! The names by which contestants and setters call each of a problem's programs. Only the letters of a name count.

use std::path::Path;

use crate::problem::is_named_like_a_source;
use crate::support::files;

pub const REFERENCES: [&str; 10] =
    ["brute", "bruteforce", "bf", "naive", "slow", "stupid", "correct", "good", "reference", "ref"];
pub const GENERATORS: [&str; 3] = ["gen", "generator", "generate"];
pub const CHECKERS: [&str; 6] = ["checker", "check", "chk", "spj", "outputchecker", "outputvalidator"];
pub const VALIDATORS: [&str; 4] = ["validator", "validate", "val", "inputvalidator"];
pub const INTERACTORS: [&str; 2] = ["interactor", "interact"];

/// Words that change nothing in a name, as in `brute_sol`.
const FILLERS: [&str; 3] = ["sol", "solution", "my"];

pub const NOT_A_FILE: &str = "it is a folder, a pipe or a broken link";

/// The extensions of languages that contestants use, and that need an entry in the config file.
const OTHER_LANGUAGES: [&str; 15] =
    ["dart", "hs", "jl", "lua", "ml", "nim", "pas", "php", "pl", "py3", "rb", "scala", "swift", "ts", "zig"];

/// Says why a file that is named after a role cannot play it, if it looks like a program all the same.
pub fn why_unusable(path: &Path) -> Option<&'static str> {
    let is_executable = || files::read_large(path).is_ok_and(|bytes| bytes.starts_with(b"\x7fELF"));
    if is_named_like_a_source(path) {
        (!path.is_file()).then_some(NOT_A_FILE)
    } else if files::has_extension(path, "txt") && is_named_like_a_source(&path.with_extension("")) {
        Some("its name ends in .txt")
    } else if files::has_any_extension(path, &OTHER_LANGUAGES) {
        Some("its language is not one that `gridstress list` shows")
    } else {
        (path.extension().is_none() && path.is_file() && is_executable()).then_some("its source is not there")
    }
}

pub fn unused(path: &Path, cause: &str) -> String {
    format!("{} would not be used, as {cause}; rename it, or move it away", path.display())
}

pub fn is_among(stem: &str, names: &[&str]) -> bool {
    let stem = stem.to_lowercase();
    let words = stem.split(|letter: char| !letter.is_alphabetic()).filter(|word| !FILLERS.contains(word));
    names.contains(&&*String::from_iter(words))
}

/// Whether a file is named after a program, as `a_brute.py` and `a1.in` are after `a.cpp`.
pub fn bears_name_of(path: &Path, source: &Path) -> bool {
    let [name, own] = [path, source].map(|path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase());
    let is_apart = |rest: Option<char>| rest.is_none_or(|letter| !letter.is_alphabetic());
    !own.is_empty()
        && (name.strip_prefix(&own).is_some_and(|rest| is_apart(rest.chars().next()))
            || name.strip_suffix(&own).is_some_and(|rest| is_apart(rest.chars().last())))
}
