//! An export is its source, or it is not written.

use super::{add_test, polygon, sums_in_c};
use crate::common::{Folder, SUM_IN_C, have, in_c};

/// A package with a part of every kind that only its own files can describe.
fn rich() -> Folder {
    let folder = sums_in_c();
    add_test(&folder, "secret/small/1", &[3]);
    add_test(&folder, "secret/small/deep/1", &[3]);
    folder.write("p/problem.yaml", "# Kept.\nname: Sums\nauthor: A club\nvalidator_flags: case_sensitive\n");
    folder.write("p/data/secret/small/testdata.yaml", "input_validator_flags: max=5");
    folder.write("p/data/secret/1.hint", "Mind seven.\n").write("p/attachments/tool.sh", "#!/bin/sh\n");
    folder.write("p/problem_statement/problem.tex", "Add.").write("p/include/c/unused.h", "");
    folder.write("p/submissions/wrong_answer/zero.c", in_c(r#"puts("0");"#));
    folder
}

#[test]
#[cfg(unix)]
fn a_kattis_package_is_carried_over_as_it_is() {
    if !have(&["gcc"]) {
        return;
    }
    let folder = rich();
    folder.run_shell("chmod +x p/attachments/tool.sh").exits(0);
    folder.run("gen p --format kattis --out k").exits(0);
    folder.run_shell("test -x k/attachments/tool.sh && rm k/gridstress.sha256").exits(0);
    assert_eq!(folder.tree("k"), folder.tree("p"));

    folder
        .run("gen p --format domjudge --out d --license cc0 --cases 2")
        .exits(0)
        .says("does not add the files of include/");
    assert_eq!(folder.read("d/problem.yaml"), folder.read("p/problem.yaml") + "license: cc0\n");
    assert_eq!(folder.read("d/domjudge-problem.ini"), "timelimit = 2\n");
    assert_eq!(folder.tree("d/data").keys().filter(|path| path.to_str().unwrap().ends_with(".in")).count(), 2);

    folder.write("private.sh", "").run_shell("ln -s ../../private.sh p/attachments/notes.sh").exits(0);
    folder.run("gen p --format kattis --out again").exits(2).says("would be published");
}

#[test]
fn a_legacy_package_is_rewritten_for_the_newer_format_unless_it_has_points() {
    if !have(&["gcc"]) {
        return;
    }
    let folder = rich();
    folder.write("p/include/python3/main.py", "import sum");
    folder.run("gen p --format icpc --out i").exits(0).says("BAPCtools does not add the files of include/");
    assert_eq!(folder.read("i/include/python3/__main__.py"), "import sum");
    assert!(folder.read("i/problem.yaml").contains("credits: A club\n"));
    assert_eq!(folder.read("i/statement/problem.en.tex"), "Add.");
    assert_eq!(folder.read("i/data/secret/1.yaml"), "hint: Mind seven.\n");
    let settings = folder.read("i/data/secret/small/test_group.yaml");
    assert!(settings.contains("max=5") && settings.contains("case_sensitive"), "{settings}");
    folder.run("audit i --mutants 0").exits(0).says("Judged as filed: 2 of 2");
    folder.write("p/data/secret/testdata.yaml", "output_validator_args: [case_sensitive]");
    folder.run("gen p --format icpc --out mixed").exits(2).says("data/secret cannot be rewritten");
    folder.write("p/problem.yaml", "type: scoring");
    folder.run("gen p --format icpc --out scored").exits(2).says("needs its points");
}

#[test]
fn a_carried_package_gets_the_output_limit_that_its_answers_need() {
    if have(&["gcc"]) {
        let folder = sums_in_c();
        folder.write("p/problem.yaml", "limits:\n  memory: 512\nname: Sums\n");
        folder.write("p/data/secret/1.ans", "7".to_owned() + &" ".repeat((9 << 20) - 9) + "\n");
        folder.run("gen p --format kattis --out k").exits(0);
        assert_eq!(folder.read("k/problem.yaml"), "name: Sums\nlimits:\n  memory: 512\n  output: 18\n");
        folder.write("p/problem.yaml", "limits: {output: 10}").run("gen p --format kattis --out own").exits(0);
        assert_eq!(folder.read("own/problem.yaml"), "limits: {output: 10}");
    }
}

fn twice() -> Folder {
    let folder = Folder::new();
    folder.write("p/validator.c", in_c("return next() > 9;")).write("p/sample.in", "1\n").write("p/2.in", "2\n");
    folder.write("p/correct.c", in_c(r#"printf("%lld\n", 2 * next());"#));
    folder
}

#[test]
fn an_export_on_which_a_solution_fares_otherwise_is_not_written() {
    if have(&["gcc"]) {
        let folder = twice();
        let needs_macro = "\n#ifdef ONLINE_JUDGE\nprintf(\"%lld\\n\", 2 * next());\n#endif\n";
        folder.write("p/correct_too.c", in_c(needs_macro));
        let outcome = folder.run("gen p --format domjudge --out d --mutants 0 --quick").exits(2);
        outcome.says("nothing was written").says("accepted/correct_too.c gets WA on sample/001-sample, but passes");
        assert!(!folder.join("d").exists());
    }
}

#[test]
fn namesakes_get_uuids_of_their_own_and_a_refresh_keeps_one() {
    if have(&["gcc"]) {
        let folder = twice();
        let uuid = |arguments: &str, out: &str| {
            folder.run(&format!("gen p --format icpc --out {out} --mutants 0 --quick {arguments}")).exits(0);
            folder
                .read(&format!("{out}/problem.yaml"))
                .lines()
                .find(|line| line.starts_with("uuid"))
                .unwrap()
                .to_owned()
        };
        let first = uuid("", "a");
        folder.write("p/correct.c", in_c(r#"printf("%lld\n", 3 * next());"#));
        assert_ne!(uuid("", "b"), first);
        assert_eq!(uuid("--refresh", "a"), first);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_adapted_checker_also_answers_in_the_way_that_hydro_calls_it() {
    let in_python = "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())";
    let in_c = in_c(r#"return getc(fopen(words[2], "r")) != getc(fopen(words[3], "r"));"#);
    let checkers =
        [("checker.py", in_python, "python3 $c/checker.py"), ("checker.c", &in_c, "gcc $c/checker.c && ./a.out")];
    for (name, text, start) in checkers.into_iter().filter(|_| have(&["gcc", "python3"])) {
        let folder = twice();
        folder.write(&format!("p/{name}"), text).write("in", "1").write("answer", "2\n");
        folder.run("gen p --format domjudge --out d --mutants 0 --quick").exits(0);
        for (output, code, verdict) in [("2 \n", 0, "ok "), ("3\n", 1, "wrong answer ")] {
            let call = format!("c=d/output_validators/checker; {start} in user_out answer");
            assert!(folder.write("user_out", output).run_shell(&call).exits(code).stderr.starts_with(verdict));
        }
    }
}

#[test]
#[cfg(unix)]
fn an_interactive_polygon_package_keeps_its_checker_and_its_statement() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let interactor = r#"<interactor><source path="files/talk.c"/></interactor><validators>"#;
    let folder = polygon::package(
        &polygon::XML.replace("<validators>", interactor).replace("sum.py", "sum.c").replace("bytes.py", "bytes.c"),
    );
    let relay = r#"FILE *in = fopen(words[1], "r"); for (int c; (c = getc(in)) != EOF;) putchar(c);
        fflush(stdout); fprintf(fopen(words[2], "w"), "%lld\n", next());"#;
    folder.write("p/files/talk.c", in_c(relay)).write("p/solutions/sum.c", in_c(SUM_IN_C));
    folder.write("p/solutions/bytes.c", in_c(&SUM_IN_C.replace("+= next()", "+= next() % 256")));
    folder.write("p/statement-sections/english/input.tex", "A \\t{count}.");
    folder.run("gen p --format kattis --out k").exits(0);
    assert!(folder.read("k/problem_statement/problem.en.tex").ends_with("\\section*{Input}\nA \\texttt{count}.\n"));
    let verdicts = folder.run("audit k --mutants 0 --json").exits(0).verdicts();
    assert_eq!(verdicts, ["accepted/sum.c AC", "wrong_answer/bytes.c WA"]);
}

#[test]
fn what_a_format_cannot_hold_is_named() {
    if have(&["python3"]) {
        let folder = polygon::package(&polygon::XML.replace("input-file=\"\"", "input-file=\"sums.in\""));
        folder.run("gen p --format icpc --out i").exits(2).says("cannot carry its file sums.in");
        folder.write("p/problem.xml", polygon::XML).write("p/files/check.py", "print('points', 1)\nexit(7)");
        folder.run("gen p --format icpc --out i").exits(2).says("cannot carry the scores of its checker");
        assert!(!folder.join("i").exists());
    }
}

#[test]
fn a_polygon_sample_counts_in_its_group_and_a_test_in_none_is_not_dropped() {
    if !have(&["python3"]) {
        return;
    }
    let groups = r#"</tests><groups><group name="all" points="100" points-policy="complete-group"/></groups>"#;
    let xml = polygon::XML.replace(" group=\"small\"", "").replace("<test ", "<test group=\"all\" ");
    let folder = polygon::package(&xml.replace("</tests>", groups));
    folder.run("gen p --format kattis --out k").exits(0);
    let inputs = folder.tree("k/data/secret").into_keys().filter(|path| path.extension().unwrap() == "in");
    assert_eq!(inputs.count(), 3);

    let (start, end) = (xml.find("<testset").unwrap(), xml.find("</judging>").unwrap());
    let second = xml[start..end].replace("name=\"tests\"", "name=\"more\"") + "</judging>";
    folder.write("p/problem.xml", xml.replace("</tests>", groups).replace("</judging>", &second));
    folder.run("gen p --format kattis --out again").exits(2).says("which is in no group with points");
}

#[test]
fn domjudge_gets_no_setting_that_it_would_read_otherwise() {
    for (yaml, file, text) in [
        ("problem_format_version: 2025-09", "secret/test_group.yaml", "output_validator_args: [case_sensitive]"),
        ("validator_flags: case_sensitive", "secret/testdata.yaml", "output_validator_flags: float_tolerance 1e-6"),
        ("", "testdata.yaml", "output_validator_flags: case_sensitive"),
    ] {
        let folder = sums_in_c();
        folder.write("p/problem.yaml", yaml).write(&format!("p/data/{file}"), text);
        folder.run("gen p --format domjudge --out d").exits(2).says("arguments for the output validator");
    }
}

#[test]
fn dmoj_takes_points_only_where_it_gives_the_same() {
    if !have(&["gcc"]) {
        return;
    }
    let folder = sums_in_c();
    std::fs::remove_dir_all(folder.join("p/data/secret")).unwrap();
    for (name, points) in [("a", 0), ("b", 100)] {
        add_test(&folder, &format!("secret/{name}/1"), &[points + 1]);
        folder.write(&format!("p/data/secret/{name}/test_group.yaml"), format!("max_score: {points}"));
    }
    folder.write("p/problem.yaml", "problem_format_version: 2025-09\ntype: scoring");
    folder.run("gen p --format dmoj --out d").exits(0);
    assert!(folder.read("d/init.yml").contains("test_cases:\n- points: 100\n"));
    folder.write("p/data/secret/test_group.yaml", "require_pass: sample");
    folder.run("gen p --format dmoj --out again").exits(2).says("cannot carry the rules of its groups");
}

#[test]
fn a_polygon_dependency_stays_valid_and_a_group_without_points_counts_as_passed() {
    if !have(&["python3"]) {
        return;
    }
    let groups = r#"</tests><groups><group name="big" points="0" points-policy="complete-group"/>
        <group name="small" points="60" points-policy="complete-group">
        <dependencies><dependency group="big"/></dependencies></group></groups>"#;
    let xml = polygon::XML.replace("300\"", "30\" group=\"big\"").replace("</tests>", groups);
    let folder = polygon::package(&xml);
    folder.write("p/solutions/bytes.py", "n = input(); print(sum(map(int, input().split())) + (n == '5'))");
    folder.run("gen p --format kattis --out k").exits(0);
    folder.run("audit k --mutants 0").exits(0).says("partially_accepted/bytes.py");
    folder.write("p/problem.xml", xml.replace("dependency group=\"big\"", "dependency group=\"large\""));
    folder.run("judge p p/solutions/sum.py").exits(2).says("this names no group");
}
