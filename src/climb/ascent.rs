//! Looks for the design on which a program takes most time or memory.
//!
//! Designs are compared at a moderate size, where runs are cheap, and their cost is projected to the largest size. The
//! costliest are run at larger sizes to correct the projection, and new designs come from changing a choice or two of
//! theirs.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::profiler::{Measurement, Profiler, Resource, round_sizes};
use crate::budgets::MIN_PROBE_TIME;
use crate::model::{Design, DesignedCase, Result, Usage};
use crate::support::random::{Key, Random};

/// At the moderate size, a run should cost this many times less than at the largest, but no less than `MIN_PROBE_TIME`.
const PROBE_COST_DIVISOR: u32 = 7;

/// At the moderate size, a run's time limit is this multiple of the plain design's time plus `MIN_PROBE_TIME`.
const PROBE_TIME_FACTOR: u32 = 12;
const DESIGNS_PER_THREAD: usize = 4;
/// A design that is projected to use this share of a limit is run at the next size at once.
const SCALE_UP_SHARE: f64 = 0.5;
/// A cost below this share of a limit is measurement noise.
const MIN_MEASURABLE_SHARE: f64 = 0.0005;
/// A design is progress if its projected cost is this multiple of the best so far, and at least 1% of the limit more.
const MIN_GAIN: f64 = 1.25;
/// New designs are varied from this many of the costliest ones.
const LEADERS: usize = 3;
const MEMORY_PERCENT: usize = 20;

struct Candidate {
    /// The runs of one design, at rising sizes. There is always at least one.
    measurements: Vec<Measurement>,
    /// Whether it can grow no further: it has run at the largest size, or the next size gave no passing run.
    is_settled: bool,
}

pub struct Climb<'a> {
    pub(super) profiler: &'a Profiler<'a>,
    threads: Option<&'a ThreadPool>,
    largest: usize,
    /// The sizes to run at, from the moderate one to the largest. It is empty until the plain design has been measured.
    sizes: Vec<usize>,
    /// What the program uses on the smallest input, which is subtracted from every measurement.
    floor: Usage,
    /// The exponent with which the plain design's time grows with its size.
    usual_power: f64,
    /// The time limit of a run at the moderate size.
    probe_time: Duration,
    deadline: Instant,
    candidates: Vec<Candidate>,
    known: HashSet<Design>,
    /// The hashes of the inputs that were run.
    texts: (RandomState, Mutex<HashSet<u64>>),
    /// Runs that clearly failed, and that the caller has yet to confirm.
    suspects: Vec<Measurement>,
    random: Random,
    /// How many of the problem's opening designs have been tried.
    openings: u64,
    /// How many designs were tried since the last one that was progress.
    designs_without_gain: u64,
    exploring: Duration,
    scaling: Duration,
}

impl<'a> Climb<'a> {
    /// `name` is mixed into the random numbers, so that climbs with the same seed can differ.
    pub fn new(
        profiler: &'a Profiler<'a>,
        threads: Option<&'a ThreadPool>,
        max_size: Option<usize>,
        name: u64,
    ) -> Self {
        Self {
            profiler,
            threads,
            largest: profiler.space.largest_size.min(max_size.unwrap_or(usize::MAX)),
            sizes: Vec::new(),
            floor: Usage::default(),
            usual_power: 1.0,
            probe_time: profiler.limits.time,
            deadline: Instant::now(),
            candidates: Vec::new(),
            known: HashSet::new(),
            texts: Default::default(),
            suspects: Vec::new(),
            random: Key::new(&format!("a climb {}", profiler.seed)).stream(name),
            openings: 0,
            designs_without_gain: 0,
            exploring: Duration::ZERO,
            scaling: Duration::ZERO,
        }
    }

    /// Climbs on to the next run that clearly fails, which the caller must confirm. Gives `None` when time or runs are
    /// used up, or when new designs have stopped making progress.
    pub fn next_suspect(&mut self, deadline: Instant, max_runs: u64) -> Result<Option<Measurement>> {
        self.deadline = deadline;
        while self.suspects.is_empty() && Instant::now() < deadline && self.profiler.runs() < max_runs {
            let (began, has_plateaued) = (Instant::now(), self.designs_without_gain > self.profiler.space.patience);
            let is_due = self.scaling < self.exploring && self.openings >= self.profiler.space.worst_cases;
            // Near the deadline, time is better spent on scaling up known designs than on trying new ones.
            let is_late = deadline - began < self.profiler.limits.time.min((self.exploring + self.scaling) / 4);
            let promising = self.promising(if is_due || is_late { 0.0 } else { SCALE_UP_SHARE });
            if self.sizes.is_empty() {
                self.calibrate()?;
            } else if !promising.is_empty() {
                self.scale_up(&promising)?;
                self.scaling += began.elapsed();
            } else if has_plateaued {
                break;
            } else {
                self.explore()?;
                self.exploring += began.elapsed();
            }
        }
        Ok(self.suspects.pop())
    }

