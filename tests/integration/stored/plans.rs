//! Plans and locks of the built-in problems.

use crate::common::{Folder, data};

#[test]
fn a_plan_and_lock_of_version_1_still_give_the_same_tests() {
    let folder = Folder::copy_of(&data("plan-version-1"));
    folder.run("gen castle --plan plan.toml --check").exits(0).says("7 tests");
    folder.run("gen castle --plan plan.toml --out set").exits(0);
    let answers = ["001-sample", "002-fixed", "003-fixed"].map(|name| folder.read(&format!("set/{name}.out")));
    assert_eq!(answers, ["10\n", "4\n", "Fail\n"]);
    assert_eq!(folder.read("set/004-mazes.in"), folder.run("replay castle:maze.v1:max100:seed7:123").stdout);
}
