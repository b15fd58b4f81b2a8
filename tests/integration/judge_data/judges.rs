//! The judges' own tools, run on our exports. All but one small DMOJ export are left for the night.

use std::process::{Command, Stdio};

use super::{PROBLEMS, pairs, texts};
use crate::common::{Folder, Outcome, have};

/// Exports the problem, and adds a submission that is wrong in its letter case alone.
fn export(problem: &str, format: &str) -> Folder {
    let folder = Folder::new();
    let rights = "--license cc-by --rights-owner 'The \"A\" club: #1'";
    folder.run(&format!("gen {problem} --format {format} --out {problem} {rights}")).exits(0);
    let source = folder.read(&format!("{problem}/submissions/accepted/{}", accepted(problem)));
    let source = source.replace("\"Fail\"", "\"FAIL\"").replace("\"YES\"", "\"Yes\"");
    folder.write(&format!("{problem}/submissions/wrong_answer/letter_case.cpp"), source);
    folder
}

fn accepted(problem: &str) -> &'static str {
    if problem == "castle" { "two_states.cpp" } else { "every_triple.cpp" }
}

/// The tool keeps its caches and history in the test's folder.
fn tool(folder: &Folder, line: &str) -> Outcome {
    let words = shlex::split(line).unwrap();
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).current_dir(folder.path()).stdin(Stdio::null());
    let output = command.env("HOME", folder.path()).env("TMPDIR", folder.path()).output().unwrap();
    let outcome = Outcome::from(output);
    Outcome { stdout: outcome.stdout + &outcome.stderr, stderr: String::new(), code: outcome.code }
}

fn lines_with(outcome: &Outcome, parts: [&str; 2]) -> usize {
    outcome.stdout.lines().filter(|line| parts.iter().all(|part| line.contains(part))).count()
}

#[test]
#[ignore = "the tool runs every submission on 100 tests of each problem"]
fn verifyproblem_finds_no_fault_in_the_kattis_packages() {
    for problem in PROBLEMS.into_iter().filter(|_| have(&["verifyproblem", "g++", "pypy3"])) {
        let parts = "config data graders submissions validators";
        let outcome = tool(&export(problem, "kattis"), &format!("verifyproblem {problem} -p {parts}"));
        let outcome = outcome.exits(0).says(&format!("{problem} tested: 0 errors, 0 warnings"));
        let counts = [["accepted/", "OK: AC"], ["wrong_answer/", "OK: WA"]].map(|parts| lines_with(&outcome, parts));
        assert_eq!(counts, [2, 4], "{}", outcome.stdout);
    }
}

#[test]
#[ignore = "the tool runs every submission on 100 tests of each problem"]
fn bapctools_validates_and_runs_the_icpc_packages() {
    for problem in PROBLEMS.into_iter().filter(|_| have(&["bt", "g++", "pypy3"])) {
        let folder = export(problem, "icpc");
        let validated = tool(&folder, &format!("bt validate --no-bar --problem {problem}"));
        let validated = validated.exits(0).says("Input validation").says("Answer validation");
        let run = tool(&folder, &format!("bt run --no-bar --timeout 30 --problem {problem}")).exits(0);
        let counts = [["accepted/", " AC "], ["wrong_answer/", " WA "]].map(|parts| lines_with(&run, parts));
        assert_eq!(counts, [2, 4], "{}", run.stdout);
        for output in [validated.stdout, run.stdout] {
            assert!(!output.contains("WARNING") && !output.contains("ERROR"), "{output}");
        }
    }
}

#[test]
#[ignore = "the tool runs every submission on 100 tests of each problem"]
fn dmoj_accepts_a_right_submission_and_rejects_wrong_ones() {
    let wrong = ["strict_deadline.cpp", "skips_first_cell.cpp"];
    for (problem, wrong) in PROBLEMS.into_iter().zip(wrong).filter(|_| have(&["dmoj-cli", "g++"])) {
        let folder = export(problem, "dmoj");
        let root = folder.join(problem);
        // Its limits count wall time too, so they are raised for a busy machine.
        let settings = "compiler_time_limit: 120\nruntime:\n  g++17: /usr/bin/g++\n";
        folder.write("judge.yml", format!("problem_storage_globs: [{root:?}]\n{settings}"));
        // It exits with 0 whatever the verdict.
        let verdicts = |submission: &str| {
            let judge = "dmoj-cli -c judge.yml -e CPP17 --no-ansi --skip-self-test";
            let outcome =
                tool(&folder, &format!("{judge} -- submit {problem} CPP17 {problem}/submissions/{submission} -tl 10"));
            let outcome = outcome.says("Test case").says("Done grading");
            [" AC ", " WA "].map(|verdict| lines_with(&outcome, ["Test case", verdict]))
        };
        let tests = pairs(&texts(&folder, problem), "out").len();
        assert_eq!(verdicts(&format!("accepted/{}", accepted(problem))), [tests, 0]);
        for wrong in [wrong, "letter_case.cpp"] {
            let [passed, failed] = verdicts(&format!("wrong_answer/{wrong}"));
            assert!(failed > 0 && passed + failed == tests, "{wrong}: {passed} AC and {failed} WA");
        }
    }
}

