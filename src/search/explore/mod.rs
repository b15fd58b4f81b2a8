//! The stage of a timed search that learns: it mutates the inputs on which the programs did something rare, and raises
//! sizes and values for as long as the reference answers. Its inputs depend on timing, so they have no ids.

mod account;
mod dictionary;
mod ladder;
mod lanes;
mod pool;
mod sizes;
mod turn;

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use rayon::ThreadPool;
use tracing::debug_span;

use super::ledger::{Counterexample, FoundIn, Tally};
use crate::budgets::time_to_match;
use crate::judging::{Subject, Trial};
use crate::model::{Case, Effort, Fault, Mode, Output, Result, Role};
use crate::problem::{Problem, SpecInputs};
use crate::spec::{Dictionary, Int};
use crate::support::files::{self, Hash};
use crate::support::interrupt;
use crate::support::random::{Key, Random};
use lanes::{Lane, Lanes, Outcome};
pub use pool::AnswerKind;
use pool::{Behaviour, Parent};
use turn::Turn;

/// A larger input is not kept for mutating, since its mutants would be slow to run and to shrink.
const MAX_PARENT_BYTES: usize = 500;

pub struct Explorer<'a> {
    subject: Subject<'a>,
    inputs: Box<dyn SpecInputs + 'a>,
    dictionary: Dictionary,
    max_size: Option<usize>,
    key: Key,
    state: Mutex<State>,
}

struct State {
    lanes: Lanes,
    turns: u64,
    seen: HashSet<Hash>,
    /// How many cases were judged, over all calls of `run`.
    cases: u64,
    has_brute_force: bool,
}

/// How long one call of `run` goes on, and with which inputs.
#[derive(Clone, Copy)]
pub struct Stint {
    pub deadline: Instant,
    pub max_cases: u64,
    pub is_small_only: bool,
}

/// One input, on its way to being judged or collected.
struct Visit<'t> {
    case: Case,
    turn: &'t Turn,
    outcome: &'t mut Outcome,
    random: &'t mut Random,
}

/// Gives the words and numbers that a problem's reference mentions.
pub fn dictionary_of(problem: &Problem) -> Dictionary {
    let source = problem.solver("reference").ok().and_then(|entry| entry.solver.source());
    dictionary::of(&[String::from_utf8_lossy(&source.unwrap_or_default()).into_owned()])
}

