//! Tests that every faulty solver is wrong, and that the default stream soon shows it.

use std::collections::HashSet;
use std::ops::Range;

use rayon::prelude::*;

use super::{failures, faulty_solvers, mixed_cases};
use crate::judging::Subject;
use crate::load::built_in;

fn assert_caught_within(cases: u64, seeds: Range<u64>) {
    for problem in built_in() {
        faulty_solvers(&problem).par_iter().for_each(|entry| {
            let subject = Subject { problem: &problem, solver: &*entry.solver };
            for seed in seeds.clone() {
                let is_caught = failures(subject, mixed_cases(&problem, seed, cases)).next().is_some();
                assert!(is_caught, "{} passes {cases} cases of seed {seed}", entry.name);
            }
        });
    }
}

#[test]
fn every_faulty_solver_is_caught_within_1000_cases_on_20_seeds() {
    assert_caught_within(1_000, 1..21);
}

/// The chance of a miss falls exponentially with the number of cases, so passing at 500 shows a wide margin at 1,000.
#[test]
#[ignore = "sweeps 100 seeds"]
fn half_as_many_cases_catch_them_on_many_seeds() {
    assert_caught_within(500, 21..121);
}

#[test]
fn solvers_and_mutants_are_many_and_have_distinct_names() {
    for problem in built_in() {
        let (named, mutants) = (faulty_solvers(&problem), (problem.mutants)());
        assert!(named.len() >= 20 && mutants.len() >= 300);
        let mut names = HashSet::new();
        for entry in named.iter().chain(&mutants) {
            assert!(names.insert(&entry.name), "{} twice", entry.name);
        }
    }
}

/// A solver that is wrong on everything would say nothing about the cases.
#[test]
fn every_faulty_solver_passes_some_case() {
    for problem in built_in() {
        for entry in faulty_solvers(&problem).iter().chain(&(problem.mutants)()) {
            let subject = Subject { problem: &problem, solver: &*entry.solver };
            let passes = mixed_cases(&problem, 1, 300).any(|case| subject.trial(case).unwrap().fault.is_none());
            assert!(passes, "{}", entry.name);
        }
    }
}
