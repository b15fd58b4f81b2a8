//! A problem is a value made of parts. A loader puts it together, and nothing later asks where it came from.

mod conditions;
mod description;
mod identity;
mod input;
mod parts;
mod version;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use itertools::Itertools;

use crate::budgets::Budgets;
use crate::export::{Format, Package, SolutionVerdicts};
use crate::model::{
    Case, CaseId, Error, ExpectedVerdict, FamilyInfo, Grader, Grading, Origin, Output, ProblemOrigin, Result, Role,
    SAMPLE_FAMILY, Selection, SolutionResult, SolverEntry, Stream, Subtask, TestCase,
};
use crate::runner::Interactor;
use crate::spec::InputSpec;
use crate::support::cache::Cache;
use crate::support::files;
pub use conditions::{Conditions, Derivation, Settings};
pub use description::*;
pub use identity::identity;
pub use input::*;
pub use parts::*;
pub use version::*;

#[derive(Clone)]
pub struct Problem {
    /// The problem's name in reports and plans.
    pub label: String,
    /// The text that opens the problem again, as `PROBLEM` or in a case id.
    pub recipe: String,
    /// Gives a hash of all that decides the cases and verdicts, or `None` if the label alone identifies the problem.
    pub identity: Arc<dyn Fn() -> Option<String> + Send + Sync>,
    /// Where the problem lies. It is `None` if the recipe finds the problem from any folder, as for a built-in one.
    pub origin: Option<ProblemOrigin>,
    pub summary: String,
    pub conditions: Conditions,
    pub budgets: Budgets,
    /// Where inputs, answers and verdicts are kept for later commands.
    pub cache: Cache,
    /// Makes the same problem with a known time limit. It is set only while the limit has yet to be derived.
    pub with_time_limit: Option<Arc<dyn Fn(Duration) -> Problem + Send + Sync>>,
    /// Whether judge data silently leaves out an input that the right solutions disagree on. Otherwise that is an
    /// error.
    pub drops_disputed_inputs: bool,
    /// The maximum size in bytes of an input file that the user names.
    pub largest_input: u64,
    pub inputs: Arc<dyn Inputs>,
    pub answers: Arc<dyn Answers>,
    /// The interactor of an interactive problem, which every tested program talks to.
    pub interactor: Option<Arc<dyn Interactor>>,
    pub families: Option<Arc<dyn Families>>,
    pub designs: Option<Arc<dyn Designs>>,
    pub shrinker: Option<Arc<dyn Shrinker>>,
    pub features: Option<Arc<dyn CaseFeatures>>,
    pub solvers: Vec<SolverEntry>,
    /// Makes unnamed faulty solvers of a built-in problem. Some may be right by accident.
    pub mutants: fn() -> Vec<SolverEntry>,
    pub mutation_source: Option<Arc<MutationSource>>,
    pub subtasks: Vec<Subtask>,
    /// The rules by which a Kattis package grades a solution on `given_tests`.
    pub grading: Option<Arc<Grading>>,
    pub grader: Option<Arc<dyn Grader>>,
    /// Says which of its tests a package lacks, if it has only some of them.
    pub missing_tests: Option<String>,
    /// The plan of its judge data, where its setter names one.
    pub plan: Option<PathBuf>,
    /// The texts of the plan and the lock of its published judge data.
    pub public_set: Option<[&'static str; 2]>,
    /// A package's tests by name, which are used as a judge would use them. Only `audit` checks them.
    pub given_tests: BTreeMap<String, GivenTest>,
    /// The name of a package's validator that cannot run here.
    pub unusable_validator: Option<String>,
    /// Where a new secret test may belong, the widest group last.
    pub test_folders: Vec<TestFolder>,
    /// The files of the tests, which no build of a submission may read.
    pub test_files: Vec<PathBuf>,
    /// The problem's own programs, which no student's build may read.
    pub program_files: Vec<PathBuf>,
    /// The problem's folder, from which a build may take only headers.
    pub folder: Option<PathBuf>,
    pub package: Option<Packer>,
    /// Why its statement gave no spec, and what the user can do about it.
    pub unsettled_statement: Option<String>,
    pub notes: Notes,
}

#[derive(Clone)]
pub struct GivenTest {
    /// The name of the input file in messages. `answer` is that of the answer file.
    pub input: String,
    pub answer: Option<String>,
    /// All that the checker is told beside the files, so that tests which agree in both get the same verdict.
    pub checker_arguments: Vec<String>,
    pub subtask: Option<String>,
}

/// Gives the statement and the programs to export in a format, without the tests. The map holds each solver's verdicts,
/// by name.
pub type Packer = Arc<dyn Fn(&Format, &BTreeMap<String, SolutionVerdicts>) -> Result<Package> + Send + Sync>;

impl Problem {
    /// Makes a problem with only the parts that are required.
    pub fn new(recipe: &str, conditions: Conditions, inputs: Arc<dyn Inputs>, answers: Arc<dyn Answers>) -> Self {
        Self {
            unusable_validator: None,
            label: label_of(recipe),
            recipe: recipe.to_owned(),
            identity: Arc::new(|| None),
            budgets: Budgets::default(),
            cache: Cache::default(),
            with_time_limit: None,
            drops_disputed_inputs: false,
            origin: None,
            summary: "a problem of your own".to_owned(),
            conditions,
            largest_input: files::MAX_TEST_BYTES,
            inputs,
            answers,
            interactor: None,
            families: None,
            designs: None,
            shrinker: None,
            features: None,
            solvers: Vec::new(),
            mutants: Vec::new,
            mutation_source: None,
            subtasks: Vec::new(),
            grading: None,
            grader: None,
            missing_tests: None,
            plan: None,
            public_set: None,
            given_tests: BTreeMap::new(),
            test_folders: Vec::new(),
            test_files: Vec::new(),
            program_files: Vec::new(),
            folder: None,
            package: None,
            unsettled_statement: None,
            notes: Notes::default(),
        }
    }

