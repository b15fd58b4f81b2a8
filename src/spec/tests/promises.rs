//! Divisors, paths, points in general position and parts of strings accept and refuse what the manual says, and are
//! generated at full size.

use itertools::Itertools;

use super::constructs::Cases;
use super::errors::complaint;
use super::notation::check;
use super::{inputs, spec};
use crate::spec::Family;
use crate::support::files;
use crate::support::random::Key;

#[rustfmt::skip]
const CASES: [Cases; 6] = [
    ("n\na[n]\n1 <= n <= 6\n0 <= a <= 12\n", &[
        ("gcd(a) == 1", &["3/6 10 3/", "1/1/"], &["2/4 6/", "1/0/"]),
        ("gcd(a) > 1", &["2/0 6/"], &["2/4 9/"]),
        ("l\n1 <= l <= 4\na - previous(a) <= l", &["1/9/1/", "3/9 1 3/2/"], &["3/9 1 4/2/"]),
        ("l\n1 <= l <= 4\nl <= abs(a - previous(a))", &["1/0/4/", "3/1 9 6/3/"], &["3/1 9 7/3/"]),
        ("sum(abs(a - previous(a))) <= 3", &["3/9 8 10/"], &["3/9 7 9/"]),
        ("distinct((before(sum(a)) + a) % 7)", &["3/1 1 1/"], &["3/1 3 4/"]),
        ("a <= 2\nif a != 0:\n  frequency(a) >= 1", &["2/2 1/", "4/0 2 0 1/"], &["3/0 2 2/"]),
        ("if 1 <= a <= 2:\n  frequency(a) == 1", &["4/9 2 9 1/"], &["3/1 2 2/", "2/0 1/"]),
    ]),
    ("n\nn times:\n  x y\n0 <= n <= 6\n0 <= x, y <= 4\n", &[
        ("noncollinear(x, y)", &["0/", "4/0 0/0 1/1 0/1 1/"], &["2/1 1/1 1/", "3/0 0/4 2/2 1/", "3/1 0/1 4/1 2/", "3/0 1/4 1/2 1/"]),
        ("distinct(x + y)", &["2/1 2/2 2/"], &["2/1 2/3 0/"]),
        ("distinct(min(x, y), max(x, y))", &["2/1 1/1 2/"], &["2/1 2/2 1/"]),
    ]),
    ("n m\nm times:\n  u v\n1 <= u, v <= n <= 6\n0 <= m <= 9\n", &[
        ("distinct(min(u, v), max(u, v))", &["2 2/1 1/1 2/"], &["2 2/1 2/2 1/", "2 2/1 1/1 1/"]),
        ("reachable(u, v, 1, n)", &["1 0/", "4 2/2 4/1 2/"], &["2 0/", "3 2/1 2/3 2/"]),
        ("reachable(u, v, 1)", &["1 0/", "3 2/3 2/1 3/"], &["3 2/1 3/2 3/"]),
        ("reachable(v, u, n)\nu < v", &["3 2/1 3/2 3/"], &["3 2/1 3/1 2/"]),
    ]),
    ("h w\nh times:\n  row\n1 <= h, w <= 5\nrow matches [.#S]{w}\n", &[
        ("connected(row, \"#\")", &["1 1/./", "2 3/#.#/###/"], &["2 2/#./.#/", "1 3/#S#/"]),
        ("connected(row, \".S\")\ncount(row, \"S\") == 1", &["1 3/.S./"], &["3 1/S/#/./"]),
    ]),
    ("s\nt\ns, t matches [ab]{1,6}\n", &[
        ("subsequence(t, s)", &["aba/aa/"], &["aab/ba/", "a/aa/"]),
        ("count(prefix(s), \"a\") >= count(prefix(s), \"b\")", &["abaab/b/"], &["abbaa/a/", "b/a/"]),
        ("substring(s, t)", &["aab/aaab/"], &["aa/aba/"]),
    ]),
    ("n\nn times:\n  x y\n1 <= n <= 4\n0 <= x, y <= 10^30\n", &[
        ("noncollinear(x, y)", &["3/0 0/1 1/100000000000000000000 100000000000000000001/"], &["3/0 0/1 3/100000000000000000001 300000000000000000003/"]),
    ]),
];

pub fn cases() -> impl Iterator<Item = (String, &'static [&'static str], &'static [&'static str])> {
    CASES.into_iter().flat_map(|(layout, all)| {
        all.iter().map(move |&(rules, valid, invalid)| (format!("{layout}{rules}"), valid, invalid))
    })
}

