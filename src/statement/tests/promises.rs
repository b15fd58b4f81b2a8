use super::{in_prose, pictured};

fn assert_ends(spec: &str, rules: &str) {
    assert!(spec.ends_with(rules) && !spec.contains("# guess"), "{spec}");
}

#[test]
fn promises_about_a_list_become_rules() {
    let read = |bounds: &str, promise: &str, sample: &str| {
        pictured("K / W_1 \\ldots W_K", &["$2 \\le K \\le 9$", bounds, promise], sample)
    };
    let plain = "$1 \\le W_i \\le 3$";
    assert_ends(&read(plain, "The gcd of $W_1, \\ldots, W_K$ equals $1$.", "2/2 3"), "gcd(W) == 1");
    let onto = "For every $1 \\le i \\le 3$, there exists an index $j$ such that $W_j = i$.";
    assert_ends(&read(plain, onto, "4/2 3 1 1"), "frequency(W) >= 1");
    let blanks = "All values of $W$ other than $-1$ are different.";
    assert_ends(&read("$-1 \\le W_i \\le 30$", blanks, "3/-1 4 -1"), "if W != -1: / >distinct(W)");
}

#[test]
fn promises_about_points_and_edges_become_rules() {
    let read = |bounds: &str, promise: &str, sample: &str| {
        pictured("K / P_1 Q_1 / \\vdots / P_K Q_K", &["$3 \\le K \\le 9$", bounds, promise], sample)
    };
    let line = "No three of the points are on a common straight line.";
    assert_ends(&read("$0 \\le P_i, Q_i \\le 70$", line, "3/0 0/1 0/0 1"), "noncollinear(P, Q)");
    let path = "The edges are directed. Vertex $K$ is reachable from vertex $1$.";
    assert!(read("$1 \\le P_i, Q_i \\le K$", path, "3/1 2/2 3/3 1").ends_with("reachable(P, Q, 1, K)"));
}

#[test]
fn a_character_that_a_string_contains_is_not_its_alphabet() {
    let read =
        |promise: &str| pictured("T", &["$T$ is a string of length $6$ consisting of `p` and `q`.", promise], "pqqqpq");
    assert_ends(&read("$T$ contains `p`."), r#"count(T, "p") >= 1"#);
    assert_ends(&read("$T$ has exactly two `p`s."), r#"count(T, "p") == 2"#);
    assert_ends(&read("$T$ ends with `q`."), r#"T[len(T)] == "q" / T matches [pq]{6}"#);
}

#[test]
fn a_word_may_be_rearranged() {
    let spec = pictured("T", &["$T$ is a permutation of `noon`."], "onno");
    assert_ends(&spec, r#"T matches [no]{4} / count(T, "n") == 2 / count(T, "o") == 2"#);
}

#[test]
fn a_row_may_have_its_length_in_a_subscript_without_a_comma() {
    let picture = "R / m_1 e_{11} \\ldots e_{1m_1} / \\vdots / m_R e_{R1} \\ldots e_{Rm_R}";
    let spec = pictured(picture, &["${1 \\le R \\le 7}$", "$1 \\le m_i, e_{ij} \\le 5$"], "2/1 4/3 5 5 2");
    assert_eq!(spec, "R / R times: / >m e[m] / 1 <= R <= 7 / 1 <= m, e <= 5");
}

#[test]
fn codes_are_taken_from_the_samples_only_if_the_prose_names_each() {
    let input = "The first line holds $k$ ($1 \\le k \\le 8$). The second line holds $k$ integers $c_i$. \
                 Number 3 denotes a pear, and 5 denotes a plum.";
    assert_ends(&in_prose("", input, &["3/3 5 3"]), "c in {3, 5}");
    assert!(in_prose("", input, &["3/3 5 4"]).contains("no bound was found"));
}

#[test]
fn a_bound_on_the_answer_is_no_bound_on_a_value() {
    let spec = in_prose("", "The only line holds a positive integer $k$. The answer is at most $5000$.", &["3"]);
    assert!(spec.contains("not read: \"The answer") && !spec.contains("k <= 5000"), "{spec}");
}