    /// Applies the user's flags. It suits only a problem with no programs of its own, since those hold copies of the
    /// conditions.
    pub fn with_settings(self, Settings { options, budgets, .. }: &Settings) -> Self {
        Self { conditions: self.conditions.with_options(options), budgets: *budgets, ..self }
    }

    /// Fixes a time limit that had yet to be derived. A problem that has one already keeps it.
    pub fn or_time_limit(&self, time: Duration) -> Self {
        self.with_time_limit.as_ref().map_or_else(|| self.clone(), |make| make(time))
    }

    /// Drafts a spec, if nothing else would make new cases.
    pub fn draft_if_needed(&self, time: Duration) -> Result<()> {
        self.families.iter().try_for_each(|families| families.draft_if_needed(time))
    }

    /// Reads a stored test back as a case and its answer.
    pub fn load(&self, test: &TestCase) -> Result<(Case, Output)> {
        Ok((self.inputs.restore(test)?, Output::Bytes(test.answer.bytes()?.into_owned())))
    }

    /// Whether a name in a plan or a lock means this problem. Older files hold a recipe in place of the label.
    pub fn is_called(&self, name: &str) -> bool {
        name == self.label || label_of(name) == self.label
    }

    pub fn families(&self) -> Vec<FamilyInfo> {
        self.families.iter().flat_map(|families| families.list()).collect()
    }

    pub fn makes_cases(&self) -> bool {
        self.families().iter().any(|family| !family.is_fixed)
    }

    pub fn stream(&self, selection: &Selection) -> Result<Box<dyn Stream + '_>> {
        self.families.as_ref().ok_or_else(|| self.lacks("a way to make cases"))?.stream(selection)
    }

