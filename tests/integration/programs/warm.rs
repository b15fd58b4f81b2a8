//! Warm and cold runs give the same verdict.

use super::{edited, expect, first_result, mentions, right};
use crate::common::{Folder, have};

/// The verdict, and why warm runs must end: `""` if they must not.
type Expected = (&'static str, &'static str);
const WARM_PASS: Expected = ("AC", "");

fn both_ways(name: &str, source: &str, flags: &str, (verdict, reason): Expected) {
    let folder = Folder::new();
    let command = format!("stress castle {name} --seed 1 --cases 4 --shrink-budget 0 --jobs 1 --json {flags}");
    let warm = expect(first_result(&folder.write(name, source).run(&command)), verdict);
    let cold = expect(first_result(&folder.run(&format!("{command} --cold"))), verdict);
    assert_eq!((&warm["cases"], &warm["failures"][0]["cause"]), (&cold["cases"], &cold["failures"][0]["cause"]));
    match reason {
        "" => assert!(!warm["notes"].to_string().contains("new process"), "{source}\n{warm:#}"),
        reason => mentions(&warm["notes"], reason),
    }
}

/// `body` can call `answer()`, which reads the input and prints the right answer.
fn cpp(body: &str, expected: Expected) {
    if have(&["g++"]) {
        let solution =
            edited("castle.cpp", "int main() {", "int answer() {").replace("\"Fail\");", "\"Fail\");\nreturn 0;");
        both_ways(
            "a.cpp",
            &format!("#include <cstdlib>\n#include <pthread.h>\n#include <unistd.h>\n{solution}{body}"),
            "",
            expected,
        );
    }
}

/// `body` has the right answer in `answer`.
fn python(body: &str, expected: Expected) {
    if have(&["python3"]) {
        let source =
            edited("castle.py", "print(solve(sys.stdin.read()))", &format!("answer = solve(sys.stdin.read())\n{body}"));
        both_ways("a.py", &source, "", expected);
    }
}

fn java_with(body: &str, flags: &str, expected: Expected) {
    if have(&["javac"]) {
        let main = format!(
            "String answer = solve(new InputStreamReader(System.in)); {body} }}\n\
            static int runs; static int down(int n) {{ return n == 0 ? 0 : down(n - 1) + 1;"
        );
        let source =
            edited("Main.java", "System.out.println(solve(new InputStreamReader(System.in)));\n    }", &(main + "}"));
        both_ways("Main.java", &source, flags, expected);
    }
}

fn java(body: &str, expected: Expected) {
    java_with(body, "", expected);
}

#[test]
fn a_global_initialiser_reads_each_input() {
    cpp("int early = answer();\nint main() {}", WARM_PASS);
    cpp("__attribute__((constructor(101))) void early() { answer(); }\nint main() {}", WARM_PASS);
}

#[test]
fn static_state_is_fresh() {
    cpp("int runs;\nint main() { return runs++ || rand() != 1804289383 ? 1 : answer(); }", WARM_PASS);
    python(
        "import math\nassert not hasattr(math, 'ran') and __name__ == '__main__'\nmath.ran = 1\nprint(answer)",
        WARM_PASS,
    );
    java("if (runs++ == 0) System.out.println(answer);", WARM_PASS);
}

#[test]
fn recursion_goes_as_deep() {
    cpp(
        "int down(int n) { volatile char pad[1000] = {}; return n ? down(n - 1) + pad[0] : 0; }\nint main() { return down(30000) + answer(); }",
        WARM_PASS,
    );
    let down = "def down(n): return n and down(n - 1)\n";
    python(&format!("{down}down(990)\nprint(answer)"), WARM_PASS);
    python(&format!("{down}down(998)\nprint(answer)"), ("AC", "behaved differently"));
    python(&format!("{down}down(1000)\nprint(answer)"), ("RE", ""));
}

#[test]
fn threads_are_waited_for() {
    cpp(
        "int main() { pthread_t t; pthread_create(&t, 0, [](void *p) { answer(); return p; }, 0); pthread_join(t, 0); }",
        WARM_PASS,
    );
    python("import threading\nthreading.Timer(0.01, print, [answer]).start()", WARM_PASS);
}

#[test]
fn output_is_flushed_or_lost_alike() {
    cpp("int main() { answer(); _exit(0); }", ("WA", ""));
    python("out = open(1, 'w')\nout.write(str(answer))", WARM_PASS);
    python("import atexit\natexit.register(print, answer)", WARM_PASS);
    python("import os\nprint(answer)\nos._exit(0)", ("WA", ""));
}

