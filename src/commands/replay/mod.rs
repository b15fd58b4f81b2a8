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
use crate::model::{Case, CaseId, Effort, Failure, Origin, Report, Repro, Result, Selection, SolutionResult, Verdict};
use crate::problem::{Problem, Settings};
use crate::report::{SOURCE_COPY, Saved};
use crate::runner::{Options, Table};
use crate::support::interrupt;
use crate::support::text::{counted, shell_command};
use problem::Reopened;

/// A failure that was flaky counts as gone only after this many passes.
const FLAKY_RUNS: u32 = 60;

pub struct ReplayRequest {
    /// A program or a solver, in place of the one that failed.
    pub source: Option<PathBuf>,
    pub solver: Option<String>,
    /// Where the problem is now.
    pub problem: Option<String>,
    pub interactor: Option<PathBuf>,
    pub report_paths: ReportPaths,
    pub settings: Settings,
}

impl ReplayRequest {
    /// `None` if no solution is named.
    pub fn replay_case(&self, problem: &Problem, id: &CaseId, case: Case) -> Result<Option<Finished>> {
        if self.source.is_none() && self.solver.is_none() && self.settings.options.commands.is_empty() {
            return Ok(None);
        }
        let problem = &time_limit::resolve(problem)?;
        let Some(submission) = self.substitute(problem)? else { return Ok(None) };
        let mut recorder = self.begin(Some(id.seed), None)?;
        let label = |failure: &mut Failure| (failure.case_id, failure.index) = (Some(id.to_string()), Some(id.index));
        recorder.examine(&submission, |recorder, subject| rerun(recorder, subject, case.unchecked_if(true), 1, label));
        Ok(Some(recorder.finish()))
    }

    pub fn replay_saved(&self, path: &Path) -> Result<Finished> {
        let saved = Saved::open(path)?;
        let mut recorder = self.begin(saved.report.as_ref().and_then(|report| report.seed), Some(&saved.folder))?;
        let results = saved.report.iter().flat_map(|report| &report.results);
        let unbuilt: Vec<&SolutionResult> =
            results.clone().filter(|result| result.verdict == Verdict::CompileError).collect();
        let unrun = results.filter(|result| result.verdict == Verdict::Skipped).count() as u64;
        let notes = [
            (saved.repros.is_empty() && unbuilt.is_empty(), "this report holds no failure to replay".to_owned()),
            (unrun > 0, format!("{} in this report never ran, and did not run now", counted(unrun, "solution"))),
            (
                saved.report.as_ref().is_some_and(|report| report.partial),
                "the run that made this report stopped early".to_owned(),
            ),
        ];
        recorder.report.notes.extend(notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)));
        let mut groups = saved.repros.chunk_by(|a, b| (&a.problem, &a.solution) == (&b.problem, &b.solution));
        let outcome = groups.try_for_each(|repros| replay_solution(&mut recorder, self, &saved.folder, repros));
        let outcome = outcome.and_then(|()| {
            unbuilt.into_iter().try_for_each(|result| rebuild(&mut recorder, self, &saved.folder, result))
        });
        recorder.error = recorder.error.or(outcome.err());
        Ok(recorder.finish())
    }

    /// Saves a report only where the user names a folder for one.
    fn begin(&self, seed: Option<u64>, folder: Option<&Path>) -> Result<Recorder> {
        match (Report::new("replay", seed), &self.report_paths.out) {
            (report, Some(_)) => Recorder::begin(report, &self.report_paths),
            (report, None) => Recorder::unsaved(report, &self.report_paths, folder),
        }
    }

    /// The user's flags, over those that the solution ran with. Every run gets a new process.
    pub fn settings_for(&self, origin: &Origin) -> Settings {
        let mut options = Options { cold: true, ..self.settings.options.clone() };
        if let Origin::Source { settings, .. } | Origin::Command { settings } = origin {
            options = options.over(settings);
        }
        Settings { options, ..self.settings }
    }

    fn substitute<'a>(&self, problem: &'a Problem) -> Result<Option<BuiltSubmission<'a>>> {
        Submissions::find(self.source.as_slice(), &problem.conditions.options)?
            .build_one(problem, self.solver.as_deref())
    }

    /// `repro_folder` holds a copy of the source, if the solution had a failure to save.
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
            // A report may come from anyone, and a command runs unconfined.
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
                let submissions = Submissions { named: vec![named], students: Vec::new() };
                let mut submission = BuiltSubmission::build(problem, &submissions.named[0])?;
                let is_gone = "is not here, so the copy saved with the failure ran; name a program to run another";
                if current.is_none() && submission.solver.is_none() {
                    // A copy lacks its local headers, so its compile error is no verdict.
                    let message = "it is not here, and no saved copy of it builds; name the program after the report";
                    (submission.result.verdict, submission.result.message) =
                        (Verdict::Skipped, Some(message.to_owned()));
                } else if current.is_none() {
                    submission.result.notes.push(is_gone.to_owned());
                }
                submission.result.notes.extend(submissions.notes(problem));
                Ok(submission)
            }
        }
    }
}