/// A folder `own` with two tests, whose answer is `Yes` under some blanks, exported to `package`.
fn export_own(format: &str, metadata: &str, padding: usize) -> Folder {
    let folder = Folder::new();
    folder.write("own/sample_1.in", "1\n").write("own/2.in", "2\n").write("own/metadata.yaml", metadata);
    folder.write("own/description.md", "# Own\n\nSay *yes*.\n\n## Input\n\n$n$\n\n## Output\n\nAs below.\n");
    folder.write("own/validator.py", "import sys\nassert sys.stdin.read() in ('1\\n', '2\\n')\n");
    folder.write("own/correct.py", format!("print(' Yes' + 's' * {padding} * (input() == '2'))\n"));
    folder.run(&format!("gen own --format {format} --out package --license cc0 --rights-owner Club")).exits(0);
    folder
}

#[test]
#[ignore = "the tool is slow to start, and reads an answer of 10 MiB"]
fn verifyproblem_takes_a_long_answer_and_minds_its_blanks() {
    if have(&["verifyproblem", "python3", "pypy3"]) {
        let folder = export_own("kattis", "", 10 << 20);
        let unspaced = folder.read("own/correct.py").replace("' Yes'", "'Yes'");
        folder.write("package/submissions/wrong_answer/unspaced.py", unspaced);
        let outcome = tool(&folder, "verifyproblem package -p config data graders submissions validators");
        let outcome = outcome.exits(0).says("package tested: 0 errors").says("OK: WA");
        assert!(!outcome.stdout.contains("output limit"), "{}", outcome.stdout);
    }
}

#[test]
#[ignore = "the tool is slow to start, and so is Java"]
fn bapctools_runs_a_java_reference_and_ignores_letter_case() {
    if have(&["bt", "python3", "pypy3", "javac"]) {
        let folder = export_own("icpc", "compare: ignore-case", 0);
        let java = "public class Main { public static void main(String[] a) { System.out.println(\"YES\"); } }\n";
        folder.write("own/correct_upper.java", java).run("gen own --format icpc --out both").exits(0);
        let run = tool(&folder, "bt run --no-bar --timeout 30 --problem both").exits(0);
        assert_eq!(lines_with(&run, ["accepted/", " AC "]), 2, "{}", run.stdout);
    }
}

#[test]
fn dmoj_runs_the_comparison_that_the_export_carries() {
    if have(&["dmoj-cli", "python3", "gcc"]) {
        let folder = export_own("dmoj", "compare: ignore-case", 0);
        let settings = "compiler_time_limit: 120\nruntime:\n  gcc: /usr/bin/gcc\n";
        folder.write("judge.yml", format!("problem_storage_globs: [{:?}]\n{settings}", folder.join("package")));
        for (word, verdict) in [("YES", " AC "), ("Yet", " WA ")] {
            folder.write("mine.c", format!("#include <stdio.h>\nint main(void) {{ puts(\"{word}\"); }}\n"));
            let judge = "dmoj-cli -c judge.yml -e C --no-ansi --skip-self-test";
            let outcome = tool(&folder, &format!("{judge} -- submit package C mine.c -tl 10"));
            assert_eq!(lines_with(&outcome, ["Test case", verdict]), 2, "{}", outcome.stdout);
        }
    }
}

#[test]
fn dmoj_runs_the_problems_own_checker() {
    if have(&["dmoj-cli", "gcc"]) {
        let folder = Folder::new();
        let checker = r#"long long a, b, n; fscanf(fopen(words[1], "r"), "%lld", &n);
            if (fscanf(fopen(words[2], "r"), "%lld %lld", &a, &b) != 2) return 4;
            if (a == 77) abort();
            return a + b != n;"#;
        let splits = |first: &str| crate::common::in_c(&format!(r#"printf("{first} %lld\n", next() - 1);"#));
        folder.write("own/checker.c", crate::common::in_c(checker)).write("own/correct.c", splits("1"));
        folder.write("own/sample.in", "5\n").run("gen own --format dmoj --out package --mutants 0 --quick").exits(0);
        let settings = "compiler_time_limit: 120\ngenerator_compiler_limit: 120\nruntime:\n  gcc: /usr/bin/gcc\n";
        folder.write("judge.yml", format!("problem_storage_globs: [{:?}]\n{settings}", folder.join("package")));
        for (first, verdict) in [("01", " AC "), ("2", " WA "), ("x", " WA "), ("77", " WA ")] {
            let judge = "dmoj-cli -c judge.yml -e C --no-ansi --skip-self-test";
            let outcome =
                tool(folder.write("mine.c", splits(first)), &format!("{judge} -- submit package C mine.c -tl 10"));
            assert_eq!(lines_with(&outcome, ["Test case", verdict]), 1, "{}", outcome.stdout);
        }
    }
}
