//! Programs that read and write files in place of their standard streams.

use super::{expect, first_result, judge, judge_in, mentions, with_one_test, with_sum};
use crate::common::have;

const SUM: &str = "stress --generator gen.py --shrink-budget 0 --json";
const FILES: &str = "--input-file pair.in --output-file pair.out";
const IN_C: &str = r#"#include <stdio.h>
    int main() { int a = 0, b = 0; freopen("pair" ".in", "r", stdin); freopen("pair" ".out", "w", stdout);
    scanf("%d %d", &a, &b); printf("%d\n", a + b); }"#;
const IN_PYTHON: &str = "name = 'pair'\ntotal = sum(map(int, open(name + '.in').read().split()))\nprint(total, file=open(name + '.out', 'w'))";

#[test]
fn a_note_names_both_files_and_the_flags_serve_solution_and_reference() {
    assert_files_serve(3, &["b.c"]);
}

#[test]
#[ignore = "starts Python anew for each case of six searches"]
fn the_flags_for_files_serve_every_kind_of_reference() {
    assert_files_serve(20, &["ref.py", "b.py --cold", "b.c"]);
}

fn assert_files_serve(cases: u32, references: &[&str]) {
    if have(&["gcc", "python3"]) {
        let folder = with_sum();
        folder.write("a.c", IN_C).write("a.py", IN_PYTHON);
        folder.write("b.c", format!("{IN_C}\n")).write("b.py", format!("{IN_PYTHON}\n"));
        for name in ["a.c", "a.py"] {
            mentions(
                &first_result(&folder.run(&format!("{SUM} --cases {cases} --reference ref.py {name}")))["failures"],
                FILES,
            );
            for reference in references {
                let result =
                    first_result(&folder.run(&format!("{SUM} --cases {cases} --reference {reference} {name} {FILES}")));
                assert!(expect(result, "AC").get("notes").is_none());
            }
        }
        let half =
            first_result(&folder.run(&format!("{SUM} --cases {cases} --reference ref.py a.c --input-file pair.in")));
        mentions(&expect(half, "WA")["failures"], "add --output-file pair.out");
    }
}

#[test]
fn replay_keeps_the_output_file() {
    if have(&["python3"]) {
        let folder = with_one_test();
        let wrong = judge_in(&folder, "a.py", "open('o/a.txt', 'w').write('5')", "--output-file o/a.txt --out out");
        assert_eq!(expect(wrong, "WA")["failures"][0]["actual"], "5");
        folder.write("a.py", "open('o/a.txt', 'w').write('4')").run("replay out").exits(0);
    }
}

#[test]
fn an_output_file_is_capped_and_is_no_link_to_the_answer() {
    if have(&["python3"]) {
        let folder = with_one_test();
        let link = format!("import os\nos.symlink({:?}, 'out')", folder.join("tests/1.ans"));
        expect(judge_in(&folder, "a.py", &link, "--output-file out"), "WA");
        expect(judge_in(&folder, "a.py", "open('out', 'w').write('4' + ' ' * (2 << 20))", "--output-file out"), "OLE");
    }
}

#[test]
fn dev_stdin_needs_no_leading_slash() {
    if have(&["node"]) {
        for name in ["dev/stdin", "./dev/stdin", "../dev/stdin"] {
            let source = format!("console.log(require('fs').readFileSync('{name}', 'utf8')[4])");
            expect(judge("a.js", &source, ""), "AC");
        }
    }
}
