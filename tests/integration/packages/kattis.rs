//! What a Kattis package says is what its solutions are judged by.

use std::fs;

use super::{SUM, SUM_OF_BYTES, add_test, sums, sums_in_c};
use crate::common::{Folder, UNHURRIED, have};

const BUSY: &str = "import time\nwhile time.process_time() < 20: pass";

#[test]
fn each_submission_is_held_to_its_folder() {
    assert_submissions_are_held_to_their_folders(0);
}

#[test]
#[ignore = "drafts a spec from the validator, and starts PyPy for each candidate test"]
fn each_submission_is_held_to_its_folder_while_mutants_run() {
    assert_submissions_are_held_to_their_folders(4);
}

fn assert_submissions_are_held_to_their_folders(mutants: u32) {
    if !have(&["python3"]) {
        return;
    }
    let folder = sums();
    folder.write("p/submissions/wrong_answer/bytes.py", SUM_OF_BYTES).write("p/submissions/run_time_error/a.py", "1/0");
    folder.write("p/submissions/accepted/.gitkeep", "").write("p/submissions/accepted/Sum.hs", "main = pure ()");
    let outcome =
        folder.run(&format!("audit p --mutants {mutants} --json --quick")).exits(0).says("Sum.hs is left out");
    assert_eq!(outcome.verdicts(), ["accepted/sum.py AC", "run_time_error/a.py RE", "wrong_answer/bytes.py WA"]);

    folder.write("p/submissions/wrong_answer/bytes.py", SUM).write("p/submissions/run_time_error/a.py", SUM_OF_BYTES);
    let audit = &folder.run("audit p --mutants 0 --cases 5 --json --junit j.xml").exits(1).json()["audit"];
    assert_eq!(audit["misfiled"][0]["message"], "gets WA on secret/2");
    assert_eq!(audit["survivors"][0]["solution"], "wrong_answer/bytes.py");
    assert_eq!(folder.read("j.xml").matches("<failure").count(), 2);
}

#[test]
fn limits_apply_with_no_allowance_and_a_missing_one_is_derived() {
    if !have(&["python3", "pypy3"]) {
        return;
    }
    let folder = sums();
    let result = &folder.run("judge p right.py --json").exits(0).json()["results"][0];
    assert_eq!(result["limits"], serde_json::json!({ "cpu_seconds": 2.0, "memory_bytes": 1 << 30 }));
    assert_eq!(result["origin"]["language"], "pypy");

    fs::remove_file(folder.join("p/.timelimit")).unwrap();
    folder.write("p/problem.yaml", "limits:\n  time_multiplier: 1\n  time_resolution: 1.5\n  memory: 300\n");
    folder.write("p/submissions/time_limit_exceeded/busy.py", BUSY);
    let outcome = folder.run("audit p --mutants 0 --json").exits(0).says("the time limit is 1.5 s");
    assert_eq!(outcome.verdicts(), ["accepted/sum.py AC", "time_limit_exceeded/busy.py TLE"]);
    let result = &folder.run("judge p right.py --json").exits(0).json()["results"][0];
    assert_eq!(result["limits"], serde_json::json!({ "cpu_seconds": 1.5, "memory_bytes": 300 << 20 }));

    fs::remove_dir_all(folder.join("p/submissions")).unwrap();
    folder.run("judge p right.py").exits(2).says("give --time-limit");
    folder.run("judge p right.py --time-limit 3s").exits(0);
}

#[cfg(unix)]
#[test]
fn a_linked_test_is_validated_in_each_of_its_groups() {
    if !have(&["python3"]) {
        return;
    }
    let folder = sums();
    folder.write("p/data/secret/small/testdata.yaml", "input_validator_flags: max=10\n");
    for ending in ["in", "ans"] {
        std::os::unix::fs::symlink(format!("../2.{ending}"), folder.join(&format!("p/data/secret/small/2.{ending}")))
            .unwrap();
    }
    let invalid = &folder.run("audit p --mutants 0 --json").exits(1).json()["audit"]["invalid_inputs"];
    assert_eq!((invalid.as_array().unwrap().len(), &invalid[0]["path"]), (1, &"p/data/secret/small/2.in".into()));
    folder
        .run("validate ./p p/data")
        .exits(1)
        .says("small/2.in: the validator says: AssertionError: too large")
        .says("3 of 4");
    let tests = &folder.run("judge p wrong.py --json").exits(1).json()["results"][0]["tests"];
    assert_eq!((&tests[3]["name"], &tests[3]["verdict"]), (&"secret/small/2".into(), &"WA".into()));
}

