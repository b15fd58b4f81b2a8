//! Decides what a command's arguments mean: which problem is meant, and which paths are programs or inputs.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::nearby::{self, Need};
use super::open::{built_in_with, is_built_in, is_problem, open_changed, open_for, open_named_for, open_recipe};
use super::recipe::Recipe;
use crate::model::{Error, Result};
use crate::problem::{Problem, Settings, is_named_like_a_source};
use crate::runner::Options;
use crate::support::progress::status;
use crate::support::text::printable;
use crate::testset::listing::{Listing, cph};

/// The arguments of `stress` and `judge` that identify the problem and the programs.
pub struct TargetRequest {
    pub need: Need,
    /// The argument that was given as PROBLEM. It may turn out to be the first source.
    pub first: Option<String>,
    pub sources: Vec<PathBuf>,
    /// The parts of the problem that flags supply.
    pub changes: Recipe,
    pub tests: Option<PathBuf>,
}

pub struct Target {
    pub problem: Problem,
    pub sources: Vec<PathBuf>,
    pub tests: Option<PathBuf>,
}

impl TargetRequest {
    /// Opens the problem, which is named, described by flags, or found beside the program.
    pub fn open(self, settings: &Settings) -> Result<Target> {
        let name = self.first.clone().filter(|word| self.names_problem(word, &settings.options));
        let Self { need, first, mut sources, changes: mut recipe, mut tests } = self;
        if name.is_none() {
            sources.splice(..0, first.map(PathBuf::from));
        }
        // The cph editor extension keeps the tests of many programs in one folder, so this program's file is picked.
        if let Some((location, source)) = tests.as_mut().zip(sources.first()) {
            *location = cph::of_source(location, source).unwrap_or(location.clone());
        }
        tests.iter().try_for_each(|location| fs_err::metadata(location).map(drop))?;
        let listed = tests.iter().flat_map(|location| Listing::at(location)).flat_map(|listing| listing.tests);
        let test_files =
            listed.flat_map(|test| [Some(test.input), test.answer]).flatten().map(|file| file.path).collect_vec();
        // If `judge` has a named problem or a reference, `--tests` is checked against it and is not added to its
        // samples.
        let is_checked_by_reference =
            need == Need::Judging && tests.is_some() && (name.is_some() || recipe.reference.is_some());
        let own_tests = match (&tests, &sources[..]) {
            _ if is_checked_by_reference => None,
            (Some(folder), [source]) if folder.is_dir() && source.is_file() => nearby::own_tests(folder, source)?,
            _ => None,
        };
        if let Some(own) = own_tests {
            (recipe.tests, tests) = (own, None);
        } else if !is_checked_by_reference {
            recipe.tests.extend(tests.clone());
        }
        let mut problem = match (name, sources.first()) {
            (Some(name), _) => open_named_for(need, &name, recipe, settings)?,
            (None, Some(source)) if !source.exists() => bail!("there is no file or folder {}", source.display()),
            (None, _) => {
                with_nearby(recipe, &sources, if is_checked_by_reference { Need::GivenInputs } else { need }, settings)?
            }
        };
        problem.test_files.extend(test_files);
        Ok(Target { problem, sources, tests })
    }

    /// Whether `word` names a problem rather than a program. An unknown word counts as a problem, so that the error
    /// lists the known ones.
    fn names_problem(&self, word: &str, options: &Options) -> bool {
        let is_described = self.changes.is_whole() || self.tests.is_some();
        if is_described && self.sources.is_empty() && options.commands.is_empty() {
            // With only one path, that path must be the program. A class's folder could otherwise look like a problem
            // if it holds an input.
            return is_built_in(word);
        }
        let path = Path::new(word);
        is_problem(word) || !is_described && !path.is_file() && !is_named_like_a_source(path)
    }
}

fn with_nearby(given: Recipe, sources: &[PathBuf], need: Need, settings: &Settings) -> Result<Problem> {
    let (recipe, taken) = nearby::complete(given, sources, need)?;
    if let Some(taken) = taken {
        status(&format!("using {}", printable(&taken)));
    }
    open_for(need, recipe, settings)
}

