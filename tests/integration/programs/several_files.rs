//! Programs of several files, and the libraries that they use.

use std::process::Command;

use super::{expect, first_result, judge_in, judge_under, mentions, with_one_test, with_sum};
use crate::common::{Folder, have};

type Files = &'static [(&'static str, &'static str)];

/// A tool, and a program that prints 4. Its first file starts it.
#[rustfmt::skip]
const PROGRAMS: &[(&str, Files)] = &[
    ("g++", &[
        ("a.cpp", "#include <cstdio>\n#include \"four.h\"\nint main() { printf(\"%d\", four()); }"),
        ("four.h", "int four();"), ("four.cpp", "int four() { return 4; }"),
    ]),
    ("python3", &[
        ("a.py", "import sys, two\nfrom lib.more import MORE\nprint(two.TWO + MORE)"),
        ("two.py", "TWO = 2"), ("lib/more.py", "from .one import ONE\nMORE = 2 * ONE"), ("lib/one.py", "ONE = 1"),
    ]),
    ("node", &[
        ("a.js", "console.log(require('./lib/four'))"),
        ("lib/four.js", "module.exports = 2 * require('../two.js')"), ("two.js", "module.exports = 2"),
    ]),
    ("javac", &[
        ("A.java", "import lib.Two;\nclass A { public static void main(String[] a) { System.out.println(Twice.of(Two.N)); } }"),
        ("Twice.java", "class Twice { static int of(int n) { return 2 * n; } }"),
        ("lib/Two.java", "package lib;\npublic class Two { public static int N = 2; }"),
    ]),
    ("rustc", &[
        ("a.rs", "mod four;\nfn main() { print!(\"{}\", four::N); }"),
        ("four.rs", "mod two;\npub const N: u8 = 2 * two::N;"), ("four/two.rs", "pub const N: u8 = 2;"),
    ]),
    ("go", &[
        ("a.go", "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(four()) }"),
        ("four.go", "package main\nfunc four() string { return \"4\" }"),
    ]),
    ("mcs", &[
        ("a.cs", "class A { static void Main() { System.Console.Write(Four.N); } }"),
        ("Four.cs", "class Four { public static int N = 4; }"),
    ]),
];

fn write_all(folder: &Folder, under: &str, files: Files) {
    files.iter().for_each(|(name, text)| _ = folder.write(&format!("{under}/{name}"), text));
}

fn verdicts(folder: &Folder, sources: &str) -> Vec<String> {
    folder.run(&format!("judge castle {sources} --tests tests --shrink-budget 0 --json")).verdicts()
}

#[test]
fn a_students_folder_is_one_program() {
    assert_each_folder_is_one_program(|tool| tool != "mcs");
}

#[test]
#[ignore = "the .NET compiler is slow to start"]
fn a_students_folder_is_one_program_in_csharp() {
    assert_each_folder_is_one_program(|tool| tool == "mcs");
}

fn assert_each_folder_is_one_program(is_chosen: fn(&str) -> bool) {
    let (folder, mut expected) = (with_one_test(), Vec::new());
    for (tool, files) in PROGRAMS.iter().filter(|(tool, _)| is_chosen(tool) && have(&[tool])) {
        write_all(&folder, &format!("class/{tool}"), files);
        expected.push(format!("class/{tool}/{} AC", files[0].0));
    }
    expected.sort();
    if !expected.is_empty() {
        assert_eq!(verdicts(&folder, "class"), expected);
    }
}

