//! Generates a pool of small and medium candidate tests, and those of the generators, with their answers.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::prelude::*;
use tracing::debug;

use crate::budgets::SelectionBudget;
use crate::inputs::HARD_FAMILY;
use crate::judging::{Subject, threads_like_these};
use crate::model::{
    Blueprint, Case, CaseId, Effort, Error, InputProfile, Provenance, Result, Selection, Stream, TestCase,
};
use crate::problem::{Ask, Problem, SpecInputs};
use crate::search::{Explorer, Stint};
use crate::spec::InputSpec;
use crate::support::files::Hash;
use crate::support::interrupt;
use crate::support::progress::Progress;
use crate::support::random::{Key, Random};

/// The number of case ids that are sorted into tiers. It is enough to fill every tier.
const IDS: u64 = 6_000;
/// Cases are made in batches, starting with this size, so that where a tier ends does not depend on the number of
/// threads.
const FIRST_BATCH: usize = 4;
const MAX_BATCH: usize = 32;
/// A tier ends after this many cases in a row that repeat an earlier input.
const MAX_REPEATS: usize = 16;

const SMALLEST_CAP: usize = 12;
const MEDIUM_CAP: usize = 300;
const DESIGNED_CAPS: [usize; 10] = [8, 12, 20, 40, 10, 100, 16, 300, 30, 1_000];
const EXPLORED_CAP: usize = 100;
/// The spec's own tiers stop at this many bytes, which only a spec with no small inputs comes near.
const TIER_BYTES: u64 = 2 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    Small,
    Medium,
    /// Designs at a modest size.
    Designed,
    /// Edits of inputs with rare answers, and all else that the search that learns makes.
    Explored,
    /// Those among them whose outcome differs from that of the input that was edited.
    Borderline,
    /// The cases of a generator program, which chooses its own sizes. The number is its index among the families.
    Printed(usize),
    /// Large tests, packs, and what the search for a survivor finds. None of these is in the pool.
    Other,
}

#[derive(Clone)]
pub struct Candidate {
    /// It is `None` if only the input itself can say what it is.
    pub id: Option<CaseId>,
    pub tier: Tier,
    /// Its purpose says how it was made.
    pub test: TestCase,
    pub profile: InputProfile,
}

/// What came of an attempt at a candidate.
pub enum Attempt {
    Made(Box<Candidate>),
    /// The spec gave no input, or a validator refused it.
    Invalid,
    OutsideSubtask,
    Unanswered,
    /// There was no time left for it.
    Skipped,
}

pub struct PoolRequest<'a> {
    pub problem: &'a Problem,
    pub seed: u64,
    pub subtask: Option<&'a str>,
    pub budget: SelectionBudget,
    /// It is `None` if the problem has no spec.
    pub inputs: Option<Box<dyn SpecInputs + 'a>>,
}

#[derive(Default)]
struct Pool {
    candidates: Vec<Candidate>,
    inputs: HashSet<Hash>,
}

impl Pool {
    fn add(&mut self, candidate: Candidate) {
        if self.inputs.insert(candidate.test.input.hash) {
            self.candidates.push(candidate);
        }
    }
}

impl Attempt {
    pub fn made(self) -> Option<Candidate> {
        if let Self::Made(candidate) = self { Some(*candidate) } else { None }
    }
}

impl<'a> PoolRequest<'a> {
    pub fn new(problem: &'a Problem, seed: u64, subtask: Option<&'a str>, budget: SelectionBudget) -> Result<Self> {
        Ok(Self { problem, seed, subtask, budget, inputs: problem.spec_inputs(subtask)? })
    }

