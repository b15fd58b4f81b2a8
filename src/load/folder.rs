//! Tells the role of each file of a problem folder from its name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::metadata::Metadata;
use super::recipe::Recipe;
use super::roles::{self, CHECKERS, GENERATORS, INTERACTORS, REFERENCES, VALIDATORS};
use super::subtasks_and_solutions::{Command, RIGHT};
use crate::model::{BRUTE_FORCE, Comparison, Error, Limits, Result, Rule, SAMPLE_FAMILY};
use crate::problem::{
    Conditions, Content, Description, FIXED_FAMILY, FixedTest, ProgramFile, TestFolder, is_named_like_a_sample,
    is_named_like_a_source,
};
use crate::runner::Table;
use crate::spec;
use crate::support::files::{self, name_of};
use crate::support::text::shell_command;

/// Files with these extensions are not programs, even if they are named like one.
const NOT_SOURCES: [&str; 17] = [
    "in", "out", "ans", "txt", "md", "log", "h", "hpp", "o", "exe", "class", "jar", "pyc", "bak", "orig", "swp", "pdb",
];

pub const METADATA: [&str; 2] = ["metadata.yaml", "metadata.yml"];
/// A file has a role in the problem if its name starts with one of these words.
const ROLES: [&str; 9] =
    ["correct", "rejected", "generator", "singlegen", "validator", "checker", "interactor", "metadata", "description"];

/// Holds a folder's files, keyed by their names in lower case.
struct Listing {
    files: BTreeMap<String, PathBuf>,
}

