//! `audit` on our data, and on folders that are weak or broken.

use serde_json::Value;

use super::PROBLEMS;
use crate::common::{Folder, have};

const SAMPLE: &str = include_str!("../../../gen/corridor/sample-1.in");
const SEEN: &str = "3\nT S X\nX X X\nX X X\n";

fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

#[test]
fn the_default_sets_reject_every_faulty_solver_and_reach_every_situation() {
    let folder = Folder::new();
    let listed = folder.run("list --json").json();
    for (place, problem) in PROBLEMS.into_iter().enumerate() {
        let report = folder.run(&format!("audit {problem} --json")).exits(0).json();
        let roles = column(&listed["problems"][place]["solvers"], "role");
        let verdicts = column(&report["results"], "verdict");
        assert_eq!(verdicts.len(), roles.iter().filter(|role| **role == "faulty").count());
        assert!(!verdicts.contains(&"AC"));
        assert_eq!(column(&report["audit"]["missing_situations"], "name"), [""; 0]);
        assert_eq!(report["audit"]["tests"], column(&report["results"][0]["tests"], "name").len());
    }
}

#[test]
fn the_offered_cases_mend_a_weak_set() {
    for problem in PROBLEMS {
        let folder = Folder::new();
        folder.run(&format!("gen {problem} --cases 2 --seed 1 --out tests")).exits(0);
        let report = folder.run(&format!("audit {problem} --tests tests --out first --json")).exits(1).json();
        let survivors = report["audit"]["survivors"].as_array().unwrap();
        assert!(survivors.len() > 20 && folder.tree("first/offered").len() / 2 < survivors.len());
        for survivor in survivors {
            let answer =
                folder.read(&format!("first/{}", survivor["offer"]["input"].as_str().unwrap().replace(".in", ".out")));
            assert_eq!(survivor["offer"]["expected"], answer.trim());
        }
        std::fs::rename(folder.join("first/offered"), folder.join("tests/offered")).unwrap();
        folder.run(&format!("audit {problem} --tests tests")).exits(0);
    }
}

#[test]
fn a_missing_situation_comes_with_a_case_that_is_in_it() {
    let folder = Folder::new();
    folder.write("tests/1.in", SAMPLE);
    let missing = || {
        let report = folder.run("audit corridor --tests tests --json").exits(1).json();
        let mut all = report["audit"]["missing_situations"].as_array().unwrap().iter();
        all.find(|missing| missing["name"] == "30 students, NO").cloned()
    };
    let input = folder.run(&format!("replay {}", missing().unwrap()["case_id"])).exits(0).stdout;
    assert_eq!(input.matches('S').count(), 30);
    folder.write("tests/2.in", input);
    assert_eq!(missing(), None);
}

#[test]
fn every_faulty_file_is_listed() {
    let folder = Folder::new();
    folder.write("t/2.in", SAMPLE).write("t/2.ans", "\u{feff}YES \r\n").write("t/2.out", "some program's output");
    folder.write("t/10.in", SEEN).write("t/10.out", "no\n");
    folder.write("t/deep/3.IN", SAMPLE.replace('\n', "\r\n")).write("t/deep/3.OUT", "YES");
    folder.write("t/4.in", "3\nT T T\nT T T\nX X X\n").write("t/4.out", "YES\n").write("t/5.out", "NO\n");
    folder.write("t/6.in", "3\nT X X\nX X X\nX X S\n").write("t/invalid_input/7.in", "").write("t/._2.in", [0, 5]);
    let report = folder.run("audit corridor --tests t --json").exits(1).json();
    let paths = |list: &str| column(&report["audit"][list], "path");
    assert_eq!(paths("invalid_inputs"), ["t/4.in", "t/deep/3.IN"]);
    assert_eq!(paths("wrong_answers"), ["t/10.out"]);
    assert_eq!(paths("duplicates"), ["t/deep/3.IN"]);
    assert_eq!(paths("unpaired"), ["t/6.in", "t/5.out"]);
    assert_eq!(column(&report["results"][0]["tests"], "name"), ["2", "6", "10"]);
    let outcome = folder.run("audit corridor --tests t --out report").exits(1);
    outcome.says("holds `no`, but the answer is `NO`").says("repeats t/2.in").says("Survivors");
    assert!(folder.read("report/report.html").contains("repeats t/2.in"));
}

