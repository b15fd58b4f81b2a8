//! Renders the `note.txt` in a repro's folder. It names no folder and no time, so it stays true when the folder is
//! moved.

use super::failure;
use crate::model::{Origin, Repro, RunSettings};
use crate::support::text::{printable, shell_command};

pub fn render(repro: &Repro, problem: &str, input: &[u8]) -> String {
    let Repro { solution, origin, failure, .. } = repro;
    let mut lines =
        vec![printable(&format!("{} on {problem}: {solution} {}", failure.verdict, failure.cause)), String::new()];
    lines.extend(failure::describe(failure, Some(&String::from_utf8_lossy(input))));
    lines.push(String::new());
    if let Some(id) = &failure.case_id {
        let mut words = vec!["gridstress".to_owned(), "replay".to_owned(), id.clone()];
        words.extend(naming(solution, origin));
        lines.push(format!("Case id: {}", printable(id)));
        lines.push("Replay original.in, from where the run started:".to_owned());
        lines.push(format!("    {}", shell_command(words.iter().map(String::as_str))));
    }
    lines.push("Replay repro.in, from this folder:".to_owned());
    lines.push(format!("    {}\n", failure::replay_command(Some("."), solution, origin)));
    anstream::adapter::strip_str(&lines.join("\n")).to_string()
}

/// Returns the command-line arguments that run a solution again in the same way.
fn naming(solution: &str, origin: &Origin) -> Vec<String> {
    let words = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect::<Vec<String>>();
    match origin {
        Origin::Solver => words(&["--solver", solution]),
        Origin::Source { language, settings, .. } => [words(&[solution, "--lang", language]), flags(settings)].concat(),
        Origin::Command { settings } => [words(&["--cmd", solution]), flags(settings)].concat(),
    }
}

fn flags(settings: &RunSettings) -> Vec<String> {
    let time = settings.time_limit_seconds.map(|seconds| format!("--time-limit={}ms", (seconds * 1e3).round()));
    let memory = settings.memory_limit_bytes.map(|bytes| format!("--memory-limit={bytes}B"));
    let sanitize = settings.sanitize.then(|| "--sanitize".to_owned());
    let files = settings.input_files.iter().map(|name| format!("--input-file={name}"));
    let output = settings.output_file.iter().map(|name| format!("--output-file={name}"));
    let folders = settings.include.iter().map(|folder| format!("--include={}", folder.display()));
    time.into_iter().chain(memory).chain(sanitize).chain(files).chain(output).chain(folders).collect()
}
