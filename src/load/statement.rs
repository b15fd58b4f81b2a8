//! Takes from a problem's statement whatever its other files leave open: samples, limits, the way of comparing answers,
//! and the spec.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::model::{Comparison, Limits, Output, PackageFlags, Result, SAMPLE_FAMILY};
use crate::problem::{Content, Description, FixedTest, ProgramFile, Supplier};
use crate::spec::{self, GUESS_MARK, InputSpec};
use crate::statement::{Judge, Statement};
use crate::support::cache;
use crate::support::files::{self, name_of};
use crate::support::text::{counted, shell_command};

pub const EXTENSIONS: [&str; 6] = ["md", "markdown", "html", "htm", "tex", "txt"];
/// Where a problem folder or a package keeps its statement: a folder, and the names before the extension, best first.
const PLACES: [(&str, &[&str]); 5] = [
    ("", &["statement", "description"]),
    ("statement", &["problem.en", "problem"]),
    ("problem_statement", &["problem.en", "problem"]),
    ("statements/english", &["problem"]),
    ("statements/.html/english", &["problem"]),
];
/// The spec must accept the problem's smallest tests, up to this size together.
const MAX_TEST_BYTES: u64 = 1 << 20;

/// Finds the statement of a problem folder or a package. One in another language is taken if there is no English one.
pub fn find_in(root: &Path) -> Option<PathBuf> {
    PLACES.iter().find_map(|&(folder, stems)| {
        let mut paths = files::entries_in(&root.join(folder)).unwrap_or_default();
        paths.retain(|path| path.is_file() && files::has_any_extension(path, &EXTENSIONS));
        let stem = |path: &Path| name_of(&path.with_extension("")).to_lowercase();
        let exact = stems.iter().find_map(|wanted| paths.iter().find(|path| stem(path) == *wanted));
        exact.or(paths.iter().find(|path| !folder.is_empty() && stem(path).starts_with("problem."))).cloned()
    })
}

/// Saves a statement from standard input in the cache, so that a failure's replay can read it again.
pub fn save_pasted() -> Result<PathBuf> {
    let bytes = files::read_from(files::MAX_INPUT_BYTES, "standard input", std::io::stdin())?;
    let folder = cache::folder("statements").map(|folder| folder.join(&files::sha256(&bytes)[..16]));
    let folder =
        folder.ok_or_else(|| usage!("there is no cache folder to keep the statement in; save it as a file"))?;
    fs_err::create_dir_all(&folder)?;
    files::write_atomically(&folder.join("pasted"), &bytes)?;
    Ok(folder.join("pasted"))
}

pub fn read(path: &Path, file: &str) -> Result<Statement> {
    Statement::read(file, &files::read(path)?)
}

pub fn take(problem: &mut Description, file: &ProgramFile) -> Result<()> {
    let statement = read(&file.path, &file.shown)?;
    let staged = files::staging_folder(&std::env::temp_dir().join("statement"))?;
    let mut inputs = smallest_inputs(problem)?;
    // A package states its limits and its checker, and has its samples as files.
    if !problem.is_published {
        take_conditions(problem, &statement, &file.shown)?;
        take_samples(problem, &statement, &inputs, (staged.path(), &file.shown))?;
    }
    if problem.spec.is_none() && problem.interactor.is_none() {
        inputs.retain(|input| !input.is_empty());
        match settled_spec(&statement, &inputs, &file.shown) {
            Ok(text) => {
                let path = staged.path().join(spec::FILE_NAME);
                fs_err::write(&path, text)?;
                let shown = format!("the spec read from {}", file.shown);
                (problem.spec, problem.is_spec_from_statement) =
                    (Some(ProgramFile { shown, ..ProgramFile::at(&path) }), true);
            }
            Err(advice) => problem.unsettled_statement = Some(advice),
        }
    }
    problem.temporary_folders.push(staged);
    Ok(())
}

fn smallest_inputs(problem: &Description) -> Result<Vec<Vec<u8>>> {
    let paths = problem.tests.iter().filter(|test| matches!(test.content, Content::File(_))).flat_map(FixedTest::path);
    let sized = paths.filter_map(|path| Some((path.metadata().ok()?.len(), path))).sorted();
    let mut total = 0;
    let small = sized.take_while(|(size, _)| {
        total += size;
        total <= MAX_TEST_BYTES
    });
    small.map(|(_, path)| files::read_test(path)).collect()
}

