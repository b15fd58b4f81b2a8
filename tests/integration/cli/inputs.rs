use crate::common::Folder;

const CASTLE: &str = "3 3 4\n0 2 1\n1 1 1\n1 1 0\n";

#[test]
fn solve_reads_what_people_save_and_validate_does_not() {
    let utf16: Vec<u8> = format!("\u{feff}{CASTLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        CASTLE.replace('\n', "\r\n"),
        format!("\u{feff}{CASTLE}"),
        CASTLE.replace(' ', "\t"),
        CASTLE.replace(' ', "\u{a0}"),
        CASTLE.replace('\n', "\n\n"),
        CASTLE.trim_end().to_owned(),
        "3 3 4\n021\n111\n110\n".to_owned(),
    ];
    let folder = Folder::new();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(folder.run_with_input("solve castle", &bytes).exits(0).stdout, "4\n");
        folder.run_with_input("validate castle -", &bytes).exits(1).says("line ");
    }
    folder.run_with_input("validate castle -", CASTLE).exits(0);
    assert_eq!(folder.run_with_input("solve corridor", "3\ntxs\nxxx\nxxx").exits(0).stdout, "YES\n");
}

#[test]
fn a_broken_rule_is_named_with_its_place() {
    let folder = Folder::new();
    folder.write("bad.in", "3 3 4\n0 2 1\n1 7 1\n1 1 0\n");
    let outcome = folder.run("solve castle bad.in").exits(2).says("bad.in: line 3, column 3: a cell must be one of");
    assert_eq!(outcome.stdout, "");
    let file = &folder.run("validate castle bad.in --json").exits(1).json()["files"][0];
    assert_eq!((&file["line"], &file["column"]), (&3.into(), &3.into()));
    folder.run("validate castle bad.in missing.in").exits(2).says("missing.in");
    folder.run("solve castle .").exits(2);
}

#[test]
fn huge_input_is_refused() {
    let folder = Folder::new();
    folder.write("huge.in", vec![b' '; (4 << 20) + 1]).run("solve castle huge.in").exits(2).says("4 MiB");
    if cfg!(unix) {
        folder.run("solve castle /dev/zero").exits(2).says("4 MiB");
    }
}

#[test]
fn explain_draws_the_route_and_the_obstacles() {
    let folder = Folder::new();
    folder.run_with_input("solve castle --explain", CASTLE).exits(0).says("H S #\n# % #\n# % P\n");
    folder.run_with_input("solve corridor --explain", "3\nTXS\nXXX\nXXX\n").exits(0).says("T O S\n");
}
