//! Solutions that talk to an interactor.

use super::repro;
use crate::common::{Folder, Outcome, have, in_c};

/// Opens an interactor of either convention, which then ends through `accept` and `reject`.
const TESTLIB: &str = "import sys\naccept, reject = lambda: sys.exit(0), sys.exit\n";
const KATTIS: &str = r#"
import sys
def accept(): sys.exit(42)
def reject(why):
    open(sys.argv[3] + "judgemessage.txt", "w").write(why)
    sys.exit(43)
"#;
const GAME: &str = r#"
n, secret = map(int, open(sys.argv[1]).read().split())
print(n, flush=True)
for _ in range(7):
    line = sys.stdin.readline().strip()
    if not line.isdigit(): reject("no number")
    print("=" if secret == int(line) else "<" if secret < int(line) else ">", flush=True)
    if secret == int(line): accept()
reject("too many guesses")
"#;
const SEARCH: &str = r#"
low, high = 1, int(input())
while True:
    middle = (low + high) // 2
    print(middle, flush=True)
    reply = input()
    if reply == "=": break
    low, high = (low, middle - 1) if reply == "<" else (middle + 1, high)
"#;
const COUNTING: &str =
    "for guess in range(1, int(input()) + 1):\n    print(guess, flush=True)\n    if input() == '=': break";

fn guessing(opening: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("p/input.spec", "n secret\n1 <= secret <= n <= 100\n")
        .write("p/interactor.py", format!("{opening}{GAME}"));
    folder.write("tests/1.in", "100 77\n").write("right.py", SEARCH).write("counting.py", COUNTING);
    folder
}

fn judge(folder: &Folder, name: &str, source: &str) -> Outcome {
    folder.write(name, source).run(&format!("judge p {name} --tests tests --time-limit 1s"))
}

#[test]
fn too_many_queries_shrink_to_the_least_hidden_input_and_replay() {
    assert_too_many_queries_shrink_and_replay(KATTIS);
}

#[test]
#[ignore = "repeats every dialogue in the second convention"]
fn too_many_queries_shrink_and_replay_with_a_testlib_interactor() {
    assert_too_many_queries_shrink_and_replay(TESTLIB);
}

fn assert_too_many_queries_shrink_and_replay(opening: &str) {
    if have(&["python3"]) {
        let folder = guessing(opening);
        folder.run("stress p right.py --cases 60 --seed 1").exits(0).says("60 cases");
        let outcome = folder.run("stress p counting.py --seed 1 --json --out out").exits(1).says("too many guesses");
        assert_eq!(repro(&folder, &outcome), "8 8\n");
        let dialogue = folder.read("out/p/counting-1/dialogue.txt");
        assert!(dialogue.starts_with("< 8\n> 1\n< >\n> 2\n") && dialogue.contains("> 7\n< >\n"), "{dialogue}");
        folder.run("replay").exits(1).says("> 7");
        folder.run("replay right.py").exits(0);
        let flags = "--spec p/input.spec --interactor p/interactor.py";
        folder.run(&format!("shrink {flags} tests/1.in counting.py")).exits(1).says("8 8");
    }
}

#[test]
fn a_missing_flush_is_named_on_either_side() {
    if have(&["python3", "g++"]) {
        let folder = guessing(TESTLIB);
        let c = "#include <stdio.h>\nint main() { char s[9]; scanf(\"%8s\", s); puts(\"50\"); scanf(\"%8s\", s); }";
        judge(&folder, "a.c", c).exits(1).says("TLE").says("does not flush its output").says("sent `50` only");
        let python = "import sys\nsys.stdin.readline(); print(50); sys.stdin.readline()";
        judge(&folder, "a.py", python).exits(1).says("does not flush its output");
        judge(&folder, "b.py", "input(); input()").exits(1).says("waits for the interactor");
        folder.write("p/interactor.py", format!("{TESTLIB}{}", GAME.replace("print(n, flush=True)", "print(n)")));
        judge(&folder, "right.py", SEARCH).exits(2).says("the interactor p/interactor.py does not flush");
    }
}

#[test]
fn whichever_side_fails_first_decides() {
    assert_the_first_failure_decides(TESTLIB);
}

#[test]
#[ignore = "repeats every dialogue in the second convention"]
fn whichever_side_fails_first_decides_with_a_kattis_interactor() {
    assert_the_first_failure_decides(KATTIS);
}

