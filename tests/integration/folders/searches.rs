//! A search is fair to each program, and says how far it got.

use super::{SEEDED, doubling, doubling_with_python};
use crate::common::{Folder, have};

#[test]
fn shrinking_takes_no_time_from_the_next_program() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        folder.write("p/1.in", "1000\n");
        // It fails the first case at once, and each run while that is shrunk outlasts all of --time.
        folder.write("a.py", "import time\nif input() != '1000': time.sleep(0.3)\nprint(0)");
        let report =
            folder.run("stress p a.py right.py --time 300ms --shrink-budget 2 --jobs 1 --json").exits(1).json();
        let [first, late] = [0, 1].map(|index| &report["results"][index]);
        assert!(first["failures"][0]["shrink_calls"].as_u64() >= Some(1), "{first}");
        // A right program is searched until its share ends, so a slower machine only makes this longer.
        assert_eq!(late["verdict"], "AC");
        assert!(late["seconds"].as_f64() >= Some(0.15), "{late}");
    }
}

#[test]
fn a_program_that_was_hardly_tried_is_no_plain_pass() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        folder.run("stress p right.py --time 1ms --out out --junit j.xml").exits(0).says("hardly tried: only");
        assert!(folder.read("j.xml").contains("<skipped"));
        assert!(folder.read("out/report.html").contains("had too little time"));
        assert!(!folder.run("stress p right.py --cases 2").exits(0).stdout.contains("hardly"));
    }
}

#[test]
fn a_small_wrong_answer_is_reported_beside_a_time_out() {
    if have(&["python3", "gcc"]) {
        let folder = doubling_with_python(&["generator"]);
        folder.write("p/1.in", "1000\n").write("p/generator.py", format!("{SEEDED}print(r.randint(1, 9))"));
        let source = "#include <stdio.h>\n#include <time.h>\nint main() { int n = 0; scanf(\"%d\", &n);\n\
                      while (n == 1000 && clock() < 3 * CLOCKS_PER_SEC) {} printf(\"%d\", n == 7 ? 0 : 2 * n); }";
        folder.write("both.c", source);
        let failures = |command: &str| {
            let report = folder.run(&format!("{command} --json")).exits(1).json();
            let failures = report["results"][0]["failures"].as_array().unwrap().iter();
            failures.map(|failure| (failure["verdict"].to_string(), failure["index"].as_u64())).collect::<Vec<_>>()
        };
        let stress = "stress p both.c --seed 1 --cases 200 --time-limit 100ms --shrink-budget 0";
        let whole = failures(stress);
        assert_eq!(whole.iter().map(|(verdict, _)| verdict).collect::<Vec<_>>(), ["\"TLE\"", "\"WA\""]);
        (1..=2).for_each(|shard| _ = folder.run(&format!("{stress} --shard {shard}/2 --out {shard}")));
        assert_eq!(failures("merge 1 2"), whole);
    }
}

#[test]
fn a_run_that_did_not_happen_has_no_pass() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["correct"]);
        folder
            .write("p/sample_1.in", "1\n")
            .write("p/sample_1.out", "2\n")
            .write("p/correct.py", "assert input() == '1'; print(2)");
        let report = folder.run("stress p right.py --seed 1 --json --out out").exits(2).json();
        assert_eq!(report["results"][0]["verdict"], "SKIPPED");
        assert!(folder.read(&format!("out/{}", report["results"][0]["broken_input"].as_str().unwrap())).trim() != "1");
        std::fs::remove_file(folder.join("p/correct.py")).unwrap();
        folder.run("stress p right.py --cases 9").exits(0).says("UNCHECKED").says("8 with no answer checked");
        assert!(!folder.run("judge p right.py").exits(2).says("has no reference").stdout.contains("AC"));
    }
}

#[cfg(unix)]
#[test]
fn a_signal_while_shrinking_is_called_an_interruption() {
    use std::process::Stdio;

    use crate::common::{Outcome, signal, wait_until};
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        folder.write("big.in", "1000\n");
        let command = "--cmd 'read n; [ $n = 1000 ] || { touch shrinking; sleep 20; }; echo 0' --time-limit 30s";
        let run = folder.command(&format!("shrink p big.in {command}")).stdout(Stdio::piped()).spawn().unwrap();
        wait_until("shrinking has begun", || folder.join("shrinking").exists());
        signal("INT", run.id());
        let outcome = Outcome::from(run.wait_with_output().unwrap()).exits(130).says("of shrinking: interrupted");
        assert!(!outcome.stdout.contains("budget"));
    }
}

#[test]
fn an_unwritable_junit_file_is_reported_before_the_search() {
    let folder = Folder::new();
    folder.write("file", "");
    for command in ["fuzz castle --cases 1", "audit castle"] {
        let outcome = folder.run(&format!("{command} --junit file/junit.xml")).exits(2).says("file/junit.xml");
        assert_eq!(outcome.stdout, "");
    }
}

#[cfg(unix)]
#[test]
fn a_limit_on_file_size_is_named_and_blames_no_program() {
    if have(&["python3"]) {
        let folder = Folder::new();
        folder.write("long/1.in", "x".repeat(500_000)).write("long/correct.py", "print(1)");
        folder
            .run_after("ulimit -f 200", "judge long long/correct.py")
            .exits(2)
            .says("standard input")
            .says("ulimit -f");
        folder.write("p/1.in", "1\n").write("p/correct.py", "print(1)").write("padded.py", "print(1, ' ' * 500000)");
        folder.run_after("ulimit -f 200", "judge p padded.py").exits(2).says("ulimit -f");
    }
}

#[test]
fn a_reference_that_writes_a_file_serves_shrinking_and_replay_too() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["correct"]);
        folder.write("p/correct.py", "print(2 * int(open('a.in').read()), file=open('a.out', 'w'), flush=True)");
        let outcome = folder.run("stress p wrong.py --input-file a.in --output-file a.out --json --out out").exits(1);
        assert_eq!(super::repro(&folder, &outcome), "128\n");
        assert!(!folder.run("replay out").exits(1).stdout.contains("saved answers"));
    }
}
