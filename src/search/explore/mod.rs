//! The stage of a timed search that learns: it mutates the inputs on which the programs did something rare, and raises
//! sizes and values for as long as the reference answers. Its inputs depend on timing, so they have no ids.

mod dictionary;
mod ladder;
mod lanes;
mod pool;

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard};
use std::time::Instant;

use rayon::ThreadPool;
use tracing::debug_span;

use super::ledger::{Counterexample, FoundIn, Tally};
use crate::judging::Subject;
use crate::model::{Case, Fault, Output, Result, Role};
use crate::problem::SpecInputs;
use crate::spec::{Dictionary, Int};
use crate::support::files::{self, Hash};
use crate::support::interrupt;
use crate::support::random::{Key, Random};
use lanes::{Lanes, Outcome, Turn};
use pool::{Behaviour, Parent};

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
}

/// One call of `run`: what it adds to, and the failure or error that ends it.
struct Round<'t> {
    tally: &'t mut Tally,
    halt: Option<Result<Counterexample>>,
}

impl<'a> Explorer<'a> {
    /// Gives `None` if the problem has no spec. `label` seeds the random choices.
    pub fn new(subject: Subject<'a>, max_size: Option<usize>, label: &str) -> Result<Option<Self>> {
        let Some(inputs) = subject.problem.spec_inputs()? else { return Ok(None) };
        let reference = subject.problem.solvers.iter().find(|entry| entry.role == Role::Reference);
        let sources = [subject.solver.source(), reference.and_then(|entry| entry.solver.source())];
        let sources = sources.map(|source| String::from_utf8_lossy(&source.unwrap_or_default()).into_owned());
        let buckets = dictionary::reserved_buckets(&sources[0], inputs.spec().largest_size() as Int);
        let lanes = Lanes::new(inputs.spec(), max_size, buckets)?;
        let state = Mutex::new(State { lanes, turns: 0, seen: HashSet::new(), cases: 0 });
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
        self.state().lanes.pool.add(behaviour, Parent { tree, answer: output.number().map(Int::from) }, random);
    }

    /// Runs on to a case that fails in a way that is not `known`, or to the deadline, or until it has judged `max_cases`.
    pub fn run(
        &self,
        threads: &ThreadPool,
        (deadline, max_cases): (Instant, u64),
        (tally, known): (&mut Tally, &[Fault]),
    ) -> Result<Option<Counterexample>> {
        let (round, last_case) = (Mutex::new(Round { tally, halt: None }), self.cases().saturating_add(max_cases));
        let lock = || round.lock().expect("no thread panics under the lock");
        threads.broadcast(|_| {
            while Instant::now() < deadline && self.cases() < last_case && lock().halt.is_none() {
                let Some((turn, mut random)) = self.next_turn() else { break };
                if let Some(halt) = self.take(&turn, &round, known, &mut random).transpose() {
                    lock().halt.get_or_insert(halt);
                }
            }
        });
        lock().halt.take().transpose()
    }

    fn next_turn(&self) -> Option<(Turn, Random)> {
        let state = &mut *self.state();
        state.turns += 1;
        let mut random = self.key.stream(state.turns);
        Some((state.lanes.next(self.inputs.spec(), &mut random)?, random))
    }

    fn take(
        &self,
        turn: &Turn,
        round: &Mutex<Round<'_>>,
        known: &[Fault],
        random: &mut Random,
    ) -> Result<Option<Counterexample>> {
        interrupt::check()?;
        let (began, mut outcome, _span) = (Instant::now(), Outcome::default(), debug_span!("explore").entered());
        let mut found = None;
        for drawn in turn.inputs(self.inputs.spec(), &self.dictionary, self.max_size, random) {
            if found.is_some() || !self.state().seen.insert(files::hash(&drawn.text)) {
                continue;
            }
            outcome.is_new = true;
            let Some(case) = self.inputs.case(drawn, turn.ask())? else { continue };
            let trial = self.subject.trial(case)?;
            outcome.is_unanswered = trial.case.is_unchecked() && self.subject.problem.has_reference();
            self.state().cases += u64::from(trial.dispute.is_none());
            if trial.fault.is_none() && trial.dispute.is_none() && !outcome.is_unanswered {
                self.adopt(&trial.case, &trial.run.output, random);
            }
            let tally = &mut round.lock().expect("no thread panics under the lock").tally;
            tally.count(&trial, false);
            let fault = trial.fault.clone().filter(|fault| !tally.count_repeat(known, fault));
            found = fault.map(|fault| Counterexample { trial, fault, found_in: FoundIn::Exploration, check: None });
        }
        self.state().lanes.note(turn, &Outcome { time: began.elapsed(), ..outcome });
        Ok(found)
    }
}