fn assert_the_first_failure_decides(opening: &str) {
    if have(&["python3"]) {
        let folder = guessing(opening);
        for (verdict, source) in [
            ("WA", "pass"),
            ("WA", "input(); print(50, flush=True)"),
            ("RE", "input(); print(50, flush=True); input(); 1 / 0"),
            ("WA", "input(); print('junk', flush=True); input()"),
            ("WA", "import time\nprint('junk', flush=True)\nwhile time.process_time() < 5: pass"),
            ("WA", "for _ in range(10**6): print(1)"),
            ("TLE", "import time\nwhile time.process_time() < 5: pass"),
            ("RE", &format!("{SEARCH}exit(3)")),
        ] {
            judge(&folder, "a.py", source).exits(1).says(&format!("{verdict} on p"));
        }
    }
}

#[test]
#[ignore = "waits out the limit on waiting, in each convention"]
fn a_solution_that_sleeps_is_a_time_out() {
    for opening in [TESTLIB, KATTIS].into_iter().filter(|_| have(&["python3"])) {
        judge(&guessing(opening), "a.py", "import time\ntime.sleep(20)").exits(1).says("TLE on p");
    }
}

#[test]
fn an_interactor_that_crashes_or_leaves_early_convicts_nobody() {
    if have(&["python3"]) {
        let folder = guessing(TESTLIB);
        for (source, complaint) in [
            ("print(100, flush=True); input(); 1 / 0", "ZeroDivisionError"),
            ("import os\nprint(100, flush=True); input(); os.kill(os.getpid(), 11)", "SIGSEGV"),
            ("print(1, flush=True); input(); print('=', flush=True); int('')", "ValueError"),
            ("pass", "ends before the program has said anything"),
            ("exit(3)", "An interactor exits with 0 to accept"),
        ] {
            folder.write("p/interactor.py", source);
            judge(&folder, "right.py", SEARCH).exits(2).says("SKIPPED").says(complaint);
        }
        folder.write("p/interactor.py", "pass");
        judge(&folder, "mute.py", "pass").exits(2).says("accepts every wrong dialogue");
        folder.write("p/interactor.py", "import sys\nsys.stdin.readline().split()[0]");
        judge(&folder, "mute.py", "pass").exits(1).says("ends before the dialogue is over").says("IndexError");
    }
}

#[test]
fn either_side_may_close_its_output_and_go_on() {
    if have(&["python3"]) {
        let folder = guessing(TESTLIB);
        folder.write("p/interactor.py", "import os\nprint(1, 2, flush=True); os.close(1)\nassert input() == '4'");
        judge(&folder, "a.py", "import sys\nprint(len(sys.stdin.read()))").exits(0);
        folder.write("p/interactor.py", "import sys\nassert sys.stdin.read() == 'hi\\n'\nprint('bye', flush=True)");
        judge(&folder, "a.py", "import os\nprint('hi', flush=True); os.close(1)\nassert input() == 'bye'").exits(0);
    }
}

#[test]
fn a_solution_cannot_read_the_hidden_input() {
    if have(&["python3"]) {
        let folder = guessing(TESTLIB);
        let peeking = format!(
            r#"
import glob, os, sys
places = ["{}", "input.txt", "../*/input.txt", "/proc/*/cwd/input.txt"]
for path in (path for place in places for path in glob.glob(place)):
    try: print(open(path).read().split()[1], flush=True); sys.exit()
    except OSError: pass
print("nothing", flush=True)
"#,
            folder.join("tests/1.in").display()
        );
        judge(&folder, "a.py", &peeking).exits(1).says("no number");
        folder.run("judge p a.py --tests tests --unconfined").exits(0);
    }
}

