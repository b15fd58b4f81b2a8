//! Looks for the design on which a program takes most time or memory.
//!
//! Designs are compared at a moderate size, where runs are cheap. Those that promise most are run at larger sizes,
//! which corrects the promise, and new ones are made by changing a choice or two of the best.

mod gauge;
mod summit;

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::ThreadPool;
use rayon::prelude::*;

use crate::model::{Design, Result, Specimen, Usage};
use crate::support::random::{Key, Random};
pub use gauge::{Gauge, Reading, Resource, round_sizes};
pub use summit::{Summit, climb};

/// A moderate size takes this many times less effort than the largest, unless that is as little as `SLIGHT`.
const THRIFT: u32 = 7;
const SLIGHT: Duration = Duration::from_millis(10);
/// At a moderate size, a run is stopped at so many times the plain design's time, with `SLIGHT` added to that.
const TELLING: u32 = 12;
const DESIGNS_PER_THREAD: usize = 4;
/// Of a limit. A design that promises this much is scaled up at once,
const ALARMING: f64 = 0.5;
/// and differences below this are noise.
const NOTICEABLE: f64 = 0.0005;
/// A design is progress if it promises this many times the best so far, and a hundredth of the limit more.
const GAIN: f64 = 1.25;
/// New designs come from so many of the best.
const LEADERS: usize = 3;
const MEMORY_PERCENT: usize = 20;

struct Candidate {
    design: Design,
    /// At rising sizes.
    readings: Vec<Reading>,
    /// It is at the largest size, or no larger input is valid.
    is_settled: bool,
}

pub struct Climb<'a> {
    gauge: &'a Gauge<'a>,
    threads: Option<&'a ThreadPool>,
    largest: usize,
    /// From the moderate size to the largest. Empty until the plain design has been measured.
    sizes: Vec<usize>,
    /// On the smallest input.
    floor: Usage,
    /// How the plain design's time grows with its size.
    usual_power: f64,
    hurried: Duration,
    deadline: Instant,
    candidates: Vec<Candidate>,
    known: HashSet<Design>,
    texts: (RandomState, Mutex<HashSet<u64>>),
    suspects: Vec<Reading>,
    random: Random,
    openings: u64,
    /// Designs since the last progress.
    stale: u64,
    exploring: Duration,
    scaling: Duration,
}

impl<'a> Climb<'a> {
    /// `name` tells it from other climbs with the same seed.
    pub fn new(gauge: &'a Gauge<'a>, threads: Option<&'a ThreadPool>, max_size: Option<usize>, name: u64) -> Self {
        Self {
            gauge,
            threads,
            largest: gauge.space.largest_size.min(max_size.unwrap_or(usize::MAX)),
            sizes: Vec::new(),
            floor: Usage::default(),
            usual_power: 1.0,
            hurried: gauge.limits.time,
            deadline: Instant::now(),
            candidates: Vec::new(),
            known: HashSet::new(),
            texts: Default::default(),
            suspects: Vec::new(),
            random: Key::new(&format!("a climb {}", gauge.seed)).stream(name),
            openings: 0,
            stale: 0,
            exploring: Duration::ZERO,
            scaling: Duration::ZERO,
        }
    }

    /// The next run that clearly fails, which nothing has confirmed. `None` at the deadline, or once nothing gains.
    pub fn next_suspect(&mut self, deadline: Instant, most_runs: u64) -> Result<Option<Reading>> {
        self.deadline = deadline;
        while self.suspects.is_empty() && Instant::now() < deadline && self.gauge.runs() < most_runs {
            let (began, is_tired) = (Instant::now(), self.stale > self.gauge.space.patience);
            let is_due = self.scaling < self.exploring && self.openings >= self.gauge.space.worst_cases;
            // The last moments are better spent on what has been found.
            let is_late = deadline - began < self.gauge.limits.time.min((self.exploring + self.scaling) / 4);
            let promising = self.promising(if is_due || is_late { 0.0 } else { ALARMING });
            if self.sizes.is_empty() {
                self.calibrate()?;
            } else if !promising.is_empty() {
                self.scale_up(&promising)?;
                self.scaling += began.elapsed();
            } else if is_tired {
                break;
            } else {
                self.explore()?;
                self.exploring += began.elapsed();
            }
        }
        Ok(self.suspects.pop())
    }

