//! Finds the parts of a problem beside a contestant's program, by their usual names.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::recipe::Recipe;
use super::roles::{self, CHECKERS, GENERATORS, INTERACTORS, REFERENCES, VALIDATORS};
use super::{folder, package, statement};
use crate::model::{Error, Result};
use crate::problem::{ProgramFile, is_named_like_a_source};
use crate::support::files::{self, name_of};
use crate::support::progress::status;
use crate::support::text::{counted, printable, shell_command};
use crate::testset::listing::{Listing, TestFiles, cph};

pub const SAMPLE_FOLDERS: [&str; 5] = ["test", "tests", "sample", "samples", "testcases"];
/// A file counts as a sample if its name is one of these words, apart from numbers and the program's name.
const SAMPLES: [&str; 6] = ["", "sample", "example", "test", "testcase", "case"];

/// What the problem is needed for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Search,
    Judging,
    /// The inputs are at hand, so only the programs that check and judge them are looked for.
    GivenInputs,
}

struct Folder<'a> {
    /// The folder's path. It is empty for the current folder, so that file names in messages stay short.
    path: &'a Path,
    source: &'a Path,
    /// The folder's entries, apart from the programs under test and the files that flags name.
    entries: Vec<PathBuf>,
}

/// Fills the gaps in `given` from the folder of the first source and from that of the files that flags name, or else
/// from the current one. It also returns a summary of what it took.
pub fn complete(given: Recipe, sources: &[PathBuf], need: Need) -> Result<(Recipe, Option<String>)> {
    let generators = given.generators.iter().map(|typed| ProgramFile::commanded(typed).path).collect_vec();
    let singles =
        [&given.spec, &given.statement, &given.reference, &given.validator, &given.checker, &given.interactor];
    let flagged = generators.iter().chain(singles.into_iter().flatten()).collect_vec();
    let excluded = sources.iter().chain(flagged.iter().copied()).flat_map(|path| path.canonicalize()).collect_vec();
    let source = sources.first().map_or(Path::new(""), PathBuf::as_path);
    let parent = |path: &Path| path.parent().unwrap_or(Path::new("")).to_owned();
    let beside =
        [source].into_iter().chain(flagged.first().map(|path| path.as_path())).map(parent).dedup().collect_vec();
    let mut sample = None;
    for paths in [beside, vec![PathBuf::new()]].into_iter().dedup() {
        let mut found = Recipe::default();
        for path in &paths {
            let folder = Folder::at(path, source, &excluded)?;
            if let Some(whole) = folder.as_problem().filter(|_| need == Need::Search || given.tests.is_empty()) {
                let taken = format!("the problem in {}", whole.display());
                return Ok((Recipe::of_folder(&whole).changed(given), Some(taken)));
            }
            found = folder.parts(&found.clone().changed(given.clone()), need)?.changed(found);
            let so_far = found.clone().changed(given.clone());
            if so_far.statement.is_none() {
                found.statement = folder.statement(&so_far, need)?;
            }
        }
        let (taken, recipe) = (summary(&found), found.changed(given.clone()));
        let makes_inputs = recipe.spec.is_some() || recipe.statement.is_some() || !recipe.generators.is_empty();
        let can_draft = recipe.validator.is_some() && recipe.reference.is_some();
        if makes_inputs || need == Need::GivenInputs || !recipe.tests.is_empty() && (need == Need::Judging || can_draft)
        {
            return Ok((recipe, taken));
        }
        let any_input = Listing::directly_in(&paths[0])?.tests.into_iter().map(|test| test.input.path);
        sample = sample.or(recipe.tests.into_iter().filter(|at| !cph::is_cph_file(at)).chain(any_input).next());
    }
    let source = if sources.is_empty() { "the command".into() } else { source.to_string_lossy() };
    let problem = "Or name a problem first: castle, corridor, a problem folder or a package.";
    Err(Error::Usage(match (need, sample) {
        (Need::Judging, _) => format!("found no samples beside {source}; name their folder with --tests.\n{problem}"),
        (_, sample) => {
            let draft = shell_command(["gridstress", "spec", &sample.unwrap_or("sample.in".into()).to_string_lossy()]);
            format!(
                "found no statement, input.spec or generator beside {source}. Save the problem's page there as \
                 statement.html, or draft a spec and put the statement's bounds in the place of its guesses:\n    \
                 {draft} > input.spec\n{problem}"
            )
        }
    }))
}

/// Finds the validator beside a spec.
pub fn validator_beside(spec: &Path) -> Result<Option<PathBuf>> {
    let folder = Folder::at(spec.parent().unwrap_or(Path::new("")), spec, &[])?;
    folder.program("validator", true, &VALIDATORS)
}

