//! Asks a problem's right solutions for a second opinion on an input.

use std::sync::{Arc, Mutex, OnceLock};

use super::answer_key::AnswerKey;
use crate::model::{CaseData, Ending, Error, Mode, Output, Rank, Result, Solver};
use crate::problem::Input;
use crate::programs::{ProblemProgram, brief};

/// A witness is tried on at most this many tests with answer files, to see whether it can be believed.
const MAX_CREDENTIALS: usize = 20;

/// A right solution, or a brute force.
pub struct Witness {
    pub program: Arc<ProblemProgram>,
    /// The rank of the smallest input on which the program broke a limit. It is not asked about larger ones. There is
    /// one for runs under a shortened time limit, and one for runs under the real limit.
    too_large: [Mutex<Option<Rank>>; 2],
    /// Whether it passes the tests that have answer files. One that does not is known to be wrong, and is not believed.
    is_credible: OnceLock<bool>,
}

pub enum Opinion {
    Agrees,
    /// It gives no opinion: it broke a limit, or it is a brute force that crashed. Both are normal on a large input.
    Abstains,
    /// The text is a clause that says so.
    Crashes(String),
    /// The text is a clause that says how it disagrees. There is no output if the interactor rejected it.
    Dissents(String, Option<Output>),
}

/// The opinions of the witnesses on one input.
#[derive(Default)]
pub struct Poll {
    pub agreeing: usize,
    /// A clause for each witness that crashes or disagrees.
    pub dissents: Vec<String>,
}

impl Poll {
    /// Whether the reference's answer has no clear majority behind it.
    pub fn is_split(&self) -> bool {
        self.dissents.len() >= self.agreeing.max(1)
    }
}

/// Asks the witnesses in turn, until the poll `is_enough`.
pub fn poll(
    key: &AnswerKey,
    witnesses: &[&Witness],
    (input, answer): (&Input, &Output),
    mode: Mode<'_>,
    is_enough: impl Fn(&Poll) -> bool,
) -> Result<Poll> {
    let mut poll = Poll::default();
    for witness in witnesses.iter().filter(|witness| witness.is_credible.get() != Some(&false)) {
        match witness.opinion_if_any(key, input, answer, mode)? {
            Opinion::Agrees => poll.agreeing += 1,
            Opinion::Crashes(clause) | Opinion::Dissents(clause, _) if witness.is_credible(key)? => {
                poll.dissents.push(clause)
            }
            _ => {}
        }
        if is_enough(&poll) {
            break;
        }
    }
    Ok(poll)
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
        let lapse = || format!("{name} is filed as right, but {}", self.program.what_it_does(&run));
        Ok(match run.ending {
            Ending::Finished => match key.checker.compare(input, answer, &run.output)? {
                Some(mistake) if !key.checker.is_missing => {
                    let why = key.checker.reason(input, answer, &run.output, &mistake);
                    let (reference, expected, printed) = (key.reference_name(), brief(answer), brief(&run.output));
                    let clause = format!("{reference} prints `{expected}`, but {name} prints `{printed}`{why}");
                    Opinion::Dissents(clause, Some(run.output))
                }
                _ => Opinion::Agrees,
            },
            Ending::Crashed(_) | Ending::Rejected(_) if self.program.file.is_brute_force() => Opinion::Abstains,
            Ending::Crashed(_) => Opinion::Crashes(lapse()),
            Ending::Rejected(_) => Opinion::Dissents(lapse(), None),
            _ => {
                *too_large() = Some(input.rank());
                Opinion::Abstains
            }
        })
    }

    /// Acts as `opinion`, for a caller that can do without one.
    pub fn opinion_if_any(&self, key: &AnswerKey, input: &Input, answer: &Output, mode: Mode<'_>) -> Result<Opinion> {
        match self.opinion(key, input, answer, mode) {
            // A solution that does not build on this machine is reported by the commands that judge it.
            Err(Error::Unjudgeable(_)) => {
                self.is_credible.get_or_init(|| false);
                Ok(Opinion::Abstains)
            }
            // A checker that breaks on a right solution's output also puts the input in doubt.
            Err(error @ Error::Broken(_)) => Ok(Opinion::Dissents(error.first_line(), None)),
            opinion => opinion,
        }
    }

    /// A witness that crashes on a test with an answer file is wrong itself, perhaps for lack of a module on this machine.
    /// Another answer counts against it only in a published problem, since elsewhere the checker may be at fault.
    fn is_credible(&self, key: &AnswerKey) -> Result<bool> {
        let (sources, mode) = (&key.sources, Mode::Probe(key.budget.search_time));
        for test in sources.description.tests.iter().filter(|test| test.answer.is_some()).take(MAX_CREDENTIALS) {
            if self.is_credible.get().is_some() {
                break;
            }
            let given = sources.fixed_case(test)?;
            let opinion = self.opinion_if_any(key, given.data(), &key.answer(given.data())?, mode)?;
            let is_wrong = matches!(opinion, Opinion::Dissents(..)) && sources.description.is_published;
            if (is_wrong || matches!(opinion, Opinion::Crashes(_))) && self.is_credible.set(false).is_ok() {
                sources.note(format!("warning: {} fails {}, so it is not consulted", self.program.name(), test.shown));
            }
        }
        Ok(*self.is_credible.get_or_init(|| true))
    }

    /// Whether this is the same program as `solver`, perhaps under another name. A program cannot be its own witness.
    pub fn is_same_as(&self, solver: &dyn Solver) -> bool {
        solver.source().is_some_and(|source| self.program.solver().source() == Some(source))
    }
}
