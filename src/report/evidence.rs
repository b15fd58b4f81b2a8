//! Saves the input on which one of the problem's own programs failed.

use std::io;
use std::path::Path;

use super::store::new_dated_folder;
use crate::model::{Error, Evidence};
use crate::support::files;

const INPUT: &str = "input.in";
const MAX_SHOWN_LINES: usize = 12;
const MAX_SHOWN_BYTES: usize = 400;

/// Saves the evidence in a new subfolder of `report_folder`, and returns the input's path relative to `report_folder`.
pub fn save(evidence: &Evidence, report_folder: &Path) -> io::Result<String> {
    let mut names = (1_u64..).map(|number| format!("broken-{number}"));
    let name = names.find(|name| !report_folder.join(name).exists()).expect("the numbers do not run out");
    let Evidence { input, expected, actual } = evidence;
    let staged = files::staging_folder(&report_folder.join(&name))?;
    for (file, bytes) in [(INPUT, Some(input)), ("expected.out", expected.as_ref()), ("actual.out", actual.as_ref())] {
        bytes.map_or(Ok(()), |bytes| fs_err::write(staged.path().join(file), bytes))?;
    }
    files::replace_folder(staged, &report_folder.join(&name))?;
    Ok(format!("{name}/{INPUT}"))
}

/// Says where an input is, and shows it if it is short.
pub fn describe(input: &[u8], saved: io::Result<String>) -> String {
    let place = match saved {
        Ok(place) => format!("The input is saved {place}"),
        Err(error) => format!("The input could not be saved ({error})"),
    };
    let text = String::from_utf8_lossy(&input[..input.len().min(MAX_SHOWN_BYTES)]);
    let is_short = (1..=MAX_SHOWN_BYTES).contains(&input.len()) && text.lines().count() <= MAX_SHOWN_LINES;
    if is_short { text.lines().fold(format!("{place}:"), |all, line| format!("{all}\n  {line}")) } else { place }
}

/// If an error carries an input, saves that in a new folder under `reports/`, and adds its path to the message.
pub fn with_saved_input(mut error: Error) -> Error {
    if let Error::Broken(breakdown) = &mut error
        && let Some(evidence) = breakdown.evidence.take()
    {
        let saved = new_dated_folder("error")
            .and_then(|folder| Ok(format!("as {}", folder.join(save(&evidence, &folder)?).display())));
        breakdown.message += &format!("\n{}", describe(&evidence.input, saved));
    }
    error
}
