//! A user's program as a `Solver`.

use std::sync::OnceLock;
use std::time::Duration;

use super::sanitized::Sanitized;
use super::{Job, Program, causes};
use crate::model::{Case, Ending, Limits, Result, Run, Solver};

pub struct Submission {
    program: Program,
    sanitized: OnceLock<Option<Sanitized>>,
}

impl Submission {
    pub fn new(program: Program) -> Self {
        Self { program, sanitized: OnceLock::new() }
    }

    fn sanitizers_finding(&self, cases: impl Iterator<Item = Case>) -> Option<String> {
        self.sanitized.get_or_init(|| Sanitized::of(&self.program)).as_ref()?.finding(cases)
    }
}

impl Solver for Submission {
    fn run(&self, case: &Case) -> Result<Run> {
        self.program.run(&Job::on(case, &case.text()))
    }

    fn is_program(&self) -> bool {
        true
    }

    fn limits(&self) -> Option<Limits> {
        Some(self.program.terms.limits)
    }

    fn probe(&self, case: &Case, time: Duration) -> Result<Run> {
        self.program.run_within(&Job::on(case, &case.text()), time)
    }

    fn confirm(&self, case: &Case, run: Run) -> Result<Run> {
        self.program.confirm(&Job::on(case, &case.text()), run)
    }

    fn notes(&self) -> Vec<String> {
        Vec::from_iter(self.program.warm_note())
    }

    fn likely_cause(&self, case: &Case, failed: &Run) -> Option<String> {
        let uses_files = || causes::files_note(&self.program, &Job::on(case, &case.text()), failed);
        failed
            .dialogue
            .is_none()
            .then(uses_files)
            .flatten()
            .or_else(|| causes::limit_note(&self.program, failed))
            .or_else(|| causes::habit_note(&self.program, failed))
            .or_else(|| {
                let is_wrong_or_crashed =
                    matches!(failed.ending, Ending::Finished | Ending::Crashed(_) | Ending::Rejected(_));
                let finding = is_wrong_or_crashed.then(|| self.sanitizers_finding([case.clone()].into_iter()))??;
                Some(format!("On this input, the sanitizers stop it at {finding}"))
            })
            .or_else(|| self.program.stack_note(failed))
    }

    fn latent_fault(&self, cases: &mut dyn Iterator<Item = Case>) -> Option<String> {
        let finding = self.sanitizers_finding(cases)?;
        Some(format!(
            "may pass by luck: the sanitizers stop it at {finding}. Add --sanitize to get an input that shows it"
        ))
    }
}
