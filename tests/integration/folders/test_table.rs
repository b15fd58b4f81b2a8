//! What a setter puts into a set of tests, and what the table, the page and the statement then show.

use crate::common::{Folder, SUM_IN_C, have, in_c};

const TREE: &str = "n\nn-1 times:\n  u v\ntree(u, v)\n2 <= n <= 300\n1 <= u, v <= n\n";
const DEGREE: &str = r#"int n = next(), degree[301] = {0}, most = 0;
    for (int i = 2; i < 2 * n; i++) { int v = next(); if (++degree[v] > most) most = degree[v]; }
    printf("%d\n", most);"#;

#[test]
fn each_subtask_gets_full_size_trees_of_each_shape_under_true_names() {
    if !have(&["gcc"]) {
        return;
    }
    let folder = Folder::new();
    let metadata = "subtasks:\n  a: {points: 30, rules: n <= 100}\n  b: {points: 70}\n";
    folder.write("p/input.spec", TREE).write("p/correct.c", in_c(DEGREE)).write("p/metadata.yaml", metadata);
    folder.write("p/rejected_<b>.c", in_c(r#"puts("2");"#));
    let written = folder.run("gen p --out t --mutants 0 --max-tests 60 --json").exits(0).json();
    let (strength, page) = (&written["strength"], folder.read(written["page"].as_str().unwrap()));
    let tests = strength["tests"].as_array().unwrap();
    for (subtask, n) in [("a", 100), ("b", 300)] {
        for (shape, degree) in [("star", n - 1), ("path", 2)] {
            let is_meant = |test: &&serde_json::Value| {
                test["name"].as_str().unwrap().contains(&format!("-{subtask}-max-{shape}"))
                    && test["sizes"] == format!("n = {n}")
            };
            let test = tests.iter().find(is_meant).unwrap_or_else(|| panic!("no {shape} in {subtask}: {tests:#?}"));
            let name = test["name"].as_str().unwrap();
            assert_eq!(folder.read(&format!("t/{name}.out")), format!("{degree}\n"));
            assert!(test["answer"] == format!("{degree}") && page.contains(name));
        }
    }
    assert_eq!(strength["missed_shapes"], serde_json::json!([]));
    assert_eq!(strength["solutions"][0]["tests"].as_array().unwrap().len(), tests.len());
    assert!(page.contains("rejected_") && !page.contains("rejected_<b>"));

    let table = folder.run("gen p --out few --mutants 0 --max-tests 4 --quick").exits(0);
    table.says("subtask a\n").says("No large test has u–v").says("raise --max-tests");
}

#[test]
fn what_a_validator_filters_out_is_named_as_missing() {
    if have(&["gcc"]) {
        let folder = Folder::new();
        let validator = r#"if (next() % 2) { fputs("n is odd\n", stderr); return 1; }"#;
        folder.write("p/input.spec", "n\na[n]\n1 <= n <= 40\n1 <= a <= 9\n").write("p/validator.c", in_c(validator));
        let outcome = folder.write("p/correct.c", in_c(SUM_IN_C)).run("gen p --out t --mutants 0 --quick").exits(0);
        outcome.says("Missing: the validator refused").says("`n is odd`").says("but not n = 1");
    }
}

#[test]
fn a_subtask_that_only_the_validator_knows_is_filled_up_to_its_bounds() {
    if !have(&["gcc"]) {
        return;
    }
    let folder = Folder::new();
    let metadata = "subtasks:\n  a: {points: 30, validator: '130'}\n  b: {points: 70, validator: '900'}\n";
    folder.write("p/input.spec", "n\na[n]\n1 <= n <= 900\n1 <= a <= 9\n").write("p/metadata.yaml", metadata);
    folder.write("p/validator.c", in_c("return next() > (count > 1 ? atoi(words[1]) : 900);"));
    let outcome = folder.write("p/correct.c", in_c(SUM_IN_C)).run("gen p --save-plan a.toml --mutants 0 --quick");
    let table = outcome.exits(0).says("Reaches 8 of 8").stdout;
    assert!(table.lines().any(|line| line.contains("-a-max") && line.contains("n = 130")), "{table}");
    folder.run("gen p --plan a.toml --check").exits(0);
}

#[test]
fn small_tests_are_packed_where_an_input_holds_many() {
    if !have(&["gcc"]) {
        return;
    }
    let folder = Folder::new();
    folder.write("p/input.spec", "t\nt times:\n  n\n  a[n]\n1 <= t <= 1000\n1 <= n <= 50\n1 <= a <= 9\n");
    folder.write("p/correct.c", in_c(&format!("for (int t = next(); t > 0; t--) {{ {SUM_IN_C} }}")));
    let written = folder.run("gen p --out t --mutants 0 --quick --json").exits(0).json();
    let names = written["strength"]["tests"].as_array().unwrap().iter().map(|test| test["name"].as_str().unwrap());
    let mut answers = names.filter(|name| name.contains("packed")).map(|name| folder.read(&format!("t/{name}.out")));
    assert!(answers.any(|answer| answer.lines().count() > 8), "{written}");
}

#[test]
fn commands_of_a_generator_stand_beside_the_tests_of_the_spec() {
    if !have(&["gcc", "g++", "python3"]) {
        return;
    }
    let folder = Folder::new();
    let metadata = "subtasks:\n  small:\n    points: 30\n    rules: n <= 5\n    commands: [generator 5 77]\n  \
                    full:\n    points: 70\n    description: Any $n$\n    commands: |\n      generator 3 78\n";
    let generator = r#"puts(words[1]); for (int n = atoi(words[1]); n--;) printf("%s%c", words[2], n ? ' ' : '\n');"#;
    folder.write("p/input.spec", "n\na[n]\n1 <= n <= 40\n1 <= a <= 99\n").write("p/correct.c", in_c(SUM_IN_C));
    folder.write("p/generator.c", in_c(generator)).write("p/metadata.yaml", metadata).write("p/description.md", "Add.");
    folder.run("gen p --format kattis --out k --mutants 0 --max-tests 12 --quick").exits(0).says("Wrote 12 tests");
    for (group, name, input) in [
        ("01-small", "small-generator-5-77", "5\n77 77 77 77 77\n"),
        ("02-full", "full-generator-3-78", "3\n78 78 78\n"),
    ] {
        let files = folder.tree(&format!("k/data/secret/{group}"));
        let test = files.iter().find(|(path, _)| path.to_str().unwrap().ends_with(&format!("{name}.in")));
        assert_eq!(test.map(|(_, bytes)| &bytes[..]), Some(input.as_bytes()), "{:?}", files.keys());
    }
    let statement = folder.read("k/problem_statement/problem.en.tex");
    assert!(statement.contains("30 & $n \\le 5$") && statement.contains("70 & Any $n$"), "{statement}");

    folder.write("p/dice.py", "import random\nprint(5); print(*random.choices(range(1, 100), k=5))");
    for (from, to, words) in [
        ("generator 5 77", "dice 1", "prints another input each time"),
        ("generator 5 77", "generator 6 77", "no input of subtask `small`"),
        ("generator 5 77", "gem 5 77", "there is no source file `gem`"),
        ("generator 5 77", "generator 5 77, generator 5 77", "is given twice"),
    ] {
        folder.write("p/metadata.yaml", metadata.replace(from, to));
        folder.run("gen p --out bad --mutants 0 --quick").exits(2).says(words);
    }
}

#[test]
fn a_new_problem_with_subtasks_opens_and_has_no_credits_of_ours() {
    let folder = Folder::new();
    folder.run("new route --subtasks").exits(0).says("gridstress gen route --format kattis");
    let metadata = folder.read("route/metadata.yaml");
    assert!(metadata.contains("subtasks:") && metadata.contains("uuid: ") && !metadata.contains("author"));
    folder.run("list route").exits(0).says("queue.cpp");
}