#[test]
fn each_accepts_and_refuses_what_it_says_and_generates_what_it_accepts() {
    for (text, valid, invalid) in cases() {
        check(&text, valid, invalid);
        let own = spec(&text);
        let made = inputs(&own, Some(6), 21);
        assert!(made.len() == 21 && made.iter().all(|input| own.spec.accepts(input.as_bytes())), "{made:?}\n{text}");
        assert!(made.iter().unique().count() > 7, "{made:?}\n{text}");
    }
}

#[test]
fn a_refusal_names_the_cause() {
    for (index, rule, input, words) in [
        (0, "gcd(a) == 1", "2/4 6/", "the gcd is 2"),
        (1, "distinct(x + y)", "2/1 2/3 0/", "line 3, column 3: this repeats"),
        (1, "noncollinear(x, y)", "3/0 0/4 2/2 1/", "line 4, column 1: this point is on a line"),
        (2, "reachable(u, v, 1, n)", "2 1/2 1/", "no path leads"),
        (2, "reachable(u, v, 1)", "2 1/2 1/", "cannot be reached"),
        (3, "connected(row, \"#\")", "2 2/#./.#/", "line 3, column 1: a cell of this row is cut off"),
        (4, "count(prefix(s), \"a\") >= count(prefix(s), \"b\")", "ba/a/", "a prefix of s has more `b` than `a`"),
        (4, "substring(t, s)", "aba/aa/", "t does not occur in s"),
    ] {
        let own = spec(&format!("{}{rule}", CASES[index].0));
        let said = own.spec.validate(input.replace('/', "\n").as_bytes()).unwrap_err().to_string();
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn each_slip_is_named() {
    for (index, rule, words) in [
        (0, "decimals(a, 2)\ngcd(a) == 1", "whole numbers"),
        (0, "distinct(1 + 2)", "no value of a list"),
        (0, "if a != 5:\n  frequency(a) >= 1", "selects a range"),
        (0, "substring(a, n)", "expected a string"),
        (4, "count(prefix(s), \"a\") <= 2", "only as in"),
        (2, "reachable(u, v)", "`reachable(u, v, 1)`"),
        (3, "connected(row, \"x\")", "has no `x`"),
    ] {
        let said = complaint(&format!("{}{rule}", CASES[index].0));
        assert!(said.contains(words), "{said}");
    }
    assert!(complaint("n\n(x y)[n]\n1 <= n, x, y <= 10^6\nnoncollinear(x, y)").contains("at most 5000 points"));
}

#[test]
fn tight_rules_are_met_at_the_largest_size() {
    let graph = |rules: &str| format!("n m\nm times:\n  u v\n1 <= u, v <= n <= 40\n0 <= m <= 9999\n{rules}");
    let array = |rules: &str| format!("n\na[n]\n1 <= n <= 500\n0 <= a <= 10^9\n{rules}");
    for (text, first_line) in [
        (graph("u != v\ndistinct(min(u, v), max(u, v))"), "40 780"),
        (graph("distinct(min(u, v), max(u, v))"), "40 820"),
        (graph("m < 40\nreachable(u, v, 1)"), "40 39"),
        (graph("m <= 9\nu < v\nreachable(u, v, 1, n)"), "40 9"),
        (array("gcd(a) == 12"), "500"),
        (array("distinct(a % 50)"), "50"),
        (array("l\n1 <= l <= 9\nsorted(a)\na - previous(a) <= l"), "500"),
        ("n\nn times:\n  x y\n1 <= n <= 999\n0 <= x, y <= 100\nnoncollinear(x, y)".to_owned(), "101"),
    ] {
        for index in 0..4 {
            let drawn = spec(&text).generate(Family::Largest, None, &mut Key::new("").stream(index)).unwrap();
            assert_eq!(str::from_utf8(&drawn.text).unwrap().lines().next(), Some(first_line), "{text}");
        }
    }
}

/// A stored case id must give the same input in every release.
#[test]
fn versions_and_inputs_never_change() {
    let specs = cases().map(|(text, ..)| spec(&text));
    let all = specs.map(|own| format!("{} {:?}", own.version, inputs(&own, Some(6), 14))).join("");
    assert_eq!(&files::sha256(all.as_bytes())[..16], "ed4645203c8f8d51");
}
