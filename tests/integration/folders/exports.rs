//! A folder's judge data, and exports that carry its validator and checker.

mod comparisons;
mod statements;

use std::fs::File;
use std::process::Command;

use super::{GENERATOR_IN_C, doubling, doubling_with_python};
use crate::common::{Folder, have};

/// Runs an exported program as a judge would, with `stdin` as its standard input.
fn exit_code(folder: &Folder, command: &[&str], stdin: &str) -> i32 {
    folder.write("stdin.txt", stdin).write("in.txt", "4\n").write("ans.txt", "8.0\n").write("feedback/.keep", "");
    let mut process = Command::new(command[0]);
    process.args(&command[1..]).current_dir(folder.path()).stdin(File::open(folder.join("stdin.txt")).unwrap());
    process.output().unwrap().status.code().unwrap()
}

#[test]
fn gen_judge_and_audit_share_one_set() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        folder.write("p/generator.c", GENERATOR_IN_C.replace("% 1000", "% 5")).write("p/sample_1.in", "300\n");
        folder.write("p/rejected_byte.py", folder.read("wrong.py"));
        assert_eq!(folder.run("gen p --out tests --mutants 0 --json --quick").exits(0).json()["cases"], 6);
        assert_eq!([folder.read("tests/001-sample_1.in"), folder.read("tests/001-sample_1.out")], ["300\n", "600\n"]);
        assert_eq!(folder.run("judge p right.py --json").exits(0).json()["results"][0]["cases"], 6);
        folder.run("judge p wrong.py --tests tests --shrink-budget 0").exits(1);
        folder.run("audit p --mutants 0 --quick").exits(0);
        folder.write("weak/1.in", "1\n").write("weak/1.out", "2\n");
        folder.run("audit p --mutants 0 --tests weak --cases 5 --quick").exits(1).says("rejected_byte.py");
    }
}

#[test]
fn python_programs_and_a_tolerance_get_a_packages_conventions() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["validator"]);
        folder.write("p/metadata.yaml", "floatTolerance: 0.01\n");
        folder.run("gen p --cases 3 --seed 1 --format kattis --out k").exits(0);
        let validator = ["python3", "k/input_validators/validator.py"];
        assert_eq!(["7\n", "0\n"].map(|input| exit_code(&folder, &validator, input)), [42, 43]);
        let checker = ["python3", "k/output_validators/checker/checker.py", "in.txt", "ans.txt", "feedback/"];
        assert_eq!(["8.05\n", "8.1\n"].map(|output| exit_code(&folder, &checker, output)), [42, 43]);
        folder.run("gen p --cases 3 --format qduoj --out q").exits(2).says("cannot hold");
        std::fs::remove_file(folder.join("p/validator.py")).unwrap();
        folder.run("gen p --cases 3 --format icpc --out i").exits(2).says("needs a validator");
        assert!(!folder.join("q").exists() && !folder.join("i").exists());
    }
}

#[test]
fn a_cpp_checker_travels_with_its_headers() {
    if have(&["python3", "g++"]) {
        let folder = doubling();
        folder.write("third_party/testlib/testlib.h", "#include <cstdio>\n").write(
            "p/checker.cpp",
            r#"#include "testlib.h"
            int main(int, char** paths) {
                int output, answer;
                if (fscanf(fopen(paths[3], "r"), "%d", &answer) != 1) return 3;
                if (fscanf(fopen(paths[2], "r"), "%d", &output) != 1) return 2;
                return output * output != answer * answer;
            }"#,
        );
        folder.run("gen p --cases 3 --seed 1 --format icpc --out k").exits(0);
        assert_eq!(exit_code(&folder, &["g++", "-o", "check", "k/output_validator/checker.cpp"], ""), 0);
        let checker = folder.join("check");
        let command = [checker.to_str().unwrap(), "in.txt", "ans.txt", "feedback/"];
        assert_eq!(["-8", "9", "x"].map(|output| exit_code(&folder, &command, output)), [42, 43, 43]);
    }
}

/// Each insists on what testlib and testcase-ac promise: three arguments, and no trailing blanks.
const EXACTING_CHECKERS: [(&str, &str); 2] = [
    (
        "checker.py",
        "import sys\n_, _, output, answer = sys.argv\nsys.exit(open(output, 'rb').read() != open(answer, 'rb').read())",
    ),
    (
        "checker.c",
        r#"#include <stdio.h>
        int main(int count, char **paths) {
            if (count != 4) return 3;
            FILE *output = fopen(paths[2], "r"), *answer = fopen(paths[3], "r");
            for (int next = 0; next != EOF;) if ((next = getc(output)) != getc(answer)) return 1;
            return 0;
        }"#,
    ),
];

#[test]
fn an_exported_checker_judges_as_it_does_here() {
    assert_an_exported_checker_judges_as_here(EXACTING_CHECKERS[1]);
}

#[test]
#[ignore = "repeats the same outputs with a checker that is slower to start"]
fn an_exported_python_checker_judges_as_it_does_here() {
    assert_an_exported_checker_judges_as_here(EXACTING_CHECKERS[0]);
}

