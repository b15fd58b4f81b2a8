//! Keeps the record of a run, and saves what is found as it comes.

use std::path::{Path, PathBuf};

use super::BuiltSubmission;
use crate::budgets::ShrinkBudget;
use crate::findings::{bare_finding, shrunk_finding};
use crate::judging::{Subject, Trial};
use crate::model::{Culprit, Error, Failure, Fault, Finding, Report, Result, SolutionResult, Verdict};
use crate::problem::Problem;
use crate::report::{ReproFolder, Store, evidence, junit, spreadsheet};
use crate::runner;
use crate::support::files;
use crate::support::progress::status;

/// A failing input that could not be saved is printed instead, up to this many bytes.
const MAX_PRINTED_BYTES: usize = 1 << 20;

/// The paths to which a report and its JUnit and CSV forms are written.
pub struct ReportPaths {
    /// The report's folder. By default it is a new one under `reports/`.
    pub out: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub csv: Option<PathBuf>,
}

impl ReportPaths {
    /// Adds the path of the CSV file. An existing file is refused, since a teacher may have entered marks in it.
    pub fn with_csv(self, csv: Option<PathBuf>) -> Result<Self> {
        if let Some(path) = csv.as_ref().filter(|path| path.symlink_metadata().is_ok()) {
            let advice = "nothing is overwritten, so choose another --csv";
            bail!("{} already exists; {advice}", path.display());
        }
        // A path inside the report's folder is not tested for writing, since that folder must stay empty until it is
        // claimed.
        let is_apart = |path: &&Path| self.out.as_ref().is_none_or(|out| !path.starts_with(out));
        csv.as_deref().filter(is_apart).map(files::require_writable).transpose()?;
        Ok(Self { csv, ..self })
    }
}

pub struct Finished {
    pub report: Report,
    /// The folder that the paths in the report are relative to.
    pub folder: Option<PathBuf>,
    pub is_saved: bool,
    /// The errors that kept the run from doing all of its job.
    pub errors: Vec<Error>,
}

#[derive(Default)]
pub struct Recorder {
    pub report: Report,
    store: Option<Store>,
    pub folder: Option<PathBuf>,
    junit: Option<PathBuf>,
    csv: Option<PathBuf>,
    /// The error that ended the run. Once it is set, no further program is judged.
    pub error: Option<Error>,
    /// The first write that failed. The run goes on, so that its findings can still be printed.
    disk_error: Option<Error>,
    /// The first error that stopped only the program being judged, such as a failure of the checker.
    deferred_error: Option<Error>,
}

impl Recorder {
    /// Claims the report's folder. From here on a signal does not kill the process, so that `finish` can save the
    /// report.
    pub fn begin(report: Report, report_paths: &ReportPaths) -> Result<Self> {
        let mut recorder = Self::unsaved(report, report_paths, None)?;
        match Store::claim(report_paths.out.as_deref(), &recorder.report) {
            Ok(store) => (recorder.folder, recorder.store) = (Some(store.folder().to_owned()), Some(store)),
            Err(error @ Error::Io(_)) => {
                status(&format!("warning: nothing will be saved: {error}"));
                recorder.disk_error = Some(error);
            }
            Err(error) => return Err(error),
        }
        Ok(recorder)
    }

    /// Makes a recorder that saves no report folder. The report's paths point into `folder`, which holds an earlier
    /// run.
    pub fn unsaved(report: Report, report_paths: &ReportPaths, folder: Option<&Path>) -> Result<Self> {
        runner::catch_signals()?;
        let (junit, csv) = (report_paths.junit.clone(), report_paths.csv.clone());
        Ok(Self { report, folder: folder.map(Path::to_owned), junit, csv, ..Self::default() })
    }

