//! Makes a subtask's large tests by design: its shapes in pairs, the known worst cases, and rare answers scaled up.

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::prelude::*;
use tracing::debug;

use super::choose::Capacity;
use super::pool::{Attempt, Candidate, PoolRequest, Tier};
use crate::inputs::HARD_FAMILY;
use crate::model::{CaseId, Design, Effort, InputShape, Output, Result};
use crate::problem::Ask;
use crate::search::{AnswerKind, dictionary_of};
use crate::spec::{Breadth, Dictionary, Family, InputSpec};
use crate::support::files::{self, Hash};
use crate::support::progress::Progress;
use crate::support::random::Key;
use crate::support::text::thousands;

/// The caps at which the reference is tried, on the way up to the full size.
const LADDER: [usize; 8] = [12, 20, 40, 100, 300, 1_000, 5_000, 30_000];
/// No one answer may take more than this part of the time for all large tests.
const MAX_WAIT_PART: u32 = 8;
/// Where only a validator knows a subtask's bounds, these caps are tried, since bounds are round numbers.
const ROUND_CAPS: [usize; 17] =
    [8, 10, 15, 20, 50, 100, 200, 300, 500, 1_000, 2_000, 3_000, 5_000, 10_000, 20_000, 50_000, 100_000];
/// Tests are made in batches of this size, so that the choice does not depend on the number of threads.
const BATCH: usize = 4;
/// A row whose answer is trivial is drawn again this often, until so many such tries in a row have been in vain.
const REDRAWS: usize = 2;
const MAX_VAIN_REDRAWS: usize = 8;
/// A design that the validator refuses is tried again at a size this many times smaller, but not below `MIN_RETRIED`.
const STEP_DOWN: usize = 30;
const MIN_RETRIED: usize = 500;
/// After so many inputs in a row with no answer, the size is lowered.
const MAX_UNANSWERED: usize = 4;
/// The outcome of a long answer shows in its start.
const OUTCOME_BYTES: usize = 10_000;
const MAX_PARENT_BYTES: u64 = 500;
/// A small input is first stretched to this size, to see cheaply whether its answer lasts.
const STRETCH_PROBE: usize = 60;
const STRETCH_TRIES: usize = 12;
const MAX_STRETCHED_KINDS: usize = 4;
const DRAWN_FAMILIES: [Family; 5] =
    [Family::Largest, Family::Special, Family::Lopsided, Family::Largest, Family::Bounds];

/// What is asked of the large tests.
pub struct LargeRequest<'a> {
    pub request: &'a PoolRequest<'a>,
    pub capacity: Capacity,
    pub time: Duration,
    /// How many programs will run on each test. Their time is charged when the test is made.
    pub solutions: usize,
    /// Small candidates, of which those with rare answers are scaled up.
    pub pool: &'a [Candidate],
    /// The designs that the set has already.
    pub known: HashSet<Design>,
}

#[derive(Default)]
pub struct LargeTests {
    pub tests: Vec<Candidate>,
    /// What the tests lack, and why.
    pub gaps: Vec<String>,
    /// Whether the reference gave no answer to some input.
    pub has_unanswered: bool,
}

#[derive(Clone)]
enum Recipe {
    /// A row of the covering array, and how often it has been drawn before.
    Row(usize, usize),
    Designed(Design, Option<usize>),
    Drawn(Family, u64),
    /// Small inputs, the first of which that keeps its kind of answer is scaled up. With no kind, any answer will do.
    Stretched(Vec<Vec<u8>>, Option<AnswerKind>),
}

struct Maker<'a> {
    asked: &'a LargeRequest<'a>,
    spec: &'a InputSpec,
    breadth: Breadth<'a>,
    /// The cap on counts, if the full size is out of reach.
    size: Option<usize>,
}

