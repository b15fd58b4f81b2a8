//! The contestant's loop: `stress --watch`, and `add-sample`.

use crate::common::{Folder, have, in_c, signal, wait, wait_until};

fn wrong_above(limit: u32) -> String {
    in_c(&format!(r#"long long n = next(); printf("%lld", n > {limit} ? 0 : 2 * n);"#))
}

fn doubling() -> Folder {
    let folder = Folder::new();
    folder.write("input.spec", "n\n1 <= n <= 1000\n").write("brute.c", wrong_above(1_000)).write("a.c", wrong_above(7));
    folder
}

#[test]
fn each_save_runs_the_last_failure_first_and_outdated_reports_go() {
    if have(&["gcc"]) {
        let folder = doubling();
        let child = folder.shell("exec gridstress stress --watch a.c --cases 60 --seed 1 >log 2>&1").spawn().unwrap();
        let log = || std::fs::read_to_string(folder.join("log")).unwrap_or_default();
        for (round, next) in [(1, wrong_above(6)), (2, "not C".to_owned()), (3, wrong_above(1_000))] {
            wait_until("a round ends", || log().matches("watching for a save").count() == round);
            folder.write("a.c", next);
        }
        wait_until("the pass", || log().matches("watching for a save").count() == 4);
        signal("INT", child.id());
        wait(child).exits(130);
        let log = log();
        let rounds = Vec::from_iter(log.split("a.c was saved"));
        assert!(rounds[1].contains("It failed before the last save too"), "{log}");
        assert!(rounds[2].contains("CE") && rounds[3].contains("AC"), "{log}");
        assert_eq!(std::fs::read_dir(folder.join("reports")).unwrap().count(), 2);
        folder.run("replay").exits(0).says("now passes");
    }
}

#[test]
fn a_failure_joins_the_tests_that_cph_keeps() {
    if have(&["gcc"]) {
        let folder = doubling();
        let saved = r#"{"name":"A","tests":[{"id":41,"input":"1\n","output":"2\n"}],"srcPath":"a.c"}"#;
        folder.write(".cph/.a.c_1f.prob", saved).run("stress a.c --seed 1").exits(1);
        folder.run("add-sample").exits(0).says("added to .cph/.a.c_1f.prob");
        let added = r#"},{"id":42,"input":"8\n","output":"16"}]"#;
        assert_eq!(folder.read(".cph/.a.c_1f.prob"), saved.replace("}]", added));
    }
}

#[test]
fn a_failure_with_no_answer_or_no_samples_to_join_is_refused() {
    if have(&["gcc"]) {
        let folder = Folder::new();
        folder.write("input.spec", "n\n1 <= n <= 9\n").write("a.c", in_c("abort();")).run("stress a.c").exits(1);
        folder.run("add-sample").exits(2).says("has no answer");
        folder.run("stress castle a.c --shrink-budget 0 --out built-in").exits(1);
        folder.run("add-sample built-in").exits(2).says("there are no samples to add it to");
    }
}
