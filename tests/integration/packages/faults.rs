//! A missing, doubled or contradictory part is an error that names its file.

use std::fs;

use super::sums;
use crate::common::have;

#[test]
fn a_faulty_package_is_refused_by_file() {
    let aliases = (1..9).fold("a0: &a0 [x]\n".to_owned(), |text, n| {
        format!("{text}a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))
    });
    let rows: [(&[(&str, &str)], &str); 22] = [
        (&[("problem.yaml", "validation: custom interactive")], "is interactive, but has no output validator"),
        (&[("problem.yaml", "problem_format_version: 2025-09\ntype: [scoring, multi-pass]")], "is multi-pass"),
        (&[("problem.yaml", "name: x\nvalidation: custom")], "p/problem.yaml: line 2, column 1: validation is custom"),
        (&[("problem.yaml", "problem_format_version: 2031-01")], "and not `2031-01`"),
        (&[("problem.yaml", "limits:\n  memory: 2GB")], "p/problem.yaml: line 2, column 3: `memory` takes a number"),
        (&[("problem.yaml", "validator_flags: float_tolerance")], "`float_tolerance` needs a number"),
        (
            &[("problem.yaml", "name: x\nlimit:\n  memory: 9")],
            "line 2, column 1: there is no key `limit`; did you mean `limits`?",
        ),
        (&[("problem.yaml", "limits:\n  timelimit: 9")], "did you mean `time_limit`?"),
        (&[("data/secret/testdata.yaml", "output_validator_flag: x")], "did you mean `output_validator_flags`?"),
        (&[("problem.yaml", "name: x\nname: y")], "`name` is given twice"),
        (&[("problem.yaml", "name: [")], "p/problem.yaml: line 2"),
        (&[("problem.yaml", &aliases)], "more than 100000 values"),
        (&[("output_validators/a.py", "")], "p/output_validators/a.py would not be used"),
        (
            &[("output_validators/a.py", ""), ("output_validators/b.py", "")],
            "a.py: p/output_validators/b.py is the output validator too",
        ),
        (&[("problem.xml", "")], "p/problem.xml: p/problem.yaml plays the same part"),
        (
            &[("domjudge-problem.ini", "timelimit='3'")],
            "domjudge-problem.ini: the time limit is 3 s here, but 2 s in p/.timelimit",
        ),
        (&[("data/secret/3.in", "")], "p/data/secret/3.in: has no .ans file"),
        (&[("data/secret/3.ans", "")], "p/data/secret/3.ans: is an answer with no .in file"),
        (&[("data/testdata.yaml", ""), ("data/test_group.yaml", "")], "p/data/test_group.yaml plays the same part"),
        (
            &[("data/testdata.yaml", "output_validator_flags: exact")],
            "p/data/testdata.yaml: line 1, column 1: the default",
        ),
        (&[("data/secret/1.yaml", "input_validator_args: {other: [a]}")], "no input validator `other`"),
        (
            &[("submissions/submissions.yaml", "accepted:\n  permitted: [OK]")],
            "submissions.yaml: line 2, column 3: the verdicts",
        ),
    ];
    for (files, message) in rows {
        let folder = sums();
        files.iter().for_each(|(name, text)| _ = folder.write(&format!("p/{name}"), text));
        folder.run("judge p right.py").exits(2).says(message);
    }
    let folder = sums();
    fs::remove_dir_all(folder.join("p/data")).unwrap();
    folder.run("audit p --mutants 0").exits(2).says("p/data: there is no test");
}

#[test]
fn what_is_not_used_is_named() {
    for (name, text, message) in [
        ("submissions/accepted/b.zig", "", "b.zig is left out"),
        ("submissions/loose.py", "", "loose.py is left out"),
        ("submissions/submissions.yaml", "accepted/gone.py: {}", "`accepted/gone.py` matches no submission"),
    ] {
        sums().write(&format!("p/{name}"), text).run("judge p --cmd true").exits(1).says(message);
    }
    let stated = sums();
    stated.write("p/problem.yaml", "validation: default").write("p/output_validators/a.py", "exit(42)");
    stated.run("judge p --cmd true").exits(1).says("a.py is left out");
    sums().write("p/data/9.in", "").run("judge p --cmd true").exits(2).says("p/data/9.in: would not be run");
    let folder = sums();
    folder.write("p/input_validators/x.viva", "").write("p/data/secret/1.yaml", "input_validator_args: {x: [a]}");
    folder.run("judge p --cmd true").exits(1).says("x.viva is left out");
    if have(&["python3"]) {
        folder.run("audit p --mutants 0").exits(2).says("x.viva is in no known language");
    }
}

#[test]
fn what_could_bear_on_a_verdict_and_is_not_honoured_is_refused() {
    for (name, text, message) in [
        ("problem.yaml", "time_limit: 9", "p/problem.yaml: line 1, column 1: `time_limit` is no key here"),
        ("problem.yaml", "limits:\n  time_limit:7", "`limits` takes indented lines"),
        ("problem.yaml", "limits:\n- time_limit: 7", "`limits` takes indented lines"),
        ("problem.yaml", "limits: {stack: 8}", "`stack` is no key here"),
        ("problem.yaml", "validator_flags: {float_tolerance: 1}", "`validator_flags` takes words"),
        ("problem.yaml", "grading: {accept_score: 3}", "in an outdated place"),
        ("data/secret/testdata.yaml", "accept_score: [1, 2]", "`accept_score` takes one value"),
        ("static_validator/check.py", "", "the problem has a static validator"),
        ("data/secret/2.in", "../sample/1.in", "2.in: is a link that was saved as text"),
    ] {
        sums().write(&format!("p/{name}"), text).run("list p").exits(2).says(message);
    }
    sums().write("p/correct.py", "").write("p/scratch.in", "1").run("list p").exits(2).says("a problem folder too");
    sums().write("p/problem.yaml", "limits: {output: 24576}").run("list p").exits(0);
}

#[test]
fn a_stray_file_makes_no_package_a_folder_and_no_folder_a_package() {
    for stray in ["corrections.txt", "correct.py", "generator.py"] {
        sums().write(&format!("p/{stray}"), "").run("list p").exits(0).says("accepted/sum.py");
    }
    if have(&["python3"]) {
        let folder = sums();
        folder.write("f/problem.yaml", "name: F").write("f/generator.py", "import sys\nprint(1)\nprint(sys.argv[1])");
        folder.run("stress f --reference right.py wrong.py --seed 1 --shrink-budget 0").exits(1);
    }
}

#[cfg(unix)]
#[test]
fn links_that_lead_nowhere_or_in_circles_are_refused() {
    for (target, name, message) in [("gone.in", "3.in", "3.in: is a link that leads nowhere"), (".", "again", "levels")]
    {
        let folder = sums();
        std::os::unix::fs::symlink(target, folder.join("p/data/secret").join(name)).unwrap();
        folder.run("list p").exits(2).says(message);
    }
}

#[cfg(unix)]
#[test]
fn a_lost_link_to_a_folder_or_to_settings_is_refused() {
    for name in ["data/secret/shared", "data/secret/testdata.yaml", "output_validators"] {
        let folder = sums();
        std::os::unix::fs::symlink("gone", folder.join("p").join(name)).unwrap();
        folder.run("list p").exits(2).says(&format!("{name}: is a link that leads nowhere"));
    }
    for name in ["data/secret/shared", "input_validators/shared", "output_validator"] {
        let folder = sums();
        folder.write(&format!("p/{name}"), "../../shared");
        folder.run("list p").exits(2).says(&format!("{name}: is a link that was saved as text"));
    }
    let folder = sums();
    folder.write("p/data/secret/.gitkeep", "").run_shell("ln -s gone p/.#problem.yaml; ln -s gone p/a.pdf").exits(0);
    folder.run("list p").exits(0);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_package_or_a_pipe_is_refused() {
    for (script, message) in [
        ("ln -sf ../../../right.py p/data/secret/1.ans", "leads out of the package"),
        ("ln -sf ../right.py p/.timelimit", "leads out of the package"),
        ("mkdir p/generators; ln -s ../../right.py p/generators/generators.yaml", "leads out of the package"),
        ("mkdir g; touch g/generators.yaml; ln -s ../g p/generators", "leads out of the package"),
        ("rm p/data/secret/1.in; mkfifo p/data/secret/1.in", "p/data/secret/1.in: is not a regular file"),
        ("rm -r p/data/secret", "has no secret test"),
    ] {
        let folder = sums();
        folder.run_shell(script).exits(0);
        folder.run("judge p --cmd true").exits(2).says(message);
    }
}
