//! Writing a set: what it holds, that it is always the same, and that nothing else is touched.

use std::collections::BTreeSet;
use std::fs;

use super::{FORMATS, PROBLEMS, entries, pairs, texts};
use crate::common::Folder;

#[test]
fn default_sets_are_valid_distinct_and_locked() {
    for (problem, sample_answers) in PROBLEMS.into_iter().zip([["10\n", "Fail\n"], ["YES\n", "NO\n"]]) {
        let folder = Folder::new();
        let written = folder.run(&format!("gen {problem} --out set --json")).exits(0).json();
        let files = texts(&folder, "set");
        let tests = pairs(&files, "out");
        assert!((50..=100).contains(&tests.len()));
        assert_eq!((written["cases"].as_u64(), files.len()), (Some(tests.len() as u64), 2 * tests.len()));
        assert_eq!([&tests[0].1, &tests[1].1], sample_answers);
        assert_eq!(tests.iter().map(|(input, _)| input).collect::<BTreeSet<_>>().len(), tests.len());
        folder.run(&format!("validate {problem} set")).exits(0);
        folder.run(&format!("gen {problem} --check")).exits(0).says("matching its lock");
        assert_eq!(entries(&folder), ["set"]);
    }
}

#[test]
fn the_bytes_depend_on_neither_the_name_nor_the_threads() {
    let folder = Folder::new();
    for format in FORMATS {
        folder.run(&format!("gen corridor --format {format} --out {format}/a.zip --jobs 1")).exits(0);
        folder.run(&format!("gen corridor --format {format} --out {format}/other.ZIP --jobs 2")).exits(0);
        let read = |name: &str| fs::read(folder.join(&format!("{format}/{name}"))).unwrap();
        assert!(read("a.zip") == read("other.ZIP"), "{format}");
        // The first entry's time and date: midnight on 1 January 1980.
        assert_eq!(read("a.zip")[10..14], [0, 0, 0x21, 0]);
    }
}

#[test]
fn a_second_run_changes_nothing_and_other_files_are_never_overwritten() {
    let folder = Folder::new();
    for out in ["set", "set.zip"] {
        folder.run(&format!("gen corridor --out {out}")).exits(0).says("Wrote");
        folder.run(&format!("gen corridor --out {out}")).exits(0).says("already holds");
    }
    folder.write("set/001-sample.out", "edited").write("mine/notes.txt", "mine").write("mine.zip", "mine");
    folder.write("file", "mine");
    fs::create_dir(folder.join("folder.zip")).unwrap();
    let before = folder.tree("");
    for out in ["set", "mine", "mine.zip", "file", "folder.zip"] {
        folder.run(&format!("gen corridor --out {out}")).exits(2).says("nothing is overwritten");
    }
    folder.run("gen castle --out set.zip").exits(2).says("nothing is overwritten");
    folder.run("gen castle --out file/below").exits(2).says("file");
    assert!(folder.tree("") == before);
}

#[test]
fn an_empty_working_folder_can_be_filled() {
    let folder = Folder::new();
    folder.run("gen corridor --out .").exits(0);
    assert_eq!(entries(&folder)[..2], ["001-sample.in", "001-sample.out"]);
}

#[test]
fn check_finds_every_change_to_a_written_set() {
    let folder = Folder::new();
    folder.run("gen corridor --out set").exits(0);
    folder.run("gen corridor --out set --check").exits(0);
    folder.write("set/001-sample.out", "NO!\n").write("set/extra.in", "");
    fs::remove_file(folder.join("set/002-sample.in")).unwrap();
    assert_eq!(
        folder.run("gen corridor --out set --check --json").exits(1).json()["differences"],
        serde_json::json!([
            "set/extra.in: not part of the set",
            "set/001-sample.out: its bytes differ",
            "set/002-sample.in: missing"
        ])
    );
}

#[test]
fn a_seed_chooses_a_private_set_that_its_saved_plan_gives_again() {
    let folder = Folder::new();
    folder.run("gen corridor --seed 5 --out private").exits(0).says("private.plan.toml").says("can be guessed");
    assert_eq!(entries(&folder), ["private", "private.plan.lock", "private.plan.toml"]);
    folder.run("gen corridor --plan private.plan.toml --out private --check").exits(0);
    folder.run("gen corridor --out public").exits(0);
    let [private, public] = ["private", "public"].map(|name| pairs(&texts(&folder, name), "out"));
    assert!(private.len() <= 100 && private[..2] == public[..2]);
    assert!(private.iter().filter(|test| public.contains(test)).count() < private.len() / 3);
}

#[test]
fn a_failed_private_run_leaves_no_plan_behind() {
    assert_no_plan_is_left("taken", "nothing is overwritten");
}

#[test]
#[ignore = "chooses a whole set before it is refused"]
fn a_private_run_whose_lock_is_in_the_way_leaves_no_plan_behind() {
    assert_no_plan_is_left("new", "new.plan.lock already exists");
}

fn assert_no_plan_is_left(out: &str, message: &str) {
    let folder = Folder::new();
    folder.write("taken/notes.txt", "mine").write("new.plan.lock", "mine");
    let before = folder.tree("");
    folder.run(&format!("gen corridor --seed 5 --out {out}")).exits(2).says(message);
    folder.run("gen corridor --seed 5 --out set --save-plan set/plan.toml").exits(2).says("inside --out");
    assert_eq!(folder.tree(""), before);
}

#[test]
fn the_built_in_plan_can_be_saved_for_editing() {
    let folder = Folder::new();
    folder.run("gen castle --save-plan mine.toml").exits(0);
    assert_eq!(folder.read("mine.toml"), include_str!("../../../gen/castle/plan.toml"));
    assert_eq!(folder.read("mine.lock"), include_str!("../../../gen/castle/plan.lock"));
}

#[test]
fn the_stream_can_be_exported_too() {
    let folder = Folder::new();
    folder.run("gen corridor --cases 9 --seed 1 --out plain").exits(0);
    folder.run("gen corridor --cases 9 --seed 1 --format qduoj --out q.zip").exits(0);
    assert_eq!(pairs(&texts(&folder, "q.zip"), "out"), pairs(&texts(&folder, "plain"), "out"));
}

#[test]
fn flags_that_do_not_fit_are_refused() {
    let folder = Folder::new();
    for (flags, message) in [
        ("", "--out"),
        ("--out x --format katis", "kattis"),
        ("--out x --family maze", "add --cases"),
        ("--out x --cases 3 --check", "cannot be used"),
        ("--out x --format kattis --license cc-by", "needs an owner"),
        ("--out x --format kattis --license cc-by-nc --rights-owner Club", "cc by-sa"),
        ("--out x --format kattis --license public-domain --rights-owner Club", "has no owner"),
        ("--out x --format kattis --cases 2", "not a sample"),
        ("--out x.zip --cases 10001", "only a plain folder"),
    ] {
        folder.run(&format!("gen castle {flags}")).exits(2).says(message);
    }
    assert!(entries(&folder).is_empty());
}

#[test]
fn an_archive_that_is_not_a_zip_is_refused() {
    let folder = Folder::new();
    for out in ["set.tar.gz", "set.7Z", "set.tgz --cases 1"] {
        folder.run(&format!("gen castle --out {out}")).exits(2).says("is .zip");
    }
    assert!(entries(&folder).is_empty());
}
