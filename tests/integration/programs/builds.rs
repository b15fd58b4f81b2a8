//! The build cache, and toolchains that are missing or broken.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use super::{expect, first_result, judge, judge_in, mentions, right, with_one_test, with_sum};
use crate::common::{Folder, Outcome, have};

const SOURCE: &str = "#include <stdio.h>\n#include \"../lib/answer.h\"\nint main() { printf(\"%d\", ANSWER + EXTRA); }";

fn judge_with(folder: &Folder, path: &str, sources: &str) -> Outcome {
    let mut command = folder.command(&format!("judge castle {sources} --tests tests --json"));
    command.env("PATH", path).env("XDG_CACHE_HOME", folder.join("cache")).output().unwrap().into()
}

fn put_tool(folder: &Folder, name: &str, script: &str) -> String {
    folder.write(&format!("tools/{name}"), format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(folder.join("tools").join(name), PermissionsExt::from_mode(0o755)).unwrap();
    format!("{}:{}", folder.join("tools").display(), std::env::var("PATH").unwrap())
}

fn real_tool(name: &str) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap();
    std::env::split_paths(&path).map(|folder| folder.join(name)).find(|tool| tool.is_file()).unwrap()
}

#[test]
fn a_build_is_reused_until_source_header_flags_or_compiler_change() {
    if !have(&["gcc"]) {
        return;
    }
    let folder = with_one_test();
    let path = std::env::var("PATH").unwrap();
    let builds = || folder.join("cache/gridstress/builds").read_dir().unwrap().count();
    let verdict = |path: &str| first_result(&judge_with(&folder, path, "src/a.c"))["verdict"].clone();
    folder.write("src/a.c", SOURCE).write("lib/answer.h", "#include \"extra.h\"\n#define ANSWER 4");
    folder.write("lib/extra.h", "#ifndef EXTRA\n#define EXTRA 0\n#endif");
    assert_eq!([verdict(&path), verdict(&path)], ["AC", "AC"]);
    assert_eq!(builds(), 1);
    folder.write("src/a.c", SOURCE.replace("+ EXTRA", "+ EXTRA + 1"));
    assert_eq!(verdict(&path), "WA");
    folder.write("lib/extra.h", "#ifndef EXTRA\n#define EXTRA -1\n#endif");
    assert_eq!(verdict(&path), "AC");
    let gcc = real_tool("gcc");
    assert_eq!(verdict(&put_tool(&folder, "gcc", &format!("exec {} -DEXTRA=7 \"$@\"", gcc.display()))), "WA");
    folder.write(".config/gridstress/languages.toml", "[languages.c]\ndialects = ['-DEXTRA=7']");
    assert_eq!(verdict(&path), "WA");
}

#[test]
fn a_damaged_or_absent_cache_changes_no_verdict() {
    if have(&["gcc"]) {
        let (folder, path) = (with_one_test(), std::env::var("PATH").unwrap());
        folder.write("a.c", "#include <stdio.h>\nint main() { puts(\"4\"); }");
        judge_with(&folder, &path, "a.c").exits(0);
        let entry = folder.join("cache/gridstress/builds").read_dir().unwrap().next().unwrap().unwrap();
        std::fs::remove_file(entry.path().join("Main")).unwrap();
        judge_with(&folder, &path, "a.c").exits(0);
        let whole = std::fs::read(entry.path().join("Main")).unwrap();
        for damaged in [whole[..5000].to_vec(), [&whole[..1000], &vec![0; whole.len() - 1000]].concat()] {
            std::fs::write(entry.path().join("Main"), damaged).unwrap();
            judge_with(&folder, &path, "a.c").exits(0);
        }
        std::fs::remove_dir_all(folder.join("cache")).unwrap();
        judge_with(folder.write("cache", "a file"), &path, "a.c").exits(0);
    }
}

#[test]
fn a_missing_compiler_skips_its_file_and_the_others_finish() {
    let folder = with_one_test();
    let report =
        judge_with(folder.write("a.go", "package main"), "/nowhere", "a.go --cmd '/bin/echo 4'").exits(2).json();
    mentions(&expect(report["results"][0].clone(), "SKIPPED")["message"], "apt install golang-go");
    expect(report["results"][1].clone(), "AC");
}

#[test]
fn a_broken_toolchain_is_never_the_programs_fault() {
    let folder = with_one_test();
    put_tool(&folder, "g++", "echo 'cannot execute cc1plus' >&2; exit 1");
    let path = put_tool(&folder, "python3", "exit 127");
    let report = judge_with(folder.write("a.cpp", "int main() {}").write("a.py", "print(4)"), &path, "a.cpp a.py")
        .exits(2)
        .json();
    mentions(&expect(report["results"][0].clone(), "SKIPPED")["message"], "cc1plus");
    expect(report["results"][1].clone(), "SKIPPED");
}

#[test]
fn sanitizers_find_what_passes_by_luck() {
    if have(&["gcc"]) {
        let folder = with_one_test();
        let source = "#include <stdio.h>\n#include <stdlib.h>\nint main() { volatile int *volatile a = malloc(8); a[AT] = 4; printf(\"%d\", a[AT]); }";
        expect(judge_in(&folder, "a.c", &source.replace("AT", "2"), ""), "AC");
        mentions(
            &expect(judge_in(&folder, "a.c", &source.replace("AT", "2"), "--sanitize"), "RE"),
            "heap-buffer-overflow",
        );
        expect(judge_in(&folder, "a.c", &source.replace("AT", "1"), "--sanitize"), "AC");
        let overflow = "#include <stdio.h>\nint main() { volatile int a = 2147483647; a = a + 1; puts(\"4\"); }";
        mentions(&expect(judge_in(&folder, "a.c", overflow, "--sanitize"), "RE"), "signed integer overflow");
    }
}

