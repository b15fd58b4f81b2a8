use super::{pictured, spec_of};

#[test]
fn arrays_take_their_lengths_from_their_subscripts() {
    let constraints =
        [r"$2 \le K \le 3 \times 10^4$", r"$1 \le Z_i < i$ $(2 \le i \le K)$", r"$|C_j| \leq 2.5 \cdot 10^3$"];
    assert_eq!(
        pictured(r"K / Z_2 \ldots Z_K / C_0 C_1 \dots C_{2K-1}", &constraints, "3/1 2/4 -5 6 0 0 1"),
        "K / Z[K-1] / C[2*K] / 2 <= K <= 3*10^4 / 1 <= Z < index(Z)+1 / abs(C) <= 2500"
    );
}

#[test]
fn edges_get_the_rules_of_their_graph() {
    let constraints = [
        r"$2 \le V \le 50$",
        r"$1 \le E \le \frac{V(V-1)}{2}$",
        r"$1 \le f_i, t_i \le V$",
        "This graph is connected and simple.",
    ];
    let spec = pictured(r"V\ E / f_1\ t_1 / \vdots / f_E\ t_E", &constraints, "3 2/1 2/3 2");
    assert_eq!(
        spec,
        "V E / E times: / >f t / 2 <= V <= 50 / 1 <= E <= V*(V-1)/2 / 1 <= f, t <= V / simple(f, t) / connected(f, t)"
    );
}

#[test]
fn touching_characters_are_one_string() {
    let constraints = [
        r"$1 \le R, C \le 9$",
        "$G_{i,j}$ is `~`, `@` or `K`.",
        "`K` occurs exactly once in the grid.",
        "$G_{1,1}$ is not `@`.",
    ];
    assert_eq!(
        pictured(
            r"R\ C / G_{1,1}G_{1,2}\ldots G_{1,C} / \vdots / G_{R,1}G_{R,2}\ldots G_{R,C}",
            &constraints,
            "2 3/~@K/~~~"
        ),
        r#"R C / R times: / >G / 1 <= R, C <= 9 / G[1][1] != "@" / G matches [@K~]{C} / count(G, "K") == 1"#
    );
}

#[test]
fn rows_may_have_their_own_lengths_or_form_a_triangle() {
    let constraints = [r"$1 \le L_i \le Y \le 7$", r"$1 \le B_{i,1} < \dots < B_{i,L_i} \le Y$"];
    assert_eq!(
        pictured(
            r"Y / L_1\ B_{1,1} \dots B_{1,L_1} / \vdots / L_Y\ B_{Y,1} \dots B_{Y,L_Y}",
            &constraints,
            "2/1 2/2 1 2"
        ),
        "Y / Y times: / >L B[L] / 1 <= L <= Y <= 7 / previous(B) < B / 1 <= B <= Y"
    );
    assert_eq!(
        pictured(
            r"Y / D_{1,2} \dots D_{1,Y} / \vdots / D_{Y-1,Y}",
            &[r"$2 \le Y \le 7$", r"$0 \le D_{i,j} \le 9$"],
            "3/4 5/6"
        ),
        "Y / Y-1 times: / >D[Y-index(D, 2)] / 2 <= Y <= 7 / 0 <= D <= 9"
    );
}

#[test]
fn a_number_too_long_for_a_spec_is_a_string() {
    assert_eq!(pictured("X", &[r"$1 \le X \le 10^{80}$"], "17"), "X / X matches [1-9][0-9]{0,79}|1[0]{80}");
}

#[test]
fn each_kind_of_query_has_its_own_bounds() {
    let text = "## Constraints\n- $1 \\le Q \\le 99$\n- For type 1 queries, $1 \\le x \\le 5$.\n- For type 2 queries, $0 \\le x < y \\le 8$.\n\
                - There exists a query of type 2.\n## Input\n> $Q$\n>\n> $event_1$\n>\n> $\\vdots$\n>\n> $event_Q$\n\n\
                Each event is in one of the following formats:\n\n> $1$ $x$\n\n> $2$ $x$ $y$\n";
    assert_eq!(
        spec_of("a.md", text, &["2/1 5/2 0 8"]),
        "Q / Q times: / >either: / >>1 x / >>2 x2 y / 1 <= Q <= 99 / 1 <= x <= 5 / 0 <= x2 < y <= 8 / lines(2) >= 1"
    );
}
