//! Tests that each language yields each kind of mutation.

use super::{Grammar, Mutations};

const CPP: &str = "#include <cstdio>
using ll = long long;
const ll INF = 1e18;
int a[200005];
int unused(int x) { return x + 7; }
int main() {
    int n, k;
    scanf(\"%d %d\", &n, &k);
    ll sum = 0, best = INF;
    for (int i = 0; i < n && k > 0; i++) {
        sum += 1LL * a[i] * k;
        if (sum == 5) continue;
        best = std::min(best, sum % 9);
    }
    printf(\"%lld\\n\", best);
}
";

fn assert_among(grammar: Grammar, text: &str, wanted: &[&str]) -> Vec<String> {
    let all = Mutations::of(grammar, text, usize::MAX).unwrap().all;
    let found: Vec<String> = all.iter().map(|one| format!("{}: {}", one.line, one.change)).collect();
    for change in wanted {
        assert!(found.iter().any(|one| one == change), "no {change} in {found:#?}");
    }
    found
}

#[test]
fn cpp_has_every_kind_of_mutation_but_none_in_dead_code_or_reading() {
    let found = assert_among(
        Grammar::Cpp,
        CPP,
        &[
            "3: `INF = 1e18` → `INF = 1000000000LL`",
            "4: `a[200005]` → `a[100002]`",
            "10: `i = 0` → `i = 1`",
            "10: `i < n` → `i <= n`",
            "10: `i < n` → `i < k`",
            "10: `i < n && k > 0` → `i < n`",
            "11: `1LL * a[i]` → `1 * a[i]`",
            "11: `sum += 1LL * a[i] * k` → `sum = (int)(sum + (1LL * a[i] * k))`",
            "12: `continue;` is dropped",
            "12: `sum == 5` → `0`",
            "13: `std::min(best, sum % 9)` → `(best)`",
            "13: `sum % 9` → `sum`",
        ],
    );
    assert!(!found.iter().any(|one| ["5:", "8:"].iter().any(|line| one.starts_with(line))), "{found:#?}");
}

#[test]
fn python_and_java_have_them_too() {
    let python = "n, m = map(int, input().split())\nbest = float('inf')\nfor i in range(n):\n    total = 0\n    \
                  if i < m or not i:\n        best = min(best, total)\nprint(best)\n";
    let wanted = [
        "2: `float('inf')` → `1000000000`",
        "3: `range(n)` → `range(n - 1)`",
        "4: `total = 0` is dropped",
        "5: `i < m` → `i < n`",
        "5: `i < m or not i` → `not i`",
    ];
    assert_among(Grammar::Python, python, &wanted);
    let java = "class A { public static void main(String[] words) {\nlong s = 0; int[] a = new int[1000];\n\
                for (int i = 0; i < 5; i++) s += (long) a[i] * i;\n} }";
    let wanted = ["2: `[1000]` → `[500]`", "3: `(long) a[i]` → `(int)a[i]`", "3: `s += (long) a[i] * i;` is dropped"];
    assert_among(Grammar::Java, java, &wanted);
}

#[test]
fn a_few_mutations_are_of_as_many_kinds() {
    let mut operators: Vec<_> =
        Mutations::of(Grammar::Cpp, CPP, 8).unwrap().all.iter().map(|one| one.operator).collect();
    operators.sort();
    operators.dedup();
    assert_eq!(operators.len(), 8);
}

#[test]
fn a_compilers_error_is_traced_to_its_mutation() {
    let mutations = Mutations::of(Grammar::Cpp, CPP, usize::MAX).unwrap();
    let switched = mutations.switched(&mutations.switchable());
    let number = mutations.all.iter().position(|one| one.change.ends_with("`i <= n`")).unwrap();
    let line = switched.text.lines().position(|line| line.contains("i <= n")).unwrap() + 1;
    let complaints = format!("a.cpp:{line}:7: error: no\nb.h:{}:1: error: no\na.cpp:1:1: note: here", line + 1);
    assert_eq!(switched.blamed("a.cpp", &complaints), [number]);
    assert!(mutations.applied(number).contains("for (int i = 0; i <= n && k > 0; i++)"));
}

#[test]
fn deep_or_broken_source_gives_no_panic() {
    let deep = format!("int main() {{ return {}1{}; }}", "(".repeat(50_000), " + x)".repeat(50_000 / 5));
    for grammar in [Grammar::Cpp, Grammar::Java, Grammar::Python] {
        for text in [&deep, &CPP.replace(';', " é"), &CPP[..150], ""] {
            let mutations = Mutations::of(grammar, text, 50).unwrap();
            assert!(mutations.switched(&mutations.switchable()).text.len() >= text.len());
        }
    }
    assert!(Mutations::of(Grammar::Cpp, &" ".repeat(1 << 20), 50).is_none());
}