/// Picks the tests of `source` from a folder that holds those of a whole contest, such as `A-1.in` and `B-1.in`. Gives
/// `None` if no test is named after another problem.
pub fn own_tests(folder: &Path, source: &Path) -> Result<Option<Vec<PathBuf>>> {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_named_after = |test: &TestFiles, stem: &str| {
        let name = test.name.to_lowercase();
        let words = name.split(|letter: char| !letter.is_alphanumeric()).collect_vec();
        let is_numbered = name.contains(char::is_numeric) && !name.starts_with(char::is_numeric);
        let is_stem = |word: &&str| *word == stem || word.trim_end_matches(char::is_numeric) == stem;
        is_numbered
            && !roles::is_among(stem, &SAMPLES)
            && !roles::is_among(stem, &REFERENCES)
            && words.iter().any(is_stem)
    };
    let tests = Listing::under(folder)?.tests;
    let siblings = files::entries_in(source.parent().unwrap_or(Path::new("")))?
        .into_iter()
        .filter(|path| is_named_like_a_source(path));
    // A contest's problems are lettered, so another letter is another problem even before it has a program.
    let letters = ('a'..='z').map(String::from).filter(|_| stem(source).len() == 1);
    let others = siblings.map(|path| stem(&path)).chain(letters).filter(|other| *other != stem(source)).collect_vec();
    let (own, rest): (Vec<_>, Vec<_>) = tests.into_iter().partition(|test| is_named_after(test, &stem(source)));
    let is_anothers = |test: &TestFiles| others.iter().any(|other| is_named_after(test, other));
    let is_contest = !rest.is_empty() && rest.iter().all(is_anothers) && !own.is_empty();
    if is_contest {
        let (left_out, first) = (counted(rest.len() as u64, "test"), printable(&rest[0].name));
        status(&format!("leaving out {left_out} named after other problems, such as {first}"));
    }
    Ok(is_contest.then(|| own.into_iter().map(|test| test.input.path).collect()))
}

fn one(role: &str, found: Vec<PathBuf>) -> Result<Option<PathBuf>> {
    match &found[..] {
        [a, b, ..] => {
            Err(usage!("{} and {} may each be the {role}; choose one with --{role}", a.display(), b.display()))
        }
        found => Ok(found.first().cloned()),
    }
}

impl<'a> Folder<'a> {
    /// Lists a folder without the `excluded` files and folders, which are given by their canonical paths.
    fn at(path: &'a Path, source: &'a Path, excluded: &[PathBuf]) -> Result<Self> {
        let mut entries = files::entries_in(path)?;
        entries.retain(|entry| {
            !entry.canonicalize().is_ok_and(|real| excluded.iter().any(|other| real.starts_with(other)))
        });
        Ok(Self { path, source, entries })
    }

    /// Returns the folder if it is a problem folder or a package. It is then opened whole, so that its limits and its
    /// way of comparing answers apply.
    fn as_problem(&self) -> Option<PathBuf> {
        let whole = if self.path == Path::new("") { Path::new(".") } else { self.path };
        let has_metadata = self.entries.iter().any(|path| folder::METADATA.contains(&&*name_of(path).to_lowercase()));
        (has_metadata || package::is_at(whole)).then(|| whole.to_owned())
    }

    /// Finds the parts of a problem in this folder that `given` still needs.
    fn parts(&self, given: &Recipe, need: Need) -> Result<Recipe> {
        let mut found = Recipe {
            interactor: self.program("interactor", given.interactor.is_none(), &INTERACTORS)?,
            checker: self.program("checker", given.checker.is_none(), &CHECKERS)?,
            ..Recipe::default()
        };
        let is_answered =
            |at: &PathBuf| Listing::at(at).is_ok_and(|found| found.tests.iter().all(|test| test.answer.is_some()));
        if need == Need::Judging && !given.tests.is_empty() && given.tests.iter().all(is_answered) {
            return Ok(found);
        }
        // An interactive problem takes no samples, which show a dialogue. It takes a brute force only if a checker
        // needs its answers.
        let is_interactive = found.interactor.is_some() || given.interactor.is_some();
        let needs_answers = !is_interactive || found.checker.is_some() || given.checker.is_some();
        found.reference = self.program("reference", needs_answers && given.reference.is_none(), &REFERENCES)?;
        found.validator = self.program("validator", given.validator.is_none(), &VALIDATORS)?;
        if given.tests.is_empty() && !is_interactive && need != Need::GivenInputs {
            found.tests = self.samples()?;
        }
        let has_answers =
            [&found.reference, &given.reference, &found.checker, &given.checker].iter().any(|one| one.is_some());
        if need != Need::Judging || given.tests.is_empty() && (!needs_answers || has_answers) {
            let is_spec = |path: &Path| files::has_extension(path, "spec");
            let specs = Some(self.named(&["input", ""], is_spec)).filter(|specs| !specs.is_empty());
            let all = || self.entries.iter().filter(|path| is_spec(path)).cloned().collect();
            if given.spec.is_none() {
                found.spec = one("spec", specs.unwrap_or_else(all))?;
            }
            if given.generators.is_empty() {
                found.generators = self.programs(&GENERATORS)?;
            }
        }
        Ok(found)
    }