#[test]
fn the_default_validator_follows_its_flags() {
    if !have(&["cat"]) {
        return;
    }
    let rows = [
        ("", "Yes 1", " yES\n1", "AC"),
        ("", "1.0", "1.00", "WA"),
        ("case_sensitive", "Yes", "yes", "WA"),
        ("space_change_sensitive", "a b", "A b", "AC"),
        ("space_change_sensitive", "a b", "a b\n", "WA"),
        ("space_change_sensitive", "a b\n", "a\tb\n", "WA"),
        ("float_tolerance 0.01", "1000", "1009", "AC"),
        ("float_tolerance 0.01", "0", "1e-3", "AC"),
        ("float_absolute_tolerance 0.01", "1000", "1001", "WA"),
        ("float_relative_tolerance 0.01", "0", "0.001", "WA"),
        ("float_tolerance 0.01", "0.5 no", "nan NO", "WA"),
    ];
    let folder = Folder::new();
    folder.write("p/problem.yaml", "").write("p/.timelimit", "5");
    for (number, (flags, answer, output, _)) in (10..).zip(rows) {
        folder.write(&format!("p/data/secret/{number}/testdata.yaml"), format!("output_validator_flags: '{flags}'"));
        folder
            .write(&format!("p/data/secret/{number}/a.in"), output)
            .write(&format!("p/data/secret/{number}/a.ans"), answer);
    }
    let report = folder.run("judge p --cmd cat --json").exits(1).json();
    let found: Vec<_> = report["results"][0]["tests"].as_array().unwrap().iter().map(|test| &test["verdict"]).collect();
    assert_eq!(found, rows.map(|(.., verdict)| verdict));
}

/// Accepts an output that is off by at most its last argument.
const NEAR: &str = r#"
import sys
answer, words = int(open(sys.argv[2]).read()), sys.stdin.read().split()
if len(words) != 1 or abs(int(words[0]) - answer) > int((sys.argv[4:] or [0])[-1]):
    open(sys.argv[3] + "judgemessage.txt", "w").write("too far off")
    sys.exit(43)
sys.exit(42)
"#;

#[test]
fn an_output_validator_gets_its_arguments_and_is_quoted() {
    if !have(&["python3"]) {
        return;
    }
    let folder = sums();
    folder.write("p/problem.yaml", "validation: custom\n").write("p/output_validators/near/near.py", NEAR);
    folder.run("judge p wrong.py").exits(1).says("The checker says: too far off");
    folder.write("p/data/secret/testdata.yaml", "output_validator_flags: 256\n").run("judge p wrong.py").exits(0);
    folder.write("p/output_validators/near/near.py", "pass").run("judge p right.py").exits(2).says("exits with 42");
}

#[test]
fn flags_take_programs_in_that_convention() {
    if !have(&["python3"]) {
        return;
    }
    let folder = sums();
    // It ends with 0 on an input that it does not like.
    let silent =
        "import sys\nw = open(0).read().split()\nif w and w[0] == str(len(w) - 1) and int(w[0]) > 1: sys.exit(42)";
    folder.write("near.py", NEAR).write("silent.py", silent).write("big.in", "4\n1 2 900 4\n");
    let command = "shrink --reference right.py --validator silent.py --checker near.py big.in wrong.py --out out";
    folder.run(&format!("{command} {UNHURRIED}")).exits(1).says("too far off");
    assert_eq!(folder.read("out/right-py/wrong-1/repro.in"), "2\n0 256\n");
}

#[test]
#[ignore = "starts the checktestdata interpreter for each edit"]
fn a_large_test_shrinks_under_a_checktestdata_script_and_replays() {
    if !have(&["python3", "pyctd"]) {
        return;
    }
    let folder = sums();
    fs::remove_file(folder.join("p/input_validators/validate.py")).unwrap();
    folder.write("p/input_validators/a.ctd", "INT(1, 9999, n) NEWLINE REP(n, SPACE) INT(1, 1000) END NEWLINE");
    add_test(&folder, "secret/3", &Vec::from_iter((0..2_000).map(|index| 1 + index * 7 % 1_000)));
    folder.run(&format!("shrink p p/data/secret/3.in wrong.py --lang python {UNHURRIED} --out out")).exits(1);
    assert_eq!(folder.read("out/p/wrong-1/repro.in"), "1\n256\n");
    folder.run("replay out").exits(1);
    folder.write("large.in", "1\n1001\n").run("validate p large.in").exits(1).says("1001 outside of range");
    fs::rename(folder.join("p"), folder.join("moved")).unwrap();
    let result = &folder.run("replay out right.py --json").exits(0).json()["results"][0];
    assert_eq!(result["limits"]["cpu_seconds"], 2.0);
    let without_tool = folder.command("validate moved moved/data").env("PATH", "").output().unwrap();
    assert!(String::from_utf8_lossy(&without_tool.stdout).contains("pipx install checktestdata"));
}

