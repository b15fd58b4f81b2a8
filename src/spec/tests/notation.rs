//! Each part of the notation accepts and refuses what the manual says.

use super::{COLOURED_TREES, spec};

/// Inputs are written with `/` for a line break.
#[track_caller]
pub fn check(text: &str, valid: &[&str], invalid: &[&str]) {
    let own = spec(text);
    for (inputs, is_valid) in [(valid, true), (invalid, false)] {
        for input in inputs {
            let verdict = own.spec.validate(input.replace('/', "\n").as_bytes());
            assert_eq!(verdict.is_ok(), is_valid, "{input}: {verdict:?}\n{text}");
        }
    }
}

#[test]
fn it_is_strict_to_the_byte() {
    let invalid = [
        "1 2", "1 2//", "1  2/", " 1 2/", "1 2 /", "1 2\r/", "01 2/", "+1 2/", "-0 2/", "1.0 2/", "1/2/", "1 6/",
        "1\t2/", "",
    ];
    check("a b\n-5 <= a, b <= 5", &["1 2/", "-5 0/"], &invalid);
}

#[test]
fn layouts() {
    check("n\na[n]\n0 <= n <= 3\n0 <= a <= 9", &["0//", "2/1 2/"], &["0/", "2/1/", "1/1 2/"]);
    check("k (x y)[k]\n0 <= k, x, y <= 3", &["0/", "2 1 2 3 3/"], &["0 /", "2 1 2 3/"]);
    check(
        "until \"0 0\":\n  a b\n0 <= a, b <= 9",
        &["1 0/0 0/", "0 1/2 2/0 0/"],
        &["0 0/", "1 1/", "1 1/0 0/1 1/0 0/"],
    );
    check("until end:\n  a\n0 <= a <= 9", &["1/", "1/2/"], &["", "1//"]);
    check(
        "either:\n  1 i\n  \"add\" i x\n1 <= i <= 3\ni < x <= 4",
        &["1 3/", "add 1 2/"],
        &["1 4/", "add 2 2/", "2 1/", "add 0 2/", "11 1/"],
    );
    check("k\nif k > 0:\n  x\n  x <= k\n\"\"\n0 <= k, x <= 3", &["0//", "2/2//"], &["0/1//", "2/3//", "0/"]);
    check("n\nn times:\n  if n < 0:\n    x\n0 <= n <= 10^30\n0 <= x <= 1", &["1000000000000000000000000/"], &["1/0/"]);
}

#[test]
fn values() {
    check("x\n|x| <= 2^100", &["-1267650600228229401496703205376/"], &["1267650600228229401496703205377/"]);
    check("x\ndecimals(x, 2)\n10^-2 <= x < 1.5", &["0.01/", "1/", "1.40/"], &["0/", "1.5/", "0.011/", ".5/", "1./"]);
    check("x\ndecimals(x, 2, 2)\n-1 <= x <= 1", &["-0.50/"], &["0.5/", "-0.00/"]);
    check("a b\n-9 <= a, b <= 9\nb == a / 2", &["-3 -2/", "3 1/"], &["-3 -1/"]);
    check("const M = 10^9 + 7\nx\n0 <= x < M\nx % 5 == 1", &["1000000006/"], &["1000000011/", "2/"]);
    check("x y\nx in {1, 20, 300}\n1 <= y <= 50\nprime(y) or y == x", &["20 20/", "300 47/"], &["2 2/", "1 49/"]);
    check("n\np[n]\n1 <= n <= 5\n1 <= p <= index(p)", &["3/1 2 1/"], &["2/2 1/"]);
    check("n\na[n]\nb[n]\n1 <= n <= 5\n1 <= a < b <= 9", &["2/1 5/2 6/"], &["2/1 5/6 2/"]);
}

#[test]
fn an_empty_repetition_does_not_end_its_block() {
    check("k[2]\n2 times:\n  k times:\n    x\n0 <= k, x <= 5", &["0 1/5/"], &["0 1/"]);
}

#[test]
fn commas_and_habits_from_regular_expressions() {
    check("n m k\n1 <= k <= n, m <= 5", &["2 3 2/"], &["3 2 3/"]);
    check("x\n1 <= x <= 5 or x == -1, x != 3", &["-1/"], &["3/"]);
    check("s t\ns matches ^[a-z]{1,5}$\nt matches [+*/-]{1,2}.", &["a -/"], &["^a$ -/", "a -./"]);
}

#[test]
fn neighbours_and_rows() {
    check(
        "n\nn times:\n  l r\n1 <= n <= 3\n0 <= l <= r <= 9\nl > previous(r) + 1",
        &["1/0 0/", "2/0 2/4 4/"],
        &["2/0 2/3 4/"],
    );
    check(
        "2 times:\n  a[2]\n0 <= a <= 1\nif index(a) == index(a, 2):\n  a == 0",
        &["0 1/1 0/"],
        &["0 1/1 1/", "1 0/0 0/"],
    );
}

