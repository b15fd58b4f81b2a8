//! Writes to standard output and standard error. Colour is used only where it is wanted, and a closed pipe causes no
//! panic.

use std::io::{self, Write};

use anstyle::AnsiColor;
use serde_json::{Value, json};

use super::Exit;
use crate::commands::Finished;
use crate::model::{Error, Result, SCHEMA};
use crate::report::terminal;
use crate::support::text::{printable, printable_lines};

#[derive(Clone, Copy)]
pub struct Console {
    pub json: bool,
}

impl Console {
    /// Prints a command's outcome. With `--json` that is `document` with a `schema` field added, and otherwise it is
    /// `text`.
    pub fn print(self, document: Value, text: impl FnOnce() -> String) -> Result<()> {
        if !self.json {
            return forgive_closed_pipe(anstream::stdout().lock().write_all(text().as_bytes()));
        }
        let mut whole = serde_json::Map::from_iter([("schema".to_owned(), SCHEMA.into())]);
        if let Value::Object(fields) = document {
            whole.extend(fields);
        }
        self.print_bytes(format!("{:#}\n", Value::Object(whole)).as_bytes())
    }

    pub fn print_bytes(self, bytes: &[u8]) -> Result<()> {
        let mut stdout = io::stdout().lock();
        forgive_closed_pipe(stdout.write_all(bytes).and_then(|()| stdout.flush()))
    }

    /// Prints a run's report and its errors.
    pub fn conclude(self, Finished { report, folder, is_saved, errors }: Finished) -> Result<Exit> {
        self.print(json!(report), || {
            let mut text = terminal::render(&report, folder.as_deref());
            if is_saved && let Some(folder) = &folder {
                text += &format!("report  {}\n", printable(&folder.to_string_lossy()));
            }
            text
        })?;
        errors.iter().filter(|error| !matches!(error, Error::Interrupted)).for_each(complain);
        Ok(errors.first().map_or_else(|| Exit::of_results(&report), Exit::of_error))
    }

    /// Prints a warning to standard error, so that it is also seen when standard output holds JSON.
    pub fn warn(self, warning: &str) {
        let style = AnsiColor::Red.on_default().bold();
        let _ = writeln!(anstream::stderr(), "{style}WARNING:{style:#} {}", printable(warning));
    }

    /// Prints text for the user to standard error, since standard output may go to a file.
    pub fn remark(self, text: &str) {
        let _ = writeln!(anstream::stderr(), "{}", printable_lines(text).join("\n"));
    }

    /// Prints the error that ended a command, and returns the exit code for it.
    pub fn fail(self, error: &Error) -> Exit {
        complain(error);
        if self.json {
            // A failure to print is ignored, since standard output may be what failed in the first place.
            let _ = self.print(json!({ "error": error.to_string() }), String::new);
        }
        Exit::of_error(error)
    }
}

/// Ignores a broken pipe, so that a reader which stops early, such as `head`, does not change the exit code.
fn forgive_closed_pipe(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(io::Error::new(error.kind(), format!("cannot write to standard output: {error}")).into())
        }
        _ => Ok(()),
    }
}

fn complain(error: &Error) {
    let style = AnsiColor::Red.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{style}error:{style:#} {}", printable_lines(&error.to_string()).join("\n"));
}