    /// The user did not ask for the statement. So where the other files are enough, it is left out if it cannot be read
    /// or may be another problem's.
    fn statement(&self, others: &Recipe, need: Need) -> Result<Option<PathBuf>> {
        let found = self.named(&["statement"], |path| files::has_any_extension(path, &statement::EXTENSIONS));
        let is_needed =
            others.spec.is_none() && others.generators.is_empty() && (need != Need::Judging || others.tests.is_empty());
        if is_needed && need != Need::GivenInputs {
            let pdfs = || self.named(&["statement"], |path| files::has_extension(path, "pdf"));
            let can_draft = others.validator.is_some() && !others.tests.is_empty();
            return one("statement", if found.is_empty() && !can_draft { pdfs() } else { found });
        }
        let is_own = |path: &PathBuf| roles::bears_name_of(path, self.source);
        let is_shared = others.tests.iter().chain(&others.spec).chain(&others.reference).any(is_own);
        let is_usable = |path: &PathBuf| (!is_shared || is_own(path)) && statement::read(path, "").is_ok();
        Ok(found.into_iter().exactly_one().ok().filter(is_usable))
    }

    fn program(&self, role: &str, is_wanted: bool, names: &[&str]) -> Result<Option<PathBuf>> {
        if is_wanted { one(role, self.programs(names)?) } else { Ok(None) }
    }

    /// Finds the programs of one role. If there is none, a file that was meant to be one is an error.
    fn programs(&self, names: &[&str]) -> Result<Vec<PathBuf>> {
        let found = self.named(names, is_named_like_a_source);
        let start = |path: &PathBuf| (name_of(path).split('.').next().unwrap_or_default().to_owned(), path.clone());
        let mut namesakes =
            self.closest(self.entries.iter().map(start), names).into_iter().filter(|_| found.is_empty());
        match namesakes.find_map(|path| Some(roles::unused(&path, roles::why_unusable(&path)?))) {
            Some(message) => Err(Error::Usage(message)),
            None => Ok(found),
        }
    }

    /// Finds the files that have one of `names`. Those that also bear the program's name, as `a_brute.py` does for
    /// `a.cpp`, win over the others.
    fn named(&self, names: &[&str], is_of_kind: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let found = self.entries.iter().filter(|path| path.is_file() && is_of_kind(path));
        let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.closest(found.map(|path| (stem(path), path.clone())), names)
    }

    fn closest(&self, found: impl Iterator<Item = (String, PathBuf)>, names: &[&str]) -> Vec<PathBuf> {
        let source_stem = self.source.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_usual = |name: &str| roles::is_among(name, names);
        let closeness = |name: String| {
            let name = name.to_lowercase();
            let after = name.strip_prefix(&source_stem).filter(|rest| !rest.starts_with(char::is_alphabetic));
            let before = name.strip_suffix(&source_stem).filter(|rest| !rest.ends_with(char::is_alphabetic));
            if after.into_iter().chain(before).any(is_usual) { Some(2) } else { is_usual(&name).then_some(1) }
        };
        let ranked = found.filter_map(|(name, path)| Some((closeness(name)?, path)));
        ranked.max_set_by_key(|&(closeness, _)| closeness).into_iter().map(|(_, path)| path).collect()
    }

    fn samples(&self) -> Result<Vec<PathBuf>> {
        let saved = cph::of_source(&self.path.join(".cph"), self.source);
        if let Some(saved) = saved.filter(|saved| cph::list(saved).is_ok()) {
            return Ok(vec![saved]);
        }
        let is_usual = |path: &&PathBuf| path.is_dir() && SAMPLE_FOLDERS.contains(&&*name_of(path).to_lowercase());
        let mut in_folders = Vec::new();
        for folder in self.entries.iter().filter(is_usual) {
            if !Listing::under(folder)?.tests.is_empty() {
                in_folders.extend(own_tests(folder, self.source)?.unwrap_or_else(|| vec![folder.clone()]));
            }
        }
        if !in_folders.is_empty() {
            return Ok(in_folders);
        }
        // An input with no answer counts only if it is named like a sample, since it may be a scratch file.
        let is_sample = |test: &TestFiles| test.answer.is_some() || test.name.to_lowercase().starts_with("sample");
        let tests = Listing::directly_in(self.path)?.tests.into_iter().filter(is_sample);
        Ok(self.closest(tests.map(|test| (test.name, test.input.path)), &SAMPLES))
    }
}

fn summary(found: &Recipe) -> Option<String> {
    let roles = [
        ("statement", found.statement.as_slice()),
        ("spec", found.spec.as_slice()),
        ("generator", &found.generators),
        ("reference", found.reference.as_slice()),
        ("validator", found.validator.as_slice()),
        ("checker", found.checker.as_slice()),
        ("interactor", found.interactor.as_slice()),
    ];
    let named =
        roles.into_iter().flat_map(|(role, paths)| paths.iter().map(move |path| format!("{role} {}", path.display())));
    let samples = match &found.tests[..] {
        [] => None,
        [one] if one.is_dir() || cph::is_cph_file(one) => Some(format!("samples in {}", one.display())),
        [one] => Some(format!("sample {}", one.display())),
        [first, more @ ..] => Some(format!("{} and {}", first.display(), counted(more.len() as u64, "more sample"))),
    };
    Some(named.chain(samples).join(", ")).filter(|summary| !summary.is_empty())
}
