//! A search goes through stages: the corpus, the start of the stream, exploring, the checks that need no reference, a
//! climb toward a slow input, the rest of the stream, and a second look at the passes that came closest to a limit.

use std::time::{Duration, Instant};

use rayon::ThreadPool;
use tracing::{debug, debug_span};

use super::checks::{Checks, with_check};
use super::corpus::CorpusEntry;
use super::explore::{Explorer, Stint};
use super::ledger::{Counterexample, FoundIn, Tally};
use super::scan::{LOOK_PAST_CASES, SMALL_SIZE, Scan};
use crate::budgets::{
    CHECK_SHARE, CLIMB_SHARES, EXPLORE_SHARES, OPENING_SHARES, STREAM_SHARES, SearchBudget, Shares, ShrinkBudget,
};
use crate::climb::{Climb, ClimbResult, Profiler, climb};
use crate::judging::{Subject, Trial};
use crate::model::{Check, Mode, Output, Result, Selection, Shard, Stream, TestResult, Verdict};
use crate::problem::Input;
use crate::support::interrupt;
use crate::support::progress::Progress;
use crate::support::random::Key;

/// This many generated cases come before exploring. They are small, and a failure on one has an id.
pub const OPENING_CASES: u64 = 48;
/// Exploring starts from the fixed tests and the generators' cases below this index.
const ADOPTED_CASES: u64 = 16;
/// The checks choose their cases from this many of the first.
const CHECKED_INDICES: usize = 1_000;
const ALL_TIME: Shares = [1.0, 1.0];

pub struct SearchPlan<'a> {
    pub stream: &'a dyn Stream,
    /// The selection that the stream was opened with.
    pub selection: &'a Selection,
    pub budget: SearchBudget,
    pub shard: Shard,
    pub corpus: &'a [CorpusEntry],
    pub threads: &'a ThreadPool,
    /// Whether a counterexample is wanted as a test of the judge data.
    pub is_for_tests: bool,
}

#[derive(Clone, Copy, Debug)]
enum Stage {
    Corpus,
    /// Follows the stream for a share of the time, up to an index.
    Stream(Shares, u64),
    /// Follows the stream up to an index, or to a case with no answer, on which the program may take seconds.
    Opening(u64),
    Explore,
    Check(Check),
    Climb,
    Peaks,
}

pub struct Search<'a> {
    subject: Subject<'a>,
    plan: SearchPlan<'a>,
    pub scan: Scan<'a>,
    pub progress: Progress,
    /// The stages that are not finished, as a stack with the current one last.
    stages: Vec<Stage>,
    /// The start and the end of the search, if it is timed.
    window: Option<(Instant, Instant)>,
    check_deadline: Option<Instant>,
    profiler: Option<Profiler<'a>>,
    /// It is made when exploring begins.
    explorer: Option<Explorer<'a>>,
    pub corpus_cases: usize,
    /// The slowest pass, as timed in a new process.
    pub slowest: Option<TestResult>,
}

impl<'a> Search<'a> {
    /// `label` names the search in progress lines.
    pub fn new(subject: Subject<'a>, plan: SearchPlan<'a>, label: &str) -> Self {
        let (began, (cases, time)) = (Instant::now(), plan.budget.limits(subject.solver.is_program()));
        let (window, end) = (time.map(|time| (began, began + time)), cases.min(plan.stream.end().unwrap_or(u64::MAX)));
        // `--cases` and `--family` say exactly which cases to run, and the climb would make others.
        let may_climb = time.is_some() && plan.budget.cases.is_none() && plan.selection.family.is_none();
        let profiler = if may_climb { Profiler::new(subject, plan.selection.seed) } else { None };
        let (checks, rest) = ([Check::Sanitizers, Check::Isolation].map(Stage::Check), Stage::Stream(ALL_TIME, end));
        let mut stages = vec![Stage::Corpus];
        if profiler.is_some() {
            let fixed = (0..end).take_while(|&index| plan.stream.test_name(index).is_some()).count() as u64;
            stages.extend([Stage::Stream(ALL_TIME, fixed), Stage::Opening(fixed + OPENING_CASES)]);
            stages.extend([Stage::Explore, Stage::Stream(STREAM_SHARES, end)].into_iter().chain(checks));
            stages.extend([Stage::Climb, Stage::Explore, rest]);
        } else {
            stages.extend([rest].into_iter().chain(checks));
        }
        stages.push(Stage::Peaks);
        // A new test of the judge data must fail the program's ordinary run, which the checks cannot promise.
        stages.retain(|stage| !plan.is_for_tests || !matches!(stage, Stage::Check(_)));
        stages.reverse();
        debug!(label, cases, ?time, may_climb, "a search begins");
        let progress = Progress::new(label, plan.shard.share_of(end), window.map(|(_, end)| end));
        let scan = Scan::new(subject, plan.stream, plan.shard, end);
        Self {
            subject,
            plan,
            scan,
            progress,
            stages,
            window,
            check_deadline: None,
            profiler,
            explorer: None,
            corpus_cases: 0,
            slowest: None,
        }
    }

