//! Problems that are described by an input spec.

use super::{ARRAY, READ, STRICT, repro};
use crate::common::{Folder, SUM_IN_C, have, in_c};

/// The sum of an array.
fn sums() -> Folder {
    let folder = Folder::new();
    folder.write("p/input.spec", ARRAY).write("p/correct.c", in_c(SUM_IN_C));
    folder.write("right.py", format!("{READ}print(sum(a[::-1]))"));
    folder.write("overflow.py", format!("{READ}print(sum(a) % 2**31)"));
    folder
}

/// As `sums`, with this reference in Python.
fn sums_by(reference: &str) -> Folder {
    let folder = sums();
    std::fs::remove_file(folder.join("p/correct.c")).unwrap();
    folder.write("p/correct.py", format!("{READ}{reference}"));
    folder
}

#[test]
fn a_spec_and_a_reference_give_a_small_named_repro_that_replays() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let folder = sums();
    let command = "stress --spec p/input.spec --reference p/correct.c overflow.py --seed 1 --cases 500";
    let outcome = folder.run(&format!("{command} --json --out out")).exits(1);
    assert!(repro(&folder, &outcome).starts_with("3\n"));
    let failure = &outcome.json()["results"][0]["failures"][0];
    assert_eq!(failure["sketch"]["names"], serde_json::json!(["n", "a"]));
    let replay = format!("replay '{}' overflow.py", failure["case_id"].as_str().unwrap());
    folder.run("replay out").exits(1);
    folder
        .write("p/input.spec", format!("# The same.\r\n{}", ARRAY.replace("2*10^5", "200,000")))
        .run(&replay)
        .exits(1);
    folder.write("p/input.spec", ARRAY.replace("10^9", "10^8")).run(&replay).exits(2).says("has changed");
}

#[test]
fn the_largest_size_comes_soon_and_a_pass_says_so() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let folder = sums();
    folder.write("short.py", format!("{READ}print(sum(a[:199999]))"));
    folder
        .run("stress p right.py --seed 1 --cases 100")
        .exits(0)
        .says("compared 100 answers")
        .says("n up to 200,000, a up to 1,000,000,000");
    folder.run("stress p short.py --seed 1 --cases 100 --shrink-budget 0").exits(1);
    folder.run("stress p short.py --seed 1 --cases 60 --max-size 7").exits(0).says("n up to 7,");
}

#[test]
#[ignore = "waits for the reference to run out of time at each size"]
fn a_brute_force_that_is_too_slow_is_asked_only_what_it_can_answer() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let folder = sums_by("while n > 30: pass\nprint(sum(a))");
    folder.run("stress p right.py --seed 1 --cases 150").exits(0).says("n up to 2").says("is too slow");
    folder.run("stress p right.py --seed 1 --cases 3 --family largest").exits(2).says("no answer could be checked");
}

#[test]
fn a_brute_force_that_crashes_is_asked_only_what_it_can_answer() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let folder = sums_by("assert n < 30\nprint(sum(a))");
    folder.run("stress p right.py --seed 1 --cases 150").exits(0).says("AssertionError");
    folder.write("p/correct.py", "print(1 / 0)").run("stress p right.py --seed 1").exits(2).says("ZeroDivisionError");
    folder.write("p/correct.py", "").run("stress p right.py --seed 1").exits(2).says("prints nothing");
}

#[test]
#[ignore = "runs a Python reference on 120 cases, and again to confirm them"]
fn gen_says_that_a_brute_force_which_crashes_misses_the_bounds() {
    if have(&["python3"]) {
        let folder = sums_by("assert n < 30\nprint(sum(a))");
        folder.run("gen p --cases 120 --seed 1 --out data").exits(0).says("do not reach the bounds");
    }
}

