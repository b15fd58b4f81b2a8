//! The record of a run. It is stored as JSON, so a field may be added but never changed.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::score::misses;
use super::{
    Audit, Compared, Comparison, Difference, Drawing, Effort, Grade, Output, Resources, Selection, Shard, Sketch,
    SubtaskResult, TestResult, Verdict,
};

/// The version of `report.json`, `repro.json` and all `--json` output.
pub const SCHEMA: u32 = 1;

/// The most faults that a search records for one solution. Further ones are only counted.
pub const MAX_FAULTS: usize = 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub schema: u32,
    pub tool_version: String,
    pub command: String,
    pub seed: Option<u64>,
    /// Whether the run was stopped, or is still going.
    pub partial: bool,
    /// Why the tool could not finish its job.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<SearchSettings>,
    /// How many shards `merge` joined into this report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub merged_shards: Option<u64>,
    pub results: Vec<SolutionResult>,
    /// Who handed in what. It is filled only if the programs came from a folder, or a spreadsheet was asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub students: Vec<Student>,
    /// Whether the students' pages may show secret tests.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shows_secret_tests: bool,
    /// What `audit` found out about the tests.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audit: Option<Audit>,
    /// Notes on the whole run, such as a protection that this machine lacks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Report {
    pub fn new(command: &str, seed: Option<u64>) -> Self {
        let (tool_version, command) = (env!("CARGO_PKG_VERSION").to_owned(), command.to_owned());
        Self { schema: SCHEMA, tool_version, command, seed, partial: true, ..Self::default() }
    }
}

/// What one person handed in: a file, a folder or a zip.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Student {
    pub name: String,
    /// The id that the name of a download from Moodle or Canvas gives them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub site: Option<Site>,
    /// The name in the download by which the site takes feedback back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub downloaded_as: Option<String>,
    pub path: String,
    /// The student's programs, each named as in the `solution` field of a result.
    pub solutions: Vec<String>,
    /// Why there is nothing to run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

/// The site of a course, from which a class was downloaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Site {
    Moodle,
    Canvas,
}

/// What a search was asked to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchSettings {
    pub cases: Option<u64>,
    pub seconds: Option<f64>,
    pub family: Option<String>,
    pub max_size: Option<usize>,
    pub shard: Shard,
    pub keep_going: bool,
    pub exhaustive: Option<String>,
    pub shrink_budget: Option<u64>,
    #[serde(default)]
    pub corpus: bool,
}

impl SearchSettings {
    pub fn selection(&self, seed: u64, effort: Effort) -> Selection {
        let Self { family, max_size, exhaustive, .. } = self.clone();
        Selection { seed, family, max_size, exhaustive, effort, ..Selection::default() }
    }
}

