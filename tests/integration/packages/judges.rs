//! A package's programs are built, limited and given files as on its own judge.

use super::{polygon, sums_in_c};
use crate::common::{Folder, SUM_IN_C, have, in_c};

const NEEDS_MACRO: &str = "\n#ifndef ONLINE_JUDGE\nabort();\n#endif\n";

#[test]
fn kattis_defines_no_macro_and_polygon_does() {
    if have(&["gcc", "python3"]) {
        for (folder, verdict) in [(sums_in_c(), "RE"), (polygon::package(polygon::XML), "AC")] {
            folder.write("mine.c", in_c(&format!("{NEEDS_MACRO}{SUM_IN_C}")));
            assert_eq!(folder.run("judge p mine.c --json").verdicts(), [format!("mine.c {verdict}")]);
        }
    }
}

#[test]
#[ignore = "Java is slow to build and to start"]
fn kattis_limits_only_the_heap_of_a_jvm() {
    if have(&["gcc", "javac"]) {
        let folder = sums_in_c();
        folder.write("p/problem.yaml", "limits: {memory: 128}").write("p/.timelimit", "20");
        for (mebibytes, verdict) in [(70, "AC"), (200, "MLE")] {
            let program = format!(
                "public class Main {{ static Object sink; public static void main(String[] words) {{
                    byte[][] kept = new byte[{mebibytes}][1 << 20];
                    for (int i = 0; i < 3000; i++) sink = new byte[1 << 16];
                    var in = new java.util.Scanner(System.in); long sum = kept[0][0];
                    for (int n = in.nextInt(); n > 0; n--) sum += in.nextInt();
                    System.out.println(sum); }} }}"
            );
            folder.write("Main.java", program);
            assert_eq!(folder.run("judge p Main.java --json").verdicts(), [format!("Main.java {verdict}")]);
        }
    }
}

