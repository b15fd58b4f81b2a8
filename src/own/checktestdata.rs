//! A Checktestdata script as a validator. The real tool turns it into Python, which is confined and kept warm like any other.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use tempfile::TempPath;

use super::program::{ProblemProgram, quoted_stderr};
use crate::model::{Ending, Error, Limits, Result, Run};
use crate::runner::{Executable, Job, Program, Terms};
use crate::support::files;

const TOOL: &str = "pyctd";
const TERMS: Terms = Terms {
    limits: Limits { time: Duration::from_secs(30), memory_bytes: 1 << 30 },
    output_bytes: 1 << 20,
    cold: true,
    success: 0,
};

pub fn is_script(path: &Path) -> bool {
    files::has_extension(path, "ctd")
}

pub fn to_python(script: &ProblemProgram) -> Result<TempPath> {
    let tool = Executable::command(TOOL).map_err(|_| {
        Error::Usage(format!("{} needs `{TOOL}`; get it with `pipx install checktestdata`", script.title()))
    })?;
    let python = tempfile::Builder::new().suffix(".py").tempfile()?.into_temp_path();
    let [to, from] = [&python, &*std::path::absolute(script.path())?].map(|path| path.display().to_string());
    let job = Job { arguments: &["--convert".to_owned(), to, from], ..Job::default() };
    let (run, _) = Program::new(Arc::new(tool), TERMS).run_cold(&job)?;
    match run.ending {
        Ending::Finished => Ok(python),
        _ => Err(script.broken(format!("is not a script that {TOOL} can read:{}", quoted_stderr(&run)))),
    }
}

/// A script says why it refuses first, and then shows where with a caret. So does Python, of its own errors.
pub fn reason(run: &Run) -> Option<String> {
    let printed = run.output.excerpt();
    let mut lines = run.stderr.lines().chain(printed.lines()).tuple_windows();
    let (why, ..) = lines.find(|(_, _, caret)| caret.trim().trim_end_matches('~') == "^")?;
    (!run.stderr.contains("Traceback")).then(|| why.trim().to_owned())
}
