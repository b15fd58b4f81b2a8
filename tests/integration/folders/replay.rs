//! A repro stays usable, whatever becomes of its problem.

use std::fs;

use super::doubling_with_python;
use crate::common::{Folder, have};

/// Holds the report `out`, in which `wrong.py` prints 0 for 128. `python` names the folder's programs in Python.
fn failed(python: &[&str], flags: &str) -> Option<Folder> {
    let folder = have(&["gcc", "python3"]).then(|| doubling_with_python(python))?;
    folder.run(&format!("stress p wrong.py --seed 1 --out out {flags}")).exits(1);
    Some(folder)
}

#[test]
fn from_another_folder_with_a_problem_of_the_same_name() {
    if let Some(folder) = failed(&["correct"], "") {
        folder.write("elsewhere/p/correct.py", "print(0)");
        let replay = |source: &str| {
            let mut command = folder.command(&format!("replay ../out {source}"));
            command.current_dir(folder.join("elsewhere")).output().unwrap().status.code()
        };
        assert_eq!([replay(""), replay("../right.py")], [Some(1), Some(0)]);
    }
}

#[test]
fn after_the_problem_has_moved_or_broken() {
    if let Some(folder) = failed(&["correct"], "") {
        folder.write("p/correct.py", "print(").write("other.py", "print(7)");
        folder.run("replay out").exits(1).says("by the saved answers").says("does not compile");
        fs::rename(folder.join("p"), folder.join("moved")).unwrap();
        folder.run("replay out/p/wrong-1").exits(1).says("--problem");
        folder.run("replay out other.py").exits(1);
        folder.run("replay out right.py").exits(0);
        folder.run("replay out --problem moved").exits(2).says("does not compile");
        folder.write("moved/correct.py", "print(7)");
        folder.run("replay out other.py --problem moved").exits(0).says("no longer the saved one");
    }
}

#[test]
fn a_new_answer_is_not_judged_without_the_tolerance_that_it_may_need() {
    if let Some(folder) = failed(&[], "--tolerance 0.01") {
        fs::remove_dir_all(folder.join("p")).unwrap();
        folder.run("replay out").exits(1);
        folder.run("replay out right.py").exits(0);
        folder.write("close.py", "print(256.1)").run("replay out close.py").exits(2).says("more than one answer");
    }
}

#[test]
fn an_input_that_is_no_longer_valid_gives_no_verdict() {
    if let Some(folder) = failed(&["validator"], "") {
        folder.write("p/validator.py", "assert int(input()) < 100, 'too large'");
        folder.run("replay out").exits(2).says("repro.in").says("too large");
    }
}
