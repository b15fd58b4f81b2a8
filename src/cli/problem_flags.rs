//! Defines the flags that describe a problem by its files, or that replace parts of a problem folder.

use std::path::PathBuf;

use crate::budgets::Budgets;
use crate::load::{self, Recipe};
use crate::model::{Comparison, Result};
use crate::problem::{ProgramFile, Settings};
use crate::runner::Options;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Your own problem")]
pub struct ProblemFlags {
    /// The problem's statement, or - to paste it; the spec, the samples and the limits are read from it
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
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

/// These flags replace parts of a problem, in the commands that run only its own programs.
#[derive(Clone, clap::Args)]
pub struct ProblemOverrides {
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

impl ProblemOverrides {
    pub fn resolve(self, budgets: Budgets) -> (Recipe, Settings) {
        let mut options = Options::default();
        options.settings.include = self.include;
        (
            Recipe { spec: self.spec, interactor: self.interactor, ..Recipe::default() },
            Settings { options, budgets, ..<_>::default() },
        )
    }
}

impl ProblemFlags {
    /// The files that the flags name.
    pub fn paths(&self) -> Vec<PathBuf> {
        let generators = self.generator.iter().map(|typed| ProgramFile::commanded(typed).path);
        let single = [&self.statement, &self.spec, &self.reference, &self.validator, &self.checker, &self.interactor];
        single.into_iter().flatten().cloned().chain(generators).collect()
    }

    pub fn recipe(self) -> Result<Recipe> {
        let is_pasted = self.statement.as_deref().is_some_and(|path| path == "-");
        let recipe = Recipe {
            statement: if is_pasted { Some(load::statement::save_pasted()?) } else { self.statement },
            generators: self.generator,
            spec: self.spec,
            reference: self.reference,
            validator: self.validator,
            checker: self.checker,
            interactor: self.interactor,
            tolerance: self.tolerance,
            comparison: self.compare,
            ..Recipe::default()
        };
        recipe.require_files().map(|()| recipe)
    }
}