#[test]
fn strings() {
    check("w\nrow\n1 <= w <= 3\nrow matches [.#]{w} # walls", &["2/.#/"], &["2/./", "1/x/"]);
    check("s t\ns, t matches [a-z]{1,100}\nlen(t) <= |s|\ns != t", &["ab a/"], &["a ab/", "a a/", "A a/"]);
    check("s\ns matches [1-9]\\d{0,99}|0|\"N A\"", &["0/", "10/", "N A/"], &["01/", "/", "N/"]);
    check("s\ns matches [a ]{0,5}", &["/", "a a/"], &["a /", "a  a/", " a/"]);
    check("s\ns in {\"YES\", \"NO\"}", &["NO/"], &["YESNO/"]);
    check("s\ns matches [()]{1,6}\nbalanced(s)\ncount(s, \"(\") <= 2", &["(())/"], &[")(/", "()()()/"]);
}

#[test]
fn lists() {
    let array = |rule: &str| format!("n\na[n]\n1 <= n <= 5\n0 <= a <= 9\n{rule}");
    check(&array("distinct(a)"), &["2/2 1/"], &["3/1 2 1/"]);
    check(&array("sorted(a)"), &["3/1 1 2/"], &["2/2 1/"]);
    check(&array("sorted(-a)"), &["3/2 1 1/"], &["2/1 2/"]);
    check(&array("permutation(a)"), &["3/2 3 1/"], &["2/1 3/", "2/1 1/", "1/0/"]);
    check(&array("sum(a) == 4\ncount(a, 0) <= 1"), &["3/1 3 0/"], &["3/4 0 0/", "1/5/"]);
    check(&array("x\nx in a"), &["2/4 7/7/"], &["2/4 7/5/"]);
    let graph = |rule: &str| format!("n m\nm times:\n  u v\n1 <= u, v <= n <= 5\n0 <= m <= 9\n{rule}(u, v)");
    check(&graph("tree"), &["1 0/", "3 2/1 2/3 2/"], &["3 1/1 2/", "3 2/1 2/2 1/", "2 2/1 2/1 2/"]);
    check(&graph("connected"), &["2 2/1 2/1 1/"], &["2 0/", "3 2/1 2/1 2/"]);
    check(&graph("acyclic"), &["3 3/1 2/1 3/2 3/"], &["3 3/1 2/2 3/3 1/", "1 1/1 1/"]);
    check(&graph("simple"), &["3 2/1 2/3 1/"], &["2 2/1 2/2 1/", "2 1/2 2/"]);
    check(&graph("distinct"), &["2 2/1 2/2 1/"], &["2 2/1 2/1 2/"]);
}

#[test]
fn a_rule_on_a_list_covers_one_repetition_of_its_block() {
    let tests = |indent: &str| format!("t\nt times:\n  a[2]\n{indent}distinct(a)\n1 <= t, a <= 4");
    check(&tests("  "), &["2/1 2/2 1/"], &["2/1 2/3 3/"]);
    check(&tests(""), &["2/1 2/3 4/"], &["2/1 2/2 3/"]);
}

#[test]
fn a_refusal_has_its_line_its_column_and_its_rule() {
    let said = |input: &str| spec(COLOURED_TREES).spec.validate(input.as_bytes()).unwrap_err().to_string();
    assert_eq!(
        said("1\n2 1\n1 2\n1 2\n"),
        "line 3, column 3: colour is 2 and k is 1, which breaks `1 <= colour <= k` (input.spec, line 12)"
    );
    assert_eq!(
        said("1\n3 1\n1 1 1\n1 2\n2 1\n"),
        "line 5, column 1: this edge closes a cycle, which breaks `tree(u, v)` (input.spec, line 7)"
    );
    assert_eq!(said("1\n2 1\n1\n"), "line 3, column 2: expected `colour`, a plain integer, found the end of the line");
    assert_eq!(said("1\r\n"), "line 1, column 2: expected a plain line break, found a Windows line end");
}

#[test]
fn a_spec_means_the_same_however_it_is_pasted() {
    let plain = spec("n k\na[n]\n1 <= k <= n <= 200000\n-1000000000 <= a <= 1000000000").version;
    for rules in [
        "1 ≤ k ≤ n ≤ 2·10^5\n−10^9 ≤ a_i ≤ 10^9",
        "(1 ≤ K ≤ N ≤ 2×10⁵).\n-1e9 <= ai <= 1E9;",
        "$1 \\le k \\le n \\leq 2 \\cdot 10^{5}$\n$-10^9 \\le a_{i} \\le 10^9$",
        "1<=k<=n<=200,000, -10**9<=a[i]<=1 000 000 000",
        "\r\n1 <= k <= n <= 2 x 10^5 # sizes\r\n\r\n-1,000,000,000 <= a <= 0.1e10\r\n",
        "1 <= k <= n <= 2x10^5\na >= -10^9 and 10^9 >= a",
    ] {
        assert_eq!(spec(&format!("version 1\nn\tk \na [ n ]\n{rules}")).version, plain, "{rules}");
    }
    assert_ne!(spec("n k\na[n]\n1 <= k < n <= 200000\n-1000000000 <= a <= 1000000000").version, plain);
    assert_eq!(
        spec(&COLOURED_TREES.replace("    ", "\t").replace("times", "TIMES").replace("colour", "c")).version,
        spec(COLOURED_TREES).version
    );
}
