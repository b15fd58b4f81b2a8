//! The tests that `gen` writes and `judge` runs are right, whole and under their own names.

use std::fs;

use super::{GENERATOR_IN_C, doubling_with_python};
use crate::common::{Folder, have, in_c, wait_until};

/// As `doubling`, with few inputs to give.
fn small() -> Folder {
    let folder = doubling_with_python(&["correct"]);
    folder.write("p/generator.c", GENERATOR_IN_C.replace("% 1000", "% 4"));
    fs::remove_file(folder.join("p/validator.c")).unwrap();
    folder
}

#[test]
fn a_reference_that_prints_nothing_is_refused_by_every_command() {
    if have(&["gcc", "python3"]) {
        let folder = small();
        fs::remove_file(folder.join("p/correct.py")).unwrap();
        folder.write("p/correct.c", in_c("")).write("empty.py", "pass").write("tests/1.in", "1\n");
        let commands = ["gen p --out a", "gen p --cases 3 --out a", "stress p empty.py", "judge p empty.py", "fuzz p"];
        for command in commands.into_iter().chain(["judge p empty.py --tests tests", "audit p"]) {
            folder.run(command).exits(2).says("the reference p/correct.c prints nothing");
        }
        assert!(!folder.join("a").exists());
        folder.write("p/1.in", "1\n").write("p/1.out", "").run("stress p empty.py --cases 2").exits(0);
    }
}

#[test]
fn a_reference_that_is_wrong_at_random_writes_nothing() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["correct"]);
        folder.write("p/correct.py", "import random\nprint(2 * int(input()) + (random.random() < 0.2))");
        for flags in ["", "--cases 100"] {
            folder.run(&format!("gen p --out tests {flags}")).exits(2).says("and then").says("The input is saved as");
            assert!(!folder.join("tests").exists());
        }
    }
}

#[test]
fn references_that_disagree_are_both_named() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["correct"]);
        folder.write("p/correct_z.py", "print(0)");
        folder
            .run("gen p --format kattis --out q --quick")
            .exits(2)
            .says("test 001-generator")
            .says("p/correct.py")
            .says("p/correct_z.py");
        assert!(!folder.join("q").exists());
    }
}

#[test]
fn the_setters_own_answer_is_kept_and_every_answer_ends_its_line() {
    if have(&["gcc", "python3"]) {
        let folder = small();
        folder.write("p/correct.py", "print(0, input(), end='')");
        folder.write("p/checker.py", "import sys\nn, out = (open(p).read() for p in sys.argv[1:3])\nsys.exit(sum(map(int, out.split())) != int(n))");
        folder.write("p/Sample_1.in", "9\n").write("p/sample_1.OUT", "4 5\r\n");
        folder.run("gen p --out tests --quick").exits(0);
        assert_eq!(folder.read("tests/001-sample_1.out"), "4 5\n");
        assert_eq!(folder.read("tests/002-generator.out"), format!("0 {}", folder.read("tests/002-generator.in")));
    }
}

#[test]
fn tests_keep_their_names_and_their_repeats() {
    if have(&["gcc", "python3"]) {
        let folder = small();
        folder.write("p/1.in", "5\n").write("p/2.in", "200\n").write("p/again.in", "5\n");
        let report = folder.run("judge p wrong.py --json").exits(1).says("This is test 2;").json();
        let names: Vec<_> =
            report["results"][0]["tests"].as_array().unwrap().iter().map(|test| &test["name"]).collect();
        assert_eq!(names[..4], ["1", "2", "again", "004-generator"]);
        folder.run("gen p --out tests --quick").exits(0).says("test again is left out, since it repeats 1");
        folder.run("stress p wrong.py --shrink-budget 0").exits(1).says("found on test 2");
    }
}

