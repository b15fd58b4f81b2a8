//! The points that a package's groups give.

use super::{add_test, polygon, sums, sums_in_c};
use crate::common::{Folder, SUM_IN_C, have, in_c};

fn earned(folder: &Folder, program: &str) -> String {
    let result = folder.run(&format!("judge p {program} --json")).exits(1).json()["results"][0].clone();
    let subtasks = result["subtasks"].as_array().into_iter().flatten();
    subtasks
        .map(|one| format!("{} {}/{}", one["name"].as_str().unwrap(), one["earned"], one["points"]))
        .collect::<Vec<_>>()
        .join(", ")
}

/// `wrong.py` fails the second test of `b`.
fn grouped(yaml: &str, file: &str, groups: [&str; 3]) -> Folder {
    let folder = sums();
    std::fs::remove_dir_all(folder.join("p/data/secret")).unwrap();
    for (name, value) in [("a/1", 7), ("b/1", 8), ("b/2", 300), ("c/1", 9)] {
        add_test(&folder, &format!("secret/{name}"), &[value]);
    }
    for (name, settings) in ["a", "b", "c"].into_iter().zip(groups) {
        folder.write(&format!("p/data/secret/{name}/{file}"), settings);
    }
    folder.write("p/problem.yaml", yaml);
    folder
}

#[test]
fn kattis_groups_are_scored_in_both_versions() {
    if !have(&["python3"]) {
        return;
    }
    let whole = "accept_score: 20\ngrader_flags: min";
    let legacy = grouped("type: scoring", "testdata.yaml", [whole, "accept_score: 5\non_reject: continue", whole]);
    assert_eq!(earned(&legacy, "wrong.py"), "a 20.0/20.0, b 5.0/10.0, c 0.0/20.0");
    legacy.write("p/data/secret/testdata.yaml", "on_reject: continue");
    assert_eq!(earned(&legacy, "wrong.py"), "a 20.0/20.0, b 5.0/10.0, c 20.0/20.0");
    legacy.write("p/data/secret/testdata.yaml", "grader_flags: max");
    legacy.run("judge p wrong.py").says("21 of 21 points");
    legacy.write("p/data/secret/testdata.yaml", "range: 0 40");
    legacy.run("judge p right.py").exits(2).says("data/secret gives 50 points, but its `range` is 0 to 40");
    legacy.write("p/data/testdata.yaml", "grader_flags: ignore_sample");
    legacy.run("judge p right.py").exits(2).says("`ignore_sample` is only for `data` itself");

    let groups = ["max_score: 10", "max_score: 30", "max_score: 60\nrequire_pass: secret/b"];
    let later = grouped("problem_format_version: 2025-09\ntype: scoring", "test_group.yaml", groups);
    assert_eq!(earned(&later, "wrong.py"), "a 10.0/10.0, b 0.0/30.0, c 0.0/60.0");
}

#[test]
fn polygon_groups_follow_their_policy() {
    let xml = polygon::XML.replace("group=\"small\"", "group=\"big\" points=\"4\"");
    let xml = xml.replace("cmd=\"gen 50 300\"", "cmd=\"gen 50 300\" group=\"big\" points=\"6\"");
    for (policy, points) in [("each-test", "4.0"), ("complete-group", "0.0")].into_iter().filter(|_| have(&["python3"]))
    {
        let groups = format!("</tests><groups><group name=\"big\" points-policy=\"{policy}\"/></groups>");
        let folder = polygon::package(&xml.replace("</tests>", &groups));
        assert_eq!(earned(&folder, "p/solutions/bytes.py"), format!("tests 0.0/0.0, big {points}/10.0"));
    }
}

/// Accepts any number up to the answer, and writes their ratio times its first argument to the file that it names next.
const SCORER: &str = r#"long long best, got = next(); char path[300];
    if (fscanf(fopen(words[2], "r"), "%lld", &best) != 1 || got > best) return 43;
    if (count < 6) return got == best ? 42 : 43;
    sprintf(path, "%s/%s.txt", words[3], words[5]);
    fprintf(fopen(path, "w"), "%f", atof(words[4]) * got / best);
    return 42;"#;

