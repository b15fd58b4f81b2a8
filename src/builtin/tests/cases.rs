//! Tests the generated cases: their validity, their cost, and their proportions in the default stream.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::Index;
use rayon::prelude::*;

use super::{id, mixed_cases, property_config, text_of};
use crate::builtin::castle::Castle;
use crate::builtin::corridor::Corridor;
use crate::builtin::{Builtin, Draw};
use crate::judging::Subject;
use crate::load::{built_in, open};
use crate::model::{Case, Selection};
use crate::problem::Problem;
use crate::support::random::Key;

fn assert_sound(problem: &Problem, case: Case) {
    let text = text_of(&case);
    problem.inputs.validate("case", text.as_bytes()).unwrap().unwrap_or_else(|error| panic!("{error}\n{text}"));
    let solver = problem.solver("optimized").unwrap().solver.clone();
    assert_eq!(Subject { problem, solver: &*solver }.trial(case).unwrap().fault, None, "{text}");
}

proptest! {
    #![proptest_config(property_config(1_000))]

    #[test]
    fn any_id_names_a_valid_case_that_both_solvers_agree_on(family: Index, cap: Index, seed: u64, index: u64) {
        for (problem, largest) in built_in().iter().zip([Castle::MAX_SIZE, Corridor::MAX_SIZE]) {
            let family = family.get(&problem.families()).clone();
            // Half of the cases get a small size cap, where edge cases are most frequent.
            let largest = if seed % 2 == 0 { largest } else { largest.min(9) };
            let cap = family.min_size + cap.index(largest - family.min_size + 1);
            assert_sound(problem, problem.case(&id(problem.label.as_str(), &family.name, cap, seed, index)).unwrap());
        }
    }
}

/// Checks that no generator retries too often. Every retry draws random words, so counting those bounds its work
/// without a clock.
fn assert_retries_are_few<C: Builtin>(cases_per_cap: impl Fn(usize) -> u64 + Sync) {
    C::FAMILIES.par_iter().for_each(|family| {
        let key = Key::new(family.name);
        for max_size in family.min_size..=C::MAX_SIZE {
            for index in 0..cases_per_cap(max_size) {
                let mut draw = Draw { random: key.stream(index), max_size, index, key };
                let shape = (family.generate)(&mut draw).shape();
                assert!(shape.rows.max(shape.columns) <= max_size, "{} under {max_size}: {shape:?}", family.name);
                let words = draw.random.words_drawn();
                assert!(words < 200_000, "{} under {max_size} drew {words} words", family.name);
            }
        }
    });
}

#[test]
fn every_family_ends_soon_under_every_cap() {
    assert_retries_are_few::<Castle>(|cap| if cap < 10 { 300 } else { 3 });
    assert_retries_are_few::<Corridor>(|_| 300);
}

#[test]
#[ignore = "makes millions of cases"]
fn every_family_ends_soon_on_many_cases() {
    assert_retries_are_few::<Castle>(|cap| if cap < 10 { 20_000 } else { 100 });
    assert_retries_are_few::<Corridor>(|_| 20_000);
}

#[test]
fn an_id_names_the_case_of_its_stream() {
    for problem in built_in() {
        for (family, max_size) in [(None, None), (None, Some(3)), (Some("uniform".to_owned()), Some(5))] {
            let stream = problem.stream(&Selection { seed: 9, family, max_size, ..Selection::default() }).unwrap();
            for index in (0..200).chain([u64::MAX]) {
                let named = problem.case(&stream.id(index).to_string().parse().unwrap()).unwrap();
                assert_eq!(text_of(&named), text_of(&stream.case(index).unwrap().unwrap()));
            }
        }
    }
}

#[test]
fn bad_ids_and_selections_say_what_is_wrong() {
    let castle = open("castle").unwrap();
    for (id, message) in [
        ("castle:maez.v1:max9:seed1:0", "did you mean `maze`?"),
        ("castle:maze.v2:max9:seed1:0", "up to version 1"),
        ("castle:detour.v1:max4:seed1:0", "from 5 to 100"),
        ("castle:maze.v1:max101:seed1:0", "from 3 to 100"),
    ] {
        let error = castle.case(&id.parse().unwrap()).err().expect(id).to_string();
        assert!(error.contains(message), "{error}");
    }
    let error = castle.stream(&Selection { max_size: Some(2), ..Selection::default() }).err().unwrap();
    assert!(error.to_string().contains("at least 3"), "{error}");
}

fn situation_counts(problem: &Problem, cases: &[Case]) -> BTreeMap<&'static str, usize> {
    let mut counts: BTreeMap<&str, usize> = problem.situations().into_iter().map(|name| (name, 0)).collect();
    cases.iter().flat_map(|case| problem.situations_of(case)).for_each(|name| *counts.get_mut(name).unwrap() += 1);
    counts
}

/// Checks the promised shares: 10% of castles with an answer equal to T, 30 to 70% of corridors YES, and 30% that need
/// 3 or 4 obstacles. The bounds here are tighter, to leave a margin for other seeds.
fn assert_shares(seed: u64) {
    let castle = open("castle").unwrap();
    let (mut on_the_hour, mut longest): (usize, i64) = (0, 0);
    for case in mixed_cases(&castle, seed, 1_000) {
        let hours = castle.answers.answer(&case).unwrap().number();
        on_the_hour += usize::from(hours == Some(case.data::<Castle>().deadline as i64));
        longest = longest.max(hours.unwrap_or(0));
    }
    assert!(on_the_hour >= 200 && longest > 6_000, "seed {seed}: {on_the_hour} on the hour, longest {longest}");
    let corridor = open("corridor").unwrap();
    let cases: Vec<Case> = mixed_cases(&corridor, seed, 1_000).collect();
    let yes = cases.iter().filter(|case| corridor.answers.answer(case).unwrap().excerpt() == "YES").count();
    let counts = situation_counts(&corridor, &cases);
    let hard = counts["needs 3 obstacles"] + counts["needs 4 obstacles"];
    assert!((450..=600).contains(&yes) && hard >= 600, "seed {seed}: {yes} YES, {hard} need 3 or 4");
}

#[test]
fn the_first_1000_cases_have_the_promised_shares() {
    (1..=3).for_each(assert_shares);
}

#[test]
#[ignore = "sweeps 300 seeds"]
fn the_shares_hold_on_many_seeds() {
    (4..304).into_par_iter().for_each(assert_shares);
}

#[test]
fn the_mix_reaches_every_situation() {
    for problem in built_in() {
        let cases: Vec<Case> = mixed_cases(&problem, 1, 3_000).collect();
        let missed: Vec<_> = situation_counts(&problem, &cases).into_iter().filter(|&(_, count)| count == 0).collect();
        assert_eq!(missed, []);
    }
}
