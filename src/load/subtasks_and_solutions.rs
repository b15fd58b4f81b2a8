//! Reads the `subtasks`, `commands` and `solutions` keys of `metadata.yaml`. An error is a pair of the key to
//! point at and a message.

use std::sync::Arc;

use itertools::Itertools;
use yaml_rust2::Yaml;

use super::yaml::{self, scalar};
use crate::model::Verdict::{self, *};
use crate::model::{BRUTE_FORCE, Error, ExpectedVerdict, Requirement, Result, Subtask};
use crate::problem::{Arguments, SubtaskDefinition, command_words};

pub type Checked<T> = Result<T, (String, String)>;

pub const RIGHT: &str = "right";
const MAX_SUBTASKS: usize = 50;
const SUBTASK_KEYS: [&str; 6] = ["points", "rules", "validator", "includes", "commands", "description"];
/// Each row holds a word for a solution, the verdicts that it permits, and the verdicts of which some test must get
/// one.
const EXPECTATIONS: [(&str, &[Verdict], &[Verdict]); 4] = [
    (RIGHT, &[Accepted], &[]),
    (BRUTE_FORCE, &[Accepted, TimeLimit, MemoryLimit, RuntimeError], &[]),
    ("wrong", &[], &[WrongAnswer, RuntimeError, MemoryLimit, OutputLimit]),
    ("too-slow", &[Accepted, TimeLimit], &[TimeLimit]),
];

const SHORT_FORMS: [(&str, &str); 3] = [("ac", RIGHT), ("wa", "wrong"), ("tle", "too-slow")];

fn entries<'a>(key: &str, node: &'a Yaml, example: &str) -> Checked<Vec<(String, &'a Yaml)>> {
    let all = node.as_hash().into_iter().flatten().map(|(name, value)| (scalar(name), value));
    let form = || (key.to_owned(), format!("`{key}` holds indented lines such as `{example}`"));
    (node.is_hash() || node.is_null()).then(|| all.collect()).ok_or_else(form)
}

/// Reads a list of names in lower case. They may be separated by commas or spaces, with or without brackets.
fn names(node: &Yaml) -> Vec<String> {
    let words = yaml::words(node).join(" ").replace(',', " ");
    words.split_whitespace().map(str::to_lowercase).collect()
}

pub fn subtasks(node: &Yaml) -> Checked<Vec<SubtaskDefinition>> {
    let (mut all, mut earlier): (Vec<SubtaskDefinition>, Vec<Subtask>) = Default::default();
    for (written, definition) in entries("subtasks", node, "small: {points: 30, rules: n <= 100}")? {
        let (name, fault) = (written.to_lowercase(), |message: String| (written.clone(), message));
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
        if !(1..=30).contains(&name.len()) || !name.chars().all(is_plain) {
            return Err(fault(
                "a subtask's name goes into file names, so it is 1 to 30 letters, digits, `-` and `_`".into(),
            ));
        } else if earlier.iter().any(|other| other.name == name) {
            return Err(fault(format!("`{name}` is given twice; keep one")));
        } else if all.len() == MAX_SUBTASKS {
            return Err(fault(format!("a problem has at most {MAX_SUBTASKS} subtasks")));
        }
        let keys = entries(&written, definition, "points: 30")?;
        if let Some((key, _)) = keys.iter().find(|(key, _)| !SUBTASK_KEYS.contains(&&**key)) {
            return Err(fault(Error::unknown("key", key, SUBTASK_KEYS).to_string()));
        }
        let points = scalar(&definition["points"]).parse().ok().filter(|points: &f64| (0.0..=1e6).contains(points));
        let points = points.ok_or_else(|| fault(format!("subtask `{name}` needs its points, as in `points: 30`")))?;
        let mut subtask = Subtask { name: name.clone(), points, ..Subtask::default() };
        for included in names(&definition["includes"]) {
            let unknown = || fault(format!("`{name}` includes `{included}`, which is no subtask above it"));
            subtask.include(&included, &earlier).ok_or_else(unknown)?;
        }
        let lines =
            definition["rules"].as_vec().map_or_else(|| vec![&definition["rules"]], |lines| lines.iter().collect());
        // In a YAML list in brackets, a comma splits an unquoted rule into fragments, so those are refused.
        let is_fragment = |line: &Yaml| lines.len() > 1 && scalar(line).chars().all(char::is_alphanumeric);
        if lines.iter().any(|line| line.is_hash() || line.is_array() || is_fragment(line)) {
            return Err(fault(format!("put each rule of `{name}` in quotes")));
        }
        let words = Some(yaml::words(&definition["validator"])).filter(|words| !words.is_empty());
        let validators = vec![words.unwrap_or_else(|| vec!["--group".to_owned(), name])];
        earlier.push(subtask.clone());
        let arguments = Arc::new(Arguments { validators, ..Arguments::default() });
        let rules = lines.into_iter().map(scalar).join("\n");
        let description = Some(scalar(&definition["description"])).filter(|text| !text.is_empty());
        if definition["description"].is_hash() || definition["description"].is_array() {
            return Err(fault(format!("put the description of `{}` in quotes", subtask.name)));
        }
        all.push(SubtaskDefinition { subtask, rules, description, arguments });
    }
    Ok(all)
}

