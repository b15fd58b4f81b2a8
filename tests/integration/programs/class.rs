//! Many programs at once.

use super::{late, right, with_one_test};
use crate::common::have;

#[test]
fn one_table_holds_a_class_and_no_file_costs_another_its_verdict() {
    assert_one_table(&["judge castle class --tests tests --shrink-budget 0"]);
}

#[test]
#[ignore = "runs five programs on 100 tests, and shrinks a time-out"]
fn one_table_holds_a_class_whose_failures_are_shrunk() {
    assert_one_table(&["stress castle class --cases 100 --shrink-budget 5", "judge castle class"]);
}

fn assert_one_table(commands: &[&str]) {
    if !have(&["python3"]) {
        return;
    }
    let folder = with_one_test();
    folder.write("class/a.py", "def").write("class/b.py", "import time\nwhile time.process_time() < 5: pass");
    folder
        .write("class/c/main.py", "1 / 0")
        .write("class/d/main.py", late("castle.py"))
        .write("class/e.py", right("castle.py"));
    folder.write("class/notes.md", "not a program").write("class/f.py.txt", "print(1)");
    for command in commands {
        let outcome = folder.run(&format!("{command} --time-limit 400ms")).exits(1).says("passed over 1 item");
        let rows = outcome.stdout.lines().map(|line| line.split_whitespace().take(2).collect::<Vec<_>>().join(" "));
        let table: Vec<String> =
            rows.filter(|row| row.contains(" class/") && row.starts_with(char::is_uppercase)).collect();
        let expected = ["CE a.py", "TLE b.py", "RE c/main.py", "WA d/main.py", "AC e.py"];
        assert_eq!(table, expected.map(|row| row.replace(' ', " class/")));
    }
}

#[test]
fn judge_shows_each_test_and_copies_the_failing_one() {
    let folder = with_one_test();
    folder.write("tests/2.in", "3 3 3\n0 2 1\n1 1 1\n1 1 0\n").write("tests/2.out", "Fail\n");
    let outcome = folder.run("judge castle --tests tests --cmd 'echo 4' --out out").exits(1);
    let lines: Vec<&str> = outcome.stdout.lines().take(2).collect();
    assert!(lines[0].starts_with("1  AC") && lines[1].starts_with("2  WA") && lines[1].ends_with("MiB"), "{lines:?}");
    assert_eq!(folder.read("out/castle/command-1/repro.in"), folder.read("tests/2.in"));
}

#[test]
fn control_characters_reach_the_terminal_escaped() {
    if have(&["python3"]) {
        let folder = with_one_test();
        folder
            .write("class/a\x1b[2J.py", r"import sys; print('\x1b]0;x\x07\r\x9b'); exit('\x1b[2J')")
            .write("class/b\x07.py", "\x1b[2J");
        let output = folder.command("judge castle class --tests tests").env("CLICOLOR_FORCE", "1").output().unwrap();
        let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(shown.contains(r"\u{1b}]0;x") && shown.contains(r"a\u{1b}[2J.py"), "{shown}");
        assert!(!["\x1b[2J", "\x1b]", "\x07", "\r", "\u{9b}"].iter().any(|raw| shown.contains(raw)), "{shown:?}");
    }
}
