//! What counts as the same output, and how a difference is shown.

use super::{SEEDED, doubling, doubling_with_python};
use crate::common::{Folder, have};

/// The answer is a triangle that leans right.
fn triangle() -> Folder {
    let folder = Folder::new();
    folder.write("p/correct.py", "n = int(input())\nfor i in range(n): print(' ' * (n - 1 - i) + '#' * (i + 1))");
    folder.write("p/sample_1.in", "3\n").write("left.py", "for i in range(int(input())): print('#' * (i + 1))");
    folder
}

#[test]
fn a_folder_counts_the_blanks_that_its_answer_has() {
    if have(&["python3"]) {
        let folder = triangle();
        folder
            .run("judge p left.py --out out")
            .exits(1)
            .says("the spacing before `#` differs")
            .says("--compare tokens");
        folder.run("judge p left.py --compare tokens").exits(0).says("left.py: passes with other spacing");
        folder.write(
            "padded.py",
            "n = int(input())\nfor i in range(n): print(('#' * (i + 1)).rjust(n) + ' ', end='\\r\\n')",
        );
        assert!(!folder.run("judge p padded.py").exits(0).stdout.contains("spacing"));
        std::fs::remove_dir_all(folder.join("p")).unwrap();
        folder.run("replay out").exits(1);
    }
}

#[test]
fn a_pass_with_other_spacing_gets_a_note() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        folder.write("indented.py", "print('', 2 * int(input()))");
        let report = folder.run("stress p indented.py right.py --cases 3 --json").exits(0).json();
        assert!(report["results"][0]["notes"][0].as_str().unwrap().contains("other spacing"));
        assert!(report["results"][1]["notes"].is_null());
        folder.run("stress p indented.py --cases 3 --compare lines --shrink-budget 0").exits(1);
    }
}

#[test]
fn letter_case_is_named_and_can_be_ignored() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["correct"]);
        folder.write("p/correct.py", "print('YES')").write("mixed.py", "print('Yes')");
        let stress = |flags: &str| folder.run(&format!("stress p mixed.py --cases 2 --shrink-budget 0 {flags}"));
        stress("").exits(1).says("Only letter case differs");
        stress("--compare ignore-case").exits(0);
        stress("--compare words").exits(2).says("ignore-case");
        folder.write("p/metadata.yaml", "compare: Ignore_Case\n");
        stress("").exits(0);
        stress("--compare tokens").exits(1);
    }
}

#[test]
fn every_view_shows_the_first_difference() {
    if have(&["python3"]) {
        let folder = Folder::new();
        folder.write("p/generator.py", format!("{SEEDED}print(r.randint(60, 61))"));
        folder.write("p/correct.py", "for i in range(int(input())): print(i, 1000 + i)");
        folder.write("late.py", "for i in range(int(input())): print(i, 7 if i == 47 else 1000 + i)");
        let printed = folder.run("stress p late.py --shrink-budget 0 --out out --junit j.xml").exits(1).stdout;
        let saved =
            ["out/report.html", "out/summary.md", "out/p/late-1/note.txt", "j.xml"].map(|view| folder.read(view));
        for view in saved.iter().chain([&printed]) {
            assert!(view.contains("line 48, token 2: expected `1047`, found `7`"), "{view}");
            assert!(view.contains("47 1047") && view.contains("47 7"), "{view}");
        }
    }
}