/// A generator's name with its arguments, and the subtask whose test it prints.
pub type Command = (Vec<String>, Option<String>);

/// Reads the `commands` of each subtask, and then those at the top of the file. Each is a list or a block of lines.
pub fn commands(own: &Yaml, subtasks: &Yaml) -> Checked<Vec<Command>> {
    let of_subtasks = entries("subtasks", subtasks, "")?.into_iter().map(|(name, one)| (Some(name), &one["commands"]));
    let mut all: Vec<Command> = Vec::new();
    for (subtask, node) in of_subtasks.chain([(None, own)]) {
        let key = subtask.clone().unwrap_or_else(|| "commands".to_owned());
        let items = node.as_vec().map_or_else(|| vec![node], |items| items.iter().collect());
        if items.iter().any(|item| item.is_hash() || item.is_array()) {
            return Err((key, "`commands` lists lines such as `gen 1000 path`; put each in quotes".to_owned()));
        }
        let text = items.into_iter().map(scalar).join("\n");
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let words = command_words(line).map_err(|message| (key.clone(), format!("`{line}`: {message}")))?;
            let command = (words, subtask.as_ref().map(|name| name.to_lowercase()));
            if all.contains(&command) {
                return Err((
                    key,
                    format!("`{line}` is given twice, and would print one test twice; add a seed to it"),
                ));
            }
            all.push(command);
        }
    }
    Ok(all)
}

/// Returns the file name and the expected verdict of each listed solution.
pub fn solutions(node: &Yaml, subtasks: &[SubtaskDefinition]) -> Checked<Vec<(String, ExpectedVerdict)>> {
    let expectation = |(file, word): (String, &Yaml)| {
        let (said, mut earns) = (names(word).join("-").replace('_', "-"), names(word));
        let is_subtask = |name: &String| subtasks.iter().any(|definition| definition.subtask.name == *name);
        let short = SHORT_FORMS.iter().find(|(short, _)| *short == said && !is_subtask(&said));
        let said = short.map_or(said, |&(_, name)| name.to_owned());
        if let Some(&(name, permitted, required)) =
            EXPECTATIONS.iter().find(|(name, ..)| *name == said && !word.is_array())
        {
            let requirements =
                vec![Requirement { tests: None, permitted: permitted.into(), required: required.into() }];
            return Ok((file, ExpectedVerdict { name: name.to_owned(), requirements, ..ExpectedVerdict::default() }));
        } else if earns.is_empty() || !earns.iter().all(is_subtask) {
            let subtask_names = subtasks.iter().map(|definition| &*definition.subtask.name);
            let known = EXPECTATIONS.iter().map(|(name, ..)| *name).chain(subtask_names);
            let unknown = earns.iter().find(|name| !is_subtask(name)).unwrap_or(&said);
            return Err((file, Error::unknown("verdict or subtask", unknown, known).to_string()));
        }
        let listed = subtasks.iter().filter(|definition| earns.contains(&definition.subtask.name)).collect_vec();
        earns.extend(listed.into_iter().flat_map(|definition| definition.subtask.includes.clone()));
        if subtasks.iter().all(|definition| earns.contains(&definition.subtask.name)) {
            return Err((file, format!("these are all of the subtasks, so call it `{RIGHT}`")));
        }
        Ok((file, ExpectedVerdict { name: "partial".to_owned(), earns: Some(earns), ..ExpectedVerdict::default() }))
    };
    entries("solutions", node, "greedy.cpp: wrong")?.into_iter().map(expectation).collect()
}
