//! Each shape of input shrinks to its exact minimum.

use std::process::{Child, Stdio};

use super::{EXAMPLE, SEEDED, STRICT, repro};
use crate::common::{Folder, Outcome, UNHURRIED, have, wait_until};

struct Task {
    generator: &'static str,
    validator: &'static str,
    /// With `WRONG` set, it is the faulty solution.
    solution: &'static str,
    checker: Option<&'static str>,
}

impl Task {
    fn write(&self) -> Folder {
        let folder = Folder::new();
        folder.write("p/generator.py", format!("{SEEDED}{}", self.generator));
        folder.write("p/validator.py", format!("{STRICT}{}\nend()", self.validator));
        folder.write("p/correct.py", format!("WRONG = False\n{}", self.solution));
        folder.write("mine.py", format!("WRONG = True\n{}", self.solution));
        if let Some(checker) = self.checker {
            folder.write("p/checker.py", checker);
        }
        folder
    }

    #[track_caller]
    fn shrinks_to(&self, minimum: &str) {
        if have(&["python3"]) {
            let folder = self.write();
            let outcome =
                folder.run(&format!("stress p mine.py --seed 1 --cases 500 {UNHURRIED} --json --out out")).exits(1);
            assert_eq!(repro(&folder, &outcome), minimum);
        }
    }
}

#[test]
#[ignore = "runs Python hundreds of times; the shrinker's unit tests hold the same shapes"]
fn array() {
    let task = Task {
        generator: "print(300); print(*(r.randint(1, 10**4) for _ in range(300)))",
        validator: "[n] = ints(1, 1, 1000); ints(n, 1, 10**4)",
        solution: "input(); a = input().split(); print(len(a) if WRONG else len(set(a)))",
        checker: None,
    };
    task.shrinks_to("2\n1 1\n");
}

#[test]
#[ignore = "runs Python thousands of times; the shrinker's unit tests hold the same shapes"]
fn matrix() {
    let task = Task {
        generator: "print(12, 17)\nfor _ in range(12): print(*(r.randint(0, 99) for _ in range(17)))",
        validator: "n, m = ints(2, 1, 50)\nfor _ in range(n): ints(m, 0, 99)",
        solution: "
n, m = map(int, input().split())
rows = [list(map(int, input().split())) for _ in range(n)]
print(max(max(row[:n] if WRONG else row) for row in rows))",
        checker: None,
    };
    task.shrinks_to("1 2\n0 1\n");
}

#[test]
#[ignore = "runs Python thousands of times; the shrinker's unit tests hold the same shapes"]
fn character_grid() {
    let task = Task {
        generator: "print(10, 14)\nfor _ in range(10): print(''.join(r.choices('..#', k=14)))",
        validator: "n, m = ints(2, 1, 50)\nfor _ in range(n): row = line(); assert len(row) == m and set(row) <= set('.#')",
        solution: "
n, m = map(int, input().split())
land = {(i, j) for i in range(n) for j, cell in enumerate(input()) if cell == '#'}
steps = [(0, 1), (1, 0), (0, -1), (-1, 0)] + [(1, 1), (-1, -1)] * WRONG
islands = 0
while land:
    islands, stack = islands + 1, [land.pop()]
    while stack:
        i, j = stack.pop()
        near = land & {(i + a, j + b) for a, b in steps}
        land -= near
        stack += near
print(islands)",
        checker: None,
    };
    task.shrinks_to("2 2\n#.\n.#\n");
}

#[test]
#[ignore = "runs Python thousands of times; the shrinker's unit tests hold the same shapes"]
fn connected_graph() {
    let task = Task {
        generator: "
edges = {(r.randint(1, v - 1), v) for v in range(2, 16)} | {tuple(sorted(r.sample(range(1, 16), 2))) for _ in range(8)}
print(15, len(edges))
for edge in r.sample(sorted(edges), len(edges)): print(*edge)",
        validator: "
n, m = ints(2, 1, 100)
edges = {frozenset(ints(2, 1, n)) for _ in range(m)}
assert len(edges) == m and all(len(edge) == 2 for edge in edges)
seen = {1}
for _ in range(n): seen = seen.union(*(edge for edge in edges if edge & seen))
assert len(seen) == n",
        solution: "n, m = map(int, input().split()); print('tree' if m < n or WRONG else 'cyclic')",
        checker: None,
    };
    task.shrinks_to("3 3\n1 2\n1 3\n2 3\n");
}

