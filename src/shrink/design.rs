//! Shrinks a time-out or a memory failure by its design and its size, which takes few of those slow runs.

use std::time::Instant;

use super::descent::{ShrinkTask, Shrunk};
use crate::climb::{Climb, Measurement, Profiler, Resource, round_sizes};
use crate::judging::Trial;
use crate::model::{Blueprint, Design, Fault, Growth, GrowthPoint, Minimality, Provenance, Result, Usage, Verdict};

/// If the failing input has no design, the search for one may take this many times the time limit.
const SEARCH_TIME_LIMITS: u32 = 5;
/// While a run costs less than this share of the limit, the next size is ten times as large.
const NOISE_FLOOR: f64 = 0.002;
/// Simpler designs are tried at the largest size that takes at most this share of the time limit.
const AFFORDABLE: f64 = 0.4;
/// A choice is reset to its plain option if at least this share of the cost remains without it.
const STILL_COSTLY: f64 = 0.6;
/// A simplified design is measured again at this many of the largest passing sizes, to show its growth.
const REMEASURED: usize = 3;

struct SizeSweep<'a> {
    profiler: Profiler<'a>,
    fault: &'a Fault,
    resource: Resource,
    deadline: Instant,
    max_runs: u64,
}

/// One design's runs at rising sizes, up to the first that fails.
struct Ascent {
    passes: Vec<Measurement>,
    failure: Measurement,
}

/// Looks for a designed input that fails in the same way as `original` and is no larger.
pub fn shrink(task: &mut ShrinkTask<'_>, original: &Trial, fault: &Fault) -> Result<Option<Shrunk>> {
    let Some(deadline) = task.deadline else { return Ok(None) };
    let known = original.case.blueprint();
    let seed = known.map_or(0, |blueprint| blueprint.seed);
    let Some(profiler) = Profiler::new(task.subject, seed) else { return Ok(None) };
    let resource = if fault.verdict == Verdict::MemoryLimit { Resource::Memory } else { Resource::Time };
    let sweep = SizeSweep { profiler, fault, resource, deadline, max_runs: task.calls_left };
    let blueprint = known.map_or_else(|| sweep.search(), |known| Ok(Some(known.clone())))?;
    let designed = blueprint.map(|blueprint| sweep.smallest_failure(&blueprint)).transpose()?.flatten();
    task.calls_left = task.calls_left.saturating_sub(sweep.profiler.runs());
    Ok(designed.filter(|found| found.trial.case.rank().size <= original.case.rank().size))
}

impl SizeSweep<'_> {
    fn search(&self) -> Result<Option<Blueprint>> {
        let deadline = self.deadline.min(Instant::now() + self.profiler.limits.time * SEARCH_TIME_LIMITS);
        let mut climb = Climb::new(&self.profiler, None, None, 0);
        while let Some(suspect) = climb.next_suspect(deadline, self.max_runs / 2)? {
            if self.fails_alike(&suspect) {
                return Ok(Some(suspect.blueprint));
            }
        }
        Ok(None)
    }

    fn fails_alike(&self, measurement: &Measurement) -> bool {
        measurement.failure.as_ref().is_some_and(|trial| trial.fault.as_ref() == Some(self.fault))
    }

    fn smallest_failure(&self, Blueprint { design, size, .. }: &Blueprint) -> Result<Option<Shrunk>> {
        let sizes = round_sizes(*size.min(&self.profiler.space.largest_size));
        let Some(first) = self.ascend(design, &sizes)? else { return Ok(None) };
        let plainer = self.plainer(design, &first.passes)?;
        let from = first.passes.iter().rev().take(REMEASURED).next_back().map_or(0, |pass| pass.blueprint.size);
        let sizes = Vec::from_iter(sizes.into_iter().filter(|&size| size == 1 || size >= from));
        let second = if plainer == *design { None } else { self.ascend(&plainer, &sizes)? };
        let Ascent { passes, failure } = second.unwrap_or(first);

        let (name, limits) = (failure.summary.scale.0.clone(), self.profiler.limits.into());
        let mut points: Vec<GrowthPoint> = Vec::new();
        let measured = passes.iter().chain([&failure]);
        for Measurement { summary, usage, .. } in measured.filter(|one| one.summary.scale.0 == name) {
            points.retain(|point| point.size < summary.scale.1);
            points.push(GrowthPoint { size: summary.scale.1, usage: (*usage).into() });
        }
        let growth = (points.len() > 1).then_some(Growth { name, points, limits });
        let Some(mut trial) = failure.failure else { return Ok(None) };
        if trial.case.provenance() == Provenance::InferredSpec {
            trial = self.profiler.subject.settled(trial)?;
        }
        let shrunk =
            Shrunk { shape: Some(failure.summary.line), growth, ..Shrunk::of(trial, Minimality::LocallyMinimal) };
        Ok(shrunk.trial.fault.is_some().then_some(shrunk))
    }

    fn read(&self, design: &Design, size: usize) -> Result<Option<Measurement>> {
        let may_run = Instant::now() < self.deadline && self.profiler.runs() < self.max_runs;
        if may_run { self.profiler.read(design, size) } else { Ok(None) }
    }

    /// Runs a design at rising sizes until it fails. A narrow failure counts only at the last size, where the design is
    /// known to fail.
    fn ascend(&self, design: &Design, sizes: &[usize]) -> Result<Option<Ascent>> {
        let (mut passes, mut min_size): (Vec<Measurement>, usize) = (Vec::new(), 0);
        for (index, &size) in sizes.iter().enumerate() {
            let is_last = index + 1 == sizes.len();
            let measurement = if size >= min_size || is_last { self.read(design, size)? } else { None };
            let Some(measurement) = measurement else { continue };
            if self.fails_alike(&measurement) && (is_last || !measurement.usage.is_borderline) {
                return Ok(Some(Ascent { passes, failure: measurement }));
            }
            let floor = passes.first().unwrap_or(&measurement).usage;
            min_size = if self.excess(&measurement, floor) < NOISE_FLOOR { 10 * size } else { 0 };
            passes.extend(measurement.failure.is_none().then_some(measurement));
        }
        Ok(None)
    }

    /// Resets each choice that the cost does not depend on to its plain option.
    fn plainer(&self, design: &Design, passes: &[Measurement]) -> Result<Design> {
        let (mut plainer, floor) = (design.clone(), passes.first().map(|pass| pass.usage).unwrap_or_default());
        let is_measurable = |pass: &&Measurement| {
            self.profiler.share(pass.usage, Resource::Time) <= AFFORDABLE
                && self.excess(pass, floor) > 5.0 * NOISE_FLOOR
        };
        let Some(model) = passes.iter().rfind(is_measurable) else { return Ok(plainer) };
        for index in (0..design.0.len()).filter(|&index| design.choice(index) != 0) {
            plainer.0[index] = 0;
            let is_costly =
                |measurement: Measurement| self.excess(&measurement, floor) >= STILL_COSTLY * self.excess(model, floor);
            if !self.read(&plainer, model.blueprint.size)?.is_some_and(is_costly) {
                plainer.0[index] = design.0[index];
            }
        }
        Ok(plainer)
    }

    fn excess(&self, measurement: &Measurement, floor: Usage) -> f64 {
        self.profiler.share(measurement.usage, self.resource) - self.profiler.share(floor, self.resource)
    }
}
