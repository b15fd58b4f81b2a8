//! What each command prints, to the letter. `INSTA_UPDATE=always cargo test snapshots` accepts a change.

use crate::common::{Folder, have, in_c};

/// Each is run twice, as text and as JSON, with `OUT` for a new folder.
fn assert_prints(folder: &Folder, commands: &[(&str, &str)]) {
    let mut settings = insta::Settings::clone_current();
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let place = folder.path().canonicalize().unwrap().display().to_string();
    for (pattern, replacement) in [
        (r#""(cpu_seconds|slowest_seconds|seconds|memory_bytes|least_time_limit)": [0-9.e-]+"#, r#""$1": _"#),
        (r#"(?s)"slowest": \{.*?\}\s*\}"#, r#""slowest": _"#),
        (r"slowest .*", "slowest _"),
        (r"reports/[0-9-]+gen[0-9-]*", "reports/DATE-gen"),
        (r"  [0-9]\.[0-9]{2}\b", "  _.__"),
        (r"WA [0-9]\.[0-9]\b", "WA _._"),
        (r"[0-9a-f]{64}", "HASH"),
        (r" +[0-9.]+ (µs|ms|s|MiB)\b", " _"),
        (r"(?m)^note: on this system.*\n", ""),
    ] {
        settings.add_filter(pattern, replacement);
    }
    for (name, command) in commands {
        let transcript = [("text", ""), ("json", " --json")].map(|(form, flag)| {
            let command = command.replace("OUT", &format!("{name}-{form}")) + flag;
            let outcome = folder.run(&command);
            format!("$ gridstress {command}\n{}{}exit {}\n", outcome.stdout, outcome.stderr, outcome.code)
        });
        settings.bind(|| insta::assert_snapshot!(*name, transcript.join("\n").replace(&place, "HERE")));
    }
}

#[test]
fn built_in_problems() {
    let folder = Folder::new();
    folder.write("a.in", "3 3 4\n0 0 0\n0 1 0\n0 2 0\n").write("bad.in", "3 3 4\n0 0 0\n0 7 0\n0 2 0\n");
    let shard =
        |number| format!("fuzz corridor --solver greedy-first --seed 7 --cases 200 --shard {number}/2 --out {number}");
    assert!([1, 2].map(|number| folder.run(&shard(number)).code).contains(&1));
    assert_prints(
        &folder,
        &[
            ("fuzz-passes", "fuzz corridor --seed 7 --cases 50 --out OUT"),
            ("fuzz-fails", "fuzz castle --solver shared-visited --seed 7 --out OUT"),
            ("replay", "replay fuzz-fails-text"),
            ("replay-id", "replay castle:maze.v1:max4:seed7:123"),
            ("merge", "merge 1 2 --out OUT"),
            ("solve", "solve castle a.in --explain"),
            ("validate", "validate castle a.in bad.in"),
            ("gen", "gen castle --format kattis --out OUT.zip"),
            ("gen-check", "gen corridor --check"),
            ("gen-cases", "gen corridor --cases 3 --seed 7 --out OUT"),
            ("unknown-problem", "fuzz castel"),
        ],
    );
}

#[test]
fn own_problems() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let folder = Folder::new();
    // It has no check of its input, whose mutants no test could reject.
    let reference = "#include <stdio.h>\nint n;\nint main(void) { scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }";
    folder.write("p/generator.c", in_c(r#"printf("%d\n", atoi(words[1]) % 4 + 200);"#));
    folder.write(
        "p/validator.c",
        in_c("long long n = next(); return n < 1 || n > 999 || getchar() != '\\n' || getchar() != EOF;"),
    );
    folder.write("p/correct.c", reference).write("p/sample.in", "1\n").write("p/sample.out", "2\n");
    folder.write("p/rejected_byte.py", "print(2 * int(input()) % 256)").write("weak/1.in", "5\n");
    let flags = "--generator p/generator.c --reference p/correct.c --validator p/validator.c";
    assert_prints(
        &folder,
        &[
            ("stress-flags", &format!("stress {flags} p/rejected_byte.py --seed 1 --out OUT")),
            ("judge-folder", "judge p p/rejected_byte.py --out OUT"),
            ("audit-folder", "audit p --out OUT --quick"),
            ("audit-weak", "audit p --tests weak --out OUT --quick"),
            ("shrink-passes", "shrink p weak/1.in p/rejected_byte.py --out OUT"),
            ("gen-folder", "gen p --out OUT --quick"),
            ("new", "new OUT"),
        ],
    );
}
