//! Generated inputs are valid, and they reach the bounds and the intended shapes.

use itertools::Itertools;

use super::random_specs::random_spec;
use super::{COLOURED_TREES, inputs, spec};
use crate::spec::Family;
use crate::support::files;
use crate::support::random::Key;

fn numbers(line: &str) -> Vec<i128> {
    line.split_whitespace().map(|token| token.parse().unwrap()).collect()
}

#[test]
fn what_is_generated_is_valid_and_few_attempts_come_to_nothing() {
    for seed in 0..200 {
        let text = random_spec(seed);
        let own = spec(&text);
        for cap in [Some(6), if seed < 24 { None } else { Some(30) }] {
            let made = inputs(&own, cap, 14);
            assert!(made.len() >= 11, "{} of 14 with cap {cap:?} from\n{text}", made.len());
            for input in made {
                own.spec.validate(input.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{input}\n{text}"));
            }
        }
    }
}

#[test]
fn the_largest_cases_meet_tight_rules_by_construction() {
    for (text, first_line) in [
        (
            "n m\nm times:\n  u v\n1 <= n <= 200\n0 <= m <= 10^5\n1 <= u, v <= n\nsimple(u, v)\nconnected(u, v)",
            "200 19900",
        ),
        ("n\na[n]\n1 <= n <= 10^5\n1 <= a <= 20000\ndistinct(a)", "20000"),
        ("n\nn times:\n  x y\n1 <= n <= 10^5\n1 <= x <= 100\n1 <= y <= 50\ndistinct(x, y)", "5000"),
        (
            "h w\nh times:\n  row\n1 <= h, w <= 300\nrow matches [.#SE]{w}\ncount(row, \"S\") == 1\ncount(row, \"E\") == 1",
            "300 300",
        ),
        ("n\na[n]\n1 <= n <= 10^5\n2 <= a <= 100\nsum(a) <= 10^4", "5000"),
        ("n m\nm times:\n  u v\n1 <= n <= 10^5\n1 <= m <= 3000\n1 <= u, v <= n\nconnected(u, v)", "3001 3000"),
    ] {
        for index in 0..4 {
            let drawn = spec(text).generate(Family::Largest, None, &mut Key::new("").stream(index)).unwrap();
            assert_eq!(str::from_utf8(&drawn.text).unwrap().lines().next(), Some(first_line), "{text}");
        }
    }
}

#[test]
fn no_count_passes_the_cap_and_values_still_reach_their_bounds() {
    let made = inputs(&spec("n\na[n]\n1 <= n <= 10^5\n-10^9 <= a <= 10^9"), Some(5), 300);
    let arrays = made.iter().map(|input| numbers(input)[1..].to_vec()).collect_vec();
    assert_eq!(arrays.iter().map(Vec::len).sorted().dedup().collect_vec(), [1, 2, 3, 4, 5]);
    for value in [-1_000_000_000, 0, 1_000_000_000] {
        assert!(arrays.iter().any(|array| array.len() > 1 && array.iter().all(|&found| found == value)), "{value}");
    }
}

#[test]
fn trees_come_as_paths_and_stars_and_tests_as_one_or_many() {
    let own = spec(&COLOURED_TREES.replace("2*10^5", "300").replace("10^4", "100"));
    let made = (0..100).map(|index| own.generate(Family::Largest, None, &mut Key::new("").stream(index)).unwrap().text);
    let made = made.map(|text| String::from_utf8(text).unwrap()).collect_vec();
    let single = made.iter().filter(|input| input.starts_with("1\n300 "));
    let degrees =
        single.map(|input| input.lines().skip(3).flat_map(numbers).counts().into_values().max().unwrap()).collect_vec();
    assert!([2, 3, 299].iter().all(|degree| degrees.contains(degree)), "{degrees:?}");
    assert!(made.iter().any(|input| input.starts_with("100\n")));
}

#[test]
fn counts_that_multiply_stay_within_the_size_of_a_real_test() {
    let own = spec("t\nt times:\n  n\n  n times:\n    s\n1 <= t, n <= 10^6\ns matches [a-z]{1,10^6}");
    let drawn = own.generate(Family::Largest, None, &mut Key::new("").stream(1)).unwrap();
    assert!((1 << 20..40 << 20).contains(&drawn.text.len()), "{}", drawn.text.len());
}

#[test]
fn an_enumeration_lists_each_input_once() {
    let all = |text: &str, size: usize| {
        spec(text).all_inputs(size).unwrap().into_iter().map(|drawn| drawn.text).collect_vec()
    };
    // There are n! permutations of each length, and n^(n-2) trees whose edges may come in any order and direction.
    assert_eq!(all("n\np[n]\n1 <= n <= 99\npermutation(p)", 4).len(), 1 + 2 + 6 + 24);
    assert_eq!(all("n\nn-1 times:\n  u v\n1 <= u, v <= n <= 99\ntree(u, v)", 4).len(), 1 + 2 + 3 * 2 * 4 + 16 * 6 * 8);
    assert_eq!(all("x\n-10^9 <= x <= 10^9", 2).concat(), b"-1000000000\n-2\n-1\n0\n1\n2\n1000000000\n");
    assert!(all("s\ns matches [a-z]{1,9}", 3).iter().all_unique());
}

/// A stored case id must give the same input in every release.
#[test]
fn versions_and_inputs_never_change() {
    let specs = (0..48).map(|seed| spec(&random_spec(seed))).collect_vec();
    let all = specs
        .iter()
        .map(|own| format!("{} {:?}", own.version, [inputs(own, Some(6), 14), inputs(own, Some(50), 7)]))
        .join("");
    assert_eq!((spec(COLOURED_TREES).version, &files::sha256(all.as_bytes())[..16]), (474_236, "6bfaa1bdba1a82cd"));
}
