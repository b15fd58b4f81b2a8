//! Asks a problem's other right solutions for a second opinion on an input.

use std::sync::{Arc, Mutex};

use crate::model::{CaseData, Ending, Error, Mode, Output, Rank, Result, Solver};
use crate::problem::Input;
use crate::programs::{Checker, ProblemProgram};

/// A right solution other than the reference, or a brute force.
pub struct Witness {
    pub program: Arc<ProblemProgram>,
    /// The smallest input on which it broke a limit. It is not asked about larger ones.
    too_large: Mutex<Option<Rank>>,
}

pub enum Opinion {
    Agrees,
    /// It broke a limit, or it is a brute force that crashed, as either may on a large input.
    Abstains,
    /// Holds the cause.
    Crashes(String),
    /// Holds its output, and the end of a sentence that says why that is judged wrong.
    Differs(Output, String),
}

impl Witness {
    pub fn new(program: Arc<ProblemProgram>) -> Self {
        Self { program, too_large: Mutex::default() }
    }

    pub fn opinion(&self, checker: &Checker, input: &Input, answer: &Output) -> Result<Opinion> {
        let too_large = || self.too_large.lock().expect("no thread panics under the lock");
        if too_large().is_some_and(|too_large| input.rank() >= too_large) {
            return Ok(Opinion::Abstains);
        }
        let run = match self.program.run(&input.job(), Mode::Cold) {
            // One that does not build here is reported by the commands that judge it.
            Err(Error::Unjudgeable(_)) => return Ok(Opinion::Abstains),
            run => run?,
        };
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

    /// A program is no witness in its own case, even under another name.
    pub fn is_same_as(&self, solver: &dyn Solver) -> bool {
        solver.source().is_some_and(|source| self.program.solver().source() == Some(source))
    }
}
