//! Flags that describe a problem of the user's own, or change a folder's.

use std::path::{Path, PathBuf};

use super::programs::ProgramOptions;
use crate::load::{self, Recipe};
use crate::model::{Comparison, Error, Result};
use crate::problem::Problem;
use crate::run::Entrants;
use crate::runner::Options;

#[derive(clap::Args)]
#[command(next_help_heading = "Your own problem")]
pub struct OwnProblem {
    /// The input's layout and bounds, from which inputs are made, checked and shrunk
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// A program that prints one input for the seed in its first argument; may be repeated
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
    /// Also look for C and C++ headers, such as testlib.h, in this folder
    #[arg(long, value_name = "DIR")]
    include: Vec<PathBuf>,
}

impl Additions {
    /// With no name, the spec is all of the problem.
    pub fn open(&self, name: Option<&str>) -> Result<Problem> {
        let mut options = Options::default();
        options.settings.include = self.include.clone();
        let changes = Recipe { spec: self.spec.clone(), ..Recipe::default() };
        match name {
            Some(name) => load::open_changed(name, changes, &options),
            None => load::open_recipe(changes, &options),
        }
    }
}

/// PROBLEM, unless flags describe it, and then at least one program.
#[derive(clap::Args)]
pub struct Matchup {
    /// castle, corridor, a problem folder or a package
    #[arg(required_unless_present_any = ["reference", "generator", "spec"])]
    problem: Option<String>,
    /// Source files, or folders of them
    #[arg(value_name = "SOURCE", required_unless_present_any = ["cmd", "reference", "generator", "spec"])]
    sources: Vec<PathBuf>,
    #[command(flatten)]
    programs: ProgramOptions,
    #[command(flatten)]
    own: OwnProblem,
}

impl Matchup {
    pub fn open(self, is_judging: bool) -> Result<(Problem, Entrants)> {
        let (first, options) =
            (self.problem.as_deref(), Options { is_judging, may_draft: !is_judging, ..self.programs.into() });
        // A class's folder may hold an input, and so look like a problem.
        let is_only_source = self.own.is_whole() && self.sources.is_empty() && options.commands.is_empty();
        let only_source = first.filter(|name| is_only_source && load::find_built_in(name).is_none()).map(PathBuf::from);
        let (problem, first) = self.own.open(first.filter(|_| only_source.is_none()), &options)?;
        let paths: Vec<PathBuf> = only_source.into_iter().chain(first).chain(self.sources).collect();
        let entrants = Some(Entrants::find(&paths, options)?).filter(|entrants| !entrants.named.is_empty());
        Ok((problem, entrants.ok_or_else(|| Error::Usage("name a program to test: a SOURCE, or --cmd".to_owned()))?))
    }
}

impl OwnProblem {
    /// Whether PROBLEM may be left out.
    fn is_whole(&self) -> bool {
        self.reference.is_some() || self.spec.is_some() || !self.generator.is_empty()
    }

    /// `first` is the word in the place of PROBLEM. If it is no problem, it comes back as a path.
    pub fn open(&self, first: Option<&str>, options: &Options) -> Result<(Problem, Option<PathBuf>)> {
        let recipe = Recipe {
            generators: self.generator.clone(),
            spec: self.spec.clone(),
            reference: self.reference.clone(),
            validator: self.validator.clone(),
            checker: self.checker.clone(),
            tolerance: self.tolerance,
            comparison: self.compare,
            ..Recipe::default()
        };
        for path in recipe.programs() {
            fs_err::metadata(path)?;
        }
        match first {
            Some(name) if load::is_problem(name) => Ok((load::open_changed(name, recipe, options)?, None)),
            _ if self.is_whole() => Ok((load::open_recipe(recipe, options)?, first.map(PathBuf::from))),
            Some(name) if !Path::new(name).is_file() => Ok((load::open_changed(name, recipe, options)?, None)),
            _ => Err(Error::Usage(
                "name a problem first: castle, corridor, a problem folder or a package; or give --spec or --generator, and a --reference for the answers"
                    .to_owned(),
            )),
        }
    }
}