#[test]
fn exit_ends_the_case_and_not_the_server() {
    cpp("int main() { answer(); exit(0); }", WARM_PASS);
    cpp("int main() { answer(); exit(3); }", ("RE", ""));
    python("print(answer)\nexit()\nprint('more')", WARM_PASS);
    python("print(answer)\nsys.exit(3)", ("RE", ""));
    java("try { System.out.println(answer); System.exit(0); } finally { System.out.println(\"more\"); }", WARM_PASS);
}

#[test]
fn a_leftover_thread_cannot_write_into_the_next_case() {
    let body = "Thread late = new Thread(() -> { try { Thread.sleep(5000); } catch (Exception e) {} System.out.println(0); });\
        late.setDaemon(true); late.start(); System.out.println(answer);";
    java(body, ("AC", "leaves a thread running"));
}

#[test]
fn closed_streams_open_again() {
    python("print(answer)\nsys.stdout.close()\nsys.stdin.close()", WARM_PASS);
}

#[test]
fn what_a_shared_jvm_cannot_contain_runs_cold() {
    java("new FileOutputStream(FileDescriptor.out).write(answer.getBytes());", ("AC", "java.io.File"));
}

#[test]
#[ignore = "each program takes a compiler and several JVMs"]
fn a_jvm_recurses_waits_flushes_and_exits_alike() {
    java("down(300_000); System.out.println(answer);", WARM_PASS);
    java("new Thread(null, () -> { down(100_000); System.out.println(answer); }, \"\", 1 << 26).start();", WARM_PASS);
    java("new PrintWriter(System.out).println(answer);", ("WA", ""));
    java("for (byte letter : answer.getBytes()) System.out.write(letter);", ("WA", ""));
    java("System.out.println(answer); System.exit(3);", ("RE", ""));
    java("System.out.println(answer); Runtime.getRuntime().halt(0);", ("AC", "java.lang.Runtime"));
    java("System.out.println(answer); System.out.close(); System.in.close();", WARM_PASS);
    java("if (System.setProperty(\"ran\", \"1\") == null) System.out.println(answer);", ("AC", "System.setProperty"));
}

#[test]
#[ignore = "runs a JVM to its time limit several times"]
fn an_endless_loop_in_a_jvm_is_a_time_out() {
    java_with(
        "for (long end = System.nanoTime() + 20_000_000_000L; System.nanoTime() < end;) runs++;",
        "--time-limit 1s",
        ("TLE", ""),
    );
}

#[test]
fn a_case_that_forks_runs_cold() {
    python("import os\nif os.fork(): os.wait()\nelse: print(answer)", ("AC", "starts or signals other processes"));
}

#[test]
fn a_program_that_is_right_only_when_warm_is_caught() {
    python("print(answer if sys._getframe().f_back else 'cold')", ("WA", "behaved differently"));
}

#[test]
fn python_meets_many_hash_seeds() {
    if have(&["python3"]) {
        // Passes with probability below 2^-40 in new processes, and would pass half the time with one seed.
        let source = format!("import sys\nif hash('a') % 2: exit()\n{}", right("castle.py"));
        for flags in ["", "--cold"] {
            let outcome = Folder::new()
                .write("a.py", &source)
                .run(&format!("stress castle a.py --cases 30000 --max-size 4 --shrink-budget 0 --json {flags}"));
            expect(first_result(&outcome), "WA");
        }
    }
}

#[test]
fn a_version_managers_shim_is_asked_once() {
    if have(&["python3"]) {
        use std::os::unix::fs::PermissionsExt;
        let (folder, path) = (Folder::new(), std::env::var("PATH").unwrap());
        let shim = format!("#!/bin/sh\necho >> {:?}\nPATH={path:?} exec python3 \"$@\"", folder.join("asked"));
        folder.write("shims/python3", shim).write("a.py", right("castle.py"));
        std::fs::set_permissions(folder.join("shims/python3"), PermissionsExt::from_mode(0o755)).unwrap();
        let mut command = folder.command("stress castle a.py --cases 5 --cold");
        assert!(
            command
                .env("PATH", format!("{}:{path}", folder.join("shims").display()))
                .output()
                .unwrap()
                .status
                .success()
        );
        assert_eq!(folder.read("asked"), "\n");
    }
}
