//! A spec's cases: those that the validator lets through, with answers where the reference can give them.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tracing::debug;

use super::reference_cost::{CostEstimate, ReferenceCost, reaches};
use super::schedule::Turn;
use crate::budgets::QUICK_ANSWER;
use crate::inputs::{DrawnInput, FamilyAndCap, Sources, is_small_cap};
use crate::model::{Blueprint, Case, Effort, Ending, Error, Mode, Provenance, Result};
use crate::oracle::{AnswerKey, Reply};
use crate::problem::{Ask, SizeClass, SpecInputs};

use crate::runner::Program;
use crate::spec::{Drawn, Family, InputSpec, Int};
use crate::support::text::{counted, thousands};

/// An input is tiny if no count passes `TINY_CAP` and no value passes `TINY_VALUE`.
const TINY_CAP: usize = 6;
const TINY_VALUE: Int = 20;
/// In the `Tiny` family, values up to this count as near their lower bounds.
const LOW_VALUE: Int = 2_000;
/// After this many large cases of one cap in a row were too large for the reference, no more are made.
const MAX_WASTED: usize = 6;

const MAX_CRASHES: usize = 64;

pub struct SpecCases<'a> {
    key: &'a AnswerKey,
    pub sources: &'a Sources,
    pub spec: &'a InputSpec,
    cost: Arc<ReferenceCost>,
    /// The reference, under the time limit that `effort` allows.
    reference: Option<Program>,
    effort: Effort,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    began: Option<Instant>,
    slow_time: Duration,
    /// The indices of the slow cases that were given out. Asking for one again must give the same case, even with no
    /// time left.
    granted: HashSet<u64>,
    /// The indices in `granted` whose cases had no answer.
    unchecked: HashSet<u64>,
    has_unchecked: bool,
    /// By cap, how many cases in a row were too large for the reference.
    wasted: HashMap<Option<usize>, usize>,
    /// The extents of small inputs on which the reference crashed, each with the error that says so.
    crashes: Vec<(Vec<Int>, Error)>,
    /// One of those errors, if the reference has answered an input that was no smaller in any way.
    unexcused_crash: Option<Error>,
    made: u64,
    /// How many inputs came through `SpecInputs`, which have no index of their own.
    adopted: u64,
    invalid: u64,
    left_out: u64,
    passed_over: u64,
    first_crash: Option<String>,
}

/// Classifies an input by its size. The last entry of `extent` is the input's length, and not one of its values.
fn size_class((family, cap): FamilyAndCap, extent: &[Int]) -> SizeClass {
    let has_tiny_counts = cap.is_some_and(|cap| cap <= TINY_CAP);
    if has_tiny_counts && extent.iter().rev().skip(1).all(|&value| value <= TINY_VALUE) {
        SizeClass::Tiny
    } else if has_tiny_counts && family == Family::Tiny && extent.iter().all(|&value| value <= LOW_VALUE) {
        SizeClass::NearLowerBounds
    } else if is_small_cap(cap) {
        SizeClass::Small
    } else {
        SizeClass::Large
    }
}

impl<'a> SpecCases<'a> {
    pub fn new(key: &'a AnswerKey, spec: &'a InputSpec, cost: Arc<ReferenceCost>, effort: Effort) -> Result<Self> {
        let reference = key.reference()?.map(|reference| reference.program()).transpose()?;
        let reference = reference.map(|program| program.under(program.config.within(key.budget.time_for(effort, 0))));
        Ok(Self { key, sources: &key.sources, spec, cost, reference, effort, tally: Mutex::default() })
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().expect("no thread panics under the lock")
    }

    fn may_be_slow(&self, index: u64) -> bool {
        let tally = &mut *self.tally();
        let elapsed = tally.began.get_or_insert_with(Instant::now).elapsed();
        self.key.budget.allows_slow_case(self.effort, tally.slow_time, elapsed) || tally.granted.contains(&index)
    }

    pub fn charge(&self, time: Duration) {
        // Time up to `QUICK_ANSWER` is not charged, since even a small case takes that long to start.
        self.tally().slow_time += time.saturating_sub(QUICK_ANSWER);
    }

    /// Whether a case with no answer is left out. Judge data needs answers, and a drafted spec's input may be invalid
    /// if it has none.
    fn needs_answers(&self) -> bool {
        self.effort == Effort::JudgeData || self.sources.spec_provenance() == Some(Provenance::InferredSpec)
    }

