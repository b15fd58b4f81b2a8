//! Tests the enumerations against counts worked out by formula.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;

use crate::judging::Subject;
use crate::load::open;
use crate::model::{Result, Selection, Shard, Stream};
use crate::problem::Problem;

fn every<'a>(problem: &'a Problem, size: &str) -> Result<Box<dyn Stream + 'a>> {
    problem.stream(&Selection { exhaustive: Some(size.into()), ..Selection::default() })
}

/// Counts the grids of a shape: the sword is on any cell but the start and the goal, and each other cell may be a wall.
fn castle_grids(rows: u64, columns: u64) -> u64 {
    (rows * columns - 2) << (rows * columns - 3)
}

fn corridors(side: u64) -> u64 {
    let choose = |n: u64, k: u64| (0..k).fold(1, |ways, i| ways * (n - i) / (i + 1));
    let cells = side * side;
    (1..=5).flat_map(|t| (1..=cells - t - 3).map(move |s| choose(cells, t) * choose(cells - t, s))).sum()
}

/// Runs the optimized solver on every case. Returns the number of cases, and the number whose answer is numeric.
fn judge_all(problem: &Problem, stream: &dyn Stream) -> (u64, u64) {
    let solver = problem.solver("optimized").unwrap().solver.clone();
    let cases = (0..stream.end().unwrap()).into_par_iter().filter_map(|index| stream.case(index).unwrap());
    let tallies = cases.map(|case| {
        let trial = Subject { problem, solver: &*solver }.trial(case).unwrap();
        assert_eq!(trial.fault, None, "{}", String::from_utf8_lossy(&trial.case.text()));
        (1, u64::from(trial.expected.number().is_some()))
    });
    tallies.reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1))
}

fn assert_castles(rows: u64, columns: u64) {
    let problem = open("castle").unwrap();
    let stream = every(&problem, &format!("{rows}x{columns}")).unwrap();
    let (cases, in_time) = judge_all(&problem, &*stream);
    // Every grid appears once with the answer `Fail`, and a grid with a route appears once more with T just large
    // enough.
    let grids: u64 = (3..=rows).flat_map(|n| (3..=columns).map(move |m| castle_grids(n, m))).sum();
    assert_eq!(cases - in_time, grids);
    assert_eq!(stream.family_counts(Shard::WHOLE, u64::MAX).values().sum::<u64>(), cases);
}

fn assert_corridors(size: &str, count: u64) {
    let problem = open("corridor").unwrap();
    let stream = every(&problem, size).unwrap();
    assert_eq!(judge_all(&problem, &*stream).0, count);
    assert_eq!(stream.family_counts(Shard::WHOLE, u64::MAX).values().sum::<u64>(), count);
}

#[test]
fn small_sizes_match_their_formulas() {
    assert_castles(3, 4);
    assert_corridors("3x5", corridors(3));
}

#[test]
#[ignore = "judges 27 million cases"]
fn large_sizes_match_their_formulas() {
    assert_castles(4, 5);
    assert_eq!(corridors(3) + corridors(4), 22_980_104);
    assert_corridors("4", 22_980_104);
}

#[test]
fn cases_are_valid_and_distinct_and_their_ids_resolve() {
    for (name, size) in [("castle", "4x3"), ("corridor", "3")] {
        let problem = open(name).unwrap();
        let stream = every(&problem, size).unwrap();
        let mut texts = HashSet::new();
        for index in 0..stream.end().unwrap() {
            let named = problem.case(&stream.id(index).to_string().parse().unwrap());
            let text = stream.case(index).unwrap().map(|case| case.text());
            assert_eq!(named.ok().map(|case| case.text()), text);
            if let Some(text) = text {
                problem.inputs.validate("case", &text).unwrap().unwrap();
                assert!(texts.insert(text));
            }
        }
        assert!(stream.case(stream.end().unwrap()).unwrap().is_none());
    }
}

#[test]
fn family_counts_are_exact_for_any_shard() {
    let problem = open("castle").unwrap();
    for stream in [every(&problem, "4").unwrap(), problem.stream(&Selection::default()).unwrap()] {
        for (number, count, end) in [(1, 1, 0), (1, 1, 900), (2, 3, 31_000), (7, 7, 12_345), (50, 50, 20)] {
            let shard = Shard { number, count };
            let mut counts: BTreeMap<String, u64> = BTreeMap::new();
            for index in shard.indices_below(end).filter(|&index| stream.case(index).unwrap().is_some()) {
                *counts.entry(stream.id(index).family).or_default() += 1;
            }
            assert_eq!(stream.family_counts(shard, end), counts, "shard {shard} below {end}");
        }
    }
}

#[test]
fn bad_sizes_and_ids_are_refused() {
    let castle = open("castle").unwrap();
    let refusal = |size: &str| every(&castle, size).err().expect(size).to_string();
    for size in ["", "x", "4x", "4x5x6", "-4", "four", "99999999999999999999"] {
        assert!(refusal(size).contains("4x5, or 4"), "{size}");
    }
    assert!(refusal("2x9").contains("the smallest castle is 3x3"));
    for size in ["8", "3x20", "100", "4000000000"] {
        assert!(refusal(size).contains("too many cases"), "{size}");
    }
    let both = Selection { exhaustive: Some("3".into()), max_size: Some(3), ..Selection::default() };
    assert!(castle.stream(&both).is_err());
    for id in ["every-3x3.v1:max3:seed0:896", "every-2x3.v1:max3:seed0:0", "every-99x99.v1:max99:seed0:0"] {
        let error = castle.case(&format!("castle:{id}").parse().unwrap()).err().expect(id);
        assert!(error.to_string().contains("no valid castle"), "{error}");
    }
}
