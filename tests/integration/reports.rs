//! Each format, as read by a program that is not ours.

use serde_json::{Value, json};

use crate::common::{Folder, data, have, project};

const NAME: &str = "<img src=x onerror=alert(1)> `a|b` $(touch ran) '&amp;\x1b[1m 성.py";
const SHOWN_NAME: &str = r"<img src=x onerror=alert(1)> `a|b` $(touch ran) '&amp;\u{1b}[1m 성.py";
const SCRIPT: &str = "<script>document.title='ran'</script>";
const PROGRAM: &str = r#"
import sys
for stream in sys.stdout, sys.stderr:
    stream.buffer.write(b"<script>document.title='ran'</script>\n</pre>]]>\n```\n# [a](b)\x00\x08\x1b[2J\xef\xbf\xbe\xff.")
"#;

/// A report in `out` of a program whose name and output are markup in every format.
fn markup_report(command: &str) -> Folder {
    let folder = Folder::new();
    folder.write(&format!("class/{NAME}"), PROGRAM).write("class/<b>broken.py", "<script>(");
    folder.write("tests/<u>1.in", "3 3 4\n0 0 0\n0 0 0\n0 2 0\n").write("tests/<u>1.out", "4\n");
    folder.run(&format!("{command} --out out --junit deep/junit.xml")).exits(1);
    folder
}

const STRESS: &str = "stress castle class --seed 1 --shrink-budget 3";
const JUDGE: &str = "judge castle class --tests tests";

/// The tags and the text of the HTML that `command` prints.
fn parsed(folder: &Folder, command: &str) -> (Vec<String>, String) {
    folder.write(
        "parse.py",
        "import html.parser, json, sys
tags, text = set(), []
parser = html.parser.HTMLParser()
parser.handle_starttag = lambda tag, attributes: tags.update([tag], ('@' + name for name, _ in attributes))
parser.handle_data = text.append
parser.feed(sys.stdin.buffer.read().decode())
print(json.dumps([sorted(tags), ''.join(text)]))",
    );
    serde_json::from_value(folder.run_shell(&format!("{command} | python3 parse.py")).exits(0).json()).unwrap()
}

#[test]
#[ignore = "a browser is slow to start"]
fn a_browser_shows_a_script_in_the_output_as_text() {
    if !have(&["chromium", "python3"]) {
        return;
    }
    // Chromium does not start as root with its sandbox on.
    let browser = r#"timeout 100 chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync \
        --disable-background-networking --disable-component-update --user-data-dir="$PWD/profile" \
        $([ "$(id -u)" != 0 ] || echo --no-sandbox) --dump-dom "file://$PWD/out/report.html""#;
    assert_the_page_shows_markup_as_text(browser);
}

#[test]
fn an_html_parser_finds_no_markup_from_the_output_in_the_page() {
    if have(&["python3"]) {
        assert_the_page_shows_markup_as_text("cat out/report.html");
    }
}

/// `reader` prints the HTML of `out/report.html`.
fn assert_the_page_shows_markup_as_text(reader: &str) {
    for command in [STRESS, JUDGE] {
        let (tags, text) = parsed(&markup_report(command), reader);
        assert!(text.contains(SCRIPT) && text.contains(SHOWN_NAME) && text.contains("0 of 2 students passed ·"));
        assert!(tags.contains(&"svg".to_owned()));
        assert_eq!(text.contains("Solutions against tests") && text.contains("<u>1"), command == JUDGE);
        for unwanted in ["script", "img", "u", "link", "@src", "@onerror"] {
            assert!(!tags.contains(&unwanted.to_owned()), "{unwanted}");
        }
    }
}

#[test]
fn markdown_shows_names_and_output_as_text() {
    if have(&["cmark-gfm", "python3"]) {
        let render = "cmark-gfm --unsafe -e table -e autolink -e strikethrough out/summary.md";
        let (tags, text) = parsed(&markup_report(STRESS), render);
        let ours = "@class code h2 h3 p pre strong table tbody td th thead tr";
        assert_eq!(tags.join(" "), ours);
        assert!(text.contains(&format!("\nclass/{SHOWN_NAME}\n")), "the name fills its cell: {text}");
        assert!(text.contains(SCRIPT) && !text.contains(['\0', '\x08', '\x1b']));
    }
}

/// For each test case: its class, its name, and the tag, type and text of its outcome.
fn junit_cases(folder: &Folder, path: &str) -> Value {
    folder.write(
        "junit.py",
        "import json, sys, xml.etree.ElementTree as tree
cases = tree.parse(sys.argv[1]).iter('testcase')
outcome = lambda case: [x for e in case if e.tag != 'system-out' for x in (e.tag, e.get('type'), e.text)]
print(json.dumps([[case.get('classname'), case.get('name'), *outcome(case)] for case in cases]))",
    );
    folder.run_shell(&format!("python3 junit.py {path}")).exits(0).json()
}

