//! Maps the outcome of a command to its exit code. Scripts rely on these codes.

use std::process::ExitCode;

use crate::model::{Error, Report, SolutionResult, Verdict};
use crate::support::interrupt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Passed,
    /// The thing under test failed.
    Failed,
    /// The tool could not do its job, or not all of it.
    Trouble,
    Signalled(u8),
}

impl Exit {
    pub fn of_error(error: &Error) -> Self {
        match (error, interrupt::signal()) {
            (Error::Interrupted, Some(signal)) => Self::Signalled(signal),
            _ => Self::Trouble,
        }
    }

    pub fn of_results(report: &Report) -> Self {
        match &report.audit {
            Some(_) if report.results.iter().any(|result| result.did_not_run()) => return Self::Trouble,
            Some(audit) => return if audit.has_failed() { Self::Failed } else { Self::Passed },
            None => {}
        }
        let of_result = |result: &SolutionResult| match result.verdict {
            Verdict::Skipped => Self::Trouble,
            _ if result.has_failed() => Self::Failed,
            _ => Self::Passed,
        };
        report.results.iter().map(of_result).max().unwrap_or(Self::Passed)
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Passed => 0,
            Exit::Failed => 1,
            Exit::Trouble => 2,
            Exit::Signalled(signal) => 128 + signal,
        })
    }
}