    pub fn case(&self, turn: Turn, seed: u64, index: u64) -> Result<Option<Case>> {
        let (Turn::Drawn((_, cap)) | Turn::Hard(_, cap)) = turn;
        let is_hopeless = self.needs_answers() && {
            let tally = self.tally();
            tally.wasted.get(&cap).is_some_and(|&wasted| wasted >= MAX_WASTED) && !tally.granted.contains(&index)
        };
        if !is_small_cap(cap) && (is_hopeless || !self.may_be_slow(index)) {
            debug!(is_hopeless, "left out, since slow cases have had their share or get no answer");
            return Ok(self.leave_out(&mut self.tally()));
        }
        let began = Instant::now();
        let (drawn, family, blueprint) = match turn {
            Turn::Drawn(recipe) => (self.sources.drawn(self.spec, recipe, seed, index)?, recipe.0, None),
            Turn::Hard(ordinal, _) => {
                let blueprint = Blueprint { design: self.spec.opening(ordinal), size: cap.unwrap_or(usize::MAX), seed };
                // Many worst cases break one of the problem's rules, so such a refusal is not counted.
                let Some((drawn, _)) = self.sources.designed(self.spec, &blueprint)? else { return Ok(None) };
                (Some(drawn), Family::Bounds, Some(blueprint))
            }
        };
        self.tally().slow_time += if is_small_cap(cap) { Duration::ZERO } else { began.elapsed() };
        let case = self.answered(drawn, (family, cap), index)?;
        Ok(case.map(|case| blueprint.into_iter().fold(case, Case::made_to)))
    }

    /// Makes a case of an input, with its answer. If the answer would take too long, the case is unchecked or left out.
    pub fn answered(&self, drawn: Option<DrawnInput>, recipe: FamilyAndCap, index: u64) -> Result<Option<Case>> {
        self.tally().made += 1;
        let Some(mut drawn) = drawn else {
            self.tally().invalid += 1;
            return Ok(None);
        };
        drawn.input.size_class = Some(size_class(recipe, &drawn.extent));
        let (reply, has_crashed) = match &self.reference {
            Some(reference) => self.ask(reference, &drawn, recipe.1, index)?,
            None if self.sources.description.has_answers() => (Reply::Answered, false),
            None => (Reply::TooLarge, false),
        };
        let tally = &mut *self.tally();
        Ok(match reply {
            // A broken reference is reported when the case is judged.
            Reply::Answered | Reply::BrokenReference => Some(Case::new(drawn.input)),
            Reply::PassedOver => {
                tally.passed_over += 1;
                None
            }
            Reply::InvalidInput if !has_crashed => {
                tally.invalid += 1;
                None
            }
            Reply::TooLarge if !self.needs_answers() => {
                if !is_small_cap(recipe.1) {
                    tally.granted.insert(index);
                    tally.unchecked.insert(index);
                }
                tally.has_unchecked = true;
                Some(Case::new(drawn.input).unchecked_if(true))
            }
            Reply::InvalidInput | Reply::TooLarge => self.leave_out(tally),
        })
    }

