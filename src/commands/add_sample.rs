//! Adds a saved failure's input and answer to the samples beside the program, in the layout that they have.

use std::path::{Path, PathBuf};

use crate::load::{Recipe, bears_name_of};
use crate::model::{Origin, Repro, Result};
use crate::report::{EXPECTED, Saved};
use crate::support::files;
use crate::testset::listing::{self, Added};

/// `report` is a report's or a repro's folder. By default it is the last with a failure.
pub fn run(report: Option<PathBuf>) -> Result<Vec<Added>> {
    let saved = Saved::open(&report.map_or_else(|| Saved::latest(None), Ok)?)?;
    if saved.repros.is_empty() {
        bail!("{} holds no failure", saved.folder.display());
    }
    saved.repros.iter().map(|repro| add(&saved.folder, repro)).collect()
}

fn add(folder: &Path, Repro { problem_origin, origin, failure, .. }: &Repro) -> Result<Added> {
    let input = files::file_within(folder, &failure.input)?;
    let recipe = problem_origin.as_ref().map(|origin| Recipe::named(&origin.location)).transpose()?.flatten();
    let (Some(Recipe { folder: None, tests, reference, spec, statement, .. }), Origin::Source { path: source, .. }) =
        (recipe, origin)
    else {
        bail!(
            "{} is not from a problem made of the files beside a program, so there are no samples to add it to; \
             `stress --corpus DIR` keeps failing inputs",
            input.display()
        );
    };
    if failure.unchecked {
        bail!("{} has no answer to make a sample with; `gridstress replay` runs it again", input.display());
    }
    let answer = files::file_within(folder, &Path::new(&failure.input).with_file_name(EXPECTED).to_string_lossy())?;
    // Where several problems share a folder, a test must bear its program's name, or the others would take it too.
    let is_shared = [reference, spec, statement].iter().flatten().any(|path| bears_name_of(path, source));
    listing::add(
        tests.last().map(PathBuf::as_path),
        (source, is_shared),
        [&files::read_large(&input)?, &files::read_large(&answer)?],
    )
}