fn assert_an_exported_checker_judges_as_here((name, source): (&str, &str)) {
    let outputs = [("8\n\n 8", true), ("8 \r\n\t\n 8 \n\n", true), ("8\n 8", false), ("8\n\n8", false), ("", false)];
    if have(&["python3", "gcc"]) {
        let folder = doubling_with_python(&["correct"]);
        folder.write(&format!("p/{name}"), source).write("p/correct.py", "print('8\\n\\n 8 ')");
        folder.run("gen p --cases 2 --seed 1 --format icpc --out k").exits(0);
        let (exported, built) = (format!("k/output_validator/{name}"), folder.join("check"));
        let mut command = vec!["python3", &exported];
        if name.ends_with(".c") {
            assert_eq!(exit_code(&folder, &["gcc", "-o", "check", &exported], ""), 0);
            command = vec![built.to_str().unwrap()];
        }
        command.extend(["in.txt", "spaced.txt", "feedback/", "case_sensitive"]);
        for (index, (output, _)) in outputs.iter().enumerate() {
            folder.write(&format!("class/{index}.py"), format!("print({output:?}, end='')"));
        }
        folder.write("spaced.txt", "8\n\n 8 \n").write("tests/1.in", "1\n");
        let report = folder.run("judge p class --tests tests --shrink-budget 0 --json").exits(1).json();
        for (index, (output, is_right)) in outputs.into_iter().enumerate() {
            assert_eq!(report["results"][index]["verdict"], if is_right { "AC" } else { "WA" }, "{name} on {output:?}");
            assert_eq!(exit_code(&folder, &command, output), if is_right { 42 } else { 43 }, "{name} on {output:?}");
        }
    }
}

#[test]
fn an_assertion_or_a_partial_score_is_a_rejection() {
    let partial = r#"#include <assert.h>
        #include <stdio.h>
        int main(int count, char **paths) {
            int first = getc(fopen(paths[2], "r"));
            assert(first != 'a' && first != '0');
            fputs(first == 'p' ? "partially correct (0) " : first == 'q' ? "points 0.5 " : "ok", stderr);
            return first == 'q' ? 7 : first == 'f' ? 3 : 0;
        }"#;
    let asserting = "import sys\nword = open(sys.argv[2]).read()\nassert word not in 'ap0'\n1 / (word != 'f')\n\
                     if word == 'q': print('points 0.5', file=sys.stderr); sys.exit(7)";
    for (name, source) in
        [("checker.c", partial), ("checker.py", asserting)].into_iter().filter(|_| have(&["python3", "gcc"]))
    {
        let folder = doubling();
        folder.write(&format!("p/{name}"), source).run("gen p --cases 2 --seed 1 --format icpc --out k").exits(0);
        let (exported, built) = (format!("k/output_validator/{name}"), folder.join("check"));
        let mut command = vec!["python3", &exported];
        if name.ends_with(".c") {
            assert_eq!(exit_code(&folder, &["gcc", "-o", "check", &exported], ""), 0);
            command = vec![built.to_str().unwrap()];
        }
        command.extend(["in.txt", "ans.txt", "feedback/"]);
        assert_eq!(
            ["8", "a", "p", "q", "f"].map(|output| exit_code(&folder, &command, output)),
            [42, 43, 43, 43, 1],
            "{name}"
        );
    }
}

#[test]
fn gen_refuses_a_program_that_no_longer_compiles_once_adapted() {
    if have(&["python3", "gcc"]) {
        let folder = doubling();
        // The adapter includes <stdlib.h>, which has a `div` of its own.
        folder.write("p/checker.c", "int div = 0;\nint main(void) { return div; }\n");
        folder.run("gen p --cases 2 --format kattis --out k").exits(2).says("checker.c does not compile once");
        assert!(!folder.join("k").exists());
    }
}

#[test]
fn a_header_in_angle_brackets_is_found_in_the_package() {
    if have(&["python3", "g++"]) {
        let folder = doubling();
        folder.write("third_party/testlib/testlib.h", "#include <parts/a.h>\n");
        folder.write("third_party/testlib/parts/a.h", "#include <parts/b.h>\n");
        folder.write("third_party/testlib/parts/b.h", "int code;\n");
        folder.write("p/checker.cpp", "#include <testlib.h>\n#include <fstream>\nint main(int, char **paths) {\nint found = 0, jury = 0; std::ifstream(paths[2]) >> found; std::ifstream(paths[3]) >> jury;\nreturn code + (found != jury); }\n");
        folder.run("gen p --cases 2 --format domjudge --out d").exits(2).says("needs its checker's subfolder");
        folder.run("gen p --cases 2 --format kattis --out k").exits(0);
        assert_eq!(exit_code(&folder, &["g++", "-fsyntax-only", "k/output_validators/checker/checker.cpp"], ""), 0);
    }
}

