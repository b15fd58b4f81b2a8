//! Flags that describe a problem of the user's own, or change a folder's.

use std::path::{Path, PathBuf};

use super::programs::ProgramOptions;
use super::sources::Named;
use crate::model::{Comparison, Error, Problem, Result};
use crate::problems::{self, Folder, Isolation, Recipe};

#[derive(clap::Args)]
#[command(next_help_heading = "Your own problem")]
pub struct OwnProblem {
    /// A program that prints one input for the seed in its first argument; may be repeated
    #[arg(long, value_name = "SOURCE")]
    generator: Vec<PathBuf>,
    /// A program that gives the right answers; with it, PROBLEM may be left out
    #[arg(long, value_name = "SOURCE")]
    reference: Option<PathBuf>,
    /// A program that exits with 0 on a valid input; with one, failing inputs are shrunk by edits
    #[arg(long, value_name = "SOURCE")]
    validator: Option<PathBuf>,
    /// A program that judges an output, with testlib's arguments and exit codes
    #[arg(long, value_name = "SOURCE")]
    checker: Option<PathBuf>,
    /// Accept a decimal that is off by this much, absolutely or relatively, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = problems::tolerance, conflicts_with = "checker")]
    tolerance: Option<f64>,
    /// Compare outputs by tokens, by tokens with ignore-case, or by lines, in which spacing counts
    #[arg(long, value_name = "HOW", conflicts_with = "checker")]
    compare: Option<Comparison>,
}

/// For commands that run only a problem's own programs.
#[derive(clap::Args)]
pub struct Headers {
    /// Also look for C and C++ headers, such as testlib.h, in this folder
    #[arg(long, value_name = "DIR")]
    include: Vec<PathBuf>,
}

impl Headers {
    pub fn open(&self, name: &str) -> Result<Box<dyn Problem>> {
        problems::open_with(name, &self.include, Isolation::default())
    }
}

impl OwnProblem {
    /// For a command that takes PROBLEM, or leaves it out, and then at least one program.
    pub fn open_with_programs(
        &self,
        first: Option<&str>,
        sources: &[PathBuf],
        programs: &ProgramOptions,
    ) -> Result<(Box<dyn Problem>, Vec<Named>)> {
        // A class's folder may hold an input, and so look like a problem.
        let is_only_source = self.reference.is_some() && sources.is_empty() && programs.cmd.is_empty();
        let only_source = first.filter(|name| is_only_source && !problems::is_built_in(name)).map(PathBuf::from);
        let (problem, first) = self.open(first.filter(|_| only_source.is_none()), programs)?;
        let paths: Vec<PathBuf> = only_source.into_iter().chain(first).chain(sources.to_vec()).collect();
        let named = Some(programs.name_all(&paths)?).filter(|named| !named.is_empty());
        Ok((problem, named.ok_or_else(|| Error::Usage("name a program to test: a SOURCE, or --cmd".to_owned()))?))
    }

    /// `first` is the word in the place of PROBLEM. If it is no problem, it comes back as a path.
    pub fn open(&self, first: Option<&str>, programs: &ProgramOptions) -> Result<(Box<dyn Problem>, Option<PathBuf>)> {
        let isolation = programs.isolation();
        let recipe = Recipe {
            folder: None,
            generators: self.generator.clone(),
            reference: self.reference.clone(),
            validator: self.validator.clone(),
            checker: self.checker.clone(),
            includes: programs.include.clone(),
            tolerance: self.tolerance,
            comparison: self.compare,
        };
        for path in recipe.programs() {
            fs_err::metadata(path)?;
        }
        match first {
            Some(name) if problems::is_problem(name) => Ok((problems::open_changed(name, recipe, isolation)?, None)),
            _ if self.reference.is_some() => {
                Ok((Box::new(Folder::open(&recipe, isolation)?), first.map(PathBuf::from)))
            }
            Some(name) if !Path::new(name).is_file() => Ok((problems::open_changed(name, recipe, isolation)?, None)),
            _ => Err(Error::Usage(
                "name a problem first: castle, corridor or a problem folder; or give --generator and --reference"
                    .to_owned(),
            )),
        }
    }
}
