//! One run of a command that records a report: it saves what is found, and prints it at the end.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::options::ReportOptions;
use super::{Console, Exit, console};
use crate::engine::{Subject, Trial};
use crate::interrupt;
use crate::model::{Culprit, Error, Failure, Fault, Finding, Problem, Report, Result, SolutionResult, Verdict};
use crate::report::text::printable;
use crate::report::{ReproFolder, Store, evidence, junit, terminal};

/// Of an input that could not be saved.
const MOST_PRINTED_BYTES: usize = 1 << 20;

pub struct Session {
    pub report: Report,
    store: Option<Store>,
    /// What the paths in the report are relative to.
    folder: Option<PathBuf>,
    junit: Option<PathBuf>,
    /// The first write that failed. The run goes on, so that its findings can still be printed.
    disk_error: Option<Error>,
    /// The first failure of a checker, which stops only the program that it was judging.
    checker_error: Option<Error>,
}

impl Session {
    /// Claims a folder. From here on, a signal ends the run through `finish`.
    pub fn begin(report: Report, options: &ReportOptions) -> Result<Self> {
        let mut session = Self::unsaved(report, None)?.with_junit(options)?;
        match Store::claim(options.out.as_deref(), &session.report) {
            Ok(store) => (session.folder, session.store) = (Some(store.folder().to_owned()), Some(store)),
            Err(error @ Error::Io(_)) => {
                console::status(&format!("warning: nothing will be saved: {error}"));
                session.disk_error = Some(error);
            }
            Err(error) => return Err(error),
        }
        Ok(session)
    }

    /// Writes nothing. The report's paths point into `folder`, which holds an earlier run.
    pub fn unsaved(report: Report, folder: Option<&Path>) -> Result<Self> {
        interrupt::listen()?;
        Ok(Self {
            report,
            store: None,
            folder: folder.map(Path::to_owned),
            junit: None,
            disk_error: None,
            checker_error: None,
        })
    }

    /// Makes an unsaved session heed `--junit`.
    pub fn with_junit(self, options: &ReportOptions) -> Result<Self> {
        options.junit.as_deref().map(junit::require_usable).transpose()?;
        Ok(Self { junit: options.junit.clone(), ..self })
    }

    /// Starts the result that findings are added to.
    pub fn open_result(&mut self, result: SolutionResult) {
        self.report.results.push(result);
    }

    pub fn result(&mut self) -> &mut SolutionResult {
        self.report.results.last_mut().expect("a result has been opened")
    }

    /// Ends the open result. An error comes back if it leaves no hope for the other solutions.
    pub fn close_result(&mut self, problem: &dyn Problem, outcome: Result<()>) -> Result<()> {
        let mut notes = problem.notes();
        notes.retain(|note| !self.report.notes.contains(note));
        self.report.notes.extend(notes);
        let (mut error, message) = match outcome {
            Ok(()) | Err(Error::Interrupted) => return outcome,
            Err(Error::Unjudgeable(message)) => (None, message),
            Err(error) => {
                let message = match error.culprit() {
                    Some(Culprit::Checker) => "the checker failed while judging it",
                    Some(Culprit::ReferenceByChecker) => {
                        "it may have beaten the reference, so the reference may be wrong"
                    }
                    _ => "an error ended the run before it had a verdict",
                };
                (Some(error), message.to_owned())
            }
        };
        if error.as_ref().and_then(Error::culprit) == Some(Culprit::Answer) {
            self.retract_wrong_answers();
        }
        let mut lines = vec![message];
        if let Some(Error::Broken(breakdown)) = &mut error
            && let Some((evidence, store)) = breakdown.evidence.take().zip(self.store.as_ref())
        {
            let saved = evidence::save(&evidence, store.folder());
            self.result().broken_input = saved.as_ref().ok().cloned();
            lines.push(evidence::describe(&evidence.input, saved).replacen("saved as", "saved in the report as", 1));
        }
        let result = self.result();
        match result.failures.is_empty() {
            true => (result.verdict, result.message) = (Verdict::Skipped, Some(lines.join("\n"))),
            false => result
                .notes
                .extend(result.broken_input.iter().map(|path| format!("the error came on {path} in the report"))),
        }
        match error {
            Some(error) if matches!(error.culprit(), Some(Culprit::Checker | Culprit::ReferenceByChecker)) => {
                self.checker_error.get_or_insert(error);
                Ok(())
            }
            error => error.map_or(Ok(()), Err),
        }
    }

