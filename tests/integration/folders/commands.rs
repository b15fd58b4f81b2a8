//! A folder in each command, the three-file form, and `new`.

use std::fs;

use super::{SEEDED, doubling, doubling_with_python, repro};
use crate::common::{Folder, have, in_c};

#[test]
fn three_files_need_no_folder() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        let files = "--generator p/generator.c --reference p/correct.c";
        folder.run(&format!("stress {files} right.py --cases 20")).exits(0);
        let outcome = folder
            .run(&format!("stress {files} --validator p/validator.c wrong.py --cases 50 --json --out out"))
            .exits(1);
        assert_eq!(repro(&folder, &outcome), "128\n");
        folder.run("replay out").exits(1);
        folder.run("stress --generator p/generator.c wrong.py --cases 50").exits(1).says("using reference p/correct.c");
        folder.run(&format!("stress castle {files} wrong.py")).exits(2).says("built-in");
    }
}

#[test]
fn without_a_validator_only_generated_inputs_are_shown() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        folder.write("gen.c", in_c(r#"printf("%d\n", 100 + atoi(words[1]) % 5 * 200);"#));
        let outcome = folder
            .run("stress --generator gen.c --reference p/correct.c wrong.py --seed 3 --cases 50 --json --out out")
            .exits(1);
        assert_eq!(repro(&folder, &outcome), "300\n");
        outcome.says("a validator would allow");
    }
}

#[test]
fn tolerance_comes_from_the_flag_or_the_metadata() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["correct"]);
        folder.write("p/correct.py", "print(int(input()) / 7)").write("round.py", "print('%.4f' % (int(input()) / 7))");
        let stress =
            |flags: &str| folder.run(&format!("stress p round.py --seed 1 --cases 20 --shrink-budget 0 {flags}"));
        stress("").exits(1);
        stress("--tolerance 1e-3").exits(0);
        stress("--tolerance 1e-9").exits(1);
        folder.write("p/metadata.yaml", "floatTolerance: 1e-3\n");
        stress("").exits(0);
    }
}

#[test]
fn a_repro_outlives_its_generator_and_its_id_says_so() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["generator"]);
        let report = folder.run("stress p wrong.py --seed 5 --json --out out").exits(1).json();
        let failure = &report["results"][0]["failures"][0];
        let id = failure["case_id"].as_str().unwrap();
        let original =
            folder.read(&format!("out/{}", failure["input"].as_str().unwrap().replace("repro.in", "original.in")));
        assert_eq!(folder.run(&format!("replay {id}")).exits(0).stdout, original);
        folder.write("p/generator.py", "this is not Python");
        folder.run(&format!("replay {id}")).exits(2).says("has changed");
        folder.run("replay out").exits(1);
        fs::remove_file(folder.join("p/generator.py")).unwrap();
        fs::copy(folder.join("right.py"), folder.join("wrong.py")).unwrap();
        folder.run("replay out").exits(0);
    }
}

#[test]
fn the_same_seed_gives_the_same_failure_on_any_number_of_jobs() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        folder.write("p/generator_small.py", format!("{SEEDED}print(r.randint(1, 99))"));
        folder.write("rare.py", "n = int(input()); print(2 * n * (n < 950))");
        let id = |jobs: u32| {
            let outcome = folder
                .run(&format!("stress p rare.py --seed 2 --cases 500 --jobs {jobs} --shrink-budget 0 --json"))
                .exits(1);
            outcome.json()["results"][0]["failures"][0]["case_id"].clone()
        };
        assert_eq!(id(1), id(3));
        folder.run("stress p rare.py --family generator_small --cases 40").exits(0);
    }
}

#[test]
fn fuzz_runs_the_references_against_each_other() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        folder.write("p/correct_sum.py", folder.read("right.py")).write("p/rejected_byte.py", folder.read("wrong.py"));
        folder.write("p/rejected_unbuilt.cpp", "never compiled, since nothing runs it");
        folder.run("fuzz p --cases 20").exits(0).says("correct_sum.py");
        let outcome = folder.run("fuzz p --solver rejected_byte.py --json --out out").exits(1);
        assert_eq!(repro(&folder, &outcome), "128\n");
        folder.write("p/correct_sum.py", folder.read("wrong.py"));
        folder.run("fuzz p --cases 20 --seed 1 --shrink-budget 0").exits(1);
    }
}

