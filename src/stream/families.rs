//! The families of a user's problem: lists them, makes a case from its id, and opens a stream.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use itertools::Itertools;

use super::enumeration::{EXHAUSTIVE_FAMILY, Enumeration};
use super::order::{CaseStream, version};
use super::reference_cost::ReferenceCost;
use super::schedule::Focus;
use super::spec_cases::SpecCases;
use crate::budgets::MAX_DRAFT_TIME;
use crate::inputs::{HARD_FAMILY, Sources, SpecDesigns};
use crate::model::{Blueprint, Case, CaseId, Effort, Error, FamilyInfo, Result, SAMPLE_FAMILY, Selection, Stream};
use crate::oracle::AnswerKey;
use crate::problem::{Designs, FIXED_FAMILY, Families, Input, SpecInputs, Supplier};
use crate::programs::{build_all, generator_seed};
use crate::spec::{Family, InputSpec};
use crate::support::files;

pub struct ProblemFamilies {
    key: Arc<AnswerKey>,
    sources: Arc<Sources>,
    /// What is known of the reference's speed, by the version of the spec. A subtask's spec may add names.
    costs: Mutex<HashMap<u32, Arc<ReferenceCost>>>,
}

/// Gives the focus for one of a spec's families, or `None` for any other name.
fn focus_on(family: &str) -> Option<Focus> {
    Family::named(family).map(Focus::Drawn).or((family == HARD_FAMILY).then_some(Focus::Hard))
}

impl Families for ProblemFamilies {
    fn list(&self) -> Vec<FamilyInfo> {
        let info = |name: &str, version: u32, description: &str, is_fixed: bool| FamilyInfo {
            name: name.to_owned(),
            version,
            description: description.to_owned(),
            min_size: 0,
            is_fixed,
            is_sized: !is_fixed,
        };
        let fixed = self.sources.description.tests.iter().unique_by(|test| &test.family).map(|test| {
            let description = match (test.supplier, &*test.family) {
                (Supplier::Judge, _) => "a group of tests",
                (_, SAMPLE_FAMILY) => "the inputs named sample*",
                _ => "the other fixed inputs",
            };
            info(&test.family, 1, description, true)
        });
        let generated = self.sources.generators.iter().map(|generator| {
            let description = format!("what {} prints", files::name_of(generator.program.path()));
            FamilyInfo { is_sized: false, ..info(&generator.family, generator.version, &description, false) }
        });
        let (spec, worst_cases) = (self.sources.spec(), "the known worst cases of common algorithms");
        let drawn = spec.into_iter().cartesian_product(Family::ALL);
        let drawn = drawn.map(|(spec, family)| info(&family.name(), spec.version, family.description(), false));
        let hard = spec.map(|spec| info(HARD_FAMILY, spec.version, worst_cases, false));
        fixed.chain(drawn).chain(hard).chain(generated).collect()
    }

    /// An id's version is a hash of the file that made the case, so an edited file gives an error and never a different
    /// case.
    fn case(&self, id: &CaseId) -> Result<Case> {
        let (all, index) = (&self.sources.description.tests, id.index as usize);
        let of_family = all.iter().filter(|test| test.family == id.family);
        // Two files may share a version, so the tests that the index could refer to are tried first.
        let likely =
            of_family.clone().nth(index).into_iter().chain(all.get(index).filter(|test| test.family == id.family));
        // A file such as `sample_killer.in` is a fixed test, but stored ids may call it a sample.
        let former_samples = all.iter().filter(|test| id.family == SAMPLE_FAMILY && test.family == FIXED_FAMILY);
        if let Some(test) = likely.chain(of_family).chain(former_samples).find(|test| version(test) == id.version) {
            return self.sources.fixed_case(test);
        }
        if let Some(input) = self.input_from_spec(id)? {
            return Ok(Case::new(input));
        }
        match self.sources.generators.iter().find(|one| (&one.family, one.version) == (&id.family, id.version)) {
            Some(generator) => self.sources.generated_case(generator, generator_seed(id.seed, id.index)),
            None => {
                let spec = self.sources.spec().filter(|_| focus_on(&id.family).is_some());
                let file = spec.map_or("the file", |spec| spec.spec.file());
                Err(usage!(
                    "{file} has changed since it made {id}, or is gone; a report's folder holds the input itself"
                ))
            }
        }
    }

    fn printed(&self, command: &[String], folder: &Path) -> Option<Result<Case>> {
        Some(self.sources.commanded_case(command, folder))
    }

    fn case_under(&self, id: &CaseId, spec: &InputSpec) -> Result<Case> {
        let input = self.input_from(spec, id)?.ok_or_else(|| usage!("a spec has no family `{}`", id.family))?;
        if let Some((now, Err(error))) =
            self.sources.validators.spec.as_ref().map(|now| (now, now.spec.validate(&input.bytes)))
        {
            bail!("this test does not fit {} as it is now: {}", now.spec.file(), error.message);
        }
        Ok(Case::new(input))
    }

    fn designs_of(&self, subtask: &str) -> Option<Arc<dyn Designs>> {
        Some(Arc::new(SpecDesigns { sources: Arc::clone(&self.sources), subtask: Some(subtask.to_owned()) }))
    }

    fn fingerprint(&self) -> Option<String> {
        self.sources.fingerprint()
    }

