//! A problem's cases in order: fixed inputs, then the spec and the generators in turn, with the large fixed
//! inputs that programs print after the first few dozen.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use itertools::Itertools;

use super::designs::HARD_FAMILY;
use super::generator::{Generator, generator_seed};
use super::schedule::{self, Focus, Turn};
use super::sources::Sources;
use super::spec_cases::SpecCases;
use super::version::{version_of, version_with};
use super::{Content, FIXED_FAMILY, FixedTest, Input, program};
use crate::model::{
    Blueprint, Case, CaseId, Design, Effort, Ending, Error, FamilyInfo, Result, SAMPLE_FAMILY, Selection, Stream,
};
use crate::problem::Families;
use crate::spec::{Drawn, Family};
use crate::support::text::thousands;

/// A small failure is quicker to shrink, so small cases get the first chance.
const GENERATED_BEFORE_LARGE: u64 = 32;
const EXHAUSTIVE_FAMILY: &str = "exhaustive";

struct CaseStream<'a> {
    sources: &'a Sources,
    seed: u64,
    small: Vec<&'a FixedTest>,
    large: Vec<&'a FixedTest>,
    generators: Vec<&'a Generator>,
    /// It takes every other turn from the generators.
    drawn: Option<SpecCases<'a>>,
    focus: Focus,
    max_size: Option<usize>,
    /// Judge data needs an answer to every case, and a search does not.
    is_search: bool,
    /// The bytes of the shortest generated input that the reference was too slow for.
    too_long: AtomicUsize,
}

/// Every input of a spec up to a size.
struct Enumeration<'a> {
    sources: &'a Sources,
    cases: SpecCases<'a>,
    size: usize,
    inputs: Vec<Drawn>,
}

