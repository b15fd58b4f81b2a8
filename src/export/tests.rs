//! Tests what exporting the built-in problems cannot show: checkers, odd names and limits, and a failed write.

use std::path::Path;
use std::time::Duration;

use super::*;
use crate::model::{Limits, TestCase};

fn package() -> Package {
    let program = |name: &str| ProgramFiles::new(name, "\n");
    let test = TestCase {
        subtask: None,
        provenance: <_>::default(),
        name: "1".to_owned(),
        is_sample: false,
        purpose: String::new(),
        input: "1\n".into(),
        answer: "2\n".into(),
    };
    let statement = Statement::new("Print any pair.", "Any_Pair 2", Path::new("")).unwrap();
    let limits = Limits { time: Duration::from_millis(1500), memory_bytes: 100_000_000 };
    Package {
        secret: vec![test],
        input_validators: vec![program("validate.py")],
        checker: Some(program("check.py")),
        accepted: vec![program("right.py")],
        ..Package { name: "Any_Pair 2".to_owned(), statement, limits, ..Package::default() }
    }
}

fn files(format: &str, out: &str) -> Result<Tree> {
    let format = Format::named(format)?;
    Ok(format.arranged(format.files(&package())?, &package(), &Destination::new(Path::new(out))))
}

fn text(tree: &Tree, path: &str) -> String {
    String::from_utf8(tree[path].bytes().unwrap().into_owned()).unwrap()
}

#[test]
fn a_checker_takes_the_place_of_the_token_comparison() {
    let legacy = files("kattis", "out").unwrap();
    assert!(legacy.contains_key("output_validators/checker/check.py"));
    assert!(text(&legacy, "problem.yaml").ends_with("validation: custom\nlimits:\n  memory: 96\n"));
    let newer = files("icpc", "out").unwrap();
    assert!(newer.contains_key("output_validator/check.py"));
    for tree in [legacy, newer] {
        assert!(!tree.keys().any(|path| text(&tree, path).contains("case_sensitive")));
    }
}

#[test]
fn a_layout_without_a_place_for_the_checker_refuses() {
    assert!(files("qduoj", "out").unwrap_err().to_string().contains("needs its checker"));
    let in_java = Package { checker: Some(ProgramFiles::new("Check.java", "")), ..package() };
    assert!(Format::named("dmoj").unwrap().files(&in_java).unwrap_err().to_string().contains("needs its checker"));
}

#[test]
fn a_fractional_time_limit_and_an_odd_name_are_kept_legal() {
    let yaml = text(&files("icpc", "out.zip").unwrap(), "anypair2/problem.yaml");
    assert!(yaml.contains("name: \"Any_Pair 2\"\n"));
    assert!(yaml.ends_with("  time_limit: 1.5\n  memory: 96\n  time_resolution: 1.5\n"));
    assert_eq!(text(&files("domjudge", "out.zip").unwrap(), "domjudge-problem.ini"), "timelimit = 1.5\n");
}

#[test]
fn a_write_that_fails_halfway_leaves_nothing() {
    // `a` is written as a file, so it cannot be the folder of `a/b`.
    let mut tree = Tree::default();
    tree.extend(["a", "a/b"].map(|path| (path.to_owned(), "".into())));
    let folder = tempfile::tempdir().unwrap();
    for out in [folder.path().join("new"), folder.path().to_owned()] {
        assert!(Destination::new(&out).write(&tree, None).is_err());
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
