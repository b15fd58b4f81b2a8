//! The search for an input that is too slow, and what is said of it.

use serde_json::Value;

use super::{ARRAY, READ};
use crate::common::{Folder, Outcome, UNHURRIED, have, in_c};

const PAIRS: &str = "#include <cstdio>\n#include <unordered_map>\n#include <map>
int main() { int n, a; long long pairs = 0; std::MAP<int, int> seen; scanf(\"%d\", &n);
    while (n--) { scanf(\"%d\", &a); pairs += seen[a]++; } printf(\"%lld\\n\", pairs); }";

fn failure(outcome: &Outcome) -> Value {
    outcome.json()["results"][0]["failures"][0].clone()
}

fn arrays() -> Folder {
    let folder = Folder::new();
    folder.write("input.spec", ARRAY);
    folder
}

#[test]
fn a_time_out_needs_no_reference_and_is_described_plotted_and_replayed() {
    if !have(&["g++"]) {
        return;
    }
    let folder = arrays();
    folder.write("hashed.cpp", PAIRS.replace("MAP", "unordered_map")).write("right.cpp", PAIRS.replace("MAP", "map"));
    let command = "stress --spec input.spec hashed.cpp --time-limit 500ms --time 5m --seed 1 --json --out out";
    let outcome = folder.run(&format!("{command} {UNHURRIED}"));
    let found = failure(&outcome.exits(1));
    assert_eq!((&found["verdict"], &found["unchecked"]), (&"TLE".into(), &true.into()));
    assert!(
        found["shape"].as_str().unwrap().ends_with("a colliding in a C++ unordered_map or unordered_set"),
        "{found}"
    );
    assert!(found["shrink_calls"].as_u64().unwrap() < 40, "{found}");
    let saved = folder.read(&format!("out/{}", found["input"].as_str().unwrap()));
    let last = found["growth"]["points"].as_array().unwrap().last().unwrap();
    assert_eq!(saved.lines().next().unwrap(), last["size"].to_string());
    assert!(folder.read("out/report.html").contains("<polyline"));

    let by_id = format!("replay '{}'", found["case_id"].as_str().unwrap());
    folder.run(&format!("{by_id} hashed.cpp --time-limit 500ms")).exits(1).says("TLE");
    folder.run(&format!("{by_id} right.cpp")).exits(0).says("no answer checked");
    folder.run("replay out").exits(1).says("The input: n = ");
    std::fs::remove_file(folder.join("input.spec")).unwrap();
    folder.run("replay out right.cpp").exits(0).says("no answer checked");
}

#[test]
#[ignore = "runs Python to its time limit again and again"]
fn keys_collide_in_a_real_dict_and_a_real_set() {
    if !have(&["python3"]) {
        return;
    }
    let folder = arrays();
    for (name, code) in [("dict", "print(len(dict.fromkeys(x for x in a)))"), ("set", "print(len(set(a)))")] {
        folder.write("mine.py", format!("{READ}{code}"));
        let command = "stress --spec input.spec mine.py --family hard --cases 12 --seed 1 --time-limit 500ms --json";
        let found = failure(&folder.run(&format!("{command} {UNHURRIED}")).exits(1));
        assert!(found["shape"].as_str().unwrap().ends_with(&format!("colliding in a Python {name}")), "{found}");
    }
}

#[test]
fn a_pass_says_that_no_answer_was_checked_and_names_the_slowest_input() {
    if !have(&["python3"]) {
        return;
    }
    let folder = arrays();
    folder.write("any.py", "print('nonsense')");
    folder.run("stress --spec input.spec any.py --time 1s").exits(0).says("UNCHECKED").says("% of the time limit");
    let counted = folder
        .run("stress --spec input.spec any.py --cases 60 --time 5m --json --out out --junit j.xml")
        .exits(0)
        .json();
    let result = &counted["results"][0];
    assert_eq!((&result["verdict"], &result["compared"]["answers"]), (&"UNCHECKED".into(), &0.into()));
    assert!(folder.read("j.xml").contains("<skipped") && !folder.read("out/report.html").contains(">AC<"));
    assert_eq!(
        (&result["cases"], &result["unchecked_cases"], &result["climb_runs"]),
        (&60.into(), &60.into(), &Value::Null)
    );
    folder.run("judge --spec input.spec any.py").exits(2).says("has no reference");
}

#[test]
fn a_crash_is_found_and_shrunk_with_no_reference() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let folder = arrays();
    folder.write("mine.py", format!("{READ}assert n < 3"));
    let outcome = folder.run("stress --spec input.spec mine.py --seed 1 --json --out out").exits(1);
    assert_eq!(super::repro(&folder, &outcome), "3\n1 1 1\n");
    folder.write("big.in", "5\n9 8 7 6 5\n").run("shrink --spec input.spec big.in mine.py").exits(1).says("1 1 1");

    folder.write(
        "gen.c",
        in_c(r#"int n = atoi(words[1]) % 9 + 1; printf("%d\n7", n); while (--n) printf(" 7"); puts("");"#),
    );
    let found = failure(&folder.run("stress --generator gen.c mine.py --seed 1 --json").exits(1));
    assert_eq!((&found["verdict"], &found["size"]), (&"RE".into(), &"4 tokens".into()));
    folder.run(&format!("replay '{}' mine.py", found["case_id"].as_str().unwrap())).exits(1);
}

#[test]
fn inputs_beyond_a_brute_force_are_run_for_the_limits() {
    if !have(&["python3"]) {
        return;
    }
    let folder = arrays();
    folder.write("brute.py", format!("{READ}while n > 30: pass\nprint(sum(a))"));
    folder.write("short.py", format!("{READ}assert n < 1000\nprint(sum(a))"));
    let command = "stress --spec input.spec --reference brute.py short.py --seed 1 --cases 150 --json --out out";
    let found = failure(&folder.run(command).exits(1));
    assert_eq!(
        (&found["verdict"], &found["size"], &found["unchecked"]),
        (&"RE".into(), &"1001 tokens".into(), &true.into())
    );
    folder.run("replay out").exits(1);
}

#[test]
#[ignore = "fills the memory limit at each size"]
fn memory_that_grows_too_fast_is_shrunk_by_size() {
    if !have(&["python3"]) {
        return;
    }
    let folder = arrays();
    // A copy for each new record, which random values seldom set. It ends by itself at 600 MiB.
    let copies =
        "top, kept = 0, []\nfor x in a:\n    if x > top and len(kept) * n < 6e8: top = x; kept.append(b'x' * n)";
    folder.write("mine.py", format!("{READ}{copies}"));
    let outcome = folder.run("stress --spec input.spec mine.py --seed 1 --time 5m --memory-limit 128M").exits(1);
    outcome.says("MLE").says("The input: n = 20,000; a ").says("Memory grows about as n²");
}

#[test]
#[ignore = "waits out the time limit at each step of shrinking"]
fn an_endless_loop_on_a_large_input_shrinks_to_a_small_one() {
    if !have(&["g++"]) {
        return;
    }
    let folder = arrays();
    let source =
        "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n); for (volatile int i = 0; n > 6; i = 1) {} }";
    folder.write("mine.cpp", source);
    let outcome = folder
        .run(&format!("stress --spec input.spec mine.cpp --family largest --seed 1 --time-limit 300ms {UNHURRIED} --json --out out"))
        .exits(1);
    assert_eq!(super::repro(&folder, &outcome), "7\n1 1 1 1 1 1 1\n");
}

#[test]
#[ignore = "a reference gets 10 s, twice, before it counts as too slow"]
fn a_generator_may_print_what_is_too_large_for_the_brute_force() {
    if !have(&["g++", "python3"]) {
        return;
    }
    let folder = Folder::new();
    let source =
        "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n); for (volatile int i = 0; n > 6; i = 1) {} }";
    folder.write("brute.cpp", source).write("mine.py", format!("{READ}assert n < 100"));
    folder.write("gen.py", "import sys; print(100); print(*[sys.argv[1]] * 100)");
    let command = "stress --generator gen.py --reference brute.cpp mine.py --seed 1 --shrink-budget 0 --json";
    let found = failure(&folder.run(command).exits(1));
    assert_eq!((&found["verdict"], &found["unchecked"]), (&"RE".into(), &true.into()));
}
