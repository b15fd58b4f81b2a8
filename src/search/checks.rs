//! Looks for bugs that need no reference: undefined behaviour, and state that is kept from one test to the next.

use std::ops::Range;
use std::time::Instant;

use super::ledger::{Counterexample, FoundIn};
use crate::judging::{Isolation, Subject, Trial};
use crate::model::{Case, Check, Effort, Fault, Mode, Result, Solver, Stream};
use crate::problem::Ask;
use crate::runner::{is_arithmetic_fault, may_be_a_hash};
use crate::spec::Family;
use crate::support::interrupt;
use crate::support::random::Key;

const FIRST_CASES: usize = 24;
const LARGE_CASES: usize = 12;
/// A case whose id allows counts of at least this size is a large one.
const LARGE_CAP: usize = 1_000;
/// A timed search goes on with this many random small inputs, as far as its time allows.
const RANDOM_CASES: usize = 500;
const RANDOM_CAP: usize = 40;
const ISOLATED_CASES: usize = 100;
const MAX_ISOLATED_BYTES: usize = 4 << 10;
/// The caps and the ordinals of the extreme inputs. Small ones give the best repros, but time may not last for them all.
const EXTREMES: [(Option<usize>, Range<usize>); 4] = [(Some(4), 0..6), (None, 0..2), (Some(4), 6..24), (None, 2..16)];

/// Calls `work` with the solver that makes a check of the subject's program. Gives `None` if it cannot be made.
pub fn with_check<T>(
    subject: Subject<'_>,
    check: Check,
    work: impl FnOnce(Subject<'_>) -> Result<T>,
) -> Result<Option<T>> {
    let isolation = if check == Check::Isolation { Isolation::of(subject)? } else { None };
    let solver = match check {
        Check::Sanitizers => subject.solver.sanitized(),
        Check::Isolation => isolation.as_ref().map(|isolation| isolation as &dyn Solver),
    };
    solver.map(|solver| work(Subject { solver, ..subject })).transpose()
}

pub struct Checks<'a> {
    pub subject: Subject<'a>,
    pub stream: &'a dyn Stream,
    /// The indices of the stream that the search has reached.
    pub judged: Vec<u64>,
    /// The seed and the size limit of extreme inputs, if the search may leave the stream.
    pub extremes: Option<(u64, Option<usize>)>,
    pub deadline: Option<Instant>,
    pub known: &'a [Fault],
}

impl Checks<'_> {
    fn has_time(&self) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }

    fn of_stream(&self, index: u64) -> Result<Option<(Case, FoundIn)>> {
        Ok(self.stream.case(index)?.map(|case| (case, FoundIn::Stream(index))))
    }

    fn counterexample(&self, trial: Trial, found_in: FoundIn, check: Option<Check>) -> Option<Counterexample> {
        let fault = trial.fault.clone().filter(|fault| !self.known.contains(fault))?;
        Some(Counterexample { trial, fault, found_in, check })
    }

    /// Runs the first cases, extreme inputs and the largest cases under the sanitizers.
    pub fn undefined_behaviour(&self, sanitized: Subject<'_>) -> Result<Option<Counterexample>> {
        let inputs = if self.extremes.is_some() { self.subject.problem.spec_inputs(None)? } else { None };
        let ordinals = EXTREMES.into_iter().flat_map(|(cap, ordinals)| ordinals.map(move |ordinal| (cap, ordinal)));
        let made = |ordinal: usize, cap: Option<usize>, family: Option<Family>| {
            let (inputs, (seed, max_size)) = inputs.as_ref().zip(self.extremes)?;
            let (random, cap) = (
                &mut Key::new(&format!("extremes {seed}")).stream(ordinal as u64),
                cap.into_iter().chain(max_size).min(),
            );
            let drawn = match family {
                Some(family) => inputs.spec().generate(family, cap, random)?,
                None => inputs.spec().extreme(ordinal, cap, random)?,
            };
            Some(inputs.case(drawn, Ask::Never).map(|case| case.map(|case| (case, FoundIn::Exploration))))
        };
        let extremes = ordinals.filter_map(|(cap, ordinal)| made(ordinal, cap, None));
        let families = [Family::Tiny, Family::Uniform, Family::Mixed].into_iter().cycle().take(RANDOM_CASES);
        let random = families
            .enumerate()
            .filter_map(|(ordinal, family)| made(ordinal, Some(2 + ordinal % RANDOM_CAP), Some(family)));
        let (first, later) = self.judged.split_at(FIRST_CASES.min(self.judged.len()));
        let large = later.iter().filter(|&&index| !(1..LARGE_CAP).contains(&self.stream.id(index).max_size));
        let of_stream = |&index: &u64| self.of_stream(index);
        let large = large.take(LARGE_CASES).map(of_stream);
        let mut cases = first.iter().map(of_stream).chain(extremes).chain(large).chain(random);
        let (mut harmless, mut too_slow_bytes) = (Vec::<Fault>::new(), usize::MAX);
        while self.has_time()
            && let Some(next) = cases.next()
        {
            interrupt::check()?;
            let Some((case, found_in)) = next?.filter(|(case, _)| case.text().len() < too_slow_bytes) else { continue };
            let trial = sanitized.reviewed(sanitized.unchecked_trial(case.clone(), Mode::Warm)?)?;
            // The sanitizers slow a program down, so this is no failure, but inputs of about this size would do the same.
            if trial.run.is_borderline() {
                too_slow_bytes = case.text().len() / 2;
                continue;
            }
            let Some(fault) = trial.fault.clone().filter(|fault| !harmless.contains(fault)) else { continue };
            let plain = self.subject.unchecked_trial(case, Mode::Cold)?;
            let plain = self.subject.reviewed(self.subject.answered(plain, Effort::Counted)?)?;
            let found = match plain.fault {
                Some(_) => self.counterexample(plain, found_in, None),
                // Judges' compilers let arithmetic wrap, as in a hash. It is no fault where the answer is known to be
                // right.
                None if !plain.case.is_unchecked() && is_arithmetic_fault(&fault.cause) => {
                    harmless.push(fault);
                    None
                }
                // A product that overflows by mistake mostly spoils a large number in the output, and a hash does not.
                None if may_be_a_hash(&fault.cause) && plain.run.output.magnitude() < f64::from(u32::MAX) => None,
                None => self.counterexample(trial, found_in, Some(Check::Sanitizers)),
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Compares the last test of small inputs with the same test alone.
    pub fn kept_state(&self, isolated: Subject<'_>) -> Result<Option<Counterexample>> {
        for &index in self.judged.iter().take(ISOLATED_CASES).take_while(|_| self.has_time()) {
            interrupt::check()?;
            let is_small = (1..LARGE_CAP).contains(&self.stream.id(index).max_size) || self.stream.is_sample(index);
            let case = if is_small { self.stream.case(index)? } else { None };
            let Some(case) = case.filter(|case| case.text().len() <= MAX_ISOLATED_BYTES) else { continue };
            let (is_answered, trial) = (!case.is_unchecked(), isolated.unchecked_trial(case, Mode::Warm)?);
            // The program has passed this case, so its tests are meant to depend on each other.
            if trial.fault.is_some() && is_answered {
                break;
            } else if let Some(found) = self.counterexample(trial, FoundIn::Stream(index), Some(Check::Isolation)) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}
