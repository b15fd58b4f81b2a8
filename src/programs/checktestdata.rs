//! Runs a Checktestdata script as a validator. `pyctd` converts it to Python, which then runs like any other validator.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use itertools::Itertools;

use crate::model::{Culprit, Error, Result, Run};
use crate::runner::{self, BuildOptions, Executable, Language, Refusal, Table};
use crate::support::files;

const TOOL: &str = "pyctd";
const CONVERTED: &str = "validator.py";

pub fn is_checktestdata(path: &Path) -> bool {
    files::has_extension(path, "ctd")
}

/// Converts a script to Python, and gives the path of that file with the build that holds it. `title` names the script
/// in messages.
pub fn to_python(script: &Path, title: &str, unconfined: bool) -> Result<(Executable, PathBuf)> {
    static CONVERTER: OnceLock<Language> = OnceLock::new();
    // As the build command of a language, the conversion is confined, limited and cached like any compiler's run.
    let mut language = Table::get()?.named("python")?.clone();
    (language.name, language.kind, language.empty_program) = ("checktestdata".into(), <_>::default(), None);
    language.build = [TOOL, "--convert", &format!("{{build}}/{CONVERTED}"), "{source}"].map(String::from).to_vec();
    if runner::missing_tool(&language) == Some(TOOL) {
        bail!("{title} needs `{TOOL}`; get it with `pipx install checktestdata`");
    }
    match runner::build(script, CONVERTER.get_or_init(|| language), &BuildOptions { unconfined, ..<_>::default() })? {
        Ok(build) => {
            let python = build.built().map(|built| built.folder().join(CONVERTED)).unwrap_or_default();
            Ok((build, python))
        }
        Err(Refusal::Unavailable(cause)) => Err(usage!("{title} cannot run: {cause}")),
        Err(Refusal::Rejected(words)) => {
            Err(Error::broken(Culprit::Source, format!("{title} is not a script that {TOOL} can read:\n{words}")))
        }
    }
}

/// Finds why a script refused an input: the line two above the caret that marks the place. Python's tracebacks have
/// carets too, and are ignored.
pub fn reason(run: &Run) -> Option<String> {
    let printed = run.output.excerpt();
    let mut lines = run.stderr.lines().chain(printed.lines()).tuple_windows();
    let (why, ..) = lines.find(|(_, _, caret)| caret.trim().trim_end_matches('~') == "^")?;
    (!run.stderr.contains("Traceback")).then(|| why.trim().to_owned())
}
