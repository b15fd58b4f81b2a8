use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::common::{Folder, signal, wait, wait_until};

const ENDLESS: &str = "fuzz castle --solver strict-deadline --seed 1 --keep-going --time 100s --jobs 1";
const FAILING: &str = "fuzz castle --solver strict-deadline --seed 1";
const REPRO: &str = "3 3 4\n    0 0 0\n";

#[test]
fn a_signal_ends_with_a_whole_report_marked_partial() {
    for (name, code) in [("INT", 130), ("TERM", 143)] {
        let folder = Folder::new();
        let run = folder.spawn(&format!("{ENDLESS} --out out --junit junit.xml --json"));
        wait_until("the repro is saved", || folder.join("out/castle/strict-deadline-1/repro.in").exists());
        signal(name, run.id());
        let printed = wait(run).exits(code).json();
        assert_eq!(printed, folder.report("out"));
        assert_eq!((&printed["partial"], &printed["results"][0]["verdict"]), (&true.into(), &"WA".into()));
        assert_eq!(printed["results"][0]["cases"], printed["results"][0]["coverage"]["end_index"]);
        for view in ["out/report.html", "out/summary.md", "junit.xml"] {
            assert!(folder.read(view).contains("this report is partial"), "{view}");
        }
        folder.run("replay out").exits(1);
        folder.run("merge out").exits(2).says("is partial");
    }
}

#[test]
fn a_closed_terminal_ends_a_run_unless_it_is_under_nohup() {
    for (disposition, code) in [("default", 129), ("ignore", 143)] {
        let folder = Folder::new();
        let mut command = folder.shell(&format!("exec env --{disposition}-signal=HUP gridstress {ENDLESS} --out out"));
        let run = command.stdout(Stdio::piped()).spawn().unwrap();
        wait_until("the repro is saved", || folder.join("out/castle/strict-deadline-1/repro.in").exists());
        signal("HUP", run.id());
        if disposition == "ignore" {
            // The kernel drops an ignored signal as it is sent, so there is nothing to wait for.
            let status = std::fs::read_to_string(format!("/proc/{}/status", run.id())).unwrap();
            let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
            assert_eq!(u64::from_str_radix(ignored.trim(), 16).unwrap() & 1, 1);
            signal("TERM", run.id());
        }
        wait(run).exits(code);
        assert!(folder.read("out/report.html").contains("this report is partial"));
    }
}

/// What lies under a folder that is being written.
fn listing(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    entries.flat_map(|path| [listing(&path), vec![path]].concat()).collect()
}

#[test]
fn a_kill_at_any_moment_leaves_no_half_written_file() {
    let folder = Folder::new();
    folder.run(&format!("{FAILING} --out whole")).exits(1);
    let names = |path: &str| Vec::from_iter(folder.tree(path).into_keys());
    let mut with_repro = 0;
    for step in 0..30 {
        let (out, repro) = (format!("{step}"), format!("{step}/castle/strict-deadline-1"));
        let mut run = folder.spawn(&format!("{ENDLESS} --out {out}"));
        // Killed at the first change to its folder, at the second, and so on, or else once the repro is there.
        let (mut seen, mut changes_left) = (Vec::new(), if step % 10 == 9 { u32::MAX } else { 1 + step % 10 });
        while changes_left > 0 && !folder.join(&repro).exists() && run.try_wait().unwrap().is_none() {
            let now = listing(&folder.join(&out));
            changes_left -= u32::from(now != seen);
            seen = now;
            std::thread::yield_now();
        }
        run.kill().unwrap();
        run.wait().unwrap();
        if folder.join(&out).join("report.json").exists() {
            assert_eq!(folder.report(&out)["partial"], true);
            assert_ne!(folder.run(&format!("replay {out}")).code, 2);
        }
        if folder.join(&repro).exists() {
            with_repro += 1;
            assert_eq!(names(&repro), names("whole/castle/strict-deadline-1"));
            assert!(folder.tree(&repro).values().all(|bytes| bytes.ends_with(b"\n")));
            folder.run(&format!("replay {repro}")).exits(1);
        }
    }
    assert!(with_repro >= 3);
}

#[test]
fn a_disk_that_takes_nothing_is_trouble_and_the_input_is_printed() {
    let folder = Folder::new();
    folder.write("file", "").run(&format!("{FAILING} --out file/out")).exits(2).says(REPRO).says("file/out");
    let outcome = folder.run_shell(&format!("ulimit -f 0; gridstress {FAILING} --out none --json")).exits(2);
    assert!(outcome.json()["results"][0]["failures"][0]["notes"].to_string().contains(r"3 3 4\n0 0 0\n"));
    assert!(folder.tree("none").is_empty());
    folder.run("fuzz --cases 5 --out file/out").exits(2);
}

#[test]
fn a_disk_that_fills_on_the_way_is_trouble_and_holds_only_whole_files() {
    let folder = Folder::new();
    folder.run_shell(&format!("ulimit -f 1; gridstress {FAILING} --out repro")).exits(2).says(REPRO);
    assert_eq!(folder.report("repro")["partial"], true);
    assert!(folder.tree("repro/castle").is_empty());
    folder.run_shell(&format!("ulimit -f 8; gridstress {FAILING} --out page")).exits(2).says("report.html");
    assert!(folder.report("page")["error"].as_str().unwrap().contains("report.html"));
    assert!(!folder.join("page/report.html").exists());
    folder.write("file", "");
    folder.run(&format!("{FAILING} --corpus file/corpus")).exits(2).says("3 3 4").says("file/corpus");
    folder.run(&format!("{FAILING} --junit /dev/full")).exits(2).says("3 3 4").says("/dev/full");
}
