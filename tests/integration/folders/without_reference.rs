//! Bugs that show without a reference: undefined behaviour, and state that is kept from one test to the next.

use super::repro;
use crate::common::{Folder, have, in_c};

const SMALL_ARRAY: &str = "n\na[n]\n1 <= n <= 50\n1 <= a <= 10^9\n";

#[test]
fn an_overflow_is_a_failure_with_its_line_and_replays_until_it_is_mended() {
    if have(&["gcc"]) {
        let folder = Folder::new();
        let program = |kind: &str| {
            in_c(&format!(
                "{kind} sum = 0;\nfor (int n = next(); n--;) sum += (int) next();\nprintf(\"%lld\", (long long) sum);"
            ))
        };
        folder.write("input.spec", SMALL_ARRAY).write("mine.c", program("int"));
        let outcome = folder.run("stress mine.c --seed 1 --cases 140 --out out --json").exits(1);
        assert!(repro(&folder, &outcome).starts_with("3\n"));
        outcome.says("has undefined behaviour at mine.c, line 7: signed integer overflow");
        folder.run("replay out").exits(1).says("signed integer overflow");
        folder.write("mine.c", program("long long")).run("replay out").exits(0);
    }
}

#[test]
fn an_overflow_that_leaves_the_answer_right_is_harmless_but_a_wild_index_is_not() {
    if have(&["gcc", "g++"]) {
        let folder = Folder::new();
        folder.write("input.spec", SMALL_ARRAY).write("brute.c", in_c(r#"printf("%lld", next());"#));
        folder.write(
            "hash.c",
            in_c(r#"int n = next(); volatile int hash = 7654321; hash = hash * hash; printf("%d", n);"#),
        );
        folder.run("stress hash.c --cases 4").exits(0);
        let wraps = "volatile long long h = 7; for (int i = 0; i < 99; i++)\nh = h * 131 + i;\n";
        let alone = Folder::new();
        alone.write("input.spec", SMALL_ARRAY).write("a.c", in_c(&format!("{wraps}puts(\"Yes\");")));
        alone.run("stress a.c --cases 4").exits(0);
        alone.write("a.c", in_c(&format!("{wraps}int a[1] = {{0}}; printf(\"%d\", a[next()] & 0);")));
        alone.run("stress a.c --cases 4 --shrink-budget 0").exits(1).says("an index out of bounds");
        folder.write(
            "index.cpp",
            "#include <bits/stdc++.h>\nint main() { int n; std::cin >> n; std::vector<int> a(n); a.reserve(99);\n\
             volatile int past = a[n];\nstd::cout << n; }",
        );
        folder
            .run("stress index.cpp --cases 4 --shrink-budget 0")
            .exits(1)
            .says("index.cpp, line 3: an index out of bounds");
        // A compile error is worded as without the precompiled header.
        folder.write("index.cpp", "#include <bits/stdc++.h>\nint main() { return x; }");
        assert!(!folder.run("stress index.cpp --cases 4").exits(1).says("index.cpp:2").stdout.contains(".gch"));
    }
}

#[test]
fn an_answer_that_depends_on_earlier_tests_is_a_failure() {
    if have(&["python3"]) {
        let folder = Folder::new();
        let program = |reset: &str| {
            format!(
                "best = 0\nfor case in range(int(input())):\n    {reset}\n    best = max(best, int(input()))\n    print(f'Case #{{case + 1}}:', best)"
            )
        };
        folder.write("input.spec", "t\nt times:\n    x\n1 <= t, x <= 100\n").write("mine.py", program("pass"));
        let command = "stress mine.py --seed 1 --cases 40";
        let outcome = folder.run(&format!("{command} --out out --json")).exits(1).says("when that test is alone");
        assert!(repro(&folder, &outcome).starts_with("2\n"));
        folder.run("replay out").exits(1);
        // A sample shows that the tests are meant to depend on each other.
        folder.write("sample.in", "2\n9\n5\n").write("sample.out", "Case #1: 9\nCase #2: 9\n").run(command).exits(0);
        folder.run_shell("rm sample.*").exits(0);
        folder.write("mine.py", program("best = 0")).run(command).exits(0);
    }
}