#[test]
fn junit_is_well_formed_whatever_a_program_prints() {
    if !have(&["python3"]) {
        return;
    }
    let cases = junit_cases(&markup_report(STRESS), "deep/junit.xml");
    assert_eq!((&cases[0][2], &cases[0][3], &cases[1][3]), (&json!("failure"), &json!("CE"), &json!("WA")));
    assert_eq!(cases[1][1], format!("class/{SHOWN_NAME}"));
    assert!(cases[1][4].as_str().unwrap().contains(SCRIPT));
    let cases = junit_cases(&markup_report(JUDGE), "deep/junit.xml");
    assert_eq!((&cases[1][1], &cases[1][3]), (&json!("<u>1"), &json!("WA")));
}

#[test]
fn junit_replaces_only_xml() {
    if !have(&["python3"]) {
        return;
    }
    let folder = Folder::new();
    folder.run("fuzz --solver strict-deadline --junit junit.xml").exits(1);
    folder.run("fuzz --cases 5 --junit junit.xml").exits(0);
    assert_eq!(junit_cases(&folder, "junit.xml"), json!([["castle", "optimized"], ["corridor", "optimized"]]));
    folder.write("sol.py", "print(1)").run("fuzz --junit sol.py").exits(2).says("not overwritten");
    assert_eq!(folder.read("sol.py"), "print(1)");
    std::os::unix::fs::symlink("target.xml", folder.join("link.xml")).unwrap();
    folder.run("fuzz --cases 5 --junit link.xml").exits(0);
    assert!(folder.read("target.xml").starts_with("<?xml"));
}

#[test]
fn replay_commands_survive_a_shell() {
    if !have(&["python3"]) {
        return;
    }
    let folder = markup_report(STRESS);
    folder.run(r#"stress castle --cmd "echo '\$(touch ran)' \"it's\"" --seed 1 --shrink-budget 0 --out cmd"#).exits(1);
    for name in ["out", "cmd"] {
        let summary = folder.read(&format!("{name}/summary.md"));
        let command = summary.lines().find_map(|line| line.strip_prefix("replay  ")).unwrap();
        folder.run_shell(&format!("cd {name}; {command}")).exits(1).says("still fails 1 of 1");
        let results = folder.report(name)["results"].take();
        let input = results.as_array().unwrap().last().unwrap()["failures"][0]["input"].as_str().unwrap();
        let note = folder.read(&format!("{name}/{}", input.replace("repro.in", "note.txt")));
        let by_id = note.lines().find(|line| line.starts_with("    gridstress replay castle:")).unwrap();
        folder.run_shell(by_id).exits(1);
    }
    assert!(folder.tree(".").keys().all(|path| !path.ends_with("ran")));
}

#[test]
fn every_command_writes_what_the_schema_says() {
    if !have(&["check-jsonschema", "python3"]) {
        return;
    }
    let folder = markup_report(JUDGE);
    folder.write("fail.py", "print('Fail')");
    for (name, command) in [
        ("pass", "fuzz --cases 20 --time 1m --max-size 5"),
        ("fail", "fuzz castle --solver strict-deadline --exhaustive 3 --corpus corpus --keep-going"),
        ("stress", "stress castle class --seed 1 --shrink-budget 3 --corpus corpus --time-limit 9s"),
        ("slowest", "stress castle fail.py --seed 1 --cases 2 --keep-going --shrink-budget 0"),
        ("cmd", "stress castle --cmd false --shrink-budget 0"),
        ("shrink", "shrink castle tests/<u>1.in --solver strict-deadline"),
        ("replay", "replay fail"),
        ("audit", "audit castle --tests tests --cases 5"),
        ("merge", "merge stress"),
    ] {
        assert!(folder.run(&format!("{command} --out {name} --junit {name}/junit.xml")).code < 2, "{name}");
        for view in ["report.html", "summary.md", "junit.xml"] {
            assert!(folder.read(&format!("{name}/{view}")).contains("gridstress "), "{name}/{view}");
        }
    }
    assert!(folder.read("audit/report.html").contains("solutions survived the tests</h1>"));
    assert!(folder.read("audit/report.html").contains("<h2>Survivors</h2>"));
    folder.run("replay fail --junit replay.xml").exits(1);
    assert_eq!(junit_cases(&folder, "replay.xml")[0][3], "WA");
    let mut schema: Value =
        serde_json::from_str(&folder.read(project("docs/report.schema.json").to_str().unwrap())).unwrap();
    folder.write("report.schema", schema.to_string());
    schema = json!({ "$schema": schema["$schema"], "$defs": schema["$defs"], "$ref": "#/$defs/repro" });
    folder.write("repro.schema", schema.to_string());
    let stored = data("report-schema-1");
    let script = format!(
        "cp -r '{}'/* .
        check-jsonschema --schemafile report.schema */report.json
        check-jsonschema --schemafile repro.schema */*/*/repro.json
        sed 's/\"WA\"/\"WRONG\"/' fail/report.json > wrong.json
        ! check-jsonschema --schemafile report.schema wrong.json",
        stored.display()
    );
    folder.run_shell(&script).exits(0);
}
