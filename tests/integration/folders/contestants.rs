//! Samples alone, the files beside a program, and the retry loop.

use crate::common::{Folder, have};

const DOUBLE: &str = "print(2 * int(input()))";
const WRONG: &str = "print(2 * int(input()) % 256)";

fn programs() -> Folder {
    let folder = Folder::new();
    folder.write("right.py", DOUBLE).write("mine.py", WRONG);
    folder
}

#[test]
fn samples_alone_judge_in_every_usual_layout() {
    for (input, answer, name) in [
        ("sample-#.in", "sample-#.out", "sample-2"),
        ("in#.txt", "ans#.txt", "2"),
        ("input0#.txt", "OUTPUT0#.TXT", "02"),
        ("Test#/SUM.INP", "Test#/sum.out", "Test2/SUM"),
        ("#/input.txt", "#/output.txt", "2"),
        ("input/input#.txt", "output/output#.txt", "2"),
        ("0#", "0#.a", "02"),
        ("sum.in.#", "sum.out.#", "sum-2"),
        ("00#.dat", "00#.ans", "002"),
        ("sum.in.#a", "sum.out.#a", "sum-2a"),
        ("in/max_ans_#.txt", "out/max_ans_#.txt", "max-2"),
        ("in/0#.in", "out/0#.out", "in/02"),
        ("I.#", "O.#", "2"),
        ("#.in.txt", "#.out.txt", "2"),
    ] {
        if !have(&["python3"]) {
            return;
        }
        let folder = programs();
        for (number, text, right) in [("1", "3\r\n", "6\r\n"), ("2", "\u{feff}200", "400\n\n")] {
            folder.write(&format!("t/{}", input.replace('#', number)), text);
            folder.write(&format!("t/{}", answer.replace('#', number)), right);
        }
        folder.write("t/notes.txt", "").write("t/input.cpp", "").write("t/input.txt", "x").write("t/output.txt", "y");
        let report = folder.run("judge --tests t right.py mine.py --json").exits(1).json();
        let tests = |place: usize| report["results"][place]["tests"].as_array().unwrap().clone();
        let verdicts = [tests(0), tests(1)].concat().into_iter().map(|test| test["verdict"].clone());
        assert_eq!(Vec::from_iter(verdicts), ["AC", "AC", "AC", "WA"], "{input}");
        assert_eq!(tests(1)[1]["name"], name);
    }
}

#[test]
fn a_programs_own_output_is_no_answer_and_a_missing_answer_ends_the_run() {
    if have(&["python3"]) {
        let folder = programs();
        folder
            .write("t/in1.txt", "200\n")
            .write("t/ans1.txt", "400\n")
            .write("t/out1.txt", "144\n")
            .write("t/in2.txt", "1\n");
        folder.run("judge --tests t right.py").exits(2).says("t/in2.txt has no answer file");
        folder.write("t/ans2.txt", "2\n").run("judge --tests t right.py").exits(0).says("passes 2 of 2");
        folder.run("judge --tests t mine.py --tolerance 1e-6").exits(1);
        folder.write("mine.py", "print(2.0000001 * int(input()))").run("replay").exits(0).says("now passes");
        folder.write("u/1.in", "1\n").run("judge --tests u right.py").exits(2).says("u/1.in has no answer file");
        folder.write("u/1.out", "2\n").write("u/input2.txt", "2\n").write("u/output2.txt", "4\n");
        folder.run("judge --tests u right.py").exits(0).says("passes 2 of 2");
    }
}

#[test]
fn cph_brings_each_programs_tests_and_limits() {
    if have(&["python3"]) {
        let folder = programs();
        let saved = r#"{"timeLimit": 700, "memoryLimit": 64, "tests": [{"id": 1, "input": "200", "output": "400"}, {"input": "", "output": ""}]}"#;
        folder.write(".cph/.mine.py_0a1b.prob", saved).write(".cph/.right.py_2c3d.prob", saved.replace("200", "7"));
        for command in ["judge mine.py", "judge --tests .cph mine.py", "judge --tests . mine.py"] {
            let result = folder.run(&format!("{command} --json")).exits(1).json()["results"][0].take();
            assert_eq!((&result["cases"], &result["failures"][0]["actual"]), (&1.into(), &"144".into()));
            assert_eq!(result["problem_origin"]["limits"]["cpu_seconds"], 0.7);
        }
        folder.run("replay right.py").exits(0);
        folder.write("third.py", DOUBLE).run("judge --tests .cph third.py").exits(2).says("several programs");
        folder
            .write(".cph/.mine.py_0a1b.prob", "{")
            .run("judge --tests .cph mine.py")
            .exits(2)
            .says("0a1b.prob: not a file");
    }
}