    /// Of the runs that did not clearly fail.
    pub fn slowest(&self) -> Option<&Reading> {
        self.candidates.iter().flat_map(|one| &one.readings).max_by_key(|reading| reading.usage.cpu_time)
    }

    /// Finds a moderate size for the plain design.
    fn calibrate(&mut self) -> Result<()> {
        let plain = Design(vec![0; self.gauge.space.options.len()]);
        self.sizes = vec![self.largest];
        self.known.insert(plain.clone());
        let least = self.gauge.read(&plain, 1)?.and_then(|reading| self.passed(reading));
        let start_up = least.as_ref().map_or(Duration::ZERO, |reading| reading.effort);
        self.floor = least.map(|reading| reading.usage).unwrap_or_default();
        let full = self.gauge.read(&plain, self.largest)?.and_then(|reading| self.passed(reading));
        if !self.suspects.is_empty() {
            return Ok(());
        }
        let effort = full.as_ref().map_or(self.gauge.limits.time / 10, |reading| reading.effort);
        let affordable = start_up + (effort.saturating_sub(start_up) / THRIFT).max(SLIGHT);
        let round = |size: usize| round_sizes(size + 1).into_iter().rev().nth(1).unwrap_or(1);
        let smaller = [4, 10, 30, 100, 1_000, 10_000].map(|part| round(self.largest / part));
        for size in smaller.into_iter().dedup().filter(|_| effort > affordable) {
            let Some(reading) = self.gauge.read(&plain, size)?.and_then(|reading| self.passed(reading)) else { break };
            self.sizes = [size, round((size * self.largest).isqrt()), self.largest].into_iter().dedup().collect();
            self.hurried = ((reading.usage.cpu_time + SLIGHT) * TELLING).min(self.gauge.limits.time);
            let power = full.as_ref().and_then(|full| self.power(&reading, full, Resource::Time));
            self.usual_power = power.unwrap_or(1.0).clamp(0.5, 3.0);
            if reading.effort <= affordable {
                break;
            }
        }
        self.candidates.extend(full.map(|full| Candidate { design: plain, readings: vec![full], is_settled: true }));
        Ok(())
    }

    fn passed(&mut self, reading: Reading) -> Option<Reading> {
        if reading.fails_clearly() {
            self.suspects.push(reading);
            return None;
        }
        Some(Reading { failure: None, ..reading })
    }

    fn explore(&mut self) -> Result<()> {
        let wanted = DESIGNS_PER_THREAD * self.threads.map_or(1, ThreadPool::current_num_threads);
        let mut designs = Vec::from_iter((0..wanted).map(|_| self.next_design()));
        designs.retain(|design| self.known.insert(design.clone()));
        let bars = [Resource::Time, Resource::Memory].map(|resource| {
            let best = self.ranked(resource).next().map_or(0.0, |(promise, _)| promise);
            (resource, (best * GAIN).max(best + 0.01))
        });
        self.stale += wanted as u64;
        let jobs = designs.iter().map(|design| (design, self.sizes[0])).collect_vec();
        for (design, reading) in designs.iter().zip(self.read_all(&jobs)?) {
            let Some(reading) = reading.and_then(|reading| self.passed(reading)) else { continue };
            let candidate =
                Candidate { design: design.clone(), readings: vec![reading], is_settled: self.sizes.len() == 1 };
            if bars.iter().any(|&(resource, bar)| self.promise(&candidate, resource) > bar) {
                self.stale = 0;
            }
            self.candidates.push(candidate);
        }
        Ok(())
    }

    fn next_design(&mut self) -> Design {
        let options = &self.gauge.space.options;
        let resource = if self.random.percent(MEMORY_PERCENT) { Resource::Memory } else { Resource::Time };
        let leaders = self.ranked(resource).take(LEADERS).map(|(_, place)| place).collect_vec();
        if self.openings < self.gauge.space.worst_cases
            || leaders.is_empty()
            || options.is_empty()
            || self.random.percent(50)
        {
            self.openings += 1;
            return self.gauge.designs.opening(self.openings - 1);
        }
        let leader = self.random.below(leaders.len()).min(self.random.below(leaders.len()));
        let mut design = self.candidates[leaders[leader]].design.clone();
        for _ in 0..self.random.pick(&[1, 1, 2]) {
            let place = self.random.below(options.len());
            // The first options are the likeliest to matter.
            let [a, b] = [(); 2].map(|()| self.random.below(options[place].into()) as u8);
            design.0[place] = if self.random.percent(50) { a } else { a.min(b) };
        }
        design
    }