    /// The slowest of the runs that did not clearly fail.
    pub fn slowest(&self) -> Option<&Measurement> {
        self.candidates.iter().flat_map(|one| &one.measurements).max_by_key(|measurement| measurement.usage.cpu_time)
    }

    /// Chooses the moderate size by timing the plain design, which takes option 0 for every choice.
    fn calibrate(&mut self) -> Result<()> {
        let plain = Design(vec![0; self.profiler.space.options.len()]);
        self.sizes = vec![self.largest];
        self.known.insert(plain.clone());
        let smallest = self.passed(self.profiler.read(&plain, 1)?);
        let start_up = smallest.as_ref().map_or(Duration::ZERO, |measurement| measurement.effort);
        self.floor = smallest.map(|measurement| measurement.usage).unwrap_or_default();
        let full = self.passed(self.profiler.read(&plain, self.largest)?);
        if !self.suspects.is_empty() {
            return Ok(());
        }
        let effort = full.as_ref().map_or(self.profiler.limits.time / 10, |measurement| measurement.effort);
        let affordable = start_up + (effort.saturating_sub(start_up) / PROBE_COST_DIVISOR).max(MIN_PROBE_TIME);
        let round = |size: usize| round_sizes(size + 1).into_iter().rev().nth(1).unwrap_or(1);
        let smaller = [4, 10, 30, 100, 1_000, 10_000].map(|part| round(self.largest / part));
        for size in smaller.into_iter().dedup().filter(|_| effort > affordable) {
            if Instant::now() > self.deadline {
                break;
            }
            let Some(measurement) = self.passed(self.profiler.read(&plain, size)?) else { break };
            self.sizes = [size, round((size * self.largest).isqrt()), self.largest].into_iter().dedup().collect();
            self.probe_time =
                ((measurement.usage.cpu_time + MIN_PROBE_TIME) * PROBE_TIME_FACTOR).min(self.profiler.limits.time);
            let power = full.as_ref().and_then(|full| self.power(&measurement, full, Resource::Time));
            self.usual_power = power.unwrap_or(1.0).clamp(0.5, 3.0);
            if measurement.effort <= affordable {
                break;
            }
        }
        self.candidates.extend(full.map(|full| Candidate { measurements: vec![full], is_settled: true }));
        Ok(())
    }

    /// Sets a clear failure aside as a suspect. Any other measurement comes back as a pass.
    fn passed(&mut self, measurement: Option<Measurement>) -> Option<Measurement> {
        let measurement = measurement?;
        if measurement.fails_clearly() {
            self.suspects.push(measurement);
            return None;
        }
        Some(Measurement { failure: None, ..measurement })
    }

    fn thread_count(&self) -> usize {
        self.threads.map_or(1, ThreadPool::current_num_threads)
    }

    fn explore(&mut self) -> Result<()> {
        let wanted = DESIGNS_PER_THREAD * self.thread_count();
        let mut designs = Vec::from_iter((0..wanted).map(|_| self.next_design()));
        designs.retain(|design| self.known.insert(design.clone()));
        let bars = [Resource::Time, Resource::Memory].map(|resource| {
            let best = self.ranked(resource).next().map_or(0.0, |(share, _)| share);
            (resource, (best * MIN_GAIN).max(best + 0.01))
        });
        self.designs_without_gain += wanted as u64;
        let jobs = designs.iter().map(|design| (design, self.sizes[0])).collect_vec();
        for measurement in self.read_all(&jobs)? {
            let Some(measurement) = self.passed(measurement) else { continue };
            let candidate = Candidate { measurements: vec![measurement], is_settled: self.sizes.len() == 1 };
            if bars.iter().any(|&(resource, bar)| self.projected_share(&candidate, resource) > bar) {
                self.designs_without_gain = 0;
            }
            self.candidates.push(candidate);
        }
        Ok(())
    }

    fn next_design(&mut self) -> Design {
        let options = &self.profiler.space.options;
        let resource = if self.random.percent(MEMORY_PERCENT) { Resource::Memory } else { Resource::Time };
        let leaders = self.ranked(resource).take(LEADERS).map(|(_, index)| index).collect_vec();
        let has_untried_worst_cases = self.openings < self.profiler.space.worst_cases;
        if has_untried_worst_cases || leaders.is_empty() || options.is_empty() || self.random.percent(50) {
            self.openings += 1;
            return self.profiler.designs.opening(self.openings - 1);
        }
        let leader = self.random.below(leaders.len()).min(self.random.below(leaders.len()));
        let mut design = self.candidates[leaders[leader]].measurements[0].blueprint.design.clone();
        for _ in 0..self.random.pick(&[1, 1, 2]) {
            let index = self.random.below(options.len());
            // The first options are the likeliest to matter.
            let [a, b] = [(); 2].map(|()| self.random.below(options[index].into()) as u8);
            design.0[index] = if self.random.percent(50) { a } else { a.min(b) };
        }
        design
    }