impl LargeRequest<'_> {
    pub fn make(&self) -> Result<LargeTests> {
        let Some(spec) = self.request.spec().filter(|_| self.capacity.tests > 0) else { return Ok(<_>::default()) };
        let began = Instant::now();
        let _progress = Progress::new("making large tests", 0, Some(began + self.time));
        let mut maker =
            Maker { asked: self, spec, breadth: spec.breadth(&mut self.request.random("breadth")), size: None };
        let (mut is_too_slow, plain) = maker.find_size(began + self.time / 2)?;
        let (mut waiting, mut taken) = (maker.recipes()?, Taken::new(self)?);
        // The input that showed the size to be feasible serves as the uniformly random test.
        plain
            .into_iter()
            .filter(|_| self.known.is_empty() && self.capacity.tests > BATCH)
            .for_each(|plain| _ = taken.add(plain));
        let (mut parked, mut rows, mut vain, mut unanswered) = (HashMap::new(), HashSet::new(), 0, 0);
        let (mut judging_time, mut has_unanswered) = (Duration::ZERO, is_too_slow);
        while !waiting.is_empty()
            && !taken.is_full()
            && (taken.tests.is_empty() || began.elapsed() + judging_time < self.time)
        {
            let batch = waiting.drain(..BATCH.min(waiting.len()).min(taken.left.tests)).collect_vec();
            let started = Instant::now();
            let is_late = || !taken.tests.is_empty() && began.elapsed() + judging_time > self.time;
            let attempt = |recipe: &Recipe| if is_late() { Ok(Attempt::Skipped) } else { maker.attempt(recipe) };
            let made: Vec<Attempt> = batch.par_iter().with_max_len(1).map(attempt).collect::<Result<_>>()?;
            let (each, before) = (started.elapsed() / batch.len() as u32, taken.tests.len());
            for (recipe, attempt) in batch.into_iter().zip(made) {
                unanswered = if matches!(attempt, Attempt::Unanswered) { unanswered + 1 } else { 0 };
                has_unanswered |= unanswered > 0;
                let is_invalid = matches!(attempt, Attempt::Invalid);
                let candidate =
                    attempt.made().filter(|one| one.profile.shapes.iter().all(|it| it.kind != InputShape::REPEATED));
                let Recipe::Row(row, draws) = recipe else {
                    candidate.into_iter().for_each(|candidate| _ = taken.add(candidate));
                    continue;
                };
                let is_good = candidate.as_ref().map(|one| taken.is_trivial(one)).transpose()? == Some(false);
                vain = if is_good && draws > 0 { 0 } else { vain + usize::from(draws > 0) };
                if !is_good && draws < REDRAWS && vain < MAX_VAIN_REDRAWS {
                    parked.extend(candidate.filter(|_| !parked.contains_key(&row)).map(|candidate| (row, candidate)));
                    waiting.insert(waiting.len().min(BATCH), Recipe::Row(row, draws + 1));
                } else if let Some(candidate) = parked.remove(&row).filter(|_| !is_good).or(candidate) {
                    rows.extend(taken.add(candidate).then_some(row));
                } else if is_invalid {
                    let size =
                        Some(maker.size.unwrap_or(spec.largest_size()) / STEP_DOWN).filter(|&size| size >= MIN_RETRIED);
                    waiting.extend(size.map(|size| Recipe::Designed(maker.breadth.row(row), Some(size))));
                }
            }
            // A solution needs less time for a test than it took to make, check and answer it.
            judging_time += each * (self.solutions * (taken.tests.len() - before)) as u32 * 2 / 3;
            if unanswered >= MAX_UNANSWERED {
                let size = maker.size.unwrap_or(spec.largest_size());
                let Some(lower) = LADDER.into_iter().rfind(|&cap| cap < size) else { break };
                (maker.size, is_too_slow, unanswered) = (Some(lower), true, 0);
            } else if taken.tests.is_empty() && began.elapsed() > self.time {
                break;
            }
        }
        for (row, candidate) in parked.into_iter().sorted_by_key(|&(row, _)| row) {
            rows.extend(taken.add(candidate).then_some(row));
        }
        debug!(tests = taken.tests.len(), time = ?began.elapsed(), ?judging_time, "made the large tests");
        let mut gaps = Vec::new();
        if let Some(size) = maker.size.filter(|_| is_too_slow) {
            let size = thousands(size as u64);
            gaps.push(format!(
                "the reference is too slow for the full size, or fails on it, so counts stop near {size}"
            ));
        }
        let all = maker.breadth.rows();
        if rows.len() < all && self.known.is_empty() && (taken.is_full() || !waiting.is_empty()) {
            let flag = match () {
                () if taken.left.tests == 0 => "--max-tests",
                () if taken.is_full() => "--max-bytes",
                () => "--time",
            };
            gaps.push(format!(
                "{} of the {all} large tests that pair all shapes are there; raise {flag} for more",
                rows.len()
            ));
        }
        Ok(LargeTests { tests: taken.tests, gaps, has_unanswered })
    }
}

