//! A pass rests on answers that were really checked, and blame on an input that is known to be valid.

use std::fs;

use super::{STRICT, doubling, doubling_with_python};
use crate::common::{Folder, have, in_c};

#[test]
fn samples_alone_are_no_search() {
    if have(&["gcc", "python3"]) {
        let folder = Folder::new();
        folder.write("p/sample.in", "3\n").write("p/sample.out", "6\n").write("a.py", "print(6)");
        folder.write("p/correct.py", "import time\nn = int(input())\nif n != 3: time.sleep(30)\nprint(2 * n)");
        folder.run("stress p a.py").exits(2).says("has only samples");
        folder.write("p/input.spec", "n\n4 <= n <= 9 or n == 3\n3 <= n <= 9\n");
        folder.write("p/correct.py", "assert input() == '3'; print(6)");
        folder.run("stress p a.py --cases 20").exits(2).says("p/correct.py");
    }
}

#[test]
#[ignore = "waits for a reference that never ends"]
fn a_reference_that_never_answers_gives_no_pass() {
    if have(&["python3"]) {
        let folder = Folder::new();
        folder.write("input.spec", "n\n1 <= n <= 9\n").write("a.py", "print(6)");
        folder.write("brute.py", "import time\ntime.sleep(40)");
        folder.run("stress a.py --time 2s").exits(2).says("brute.py");
    }
}

#[test]
fn a_flag_replaces_only_its_own_role() {
    if have(&["python3"]) {
        let folder = Folder::new();
        folder.write("other/n.spec", "n\n1 <= n <= 500\n").write("a.py", "print(2 * int(input()) % 256)");
        folder.write("naive.py", "print(2 * int(input()))").write("check.py", format!("{NUMBERS}sys.exit(a != b)"));
        folder.run("stress a.py --spec other/n.spec").exits(1).says("using reference naive.py, checker check.py");
    }
}

#[test]
fn a_file_beside_the_program_that_cannot_play_its_role_is_named() {
    for (name, text, cause) in [
        ("brute.py.txt", "", "its name ends in .txt"),
        ("checker.rb", "", "its language is not one"),
        ("brute", "\x7fELF", "its source is not there"),
        ("validator.py/x", "", "it is a folder"),
    ] {
        let folder = Folder::new();
        folder.write("input.spec", "n\n1 <= n <= 9\n").write("a.py", "").write(name, text);
        folder.run("stress a.py").exits(2).says(&format!("would not be used, as {cause}"));
    }
}

const NUMBERS: &str = "import sys\nn, a, b = (open(path).read().strip() for path in sys.argv[1:])\n";

#[test]
fn a_checker_may_print_its_verdict_and_take_the_answer_first() {
    let cms = "if not a.isdigit(): sys.exit(3)\nprint(1.0 if b == a else 0.0)";
    for verdict in
        [cms, "int(b); print('AC' if a == b else 'WA')", "int(a); sys.exit(0 if a == b else 1 + (not b.isdigit()))"]
    {
        if have(&["gcc", "python3"]) {
            let folder = doubling();
            folder.write("p/checker.py", format!("{NUMBERS}{verdict}"));
            folder.run("stress p right.py --cases 3").exits(0);
            folder.run("stress p wrong.py --cases 20 --seed 1 --shrink-budget 0").exits(1);
        }
    }
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        folder.write("p/checker.py", format!("{NUMBERS}{cms}"));
        folder.run("gen p --cases 2 --format icpc --out k").exits(2).says("cannot carry the checker");
    }
}

#[test]
fn a_checker_needs_no_reference_unless_it_reads_the_answer() {
    if have(&["python3"]) {
        let folder = Folder::new();
        folder.write("input.spec", "n\n2 <= n <= 500\n").write("right.py", "print(1, int(input()) - 1)");
        folder.write("halves.py", "n = int(input()); print(n // 2, n // 2)");
        folder
            .write("checker.py", format!("{NUMBERS}sys.exit(a.count(' ') != 1 or sum(map(int, a.split())) != int(n))"));
        folder.run("stress right.py --cases 9").exits(0).says("compared 9 answers");
        folder.run("stress halves.py --seed 1 --out out").exits(1);
        assert_eq!(
            Vec::from_iter(folder.tree("out").iter().filter(|(path, _)| path.ends_with("repro.in")).map(|it| it.1)),
            [b"3\n"]
        );
        folder.write("checker.py", format!("{NUMBERS}sys.exit(a != b)"));
        folder.run("stress right.py --cases 9").exits(2).says("needs the right answer to judge by");
    }
}

