//! An input on which the problem's right solutions disagree is never held against a program.

use super::{doubling, repro};
use crate::common::{Folder, have};

/// Like the program `wrong.py`, it is wrong from 128 on.
fn with_a_wrong_second_reference() -> Folder {
    let folder = doubling();
    folder.write("p/correct2.py", "print(2 * int(input()) % 256)");
    folder
}

#[test]
fn a_program_that_fails_only_on_disputed_inputs_is_neither_blamed_nor_passed() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let folder = with_a_wrong_second_reference();
    let outcome = folder.run("stress p wrong.py --seed 1 --cases 3 --json --out out").exits(2);
    let outcome = outcome.says("fails on a disputed input: p/correct.c prints").says("but p/correct2.py prints");
    assert_eq!(outcome.json()["results"][0]["verdict"], "SKIPPED");
    folder.write("big.in", "200\n").run("shrink p big.in wrong.py").exits(2).says("prints `400`, but p/correct2.py");
}

#[test]
fn the_search_goes_past_disputed_inputs_to_a_failure_that_stands() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let folder = with_a_wrong_second_reference();
    folder.write("p/1.in", "200\n").write("p/2.in", "100\n");
    folder.write("off.py", "n = int(input()); print(2 * n + (n >= 100))");
    let outcome = folder.run("stress p off.py --cases 2 --json --out out").exits(1);
    assert_eq!(repro(&folder, &outcome), "100\n");
}

#[test]
fn right_solutions_with_the_same_bug_do_not_shield_each_other() {
    if have(&["gcc", "python3"]) {
        let folder = with_a_wrong_second_reference();
        folder.write("p/correct3.py", folder.read("wrong.py"));
        let report = folder.run("fuzz p --seed 1 --cases 3 --shrink-budget 0 --json").exits(1).json();
        assert_eq!([0, 1, 2].map(|index| report["results"][index]["verdict"].clone()), ["AC", "WA", "WA"]);
    }
}

#[test]
fn judge_gives_no_score_that_rests_on_a_disputed_test() {
    if have(&["gcc", "python3"]) {
        let folder = with_a_wrong_second_reference();
        folder.write("t/1.in", "200\n").run("judge p wrong.py --tests t").exits(2).says("disputed input");
        folder.write("t/1.out", "400\n").run("judge p wrong.py --tests t").exits(1);
    }
}

#[test]
fn merged_shards_give_the_verdict_of_a_single_run() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let folder = with_a_wrong_second_reference();
    folder.write("off.py", "n = int(input()); print(2 * n + (n >= 100))");
    for (out, inputs, codes) in [("a", ["200", "100"], [2, 1, 1]), ("b", ["1", "200"], [0, 2, 2])] {
        folder.write("p/1.in", format!("{}\n", inputs[0])).write("p/2.in", format!("{}\n", inputs[1]));
        for shard in [1, 2] {
            let flags = format!("--seed 1 --cases 2 --shrink-budget 0 --shard {shard}/2 --out {out}{shard}");
            folder.run(&format!("stress p off.py {flags}")).exits(codes[shard - 1]);
        }
        folder.run(&format!("merge {out}1 {out}2")).exits(codes[2]).says("off.py");
    }
}

#[test]
fn a_solution_that_fails_a_test_with_an_answer_file_disputes_nothing() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        folder.write("p/correct2.py", "assert input() == '1'; print(2)");
        folder.write("p/1.in", "1\n").write("p/1.out", "2\n").write("p/2.in", "2\n").write("p/2.out", "4\n");
        let outcome = folder.run("stress p wrong.py --seed 1 --cases 5 --shrink-budget 0").exits(1);
        outcome.says("p/correct2.py fails p/2.in, so it is not consulted");
    }
}

#[test]
fn the_debug_log_says_what_ran_and_who_is_at_fault() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let (folder, command) = (doubling(), "stress p wrong.py --seed 1 --cases 3 --shrink-budget 0 --json");
    let logged = folder.run(&format!("{command} -v")).exits(1);
    assert_eq!(logged.json()["results"][0]["verdict"], "WA");
    logged.says("stage=Stream").says("case{id=\"p:generator.").says("program=\"wrong.py\"").says("blamed=Program");
    assert_eq!(folder.run(command).exits(1).stderr, "");
}