enum Slot<'a> {
    Fixed(&'a FixedTest),
    Generated(&'a Generator),
    Drawn(&'a SpecCases<'a>, Turn),
}

/// Tests that one program prints differ in their arguments.
fn version(test: &FixedTest) -> u32 {
    let arguments = if let Content::PrintedBy(_, arguments) = &test.content { &arguments[..] } else { &[] };
    version_with(test.path().map_or(0, version_of), arguments)
}

/// `None` unless it is one of a spec's families.
fn focus_on(family: &str) -> Option<Focus> {
    Family::named(family).map(Focus::Drawn).or((family == HARD_FAMILY).then_some(Focus::Hard))
}

impl Families for Sources {
    fn list(&self) -> Vec<FamilyInfo> {
        let info = |name: &str, version: u32, description: &str, is_fixed: bool| FamilyInfo {
            name: name.to_owned(),
            version,
            description: description.to_owned(),
            min_size: 0,
            is_fixed,
            is_sized: !is_fixed,
        };
        let fixed = self.shared.description.tests.iter().map(|test| &test.family).unique().map(|name| {
            let description = match name.as_str() {
                _ if self.shared.description.are_tests_final => "a group of tests",
                SAMPLE_FAMILY => "the inputs named sample*",
                _ => "the other fixed inputs",
            };
            info(name, 1, description, true)
        });
        let generated = self.generators.iter().map(|generator| {
            let description = format!("what {} prints", crate::support::files::name_of(generator.program.path()));
            FamilyInfo { is_sized: false, ..info(&generator.family, generator.version, &description, false) }
        });
        let drawn = self.spec().into_iter().cartesian_product(Family::ALL);
        fixed
            .chain(drawn.map(|(spec, family)| info(&family.name(), spec.version, family.description(), false)))
            .chain(
                self.spec()
                    .map(|spec| info(HARD_FAMILY, spec.version, "the known worst cases of common algorithms", false)),
            )
            .chain(generated)
            .collect()
    }

    /// An id's version is a hash of the file, so that an edit can never give the id another case unseen.
    fn case(&self, id: &CaseId) -> Result<Case> {
        let (all, index) = (&self.shared.description.tests, id.index as usize);
        let of_family = all.iter().filter(|test| test.family == id.family);
        // Two files may share a version, so those that the index can mean come first.
        let mut tests = of_family.clone().nth(index).into_iter().chain(all.get(index)).chain(of_family);
        if let Some(test) = tests.find(|test| test.family == id.family && version(test) == id.version) {
            return self.fixed_case(test);
        }
        if let Some(input) = self.input_from_spec(id)? {
            return Ok(Case::new(input));
        }
        match self.generators.iter().find(|one| (&one.family, one.version) == (&id.family, id.version)) {
            Some(generator) => self.generated_case(generator, generator_seed(id.seed, id.index)),
            None => Err(Error::Usage(format!(
                "the file that made {id} has changed or is gone; a report's folder holds the input itself, and a plan \
                 must be saved again, with --seed and --save-plan"
            ))),
        }
    }

    fn printed(&self, command: &[String], folder: &Path) -> Option<Result<Case>> {
        Some(self.commanded_case(command, folder))
    }

    fn draft_if_needed(&self) -> Result<()> {
        if self.calls_for_draft() { self.draft() } else { Ok(()) }
    }

    fn stream(&self, selection: &Selection) -> Result<Box<dyn Stream + '_>> {
        let focus = selection.family.as_deref().map_or(Some(Focus::All), focus_on);
        if self.shared.options.may_draft && focus.is_some() {
            self.draft_if_needed()?;
        }
        if self.spec().is_none() && (selection.max_size.is_some() || selection.exhaustive.is_some()) {
            let flag = if selection.max_size.is_some() { "--max-size" } else { "--exhaustive" };
            return Err(Error::Usage(format!(
                "{flag} needs an input spec or a built-in problem; your generator chooses the sizes"
            )));
        } else if selection.max_size == Some(0) {
            return Err(Error::Usage("--max-size is at least 1".to_owned()));
        }
        self.require_no_guess()?;
        let is_chosen = |family: &str| selection.family.as_deref().is_none_or(|chosen| chosen == family);
        let tests = self.shared.description.tests.iter().filter(|test| is_chosen(&test.family));
        // Nothing but a spec keeps to a size.
        let tests = tests.filter(|test| selection.max_size.is_none() || test.family == SAMPLE_FAMILY);
        let is_final = self.shared.description.are_tests_final;
        let (large, small): (Vec<_>, Vec<_>) =
            tests.partition(|test| !is_final && matches!(test.content, Content::PrintedBy(..)));
        let generators: Vec<&Generator> =
            self.generators.iter().filter(|one| is_chosen(&one.family) && selection.max_size.is_none()).collect();
        let (families, label) = (self.list(), &self.shared.label);
        if families.is_empty() {
            let advice = "describe them in input.spec or with --spec, or add a program such as generator.py";
            return Err(Error::Usage(format!("{label} has no inputs: {advice}")));
        } else if let Some(name) =
            selection.family.as_ref().filter(|_| !families.iter().any(|one| is_chosen(&one.name)))
        {
            return Err(Error::unknown("family", name, families.iter().map(|info| &*info.name)));
        }
        let spec = self.spec_for(selection.subtask.as_deref()).filter(|_| focus.is_some());
        let (makes_inputs, is_search) =
            (!generators.is_empty() || spec.is_some(), selection.effort != Effort::JudgeData);
        if makes_inputs && !self.has_answers() && !is_search {
            return Err(self.shared.lacks_reference());
        }
        let needed = generators
            .iter()
            .map(|one| &one.program)
            .chain(&self.validators.programs)
            .chain(&self.reference)
            .chain(&self.checker)
            .chain(&self.interactor);
        program::build_all(needed.filter(|_| !is_final || makes_inputs))?;
        for generator in &generators {
            let warning = generator.check_seeding(selection.seed, !is_search || self.shared.options.is_judging)?;
            warning.into_iter().for_each(|warning| self.shared.notes.add(warning));
        }
        let warning = self.shared.description.warning_on_search.iter().filter(|_| self.spec().is_none());
        warning.for_each(|warning| self.shared.notes.add(warning.clone()));
        let drawn = spec.map(|spec| SpecCases::new(self, spec, selection.effort)).transpose()?;
        let Selection { seed, max_size, .. } = *selection;
        match (drawn, &selection.exhaustive) {
            (Some(cases), Some(size)) => {
                let size = size.parse().ok().filter(|&size| size > 0);
                let size = size
                    .ok_or_else(|| Error::Usage("for a spec, --exhaustive takes one number, such as 4".to_owned()))?;
                Ok(Box::new(Enumeration { sources: self, inputs: cases.spec.all_inputs(size)?, cases, size }))
            }
            (drawn, _) => {
                let focus = focus.unwrap_or(Focus::All);
                Ok(Box::new(CaseStream {
                    sources: self,
                    seed,
                    small,
                    large,
                    generators,
                    drawn,
                    focus,
                    max_size,
                    is_search,
                    too_long: usize::MAX.into(),
                }))
            }
        }
    }
}

impl Sources {
    fn input_from_spec(&self, id: &CaseId) -> Result<Option<Input>> {
        self.require_no_guess()?;
        let focus = focus_on(&id.family);
        if focus.is_some() || id.family == EXHAUSTIVE_FAMILY {
            self.draft_if_needed()?;
        }
        let Some(spec) = self.spec_of_version(id.version) else { return Ok(None) };
        let cap = Some(id.max_size).filter(|&cap| cap > 0);
        let drawn = match focus {
            Some(Focus::Drawn(family)) => self.drawn(spec, (family, cap), id.seed, id.index)?,
            Some(_) => {
                let blueprint = Blueprint { design: id.design.clone(), size: cap.unwrap_or(usize::MAX), seed: id.seed };
                self.designed(spec, &blueprint)?.map(|(input, extent, _)| (input, extent))
            }
            None if id.family == EXHAUSTIVE_FAMILY => spec
                .all_inputs(id.max_size)?
                .into_iter()
                .nth(id.index as usize)
                .map(|one| self.accepted(spec, one))
                .transpose()?
                .flatten(),
            None => return Ok(None),
        };
        drawn
            .map(|(input, _)| Some(input))
            .ok_or_else(|| Error::Usage(format!("{id} gives no valid input; has the validator changed?")))
    }
}

