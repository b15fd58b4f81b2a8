//! Secret tests, answers and other people's files stay out of reach, and a mark is right or empty.

use std::os::unix::fs::symlink;

use crate::common::{Folder, have, signal, wait, wait_until};

const RIGHT: &str = "print(2 * int(input()))";

fn class() -> Folder {
    let folder = Folder::new();
    folder
        .write("t/sample1.in", "3\n")
        .write("t/sample1.out", "6\n")
        .write("t/2.in", "70707\n")
        .write("t/2.out", "141414\n");
    folder.write("class/anna.py", RIGHT).write("class/bo.py", "print(2 * int(input()) % 256)");
    folder
}

#[test]
fn a_students_page_shows_a_secret_test_only_on_request() {
    if have(&["python3"]) {
        let folder = class();
        folder.write("class/cleo.py", "import sys\nn = input()\nprint(6) if n == '3' else sys.exit(n)");
        folder.run("judge class --tests t --out out").exits(1);
        for name in ["bo", "cleo"] {
            let page = folder.read(&format!("out/students/{name}.html"));
            assert!(page.contains("a secret test") && !page.contains("70707") && !page.contains("141414"), "{page}");
        }
        folder.run("judge class --tests t --out shown --show-secret-tests").exits(1);
        assert!(folder.read("shown/students/bo.html").contains("141414"));
    }
}

#[test]
fn a_secret_test_that_shrinking_only_reorders_stays_hidden() {
    if have(&["python3"]) {
        let folder = Folder::new();
        folder.write("p/input.spec", "n\na[n]\n1 <= n <= 9\n1 <= a <= 10^6\n").write("t/1.in", "2\n918273 555666\n");
        folder.write("p/correct.py", "print(input())").write("class/anna.py", "print(input())");
        folder
            .write("class/bo.py", "print(int(input()) + (set(map(int, input().split())) == {918272 + 1, 555665 + 1}))");
        folder.run("judge p class --tests t --out out").exits(1);
        assert!(!folder.read("out/students/bo.html").contains("918273"));
    }
}

#[test]
fn the_cause_of_a_secret_failure_is_not_quoted() {
    if have(&["python3"]) {
        let folder = Folder::new();
        folder.write("t/1.in", "173\n").write("t/1.out", "0\n").write("class/anna.py", "print(0)");
        folder.write("class/bo.py", "exit(int(input()))").run("judge class --tests t --out out").exits(1).says("173");
        let page = folder.read("out/students/bo.html");
        assert!(page.contains("secret test") && !page.contains("code 173"), "{page}");
    }
}

#[test]
fn a_link_in_a_hand_in_is_not_followed() {
    if have(&["python3", "gcc"]) {
        let folder = class();
        symlink("anna.py", folder.join("class/cleo.py")).unwrap();
        folder.write("class/dan/main.py", "from part import twice\nprint(twice(int(input())))");
        folder
            .write("private/part.py", "def twice(n): return 2 * n")
            .write("private/part.c", "int twice(int n) { return 2 * n; }");
        symlink("../../private/part.py", folder.join("class/dan/part.py")).unwrap();
        let main =
            "#include <stdio.h>\nint twice(int);\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }";
        folder.write("class/eve/main.c", main).write("class/eve/spare.c", "int spare;");
        symlink("../../private/part.c", folder.join("class/eve/part.c")).unwrap();
        folder.run("judge class --tests t").exits(1).says("1 of 5 students passed").says("but a link");
    }
}

#[test]
fn an_include_folder_gives_headers_but_no_answers() {
    if have(&["gcc"]) {
        let folder = class();
        folder.write("lib.h", "#include <stdio.h>\n");
        folder.write("peek.c", "#include <lib.h>\nint main() { printf(\"%d\",\n#include <t/2.out>\n); }");
        folder.run("judge peek.c --tests t --include .").exits(1).says("CE").says("t/2.out");
    }
}

#[test]
fn an_interrupted_class_has_no_low_marks() {
    if have(&["python3"]) {
        let folder = class();
        let waiting = format!(
            "import time\nn = int(input())\nif n != 3: open('{}', 'w'); time.sleep(20)\nprint(2 * n)",
            folder.join("begun").display()
        );
        folder.write("class/bo.py", waiting).write("class/cleo.py", RIGHT);
        let run = folder.spawn("judge class --tests t --csv marks.csv --time-limit 30s --unconfined");
        wait_until("the second test has begun", || folder.join("begun").exists());
        signal("INT", run.id());
        wait(run).exits(130);
        let sheet = folder.read("marks.csv");
        let rows = csv::Reader::from_reader(sheet.as_bytes()).into_records().map(Result::unwrap);
        let marks = Vec::from_iter(rows.map(|row| format!("{}={}", &row[0], &row[2])));
        assert!(marks[1] == "bo=" && marks.iter().all(|mark| mark.ends_with('=') || mark.ends_with("=2")), "{sheet}");
    }
}

#[test]
fn only_real_samples_are_published() {
    if have(&["python3"]) {
        let folder = Folder::new();
        folder.write("p/input.spec", "n\n1 <= n <= 99999\n").write("p/correct.py", RIGHT).write("p/sample_1.in", "3\n");
        folder.write("p/sample_killer.in", "70707\n").write("p/counterexample.in", "70708\n");
        folder.run("gen p --quick --mutants 0 --format kattis --out k").exits(0);
        let inputs = folder
            .tree("k/data/sample")
            .into_iter()
            .filter(|(path, _)| path.extension().is_some_and(|end| end == "in"));
        assert_eq!(Vec::from_iter(inputs.map(|(_, bytes)| bytes)), [b"3\n"]);
    }
}
