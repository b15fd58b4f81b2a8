//! Plans and locks that users keep and edit.

use super::{entries, pairs, texts};
use crate::common::Folder;
use crate::docs;

const PLAN: &str = include_str!("../data/plan-version-1/plan.toml");
const LOCK: &str = include_str!("../data/plan-version-1/plan.lock");

fn with_plan(plan: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write("p/plan.toml", plan).write("p/sealed.in", include_str!("../data/plan-version-1/sealed.in"));
    folder
}

#[test]
fn a_plan_is_read_however_an_editor_saved_it() {
    let windows = format!("\u{feff}{}", PLAN.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let indented: String = PLAN.lines().map(|line| format!("\t{line} \n")).collect();
    for plan in [windows.into_bytes(), utf16, indented.into_bytes(), PLAN.replace("\"maze.v1\"", "'maze'").into()] {
        let folder = with_plan(plan);
        folder.write("p/plan.lock", LOCK.replace('\n', "\r\n")).run("gen castle --plan p/plan.toml --check").exits(0);
    }
}

#[test]
fn a_mistake_gets_its_line_and_a_suggestion() {
    for (right, wrong, line, message) in [
        ("version = 1", "version = 4\nnovelty = 1", 2, "needs a later gridstress"),
        ("version = 1\n", "", 1, "add `version = 3`"),
        ("problem = \"castle\"", "problem = \"corridor\"", 3, "is for `corridor`"),
        ("[[group]]", "[[groups]]", 5, "did you mean `group`?"),
        ("\"fixed\"", "\"../Fixed cases\"", 6, "try `fixed-cases`"),
        ("\"fixed\"", "“fixed”", 6, "curly quotes"),
        ("purpose = \"the first sample\"\n", "", 16, "no `purpose`"),
        ("1 1 1\n", "1 7 1\n", 11, "`7`"),
        ("sealed.in", "absent.in", 14, "paths start from the plan's folder"),
        ("\"sealed.in\"", "\"sealed.in\", \"sealed.in\"", 14, "repeats one from line 14"),
        ("sample = true", "sample = \"yes\"", 19, "true or false"),
        ("cases = [\"castle:sample.v1:max100:seed0:0\"]", "", 16, "has no cases"),
        ("\"mazes\"", "\"fixed\"", 23, "an earlier group"),
        ("castle:maze.v1", "castle:mace.v1", 25, "did you mean `maze`?"),
        ("castle:maze.v1", "corridor:maze.v1", 25, "a case of `corridor`"),
        (":seed7:123", "", 25, "not a case id"),
        ("\"maze.v1\"", "\"mase\"", 26, "did you mean `maze`?"),
        ("\"maze.v1\"", "\"maze.v99\"", 26, "up to version"),
        ("family = \"maze.v1\"", "", 22, "need a `family`"),
        ("max_size = 8", "max_size = 101", 26, "to 100"),
        ("max_size", "max-size", 27, "did you mean `max_size`?"),
        ("seed = 7\n", "", 26, "`seed = 1`"),
        ("count = 3", "count = -3", 29, "a whole number"),
        ("count = 3", "count = 0", 29, "at least 1"),
        ("count = 3", "count = 9223372036854775807", 29, "at most 10000 tests"),
        ("\"maze.v1\"", "\"sample\"", 26, "only 1 new case"),
    ] {
        let folder = with_plan(PLAN.replacen(right, wrong, 1));
        let outcome = folder.run("gen castle --plan p/plan.toml --out set").exits(2);
        outcome.says(&format!("p/plan.toml: line {line},")).says(message);
        assert_eq!(entries(&folder), ["p"]);
    }
}

#[test]
fn an_edited_plan_is_written_only_with_a_renewed_lock() {
    let folder = with_plan(PLAN.replace("count = 3", "count = 2").replace("3 3 4", "3 3 5"));
    folder.run("gen castle --plan p/plan.toml --check").exits(2).says("--write-lock");
    folder.write("p/plan.lock", LOCK);
    let outcome = folder.run("gen castle --plan p/plan.toml --check").exits(1);
    outcome.says("002-fixed: the input differs").says("007-mazes: locked, but no longer in the plan");
    folder.run("gen castle --plan p/plan.toml --out set").exits(2).says("add --write-lock");
    folder.run("gen castle --plan p/plan.toml --out set --write-lock").exits(0);
    folder.run("gen castle --plan p/plan.toml --out set --check").exits(0);
    assert_eq!(pairs(&texts(&folder, "set"), "out").len(), 6);
}

#[test]
fn a_changed_answer_fails_the_check() {
    let folder = with_plan(PLAN);
    folder.write("p/plan.lock", LOCK.replacen("answer = \"", "answer = \"0", 1));
    folder.run("gen castle --plan p/plan.toml --check").exits(1).says("001-sample: the answer differs");
}

#[test]
fn some_other_file_in_the_place_of_the_lock_is_not_replaced() {
    let folder = with_plan(PLAN);
    folder
        .write("p/plan.lock", "my notes")
        .run("gen castle --plan p/plan.toml --write-lock")
        .exits(2)
        .says("plan.lock");
    assert_eq!(folder.read("p/plan.lock"), "my notes");
}

#[test]
#[ignore = "chooses a whole set"]
fn a_private_plan_carries_the_fixed_cases_of_its_source() {
    let (folder, input) = (Folder::new(), "3\nS X T\nX X X\nS X T\n");
    let plan = "version = 1\nproblem = 'corridor'\n[[group]]\nname = 'corner'\npurpose = 'mine'\nfiles = ['a.in']\n";
    folder.write("plan.toml", plan).write("a.in", input);
    folder.run("gen corridor --plan plan.toml --seed 3 --save-plan elsewhere/new.toml").exits(0);
    folder.run("gen corridor --plan elsewhere/new.toml --out set").exits(0);
    assert_eq!(folder.read("set/001-corner.in"), input);
    assert!((50..=100).contains(&pairs(&texts(&folder, "set"), "out").len()));
}

#[test]
fn the_plan_in_the_manual_works() {
    let plan = docs::code_blocks("toml").into_iter().find(|block| block.contains("problem = \"castle\""));
    with_plan(plan.unwrap()).run("gen castle --plan p/plan.toml --out set").exits(0).says("Wrote 7 tests");
}