impl<'a> Explorer<'a> {
    /// Gives `None` if the problem has no spec. `label` seeds the random choices.
    pub fn new(
        subject: Subject<'a>,
        subtask: Option<&str>,
        max_size: Option<usize>,
        label: &str,
    ) -> Result<Option<Self>> {
        let Some(inputs) = subject.problem.spec_inputs(subtask)? else { return Ok(None) };
        let reference = subject.problem.solvers.iter().find(|entry| entry.role == Role::Reference);
        let sources = [subject.solver.source(), reference.and_then(|entry| entry.solver.source())];
        let sources = sources.map(|source| String::from_utf8_lossy(&source.unwrap_or_default()).into_owned());
        let buckets = dictionary::reserved_buckets(&sources[0], inputs.spec().largest_size() as Int);
        let lanes = Lanes::new(inputs.spec(), max_size, buckets, subject.problem.has_reference())?;
        let state = Mutex::new(State { lanes, turns: 0, seen: HashSet::new(), cases: 0, has_brute_force: false });
        let dictionary = dictionary::of(&sources);
        Ok(Some(Self { subject, inputs, dictionary, max_size, key: Key::new(label), state }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no thread panics under the lock")
    }

    pub fn cases(&self) -> u64 {
        self.state().cases
    }

    /// Keeps an input from elsewhere for mutating, such as a sample. `output` is its answer, if that is at hand.
    pub fn adopt(&self, case: &Case, output: &Output, random: &mut Random) {
        let text = Some(case.text()).filter(|text| text.len() <= MAX_PARENT_BYTES);
        let Some((tree, text)) = text.and_then(|text| Some((self.inputs.spec().spec.tree_of(&text)?, text))) else {
            return;
        };
        let behaviour = Behaviour::of(&text, &output.bytes(), &self.dictionary);
        let parent = Parent {
            tree,
            answer: output.number().map(Int::from),
            magnitude: output.magnitude(),
            outcome: self.outcome_of(output),
        };
        self.state().lanes.pool.add(behaviour, parent, random);
    }

    fn outcome_of(&self, output: &Output) -> AnswerKind {
        AnswerKind::of(&output.bytes(), &self.dictionary).outcome()
    }

    /// Runs on to a case that fails in a way that is not `known`, or to the end of the stint.
    pub fn run(
        &self,
        threads: &ThreadPool,
        stint: Stint,
        tally: &mut Tally,
        known: &[Fault],
    ) -> Result<Option<Counterexample>> {
        let tally = Mutex::new(tally);
        self.take_turns(threads, stint, |visit| self.judge(visit, &tally, known))
    }

    /// Hands each new input that the reference answers to `keep`, until that says that it has enough. It also
    /// learns whether the input is a few edits away from one with another outcome, such as `No` for `Yes`.
    pub fn collect(
        &self,
        threads: &ThreadPool,
        stint: Stint,
        keep: impl Fn(&Case, bool) -> Result<bool> + Sync,
    ) -> Result<()> {
        let visit = |Visit { case, turn, outcome, random }: Visit<'_>| {
            outcome.is_unanswered = case.is_unchecked();
            if outcome.is_unanswered {
                return Ok(None);
            }
            let answer = self.subject.problem.answers.answer(&case)?;
            outcome.answer_per_byte = answer.magnitude() / case.rank().clutter.max(1) as f64;
            self.state().cases += 1;
            self.adopt(&case, &answer, random);
            let is_borderline = matches!(turn, Turn::Mutant(parent, _) if parent.outcome != self.outcome_of(&answer));
            Ok(keep(&case, is_borderline)?.then_some(()))
        };
        self.take_turns(threads, stint, visit).map(drop)
    }

    /// Visits one new input after another, until a visit gives a value or the stint ends.
    fn take_turns<T: Send>(
        &self,
        threads: &ThreadPool,
        stint: Stint,
        visit: impl Fn(Visit<'_>) -> Result<Option<T>> + Sync,
    ) -> Result<Option<T>> {
        let (halt, last_case) = (Mutex::new(None), self.cases().saturating_add(stint.max_cases));
        let lock = || halt.lock().expect("no thread panics under the lock");
        let large_turns = AtomicUsize::new(0);
        threads.broadcast(|_| {
            while self.cases() < last_case && lock().is_none() {
                // A thread that would only wait for another's large input runs small ones in the meantime.
                let is_late = Instant::now() >= stint.deadline;
                if is_late && large_turns.load(Relaxed) == 0 {
                    break;
                }
                let Some((lane, turn, mut random)) = self.next_turn(is_late || stint.is_small_only) else {
                    // A lane opens to further threads when its first turn has shown what it costs.
                    if is_late || !self.state().lanes.has_running_turn() {
                        break;
                    }
                    std::thread::sleep(Duration::from_millis(1));
                    continue;
                };
                let is_large = usize::from(!matches!(lane, Lane::Tiny | Lane::Small));
                let (began, mut outcome) = (Instant::now(), Outcome::default());
                large_turns.fetch_add(is_large, Relaxed);
                let found =
                    debug_span!("explore", ?lane).in_scope(|| self.take(&turn, &visit, &mut outcome, &mut random));
                large_turns.fetch_sub(is_large, Relaxed);
                self.state().lanes.end(lane, &turn, &Outcome { time: began.elapsed(), ..outcome });
                if let Some(halt) = found.transpose() {
                    lock().get_or_insert(halt);
                }
            }
        });
        lock().take().transpose()
    }

    fn next_turn(&self, is_small_only: bool) -> Option<(Lane, Turn, Random)> {
        let state = &mut *self.state();
        state.turns += 1;
        let mut random = self.key.stream(state.turns);
        let (lane, turn) = state.lanes.next(is_small_only, &mut random)?;
        Some((lane, turn, random))
    }

    /// An input that is slow for the program is slow for any solution, so the reference gets another, longer try. If it
    /// runs out of that time too it is a brute force, and gets no more.
    fn with_slow_answer(&self, trial: Trial) -> Result<Trial> {
        let is_wanted = trial.case.is_unchecked() && trial.fault.is_none() && trial.dispute.is_none();
        let Some(time) = time_to_match(trial.run.cpu_time()).filter(|_| is_wanted && !self.state().has_brute_force)
        else {
            return Ok(trial);
        };
        let trial = self.subject.answered(trial, Effort::Timed(time))?;
        self.state().has_brute_force |= trial.case.is_unchecked();
        let is_warm_failure = trial.fault.is_some() && trial.run.usage.is_some_and(|usage| usage.is_warm);
        if is_warm_failure { self.subject.trial_in(trial.case, Mode::Cold) } else { self.subject.reviewed(trial) }
    }

    fn take<T>(
        &self,
        turn: &Turn,
        visit: impl Fn(Visit<'_>) -> Result<Option<T>>,
        outcome: &mut Outcome,
        random: &mut Random,
    ) -> Result<Option<T>> {
        interrupt::check()?;
        for drawn in turn.inputs(self.inputs.spec(), &self.dictionary, self.max_size, random) {
            if !self.state().seen.insert(files::hash(&drawn.text)) {
                continue;
            }
            outcome.is_new = true;
            if let Some(case) = self.inputs.case(drawn, turn.ask())?
                && let Some(found) = visit(Visit { case, turn, outcome, random })?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn judge(&self, visit: Visit<'_>, tally: &Mutex<&mut Tally>, known: &[Fault]) -> Result<Option<Counterexample>> {
        let Visit { case, turn, outcome, random } = visit;
        let is_unanswered = |case: &Case| case.is_unchecked() && self.subject.problem.has_reference();
        // The program may take seconds too, and could show no wrong answer. Other stages look for slow inputs.
        if is_unanswered(&case) && !turn.is_full_size() {
            outcome.is_unanswered = true;
            return Ok(None);
        }
        let trial = self.with_slow_answer(self.subject.trial(case)?)?;
        outcome.is_unanswered = is_unanswered(&trial.case);
        outcome.answer_per_byte = trial.run.output.magnitude() / trial.case.text().len().max(1) as f64;
        self.state().cases += u64::from(trial.dispute.is_none());
        if trial.fault.is_none() && trial.dispute.is_none() && !outcome.is_unanswered {
            self.adopt(&trial.case, &trial.run.output, random);
        }
        let tally = &mut tally.lock().expect("no thread panics under the lock");
        tally.count(&trial, false);
        let fault = trial.fault.clone().filter(|fault| !tally.count_repeat(known, fault));
        Ok(fault.map(|fault| Counterexample { trial, fault, found_in: FoundIn::Exploration, check: None }))
    }
}
