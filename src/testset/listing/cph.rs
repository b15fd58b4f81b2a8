//! Reads and adds to the tests that the cph editor extension keeps for a source file, as JSON in `.cph/.NAME_HASH.prob`.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Listing, TestFile, TestFiles};
use crate::model::{Limits, Result};
use crate::support::files;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Saved {
    tests: Vec<SavedTest>,
    /// The time limit, in milliseconds.
    time_limit: Option<f64>,
    /// The memory limit, in MiB.
    memory_limit: Option<f64>,
}

#[derive(Deserialize)]
struct SavedTest {
    input: String,
    #[serde(default)]
    output: String,
}

pub fn is_cph_file(path: &Path) -> bool {
    files::has_extension(path, "prob") && path.is_file()
}

/// Lists the cph files in the folder itself and in its `.cph` folder.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries =
        [folder.to_owned(), folder.join(".cph")].into_iter().flat_map(|at| at.read_dir().into_iter().flatten());
    let mut found = Vec::from_iter(entries.flatten().map(|entry| entry.path()).filter(|path| is_cph_file(path)));
    found.sort();
    found
}

/// Returns the name of the source file that a cph file belongs to.
pub fn owner(path: &Path) -> Option<String> {
    Some(files::name_of(path).strip_prefix('.')?.rsplit_once('_')?.0.to_owned())
}

/// Finds the cph file of `source`. It takes the newest, since a source file that has moved has several.
pub fn of_source(folder: &Path, source: &Path) -> Option<PathBuf> {
    let saved = files_in(folder).into_iter().filter(|path| owner(path) == Some(files::name_of(source)));
    saved.max_by_key(|path| path.metadata().and_then(|file| file.modified()).ok())
}

pub fn list(path: &Path) -> Result<Listing> {
    let name = path.display().to_string();
    let text = files::decode(&files::read_large(path)?).map_err(|error| error.in_file(&name))?;
    let mut saved: Saved =
        serde_json::from_str(&text).map_err(|error| usage!("{name}: not a file of cph's: {error}"))?;
    let staged = files::staging_folder(&std::env::temp_dir().join("tests"))?;
    let file = |number: usize, kind: &str, text: &str| {
        let path = staged.path().join(format!("{number}.{kind}"));
        fs_err::write(&path, text).map(|()| TestFile { path, shown: format!("{kind} {number} of {name}") })
    };
    let mut tests = Vec::new();
    // Empty tests are skipped, since the editor adds one for the user to fill in.
    for (number, test) in
        (1..).zip(&mut saved.tests).filter(|(_, test)| !test.input.is_empty() || !test.output.is_empty())
    {
        test.input.extend((!test.input.ends_with('\n')).then_some('\n'));
        let answer = (!test.output.trim().is_empty()).then(|| file(number, "answer", &test.output)).transpose()?;
        tests.push(TestFiles { name: number.to_string(), input: file(number, "input", &test.input)?, answer });
    }
    if tests.is_empty() {
        bail!("{name} holds no tests");
    }
    let usual = Limits::default();
    let time = saved.time_limit.filter(|&time| time >= 1.0).and_then(|time| Limits::saved_time(time / 1e3));
    let memory = saved.memory_limit.filter(|size| (1.0..=1e6).contains(size)).map(|size| (size as u64) << 20);
    let limits = Limits { time: time.unwrap_or(usual.time), memory_bytes: memory.unwrap_or(usual.memory_bytes) };
    Ok(Listing { tests, limits: Some(limits), staged: Some(staged), ..Listing::default() })
}

/// Adds a test, and keeps all else in the file as it is.
pub fn append(path: &Path, input: &[u8], answer: &[u8]) -> Result<()> {
    let refusal = || usage!("{}: not a file of cph's", path.display());
    let mut saved: Value = serde_json::from_str(&files::read_text(path)?).map_err(|_| refusal())?;
    let tests = saved.get_mut("tests").and_then(Value::as_array_mut).ok_or_else(refusal)?;
    // The editor tells its tests apart by these ids.
    let id = tests.iter().filter_map(|test| test["id"].as_u64()).max().map_or(0, |last| last.saturating_add(1));
    tests.push(json!({ "id": id, "input": String::from_utf8_lossy(input), "output": String::from_utf8_lossy(answer) }));
    Ok(files::write_atomically(path, saved.to_string().as_bytes())?)
}
