//! A broken generator, validator, reference or checker is exit 2, and never a verdict.

use super::{SEEDED, doubling, doubling_with_python};
use crate::common::{Folder, Outcome, have};

/// Stresses a right program after replacing one file.
fn broken(file: &str, source: &str) -> Option<(Folder, Outcome)> {
    let folder = have(&["gcc", "python3"]).then(|| doubling_with_python(&[file.trim_end_matches(".py")]))?;
    folder.write(&format!("p/{file}"), source);
    let outcome = folder.run("stress p right.py --seed 1 --cases 40 --json").exits(2);
    assert!(!outcome.stdout.contains("\"WA\"") && !outcome.stdout.contains("\"RE\""), "{}", outcome.stdout);
    Some((folder, outcome))
}

fn named_seed(outcome: &Outcome) -> u64 {
    let after = outcome.stderr.split_once("seed ").unwrap_or_else(|| panic!("no seed in {}", outcome.stderr)).1;
    after.split(|character: char| !character.is_ascii_digit()).next().unwrap().parse().unwrap()
}

#[test]
fn generator_that_crashes_on_some_seeds() {
    if let Some((_, outcome)) = broken("generator.py", "import sys\nprint(7 + 1 // (int(sys.argv[1]) % 13))") {
        assert_eq!(named_seed(&outcome) % 13, 0);
        outcome.says("the generator p/generator.py").says("ZeroDivisionError");
    }
}

#[test]
fn generator_that_prints_an_invalid_input() {
    if let Some((_, outcome)) = broken("generator.py", "import sys\nprint(int(sys.argv[1]) % 13)") {
        assert_eq!(named_seed(&outcome) % 13, 0);
        outcome.says("p/generator.py with seed").says("invalid input").says("out of range");
    }
}

#[test]
fn generator_that_is_not_seeded_makes_no_judge_data() {
    assert_no_judge_data("import random\nprint(random.randint(1, 1000))", 0, "is not seeded");
}

#[test]
#[ignore = "waits for the next second, in two commands"]
fn generator_that_is_seeded_by_the_clock_makes_no_judge_data() {
    assert_no_judge_data("import time\nprint(int(time.time()) % 1000 + 1)", 2, "only once a second");
}

fn assert_no_judge_data(source: &str, code_of_stress: i32, words: &str) {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["generator"]);
        folder.write("p/generator.py", source).run("stress p right.py --cases 5").exits(code_of_stress).says(words);
        folder.run("gen p --out tests --quick").exits(2).says("p/generator.py prints two different inputs for seed");
    }
}

#[test]
fn a_generator_that_ignores_its_seed_cannot_be_the_only_one() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["generator"]);
        assert!(!folder.run("stress p right.py --cases 5").exits(0).stdout.contains("ignores"));
        folder.write("p/generator.py", "print(5)");
        folder.run("stress p right.py --cases 5").exits(2).says("p/generator.py ignores its seed");
        folder.write("p/input.spec", "n\n1 <= n <= 1000\n");
        folder.run("stress p right.py --cases 5").exits(0).says("p/generator.py ignores its seed");
    }
}

#[test]
fn reference_that_crashes_or_does_not_compile() {
    if let Some((folder, outcome)) = broken("correct.py", "n = int(input())\nassert n < 500\nprint(2 * n)") {
        named_seed(&outcome);
        outcome.says("the reference p/correct.py").says("p/generator.c with seed");
        folder.write("p/correct.py", "print(");
        folder.run("stress p right.py").exits(2).says("the reference p/correct.py does not compile");
    }
}

#[test]
fn reference_that_contradicts_a_stated_answer() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["correct"]);
        folder.write("p/sample_1.in", "4\n").write("p/sample_1.out", "9\n");
        folder
            .run("stress p right.py")
            .exits(2)
            .says("p/correct.py prints `8` on p/sample_1.in, but p/sample_1.out holds `9`");
    }
}

