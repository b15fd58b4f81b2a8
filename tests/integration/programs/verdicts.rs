//! Each verdict, and the faults that other runners have had.

use super::{edited, expect, first_result, judge, judge_in, mentions, right, with_one_test};
use crate::common::{Folder, have};

const SPIN: &str = "import time\nwhile time.process_time() < 5: pass\n";

#[test]
fn only_the_tokens_of_standard_output_count() {
    if have(&["python3"]) {
        expect(
            judge("a.py", r"import sys; sys.stdout.write('\r\n 4 \t\r\n\n'); print('debug', file=sys.stderr)", ""),
            "AC",
        );
        for wrong in ["print(4, 4)", "print('04')", "print(4.0)", "pass"] {
            expect(judge("a.py", wrong, ""), "WA");
        }
    }
}

#[test]
fn a_crash_shows_its_signal_or_exit_code_and_the_end_of_standard_error() {
    if have(&["python3", "gcc"]) {
        let raised = expect(judge("mine.py", "print(4)\n[][0]", ""), "RE");
        assert_eq!(raised["failures"][0]["cause"], "crashes with IndexError (exit code 1)");
        mentions(&raised["failures"][0]["stderr"], r#"File \"mine.py\", line 2"#);
        mentions(&expect(judge("a.py", "print(4); exit(3)", ""), "RE"), "exit code 3");
        mentions(&expect(judge("a.c", "int main() { *(volatile int *)0 = 1; }", ""), "RE"), "SIGSEGV");
        mentions(&expect(judge("a.c", "#include <assert.h>\nint main() { assert(0); }", ""), "RE"), "SIGABRT");
    }
}

#[test]
fn a_compile_error_has_the_compilers_words_and_no_failure() {
    let sources = [
        ("g++", "mine.cpp", "int main() { oops; }"),
        ("python3", "mine.py", "oops ="),
        ("javac", "mine.java", "class A { oops }"),
    ];
    for (_, name, source) in sources.into_iter().filter(|(tool, ..)| have(&[tool])) {
        let result = expect(judge(name, source, ""), "CE");
        mentions(&result["message"], "oops");
        mentions(&result["message"], name);
        assert_eq!(result["failures"], serde_json::json!([]));
    }
}

#[test]
fn time_is_cpu_time_with_a_limit_on_waiting_too() {
    if have(&["python3"]) {
        expect(judge("a.py", SPIN, "--time-limit 300ms"), "TLE");
        expect(judge("a.py", "import time; time.sleep(0.6); print(4)", "--time-limit 400ms"), "AC");
        mentions(
            &expect(judge("a.py", "import time; time.sleep(20); print(4)", "--time-limit 300ms"), "TLE"),
            "sleeps",
        );
    }
}

#[test]
fn a_childs_time_counts() {
    if have(&["python3"]) {
        let source = format!("import os\nif os.fork(): os.wait(); print(4); exit()\n{SPIN}");
        mentions(&expect(judge("a.py", &source, "--time-limit 300ms"), "TLE"), "runs past");
    }
}

#[test]
fn parallel_load_is_no_time_out() {
    if have(&["gcc"]) {
        let folder = with_one_test();
        (2..=16).for_each(|number| _ = folder.write(&format!("tests/{number}.in"), folder.read("tests/1.in")));
        // Each runs until the others have kept it off a core for longer than the limit, or it has used a third of that.
        let source = "#include <stdio.h>\n#include <time.h>\n\
            double now(clockid_t id) { struct timespec t; clock_gettime(id, &t); return t.tv_sec + t.tv_nsec / 1e9; }\n\
            int main() { double began = now(CLOCK_MONOTONIC), used;\n\
            while ((used = now(CLOCK_PROCESS_CPUTIME_ID)) < 0.2 && now(CLOCK_MONOTONIC) - began - used < 0.6);\nputs(\"4\"); }";
        expect(judge_in(&folder, "a.c", source, "--time-limit 600ms --jobs 16"), "AC");
    }
}

#[test]
fn a_run_near_the_limit_is_run_again() {
    if have(&["gcc"]) {
        // It waits for its own CPU clock, which no launcher or other process adds to.
        let slow_once = "#include <stdio.h>\n#include <time.h>\nint main() { FILE *ran = fopen(RAN, \"a\"); fputc('.', ran);\n\
            if (ftell(ran) == 1) while (clock() < CLOCKS_PER_SEC * 1.02);\nputs(\"4\"); }";
        let folder = with_one_test();
        let source = slow_once.replace("RAN", &format!("{:?}", folder.join("ran")));
        expect(judge_in(&folder, "a.c", &source, "--unconfined"), "AC");
        assert_eq!(folder.read("ran"), "..");
    }
}

#[test]
fn memory_is_resident_memory() {
    if have(&["python3", "gcc"]) {
        expect(
            judge("a.py", "x = [b'x' * (1 << 20) * (1 + i % 2) for i in range(200)]; print(4)", "--memory-limit 64MiB"),
            "MLE",
        );
        expect(judge("a.py", "x = bytearray(1 << 60)", ""), "MLE");
        expect(judge("a.py", "raise ValueError('not a MemoryError')", ""), "RE");
        let untouched = "#include <stdio.h>\nvolatile char big[1000000000];\nint main() { big[5] = 1; puts(\"4\"); }";
        expect(judge("a.c", untouched, ""), "AC");
    }
}

#[test]
fn runtimes_that_reserve_much_start_under_a_small_limit() {
    for (tool, name) in [("javac", "Main.java"), ("node", "castle.js")] {
        if have(&[tool]) {
            expect(judge(name, &right(name), "--memory-limit 128MiB"), "AC");
        }
    }
    if have(&["javac"]) {
        let hungry =
            "class Main { public static void main(String[] a) { System.out.println(new long[40_000_000].length); } }";
        expect(judge("Main.java", hungry, "--memory-limit 128MiB"), "MLE");
    }
}

#[test]
fn a_tiny_program_is_not_reported_at_our_size() {
    if have(&["gcc"]) {
        // Holding these tests makes gridstress large. They are alike, so the program runs on only one.
        let folder = with_one_test();
        let largest = folder.run("replay castle:heavy.v1:max100:seed1:2").stdout;
        (2..1000).for_each(|number| _ = folder.write(&format!("tests/{number}.in"), &largest));
        let source = "#include <stdio.h>\n#include <time.h>\n\
            int main() { if (getchar() != '3') while (clock() < CLOCKS_PER_SEC); puts(\"4\"); }";
        let result = expect(judge_in(&folder, "a.c", source, "--memory-limit 12MiB --time-limit 100ms"), "TLE");
        assert_eq!((&result["tests"][0]["verdict"], &result["cases"]), (&"AC".into(), &999.into()));
    }
}

#[test]
fn deep_recursion_has_the_memory_limit_for_its_stack() {
    if have(&["gcc"]) {
        let source = "#include <stdio.h>\nint down(int n) { volatile char pad[1000]; pad[0] = 0; return n ? down(n - 1) + pad[0] : 4; }\n\
            int main() { printf(\"%d\\n\", down(100000)); }";
        expect(judge("a.c", source, ""), "AC");
    }
}

#[test]
fn a_program_may_ask_for_an_unlimited_stack() {
    if have(&["python3"]) {
        let source =
            "import resource\nresource.setrlimit(resource.RLIMIT_STACK, (resource.RLIM_INFINITY,) * 2)\nprint(4)";
        expect(judge("a.py", source, ""), "AC");
    }
}

#[test]
fn a_hard_limit_on_the_stack_is_named() {
    if have(&["gcc", "python3"]) {
        let folder = super::with_sum();
        folder.write("deep.c", "#include <stdio.h>\nint down(int n) { volatile char pad[1000]; pad[0] = 0; return n ? down(n - 1) + pad[0] : 4; }\n\
            int main() { printf(\"%d\\n\", down(100000)); }");
        for (programs, code) in [("ref.py deep.c", 1), ("deep.c ref.py", 2)] {
            let command = format!("stress --shrink-budget 0 --generator gen.py --reference {programs}");
            folder.run_after("ulimit -s 8192", &command).exits(code).says("hard limit kept the stack at 8 MiB");
        }
    }
}

#[test]
fn standard_input_is_a_regular_file_that_need_not_be_read() {
    if have(&["python3"]) {
        expect(
            judge("a.py", "import os, stat; print(4 if stat.S_ISREG(os.stat('/dev/stdin').st_mode) else 0)", ""),
            "AC",
        );
        expect(judge("a.py", "print(' ' * 300_000, 4)", ""), "AC");
    }
}

#[test]
fn endless_printing_is_stopped_but_standard_error_is_no_verdict() {
    if have(&["python3"]) {
        expect(judge("a.py", "for _ in range(30_000): print('x' * 1000)", ""), "OLE");
        let noisy = "import sys\nfor _ in range(80_000): print('x' * 1000, file=sys.stderr)\n";
        expect(judge("a.py", &format!("{noisy}print(4)"), ""), "AC");
        let stderr = &expect(judge("a.py", &format!("{noisy}exit('the end')"), ""), "RE")["failures"][0]["stderr"];
        assert!(stderr.as_str().unwrap().len() < 4000 && stderr.as_str().unwrap().ends_with("the end"));
    }
}

#[test]
fn a_wrong_answer_file_is_blamed_and_the_program_is_not() {
    let folder = with_one_test();
    folder.write("tests/1.ans", "5\n").run("judge castle --tests tests --cmd 'echo 4'").exits(2).says("1.ans");
}

#[test]
fn shrinking_keeps_to_one_kind_of_failure() {
    if have(&["python3"]) {
        let two_bugs = "    if n * m == 9: raise KeyError\n    if m > 4: [][0]\n    hours,";
        let folder = Folder::new();
        folder.write("a.py", edited("castle.py", "    hours,", two_bugs));
        let result = expect(first_result(&folder.run("stress castle a.py --seed 1 --json --out out")), "RE");
        mentions(&result["failures"][0]["cause"], "IndexError");
        assert_eq!(
            (&result["failures"][0]["size"], &result["failures"][0]["original_size"]),
            (&"3×5".into(), &"6×6".into())
        );
        folder.run("validate castle out").exits(0);
    }
}

#[test]
fn a_flaky_program_is_called_flaky() {
    if have(&["python3"]) {
        let every_other = "import os\nopen('runs', 'a').write('.')\nif os.path.getsize('runs') % 2: exit(print(0))\n";
        let folder = Folder::new();
        folder.write("a.py", every_other.to_owned() + &right("castle.py"));
        folder
            .run("stress castle --cmd 'python3 a.py' --jobs 1 --shrink-budget 0")
            .exits(1)
            .says("flaky: failed 4 of 8 runs");
    }
}

#[test]
#[ignore = "10,000 cases a language"]
fn right_programs_break_no_limit_under_eight_jobs() {
    for (name, flags) in
        [("castle.cpp", ""), ("castle.cpp", "--cold"), ("castle.py", ""), ("Main.java", ""), ("castle.go", "")]
    {
        let folder = Folder::new();
        let outcome =
            folder.write(name, right(name)).run(&format!("stress castle {name} --cases 10000 --jobs 8 --json {flags}"));
        assert_eq!(expect(first_result(&outcome), "AC")["cases"], 10_000);
    }
}
