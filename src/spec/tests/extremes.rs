//! Which bounds and alternatives an input reaches.

use super::spec;

#[test]
fn bounds_between_names_sums_and_alternatives_count() {
    let own = spec(
        "n k\nn times:\n  either:\n    1 x\n    2 s\nif k > 1:\n  y\n1 <= k <= n < 6\nx == -1 or 5 <= x <= 9\n\
         sum(x) <= 20\ns matches on|off\n0 <= y <= 1",
    );
    let reached = |input: &str| own.bounds_reached(input.as_bytes()).join("; ");
    assert_eq!(reached("1 1\n1 -1\n"), "k = 1; k = n; x = -1; a line `1 x`; `if k > 1:` not met");
    assert_eq!(
        reached("5 2\n1 9\n1 5\n1 6\n2 off\n2 off\n1\n"),
        "n = 5; x = 5; x = 9; sum(x) = 20; y = 1; a line `1 x`; a line `2 s`; `if k > 1:` met; s fits its pattern 2"
    );
    assert_eq!(reached("6 1\n"), "");
    assert_eq!(own.bound_labels().len(), 15);
}
