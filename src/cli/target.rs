//! Defines the arguments with which `stress` and `judge` name a problem and the programs to test.

use std::path::PathBuf;

use super::problem_flags::ProblemFlags;
use super::programs::ProgramOptions;
use crate::budgets::Budgets;
use crate::commands::Submissions;
use crate::load::Need;
use crate::load::target::{Target, TargetRequest};
use crate::model::Result;
use crate::problem::Settings;

#[derive(Clone, clap::Args)]
pub struct TargetArgs {
    /// castle, corridor, a problem folder or a package; leave it out to use the flags, or the files beside SOURCE
    #[arg(required_unless_present_any = ["reference", "generator", "spec", "statement", "tests"])]
    problem: Option<String>,
    /// Source files, or folders of them; in a folder, each file, folder or zip is one student's
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Also write a row for each student or program to this new file, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Let the students' pages show the secret tests that they fail
    #[arg(long)]
    show_secret_tests: bool,
    #[command(flatten)]
    programs: ProgramOptions,
    #[command(flatten)]
    problem_flags: ProblemFlags,
}

impl TargetArgs {
    /// Every argument that may be a file or a folder.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.problem.iter().map(PathBuf::from).chain(self.sources.clone()).chain(self.problem_flags.paths()).collect()
    }

    pub fn open(self, need: Need, tests: Option<PathBuf>, budgets: Budgets) -> Result<(Target, Submissions)> {
        let settings = Settings { options: self.programs.into(), budgets, ..<_>::default() };
        let request = TargetRequest {
            need,
            first: self.problem,
            sources: self.sources,
            changes: self.problem_flags.recipe()?,
            tests,
        };
        let target = request.open(&settings)?;
        let submissions = Submissions::find_class(&target.sources, &settings.options, self.csv.is_some())?;
        Ok((target, Submissions { shows_secret_tests: self.show_secret_tests, ..submissions }))
    }
}
