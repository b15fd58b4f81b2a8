//! Problems that a user brings, run through the real binary.

mod blame;
#[cfg(unix)]
mod broken_parts;
mod checkers;
mod chosen;
mod class;
mod commands;
mod comparing;
mod contestants;
mod disputes;
mod exploring;
mod exports;
mod from_statement;
mod generators;
mod grounds;
mod interactive;
mod judge_data;
#[cfg(unix)]
mod leaks;
mod plans;
mod replay;
mod repros;
mod searches;
mod slow;
mod specs;
mod subtasks;
mod test_table;
mod updates;
mod watching;
mod without_reference;

use crate::common::{Folder, Outcome};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/max-subarray");

/// The spec of an array, and the line of Python that reads one.
const ARRAY: &str = "n\na[n]\n1 <= n <= 2*10^5\n1 <= a <= 10^9\n";
const READ: &str = "n = int(input()); a = list(map(int, input().split()))\n";

/// Opens a generator: `r` is seeded.
const SEEDED: &str = "import random, sys\nr = random.Random(int(sys.argv[1]))\n";

/// Opens a validator, and gives it strict readers.
const STRICT: &str = r#"
import sys
lines = sys.stdin.read().split("\n")
def line():
    return lines.pop(0)
def ints(count, low, high):
    tokens = line().split(" ")
    assert len(tokens) == count, "wrong count"
    assert all(str(int(token)) == token and low <= int(token) <= high for token in tokens), "out of range"
    return [int(token) for token in tokens]
def end():
    assert lines == [""], "text after the end"
"#;

const GENERATOR_IN_C: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) { printf("%llu\n", strtoull(words[1], 0, 10) * 761 % 1000 + 1); }
"#;
const VALIDATOR_IN_C: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
    char text[16] = "", strict[16];
    if (!fread(text, 1, 15, stdin)) return 1;
    int n = atoi(text);
    sprintf(strict, "%d\n", n);
    if (n < 1 || n > 1000) { fputs("out of range\n", stderr); return 1; }
    return strcmp(text, strict) != 0;
}
"#;
const REFERENCE_IN_C: &str = r#"#include <stdio.h>
int main(void) { int n = 0; scanf("%d", &n); printf("%d\n", 2 * n); }
"#;

/// A folder `p` whose answer is the double of one number from 1 to 1000, beside `right.py` and `wrong.py`. The
/// folder's programs are in C, because they are built once for all tests and then start far sooner than Python.
pub fn doubling() -> Folder {
    doubling_with_python(&[])
}

/// As `doubling`, with these of the folder's programs in Python.
pub fn doubling_with_python(names: &[&str]) -> Folder {
    let folder = Folder::new();
    for (name, c, python) in [
        ("generator", GENERATOR_IN_C, format!("{SEEDED}print(r.randint(1, 1000))")),
        ("validator", VALIDATOR_IN_C, format!("{STRICT}ints(1, 1, 1000); end()")),
        ("correct", REFERENCE_IN_C, "print(2 * int(input()))".to_owned()),
    ] {
        if names.contains(&name) {
            folder.write(&format!("p/{name}.py"), python);
        } else {
            folder.write(&format!("p/{name}.c"), c);
        }
    }
    folder.write("right.py", "n = int(input()); print(n + n)");
    folder.write("wrong.py", "n = int(input()); print(2 * n % 256)");
    folder
}

/// The shrunk input of the first failure of a run with `--json --out out`.
fn repro(folder: &Folder, outcome: &Outcome) -> String {
    folder.read(&format!("out/{}", outcome.json()["results"][0]["failures"][0]["input"].as_str().unwrap()))
}
