//! Asks a problem's other right solutions for a second opinion on an input.

use std::sync::{Arc, Mutex};

use crate::model::{CaseData, Ending, Error, Mode, Output, Rank, Result, Solver};
use crate::problem::Input;
use crate::programs::{Checker, ProblemProgram};

/// A right solution other than the reference, or a brute force.
pub struct Witness {
    pub program: Arc<ProblemProgram>,
    /// The rank of the smallest input on which the program broke a limit. It is not asked about larger ones.
    too_large: Mutex<Option<Rank>>,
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
        Self { program, too_large: Mutex::default() }
    }

    pub fn opinion(&self, checker: &Checker, input: &Input, answer: &Output) -> Result<Opinion> {
        let too_large = || self.too_large.lock().expect("no thread panics under the lock");
        if too_large().is_some_and(|too_large| input.rank() >= too_large) {
            return Ok(Opinion::Abstains);
        }
        let run = match self.program.run(&input.job(), Mode::Cold) {
            // A solution that does not build on this machine is reported by the commands that judge it.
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

    /// Whether this is the same program as `solver`, perhaps under another name. A program cannot be its own witness.
    pub fn is_same_as(&self, solver: &dyn Solver) -> bool {
        solver.source().is_some_and(|source| self.program.solver().source() == Some(source))
    }
}
