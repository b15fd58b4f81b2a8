//! A spec's cases: those that the validator lets through, with answers where the reference can give them.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::Input;
use super::checker::Checker;
use super::program::ProblemProgram;
use super::reach::{CostEstimate, QUICK, Reach, raise};
use super::schedule::{Recipe, Turn};
use super::sources::Sources;
use crate::model::{Blueprint, Case, Effort, Ending, Limits, Result};
use crate::runner::{Program, Terms};
use crate::spec::{Drawn, Family, InputSpec, Int};
use crate::support::random::Key;
use crate::support::text::{counted, thousands};

/// Inputs that are made for one case, until the validator accepts one.
const TRIES_IF_SMALL: usize = 12;
const TRIES_IF_LARGE: usize = 3;
/// A slow validator runs out of time on more, and would do so again.
const MAX_RETRIED_BYTES: usize = 2 << 20;
const SMALL_CAP: usize = 100;
/// If the reference fails where no value and no count passes these, it is broken.
const TINY_VALUE: Int = 20;
const TINY_CAP: usize = 6;
/// The same for a crash near lower bounds up to this.
const LOW_BOUND: Int = 2_000;
pub const MIN_PATIENCE: Duration = Duration::from_secs(1);
const PATIENCE_FOR_JUDGE_DATA: Duration = Duration::from_secs(5);
/// A reference that gets this far is no brute force, and has three times as long.
const LARGE_BYTES: usize = 100_000;
/// In a timed search, slow cases get this, and half of the time since.
const SLOW_ALLOWANCE: Duration = Duration::from_secs(3);
/// After so many large cases of one cap in a row were beyond reach, no more are made.
const MAX_WASTED: usize = 6;

pub struct SpecCases<'a> {
    sources: &'a Sources,
    pub spec: &'a InputSpec,
    reach: &'a Reach,
    /// The reference, with as much time as `effort` allows.
    hurried: Option<Program>,
    /// For a draft, whose inputs may have no answer.
    checker: Option<Checker>,
    effort: Effort,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    began: Option<Instant>,
    slow_time: Duration,
    /// The slow cases that were given out, which a second look must find again.
    granted: HashSet<u64>,
    has_unchecked: bool,
    /// The large ones among them.
    unchecked: HashSet<u64>,
    wasted: HashMap<Option<usize>, usize>,
    compared: Vec<Int>,
    made: u64,
    invalid: u64,
    left_out: u64,
    first_crash: Option<String>,
}

/// What came of asking the reference.
enum Answer {
    Given,
    /// It shows that a draft's input is invalid.
    Refused,
    Beyond,
    Crashed,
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
            let is_last = drawn.text.len() > MAX_RETRIED_BYTES;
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
    pub fn new(sources: &'a Sources, (spec, reach): (&'a InputSpec, &'a Reach), effort: Effort) -> Result<Self> {
        let time = match effort {
            Effort::JudgeData => PATIENCE_FOR_JUDGE_DATA,
            Effort::Counted => MIN_PATIENCE,
            Effort::Timed(all) => (all / 20).clamp(MIN_PATIENCE, PATIENCE_FOR_JUDGE_DATA),
        };
        let hurried = sources.reference.as_deref().map(ProblemProgram::program).transpose()?;
        let hurried = hurried.map(|own| own.under(Terms { limits: Limits { time, ..own.terms.limits }, ..own.terms }));
        let checker = sources.is_drafted().then(|| Checker::new(sources.checker.clone(), &sources.shared.description));
        Ok(Self { sources, spec, reach, hurried, checker, effort, tally: Mutex::default() })
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().expect("no thread panics under the lock")
    }

    fn may_be_slow(&self, index: u64) -> bool {
        let tally = &mut *self.tally();
        let allowed = SLOW_ALLOWANCE + tally.began.get_or_insert_with(Instant::now).elapsed() / 2;
        !matches!(self.effort, Effort::Timed(_)) || tally.slow_time < allowed || tally.granted.contains(&index)
    }