/// Describes a problem folder. `changes` holds the parts that flags supply, so that no message asks for them.
pub fn describe(folder: &Path, changes: &Recipe) -> Result<Description> {
    let mut paths: Vec<PathBuf> = files::entries_in(folder)?;
    let has_role = |path: &&PathBuf| {
        let name = name_of(path).to_lowercase();
        let is_program = ROLES.iter().any(|role| name.starts_with(role)) && is_named_like_a_source(path);
        is_program || METADATA.contains(&&*name) || files::has_any_extension(path, &["in", "out", "ans", "spec"])
    };
    if let Some(path) = paths.iter().filter(has_role).find(|path| !path.is_file()) {
        return Err(Error::Usage(roles::unused(path, roles::NOT_A_FILE)));
    }
    paths.retain(|path| path.is_file() && !name_of(path).ends_with('~'));
    let listing = Listing { files: paths.iter().map(|path| (name_of(path).to_lowercase(), path.clone())).collect() };
    let metadata = METADATA.iter().find_map(|name| listing.files.get(*name));
    let metadata = metadata.map_or_else(|| Ok(Metadata::default()), |path| Metadata::read(path))?;
    let program = |path: &PathBuf| ProgramFile {
        language: metadata.languages.get(&name_of(path)).cloned(),
        ..ProgramFile::at(path)
    };
    let named = |start: &'static str| paths.iter().filter(move |path| name_of(path).to_lowercase().starts_with(start));
    let programs = |start: &'static str| named(start).filter(|path| is_source(path));
    let is_listed =
        |path: &&PathBuf| metadata.solutions.iter().any(|(name, _)| name.eq_ignore_ascii_case(&name_of(path)));
    let also_called = |names: &'static [&str]| {
        let is_called = |path: &&PathBuf| roles::is_among(&name_of(&path.with_extension("")), names);
        paths.iter().filter(is_called).filter(|path| is_named_like_a_source(path) && !is_listed(path)).collect_vec()
    };
    // A program with the role's own name wins over those with other usual names. A flag wins over both.
    let in_role = |start: &'static str, names: &'static [&str], flag: &Option<PathBuf>| {
        let role = start.trim_end_matches('.');
        match only(role, programs(start))? {
            None if flag.is_none() => only(role, also_called(names).into_iter()),
            found => Ok(found),
        }
    };
    let validator = in_role("validator.", &VALIDATORS, &changes.validator)?.map(program);
    let checker = in_role("checker.", &CHECKERS, &changes.checker)?.map(program);
    let interactor = in_role("interactor.", &INTERACTORS, &changes.interactor)?.map(program);
    let statement = only("statement", named("description.md").filter(|path| files::has_extension(path, "md")))?;

    let table = Table::get()?;
    let test = |path: &PathBuf, content: Content| {
        let is_sample = matches!(content, Content::File(_)) && is_named_like_a_sample(&name_of(path));
        let name = name_of(&if files::has_extension(path, "in") { path.with_extension("") } else { path.clone() });
        let family = if is_sample { SAMPLE_FAMILY } else { FIXED_FAMILY }.to_owned();
        let answer = listing.answer_to(path).map(|answer| (answer.clone(), answer.display().to_string()));
        FixedTest { name, shown: path.display().to_string(), family, content, answer, ..FixedTest::default() }
    };
    let inputs = paths.iter().filter(|path| is_input(&name_of(path).to_lowercase()) && table.of_file(path).is_none());
    let inputs = inputs.map(|path| test(path, Content::File(path.clone())));
    let mut tests: Vec<FixedTest> = inputs.sorted_by_key(|test| test.family != SAMPLE_FAMILY).collect();
    tests.extend(programs("singlegen").map(|path| test(path, Content::PrintedBy(program(path).into(), Vec::new()))));
    let commanded: Vec<FixedTest> =
        metadata.commands.iter().map(|command| commanded(folder, command, program)).try_collect()?;
    // A generator that is given commands takes arguments of its own, and not a seed.
    let takes_a_seed = |file: &ProgramFile| commanded.iter().all(|test| test.path() != Some(&file.path));
    if metadata.is_output_only && tests.is_empty() {
        let (name, shown, family) = ("empty".into(), "the empty input".into(), FIXED_FAMILY.into());
        tests.push(FixedTest { name, shown, family, ..FixedTest::default() });
    }
    let has = [(&validator, &changes.validator), (&checker, &changes.checker), (&interactor, &changes.interactor)]
        .map(|(own, flag)| own.is_some() || flag.is_some());
    let mut generators: Vec<ProgramFile> = programs("generator").map(program).collect();
    // Beside a spec, a program called `gen` is more likely one that a plan calls with arguments.
    if generators.is_empty() && !listing.files.contains_key(spec::FILE_NAME) {
        generators.extend(also_called(&GENERATORS).into_iter().map(program));
    }
    generators.retain(takes_a_seed);
    tests.extend(commanded);
    let [mut references, mut rejected] =
        ["correct", "rejected"].map(|start| programs(start).filter(|path| !is_listed(path)).map(program).collect_vec());
    for (name, expectation) in &metadata.solutions {
        let path = listing.files.get(&name.to_lowercase()).cloned().unwrap_or_else(|| folder.join(name));
        if !path.exists() {
            let message = format!(
                "the metadata of {} names the solution {}, which does not exist",
                folder.display(),
                path.display()
            );
            return Err(Error::Usage(message));
        } else if expectation.name == RIGHT {
            references.push(program(&path));
        } else {
            rejected.push(ProgramFile { expectation: Some(expectation.clone()), ..program(&path) });
        }
    }
    let is_brute_force =
        |file: &mut ProgramFile| file.expectation.as_ref().is_some_and(|expectation| expectation.name == BRUTE_FORCE);
    if references.is_empty()
        && let Some(file) = rejected.extract_if(.., is_brute_force).next()
    {
        references.push(ProgramFile { expectation: None, ..file });
    }
    if references.is_empty() && changes.reference.is_none() {
        references.extend(only("reference", also_called(&REFERENCES).into_iter())?.map(program));
    }
    let unlisted = listing.files.iter().filter(|(_, path)| !is_listed(path));
    let comparison = metadata.comparison.unwrap_or(Comparison::SpacedLines);
    Ok(Description {
        unused: unlisted.filter_map(|(name, path)| listing.why_unused(name, path, has, changes)).collect(),
        references,
        rejected,
        plan: metadata.plan.as_ref().map(|name| folder.join(name)),
        credits: metadata.credits,
        subtasks: metadata.subtasks,
        generators,
        spec: listing.files.get(spec::FILE_NAME).map(|path| ProgramFile::at(path)),
        validators: Vec::from_iter(validator),
        checker,
        interactor,
        tests,
        test_folders: vec![TestFolder { path: Some(folder.to_owned()), answer_extension: "out", ..<_>::default() }],
        statement: statement.cloned(),
        own_statement: super::statement::find_in(folder).map(|path| ProgramFile::at(&path)),
        title: metadata.title,
        uuid: metadata.uuid.map(|uuid| uuid.to_string()),
        conditions: Conditions { stated: metadata.limits, ..Conditions::default() },
        has_stated_limits: metadata.limits != Limits::default(),
        is_rule_chosen: metadata.comparison.is_some() || metadata.tolerance.is_some(),
        rule: Rule { comparison, tolerance: metadata.tolerance, package_flags: None },
        many_answers: metadata.is_special_judge.then(|| format!("{} sets isSpecialJudge", folder.display())),
        ..Description::default()
    })
}

