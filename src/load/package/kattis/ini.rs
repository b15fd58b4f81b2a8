//! Reads `domjudge-problem.ini`, in which DOMjudge keeps what the package format lacks.

use crate::load::package::Root;
use crate::load::treatment::Treatment::*;
use crate::load::treatment::{self, Rows};
use crate::model::{InputError, Result};

pub const FILE_NAME: &str = "domjudge-problem.ini";

const KEYS: Rows = &[
    ("timelimit", Honoured),
    ("name short-name probid externalid color points allow_submit allow_judge", WithoutBearing),
    ("special_run special_compare special_compare_args", Refused("a program that is installed on the judge decides")),
];

/// Checks every key, and gives the text of the time limit.
pub fn time_limit(root: &Root) -> Result<Option<String>> {
    let (path, mut found) = (root.real.join(FILE_NAME), None);
    let text = if path.is_file() { root.text(&path)? } else { String::new() };
    let lines = (1..).zip(text.lines().map(str::trim));
    for (number, line) in lines.filter(|(_, line)| !line.is_empty() && !line.starts_with([';', '#', '['])) {
        let fault = |message: String| InputError::new(number, 1, message).in_file(&root.shown(&path));
        let (key, value) = line.split_once('=').ok_or_else(|| fault("expected `key = value`".to_owned()))?;
        let (key, value) = (key.trim().to_lowercase(), value.split(';').next().unwrap_or_default());
        let value = value.trim().trim_matches(['"', '\'']);
        match treatment::of(KEYS, &key) {
            None => return Err(fault(treatment::unknown_key(&key, treatment::names(KEYS).map(|(name, _)| name)))),
            Some(Refused(need)) if !value.is_empty() => {
                return Err(fault(treatment::refusal(&format!("by `{key}`, {need}"))));
            }
            Some(Honoured) if found.is_some() => return Err(fault(format!("`{key}` is given twice; keep one"))),
            Some(Honoured) => found = Some(value.to_owned()),
            Some(_) => {}
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_this_table() {
        treatment::require_in_manual("`domjudge-problem.ini`", treatment::names(KEYS));
    }
}