    pub fn charge(&self, time: Duration) {
        // Less than this is a small case's start-up.
        self.tally().slow_time += time.saturating_sub(QUICK);
    }

    /// Judge data needs answers, and a draft's input may be invalid if it has none.
    fn needs_answers(&self) -> bool {
        self.effort == Effort::JudgeData || self.sources.is_drafted()
    }

    pub fn case(&self, turn: Turn, seed: u64, index: u64) -> Result<Option<Case>> {
        let (Turn::Drawn((_, cap)) | Turn::Hard(_, cap)) = turn;
        let is_hopeless = self.needs_answers() && {
            let tally = self.tally();
            tally.wasted.get(&cap).is_some_and(|&wasted| wasted >= MAX_WASTED) && !tally.granted.contains(&index)
        };
        if !is_small(cap) && (is_hopeless || !self.may_be_slow(index)) {
            return Ok(self.leave_out(&mut self.tally()));
        }
        let began = Instant::now();
        let (drawn, family, blueprint) = match turn {
            Turn::Drawn(recipe) => (self.sources.drawn(self.spec, recipe, seed, index)?, recipe.0, None),
            Turn::Hard(ordinal, _) => {
                let blueprint = Blueprint { design: self.spec.opening(ordinal), size: cap.unwrap_or(usize::MAX), seed };
                // Many worst cases break some rule, which is no news.
                let Some((input, extent, _)) = self.sources.designed(self.spec, &blueprint)? else { return Ok(None) };
                (Some((input, extent)), Family::Bounds, Some(blueprint))
            }
        };
        self.tally().slow_time += if is_small(cap) { Duration::ZERO } else { began.elapsed() };
        let case = self.answered(drawn, (family, cap), index)?;
        Ok(case.map(|case| blueprint.into_iter().fold(case, Case::made_to)))
    }

    /// Gives an input its answer. If that would take too long, it is unchecked or left out.
    pub fn answered(&self, drawn: Option<(Input, Vec<Int>)>, recipe: Recipe, index: u64) -> Result<Option<Case>> {
        self.tally().made += 1;
        let Some((input, extent)) = drawn else {
            self.tally().invalid += 1;
            return Ok(None);
        };
        let answer = self.hurried.as_ref().map(|hurried| self.ask(hurried, &input, &extent, recipe, index));
        let unasked = if self.sources.has_answers() { Answer::Given } else { Answer::Beyond };
        let (answer, tally) = (answer.transpose()?.unwrap_or(unasked), &mut *self.tally());
        Ok(match answer {
            Answer::Given => {
                raise(&mut tally.compared, &extent);
                Some(Case::new(input))
            }
            Answer::Refused => {
                tally.invalid += 1;
                None
            }
            // A small input on which the reference crashes may break a rule that the spec lacks.
            Answer::Crashed if is_small(recipe.1) => self.leave_out(tally),
            _ if self.needs_answers() => self.leave_out(tally),
            Answer::Beyond | Answer::Crashed => {
                if !is_small(recipe.1) {
                    tally.granted.insert(index);
                    tally.unchecked.insert(index);
                }
                tally.has_unchecked = true;
                Some(Case::new(input).unchecked_if(true))
            }
        })
    }

