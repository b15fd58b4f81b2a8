//! Each spec of the manual's recipes generates valid inputs: small and large, designed, mutated and enumerated.

use itertools::Itertools;

use super::{inputs, spec};
use crate::spec::{Dictionary, Family, Hints};
use crate::support::random::Key;

pub fn recipes() -> Vec<&'static str> {
    let blocks = include_str!("../../../docs/recipes.md").split("```text").skip(1);
    blocks.filter_map(|block| block.split("```").next()).collect()
}

#[test]
fn every_recipe_generates_varied_valid_inputs() {
    assert!(recipes().len() > 30);
    for text in recipes() {
        let (own, random) = (spec(text), &mut Key::new("recipes").stream(0));
        let small = inputs(&own, Some(8), 42);
        assert!(small.len() == 42 && small.iter().unique().count() > 15, "{small:?}\n{text}");
        let designs = (0..own.worst_cases()).filter_map(|ordinal| own.designed(&own.opening(ordinal), 30, random));
        let mut made = designs.map(|(drawn, _)| drawn.text).collect_vec();
        assert!(!made.is_empty(), "no design of\n{text}");
        let (dictionary, before) = (&Dictionary::default(), made.len());
        for input in &small {
            let tree = own.spec.tree_of(input.as_bytes()).unwrap_or_else(|| panic!("{input}\n{text}"));
            made.extend(own.mutant(&tree, Hints { dictionary, answer: None, cap: 9 }, random).map(|drawn| drawn.text));
            made.extend(own.smaller_mutant(&tree, random).map(|drawn| drawn.text));
        }
        assert!(made.len() > before + 10, "few mutants of\n{text}");
        made.extend(own.few_inputs(2, 300).unwrap().into_iter().flatten().map(|drawn| drawn.text));
        for input in made {
            own.spec.validate(&input).unwrap_or_else(|error| panic!("{error}\n{}\n{text}", input.escape_ascii()));
        }
    }
}

/// A rule that is met only by chance would make the generator fall back on a much smaller input.
fn reach(cap: Option<usize>, least_tokens: usize) {
    let mut short = Vec::new();
    for text in recipes() {
        let own = spec(text);
        let tokens = |index: u64| {
            let drawn = own.generate(Family::Largest, cap, &mut Key::new("recipes").stream(index)).unwrap();
            assert!(own.spec.accepts(&drawn.text), "{text}");
            own.largest_count(&drawn.extent).max(drawn.text.iter().filter(|byte| byte.is_ascii_whitespace()).count())
        };
        let sizes = (0..8).map(tokens).collect_vec();
        if sizes.iter().filter(|&&size| size < least_tokens).count() > 1 {
            short.push(format!("{sizes:?}{text}"));
        }
    }
    assert!(short.is_empty(), "{}", short.join("\n"));
}

#[test]
fn every_recipe_is_met_by_construction() {
    reach(Some(200), 200);
}

#[test]
#[ignore = "a long run"]
fn every_recipe_reaches_its_bounds() {
    reach(None, 300);
}