#[test]
fn a_folder_is_one_of_a_problems_programs() {
    if !have(&["python3", "gcc"]) {
        return;
    }
    let folder = with_sum();
    let is_a_reference = |name: &str| {
        folder.run(&format!("stress --generator gen.py --reference {name} --cmd 'echo 4' --cases 2")).exits(0);
    };
    for (tool, files) in PROGRAMS.iter().filter(|(tool, _)| ["g++", "python3", "javac"].contains(tool) && have(&[tool]))
    {
        write_all(&folder, tool, files);
        is_a_reference(tool);
    }
    #[rustfmt::skip]
    write_all(&folder, "built", &[
        ("build", "#!/bin/sh\r\ngcc -o run four.c\r\nchmod +x run\r\n"),
        ("four.c", "#include <stdio.h>\nint main() { puts(\"4\"); }"),
    ]);
    is_a_reference("built");
    write_all(
        &folder,
        "ready",
        &[("run", "#!/bin/sh\npython3 \"$(dirname \"$0\")/four.py\""), ("four.py", "print(4)")],
    );
    is_a_reference("ready");
    write_all(&folder, "unclear", &[("a.py", "print(4)"), ("b.py", "print(5)")]);
    folder.run("stress --generator gen.py --reference unclear ref.py").exits(2).says("name one of them main");
}

#[test]
fn a_generator_imports_what_lies_beside_it_and_a_change_there_counts() {
    if have(&["python3"]) {
        let folder = with_sum();
        folder.write("gen.py", "import sys, shapes\nprint(shapes.FIRST, int(sys.argv[1]) % 50)");
        folder.write("a.py", "print(input().split()[1])");
        let command = "stress --generator gen.py --reference ref.py a.py --cases 20 --shrink-budget 0 --json";
        expect(first_result(&folder.write("shapes.py", "FIRST = 0").run(command)), "AC");
        expect(first_result(&folder.write("shapes.py", "FIRST = 1").run(command)), "WA");
    }
}

#[test]
fn neighbours_that_only_seem_to_belong_change_nothing() {
    if have(&["python3", "javac"]) {
        let folder = with_one_test();
        folder.write("heapq.py", "print(5)").write("Stack.java", "class Stack { oops }");
        expect(judge_in(&folder, "a.py", "import heapq\nprint(heapq.nlargest(1, [4])[0])", ""), "AC");
        let source = "import java.util.*;\nclass Main { public static void main(String[] a) { System.out.println(new Stack<Integer>().push(4)); } }";
        expect(judge_in(&folder, "Main.java", source, ""), "AC");
    }
}

#[test]
fn one_students_files_are_hidden_from_anothers() {
    if have(&["python3", "gcc"]) {
        let folder = with_one_test();
        let right = "#include <stdio.h>\nint main() { puts(\"4\"); }";
        #[rustfmt::skip]
        write_all(&folder, "class", &[
            ("a.py", "print(4)"), ("b.py", "import a"), ("c/main.py", "print(4)"), ("d.py", "import c.main"),
            ("f.c", "#include \"e.c\""), ("g/main.c", "#include \"all.h\""), ("h/main.c", "#include \"../g/all.h\""),
        ]);
        folder.write("class/e.c", right).write("class/g/all.h", right);
        let expected =
            ["a.py AC", "b.py RE", "c/main.py AC", "d.py RE", "e.c AC", "f.c CE", "g/main.c AC", "h/main.c CE"];
        assert_eq!(verdicts(&folder, "class"), expected.map(|row| format!("class/{row}")));
        assert_eq!(verdicts(&folder, "class/a.py class/b.py"), ["class/a.py AC", "class/b.py RE"]);
        assert_eq!(verdicts(&folder, "class/b.py"), ["class/b.py AC"]);
    }
}