#[test]
fn checker_that_fails() {
    for (source, words) in [
        ("raise KeyError('oops')", "KeyError"),
        ("import sys; sys.exit(3)", "the checker p/checker.py"),
        ("import os; os.abort()", "the checker p/checker.py"),
        ("import sys; sys.exit('never')", "rejects the answer of the reference p/correct.c"),
    ] {
        if let Some((_, outcome)) = broken("checker.py", source) {
            named_seed(&outcome);
            outcome.says(words);
        }
    }
}

#[test]
fn a_reference_that_fails_on_an_edit_does_not_lose_the_failure() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["generator", "correct"]);
        folder.write("p/generator.py", format!("{SEEDED}print(r.randint(300, 1000))"));
        folder.write("p/correct.py", "n = int(input())\nassert n >= 200\nprint(2 * n)");
        let outcome = folder.run("stress p wrong.py --json --out out").exits(1);
        assert_eq!(super::repro(&folder, &outcome), "200\n");
        outcome.says("the reference p/correct.py");
    }
}

#[test]
fn special_judge_without_a_checker_gives_no_verdict() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        folder.write("p/metadata.yaml", "isSpecialJudge: true\n");
        folder.run("stress p wrong.py --seed 1").exits(2).says("add a checker");
    }
}

#[test]
fn missing_testlib_is_named_and_found_where_documented() {
    if have(&["python3", "g++"]) {
        let folder = doubling_with_python(&["correct"]);
        std::fs::remove_file(folder.join("p/correct.py")).unwrap();
        let source = "#include <cstdio>\n#include \"testlib.h\"\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", n * FACTOR); }";
        folder.write("p/correct.cpp", source).write("one.in", "21\n");
        folder.run("solve p one.in").exits(2).says("testlib.h").says("--include");
        for (place, flags, factor) in [("lib", "--include lib", 1), ("third_party/testlib", "", 2), ("p", "", 3)] {
            folder.write(&format!("{place}/testlib.h"), format!("#define FACTOR {factor}\n"));
            assert_eq!(
                folder.run(&format!("solve p one.in {flags}")).exits(0).stdout.trim(),
                (21 * factor).to_string()
            );
        }
    }
}

#[test]
fn a_generator_is_confined_like_a_submission() {
    if cfg!(target_os = "linux") && have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["generator"]);
        let target = folder.join("written.txt");
        folder.write("p/generator.py", format!("{SEEDED}open({target:?}, 'w').close(); print(1)"));
        folder.run("stress p right.py --cases 1").exits(2).says("the generator p/generator.py");
        assert!(!target.exists());
    }
}

#[test]
fn programs_that_write_to_a_file_instead() {
    for (file, role) in [("generator.py", "generator"), ("correct.py", "reference")] {
        if let Some((_, outcome)) = broken(file, "open('output.txt', 'w').write('5')") {
            outcome.says(&format!("the {role} p/{file} prints nothing"));
        }
    }
}

#[test]
fn an_answer_that_is_sometimes_empty_still_convicts() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["correct"]);
        folder.write("p/correct.py", "n = int(input())\nprint(2 * n if n > 900 else '')");
        folder.run("stress p right.py --seed 1 --shrink-budget 0").exits(1);
    }
}

#[test]
fn reference_that_is_flaky() {
    // Wrong on its first answer to nearly every input, and the same again once in a million.
    if let Some((_, outcome)) = broken("correct.py", "import random\nprint(random.randrange(10**6))") {
        outcome.says("the reference p/correct.py prints").says("and then");
    }
}

#[test]
fn validator_with_a_bug_of_its_own() {
    if let Some((_, outcome)) = broken("validator.py", "assert 1 <= int(input()) <= LIMIT") {
        outcome.says("the validator p/validator.py crashes with NameError");
    }
}

#[test]
fn a_validator_with_a_typo_is_suspected_and_tried_on_the_sample() {
    if let Some((folder, outcome)) = broken("validator.py", "assert input().isdigits()") {
        outcome.says("or the validator p/validator.py is wrong").says("AttributeError").says("line 1");
        folder.write("p/sample_1.in", "1\n").write("other.in", "2\n");
        folder.run("stress p right.py").exits(2).says("AttributeError").says("p/validator.py is wrong");
        for command in ["stress p right.py --family generator", "validate p other.in"] {
            folder.run(command).exits(2).says("and the sample p/sample_1.in too");
        }
    }
}

