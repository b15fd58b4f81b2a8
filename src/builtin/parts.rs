//! The parts of a built-in problem, made from its case type.

use std::marker::PhantomData;
use std::sync::Arc;

use super::exhaustive::{self, ExhaustiveStream};
use super::in_process::entry;
use super::{Builtin, Family, Shrinker, embedded, grid_text, mix, smaller};
use crate::model::{
    Attempts, Case, CaseId, Culprit, Detail, Drawing, Error, FamilyInfo, Judgement, Output, Result, Role, Rule,
    Selection, SmallerSizes, SolverEntry, Stop, Stream,
};
use crate::problem::{self, Answers, CaseFeatures, Conditions, Families, Inputs, Problem};
use crate::support::files;

pub(super) struct Typed<C>(PhantomData<C>);

pub fn problem<C: Builtin>() -> Problem {
    let typed = Arc::new(Typed::<C>(PhantomData));
    Problem {
        label: C::NAME.to_owned(),
        summary: C::SUMMARY.to_owned(),
        largest_input: files::MAX_INPUT_BYTES,
        families: Some(typed.clone()),
        designs: Some(typed.clone()),
        shrinker: Some(typed.clone()),
        features: Some(typed.clone()),
        solvers: solvers::<C>(),
        mutants: mutants::<C>,
        public_set: Some(["plan.toml", "plan.lock"].map(|file| embedded::text(C::NAME, file))),
        package: Some(Arc::new(|_, _| embedded::package(C::NAME, C::LIMITS))),
        ..Problem::new(
            C::NAME,
            Conditions { stated: C::LIMITS, output_bytes: 1 << 20, ..Conditions::default() },
            typed.clone(),
            typed,
        )
    }
}

fn solvers<C: Builtin>() -> Vec<SolverEntry> {
    let naive = "naive and independent; gives every expected answer";
    let fast = "the fast solver that `fuzz` tests by default";
    let mut solvers = vec![
        entry("reference", Role::Reference, naive, C::reference),
        entry("optimized", Role::Optimized, fast, C::optimized),
    ];
    for &(name, mutation, description) in C::FAULTY {
        solvers.push(entry(name, Role::Faulty, description, move |case| C::SOLVE_WITH(case, mutation)));
    }
    solvers
}

fn mutants<C: Builtin>() -> Vec<SolverEntry> {
    let is_new = |mutation: &C::Mutation| C::FAULTY.iter().all(|(_, named, _)| named != mutation);
    let mutant = |mutation: C::Mutation| {
        let solve = move |case: &C| C::SOLVE_WITH(case, mutation);
        entry(&format!("{mutation:?}"), Role::Faulty, "a variation of a mutation", solve)
    };
    C::VARIED_MUTATIONS().into_iter().filter(is_new).map(mutant).collect()
}

impl<C: Builtin> Inputs for Typed<C> {
    fn read(&self, file: &str, bytes: &[u8]) -> Result<Case> {
        let case = files::decode(bytes).and_then(|text| C::PARSE(&text));
        case.map(Case::new).map_err(|error| error.in_file(file))
    }

    fn validate(&self, file: &str, bytes: &[u8]) -> Option<Result<()>> {
        let is_canonical =
            |case: Case| grid_text::require_exactly(&case.text(), bytes).map_err(|error| error.in_file(file));
        Some(self.read(file, bytes).and_then(is_canonical))
    }
}

impl<C: Builtin> Families for Typed<C> {
    fn list(&self) -> Vec<FamilyInfo> {
        let info = |&Family { name, version, description, min_size, .. }: &Family<C>| FamilyInfo {
            name: name.into(),
            version,
            description: description.into(),
            min_size,
            is_fixed: false,
            is_sized: true,
        };
        C::FAMILIES.iter().map(info).collect()
    }

    fn stream(&self, selection: &Selection) -> Result<Box<dyn Stream + '_>> {
        match &selection.exhaustive {
            None => Ok(Box::new(mix::MixedStream::<C>::new(selection)?)),
            Some(_) if selection.family.is_some() || selection.max_size.is_some() => {
                Err(usage!("--exhaustive takes every case of its size, so not --family or --max-size"))
            }
            Some(size) => Ok(Box::new(ExhaustiveStream::<C>::new(size)?)),
        }
    }

    /// Judge data is made this way, so the text is checked.
    fn case(&self, id: &CaseId) -> Result<Case> {
        let case = Case::new(exhaustive::case_of::<C>(id).unwrap_or_else(|| mix::case_of::<C>(id))?);
        let checked = self.validate(&id.to_string(), &case.text()).transpose();
        checked.map(|_| case).map_err(|error| Error::broken(Culprit::Source, format!("an invalid input: {error}")))
    }
}

impl<C: Builtin> Answers for Typed<C> {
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

    fn rule(&self, _: &Case) -> Option<Rule> {
        Some(Rule::default())
    }

    fn judge(&self, _: &Case, expected: &Output, actual: &Output) -> Result<Judgement> {
        let mistake = (!expected.same_tokens(actual)).then(|| match Output::tokens(&actual.bytes()).next() {
            Some(_) => C::mistake(expected, actual),
            None => "prints nothing",
        });
        Ok(Judgement { mistake, score: None })
    }
}

impl<C: Builtin> problem::Shrinker for Typed<C> {
    fn simplify(&self, attempts: &mut dyn Attempts) -> Result<(), Stop> {
        C::SIMPLIFY(&mut Shrinker { attempts, case_type: PhantomData })
    }

    fn search_smaller(&self, attempts: &mut dyn Attempts) -> Result<SmallerSizes, Stop> {
        smaller::search::<C>(&mut Shrinker { attempts, case_type: PhantomData })
    }
}

impl<C: Builtin> CaseFeatures for Typed<C> {
    fn draw(&self, case: &Case) -> Drawing {
        C::DRAW(case.data())
    }

    fn situations(&self) -> Vec<&'static str> {
        C::SITUATIONS(&mix::sample(0)).into_iter().map(|(name, _)| name).collect()
    }

    fn details_of(&self, case: &Case) -> Vec<Detail> {
        C::DETAILS(case.data())
    }

    fn situations_of(&self, case: &Case) -> Vec<&'static str> {
        C::SITUATIONS(case.data()).into_iter().filter_map(|(name, holds)| holds.then_some(name)).collect()
    }
}