#[test]
fn a_validator_and_a_generator_stand_beside_the_spec() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let folder = sums();
    folder.write("p/validator.py", format!("{READ}assert sum(a) % 2 == 0"));
    folder.write("p/generator.py", "import sys; print(2); print(sys.argv[1], sys.argv[1])");
    folder.write("even.py", format!("{READ}print(sum(a) // 2 * 2)"));
    let outcome = folder.run("stress p even.py --seed 1 --cases 80 --json").exits(0);
    assert_eq!(outcome.json()["results"][0]["coverage"]["families"]["generator"], 40);
    folder.write("odd.in", "1\n3\n").write("zero.in", "1\n0\n");
    folder
        .run("validate p odd.in zero.in")
        .exits(1)
        .says("AssertionError")
        .says("breaks `1 <= a <= 10^9`")
        .says("0 of 2");
    folder.run("validate --spec p/input.spec odd.in").exits(1).says("using validator p/validator.py");
    folder.write("p/generator.py", "import sys; print(3); print(sys.argv[1])");
    folder.run("stress p even.py --seed 1 --cases 80").exits(2).says("prints an invalid input").says("expected `a`");
}

#[test]
fn an_exhaustive_run_tries_every_small_input_and_its_ids_replay() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let folder = sums();
    assert_eq!(
        folder.run("stress p right.py --exhaustive 3 --json").exits(0).json()["results"][0]["cases"],
        4 + 16 + 64
    );
    let outcome = folder.run("stress p overflow.py --exhaustive 3 --shrink-budget 0 --json").exits(1).json();
    folder
        .run(&format!("replay '{}' overflow.py", outcome["results"][0]["failures"][0]["case_id"].as_str().unwrap()))
        .exits(1);
}

#[test]
fn a_rule_that_reaches_across_tests_must_say_so() {
    let folder = Folder::new();
    folder.write("input.spec", "t\nt times:\n  n\n  a[n]\n1 <= t, n, a <= 9\ndistinct(a)").write("a.in", "1\n1\n1\n");
    folder
        .run("validate --spec input.spec a.in")
        .exits(2)
        .says("line 6, column 1: this rule covers all tests together");
    folder
        .write("input.spec", folder.read("input.spec") + "  # all tests")
        .run("validate --spec input.spec a.in")
        .exits(0);
}

#[test]
fn a_guess_convicts_nobody() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let folder = sums();
    folder.write("a.in", "3\n1000000000 1000000000 1000000000\n").write("b.in", "1\n5\n");
    let draft = folder.run("spec a.in b.in").exits(0).stdout;
    folder.write("p/input.spec", &draft);
    folder.run("stress p overflow.py").exits(2).says("only a guess");
    assert!(!folder.run("shrink p a.in overflow.py").exits(2).says("only a guess").stdout.contains("WA"));
    folder
        .write("p/input.spec", draft.replace("# guess", ""))
        .run("stress p overflow.py --seed 1 --shrink-budget 0")
        .exits(1);
}

#[test]
fn a_validator_and_a_sample_are_enough() {
    assert_a_validator_and_a_sample_are_enough(false);
}

#[test]
#[ignore = "a replay drafts the spec again, under a Python validator"]
fn a_failure_of_a_drafted_spec_replays() {
    assert_a_validator_and_a_sample_are_enough(true);
}

fn assert_a_validator_and_a_sample_are_enough(is_replayed: bool) {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let folder = sums();
    folder.write("p/validator.py", format!("{STRICT}[n] = ints(1, 2, 500); ints(n, -5, 10**9); end()"));
    folder.write("p/sample.in", "3\n1 2 3\n").write("p/input.spec", "").run("spec p").exits(0);
    std::fs::remove_file(folder.join("p/input.spec")).unwrap();
    assert_eq!(folder.run("spec p").exits(0).stdout, "n\na[n]\n\n2 <= n <= 500\n-5 <= a <= 10^9\n");
    let outcome = folder
        .run("stress p overflow.py --seed 1 --cases 300 --shrink-budget 0 --json")
        .exits(1)
        .says("drafted spec")
        .json();
    if is_replayed {
        let id = outcome["results"][0]["failures"][0]["case_id"].as_str().unwrap();
        folder.run(&format!("replay '{id}' overflow.py")).exits(1);
    }
    folder.write("p/validator.py", "").run("stress p overflow.py").exits(2).says("accepts nonsense");
}

