//! A released case id gives the same input in every later release.
//!
//! The specs in `golden/` cover the whole notation, and `golden/hashes.txt` holds what the released binary printed for
//! their ids. If a hash changes, undo the change: new output needs a new family.

use std::fmt::Write;

use itertools::Itertools;

use super::spec;
use crate::model::Design;
use crate::spec::{Family, InputSpec};
use crate::support::files;
use crate::support::random::Key;

/// Each spec has a name, a text, and a size up to which its inputs are few enough to enumerate.
const SPECS: [(&str, &str, Option<usize>); 10] = [
    ("arrays", include_str!("golden/arrays.spec"), Some(2)),
    ("lists", include_str!("golden/lists.spec"), None),
    ("pairs", include_str!("golden/pairs.spec"), Some(1)),
    ("totals", include_str!("golden/totals.spec"), Some(1)),
    ("trees", include_str!("golden/trees.spec"), Some(2)),
    ("graphs", include_str!("golden/graphs.spec"), Some(2)),
    ("grids", include_str!("golden/grids.spec"), Some(2)),
    ("strings", include_str!("golden/strings.spec"), Some(1)),
    ("queries", include_str!("golden/queries.spec"), Some(1)),
    ("numbers", include_str!("golden/numbers.spec"), Some(1)),
];
const SEED: u64 = 7;

/// Pairs the end of an id, after the version, with the input that it names. An id that names no input has an empty text.
type Case = (String, Vec<u8>);

fn random_cases(own: &InputSpec, family: Family) -> Vec<Case> {
    // A cap of 0 in an id means that there is none.
    let ids = [(3, 8), (10, 8), (60, 4), (0, 2)].into_iter().flat_map(|(cap, count)| (0..count).map(move |i| (cap, i)));
    let case = |(cap, index): (usize, u64)| {
        let mut random = Key::new(&format!("spec {} {cap} {SEED}", family.name())).stream(index);
        let drawn = own.generate(family, Some(cap).filter(|&cap| cap > 0), &mut random);
        (format!(":max{cap}:seed{SEED}:{index}"), drawn.map(|drawn| drawn.text).unwrap_or_default())
    };
    ids.map(case).collect()
}

/// Takes each option of each choice alone, and then the designs that a search starts with.
fn hard_cases(own: &InputSpec) -> Vec<Case> {
    let alone =
        own.design_options().into_iter().enumerate().flat_map(|(choice, options)| {
            (1..options).map(move |option| Design([vec![0; choice], vec![option]].concat()))
        });
    let initial = (0..2 * own.worst_cases()).map(|ordinal| own.opening(ordinal));
    let case = |(design, size): (Design, usize)| {
        let made = own.designed(&design, size, &mut Key::new(&format!("spec hard {SEED}")).stream(0));
        (format!("-{design}:max{size}:seed{SEED}:0"), made.map(|(drawn, _)| drawn.text).unwrap_or_default())
    };
    alone.map(|design| (design, 100)).chain(initial.zip([20, 60, 1_000].into_iter().cycle())).map(case).collect()
}

fn exhaustive_cases(own: &InputSpec, size: usize) -> Vec<Case> {
    let all = own.all_inputs(size).unwrap();
    let indices = (0..all.len()).step_by(all.len().div_ceil(12)).chain([all.len() - 1]);
    indices.map(|index| (format!(":max{size}:seed0:{index}"), all[index].text.clone())).collect()
}

#[test]
fn every_released_family_keeps_its_version_and_its_bytes() {
    let mut hashes = String::new();
    for (name, text, exhaustive_size) in SPECS {
        let own = spec(text);
        let mut families = Family::ALL.map(|family| (family.name(), random_cases(&own, family))).to_vec();
        families.push(("hard".to_owned(), hard_cases(&own)));
        families.extend(exhaustive_size.map(|size| ("exhaustive".to_owned(), exhaustive_cases(&own, size))));
        for (family, cases) in families {
            let all = cases.iter().map(|(id, text)| format!("{id} {}\n", files::sha256(text))).join("");
            writeln!(hashes, "{name}:{family}.v{} {}", own.version, &files::sha256(all.as_bytes())[..16]).unwrap();
        }
    }
    assert!(hashes == include_str!("golden/hashes.txt"), "the hashes are now:\n{hashes}");
}

/// Judge data adds digits to a design, and plans store them. Each digit is taken alone, beside a path where there is a
/// graph, up to the most options that any has.
#[test]
fn the_designs_of_judge_data_keep_their_bytes() {
    let hash = |(name, text, _): (&str, &str, _)| {
        let own = spec(text);
        let (base, digits) = (own.opening(0), own.design_options().len()..own.plain_design().0.len());
        let input = |(digit, option): (usize, u8)| {
            let mut design = base.clone();
            design.0.resize(digit, 0);
            design.0.push(option);
            let made = own.designed(&design, 40, &mut Key::new(&format!("spec hard {SEED}")).stream(0));
            made.map(|(drawn, _)| drawn.text).unwrap_or_default()
        };
        format!("{name} {}\n", &files::sha256(&digits.cartesian_product(1..15).map(input).concat())[..16])
    };
    let hashes = SPECS.map(hash).concat();
    assert!(hashes == include_str!("golden/refined.txt"), "the hashes are now:\n{hashes}");
}

#[test]
fn the_golden_specs_use_every_key_of_a_meaning() {
    let meanings = SPECS.map(|(_, text, _)| spec(text).spec.meaning()).concat();
    let writer = include_str!("../meaning.rs");
    let keys = writer.split('"').filter(|key| !key.is_empty() && key.chars().all(|c| c.is_alphabetic() || c == '_'));
    let (used, unused): (Vec<_>, Vec<_>) = keys.unique().partition(|key| meanings.contains(&format!("\"{key}\"")));
    assert!(used.len() > 60 && unused.is_empty(), "{} keys are used, but not {unused:?}", used.len());
}
