//! Writes a set of tests to the destination and in the judge's format that `gen` was given.

use std::collections::BTreeMap;
use std::path::Path;

use super::measure::measure;
use super::rehearsal::rehearse;
use crate::export::{Credits, Destination, Format, PLAIN, Package, Rights, SolutionVerdicts, WriteOutcome, uuid_in};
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
        self.format.require_place_for(&self.bare(problem, &<_>::default())?)
    }

    /// Whether the solutions must be judged to be exported. Those of a package that is carried over are filed already.
    pub fn judges_solutions(&self, problem: &Problem) -> Result<bool> {
        let source = problem.grading.as_ref().map(|_| self.bare(problem, &<_>::default())).transpose()?;
        Ok(source.and_then(|it| it.source).map_or(self.format.has_statement, |it| self.format.upgrades(&it)))
    }

    /// Writes the package. It also returns notes on what the user must still do or know.
    pub fn write(&self, problem: &Problem, package: &Package) -> Result<(WriteOutcome, Vec<String>)> {
        let tree = self.format.files(package)?;
        let is_rehearsed = self.format.is_problem_package && !package.judged.is_empty();
        let warnings = if is_rehearsed { rehearse(problem, package, self.format, &tree)? } else { Vec::new() };
        let tree = self.format.arranged(tree, package, &self.destination);
        let subject = format!("{} in format {}", package.name.escape_debug(), self.format.name);
        let (outcome, notes) = match self.refreshes {
            true => self.destination.refresh(&tree, &subject)?,
            false => (self.destination.write(&tree, self.format.has_statement.then_some(&subject))?, Vec::new()),
        };
        Ok((outcome, [notes, warnings, self.format.advice(package, &self.destination)?].concat()))
    }

    /// Builds the package for `tests`, and first judges the solutions on them if the format carries those.
    pub fn judged_package(&self, problem: &Problem, results: &Results<'_>, tests: Vec<TestCase>) -> Result<Package> {
        let verdicts = self.judges_solutions(problem)?.then(|| measure(problem, results, &tests, &mut <_>::default()));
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
        let has_subtasks = !package.secret.is_empty() && package.secret.iter().all(|test| test.subtask.is_some());
        for (subtask, arguments) in std::mem::take(&mut package.subtasks).into_iter().filter(|_| has_subtasks) {
            let counts_samples = self.format.holds_points && subtask.points > 0.0;
            if package.tests_of(&subtask).any(|test| counts_samples || !test.is_sample) {
                package.subtasks.push((subtask, arguments));
            } else if subtask.points > 0.0 && self.format.has_statement && package.tests_of(&subtask).next().is_none() {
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
        let rights = match self.heading.credits.clone().or(stated).checked() {
            // What a package states of its rights is carried over, and is not ours to check.
            Err(_) if package.source.is_some() && self.heading.credits == Credits::default() => Rights::default(),
            rights => rights?,
        };
        // A folder that was exported before keeps its UUID, so that a judge takes the new files for an update.
        let identity =
            (package.uuid.is_none() && self.format.is_problem_package).then(|| (problem.identity)()).flatten();
        let uuid = package.uuid.clone().or(identity.as_ref().and_then(|_| uuid_in(self.destination.path())));
        Ok(Package { rights, uuid, identity, ..package })
    }

    pub fn differences(&self, package: &Package) -> Result<Vec<String>> {
        self.destination.differences(&self.format.arranged(self.format.files(package)?, package, &self.destination))
    }
}
