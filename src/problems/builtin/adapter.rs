//! Presents a typed built-in problem as the `Problem` that the engine sees.

use std::marker::PhantomData;

use super::exhaustive::{self, ExhaustiveStream};
use super::in_process::entry;
use super::{Builtin, Shrinker, grid_text, mix, smaller};
use crate::files;
use crate::model::{
    Attempts, Case, CaseId, Culprit, Detail, Drawing, Error, FamilyInfo, Limits, Output, Problem, Result, Role,
    Selection, SmallerSizes, SolverEntry, Stop, Stream,
};

pub struct Adapter<C>(PhantomData<C>);

impl<C: Builtin> Adapter<C> {
    pub fn new() -> Self {
        Self(PhantomData)
    }
}

fn typed<C>(attempts: &mut dyn Attempts) -> Shrinker<'_, C> {
    Shrinker { attempts, case_type: PhantomData }
}

impl<C: Builtin> Problem for Adapter<C> {
    fn name(&self) -> &str {
        C::NAME
    }

    fn summary(&self) -> &str {
        C::SUMMARY
    }

    fn limits(&self) -> Limits {
        C::LIMITS
    }

    fn families(&self) -> Vec<FamilyInfo> {
        C::FAMILIES
            .iter()
            .map(|family| FamilyInfo {
                name: family.name.to_owned(),
                version: family.version,
                description: family.description.to_owned(),
                min_size: family.min_size,
            })
            .collect()
    }

    fn solvers(&self) -> Vec<SolverEntry> {
        let naive = "naive and independent; gives every expected answer";
        let fast = "the fast solver that `fuzz` tests by default";
        let mut solvers = vec![
            entry("reference", Role::Reference, naive, C::reference),
            entry("optimized", Role::Optimized, fast, C::optimized),
        ];
        solvers.extend(C::FAULTY.iter().map(|faulty| {
            let slip = faulty.slip;
            let solve = move |case: &C| case.solve_with(slip);
            entry(faulty.name, Role::Faulty, faulty.description, solve)
        }));
        solvers
    }

    fn mutants(&self) -> Vec<SolverEntry> {
        let is_new = |slip: &C::Slip| C::FAULTY.iter().all(|named| named.slip != *slip);
        let mutant = |slip: C::Slip| {
            let solve = move |case: &C| case.solve_with(slip);
            entry(&format!("{slip:?}"), Role::Faulty, "a variation of a slip", solve)
        };
        C::varied_slips().into_iter().filter(is_new).map(mutant).collect()
    }

    fn stream(&self, selection: &Selection) -> Result<Box<dyn Stream + '_>> {
        match &selection.exhaustive {
            None => Ok(Box::new(mix::MixedStream::<C>::new(selection)?)),
            Some(_) if selection.family.is_some() || selection.max_size.is_some() => {
                Err(Error::Usage("--exhaustive takes every case of its size, so not --family or --max-size".into()))
            }
            Some(size) => Ok(Box::new(ExhaustiveStream::<C>::new(size)?)),
        }
    }

    fn case(&self, id: &CaseId) -> Result<Case> {
        exhaustive::case_of::<C>(id).unwrap_or_else(|| mix::case_of::<C>(id)).map(Case::new)
    }

    fn read(&self, file: &str, bytes: &[u8]) -> Result<Case> {
        let case = files::decode(bytes).and_then(|text| C::parse(&text));
        case.map(Case::new).map_err(|error| error.in_file(file))
    }

    fn validate(&self, file: &str, bytes: &[u8]) -> Result<()> {
        let canonical = self.read(file, bytes)?.text();
        grid_text::require_exactly(&canonical, bytes).map_err(|error| error.in_file(file))
    }

    fn answer(&self, case: &Case) -> Result<Output> {
        Ok(case.data::<C>().reference())
    }

    fn confirmed_answer(&self, case: &Case, test: &str) -> Result<Output> {
        let (answer, second) = (self.answer(case)?, case.data::<C>().optimized());
        if answer.same_tokens(&second) {
            return Ok(answer);
        }
        let (answer, second) = (answer.excerpt(), second.excerpt());
        let message =
            format!("test {test} has no agreed answer: the reference prints `{answer}`, and `optimized` `{second}`");
        Err(Error::broken(Culprit::Answer, message).on(&case.text()))
    }

    fn mistake(&self, _: &Case, expected: &Output, actual: &Output) -> Result<Option<&'static str>> {
        Ok((!expected.same_tokens(actual)).then(|| match Output::tokens(&actual.bytes()).next() {
            Some(_) => C::mistake(expected, actual),
            None => "prints nothing",
        }))
    }

    fn simplify(&self, attempts: &mut dyn Attempts) -> Result<(), Stop> {
        C::simplify(&mut typed(attempts))
    }

    fn search_smaller(&self, attempts: &mut dyn Attempts) -> Result<SmallerSizes, Stop> {
        smaller::search::<C>(&mut typed(attempts))
    }

    fn draw(&self, case: &Case) -> Option<Drawing> {
        Some(case.data::<C>().draw())
    }

    fn situations(&self) -> Vec<&'static str> {
        let situations = mix::sample::<C>(0).situations();
        situations.into_iter().map(|(name, _)| name).collect()
    }

    fn details_of(&self, case: &Case) -> Vec<Detail> {
        case.data::<C>().details()
    }

    fn situations_of(&self, case: &Case) -> Vec<&'static str> {
        let situations = case.data::<C>().situations().into_iter();
        situations.filter_map(|(name, holds)| holds.then_some(name)).collect()
    }
}