struct Taken {
    tests: Vec<Candidate>,
    left: Capacity,
    /// How many tests did not fit the bytes that were left.
    misfits: usize,
    dictionary: Dictionary,
    /// The outcome of each test, if the small inputs have shown that there are several.
    outcomes: Option<Vec<AnswerKind>>,
}

impl Taken {
    fn new(asked: &LargeRequest<'_>) -> Result<Self> {
        let dictionary = dictionary_of(asked.request.problem);
        let mut taken = Self { tests: Vec::new(), left: asked.capacity, misfits: 0, dictionary, outcomes: None };
        let outcomes: HashSet<AnswerKind> = asked.pool.iter().map(|one| taken.outcome(one)).try_collect()?;
        taken.outcomes = (outcomes.len() > 1).then(Vec::new);
        Ok(taken)
    }

    fn outcome(&self, candidate: &Candidate) -> Result<AnswerKind> {
        let answer = candidate.test.answer.bytes()?;
        Ok(AnswerKind::of(&answer[..answer.len().min(OUTCOME_BYTES)], &self.dictionary).outcome())
    }

    fn is_full(&self) -> bool {
        self.left.tests == 0 || self.misfits >= 2
    }

    fn add(&mut self, candidate: Candidate) -> bool {
        let bytes = candidate.test.input.length + candidate.test.answer.length;
        self.misfits += usize::from(bytes > self.left.bytes);
        let is_new = self.tests.iter().all(|other| other.test.input.hash != candidate.test.input.hash);
        let is_taken = is_new && bytes <= self.left.bytes && self.left.tests > 0;
        if is_taken {
            self.left = Capacity { tests: self.left.tests - 1, bytes: self.left.bytes - bytes };
            let outcome = self.outcome(&candidate).unwrap_or_default();
            self.outcomes.iter_mut().for_each(|outcomes| outcomes.push(outcome.clone()));
            self.tests.push(candidate);
        }
        is_taken
    }

    /// An answer is trivial if it is one token over and over, or if too many of the tests have it or its outcome already.
    fn is_trivial(&self, candidate: &Candidate) -> Result<bool> {
        let same = self.tests.iter().filter(|other| other.test.answer.hash == candidate.test.answer.hash).count();
        let outcome = Some(self.outcome(candidate)?).filter(|outcome| *outcome != AnswerKind::default());
        let alike = self.outcomes.iter().flatten().filter(|other| Some(*other) == outcome.as_ref()).count();
        let is_too_common = 5 * same > 2 * self.tests.len() || alike > 2 && 3 * alike > 2 * self.tests.len();
        Ok(is_too_common || is_monotonous(&candidate.test.answer.bytes()?))
    }
}

fn is_monotonous(answer: &[u8]) -> bool {
    const SAMPLED: usize = 2_000;
    let tokens = Output::tokens(answer).step_by(1 + answer.len() / (8 * SAMPLED)).map(files::hash).collect_vec();
    let counts: HashMap<&Hash, usize> = tokens.iter().counts();
    tokens.len() >= 20 && counts.values().any(|&count| 50 * count >= 49 * tokens.len())
}

