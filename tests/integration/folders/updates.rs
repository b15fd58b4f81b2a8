//! A later `gen` reuses the work of an earlier one, and a plan outlives edits to its problem.

use std::collections::BTreeSet;

use crate::common::{Folder, SUM_IN_C, have, in_c};

const SPEC: &str = "n\na[n]\n1 <= n <= 60\n1 <= a <= 100\n";
const CHOICE: &str = "--mutants 0 --max-tests 16 --quick";

fn sums() -> Folder {
    let folder = Folder::new();
    folder.write("p/input.spec", SPEC).write("p/correct.c", in_c(SUM_IN_C));
    folder
}

fn planned() -> Folder {
    let folder = sums();
    folder.run("gen p --mutants 0 --quick --save-plan p/plan.toml --out first").exits(0);
    folder.write("p/metadata.yaml", "plan: plan.toml\n");
    folder
}

fn inputs(folder: &Folder, name: &str) -> BTreeSet<String> {
    let files = folder.tree(name).into_iter().filter(|(path, _)| path.extension().is_some_and(|it| it == "in"));
    files.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect()
}

fn runs(log: &str) -> usize {
    log.matches("ran program=").count()
}

#[test]
fn a_second_gen_runs_no_program_and_writes_the_same_tests() {
    if !have(&["gcc"]) {
        return;
    }
    let folder = sums();
    folder.write("p/rejected_first.c", in_c(r#"next(); printf("%lld\n", next());"#));
    assert!(runs(&folder.run(&format!("gen p {CHOICE} --out a -v")).exits(0).stderr) > 16);
    let second = folder.run(&format!("gen p {CHOICE} --out b -v")).exits(0).says("Rejects 1 of 1 wrong solution");
    assert_eq!((runs(&second.stderr), folder.tree("b")), (0, folder.tree("a")));
    assert!(runs(&folder.run(&format!("gen p {CHOICE} --out c -v --fresh")).exits(0).stderr) > 16);
}

#[test]
fn an_edit_to_the_reference_or_to_its_header_gives_new_answers() {
    if !have(&["gcc"]) {
        return;
    }
    let folder = sums();
    let source = |body: &str| format!("#include \"answer.h\"\n{}", in_c(body));
    for (index, (header, body, answer)) in
        [("1", "puts(WORD);", "1\n"), ("2", "puts(WORD);", "2\n"), ("2", r#"puts(WORD "0");"#, "20\n")]
            .iter()
            .enumerate()
    {
        folder.write("p/answer.h", format!("#define WORD \"{header}\"\n")).write("p/correct.c", source(body));
        folder.run(&format!("gen p {CHOICE} --out {index}")).exits(0);
        let answers =
            folder.tree(&index.to_string()).into_iter().filter(|(path, _)| path.extension().unwrap() == "out");
        assert_eq!(BTreeSet::from_iter(answers.map(|(_, bytes)| bytes)), [answer.as_bytes().to_vec()].into());
    }
}

#[test]
fn a_new_validator_is_asked_about_the_kept_tests() {
    if have(&["gcc"]) {
        let folder = sums();
        folder.run(&format!("gen p {CHOICE} --out a")).exits(0);
        assert!(inputs(&folder, "a").iter().any(|input| input.starts_with("60\n")));
        folder.write("p/validator.c", in_c("return next() > 50;")).run(&format!("gen p {CHOICE} --out b")).exits(0);
        assert!(inputs(&folder, "b").iter().all(|input| input.lines().next().unwrap().parse::<u8>().unwrap() <= 50));
    }
}

#[test]
fn an_update_keeps_the_tests_and_adds_one_for_a_new_wrong_solution() {
    if !have(&["gcc"]) {
        return;
    }
    let folder = planned();
    let sly = r#"int n = next(), sum = 0, a = 0; for (int i = 0; i < n; i++) sum += a = next();
                 printf("%d\n", sum + (n == 1 && a == 73));"#;
    let plan = format!("# Mine.\n{}", folder.read("p/plan.toml"));
    folder.write("p/rejected_sly.c", in_c(sly)).write("p/plan.toml", &plan);
    folder.run("gen p --update --mutants 0 --strict --out second").exits(0).says("Rejects 1 of 1 wrong solution");
    let (first, second) = (inputs(&folder, "first"), inputs(&folder, "second"));
    assert!(second.is_superset(&first) && second.contains("1\n73\n"));
    assert!(folder.read("p/plan.toml").starts_with("# Mine.\n"));
    folder.run("gen p --check --out second").exits(0);
}

#[test]
fn a_plan_outlives_a_wider_bound_and_an_update_reaches_it() {
    if !have(&["gcc"]) {
        return;
    }
    let folder = planned();
    folder.write("p/input.spec", SPEC.replace("60", "900"));
    folder.run("gen p --out same").exits(0).says("the spec has changed").says("`gridstress gen p --update`");
    assert_eq!(folder.tree("same"), folder.tree("first"));
    folder.run("gen p --update --mutants 0 --quick --out wider").exits(0).says("Reaches 4 of 4");
    let wider = inputs(&folder, "wider");
    assert!(wider.is_superset(&inputs(&folder, "first")) && wider.iter().any(|input| input.starts_with("900\n")));
    folder.run("gen p --check --out wider").exits(0);
}

#[test]
fn a_narrower_bound_is_refused_until_an_update_drops_the_tests_that_break_it() {
    if !have(&["gcc"]) {
        return;
    }
    let folder = planned();
    folder.write("p/input.spec", SPEC.replace("60", "30"));
    folder.run("gen p --out stale").exits(2).says("plan.toml").says("`gridstress gen p --update`");
    folder.run("gen p --update --mutants 0 --quick --out narrower").exits(0).says("no longer fit");
    folder.run("validate p narrower").exits(0);
    assert!(!inputs(&folder, "narrower").is_disjoint(&inputs(&folder, "first")));
}

#[test]
fn a_lock_refuses_other_answers_until_an_update_asks_for_them() {
    if !have(&["gcc"]) {
        return;
    }
    let folder = planned();
    folder.write("p/correct.c", in_c(&SUM_IN_C.replace("sum = 0", "sum = 1")));
    folder.run("gen p --out changed").exits(2).says("no longer matches its lock");
    folder.run("gen p --update --mutants 0 --quick").exits(0).says("have changed");
    folder.run("gen p --out changed").exits(0);
    folder.write("p/metadata.yaml", "").run("gen p --update").exits(2).says("--update brings a plan up to date");
}

#[test]
fn an_update_follows_the_fixed_tests_and_keeps_what_the_setter_wrote() {
    if !have(&["gcc"]) {
        return;
    }
    let (folder, update) = (sums(), "gen p --update --mutants 0 --quick");
    let metadata = "subtasks:\n  low: {points: 40, rules: n <= 9}\n  all: {points: 60}\n";
    folder.write("p/metadata.yaml", metadata).write("p/hand.in", "2\n41 42\n").write("p/sample.in", "2\n43 44\n");
    folder.run(&format!("gen p {CHOICE} --save-plan p/plan.toml")).exits(0);
    let plan = folder.read("p/plan.toml").replace("[[group]]\nname = \"hand\"", "# Why.\n[[group]]\nname = \"hand\"");
    folder.write("p/plan.toml", plan.replacen("[[spec]]", "# Mine.\n[[spec]]", 1));
    folder.write("p/metadata.yaml", format!("{metadata}plan: plan.toml\n"));

    std::fs::rename(folder.join("p/sample.in"), folder.join("p/killer.in")).unwrap();
    folder.run("gen p --out leak").exits(2).says("no longer one of the problem's samples");
    folder
        .write("p/hand.in", "2\n41 45\n")
        .write("p/metadata.yaml", folder.read("p/metadata.yaml").replace("low", "few"));
    folder.run(update).exits(0);
    let plan = folder.read("p/plan.toml");
    assert!(plan.contains("# Why.\n[[group]]\nname = \"hand\"") && plan.contains("# Mine."), "{plan}");
    assert!(plan.contains("name = \"killer\"") && !plan.contains("sample = true"), "{plan}");
    folder.run("gen p --check").exits(0);

    folder.write("p/plan.toml", plan.replacen("subtask = \"few\"", "sample = true", 1));
    folder.run("gen p --check").exits(1);
    folder
        .write("p/plan.toml", plan.replace("chosen = \"breadth\"\n", ""))
        .write("p/input.spec", SPEC.replace("60", "30"));
    folder.run(update).exits(2).says("does not fit");
}
