//! A problem's cases in order: fixed inputs, then the spec and the generators in turn, with the large fixed
//! inputs that programs print after the first few dozen.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::schedule::{self, Focus, Turn};
use super::spec_cases::SpecCases;
use crate::inputs::{HARD_FAMILY, Sources};
use crate::model::{Case, CaseId, Design, Effort, Mode, Result, SAMPLE_FAMILY, Selection, Stream};
use crate::oracle::{AnswerKey, Reply};
use crate::problem::{Content, FIXED_FAMILY, FixedTest, Input, SizeClass, Supplier, version_of, version_with};
use crate::programs::{Generator, generator_seed};
use crate::support::text::thousands;

/// This many generated cases come before the large fixed ones, since a small failure is quicker to shrink.
const GENERATED_BEFORE_LARGE: u64 = 32;

pub struct CaseStream<'a> {
    key: &'a AnswerKey,
    sources: &'a Sources,
    seed: u64,
    small: Vec<&'a FixedTest>,
    large: Vec<&'a FixedTest>,
    generators: Vec<&'a Generator>,
    /// The spec's cases. If there are generators too, the spec makes every other case.
    drawn: Option<SpecCases<'a>>,
    focus: Focus,
    max_size: Option<usize>,
    /// Whether the cases are for a search, which unlike judge data does not need an answer to each.
    is_search: bool,
    is_timed: bool,
    /// The bytes of the shortest generated input that the reference was too slow for.
    too_long: AtomicUsize,
}

enum Slot<'a> {
    Fixed(&'a FixedTest),
    Generated(&'a Generator),
    Drawn(&'a SpecCases<'a>, Turn),
}

/// The version in a fixed test's id. It covers a command's arguments and subtask too, since one program may print
/// several tests.
pub fn version(test: &FixedTest) -> u32 {
    let arguments = test.content.arguments();
    let subtask = test.subtask.as_slice().iter().filter(|_| test.supplier != Supplier::Judge);
    version_with(test.path().map_or(0, version_of), &arguments.iter().chain(subtask).cloned().collect::<Vec<_>>())
}

impl<'a> CaseStream<'a> {
    pub fn new(
        key: &'a AnswerKey,
        tests: Vec<&'a FixedTest>,
        generators: Vec<&'a Generator>,
        drawn: Option<SpecCases<'a>>,
        focus: Focus,
        &Selection { seed, max_size, effort, .. }: &Selection,
    ) -> Self {
        let is_printed =
            |test: &&FixedTest| test.supplier != Supplier::Judge && matches!(test.content, Content::PrintedBy(..));
        let (large, small) = tests.into_iter().partition(is_printed);
        let (sources, is_search, too_long) = (&*key.sources, effort != Effort::JudgeData, usize::MAX.into());
        let is_timed = matches!(effort, Effort::Timed(_));
        Self { key, sources, seed, small, large, generators, drawn, focus, max_size, is_search, is_timed, too_long }
    }

    fn lacks_reference(&self) -> bool {
        self.is_search && !self.sources.description.has_answers()
    }

    /// Once the reference has run out of time on a generator's input, it is not asked about longer ones.
    fn is_too_large(&self, input: &Input) -> Result<bool> {
        let (Some(reference), SizeClass::Large) = (self.key.reference()?, input.size_class()) else { return Ok(false) };
        if input.bytes.len() < self.too_long.load(Relaxed)
            && self.key.ask(&*reference.program()?, input, Mode::Screen)?.0 != Reply::TooLarge
        {
            return Ok(false);
        }
        self.too_long.fetch_min(input.bytes.len(), Relaxed);
        Ok(true)
    }

    fn slot(&self, index: u64) -> Option<Slot<'_>> {
        let Some(position) = index.checked_sub(self.small.len() as u64) else {
            return Some(Slot::Fixed(self.small[index as usize]));
        };
        let before_large = if self.generators.is_empty() { 0 } else { GENERATED_BEFORE_LARGE };
        let large_index = position.checked_sub(before_large).and_then(|index| usize::try_from(index).ok());
        if let Some(fixed) = large_index.and_then(|index| self.large.get(index)) {
            return Some(Slot::Fixed(fixed));
        }
        let position = position - if self.generators.is_empty() { self.large.len() as u64 } else { 0 };
        let sharers = 1 + u64::from(self.drawn.is_some() && !self.generators.is_empty());
        let turn = position / sharers;
        // A seed follows from the index, so the order rotates. Otherwise a generator would get only odd or even seeds.
        let generator = turn + turn / (self.generators.len() as u64).max(1);
        Some(match &self.drawn {
            Some(cases) if (position + turn).is_multiple_of(sharers) => {
                Slot::Drawn(cases, schedule::at(turn, self.focus, self.max_size))
            }
            _ => Slot::Generated(self.generators[generator.checked_rem(self.generators.len() as u64)? as usize]),
        })
    }
}