#[test]
#[ignore = "runs Python thousands of times; the shrinker's unit tests hold the same shapes"]
fn several_tests_in_a_file() {
    let task = Task {
        generator: "
print(12)
for _ in range(12):
    n = r.randint(1, 6)
    print(n)
    for _ in range(n): print(r.randint(1, 50))",
        validator: "for _ in range(ints(1, 1, 20)[0]):\n    for _ in range(ints(1, 1, 9)[0]): ints(1, 1, 50)",
        solution: "
best = 0
for _ in range(int(input())):
    best = max([best * WRONG] + [int(input()) for _ in range(int(input()))])
    print(best)",
        checker: None,
    };
    task.shrinks_to("2\n1\n2\n1\n1\n");
}

#[test]
fn checker_that_accepts_many_answers() {
    let task = Task {
        generator: "print(40); print(*(r.randint(1, 6) for _ in range(40)))",
        validator: "[n] = ints(1, 1, 100); ints(n, 1, 9)",
        solution: "
input(); a = list(map(int, input().split()))
print(a.index(max(a[:2] if WRONG else a)) + 1)",
        checker: Some(
            "
import sys
a = list(map(int, open(sys.argv[1]).read().split()))
if a[int(open(sys.argv[2]).read())] != max(a[1:]):
    sys.exit('that is not the place of a largest number')",
        ),
    };
    task.shrinks_to("3\n1 1 2\n");
    if have(&["python3"]) {
        let folder = task.write();
        folder.write("last.py", "n = int(input()); a = input().split(); print(n - a[::-1].index(max(a)))");
        folder.run("stress p last.py --seed 1 --cases 5").exits(0);
        folder
            .run("stress p mine.py --seed 1 --cases 30 --shrink-budget 0")
            .exits(1)
            .says("The checker says: that is not the place");
    }
}

#[test]
fn the_example_in_the_docs() {
    if have(&["python3", "g++"]) {
        let folder = Folder::new();
        let outcome = folder
            .run(&format!("stress '{EXAMPLE}' '{EXAMPLE}/mine.cpp' --seed 1 --cases 500 --json --out out"))
            .exits(1);
        assert_eq!(repro(&folder, &outcome), "2\n1 1\n");
    }
}

/// Ends with the test, even if that gives up waiting.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The repro and the record of a failure, for programs that are given as Python.
fn shrunk(input: &str, [validator, reference, solution]: [&str; 3], flags: &str) -> (String, serde_json::Value) {
    let folder = Folder::new();
    folder.write("a.in", input).write("val.py", validator).write("ref.py", reference).write("sol.py", solution);
    let mut command =
        folder.command(&format!("shrink --reference ref.py --validator val.py a.in sol.py --json --out out {flags}"));
    let report = std::fs::File::create(folder.join("report")).unwrap();
    let mut running = Running(command.stdout(report).stderr(Stdio::null()).spawn().unwrap());
    wait_until("shrinking ends", || running.0.try_wait().unwrap().is_some());
    let code = running.0.wait().unwrap().code().unwrap();
    let outcome = Outcome { code, stdout: folder.read("report"), stderr: String::new() }.exits(1);
    (repro(&folder, &outcome), outcome.json()["results"][0]["failures"][0].clone())
}

#[test]
fn a_failure_that_needs_a_large_value() {
    if have(&["python3"]) {
        let validator = "n, cap = map(int, input().split()); assert min(n, cap) >= 1 and len(input().split()) == n";
        let programs = [validator, "print(input().split()[1])", "print(min(int(input().split()[1]), 10**6))"];
        assert_eq!(shrunk("2 1900000\n0 5\n", programs, UNHURRIED).0, "1 1000001\n0\n");
    }
}

#[test]
#[ignore = "runs Python hundreds of times on megabytes"]
fn an_array_of_millions() {
    if have(&["python3"]) {
        let validator = "n = int(input()); assert n >= 1 and input().count(' ') == n - 1";
        let input = format!("2000001\n7{}\n", " 1".repeat(2_000_000));
        assert_eq!(
            shrunk(&input, [validator, "input(); print('7' in input())", "print(False)"], UNHURRIED).0,
            "1\n7\n"
        );
    }
}

/// The validator takes half a second to refuse each edit, and there are thousands.
#[test]
#[ignore = "waits out the 30 s that shrinking is allowed"]
fn a_slow_validator_is_cut_short() {
    if have(&["python3"]) {
        let input = format!("{}\n", (1000..1300).map(|number| number.to_string()).collect::<Vec<_>>().join(" "));
        let validator = format!("import sys, time\nif sys.stdin.read() != {input:?}: time.sleep(0.5); sys.exit(1)");
        let (repro, failure) = shrunk(&input, [&validator, "print(1)", "print(2)"], "");
        assert_eq!(repro, input);
        assert_eq!(failure["minimality"], "cut-short");
    }
}