    /// Asks the reference, unless the input is likely too large for it, and learns from its time. Also says whether
    /// it crashed.
    fn ask(&self, reference: &Program, drawn: &DrawnInput, cap: Option<usize>, index: u64) -> Result<(Reply, bool)> {
        let DrawnInput { input, extent } = drawn;
        let time = self.key.budget.time_for(self.effort, input.bytes.len());
        let estimate = match &*self.tally() {
            tally if tally.unchecked.contains(&index) => return Ok((Reply::TooLarge, false)),
            tally if tally.granted.contains(&index) => CostEstimate::Doubtful,
            _ => self.cost.estimate(extent, time),
        };
        let count = |wasted: &mut usize| *wasted = if estimate == CostEstimate::Beyond { *wasted + 1 } else { 0 };
        self.tally().wasted.entry(cap).and_modify(count).or_default();
        let mode = match estimate {
            CostEstimate::Quick => Mode::Screen,
            // A warm runner that runs out of time must be restarted, so a run that may be slow gets a process of its
            // own.
            CostEstimate::Doubtful if self.may_be_slow(index) => Mode::Probe(time),
            _ => {
                debug!(?estimate, "the reference is not asked, since it was slow on inputs of this size");
                return Ok((Reply::TooLarge, false));
            }
        };
        let (reply, run) = self.key.ask(reference, input, mode)?;
        let (usage, tally) = (run.usage.unwrap_or_default(), &mut *self.tally());
        let has_crashed = matches!(run.ending, Ending::Crashed(_));
        if reply == Reply::Answered {
            if !self.cost.note_answer(extent, usage.cpu_time, usage.is_warm) {
                tally.slow_time += usage.cpu_time;
            }
            if estimate == CostEstimate::Doubtful {
                tally.granted.insert(index);
            }
            // The last entry is the length in bytes, which is no cause of a crash in so small an input.
            let is_unexcused = |(crash, _): &mut (Vec<Int>, Error)| reaches(extent, &crash[..crash.len() - 1]);
            tally.unexcused_crash =
                tally.unexcused_crash.take().or_else(|| Some(tally.crashes.extract_if(.., is_unexcused).next()?.1));
        } else if reply == Reply::TooLarge || reply == Reply::InvalidInput && has_crashed {
            // On a drafted spec's input, a crash suggests that the input is invalid, and says nothing about size.
            if !(has_crashed && input.provenance == Provenance::InferredSpec) {
                self.cost.note_failure(extent, has_crashed);
            }
            tally.slow_time += usage.cpu_time;
            if reply == Reply::InvalidInput && input.provenance == Provenance::Spec && tally.crashes.len() < MAX_CRASHES
            {
                let occasion = format!("on {}, although it answers larger ones", input.source);
                let error =
                    self.key.reference()?.map(|reference| AnswerKey::failure(reference, &run, input, &occasion));
                tally.crashes.extend(error.map(|error| (extent.clone(), error)));
            }
            if let Ending::Crashed(cause) = &run.ending {
                tally.first_crash.get_or_insert_with(|| format!("{cause} on {}", input.quoted()));
            }
        }
        Ok((reply, has_crashed))
    }

    fn adopted(&self, drawn: Option<DrawnInput>, ask: Ask) -> Result<Option<Case>> {
        if ask == Ask::Never {
            return Ok(drawn.map(|drawn| Case::new(drawn.input).unchecked_if(true)));
        }
        let index = {
            let tally = &mut *self.tally();
            tally.adopted += 1;
            tally.granted.extend((ask == Ask::Always).then_some(tally.adopted));
            tally.adopted
        };
        let cap = drawn.as_ref().map(|drawn| self.spec.largest_count(&drawn.extent));
        self.answered(drawn, (Family::Mixed, cap), index)
    }

    /// Fails if the reference has crashed on an input for another cause than its size.
    pub fn require_sound(&self) -> Result<()> {
        self.tally().unexcused_crash.take().map_or(Ok(()), Err)
    }

    fn leave_out(&self, tally: &mut Tally) -> Option<Case> {
        tally.left_out += 1;
        // `notes` is shown only with a search's result, so judge data needs a warning of its own.
        if self.effort == Effort::JudgeData {
            let name = self.key.reference_name();
            self.sources.note(format!(
                "warning: the reference {name} is too slow for some inputs, or fails on them, so the tests do not reach the bounds"
            ));
        }
        None
    }

    pub fn notes(&self) -> Vec<String> {
        let (tally, name) = (self.tally(), self.key.reference_name());
        let beyond = format!("for which {name} is too slow or fails");
        let unchecked = (tally.has_unchecked && self.reference.is_some())
            .then(|| format!("was run only for the limits on the cases {beyond}"));
        let left_out = (tally.left_out > 0 && self.needs_answers())
            .then(|| format!("was not run on {}, {beyond}", counted(tally.left_out, "other case")));
        let [invalid, made] = [tally.invalid, tally.made].map(thousands);
        let refused = (10 * tally.invalid > tally.made)
            .then(|| format!("no valid input came of {invalid} of {made} tries; a rule or the validator refused them"));
        let crash = tally.first_crash.as_ref().map(|cause| format!("the reference {name} {cause}"));
        let passed_over = [(name, tally.passed_over), ("the validator", self.sources.validators.passed_over())];
        let passed_over =
            passed_over.map(|(by, count)| (count > 0).then(|| format!("{by} passed over {}", counted(count, "input"))));
        [unchecked, left_out, refused, crash].into_iter().chain(passed_over).flatten().collect()
    }
}

impl SpecInputs for SpecCases<'_> {
    fn spec(&self) -> &InputSpec {
        self.spec
    }

    fn case(&self, drawn: Drawn, ask: Ask) -> Result<Option<Case>> {
        self.adopted(self.sources.accepted(self.spec, drawn)?, ask)
    }

    fn designed(&self, blueprint: &Blueprint, ask: Ask) -> Result<Option<Case>> {
        self.adopted(self.sources.designed(self.spec, blueprint)?.map(|(drawn, _)| drawn), ask)
    }
}
