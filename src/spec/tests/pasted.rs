//! Text that was pasted from a statement is read as meant, or refused.

use super::spec;
use crate::spec::InputSpec;

#[test]
fn what_is_unambiguous_means_the_same_as_the_clean_text() {
    let (number, word) = ("n\n", "s\n1 <= len(s) <= 3\n");
    for (layout, pasted, valid, invalid) in [
        (number, "* 1 <= n <= 9", "1", "-1"),
        (number, "• 1 ≤ n ≤ 9.", "9", "0"),
        (number, "- $1 \\le n \\le 9$", "1", "-1"),
        (number, "- -5 <= n <= 9,", "-5", "-6"),
        (number, "-5 <= n <= 9;", "-5", "-6"),
        (number, "1 <= n <= exactly(105)", "105", "106"),
        (number, "1 <= n <= 1,018", "1018", "1019"),
        (number, "n in {105, 7}", "105", "8"),
        (word, "s matches [a-z]+,", "ab", "ab,"),
        (word, "s matches `[a-z]+`.", "ab", "ab`"),
    ] {
        let read = spec(&format!("{layout}{pasted}\n")).spec;
        assert_eq!(
            [valid, invalid].map(|input| read.accepts(format!("{input}\n").as_bytes())),
            [true, false],
            "{pasted}"
        );
    }
}

#[test]
fn what_has_two_readings_is_refused() {
    let (number, decimal, word) = ("n\n", "x\ndecimals(x, 3)\n", "s\n1 <= len(s) <= 3\n");
    for (layout, pasted, words) in [
        (number, "- 1 <= n <= 9", "a bullet, or a minus sign"),
        (number, "-$1 <= n <= 9$", "a bullet, or a minus sign"),
        (number, "1 <= n <= 105", "exactly(105)"),
        (number, "1 <= n <= 2*105", "10^5"),
        (number, "-1018 <= n <= 9", "10^18"),
        (number, "0 <= n < 231", "2^31"),
        (number, "0.5 <= n <= 2.5", "`n` is a whole number"),
        (decimal, "10-3 <= x <= 1", "10^-3"),
        (decimal, "0,001 <= x <= 1", "Write a decimal with a point"),
        (decimal, "0 <= x <= 1,500", "group digits, or start the decimals"),
        (word, "s matches /[a-z]+/", "slashes"),
        (word, "s matches a-z", "in brackets"),
        (word, "s matches YES/NO", "YES|NO"),
        (word, "s matches [L,R]+", "[L,R]"),
        (word, "s matches [a..z]+", "[a..z]"),
    ] {
        let refusal = InputSpec::parse("input.spec", &format!("{layout}{pasted}\n")).err();
        let refusal = refusal.unwrap_or_else(|| panic!("accepted: {pasted}")).to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_member_must_come_after_what_it_is_among() {
    let text = "q\nq times:\n    either:\n        \"add\" x\n        \"ask\" y\n1 <= q, x <= 9\ny in x\n";
    let read = spec(text).spec;
    assert!(read.accepts(b"2\nadd 3\nask 3\n") && !read.accepts(b"2\nask 3\nadd 3\n"));
}