#[test]
fn data_files_lie_beside_a_validator_and_a_submission() {
    if have(&["gcc"]) {
        let folder = sums_in_c();
        let opens = |name: &str| format!(r#"if (!fopen("{name}", "r")) abort();"#);
        folder.write("p/include/default/table.txt", "").write("p/input_validators/v/most.txt", "");
        folder.write("p/input_validators/v/v.c", in_c(&(opens("most.txt") + "return next() > 0 ? 42 : 43;")));
        folder.write("p/submissions/accepted/sum.c", in_c(&(opens("table.txt") + SUM_IN_C)));
        assert_eq!(folder.run("audit p --mutants 0 --json").exits(0).verdicts(), ["accepted/sum.c AC"]);
    }
}

#[test]
fn an_included_driver_and_an_entry_point_start_the_program() {
    if have(&["gcc", "pypy3"]) {
        let folder = sums_in_c();
        folder.write("p/submissions/accepted/two/a.py", super::SUM).write("p/submissions/accepted/two/b.py", "1 / 0");
        folder.write("p/submissions/submissions.yaml", "accepted/two: {entrypoint: a.py}");
        folder.run("audit p --mutants 0").exits(0).says("Judged as filed: 2 of 2");
        let driver = "import os, runpy\nhome = os.path.dirname(os.path.dirname(__file__))\n\
                      print(runpy.run_path(home + '/mine.py')['add'](input() and map(int, input().split())))";
        folder.write("p/include/python3/driver/main.py", driver).write("mine.py", "add = sum");
        folder.run("judge p mine.py").exits(0);
        folder.write("p/include/c/runner.c", "// This runs before main().\n__attribute__((constructor)) void f() {}");
        folder.run("judge p p/submissions/accepted/sum.c").exits(0);
    }
}

#[test]
fn a_language_or_a_size_that_the_package_does_not_take_is_rejected() {
    if have(&["gcc"]) {
        let folder = sums_in_c();
        folder.write("p/problem.yaml", "languages: [c, cpp]\nlimits: {code: 1}");
        folder.write("long.c", in_c(SUM_IN_C) + &"\n".repeat(1024));
        let outcome = folder.run("judge p right.py long.c p/submissions/accepted/sum.c --json").exits(1);
        assert_eq!(outcome.verdicts(), ["right.py CE", "long.c CE", "p/submissions/accepted/sum.c AC"]);
        outcome.says("takes only c, cpp").says("at most 1 KiB of code");
    }
}

#[test]
fn a_polygon_grader_is_built_in_and_a_generator_may_write_several_tests() {
    if have(&["gcc", "python3"]) {
        let grader = r#"<resources><file for-types="c.*" path="files/grader.c"><stages><stage name="compile"/></stages>
            <assets><asset name="solution"/></assets></file></resources><executables>"#;
        let xml =
            polygon::XML.replace("<executables>", grader).replace(r#"cmd="gen 5 9""#, r#"cmd="gen" from-file="a""#);
        let folder = polygon::package(&xml.replace(r#"cmd="gen 50 300""#, r#"cmd="gen" from-file="b""#));
        folder.write("p/files/gen.py", "open('a', 'w').write('1\\n9\\n')\nopen('b', 'w').write('1\\n300\\n')");
        let main = r#"long long add(long long, long long), sum = 0; for (int n = next(); n--;) sum = add(sum, next());
            printf("%lld\n", sum);"#;
        folder.write("p/files/grader.c", in_c(main));
        for (name, sum) in [("right.c", "a + b"), ("bytes.c", "a + b % 256")] {
            folder.write(name, format!("long long add(long long a, long long b) {{ return {sum}; }}"));
        }
        assert_eq!(folder.run("judge p right.c bytes.c --json").exits(1).verdicts(), ["right.c AC", "bytes.c WA"]);
        folder.write("p/files/gen.py", "open('a', 'w').write('1\\n9\\n')");
        folder.run("judge p right.c").exits(2).says("writes no file `b`");
    }
}

#[test]
fn what_is_unknown_or_misnamed_is_refused() {
    for (file, text, message) in [
        ("domjudge-problem.ini", "name = A\nspecial_compare = float", "line 2, column 1: by `special_compare`"),
        ("domjudge-problem.ini", "time_limit = 1", "did you mean `timelimit`?"),
        ("Output_Validators/v.py", "", "did you mean `output_validator`?"),
        ("data/secret/testdata.yml", "", "did you mean `testdata.yaml`?"),
        ("data/secret/1.yml", "", "end its name in .yaml"),
        ("data/hidden/1.in", "", "hidden: would not be run"),
        ("data/secret/testdata.yaml", "on_reject: stop", "takes break or continue"),
        ("data/secret/testdata.yaml", "grader_flags: minimum", "has no flag `minimum`"),
        ("data/secret/testdata.yaml", "max_score: 5", "is of the 2025-09 format"),
        ("data/secret/testdata.yaml", "grading: custom", "graders/ holds no program"),
        ("submissions/submissions.yaml", "accepted: {permited: [AC]}", "did you mean `permitted`?"),
    ] {
        let folder = sums_in_c();
        folder.write(&format!("p/{file}"), text);
        if file.contains("hidden") {
            folder.write("p/data/hidden/1.ans", "");
        }
        folder.run("judge p right.py").exits(2).says(message);
    }
    for (old, new, message) in [
        ("<validators>", "<scorer/><validators>", "by <scorer>"),
        ("<tests>", "<stack-limit/><tests>", "<stack-limit> is unknown in <testset>"),
        ("sample=", "weight='2' sample=", "the attribute `weight` is unknown"),
        ("type=\"testlib\"", "type=\"acm\"", "`type` takes testlib"),
        ("<assets>", "<tags><tag value='run-twice'/></tags><assets>", "multi-pass"),
    ] {
        polygon::package(&polygon::XML.replace(old, new)).run("audit p").exits(2).says(message);
    }
}

#[test]
fn a_verdict_may_be_expected_by_an_annotation_or_for_one_group() {
    if have(&["gcc", "python3"]) {
        let folder = sums_in_c();
        let program = |verdicts: &str| format!("// @EXPECTED_RESULTS@: {verdicts}\n{}", in_c(r#"puts("0");"#));
        folder.write("p/submissions/mixed/a.c", program("TIMELIMIT, WRONG-ANSWER"));
        folder.run("audit p --mutants 0").exits(0).says("Judged as filed: 2 of 2");
        folder.write("p/submissions/mixed/a.c", program("CORRECT"));
        folder.run("audit p --mutants 0").exits(1).says("gets WA on sample/1");

        let tagged = |tag: &str| {
            let extra = format!(
                r#"<solution tag="wrong-answer"><extra-tags><extra-tag group="small" tag="{tag}"/></extra-tags>"#
            );
            polygon::package(&polygon::XML.replace(r#"<solution tag="wrong-answer">"#, &extra))
                .run("audit p --mutants 0")
        };
        tagged("accepted").exits(0);
        tagged("wrong-answer").exits(1).says("gets no WA among the tests from 02");
    }
}

#[test]
fn a_derived_limit_follows_a_rule_for_some_tests() {
    if have(&["gcc"]) {
        let folder = sums_in_c();
        std::fs::remove_file(folder.join("p/.timelimit")).unwrap();
        folder.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_resolution: 0.1}");
        let slow = "long long n = next(), x = next(); while (x == 7 && clock() < CLOCKS_PER_SEC / 5); return 1;";
        folder.write("p/submissions/rejected/slow.c", format!("#include <time.h>\n{}", in_c(slow)));
        folder.write("p/submissions/submissions.yaml", "rejected/slow.c:\n  secret/1: {permitted: [RTE]}");
        folder.run("audit p --mutants 0").exits(0).says("that rejected/slow.c took");
    }
}

#[test]
fn zips_of_other_compression_methods_open() {
    for method in ["ZIP_BZIP2", "ZIP_LZMA"].into_iter().filter(|_| have(&["gcc", "python3"])) {
        let folder: Folder = sums_in_c();
        let script = format!(
            "import pathlib, zipfile\nwith zipfile.ZipFile('p.zip', 'w', zipfile.{method}) as archive:\n    \
             for path in pathlib.Path('p').rglob('*'): archive.write(path)"
        );
        folder.write("pack.py", script).run_shell("python3 pack.py").exits(0);
        folder.run("judge p.zip p/submissions/accepted/sum.c").exits(0);
    }
}

#[test]
fn on_kattis_printing_without_end_is_a_time_out() {
    if have(&["gcc"]) {
        let folder = sums_in_c();
        folder.write("p/.timelimit", "0.4").write("p/problem.yaml", "limits: {output: 1}");
        folder.write("endless.c", in_c(r#"for (;;) puts("1234567");"#));
        folder.write("long.c", in_c(r#"for (int line = 0; line < 200000; line++) puts("1234567");"#));
        let verdicts = folder.run("judge p endless.c long.c --shrink-budget 0 --json").exits(1).verdicts();
        assert_eq!(verdicts, ["endless.c TLE", "long.c OLE"]);
    }
}
