//! What is stored about a folder finds it again, however its path is spelled.

use crate::common::{Folder, data, have};
use crate::folders::doubling_with_python;

/// As the first release wrote it, for `./p/`, with the absolute paths changed. It is never to be made again.
fn version_1() -> Folder {
    Folder::copy_of(&data("folder-version-1"))
}

#[test]
fn files_and_ids_of_version_1_open() {
    if have(&["python3"]) {
        let folder = version_1();
        folder.run("replay report").exits(1).says("still fails 1 of 1");
        assert_eq!(folder.run("replay ./p/:generator.v763937:max0:seed3:73").exits(0).stdout, "128\n");
        for name in ["./p/", "p"] {
            folder.run(&format!("gen {name} --plan plan.toml --check")).exits(0).says("2 tests");
        }
        folder.run("stress p wrong.py --corpus corpus --shrink-budget 0").exits(1).says("From the corpus");
    }
}

#[test]
fn shards_merge_by_what_the_problem_holds() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["correct"]);
        let shard = |name: &str, number: u32, out: &str| {
            folder.run(&format!("stress {name} right.py --seed 1 --cases 6 --shard {number}/2 --out {out}")).exits(0)
        };
        shard("p", 1, "a");
        shard("./p/", 2, "b");
        assert_eq!(folder.run("merge a b --json").exits(0).json()["results"][0]["cases"], 6);
        folder.write("p/correct.py", "print(int(input()) * 2)");
        shard("p", 2, "c");
        folder.run("merge a c").exits(2).says("the hash of its files");
    }
}

#[test]
fn a_folder_has_a_plan_and_a_lock() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["generator", "correct"]);
        folder.write("p/generator.py", "import sys\nprint(int(sys.argv[1]) % 3 + 1)").write("p/sample.in", "9\n");
        folder.write("p/generator_high.py", "import sys\nprint(int(sys.argv[1]) % 2 + 999)").write("p/big.in", "500\n");
        folder.run("gen p --check").exits(2).says("--save-plan");
        folder.run("gen p --seed 7 --save-plan set.toml --out set --quick").exits(0).says("Wrote 7 tests");
        folder.run("gen ./p/ --plan set.toml --check --out set").exits(0);
        folder.write("p/correct.py", "print(3 * int(input()))");
        folder.run("gen p --plan set.toml --check").exits(1).says("002-big: the answer differs");
        folder.run("gen p --plan set.toml --write-lock").exits(0);
        folder.run("gen p --plan set.toml --check").exits(0);
        folder.write("p/big.in", "501\n").run("gen p --plan set.toml --check").exits(2).says("set.toml: line");
    }
}
