//! Reads a problem folder's `metadata.yaml`, which holds its limits, credits, subtasks and the languages of its files.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use uuid::Uuid;
use yaml_rust2::Yaml;

use super::treatment::Treatment::*;
use super::treatment::{self, Rows};
use super::yaml::{self, scalar};
use super::{recipe, subtasks_and_solutions};
use crate::export::Credits;
use crate::model::{Comparison, ExpectedVerdict, InputError, Limits, Result};
use crate::problem::SubtaskDefinition;
use crate::support::files;

const KEYS: Rows = &[
    ("title timeLimitMs memoryLimitMb isSpecialJudge outputOnly floatTolerance compare codes", Honoured),
    ("subtasks solutions commands plan uuid author source license licence rightsOwner", Honoured),
    ("authors externalLink", WithoutBearing),
];
/// Other tools may add keys of their own, but one with a part like these would be meant to change how programs are
/// judged.
const WORDS_OF_JUDGING: &str = "answer case check compil cpu diff eps error exact file flag float generat grad group \
    input interact judg lang limit mem ml multi output pass point prec reference sample scor spj stack stdin stdout \
    strict subtask test time tl tol type valid wall";
/// Pairs each word that people often write instead of a key with the key that they mean.
const SYNONYMS: [(&str, &str); 7] = [
    ("comparison", "compare"),
    ("tolerance", "floatTolerance"),
    ("eps", "floatTolerance"),
    ("precision", "floatTolerance"),
    ("memory", "memoryLimitMb"),
    ("time", "timeLimitMs"),
    ("timeout", "timeLimitMs"),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metadata {
    pub title: Option<String>,
    /// The id by which a judge recognises the problem.
    pub uuid: Option<Uuid>,
    pub limits: Limits,
    /// Whether more than one answer may be right.
    pub is_special_judge: bool,
    /// Whether the problem takes no input, so that its only test is the empty one.
    pub is_output_only: bool,
    pub tolerance: Option<f64>,
    pub comparison: Option<Comparison>,
    /// The language tag of each file that has one, keyed by file name.
    pub languages: BTreeMap<String, String>,
    pub credits: Credits,
    pub plan: Option<String>,
    pub subtasks: Vec<SubtaskDefinition>,
    pub commands: Vec<subtasks_and_solutions::Command>,
    /// The file name and the expected verdict of each listed solution.
    pub solutions: Vec<(String, ExpectedVerdict)>,
}

impl Metadata {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::read_text(path)?).map_err(|error| error.in_file(&path.display().to_string()))
    }

    fn parse(text: &str) -> Result<Self, InputError> {
        let mut metadata = Self::default();
        let entries = yaml::entries(text)?;
        for (key, value) in &entries {
            metadata.set(key, value).map_err(|message| yaml::error_at(text, key, message))?;
        }
        let node = |wanted: &str| entries.iter().find(|(key, _)| key == wanted).map_or(&Yaml::Null, |(_, node)| node);
        let located = |(key, message): (String, String)| yaml::error_at(text, &format!("{key}:"), message);
        metadata.subtasks = subtasks_and_solutions::subtasks(node("subtasks")).map_err(located)?;
        metadata.solutions =
            subtasks_and_solutions::solutions(node("solutions"), &metadata.subtasks).map_err(located)?;
        metadata.commands = subtasks_and_solutions::commands(node("commands"), node("subtasks")).map_err(located)?;
        Ok(metadata)
    }

    fn set(&mut self, key: &str, node: &Yaml) -> Result<(), String> {
        let value: &str = &scalar(node);
        let number = || {
            let number = value.parse::<u32>().map(u64::from);
            number.map_err(|_| format!("`{key}` takes a whole number with no unit, and not `{value}`"))
        };
        let flag =
            || value.to_lowercase().parse().map_err(|_| format!("`{key}` takes true or false, and not `{value}`"));
        let takes_mapping = ["codes", "subtasks", "solutions", "commands"].contains(&key);
        match key {
            _ if treatment::of(KEYS, key) == Some(WithoutBearing) => {}
            _ if treatment::of(KEYS, key).is_some() && !takes_mapping && (node.is_hash() || node.is_array()) => {
                return Err(format!("`{key}` takes one value"));
            }
            "title" => self.title = Some(value.to_owned()).filter(|title| title.contains(char::is_alphanumeric)),
            _ if key.eq_ignore_ascii_case("uuid") => {
                let uuid = Uuid::try_parse(value).ok().filter(|uuid| !uuid.is_nil());
                self.uuid =
                    Some(uuid.ok_or(format!("`uuid` takes a UUID, as `uuidgen` prints one, and not `{value}`"))?);
            }
            // A limit of zero means that the limit is not stated.
            "timeLimitMs" | "memoryLimitMb" if number()? == 0 => {}
            "timeLimitMs" => self.limits.time = Duration::from_millis(number()?),
            "memoryLimitMb" => self.limits.memory_bytes = number()? << 20,
            "isSpecialJudge" => self.is_special_judge = flag()?,
            "outputOnly" => self.is_output_only = flag()?,
            "floatTolerance" => self.tolerance = Some(recipe::tolerance(value)?),
            "compare" => self.comparison = Some(value.parse()?),
            "author" | "source" | "license" | "licence" | "rightsOwner" => self.credits.set(key, value),
            "plan" => self.plan = Some(value.to_owned()).filter(|name| !name.is_empty()),
            "subtasks" | "solutions" | "commands" => {}
            "codes" if node.is_null() => {}
            "codes" => {
                let codes = node.as_hash().ok_or("`codes` holds lines such as `correct.cpp: cpp14`")?;
                self.languages.extend(codes.iter().map(|(file, language)| (scalar(file), scalar(language))));
            }
            _ => return require_no_bearing(key),
        }
        Ok(())
    }
}

