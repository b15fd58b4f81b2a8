//! The problem and the programs of `stress` and `judge`: named, described by flags, or found beside the program.

use std::path::{Path, PathBuf};

use super::own_problem::ProblemFlags;
use super::programs::ProgramOptions;
use crate::commands::Submissions;
use crate::load::nearby::{self, Need};
use crate::load::{self, Recipe};
use crate::model::{Error, Result};
use crate::problem::Problem;
use crate::runner::{Options, Table};
use crate::support::progress::status;
use crate::support::text::printable;
use crate::testset::listing::cph;

#[derive(clap::Args)]
pub struct TargetArgs {
    /// castle, corridor, a problem folder or a package; leave it out to use the flags, or the files beside SOURCE
    #[arg(required_unless_present_any = ["reference", "generator", "spec", "tests"])]
    problem: Option<String>,
    /// Source files, or folders of them; in a folder, each file, folder or zip is one student's
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Also write a row for each student or program to this new file, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    #[command(flatten)]
    programs: ProgramOptions,
    #[command(flatten)]
    own: ProblemFlags,
}

impl TargetArgs {
    /// cph keeps the tests of many programs in one folder, so `tests` may be narrowed.
    pub fn open(self, need: Need, tests: &mut Option<PathBuf>) -> Result<(Problem, Submissions)> {
        let is_judging = need == Need::Judging;
        let options = Options { is_judging, may_draft: !is_judging, ..self.programs.into() };
        let is_described = self.own.is_whole() || tests.is_some();
        let is_alone = self.sources.is_empty() && options.commands.is_empty();
        let names_problem = |word: &String| match Path::new(word).is_file() {
            _ if load::find_built_in(word).is_some() => true,
            // A class's folder may hold an input, and so look like a problem.
            _ if is_described && is_alone => false,
            is_file => load::is_problem(word) || !is_file && !is_described && !is_named_like_a_source(word),
        };
        let (name, first) = match self.problem {
            Some(word) if names_problem(&word) => (Some(word), None),
            word => (None, word.map(PathBuf::from)),
        };
        let paths: Vec<PathBuf> = first.into_iter().chain(self.sources).collect();
        if let Some((place, source)) = tests.as_mut().zip(paths.first()) {
            *place = cph::of_source(place, source).unwrap_or(place.clone());
        }
        // Where a reference rules on the tests that are judged, they are no part of the problem.
        let are_samples = !is_judging || name.is_none();
        let mut recipe = self.own.recipe(tests.clone().filter(|_| are_samples))?;
        recipe.tests.retain(|_| !is_judging || recipe.reference.is_none());
        let lacks_inputs = recipe.spec.is_none() && recipe.generators.is_empty();
        let may_look = lacks_inputs && (!is_judging || recipe.reference.is_none());
        let problem = match (name, paths.first()) {
            (Some(name), _) => load::open_changed(&name, recipe, &options)?,
            (None, Some(source)) if !source.exists() => {
                return Err(Error::Usage(format!("there is no file or folder {}", source.display())));
            }
            (None, Some(source)) if may_look && source.is_file() => {
                load::open_recipe(with_nearby_files(recipe, &paths, need)?, &options)?
            }
            (None, _) => load::open_recipe(recipe, &options)?,
        };
        let lacks_answers = !is_judging && !problem.has_reference() && problem.interactor.is_none();
        if let Some(brute) = paths.first().filter(|_| lacks_answers).and_then(|source| nearby::likely_reference(source))
        {
            problem.notes.add(format!("warning: to have the answers checked, add --reference {}", brute.display()));
        }
        let mut submissions = Submissions::find(&paths, options)?;
        if submissions.named.is_empty() {
            return Err(Error::Usage("name a program to test: a SOURCE, or --cmd".to_owned()));
        }
        let is_class = submissions.students.len() > 1 && paths.iter().any(|path| path.is_dir());
        submissions.students.retain(|_| is_class || self.csv.is_some());
        Ok((problem, submissions))
    }
}

fn is_named_like_a_source(word: &str) -> bool {
    Table::get().is_ok_and(|table| table.of_file(Path::new(word)).is_some())
}

fn with_nearby_files(given: Recipe, sources: &[PathBuf], need: Need) -> Result<Recipe> {
    let (recipe, taken) = nearby::complete(given, sources, need)?;
    taken.into_iter().for_each(|taken| status(&format!("using {}", printable(&taken))));
    Ok(recipe)
}
