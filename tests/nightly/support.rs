use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::common::{BINARY, Folder, Outcome};

/// Wrong in three ways, each on its own cases, and right on the first few.
pub const THREE_FAULTS: &str = r#"
import collections, sys
n, m, t, *cells = map(int, sys.stdin.read().split())
hours, queue, best = {0: 0}, collections.deque([0]), 10**9
while queue:
    at = queue.popleft()
    r, c = divmod(at, m)
    if cells[at] == 2 or at == n * m - 1:
        best = min(best, hours[at] + n - 1 - r + m - 1 - c)
    for y, x in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
        if 0 <= y < n and 0 <= x < m and cells[y * m + x] != 1 and y * m + x not in hours:
            hours[y * m + x] = hours[at] + 1
            queue.append(y * m + x)
assert (n, m) != (4, 5)
print("Fail" if best > t or (n, m) == (5, 3) else best - ((n, m) == (3, 5)))
"#;

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn report(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.read(&format!("{name}/report.json"))).unwrap()
}

pub fn edit_report(folder: &Folder, name: &str, edit: impl FnOnce(&mut Value)) {
    let mut value = report(folder, name);
    edit(&mut value);
    folder.write(&format!("{name}/report.json"), value.to_string());
}

/// Runs `script` in bash, with `gridstress` on the PATH.
pub fn shell(folder: &Folder, script: &str) -> Command {
    let mut command = Command::new("bash");
    command.args(["--noprofile", "--norc", "-eo", "pipefail", "-c", script]).current_dir(folder.path());
    for (name, value) in folder.command("").get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    command.env("PATH", path).stdin(Stdio::null());
    command
}

pub fn run_shell(folder: &Folder, script: &str) -> Outcome {
    shell(folder, script).output().unwrap().into()
}

pub fn spawn(folder: &Folder, arguments: &str) -> Child {
    folder.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn wait(child: Child) -> Outcome {
    child.wait_with_output().unwrap().into()
}

/// The two reports agree in all but their timings, and their repros agree to the byte.
#[track_caller]
pub fn assert_same_run(folder: &Folder, merged: &str, whole: &str) {
    let [merged_results, whole_results] = [merged, whole].map(|name| {
        let mut results = report(folder, name)["results"].take();
        for result in results.as_array_mut().unwrap() {
            result.as_object_mut().unwrap().retain(|key, _| !["seconds", "slowest", "notes"].contains(&key.as_str()));
        }
        results
    });
    assert_eq!(merged_results, whole_results);
    let [merged, whole] = [merged, whole].map(|name| {
        let repros = folder.tree(name).into_iter().filter(|(path, _)| path.components().count() > 2);
        repros.map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap())).collect::<Vec<_>>()
    });
    assert_eq!(merged, whole);
}
