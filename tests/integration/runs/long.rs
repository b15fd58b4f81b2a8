use std::io::{BufRead, BufReader};

use crate::common::{Folder, PROGRESS, have, signal, wait};

#[test]
fn a_timed_run_logs_its_seed_and_says_what_it_covered() {
    let folder = Folder::new();
    let outcome = folder.run("fuzz castle --time 200ms --out timed --json").exits(0);
    let timed = outcome.json();
    assert_eq!(outcome.stderr, format!("searching with --seed {}\n", timed["seed"]));
    let coverage = &timed["results"][0]["coverage"];
    let again = folder.run(&format!("fuzz castle --seed {} --cases {} --json", timed["seed"], coverage["end_index"]));
    assert_eq!(&again.json()["results"][0]["coverage"], coverage);
    assert_eq!(timed["results"][0]["cases"], coverage["end_index"]);
    assert_eq!(folder.run("fuzz --cases 10").exits(0).stderr, "");
}

#[test]
#[ignore = "waits 15 s for the first line"]
fn a_long_run_prints_plain_lines_without_a_terminal() {
    if !have(&["sleep"]) {
        return;
    }
    let folder = Folder::new();
    // It waits most of the time, and so leaves the cores to the other tests.
    let slow = "--cmd 'sh -c \"sleep 0.2; echo 4\"' --keep-going --shrink-budget 0 --jobs 1";
    let mut run = folder.spawn(&format!("stress castle {slow} --seed 1 --time 100s"));
    let line = BufReader::new(run.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    signal("TERM", run.id());
    wait(run).exits(143);
    let line = line.strip_prefix(PROGRESS).expect(&line);
    assert!(line.starts_with("castle sh") && !line.contains(['\x1b', '\r']), "{line}");
    assert!(line.ends_with(" left") || line.ends_with("shrinking"), "{line}");
}

#[test]
fn a_hundred_times_the_failures_take_the_same_files() {
    let folder = Folder::new();
    for cases in [50, 5000] {
        folder.run(&format!("fuzz --solver strict-deadline --seed 1 --keep-going --cases {cases} --out {cases}"));
    }
    assert_eq!(folder.tree("50/castle"), folder.tree("5000/castle"));
    assert!(folder.report("5000")["results"][0]["failures"][0]["occurrences"].as_u64().unwrap() > 500);
}

#[test]
#[ignore = "confirms each of 60 faults in new processes"]
fn faults_beyond_twenty_are_only_counted() {
    if !have(&["python3"]) {
        return;
    }
    let folder = Folder::new();
    folder.write("sol.py", "import os, sys, zlib\nos._exit(1 + zlib.crc32(sys.stdin.buffer.read()) % 60)");
    let search = "stress castle sol.py --seed 1 --cases 60 --max-size 6 --keep-going --shrink-budget 0";
    folder.run(&format!("{search} --out whole")).exits(1).says("failed in further ways");
    for number in [1, 2] {
        folder.run(&format!("{search} --shard {number}/2 --out {number}")).exits(1);
    }
    folder.run("merge 1 2 --out merged").exits(1);
    for name in ["whole", "merged"] {
        let result = &folder.report(name)["results"][0];
        let failures = result["failures"].as_array().unwrap();
        let listed: u64 = failures.iter().map(|failure| failure["occurrences"].as_u64().unwrap()).sum();
        assert_eq!((failures.len(), listed + result["unlisted_failures"].as_u64().unwrap()), (20, 60));
    }
    assert_eq!(folder.tree("merged/castle"), folder.tree("whole/castle"));
}
