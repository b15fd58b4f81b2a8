//! Our own exports open again, and give the verdicts of the problem that they came from.

use serde_json::Value;

use super::{add_test, sums_in_c};
use crate::common::{Folder, have, in_c};

/// The verdict of each program on each test.
fn verdicts(folder: &Folder, problem: &str, programs: &str) -> Vec<Vec<Value>> {
    let report =
        folder.run(&format!("judge {problem} {programs} --keep-going --shrink-budget 0 --json")).exits(1).json();
    let of = |result: &Value| result["tests"].as_array().unwrap().iter().map(|test| test["verdict"].clone()).collect();
    report["results"].as_array().unwrap().iter().map(of).collect()
}

fn assert_round_trips(folder: &Folder, problem: &str, programs: &str, exports: &[(&str, &str)]) {
    let expected = verdicts(folder, problem, programs);
    // A built-in problem's tests come from its plan, so there is no choice to speed up.
    let effort = if folder.join(problem).exists() { "--mutants 0 --quick" } else { "" };
    for (format, out) in exports {
        folder.run(&format!("gen {problem} --format {format} --out {out} {effort}")).exits(0);
        assert_eq!(verdicts(folder, out, programs), expected, "{problem} as {format}");
        folder.run(&format!("audit {out} --mutants 0 --quick")).exits(0);
    }
}

#[test]
fn a_folder_with_a_tolerance_comes_back() {
    assert_a_tolerance_comes_back(("icpc", "i.zip"));
}

#[test]
#[ignore = "repeats the round trip in a second format"]
fn a_folder_with_a_tolerance_comes_back_from_kattis() {
    assert_a_tolerance_comes_back(("kattis", "k"));
}

fn assert_a_tolerance_comes_back(export: (&str, &str)) {
    if have(&["gcc", "python3"]) {
        let folder = Folder::new();
        folder.write("p/generator.c", in_c(r#"printf("%d\n", atoi(words[1]) % 3 + 2);"#)).write("p/sample.in", "1\n");
        folder
            .write("p/validator.py", "assert 1 <= int(input()) <= 4")
            .write("p/correct.c", in_c(r#"printf("%.9f\n", 1.0 / next());"#));
        folder
            .write("p/metadata.yaml", "floatTolerance: 0.01\n")
            .write("rough.py", "print(round(1 / int(input()), 1))");
        assert_round_trips(&folder, "p", "rough.py", &[export]);
    }
}

#[test]
fn a_package_keeps_its_validator_flags() {
    if have(&["gcc", "python3"]) {
        let folder = sums_in_c();
        add_test(&folder, "secret/3", &[1000]);
        folder.write("p/problem.yaml", "validator_flags: float_absolute_tolerance 0.5\n");
        folder.write("more.py", "input(); print(sum(map(int, input().split())) * 1.001)");
        assert_round_trips(&folder, "p", "more.py", &[("kattis", "k"), ("icpc", "i")]);
        folder.run("gen p --format dmoj --out d").exits(2).says("validator flags");
    }
}

#[test]
#[ignore = "judges five programs on 100 tests, many times over"]
fn the_built_in_problems_come_back() {
    for problem in ["castle", "corridor"].into_iter().filter(|_| have(&["g++", "python3"])) {
        let sources =
            ["accepted", "wrong"].map(|kind| format!("'{}/gen/{problem}/{kind}'", env!("CARGO_MANIFEST_DIR")));
        let exports = [("kattis", "k.zip"), ("icpc", "i"), ("domjudge", "d.zip")];
        assert_round_trips(&Folder::new(), problem, &sources.join(" "), &exports);
    }
}