    /// Puts the climb before exploring, for a program that is known to be right but slow.
    pub fn climb_early(&mut self) {
        let explores = self.stages.iter().rposition(|stage| matches!(stage, Stage::Explore));
        if let Some((climbs, explores)) = self.stages.iter().position(|it| matches!(it, Stage::Climb)).zip(explores) {
            self.stages[climbs..=explores].rotate_left(1);
        }
    }

    /// Runs on to the next case that fails in a new way. Faults that it has given before are only counted.
    pub fn find_counterexample(&mut self) -> Result<Option<Counterexample>> {
        while let Some(&stage) = self.stages.last() {
            debug!(?stage, cases_so_far = self.scan.tally.cases, "the search is in this stage");
            let found = match stage {
                Stage::Corpus => self.try_corpus()?,
                Stage::Stream(shares, end) => self.follow_stream(shares, end, false)?,
                Stage::Opening(end) => self.follow_stream(OPENING_SHARES, end, self.subject.problem.has_reference())?,
                Stage::Explore => self.explore()?,
                Stage::Check(check) => self.check(check)?,
                Stage::Climb => self.climb()?,
                Stage::Peaks => self.recheck_peaks()?,
            };
            if let Some(found) = found {
                debug!(?found.found_in, ?found.fault, "found a counterexample");
                return Ok(Some(found));
            }
            self.stages.pop();
        }
        Ok(None)
    }

    /// After a broken limit, looks a little further for a wrong answer or a crash, which is easier to act on.
    pub fn look_past(&mut self, broken: &Counterexample, budget: ShrinkBudget) -> Result<Option<Counterexample>> {
        let start = match broken.found_in {
            _ if !broken.fault.verdict.is_broken_limit() || !self.scan.tally.has_answers() => return Ok(None),
            FoundIn::Stream(index) => index + 1,
            FoundIn::Exploration | FoundIn::Climb(_) => self.scan.end_index(),
            FoundIn::Corpus(_) => return Ok(None),
        };
        let time = budget.within_end(self.plan.budget.default_time, 2 * broken.trial.run.cpu_time());
        let (deadline, may_explore) = (Instant::now() + time, self.profiler.is_some());
        let found = self.scan.look_past(start, &broken.trial.case, if may_explore { time / 4 } else { time })?;
        if found.is_some() || !may_explore || broken.trial.case.rank().size <= SMALL_SIZE {
            return Ok(found);
        }
        self.begin_exploring()?;
        let Some(explorer) = &self.explorer else { return Ok(None) };
        let stint = Stint { deadline, max_cases: LOOK_PAST_CASES as u64, is_small_only: true };
        let found = explorer.run(self.plan.threads, stint, &mut Tally::default(), &[])?;
        Ok(found.filter(|found| !found.fault.verdict.is_broken_limit()))
    }

    pub fn explored_cases(&self) -> u64 {
        self.explorer.as_ref().map_or(0, Explorer::cases)
    }

    pub fn climb_runs(&self) -> u64 {
        self.profiler.as_ref().map_or(0, Profiler::runs)
    }