#[test]
fn a_checker_judges_what_the_interactor_writes() {
    if have(&["gcc"]) {
        let folder = Folder::new();
        folder
            .write("p/input.spec", "n\n1 <= n <= 1000\n")
            .write("p/correct.c", in_c(r#"printf("%lld\n", 2 * next());"#));
        let interactor = r#"int n; fscanf(fopen(words[1], "r"), "%d", &n); printf("%d\n", n); fflush(stdout);
            long long reply = next(); fprintf(fopen(words[2], "w"), "%lld", reply);"#;
        folder.write("p/interactor.c", in_c(interactor));
        let checker = r#"freopen(words[3], "r", stdin); long long answer = next();
            freopen(words[2], "r", stdin); return next() != answer;"#;
        folder.write("p/checker.c", in_c(checker));
        folder.write("wrong.c", in_c(r#"printf("%lld\n", 2 * next() % 256);"#));
        folder.run("stress p p/correct.c --cases 5").exits(0);
        assert_eq!(repro(&folder, &folder.run("stress p wrong.c --seed 1 --json --out out").exits(1)), "128\n");
    }
}

/// Holds the Kattis package `guess`, and the ICPC package `icpc` whose interactor is in C++.
fn exported(mutants: u32) -> Folder {
    let folder = guessing(TESTLIB);
    folder.write("p/correct.py", SEARCH).write("p/rejected_counting.py", COUNTING).write("p/sample.in", "10 3\n");
    let choice = "--max-tests 6 --strict --save-plan plan.toml --quick";
    folder.write("p/description.md", "# Guess\n\nFind the number.\n");
    folder.run(&format!("gen p --format kattis --out guess --mutants {mutants} {choice}")).exits(0);
    assert!(folder.read("guess/problem.yaml").contains("custom interactive"));
    let sample =
        folder.tree("guess/data/sample").into_iter().find(|(path, _)| path.extension().unwrap() == "interaction");
    assert_eq!(sample.unwrap().1, b"<10\n>5\n<<\n>2\n<>\n>3\n<=\n");
    folder.run("audit guess --mutants 0 --quick").exits(0).says("Judged as filed: 2 of 2");
    let c = "#include <stdio.h>\nint main(int c, char **v) { int n, s, g; fscanf(fopen(v[1], \"r\"), \"%d %d\", &n, &s);\n\
            setbuf(stdout, 0); printf(\"%d\\n\", n); for (c = 0; c < 7 && scanf(\"%d\", &g) == 1; c++) {\n\
            puts(s == g ? \"=\" : s < g ? \"<\" : \">\"); if (s == g) return 0; } return 1; }";
    folder.write("talk.cpp", c).run("gen p --interactor talk.cpp --format icpc --out icpc --plan plan.toml").exits(0);
    folder
}

#[test]
fn chosen_data_becomes_an_interactive_package() {
    if have(&["python3", "g++"]) {
        assert!(exported(0).read("icpc/problem.yaml").contains("interactive"));
    }
}

#[test]
#[ignore = "the judges' tools are slow to start and to run a dialogue"]
fn the_judges_accept_an_interactive_package() {
    if have(&["python3", "g++", "verifyproblem", "bt"]) {
        let folder = exported(4);
        for command in [
            &["verifyproblem", "guess", "-p", "config", "data", "submissions", "validators"][..],
            &["bt", "run", "--no-bar", "--problem", "icpc"],
        ] {
            let output = std::process::Command::new(command[0]).args(&command[1..]).current_dir(folder.path()).output();
            Outcome::from(output.unwrap()).exits(0);
        }
    }
}

#[test]
fn an_interactor_meets_the_end_of_its_input_only_if_it_waits_to_read() {
    if cfg!(target_os = "linux") && have(&["python3"]) {
        let folder = guessing(TESTLIB);
        let ending_with = |last_lines: &str| {
            let opening = "import os, select, sys, threading, time\nprint(1, flush=True); assert input() == '1'; print('=', flush=True)";
            folder.write("p/interactor.py", format!("{opening}\n{last_lines}"));
            folder.run("judge p right.py --tests tests --time-limit 1s")
        };
        for pause in [
            "time.sleep(0.3)",
            "select.select([os.pipe()[0]], [], [], 0.3)",
            "p = select.poll(); p.register(os.pipe()[0]); p.poll(300)",
            "p = select.epoll(); p.register(os.pipe()[0]); p.poll(0.3)",
            "threading.Thread(target=os.read, args=(os.pipe()[0], 1), daemon=True).start(); time.sleep(0.3)",
        ] {
            ending_with(&format!("{pause}\nint('')")).exits(2).says("SKIPPED").says("ValueError");
        }
        for wait in [
            "time.sleep(0.3)",
            "select.select([0], [], [])",
            "p = select.poll(); p.register(0); p.poll()",
            "p = select.epoll(); p.register(0); p.poll()",
            "t = threading.Thread(target=sys.stdin.read); t.start(); t.join()",
        ] {
            ending_with(&format!("{wait}\nint(sys.stdin.readline())"))
                .exits(1)
                .says("ends before the dialogue is over");
        }
        // One that never blocks on its input is still told of the end.
        ending_with("while not select.select([0], [], [], 0)[0]: time.sleep(0.05)").exits(0);
    }
}

#[test]
fn a_dialogue_that_never_ends_is_the_programs_failure() {
    if have(&["python3"]) {
        let folder = guessing(TESTLIB);
        folder.write(
            "p/interactor.py",
            "import sys\nprint(1, flush=True)\nfor line in sys.stdin:\n    if line == '1\\n': sys.exit(0)\nsys.exit(1)",
        );
        judge(&folder, "flood.py", "for _ in range(2000): print('x' * 100000)").exits(1).says("OLE");
    }
}
