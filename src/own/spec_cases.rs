//! A spec's cases: those that the validator lets through and the reference can answer.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::Input;
use super::checker::Checker;
use super::program::OwnProgram;
use super::reach::{Outlook, raise};
use super::schedule::Recipe;
use super::sources::Sources;
use crate::model::{Case, Ending, Haste, Limits, Result};
use crate::random::Key;
use crate::report::text::{counted, thousands};
use crate::runner::{Program, Terms};
use crate::spec::{Drawn, Family, InputSpec, Int};

/// Inputs that are made for one case, until the validator accepts one.
const TRIES_IF_SMALL: usize = 12;
const TRIES_IF_LARGE: usize = 3;
/// A slow validator runs out of time on more, and would do so again.
const MOST_RETRIED_BYTES: usize = 2 << 20;
const SMALL_CAP: usize = 100;
/// If the reference fails where no value and no count passes these, it is broken.
const TINY_VALUE: Int = 20;
const TINY_CAP: usize = 6;
/// The same for a crash near lower bounds up to this.
const LOW_BOUND: Int = 2_000;
const LEAST_PATIENCE: Duration = Duration::from_secs(1);
const PATIENCE_FOR_JUDGE_DATA: Duration = Duration::from_secs(5);
/// A reference that gets this far is no brute force, and has three times as long.
const LARGE_BYTES: usize = 100_000;
/// In a timed search, slow cases get this, and half of the time since.
const SLOW_ALLOWANCE: Duration = Duration::from_secs(3);
/// After so many large cases of one cap in a row were beyond reach, no more are made.
const MOST_WASTED: usize = 6;

pub struct SpecCases<'a> {
    sources: &'a Sources,
    pub spec: &'a InputSpec,
    reference: &'a OwnProgram,
    /// The reference, with as much time as `haste` allows.
    hurried: Program,
    /// For a draft, whose inputs may have no answer.
    checker: Option<Checker>,
    haste: Haste,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    began: Option<Instant>,
    slow_time: Duration,
    /// The slow cases that were given out, which a second look must find again.
    granted: HashSet<u64>,
    wasted: HashMap<Option<usize>, usize>,
    compared: Vec<Int>,
    made: u64,
    invalid: u64,
    unanswered: u64,
    first_crash: Option<String>,
}

impl Sources {
    /// A pure function of its arguments. With its extent.
    pub fn drawn(
        &self,
        spec: &InputSpec,
        (family, cap): Recipe,
        seed: u64,
        index: u64,
    ) -> Result<Option<(Input, Vec<Int>)>> {
        let mut random = Key::new(&format!("spec {} {} {seed}", family.name(), cap.unwrap_or(0))).stream(index);
        for _ in 0..if is_small(cap) { TRIES_IF_SMALL } else { TRIES_IF_LARGE } {
            let Some(drawn) = spec.generate(family, cap, &mut random) else { break };
            let is_last = drawn.text.len() > MOST_RETRIED_BYTES;
            let accepted = self.accepted(spec, drawn)?;
            if accepted.is_some() || is_last {
                return Ok(accepted);
            }
        }
        Ok(None)
    }

    pub fn accepted(&self, spec: &InputSpec, Drawn { text, mut extent }: Drawn) -> Result<Option<(Input, Vec<Int>)>> {
        extent.push(text.len() as Int);
        Ok(self
            .validators
            .filter(Input::new(text, format!("an input from {}", spec.spec.file())))?
            .map(|input| (input, extent)))
    }
}

fn is_small(cap: Option<usize>) -> bool {
    cap.is_some_and(|cap| cap <= SMALL_CAP)
}

impl<'a> SpecCases<'a> {
    pub fn new(sources: &'a Sources, spec: &'a InputSpec, haste: Haste) -> Result<Self> {
        let reference = sources.reference.as_deref().ok_or_else(|| sources.shared.lacks_reference())?;
        let program = reference.program()?;
        let time = match haste {
            Haste::Patient => PATIENCE_FOR_JUDGE_DATA,
            Haste::Counted => LEAST_PATIENCE,
            Haste::Timed(all) => (all / 20).clamp(LEAST_PATIENCE, PATIENCE_FOR_JUDGE_DATA),
        };
        let hurried = program.under(Terms { limits: Limits { time, ..program.terms.limits }, ..program.terms });
        let checker =
            sources.shared.spec.is_none().then(|| Checker::new(sources.checker.clone(), &sources.shared.description));
        Ok(Self { sources, spec, reference, hurried, checker, haste, tally: Mutex::default() })
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().expect("no thread panics under the lock")
    }

    fn may_be_slow(&self, index: u64) -> bool {
        let tally = &mut *self.tally();
        let allowed = SLOW_ALLOWANCE + tally.began.get_or_insert_with(Instant::now).elapsed() / 2;
        !matches!(self.haste, Haste::Timed(_)) || tally.slow_time < allowed || tally.granted.contains(&index)
    }