#[test]
fn a_checktestdata_script_validates() {
    if have(&["pyctd"]) {
        let folder = sums();
        fs::remove_file(folder.join("p/input_validators/validate.py")).unwrap();
        folder.write("p/input_validators/a.ctd", "INT(1, 9, n) NEWLINE REP(n, SPACE) INT(1, 1000) END NEWLINE");
        folder.write("large.in", "1\n1001\n");
        folder.run("validate p p/data/secret/2.in large.in").exits(1).says("1001 outside of range").says("1 of 2");
    }
}

#[test]
fn the_2025_version_has_constants_and_rules_for_groups() {
    if !have(&["python3"]) {
        return;
    }
    let folder = sums();
    folder.write("p/problem.yaml", "problem_format_version: 2025-09\nname: {en: Sums}\nconstants: {most: 299}\n");
    folder.write("p/data/secret/test_group.yaml", "input_validator_args: {validate: ['max={{most}}']}\n");
    folder.write("p/data/secret/2.yaml", "input_validator_args: [max=300]\n");
    folder.write(
        "p/submissions/rejected/capped.py",
        "input(); print(sum(min(int(w), {{most}}) for w in input().split()))",
    );
    let rules = |verdict| {
        format!("rejected/{{capped,other}}.*:\n  sample: {{permitted: [AC]}}\n  secret/*2: {{required: [{verdict}]}}\n")
    };
    folder
        .write("p/submissions/submissions.yaml", rules("WA"))
        .run("audit p --mutants 0")
        .exits(0)
        .says("Judged as filed: 2 of 2");
    folder
        .write("p/submissions/submissions.yaml", rules("TLE"))
        .run("audit p --mutants 0")
        .exits(1)
        .says("gets no TLE");
    folder
        .write("p/data/secret/2.yaml", "hint: none\n")
        .run("validate p p/data/secret/2.in")
        .exits(1)
        .says("too large");
}

#[test]
fn included_files_join_each_solution() {
    if have(&["python3", "gcc"]) {
        let folder = sums();
        folder
            .write("p/include/python3/main.py", "from sum import add\ninput(); print(add(map(int, input().split())))");
        folder.write("p/submissions/accepted/sum.py", "add = sum").run("audit p --mutants 0").exits(0);
        let driver = "#include <stdio.h>\nint add(int, int);\n\
            int main() { int n, x, s = 0; scanf(\"%d\", &n); while (n--) { scanf(\"%d\", &x); s = add(s, x); } printf(\"%d\", s); }";
        folder.write("p/include/c/driver.c", driver).write("bytes.c", "int add(int a, int b) { return a + b % 256; }");
        folder.run("judge p bytes.c").exits(1).says("passes 2 of 3");
    }
}

#[test]
fn included_files_that_no_submission_would_get_are_refused() {
    for (path, shown) in [("pyhton3/main.py", "include/pyhton3"), ("main.py", "include/main.py")] {
        let folder = sums();
        folder.write("p/include/zig/main.zig", "").write(&format!("p/include/{path}"), "");
        folder.run("judge p right.py").exits(2).says(shown).says("would be added to no submission");
    }
}

#[test]
fn a_package_whose_tests_are_partly_generated_is_not_judged() {
    if have(&["gcc"]) {
        let folder = super::sums_in_c();
        let list = |count: u32| format!("data: {{secret: {{data: [{{a: {{generate: gen, count: {count}}}}}]}}}}");
        folder.write("p/generators/generators.yaml", list(2)).run("judge p p/submissions/accepted/sum.c").exits(0);
        folder.write("p/generators/generators.yaml", list(3));
        for command in ["judge p p/submissions/accepted/sum.c", "audit p --mutants 0"] {
            folder.run(command).exits(2).says("generators.yaml lists 3 secret tests, but data/ has 2");
        }
        folder.write("p/generators/generators.yaml", "data: [");
        folder.run("judge p p/submissions/accepted/sum.c").exits(2).says("generators.yaml: line");
        folder.run("judge p p/submissions/accepted/sum.c --tests p/data/secret").exits(0);
    }
}