impl Maker<'_> {
    fn designed(&self, design: Design, size: Option<usize>, number: usize) -> Result<Attempt> {
        let request = self.asked.request;
        let id = CaseId { design, seed: request.seed.wrapping_add(number as u64), ..request.id(HARD_FAMILY, size) };
        request.attempt(&id, Tier::Other, Some(self.wait(size)))
    }

    /// How long the reference may take. If it answers inputs of a large size, it is no brute force and gets longer.
    fn wait(&self, size: Option<usize>) -> Duration {
        let budget = self.asked.request.problem.budgets.answers;
        let wait = budget.time_for(Effort::JudgeData, 4 * size.unwrap_or(self.spec.largest_size()));
        wait.min(self.asked.time / MAX_WAIT_PART).max(budget.search_time)
    }

    /// Lowers the size to what the subtask allows, and to what the reference can answer. Says whether the reference is
    /// the cause, and gives a random input of that size.
    fn find_size(&mut self, deadline: Instant) -> Result<(bool, Option<Candidate>)> {
        let below_full = |cap: &usize| *cap < self.spec.largest_size();
        let (mut answered, mut plain) = (LADDER[0] / 2, None);
        for cap in LADDER.into_iter().filter(below_full).map(Some).chain([None]) {
            match self.designed(Design::default(), cap, 0)? {
                // With no counts to lower, other values may still be answered.
                Attempt::Unanswered if cap.is_none() && self.spec.largest_size() <= answered => break,
                Attempt::Unanswered => {
                    self.size = Some(answered);
                    return Ok((true, plain));
                }
                Attempt::OutsideSubtask => {
                    self.size = Some(answered);
                    for round in ROUND_CAPS.into_iter().filter(|&round| round > answered).filter(below_full) {
                        let Some(made) = self.designed(Design::default(), Some(round), 0)?.made() else { break };
                        (self.size, plain) = (Some(round), Some(made));
                    }
                    break;
                }
                attempt => (answered, plain) = (cap.unwrap_or(answered), attempt.made()),
            }
            if cap.is_some() && Instant::now() > deadline && self.asked.time > self.wait(cap) {
                self.size = cap;
                return Ok((true, plain));
            }
        }
        Ok((false, plain))
    }

    /// Lists what to make, so that any first part of the list is a broad set.
    fn recipes(&self) -> Result<VecDeque<Recipe>> {
        let is_new = |design: &Design| !self.asked.known.contains(design);
        let rows = (0..self.breadth.rows()).filter(|&row| is_new(&self.breadth.row(row)));
        let mut rows = rows.map(|row| Recipe::Row(row, 0)).collect_vec();
        let later = rows.split_off(self.breadth.opening_rows().min(rows.len()));
        let mut worst =
            self.breadth.worst_cases().into_iter().filter(is_new).map(|design| Recipe::Designed(design, None));
        rows.extend(worst.next());
        let drawn = DRAWN_FAMILIES.into_iter().cycle().zip(0..self.asked.capacity.tests as u64);
        let others = self.stretches()?.into_iter().interleave(worst).collect_vec();
        let (mut later, mut others) = (later.chunks(3), others.chunks(1));
        let (mut drawn, mut all) = (drawn.map(|(family, index)| Recipe::Drawn(family, index)), VecDeque::from(rows));
        for turn in 1.. {
            let (paired, before) = (later.next(), all.len());
            all.extend(paired.into_iter().chain(others.next()).flatten().cloned());
            all.extend((paired.is_none() && (turn % 3 == 0 || all.len() == before)).then(|| drawn.next()).flatten());
            if all.len() == before {
                break;
            }
        }
        Ok(all)
    }

    /// Random large inputs seldom have an answer such as `Yes` or `-1`, or the largest one possible, but small ones do.
    fn stretches(&self) -> Result<Vec<Recipe>> {
        let small = self.asked.pool.iter().filter(|one| one.test.input.length <= MAX_PARENT_BYTES);
        let dictionary = dictionary_of(self.asked.request.problem);
        let mut parents = Vec::new();
        for Candidate { test, .. } in
            small.filter(|_| self.spec.largest_size() > LADDER[1] && self.asked.known.is_empty())
        {
            let answer = Output::Bytes(test.answer.bytes()?.into_owned());
            parents.push((
                AnswerKind::of(&answer.bytes(), &dictionary),
                answer.magnitude(),
                test.input.bytes()?.into_owned(),
            ));
        }
        self.asked.request.random("parents to stretch").shuffle(&mut parents);
        let greatest = parents.iter().sorted_by(|a, b| (b.1 / b.2.len() as f64).total_cmp(&(a.1 / a.2.len() as f64)));
        let greatest = greatest.filter(|parent| parent.1 > 0.0).take(3).map(|parent| parent.2.clone()).collect_vec();
        let by_kind = parents.into_iter().filter(|(kind, ..)| kind.is_special()).map(|(kind, _, text)| (kind, text));
        let by_kind = by_kind.into_group_map().into_iter().sorted().take(MAX_STRETCHED_KINDS).collect_vec();
        let of_kinds = [0, 1].into_iter().cartesian_product(&by_kind).filter_map(|(round, (kind, texts))| {
            Some(Recipe::Stretched(texts.chunks(STRETCH_TRIES).nth(round)?.to_vec(), Some(kind.clone())))
        });
        Ok(of_kinds.chain((!greatest.is_empty()).then_some(Recipe::Stretched(greatest, None))).collect())
    }

    fn attempt(&self, recipe: &Recipe) -> Result<Attempt> {
        let request = self.asked.request;
        match recipe {
            Recipe::Row(row, draws) => {
                let random = &mut request.random(&format!("row {row} {draws}"));
                let design = if *draws == 0 { self.breadth.row(*row) } else { self.breadth.varied_row(*row, random) };
                // Some counts fall just short of their bounds, so that they are not all round numbers.
                let full = self.size.unwrap_or(self.spec.largest_size());
                let size =
                    if row % 4 == 3 && full > 20 { Some(full - 1 - random.below(full / 100) * 2) } else { self.size };
                if *draws > 0 && !self.breadth.is_followed(&design) {
                    Ok(Attempt::Invalid)
                } else {
                    self.designed(design, size, *row)
                }
            }
            Recipe::Designed(design, size) => self.designed(design.clone(), size.or(self.size), 0),
            Recipe::Drawn(family, index) => request.attempt(
                &CaseId { index: *index, ..request.id(&family.name(), self.size) },
                Tier::Other,
                Some(self.wait(self.size)),
            ),
            Recipe::Stretched(parents, kind) => self.stretched(parents, kind.as_ref()),
        }
    }

    fn stretched(&self, parents: &[Vec<u8>], kind: Option<&AnswerKind>) -> Result<Attempt> {
        let request = self.asked.request;
        let Some(inputs) = &request.inputs else { return Ok(Attempt::Invalid) };
        let dictionary = dictionary_of(request.problem);
        let at = |parent: &[u8], size: Option<usize>, wait: Option<Duration>| -> Result<Option<Candidate>> {
            let random = &mut Key::new("a stretch").stream(request.seed.wrapping_add(parent.len() as u64));
            let drawn = self.spec.spec.tree_of(parent).and_then(|tree| self.spec.stretched(&tree, size, random));
            let Some(case) = drawn
                .map(|drawn| inputs.case(drawn, if wait.is_some() { Ask::Never } else { Ask::IfFeasible }))
                .transpose()?
                .flatten()
            else {
                return Ok(None);
            };
            let Some(made) = request.candidate(None, Tier::Other, &case, wait)?.made() else { return Ok(None) };
            let found = AnswerKind::of(&made.test.answer.bytes()?, &dictionary);
            Ok(kind.is_none_or(|kind| *kind == found).then_some(made))
        };
        let probe = Some(STRETCH_PROBE.min(self.size.unwrap_or(usize::MAX)));
        for parent in parents {
            if at(parent, probe, None)?.is_none() {
                continue;
            }
            let Some(mut made) = at(parent, self.size, Some(self.wait(self.size)))? else { break };
            let answer =
                if kind.is_some() { "an answer that large random inputs seldom have" } else { "a large answer" };
            made.test.purpose = format!("a small input with {answer}, scaled up");
            return Ok(Attempt::Made(Box::new(made)));
        }
        Ok(Attempt::Invalid)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_monotonous_if_nearly_all_of_many_tokens_are_equal() {
        assert!(is_monotonous(("-1\n".repeat(5_000) + "7\n").as_bytes()));
        assert!(!is_monotonous("-1\n-1\n-1\n4\n5\n".repeat(5_000).as_bytes()));
        assert!(!is_monotonous(b"-1 -1\n"));
    }
}
