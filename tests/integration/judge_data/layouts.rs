//! Each layout against the rules of its specification or importer.

use std::collections::BTreeSet;

use super::{FORMATS, PROBLEMS, Texts, pairs, texts};
use crate::common::Folder;

fn export(problem: &str, format: &str, out: &str) -> Texts {
    let folder = Folder::new();
    folder.run(&format!("gen {problem} --format {format} --out {out}")).exits(0);
    texts(&folder, out)
}

fn default_tests(problem: &str) -> Vec<(String, String)> {
    pairs(&export(problem, "plain", "out"), "out")
}

#[test]
fn an_archive_holds_the_files_of_the_folder() {
    for format in FORMATS {
        let prefix = if matches!(format, "kattis" | "icpc") { "corridor/" } else { "" };
        // Only a folder can be refreshed.
        let loose = export("corridor", format, "out").into_iter().filter(|(path, _)| path != "gridstress.sha256");
        let expected: Texts = loose.map(|(path, text)| (format!("{prefix}{path}"), text)).collect();
        assert!(export("corridor", format, "out.zip") == expected, "{format}");
    }
}

#[test]
fn packages_follow_the_rules_for_names_and_text_and_hold_every_program() {
    for (problem, format) in PROBLEMS.into_iter().flat_map(|problem| [(problem, "kattis"), (problem, "icpc")]) {
        let files = export(problem, format, "out");
        for (path, text) in &files {
            let is_legal = |part: &str| {
                !part.starts_with(['-', '.']) && part.bytes().all(|b| b.is_ascii_alphanumeric() || b"_.-".contains(&b))
            };
            assert!(path.split('/').all(is_legal) && text.ends_with('\n') && !text.contains('\r'), "{path}");
        }
        assert!(pairs(&files, "ans") == default_tests(problem));
        for (ours, theirs) in [("accepted", "accepted"), ("wrong", "wrong_answer")] {
            for entry in std::fs::read_dir(format!("{}/gen/{problem}/{ours}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
                let path = format!("submissions/{theirs}/{}", entry.unwrap().file_name().display());
                assert!(files.contains_key(&path), "{path} is not embedded");
            }
        }
    }
}

#[test]
fn the_licence_and_the_owner_are_the_users() {
    let folder = Folder::new();
    folder.run("gen corridor --format icpc --out a").exits(0).says("--license");
    assert!(folder.read("a/problem.yaml").contains("license: unknown\nlimits:\n  time_limit: 2.0\n  memory: 256\n"));
    folder.run("gen corridor --format kattis --out b --license CC-BY-SA --rights-owner '동아리: \"A\" #1'").exits(0);
    assert!(folder.read("b/problem.yaml").contains("license: cc by-sa\nrights_owner: \"동아리: \\\"A\\\" #1\"\n"));
    folder.run("gen corridor --format dmoj --out c --license public-domain").exits(0).says("left out");
}

#[test]
fn a_name_that_the_judge_would_refuse_gets_advice() {
    let folder = Folder::new();
    folder.run("gen corridor --format kattis --out My-Set").exits(0).says("rename it `corridor`");
    folder.run("gen corridor --format icpc --out set.zip").exits(0).says("rename it corridor.zip");
}

#[test]
fn domjudge_finds_its_files_at_the_root_and_sorts_the_tests_as_planned() {
    for (problem, seconds) in PROBLEMS.into_iter().zip([1, 2]) {
        let files = export(problem, "domjudge", "out.zip");
        assert_eq!(files["domjudge-problem.ini"], format!("timelimit = {seconds}\n"));
        assert!(files["problem.yaml"].ends_with("validator_flags: case_sensitive\nlimits:\n  memory: 256\n"));
        let tests = default_tests(problem);
        assert!(pairs(&files, "ans") == tests);
        assert!(files["problem.html"].contains(&format!("<pre>{}</pre>", tests[1].0)));
        // It takes one input validator, whose files share a folder.
        let validators = files.keys().filter(|path| path.starts_with("input_validator"));
        assert_eq!(validators.map(|path| path.rsplit_once('/').unwrap().0).collect::<BTreeSet<_>>().len(), 1);
    }
}

#[test]
fn qduoj_reaches_every_test_by_counting_from_1() {
    for problem in PROBLEMS {
        let files = export(problem, "qduoj", "out.zip");
        let pair =
            |number| Some((files.get(&format!("{number}.in"))?.clone(), files.get(&format!("{number}.out"))?.clone()));
        let imported: Vec<(String, String)> = (1..).map_while(pair).collect();
        assert!(imported == default_tests(problem) && files.len() == 2 * imported.len());
    }
}

#[test]
fn hydro_finds_a_statement_and_can_put_all_tests_in_one_folder() {
    for problem in PROBLEMS {
        let folder = Folder::new();
        folder.run(&format!("gen {problem} --format domjudge --out p.zip")).exits(0).says("total_time_limit");
        let files = texts(&folder, "p.zip");
        assert!(files["problem.md"].contains("## Sample output 2"));
        let inputs: Vec<&str> =
            files.keys().filter(|path| path.ends_with(".in")).map(|path| path.rsplit('/').next().unwrap()).collect();
        assert!(inputs.len() <= 100 && inputs.iter().collect::<BTreeSet<_>>().len() == inputs.len());
        // It passes over a file whose name fits none of its patterns, of which this is one.
        assert!(
            inputs.iter().all(|name| name.split_once('-').is_some_and(|(number, _)| number.parse::<u32>().is_ok()))
        );
    }
}
