//! Shrinks a time-out or a memory failure by its design and its size, which takes few of those slow runs.

use std::time::Instant;

use crate::engine::climb::{Climb, Gauge, Reading, Resource, round_sizes};
use crate::engine::{Subject, Trial};
use crate::model::{Blueprint, Design, Fault, Growth, GrowthPoint, Haste, Result, Usage, Verdict};

/// In time limits: the search for a design, where the failing input has none.
const SEARCH_TIME: u32 = 5;
/// Below this share of the limit, sizes rise tenfold.
const TRIFLING: f64 = 0.002;
/// Choices are tried out on the largest run that takes at most this share,
const AFFORDABLE: f64 = 0.4;
/// and one can go if this much of the cost stays.
const STILL_COSTLY: f64 = 0.6;
/// Of the passes that show the growth.
const REMEASURED: usize = 3;

pub struct Designed {
    pub trial: Trial,
    pub shape: String,
    pub growth: Option<Growth>,
}

struct Ladder<'a> {
    gauge: Gauge<'a>,
    fault: &'a Fault,
    resource: Resource,
    deadline: Instant,
    budget: u64,
}

/// One design's runs at rising sizes, up to the first that fails.
struct Ascent {
    passes: Vec<Reading>,
    failure: Reading,
}

/// With the number of runs.
pub fn shrink(
    subject: Subject<'_>,
    (original, fault): (&Trial, &Fault),
    budget: u64,
    deadline: Instant,
) -> Result<(Option<Designed>, u64)> {
    let known = original.case.blueprint();
    let Some(gauge) = Gauge::new(subject, known.map_or(0, |blueprint| blueprint.seed)) else { return Ok((None, 0)) };
    let resource = if fault.verdict == Verdict::MemoryLimit { Resource::Memory } else { Resource::Time };
    let ladder = Ladder { gauge, fault, resource, deadline, budget };
    let blueprint = known.map_or_else(|| ladder.search(), |known| Ok(Some(known.clone())))?;
    let designed = blueprint.map(|blueprint| ladder.least(&blueprint)).transpose()?.flatten();
    Ok((designed.filter(|found| found.trial.case.rank().size <= original.case.rank().size), ladder.gauge.runs()))
}

impl Ladder<'_> {
    fn search(&self) -> Result<Option<Blueprint>> {
        let deadline = self.deadline.min(Instant::now() + self.gauge.limits.time * SEARCH_TIME);
        let mut climb = Climb::new(&self.gauge, None, None, 0);
        while let Some(suspect) = climb.next_suspect(deadline, self.budget / 2)? {
            if self.fails_alike(&suspect) {
                return Ok(Some(suspect.blueprint));
            }
        }
        Ok(None)
    }

    fn fails_alike(&self, reading: &Reading) -> bool {
        reading.failure.as_ref().is_some_and(|trial| trial.fault.as_ref() == Some(self.fault))
    }

    fn least(&self, Blueprint { design, size, .. }: &Blueprint) -> Result<Option<Designed>> {
        let sizes = round_sizes(*size.min(&self.gauge.space.largest_size));
        let Some(first) = self.ascend(design, &sizes)? else { return Ok(None) };
        let plainer = self.plainer(design, &first.passes)?;
        let from = first.passes.iter().rev().take(REMEASURED).next_back().map_or(0, |pass| pass.blueprint.size);
        let sizes = Vec::from_iter(sizes.into_iter().filter(|&size| size == 1 || size >= from));
        let second = if plainer == *design { None } else { self.ascend(&plainer, &sizes)? };
        let Ascent { passes, failure } = second.unwrap_or(first);

        let (name, limits) = (failure.portrait.scale.0.clone(), self.gauge.limits.into());
        let mut points: Vec<GrowthPoint> = Vec::new();
        for Reading { portrait, usage, .. } in
            passes.iter().chain([&failure]).filter(|one| one.portrait.scale.0 == name)
        {
            points.retain(|point| point.size < portrait.scale.1);
            points.push(GrowthPoint { size: portrait.scale.1, usage: (*usage).into() });
        }
        let growth = (points.len() > 1).then_some(Growth { name, points, limits });
        let (needs_answer, Some(trial)) = (self.gauge.space.needs_answers, failure.failure) else { return Ok(None) };
        let trial = if needs_answer { self.gauge.subject.answered(trial, Haste::Patient)? } else { trial };
        Ok((!needs_answer || !trial.case.is_unchecked()).then_some(Designed {
            trial,
            shape: failure.portrait.line,
            growth,
        }))
    }

    fn read(&self, design: &Design, size: usize) -> Result<Option<Reading>> {
        let may_run = Instant::now() < self.deadline && self.gauge.runs() < self.budget;
        if may_run { self.gauge.read(design, size) } else { Ok(None) }
    }

    /// Only at the last size does a narrow failure count, since that is where the design was found to fail.
    fn ascend(&self, design: &Design, sizes: &[usize]) -> Result<Option<Ascent>> {
        let (mut passes, mut least): (Vec<Reading>, usize) = (Vec::new(), 0);
        for (&size, is_last) in sizes.iter().zip((0..sizes.len()).rev().map(|left| left == 0)) {
            let Some(reading) = (if size >= least || is_last { self.read(design, size)? } else { None }) else {
                continue;
            };
            if self.fails_alike(&reading) && (is_last || !reading.usage.is_borderline) {
                return Ok(Some(Ascent { passes, failure: reading }));
            }
            let floor = passes.first().unwrap_or(&reading).usage;
            least = if self.excess(&reading, floor) < TRIFLING { 10 * size } else { 0 };
            passes.extend(reading.failure.is_none().then_some(reading));
        }
        Ok(None)
    }

    /// With each choice made plain that the cost does not hang on.
    fn plainer(&self, design: &Design, passes: &[Reading]) -> Result<Design> {
        let (mut plainer, floor) = (design.clone(), passes.first().map(|pass| pass.usage).unwrap_or_default());
        let is_telling = |pass: &&Reading| {
            self.gauge.share(pass.usage, Resource::Time) <= AFFORDABLE && self.excess(pass, floor) > 5.0 * TRIFLING
        };
        let Some(model) = passes.iter().rfind(is_telling) else { return Ok(plainer) };
        for place in (0..design.0.len()).filter(|&place| design.choice(place) != 0) {
            plainer.0[place] = 0;
            let is_costly = |reading: Reading| self.excess(&reading, floor) >= STILL_COSTLY * self.excess(model, floor);
            if !self.read(&plainer, model.blueprint.size)?.is_some_and(is_costly) {
                plainer.0[place] = design.0[place];
            }
        }
        Ok(plainer)
    }

    fn excess(&self, reading: &Reading, floor: Usage) -> f64 {
        self.gauge.share(reading.usage, self.resource) - self.gauge.share(floor, self.resource)
    }
}
