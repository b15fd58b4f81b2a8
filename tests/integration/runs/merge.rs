use serde_json::{Value, json};

use super::{THREE_FAULTS, assert_same_run};
use crate::common::{Folder, have};

/// Runs `search` whole, and as four shards under GNU parallel. Returns the merged results.
fn compare(folder: &Folder, search: &str, code: i32) -> Value {
    folder.run(&format!("{search} --out whole")).exits(code);
    let shards =
        format!("parallel --will-cite gridstress {search} --jobs 1 --shard {{}}/4 --out shards/{{}} ::: 1 2 3 4");
    let failed_jobs = folder.run_shell(&shards).code;
    assert_eq!(failed_jobs > 0, code > 0);
    let merged = folder.run("merge shards/3 shards/1 shards/4 shards/2 --out merged --json").exits(code).json();
    assert_same_run(folder, "merged", "whole");
    assert_eq!(merged["search"], folder.report("whole")["search"]);
    merged["results"].clone()
}

#[test]
fn shards_that_pass_merge_to_one_run() {
    if have(&["parallel"]) {
        assert_eq!(compare(&Folder::new(), "fuzz --seed 5 --cases 2503", 0)[1]["cases"], 2503);
    }
}

#[test]
fn shards_that_fail_merge_to_the_lowest_failing_index() {
    if !have(&["parallel"]) {
        return;
    }
    for search in ["castle --solver key-times-n", "corridor --solver greedy-first", "castle --solver negative-index"] {
        let search = format!("fuzz {search} --seed 5 --cases 2000 --shrink-budget 500");
        let result = &compare(&Folder::new(), &search, 1)[0];
        assert_eq!(result["cases"], result["failures"][0]["index"].as_u64().unwrap() + 1);
    }
}

#[test]
fn shards_that_keep_going_merge_to_one_entry_a_fault() {
    if have(&["parallel"]) {
        let results = compare(&Folder::new(), "fuzz --solver strict-deadline --seed 5 --cases 1001 --keep-going", 1);
        assert_eq!(results[0]["failures"].as_array().unwrap().len(), 1);
        assert!(results[0]["failures"][0]["occurrences"].as_u64().unwrap() > 50);
    }
}

#[test]
fn shards_of_an_enumeration_merge_to_one_run() {
    if have(&["parallel"]) {
        assert_eq!(compare(&Folder::new(), "fuzz --exhaustive 3x4", 0)[1]["cases"], 11_328);
        compare(&Folder::new(), "fuzz castle --solver key-times-n --exhaustive 4x4 --shrink-budget 500", 1);
        compare(&Folder::new(), "fuzz corridor --solver skips-first-cell --exhaustive 3", 1);
    }
}

fn assert_programs_merge(flag: &str, faults: usize) {
    if have(&["parallel", "python3"]) {
        let folder = Folder::new();
        // Two programs of one name share the numbers of their repros' folders.
        folder.write("a/sol.py", THREE_FAULTS).write("b/sol.py", "print(4)").write("c/broken.py", "def");
        let search = format!("stress castle a b c --seed 2 --cases 120 --max-size 5 --shrink-budget 5 {flag}");
        let results = compare(&folder, &search, 1);
        assert_eq!(results[0]["failures"].as_array().unwrap().len(), faults);
        assert_eq!(results[2]["verdict"], "CE");
    }
}

#[test]
fn shards_of_programs_merge_to_one_run() {
    assert_programs_merge("", 1);
}

#[test]
#[ignore = "confirms every failure of 120 cases in a new process"]
fn shards_of_programs_that_keep_going_merge_to_one_run() {
    assert_programs_merge("--keep-going", 3);
}

/// Shards that ran by time and got as far as `ends`, which a clock cannot be made to arrange.
fn uneven_shards(folder: &Folder, search: &str, ends: [u64; 3]) {
    for (number, end) in (1..).zip(ends) {
        folder.run(&format!("{search} --cases {end} --shard {number}/3 --out {number}"));
        folder.edit_report(&number.to_string(), |report| {
            (report["search"]["cases"], report["search"]["seconds"]) = (Value::Null, json!(1.0))
        });
    }
}

#[test]
fn timed_shards_cover_only_what_all_of_them_reached() {
    let folder = Folder::new();
    for (number, time) in [(1, "20ms"), (2, "300ms"), (3, "100ms")] {
        folder.run(&format!("fuzz castle --seed 9 --time {time} --shard {number}/3 --out {number}")).exits(0);
        folder.edit_report(&number.to_string(), |report| report["search"]["seconds"] = json!(1.0));
    }
    let shards = ["1", "2", "3"].map(|name| folder.report(name)["results"][0].take());
    let end = shards.iter().map(|shard| shard["coverage"]["end_index"].as_u64().unwrap()).min().unwrap();
    let merged = folder.run("merge 1 2 3 --json").exits(0).json()["results"][0].take();
    let whole = folder.run(&format!("fuzz castle --seed 9 --cases {end} --json")).exits(0).json();
    assert_eq!(merged["coverage"], whole["results"][0]["coverage"]);
    assert_eq!(merged["cases"], shards.iter().map(|shard| shard["cases"].as_u64().unwrap()).sum::<u64>());
}