const LATER: &str = "problem_format_version: 2025-09\n";

#[test]
fn a_time_out_hides_no_later_verdict() {
    if have(&["python3"]) {
        let folder = sums();
        (3..7).for_each(|number| add_test(&folder, &format!("secret/{number}"), &[number]));
        folder.write("p/problem.yaml", LATER).write("p/.timelimit", "0.3");
        folder.write(
            "p/submissions/time_limit_exceeded/a.py",
            "input()\nwhile input() != '6':\n for _ in range(10**10): pass",
        );
        folder.run("audit p --mutants 0").exits(1).says("gets WA on secret/6");
    }
}

#[test]
#[ignore = "its solutions must spend seconds to raise the limit"]
fn a_derived_limit_follows_the_package_alone() {
    if !have(&["python3"]) {
        return;
    }
    let folder = sums();
    let limit =
        || folder.run("judge p right.py --json").exits(0).json()["results"][0]["limits"]["cpu_seconds"].as_f64();
    let busy_on = |count: u32, seconds: f64| {
        format!("import time\nn = int(input())\nwhile n == {count} and time.process_time() < {seconds}: pass\n")
    };
    fs::remove_file(folder.join("p/.timelimit")).unwrap();
    folder.write("p/problem.yaml", LATER).write("few/1.in", "1\n7\n").write("few/1.out", "7\n");
    folder.write("p/submissions/accepted/sum.py", busy_on(2, 0.6) + "print(sum(map(int, input().split())))");
    folder.run("audit p --mutants 0 --tests few");
    assert!(limit() >= Some(2.0));
    folder.write("p/submissions/wrong_answer/slow.py", busy_on(1, 2.1));
    assert!(limit() >= Some(5.0));
    folder.run("judge p right.py --lang python").exits(0).says("meant for the judge's PyPy");
}

#[test]
fn each_version_orders_tests_as_its_judges_do() {
    for (version, first) in [("", "secret/1-b"), (LATER, "secret/1")] {
        let folder = sums();
        add_test(&folder, "secret/1-b", &[8]);
        let report = folder.write("p/problem.yaml", version).run("judge p --cmd true --json").exits(1).json();
        assert_eq!(report["results"][0]["tests"][1]["name"], first);
    }
}

#[test]
fn a_group_is_searched_without_the_generator() {
    if have(&["python3"]) {
        let folder = sums();
        folder.write("g.py", "print(1)\nprint(1)");
        folder.run("stress p right.py --generator g.py --family secret").exits(0).says("no generator runs");
    }
}

#[test]
fn a_package_with_only_a_sample_is_stressed_within_its_widest_group() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let folder = sums_in_c();
    fs::remove_dir_all(folder.join("p/data/secret")).unwrap();
    fs::remove_file(folder.join("p/.timelimit")).unwrap();
    for (group, most) in [("sample", 5), ("secret/g1", 10), ("secret/g2", 300)] {
        folder.write(&format!("p/data/{group}/testdata.yaml"), format!("input_validator_flags: max={most}\n"));
    }
    let outcome = folder.run(&format!("stress p wrong.py --lang python --seed 1 --cases 200 {UNHURRIED} --out out"));
    outcome.exits(1).says("no secret test to derive one from");
    assert_eq!(folder.read("out/p/wrong-1/repro.in"), "1\n256\n");
}

#[test]
fn new_inputs_take_the_validator_flags_of_a_secret_folder_with_no_tests() {
    if have(&["gcc", "python3"]) {
        let folder = sums_in_c();
        std::fs::remove_dir_all(folder.join("p/data/secret")).unwrap();
        folder.write("p/data/sample/testdata.yaml", "input_validator_flags: max=2");
        folder.write("p/data/secret/testdata.yaml", "input_validator_flags: max=1000");
        folder.write("p/input.spec", "n\na[n]\n1 <= n <= 3\n1 <= a <= 1000\n");
        // It fails only on a value above 255, which the sample's flags would refuse.
        let command = "stress p wrong.py --lang python --seed 1 --cases 60 --time-limit 5s --shrink-budget 0";
        folder.run(command).exits(1).says("prints a wrong answer");
    }
}