#[test]
#[ignore = "compiles two Java programs twice each"]
fn a_java_reference_starts_from_the_class_that_its_file_is_named_after() {
    if have(&["gcc", "python3", "javac", "java"]) {
        let folder = doubling_with_python(&["correct"]);
        let body = "{ public static void main(String[] a) { System.out.print(2 * new java.util.Scanner(System.in).nextInt()); } }";
        let programs = [
            ("correct", "public class Main", "Main"),
            ("correct_b", "package club.week1;\nclass Helper {}\nclass Solution", "Solution"),
        ];
        for (name, opening, _) in programs {
            folder.write(&format!("p/{name}.java"), format!("{opening} {body}"));
        }
        folder.run("gen p --cases 1 --format domjudge --out k.zip").exits(0);
        let mut archive = zip::ZipArchive::new(File::open(folder.join("k.zip")).unwrap()).unwrap();
        archive.extract(folder.join("k")).unwrap();
        for (name, _, class) in programs {
            let place = format!("k/submissions/accepted/{name}_java");
            assert_eq!(exit_code(&folder, &["javac", "-d", &place, &format!("{place}/{class}.java")], ""), 0);
            assert_eq!(exit_code(&folder, &["java", "-cp", &place, class], "4"), 0);
        }
    }
}

#[test]
fn domjudge_finds_an_entry_for_the_folder_of_a_submission() {
    if have(&["python3", "gcc"]) {
        let folder = doubling();
        folder.write("p/two.h", "#include <stdio.h>\n#define TWO 2\n");
        folder.write(
            "p/correct_c.c",
            "#include \"two.h\"\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", TWO * n); }",
        );
        folder.run("gen p --cases 1 --format domjudge --out k.zip").exits(0);
        let mut archive = zip::ZipArchive::new(File::open(folder.join("k.zip")).unwrap()).unwrap();
        let names: Vec<String> = (0..archive.len())
            .map(|index| String::from_utf8_lossy(archive.by_index(index).unwrap().name_raw()).into())
            .collect();
        let place = names.iter().find_map(|name| name.strip_suffix("two.h")).unwrap();
        assert!(names.iter().any(|name| name == place), "{names:?}");
    }
}

#[test]
fn a_folder_states_its_own_uuid_and_new_writes_one() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        let uuid_in = |name: &str| folder.read(name).lines().find(|line| line.starts_with("uuid: ")).map(str::to_owned);
        let uuids = ["y2025", "y2026"].map(|year| {
            folder.run(&format!("new {year}/a")).exits(0);
            let outcome = folder.run(&format!("gen {year}/a --cases 3 --format kattis --out {year}/k")).exits(0);
            assert_eq!(uuid_in(&format!("{year}/k/problem.yaml")), uuid_in(&format!("{year}/a/metadata.yaml")));
            assert!(!outcome.stdout.contains("UUID"));
            uuid_in(&format!("{year}/k/problem.yaml")).unwrap()
        });
        assert_ne!(uuids[0], uuids[1]);
        folder
            .run("gen p --cases 1 --format icpc --out k")
            .exits(0)
            .says(&format!("add `{}`", uuid_in("k/problem.yaml").unwrap()));
        folder.write("p/metadata.yaml", "title: P\nuuid: 1234\n");
        folder
            .run("gen p --cases 1 --format icpc --out bad")
            .exits(2)
            .says("metadata.yaml: line 2")
            .says("takes a UUID");
    }
}

#[test]
#[ignore = "exports an answer of 13 MiB in four formats"]
fn a_long_answer_raises_the_output_limit() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["correct"]);
        folder.write("p/correct.py", "print('7' * ((13 << 20) - 1))");
        for (format, file, line) in [
            ("kattis", "problem.yaml", "\n  output: 26\n"),
            ("icpc", "problem.yaml", "\n  output: 26\n"),
            ("domjudge", "problem.yaml", "\n  output: 26\n"),
            ("dmoj", "init.yml", "\noutput_limit_length: 27262976\n"),
        ] {
            folder.run(&format!("gen p --cases 1 --format {format} --out {format}")).exits(0);
            assert!(folder.read(&format!("{format}/{file}")).contains(line), "{format}");
        }
    }
}

#[test]
fn a_checker_that_reads_the_output_on_standard_input_is_not_exported() {
    if have(&["python3"]) {
        let folder = Folder::new();
        folder.write("p/1.in", "1\n").write("p/correct.py", "print(2)").write("p/description.md", "Double it.");
        let pairs = "zip(sys.stdin.read().split(), open(sys.argv[3]).read().split())";
        folder.write("p/checker.py", format!("import sys\nsys.exit(any(a != b for a, b in {pairs}))"));
        folder.run("gen p --format dmoj --out d").exits(2).says("the output and the answer as files");
        assert!(!folder.join("d").exists());
    }
}

#[test]
fn what_a_judge_cannot_hold_is_refused() {
    if !have(&["python3"]) {
        return;
    }
    let folder = Folder::new();
    folder.write("p/1.in", "1\n").write("p/correct.py", "print('1 '); print(2)");
    folder.run("gen p --format qduoj --out q").exits(2).says("ends in a blank");
    // The reference would be blamed if it were run.
    folder.write("p/checker.py", "exit(1)").write("p/correct.py", "1 / 0");
    folder.run("gen p --format qduoj --out q").exits(2).says("needs its checker");
    assert!(!folder.join("q").exists());
}
