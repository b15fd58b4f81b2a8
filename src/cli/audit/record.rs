//! Saves and prints an audit. Unlike a `Session`, it counts a solution that fails as good news.

use std::path::PathBuf;

use serde_json::json;

use super::text;
use crate::cli::options::ReportOptions;
use crate::cli::{Console, Exit, console};
use crate::judge_data::audit::{Audit, Offer};
use crate::model::{Error, Finding, Origin, Report, Result, SolutionResult, Verdict};
use crate::report::{ReproFolder, Store, junit, with_saved_input};
use crate::{files, interrupt};

pub struct Record {
    pub audit: Audit,
    report: Report,
    store: Store,
    junit: Option<PathBuf>,
}

impl Record {
    /// Claims a folder. From here on, a signal ends the run through `finish`.
    pub fn begin(report: Report, audit: Audit, options: &ReportOptions) -> Result<Self> {
        options.require_usable()?;
        interrupt::listen()?;
        let store = Store::claim(options.out.as_deref(), &report)?;
        Ok(Self { audit, report, store, junit: options.junit.clone() })
    }

    /// `rejection` is the first test that the solution fails.
    pub fn add_result(&mut self, mut result: SolutionResult, rejection: Option<Finding>) -> Result<()> {
        if let Some(mut finding) = rejection {
            finding.failure.input = self.store.save_repro(&result, ReproFolder::new(&result, &finding))?;
            result.failures.push(finding.failure);
        }
        result.conclude();
        self.report.results.push(result);
        Ok(())
    }

    /// Saves a case for the latest survivor.
    pub fn add_offer(&mut self, offer: Option<Offer>) -> Result<()> {
        if let (Some(offer), Some(survivor)) = (offer, self.audit.survivors.last_mut()) {
            let input = self.store.folder().join(&offer.input);
            fs_err::create_dir_all(files::parent_of(&input))?;
            fs_err::write(input.with_extension("out"), &offer.answer_bytes)?;
            fs_err::write(input, &offer.input_bytes)?;
            survivor.offer = Some(offer);
        }
        Ok(())
    }

    /// Saves and prints the report, however the work ended.
    pub fn finish(mut self, outcome: Result<()>, notes: Vec<String>, console: Console) -> Result<Exit> {
        self.report.notes.extend(notes);
        let outcome = outcome.map_err(|error| with_saved_input(error, Some(self.store.folder())));
        self.report.partial = outcome.is_err();
        self.report.error = outcome.as_ref().err().map(Error::to_string);
        self.report.audit = Some(json!(self.audit));
        let error = outcome.and(self.save()).err();
        self.report.error = error.as_ref().map(Error::to_string);
        console.print(json!(self.report), || text::render(&self.report, &self.audit, self.store.folder()))?;
        error.iter().filter(|error| !matches!(error, Error::Interrupted)).for_each(console::complain);
        Ok(match &error {
            Some(error) => Exit::of_error(error),
            None if self.report.results.iter().any(text::did_not_run) => Exit::Trouble,
            None if self.audit.has_failed() => Exit::Failed,
            None => Exit::Passed,
        })
    }

    fn save(&self) -> Result<()> {
        self.store.save_report(&self.report)?;
        // The page and the summary know nothing of audits, so they get the findings as notes.
        let mut shown = self.report.clone();
        shown.notes.extend(text::notes(&self.report, &self.audit));
        self.store.save_views(&shown)?;
        self.junit.as_deref().map_or(Ok(()), |path| junit::save(&self.as_checks(), None, path))
    }

    /// The report as a CI server should count it: a survivor or a faulty file fails, and a rejection passes.
    fn as_checks(&self) -> Report {
        let mut checks = self.report.clone();
        for check in &mut checks.results {
            let survivor = self.audit.survivors.iter().find(|survivor| survivor.solution == check.solution);
            (check.verdict, check.message) = match survivor {
                Some(survivor) => (Verdict::WrongAnswer, Some(format!("survives; {}", text::remedy(survivor)))),
                None if text::did_not_run(check) => (Verdict::Skipped, check.message.take()),
                None => (Verdict::Accepted, None),
            };
            check.solution = format!("the tests reject {}", check.solution);
            check.tests.clear();
            check.failures.clear();
        }
        for fault in self.audit.invalid_inputs.iter().chain(&self.audit.wrong_answers) {
            checks.results.push(SolutionResult {
                verdict: Verdict::WrongAnswer,
                message: Some(fault.message.clone()),
                ..SolutionResult::new("files", &fault.path, Origin::Solver)
            });
        }
        checks
    }
}
