//! The recipe for a repository of problems.

use crate::common::{Folder, Outcome, have, project};

/// A package runs Python under PyPy, which starts afresh for each case, so these programs are in C.
fn printing(value: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ int n = 0; scanf(\"%d\", &n); printf(\"%d\\n\", {value}); }}\n")
}

fn night(folder: &Folder, out: &str, shard: &str) -> Outcome {
    folder.run_shell(&format!("bash '{}' . {out} 7 40 {shard}", project("ci-examples/contest.sh").display()))
}

#[test]
fn a_night_fails_when_an_accepted_solution_breaks_or_a_wrong_one_survives() {
    if !have(&["gcc"]) {
        return;
    }
    let folder = Folder::new();
    let [right, wrong_from_128, zero] = ["2 * n", "2 * n % 256", "0"].map(printing);
    night(&folder, "none", "1/1").exits(2).says("holds no package");
    for name in ["day 1/a", "day 1/b", "day 2/a"] {
        folder.write(&format!("{name}/problem.yaml"), "name: Twice\n").write(&format!("{name}/.timelimit"), "5\n");
        folder.write(&format!("{name}/data/secret/1.in"), "3\n").write(&format!("{name}/data/secret/1.ans"), "6\n");
        folder.write(&format!("{name}/submissions/accepted/a.c"), &right);
        folder.write(&format!("{name}/submissions/wrong_answer/zero.c"), &zero);
    }
    folder.write("day 1/b/input.spec", "n\n1 <= n <= 1000\n");
    night(&folder, "green", "1/1").exits(0);
    assert_eq!(folder.read("green/summary.md").matches("Only its own tests ran").count(), 2);

    folder.write("day 1/b/submissions/accepted/b.c", &wrong_from_128);
    night(&folder, "first", "1/2").exits(0).says("== day 1/a").says("== day 2/a");
    night(&folder, "second", "2/2").exits(1);
    assert!(folder.read("second/summary.md").contains("accepted/b.c"));
    assert_eq!(Vec::from_iter(folder.tree("corpus").into_values()), [b"128\n"]);
    folder.run("replay 'second/day 1/b/fuzz'").exits(1);

    folder.write("day 1/b/submissions/accepted/b.c", &right);
    folder.write("day 1/b/submissions/wrong_answer/bytes.c", &wrong_from_128);
    night(&folder, "third", "2/2").exits(1);
    assert!(folder.read("third/summary.md").contains("survived the tests"));
    night(&folder, "spare", "4/4").exits(0);
    night(&folder, "wrong", "3/2").exits(2).says("usage");
}
