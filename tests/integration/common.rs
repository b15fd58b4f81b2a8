//! Runs the real binary in a folder of its own.
#![cfg_attr(not(unix), allow(dead_code, reason = "some of it serves only the tests for Unix"))]

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_gridstress");

/// Shrinking also stops by the clock, which a larger budget extends. So a busy machine gets the same repro.
pub const UNHURRIED: &str = "--shrink-budget 4000";

/// A path in the repository.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path among the fixtures.
pub fn data(path: &str) -> PathBuf {
    project("tests/integration/data").join(path)
}

/// A C program whose `main` has this body, and can call `next()` for a number of the input. A generator, validator or
/// reference is started anew dozens of times in one command, which costs far less in C than in Python.
pub fn in_c(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\
         long long next(void) {{ long long x; if (scanf(\"%lld\", &x) != 1) exit(1); return x; }}\n\
         int main(int count, char **words) {{\n{body}\n}}\n"
    )
}

/// The body that prints the sum of a list which follows its length.
pub const SUM_IN_C: &str =
    r#"long long sum = 0; for (int n = next(); n > 0; n--) sum += next(); printf("%lld\n", sum);"#;

pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Holds a copy of the files under `source`.
    pub fn copy_of(source: &Path) -> Self {
        let folder = Self::new();
        for (path, bytes) in folder.tree(source.to_str().unwrap()) {
            folder.write(path.to_str().unwrap(), bytes);
        }
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.join(name).parent().unwrap()).unwrap();
        fs::write(self.join(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Every file under `name`, by its relative path.
    pub fn tree(&self, name: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let (root, mut files) = (self.join(name), BTreeMap::new());
        let mut waiting = vec![root.clone()];
        while let Some(path) = waiting.pop() {
            if path.is_dir() {
                waiting.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            } else {
                files.insert(path.strip_prefix(&root).unwrap().to_owned(), fs::read(&path).unwrap());
            }
        }
        files
    }

    /// The `report.json` in the folder `name`.
    pub fn report(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(&format!("{name}/report.json"))).unwrap()
    }

    pub fn edit_report(&self, name: &str, edit: impl FnOnce(&mut Value)) {
        let mut value = self.report(name);
        edit(&mut value);
        self.write(&format!("{name}/report.json"), value.to_string());
    }

    /// Starts `program` here. Builds are cached for all tests, and no user's config is read.
    fn process(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path()).stdin(Stdio::null());
        command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")).env("XDG_CONFIG_HOME", self.join(".config"));
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    /// `arguments` are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.process(BINARY);
        command.args(words(arguments));
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        self.command(arguments).output().unwrap().into()
    }

    pub fn spawn(&self, arguments: &str) -> Child {
        self.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// Runs `script` in bash, with `gridstress` on the PATH.
    pub fn shell(&self, script: &str) -> Command {
        let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), env::var("PATH").unwrap());
        let mut command = self.process("bash");
        command.args(["--noprofile", "--norc", "-eo", "pipefail", "-c", script]).env("PATH", path);
        command
    }

    pub fn run_shell(&self, script: &str) -> Outcome {
        self.shell(script).output().unwrap().into()
    }

    /// In a shell that has run `set_up`, such as a `ulimit`. It is `sh`, which counts `ulimit -f` in blocks of 512 bytes.
    pub fn run_after(&self, set_up: &str, arguments: &str) -> Outcome {
        let mut shell = self.process("sh");
        shell.args(["-c", &format!("{set_up} && exec \"$@\""), "sh", BINARY]).args(words(arguments));
        shell.output().unwrap().into()
    }

    pub fn run_with_input(&self, arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
        let mut command = self.command(arguments);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        wait(child)
    }
}

/// The arguments, with `--jobs 1` unless they name a number of jobs or `TEST_ON_ALL_CORES` is set. The other tests
/// fill the cores already, and each further job starts its own copy of every warm runner.
fn words(arguments: &str) -> Vec<String> {
    let mut words = shlex::split(arguments).unwrap();
    let takes_jobs =
        words.first().is_some_and(|name| ["audit", "fuzz", "gen", "judge", "stress"].contains(&name.as_str()));
    if takes_jobs && !words.iter().any(|word| word == "--jobs") && env::var_os("TEST_ON_ALL_CORES").is_none() {
        words.splice(1..1, ["--jobs", "1"].map(String::from));
    }
    words
}

impl From<std::process::Output> for Outcome {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let stderr = without_progress(&text(&output.stderr));
        Self { code: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr }
    }
}

/// Starts each line that a run prints only because it has taken long.
pub const PROGRESS: &str = "progress: ";

/// Whether those lines appear depends on the machine's load, so no comparison may see them.
pub fn without_progress(printed: &str) -> String {
    printed.split_inclusive('\n').filter(|line| !line.starts_with(PROGRESS)).collect()
}

#[test]
fn only_whole_lines_of_progress_are_dropped() {
    assert_eq!(without_progress("a\nprogress: 5%\nno progress: b\nprogress: 9%"), "a\nno progress: b\n");
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no `{text}` in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.stdout, self.stderr))
    }

    /// Each solution with its verdict, from a run with `--json`.
    #[track_caller]
    pub fn verdicts(&self) -> Vec<String> {
        let row = |result: &Value| format!("{} {}", result["solution"], result["verdict"]).replace('"', "");
        self.json()["results"].as_array().unwrap().iter().map(row).collect()
    }
}

/// Whether every program is on the PATH. A missing one is a visible skip, and a failure under `CI=true`.
pub fn have(programs: &[&str]) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    let missing = programs.iter().find(|program| !env::split_paths(&path).any(|folder| folder.join(program).is_file()));
    missing.inspect(|program| skip(&format!("{program} is not installed"))).is_none()
}

#[expect(clippy::explicit_write, reason = "the harness hides what a passing test prints through eprintln")]
pub fn skip(reason: &str) {
    assert!(env::var("CI").as_deref() != Ok("true"), "{reason}");
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    writeln!(std::io::stderr(), "SKIPPED {test}: {reason}").unwrap();
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub fn wait(child: Child) -> Outcome {
    child.wait_with_output().unwrap().into()
}

pub fn signal(name: &str, process: u32) {
    assert!(Command::new("sh").args(["-c", &format!("kill -s {name} {process}")]).status().unwrap().success());
}