#[test]
fn stress_takes_the_files_beside_a_program_and_replay_the_last_failure() {
    if have(&["python3"]) {
        let folder = programs();
        folder.write("Brute.py", DOUBLE).write("sample1.in", "3\n").write("sample1.out", "6\n");
        folder.run("replay").exits(2).says("no failure is saved");
        folder.run("stress mine.py").exits(2).says("gridstress spec sample1.in > input.spec");
        folder.write("input.spec", "n\n1 <= n <= 1000\n");
        let outcome = folder.run("stress mine.py").exits(1).says("128").says("replay  gridstress replay\n");
        assert_eq!(outcome.stderr, "using spec input.spec, reference Brute.py, sample sample1.in\n");
        assert!(outcome.stdout.lines().count() < 20, "{}", outcome.stdout);
        assert_eq!(outcome.stdout.matches("prints a wrong answer").count(), 1);
        folder.run("stress right.py --cases 5").exits(0);
        folder.run("replay").exits(1).says("still fails");
        folder.write("mine.py", DOUBLE).run("replay").exits(0).says("now passes");
    }
}

#[test]
fn a_programs_own_name_chooses_among_the_files_of_a_contest() {
    if have(&["python3"]) {
        let folder = Folder::new();
        folder.write("c/a.py", WRONG).write("c/a_brute.py", DOUBLE).write("c/a1.in", "3\n").write("c/a1.out", "6\n");
        folder
            .write("c/b.py", "print(0)")
            .write("c/brute.py", "print(0)")
            .write("c/b1.in", "x\n")
            .write("c/b1.out", "0\n");
        folder.write("c/a.spec", "n\n1 <= n <= 1000\n").write("c/input.spec", "n\n1 <= n <= 2\n");
        folder.run("stress c/a.py").exits(1).says("using spec c/a.spec, reference c/a_brute.py, sample c/a1.in\n");
        folder.write("c/naive.py", "").run("stress c/b.py").exits(2).says("c/brute.py and c/naive.py may each be");
        folder.write("c/b1.in", "1\n").run("stress c/b.py --reference c/brute.py --cases 3").exits(0);
        folder.run("stress c/brute.py --spec c/input.spec --reference c/a_brute.py").exits(1);
        folder.run("replay c/a.py").exits(1).says("128");
        folder.run("stress c/a.py --spec c/a.spec --cases 3").exits(0).says("using reference c/a_brute.py");
        folder.run("stress c/gone.py").exits(2).says("there is no file or folder c/gone.py");
    }
}

#[test]
fn samples_run_first_and_check_the_brute_force_where_it_can_answer() {
    if have(&["python3"]) {
        let folder = programs();
        folder.write("input.spec", "n\n1 <= n <= 1000\n").write("t/1.in", "200\n").write("t/1.out", "400\n");
        folder.write("brute.py", WRONG).run("stress right.py --tests t").exits(2).says("but t/1.out holds `400`");
        folder.write("brute.py", DOUBLE).run("stress mine.py --tests t").exits(1).says("found on test 1, a sample");
    }
}

#[test]
#[ignore = "waits for the brute force to run out of time"]
fn a_sample_that_is_too_large_for_the_brute_force_is_named() {
    if have(&["python3"]) {
        let folder = programs();
        folder.write("input.spec", "n\n1 <= n <= 1000\n").write("t/1.in", "200\n").write("t/1.out", "400\n");
        folder.write(
            "brute.py",
            "import time\nn = int(input())\nwhile n == 200 and time.process_time() < 5: pass\nprint(2 * n)",
        );
        folder.run("stress right.py --tests t --cases 3 --seed 1").exits(0).says("t/1.in is too large for brute.py");
    }
}