impl CaseStream<'_> {
    fn lacks_reference(&self) -> bool {
        self.is_search && !self.sources.has_answers()
    }

    /// Any other failure of the reference is an error, which comes when the answer is asked for.
    fn is_beyond_reference(&self, input: &Input) -> Result<bool> {
        let Some(reference) = self.sources.reference.as_ref().filter(|_| !input.is_small()) else { return Ok(false) };
        if input.bytes.len() >= self.too_long.load(Relaxed) {
            return Ok(true);
        }
        let run = reference.program()?.run_in_haste(&input.job())?;
        match run.ending {
            Ending::Finished => _ = input.answer.set(run.output),
            Ending::OutOfTime => _ = self.too_long.fetch_min(input.bytes.len(), Relaxed),
            _ => {}
        }
        Ok(run.ending == Ending::OutOfTime)
    }

    fn slot(&self, index: u64) -> Option<Slot<'_>> {
        let Some(position) = index.checked_sub(self.small.len() as u64) else {
            return Some(Slot::Fixed(self.small[index as usize]));
        };
        let before_large = if self.generators.is_empty() { 0 } else { GENERATED_BEFORE_LARGE };
        match position.checked_sub(before_large).and_then(|place| self.large.get(usize::try_from(place).ok()?)) {
            Some(fixed) => Some(Slot::Fixed(fixed)),
            None => {
                let position = position - if self.generators.is_empty() { self.large.len() as u64 } else { 0 };
                let sharers = 1 + u64::from(self.drawn.is_some() && !self.generators.is_empty());
                Some(match self.drawn.as_ref().filter(|_| position % sharers == 0) {
                    Some(cases) => Slot::Drawn(cases, schedule::at(position / sharers, self.focus, self.max_size)),
                    None => Slot::Generated(
                        self.generators[(position / sharers).checked_rem(self.generators.len() as u64)? as usize],
                    ),
                })
            }
        }
    }
}

impl Stream for CaseStream<'_> {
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
                let is_unchecked = self.lacks_reference() || self.is_search && self.is_beyond_reference(case.data())?;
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
        let problem = self.sources.shared.description.recipe.clone();
        CaseId { problem, family, version, design, max_size: cap.unwrap_or(0), seed: self.seed, index }
    }

    fn is_repeatable(&self, index: u64) -> bool {
        !matches!(self.slot(index), Some(Slot::Generated(generator)) if !generator.is_repeatable())
    }

    fn charge(&self, time: Duration) {
        self.drawn.iter().for_each(|cases| cases.charge(time));
    }

    fn notes(&self) -> Vec<String> {
        let unchecked = "was run only for its time, its memory and crashes; with no reference, no answer was checked";
        let makes_inputs = self.drawn.is_some() || !self.generators.is_empty();
        let unchecked = (self.lacks_reference() && makes_inputs).then(|| unchecked.to_owned());
        let too_long = Some(self.too_long.load(Relaxed)).filter(|&bytes| bytes < usize::MAX).map(|bytes| {
            let bytes = thousands(bytes as u64);
            format!("was run only for the limits on inputs of {bytes} bytes or more, as the reference ran out of time on one")
});
        unchecked.into_iter().chain(too_long).chain(self.drawn.iter().flat_map(SpecCases::notes)).collect()
    }

    fn test_name(&self, index: u64) -> Option<String> {
        if let Slot::Fixed(test) = self.slot(index)? { Some(test.name.clone()) } else { None }
    }
}

impl Stream for Enumeration<'_> {
    fn end(&self) -> Option<u64> {
        Some(self.inputs.len() as u64)
    }

    fn case(&self, index: u64) -> Result<Option<Case>> {
        let Some(drawn) = self.inputs.get(index as usize) else { return Ok(None) };
        self.cases.answered(
            self.sources.accepted(self.cases.spec, drawn.clone())?,
            (Family::Bounds, Some(self.size)),
            index,
        )
    }

    fn id(&self, index: u64) -> CaseId {
        let (problem, family) = (self.sources.shared.description.recipe.clone(), EXHAUSTIVE_FAMILY.to_owned());
        CaseId {
            problem,
            family,
            version: self.cases.spec.version,
            design: Design::default(),
            max_size: self.size,
            seed: 0,
            index,
        }
    }

    fn notes(&self) -> Vec<String> {
        let sampled = Some(self.cases.spec.sampled_names(self.size).join(", ")).filter(|names| !names.is_empty());
        self.cases
            .notes()
            .into_iter()
            .chain(sampled.map(|names| format!("was tried with only some values of {names}")))
            .collect()
    }
}
