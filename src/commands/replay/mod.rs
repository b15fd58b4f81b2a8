//! Runs saved failures again.

mod problem;

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::recorder::Recorder;
use super::sources::ProgramArgument;
use super::{BuiltSubmission, Finished, ReportPaths, Submissions, time_limit};
use crate::findings::finding;
use crate::judging::Subject;
use crate::load::saved;
use crate::model::{
    Case, CaseId, Effort, Error, Failure, Mode, Origin, Report, Repro, Result, Selection, SolutionResult, Verdict,
};
use crate::problem::{Problem, Settings, is_named_like_a_source};
use crate::report::{SOURCE_COPY, Saved};
use crate::runner::{Options, Table};
use crate::search::with_check;
use crate::support::progress::status;
use crate::support::text::{counted, printable, shell_command};
use crate::support::{files, interrupt};
use problem::Reopened;

/// A failure that was flaky counts as gone only after this many passes.
const FLAKY_RUNS: u32 = 60;

pub struct ReplayRequest {
    /// A program to run instead of the one that failed. `solver` names one of the problem's solvers for the same
    /// purpose.
    pub source: Option<PathBuf>,
    pub solver: Option<String>,
    /// The problem's current location, if it has moved.
    pub problem: Option<String>,
    pub interactor: Option<PathBuf>,
    pub report_paths: ReportPaths,
    pub settings: Settings,
}

pub enum Replayed {
    Report(Box<Finished>),
    /// The user gave a case id and no solution, so the case is only to be printed.
    Case(Box<Problem>, CaseId, Case),
}

impl ReplayRequest {
    /// Replays `target`, which is a saved report, a case id, or a program to run on the last failure.
    pub fn run(mut self, mut target: Option<String>) -> Result<Replayed> {
        if self.source.is_none() {
            let is_source = |path: &Path| is_named_like_a_source(path) && !Saved::is_in(files::parent_of(path));
            self.source = target.take_if(|word| is_source(Path::new(word))).map(PathBuf::from);
        }
        let Some(target) = target else {
            let latest = Saved::latest(self.source.as_deref())?;
            status(&format!("replaying {}", printable(&latest.to_string_lossy())));
            return self.replay_saved(&latest);
        };
        let path = Path::new(&target);
        match target.parse::<CaseId>() {
            Ok(id) if !path.exists() => self.replay_case(id),
            Err(message) if !path.exists() && target.matches(':').count() > 1 => Err(Error::Usage(message)),
            _ => self.replay_saved(path),
        }
    }

    fn replay_case(&self, id: CaseId) -> Result<Replayed> {
        let problem = self.open(&id.problem, None, &Origin::Solver)?;
        let case = problem.case(&id)?;
        let runs = self.source.is_some() || self.solver.is_some() || !self.settings.options.commands.is_empty();
        if runs && let Some(submission) = self.substitute(&time_limit::resolve(&problem)?)? {
            let mut recorder = self.begin(Some(id.seed), None)?;
            let label = |it: &mut Failure| (it.case_id, it.index) = (Some(id.to_string()), Some(id.index));
            let case = case.unchecked_if(true);
            recorder.examine(&submission, |recorder, subject| rerun(recorder, subject, case, None, label));
            return Ok(Replayed::Report(recorder.finish().into()));
        }
        Ok(Replayed::Case(problem.into(), id, case))
    }