impl Stream for CaseStream<'_> {
    fn mix_version(&self) -> u32 {
        if self.generators.len() + usize::from(self.drawn.is_some()) > 1 { 2 } else { 1 }
    }

    fn end(&self) -> Option<u64> {
        (self.generators.is_empty() && self.drawn.is_none()).then_some((self.small.len() + self.large.len()) as u64)
    }

    fn case(&self, index: u64) -> Result<Option<Case>> {
        match self.slot(index) {
            Some(Slot::Fixed(fixed)) => {
                Ok(Some(self.sources.fixed_case(fixed)?.unchecked_if(self.lacks_reference() && fixed.answer.is_none())))
            }
            Some(Slot::Generated(generator)) => {
                let case = self.sources.generated_case(generator, generator_seed(self.seed, index))?;
                let is_unchecked = self.lacks_reference() || self.is_search && self.is_too_large(case.data())?;
                Ok(Some(case.unchecked_if(is_unchecked)))
            }
            Some(Slot::Drawn(cases, turn)) => cases.case(turn, self.seed, index),
            None => Ok(None),
        }
    }

    fn id(&self, index: u64) -> CaseId {
        let mut design = Design::default();
        let (family, version, cap) = match self.slot(index) {
            Some(Slot::Fixed(test)) => (test.family.clone(), version(test), None),
            Some(Slot::Generated(generator)) => (generator.family.clone(), generator.version, None),
            Some(Slot::Drawn(cases, Turn::Drawn((family, cap)))) => (family.name(), cases.spec.version, cap),
            Some(Slot::Drawn(cases, Turn::Hard(ordinal, cap))) => {
                design = cases.spec.opening(ordinal);
                (HARD_FAMILY.to_owned(), cases.spec.version, cap)
            }
            None => (FIXED_FAMILY.to_owned(), 0, None),
        };
        CaseId { design, max_size: cap.unwrap_or(0), seed: self.seed, index, ..self.sources.case_id(&family, version) }
    }

    fn is_repeatable(&self, index: u64) -> bool {
        match self.slot(index) {
            Some(Slot::Generated(generator)) => generator.is_repeatable(),
            Some(Slot::Drawn(..)) => self.sources.are_repeatable(),
            _ => true,
        }
    }

    fn charge(&self, time: Duration) {
        self.drawn.iter().for_each(|cases| cases.charge(time));
    }

    fn notes(&self) -> Vec<String> {
        let unchecked = "was run only for its time, its memory and crashes; to have its answers checked, add a brute force such as brute.py, or a checker";
        let makes_inputs = self.drawn.is_some() || !self.generators.is_empty();
        let unchecked = (self.lacks_reference() && makes_inputs).then(|| unchecked.to_owned());
        let too_long = Some(self.too_long.load(Relaxed)).filter(|&bytes| bytes < usize::MAX).map(|bytes| {
            let bytes = thousands(bytes as u64);
            format!("was run only for the limits on inputs of {bytes} bytes or more, as the reference ran out of time on one")
        });
        let no_climb = (self.drawn.is_none() && !self.generators.is_empty() && self.is_timed)
            .then(|| "was not tried on inputs that are built to be slow, which need an input spec".to_owned());
        unchecked
            .into_iter()
            .chain(too_long)
            .chain(no_climb)
            .chain(self.drawn.iter().flat_map(SpecCases::notes))
            .collect()
    }

    fn require_sound(&self) -> Result<()> {
        self.drawn.iter().try_for_each(SpecCases::require_sound)
    }

    fn test_subtask(&self, index: u64) -> Option<String> {
        if let Slot::Fixed(test) = self.slot(index)? { test.subtask.clone() } else { None }
    }

    fn is_sample(&self, index: u64) -> bool {
        matches!(self.slot(index), Some(Slot::Fixed(test)) if test.family == SAMPLE_FAMILY)
    }

    fn test_name(&self, index: u64) -> Option<String> {
        if let Slot::Fixed(test) = self.slot(index)? { Some(test.name.clone()) } else { None }
    }
}