/// `half.c` earns half of each secret test.
fn scored(yaml: &str, checker: &str) -> Folder {
    let folder = sums_in_c();
    add_test(&folder, "secret/1", &[8]);
    add_test(&folder, "secret/2", &[300, 6]);
    folder.write("p/problem.yaml", yaml).write(&format!("p/{checker}/score.c"), in_c(SCORER));
    folder.write("half.c", in_c(&SUM_IN_C.replace(", sum)", ", sum == 3 ? 3 : sum / 2)")));
    folder
}

#[test]
fn a_validators_score_is_counted_expected_and_searched_for() {
    if !have(&["gcc"]) {
        return;
    }
    let folder = scored("problem_format_version: 2025-09\ntype: scoring", "output_validator");
    for arguments in ["['1', score_multiplier]", "['50', score]"] {
        folder.write("p/data/secret/test_group.yaml", format!("output_validator_args: {arguments}"));
        let result = folder.run("judge p half.c --json").exits(1).json()["results"][0].clone();
        assert_eq!(result["grade"], serde_json::json!({"verdict": "AC", "score": 50.0, "best": 100.0}));
    }
    folder.run("judge p p/submissions/accepted/sum.c").exits(0).says("100 of 100 points");
    folder.run("stress p half.c --family secret --shrink-budget 0").exits(1).says("earns less than the full score");

    folder.write("p/submissions/partial/half.c", folder.read("half.c"));
    for (score, code) in [("[40, 60]", 0), ("51", 1)] {
        folder.write("p/submissions/submissions.yaml", format!("partial: {{score: {score}}}"));
        folder.run("audit p --mutants 0").exits(code).says(["2 of 2", "earns 50 points, and not 51"][code as usize]);
    }
    folder.write("p/submissions/submissions.yaml", "partial: {'sec*': {score: 52}}");
    folder.run("audit p --mutants 0").exits(1).says("earns 50 points, and not 52");
    folder.write("p/submissions/submissions.yaml", "partial: {secret/1: {score: 25}}");
    folder.run("audit p --mutants 0").exits(2).says("a `score` is for `secret`");
    folder.write("p/submissions/submissions.yaml", "");
    folder.write("p/submissions/partial/half.c", format!("// @EXPECTED_SCORE@: 53\n{}", folder.read("half.c")));
    folder.run("audit p --mutants 0").exits(1).says("earns 50 points, and not 53");
    folder.write("p/data/secret/test_group.yaml", "output_validator_args: ['60', score]");
    folder.run("judge p p/submissions/accepted/sum.c").exits(2).says("the test is worth from 0 to 50");
}