/// The result of one solution on one problem.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SolutionResult {
    /// The problem's recipe: the text that opens it again when given as `PROBLEM`.
    pub problem: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem_label: Option<String>,
    /// A hash of the problem that a search ran on, so that shards of different problems are not merged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem_sha256: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem_origin: Option<ProblemOrigin>,
    pub solution: String,
    pub origin: Origin,
    /// In an audit, the verdict that the package expects of this submission, such as `wrong_answer`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub filed_under: Option<String>,
    /// A hash of the source that a search ran, so that shards of different programs are not merged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_sha256: Option<String>,
    pub verdict: Verdict,
    /// How many cases were judged, not counting the runs for shrinking.
    pub cases: u64,
    /// How many of the cases came from the corpus of earlier failures.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub corpus_cases: u64,
    /// How many of the cases had no answer, and were run for the limits alone.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unchecked_cases: u64,
    /// What a program's pass rests on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compared: Option<Compared>,
    /// How many of the cases were made by exploring, and so lie outside the stream.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub explored_cases: u64,
    /// How many runs the search for a slow input made. They are not counted in `cases`.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub climb_runs: u64,
    pub seconds: f64,
    /// The time ran out after so few cases that a pass says little.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hardly_tried: bool,
    /// An error or a signal cut the work short, so there is no score.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unfinished: bool,
    pub failures: Vec<Failure>,
    /// How many cases failed in further ways once `MAX_FAULTS` failures had been listed.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unlisted_failures: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
    /// The limits that a program ran under, with its language's allowance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limits: Option<Resources>,
    /// A program's slowest case, as timed in a new process.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slowest: Option<TestResult>,
    /// The verdict on each test, from `judge` and `audit`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<TestResult>,
    /// The points that `judge` awards in each subtask.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subtasks: Vec<SubtaskResult>,
    /// The verdict and the score by the rules of a Kattis package, if its own tests were run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grade: Option<Grade>,
    /// Why no case gave a verdict: the compiler's words, what to install, or a checker's failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The input on which one of the problem's own programs failed, relative to the report's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub broken_input: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// The name and the text of each of a student's files, for their page. It is not stored.
    #[serde(skip)]
    pub code: Vec<(String, String)>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl SolutionResult {
    /// What reports call the problem. Older records have no label.
    pub fn label(&self) -> &str {
        self.problem_label.as_ref().unwrap_or(&self.problem)
    }

    /// Whether the program could not be built or run. An audit counts it as neither rejected nor surviving.
    pub fn did_not_run(&self) -> bool {
        matches!(self.verdict, Verdict::CompileError | Verdict::Skipped) && self.message.is_some()
    }

    /// Gives the points that were earned and the best that there are, if the problem has points.
    pub fn points(&self) -> Option<(f64, Option<f64>)> {
        match self.grade {
            Some(grade) => Some((grade.score?, grade.best)),
            None => SubtaskResult::total(&self.subtasks),
        }
    }

    /// Whether the solution fails, or passes with less than the best score.
    pub fn has_failed(&self) -> bool {
        let has_scores = self.tests.iter().any(|test| test.score.is_some()) || self.grade.is_some();
        self.verdict.is_failure() || has_scores && self.points().is_some_and(|(earned, best)| misses(earned, best))
    }

    /// Derives the verdict: the first failure's, or else a pass, if anything was judged.
    pub fn conclude(&mut self) {
        let has_only_samples =
            self.compared.as_ref().map_or(self.unchecked_cases >= self.cases, Compared::has_only_samples);
        match self.failures.first() {
            Some(failure) => self.verdict = failure.verdict,
            None if self.cases == 0 || self.message.is_some() => {}
            None if self.unchecked_cases > 0 && has_only_samples => self.verdict = Verdict::Unchecked,
            None => self.verdict = Verdict::Accepted,
        }
    }
}

/// Where a user's own problem was, and enough of it to replay a failure once it is gone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProblemOrigin {
    /// The problem's recipe with absolute paths, on the machine that made the report.
    pub location: String,
    /// The problem's limits, before any allowance for a slow language.
    pub limits: Resources,
    /// Whether the limits are the same for every language.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub exact_limits: bool,
    /// Whether outputs can be judged by plain comparison, with no checker and no tolerance.
    pub has_one_answer: bool,
    #[serde(default)]
    pub compare: Comparison,
}

/// The kind of thing that a result's `solution` names, and all else that is needed to run it again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Origin {
    /// One of the problem's own solvers.
    #[default]
    Solver,
    Source {
        /// The absolute path on the machine that made the report.
        path: PathBuf,
        language: String,
        #[serde(flatten)]
        settings: RunSettings,
    },
    /// `solution` is the command line.
    Command {
        #[serde(flatten)]
        settings: RunSettings,
    },
}

/// The user's choices that can change a program's verdict.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunSettings {
    pub time_limit_seconds: Option<f64>,
    pub memory_limit_bytes: Option<u64>,
    pub sanitize: bool,
    /// File names under which the program finds its input, in addition to standard input.
    pub input_files: Vec<String>,
    /// A file that is read as the program's output, if the program creates it.
    pub output_file: Option<String>,
    /// Whether the judge reads that file alone, so that standard output never counts.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub needs_output_file: bool,
    pub include: Vec<PathBuf>,
}

