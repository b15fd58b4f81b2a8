//! An export compares outputs as `judge` does, or says that it does not.

use super::exit_code;
use crate::common::{Folder, have};
use crate::folders::doubling_with_python;

fn problem(metadata: &str, answer: &str) -> Folder {
    let folder = doubling_with_python(&["correct"]);
    folder.write("p/metadata.yaml", metadata).write("p/correct.py", format!("print({answer:?})"));
    folder
}

#[test]
fn a_generated_checker_agrees_with_judge() {
    assert_checkers_agree_with_judge(|metadata| metadata.contains("lines"));
}

#[test]
#[ignore = "judges eight programs for each further way to compare"]
fn a_generated_checker_agrees_with_judge_on_tokens_and_letter_case() {
    assert_checkers_agree_with_judge(|metadata| !metadata.contains("lines"));
}

fn assert_checkers_agree_with_judge(is_chosen: fn(&str) -> bool) {
    let outputs = [
        " a 0.5\nB\n",
        " a 0.5 \r\nB\n\n",
        "a 0.5\nB",
        " a  0.5\nB",
        " a 0.5 B",
        " A 0.501\nb",
        " a 0.501\nB",
        " a 0.5",
    ];
    let settings = [
        ("", [true, true, false, false, false, false, false, false]),
        ("compare: lines\nfloatTolerance: 0.01", [true, true, false, false, false, false, true, false]),
        ("compare: ignore-case\nfloatTolerance: 0.01", [true, true, true, true, true, true, true, false]),
    ];
    for (metadata, verdicts) in
        settings.into_iter().filter(|(metadata, _)| is_chosen(metadata) && have(&["gcc", "python3"]))
    {
        let folder = problem(metadata, " a 0.5\nB");
        folder.run("gen p --cases 1 --format icpc --out k").exits(0);
        let checker = ["python3", "k/output_validator/checker.py", "in.txt", "answer.txt", "feedback/"];
        for (place, output) in outputs.iter().enumerate() {
            folder.write(&format!("class/{place}.py"), format!("print({output:?}, end='')"));
        }
        let report = folder
            .write("tests/1.in", "1\n")
            .run("judge p class --tests tests --shrink-budget 0 --json")
            .exits(1)
            .json();
        for (place, (output, is_right)) in outputs.into_iter().zip(verdicts).enumerate() {
            folder.write("answer.txt", outputs[0]);
            assert_eq!(report["results"][place]["verdict"], if is_right { "AC" } else { "WA" });
            assert_eq!(exit_code(&folder, &checker, output), if is_right { 42 } else { 43 }, "{metadata} {output:?}");
        }
        // Spacing counts by default only on a test whose own answer is spaced.
        folder.write("answer.txt", "a b\n");
        assert_eq!(exit_code(&folder, &checker, "a\n b"), if metadata.contains("lines") { 43 } else { 42 });
    }
}

#[test]
fn the_judges_own_comparison_serves_where_it_means_the_same() {
    for (metadata, minds_case) in
        [("", true), ("compare: ignore-case", false)].into_iter().filter(|_| have(&["gcc", "python3"]))
    {
        for format in ["kattis", "icpc", "domjudge"] {
            let folder = problem(metadata, "a b");
            folder.run(&format!("gen p --cases 1 --format {format} --out k")).exits(0);
            let files = folder.tree("k");
            assert!(!files.keys().any(|path| path.ends_with("checker.py")));
            assert_eq!(files.values().any(|text| String::from_utf8_lossy(text).contains("case_sensitive")), minds_case);
        }
    }
}

#[test]
fn gen_says_where_a_judge_compares_otherwise() {
    if have(&["gcc", "python3"]) {
        let qduoj = problem("", "1 2\n3").run("gen p --cases 1 --format qduoj --out q").exits(0);
        qduoj.says("QDUOJ is stricter than tokens");
        let folder = problem("compare: ignore-case", "YES");
        // With one fixed test and no generator, there is nothing to choose among.
        std::fs::remove_file(folder.join("p/generator.c")).unwrap();
        folder.write("p/1.in", "1\n").run("gen p --format plain --out t").exits(0).says("ignores letter case");
        folder.run("gen p --format qduoj --out q").exits(2).says("ignores letter case");
    }
}
