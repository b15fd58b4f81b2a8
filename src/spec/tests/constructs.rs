//! Positions, legal operations and shapes accept and refuse what the manual says, and are generated with variety.

use itertools::Itertools;

use super::errors::complaint;
use super::notation::check;
use super::{inputs, spec};
use crate::spec::Family;
use crate::support::files;
use crate::support::random::Key;

/// Each entry is a layout with its bounds, and then rules with inputs that they accept and inputs that they refuse.
pub type Cases = (&'static str, &'static [(&'static str, &'static [&'static str], &'static [&'static str])]);

#[rustfmt::skip]
pub const CASES: [Cases; 11] = [
    ("n\na[n]\n0 <= n <= 6\n-1 <= a <= 6\n", &[
        ("a[1] == 0", &["0//", "2/0 5/"], &["2/5 0/"]),
        ("a[1] != a[n]", &["0//", "3/1 1 2/"], &["1/1/", "3/1 2 1/"]),
        ("a >= a[1]", &["3/1 1 2/"], &["3/1 2 0/"]),
        ("a <= a[n]", &["3/1 0 2/"], &["3/1 3 2/"]),
        ("x y\n1 <= x <= 6\n-1 <= y <= 6\ny <= a[x]", &["2/1 3/2 3/", "1/0/2 6/"], &["2/1 3/1 2/"]),
        ("max(a) - min(a) <= 1", &["0//", "3/2 3 2/"], &["3/2 3 4/"]),
        ("min(a) == 2", &["2/3 2/"], &["0//", "1/3/", "2/2 1/"]),
        ("k\na < k <= 4", &["2/1 3/4/"], &["2/3 1/3/"]),
        ("2 * a <= sum(a)", &["2/2 2/"], &["2/2 3/"]),
        ("a not in {0, 1}", &["1/2/"], &["2/2 1/"]),
        ("b[2]\n0 <= b <= 6\na not in b", &["1/3/4 4/"], &["2/3 4/5 4/"]),
        ("if a != -1:\n  distinct(a)", &["3/-1 2 -1/"], &["3/2 -1 2/"]),
        ("frequency(a) <= 2", &["3/1 2 1/"], &["3/1 1 1/"]),
        ("before(sum(a)) + a >= 0", &["3/2 -1 -1/"], &["2/-1 2/"]),
        ("a >= before(max(a)) - 1", &["3/3 2 2/"], &["3/3 2 1/"]),
        ("tree(a, index(a))", &["3/3 1 0/", "2/2 -1/", "2/1 1/"], &["3/2 1 0/", "2/0 0/", "2/2 1/", "0//"]),
        ("tree(a, index(a) - 1)", &["2/-1 0/"], &["2/1 0/"]),
        ("tree(index(a) + 1, a)", &["0//", "3/4 1 1/"], &["2/3 2/", "1/2/", "1/0/"]),
        ("forest(a, index(a))", &["3/0 0 1/"], &["3/0 3 2/"]),
        ("x k\n1 <= x <= n\ntree(a, index(a))\nk == subtree(x)", &["3/3 1 0/1 2/", "3/3 1 3/3 3/"], &["3/3 1 0/2 2/"]),
    ]),
    ("n m\nm times:\n  u v\n1 <= u, v <= n <= 6\n0 <= m <= 9\n", &[
        ("forest(u, v)", &["4 2/1 2/3 4/"], &["3 2/1 2/2 1/", "2 1/1 1/"]),
        ("bipartite(u, v)", &["4 4/1 2/2 3/3 4/4 1/", "2 2/1 2/2 1/"], &["3 3/1 2/2 3/3 1/", "1 1/1 1/"]),
        ("path(u, v)", &["1 0/", "4 3/3 4/1 2/4 1/"], &["4 3/1 2/1 3/1 4/", "3 1/1 2/"]),
        ("degree(u, v) == 2", &["3 3/1 2/2 3/3 1/", "1 1/1 1/"], &["4 3/1 2/2 3/3 1/"]),
        ("1 <= degree(u, v) < 3", &["4 2/1 2/3 4/"], &["3 1/1 2/", "4 3/1 2/1 3/1 4/"]),
        ("x k\n1 <= x <= n\n1 <= k <= subtree(x)\ntree(u, v)", &["3 2/3 2/2 1/2 2/"], &["3 2/3 2/2 1/3 2/"]),
    ]),
    ("n\nn times:\n  x y\n0 <= n <= 6\n0 <= x, y <= 4\n", &[
        ("x <= y\ndisjoint(x, y)", &["2/3 4/0 2/"], &["2/2 4/0 2/", "3/0 4/1 1/3 3/"]),
        ("x < y\ndisjoint(x, y - 1)", &["2/2 4/0 2/"], &["2/1 4/0 2/"]),
        ("convex(x, y)", &["3/0 0/1 0/0 1/"], &["3/0 0/0 1/1 0/", "4/0 0/1 0/2 0/0 1/", "5/1 0/4 2/0 2/3 0/2 4/", "0/"]),
        ("convex(y, x)", &["3/0 0/0 1/1 0/"], &["3/0 0/1 0/0 1/"]),
        ("(x, y) != (0, 0)", &["1/0 1/"], &["1/0 0/"]),
        ("x[1] == y[n]", &["2/1 0/0 1/"], &["2/1 1/1 0/"]),
        ("x not in y", &["2/1 2/1 3/"], &["2/1 2/3 1/", "2/1 2/2 3/", "1/1 1/"]),
        ("x not in before(y)", &["2/1 2/3 1/"], &["2/1 2/2 3/"]),
    ]),
    ("q\nq times:\n  either:\n    1 a\n    2 b\n    3\n1 <= q <= 9\n1 <= a, b <= 3\n", &[
        ("b in a - b", &["4/1 3/1 3/2 3/2 3/"], &["3/1 3/2 3/2 3/", "2/2 3/1 3/"]),
        ("a not in a - b", &["3/1 3/2 3/1 3/"], &["3/1 3/2 1/1 3/"]),
        ("lines(3) >= 1\nlines(2) <= 1", &["2/3/2 1/"], &["1/1 1/", "3/2 1/3/2 1/"]),
        ("b <= before(lines(1) - lines(3))", &["3/1 1/1 1/2 2/"], &["4/1 1/1 1/3/2 2/", "1/2 1/"]),
    ]),
    ("q\nq times:\n  either:\n    1\n    2\n      before(lines(1) - lines(2)) > 0\n1 <= q <= 9\n", &[
        ("", &["3/1/2/1/"], &["1/2/", "3/1/2/2/"]),
    ]),
    ("q\nq times:\n  either:\n    1 s a\n    2 t b\n1 <= q <= 9\n1 <= a <= 3\ns, t matches [xy]{1,2}\n", &[
        ("(t, b) in (s, a) - (t, b)", &["2/1 x 1/2 x 1/"], &["3/1 x 1/1 y 2/2 x 2/"]),
    ]),
    ("n\nn times:\n  row\n1 <= n <= 4\nrow matches [ab]{n}\n", &[
        ("symmetric(row)", &["2/ab/ba/"], &["2/ab/aa/"]),
        ("row[i][i] == \"a\"", &["2/ab/ba/"], &["2/ab/ab/"]),
        ("row[1] != row[len(row)]", &["2/ab/ba/"], &["2/ab/aa/"]),
        ("x y\n1 <= x, y <= n\nrow[x][y] == \"b\"", &["2/ab/aa/1 2/"], &["2/ab/aa/2 1/"]),
        ("distinct(letters(row))", &["2/ab/ab/"], &["2/ab/aa/"]),
        ("row != previous(row)", &["2/ab/aa/"], &["2/ab/ab/"]),
    ]),
    ("t\nt times:\n  n\n  n times:\n    a[n]\n  x y\n1 <= t <= 3\n1 <= x, y <= n <= 3\n0 <= a <= 2\n", &[
        ("symmetric(a)", &["1/2/0 1/1 2/1 1/"], &["1/2/0 1/2 2/1 1/"]),
        ("a[x][y] > 0", &["2/2/0 1/0 0/1 2/1/2/1 1/"], &["2/2/1 1/1 1/1 2/1/0/1 1/"]),
        ("a[2][1] == 1", &["2/1/0/1 1/2/0 0/1 0/1 1/"], &["1/2/1 1/0 1/1 1/"]),
    ]),
    ("n\nn times:\n  index(a, 2) - 1 times:\n    a\n1 <= n <= 4\n0 <= a <= 9\n", &[("", &["3/1/2/3/"], &["3/", "2/1/2/"])]),
    ("op x\nop in {\"add\", \"get\"}\n", &[
        ("if op == \"add\":\n  1 <= x <= 3\nif op == \"get\":\n  x == 0", &["add 3/", "get 0/"], &["get 3/", "add 0/"]),
    ]),
    ("mod x\n2 <= mod <= 9\n", &[
        ("0 <= x < 20\nx mod mod == 1", &["3 7/"], &["3 6/"]),
        ("if mod < 5:\n  0 <= x < mod\nif mod >= 5:\n  -3 <= x <= 0", &["4 3/", "5 -3/"], &["4 -1/", "5 1/"]),
        ("\\frac{mod}{2} \\leqq x \\le \\min\\left(\\frac{3*mod}{2}, 9\\right)", &["3 2/", "3 4/"], &["3 1/", "3 5/"]),
        ("\\frac{mod}{2} < x < \\frac{3*mod}{2}\n∣x∣ ≤ 9", &["3 2/", "3 4/", "4 5/"], &["4 2/", "4 6/"]),
    ]),
];

/// Gives each spec of `CASES` with the inputs that it accepts and those that it refuses.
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
    }
}

#[test]
fn a_refusal_names_the_cause() {
    for (index, rule, input, words) in [
        (0, "x\n1 <= x <= 6\na[x] > 0", "2/1 0/2/", "a[2] is 0"),
        (0, "tree(a, index(a))", "2/0 0/", "column 3: this makes a second root"),
        (1, "bipartite(u, v)", "3 3/1 2/2 3/3 1/", "line 4, column 1: this edge closes a cycle of odd length"),
        (3, "b in a - b", "3/1 3/2 3/2 3/", "line 4, column 3: this is not present"),
        (4, "", "1/2/", "lines(1) so far is 0"),
        (6, "row[1] == \"a\"", "1/b/", "row[1] is `b`"),
    ] {
        let own = spec(&format!("{}{rule}", CASES[index].0));
        let said = own.spec.validate(input.replace('/', "\n").as_bytes()).unwrap_err().to_string();
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn each_slip_is_named() {
    for (index, rule, words) in [
        (0, "a[0] == 1", "counted from 1"),
        (0, "a[a] != 1", "not known here"),
        (0, "n[1] == 1", "this many positions"),
        (0, "a <= before(n)", "`before` needs"),
        (0, "symmetric(a)", "`symmetric(a)`"),
        (0, "tree(a, index(a) + 5)", "start at vertex 2"),
        (0, "x\n1 <= x <= subtree(x)", "no tree"),
        (0, "if a > 0:\n  distinct(a)", "leaves out one number"),
        (0, "a not in a", "with itself"),
        (3, "lines(4) > 0", "starts with `4`"),
        (6, "row[1] == 1", "is a character"),
        (10, "x == \\frac{mod}{2}", "whole bound"),
        (10, "x \\le \\lfloor mod \\rfloor", "`\\lfloor` is not known"),
        (10, "Σx ≤ 3", "sum(n)"),
        (10, "x <= and", "word of the notation"),
        (10, "if mod < 5:\n  0 <= x <= 3\nif mod > 5:\n  x == 0", "has no bounds"),
    ] {
        let said = complaint(&format!("{}{rule}", CASES[index].0));
        assert!(said.contains(words), "{said}");
    }
    assert!(complaint("n m\nn times:\n  a[m]\nsymmetric(a)").contains("not square"));
}

#[test]
fn an_enumeration_finds_all_rooted_trees() {
    let own = spec("n\np[n]\n1 <= n <= 9\n0 <= p <= n\ncount(p, 0) == 1\ntree(p, index(p))");
    assert_eq!(own.all_inputs(4).unwrap().len(), 1 + 2 + 9 + 64);
}

#[test]
fn a_root_may_be_anywhere_and_a_tree_deep_or_flat() {
    let own = spec("n\np[n]\nn == 9\n0 <= p <= n\ntree(p, index(p))");
    let arrays = inputs(&own, None, 140)
        .into_iter()
        .map(|input| input.split_whitespace().skip(1).map(String::from).collect_vec());
    let (roots, parents): (Vec<_>, Vec<_>) =
        arrays.map(|all| (all.iter().position(|parent| parent == "0").unwrap(), all.iter().unique().count())).unzip();
    assert_eq!(roots.iter().unique().count(), 9);
    assert!(parents.contains(&2) && parents.contains(&9));
}

#[test]
fn tight_rules_are_met_at_the_largest_size() {
    let graph =
        |rules: &str| format!("n m\nm times:\n  u v\n1 <= u, v <= n <= 60\n0 <= m <= 9999\nsimple(u, v)\n{rules}");
    let pairs = |rules: &str| format!("n\nn times:\n  x y\n1 <= n <= 9999\n0 <= x, y <= 99\n{rules}");
    for (text, first_line) in [
        (graph("bipartite(u, v)"), "60 900"),
        (graph("connected(u, v)\ndegree(u, v) == 3"), "60 90"),
        (graph("degree(u, v) == 1"), "60 30"),
        (graph("forest(u, v)\ndegree(u, v) <= 3"), "60 59"),
        (pairs("x < y\ndisjoint(x, y)"), "50"),
        (pairs("convex(x, y)"), "76"),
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
    assert_eq!(&files::sha256(all.as_bytes())[..16], "3de38ae6bf02c1c9");
}