/// A compile error has no input, so a program that now builds gets the problem's first case.
fn rebuild(recorder: &mut Recorder, request: &ReplayRequest, folder: &Path, earlier: &SolutionResult) -> Result<()> {
    let problem =
        time_limit::resolve(&request.open(&earlier.problem, earlier.problem_origin.as_ref(), &earlier.origin)?)?;
    let submission = request.submission(&problem, &earlier.solution, &earlier.origin, folder)?;
    recorder.examine(&submission, |recorder, subject| {
        recorder.result().notes.push("builds now, and was run on one case; `stress` or `judge` tries more".to_owned());
        problem
            .stream(&Selection { effort: Effort::Counted, ..Selection::default() })?
            .case(0)?
            .map_or(Ok(()), |case| rerun(recorder, subject, case, 1, |_| {}))
    });
    interrupt::check()
}

/// `repros` share their problem and their solution.
fn replay_solution(recorder: &mut Recorder, request: &ReplayRequest, folder: &Path, repros: &[Repro]) -> Result<()> {
    let Reopened { problem, cases, notes } = problem::of_repros(request, folder, repros)?;
    let mut submission = request.submission(
        &problem,
        &repros[0].solution,
        &repros[0].origin,
        &folder.join(repros[0].failure.folder()),
    )?;
    submission.result.notes.extend(notes);
    recorder.examine(&submission, |recorder, subject| {
        for (Repro { failure: earlier, .. }, case) in repros.iter().zip(cases) {
            rerun(
                recorder,
                subject,
                case.unchecked_if(earlier.unchecked),
                if earlier.flaky { FLAKY_RUNS } else { 1 },
                |failure| {
                    (failure.case_id, failure.index) = (earlier.case_id.clone(), earlier.index);
                    failure.shape = earlier.shape.clone();
                    failure.input =
                        if request.report_paths.out.is_none() { earlier.input.clone() } else { String::new() };
                },
            )?;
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

/// Runs a case until it fails, at most `runs` times.
fn rerun(
    recorder: &mut Recorder,
    subject: Subject<'_>,
    case: Case,
    runs: u32,
    label: impl Fn(&mut Failure),
) -> Result<()> {
    interrupt::check()?;
    let began = Instant::now();
    let mut trial = if case.is_unchecked() { subject.trial_of_any_size(case)? } else { subject.trial(case)? };
    for _ in 1..runs {
        if trial.fault.is_none() && trial.dispute.is_none() {
            trial = subject.trial(trial.case)?;
        }
    }
    let trial = trial.undisputed()?;
    recorder.result().cases += 1;
    recorder.result().unchecked_cases += u64::from(trial.case.is_unchecked());
    recorder.result().seconds += began.elapsed().as_secs_f64();
    if let Some(fault) = &trial.fault {
        let mut finding = finding(subject, &trial, fault);
        label(&mut finding.failure);
        recorder.record(&mut finding);
    }
    Ok(())
}