    fn spec_inputs(&self, subtask: Option<&str>) -> Result<Option<Box<dyn SpecInputs + '_>>> {
        let Some(spec) = self.sources.spec_for(subtask) else { return Ok(None) };
        Ok(Some(Box::new(SpecCases::new(&self.key, spec, self.cost_of(spec), Effort::Counted)?)))
    }

    fn draft_if_needed(&self, time: Duration) -> Result<()> {
        self.sources.draft_if_needed(time)
    }

    fn stream(&self, selection: &Selection) -> Result<Box<dyn Stream + '_>> {
        self.require_usable(selection)?;
        let (sources, focus) = (&*self.sources, selection.family.as_deref().map_or(Some(Focus::All), focus_on));
        let is_chosen = |family: &str| selection.family.as_deref().is_none_or(|chosen| chosen == family);
        // Only a spec can keep to a size, so a cap leaves out the generators, and every fixed test but the samples.
        let is_taken = |family: &str| is_chosen(family) && (selection.max_size.is_none() || family == SAMPLE_FAMILY);
        let tests = sources.description.tests.iter().filter(|test| is_taken(&test.family)).collect_vec();
        let generators = sources.generators.iter().filter(|one| is_taken(&one.family)).collect_vec();
        let spec = focus.and(sources.spec_for(selection.subtask.as_deref()));
        let (makes_inputs, is_search) =
            (!generators.is_empty() || spec.is_some(), selection.effort != Effort::JudgeData);
        if makes_inputs && !sources.description.has_answers() && !is_search {
            return Err(sources.lacks_reference());
        }
        if makes_inputs || tests.iter().any(|test| test.supplier != Supplier::Judge) {
            let interactor = sources.interactor.as_ref().map(|interactor| &interactor.program);
            let jury = [self.key.reference()?, self.key.checker.program.as_ref(), interactor].into_iter().flatten();
            build_all(generators.iter().map(|one| &one.program).chain(&sources.validators.programs).chain(jury))?;
        }
        let (must_repeat, is_only_source) = (
            !is_search || selection.must_repeat,
            is_search && sources.generators.len() == 1 && sources.spec().is_none(),
        );
        for generator in &generators {
            sources.setup.notes.extend(generator.check_seeding(selection.seed, must_repeat, is_only_source)?);
        }

        let drawn =
            spec.map(|spec| SpecCases::new(&self.key, spec, self.cost_of(spec), selection.effort)).transpose()?;
        Ok(match (drawn, &selection.exhaustive) {
            (Some(cases), Some(size)) => Box::new(Enumeration::new(cases, size)?),
            (drawn, _) => {
                Box::new(CaseStream::new(&self.key, tests, generators, drawn, focus.unwrap_or(Focus::All), selection))
            }
        })
    }
}

impl ProblemFamilies {
    pub fn new(key: Arc<AnswerKey>) -> Self {
        Self { sources: Arc::clone(&key.sources), key, costs: Mutex::default() }
    }

    fn cost_of(&self, spec: &InputSpec) -> Arc<ReferenceCost> {
        Arc::clone(self.costs.lock().expect("no thread panics under the lock").entry(spec.version).or_default())
    }

    fn require_usable(&self, Selection { family, max_size, exhaustive, .. }: &Selection) -> Result<()> {
        if self.sources.spec().is_none() && (max_size.is_some() || exhaustive.is_some()) {
            let flag = if max_size.is_some() { "--max-size" } else { "--exhaustive" };
            bail!("{flag} needs an input spec or a built-in problem; your generator chooses the sizes");
        } else if *max_size == Some(0) {
            bail!("--max-size is at least 1");
        }
        self.sources.require_no_guess()?;
        let families = self.list();
        match family {
            _ if families.is_empty() => {
                self.sources
                    .description
                    .unsettled_statement
                    .clone()
                    .map_or(Ok(()), |advice| Err(Error::Usage(advice)))?;
                let advice = "describe them in input.spec or with --spec, or add a program such as generator.py";
                Err(usage!("{} has no inputs: {advice}", self.sources.label))
            }
            Some(name) if families.iter().all(|info| info.name != *name) => {
                Err(Error::unknown("family", name, families.iter().map(|info| &*info.name)))
            }
            _ => Ok(()),
        }
    }

    fn input_from_spec(&self, id: &CaseId) -> Result<Option<Input>> {
        self.sources.require_no_guess()?;
        if focus_on(&id.family).is_some() || id.family == EXHAUSTIVE_FAMILY {
            self.draft_if_needed(MAX_DRAFT_TIME)?;
        }
        let subtasks = self.sources.description.subtasks.iter().map(|one| Some(&*one.subtask.name));
        let subtasks = subtasks.filter(|_| focus_on(&id.family).is_some() || id.family == EXHAUSTIVE_FAMILY);
        let mut specs = [None].into_iter().chain(subtasks).filter_map(|subtask| self.sources.spec_for(subtask));
        let Some(spec) = specs.find(|spec| spec.version == id.version) else { return Ok(None) };
        self.input_from(spec, id)
    }

    /// Gives `None` if the id is of no family of a spec.
    fn input_from(&self, spec: &InputSpec, id: &CaseId) -> Result<Option<Input>> {
        let cap = Some(id.max_size).filter(|&cap| cap > 0);
        let drawn = match focus_on(&id.family) {
            Some(Focus::Drawn(family)) => self.sources.drawn(spec, (family, cap), id.seed, id.index)?,
            Some(_) => {
                let blueprint = Blueprint { design: id.design.clone(), size: cap.unwrap_or(usize::MAX), seed: id.seed };
                self.sources.designed(spec, &blueprint)?.map(|(drawn, _)| drawn)
            }
            None if id.family == EXHAUSTIVE_FAMILY => {
                match spec.all_inputs(id.max_size)?.into_iter().nth(id.index as usize) {
                    Some(drawn) => self.sources.accepted(spec, drawn)?,
                    None => None,
                }
            }
            None => return Ok(None),
        };
        let invalid = || usage!("{id} gives no valid input; has the validator changed?");
        Ok(Some(drawn.ok_or_else(invalid)?.input))
    }
}