#[test]
fn a_cache_that_is_deleted_during_a_run_gives_no_verdict() {
    if have(&["python3"]) {
        let folder = with_one_test();
        let source = format!("import shutil\nshutil.rmtree({:?})\nprint(4)", folder.join("cache"));
        folder.write("a.py", source).write("tests/2.in", "3 3 4\n0 2 0\n1 1 1\n1 1 0\n").write("tests/2.ans", "4\n");
        let outcome = judge_with(&folder, &std::env::var("PATH").unwrap(), "a.py --unconfined --jobs 1");
        assert!(!outcome.exits(2).says("removed or changed during the run").stdout.contains("\"RE\""));
    }
}

#[test]
#[ignore = "tries each C++ standard in turn"]
fn cpp23_builds() {
    if have(&["g++"]) {
        let source = "#include <cstdio>\n#include <string>\nint main() { printf(\"%d\", 3 + std::string(\"x\").contains('x')); }";
        mentions(&expect(judge("a.cpp", source, ""), "AC")["notes"], "-std=gnu++23");
    }
}

#[test]
fn old_style_c_builds_where_it_is_an_error_by_default() {
    if have(&["gcc"]) {
        let folder = with_one_test();
        // What GCC 14 does unasked.
        let strict = "-Werror=implicit-int -Werror=implicit-function-declaration";
        let path = put_tool(&folder, "gcc", &format!("exec {} {strict} \"$@\"", real_tool("gcc").display()));
        folder.write("a.c", "n; main() { for (int i = 0; i < 4; i++) n++; printf(\"%d\", n); }");
        mentions(&expect(first_result(&judge_with(&folder, &path, "a.c")), "AC")["notes"], "a judge may be stricter");
    }
}

#[test]
#[ignore = "compiles the whole standard library"]
fn a_library_without_bits_stdcpp_gets_ours() {
    if !have(&["g++"]) {
        return;
    }
    let folder = with_one_test();
    // The compiler's own search path, with a copy of the one folder that has the header, less that header.
    let listing = Command::new("g++").args(["-xc++", "-fsyntax-only", "-v", "/dev/null"]).output().unwrap().stderr;
    let mut flags = "-nostdinc".to_owned();
    for line in String::from_utf8(listing).unwrap().lines().filter(|line| line.starts_with(" /")) {
        let mut headers = PathBuf::from(line.trim());
        if headers.join("bits/stdc++.h").is_file() {
            assert!(Command::new("cp").arg("-R").args([&headers, &folder.join("copy")]).status().unwrap().success());
            headers = folder.join("copy");
            std::fs::remove_file(headers.join("bits/stdc++.h")).unwrap();
        }
        flags.extend(headers.is_dir().then(|| format!(" -isystem {}", headers.display())));
    }
    let path = put_tool(&folder, "g++", &format!("exec {} {flags} \"$@\"", real_tool("g++").display()));
    folder.write("a.cpp", "#include <bits/stdc++.h>\nint main() { std::cout << std::set<int>{4}.size() * 4; }");
    expect(first_result(&judge_with(&folder, &path, "a.cpp --unconfined")), "AC");
}

#[test]
#[ignore = "compiles and starts Java twice"]
fn java_runs_behind_shims_that_need_the_users_home() {
    if have(&["javac", "java"]) {
        let folder = with_one_test();
        let [_, path] = ["java", "javac"].map(|name| {
            folder.write(&format!("home/{name}"), real_tool(name).to_str().unwrap());
            put_tool(&folder, name, &format!("exec \"$(cat \"$HOME/{name}\")\" \"$@\""))
        });
        for flags in ["", "--unconfined"] {
            let mut command = folder
                .write("Main.java", right("Main.java"))
                .command(&format!("judge castle Main.java --tests tests {flags}"));
            Outcome::from(command.env("PATH", &path).env("HOME", folder.join("home")).output().unwrap()).exits(0);
        }
    }
}

#[test]
fn stress_names_the_line_of_a_fault_that_the_answers_do_not_show() {
    if have(&["g++", "python3"]) {
        let folder = with_sum();
        let source = "#include <cstdio>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); int *volatile two = new int[2]();\n\
            volatile int past = two[AT];\nprintf(\"%d\", a + b); }";
        let stress = |source: String| {
            first_result(
                &folder
                    .write("mine.cpp", source)
                    .run("stress --generator gen.py --reference ref.py mine.cpp --cases 20 --shrink-budget 0 --json"),
            )
        };
        mentions(
            &expect(stress(source.replace("AT", "2")), "RE")["failures"],
            "mine.cpp, line 3: heap-buffer-overflow",
        );
        assert!(expect(stress(source.replace("AT", "1")), "AC").get("notes").is_none());
        let overflowing = source.replace("AT", "1").replace("a + b", "b * 1000000000");
        mentions(&expect(stress(overflowing), "WA")["failures"][0]["notes"], "line 4: signed integer overflow");
    }
}