#[test]
fn what_a_lax_validator_lets_through_is_passed_over_or_doubted() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let folder = Folder::new();
    let divides = |rest: &str| format!("a, b = map(int, input().split())\n{rest}");
    folder.write("p/validator.py", format!("{STRICT}ints(2, 1, 100); end()")).write("p/sample.in", "6 3\n");
    folder.write("exact.py", divides("print(round(a / b))"));
    folder.write("p/correct.c", in_c(r#"int a = next(), b = next(); if (a % b == 0) printf("%d\n", a / b);"#));
    let command = "stress p exact.py --seed 1 --cases 60 --shrink-budget 0";
    folder.run(command).exits(0);
    folder.write("p/correct.c", in_c(r#"int a = next(), b = next(); printf("%d\n", a / b);"#));
    folder.run(command).exits(1).says("Only the validator vouches");
    folder.write("p/correct2.py", divides("assert a % b == 0; print(a // b)"));
    folder
        .run(command)
        .exits(0)
        .says("inputs with no agreed answer were passed over")
        .says("correct2.py is filed as right, but crashes");
}

#[test]
fn a_tree_is_drawn_in_the_page() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let folder = Folder::new();
    folder.write("p/input.spec", "n\nn-1 times:\n  u v w\ntree(u, v)\n1 <= u, v <= n <= 1000\nw matches [<]b>");
    folder.write("p/correct.py", "print(input())").write("wrong.py", "print(min(int(input()), 3))");
    folder.run("stress p wrong.py --seed 1 --out out").exits(1).says("u v w");
    let page = folder.read("out/report.html");
    assert_eq!(page.matches("<circle r=\"14\"/>").count(), 4);
    assert!(!page.contains("<b><"), "{page}");
}

#[test]
fn an_export_carries_the_spec_as_its_validator() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let folder = sums();
    folder.write("p/input.spec", ARRAY.replace("2*10^5", "50"));
    folder.run("gen p --cases 12 --seed 1 --format kattis --out sums").exits(0);
    folder.run("audit sums --mutants 0").exits(0);
    folder
        .write("long.in", format!("51\n{}1\n", "1 ".repeat(50)))
        .run("validate sums long.in")
        .exits(1)
        .says("1 <= n <= 50");
}

#[test]
fn a_reference_passes_inputs_over_and_a_crash_of_its_hints_at_that() {
    if !have(&["python3"]) {
        return;
    }
    let (folder, command) = (Folder::new(), "stress mine.py --seed 1 --cases 12");
    folder.write("input.spec", "n\n1 <= n <= 9\n").write("mine.py", "n = int(input()); assert n % 2; print(n)");
    folder.write("brute.py", "n = int(input()); print(n) if n % 2 else exit(77)");
    folder.run(command).exits(0).says("brute.py passed over");
    folder.write("brute.py", "n = int(input()); print(n // (n % 2))");
    folder.run(command).exits(2).says("exit with 77");
}

#[test]
fn a_few_inputs_are_shown_with_no_reference() {
    let folder = Folder::new();
    folder.write("input.spec", ARRAY).run("show").exits(0).says("--- input 5");
    let shown = || folder.run("show . --seed 3 --cases 1 --max-size 40 --json").exits(0).json();
    assert!(shown()["inputs"][0].as_str().unwrap().starts_with("40\n") && shown() == shown());
    folder.run("show missing.spec").exits(2).says("missing.spec");
    folder.write("input.spec", "#".repeat(70_000)).run("show").exits(2).says("limit of 64 KiB");
}