#[test]
fn a_wrong_answer_file_fails_a_strong_set_and_a_duplicate_does_not() {
    let folder = Folder::new();
    folder.run("gen corridor --format kattis --out package").exits(0);
    folder.write("package/data/secret/again.in", SAMPLE).write("package/data/secret/again.ans", "YES\n");
    folder.run("audit corridor --tests package --junit good.xml").exits(0).says("Duplicates");
    assert!(!folder.read("good.xml").contains("<failure"));
    folder.write("package/data/secret/again.ans", "NO\n");
    folder.run("audit corridor --tests package --junit bad.xml").exits(1).says("Wrong answer files");
    assert_eq!(folder.read("bad.xml").matches("<failure").count(), 1);
}

#[test]
fn a_set_with_no_valid_test_lets_everything_through() {
    let folder = Folder::new();
    folder.write("t/1.in", include_str!("../../../gen/castle/sample-1.in"));
    folder
        .run("audit corridor --tests t")
        .exits(1)
        .says("Invalid inputs")
        .says("Audited 0 tests")
        .says("Rejected 0 of");
}

#[test]
fn a_path_without_tests_is_an_error() {
    let folder = Folder::new();
    folder.write("t/case.txt", SAMPLE).write("t.zip", "");
    folder.run("audit corridor --tests t").exits(2).says("a test is a pair of files");
    folder.run("audit corridor --tests t.zip").exits(2).says("unpack it first");
    folder.run("audit corridor --tests absent").exits(2).says("absent");
    assert!(!folder.join("reports").exists());
}

#[test]
fn the_users_programs_are_rejected_or_get_a_case_that_rejects_them() {
    if !have(&["python3"]) {
        return;
    }
    let folder = Folder::new();
    folder.write("t/1.in", SAMPLE).write("t/2.in", "3\nS X T\nX X X\nX X X\n");
    folder.write("wrong/no.py", "print('NO')\n").write("wrong/yes.py", "print('YES')\n");
    let report = folder.run("audit corridor wrong --tests t --out report --json").exits(1).json();
    let programs = Value::from(report["results"].as_array().unwrap().last_chunk::<2>().unwrap().to_vec());
    assert_eq!(column(&programs, "solution"), ["wrong/no.py", "wrong/yes.py"]);
    assert_eq!(column(&programs, "verdict"), ["WA", "AC"]);
    let survivor = report["audit"]["survivors"].as_array().unwrap().last().unwrap();
    assert_eq!(survivor["solution"], "wrong/yes.py");
    assert_eq!(folder.run(&format!("solve corridor report/{}", survivor["offer"]["input"])).stdout, "NO\n");
}

#[test]
fn only_a_program_that_ran_and_failed_counts_as_rejected() {
    if !have(&["g++"]) {
        return;
    }
    let folder = Folder::new();
    folder.write("wrong.cpp", include_str!("../../../gen/corridor/wrong/skips_first_cell.cpp"));
    folder
        .write("right.cpp", include_str!("../../../gen/corridor/accepted/every_triple.cpp"))
        .write("broken.cpp", "int");
    folder.run("audit corridor wrong.cpp").exits(0).says("Rejected 1 of 1 program");
    folder.run("audit corridor right.cpp --cases 20").exits(1).says("it may be right");
    folder.run("audit corridor broken.cpp").exits(2).says("did not run").says("Rejected 0 of 1 program");
}

#[test]
fn judge_blames_a_wrong_answer_file_and_not_the_program() {
    let folder = Folder::new();
    folder.write("t/1.in", SAMPLE).write("t/1.out", "NO\n");
    folder.run("judge corridor --cmd 'echo YES' --tests t").exits(2).says("t/1.out: holds `NO`");
    std::fs::remove_file(folder.join("t/1.out")).unwrap();
    folder.run("judge corridor --cmd 'echo YES' --tests t").exits(0);
}

#[test]
fn judge_needs_nothing_but_the_binary_and_the_program() {
    if !have(&["g++"]) {
        return;
    }
    let folder = Folder::new();
    folder.write("mine.cpp", include_str!("../../../gen/castle/accepted/two_states.cpp"));
    let judged = folder.run("judge castle mine.cpp --json").exits(0).json();
    assert_eq!(judged["results"][0]["cases"], folder.run("gen castle --check --json").json()["cases"]);
}
