//! Anyone's folder of tests: `NAME.in` with `NAME.ans` or `NAME.out`, at any depth.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::TestCase;
use crate::model::{Case, Error, Output, Result};
use crate::problem::Problem;
use crate::{files, interrupt};

/// In a problem package these hold files that are not tests.
const NOT_TESTS: [&str; 4] = ["invalid_input", "invalid_answer", "invalid_output", "valid_output"];

pub struct Listing {
    /// In natural order: `2` before `10`.
    pub tests: Vec<TestFiles>,
    /// Answer files with no input beside them.
    pub strays: Vec<PathBuf>,
    /// Such as `4.in.txt`, and links that lead nowhere.
    pub near_misses: Vec<PathBuf>,
}

pub struct TestFiles {
    /// The input's path within the folder, without the extension.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// A missing answer is the reference's. A wrong one is an error, since it would fail right programs.
/// Also gives a warning for each file that is passed over.
pub fn read_tests(problem: &Problem, folder: &Path) -> Result<(Vec<TestCase>, Vec<String>)> {
    let read = |test: &TestFiles| {
        interrupt::check()?;
        let case = problem.inputs.read(&test.input.display().to_string(), &files::read_large(&test.input)?)?;
        let right = problem.answers.answer(&case)?;
        if let Some(path) = &test.answer
            && let Some(fault) = answer_fault(problem, &case, &right, path)?
        {
            return Err(Error::Usage(format!("{}: {fault}; `audit --tests` lists every such file", path.display())));
        }
        test.with(&case, right)
    };
    let listing = list(folder)?;
    let warnings = listing.passed_over().map(|(path, cause)| format!("warning: {} {cause}", path.display()));
    Ok((listing.tests.iter().map(read).collect::<Result<_>>()?, warnings.collect()))
}

impl Listing {
    pub fn passed_over(&self) -> impl Iterator<Item = (&PathBuf, &'static str)> {
        let strays = self.strays.iter().map(|path| (path, "has no input file"));
        let cause = |path: &Path| {
            if path.exists() {
                "is not read, since its name has one ending too many"
            } else {
                "is a link that leads nowhere"
            }
        };
        strays.chain(self.near_misses.iter().map(move |path| (path, cause(path))))
    }
}

impl TestFiles {
    pub fn with(&self, case: &Case, answer: Output) -> Result<TestCase> {
        let is_sample = self.name.to_lowercase().contains("sample");
        Ok(TestCase { is_sample, ..TestCase::new(self.name.clone(), case, answer)? })
    }
}

/// What is wrong with the answer file at `path`, if anything.
pub fn answer_fault(problem: &Problem, case: &Case, right: &Output, path: &Path) -> Result<Option<String>> {
    let given = files::read_answer(path)?;
    let fault = |_| format!("holds `{}`, but the answer is `{}`", given.excerpt(), right.excerpt());
    Ok(problem.answers.mistake(case, right, &given)?.map(fault))
}

pub fn list(folder: &Path) -> Result<Listing> {
    if folder.is_file() {
        let hint = if files::has_extension(folder, "zip") { "unpack it first" } else { "name the folder of tests" };
        return Err(Error::Usage(format!("{} is not a folder; {hint}", folder.display())));
    }
    let mut inputs: Vec<(String, PathBuf)> = Vec::new();
    let mut answers: BTreeMap<PathBuf, PathBuf> = BTreeMap::new();
    let mut near_misses: Vec<PathBuf> = Vec::new();
    let is_test_file = |path: &Path| ["in", "out", "ans"].iter().any(|ending| files::has_extension(path, ending));
    for path in files::entries_under(folder)?.into_iter().filter(|path| !path.is_dir()) {
        let within = path.strip_prefix(folder).unwrap_or(&path).with_extension("");
        let parts: Vec<_> = within.iter().map(|part| part.to_string_lossy()).collect();
        if parts.iter().rev().skip(1).any(|part| NOT_TESTS.contains(&&**part)) {
            continue;
        }
        if is_test_file(&path) && !path.exists() || files::has_extension(&path, "txt") && is_test_file(&within) {
            near_misses.push(path);
        } else if files::has_extension(&path, "in") {
            inputs.push((parts.join("/"), path));
        } else if files::has_extension(&path, "ans") {
            answers.insert(path.with_extension(""), path);
        } else if files::has_extension(&path, "out") {
            // Beside an `.ans` file, an `.out` file is some program's output.
            answers.entry(path.with_extension("")).or_insert(path);
        }
    }
    if inputs.is_empty() {
        let example =
            near_misses.first().map(|path| format!(", and {} is neither", path.display())).unwrap_or_default();
        return Err(Error::Usage(format!(
            "{} holds no tests; a test is NAME.in, with its answer in NAME.out or NAME.ans{example}",
            folder.display()
        )));
    }
    inputs.sort_by_cached_key(|(name, _)| natural_key(name));
    let pair =
        |(name, input): (String, PathBuf)| TestFiles { name, answer: answers.remove(&input.with_extension("")), input };
    let mut tests: Vec<TestFiles> = inputs.into_iter().map(pair).collect();
    // What is left may differ in letter case.
    let lower = |stem: &Path| stem.to_string_lossy().to_lowercase();
    let mut answers: BTreeMap<String, PathBuf> = answers.into_iter().map(|(stem, path)| (lower(&stem), path)).collect();
    for test in tests.iter_mut().filter(|test| test.answer.is_none()) {
        test.answer = answers.remove(&lower(&test.input.with_extension("")));
    }
    Ok(Listing { tests, strays: answers.into_values().collect(), near_misses })
}

/// Pads every number, so that text order becomes numeric order.
fn natural_key(name: &str) -> Vec<u8> {
    const DIGITS: usize = 20;
    let mut key = Vec::new();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.resize(key.len() + DIGITS.saturating_sub(run.len()), b'0');
        }
        key.extend(run.to_ascii_lowercase());
    }
    key
}
