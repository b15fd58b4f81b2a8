//! Tests what the chosen sets hold, and how strong they are.

use std::collections::{BTreeMap, HashSet};

use super::goals::is_held_out;
use crate::judging::Subject;
use crate::load::built_in;
use crate::model::{Case, CaseId, Mode, Output, Role, SAMPLE_FAMILY, Selection, SolverEntry};
use crate::problem::Problem;

const MAX_CASES: usize = 98;

type Tests = Vec<(Case, Output)>;

fn choose(problem: &Problem, seed: u64, tests: usize) -> crate::model::Result<Vec<CaseId>> {
    super::choose(problem, seed, super::Capacity { tests, bytes: u64::MAX })
}

fn answered(problem: &Problem, cases: impl Iterator<Item = Case>) -> Tests {
    cases.map(|case| (case.clone(), problem.answers.answer(&case).unwrap())).collect()
}

fn resolved(problem: &Problem, chosen: &[CaseId]) -> Tests {
    answered(problem, chosen.iter().map(|chosen| problem.case(chosen).unwrap()))
}

fn generated(problem: &Problem, family: Option<&str>, seed: u64, count: u64) -> Tests {
    let stream = problem.stream(&Selection { seed, family: family.map(Into::into), ..Selection::default() }).unwrap();
    answered(problem, (0..count).map(|index| stream.case(index).unwrap().unwrap()))
}

/// Counts the tests that reject the solver, and stops at `enough`.
fn rejections(problem: &Problem, entry: &SolverEntry, tests: &Tests, enough: usize) -> usize {
    let subject = Subject { problem, solver: &*entry.solver };
    let rejects = |(case, expected): &&(Case, Output)| {
        subject.trial_against(case.clone(), expected.clone(), Mode::Warm).unwrap().fault.is_some()
    };
    tests.iter().filter(rejects).take(enough).count()
}

fn assert_strong(problem: &Problem, seed: u64) {
    let chosen = choose(problem, seed, MAX_CASES).unwrap();
    let tests = resolved(problem, &chosen);
    let context = format!("{}, seed {seed}", problem.label.as_str());
    assert_eq!(tests.len(), MAX_CASES, "{context}");
    for entry in problem.solvers.iter().filter(|entry| entry.role == Role::Faulty) {
        assert_eq!(rejections(problem, entry, &tests, 3), 3, "{context}: {}", entry.name);
    }
    let reached: HashSet<&str> = tests.iter().flat_map(|(case, _)| problem.situations_of(case)).collect();
    for situation in problem.situations() {
        assert!(reached.contains(situation), "{context}: {situation}");
    }
    let samples = generated(problem, Some(SAMPLE_FAMILY), 0, 2);
    let texts: HashSet<Vec<u8>> = tests.iter().chain(&samples).map(|(case, _)| case.text()).collect();
    assert_eq!(texts.len(), MAX_CASES + 2, "{context}: an input repeats");
    let mut answers: BTreeMap<String, usize> = BTreeMap::new();
    tests.iter().for_each(|(_, expected)| *answers.entry(expected.excerpt()).or_default() += 1);
    assert!(answers.values().all(|&count| count <= MAX_CASES / 2), "{context}: {answers:?}");
    let groups: Vec<&[CaseId]> = chosen.chunk_by(|a, b| a.family == b.family).collect();
    assert_eq!(groups.iter().map(|group| &group[0].family).collect::<HashSet<_>>().len(), groups.len());
    assert!(groups.iter().all(|group| resolved(problem, group).is_sorted_by_key(|(case, _)| case.rank())));
}

#[test]
#[ignore = "chooses a whole set for each problem"]
fn a_chosen_set_rejects_every_faulty_solver_and_reaches_every_situation() {
    built_in().iter().for_each(|problem| assert_strong(problem, 1));
}

#[test]
#[ignore = "chooses from a whole pool twice"]
fn the_choice_does_not_depend_on_the_threads() {
    let problem = crate::load::open("corridor").unwrap();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| choose(&problem, 7, 10).unwrap())
    });
    assert_eq!(one.len(), 10);
    assert_eq!(one, three);
}

#[test]
#[ignore = "prints the table of docs/benchmarks.md"]
fn chosen_sets_beat_uniform_cases_on_held_out_mutants() {
    const SEEDS: [u64; 5] = [1, 2, 3, 4, 5];
    for problem in built_in() {
        let problem = &problem;
        let chosen = SEEDS.map(|seed| resolved(problem, &choose(problem, seed, MAX_CASES).unwrap()));
        let uniform = |count: u64| SEEDS.map(|seed| uniform_cases(problem, seed, count));
        let mixed = SEEDS.map(|seed| generated(problem, None, seed, 100));
        let rows = [
            ("98 chosen", chosen),
            ("100 mixed", mixed),
            ("100 uniform", uniform(100)),
            ("1000 uniform", uniform(1_000)),
        ];
        let wide_search = generated(problem, None, 0, 50_000);
        let all_sets: Vec<&Tests> = rows.iter().flat_map(|(_, sets)| sets).chain([&wide_search]).collect();
        let mut mutants = (problem.mutants)();
        let total = mutants.len();
        mutants.retain(is_held_out);
        let held_out = mutants.len();
        mutants.retain(|mutant| all_sets.iter().any(|tests| rejections(problem, mutant, tests, 1) == 1));
        let unknown = held_out - mutants.len();
        println!(
            "{}: {total} mutants, {held_out} held out, {unknown} of those with no known failing input",
            problem.label.as_str()
        );
        let survivors = rows.each_ref().map(|(name, sets)| {
            let survive = |tests: &Tests| mutants.iter().filter(|m| rejections(problem, m, tests, 1) == 0).count();
            let counts = sets.each_ref().map(survive);
            println!("  {name:>12} cases: {counts:?} of {} survive", mutants.len());
            counts.iter().sum::<usize>()
        });
        assert!(survivors[1..].iter().all(|&others| survivors[0] < others));
    }
}

/// Makes uniform cases of the full size range through their ids, since a stream's size caps favour small cases.
fn uniform_cases(problem: &Problem, seed: u64, count: u64) -> Tests {
    let selection = Selection { seed, family: Some("uniform".into()), ..Selection::default() };
    let stream = problem.stream(&selection).unwrap();
    let max_size = (0..1_000).map(|index| stream.id(index).max_size).max().unwrap();
    let case = |index: u64| problem.case(&CaseId { max_size, ..stream.id(index) }).unwrap();
    answered(problem, (0..count).map(case))
}