/// Opens the problem of `shrink`. If the flags describe it instead, `first` is returned as the path of the input.
pub fn for_shrinking(
    first: &str,
    sources: &[PathBuf],
    changes: Recipe,
    settings: &Settings,
) -> Result<(Problem, Option<PathBuf>)> {
    if is_problem(first) || !changes.is_whole() && !Path::new(first).is_file() {
        Ok((open_changed(first, changes, settings)?, None))
    } else if changes.is_whole() {
        Ok((with_nearby(changes, sources, Need::GivenInputs, settings)?, Some(first.into())))
    } else {
        Err(usage!(
            "name a problem first: castle, corridor, a problem folder or a package; or give --spec or --generator, and a --reference for the answers"
        ))
    }
}

/// Opens the problem of `validate`, and returns it with the paths of the inputs. If `--spec` alone is the problem,
/// `first` is one of those.
pub fn for_validating(
    first: &str,
    paths: Vec<PathBuf>,
    changes: Recipe,
    settings: &Settings,
) -> Result<(Problem, Vec<PathBuf>)> {
    // A folder of inputs looks like a problem, so a lone path is never taken for one.
    if let Some(spec) = changes.spec.as_ref().filter(|_| paths.is_empty() || !is_problem(first)) {
        let validator = nearby::validator_beside(spec)?;
        validator.iter().for_each(|path| status(&format!("using validator {}", printable(&path.to_string_lossy()))));
        return Ok((open_recipe(Recipe { validator, ..changes }, settings)?, [vec![first.into()], paths].concat()));
    }
    Ok((open_changed(first, changes, settings)?, paths))
}

/// Opens the problems of `fuzz`. With no names, it takes the built-in problems that have the `solver` and the `family`.
pub fn for_fuzzing(
    names: &[String],
    [solver, family]: [&Option<String>; 2],
    changes: &Recipe,
    settings: &Settings,
) -> Result<Vec<Problem>> {
    if !names.is_empty() {
        return names.iter().unique().map(|name| open_changed(name, changes.clone(), settings)).collect();
    } else if changes.spec.is_some() {
        bail!("--spec needs a problem folder or a package; `gridstress stress` takes a reference");
    }
    let solvers: fn(&Problem) -> Vec<String> = |problem| problem.solvers.iter().map(|one| one.name.clone()).collect();
    let families = |problem: &Problem| problem.families().into_iter().map(|info| info.name).collect();
    let mut chosen = built_in_with(settings);
    for (kind, name, names) in [("solver", solver, solvers), ("family", family, families)] {
        let (Some(name), known) = (name, chosen.iter().flat_map(names).collect_vec()) else { continue };
        chosen.retain(|problem| names(problem).contains(name));
        if chosen.is_empty() {
            return Err(Error::unknown(kind, name, known.iter().map(String::as_str)));
        }
    }
    Ok(chosen)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_word_is_a_problem_unless_it_must_be_the_program() {
        let root = tempfile::tempdir().unwrap();
        let at = |name: &str| root.path().join(name).display().to_string();
        std::fs::create_dir(at("class")).unwrap();
        for file in ["mine.cpp", "class/1.in"] {
            std::fs::write(at(file), "1\n").unwrap();
        }
        for (word, has_spec, has_source, expected) in [
            ("castle".to_owned(), true, false, true),
            ("casle".to_owned(), false, true, true),
            (at("mine.cpp"), false, false, false),
            (at("missing.cpp"), false, false, false),
            (at("class"), false, true, true),
            (at("class"), true, true, true),
            (at("class"), true, false, false),
        ] {
            let changes = Recipe { spec: has_spec.then(|| "input.spec".into()), ..Recipe::default() };
            let sources = Vec::from_iter(has_source.then(|| "a.py".into()));
            let request = TargetRequest { need: Need::Search, first: None, sources, changes, tests: None };
            assert_eq!(request.names_problem(&word, &Options::default()), expected, "{word} {has_spec} {has_source}");
        }
    }
}