/// The error says what the user must settle. A spec with a guess is never used, since it could blame a right program.
fn settled_spec(statement: &Statement, inputs: &[Vec<u8>], file: &str) -> Result<String, String> {
    let text = statement.spec(&inputs.iter().map(Vec::as_slice).collect_vec()).map_err(|error| error.to_string())?;
    let guesses = text.lines().filter(|line| line.contains(GUESS_MARK)).map(|line| format!("    {}", line.trim()));
    let guesses = guesses.collect_vec();
    if guesses.is_empty() {
        return InputSpec::parse(file, &text).map(|_| text).map_err(|error| error.to_string());
    }
    Err(format!(
        "the spec read from {file} has {} to settle:\n{}\nSave it, correct those lines and delete their marks:\n    {} > {}",
        counted(guesses.len() as u64, "line"),
        guesses.join("\n"),
        shell_command(["gridstress", "spec", file]),
        spec::FILE_NAME
    ))
}

/// Flags and a folder's own settings win over the statement.
fn take_conditions(problem: &mut Description, statement: &Statement, file: &str) -> Result<()> {
    if statement.is_interactive && problem.interactor.is_none() {
        bail!("{file} describes an interactive problem, so its answers need a judge; name one with --interactor");
    }
    let (conditions, usual) = (&mut problem.conditions, Limits::default());
    if !problem.has_stated_limits {
        let time = statement.time_limit.and_then(|time| Limits::saved_time(time.as_secs_f64()));
        let memory_bytes = statement.memory_limit_bytes.filter(|bytes| (1 << 20..=1 << 40).contains(bytes));
        conditions.stated =
            Limits { time: time.unwrap_or(usual.time), memory_bytes: memory_bytes.unwrap_or(usual.memory_bytes) };
    }
    // Only Baekjoon allows slow languages more. If the limit or the judge is unknown, a time-out must be beyond doubt.
    conditions.is_exact |= statement.time_limit.is_some() && statement.judge.is_some_and(|it| it != Judge::Baekjoon);
    if problem.checker.is_some() || problem.interactor.is_some() {
        return Ok(());
    }
    let (has_tolerance, rule) = (problem.rule.tolerance.is_some(), &mut problem.rule);
    // A tolerance leaves letter case open, but a chosen comparison settles all else.
    if statement.ignores_case && (!problem.is_rule_chosen || has_tolerance && rule.comparison != Comparison::Lines) {
        rule.comparison = Comparison::IgnoreCase;
    }
    if !has_tolerance && statement.is_error_absolute && statement.tolerance.is_some() {
        rule.package_flags = Some(PackageFlags { absolute: statement.tolerance, ..PackageFlags::default() });
    } else if !has_tolerance {
        rule.tolerance = statement.tolerance;
    }
    if statement.has_many_answers && !problem.is_rule_chosen {
        problem.many_answers = Some(format!("{file} allows several answers (if it does not, give --compare tokens)"));
    } else if statement.lacks_tolerance && !problem.is_rule_chosen {
        problem.many_answers = Some(format!("{file} allows an error of a size that was not understood"));
    }
    Ok(())
}

/// Adds the samples that the problem does not have as files already.
fn take_samples(
    problem: &mut Description,
    statement: &Statement,
    known: &[Vec<u8>],
    (folder, file): (&Path, &str),
) -> Result<()> {
    let mut samples = Vec::new();
    for (number, sample) in (1..).zip(&statement.samples).filter(|_| problem.interactor.is_none()) {
        let is_same = |other: &Vec<u8>| Output::tokens(other).eq(Output::tokens(&sample.input));
        if known.iter().any(is_same) {
            continue;
        }
        let [input, answer] = ["in", "out"].map(|ending| folder.join(format!("sample{number}.{ending}")));
        fs_err::write(&input, &sample.input)?;
        fs_err::write(&answer, &sample.output)?;
        samples.push(FixedTest {
            supplier: Supplier::Contestant,
            name: format!("sample {number}"),
            shown: format!("sample {number} of {file}"),
            family: SAMPLE_FAMILY.to_owned(),
            content: Content::File(input),
            answer: Some((answer, format!("the output of sample {number} of {file}"))),
            ..FixedTest::default()
        });
    }
    problem.tests.splice(..0, samples);
    Ok(())
}
