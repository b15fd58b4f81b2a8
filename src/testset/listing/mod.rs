//! Finds the tests in anyone's folder, in the layouts that judges, contestants' tools and olympiads write.

mod add;
pub mod cph;
mod marks;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::model::{Limits, Result};
use crate::support::files::{self, Staging};
pub use add::{Added, add};
use marks::Pairing;

/// Folders with these names are skipped, since in a problem package their files are not tests.
const NOT_TESTS: [&str; 4] = ["invalid_input", "invalid_answer", "invalid_output", "valid_output"];

#[derive(Default)]
pub struct Listing {
    /// The tests in natural order, in which `2` comes before `10`.
    pub tests: Vec<TestFiles>,
    /// The names of the files that are skipped, each with the reason.
    pub passed_over: Vec<(String, &'static str)>,
    /// The time and memory limits, if the layout states them, as a cph file does.
    pub limits: Option<Limits>,
    /// The temporary folder that holds the tests which were extracted from a cph file.
    pub staged: Option<Staging>,
}

pub struct TestFiles {
    /// The input's path within the folder, without what marks it as an input.
    pub name: String,
    pub input: TestFile,
    pub answer: Option<TestFile>,
}

pub struct TestFile {
    pub path: PathBuf,
    /// The file's name in messages.
    pub shown: String,
}

impl From<PathBuf> for TestFile {
    fn from(path: PathBuf) -> Self {
        Self { shown: path.display().to_string(), path }
    }
}

impl Listing {
    /// Lists the tests at `location`, which is a folder of any depth, a single input, or a cph file.
    pub fn at(location: &Path) -> Result<Self> {
        let shown = location.display();
        if cph::is_cph_file(location) {
            return cph::list(location);
        } else if location.is_file() {
            let mut tests = Self::directly_in(location.parent().unwrap_or(location))?.tests;
            tests.retain(|test| test.input.path.file_name() == location.file_name());
            let hint =
                if files::has_extension(location, "zip") { "unpack it first" } else { "name the folder of tests" };
            let error = || usage!("{shown} is not a folder; {hint}");
            return if tests.is_empty() { Err(error()) } else { Ok(Self { tests, ..Self::default() }) };
        }
        let listing = Self::under(location)?;
        match &cph::files_in(location)[..] {
            _ if !listing.tests.is_empty() => Ok(listing),
            [only] => cph::list(only),
            [a, b, ..] => Err(usage!(
                "{shown} holds the tests of several programs, such as {} and {}; name one of those files",
                a.display(),
                b.display()
            )),
            [] => {
                let example = listing.passed_over.first().map(|(path, cause)| format!("\n{path} {cause}"));
                Err(usage!(
                    "{shown} holds no tests; a test is a pair of files, such as 1.in and 1.out, in1.txt and ans1.txt, \
                     or 01 and 01.a{}",
                    example.unwrap_or_default()
                ))
            }
        }
    }

    /// Acts as `at`, but fails if a file that looks like part of a test is not used, since a pass would not cover it.
    pub fn complete_at(location: &Path) -> Result<Self> {
        let listing = Self::at(location)?;
        let [(path, cause), more @ ..] = &listing.passed_over[..] else { return Ok(listing) };
        let more =
            if more.is_empty() { String::new() } else { format!(", and there are {} more such files", more.len()) };
        Err(usage!("{path} {cause}{more}; mend it, or move it out of {}", location.display()))
    }

    /// Lists the tests in `folder` at any depth. Finding none is not an error.
    pub fn under(folder: &Path) -> Result<Self> {
        let is_wanted = |path: &PathBuf| {
            let folders = path.strip_prefix(folder).ok().and_then(Path::parent).unwrap_or(Path::new(""));
            !folders.starts_with("reports") && !folders.iter().any(|part| NOT_TESTS.iter().any(|name| part == *name))
        };
        Ok(Self::among(folder, files::entries_under(folder)?.into_iter().filter(is_wanted)))
    }

