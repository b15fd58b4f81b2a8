//! Tests shrinking: every step is valid, the results are as small as can be, and the claims of minimality are true.

use proptest::prelude::*;
use proptest::sample::Index;
use rayon::prelude::*;

use super::{failures, faulty_solvers, id, mixed_cases, property_config, text_of};
use crate::builtin::castle::Castle;
use crate::builtin::corridor::Corridor;
use crate::builtin::exhaustive::shapes_within;
use crate::builtin::{Builtin, Shape};
use crate::findings::shrunk_finding;
use crate::judging::{Subject, Trial};
use crate::load::{built_in, open};
use crate::model::{Case, Failure, Minimality, Mode, Output, Result, Run, Solver};
use crate::problem::Problem;

/// The number of shrinking calls that an external program gets.
const SMALL_BUDGET: u64 = 400;
/// This many calls reach the smallest size of nearly every fault that shows on 20 cells or fewer.
const AMPLE_BUDGET: u64 = 4_000;
/// These solvers fail on at most 26 of the 11,328 corridors of 3×3, always with a false YES. Only enumeration finds
/// one, which the default budget allows.
const RARE_AT_3X3: [&str; 3] = ["four-teachers", "counts-teachers", "counts-students"];

/// Returns the fewest cells on which a faulty solver fails, or `None` if that is over 20.
fn fewest_cells(solver: &str) -> Option<u64> {
    match solver {
        "shared-visited" | "sword-transposed" | "only-forward" | "never-up" | "never-left" | "depth-first"
        | "swapped-bounds" | "key-times-n" => Some(12),
        "prefers-plain" | "sword-for-everyone" => Some(15),
        "key-times-ten" | "gives-up-at-5000" | "byte-distances" | "rows-99" | "columns-99" | "queue-10000"
        | "marks-late" | "recursion-1000" => None,
        "counts-lines" | "credits-every-crossing" => Some(16),
        "mask-32-bits" | "short-sight" | "students-29" | "empties-30" | "side-5" | "at-most-five-lines"
        | "greedy-first" | "greedy-last" => None,
        _ => Some(9),
    }
}

/// Shrinks a failure, and checks that the result still fails in the same way. Returns it with its number of cells.
fn shrunk(subject: Subject<'_>, trial: &Trial, budget: u64) -> (Failure, u64) {
    let mut problem = subject.problem.clone();
    problem.budgets.shrink.calls = Some(budget);
    let finding = shrunk_finding(
        Subject { problem: &problem, ..subject },
        trial,
        trial.fault.as_ref().unwrap(),
        problem.budgets.shrink,
    )
    .unwrap();
    let case = subject.problem.inputs.read("repro.in", &finding.input).unwrap();
    let cells = case.rank().size;
    assert!(case.rank() <= trial.case.rank() && finding.failure.shrink_calls <= budget);
    assert_eq!(subject.trial(case).unwrap().fault, trial.fault);
    (finding.failure, cells)
}

