//! A faulty spec gets an error with a position and a suggestion, and never causes a panic or a hang.

use super::inputs;
use super::random_specs::{damaged, random_spec};
use crate::spec::InputSpec;
use crate::support::random::Key;

pub fn complaint(text: &str) -> String {
    InputSpec::parse("input.spec", text).err().unwrap_or_else(|| panic!("accepted:\n{text}")).to_string()
}

#[test]
fn a_mistake_has_its_line_a_caret_and_a_suggestion() {
    assert_eq!(
        complaint("n\ncolour[n]\n1 ≤ n ≤ 5\n1 ≤ color ≤ n\n"),
        "input.spec: line 4, column 5: the layout has no `color`\n    1 ≤ color ≤ n\n        ^^^^^\nDid you mean `colour`?"
    );
}

#[test]
fn each_kind_of_mistake_is_named() {
    for (text, position, words) in [
        ("", "line 1", "no layout line"),
        ("version 2\nn", "line 1", "only version 1"),
        ("p\n2 <= p <= 10^30\nprime(p)", "line 3", "up to 2^64"),
        ("a[3]\n0 <= a <= 9\na_1 == 0", "line 3", "a[1] == 0"),
        ("n\nn <= 5", "line 1", "`n` has no lower bound"),
        ("n\ns\n1 <= n <= 5", "line 2", "`s matches"),
        ("s\ns matches [a-z]+", "line 1", "len(s) <= 100"),
        ("n\n5 <= n <= 3", "line 2", "nothing can satisfy"),
        ("n\na[n]\n5 <= n <= 9\n1 <= a <= 4\ndistinct(a)", "line 5", "nothing can satisfy"),
        ("a b\n1 <= a, b <= 10^18\na < b\nb < a", "line", "satisf"),
        ("x\n1 <= x <= 10^9\nx % 4 == 1\nx % 2 == 0", "line", "no input was found"),
        ("n\na[n]\n10^9 <= n <= 10^18\n0 <= a <= 1", "line 2", "passes 64 MiB"),
        ("n\n1 <= n <= 10^100", "line 2", "as a string"),
        ("n\n1 <= n <= 1,5", "line 2", "200,000"),
        ("n, m", "line 1", "no commas"),
        ("n\na_1 a_2 ... a_n", "line 2", "`a[n]`"),
        ("n\na[n][n]", "line 2", "A matrix"),
        ("n\nn times\n  x", "line 2", "expected `:`"),
        ("n\nn times:\nx", "line 2", "no lines"),
        ("n\n  x", "line 2", "indented"),
        ("n n", "line 1", "already has"),
        ("a[n]\nn", "line 1", "read only after"),
        ("n\na[n]\nk\nk != a", "line 4", "no single value"),
        ("n\na[n]\na_i != a_j", "line 3", "distinct(a)"),
        ("n\na[n]\nb[n]\na[i] != b[j]", "line 4", "every pair"),
        ("n\np[n]\n1 <= p_i <= i", "line 3", "index(a)"),
        ("n m\nx y\nx <= n, y <= m", "line 3", "start another rule"),
        ("n\n1 <= n <= 100.000", "line 2", "100,000"),
        ("n\n1 <= n <= 2⋅105", "line 2", "10^5"),
        ("n (1 <= n <= 5)", "line 1", "line of its own"),
        ("n\nn is even", "line 2", "n % 2"),
        ("p\ndecimals(p, 2)\n0 <= p <= 1/2", "line 3", "rounds down"),
        ("s\ns matches [a-z]\n|s| <= 100", "line 3", "just one character"),
        ("s\ns matches \\w{1,5}", "line 2", "List the characters"),
        ("s\ns matches .{1,5}", "line 2", "List the characters"),
        ("s\ns matches [L, R]{1,5}", "line 2", "List the characters"),
        ("s\ns matches [+-/*]{1,5}", "line 2", "put it last"),
        ("s\ns matches \"[a-z]{1,5}\"", "line 2", "Leave the quotes out"),
        ("n\na[n]\ndistnct(a)", "line 3", "Did you mean `distinct`?"),
        ("n\nn times:\n  u v\n  tree(u, v)", "line 4", "Indent it less"),
        ("t\nt times:\n  n\n  n-1 times:\n    u v\n1 <= u, v <= n\ntree(u, v)", "line 7", "indent this rule"),
        ("s\ns matches [a-z]{1,5}\n1 <= s <= 3", "line 3", "len(s)"),
        ("s\ns matches [a-z", "line 2", "never ends"),
        ("s\ns matches [a-z]+[0-9]+", "line 2", "only one part"),
        (&format!("n\n{}n{} > 0", "(".repeat(100), ")".repeat(100)), "line 2", "nests at most"),
    ] {
        let said = complaint(text);
        assert!(
            said.starts_with(&format!("input.spec: {position}")) && said.contains(words) && said.contains('^'),
            "{text}\n{said}"
        );
    }
}

/// Damages random specs. Each must either be refused with a caret, or generate only inputs that it accepts.
fn fuzz(seeds: std::ops::Range<u64>) {
    const PIECES: [&str; 52] = [
        "n",
        "t",
        "a0",
        "0",
        "1",
        "-1",
        "10^36",
        "-10^36",
        "1e-18",
        "2^n",
        "n*n",
        "/",
        "%",
        "-",
        "^",
        "(",
        ")",
        "[n]",
        "{",
        "}",
        "|",
        ",",
        ":",
        "\"",
        "\"\"",
        "\n",
        "\n    ",
        "#",
        "<",
        "==",
        "!=",
        "or",
        "in",
        "matches",
        "times:",
        "either:",
        "until end:",
        "if n > 2:",
        "sum(n)",
        "previous(a0)",
        "len(s0)",
        "a[n]",
        "a[1]",
        "max(a)",
        "before(sum(a))",
        "lines(1)",
        "subtree(x)",
        "row[n][1]",
        "not",
        "≤",
        "²",
        "\u{feff}é",
    ];
    let (mut parsed, count) = (0, seeds.end - seeds.start);
    let others = Vec::from_iter(super::constructs::cases().map(|(text, ..)| text));
    for seed in seeds {
        let random = &mut Key::new("damaged specs").stream(seed);
        let whole = if seed % 4 == 3 { others[seed as usize / 4 % others.len()].clone() } else { random_spec(seed) };
        let text = (0..random.between(1, 3)).fold(whole, |text, _| damaged(&text, &PIECES, random));
        let outcome = std::panic::catch_unwind(|| match InputSpec::parse("input.spec", &text) {
            Ok(own) => {
                for input in inputs(&own, Some(5), 7) {
                    own.spec.validate(input.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{input}"));
                    own.spec.lists_in(input.as_bytes());
                    own.spec.sketch(input.as_bytes());
                }
                !own.spec.as_cpp().is_empty()
            }
            Err(error) => {
                assert!(error.to_string().contains('^'), "{error}");
                false
            }
        });
        parsed += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}:\n{text}")));
    }
    assert!(parsed > count / 20, "only {parsed} specs were still valid");
}

#[test]
fn a_damaged_spec_is_refused_or_works() {
    fuzz(0..1_500);
}

#[test]
#[ignore = "a long run"]
fn very_many_damaged_specs_are_refused_or_work() {
    fuzz(1_500..200_000);
}
