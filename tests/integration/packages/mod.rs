//! Judges' problem packages, run through the real binary.

mod archives;
mod exports;
mod faults;
mod judges;
mod kattis;
mod mending;
mod passes;
mod polygon;
mod round_trips;
mod scores;

use crate::common::{Folder, SUM_IN_C, in_c};

/// Takes a count and that many numbers up to `max`, which its first argument may lower.
const VALIDATOR: &str = r#"
import sys
most = int(sys.argv[1].split("=")[1]) if sys.argv[1:] else 1000
count, numbers, end = sys.stdin.read().split("\n")
values = [int(word) for word in numbers.split(" ")]
assert int(count) == len(values) and not end, "wrong count"
assert all(1 <= value <= most for value in values), "too large"
sys.exit(42)
"#;
const SUM: &str = "input(); print(sum(map(int, input().split())))";
const SUM_OF_BYTES: &str = "input(); print(sum(int(word) % 256 for word in input().split()))";

/// A legacy package `p`, whose answer is the sum of a list.
fn sums() -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.yaml", "name: Sums\n").write("p/.timelimit", "2\n");
    folder.write("p/input_validators/validate.py", VALIDATOR).write("p/submissions/accepted/sum.py", SUM);
    add_test(&folder, "sample/1", &[1, 2]);
    add_test(&folder, "secret/1", &[7]);
    add_test(&folder, "secret/2", &[300, 5]);
    folder.write("right.py", SUM).write("wrong.py", SUM_OF_BYTES);
    folder
}

/// As `sums`, with its own programs in C, for commands that start them often. The validator takes at most nine numbers.
fn sums_in_c() -> Folder {
    let folder = sums();
    for name in ["p/input_validators/validate.py", "p/submissions/accepted/sum.py"] {
        std::fs::remove_file(folder.join(name)).unwrap();
    }
    let validator = r#"long long most = count > 1 ? atoi(strchr(words[1], '=') + 1) : 1000, n = next();
        if (n < 1 || n > 9 || getchar() != '\n') return 43;
        while (n--) { long long x = next(); if (x < 1 || x > most || getchar() != (n ? ' ' : '\n')) return 43; }
        return getchar() == EOF ? 42 : 43;"#;
    folder
        .write("p/input_validators/validate.c", in_c(validator))
        .write("p/submissions/accepted/sum.c", in_c(SUM_IN_C));
    folder
}

fn add_test(folder: &Folder, name: &str, values: &[u32]) {
    let words: Vec<String> = values.iter().map(u32::to_string).collect();
    folder.write(&format!("p/data/{name}.in"), format!("{}\n{}\n", values.len(), words.join(" ")));
    folder.write(&format!("p/data/{name}.ans"), format!("{}\n", values.iter().sum::<u32>()));
}
