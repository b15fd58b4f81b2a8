//! Tests what every built-in problem must do, through its `Problem`.

mod cases;
mod exhaustive;
mod faulty;
mod golden;
mod reading;
mod shrinking;

use super::{Builtin, mix};
use crate::judging::{Subject, Trial};
use crate::model::{Case, CaseId, Role, Selection, SolverEntry};
use crate::problem::Problem;

fn id(problem: &str, family: &str, max_size: usize, seed: u64, index: u64) -> CaseId {
    CaseId { problem: problem.into(), family: family.into(), version: 1, design: <_>::default(), max_size, seed, index }
}

/// Returns the first `count` cases of a family under a size cap.
pub fn typed_cases<C: Builtin>(family: &'static str, max_size: usize, count: u64) -> impl Iterator<Item = C> {
    (0..count).map(move |index| mix::case_of(&id(C::NAME, family, max_size, 1, index)).unwrap())
}

/// Returns the first `count` cases of the default stream.
pub fn mixed_cases(problem: &Problem, seed: u64, count: u64) -> impl Iterator<Item = Case> {
    let stream = problem.stream(&Selection { seed, ..Selection::default() }).unwrap();
    (0..count).map(move |index| stream.case(index).unwrap().unwrap())
}

fn faulty_solvers(problem: &Problem) -> Vec<SolverEntry> {
    problem.solvers.clone().into_iter().filter(|entry| entry.role == Role::Faulty).collect()
}

fn failures(subject: Subject<'_>, cases: impl Iterator<Item = Case>) -> impl Iterator<Item = Trial> {
    cases.map(move |case| subject.trial(case).unwrap()).filter(|trial| trial.fault.is_some())
}

fn text_of(case: &Case) -> String {
    String::from_utf8(case.text()).unwrap()
}

/// Returns a proptest config with a fixed seed, so that every run tries the same cases.
fn property_config(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