/// Which cases of the stream a search judged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub mix_version: u32,
    /// Every index of the shard below this one was judged.
    pub end_index: u64,
    pub families: BTreeMap<String, u64>,
    /// How many cases showed each situation, among `situation_sample` cases from the start of the stream.
    pub situations: BTreeMap<String, u64>,
    pub situation_sample: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub verdict: Verdict,
    pub cause: String,
    /// The path of the shrunk input, relative to the report's folder.
    pub input: String,
    /// There was no answer to the input, so `expected` is empty.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unchecked: bool,
    /// The check that fails on the input, if an ordinary run of the program does not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
    /// It was found by exploring, so it has no index and no id.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub explored: bool,
    /// The input is a test that students must not see, or gives most of one away.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub secret: bool,
    pub expected: String,
    pub actual: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difference: Option<Difference>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// The first and last lines of a dialogue with an interactor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialogue: Option<String>,
    pub size: String,
    pub original_size: String,
    pub minimality: Minimality,
    /// Whether a signal, such as Ctrl-C, cut shrinking short.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    /// Whether the program passes this input on some runs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flaky: bool,
    pub shrink_calls: u64,
    /// The id of the original input, if it was generated. `index` is its position in the stream, which an input from
    /// the search for a slow input does not have.
    pub case_id: Option<String>,
    pub index: Option<u64>,
    /// How many of the cases judged failed in this way.
    pub occurrences: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drawing: Option<Drawing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sketch: Option<Sketch>,
    /// A one-line description of a large input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shape: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub growth: Option<Growth>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Failure {
    /// The repro's folder, relative to the report's.
    pub fn folder(&self) -> &str {
        self.input.rsplit_once('/').map_or(".", |(folder, _)| folder)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Minimality {
    SmallestSize,
    LocallyMinimal,
    CutShort,
    Unedited,
    #[default]
    NotShrunk,
}

impl Minimality {
    pub fn describe(self) -> &'static str {
        match self {
            Self::SmallestSize => "the smallest possible size",
            Self::LocallyMinimal => "locally minimal",
            Self::CutShort => "cut short by the budget",
            Self::Unedited => "not edited",
            Self::NotShrunk => "not shrunk",
        }
    }
}

/// The contents of `repro.json`, which make a failure's folder usable without its report.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Repro {
    pub schema: u32,
    pub problem: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem_origin: Option<ProblemOrigin>,
    pub solution: String,
    pub origin: Origin,
    pub failure: Failure,
}

impl Repro {
    pub fn of(result: &SolutionResult, failure: &Failure) -> Self {
        let (problem, solution, origin) = (result.problem.clone(), result.solution.clone(), result.origin.clone());
        let (problem_origin, failure) = (result.problem_origin.clone(), failure.clone());
        Self { schema: SCHEMA, problem, problem_origin, solution, origin, failure }
    }
}

/// A failure with its complete inputs and outputs, of which `Failure` holds only excerpts.
#[derive(Clone, Debug)]
pub struct Finding {
    pub failure: Failure,
    pub input: Vec<u8>,
    pub original: Vec<u8>,
    pub expected: Vec<u8>,
    pub actual: Vec<u8>,
    pub dialogue: Option<Vec<u8>>,
}

/// A way to find a bug without a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    /// A build of a C or C++ program that stops at undefined behaviour.
    Sanitizers,
    /// Comparing the answer to a test with the answer to the same test alone.
    Isolation,
}

impl Finding {
    /// Whether the input shows much of the one that it was shrunk from: shrinking stopped early, or kept most of it.
    pub fn gives_away_original(&self) -> bool {
        let original: HashSet<&[u8]> = Output::tokens(&self.original).collect();
        let kept: usize = Output::tokens(&self.input).filter(|token| original.contains(token)).map(<[u8]>::len).sum();
        let is_minimal = matches!(self.failure.minimality, Minimality::SmallestSize | Minimality::LocallyMinimal);
        !is_minimal || 2 * kept > Output::tokens(&self.original).map(<[u8]>::len).sum()
    }
}

/// A program's runs on one design at rising sizes. The last run broke a limit, and may have been stopped early.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Growth {
    /// The name of the count that was raised, such as `n`.
    pub name: String,
    pub points: Vec<GrowthPoint>,
    pub limits: Resources,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GrowthPoint {
    pub size: u64,
    pub usage: Resources,
}
