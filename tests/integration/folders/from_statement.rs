//! A statement gives the spec, the samples, the limits and the way of comparing answers.

use crate::common::{Folder, have, in_c};

const BOUND: &str = "The only line contains an integer $n$ ($1 \\le n \\le 1000$).";

fn statement(head: &str, input: &str, output: &str) -> String {
    format!(
        "# Twice\n\n{head}\n\nDouble a number.\n\n## Input\n\n{input}\n\n## Output\n\nPrint it. {output}\n\n\
         ## Sample Input 1\n\n```\n3\n```\n\n## Sample Output 1\n\n```\n6\n```\n"
    )
}

/// The program `mine.c` prints the value of `answer`, in the `format` of printf.
fn doubling(statement: &str, format: &str, answer: &str) -> Folder {
    let folder = Folder::new();
    folder.write("statement.md", statement).write("brute.c", in_c(r#"printf("%lld", 2 * next());"#));
    folder.write("mine.c", in_c(&format!(r#"long long n = next(); printf("{format}", {answer});"#)));
    folder
}

#[test]
fn a_statement_beside_the_program_is_all_that_is_needed() {
    if have(&["gcc"]) {
        let folder = doubling(&statement("", BOUND, ""), "%lld", "n > 500 ? 0 : 2 * n");
        let outcome = folder.run("stress mine.c --seed 1 --json").exits(1).says("using statement statement.md");
        let failure = &outcome.json()["results"][0]["failures"][0];
        assert!(failure["expected"] == "1002" && failure["case_id"].is_null(), "{failure}");
        folder.run("replay").exits(1);
        folder.run("add-sample").exits(0).says("added to test1.in");
        assert_eq!([folder.read("test1.in"), folder.read("test1.out")], ["501\n", "1002"]);
        folder.run("add-sample").exits(0).says("already in test1.in");
        std::fs::remove_file(folder.join("brute.c")).unwrap();
        folder.run("judge mine.c").exits(1).says("sample 1");
    }
}

#[test]
fn a_pasted_statement_can_be_replayed() {
    if have(&["gcc"]) {
        let folder = doubling("", "%lld", "n == 1 ? 0 : 2 * n");
        let text = statement("", BOUND, "");
        folder.run_with_input("stress --statement - mine.c --cases 30 --seed 1", text).exits(1);
        folder.run("replay").exits(1).says("still fails 1 of 1");
    }
}

#[test]
fn a_sentence_that_is_not_understood_blames_nobody() {
    if have(&["gcc"]) {
        let input = format!("{BOUND} It is guaranteed that $n$ is a lucky number.");
        let folder = doubling(&statement("", &input, ""), "%lld", "n == 3 ? 6LL : 0");
        folder.run("stress mine.c").exits(2).says("lucky number").says("gridstress spec statement.md > input.spec");
        folder.write("input.spec", "n\nn == 3\n").run("stress mine.c --cases 3").exits(0);
        folder.write("statement.md", b"%PDF-1.7").run("stress mine.c --cases 3").exits(0);
        folder.run("spec statement.md").exits(2).says("a PDF cannot be read");
    }
}

#[test]
fn a_promise_outside_the_formulas_is_not_lost() {
    let folder = Folder::new();
    folder
        .write("statement.md", statement("$n$ is an odd number.", BOUND, ""))
        .run("spec statement.md")
        .says("n % 2 == 1");
    let lists = "The first line contains $n$ ($1 \\le n \\le 9$). The second line contains $n$ integers $a_i$ ($1 \\le a_i \\le n$). \
                 The third line contains $n$ integers $b_i$ ($1 \\le b_i \\le n$). It is guaranteed that $b$ is a permutation of $a$.";
    folder.write("statement.md", statement("", lists, "").replace("```\n3\n", "```\n3\n1 1 2\n2 1 1\n"));
    folder.run("spec statement.md").exits(0).says("not read: \"It is guaranteed that b is a permutation of a");
}

#[test]
fn limits_of_a_subtask_do_not_narrow_the_spec() {
    let table = "\n\n## Scoring\n\n| Group | Points | Limits |\n|---|---|---|\n| 1 | 30 | $n \\le 10$ |\n| 2 | 70 | No further constraints |";
    for subtasks in [" For 30% of the tests, $n \\le 10$.", table] {
        let folder = Folder::new();
        folder.write("statement.md", statement("", &format!("{BOUND}{subtasks}"), ""));
        assert_eq!(folder.run("spec statement.md").exits(0).stdout, "n\n\n1 <= n <= 1000\n", "{subtasks}");
    }
}

#[test]
fn the_statement_says_how_answers_are_compared() {
    if have(&["gcc"]) {
        let close = statement("", BOUND, "The absolute error must be at most $10^{-3}$.");
        let folder = doubling(&close, "%f", "2 * n + 0.0001");
        folder.run("stress mine.c --cases 3").exits(0);
        folder.run("stress mine.c --cases 3 --tolerance 1e-9").exits(1);
        folder.write("statement.md", statement("", BOUND, "If there are several answers, print any of them."));
        folder.run("stress mine.c --cases 3").exits(2).says("statement.md allows several answers");
        folder.write("statement.md", statement("This is an interactive problem.", BOUND, ""));
        folder.run("stress mine.c").exits(2).says("name one with --interactor");
    }
}

#[test]
fn a_slow_language_gets_more_time_only_where_its_judge_gives_it() {
    if have(&["gcc", "python3"]) {
        for (head, seconds) in [("time limit per test: 1 second", 1.0), ("시간 제한 1 초, 맞힌 사람 7", 5.0)] {
            let folder = doubling(&statement(head, BOUND, ""), "%lld", "n");
            let outcome = folder.write("a.py", "print(2 * int(input()))").run("stress a.py --cases 2 --json").exits(0);
            assert_eq!(outcome.json()["results"][0]["limits"]["cpu_seconds"], seconds, "{head}");
        }
    }
}

#[test]
fn a_package_with_no_generator_is_searched_by_its_statement() {
    if have(&["gcc"]) {
        let folder = doubling("", "%lld", "n > 500 ? 0 : 2 * n");
        folder.write("p/problem.yaml", "limits: {time_limit: 1}\nproblem_format_version: 2025-09\n");
        folder.write("p/statement/problem.en.md", statement("", BOUND, ""));
        folder.write("p/data/sample/1.in", "3\n").write("p/data/sample/1.ans", "6\n");
        folder.write("p/submissions/accepted/twice.c", folder.read("brute.c"));
        folder.run("stress p mine.c --seed 1").exits(1).says("501");
        folder.run("replay").exits(1);
    }
}

#[test]
fn spec_tells_a_statement_from_inputs_and_lists_the_lines_to_settle() {
    let folder = Folder::new();
    folder.write("task/statement.md", statement("", BOUND, "")).write("task/1.in", "7\n").write("big.in", "1001\n");
    assert_eq!(folder.run("spec task").exits(0).stdout, "n\n\n1 <= n <= 1000\n");
    let outcome = folder.run("spec big.in task/statement.md").exits(0);
    assert!(outcome.stderr.starts_with("3 lines to settle") && outcome.stderr.contains("line 4: n <= 1001  # guess"));
    folder.run_with_input("spec -", "Double a number.").exits(2).says("standard input: no input section was found");
    folder.run("spec task/statement.md -").exits(2).says("are both statements");
    folder.run("spec task/statement.md --validator check.py").exits(2).says("needs no --validator");
}