    fn replay_saved(&self, path: &Path) -> Result<Replayed> {
        let saved = Saved::open(path)?;
        let mut recorder = self.begin(saved.report.as_ref().and_then(|report| report.seed), Some(&saved.folder))?;
        let results = saved.report.iter().flat_map(|report| &report.results);
        let unbuilt: Vec<&SolutionResult> =
            results.clone().filter(|result| result.verdict == Verdict::CompileError).collect();
        let unrun = results.filter(|result| result.verdict == Verdict::Skipped).count() as u64;
        let notes = &mut recorder.report.notes;
        if saved.repros.is_empty() && unbuilt.is_empty() {
            notes.push("this report holds no failure to replay".to_owned());
        }
        if unrun > 0 {
            notes.push(format!("{} in this report never ran, and did not run now", counted(unrun, "solution")));
        }
        if saved.report.as_ref().is_some_and(|report| report.partial) {
            notes.push("the run that made this report stopped early".to_owned());
        }
        let mut groups = saved.repros.chunk_by(|a, b| (&a.problem, &a.solution) == (&b.problem, &b.solution));
        let outcome = groups.try_for_each(|repros| replay_solution(&mut recorder, self, &saved.folder, repros));
        let outcome = outcome.and_then(|()| {
            unbuilt.into_iter().try_for_each(|result| rebuild(&mut recorder, self, &saved.folder, result))
        });
        recorder.error = recorder.error.or(outcome.err());
        Ok(Replayed::Report(recorder.finish().into()))
    }

    /// Starts the record of a replay. A report is saved only if `--out` names a folder for it.
    fn begin(&self, seed: Option<u64>, folder: Option<&Path>) -> Result<Recorder> {
        match (Report::new("replay", seed), &self.report_paths.out) {
            (report, Some(_)) => Recorder::begin(report, &self.report_paths),
            (report, None) => Recorder::unsaved(report, &self.report_paths, folder),
        }
    }

    /// Lays the user's flags over the settings that the solution first ran with. Every run gets a new process.
    pub fn settings_for(&self, origin: &Origin) -> Settings {
        let mut options = Options { cold: true, ..self.settings.options.clone() };
        if let Origin::Source { settings, .. } | Origin::Command { settings } = origin {
            options = options.over(settings);
        }
        Settings { options, ..self.settings.clone() }
    }

    fn substitute<'a>(&self, problem: &'a Problem) -> Result<Option<BuiltSubmission<'a>>> {
        Submissions::find(self.source.as_slice(), &problem.conditions.options)?
            .build_one(problem, self.solver.as_deref())
    }

    /// Builds the solution to replay. If its source is gone, the copy in `repro_folder` is used.
    fn submission<'a>(
        &self,
        problem: &'a Problem,
        solution: &str,
        origin: &Origin,
        repro_folder: &Path,
    ) -> Result<BuiltSubmission<'a>> {
        if let Some(substitute) = self.substitute(problem)? {
            return Ok(substitute);
        }
        match origin {
            Origin::Solver if problem.solvers.is_empty() => {
                Err(saved::is_needed(&problem.recipe, &format!("running {solution}")))
            }
            Origin::Solver => BuiltSubmission::named(problem, solution),
            // A saved command is never run by itself, since a report may come from anyone and a command is not
            // confined.
            Origin::Command { .. } => {
                let mut result = problem.result(solution, origin.clone());
                let flag = shell_command(["--cmd", solution]);
                result.message = Some(format!("a saved command runs only if you give it again: add {flag}"));
                Ok(BuiltSubmission { problem, result, solver: None })
            }
            Origin::Source { path, language, .. } => {
                let copy = repro_folder.join(SOURCE_COPY).join(path.file_name().unwrap_or_default());
                let current = [path, Path::new(solution)].into_iter().find(|path| path.exists());
                let language = Some(Table::get()?.named(self.settings.options.language.as_ref().unwrap_or(language))?);
                let named = ProgramArgument::saved(solution, current.unwrap_or(&copy), language)?;
                let submissions = Submissions { named: vec![named], students: Vec::new(), shows_secret_tests: false };
                let mut submission = BuiltSubmission::build(problem, &submissions.named[0])?;
                let is_gone = "is not here, so the copy saved with the failure ran; name a program to run another";
                if current.is_none() && submission.solver.is_none() {
                    // The saved copy lacks its local headers, so its failure to compile says nothing about the program.
                    let message = "it is not here, and no saved copy of it builds; name the program after the report";
                    submission.result.verdict = Verdict::Skipped;
                    submission.result.message = Some(message.to_owned());
                } else if current.is_none() {
                    submission.result.notes.push(is_gone.to_owned());
                }
                submission.result.notes.extend(submissions.notes(problem));
                Ok(submission)
            }
        }
    }
}

