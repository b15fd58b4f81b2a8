//! Reports from disk: those of every schema so far, and those with paths that are not to be followed.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::common::{Folder, data};

const REPRO: &str = "castle/shared-visited-1";

/// Holds shards `1` and `2`, as the first release wrote them. They are never to be made again.
fn schema_1() -> Folder {
    Folder::copy_of(&data("report-schema-1"))
}

#[test]
fn a_report_of_schema_1_replays_and_merges() {
    let folder = schema_1();
    folder.run("replay 1").exits(1).says("still fails 1 of 1");
    folder.run("replay 1 --solver optimized").exits(0).says("now passes 1 saved input");
    let result = &folder.run("merge 1 2 --out merged --json").exits(1).json()["results"][0];
    assert_eq!((&result["cases"], &result["failures"][0]["size"]), (&200.into(), &"4×3".into()));
    assert!(folder.read("merged/report.html").contains("<svg"));
    folder.run("replay merged").exits(1);
}

#[test]
fn a_repro_of_schema_1_replays_away_from_its_report() {
    let folder = schema_1();
    fs::rename(folder.join(&format!("1/{REPRO}")), folder.join("moved here")).unwrap();
    let failure = &folder.run("replay 'moved here' --json").exits(1).json()["results"][0]["failures"][0];
    assert_eq!(failure["expected"], folder.read("moved here/expected.out").trim());
    folder.run("merge 1 2").exits(2).says(REPRO);
}

#[test]
fn no_path_in_a_report_leads_out_of_its_folder() {
    let refused = |folder: &Folder, commands: &[&str]| {
        for command in commands {
            folder.run(&format!("{command} --out new")).exits(2).says("leads out of this folder");
            assert!(!folder.join("new").exists());
        }
    };
    let (folder, both) = (schema_1(), ["replay 1", "merge 1 2"]);
    let outside = folder.join(&format!("2/{REPRO}/repro.in"));
    for path in [json!(format!("../2/{REPRO}/repro.in")), json!(outside)] {
        folder.edit_report("1", |report| report["results"][0]["failures"][0]["input"] = path);
        refused(&folder, &both);
    }
    let alone = format!("replay 1/{REPRO}");
    for (link, commands) in
        [("repro.in", &[both[0], both[1], &alone][..]), ("source/a.py", &both), ("note.txt", &both[1..])]
    {
        let folder = schema_1();
        for shard in [1, 2] {
            let link = format!("{shard}/{REPRO}/{link}");
            fs::remove_file(folder.write(&link, "").join(&link)).unwrap();
            symlink(&outside, folder.join(&link)).unwrap();
        }
        refused(&folder, commands);
    }
}

#[test]
fn names_in_a_report_do_not_choose_where_merge_writes() {
    let folder = schema_1();
    for shard in ["1", "2"] {
        folder.edit_report(shard, |report| {
            (report["results"][0]["problem"], report["results"][0]["solution"]) = ("../../p".into(), "../../s".into())
        });
    }
    folder.run("merge 1 2 --out a/b/merged --corpus a/b/corpus").exits(1);
    assert!(folder.join("a/b/merged/p/s-1/repro.in").exists());
    assert_eq!(folder.tree("a").len(), folder.tree("a/b/merged").len() + folder.tree("a/b/corpus/p").len());
}

#[test]
fn a_pipe_in_the_place_of_an_input_is_refused() {
    let script = format!("rm 1/{REPRO}/repro.in; mkfifo 1/{REPRO}/repro.in; timeout 60 gridstress replay 1");
    schema_1().run_shell(&script).exits(2).says("not a regular file");
}