    pub fn spec_inputs(&self, subtask: Option<&str>) -> Result<Option<Box<dyn SpecInputs + '_>>> {
        self.families.as_ref().map_or(Ok(None), |families| families.spec_inputs(subtask))
    }

    /// Gives the name of each subtask, or one `None` for a problem that has no subtasks.
    pub fn subtask_names(&self) -> impl Iterator<Item = Option<&str>> {
        self.subtasks.iter().map(|subtask| Some(&*subtask.name)).pad_using(1, |_| None)
    }

    /// Gives the problem's spec, and that of each subtask.
    pub fn specs(&self) -> impl Iterator<Item = &InputSpec> {
        [None].into_iter().chain(self.subtask_names()).filter_map(|subtask| self.inputs.spec(subtask))
    }

    /// Gives the problem with designs that keep to the rules of a subtask.
    pub fn with_designs_of(&self, subtask: Option<&str>) -> Self {
        let designs = self.families.as_ref().zip(subtask).and_then(|(families, name)| families.designs_of(name));
        Self { designs: designs.or(self.designs.clone()), ..self.clone() }
    }

    /// Gives the samples with their answers.
    pub fn samples(&self) -> Result<Vec<(Case, Output)>> {
        if self.families().iter().all(|family| family.name != SAMPLE_FAMILY) {
            return Ok(Vec::new());
        }
        let stream = self.stream(&Selection { family: Some(SAMPLE_FAMILY.to_owned()), ..Selection::default() })?;
        let cases = (0..stream.end().unwrap_or(0)).filter_map(|index| stream.case(index).transpose());
        cases.map(|case| case.and_then(|case| Ok((case.clone(), self.answers.answer(&case)?)))).collect()
    }

    pub fn case(&self, id: &CaseId) -> Result<Case> {
        self.families.as_ref().ok_or_else(|| self.lacks("a way to make cases"))?.case(id)
    }

    pub fn read_case(&self, path: &Path) -> Result<Case> {
        self.inputs.read(&path.display().to_string(), &files::read_up_to(self.largest_input, path)?)
    }

    /// Finds one of `given_tests` by its name or by its input's name in messages, which need not be a file on disk.
    pub fn given_case(&self, name: &str) -> Result<Option<Case>> {
        let found = self.given_tests.iter().find(|(test, given)| *test == name || given.input == name);
        let Some((name, given)) = found else { return Ok(None) };
        let stream = self.stream(&Selection::default())?;
        let index = (0..self.given_tests.len() as u64).find(|&index| stream.test_name(index).as_ref() == Some(name));
        let case = index.map(|index| stream.case(index)).transpose()?.flatten();
        case.map(|case| self.inputs.read(&given.input, &case.text())).transpose()
    }

    /// Gives the folders that a new test belongs in: each whose validators accept it. Of groups that the validators
    /// cannot tell apart, only the last is taken, since the others may be meant for smaller inputs.
    pub fn folders_for(&self, case: &Case) -> Result<Vec<&TestFolder>> {
        let mut folders = Vec::new();
        for folder in self.test_folders.iter().rev().unique_by(|folder| &folder.arguments.validators) {
            if self.test_folders.len() == 1 || self.inputs.is_valid_with(&folder.arguments, case)? {
                folders.push(folder);
            }
        }
        Ok(folders)
    }

    pub fn situations(&self) -> Vec<&'static str> {
        self.features.iter().flat_map(|features| features.situations()).collect()
    }

    pub fn situations_of(&self, case: &Case) -> Vec<&'static str> {
        self.features.iter().flat_map(|features| features.situations_of(case)).collect()
    }

    pub fn solver(&self, name: &str) -> Result<&SolverEntry> {
        let names = self.solvers.iter().map(|entry| entry.name.as_str());
        let found = self.solvers.iter().find(|entry| entry.name == name);
        found.ok_or_else(|| Error::unknown(&format!("{} solver", self.label), name, names))
    }

    pub fn has_secret_tests(&self) -> bool {
        self.given_tests.keys().any(|name| !name.starts_with(SAMPLE_FAMILY))
    }

    /// Fails if a package lacks some of its tests, since neither a pass nor a score would then be its judge's.
    pub fn require_all_tests(&self) -> Result<()> {
        self.missing_tests.as_ref().map_or(Ok(()), |cause| Err(usage!("{cause}")))
    }

    pub fn has_reference(&self) -> bool {
        self.solvers.iter().any(|entry| entry.role == Role::Reference)
    }

    /// The solvers that the judge data must reject.
    pub fn known_wrong(&self) -> impl Iterator<Item = &SolverEntry> {
        let is_wrong = |entry: &&SolverEntry| entry.expectation.as_ref().is_none_or(ExpectedVerdict::must_fail);
        self.solvers.iter().filter(|entry| entry.role == Role::Faulty).filter(is_wrong)
    }

    /// Starts the result of a solution, which has no verdict until a case is judged.
    pub fn result(&self, solution: &str, origin: Origin) -> SolutionResult {
        let limits = self.conditions.limits().into();
        SolutionResult {
            problem: self.recipe.clone(),
            problem_label: Some(self.label.clone()).filter(|label| *label != self.recipe),
            problem_origin: self.origin.clone().map(|origin| ProblemOrigin { limits, ..origin }),
            solution: solution.to_owned(),
            origin,
            ..SolutionResult::default()
        }
    }

    pub fn lacks(&self, part: &str) -> Error {
        usage!("{} lacks {part}", self.label)
    }
}

/// This starts the last part of a recipe, if the problem takes anything from a statement.
pub const STATEMENT_KEY: &str = "statement=";

/// The name of the folder or file that a recipe starts with.
pub fn label_of(recipe: &str) -> String {
    let start = if Path::new(recipe).exists() { recipe } else { recipe.split(',').next().unwrap_or_default() };
    let start = ["generator=", "tests=", STATEMENT_KEY].iter().find_map(|key| start.strip_prefix(key)).unwrap_or(start);
    // A file of the cph editor extension is named after the program and a hash, which says nothing of the problem.
    if files::has_extension(Path::new(start), "prob") {
        return "cph".to_owned();
    }
    let path = Path::new(start).canonicalize().unwrap_or_else(|_| start.replace("%2C", ",").into());
    files::name_of(&if files::has_extension(&path, "zip") { path.with_extension("") } else { path })
}

/// Notes for the user about the problem's own programs. All clones share one list.
#[derive(Clone, Default)]
pub struct Notes(Arc<Mutex<Vec<String>>>);

impl Notes {
    /// Adds a note, unless it is there already.
    pub fn add(&self, note: String) {
        let mut notes = self.0.lock().expect("no thread panics under the lock");
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn extend(&self, notes: impl IntoIterator<Item = String>) {
        for note in notes {
            self.add(note);
        }
    }

    pub fn all(&self) -> Vec<String> {
        self.0.lock().expect("no thread panics under the lock").clone()
    }
}