#[test]
#[ignore = "builds a program for each of six variables"]
fn the_users_library_variables_are_heeded() {
    let folder = with_one_test();
    #[rustfmt::skip]
    write_all(&folder, "lib", &[
        ("contest/all", "#define N 4"), ("four.py", "N = 4"), ("four/index.js", "exports.N = 4"),
        ("Four.java", "public class Four { public static int N = 4; }"),
    ]);
    let in_c = "#include <stdio.h>\n#include <contest/all>\nint main() { printf(\"%d\", N); }";
    let in_java = "class Main { public static void main(String[] a) { System.out.println(Four.N); } }";
    let programs = [
        ("g++", "CPLUS_INCLUDE_PATH", "a.cpp", in_c),
        ("gcc", "C_INCLUDE_PATH", "a.c", in_c),
        ("gcc", "CPATH", "a.c", in_c),
        ("python3", "PYTHONPATH", "a.py", "import four; print(four.N)"),
        ("node", "NODE_PATH", "a.js", "console.log(require('four').N)"),
        ("javac", "CLASSPATH", "Main.java", in_java),
    ];
    for (tool, variable, name, source) in programs.into_iter().filter(|(tool, ..)| have(&[tool])) {
        if tool == "javac" {
            assert!(Command::new(tool).arg(folder.join("lib/Four.java")).status().unwrap().success());
            std::fs::remove_file(folder.join("lib/Four.java")).unwrap();
        }
        expect(judge_under(folder.write(name, source), variable, "/nowhere:lib", name), "AC");
    }
    if have(&["gcc"]) {
        expect(judge_under(folder.write("lib/contest/all", "#define N 5"), "CPATH", "/nowhere:lib", "a.c"), "WA");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_library_variable_that_names_the_working_folder_shows_only_its_code() {
    if have(&["python3"]) {
        let folder = with_one_test();
        let source = format!("import four\nprint(four.N)\nopen({:?})", folder.join("tests/1.ans"));
        folder.write("four.py", "N = 4").write("mine/a.py", source);
        let result = judge_under(&folder, "PYTHONPATH", folder.path(), "mine/a.py");
        mentions(&expect(result, "RE")["failures"][0]["cause"], "PermissionError");
    }
}

#[test]
fn pythons_user_packages_are_found_and_its_other_variables_ignored() {
    if have(&["python3"]) {
        let folder = with_one_test();
        let mut ask = Command::new("python3");
        let site = ask.args(["-m", "site", "--user-site"]).env("PYTHONUSERBASE", folder.join("base")).output().unwrap();
        folder.write(&format!("{}/four.py", String::from_utf8(site.stdout).unwrap().trim()), "N = 4");
        folder.write("a.py", "import four; print(four.N)").write("b.py", "assert False; print(4)");
        expect(judge_under(&folder, "PYTHONUSERBASE", folder.join("base"), "a.py"), "AC");
        expect(judge_under(&folder, "PYTHONOPTIMIZE", "1", "b.py --unconfined"), "RE");
    }
}

#[test]
fn a_program_that_another_file_uses_is_still_judged() {
    if have(&["python3", "javac"]) {
        let folder = with_one_test();
        let java = |name: &str, value: u32| {
            format!(
                "class {name} {{ public static void main(String[] a) {{ int B = {value}; System.out.println(B); }} }}"
            )
        };
        folder.write("class/a/A.java", java("A", 4)).write("class/a/B.java", java("B", 5));
        folder
            .write("class/b/mine.py", "from lib import N\nif __name__ == '__main__': print(N)")
            .write("class/b/lib.py", "N = 4");
        folder.write("class/b/test.py", "import mine");
        assert_eq!(
            verdicts(&folder, "class"),
            ["class/a/A.java AC", "class/a/B.java WA", "class/b/mine.py AC", "class/b/test.py WA"]
        );
        folder.run("judge castle class --tests tests --shrink-budget 0").says("another file uses them: class/b/lib.py");
    }
}

#[test]
fn headers_beside_the_problem_or_another_program_stay_visible() {
    if have(&["python3", "gcc"]) {
        let folder = Folder::new();
        folder.write("p/correct.py", "print(4)").write("p/1.in", "1\n").write("p/two.h", "#define TWO 2");
        folder.write("mine/lib/one.h", "#define ONE 1").write("mine/lib/other.py", "print(4)");
        let includes = "#include <stdio.h>\n#include \"../p/two.h\"\n#include \"lib/one.h\"\n";
        folder.write("mine/a.c", format!("{includes}int main() {{ printf(\"%d\", TWO + 2 * ONE); }}"));
        folder.run("judge p mine/a.c mine/lib/other.py").exits(0);
    }
}