    fn ask(
        &self,
        hurried: &Program,
        input: &Input,
        extent: &[Int],
        (family, cap): Recipe,
        index: u64,
    ) -> Result<Answer> {
        let time = hurried.terms.limits.time * if input.bytes.len() > LARGE_BYTES { 3 } else { 1 };
        let outlook = match &*self.tally() {
            tally if tally.unchecked.contains(&index) => return Ok(Answer::Beyond),
            tally if tally.granted.contains(&index) => CostEstimate::Doubtful,
            _ => self.reach.outlook(extent, time),
        };
        self.tally()
            .wasted
            .entry(cap)
            .and_modify(|wasted| *wasted = if outlook == CostEstimate::Beyond { *wasted + 1 } else { 0 })
            .or_default();
        let run = match outlook {
            CostEstimate::Quick => hurried.run_in_haste(&input.job())?,
            // A warm runner that overruns is lost.
            CostEstimate::Doubtful if self.may_be_slow(index) => hurried.run_within(&input.job(), time)?,
            _ => return Ok(Answer::Beyond),
        };
        let (usage, is_crash) = (run.usage.unwrap_or_default(), matches!(run.ending, Ending::Crashed(_)));
        if run.ending == Ending::Finished {
            if self.checker.as_ref().map_or(Ok(false), |own| own.refuses_answer(input, &run.output))? {
                return Ok(Answer::Refused);
            }
            let tally = &mut *self.tally();
            if !self.reach.note_answer(extent, usage.cpu_time, usage.is_warm) {
                tally.slow_time += usage.cpu_time;
            }
            tally.granted.extend((outlook == CostEstimate::Doubtful).then_some(index));
            input.answer.get_or_init(|| run.output);
            return Ok(Answer::Given);
        }
        if matches!(run.ending, Ending::Rejected(_) | Ending::Deadlocked(_) | Ending::Unjudged(_)) {
            // Size is no excuse for these, and asking again gives the error.
            return Ok(if self.sources.is_drafted() { Answer::Refused } else { Answer::Given });
        }
        let is_tiny = cap.is_some_and(|cap| cap <= TINY_CAP)
            && (is_crash && family == Family::Tiny && extent.iter().all(|&value| value <= LOW_BOUND)
                || extent.iter().rev().skip(1).all(|&value| value <= TINY_VALUE));
        if is_tiny && !self.sources.is_drafted() {
            // Asking for it again gives the error.
            return Ok(Answer::Given);
        }
        // A validator may let through what the statement rules out, and then a crash says nothing of size.
        if !(is_crash && self.sources.is_drafted()) {
            self.reach.note_failure(extent, is_crash);
        }
        let tally = &mut *self.tally();
        tally.slow_time += usage.cpu_time;
        let Ending::Crashed(cause) = &run.ending else { return Ok(Answer::Beyond) };
        tally.first_crash.get_or_insert_with(|| format!("{cause} on {}", input.quoted()));
        Ok(Answer::Crashed)
    }

    fn reference_name(&self) -> &str {
        self.sources.reference.as_deref().map_or("", ProblemProgram::name)
    }

    fn leave_out(&self, tally: &mut Tally) -> Option<Case> {
        tally.left_out += 1;
        // Judge data has no result to carry the notes.
        if self.effort == Effort::JudgeData {
            let name = self.reference_name();
            self.sources.shared.notes.add(format!(
                "warning: the reference {name} is too slow for some inputs, or fails on them, so the tests do not reach the bounds"
            ));
        }
        None
    }

    pub fn notes(&self) -> Vec<String> {
        let (tally, name) = (self.tally(), self.reference_name());
        let sizes = Some(self.spec.describe_extent(&tally.compared)).filter(|sizes| !sizes.is_empty());
        let compared = sizes.map(|sizes| format!("was compared up to {}", sizes.join(", ")));
        let beyond = format!("for which {name} is too slow or fails");
        let unchecked = (tally.has_unchecked && self.hurried.is_some())
            .then(|| format!("it was run only for the limits on the cases {beyond}"));
        let left_out = (tally.left_out > 0 && self.needs_answers())
            .then(|| format!("it was not run on {}, {beyond}", counted(tally.left_out, "other case")));
        let refused = (10 * tally.invalid > tally.made).then(|| {
            format!(
                "no valid input came of {} of {} tries; a rule or the validator refused them",
                thousands(tally.invalid),
                thousands(tally.made)
            )
        });
        let crash = tally.first_crash.as_ref().map(|cause| format!("the reference {name} {cause}"));
        let reach = [compared, unchecked, left_out].into_iter().flatten().reduce(|all, next| format!("{all}; {next}"));
        reach.into_iter().chain(refused).chain(crash).collect()
    }
}
