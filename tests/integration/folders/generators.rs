//! Generators as people have them: with arguments, and with no seed.

use super::{doubling, repro};
use crate::common::have;

const AGAINST: &str = "--reference p/correct.c wrong.py --json --out out";

#[test]
fn arguments_come_before_the_seed_or_around_it() {
    for (command, opening) in [
        ("gen.py 130", "most, seed = map(int, sys.argv[1:])"),
        ("python3 ./gen.py --seed={seed} \"1 30\"", "seed, most = sys.argv[1], int(sys.argv[2].replace(' ', ''))"),
    ] {
        if !have(&["gcc", "python3"]) {
            return;
        }
        let folder = doubling();
        folder.write("gen.py", format!("import random, sys\n{opening}\nprint(random.Random(seed).randint(120, most))"));
        let outcome = folder.run(&format!("stress --generator '{command}' {AGAINST} --shrink-budget 0")).exits(1);
        let input = repro(&folder, &outcome);
        assert!(["128\n", "129\n", "130\n"].contains(&&*input), "{input}");
        let id = outcome.json()["results"][0]["failures"][0]["case_id"].as_str().unwrap().to_owned();
        assert_eq!(folder.run(&format!("replay '{id}'")).exits(0).stdout, input);
        folder.run_after("mkdir elsewhere", "replay out right.py").exits(0).says("now passes");
    }
}

#[test]
fn one_with_no_seed_gets_one_warning_and_its_failure_replays() {
    assert_a_warning_and_a_replay(&[("gen.py", "import random\nprint(random.randint(1, 1000))")]);
}

#[test]
#[ignore = "starts Python and argparse anew for each input"]
fn one_that_refuses_a_seed_gets_one_warning_and_its_failure_replays() {
    assert_a_warning_and_a_replay(&[(
        "gen.py",
        "import argparse, random\nargparse.ArgumentParser().parse_args()\nprint(random.randint(1, 1000))",
    )]);
}

#[test]
#[ignore = "its input changes only once a second"]
fn one_that_is_seeded_by_the_clock_gets_one_warning_and_its_failure_replays() {
    let source = "#include <cstdio>\n#include <cstdlib>\n#include <ctime>\nint main() { srand(time(0)); printf(\"%d\\n\", 1 + rand() % 128); }";
    assert_a_warning_and_a_replay(&[("gen.cpp", source)]);
}

fn assert_a_warning_and_a_replay(generators: &[(&str, &str)]) {
    for (name, source) in generators {
        if !have(&["python3", "g++"]) {
            return;
        }
        let folder = doubling();
        folder.write(name, source);
        let report =
            folder.run(&format!("stress --generator {name} {AGAINST} --cases 3000 --shrink-budget 0")).exits(1);
        assert_eq!(report.stdout.matches("is not seeded").count(), 1, "{}", report.stdout);
        assert!(report.json()["results"][0]["failures"][0]["case_id"].is_null());
        folder.write(name, "gone").run("replay").exits(1).says("still fails 1 of 1");
    }
}
