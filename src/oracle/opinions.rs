//! Asks a problem's other right solutions for a second opinion on an input.

use std::sync::{Arc, Mutex, OnceLock};

use super::answer_key::AnswerKey;
use crate::model::{CaseData, Ending, Mode, Output, Rank, Result, Solver};
use crate::problem::Input;
use crate::programs::{ProblemProgram, brief};

/// A right solution other than the reference, or a brute force.
pub struct Witness {
    pub program: Arc<ProblemProgram>,
    /// The rank of the smallest input on which the program broke a limit. It is not asked about larger ones. There is
    /// one for runs under a shortened time limit, and one for runs under the real limit.
    too_large: [Mutex<Option<Rank>>; 2],
    /// Whether it passes the tests that have answer files. One that does not is known to be wrong, and is not believed.
    pub is_credible: OnceLock<bool>,
}

pub enum Opinion {
    Agrees,
    /// It gives no opinion: it broke a limit, or it is a brute force that crashed. Both are normal on a large input.
    Abstains,
    /// The text is a clause that says how it disagrees. There is no output if it crashed or the interactor rejected it.
    Dissents(String, Option<Output>),
}

impl Witness {
    pub fn new(program: Arc<ProblemProgram>) -> Self {
        Self { program, too_large: <_>::default(), is_credible: OnceLock::new() }
    }

    pub fn opinion(&self, key: &AnswerKey, input: &Input, answer: &Output, mode: Mode<'_>) -> Result<Opinion> {
        let too_large = &self.too_large[usize::from(matches!(mode, Mode::Cold))];
        let too_large = || too_large.lock().expect("no thread panics under the lock");
        // Shrinking goes down in small steps, and each would run into the limit again, so an edit must be half as long.
        let is_near = |limit: Rank| input.is_edit && 2 * input.rank().clutter > limit.clutter;
        if too_large().is_some_and(|limit| input.rank() >= limit || is_near(limit)) {
            return Ok(Opinion::Abstains);
        }
        let (name, run) = (self.program.name(), self.program.run(&input.job(), mode)?);
        Ok(match run.ending {
            Ending::Finished => match key.checker.compare(input, answer, &run.output)? {
                Some(mistake) if !key.checker.is_missing => {
                    let reference = key.reference.as_ref().map_or("", |reference| reference.name());
                    let why = key.checker.reason(input, answer, &run.output, &mistake);
                    let (expected, printed) = (brief(answer), brief(&run.output));
                    let clause = format!("{reference} prints `{expected}`, but {name} prints `{printed}`{why}");
                    Opinion::Dissents(clause, Some(run.output))
                }
                _ => Opinion::Agrees,
            },
            Ending::Crashed(_) | Ending::Rejected(_) if self.program.file.is_brute_force() => Opinion::Abstains,
            Ending::Crashed(_) | Ending::Rejected(_) => {
                Opinion::Dissents(format!("{name} is filed as right, but {}", self.program.what_it_does(&run)), None)
            }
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