#[test]
fn fixed_inputs_come_first_however_they_were_saved() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["generator"]);
        fs::remove_file(folder.join("p/generator.py")).unwrap();
        folder.write("p/sample_1.in", "\u{feff}3 \r\n\r\n").write("p/sample_1.out", "\u{feff}6\r\n");
        folder.write("p/testcase_2.txt", "4").write("p/singlegen_big.py", "print(1000)");
        assert_eq!(folder.run("fuzz p --cases 9 --json").exits(0).json()["results"][0]["cases"], 3);
        let outcome = folder.run("stress p wrong.py --cases 9 --json --out out").exits(1);
        assert_eq!(repro(&folder, &outcome), "128\n");
    }
}

#[test]
fn solve_validate_and_shrink_take_a_folder() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["validator"]);
        folder.write("good.in", "777\n").write("untidy.in", "777 \r\n").write("bad.in", "1001\n");
        assert_eq!(folder.run("solve p untidy.in").exits(0).stdout, "1554\n");
        folder.run("solve p bad.in").exits(2).says("bad.in").says("out of range");
        folder.run("validate p good.in").exits(0);
        folder.run("validate p untidy.in").exits(1);
        let outcome = folder.run("shrink p good.in wrong.py --json --out out").exits(1);
        assert_eq!(repro(&folder, &outcome), "128\n");
        fs::remove_file(folder.join("p/validator.py")).unwrap();
        folder.run("validate p good.in").exits(2).says("no validator");
    }
}

#[test]
fn a_checker_sees_no_trailing_blanks() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        folder.write(
            "p/checker.py",
            "import sys\nfound, jury = (open(path).read() for path in sys.argv[2:])\nsys.exit(not found.isdigit() or found != jury)",
        );
        folder.write("blanks.py", "print(2 * int(input()), end=' \\r\\n\\n')");
        folder.run("stress p blanks.py --cases 2").exits(0);
    }
}

#[test]
fn metadata_sets_the_limits() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        folder.write("p/metadata.yaml", "timeLimitMs: 500\n");
        let report = folder.run("stress p right.py --cases 1 --json").exits(0).json();
        assert_eq!(report["results"][0]["limits"]["cpu_seconds"], 0.5 * 3.0 + 2.0);
        folder.write("p/metadata.yaml", "title: x\ntimeLimitMs: 1s\n");
        folder.run("stress p right.py").exits(2).says("metadata.yaml").says("line 2");
    }
}

#[test]
fn new_writes_a_folder_that_works_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.run("new sums").exits(0).says("gridstress stress sums sums/rejected_empty_range.py");
    folder.write("sums/correct.py", folder.read("sums/correct.py") + "# mine\n");
    let before = folder.tree("sums");
    folder.run("new sums").exits(2).says("nothing is overwritten");
    assert_eq!(folder.tree("sums"), before);
    if have(&["python3"]) {
        folder.run("fuzz sums --cases 10").exits(0);
        let outcome =
            folder.run("stress sums sums/rejected_empty_range.py --seed 1 --cases 500 --json --out out").exits(1);
        assert_eq!(repro(&folder, &outcome), "1\n-1\n");
    }
}

#[test]
fn a_folder_of_something_else_is_refused() {
    let folder = Folder::new();
    folder.write("notes/todo.md", "");
    folder.run("fuzz notes").exits(2).says("not a problem folder").says("gridstress new");
    folder.run("fuzz no/such").exits(2).says("no/such");
}

#[test]
fn a_class_that_holds_an_input_is_not_taken_for_the_problem() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        folder.write("class/a.py", folder.read("right.py")).write("class/mine.in", "1\n");
        folder.run("stress --generator p/generator.c --reference p/correct.c class --cases 2").exits(0).says("a.py");
    }
}

#[test]
fn an_input_may_be_larger_than_a_built_in_problems() {
    if have(&["python3"]) {
        let folder = Folder::new();
        let size = 5 << 20;
        folder.write("p/correct.py", "print(len(input()))").write("tests/1.in", "x".repeat(size) + "\n");
        folder.write("tests/1.out", format!("{size}\n"));
        assert_eq!(folder.run("solve p tests/1.in").exits(0).stdout, folder.read("tests/1.out"));
        folder.run("judge p p/correct.py --tests tests").exits(0);
        folder.run("audit p --tests tests --mutants 0").exits(0);
        folder.run("audit p p/correct.py --tests tests --mutants 0").exits(1);
    }
}
