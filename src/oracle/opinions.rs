//! Asks a problem's other right solutions for a second opinion on an input.

use std::sync::{Arc, Mutex, OnceLock};

use crate::model::{CaseData, Ending, Mode, Output, Rank, Result, Solver};
use crate::problem::Input;
use crate::programs::{Checker, ProblemProgram};

/// A right solution other than the reference, or a brute force.
pub struct Witness {
    pub program: Arc<ProblemProgram>,
    /// The rank of the smallest input on which the program broke a limit. It is not asked about larger ones.
    too_large: Mutex<Option<Rank>>,
    /// Whether it passes the problem's first test. One that does not would dispute every input.
    pub is_credible: OnceLock<bool>,
}

pub enum Opinion {
    Agrees,
    /// It gives no opinion: it broke a limit, or it is a brute force that crashed. Both are normal on a large input.
    Abstains,
    /// It crashed, or the interactor rejected it. The text gives the cause.
    Crashes(String),
    /// Its output is judged wrong. The text is the end of a sentence that says why.
    Differs(Output, String),
}

impl Witness {
    pub fn new(program: Arc<ProblemProgram>) -> Self {
        Self { program, too_large: Mutex::default(), is_credible: OnceLock::new() }
    }

    pub fn opinion(&self, checker: &Checker, input: &Input, answer: &Output) -> Result<Opinion> {
        let too_large = || self.too_large.lock().expect("no thread panics under the lock");
        if too_large().is_some_and(|too_large| input.rank() >= too_large) {
            return Ok(Opinion::Abstains);
        }
        let run = self.program.run(&input.job(), Mode::Cold)?;
        Ok(match run.ending {
            Ending::Finished => match checker.compare(input, answer, &run.output)? {
                Some(mistake) if !checker.is_missing => {
                    let why = checker.reason(input, answer, &run.output, &mistake);
                    Opinion::Differs(run.output, why)
                }
                _ => Opinion::Agrees,
            },
            Ending::Crashed(_) | Ending::Rejected(_) if self.program.file.is_brute_force() => Opinion::Abstains,
            Ending::Crashed(cause) => Opinion::Crashes(cause),
            Ending::Rejected(cause) => Opinion::Crashes(cause.to_owned()),
            _ => {
                *too_large() = Some(input.rank());
                Opinion::Abstains
            }
        })
    }

    /// Whether this is the same program as `solver`, perhaps under another name. A program cannot be its own witness.
    pub fn is_same_as(&self, solver: &dyn Solver) -> bool {
        solver.source().is_some_and(|source| self.program.solver().source() == Some(source))
    }
}
