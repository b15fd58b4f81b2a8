//! The points that a package's groups give.

use super::{add_test, polygon, sums};
use crate::common::{Folder, have};

fn earned(folder: &Folder, program: &str) -> String {
    let result = folder.run(&format!("judge p {program} --json")).exits(1).json()["results"][0].clone();
    let subtasks = result["subtasks"].as_array().into_iter().flatten();
    subtasks
        .map(|one| format!("{} {}/{}", one["name"].as_str().unwrap(), one["earned"], one["points"]))
        .collect::<Vec<_>>()
        .join(", ")
}

/// `wrong.py` fails the second test of `b`.
fn grouped(yaml: &str, file: &str, groups: [&str; 3]) -> Folder {
    let folder = sums();
    std::fs::remove_dir_all(folder.join("p/data/secret")).unwrap();
    for (name, value) in [("a/1", 7), ("b/1", 8), ("b/2", 300), ("c/1", 9)] {
        add_test(&folder, &format!("secret/{name}"), &[value]);
    }
    for (name, settings) in ["a", "b", "c"].into_iter().zip(groups) {
        folder.write(&format!("p/data/secret/{name}/{file}"), settings);
    }
    folder.write("p/problem.yaml", yaml);
    folder
}

#[test]
fn kattis_groups_are_scored_in_both_versions() {
    if !have(&["python3"]) {
        return;
    }
    let whole = "accept_score: 20\ngrader_flags: min";
    let legacy = grouped("type: scoring", "testdata.yaml", [whole, "accept_score: 5\non_reject: continue", whole]);
    assert_eq!(earned(&legacy, "wrong.py"), "a 20.0/20.0, b 5.0/10.0, c 0.0/20.0");
    legacy.write("p/data/secret/testdata.yaml", "on_reject: continue");
    assert_eq!(earned(&legacy, "wrong.py"), "a 20.0/20.0, b 5.0/10.0, c 20.0/20.0");
    legacy.write("p/data/secret/testdata.yaml", "grader_flags: max");
    assert_eq!(earned(&legacy, "wrong.py"), "");
    legacy.run("judge p wrong.py").says("scores are not computed");

    let groups = ["max_score: 10", "max_score: 30", "max_score: 60\nrequire_pass: secret/b"];
    let later = grouped("problem_format_version: 2025-09\ntype: scoring", "test_group.yaml", groups);
    assert_eq!(earned(&later, "wrong.py"), "a 10.0/10.0, b 0.0/30.0, c 0.0/60.0");
}

#[test]
fn polygon_groups_follow_their_policy() {
    let xml = polygon::XML.replace("group=\"small\"", "group=\"big\" points=\"4\"");
    let xml = xml.replace("cmd=\"gen 50 300\"", "cmd=\"gen 50 300\" group=\"big\" points=\"6\"");
    for (policy, points) in [("each-test", "4.0"), ("complete-group", "0.0")].into_iter().filter(|_| have(&["python3"]))
    {
        let groups = format!("</tests><groups><group name=\"big\" points-policy=\"{policy}\"/></groups>");
        let folder = polygon::package(&xml.replace("</tests>", &groups));
        assert_eq!(earned(&folder, "p/solutions/bytes.py"), format!("tests 0.0/0.0, big {points}/10.0"));
    }
}