    /// Adds a result for the submission, and calls `work` to fill it in. After a fatal error, `work` is no longer
    /// called.
    pub fn examine(
        &mut self,
        submission: &BuiltSubmission<'_>,
        work: impl FnOnce(&mut Self, Subject<'_>) -> Result<()>,
    ) {
        self.report.results.push(submission.result.clone());
        if let Some(subject) = submission.subject().filter(|_| self.error.is_none()) {
            let outcome = work(self, subject).and_then(|()| subject.problem.answers.require_proven());
            self.take_notes(subject.problem);
            outcome.unwrap_or_else(|error| self.blame(error));
        }
    }

    pub fn result(&mut self) -> &mut SolutionResult {
        self.report.results.last_mut().expect("a result has been opened")
    }

    pub fn take_notes(&mut self, problem: &Problem) {
        let mut notes = problem.notes.all();
        notes.retain(|note| !self.report.notes.contains(note));
        self.report.notes.extend(notes);
    }

    /// Explains an error in the current result, and decides whether it ends the whole run.
    fn blame(&mut self, mut error: Error) {
        (self.result().unfinished, self.result().subtasks, self.result().grade) = (true, Vec::new(), None);
        let mut lines = vec![match (&error, error.culprit()) {
            (Error::Interrupted, _) => return self.error = Some(error),
            (Error::Unjudgeable(message), _) => message.clone(),
            (_, Some(Culprit::Jury)) => error.to_string(),
            (_, Some(Culprit::Checker)) => "the checker failed while judging it".into(),
            (_, Some(Culprit::Interactor)) => "the interactor failed while judging it".into(),
            (_, Some(Culprit::ReferenceByChecker)) => {
                "it may have beaten the reference, so the reference may be wrong".into()
            }
            _ => "an error ended the run before it had a verdict".into(),
        }];
        if error.culprit() == Some(Culprit::Answer) {
            self.retract_wrong_answers();
        }
        if let Error::Broken(breakdown) = &mut error
            && let Some((evidence, store)) = breakdown.evidence.take().zip(self.store.as_ref())
        {
            let saved = evidence::save(&evidence, store.folder());
            self.result().broken_input = saved.as_ref().ok().cloned();
            lines.push(evidence::describe(&evidence.input, saved.map(|path| format!("in the report as {path}"))));
        }
        let result = self.result();
        if result.failures.is_empty() {
            (result.verdict, result.message) = (Verdict::Skipped, Some(lines.join("\n")));
        } else if let Some(path) = &result.broken_input {
            result.notes.push(format!("the error came on {path} in the report"));
        }
        match error.culprit() {
            Some(Culprit::Checker | Culprit::Interactor | Culprit::ReferenceByChecker) => {
                _ = self.deferred_error.get_or_insert(error)
            }
            // The run itself is whole, and the result says why it has no verdict.
            Some(Culprit::Jury) => {}
            _ if matches!(error, Error::Unjudgeable(_)) => {}
            _ => self.error = Some(error),
        }
    }

    /// Withdraws the current result's wrong answers, because the reference that they were judged by has proved
    /// unreliable.
    fn retract_wrong_answers(&mut self) {
        let retracted: Vec<Failure> =
            self.result().failures.extract_if(.., |failure| failure.verdict == Verdict::WrongAnswer).collect();
        for failure in retracted {
            if let Some(removed) = self.store.as_ref().map(|store| store.remove_repro(&failure)) {
                self.written(removed);
            }
        }
        let wrong = self.result().tests.iter_mut().filter(|test| test.verdict == Verdict::WrongAnswer);
        wrong.for_each(|test| test.verdict = Verdict::Skipped);
    }

    /// Saves a failure at once, then shrinks it and saves it again. `label` marks where it came from. If a signal stops
    /// the shrinking, the smallest finding so far is returned.
    pub fn record_shrunk(
        &mut self,
        subject: Subject<'_>,
        (trial, fault): (&Trial, &Fault),
        budget: ShrinkBudget,
        label: impl Fn(&mut Finding),
    ) -> Result<Finding> {
        let mut found = bare_finding(subject, trial, fault);
        label(&mut found);
        self.record(&mut found);
        let mut shrunk = shrunk_finding(subject, trial, fault, budget)?;
        label(&mut shrunk);
        shrunk.failure.input = found.failure.input;
        self.result().failures.pop();
        self.record(&mut shrunk);
        Ok(shrunk)
    }

    /// Replaces the current result's failure that has the same fault as `finding`, unless only that one may be shown.
    pub fn replace(&mut self, finding: &mut Finding) {
        let failures = &mut self.result().failures;
        let is_same = |old: &Failure| (old.verdict, &old.cause) == (finding.failure.verdict, &finding.failure.cause);
        let is_allowed = |&index: &usize| failures[index].secret || !finding.failure.secret;
        let Some(index) = failures.iter().position(is_same).filter(is_allowed) else { return };
        let old = failures.remove(index);
        (finding.failure.input, finding.failure.occurrences) = (old.input, old.occurrences);
        self.record(finding);
        self.result().failures[index..].rotate_right(1);
        self.result().conclude();
    }

    /// Adds a failure to the current result, and saves it to disk.
    pub fn record(&mut self, finding: &mut Finding) {
        let repro = ReproFolder::new(self.result(), finding);
        finding.failure.input = self.record_folder(finding.failure.clone(), repro);
    }

    /// Does what `record` does for a repro whose files are already prepared. It returns the saved input's path, which
    /// is empty if nothing was saved.
    pub fn record_folder(&mut self, mut failure: Failure, repro: ReproFolder<'_>) -> String {
        let input = String::from_utf8_lossy(&repro.input[..repro.input.len().min(MAX_PRINTED_BYTES)]).into_owned();
        let result = self.report.results.last().expect("a result has been opened");
        if let Some(saved) = self.store.as_ref().map(|store| store.save_repro(result, repro)) {
            failure.input = self.written(saved).unwrap_or_default();
        }
        if failure.input.is_empty() && self.disk_error.is_some() {
            failure.notes.push(format!("The failing input could not be saved. It is:\n{input}"));
        }
        let path = failure.input.clone();
        self.result().failures.push(failure);
        self.result().conclude();
        self.save(Store::save_report);
        path
    }

    /// Remembers the error of a failed write. The run goes on, and reports that error at the end.
    pub fn written<T>(&mut self, outcome: Result<T, impl Into<Error>>) -> Option<T> {
        outcome.map_err(|error| _ = self.disk_error.get_or_insert(error.into())).ok()
    }

    fn save(&mut self, part: fn(&Store, &Report) -> std::io::Result<()>) {
        self.report.error = self.error.as_ref().or(self.disk_error.as_ref()).map(Error::to_string);
        if let Some(outcome) = self.store.as_ref().map(|store| part(store, &self.report)) {
            self.written(outcome);
        }
        self.report.error = self.report.error.take().or(self.disk_error.as_ref().map(Error::to_string));
    }

    /// Saves the report, however the work ended.
    pub fn finish(mut self) -> Finished {
        self.error = self.error.or(self.deferred_error.take());
        self.report.results.iter_mut().for_each(SolutionResult::conclude);
        self.report.partial = self.error.is_some();
        // The JSON report is saved first, in case the disk fills up. It is saved again if a later write fails, to
        // record that error.
        self.save(Store::save_report);
        self.save(Store::save_views);
        if let Some(path) = self.junit.take() {
            self.written(junit::save(&self.report, self.folder.as_deref(), &path));
        }
        if let Some(path) = self.csv.take() {
            self.written(spreadsheet::save(&self.report, &path));
        }
        if self.disk_error.is_some() {
            self.save(Store::save_report);
        }
        let errors = self.error.into_iter().chain(self.disk_error).collect();
        Finished { report: self.report, folder: self.folder, is_saved: self.store.is_some(), errors }
    }
}
