//! Plans that a setter writes, and packages that are brought up to date.

use std::fs;

use crate::common::{Folder, have};

const PLAN: &str = r#"version = 2
problem = "p"
format = "kattis"
license = "cc-by"
rights_owner = "A club"

[[group]]
name = "runs"
purpose = "equal numbers"
commands = ["gen -n 3 -value '7'", "gen.py -n 1 -value 2"]

[[group]]
name = "full"
purpose = "as long as can be"
family = "largest"
count = 2
"#;

fn planned() -> Folder {
    let folder = Folder::new();
    folder.write("p/input.spec", "n\na[n]\n1 <= n <= 9\n1 <= a <= 99\n").write("p/plan.toml", PLAN);
    folder.write("p/gen.py", "import sys\n_, _, n, _, x = sys.argv\nprint(n); print(*[x] * int(n))");
    folder
        .write("p/correct.py", "input(); print(sum(map(int, input().split())))")
        .write("p/metadata.yaml", "plan: plan.toml\n");
    folder
}

#[test]
fn a_plan_runs_commands_beside_families_and_remembers_its_format() {
    if !have(&["python3"]) {
        return;
    }
    let folder = planned();
    folder.run("gen p --write-lock --out k").exits(0).says("4 tests of p in format kattis");
    assert_eq!(folder.read("k/data/secret/001-runs.in"), "3\n7 7 7\n");
    assert!(folder.read("k/data/secret/004-full.in").starts_with("9\n"));
    assert!(folder.read("k/problem.yaml").contains("license: cc by\nrights_owner: \"A club\""));
    folder.run("judge p p/correct.py").exits(0).says("passes 4 of 4 tests");

    folder.run("gen p --seed 5 --max-tests 6 --mutants 0 --save-plan more.toml --quick").exits(0);
    assert!(folder.read("more.toml").contains("\"gen -n 3 -value 7\""));
    folder.run("gen p --plan more.toml --out more").exits(0).says("6 tests of p in format kattis");
    for (to, words) in
        [("gem -n 3", "no source file `gem`"), ("gen -n 30", "invalid input"), ("gen > $ -n 3", "leave out `>`")]
    {
        folder.write("p/plan.toml", PLAN.replace("gen -n 3", to)).run("gen p --out bad").exits(2).says(words);
    }
}

#[test]
fn a_refresh_replaces_only_what_gen_wrote() {
    if !have(&["python3"]) {
        return;
    }
    let folder = planned();
    folder.run("gen p --out k --refresh").exits(0).says("Wrote");
    folder.run("gen p --out k --refresh").exits(0).says("already holds");
    folder.write("k/notes.txt", "mine").write("k/problem_statement/problem.en.tex", "edited");
    folder.write("p/plan.toml", PLAN.replace("count = 2", "count = 1").replace("'7'", "8"));
    folder.run("gen p --out k").exits(2).says("--refresh");
    folder
        .run("gen p --out k --refresh")
        .exits(0)
        .says("Refreshed")
        .says("lacks 2 of the old")
        .says("problem.en.tex was edited, and is kept");
    assert_eq!([folder.read("k/notes.txt"), folder.read("k/problem_statement/problem.en.tex")], ["mine", "edited"]);
    assert_eq!(folder.read("k/data/secret/001-runs.ans"), "24\n");
    assert!(!folder.join("k/data/secret/004-full.in").exists());

    folder.run("gen corridor --format kattis --out k --refresh").exits(2).says("this package is p in format kattis");
    let input = folder.read("k/data/secret/003-full.in");
    folder.write("k/data/secret/003-full.in", "1\n1\n").write("p/plan.toml", PLAN.replace("\"full\"", "\"long\""));
    folder.run("gen p --out k --refresh").exits(2).says("003-full.in is not as `gen` wrote it");
    folder.write("k/data/secret/003-full.in", input);

    let before = folder.write("k/data/secret/001-runs.ans", "by hand").write("p/plan.toml", PLAN).tree("k");
    folder.run("gen p --out k --refresh").exits(2).says("001-runs.ans is not as `gen` wrote it");
    assert_eq!(folder.tree("k"), before);
    let list = folder.read("k/gridstress.sha256");
    folder.write("k/gridstress.sha256", format!("{list}{}  ../p/gen.py\n", "0".repeat(64)));
    folder.run("gen p --out k --refresh").exits(2).says("a path within the folder");
    fs::remove_file(folder.join("k/gridstress.sha256")).unwrap();
    folder.run("gen p --out k --refresh").exits(2).says("has no gridstress.sha256");
}

#[test]
fn a_test_that_the_plan_lacks_is_judged_and_never_left_out_of_an_export() {
    if !have(&["python3"]) {
        return;
    }
    let folder = planned();
    folder.write("sly.py", "input(); a = input(); print(0 if a == '4 2' else sum(map(int, a.split())))");
    folder.run("judge p sly.py").exits(0);
    folder.write("p/tricky.in", "2\n4 2\n").run("judge p sly.py").exits(1).says("tricky");
    folder.run("gen p --out k").exits(2).says("lacks your test tricky");
}
