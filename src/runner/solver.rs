//! The one adapter that makes a program a `Solver`: a user's submission, a problem's own solution, or a mutant.

use std::sync::{Arc, OnceLock};

use super::sanitized::{Finding, Sanitized};
use super::{Job, Program, causes};
use crate::model::{Case, Ending, Error, Limits, Mode, Result, Run, Solver};

pub struct ProgramSolver {
    /// Gives the program, and may build it on the first call.
    program: Box<dyn Fn() -> Result<Arc<Program>> + Send + Sync>,
    arguments: Vec<String>,
    /// A second build with the sanitizers, made on demand. The outer `Option` is set only by `explained`.
    sanitized: Option<OnceLock<Option<Sanitized>>>,
    /// The program runs on CPython, where its judge has PyPy, so a time-out here does not show one there.
    lacks_pypy: bool,
}

impl ProgramSolver {
    pub fn lazy(program: impl Fn() -> Result<Arc<Program>> + Send + Sync + 'static) -> Self {
        Self { program: Box::new(program), arguments: Vec::new(), sanitized: None, lacks_pypy: false }
    }

    pub fn new(program: Arc<Program>, arguments: Vec<String>) -> Self {
        Self { arguments, ..Self::lazy(move || Ok(Arc::clone(&program))) }
    }

    /// Makes a solver of a user's own program, whose failures are worth further builds and runs to explain.
    pub fn explained(program: Program, lacks_pypy: bool) -> Self {
        Self { sanitized: Some(OnceLock::new()), lacks_pypy, ..Self::new(Arc::new(program), Vec::new()) }
    }

    fn sanitized_build(&self) -> Option<&Sanitized> {
        self.sanitized.as_ref()?.get_or_init(|| Sanitized::of(&*(self.program)().ok()?)).as_ref()
    }
}

impl Solver for ProgramSolver {
    fn run(&self, case: &Case, mode: Mode<'_>) -> Result<Run> {
        let program = (self.program)()?;
        let run = program.run(&Job { arguments: &self.arguments, ..Job::on(case, &case.text()) }, mode)?;
        if self.lacks_pypy && run.ending == Ending::OutOfTime && run.cpu_time() > program.config.limits.time {
            let advice = "install pypy3, or give --lang python to judge it on CPython";
            return Err(Error::Unjudgeable(format!("it is too slow on CPython, but the judge has PyPy; {advice}")));
        }
        Ok(run)
    }

    fn prepare(&self) {
        let _ = (self.program)();
    }

    fn is_program(&self) -> bool {
        true
    }

    fn limits(&self) -> Option<Limits> {
        Some((self.program)().ok()?.config.limits)
    }

    fn source(&self) -> Option<Vec<u8>> {
        Some((self.program)().ok()?.executable.built()?.source.bytes.clone())
    }

    fn fingerprint(&self) -> Option<String> {
        Some(format!("{} {:?}", (self.program)().ok()?.fingerprint()?, self.arguments))
    }

    fn notes(&self) -> Vec<String> {
        Vec::from_iter((self.program)().ok().and_then(|program| program.warm_note()))
    }

    fn likely_cause(&self, case: &Case, failed: &Run) -> Option<String> {
        self.sanitized.as_ref()?;
        let program = (self.program)().ok()?;
        let uses_files = match failed.dialogue {
            None => causes::files_note(&program, &Job::on(case, &case.text()), failed),
            Some(_) => None,
        };
        let by_sanitizers = || {
            let Finding { location, fault, .. } = self.sanitized_build()?.finding(case)?;
            Some(format!("On this input, the sanitizers stop it at {location}: {fault}"))
        };
        uses_files
            .or_else(|| causes::limit_note(&program, failed))
            .or_else(|| causes::habit_note(&program, failed))
            .or_else(|| if failed.ending.is_within_limits() { by_sanitizers() } else { None })
            .or_else(|| program.stack_note(failed))
    }

    fn sanitized(&self) -> Option<&dyn Solver> {
        Some(self.sanitized_build()?)
    }
}
