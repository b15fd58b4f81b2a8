//! However a run ends, no process and no scratch file remains.

use std::process::{Command, Stdio};

use super::{late, with_one_test};
use crate::common::{Folder, have, signal, wait_until};

/// Leaves a file, and a grandchild that tries to leave the process group. Ends by itself in 150 s, which is
/// longer than `wait_until` waits.
const LINGERING: &str = "import os, time\nopen(os.environ['TMPDIR'] + '/left', 'w')\nif os.fork() == 0:\n\
    \x20   try: os.setsid()\n    except OSError: pass\n    if os.fork() == 0: open(os.environ['TMPDIR'] + '/forked', 'w'); time.sleep(150)\n    os._exit(0)\n";

/// Every process of the run has the test's own folder in its environment.
fn command(folder: &Folder, arguments: &str) -> Command {
    std::fs::create_dir_all(folder.join("tmp")).unwrap();
    let mut command = folder.command(arguments);
    command.env("TMPDIR", folder.join("tmp")).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

fn processes(folder: &Folder) -> usize {
    let mark = folder.join("tmp").into_os_string().into_string().unwrap();
    let environments =
        std::fs::read_dir("/proc").unwrap().filter_map(|entry| std::fs::read(entry.ok()?.path().join("environ")).ok());
    environments.filter(|environment| String::from_utf8_lossy(environment).contains(&mark)).count()
}

fn leftovers(folder: &Folder) -> usize {
    processes(folder) + folder.join("tmp").read_dir().unwrap().count()
}

#[test]
fn nothing_outlives_a_time_out_or_a_clean_end() {
    if !have(&["python3"]) {
        return;
    }
    for (ending, code) in [("time.sleep(150)", 1), ("os.wait(); print(4)", 0)] {
        for flags in ["", "--unconfined"] {
            let folder = with_one_test();
            folder.write("a.py", format!("{LINGERING}{ending}"));
            let status =
                command(&folder, &format!("judge castle a.py --tests tests --time-limit 500ms {flags}")).status();
            assert_eq!((status.unwrap().code(), leftovers(&folder)), (Some(code), 0));
        }
    }
}

#[test]
fn nothing_outlives_a_signal_and_what_was_found_is_saved() {
    if !have(&["python3"]) {
        return;
    }
    for (name, code) in [("INT", Some(130)), ("TERM", Some(143)), ("KILL", None)] {
        let folder = Folder::new();
        folder.write("a.py", late("castle.py")).write("b.py", format!("{LINGERING}time.sleep(150)"));
        let mut run = command(&folder, "stress castle a.py b.py --seed 1 --time-limit 60s --cases 500 --out out")
            .spawn()
            .unwrap();
        let has_forked = |entry: std::fs::DirEntry| entry.path().join("forked").exists();
        wait_until("the second program has forked", || {
            folder.join("tmp").read_dir().unwrap().flatten().any(has_forked)
        });
        assert!(processes(&folder) >= 4);
        signal(name, run.id());
        assert_eq!(run.wait().unwrap().code(), code);
        if code.is_none() {
            wait_until("the keepers have cleaned up", || leftovers(&folder) == 0);
        }
        assert_eq!(leftovers(&folder), 0);
        let report = folder.report("out");
        assert_eq!((&report["partial"], &report["results"][0]["verdict"]), (&true.into(), &"WA".into()));
        assert!(folder.read("out/castle/a-1/repro.in").starts_with("3 3 4\n"));
    }
}