#[test]
fn a_reference_that_proves_flaky_during_shrinking_leaves_no_verdict() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["correct"]);
        folder.write("big.in", "1000\n");
        folder.write(
            "p/correct.py",
            "import random\nprint(2000 if input() == '1000' else random.randrange(10**6, 10**9))",
        );
        let report = folder.run("shrink p big.in wrong.py --json --out out").exits(2).says("and then").json();
        assert_eq!(report["results"][0]["verdict"], "SKIPPED");
        assert_eq!(report["results"][0]["failures"], serde_json::json!([]));
        assert!(!folder.join("out/p/wrong-1").exists());
    }
}

#[test]
fn a_checker_or_a_validator_that_refuses_nothing_ends_the_run() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["validator"]);
        folder.write("p/validator.py", "print('INVALID')").run("stress p wrong.py").exits(2).says("prints `INVALID`");
        folder.write("p/validator.py", "pass");
        folder
            .run("stress p wrong.py --seed 1 --cases 20")
            .exits(2)
            .says("the validator p/validator.py accepts nonsense");
        let folder = doubling();
        folder.write("p/checker.py", "pass").write("tests/1.in", "300\n");
        for command in ["stress p wrong.py --cases 2", "judge p wrong.py --tests tests", "gen p --cases 2 --out data"] {
            folder.run(command).exits(2).says("the checker p/checker.py rejects none of the wrong outputs");
        }
    }
}

#[test]
fn a_validator_that_spins_on_an_edit_does_not_stall_shrinking() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["validator"]);
        let spins =
            "n = int(input())\nimport time\nwhile n == 0 and time.process_time() < 8: pass\nassert 1 <= n <= 1000";
        folder.write("p/validator.py", spins);
        let outcome = folder.run("stress p wrong.py --seed 1 --json --out out").exits(1);
        assert_eq!(super::repro(&folder, &outcome), "128\n");
        outcome.says("the validator p/validator.py does not end on some inputs");
    }
}

#[test]
fn a_checker_that_fails_on_one_program_costs_the_others_nothing() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["generator"]);
        folder.write("p/generator.py", format!("{SEEDED}print(r.randint(1, 3))")).write("silent.py", "pass");
        folder.write(
            "p/checker.py",
            "import sys\na, b = (int(open(path).read()) for path in sys.argv[2:])\nsys.exit(a != b)",
        );
        for command in ["judge p", "stress p --cases 5"] {
            let report = folder.run(&format!("{command} silent.py right.py --json")).exits(2).says("ValueError").json();
            assert_eq!([&report["results"][0]["verdict"], &report["results"][1]["verdict"]], ["SKIPPED", "AC"]);
        }
    }
}

#[test]
fn notes_name_what_would_surprise() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["generator", "validator", "correct"]);
        folder.run("fuzz p --cases 2").exits(0).says("UNCHECKED").says("is the reference itself");
        folder.write("p/correct - Copy.py", folder.read("wrong.py"));
        folder.run("stress p right.py --seed 1 --cases 2").exits(2).says("come from p/correct - Copy.py");
        folder.write("p/correct - Copy.py", "print('%.9f' % (2 * int(input())))");
        folder.run("stress p right.py --seed 1 --cases 1").exits(2).says("give it as --tolerance");
        std::fs::rename(folder.join("p/generator.py"), folder.join("p/testcase_generator.py")).unwrap();
        std::fs::remove_file(folder.join("p/validator.py")).unwrap();
        folder.write("p/1.in", "1\n").run("stress p right.py --tolerance 0").exits(0).says("compared 1 answer");
    }
}

#[test]
fn a_reference_that_crashes_later_leaves_an_earlier_failure_standing() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["correct"]);
        folder.write("p/1.in", "128\n").write("p/2.in", "999\n");
        folder.write("p/correct.py", "n = int(input())\nassert n < 999\nprint(2 * n)");
        let outcome = folder.run("stress p wrong.py --keep-going --shrink-budget 0 --json --out out").exits(2);
        assert_eq!(super::repro(&folder, &outcome), "128\n");
    }
}