    pub fn spec(&self) -> Option<&'a InputSpec> {
        self.problem.inputs.spec(self.subtask)
    }

    pub fn random(&self, purpose: &str) -> Random {
        Key::new(&format!("{purpose} {}", self.subtask.unwrap_or_default())).stream(self.seed)
    }

    /// Starts the id of one of the spec's cases. `size` caps its counts.
    pub fn id(&self, family: &str, size: Option<usize>) -> CaseId {
        let (problem, version) = (self.problem.recipe.clone(), self.spec().map_or(0, |spec| spec.version));
        CaseId {
            problem,
            family: family.to_owned(),
            version,
            max_size: size.unwrap_or(0),
            seed: self.seed,
            ..<_>::default()
        }
    }

    /// Generates the candidates tier by tier, with no input twice. The spec's tiers share `time`, and the generators
    /// share `printing_time`.
    pub fn gather(&self, time: Duration, printing_time: Duration) -> Result<Vec<Candidate>> {
        let Self { problem, seed, subtask, budget, .. } = *self;
        let selection = Selection {
            seed,
            effort: if budget.is_minimal() || self.spec().is_some() { Effort::Counted } else { Effort::JudgeData },
            must_repeat: true,
            subtask: subtask.map(str::to_owned),
            ..Selection::default()
        };
        let (mut pool, _progress) =
            (Pool::default(), Progress::new("making small tests", 0, Some(Instant::now() + time)));
        let stream = problem.stream(&selection)?;
        if let Some(spec) = self.spec() {
            let first = problem.given_tests.len() as u64;
            let is_drawn =
                |index: &u64| stream.id(*index).version == spec.version && stream.test_name(*index).is_none();
            let indices =
                (first..first + IDS).filter(is_drawn).map(|index| (stream.id(index).max_size, index)).collect_vec();
            for (tier, caps, count) in
                [(Tier::Small, 1..=SMALLEST_CAP, 300), (Tier::Medium, SMALLEST_CAP + 1..=MEDIUM_CAP, 80)]
            {
                let own = indices.iter().filter(|(cap, _)| caps.contains(cap)).take(budget.scaled(count)).collect_vec();
                self.fill(&mut pool, &own, (time / 5, TIER_BYTES), |(_, index)| {
                    self.of_stream(&*stream, tier, *index)
                })?;
            }
            let random = &mut self.random("designs of a modest size");
            let (breadth, caps) = (spec.breadth(random), DESIGNED_CAPS.into_iter().cycle().zip(0..));
            let id = |(cap, index): (usize, u64)| CaseId {
                design: breadth.any(random),
                seed: seed.wrapping_add(index),
                ..self.id(HARD_FAMILY, Some(cap))
            };
            let ids = caps.take(budget.scaled(120)).map(id).collect_vec();
            self.fill(&mut pool, &ids, (time / 5, TIER_BYTES), |id| {
                Ok(self.attempt(id, Tier::Designed, None)?.made())
            })?;
            if !budget.is_minimal() {
                pool = self.explore(pool, time * 2 / 5)?;
            }
        }
        stream.require_sound()?;
        let families = problem.families();
        let generators = families.iter().positions(|family| !family.is_fixed && !family.is_sized).collect_vec();
        for &generator in &generators {
            // A generator gets a stream of its own, so that it gets every seed.
            let effort = if budget.is_minimal() { Effort::Counted } else { Effort::JudgeData };
            let family = Some(families[generator].name.clone());
            let stream = problem.stream(&Selection { family, effort, ..selection.clone() })?;
            let indices = (0..budget.scaled((400 / generators.len()).max(60)) as u64).collect_vec();
            let limits =
                (printing_time / generators.len() as u32, (budget.scaled(100 << 20) / generators.len()) as u64);
            self.fill(&mut pool, &indices, limits, |&index| self.of_stream(&*stream, Tier::Printed(generator), index))?;
        }
        Ok(pool.candidates)
    }

    /// Makes a candidate of each item in turn, until the time or the bytes are used up. The first batch is always made.
    fn fill<T: Sync>(
        &self,
        pool: &mut Pool,
        mut waiting: &[T],
        (time, max_bytes): (Duration, u64),
        make: impl Fn(&T) -> Result<Option<Candidate>> + Sync,
    ) -> Result<()> {
        let (began, mut tried, mut bytes, mut repeats) = (Instant::now(), 0, 0, 0);
        while !waiting.is_empty()
            && (tried == 0 || repeats < MAX_REPEATS && bytes < max_bytes && began.elapsed() < time)
        {
            let batch;
            (batch, waiting) = waiting.split_at((tried / 4).clamp(FIRST_BATCH, MAX_BATCH).min(waiting.len()));
            let make_in_time = |item: &T| if tried == 0 || began.elapsed() < time { make(item) } else { Ok(None) };
            let made: Vec<Option<Candidate>> =
                batch.par_iter().with_max_len(1).map(make_in_time).collect::<Result<_>>()?;
            tried += batch.len();
            bytes += made.iter().flatten().map(|candidate| candidate.test.input.length).sum::<u64>();
            let (before, valid) = (pool.candidates.len(), made.iter().flatten().count());
            made.into_iter().flatten().for_each(|candidate| pool.add(candidate));
            repeats = if pool.candidates.len() == before { repeats + valid } else { 0 };
        }
        debug!(tried, bytes, time = ?began.elapsed(), "made the candidates of one tier");
        Ok(())
    }

    /// Adds what the search that learns makes, starting from the samples and the pool.
    fn explore(&self, pool: Pool, time: Duration) -> Result<Pool> {
        let Ok(reference) = self.problem.solver("reference") else { return Ok(pool) };
        let subject = Subject { problem: self.problem, solver: &*reference.solver };
        let label = format!("candidates {}", self.seed);
        let Some(explorer) = Explorer::new(subject, self.subtask, Some(EXPLORED_CAP), &label)? else { return Ok(pool) };
        let random = &mut self.random("parents");
        // A sample is often the only input with a rare answer, so it counts several times.
        for (case, answer) in self.problem.samples()?.iter().cartesian_product(0..4).map(|(sample, _)| sample) {
            explorer.adopt(case, answer, random);
        }
        for candidate in pool.candidates.iter().filter(|candidate| candidate.tier == Tier::Small) {
            let (case, answer) = self.problem.load(&candidate.test)?;
            explorer.adopt(&case, &answer, random);
        }
        let (pool, max_cases) = (Mutex::new((pool, 0)), self.budget.scaled(700) as u64);
        let stint = Stint { deadline: Instant::now() + time, max_cases, is_small_only: false };
        explorer.collect(&threads_like_these()?, stint, |case, is_borderline| {
            let tier = if is_borderline { Tier::Borderline } else { Tier::Explored };
            let made = self.candidate(None, tier, case, None)?.made();
            let (pool, bytes) = &mut *pool.lock().expect("no thread panics under the lock");
            *bytes += made.as_ref().map_or(0, |candidate| candidate.test.input.length);
            made.into_iter().for_each(|candidate| pool.add(candidate));
            Ok(*bytes > TIER_BYTES)
        })?;
        Ok(pool.into_inner().expect("no thread panicked").0)
    }

    fn of_stream(&self, stream: &dyn Stream, tier: Tier, index: u64) -> Result<Option<Candidate>> {
        interrupt::check()?;
        // If there is no reference, the case is kept so that asking for its answer reports that error.
        let Some(case) = stream.case(index)? else { return Ok(None) };
        let case = case.clone().unchecked_if(case.is_unchecked() && self.problem.has_reference());
        Ok(self.candidate(Some(stream.id(index)), tier, &case, None)?.made())
    }

    /// Makes the case with this id. With no `wait`, the reference is asked only unless it has been slow on like inputs.
    pub fn attempt(&self, id: &CaseId, tier: Tier, wait: Option<Duration>) -> Result<Attempt> {
        interrupt::check()?;
        let case = match self.inputs.as_ref().filter(|_| id.family == HARD_FAMILY) {
            Some(inputs) => {
                let size = Some(id.max_size).filter(|&size| size > 0).unwrap_or(usize::MAX);
                // A warm runner saves little on a large input, and must be restarted if it runs out of time.
                let is_modest = wait.is_none() || size.min(inputs.spec().largest_size()) <= MEDIUM_CAP;
                let blueprint = Blueprint { design: id.design.clone(), size, seed: id.seed };
                inputs.designed(&blueprint, if is_modest { Ask::IfFeasible } else { Ask::Never })?
            }
            None => match self.problem.case(id) {
                Err(Error::Usage(_)) => None,
                case => Some(case?),
            },
        };
        case.map_or(Ok(Attempt::Invalid), |case| self.candidate(Some(id.clone()), tier, &case, wait))
    }

    /// Makes a candidate of a valid case. If the case has no answer yet, the reference gets `wait` for one.
    pub fn candidate(&self, id: Option<CaseId>, tier: Tier, case: &Case, wait: Option<Duration>) -> Result<Attempt> {
        let Problem { inputs, answers, .. } = self.problem;
        match self.subtask.map_or(Ok(()), |subtask| inputs.require_in(subtask, case)) {
            Err(Error::Input { .. }) => return Ok(Attempt::OutsideSubtask),
            admitted => admitted?,
        }
        let text = case.text();
        // A rule that all of a finished set of tests obeys is most likely one that the statement promises.
        let habits = if self.problem.has_secret_tests() { inputs.habits() } else { &[] };
        if case.provenance() == Provenance::InferredSpec
            && habits.iter().any(|one| one.is_strong && one.is_broken_by(&text))
        {
            return Ok(Attempt::Invalid);
        }
        let answer = match wait {
            Some(wait) => answers.try_answer(case, Effort::Timed(wait))?,
            None => (!case.is_unchecked()).then(|| answers.answer(case)).transpose()?,
        };
        let Some(answer) = answer else { return Ok(Attempt::Unanswered) };
        let family = id.as_ref().and_then(|id| self.problem.families().into_iter().find(|one| one.name == id.family));
        let purpose = case.summary().map(str::to_owned).or(family.map(|family| family.description));
        let test =
            TestCase { purpose: purpose.unwrap_or_default(), ..TestCase::new("a new test".to_owned(), case, answer)? };
        let profile = self.spec().and_then(|spec| spec.profile(&text)).unwrap_or_default();
        Ok(Attempt::Made(Box::new(Candidate { id, tier, test, profile })))
    }
}
