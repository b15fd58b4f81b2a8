//! Reads and writes lock files, which hold the hash of every input and answer that a plan gives.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::toml_file::{TomlFile, quoted};
use crate::model::{Result, TestCase};
use crate::problem::Problem;
use crate::support::files::{self, hex};

/// The newest version of the file format that this release reads and writes.
const VERSION: u64 = 2;

#[derive(Debug, Deserialize)]
pub struct Lock {
    version: u64,
    problem: String,
    tests: BTreeMap<String, Locked>,
}

#[derive(Debug, Deserialize)]
struct Locked {
    input: String,
    answer: String,
    /// Version 1 has neither this nor the subtask.
    #[serde(default)]
    sample: bool,
    subtask: Option<String>,
}

impl Lock {
    pub fn of(problem: &Problem, tests: &[TestCase]) -> Self {
        let hashes = |test: &TestCase| Locked {
            input: hex(&test.input.hash),
            answer: hex(&test.answer.hash),
            sample: test.is_sample,
            subtask: test.subtask.clone(),
        };
        let tests = tests.iter().map(|test| (test.name.clone(), hashes(test))).collect();
        Self { version: VERSION, problem: problem.label.clone(), tests }
    }

    pub fn open(problem: &Problem, path: &Path) -> Result<Self> {
        Self::parse(problem, &path.display().to_string(), &files::read(path)?)
    }

    pub fn public(problem: &Problem) -> Result<Option<Self>> {
        let name = format!("gen/{}/plan.lock", problem.label);
        problem.public_set.map(|[_, text]| Self::parse(problem, &name, text.as_bytes())).transpose()
    }

    fn parse(problem: &Problem, name: &str, bytes: &[u8]) -> Result<Self> {
        let file = TomlFile::decode(name, bytes)?;
        file.parse(VERSION, problem)?;
        toml::from_str(&file.text).map_err(|error| file.syntax_error(&error))
    }

    pub fn text(&self) -> String {
        let mut text = format!(
            "# The SHA-256 of every test of the plan beside this file. Written by `gridstress gen`.\n\
             version = {VERSION}\nproblem = {}\n\n[tests]\n",
            quoted(&self.problem)
        );
        for (name, Locked { input, answer, sample, subtask }) in &self.tests {
            let sample = if *sample { ", sample = true" } else { "" };
            let subtask = subtask.as_ref().map(|name| format!(", subtask = {}", quoted(name))).unwrap_or_default();
            text += &format!("{name} = {{ input = \"{input}\", answer = \"{answer}\"{sample}{subtask} }}\n");
        }
        text
    }

    /// Counts the tests whose input the lock has, but with another answer.
    pub fn changed_answers(&self, tests: &[TestCase]) -> usize {
        let answers: BTreeMap<_, _> = self.tests.values().map(|hashes| (&hashes.input, &hashes.answer)).collect();
        let is_changed =
            |test: &&TestCase| answers.get(&hex(&test.input.hash)).is_some_and(|old| **old != hex(&test.answer.hash));
        tests.iter().filter(is_changed).count()
    }

    /// Returns one line for each test in which `now` differs from this lock.
    pub fn differences(&self, now: &Self) -> Vec<String> {
        let changed = now.tests.iter().filter_map(|(name, hashes)| match self.tests.get(name) {
            None => Some(format!("{name}: not in the lock")),
            Some(locked) if locked.input != hashes.input => Some(format!("{name}: the input differs")),
            Some(locked) if locked.answer != hashes.answer => Some(format!("{name}: the answer differs")),
            Some(_) if self.version == 1 => None,
            Some(locked) if locked.sample != hashes.sample => Some(format!("{name}: whether it is a sample differs")),
            Some(locked) => (locked.subtask != hashes.subtask).then(|| format!("{name}: the subtask differs")),
        });
        let gone = self.tests.keys().filter(|name| !now.tests.contains_key(*name));
        changed.chain(gone.map(|name| format!("{name}: locked, but no longer in the plan"))).collect()
    }
}
