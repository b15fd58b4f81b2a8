//! `gen` chooses tests by wrong solutions, mutants and bounds, and `audit` finds what other tests lack.

use serde_json::Value;

use crate::common::{Folder, have};

const SPEC: &str = "n\na[n]\n1 <= n <= 50\n1 <= a <= 10^9\n";
const PYTHON: &str = "n = int(input())
total = 0
for x in map(int, input().split()):
    if x > 7:
        total += x
    if x < 0:
        total = 0
print(total)
";
const CPP: &str = "#include <cstdio>
#include <vector>
int main() {
    int n; long long total = 0; std::vector<int> a(50); bool *none = nullptr;
    scanf(\"%d\", &n);
    for (int i = 0; i < n; i++) scanf(\"%d\", &a[i]);
    for (int i = 0; i < n; i++) {
        if (a[i] > 7) total += a[i];
        if (a[i] < 0 && none) total = 0;
    }
    printf(\"%lld\\n\", total);
}";
const JAVA: &str = "import java.util.Scanner;
public class Main {
    public static void main(String[] words) {
        Scanner in = new Scanner(System.in);
        long total = 0;
        for (int n = in.nextInt(); n > 0; n--) {
            int x = in.nextInt();
            if (x > 7) total += x;
        }
        System.out.println(total);
    }
}";

fn problem(file: &str, source: &str) -> Folder {
    let folder = Folder::new();
    folder.write("p/input.spec", SPEC).write(&format!("p/{file}"), source);
    folder
}

fn changes(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|mutant| mutant["change"].as_str().unwrap()).collect()
}

#[test]
fn a_chosen_set_rejects_the_mutants_and_reaches_the_bounds_within_its_limits() {
    if !have(&["python3"]) {
        return;
    }
    let folder = problem("correct.py", PYTHON);
    let written = folder.run("gen p --out tests --max-tests 12 --json --strict --quick").exits(0).json();
    let strength = &written["strength"];
    assert_eq!((&written["cases"], &strength["bounds"]), (&12.into(), &4.into()));
    assert_eq!(
        (&strength["surviving_mutants"], &strength["missed_bounds"]),
        (&Value::Array(vec![]), &Value::Array(vec![]))
    );
    let unrejected = changes(&strength["perhaps_equivalent"]);
    assert!(unrejected.contains(&"`x < 0` → `x <= 0`") && !unrejected.iter().any(|one| one.contains("x > 7")));
    folder.write("slip.py", PYTHON.replace("x > 7", "x >= 7")).run("judge p slip.py --tests tests").exits(1);

    let tight = folder.run("gen p --out few --max-bytes 60B --mutants 0 --json --quick").exits(0).json();
    assert!(folder.tree("few").values().map(Vec::len).sum::<usize>() <= 60);
    assert!(tight["strength"]["missed_bounds"].as_array().unwrap().contains(&"n = 50".into()));
}

/// Audits one weak test, and leaves the offers in `out`.
fn audited(file: &str, source: &str) -> Folder {
    let folder = problem(file, source);
    folder.write("tests/1.in", "3\n1 9 20\n").write("tests/1.out", "29\n");
    let audit = folder.run("audit p --tests tests --json --out out --quick").exits(0).json()["audit"].clone();
    let survivors = changes(&audit["surviving_mutants"]);
    assert!(survivors.iter().any(|one| one.ends_with(">= 7`")), "{audit}");
    assert_eq!(survivors.iter().any(|one| one.contains("(int)(total")), !file.ends_with(".py"), "{audit}");
    assert!(!survivors.iter().any(|one| one.contains("is dropped")), "{audit}");
    assert!(audit["missing_situations"].as_array().unwrap().iter().any(|one| one["name"] == "n = 50"));
    folder
}

#[test]
#[ignore = "starts Python anew for each surviving mutant, in three audits"]
fn an_audit_offers_tests_that_close_its_gaps() {
    if have(&["python3"]) {
        let folder = audited("correct.py", PYTHON);
        // On a busy machine, a quick audit may run out of time before it has found every gap.
        let strict = folder.run("audit p --tests tests --strict --out strict");
        strict.exits(1).says("Surviving mutants").says("correct.py:4");
        std::fs::rename(folder.join("strict/offered"), folder.join("tests/offered")).unwrap();
        folder.run("audit p --tests tests --strict --quick").exits(0).says("Reached 4 of 4");
    }
}

#[test]
fn an_audit_finds_the_mutants_that_survive_in_cpp_and_its_offers_reject_them() {
    if have(&["g++"]) {
        let folder = audited("correct.cpp", CPP);
        std::fs::rename(folder.join("out/offered"), folder.join("tests/offered")).unwrap();
        folder.run("audit p --tests tests --strict --quick").exits(0).says("Reached 4 of 4");
    }
}

#[test]
#[ignore = "starts a JVM for each surviving mutant"]
fn an_audit_finds_the_mutants_that_survive_in_java() {
    if have(&["javac"]) {
        audited("correct.java", JAVA);
    }
}

#[test]
fn a_wrong_solution_that_survives_is_a_warning_and_fails_a_strict_run() {
    if !have(&["python3"]) {
        return;
    }
    let folder = Folder::new();
    folder.write("p/1.in", "5\n").write("p/correct.py", "print(input())");
    folder.write("p/rejected_rare.py", "x = input(); print(x if x != '77' else 0)");
    let outcome = folder.run("gen p --out a --quick").exits(0).says("Rejects 0 of 1 wrong solution");
    assert!(outcome.stderr.contains("WARNING: rejected_rare.py passes every test"), "{}", outcome.stderr);
    folder.run("gen p --out b --strict --quick").exits(1);
    assert_eq!(folder.tree("a"), folder.tree("b"));

    folder.write("corpus/p/found.in", "77\r\n").write("corpus/p/again.in", "5\n");
    folder.run("gen p --out c --strict --corpus corpus --save-plan c.toml --quick").exits(0).says("Wrote 2 tests");
    assert_eq!(folder.read("c/002-corpus.in"), "77\n");
    folder.run("gen p --out c --plan c.toml --check --quick").exits(0);

    folder.write("p/input.spec", "x\n1 <= x <= 99\n");
    folder
        .run("gen p --out d --strict --max-tests 2 --mutants 0 --quick")
        .exits(0)
        .says("Rejects 1 of 1 wrong solution");
}

/// Spends so many seconds on the input 9.
fn slow(seconds: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <time.h>\nint main() {{ int x = 0; scanf(\"%d\", &x);\n\
         while (x == 9 && clock() < {seconds} * CLOCKS_PER_SEC) {{}} printf(\"%d\\n\", x); }}"
    )
}

/// A problem with a solution for each verdict.
fn filed() -> Folder {
    let folder = Folder::new();
    let metadata = "timeLimitMs: 400\nauthor: 'A: \"B\"'\nsource: Cup\nlicense: CC-BY\nsolutions:\n  Slow.c: Too_Slow\n  \
                    brute.c: brute force\n  good.c: right\n";
    folder.write("p/input.spec", "x\n1 <= x <= 9\n").write("p/metadata.yaml", metadata);
    folder.write("p/good.c", slow("0")).write("p/slow.c", slow("5")).write("p/brute.c", slow("4"));
    folder.write("p/rejected_a.py", "print(1)").write("p/rejected_b.py", "x = int(input()); print(x + 0 // (x - 3))");
    folder
}

#[test]
fn each_solution_is_filed_under_its_measured_verdict_with_the_credits() {
    if !have(&["python3", "gcc"]) {
        return;
    }
    let folder = filed();
    folder.write("p/metadata.yaml", folder.read("p/metadata.yaml").replace("400", "200"));
    folder
        .run("gen p --format kattis --out k --mutants 0 --strict --quick")
        .exits(0)
        .says("the time limit should be from");
    let files = folder.tree("k/submissions").into_keys().map(|path| path.display().to_string()).collect::<Vec<_>>();
    let wanted = "accepted/good.c run_time_error/rejected_b.py time_limit_exceeded/brute.c time_limit_exceeded/slow.c \
                  wrong_answer/rejected_a.py";
    assert_eq!(files.join(" "), wanted);
    assert!(folder.read("k/problem.yaml").contains("license: cc by\nauthor: \"A: \\\"B\\\"\"\nsource: \"Cup\"\n"));

    folder
        .write("p/metadata.yaml", "solutions:\n  good.c: rigth\n")
        .run("gen p --out m --quick")
        .exits(2)
        .says("line 2")
        .says("`right`");
}

#[test]
#[ignore = "runs a right solution near the time limit, many times over"]
fn no_time_limit_is_safe_when_a_right_solution_is_near_a_slow_one() {
    if have(&["python3", "gcc"]) {
        let folder = filed();
        folder.write("p/good.c", slow("0.3")).write("p/slow.c", slow("0.7"));
        folder.run("gen p --out l --mutants 0 --quick").exits(0).says("no time limit is safe");
        folder.run("gen p --format kattis --out k --mutants 0 --quick").exits(2).says("passes, but gets TLE");
    }
}

#[test]
#[ignore = "starts Python anew for each mutant"]
fn a_mutant_that_only_a_fixed_test_rejects_counts_as_rejected() {
    if !have(&["python3"]) {
        return;
    }
    let folder = Folder::new();
    folder.write("p/generator.py", "print(5)").write("p/special.in", "77\n");
    folder.write("p/correct.py", "x = int(input())\nif x == 77:\n    x += x\nprint(x)\n");
    let written = folder.run("gen p --out a --json --quick").exits(0).json();
    assert!(written["strength"]["mutants"].as_u64() > Some(2));
    assert!(
        !changes(&written["strength"]["perhaps_equivalent"]).iter().any(|one| one.contains("dropped")),
        "{written}"
    );
}