    /// They rest on the word of a reference that has just proved unsound.
    fn retract_wrong_answers(&mut self) {
        let retracted: Vec<Failure> =
            self.result().failures.extract_if(.., |failure| failure.verdict == Verdict::WrongAnswer).collect();
        for failure in retracted {
            if let Some(removed) = self.store.as_ref().map(|store| store.remove_repro(&failure)) {
                self.written(removed);
            }
        }
        self.result()
            .tests
            .iter_mut()
            .filter(|test| test.verdict == Verdict::WrongAnswer)
            .for_each(|test| test.verdict = Verdict::Skipped);
    }

    /// Saves a failure at once, then shrinks it and saves it again. `label` says where it came from.
    pub fn shrink_and_record(
        &mut self,
        subject: Subject<'_>,
        failed: (&Trial, &Fault),
        budget: Option<u64>,
        label: impl Fn(&mut Finding),
    ) -> Result<()> {
        self.record_shrunk(subject, failed, budget, label)?;
        interrupt::check()
    }

    /// As `shrink_and_record`, but returns the smallest finding, even after a signal.
    pub fn record_shrunk(
        &mut self,
        subject: Subject<'_>,
        (trial, fault): (&Trial, &Fault),
        budget: Option<u64>,
        label: impl Fn(&mut Finding),
    ) -> Result<Finding> {
        let mut found = subject.finding(trial, fault);
        label(&mut found);
        self.record(&mut found);
        let budget = budget.unwrap_or_else(|| subject.default_shrink_budget());
        let mut shrunk = subject.shrunk_finding(trial, fault, budget)?;
        label(&mut shrunk);
        shrunk.failure.input = found.failure.input;
        self.result().failures.pop();
        self.record(&mut shrunk);
        Ok(shrunk)
    }

    /// Adds a failure to the open result, and puts it on disk.
    pub fn record(&mut self, finding: &mut Finding) {
        let repro = ReproFolder::new(self.result(), finding);
        finding.failure.input = self.record_folder(finding.failure.clone(), repro);
    }

    /// As `record`, for files that are made already. Returns the input's path, if it has one.
    pub fn record_folder(&mut self, mut failure: Failure, repro: ReproFolder<'_>) -> String {
        let input = String::from_utf8_lossy(&repro.input[..repro.input.len().min(MOST_PRINTED_BYTES)]).into_owned();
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

    /// Takes note of a write that failed: the run goes on, and ends in trouble.
    pub fn written<T>(&mut self, outcome: Result<T, impl Into<Error>>) -> Option<T> {
        outcome.map_err(|error| _ = self.disk_error.get_or_insert(error.into())).ok()
    }

    fn save(&mut self, part: fn(&Store, &Report) -> std::io::Result<()>) {
        if let Some(outcome) = self.store.as_ref().map(|store| part(store, &self.report)) {
            self.written(outcome);
        }
    }

    fn state_error(&mut self, outcome: &Result<()>) {
        self.report.error = outcome.as_ref().err().or(self.disk_error.as_ref()).map(Error::to_string);
    }

    /// Saves and prints the report, however the work ended.
    pub fn finish(mut self, outcome: Result<()>, console: Console) -> Result<Exit> {
        let outcome = outcome.and(self.checker_error.take().map_or(Ok(()), Err));
        self.report.results.iter_mut().for_each(SolutionResult::conclude);
        self.report.partial = outcome.is_err();
        // The record comes first, as the disk may have room for no more, and again if a view then fails.
        for part in [Store::save_report, Store::save_views] {
            self.state_error(&outcome);
            self.save(part);
        }
        self.state_error(&outcome);
        if let Some(path) = self.junit.take() {
            self.written(junit::save(&self.report, self.folder.as_deref(), &path));
        }
        if self.disk_error.is_some() {
            self.state_error(&outcome);
            self.save(Store::save_report);
        }
        self.state_error(&outcome);
        console.print(json!(self.report), || {
            let saved =
                self.store.iter().map(|store| format!("report  {}\n", printable(&store.folder().to_string_lossy())));
            terminal::render(&self.report, self.folder.as_deref()) + &saved.collect::<String>()
        })?;
        let errors: Vec<Error> = outcome.err().into_iter().chain(self.disk_error).collect();
        errors.iter().filter(|error| !matches!(error, Error::Interrupted)).for_each(console::complain);
        Ok(errors.first().map_or_else(|| Exit::of_results(&self.report), Exit::of_error))
    }
}
