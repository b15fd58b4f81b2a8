//! A value tree gives its input back, and whatever is done to it gives a valid input or none.

use super::random_specs::random_spec;
use super::{COLOURED_TREES, inputs, spec};
use crate::spec::{Dictionary, Hints, InputSpec};
use crate::support::random::Key;

#[test]
fn mutants_and_extremes_of_any_spec_are_valid() {
    let dictionary = Dictionary { numbers: vec![7, 1_000], words: vec![b"ab".to_vec()] };
    let (hints, mut made, mut tried) = (Hints { dictionary: &dictionary, answer: Some(3), cap: 8 }, 0, 0);
    for seed in 0..150 {
        let random = &mut Key::new("trees").stream(seed);
        let text = random_spec(seed);
        let Ok(parsed) = InputSpec::parse("input.spec", &text) else { continue };
        for (ordinal, input) in inputs(&parsed, Some(4), 6).iter().enumerate() {
            let tree = parsed.spec.tree_of(input.as_bytes()).unwrap();
            let mutants = Vec::from_iter((0..10).filter_map(|_| parsed.mutant(&tree, hints, random)));
            (made, tried) = (made + mutants.len(), tried + 10);
            let others = [
                parsed.smaller_mutant(&tree, random),
                parsed.extreme(ordinal, Some(5), random),
                parsed.stretched(&tree, Some(9), random),
                parsed.plain(Some(9), random),
            ];
            for drawn in mutants.into_iter().chain(others.into_iter().flatten()) {
                assert!(parsed.spec.accepts(&drawn.text), "{text}\n{}", String::from_utf8_lossy(&drawn.text));
            }
        }
    }
    assert!(2 * made > tried && tried > 1_000, "{made} of {tried}");
}

#[test]
fn a_small_input_is_stretched_item_by_item_or_as_a_whole() {
    let parsed = spec("n\na[n]\ns\n1 <= n <= 6\n0 <= a <= 9\ns matches [a-z]{n}\n");
    let tree = parsed.spec.tree_of(b"3\n7 1 4\nmex\n").unwrap();
    let stretched = |seed| parsed.stretched(&tree, None, &mut Key::new("trees").stream(seed)).unwrap().text;
    let texts = Vec::from_iter((0..20).map(|seed| String::from_utf8(stretched(seed)).unwrap()));
    for wanted in ["6\n7 7 1 1 4 4\nmmeexx\n", "6\n7 1 4 7 1 4\nmexmex\n"] {
        assert!(texts.iter().any(|text| text == wanted), "{texts:?}");
    }
}

#[test]
fn the_last_test_is_split_off_unchanged() {
    let split = |text: &str, input: &str| {
        let (parts, tests) = spec(text).split_last_test(input.as_bytes())?;
        Some((parts.map(|part| String::from_utf8(part).unwrap()), tests))
    };
    let (first, last) = ("2 1\n1 1\n2 1\n", "3 2\n2 1 2\n3 1\n1 2\n");
    let expected = ([format!("2\n{first}{first}"), format!("1\n{last}")], 3);
    assert_eq!(split(COLOURED_TREES, &format!("3\n{first}{first}{last}")), Some(expected));
    assert_eq!(split("q\nq times:\n    x\n1 <= q, x <= 9\n", "2\n1\n2\n"), None);
    assert_eq!(split("t k\nt times:\n    x\n1 <= t, k, x <= 9\n", "2 5\n1\n2\n"), None);
}

#[test]
fn each_letter_fills_a_string_of_full_size_early_on() {
    let digits = spec("t\nt times:\n    s\n1 <= t <= 9\ns matches [0-9]{1,500}\n");
    let texts = Vec::from_iter(
        (0..20).map(|ordinal| digits.extreme(ordinal, None, &mut Key::new("trees").stream(0)).unwrap().text),
    );
    assert!((0..10).all(|digit| texts.contains(&format!("1\n{}\n", digit.to_string().repeat(500)).into_bytes())));
}

#[test]
fn a_hopeless_listing_is_refused_at_once_and_a_small_one_is_whole() {
    assert!(spec(COLOURED_TREES).few_inputs(10, 1_000_000).unwrap().is_none());
    assert_eq!(spec("n\na[n]\n1 <= n <= 9\n0 <= a <= 1\n").few_inputs(3, 300).unwrap().unwrap().len(), 14);
}
