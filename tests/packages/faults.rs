//! A missing, doubled or contradictory part is an error that names its file.

use std::fs;

use crate::sums;

#[test]
fn a_faulty_package_is_refused_by_file() {
    let aliases = (1..9).fold("a0: &a0 [x]\n".to_owned(), |text, n| {
        format!("{text}a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))
    });
    let rows: [(&[(&str, &str)], &str); 18] = [
        (&[("problem.yaml", "validation: custom interactive")], "p/problem.yaml: the problem is interactive"),
        (&[("problem.yaml", "problem_format_version: 2025-09\ntype: [scoring, multi-pass]")], "is multi-pass"),
        (&[("problem.yaml", "name: x\nvalidation: custom")], "p/problem.yaml: line 2, column 1: validation is custom"),
        (&[("problem.yaml", "problem_format_version: 2031-01")], "and not `2031-01`"),
        (&[("problem.yaml", "limits:\n  memory: 2GB")], "p/problem.yaml: line 2, column 1: `memory` takes a number"),
        (&[("problem.yaml", "validator_flags: float_tolerance")], "`float_tolerance` needs a number"),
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
            "submissions.yaml: line 2, column 1: the verdicts",
        ),
    ];
    for (files, message) in rows {
        let folder = sums();
        files.iter().for_each(|(name, text)| _ = folder.write(&format!("p/{name}"), text));
        folder.run("judge p right.py").exits(2).says(message);
    }
    let folder = sums();
    fs::remove_dir_all(folder.join("p/data")).unwrap();
    folder.run("audit p").exits(2).says("p/data: there is no test");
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