fn require_no_bearing(key: &str) -> Result<(), String> {
    let is_near = |known: &&str| strsim::jaro_winkler(&key.to_lowercase(), &known.to_lowercase()) > 0.92;
    let honoured = treatment::names(KEYS).filter(|&(_, treatment)| treatment == Honoured).map(|(name, _)| name);
    let meant = SYNONYMS.iter().find(|(word, _)| key.eq_ignore_ascii_case(word)).map(|&(_, known)| known);
    if let Some(known) = meant.or(honoured.into_iter().find(is_near)) {
        return Err(format!("there is no key `{key}`; did you mean `{known}`?"));
    }
    let spaced: String = key.chars().flat_map(|it| it.is_uppercase().then_some(' ').into_iter().chain([it])).collect();
    let parts = format!("{key} {spaced}").to_lowercase();
    let bears = |part: &str| part != "difficulty" && WORDS_OF_JUDGING.split(' ').any(|word| part.starts_with(word));
    match !key.starts_with("x-") && parts.split([' ', '_', '-']).any(bears) {
        true => Err(format!(
            "there is no key `{key}`, and it looks like a rule for judging; remove it, or call it `x-{key}`"
        )),
        false => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_the_table_of_keys() {
        treatment::require_in_manual("`metadata.yaml`", treatment::names(KEYS));
    }

    #[test]
    fn an_unknown_key_is_refused_if_it_sounds_like_a_rule() {
        for key in ["checker", "isInteractive", "stack_limit", "TL", "inputFile", "case-sensitive", "spj", "points"] {
            assert!(Metadata::parse(&format!("{key}: 1")).is_err(), "{key}");
        }
        for key in ["difficulty", "tags", "url", "notes", "contest", "x-checker"] {
            assert_eq!(Metadata::parse(&format!("{key}: [1]")), Ok(Metadata::default()), "{key}");
        }
        assert!(Metadata::parse("title: [A]").is_err());
    }

    #[test]
    fn reads_limits_and_languages_among_other_keys() {
        let text = "---\ntitle: \"A: #1\"\nauthors:\n  timeLimitMs: me\ntimeLimitMs: 500 # half\nmemoryLimitMb: 0\n\
                    codes:  # tags\n  correct.c: 'c99'\nexternalLink: x\nisSpecialJudge: True\n";
        let expected = Metadata {
            title: Some("A: #1".to_owned()),
            limits: Limits { time: Duration::from_millis(500), memory_bytes: 256 << 20 },
            is_special_judge: true,
            languages: [("correct.c".to_owned(), "c99".to_owned())].into(),
            ..Metadata::default()
        };
        assert_eq!(Metadata::parse(text), Ok(expected.clone()));
        assert_eq!(Metadata::parse("codes: {correct.c: c99}").unwrap().languages, expected.languages);
        let indented = Metadata::parse("  timeLimitMs: 500\n  memoryLimitMb: 64\n  title: >\n    A\n    B\n").unwrap();
        assert_eq!((indented.limits.memory_bytes, indented.title.as_deref()), (64 << 20, Some("A B")));
    }

    #[test]
    fn a_mistake_names_its_line() {
        for (line, message) in [
            ("timeLimitMs: 2s", "`timeLimitMs` takes a whole number with no unit, and not `2s`"),
            ("time_limit_ms: 2", "there is no key `time_limit_ms`; did you mean `timeLimitMs`?"),
            ("memoryLimit: 2", "there is no key `memoryLimit`; did you mean `memoryLimitMb`?"),
            ("tolerance: 1e-6", "there is no key `tolerance`; did you mean `floatTolerance`?"),
        ] {
            assert_eq!(Metadata::parse(&format!("title: x\n{line}")), Err(InputError::new(2, 1, message)));
        }
        for text in ["title: x\ntimeLimitMs = 2\n", "timeLimitMs:2", "title: x\n  timeLimitMs: 2\n"] {
            assert!(Metadata::parse(text).is_err(), "{text}");
        }
    }
}
