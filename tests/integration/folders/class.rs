//! A class: its table, its spreadsheet and its pages.

use std::io::Write;

use crate::common::{Folder, have, in_c};

const RIGHT: &str = "print(2 * int(input()))";

fn zip(folder: &Folder, name: &str, files: &[(&str, &str)]) {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (path, text) in files {
        archive.start_file(*path, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    folder.write(name, archive.finish().unwrap().into_inner());
}

fn problem() -> Folder {
    let folder = Folder::new();
    folder.write("p/input.spec", "n\n1 <= n <= 1000\n").write("p/correct.c", in_c(r#"printf("%lld\n", 2 * next());"#));
    folder.write("t/1.in", "900\n").write("t/2.in", "3\n").write("t/3.in", "1000\n");
    folder
}

#[test]
fn each_student_has_one_row_and_a_page_with_nothing_of_the_others() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let folder = problem();
    folder.write("class/anna.py", RIGHT).write("class/anna.pdf", "").write("class/README.md", "");
    folder.write(
        "class/bo/main.c",
        "#include <stdio.h>\nint twice(int);\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }",
    );
    folder.write("class/bo/twice.c", "int twice(int n) { return 2 * n % 512; }");
    zip(
        &folder,
        "class/cleo.zip",
        &[
            ("work/main.py", "from part import twice\nprint(twice(int(input())))"),
            ("work/part.py", "def twice(n): return 2 * n % 256"),
        ],
    );
    folder.write("class/dan.docx", "").write("class/eve.zip", "no zip").write("class/=1+1,\"Åsa\".py", "def");
    folder.write("class/007/v1.py", "print(6)").write("class/007/v2.py", RIGHT);
    std::fs::create_dir(folder.join("class/finn")).unwrap();
    folder.run("judge p class --tests t --csv marks.csv --out out").exits(1).says("2 of 8 students passed");
    let sheet = folder.read("marks.csv");
    assert!(sheet.starts_with("\u{feff}student,verdict,score,out of,remark,file\r\n"), "{sheet}");
    let rows = csv::Reader::from_reader(sheet.as_bytes())
        .into_records()
        .map(|row| Vec::from_iter(&row.unwrap())[..4].join(" "));
    let expected = [
        "'007 AC 3",
        "'=1+1,\"Åsa\" CE 0",
        "anna AC 3",
        "bo WA 1",
        "cleo WA 1",
        "dan NONE 0",
        "eve NONE 0",
        "finn NONE 0",
    ];
    assert_eq!(Vec::from_iter(rows), expected.map(|row| format!("{row} 3")));
    assert_eq!(folder.tree("out/students").len(), 8);
    for (name, least, others) in [("bo", "256", ["anna", "cleo"]), ("cleo", "128", ["anna", "class/bo"])] {
        let page = folder.read(&format!("out/students/{name}.html"));
        assert!(
            page.contains(&format!("<pre>{least}</pre>")) && !others.iter().any(|other| page.contains(other)),
            "{page}"
        );
    }
    folder.run("judge p class --tests t --csv marks.csv").exits(2).says("nothing is overwritten");
    assert_eq!(folder.read("marks.csv"), sheet);
    let again = folder.run("replay out --json").exits(1).json();
    assert_eq!(again["results"].as_array().unwrap().iter().filter(|result| result["verdict"] == "WA").count(), 3);
}

#[test]
fn all_that_bears_a_students_name_is_one_hand_in() {
    if have(&["gcc", "python3"]) {
        let folder = problem();
        zip(&folder, "class/gus/a.zip", &[("essay.pdf", "")]);
        zip(&folder, "class/gus/b.zip", &[("a.py", RIGHT)]);
        zip(&folder, "class/pia.zip", &[("a.py", RIGHT)]);
        folder.write("class/pia.py", "print(6)").write("class/otto/a.out", "").write("class/Thumbs.db", "");
        folder.run("judge p class --tests t --csv marks.csv --shrink-budget 0").exits(1);
        let sheet = folder.read("marks.csv");
        let rows = sheet.lines().skip(1).map(|row| Vec::from_iter(row.split(',').take(3)).join(" "));
        assert_eq!(Vec::from_iter(rows), ["gus AC 3", "otto NONE 0", "pia AC 3"]);
    }
}

#[test]
fn the_spreadsheet_has_the_points_of_each_subtask() {
    if have(&["gcc", "python3"]) {
        let folder = problem();
        folder.write("p/metadata.yaml", "subtasks:\n  small: {points: 12.5, rules: n <= 100}\n  all: {points: 87.5}\n");
        folder
            .write("a.py", "print(2 * int(input()) % 256)")
            .run("judge p a.py --csv marks.csv --shrink-budget 0")
            .exits(1);
        let sheet = folder.read("marks.csv");
        assert!(sheet.contains("subtask small,subtask all,") && sheet.contains("\na,WA,12.5,100,12.5,0,"), "{sheet}");
    }
}

/// The student, the verdict and the id of each row.
fn rows(folder: &Folder, class: &str) -> Vec<String> {
    folder.run(&format!("judge p {class} --tests t --csv {class}.csv --shrink-budget 0"));
    let mut sheet = csv::Reader::from_path(folder.join(&format!("{class}.csv"))).unwrap();
    let row = |row: csv::StringRecord| format!("{} {} {}", &row[0], &row[1], row.get(6).unwrap_or("-"));
    sheet.records().map(Result::unwrap).map(row).collect()
}

#[test]
fn a_download_of_moodle_or_canvas_gives_one_row_for_each_student_zipped_or_not() {
    if !have(&["python3", "gcc"]) {
        return;
    }
    let main = "from part import twice\nprint(twice(int(input())))";
    let canvas = [
        ("anna_1001_5001_main-2.py", main),
        ("anna_1001_5002_part.py", "def twice(n): return 2 * n"),
        ("bo_LATE_1002_5003_main.py", main),
        ("cleo_1003_text.html", "sorry"),
    ];
    let moodle = [
        ("Anna A_11_assignsubmission_file/sum.py", RIGHT),
        ("Anna A_11_assignsubmission_onlinetext/onlinetext.html", "done"),
        ("Anna A_12_assignsubmission_file/sum.py", "print(6)"),
    ];
    let folder = problem();
    for (name, files, wanted) in [
        ("canvas", &canvas[..], &["anna AC 1001", "bo RE 1002", "cleo NONE 1003"][..]),
        ("moodle", &moodle, &["Anna A (11) AC 11", "Anna A (12) WA 12"]),
    ] {
        files.iter().for_each(|(path, text)| _ = folder.write(&format!("{name}/{path}"), text));
        zip(&folder, &format!("{name}.zip"), files);
        assert_eq!(rows(&folder, name), wanted);
        assert_eq!(rows(&folder, &format!("{name}.zip")), wanted);
    }
}

#[test]
fn samples_beside_a_misnamed_program_and_names_in_an_old_code_page_cost_no_student_their_row() {
    if !have(&["python3", "gcc"]) {
        return;
    }
    let folder = problem();
    folder.write("class/anna/1.in", "1").write("class/anna/1.out", "2").write("class/anna/sum.py.txt", RIGHT);
    zip(&folder, "class/bo.zip", &[("main.py", RIGHT), ("@@@A.png", ""), ("@@@B.png", "")]);
    let mut bytes = std::fs::read(folder.join("class/bo.zip")).unwrap();
    for at in 3..bytes.len() {
        bytes[at] |= if bytes[at - 3..at] == *b"@@@" { 0xe0 } else { 0 };
    }
    folder.write("class/bo.zip", bytes);
    assert_eq!(rows(&folder, "class"), ["anna NONE -", "bo AC -"]);
    assert!(folder.read("class.csv").contains("sum.py.txt"));
}

#[cfg(unix)]
#[test]
fn a_class_may_have_more_zips_than_files_can_be_open() {
    if have(&["gcc"]) {
        let folder = problem();
        let source = folder.read("p/correct.c");
        (0..70).for_each(|number| zip(&folder, &format!("class/s{number}.zip"), &[("main.c", &source)]));
        folder.write("one/1.in", "1\n").write("one/1.out", "2\n");
        folder.run_after("ulimit -n 64", "judge --tests one class").exits(0).says("Nothing failed in 70 cases");
    }
}

#[test]
fn grades_and_feedback_go_back_under_the_names_that_the_site_knows() {
    if !have(&["python3", "gcc"]) {
        return;
    }
    let (folder, asks) = (problem(), "n = int(input('Number: '))  # <b>\nprint(2 * n)");
    let read = |out: &str, name: &str| {
        let file = std::fs::File::open(folder.join(&format!("{out}/feedback.zip"))).unwrap();
        std::io::read_to_string(zip::ZipArchive::new(file).unwrap().by_name(name).unwrap()).unwrap()
    };
    let moodle = [("A_11_assignsubmission_file/a.py", "print(6)"), ("B_12_assignsubmission_file/b.py", asks)];
    zip(&folder, "moodle.zip", &moodle);
    folder.run("judge p moodle.zip --tests t --out m").exits(1).says("m/gradebook.csv").says("m/feedback.zip");
    let grades = folder.read("m/gradebook.csv");
    let rows = Vec::from_iter(grades.lines().map(|line| line.rsplit_once(',').unwrap()));
    assert_eq!(rows[0], ("Identifier,Full name,Grade,Maximum Grade", "Last modified (grade)"));
    assert_eq!([rows[1].0, rows[2].0], ["Participant 11,A,33.33,100", "Participant 12,B,0,100"]);
    assert!(rows[1].1.starts_with("20") && rows[1].1.ends_with('Z'), "{grades}");
    let page = read("m", "B_12_assignsubmission_file_/feedback.html");
    assert!(page.contains("print(2 * n)") && !page.contains("<b>\n") && !page.contains("print(6)"), "{page}");
    assert!(page.contains("leave out prompts") && !page.contains("token)") && !page.contains("Shrunk"), "{page}");

    let canvas = [("x/a_87_5001_a.py", RIGHT), ("x/b_LATE_1002_5002_b-1.py", asks), ("x/c_1003_text.html", "")];
    zip(&folder, "canvas.zip", &canvas);
    folder.run("judge p canvas.zip --tests t --out c").exits(1).says("gradebook.csv has no grade for c");
    assert_eq!(folder.read("c/gradebook.csv"), "Student,ID,Section,p\na,87,,100%\nb,1002,,0%\n");
    assert!(read("c", "b_LATE_1002_5002_b-1.py").contains("   2  print(2 * n)"));
}

#[test]
fn a_zip_beside_a_source_file_is_judged_too() {
    if have(&["python3"]) {
        let folder = problem();
        folder.write("class/anna/scratch.py", "print(0)").write("class/bo.py", RIGHT).write("one/1.in", "1\n");
        zip(&folder, "class/anna/work.zip", &[("main.py", RIGHT)]);
        folder.write("one/1.out", "2\n").run("judge --tests one class").says("2 of 2 students passed");
    }
}