fn assert_smallest_sizes(seeds: std::ops::Range<u64>) {
    let mut misses: Vec<String> = Vec::new();
    for problem in built_in() {
        misses.par_extend(faulty_solvers(&problem).par_iter().flat_map_iter(|entry| {
            let subject = Subject { problem: &problem, solver: &*entry.solver };
            let mut misses = Vec::new();
            for (seed, fewest) in seeds.clone().filter_map(|seed| Some((seed, fewest_cells(&entry.name)?))) {
                // The opening cases are skipped, since they are much the same for every seed.
                let mut trials = failures(subject, mixed_cases(&problem, seed, 5_000).skip(30));
                let is_rare = RARE_AT_3X3.contains(&&*entry.name);
                let trial = trials.find(|trial| !is_rare || trial.expected.excerpt() == "NO").unwrap();
                let budget = if is_rare { problem.budgets.shrink.calls(false) } else { AMPLE_BUDGET };
                let [(_, roughly), (failure, cells)] = [SMALL_BUDGET, budget].map(|b| shrunk(subject, &trial, b));
                let is_proved = failure.minimality == Minimality::SmallestSize;
                if cells != fewest || roughly > 3 * fewest || (fewest == 9 && !is_proved) {
                    misses.push(format!("{}, seed {seed}: {roughly} and {cells} cells, not {fewest}", entry.name));
                }
            }
            misses
        }));
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn small_faults_shrink_to_their_smallest_size() {
    assert_smallest_sizes(1..4);
}

#[test]
#[ignore = "sweeps 30 seeds"]
fn they_do_so_on_many_seeds() {
    assert_smallest_sizes(4..34);
}

fn assert_fewest_cells<C: Builtin>() {
    let shapes = shapes_within::<C>(Shape::square(C::MAX_SIZE));
    // This castle adds T = 256 to the deadlines that are tried, which is the least T that overflows a byte.
    let others_like = |case: &C| case.on_same_grid(&C::PARSE("3 3 256\n020\n000\n000").unwrap_or(case.clone()));
    let problem = crate::builtin::problem::<C>();
    for entry in faulty_solvers(&problem) {
        let subject = Subject { problem: &problem, solver: &*entry.solver };
        let fails = |case: C| {
            let (expected, case) = (case.optimized(), Case::new(case));
            subject.trial_against(case, expected, Mode::Warm).unwrap().fault.is_some()
        };
        let has_failure = |shape: &&Shape| {
            let cases = (0..C::SLOTS(**shape).unwrap()).into_par_iter().filter_map(|slot| C::ENUMERATED(**shape, slot));
            cases.any(|case| (shape.cells() <= 16 && others_like(&case).into_iter().any(fails)) || fails(case))
        };
        let first = shapes.iter().take_while(|shape| shape.cells() <= 20).find(has_failure);
        assert_eq!(first.map(|shape| shape.cells() as u64), fewest_cells(&entry.name), "{}", entry.name);
    }
}

#[test]
#[ignore = "enumerates every grid of up to 20 cells"]
fn the_smallest_sizes_are_those_that_enumeration_finds() {
    assert_fewest_cells::<Corridor>();
    assert_fewest_cells::<Castle>();
}

struct FromFn<F>(F);

impl<F: Fn(&Case) -> Result<Run> + Send + Sync> Solver for FromFn<F> {
    fn run(&self, case: &Case, _: Mode<'_>) -> Result<Run> {
        (self.0)(case)
    }
}

/// Makes a solver that is wrong exactly where `is_wrong` says so, given a castle and its right answer.
fn wrong_on(is_wrong: fn(&Castle, Option<i64>) -> bool) -> impl Solver {
    FromFn(move |case: &Case| {
        let right = case.data::<Castle>().optimized();
        Ok(Run::answered(if is_wrong(case.data(), right.number()) { Output::Word("?") } else { right }))
    })
}

#[test]
fn a_small_budget_shrinks_the_largest_castles() {
    let castle = open("castle").unwrap();
    let faults: [(&dyn Solver, &str); 5] = [
        (&wrong_on(|castle, _| castle.columns == 100), "3×100"),
        (&wrong_on(|castle, hours| castle.rows == 100 && hours.is_some()), "100×3"),
        (&wrong_on(|castle, hours| hours == Some(castle.deadline as i64)), "3×3"),
        (&wrong_on(|castle, hours| castle.columns == 100 && hours == Some(castle.deadline as i64)), "3×100"),
        (&wrong_on(|castle, hours| castle.rows >= 17 && castle.columns >= 41 && hours.is_some()), "17×41"),
    ];
    for (solver, size) in faults {
        let subject = Subject { problem: &castle, solver };
        for family in ["maze", "snake", "spiral", "longest", "random"] {
            let cases = (0..500).map(|index| castle.case(&id("castle", family, 100, 1, index)).unwrap());
            let trials: Vec<Trial> =
                failures(subject, cases.filter(|case| case.rank().size == 10_000)).take(2).collect();
            assert_eq!(trials.len(), 2);
            for trial in trials {
                assert_eq!(shrunk(subject, &trial, SMALL_BUDGET).0.size, size, "from a {family}");
            }
        }
    }
}

#[test]
fn claims_of_minimality_say_what_was_shown() {
    let castle = open("castle").unwrap();
    let claim = |solver: &dyn Solver, budget: u64| {
        let subject = Subject { problem: &castle, solver };
        let trial = failures(subject, mixed_cases(&castle, 1, 100)).find(|trial| trial.case.rank().size > 30).unwrap();
        let (failure, cells) = shrunk(subject, &trial, budget);
        (cells, failure.minimality)
    };
    let wide = wrong_on(|castle, _| castle.columns >= 4);
    assert_eq!(claim(&wide, 0), (36, Minimality::CutShort));
    // The first budget is too small to run every 3×3 castle, and the second is large enough.
    assert_eq!(claim(&wide, SMALL_BUDGET), (12, Minimality::LocallyMinimal));
    assert_eq!(claim(&wide, 10_000), (12, Minimality::SmallestSize));
    assert_eq!(claim(&wrong_on(|_, _| true), 1), (9, Minimality::SmallestSize));
    // No edit leads to the one small castle that fails, so only enumeration finds it.
    let needle = wrong_on(|castle, _| castle.columns >= 4 || (castle.walls == [4, 5, 1] && castle.deadline == 2));
    assert_eq!(claim(&needle, 10_000), (9, Minimality::SmallestSize));
}

proptest! {
    #![proptest_config(property_config(60))]

    #[test]
    fn every_shrink_step_is_valid(solver: Index, seed: u64, start in 0..200_usize) {
        for problem in built_in() {
            let (problem, entry): (&Problem, _) = (&problem, solver.get(&faulty_solvers(&problem)).clone());
            let checked = FromFn(|case: &Case| {
                let reread = problem.inputs.validate("step", &case.text()).unwrap().and_then(|()| problem.inputs.read("step", &case.text()));
                assert_eq!(reread.ok().map(|case| case.rank()), Some(case.rank()), "{}", text_of(case));
                entry.solver.run(case, Mode::Warm)
            });
            let subject = Subject { problem, solver: &checked };
            if let Some(trial) = failures(subject, mixed_cases(problem, seed, 400).skip(start)).next() {
                shrunk(subject, &trial, 300);
            }
        }
    }
}