#[test]
fn a_failure_beyond_a_slow_shard_is_kept_and_the_gap_is_not_claimed() {
    let search = "fuzz castle --solver key-times-n --seed 5 --shrink-budget 500";
    let folder = Folder::new();
    let whole = folder.run(&format!("{search} --out whole --json")).exits(1).json()["results"][0].take();
    let index = whole["failures"][0]["index"].as_u64().unwrap();
    assert!(index > 6);
    uneven_shards(&folder, search, [index + 1, index + 40, index + 7]);
    folder.run("merge 1 2 3 --out merged").exits(1);
    assert_same_run(&folder, "merged", "whole");

    let (folder, slow) = (Folder::new(), (index + 1) % 3);
    uneven_shards(&folder, search, [0, 1, 2].map(|place| if place == slow { slow + 3 } else { 1000 }));
    let merged = folder.run("merge 1 2 3 --json").exits(1).says("different places").json()["results"][0].take();
    assert_eq!(merged["failures"], whole["failures"]);
    assert_eq!(merged["coverage"]["end_index"], slow + 3);
    assert_eq!(merged["cases"], (0..=index).filter(|&at| at % 3 != slow || at == slow).count());
}

#[test]
fn a_missing_repeated_partial_or_mismatched_shard_is_named() {
    let folder = Folder::new();
    let shard = |name: &str, rest: &str| folder.run(&format!("fuzz --out {name} {rest}"));
    for number in 1..=3 {
        shard(&format!("s{number}"), &format!("castle --seed 1 --cases 30 --shard {number}/3")).exits(0);
    }
    let refused = |shards: &str, words: &str| {
        let outcome = folder.run(&format!("merge {shards} --out merged")).exits(2).says(words);
        assert!(!folder.join("merged").exists());
        outcome
    };
    refused("s1 s3", "shard 2/3 is missing");
    refused("s1 s2 s3 s2", "shard 2/3 in s2 is repeated in s2");
    refused("s1 s2 nowhere", "nowhere").says("shard 3/3 is missing");
    for (name, rest, difference) in [
        ("seed", "castle --seed 2 --cases 30 --shard 1/3", "--seed is 2, not 1"),
        ("cases", "castle --seed 1 --cases 31 --shard 1/3", "--cases is 31, not 30"),
        ("count", "castle --seed 1 --cases 30 --shard 1/4", "number of shards is 4, not 3"),
        ("family", "castle --seed 1 --cases 30 --shard 1/3 --family maze", "--family"),
        ("size", "castle --seed 1 --cases 30 --shard 1/3 --max-size 5", "--max-size"),
        ("going", "castle --seed 1 --cases 30 --shard 1/3 --keep-going", "--keep-going"),
        ("solver", "castle --seed 1 --cases 30 --shard 1/3 --solver reference", "list of solutions"),
        ("both", "--seed 1 --cases 30 --shard 1/3", "list of solutions"),
    ] {
        shard(name, rest).exits(0);
        refused(&format!("{name} s2 s3"), &format!("in {name} does not match")).says(difference);
    }
    let original = folder.read("s2/report.json");
    for (pointer, value, words) in [
        ("/partial", json!(true), "shard 2/3 in s2 is partial"),
        ("/tool_version", json!("0.0.1"), "its gridstress version"),
        ("/results/0/coverage/mix_version", json!(99), "its mix version"),
        ("/results", json!([]), "its list of solutions"),
        ("/schema", json!(2), "from a later release"),
    ] {
        folder.write("s2/report.json", &original);
        folder.edit_report("s2", |report| *report.pointer_mut(pointer).unwrap() = value);
        refused("s1 s2 s3", words).says("s2");
    }
    folder.write("s2/report.json", &original[..100]);
    refused("s1 s2 s3", "s2/report.json: not a gridstress record");
    folder.write("s2/report.json", &original).run("merge s1 s2 s3").exits(0);
    folder.run("fuzz --shard 1/2").exits(2).says("needs --seed");
}

#[test]
fn shards_of_an_edited_program_do_not_merge() {
    if have(&["python3"]) {
        let folder = Folder::new();
        for number in [1, 2] {
            folder.write("sol.py", format!("print({number})"));
            folder.run(&format!("stress castle sol.py --seed 1 --shrink-budget 0 --shard {number}/2 --out {number}"));
        }
        folder.run("merge 1 2").exits(2).says("its source hash for sol.py");
    }
}

#[test]
fn shards_of_gen_hold_the_files_of_one_run() {
    let folder = Folder::new();
    folder.run("gen corridor --cases 31 --seed 3 --out whole").exits(0);
    let shards = (1..=4).flat_map(|number| {
        folder.run(&format!("gen corridor --cases 31 --seed 3 --shard {number}/4 --out {number}")).exits(0);
        folder.tree(&number.to_string())
    });
    let mut shards: Vec<_> = shards.collect();
    shards.sort();
    assert_eq!(shards, Vec::from_iter(folder.tree("whole")));
}