#[test]
fn a_checker_that_half_works_passes_no_wrong_program() {
    let opening = "import sys\nn = int(open(sys.argv[1]).read())\na, b = map(int, open(sys.argv[2]).read().split())\n";
    for (rest, code, words) in [
        ("assert a > 0\nprint('OK' if a + b == n else 'The sum is wrong')", 1, "sum is wrong"),
        ("assert a > 0\nif a + b != n: print('wrong answer', file=sys.stderr)", 1, "wrong answer"),
        ("1 / a", 2, "rejects none of the wrong outputs"),
        (
            "assert a > 0\nfor x in open(sys.argv[3]).read().split()[1:]: assert int(x) == b",
            2,
            "needs the right answer",
        ),
    ] {
        if have(&["python3"]) {
            let folder = Folder::new();
            folder
                .write("input.spec", "n\n2 <= n <= 50\n")
                .write("a.py", "n = int(input()); print(n - 1, 1 + (n > 7))");
            folder.write("checker.py", format!("{opening}{rest}"));
            folder.run("stress a.py --seed 1 --cases 20 --shrink-budget 0").exits(code).says(words);
        }
    }
}

#[test]
fn a_reference_that_gives_up_in_silence_decides_nothing() {
    if have(&["python3"]) {
        let folder = Folder::new();
        folder.write("input.spec", "n\n1 <= n <= 50\n").write("a.py", "print(2 * int(input()))");
        folder.write("brute_sol.py", "n = int(input())\nif n < 8: print(2 * n)");
        folder.run("stress a.py --seed 1 --cases 20").exits(2).says("brute_sol.py prints nothing at all");
    }
}

#[test]
fn a_checker_of_several_passes_is_refused() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        folder.write("p/checker.py", "import sys\nopen(sys.argv[3] + 'nextpass.in', 'w'); sys.exit(42)");
        folder.run("stress p wrong.py").exits(2).says("multi-pass");
    }
}

#[test]
fn an_input_that_breaks_a_rule_of_every_test_is_a_doubt() {
    if have(&["gcc", "python3"]) {
        let folder = Folder::new();
        let validator = r#"int n = next(); if (n < 1 || n > 20 || getchar() != '\n') return 1;
            while (n--) { long long x = next(); if (x < 1 || x > 99 || getchar() != (n ? ' ' : '\n')) return 1; }
            return getchar() != EOF;"#;
        let greatest = r#"long long most = 0; for (int n = next(); n--;) { long long x = next(); if (x > most) most = x; }
            printf("%lld\n", most);"#;
        folder.write("p/validator.c", in_c(validator)).write("p/correct.c", in_c(greatest));
        folder.write("p/1.in", "8\n1 3 4 9 20 21 50 77\n").write("p/2.in", "7\n2 2 5 30 31 60 98\n");
        folder.write("last.py", "input(); print(input().split()[-1])");
        let outcome = folder.run("stress p last.py --seed 1 --cases 80").exits(2);
        outcome.says("doubtful input").says("sorted(a)").says("which every test obeys");
        // A bug that also shows on a sorted input is still the program's.
        folder.write("byte.py", "input(); print(max(map(int, input().split())) % 99)");
        folder.run("stress p byte.py --seed 1 --cases 300 --shrink-budget 0").exits(1);
    }
}

#[test]
fn a_validator_that_hangs_on_bad_input_has_refused_it() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        fs::remove_file(folder.join("p/generator.c")).unwrap();
        let hanging =
            "long long n = next(); long clock(void); for (; n < 1 && clock() < 30000000;) {} return n > 1000;";
        folder.write("p/validator.c", in_c(hanging)).write("p/sample_1.in", "3\n").write("p/sample_2.in", "12\n");
        folder.run("stress p wrong.py --seed 1 --cases 40 --shrink-budget 0").exits(1);
    }
}

#[test]
fn a_generator_that_prints_nothing_is_named() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["generator"]);
        folder.write("p/generator.py", "import sys; print(sys.argv[1], file=sys.stderr)");
        folder.run("stress p right.py").exits(2).says("the generator p/generator.py prints nothing");
    }
}

#[test]
fn gen_says_how_many_cases_it_really_wrote() {
    if have(&["python3"]) {
        let folder = Folder::new();
        folder.write("p/input.spec", "n\n1 <= n <= 1000\n").write("p/correct.py", "print(input())");
        folder.write("p/validator.py", format!("{STRICT}assert ints(1, 1, 1000)[0] % 8 == 7; end()"));
        let outcome = folder.run("gen p --cases 12 --seed 1 --out data").exits(0).says("cases are left out");
        let written = folder.tree("data").keys().filter(|path| path.extension().is_some_and(|end| end == "in")).count();
        assert!(written < 12, "{written}");
        outcome.says(&format!("Wrote {written} case"));
        folder.write("p/validator.py", "raise SystemExit(1)");
        folder.run("gen p --cases 3 --out none").exits(2).says("none of the 3 cases");
        folder.write("1.in", "1\n").run("validate p 1.in").exits(1).says("refuses it, and gives no reason");
    }
}
