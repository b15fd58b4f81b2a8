//! The reader reports the bounds and alternatives that an input reaches.

use itertools::Itertools;

use super::spec;

#[test]
fn bounds_between_names_sums_and_alternatives_count() {
    let own = spec(
        "n k\nn times:\n  either:\n    1 x\n    2 s\nif k > 1:\n  y\n1 <= k <= n < 6\nx == -1 or 5 <= x <= 9\n\
         sum(x) <= 20\ns matches on|off\n0 <= y <= 1",
    );
    let reached = |input: &str| own.bounds_reached(input.as_bytes()).into_iter().sorted().join("; ");
    assert_eq!(reached("1 1\n1 -1\n"), "`if k > 1:` not met; a line `1 x`; k = 1; k = n; n = 1; x = -1");
    assert_eq!(
        reached("5 2\n1 9\n1 5\n1 6\n2 off\n2 off\n1\n"),
        "`if k > 1:` met; a line `1 x`; a line `2 s`; n = 5; s fits its pattern 2; sum(x) = 20; x = 5; x = 9; y = 1"
    );
    assert_eq!(reached("6 1\n"), "");
    assert_eq!(own.bound_labels().len(), 16);
}