    /// Lists the tests in `folder` but not in its subfolders. An empty path means the current folder.
    pub fn directly_in(folder: &Path) -> Result<Self> {
        Ok(Self::among(folder, files::entries_in(folder)?.into_iter()))
    }

    /// Pairs inputs with answers. `NAME.in` files are paired first, and then the files of any other layout.
    fn among(folder: &Path, paths: impl Iterator<Item = PathBuf>) -> Self {
        let within =
            |path: &Path| path.strip_prefix(folder).unwrap_or(path).iter().map(|part| part.to_string_lossy()).join("/");
        let (paths, dead): (Vec<_>, Vec<_>) = paths.filter(|path| !path.is_dir()).partition(|path| path.is_file());
        let (inputs, others): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| files::has_extension(path, "in"));
        let (answers, others) = answers_beside(&inputs, others);
        let unanswered =
            inputs.iter().zip(&answers).filter(|(_, answer)| answer.is_none()).map(|(input, _)| input.clone());
        let Pairing { mut tests, mut unused } = marks::pair(unanswered.chain(others).map(|path| (within(&path), path)));
        if !inputs.is_empty() {
            tests.retain(|test| test.name != marks::UNNAMED || files::has_extension(&test.input.path, "in"));
            let mut further: BTreeMap<PathBuf, Option<TestFile>> =
                tests.drain(..).map(|test| (test.input.path, test.answer)).collect();
            unused.retain(|(path, _)| !files::has_extension(path, "in"));
            tests.extend(inputs.into_iter().zip(answers).map(|(input, answer)| TestFiles {
                name: within(&input.with_extension("")),
                answer: answer.map(Into::into).or(further.remove(&input).flatten()),
                input: input.into(),
            }));
            tests.extend(further.into_iter().map(|(input, answer)| TestFiles {
                name: within(&input),
                input: input.into(),
                answer,
            }));
        }
        let dead = dead.into_iter().filter(|path| files::has_any_extension(path, &["in", "out", "ans"]));
        let cause = |path: &Path| if path.exists() { "is not a regular file" } else { "is a link that leads nowhere" };
        unused.extend(dead.map(|path| (path.clone(), cause(&path))));
        // A compiler gives this name to the program that it builds.
        unused.retain(|(path, _)| !path.ends_with("a.out"));
        tests.sort_by_cached_key(|test| natural_key(&test.name));
        let passed_over = unused.into_iter().sorted().map(|(path, cause)| (path.display().to_string(), cause));
        Self { tests, passed_over: passed_over.collect(), ..Self::default() }
    }
}

/// Finds for each `NAME.in` its `NAME.ans`, or else its `NAME.out`. It also returns the files that are neither.
fn answers_beside(inputs: &[PathBuf], others: Vec<PathBuf>) -> (Vec<Option<PathBuf>>, Vec<PathBuf>) {
    let lower = |path: &Path| path.with_extension("").to_string_lossy().to_lowercase();
    let stems: BTreeSet<String> = inputs.iter().map(|path| lower(path)).collect();
    let is_answer = |path: &PathBuf| files::has_any_extension(path, &["out", "ans"]) && stems.contains(&lower(path));
    let (mut answers, rest): (Vec<_>, Vec<_>) = others.into_iter().partition(is_answer);
    // Beside an `.ans` file, an `.out` file is some program's output.
    answers.sort_by_key(|path| files::has_extension(path, "ans"));
    let mut exact: BTreeMap<PathBuf, PathBuf> =
        answers.into_iter().map(|path| (path.with_extension(""), path)).collect();
    let found = inputs.iter().map(|input| exact.remove(&input.with_extension(""))).collect_vec();
    // The remaining answers are matched to their inputs regardless of letter case.
    let mut loose: BTreeMap<String, PathBuf> = exact.into_values().map(|path| (lower(&path), path)).collect();
    (inputs.iter().zip(found).map(|(input, answer)| answer.or_else(|| loose.remove(&lower(input)))).collect(), rest)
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
