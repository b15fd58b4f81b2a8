//! Causes of a failure that lie in how a program was run.

use super::job::{DataFiles, Job, RunConfig, can_supply};
use super::program::Program;
use crate::model::{Ending, Run};

const INPUT_ENDINGS: [&str; 5] = [".in", ".inp", ".txt", ".dat", "/input"];
const MAX_NAMES_TRIED: usize = 4;

pub fn limit_note(program: &Program, failed: &Run) -> Option<String> {
    let RunConfig { limits, output_bytes, .. } = program.config;
    let mebibytes = |bytes: u64| format!("{:.0} MiB", bytes as f64 / f64::from(1 << 20));
    let limit = match failed.ending {
        Ending::OutOfTime | Ending::Stalled => humantime::format_duration(limits.time).to_string(),
        Ending::OutOfMemory => mebibytes(limits.memory_bytes),
        Ending::TooMuchOutput => format!("{} on standard output", mebibytes(output_bytes)),
        _ => return None,
    };
    let margin =
        if failed.is_borderline() { " It ended not far past that, so another machine may pass it." } else { "" };
    let allowance = match program.executable.built() {
        None if failed.ending != Ending::TooMuchOutput => " A command gets a language's allowance only with --lang.",
        _ => "",
    };
    Some(format!("The limit is {limit}.{margin}{allowance}"))
}

/// Recognises habits that work on the author's own machine, but not on a judge.
pub fn habit_note(program: &Program, failed: &Run) -> Option<String> {
    let source = &program.executable.built()?.source;
    let text = String::from_utf8_lossy(&source.bytes);
    let is_silent =
        failed.ending == Ending::Finished && failed.output.excerpt().is_empty() && failed.dialogue.is_none();
    let has_exit_code = matches!(&failed.ending, Ending::Crashed(cause) if cause.starts_with("ends with"));
    let note = if is_silent && text.contains("/dev/stdout") {
        "Standard output is a file, so opening /dev/stdout again empties it."
    } else if has_exit_code && source.name.ends_with(".c") && text.contains("void main") {
        "`void main` leaves the exit code to chance, and judges want 0; use `int main`."
    } else if ["ModuleNotFoundError", "Cannot find module"].iter().any(|words| failed.stderr.contains(words)) {
        "It can import files beside it or below, but not another program under test. Among many programs, give each one of several files a folder of its own."
    } else {
        return None;
    };
    Some(note.to_owned())
}

/// Names the files that a program uses in place of its standard streams. A name in the source proves
/// nothing, as it may be in a comment: the file must change the run.
pub fn files_note(program: &Program, job: &Job<'_>, failed: &Run) -> Option<String> {
    let source = &program.executable.built()?.source;
    let is_silent = |run: &Run| run.output.excerpt().is_empty();
    let may_have_written = is_silent(failed) && matches!(failed.ending, Ending::Finished | Ending::Crashed(_));
    let made = if may_have_written { program.inspect(job, &program.data).ok()?.files } else { Vec::new() };
    // A file name that the program builds at run time may show in its error message, or be guessed from its output
    // file's name.
    let complained_of = failed.stderr.split([' ', '\n', '\'', '"']).map(str::to_owned);
    let stems = made.iter().filter_map(|(name, _)| Some(name.rsplit_once('.')?.0));
    let guessed = stems.flat_map(|stem| [".in", ".inp", ".INP"].map(|end| format!("{stem}{end}")));
    let mut names: Vec<String> = Vec::new();
    for name in source.quoted().into_iter().chain(complained_of).chain(guessed) {
        let lowered = name.to_lowercase();
        let is_data =
            name == "input" || INPUT_ENDINGS.iter().any(|end| lowered.len() > end.len() && lowered.ends_with(end));
        let is_known = program.data.inputs.contains(&name) || made.iter().any(|(other, _)| *other == name);
        if is_data && !is_known && !names.contains(&name) {
            names.push(name);
        }
    }
    let opened = names.iter().filter(|name| can_supply(name)).take(MAX_NAMES_TRIED).find_map(|name| {
        let inputs = [&program.data.inputs[..], std::slice::from_ref(name)].concat();
        let tried = program.inspect(job, &DataFiles { inputs, ..program.data.clone() }).ok()?;
        let differs = tried.run.ending != failed.ending
            || tried.run.ending == Ending::Finished && !tried.run.output.same_tokens(&failed.output)
            || may_have_written && tried.files != made;
        differs.then(|| (name, if is_silent(&tried.run) { tried.files } else { Vec::new() }))
    });
    let is_complained_of =
        |name: &&String| failed.stderr.lines().any(|line| line.contains(*name) && line.contains("rr"));
    if let Some(name) = names.iter().filter(|name| opened.is_none() && !can_supply(name)).find(is_complained_of) {
        return Some(format!(
            "It opens {name}, which it cannot reach here or on a judge; read standard input instead."
        ));
    }
    let (input, made) = opened.map_or((None, made), |(name, files)| (Some(name), files));
    let output = made.iter().find(|(_, bytes)| !bytes.is_empty()).map(|(name, _)| name);
    let uses = [("--input-file", input), ("--output-file", output)];
    let uses = Vec::from_iter(uses.into_iter().filter_map(|(flag, name)| Some([flag, name?.as_str()])));
    let names = Vec::from_iter(uses.iter().map(|&[_, name]| name)).join(" and ");
    let flags = shlex::try_join(uses.concat()).ok()?;
    (!uses.is_empty()).then(|| {
        format!("It opens {names}, but most judges use standard input and output. To test it as it is, add {flags}")
    })
}
