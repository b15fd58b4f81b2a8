use super::in_prose;

#[test]
fn tests_repeat_the_lines_after_their_count() {
    let input = "The first line gives $z$ ($1 \\le z \\le 40$), the number of test cases.\n\n\
                 The first line of each test has the number $k$ of lamps ($2 \\le k \\le 900$). The second line has $k$ distinct \
                 integers $w_1, \\ldots, w_k$ ($0 \\le w_i < 2^{20}$) — their powers, if they are lit.\n\n\
                 The sum of $k$ across all tests is at most $900$.";
    assert_eq!(
        in_prose("", input, &["2/2/5 1/3/0 4 9"]),
        "z / z times: / >k / >w[k] / >distinct(w) / 1 <= z <= 40 / 2 <= k <= 900 / 0 <= w < 2^20 / sum(k) <= 900"
    );
}

#[test]
fn the_samples_settle_whether_values_share_a_line() {
    let input = "The first line holds $k$ ($1 \\le k \\le 8$). Then come $k$ integers $h_i$ ($1 \\le h_i \\le 30$).";
    let bounds = "1 <= k <= 8 / 1 <= h <= 30";
    assert_eq!(in_prose("", input, &["3/7 8 9"]), format!("k / h[k] / {bounds}"));
    assert_eq!(in_prose("", input, &["3/7/8/9"]), format!("k / k times: / >h / {bounds}"));
}

#[test]
fn a_name_that_is_used_again_has_its_own_bounds() {
    let input = "The first line holds $n$ and $q$ ($2 \\le n \\le 70, 1 \\le q \\le 9$). Each of the next $n-1$ lines holds the ends \
                 $a$ and $b$ of a pipe ($1 \\le a, b \\le n$). Each of the next $q$ lines holds $a$ and $b$ ($0 \\le a \\le b \\le 5$).";
    assert_eq!(
        in_prose("You are given a tree of pipes.", input, &["3 1/1 2/1 3/0 5"]),
        "n q / n-1 times: / >a b / q times: / >a2 b2 / 2 <= n <= 70 / 1 <= q <= 9 / 1 <= a, b <= n / 0 <= a2 <= b2 <= 5 / tree(a, b)"
    );
}

#[test]
fn values_without_names_take_their_bounds_from_words() {
    let input = "The first line holds $r$ and $c$ ($1 \\le r, c \\le 6$). The next $r$ lines hold $c$ integers each. Every \
                 depth is between $-4$ and $40$. The last line holds a word of at most $12$ lowercase letters.";
    assert_eq!(
        in_prose("", input, &["2 3/1 2 3/4 5 -4/dig"]),
        "r c / r times: / >a[c] / b / 1 <= r, c <= 6 / -4 <= a <= 40 / len(b) <= 12 / b matches [a-z]+"
    );
}

#[test]
fn tests_may_end_with_a_closing_line() {
    let input = "Each test case consists of one line with $p$ and $q$ ($1 \\le p < q \\le 77$). The input ends with a line of two zeros.";
    assert_eq!(in_prose("", input, &["1 2/3 9/0 0"]), r#"until "0 0": / >p q / 1 <= p < q <= 77"#);
}

#[test]
fn korean_phrases_give_lines_and_bounds() {
    let input = "첫째 줄에 화분의 개수 K(3 ≤ K ≤ 7,000)가 주어진다. 둘째 줄부터 K개의 줄에 화분의 깊이가 주어진다. 깊이는 450보다 작거나 같은 자연수이다.";
    assert_eq!(in_prose("", input, &["3/5/450/1"]), "K / K times: / >a / 3 <= K <= 7000 / 1 <= a <= 450");
}

#[test]
fn formulas_give_the_bounds_in_a_language_without_a_table() {
    let spec = in_prose(
        "",
        "Сначала дано $k$ ($1 \\le k \\le 60$). Потом даны $b_1, \\ldots, b_k$ ($0 \\le b_i \\le 7$).",
        &["2/0 7"],
    );
    assert!(spec.contains("b[k]") && spec.ends_with("1 <= k <= 60 / 0 <= b <= 7"), "{spec}");
    assert!(spec.contains("# guess: not read: \"Потом даны"), "{spec}");
}