    fn scale_up(&mut self, indices: &[usize]) -> Result<()> {
        let job = |&index: &usize| {
            let measurements = &self.candidates[index].measurements;
            (&measurements[0].blueprint.design, self.sizes[measurements.len()])
        };
        for (&index, measurement) in indices.iter().zip(self.read_all(&indices.iter().map(job).collect_vec())?) {
            let measurement = self.passed(measurement);
            let candidate = &mut self.candidates[index];
            candidate.is_settled =
                measurement.as_ref().is_none_or(|measurement| measurement.blueprint.size == self.largest);
            candidate.measurements.extend(measurement);
        }
        Ok(())
    }

    /// Measures each design at its size. An input that was run before is skipped, since different designs often give
    /// the same text, and so is everything after a clear failure.
    fn read_all(&self, jobs: &[(&Design, usize)]) -> Result<Vec<Option<Measurement>>> {
        let (has_failed, (hasher, seen)) = (std::sync::OnceLock::new(), &self.texts);
        let read = |&(design, size): &(&Design, usize)| {
            if Instant::now() > self.deadline {
                return Ok(None);
            }
            let is_new = |made: &DesignedCase| {
                let hash = hasher.hash_one((size, made.case.text()));
                has_failed.get().is_none() && seen.lock().expect("no thread panics under the lock").insert(hash)
            };
            let time = if size == self.sizes[0] { self.probe_time } else { self.profiler.limits.time };
            let measurement = self.profiler.read_if(design, size, time, is_new)?;
            if measurement.as_ref().is_some_and(Measurement::fails_clearly) {
                _ = has_failed.set(());
            }
            Ok(measurement)
        };
        let Some(threads) = self.threads else { return jobs.iter().map(read).collect() };
        threads.install(|| jobs.par_iter().map(read).collect())
    }

    /// Picks one candidate for each thread, among those that can still grow and are projected to use more than `min_share`
    /// of a limit.
    fn promising(&self, min_share: f64) -> Vec<usize> {
        let open = |resource: Resource| {
            let is_open = move |&(share, index): &(f64, usize)| share > min_share && !self.candidates[index].is_settled;
            self.ranked(resource).filter(is_open)
        };
        let best_first = open(Resource::Time).merge_by(open(Resource::Memory), |a, b| a.0 > b.0 / 2.0);
        best_first.map(|(_, index)| index).unique().take(self.thread_count()).collect()
    }

    /// Gives each candidate's projected share of the limit with its index, the greatest share first.
    fn ranked(&self, resource: Resource) -> impl Iterator<Item = (f64, usize)> + use<> {
        let shares = self.candidates.iter().map(|candidate| self.projected_share(candidate, resource));
        shares.zip(0..).sorted_by(|a, b| b.0.total_cmp(&a.0))
    }

    /// Estimates the share of the limit that a candidate would use at the largest size.
    fn projected_share(&self, Candidate { measurements, is_settled }: &Candidate, resource: Resource) -> f64 {
        let last = &measurements[measurements.len() - 1];
        let measured = measurements.iter().rev().nth(1).and_then(|earlier| self.power(earlier, last, resource));
        let usual = if resource == Resource::Time { self.usual_power } else { 1.0 };
        let stretch = if *is_settled { 1.0 } else { self.largest as f64 / last.blueprint.size as f64 };
        self.excess(last, resource) * stretch.powf(measured.unwrap_or(usual).clamp(0.0, 4.0))
    }

    /// The exponent with which the cost grows between two runs, if both are above the noise.
    fn power(&self, smaller: &Measurement, larger: &Measurement, resource: Resource) -> Option<f64> {
        let (before, after) = (self.excess(smaller, resource), self.excess(larger, resource));
        let stretch = larger.blueprint.size as f64 / smaller.blueprint.size as f64;
        (before > MIN_MEASURABLE_SHARE && after > MIN_MEASURABLE_SHARE && stretch > 1.0)
            .then(|| (after / before).log(stretch))
    }

    fn excess(&self, measurement: &Measurement, resource: Resource) -> f64 {
        (self.profiler.share(measurement.usage, resource) - self.profiler.share(self.floor, resource)).max(0.0)
    }
}