/// Builds a program that failed to compile in the saved run. There is no saved input, so it is run on the problem's
/// first case.
fn rebuild(recorder: &mut Recorder, request: &ReplayRequest, folder: &Path, earlier: &SolutionResult) -> Result<()> {
    let problem =
        time_limit::resolve(&request.open(&earlier.problem, earlier.problem_origin.as_ref(), &earlier.origin)?)?;
    let submission = request.submission(&problem, &earlier.solution, &earlier.origin, folder)?;
    recorder.examine(&submission, |recorder, subject| {
        recorder.result().notes.push("builds now, and was run on one case; `stress` or `judge` tries more".to_owned());
        let stream = problem.stream(&Selection { effort: Effort::Counted, ..Selection::default() })?;
        stream.case(0)?.map_or(Ok(()), |case| rerun(recorder, subject, case, None, |_| {}))
    });
    interrupt::check()
}

/// Replays `repros`, which must all belong to the same problem and solution.
fn replay_solution(recorder: &mut Recorder, request: &ReplayRequest, folder: &Path, repros: &[Repro]) -> Result<()> {
    let Reopened { problem, cases, notes } = problem::of_repros(request, folder, repros)?;
    let Repro { solution, origin, failure, .. } = &repros[0];
    let mut submission = request.submission(&problem, solution, origin, &folder.join(failure.folder()))?;
    submission.result.notes.extend(notes);
    recorder.examine(&submission, |recorder, subject| {
        for (Repro { failure: earlier, .. }, case) in repros.iter().zip(cases) {
            let label = |failure: &mut Failure| {
                (failure.case_id, failure.index) = (earlier.case_id.clone(), earlier.index);
                failure.shape = earlier.shape.clone();
                failure.input = if request.report_paths.out.is_none() { earlier.input.clone() } else { String::new() };
            };

            rerun(recorder, subject, case.unchecked_if(earlier.unchecked), Some(earlier), label)?;
        }
        let result = recorder.result();
        result.notes.push(match (counted(result.cases, "saved input"), result.failures.len()) {
            (inputs, 0) => format!("now passes {inputs}"),
            (inputs, failing) => format!("still fails {failing} of {inputs}"),
        });
        Ok(())
    });
    interrupt::check()
}

/// Runs a case in the way that the `earlier` failure on it needs: many times if it was flaky, and under its check.
fn rerun(
    recorder: &mut Recorder,
    subject: Subject<'_>,
    case: Case,
    earlier: Option<&Failure>,
    label: impl Fn(&mut Failure),
) -> Result<()> {
    interrupt::check()?;
    let began = Instant::now();
    let mut trial = if case.is_unchecked() { subject.trial_of_any_size(case)? } else { subject.trial(case)? };
    for _ in 1..if earlier.is_some_and(|failure| failure.flaky) { FLAKY_RUNS } else { 1 } {
        if trial.fault.is_none() && trial.dispute.is_none() {
            trial = subject.trial(trial.case)?;
        }
    }
    let trial = trial.undisputed()?;
    recorder.result().cases += 1;
    recorder.result().unchecked_cases += u64::from(trial.case.is_unchecked());
    recorder.result().seconds += began.elapsed().as_secs_f64();
    let mut found = trial.fault.as_ref().map(|fault| finding(subject, &trial, fault));
    if let Some(check) = earlier.and_then(|failure| failure.check).filter(|_| found.is_none()) {
        let again = with_check(subject, check, |checked| {
            let trial = checked.unchecked_trial(trial.case.clone(), Mode::Cold)?;
            Ok(trial.fault.as_ref().map(|fault| finding(checked, &trial, fault)))
        })?;
        found = again.flatten();
        found.iter_mut().for_each(|finding| finding.failure.check = Some(check));
    }
    if let Some(mut finding) = found {
        label(&mut finding.failure);
        recorder.record(&mut finding);
    }
    Ok(())
}