#[test]
fn names_are_read_in_any_letter_case() {
    if have(&["gcc", "python3"]) {
        let folder = small();
        folder.write("p/Metadata.YAML", "timeLimitMs: 1000\n");
        assert_eq!(folder.run("list p --json").exits(0).json()["problems"][0]["limits"]["cpu_seconds"], 1.0);
        folder
            .write("tests/a.in", "1\n")
            .write("tests/A.OUT", "3\n")
            .run("judge p right.py --tests tests")
            .exits(2)
            .says("A.OUT");
        folder
            .write("p/sample_1.in", "1\n")
            .write("p/sample_1.OUT", "3\n")
            .run("judge p right.py")
            .exits(2)
            .says("sample_1.OUT");
    }
}

#[test]
fn a_file_that_nearly_has_a_role_ends_the_run() {
    if have(&["gcc", "python3"]) {
        for stray in ["tests/4.ans", "tests/5.out"] {
            let folder = small();
            folder.write("tests/1.in", "1\n").write(stray, "4\n");
            folder.run("judge p right.py --tests tests").exits(2).says(stray).says("move it out of tests");
            folder.run("audit p --tests tests --quick").says("Unpaired files").says(stray);
        }
        for stray in ["p/metadata.yaml.txt", "p/checker.py.txt", "p/check_answer.py", "p/7.ans"] {
            let folder = small();
            folder.write(stray, "").write("1.in", "1\n");
            for command in ["stress p right.py --cases 1", "gen p --out a --quick", "solve p 1.in"] {
                folder.run(command).exits(2).says(&format!("{stray} would not be used"));
            }
        }
    }
}

#[test]
fn a_killed_gen_leaves_nothing_in_the_way() {
    let folder = Folder::new();
    fs::create_dir(folder.join("tests")).unwrap();
    let mut run =
        folder.command("gen castle --cases 200000 --seed 1 --max-size 4 --jobs 1 --out tests").spawn().unwrap();
    wait_until("it has begun to write", || folder.join("tests").read_dir().unwrap().next().is_some());
    run.kill().unwrap();
    assert!(!run.wait().unwrap().success());
    folder.run("gen castle --cases 1 --seed 1 --out tests").exits(0);
    assert_eq!(folder.join("tests").read_dir().unwrap().count(), 2);
}

/// `ulimit -d` counts what is mapped for writing, and so bounds the heap.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "writes and reads some hundreds of megabytes"]
fn a_set_larger_than_memory_is_judged_and_written() {
    if have(&["gcc"]) {
        let folder = Folder::new();
        let generator = "#include <stdio.h>\nint main(int n, char **v) { printf(\"%1000000s\\n\", v[1]); }";
        folder
            .write("p/generator.c", generator)
            .write("p/correct.c", "#include <stdio.h>\nint main() { puts(\"1\"); }");
        for command in
            ["judge p p/correct.c", "gen p --out tests.zip", "gen p --out tests", "judge p p/correct.c --tests tests"]
        {
            folder.run_after("ulimit -d 90000", &format!("{command} --jobs 2")).exits(0);
        }
    }
}

#[test]
fn a_brute_force_confirms_the_tests_that_it_can_finish() {
    assert_a_brute_force_confirms_the_rest("return 1;");
}

#[test]
#[ignore = "waits for the brute force to run out of time"]
fn a_brute_force_that_is_too_slow_confirms_the_tests_that_it_can_finish() {
    assert_a_brute_force_confirms_the_rest("while (clock() < 3 * CLOCKS_PER_SEC) {}");
}

fn assert_a_brute_force_confirms_the_rest(large: &str) {
    let brute = format!(
        "#include <stdio.h>\n#include <time.h>\nint main() {{ int n = 0; scanf(\"%d\", &n);\n\
             if (n == 1000) {{ {large} }} printf(\"%d\\n\", 2 * n); }}"
    );
    if have(&["python3", "gcc"]) {
        let folder = small();
        folder.write("p/1.in", "1000\n").write("p/metadata.yaml", "timeLimitMs: 100\n").write("p/correct_z.c", brute);
        folder.run("gen p --cases 3 --seed 1 --format dmoj --out k").exits(0).says("confirms only the others");
        assert_eq!(folder.tree("k/submissions/accepted").len(), 1);
        folder.write("p/correct.py", "n = int(input()); print(2 * n * (n != 3))");
        folder.run("gen p --out tests --quick").exits(2).says("but p/correct_z.c prints `6`");
    }
}