#[test]
fn a_grader_adds_up_the_scores_and_decides_how_a_submission_is_filed() {
    if !have(&["gcc"]) {
        return;
    }
    let folder = scored("type: scoring\nvalidation: custom score\nvalidator_flags: 4 score", "output_validators");
    let grader = r#"char word[9]; double sum = 0, one; while (scanf("%s %lf", word, &one) == 2) sum += one;
        printf("%s %f\n", word, sum * sum * atof(words[1]));"#;
    folder.write("p/graders/squares.c", in_c(grader)).write("p/data/testdata.yaml", "grader_flags: ignore_sample");
    folder.write("p/data/secret/testdata.yaml", "grading: custom\ngrader_flags: 0.5\nrange: 0 32");
    folder.write("p/submissions/partially_accepted/half.c", folder.read("half.c"));
    folder.run("audit p --mutants 0").exits(0).says("32 of 32 points").says("8 of 32 points");
    folder.write("p/graders/squares.c", in_c(r#"puts("fine");"#));
    folder.run("judge p half.c").exits(2).says("prints `fine`, and not a verdict and a score");
}

#[test]
fn a_group_with_points_and_no_test_gives_no_score() {
    let groups = ["max_score: 10", "max_score: 30", "max_score: 60"];
    let folder = grouped("problem_format_version: 2025-09\ntype: scoring", "test_group.yaml", groups);
    ["in", "ans"]
        .iter()
        .for_each(|end| std::fs::remove_file(folder.join(&format!("p/data/secret/c/1.{end}"))).unwrap());
    folder.run("judge p right.py").exits(2).says("p/data/secret/c has no test, so no score would be right");
}

#[test]
fn a_polygon_checkers_points_are_the_tests_own_or_a_percentage() {
    let xml = polygon::XML.replace("group=\"small\"", "points=\"40\"").replace("300\"", "300\" points=\"40\"");
    for (percent, full, part) in [("false", 40, 10), ("true", 100, 25)].into_iter().filter(|_| have(&["python3"])) {
        let flag = format!("<judging treat-points-from-checker-as-percent=\"{percent}\"");
        let folder = polygon::package(&xml.replace("<judging", &flag));
        let same = "open(sys.argv[2]).read() == open(sys.argv[3]).read()";
        folder.write(
            "p/files/check.py",
            format!("import sys\nprint('points', {full} if {same} else {part}, file=sys.stderr)\nexit(7)"),
        );
        assert_eq!(earned(&folder, "p/solutions/bytes.py"), "tests 50.0/80.0");
        folder.run("audit p --mutants 0").exits(0);
    }
}

#[test]
fn a_folders_subtask_earns_the_worst_score_of_a_cms_checker() {
    if have(&["gcc"]) {
        let folder = Folder::new();
        let checker = r#"double best = 1, got = 0; fscanf(fopen(words[2], "r"), "%lf", &best);
            fscanf(fopen(words[3], "r"), "%lf", &got); printf("%f\n", got > best || got < 0 ? 0 : got / best);"#;
        folder.write("p/checker.c", in_c(checker)).write("p/correct.c", in_c(r#"printf("%lld\n", 4 * next());"#));
        folder.write("p/input.spec", "n\n1 <= n <= 2");
        folder.write("p/metadata.yaml", "subtasks:\n  one: {points: 20, rules: n == 1}\n  all: {points: 80}");
        folder.write("four.c", in_c(r#"puts("4");"#));
        assert_eq!(earned(&folder, "four.c"), "one 20.0/20.0, all 40.0/80.0");
        folder.write("p/sample.in", "1\n").run("judge p four.c").exits(2).says("subtask `one` has no test");
    }
}

#[test]
fn where_no_points_are_counted_a_score_below_the_references_fails() {
    if have(&["gcc"]) {
        let yaml = "problem_format_version: 2025-09\ntype: scoring\nvalidator_flags: 1 score_multiplier";
        let folder = scored(yaml, "output_validator");
        folder.write("t/1.in", "1\n8\n").write("t/1.ans", "8\n");
        folder.run("judge p half.c --tests t").exits(1).says("earns less than the full score");
        // No known program reaches this answer.
        folder.write("p/data/secret/1.ans", "16\n");
        folder.run("stress p p/submissions/accepted/sum.c --family secret").exits(0);
    }
}

#[test]
fn a_part_of_a_package_that_cannot_be_honoured_is_named() {
    for (path, text, words) in [
        ("problem.yaml", "type: scoring\ngrading: {objective: least}", "takes min or max"),
        ("problem.yaml", "type: scoring\nscoring: {range: 100}", "`range` takes two numbers"),
        ("output_validators/check", "#!/usr/bin/perl\n", "is no program that runs here"),
        ("data/secret/testdata.yaml", "output_validator_flags: {name: a, flags: exact}", "no flag `exact`"),
        ("data/secret/testdata.yaml", "output_validator_flags: {a: b}", "or `name` and `flags`"),
    ] {
        sums().write(&format!("p/{path}"), text).run("judge p right.py").exits(2).says(words);
    }
}
