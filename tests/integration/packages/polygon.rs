//! A Polygon package, with its generated tests or without.

use super::{SUM, SUM_OF_BYTES};
use crate::common::{Folder, UNHURRIED, have};

pub const XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="sums">
  <names><name language="english" value="Sums"/></names>
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>2500</time-limit>
      <memory-limit>268435456</memory-limit>
      <test-count>3</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true"/>
        <test method="generated" cmd="gen 5 9" group="small"/>
        <test method="generated" cmd="gen 50 300"/>
      </tests>
    </testset>
  </judging>
  <files><executables><executable><source path="files/gen.py" type="python.3"/></executable></executables></files>
  <assets>
    <checker type="testlib"><source path="files/check.py" type="python.3"/></checker>
    <validators><validator><source path="files/valid.py" type="python.3"/></validator></validators>
    <solutions>
      <solution tag="wrong-answer"><source path="solutions/bytes.py" type="python.3"/></solution>
      <solution tag="main"><source path="solutions/sum.py" type="python.3"/></solution>
    </solutions>
  </assets>
</problem>"#;

const VALIDATOR: &str = r#"
import sys
count, numbers, end = sys.stdin.buffer.read().split(b"\n")
values = [int(word) for word in numbers.split(b" ")]
assert count == b"%d" % len(values) and not end
assert all(1 <= value <= (9 if sys.argv[1:] == ["--testset", "tests", "--group", "small"] else 999) for value in values)
"#;

pub fn package(xml: &str) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.xml", xml).write("p/tests/01", "2\r\n1 2\r\n").write("p/files/valid.py", VALIDATOR);
    folder.write("p/files/gen.py", "import sys\nprint(sys.argv[1])\nprint(*[sys.argv[2]] * int(sys.argv[1]))");
    folder.write("p/files/check.py", "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())");
    folder.write("p/solutions/sum.py", SUM).write("p/solutions/bytes.py", SUM_OF_BYTES);
    folder
}

#[test]
fn missing_tests_and_answers_are_made_by_its_own_programs() {
    if !have(&["python3"]) {
        return;
    }
    let folder = package(XML);
    assert_eq!(
        folder.run("audit p --mutants 0 --json").exits(0).verdicts(),
        ["main/sum.py AC", "wrong-answer/bytes.py WA"]
    );
    let command = "stress p p/solutions/bytes.py --family tests --shrink-budget 0 --json --out out";
    let result = &folder.run(command).exits(1).json()["results"][0];
    assert_eq!(result["limits"]["cpu_seconds"], 2.5);
    let original = folder.run(&format!("replay {}", result["failures"][0]["case_id"])).exits(0);
    assert_eq!(original.stdout, folder.read("out/p/bytes-1/original.in"));
    folder.run("gen p --format kattis --out k --quick").exits(0);
    folder.run("judge k p/solutions/bytes.py --time-limit 5s").exits(1).says("This is test secret/003-03");

    package(&XML.replace("gen 5 9", "gen 5 10")).run("audit p --mutants 0").exits(1).says("p/tests/02");
    let retagged = package(&XML.replace("wrong-answer", "time-limit-exceeded"));
    retagged.run("audit p --mutants 0").exits(1).says("gets WA on 03");
}

#[test]
#[ignore = "starts PyPy anew for each of hundreds of edits"]
fn a_generated_test_shrinks_under_the_packages_validator() {
    if have(&["python3"]) {
        let folder = package(XML);
        folder.run(&format!("stress p p/solutions/bytes.py {UNHURRIED} --out out")).exits(1);
        assert_eq!(folder.read("out/p/bytes-1/repro.in"), "1\n256\n");
    }
}

#[test]
fn a_solution_uses_the_files_that_the_package_names() {
    if have(&["python3"]) {
        let folder =
            package(&XML.replace(r#"input-file="" output-file="""#, r#"input-file="a.in" output-file="a.out""#));
        let program = format!("import sys\nsys.stdin, sys.stdout = open('a.in'), open('a.out', 'w')\n{SUM}");
        folder.write("p/solutions/sum.py", &program).write("mine.py", program);
        folder.write("p/tests/01.a", "3\r\n").run("judge p mine.py").exits(0);
        folder.write("streams.py", SUM).run("judge p streams.py --shrink-budget 0").exits(1).says("WA");
    }
}

#[test]
fn every_test_set_is_run_and_a_checker_that_asks_is_told_the_set() {
    if !have(&["python3"]) {
        return;
    }
    let extra = "<testset name='extra'><time-limit>2500</time-limit><memory-limit>268435456</memory-limit>\
                 <test-count>1</test-count><input-path-pattern>extra/%d</input-path-pattern>\
                 <answer-path-pattern>extra/%d.a</answer-path-pattern><tests><test/></tests></testset></judging>";
    let folder = package(&XML.replace("</judging>", extra));
    folder
        .write("p/extra/1", "1\n77\n")
        .write("sly.py", "input(); a = sum(map(int, input().split())); print(a + (a == 77))");
    folder.run("judge p sly.py --shrink-budget 0").exits(1).says("extra/01");
    let lenient = "import sys\n_, _, got, wanted, *flags = sys.argv\n\
                   sys.exit(abs(int(open(got).read()) - int(open(wanted).read())) > (flags == ['--testset', 'extra']))";
    folder.write("p/files/check.py", lenient).run("judge p sly.py").exits(0);
    let slower = package(&XML.replace("</judging>", &extra.replace("2500", "9000")));
    slower.run("list p").exits(2).says("points or limits of its own");
}

#[test]
fn a_faulty_package_is_refused_by_line() {
    for (old, new, message) in [
        ("<assets>", "<assets><interactor/>", "<interactor> has no <source>"),
        ("<test-count>3", "<test-count>4", "line 8, column 7: 3 tests are listed"),
        ("files/check.py", "files/gone.py", "line 20, column 29: p/files/gone.py is missing"),
        ("files/check.py", "../check.py", "leads out of the package"),
        ("gen 5 9", "other 5 9", "p/tests/02 is missing, and so is its generator `other`"),
        ("wrong-answer", "main", "line 24, column 7: this is a second main solution"),
        ("<time-limit>2500</time-limit>", "", "<testset> has no <time-limit>"),
        ("</problem>", "", "p/problem.xml: "),
    ] {
        package(&XML.replace(old, new)).run("list p").exits(2).says(message);
    }
}