    pub fn case(&self, recipe: Recipe, seed: u64, index: u64) -> Result<Option<Case>> {
        let is_hopeless = self.tally().wasted.get(&recipe.1).is_some_and(|&wasted| wasted >= MOST_WASTED);
        if !is_small(recipe.1) && (is_hopeless && !self.tally().granted.contains(&index) || !self.may_be_slow(index)) {
            return Ok(self.leave_out(&mut self.tally()));
        }
        let began = Instant::now();
        let drawn = self.sources.drawn(self.spec, recipe, seed, index)?;
        self.tally().slow_time += if is_small(recipe.1) { Duration::ZERO } else { began.elapsed() };
        self.answered(drawn, recipe, index)
    }

    /// Gives an input its answer, unless that would take too long.
    pub fn answered(
        &self,
        drawn: Option<(Input, Vec<Int>)>,
        (family, cap): Recipe,
        index: u64,
    ) -> Result<Option<Case>> {
        self.tally().made += 1;
        let Some((input, extent)) = drawn else {
            self.tally().invalid += 1;
            return Ok(None);
        };
        let limits = self.hurried.terms.limits;
        let time = if input.bytes.len() > LARGE_BYTES { 3 * limits.time } else { limits.time };
        let outlook = if self.tally().granted.contains(&index) {
            Outlook::Doubtful
        } else {
            self.sources.reach.outlook(&extent, time)
        };
        self.tally()
            .wasted
            .entry(cap)
            .and_modify(|wasted| *wasted = if outlook == Outlook::Beyond { *wasted + 1 } else { 0 })
            .or_default();
        let run = match outlook {
            Outlook::Quick => self.hurried.run_in_haste(&input.job())?,
            // A warm runner that overruns is lost.
            Outlook::Doubtful if self.may_be_slow(index) => self
                .hurried
                .under(Terms { limits: Limits { time, ..limits }, cold: true, ..self.hurried.terms })
                .run_in_haste(&input.job())?,
            _ => {
                return Ok(self.leave_out(&mut self.tally()));
            }
        };
        let (usage, is_crash, is_drafted) = (
            run.usage.unwrap_or_default(),
            matches!(run.ending, Ending::Crashed(_)),
            self.sources.shared.spec.is_none(),
        );
        let is_tiny = cap.is_some_and(|cap| cap <= TINY_CAP)
            && (is_crash && family == Family::Tiny && extent.iter().all(|&value| value <= LOW_BOUND)
                || extent.iter().rev().skip(1).all(|&value| value <= TINY_VALUE));
        if run.ending == Ending::Finished
            && self.checker.as_ref().map_or(Ok(false), |own| own.refuses_answer(&input, &run.output))?
        {
            self.tally().invalid += 1;
            return Ok(None);
        }
        let tally = &mut *self.tally();
        if run.ending == Ending::Finished {
            if !self.sources.reach.note_answer(&extent, usage.cpu_time, usage.is_warm) {
                tally.slow_time += usage.cpu_time;
            }
            tally.granted.extend((outlook == Outlook::Doubtful).then_some(index));
            input.answer.get_or_init(|| run.output);
        } else if !is_tiny || is_drafted {
            // A validator may let through what the statement rules out, and then a crash says nothing of size.
            if !(is_crash && is_drafted) {
                self.sources.reach.note_failure(&extent, is_crash);
            }
            tally.slow_time += usage.cpu_time;
            if let Ending::Crashed(cause) = &run.ending {
                tally.first_crash.get_or_insert_with(|| format!("{cause} on {}", input.quoted()));
            }
            return Ok(self.leave_out(tally));
        }
        raise(&mut tally.compared, &extent);
        Ok(Some(Case::new(input)))
    }

    fn leave_out(&self, tally: &mut Tally) -> Option<Case> {
        tally.unanswered += 1;
        // Judge data has no result to carry the notes.
        if self.haste == Haste::Patient {
            let name = self.reference.name();
            self.sources.shared.notes.add(format!(
                "warning: the reference {name} is too slow for some inputs, or fails on them, so the tests do not reach the bounds"
            ));
        }
        None
    }

    pub fn notes(&self) -> Vec<String> {
        let (tally, name) = (self.tally(), self.reference.name());
        let sizes = Some(self.spec.describe_extent(&tally.compared)).filter(|sizes| !sizes.is_empty());
        let left_out = (tally.unanswered > 0).then(|| {
            format!(
                "it was not run on {}, for which {name} is too slow or fails",
                counted(tally.unanswered, "other case")
            )
        });
        let compared = sizes.map(|sizes| format!("was compared up to {}", sizes.join(", ")));
        let refused = (10 * tally.invalid > tally.made).then(|| {
            format!(
                "no valid input came of {} of {} tries; a rule or the validator refused them",
                thousands(tally.invalid),
                thousands(tally.made)
            )
        });
        let crash = tally.first_crash.as_ref().map(|cause| format!("the reference {name} {cause}"));
        let reach = compared.into_iter().chain(left_out).reduce(|compared, left_out| format!("{compared}; {left_out}"));
        reach.into_iter().chain(refused).chain(crash).collect()
    }
}
