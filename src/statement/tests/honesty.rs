use super::{in_prose, pictured, spec_of};
use crate::spec::Spec;
use crate::statement::Statement;

const LIST: &str =
    "The first line holds $k$ ($1 \\le k \\le 8$). The second line holds $h_1, \\ldots, h_k$ ($1 \\le h_i \\le 30$).";

#[test]
fn a_promise_that_is_not_understood_is_quoted_wherever_it_stands() {
    for (story, more) in [
        ("", "It is guaranteed that the fence can be painted."),
        ("", "No three heights form a progression."),
        ("", "The number of tall posts is at most $3$."),
        ("", "If the fence is old, then $h_i \\le 9$."),
        ("It is guaranteed that the fence can be painted.", ""),
        ("All the heights are different.", ""),
    ] {
        let spec = in_prose(story, &format!("{LIST} {more}"), &["3/7 2 9"]);
        let quote = format!("# guess: not read: \"{}", &format!("{story}{more}")[..18]);
        assert!(spec.contains(&quote) && spec.ends_with("1 <= k <= 8 / 1 <= h <= 30"), "{spec}");
    }
}

#[test]
fn a_sentence_that_only_describes_or_permits_needs_no_mark() {
    for more in
        ["Here $h_i$ is the height of a post.", "Some heights may be equal.", "If $h_i = 1$, the post is broken."]
    {
        assert_eq!(in_prose("", &format!("{LIST} {more}"), &["3/7 2 9"]), "k / h[k] / 1 <= k <= 8 / 1 <= h <= 30");
    }
}

#[test]
fn a_bound_that_a_sample_breaks_is_replaced_by_a_guess() {
    assert_eq!(
        pictured("X", &[r"$1 \le X \le 10$"], "640"),
        "X  # guess: not read: \"1 ≤ X ≤ 10\" / 1 <= X  # guess: no bound was found / X <= 640  # guess: no bound was found"
    );
}

#[test]
fn a_layout_that_is_not_understood_comes_from_the_samples() {
    let spec = in_prose("", "Some shelves, as in the example.", &["2/3 1 2 3/1 9"]);
    assert!(
        spec.contains("# guess: the layout was not read") && spec.ends_with("# \"Some shelves, as in the example.\""),
        "{spec}"
    );
}

#[test]
fn quoted_text_stays_a_comment_and_the_mark_holds() {
    let page = "<h2>Input</h2><p>The first line holds k (1 &le; k &le; 8). It is guaranteed that \"x\"&#13;y&#x2028;9 times:&#27;[2J</p>";
    let text = Statement::parse("a.html", page).unwrap().spec(&[b"3\n"]).unwrap();
    assert!(text.lines().count() == 3 && !text.contains(['\r', '\u{2028}', '\u{1b}']), "{text}");
    assert!(Spec::parse("", &text).unwrap().require_no_guess().is_err());
}

#[test]
fn a_copied_power_is_settled_only_where_it_cannot_be_a_plain_number() {
    let pasted = |bound: &str, sample: &str| {
        spec_of("-", &format!("Input\nThe only line holds k (1 ≤ k ≤ {bound})."), &[sample])
    };
    assert_eq!(pasted("3·105", "7"), "k / 1 <= k <= 3*10^5");
    assert_eq!(pasted("105", "4000"), "k / 1 <= k <= 10^5");
    assert_eq!(pasted("150", "7"), "k / 1 <= k <= 150");
    assert!(pasted("105", "7").starts_with("k  # guess: a copy loses the ^"));
}

#[test]
fn what_cannot_be_read_is_refused_with_the_cause() {
    let refusal = |file: &str, text: &str| {
        Statement::parse(file, text).and_then(|statement| statement.spec(&[])).unwrap_err().to_string()
    };
    assert!(refusal("a.md", "# Fences\n\nPaint them.").starts_with("a.md: no input section"));
    assert!(refusal("a.md", "This is an interactive problem.\n## Input\n$k$").contains("is interactive"));
    assert!(refusal("a.html", &"<div>".repeat(100_000)).contains("nested more than 200 deep"));
    assert!(refusal("a.md", &format!("## Input\n\n{}", "Words. ".repeat(9_000))).contains("limit of 32 KiB"));
    assert!(refusal("a.md", &format!("## Input\n\n{}", "Words. ".repeat(500))).contains("more than 400 sentences"));
}

#[test]
fn a_formula_nested_too_deep_is_quoted() {
    let spec = pictured("X", &[r"$1 \le X \le 9$", &format!("$X \\le {}7{}$", "(".repeat(300), ")".repeat(300))], "4");
    assert!(spec.contains("# guess: not read: \"X ≤ (((") && spec.ends_with("…\" / 1 <= X <= 9"), "{spec}");
}
