//! Finds the parts of a problem beside a contestant's program, by their usual names.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::recipe::Recipe;
use super::{folder, package};
use crate::model::{Error, Result};
use crate::problem::is_named_like_a_source;
use crate::support::files::{self, name_of};
use crate::support::text::{counted, shell_command};
use crate::testset::listing::{Listing, TestFiles, cph};

const REFERENCES: [&str; 10] =
    ["brute", "bruteforce", "bf", "naive", "slow", "stupid", "correct", "good", "reference", "ref"];
const GENERATORS: [&str; 3] = ["gen", "generator", "generate"];
const SAMPLE_FOLDERS: [&str; 5] = ["test", "tests", "sample", "samples", "testcases"];
/// A file counts as a sample if its name is one of these words, apart from numbers and the program's name.
const SAMPLES: [&str; 6] = ["", "sample", "example", "test", "testcase", "case"];

/// Says whether the problem is needed to search for a failure or to judge fixed tests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Search,
    Judging,
}

struct Folder<'a> {
    /// The folder's path. It is empty for the current folder, so that file names in messages stay short.
    path: &'a Path,
    source: &'a Path,
    /// The folder's entries, apart from the programs under test.
    entries: Vec<PathBuf>,
}

/// Fills the gaps in `given` from the folder of the first source, or else from the current one. It also returns a
/// summary of what it took.
pub fn complete(given: Recipe, sources: &[PathBuf], need: Need) -> Result<(Recipe, Option<String>)> {
    let mut sample = None;
    for path in [sources[0].parent().unwrap_or(Path::new("")), Path::new("")].into_iter().dedup() {
        let tested = sources.iter().filter_map(|source| source.canonicalize().ok()).collect_vec();
        let mut entries = files::entries_in(path)?;
        entries.retain(|entry| entry.canonicalize().is_ok_and(|real| !tested.contains(&real)));
        let folder = Folder { path, source: &sources[0], entries };
        if let Some(whole) = folder.as_problem().filter(|_| need == Need::Search || given.tests.is_empty()) {
            let taken = format!("the problem in {}", whole.display());
            return Ok((Recipe::of_folder(&whole).changed(given), Some(taken)));
        }
        let found = folder.parts(&given, need)?;
        let (taken, recipe) = (summary(&found), found.changed(given.clone()));
        let makes_inputs = recipe.spec.is_some() || !recipe.generators.is_empty();
        let can_draft = recipe.validator.is_some() && recipe.reference.is_some();
        if makes_inputs || !recipe.tests.is_empty() && (need == Need::Judging || can_draft) {
            return Ok((recipe, taken));
        }
        let any_input = Listing::directly_in(path)?.tests.into_iter().map(|test| test.input.path);
        sample = sample.or(recipe.tests.into_iter().filter(|at| !cph::is_cph_file(at)).chain(any_input).next());
    }
    let source = sources[0].display();
    let problem = "Or name a problem first: castle, corridor, a problem folder or a package.";
    Err(Error::Usage(match (need, sample) {
        (Need::Judging, _) => format!("found no samples beside {source}; name their folder with --tests.\n{problem}"),
        (Need::Search, sample) => {
            let draft = shell_command(["gridstress", "spec", &sample.unwrap_or("sample.in".into()).to_string_lossy()]);
            format!(
                "found no input.spec, and no generator such as gen.py, beside {source}. Draft a spec, and put the \
                 statement's bounds in the place of its guesses:\n    {draft} > input.spec\n{problem}"
            )
        }
    }))
}

/// Finds a file beside the source that is named like a brute force.
pub fn likely_reference(source: &Path) -> Option<PathBuf> {
    let path = source.parent()?;
    let entries = files::entries_in(path).ok()?.into_iter().filter(|entry| entry != source).collect();
    Folder { path, source, entries }.named(&REFERENCES, is_named_like_a_source).into_iter().next()
}

impl Folder<'_> {
    /// Returns the folder if it is a problem folder or a package. It is then opened whole, so that its limits and its
    /// way of comparing answers apply.
    fn as_problem(&self) -> Option<PathBuf> {
        let whole = if self.path == Path::new("") { Path::new(".") } else { self.path };
        let has_metadata = self.entries.iter().any(|path| folder::METADATA.contains(&&*name_of(path).to_lowercase()));
        (has_metadata || package::is_at(whole)).then(|| whole.to_owned())
    }

    /// Finds the parts of a problem in this folder that `given` still needs.
    fn parts(&self, given: &Recipe, need: Need) -> Result<Recipe> {
        let programs = |names: &[&str]| self.named(names, is_named_like_a_source);
        let one = |role: &str, is_wanted: bool, found: Vec<PathBuf>| match &found[..] {
            [a, b, ..] if is_wanted => {
                let (a, b) = (a.display(), b.display());
                Err(usage!("{a} and {b} may each be the {role}; choose one with --{role}"))
            }
            found => Ok(found.first().filter(|_| is_wanted).cloned()),
        };
        let has_rule = given.checker.is_some() || given.tolerance.is_some() || given.comparison.is_some();
        let mut found = Recipe {
            interactor: one("interactor", given.interactor.is_none(), programs(&["interactor"]))?,
            checker: one("checker", !has_rule, programs(&["checker"]))?,
            ..Recipe::default()
        };
        if need == Need::Judging && !given.tests.is_empty() {
            return Ok(found);
        }
        // An interactive problem takes no samples, which show a dialogue. It takes a brute force only if a checker
        // needs its answers.
        let is_interactive = found.interactor.is_some() || given.interactor.is_some();
        let needs_answers = !is_interactive || found.checker.is_some() || given.checker.is_some();
        found.reference = one("reference", needs_answers && given.reference.is_none(), programs(&REFERENCES))?;
        found.validator = one("validator", given.validator.is_none(), programs(&["validator"]))?;
        if given.tests.is_empty() && !is_interactive {
            found.tests = self.samples()?;
        }
        if need == Need::Search || !needs_answers || found.reference.is_some() {
            let is_spec = |path: &Path| files::has_extension(path, "spec");
            let specs = Some(self.named(&["input", ""], is_spec)).filter(|specs| !specs.is_empty());
            let all = || self.entries.iter().filter(|path| is_spec(path)).cloned().collect();
            found.spec = one("spec", true, specs.unwrap_or_else(all))?;
            found.generators = programs(&GENERATORS);
        }
        Ok(found)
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
        let is_usual = |name: &str| names.contains(&&*name.replace(|letter: char| !letter.is_alphabetic(), ""));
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
        for folder in self.entries.iter().filter(is_usual) {
            if !Listing::under(folder)?.tests.is_empty() {
                return Ok(vec![folder.clone()]);
            }
        }
        // An input with no answer counts only if it is named like a sample, since it may be a scratch file.
        let is_sample = |test: &TestFiles| test.answer.is_some() || test.name.to_lowercase().starts_with("sample");
        let tests = Listing::directly_in(self.path)?.tests.into_iter().filter(is_sample);
        Ok(self.closest(tests.map(|test| (test.name, test.input.path)), &SAMPLES))
    }
}

fn summary(found: &Recipe) -> Option<String> {
    let roles = [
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
