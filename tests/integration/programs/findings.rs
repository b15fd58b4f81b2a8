//! Finding, shrinking and explaining a program's fault.

use super::{IN_TIME, edited, expect, first_result, late, mentions, right};
use crate::common::{Folder, have};

/// Runs the program through a command that counts its starts.
fn cases_and_further_runs(source: &str, size: &str, seed: u32) {
    let folder = Folder::new();
    folder.write("a.c", source);
    assert!(
        std::process::Command::new("gcc").args(["-O1", "a.c"]).current_dir(folder.path()).status().unwrap().success()
    );
    folder.write("runs", "");
    let command = format!("stress castle --cmd 'echo >> runs && ./a.out' --seed {seed} --cases 1000 --jobs 1 --json");
    let result = expect(first_result(&folder.run(&command)), "WA");
    assert_eq!(result["failures"][0]["size"], size);
    assert!(folder.read("runs").len() as u64 - result["cases"].as_u64().unwrap() <= 500);
}

#[test]
fn rare_faults_are_caught_in_1000_cases_and_shrunk_in_500_runs() {
    assert_rare_faults_are_caught_and_shrunk(1);
}

#[test]
#[ignore = "repeats the searches with two more seeds"]
fn rare_faults_are_caught_and_shrunk_on_further_seeds() {
    (2..=3).for_each(assert_rare_faults_are_caught_and_shrunk);
}

fn assert_rare_faults_are_caught_and_shrunk(seed: u32) {
    if have(&["gcc"]) {
        cases_and_further_runs(&edited("castle.c", IN_TIME, "best <= t && m < 100"), "3×100", seed);
        cases_and_further_runs(&late("castle.c"), "3×3", seed);
    }
}

#[test]
fn nothing_is_said_of_a_fault_that_only_looks_like_a_known_one() {
    if have(&["gcc"]) {
        for fault in ["best <= t && (best < t || n < 6)", "best < t && m < 100", "0"] {
            let folder = Folder::new();
            let outcome =
                folder.write("a.c", edited("castle.c", IN_TIME, fault)).run("stress castle a.c --seed 1").exits(1);
            assert!(!outcome.stdout.contains("behaves like"), "{fault}: {}", outcome.stdout);
        }
    }
}

#[test]
fn the_samples_come_first_and_a_pass_says_what_was_tried() {
    let folder = Folder::new();
    mentions(&first_result(&folder.run("stress corridor --cmd 'echo YES' --json"))["failures"][0]["case_id"], "sample");
    if have(&["gcc"]) {
        folder
            .write("a.c", right("castle.c"))
            .run("stress castle a.c --cases 300")
            .exits(0)
            .says("300 cases of")
            .says("slowest");
    }
}

#[test]
fn shrink_and_replay_take_programs_and_a_moved_report_still_runs() {
    if have(&["python3"]) {
        let folder = Folder::new();
        folder
            .write("big.in", folder.run("replay castle:longest.v1:max100:seed1:0").stdout)
            .write("a.py", late("castle.py"));
        folder.run("shrink castle big.in a.py --out out").exits(1).says("from 100×100 to 3×3");
        folder.run("replay out").exits(1).says("still fails 1 of 1");
        folder.write("a.py", right("castle.py")).run("replay out").exits(0);
        let elsewhere = Folder::new();
        std::fs::rename(folder.join("out"), elsewhere.join("moved")).unwrap();
        drop(folder);
        elsewhere.run("replay moved").exits(1).says("the copy saved with the failure");
        elsewhere.write("b.py", right("castle.py")).run("replay moved b.py").exits(0);
    }
}

#[test]
fn replay_passes_no_compile_error_and_keeps_the_include_folders() {
    if have(&["gcc"]) {
        let folder = super::with_one_test();
        folder.write("a.c", "oops").run("judge castle a.c --tests tests --out unbuilt").exits(1);
        folder.run("replay unbuilt").exits(1).says("oops");
        folder.write("a.c", right("castle.c")).run("replay unbuilt").exits(0).says("builds now");
        folder.write("lib/five.h", "#include <stdio.h>\nint main() { puts(\"5\"); }").write("b.c", "#include <five.h>");
        folder.run("judge castle b.c --include lib --tests tests --out wrong").exits(1);
        expect(first_result(&folder.run("replay wrong --json")), "WA");
    }
}

#[test]
fn one_pass_does_not_clear_a_flaky_failure() {
    let folder = Folder::new();
    let rarely_wrong = "--cmd 'echo >> runs; test $(($(wc -l < runs) % 20)) = 1 || echo 10'";
    folder.run(&format!("stress castle {rarely_wrong} --cases 1 --shrink-budget 0 --out out")).exits(1).says("flaky");
    folder.run(&format!("replay out {rarely_wrong}")).exits(1);
}

#[test]
fn a_loose_input_in_a_corpus_is_run() {
    let folder = super::with_one_test();
    folder.run("fuzz castle --solver strict-deadline --cases 1 --corpus tests").exits(1).says("From the corpus: 1.in");
}
