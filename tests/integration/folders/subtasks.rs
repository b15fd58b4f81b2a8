//! Subtasks are chosen and validated for themselves, scored, exported and read back.

use crate::common::{Folder, have, in_c};

const METADATA: &str = "subtasks:
  Small:
    points: 20
    rules: n <= 9
  even: {points: 30, validator: even}
  all: {points: 50, includes: [small, even]}
solutions:
  short.py: small
";

const VALIDATOR: &str = r#"#include <stdio.h>
#include <string.h>
int main(int count, char **words) {
    int n = 0;
    return scanf("%d", &n) != 1 || (n % 2 == 1 && count > 1 && strcmp(words[1], "even") == 0);
}
"#;

fn halves() -> Folder {
    let folder = Folder::new();
    folder.write("p/input.spec", "n\n1 <= n <= 40\n").write("p/metadata.yaml", METADATA);
    folder.write("p/validator.c", VALIDATOR);
    folder.write("p/correct.c", in_c(r#"printf("%lld\n", next() / 2);"#));
    folder.write("p/short.py", "print(int(input()[0]) // 2)");
    folder.write("p/sample.in", "33\n").write("p/mine.in", "12\n");
    folder.write("up.c", in_c(r#"printf("%lld\n", (next() + 1) / 2);"#));
    folder
}

#[test]
fn each_subtask_has_its_own_valid_tests_and_judge_scores_them() {
    assert_subtasks_are_chosen_and_scored(0);
}

#[test]
#[ignore = "runs mutants on the candidates of each subtask"]
fn subtasks_are_chosen_and_scored_with_mutants_too() {
    assert_subtasks_are_chosen_and_scored(3);
}

fn assert_subtasks_are_chosen_and_scored(mutants: u32) {
    if !have(&["python3", "gcc", "g++"]) {
        return;
    }
    let folder = halves();
    let choice = "--max-tests 14 --save-plan plan.toml --strict --quick";
    folder
        .run(&format!("gen p --format kattis --out k --mutants {mutants} {choice}"))
        .exits(0)
        .says("20 of 100 points");
    let inputs = |group: &str| -> Vec<u32> {
        let files = folder.tree(&format!("k/data/secret/{group}")).into_iter();
        let inputs = files.filter(|(path, _)| path.extension().unwrap() == "in");
        inputs.map(|(_, text)| String::from_utf8(text).unwrap().trim().parse().unwrap()).collect()
    };
    let (small, even, all) = (inputs("01-small"), inputs("02-even"), inputs("03-all"));
    assert!(small.iter().all(|&n| n <= 9) && small.contains(&9) && small.contains(&1), "{small:?}");
    assert!(even.iter().all(|n| n % 2 == 0) && even.contains(&12) && even.contains(&40), "{even:?}");
    assert!(small.iter().chain(&even).all(|n| all.contains(n)) && all.len() > small.len() + even.len());
    assert!(folder.join("k/submissions/partially_accepted/short.py").is_file());
    folder.run("gen p --plan plan.toml --out k --check").exits(0);

    // With a plan, `judge` need not choose the tests again.
    folder.write("p/plan.toml", folder.read("plan.toml")).write("p/plan.lock", folder.read("plan.lock"));
    folder.write("p/metadata.yaml", format!("{METADATA}plan: plan.toml\n"));
    for problem in ["p", "k"] {
        let result =
            folder.run(&format!("judge {problem} up.c --shrink-budget 0 --json")).exits(1).json()["results"][0].clone();
        let earned: Vec<_> =
            result["subtasks"].as_array().unwrap().iter().map(|one| one["earned"].as_f64().unwrap()).collect();
        assert_eq!(earned, [0.0, 30.0, 0.0], "{problem}");
    }
    folder.run("judge p p/short.py --shrink-budget 0").exits(1).says("20 of 100 points");
    folder.run("audit k --mutants 0 --quick").exits(0).says("Judged as filed: 2 of 2");
    std::fs::write(folder.join("k/data/secret/01-small/099-big.in"), "10\n").unwrap();
    folder
        .write("k/data/secret/01-small/099-big.ans", "5\n")
        .run("audit k --mutants 0 --quick")
        .exits(1)
        .says("n <= 9");

    folder.run("gen p --plan plan.toml --format dmoj --out d").exits(0);
    assert!(folder.read("d/init.yml").contains("- points: 30\n  batched:\n  - {in: "));
    folder.run("gen p --plan plan.toml --format icpc --out i").exits(0).says("has no points");
}

#[test]
fn a_mistake_in_a_subtask_names_its_cause() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let folder = halves();
    for (from, to, words) in [
        ("points: 20", "point: 20", "did you mean `points`"),
        ("points: 20", "points: many", "needs its points"),
        ("n <= 9", "k <= 9", "the rules of subtask `small`"),
        ("n <= 9", "n > 40", "nothing can satisfy"),
        ("n <= 9", "[n <= 1,000]", "in quotes"),
        ("[small, even]", "[smal]", "no subtask above it"),
        ("short.py: small", "short.py: all", "call it `right`"),
        ("short.py", "gone.py", "does not exist"),
        ("validator: even}", "validator: even, includes: small}", "`even` includes `small`"),
    ] {
        folder
            .write("p/metadata.yaml", METADATA.replace(from, to))
            .run("gen p --out a --mutants 0 --quick")
            .exits(2)
            .says(words);
    }
    folder.write("p/metadata.yaml", METADATA);
    folder.write(
        "plan.toml",
        "version = 2\nproblem = 'p'\n[[group]]\nname = 'a'\npurpose = 'b'\nsubtask = 'small'\ninputs = ['10']",
    );
    folder.run("gen p --plan plan.toml --out a").exits(2).says("line 7").says("no input of subtask `small`");
}
