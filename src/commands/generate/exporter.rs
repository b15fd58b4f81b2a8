//! Writes a set of tests to the destination and in the judge's format that `gen` was given.

use std::collections::BTreeMap;
use std::path::Path;

use super::measure::measure;
use crate::export::{Destination, Format, PLAIN, Package, SolutionVerdicts, WriteOutcome};
use crate::model::{Mode, Result, TestCase};
use crate::problem::Problem;
use crate::support::files;
use crate::testset::{Heading, Results};

/// An `--out` path with one of these extensions is refused, since the user wants an archive and would get a folder.
const OTHER_ARCHIVES: [&str; 8] = ["7z", "bz2", "gz", "rar", "tar", "tgz", "xz", "zst"];

pub struct Exporter {
    pub destination: Destination,
    pub format: &'static Format,
    heading: Heading,
    refreshes: bool,
}

impl Exporter {
    /// An update of the plan refreshes a package's folder too.
    pub fn new(out: &Path, heading: Heading, refreshes: bool, updates: bool) -> Result<Self> {
        let (destination, format) = (Destination::new(out), heading.format.unwrap_or(&PLAIN));
        if files::has_any_extension(out, &OTHER_ARCHIVES) {
            bail!("--out {}: the only archive that is written is .zip", out.display());
        } else if refreshes && (destination.is_archive() || !format.has_statement) {
            bail!("--refresh updates a folder in format kattis, icpc, domjudge or dmoj");
        }
        let refreshes = refreshes || updates && format.has_statement && !destination.is_archive();
        Ok(Self { destination, format, heading, refreshes })
    }

    pub fn name(&self) -> String {
        self.destination.path().to_string_lossy().into_owned()
    }

    /// Checks for anything that would stop the export regardless of its tests, before time is spent on making them.
    pub fn require_possible(&self, problem: &Problem) -> Result<()> {
        self.format.require_place_for_checker(&self.bare(problem, &<_>::default())?)
    }

    /// Writes the package. It also returns notes on what the user must still do or know.
    pub fn write(&self, package: &Package) -> Result<(WriteOutcome, Vec<String>)> {
        let tree = self.format.files(package, &self.destination)?;
        let subject = format!("{} in format {}", package.name.escape_debug(), self.format.name);
        let (outcome, notes) = match self.refreshes {
            true => self.destination.refresh(&tree, &subject)?,
            false => (self.destination.write(&tree, self.format.has_statement.then_some(&subject))?, Vec::new()),
        };
        Ok((outcome, [notes, self.format.advice(package, &self.destination)?].concat()))
    }

    /// Builds the package for `tests`, and first judges the solutions on them if the format carries those.
    pub fn judged_package(&self, problem: &Problem, results: &Results<'_>, tests: Vec<TestCase>) -> Result<Package> {
        let verdicts = self.format.has_statement.then(|| measure(problem, results, &tests, &mut <_>::default()));
        self.package(problem, tests, &verdicts.transpose()?.unwrap_or_default())
    }

    pub fn package(
        &self,
        problem: &Problem,
        tests: Vec<TestCase>,
        verdicts_by_name: &BTreeMap<String, SolutionVerdicts>,
    ) -> Result<Package> {
        problem.answers.require_proven()?;
        let (samples, secret) = tests.into_iter().partition(|test| test.is_sample);
        let mut package = Package { samples, secret, ..self.bare(problem, verdicts_by_name)? };
        if package.is_interactive
            && self.format.has_statement
            && let Ok(reference) = problem.solver("reference")
        {
            let mode = Mode::Probe(problem.conditions.limits().time * 10);
            for test in &package.samples {
                let run = reference.solver.run(&problem.inputs.restore(test)?, mode)?;
                package.dialogues.extend(run.dialogue.map(|dialogue| (test.name.clone(), dialogue.transcript.text())));
            }
        }
        let has_subtasks = package.secret.iter().any(|test| test.subtask.is_some());
        for (subtask, arguments) in std::mem::take(&mut package.subtasks) {
            if has_subtasks && package.tests_of(&subtask).next().is_some() {
                package.subtasks.push((subtask, arguments));
            } else if has_subtasks && subtask.points > 0.0 && self.format.has_statement {
                let name = subtask.name;
                bail!("subtask `{name}` has no test; add one, or raise --max-tests");
            }
        }
        Ok(package)
    }

    fn bare(&self, problem: &Problem, verdicts_by_name: &BTreeMap<String, SolutionVerdicts>) -> Result<Package> {
        let pack = problem.package.as_ref().ok_or_else(|| problem.lacks("a statement and programs"))?;
        let package = pack(self.format, verdicts_by_name)?;
        let stated = if self.format.is_problem_package { package.credits.clone() } else { <_>::default() };
        Ok(Package { rights: self.heading.credits.clone().or(stated).checked()?, ..package })
    }

    pub fn differences(&self, package: &Package) -> Result<Vec<String>> {
        self.destination.differences(&self.format.files(package, &self.destination)?)
    }
}
