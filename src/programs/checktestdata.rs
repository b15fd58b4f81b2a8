//! Runs a Checktestdata script as a validator. `pyctd` converts it to Python, which then runs like any other validator.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use tempfile::TempPath;

use super::quoting::quoted_stderr;
use crate::model::{Culprit, Ending, Error, Limits, Mode, Result, Run};
use crate::runner::{Executable, Job, Program, RunConfig};
use crate::support::files;

const TOOL: &str = "pyctd";
const LIMITS: Limits = Limits { time: Duration::from_secs(30), memory_bytes: 1 << 30 };

pub fn is_checktestdata(path: &Path) -> bool {
    files::has_extension(path, "ctd")
}

/// Converts a script to a temporary Python file. `title` names the script in messages.
pub fn to_python(script: &Path, title: &str) -> Result<TempPath> {
    let tool = Executable::command(TOOL)
        .map_err(|_| usage!("{title} needs `{TOOL}`; get it with `pipx install checktestdata`"))?;
    let python = tempfile::Builder::new().suffix(".py").tempfile()?.into_temp_path();
    let [to, from] = [&python, &*std::path::absolute(script)?].map(|path| path.display().to_string());
    let job = Job { arguments: &["--convert".to_owned(), to, from], ..Job::default() };
    let run = Program::new(Arc::new(tool), RunConfig::new(LIMITS, 1 << 20, true)).run(&job, Mode::Cold)?;
    if run.ending == Ending::Finished {
        return Ok(python);
    }
    let message = format!("{title} is not a script that {TOOL} can read:{}", quoted_stderr(&run));
    Err(Error::broken(Culprit::Source, message))
}

/// Finds why a script refused an input: the line two above the caret that marks the place. Python's tracebacks have
/// carets too, and are ignored.
pub fn reason(run: &Run) -> Option<String> {
    let printed = run.output.excerpt();
    let mut lines = run.stderr.lines().chain(printed.lines()).tuple_windows();
    let (why, ..) = lines.find(|(_, _, caret)| caret.trim().trim_end_matches('~') == "^")?;
    (!run.stderr.contains("Traceback")).then(|| why.trim().to_owned())
}