fn commanded(
    folder: &Path,
    (words, subtask): &Command,
    program: impl Fn(&PathBuf) -> ProgramFile,
) -> Result<FixedTest> {
    let shown = format!("`{}`", shell_command(words.iter().map(String::as_str)));
    let lacking = || {
        usage!(
            "the metadata of {} has the command {shown}, but there is no source file `{}`",
            folder.display(),
            words[0]
        )
    };
    let source = ProgramFile::named(&words[0], &[folder], &[])?.ok_or_else(lacking)?;
    let stem = name_of(&source.path.with_extension(""));
    Ok(FixedTest {
        name: subtask.iter().chain([&stem]).chain(&words[1..]).join("-"),
        family: FIXED_FAMILY.to_owned(),
        subtask: subtask.clone(),
        content: Content::PrintedBy(program(&source.path).into(), words[1..].to_vec()),
        shown,
        ..FixedTest::default()
    })
}

fn only<'a>(role: &str, mut found: impl Iterator<Item = &'a PathBuf>) -> Result<Option<&'a PathBuf>> {
    match (found.next(), found.next()) {
        (Some(a), Some(b)) => Err(usage!("{} and {} are both the {role}; keep one", a.display(), b.display())),
        (first, _) => Ok(first),
    }
}

impl Listing {
    /// Finds the file that holds the answer to a fixed input or to a `singlegen` program, if there is one.
    fn answer_to(&self, path: &Path) -> Option<PathBuf> {
        let name = name_of(path);
        let names = ["out", "ans"].into_iter().flat_map(|suffix| {
            let swapped = name.split('.').map(|part| if part.eq_ignore_ascii_case("in") { suffix } else { part });
            [swapped.collect::<Vec<&str>>().join("."), format!("{name}.{suffix}")]
        });
        // An exact match is preferred, since `a.in` and `A.in` may each have their own answer.
        let find = |other: String| {
            let exact = Some(path.with_file_name(&other)).filter(|path| path.is_file());
            exact.or(self.files.get(&other.to_lowercase()).cloned())
        };
        names.filter(|other| *other != name).find_map(find)
    }

    /// Says why the file is not used, if it looks meant for a role. `name` is in lower case, and `has` says whether
    /// there is a validator, a checker and an interactor.
    fn why_unused(&self, name: &str, path: &Path, has: [bool; 3], changes: &Recipe) -> Option<String> {
        let [has_validator, has_checker, has_interactor] = has;
        let starts = |stems: &[&str]| stems.iter().any(|stem| name.starts_with(stem));
        let is_unused_program =
            |stem: &str, is_filled: bool| name.starts_with(stem) && !is_filled && is_named_like_a_source(path);
        let has_input = || {
            let start = name.split('.').next().unwrap_or_default();
            let namesakes = self.files.range(start.to_owned()..).take_while(|(other, _)| other.starts_with(start));
            let mut namesakes = namesakes.filter(|(other, _)| other.split('.').next() == Some(start));
            namesakes.any(|(other, _)| is_input(other) || other.starts_with("singlegen") && is_source(Path::new(other)))
        };
        let is_answer = name != "a.out" && name.split('.').skip(1).any(|part| ["out", "ans"].contains(&part));
        let cause = match name.strip_suffix(".txt") {
            _ if is_answer => (!has_input()).then_some("it is an answer with no input")?,
            Some(rest) if rest.contains('.') && starts(&ROLES) => "its name ends in .txt",
            _ if starts(&["metadata."]) && !METADATA.iter().any(|name| self.files.contains_key(*name)) => {
                "the limits belong in metadata.yaml"
            }
            _ if name.trim_end_matches(".txt").ends_with(".spec")
                && changes.spec.is_none()
                && !self.files.contains_key(spec::FILE_NAME) =>
            {
                "an input spec is named input.spec"
            }
            _ if is_unused_program("check", has_checker) => "a checker is named like checker.cpp",
            _ if is_unused_program("interact", has_interactor) => "an interactor is named like interactor.cpp",
            _ if is_unused_program("valid", has_validator) => "a validator is named like validator.cpp",
            _ => return None,
        };
        Some(roles::unused(path, cause))
    }
}

/// Whether the file may be source code. A file with no extension is taken for a compiled binary.
fn is_source(path: &Path) -> bool {
    path.extension().is_some() && !files::has_any_extension(path, &NOT_SOURCES)
}

fn is_input(name: &str) -> bool {
    let has = |suffix: &str| name.split('.').skip(1).any(|part| part == suffix);
    (has("in") || name.starts_with("testcase")) && !["out", "ans", "bak", "orig"].into_iter().any(has)
}
