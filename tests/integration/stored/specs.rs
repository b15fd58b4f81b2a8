//! Plans, locks, reports, corpora and ids that a released binary wrote still open, and give the same bytes.
//!
//! The files in `data/version-2` were written by that binary, and only their absolute paths were changed. Users keep
//! such files, so a failure here calls for a fix to the code, and the files must never be written again.

use crate::common::{Folder, have};

fn version_2() -> Folder {
    let folder = Folder::new();
    for (path, bytes) in folder.tree(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/integration/data/version-2")) {
        folder.write(path.to_str().unwrap(), bytes);
    }
    folder
}

#[test]
fn a_plan_with_every_family_still_matches_its_lock() {
    if have(&["python3"]) {
        version_2().run("gen p --plan plan.toml --check").exits(0).says("17 tests, matching its lock");
    }
}

#[test]
fn a_report_its_ids_and_a_corpus_give_the_same_inputs() {
    if have(&["python3"]) {
        let folder = version_2();
        folder.run("replay report").exits(1).says("still fails 1 of 1");
        let replayed = |id: &str| folder.run(&format!("replay {id}")).exits(0).stdout;
        assert_eq!(replayed("p:mixed.v294600:max6:seed3:1"), folder.read("report/p/wrong-1/original.in"));
        assert_eq!(replayed("p:hard.v294600-0b:max6:seed1:0"), "6\n334 -333 -1000 -667 0 667\n");
        assert_eq!(replayed("p:exhaustive.v294600:max2:seed0:17"), "2\n0 0\n");
        folder.run("stress p wrong.py --corpus corpus --shrink-budget 0").exits(1).says("From the corpus");
    }
}

#[test]
fn problems_keep_their_identities() {
    if have(&["python3"]) {
        let folder = version_2();
        for (arguments, identity) in [
            ("plain plain/correct.py", "e63063fb67f47d85c96549b6f613abaeefeae072a7c9deb842597bd3cf651716"),
            (
                "close plain/correct.py --generator 'gen.py 50'",
                "85c3750df773c5f3b9494f63dfc04c76f4d0e4dd0fbb96910b38df7ec93b3ccc",
            ),
            ("kattis plain/correct.py", "e910af5ff8bf236316782ddbe3963ddd1e73751778175ab91944d1438310f06e"),
            ("p p/correct.py", "dbf5293579241b5ff1744b73d254f1062c1bf30121fbf49ceab1109fbca5b24a"),
        ] {
            let report = folder.run(&format!("stress {arguments} --cases 1 --seed 1 --json")).json();
            assert_eq!(report["results"][0]["problem_sha256"], identity, "{arguments}");
        }
    }
}

#[test]
fn a_plan_of_version_3_matches_its_lock_even_after_its_spec_is_widened() {
    if have(&["python3"]) {
        let folder = Folder::copy_of(&crate::common::data("plan-version-3"));
        folder.run("gen p --plan plan.toml --check").exits(0).says("11 tests, matching its lock");
        folder.write("p/input.spec", folder.read("p/input.spec").replace("99", "999"));
        folder.run("gen p --plan plan.toml --check").exits(0).says("11 tests, matching its lock");
    }
}

#[test]
fn an_update_of_a_plan_of_version_2_keeps_its_tests() {
    if have(&["python3"]) {
        let folder = version_2();
        folder.run("gen p --plan plan.toml --update --mutants 0 --quick").exits(0).says("Kept 17 tests");
        folder.run("gen p --plan plan.toml --check").exits(0);
    }
}
