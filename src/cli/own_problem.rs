//! Flags that describe a problem of the user's own, or change a folder's.

use std::path::{Path, PathBuf};

use crate::load::{self, Recipe};
use crate::model::{Comparison, Error, Result};
use crate::problem::Problem;
use crate::runner::Options;

#[derive(clap::Args)]
#[command(next_help_heading = "Your own problem")]
pub struct ProblemFlags {
    /// The input's layout and bounds, from which inputs are made, checked and shrunk
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// A program that prints one input, with its arguments if any; the seed comes last, or at {seed}. May be repeated
    #[arg(long, value_name = "SOURCE")]
    generator: Vec<PathBuf>,
    /// A program that gives the right answers; without one, only crashes and broken limits are found
    #[arg(long, value_name = "SOURCE")]
    reference: Option<PathBuf>,
    /// A program that exits with 0 (or 42) on a valid input, or a .ctd script; with one, failing inputs are shrunk by edits
    #[arg(long, value_name = "SOURCE")]
    validator: Option<PathBuf>,
    /// A program that judges an output, with testlib's or Kattis's arguments and exit codes
    #[arg(long, value_name = "SOURCE")]
    checker: Option<PathBuf>,
    /// A program that talks to the solution and judges it, with testlib's or Kattis's arguments and exit codes
    #[arg(long, value_name = "SOURCE")]
    interactor: Option<PathBuf>,
    /// Accept a decimal that is off by this much, absolutely or relatively, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = load::tolerance, conflicts_with = "checker")]
    tolerance: Option<f64>,
    /// Compare outputs by tokens, by tokens with ignore-case, or by lines, in which spacing counts
    #[arg(long, value_name = "HOW", conflicts_with = "checker")]
    compare: Option<Comparison>,
}

/// For commands that run only a problem's own programs.
#[derive(clap::Args)]
pub struct Additions {
    /// The input's layout and bounds, in place of the problem's input.spec
    #[arg(long, value_name = "FILE")]
    pub spec: Option<PathBuf>,
    /// A program that talks to each solution and judges it, in place of the problem's
    #[arg(long, value_name = "SOURCE")]
    interactor: Option<PathBuf>,
    /// Also look for C and C++ headers, such as testlib.h, in this folder
    #[arg(long, value_name = "DIR")]
    include: Vec<PathBuf>,
}

impl Additions {
    /// With no name, the spec is all of the problem.
    pub fn open(&self, name: Option<&str>) -> Result<Problem> {
        let mut options = Options::default();
        options.settings.include = self.include.clone();
        let changes = Recipe { spec: self.spec.clone(), interactor: self.interactor.clone(), ..Recipe::default() };
        match name {
            Some(name) => load::open_changed(name, changes, &options),
            None => load::open_recipe(changes, &options),
        }
    }
}

impl ProblemFlags {
    /// Whether PROBLEM may be left out.
    pub fn is_whole(&self) -> bool {
        self.reference.is_some() || self.spec.is_some() || !self.generator.is_empty()
    }

    pub fn recipe(&self, tests: Option<PathBuf>) -> Result<Recipe> {
        let recipe = Recipe {
            tests: Vec::from_iter(tests),
            generators: self.generator.clone(),
            spec: self.spec.clone(),
            reference: self.reference.clone(),
            validator: self.validator.clone(),
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            tolerance: self.tolerance,
            comparison: self.compare,
            ..Recipe::default()
        };
        for path in recipe.paths() {
            if recipe.generators.contains(&path) && !path.exists() && path.to_string_lossy().contains(' ') {
                return Err(Error::Usage(format!("`{}` names no source file, such as gen.cpp", path.display())));
            }
            fs_err::metadata(path)?;
        }
        Ok(recipe)
    }

    /// `first` is the word in the place of PROBLEM. If it is no problem, it comes back as a path.
    pub fn open(&self, first: &str, options: &Options) -> Result<(Problem, Option<PathBuf>)> {
        let recipe = self.recipe(None)?;
        if load::is_problem(first) || !self.is_whole() && !Path::new(first).is_file() {
            Ok((load::open_changed(first, recipe, options)?, None))
        } else if self.is_whole() {
            Ok((load::open_recipe(recipe, options)?, Some(first.into())))
        } else {
            Err(Error::Usage(
                "name a problem first: castle, corridor, a problem folder or a package; or give --spec or --generator, and a --reference for the answers"
                    .to_owned(),
            ))
        }
    }
}