    fn try_corpus(&mut self) -> Result<Option<Counterexample>> {
        while let Some(CorpusEntry { name, case }) = self.plan.corpus.get(self.corpus_cases) {
            interrupt::check()?;
            let trial = debug_span!("corpus", ?name).in_scope(|| self.subject.trial_of_any_size(case.clone()))?;
            self.corpus_cases += 1;
            self.scan.tally.count(&trial, false);
            if let Some(found) = self.admit(trial, FoundIn::Corpus(name.clone())) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn follow_stream(
        &mut self,
        shares: Shares,
        end: u64,
        pauses_at_unanswered: bool,
    ) -> Result<Option<Counterexample>> {
        self.scan.pauses_at_unanswered = pauses_at_unanswered;
        self.scan.next_counterexample(self.plan.threads, (self.deadline(shares), end), &self.progress)
    }

    /// When a stage that starts now must end, if the search is timed.
    fn deadline(&self, shares: Shares) -> Option<Instant> {
        let share = shares[usize::from(!self.scan.tally.has_answers())];
        self.window.map(|(began, end)| end.min(Instant::now() + (end - began).mul_f64(share)))
    }

    fn explore(&mut self) -> Result<Option<Counterexample>> {
        let Some(deadline) = self.deadline(EXPLORE_SHARES).filter(|&end| Instant::now() < end) else { return Ok(None) };
        self.begin_exploring()?;
        let Some(explorer) = &self.explorer else { return Ok(None) };
        self.progress.remark("exploring");
        let stint = Stint { deadline, max_cases: self.plan.budget.limits(true).0, is_small_only: false };
        let found = explorer.run(self.plan.threads, stint, &mut self.scan.tally, &self.scan.known_faults)?;
        self.progress.remark("");
        Ok(found.filter(|found| self.scan.admit(&found.fault)))
    }

    fn begin_exploring(&mut self) -> Result<()> {
        if self.explorer.is_some() {
            return Ok(());
        }
        let SearchPlan { stream, selection, shard, corpus, .. } = self.plan;
        let label = format!("exploring {} {}", selection.seed, shard.number);
        let Some(explorer) = Explorer::new(self.subject, selection.subtask.as_deref(), selection.max_size, &label)?
        else {
            return Ok(());
        };
        let (random, nothing) = (&mut Key::new(&label).stream(0), Output::Word(""));
        corpus.iter().for_each(|entry| explorer.adopt(&entry.case, &nothing, random));
        // The spec's own cases have a cap. They are left out, since making one again would run the reference again.
        for index in (0..self.scan.end_index().min(ADOPTED_CASES)).filter(|&index| stream.id(index).max_size == 0) {
            if let Some(case) = stream.case(index)? {
                let stated = case.data::<Input>().stated.as_ref().map(|stated| &stated.output);
                explorer.adopt(&case, stated.unwrap_or(&nothing), random);
            }
        }
        self.explorer = Some(explorer);
        Ok(())
    }

    fn check(&mut self, check: Check) -> Result<Option<Counterexample>> {
        // The first shard makes the checks for all, so that the shards together give what a single run would.
        if !self.subject.solver.is_program()
            || self.plan.shard.number > 1
            || check == Check::Isolation && self.subject.problem.has_reference()
        {
            return Ok(None);
        }
        // The checks get their share even if the stages before have used up the time, but get it only once.
        let share = self.window.map(|(began, end)| (end - began).mul_f64(CHECK_SHARE));
        let deadline = share.map(|share| *self.check_deadline.get_or_insert(Instant::now() + share));
        let found = with_check(self.subject, check, |checked| {
            let SearchPlan { stream, selection, .. } = self.plan;
            let checks = Checks {
                subject: self.subject,
                stream,
                judged: (0..self.scan.end_index()).take(CHECKED_INDICES).collect(),
                extremes: self.profiler.as_ref().map(|_| (selection.seed, selection.max_size)),
                deadline,
                known: &self.scan.known_faults,
            };
            if check == Check::Sanitizers { checks.undefined_behaviour(checked) } else { checks.kept_state(checked) }
        })?;
        Ok(found.flatten().filter(|found| self.scan.admit(&found.fault)))
    }

    /// Looks for a slow input. It does so only once, and not at all if a time-out is known already.
    fn climb(&mut self) -> Result<Option<Counterexample>> {
        let Some((profiler, deadline)) = self.profiler.as_ref().zip(self.deadline(CLIMB_SHARES)) else {
            return Ok(None);
        };
        if profiler.runs() > 0 || self.scan.known_faults.iter().any(|fault| fault.verdict == Verdict::TimeLimit) {
            return Ok(None);
        }

        self.progress.remark("looking for a slow input");
        let start = Climb::new(profiler, Some(self.plan.threads), self.plan.selection.max_size, self.plan.shard.number);
        let result = climb(start, deadline, &self.scan.known_faults)?;
        self.progress.remark("");
        Ok(match result {
            ClimbResult::Pass(slowest) => {
                self.slowest = slowest;
                None
            }
            ClimbResult::Failure(id, trial) => self.admit(*trial, FoundIn::Climb(id)),
        })
    }

    /// Judges the passing cases with the most time, the most memory and the largest input again, in new processes.
    fn recheck_peaks(&mut self) -> Result<Option<Counterexample>> {
        let stream = self.plan.stream;
        // A run that starts by then ends within about one time limit of the search's end.
        let grace = self.subject.solver.limits().map_or(Duration::ZERO, |limits| limits.time / 4);
        let end = self.window.map(|(_, end)| end + grace);
        while let Some(index) = self.scan.unchecked_peak().filter(|_| end.is_none_or(|end| Instant::now() < end)) {
            let Some(case) = stream.case(index)? else { continue };
            let (id, trial) = (stream.id(index), self.subject.trial_in(case, Mode::Cold)?);
            let name = if stream.is_repeatable(index) { id.to_string() } else { format!("an input of {}", id.family) };
            self.slowest = TestResult::slowest([trial.named(name)].into_iter().chain(self.slowest.take()));
            if let Some(found) = self.admit(trial, FoundIn::Stream(index)) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn admit(&mut self, trial: Trial, found_in: FoundIn) -> Option<Counterexample> {
        self.scan.tally.note_dispute(&trial);
        let fault = trial.fault.clone().filter(|fault| self.scan.admit(fault))?;
        Some(Counterexample { trial, fault, found_in, check: None })
    }
}