    fn scale_up(&mut self, places: &[usize]) -> Result<()> {
        let job = |&place: &usize| {
            let Candidate { design, readings, .. } = &self.candidates[place];
            (design, self.sizes[readings.len()])
        };
        for (&place, reading) in places.iter().zip(self.read_all(&places.iter().map(job).collect_vec())?) {
            let reading = reading.and_then(|reading| self.passed(reading));
            let candidate = &mut self.candidates[place];
            candidate.is_settled = reading.as_ref().is_none_or(|reading| reading.blueprint.size == self.largest);
            candidate.readings.extend(reading);
        }
        Ok(())
    }

    /// Designs often differ in a choice that changes nothing, so no text is run twice. After a clear failure, none is.
    fn read_all(&self, jobs: &[(&Design, usize)]) -> Result<Vec<Option<Reading>>> {
        let (has_failed, (hasher, seen)) = (std::sync::OnceLock::new(), &self.texts);
        let read = |&(design, size): &(&Design, usize)| {
            if Instant::now() > self.deadline {
                return Ok(None);
            }
            let is_new = |made: &Specimen| {
                let hash = hasher.hash_one((size, made.case.text()));
                has_failed.get().is_none() && seen.lock().expect("no thread panics under the lock").insert(hash)
            };
            let time = if size == self.sizes[0] { self.hurried } else { self.gauge.limits.time };
            let reading = self.gauge.read_if(design, size, time, is_new)?;
            Ok(reading.inspect(|reading| _ = reading.fails_clearly().then(|| has_failed.set(()))))
        };
        match self.threads {
            Some(threads) => threads.install(|| jobs.par_iter().map(read).collect()),
            None => jobs.iter().map(read).collect(),
        }
    }

    /// One candidate for each thread, of those that can still grow and promise more than `least`.
    fn promising(&self, least: f64) -> Vec<usize> {
        let open = |resource: Resource| {
            let is_open = move |&(promise, place): &(f64, usize)| promise > least && !self.candidates[place].is_settled;
            self.ranked(resource).filter(is_open)
        };
        let best_first = open(Resource::Time).merge_by(open(Resource::Memory), |a, b| a.0 > b.0 / 2.0);
        best_first
            .map(|(_, place)| place)
            .unique()
            .take(self.threads.map_or(1, ThreadPool::current_num_threads))
            .collect()
    }

    /// The candidates' promises and places, the greatest first.
    fn ranked(&self, resource: Resource) -> impl Iterator<Item = (f64, usize)> + use<> {
        let promises = self.candidates.iter().map(|candidate| self.promise(candidate, resource));
        promises.zip(0..).sorted_by(|a, b| b.0.total_cmp(&a.0))
    }

    /// The share of a limit that it would take at the largest size.
    fn promise(&self, Candidate { readings, is_settled, .. }: &Candidate, resource: Resource) -> f64 {
        let last = &readings[readings.len() - 1];
        let own = readings.iter().rev().nth(1).and_then(|earlier| self.power(earlier, last, resource));
        let usual = if resource == Resource::Time { self.usual_power } else { 1.0 };
        let stretch = if *is_settled { 1.0 } else { self.largest as f64 / last.blueprint.size as f64 };
        self.excess(last, resource) * stretch.powf(own.unwrap_or(usual).clamp(0.0, 4.0))
    }

    fn power(&self, smaller: &Reading, larger: &Reading, resource: Resource) -> Option<f64> {
        let (before, after) = (self.excess(smaller, resource), self.excess(larger, resource));
        let stretch = larger.blueprint.size as f64 / smaller.blueprint.size as f64;
        (before > NOTICEABLE && after > NOTICEABLE && stretch > 1.0).then(|| (after / before).log(stretch))
    }

    fn excess(&self, reading: &Reading, resource: Resource) -> f64 {
        (self.gauge.share(reading.usage, resource) - self.gauge.share(self.floor, resource)).max(0.0)
    }
}
