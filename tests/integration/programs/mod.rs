//! Running people's programs, with real compilers. Every runaway here stops by itself, so a
//! broken guard fails its test and harms nothing.

mod builds;
mod class;
#[cfg(target_os = "linux")]
mod cleanup;
#[cfg(target_os = "linux")]
mod confinement;
mod data_files;
mod findings;
mod languages;
mod saved_files;
mod several_files;
mod verdicts;
#[cfg(target_os = "linux")]
mod warm;

use serde_json::Value;

use crate::common::{Folder, Outcome, data};

/// A right castle solution. With `best < t` in place of this, it fails when T is the answer.
const IN_TIME: &str = "best <= t";

fn right(name: &str) -> String {
    std::fs::read_to_string(data("right").join(name)).unwrap()
}

fn edited(name: &str, from: &str, to: &str) -> String {
    assert!(right(name).contains(from), "{name} has no `{from}`");
    right(name).replace(from, to)
}

fn late(name: &str) -> String {
    edited(name, IN_TIME, "best < t")
}

/// Holds `tests/`, with one castle whose answer is 4.
fn with_one_test() -> Folder {
    let folder = Folder::new();
    folder.write("tests/1.in", "3 3 4\n0 2 1\n1 1 1\n1 1 0\n").write("tests/1.ans", "4\n");
    folder
}

/// Holds a generator and a reference for the sum of two numbers.
fn with_sum() -> Folder {
    let folder = Folder::new();
    folder.write("gen.py", "import sys\nprint(int(sys.argv[1]) % 50, 7)");
    folder.write("ref.py", "print(sum(map(int, input().split())))");
    folder
}

/// Judges on the one test, with a variable set.
fn judge_under(folder: &Folder, variable: &str, value: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Value {
    let mut command = folder.command(&format!("judge castle {arguments} --tests tests --json"));
    first_result(&command.env(variable, value).output().unwrap().into())
}

fn judge_in(folder: &Folder, name: &str, source: &str, flags: &str) -> Value {
    first_result(&folder.write(name, source).run(&format!("judge castle {name} --tests tests --json {flags}")))
}

fn judge(name: &str, source: &str, flags: &str) -> Value {
    judge_in(&with_one_test(), name, source, flags)
}

/// Also checks that the exit code goes with the verdict.
#[track_caller]
fn first_result(outcome: &Outcome) -> Value {
    let result = outcome.json()["results"][0].clone();
    let code = match result["verdict"].as_str() {
        Some("AC" | "UNCHECKED") => 0,
        Some("SKIPPED") | None => 2,
        Some(_) => 1,
    };
    assert_eq!(outcome.code, code, "{}\n{}", outcome.stdout, outcome.stderr);
    result
}

#[track_caller]
fn expect(result: Value, verdict: &str) -> Value {
    assert_eq!(result["verdict"], verdict, "{result:#}");
    result
}

#[track_caller]
fn mentions(value: &Value, text: &str) {
    assert!(value.to_string().contains(text), "no `{text}` in {value:#}");
}
