//! How a checker's ending becomes a verdict, or the fault of the checker or of the reference.

use super::{SEEDED, STRICT, doubling};
use crate::common::{Folder, have};

const NUMBERS: &str = "import sys\nfound, jury = (int(open(path).read()) for path in sys.argv[2:])\n";

#[test]
fn an_output_that_beats_the_reference_is_saved_and_shrunk() {
    if have(&["python3"]) {
        let folder = Folder::new();
        folder.write("p/generator.py", format!("{SEEDED}print(7); print(*r.sample(range(1, 500), 7))"));
        folder.write("p/validator.py", format!("{STRICT}ints(ints(1, 1, 9)[0], 1, 500); end()"));
        folder.write("p/correct.py", "input(); a = [int(x) for x in input().split()]; print(max(a[1:] or a))");
        folder.write("p/checker.py", format!("{NUMBERS}sys.exit(3 if found > jury else found < jury)"));
        folder.write("best.py", "input(); print(max(map(int, input().split())))");
        let outcome =
            folder.run("stress p best.py --seed 1 --out out --json").exits(2).says("the reference may be wrong");
        let result = &outcome.json()["results"][0];
        assert_eq!(result["verdict"], "SKIPPED");
        let input = format!("out/{}", result["broken_input"].as_str().unwrap());
        assert_eq!(folder.read(&input), "2\n2 1\n");
        assert_eq!(folder.read(&input.replace("input.in", "actual.out")), "2\n");
    }
}

#[test]
fn a_checker_that_rejects_everything_is_named_beside_a_sample() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        folder
            .write("p/sample_1.in", "3\n")
            .write("p/sample_1.out", "6\n")
            .write("p/checker.py", "raise SystemExit(1)");
        for command in ["stress p right.py", "judge p right.py", "gen p --out tests"] {
            folder.run(command).exits(2).says("the checker p/checker.py rejects the answer of the reference");
        }
    }
}

#[test]
fn an_assertion_is_a_rejection() {
    let c = "#include <assert.h>\n#include <stdio.h>\nint main(int n, char **v) { int found = 0, jury = 0;\n\
             fscanf(fopen(v[2], \"r\"), \"%d\", &found); fscanf(fopen(v[3], \"r\"), \"%d\", &jury); assert(found == jury); }";
    let python = format!("{NUMBERS}assert found == jury, 'not the double'");
    for (tool, file, source, words) in [("python3", "py", &*python, "not the double"), ("gcc", "c", c, "found == jury")]
    {
        if have(&["gcc", "python3", tool]) {
            let folder = doubling();
            folder.write(&format!("p/checker.{file}"), source);
            folder.run("stress p wrong.py --seed 1 --shrink-budget 0").exits(1).says(words);
        }
    }
}

#[test]
fn an_exception_in_javascript_is_no_verdict() {
    if have(&["gcc", "python3", "node"]) {
        let folder = doubling();
        folder.write(
            "p/checker.js",
            "const [a, b] = [3, 4].map(i => +require('fs').readFileSync(process.argv[i]));\nif (a != b) a.b.c;",
        );
        folder.run("stress p wrong.py --seed 1 --cases 3").exits(2).says("TypeError");
    }
}

/// testlib's `_pc(n)` says so on standard error, and exits with `n`.
#[test]
fn a_partial_score_is_no_pass() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        // Right on the first case, which runs in a new process in any case.
        folder.write("p/1.in", "1\n").write("p/2.in", "2\n");
        for (score, words) in [(0, "the checker rejects"), (50, "partial score")] {
            let partial =
                format!("if found != jury: print('partially correct ({score}) ', file=sys.stderr); sys.exit({score})");
            folder.write("p/checker.py", format!("{NUMBERS}{partial}"));
            folder.run("stress p wrong.py --seed 1 --cases 9 --shrink-budget 0").exits(1).says(words);
        }
    }
}

#[test]
fn a_checker_may_speak_of_points() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        folder
            .write("p/checker.py", format!("{NUMBERS}print('points agree', file=sys.stderr); sys.exit(found != jury)"));
        folder.run("stress p right.py --cases 2").exits(0);
    }
}

#[test]
fn a_checker_with_a_remark_is_still_tried_in_both_orders() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        let reads = "import sys\ntry:\n    jury, found = (int(open(path).read()) for path in sys.argv[2:])\nexcept ValueError:\n    sys.exit(1)\n";
        folder.write("p/checker.py", format!("{reads}print('value', found)\nsys.exit(found < jury)"));
        folder.write("low.py", "print(2 * int(input()) - 1)");
        folder
            .run("stress p low.py --seed 1 --shrink-budget 0")
            .exits(2)
            .says("with the output and the answer swapped");
    }
}
