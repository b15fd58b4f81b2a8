//! Reads a judge's problem package as it was published, from a folder or a zip.

mod archive;
mod kattis;
mod links;
mod polygon;

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{Recipe, folder};
use crate::budgets::MIN_JURY_TIME_IN_A_PACKAGE;
use crate::model::{Error, InputError, Result};
use crate::problem::{Description, ProgramFile};
use crate::spec;
use crate::support::files::{self, name_of};
pub use archive::unpack_into;

const KATTIS_MARKERS: [&str; 3] = ["problem.yaml", "domjudge-problem.ini", "data/secret"];
const POLYGON_MARKER: &str = "problem.xml";
const MAX_BYTES: u64 = 8 << 30;

/// Whether `path` is a package. A folder with a package's marker file still counts as a plain problem folder if it has
/// parts of one and no package tests, or if it is complete as one and has no package's settings beside those tests.
pub fn is_at(path: &Path) -> bool {
    let is_folder = || {
        let Ok(found) = folder::describe(path, &Recipe::default()) else { return !has_tests(path) };
        match has_tests(path) {
            true => is_complete(&found) && !has_settings(path),
            false => !found.references.is_empty() || has_inputs(&found) || !found.validators.is_empty(),
        }
    };
    path.is_file() && files::has_extension(path, "zip") || has_marker(path) && !is_folder()
}

fn has_inputs(folder: &Description) -> bool {
    folder.generators.len() + folder.tests.len() > 0 || folder.spec.is_some()
}

fn is_complete(folder: &Description) -> bool {
    !folder.references.is_empty() && has_inputs(folder)
}

fn has_settings(folder: &Path) -> bool {
    [KATTIS_MARKERS[0], POLYGON_MARKER].iter().any(|marker| folder.join(marker).exists())
}

fn has_tests(folder: &Path) -> bool {
    ["data/sample", "data/secret", POLYGON_MARKER].iter().any(|marker| folder.join(marker).exists())
}

fn has_marker(folder: &Path) -> bool {
    KATTIS_MARKERS.iter().chain([&POLYGON_MARKER]).any(|marker| folder.join(marker).exists())
}

pub fn describe(path: &Path) -> Result<Description> {
    let unpacked = path.is_file().then(|| archive::unpack(path, MAX_BYTES)).transpose()?;
    let mut root =
        Root { real: unpacked.as_ref().map_or(path, |folder| folder.path()).to_owned(), shown: path.to_owned() };
    if !has_marker(&root.real) {
        // An archive may hold the package's folder.
        root.real = match &root.entries(&root.real)?.into_iter().filter(|entry| has_marker(entry)).collect_vec()[..] {
            [only] => only.clone(),
            [] => return Err(root.fault(&root.real, "holds no package: there is no problem.yaml or problem.xml in it")),
            all => return Err(root.fault(&root.real, format!("holds {} packages; unpack it, and name one", all.len()))),
        };
    }
    links::require_inside(&root)?;
    if let Some(found) = folder::describe(path, &Recipe::default()).ok().filter(is_complete) {
        let name = name_of(&found.references[0].path);
        let message = format!("is a package, but {name} and the inputs beside it make it a problem folder too");
        return Err(root.fault(&root.real, message + "; move one of the two"));
    }
    let mut description = match root.only(&[POLYGON_MARKER, KATTIS_MARKERS[0]])? {
        Some(file) if file.ends_with(POLYGON_MARKER) => polygon::describe(&root)?,
        _ => kattis::describe(&root)?,
    };
    let spec = root.entries(&root.real)?.into_iter().find(|path| name_of(path).eq_ignore_ascii_case(spec::FILE_NAME));
    description.spec = spec.map(|path| root.program(&path));
    description.own_statement = super::statement::find_in(&root.real).map(|path| root.program(&path));
    if description.validators.is_empty() && description.spec.is_none() {
        description.warnings.push(format!("warning: {} has no input validator that runs here", path.display()));
    }
    // The name includes the expected verdict, since several folders of submissions may hold files of the same name.
    for file in description.references.iter_mut().chain(&mut description.rejected) {
        file.solver_name =
            file.expectation.as_ref().map(|expectation| format!("{}/{}", expectation.name, name_of(&file.path)));
    }
    (description.is_published, description.conditions.is_exact) = (true, true);
    description.min_jury_time = description.min_jury_time.max(Some(MIN_JURY_TIME_IN_A_PACKAGE));
    description.test_folders.iter_mut().filter(|_| unpacked.is_some()).for_each(|folder| folder.path = None);
    description.temporary_folders.extend(unpacked);
    Ok(description)
}

/// Holds the folder with a package's files, and the path that messages show for it. The two differ for a zip.
struct Root {
    real: PathBuf,
    shown: PathBuf,
}

impl Root {
    fn shown(&self, path: &Path) -> String {
        let within = path.strip_prefix(&self.real).unwrap_or(path);
        PathBuf::from_iter(self.shown.iter().chain(within)).display().to_string()
    }

    fn fault(&self, path: &Path, message: impl Into<String>) -> Error {
        InputError::new(0, 0, message).in_file(&self.shown(path))
    }

    fn unsupported(&self, path: &Path, what: &str) -> Error {
        self.fault(path, super::treatment::refusal(what))
    }

    fn text(&self, path: &Path) -> Result<String> {
        files::decode(&files::read(path)?).map_err(|error| error.in_file(&self.shown(path)))
    }

    fn program(&self, path: &Path) -> ProgramFile {
        ProgramFile { shown: self.shown(path), ..ProgramFile::at(path) }
    }

    /// Lists a folder's entries by name, without the hidden ones. A missing folder counts as empty.
    fn entries(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        if folder.is_dir() { files::entries_in(folder) } else { Ok(Vec::new()) }
    }

    /// Returns whichever of several alternative paths exists, and fails if more than one does.
    fn only(&self, names: &[impl AsRef<Path>]) -> Result<Option<PathBuf>> {
        match names.iter().map(|name| self.real.join(name)).filter(|path| path.exists()).collect_vec()[..] {
            [ref a, ref b, ..] => Err(self.fault(a, format!("{} plays the same part; keep one", self.shown(b)))),
            ref found => Ok(found.first().cloned()),
        }
    }
}

fn left_out(name: &str, reason: &str) -> String {
    format!("warning: {name} is left out, since {reason}")
}

/// Puts first the reference in the fastest installed language, since it has to answer every edit of a failing input.
fn order_by_speed(references: &mut [ProgramFile]) {
    let table = crate::runner::Table::get().ok();
    references.sort_by_cached_key(|file| {
        let tagged = file.language.as_ref().and_then(|tag| table?.named(tag).ok());
        let language = tagged.or_else(|| table?.of_program(&file.path));
        let is_missing = language.is_none_or(|language| crate::runner::missing_tool(language).is_some());
        (is_missing, language.map(|language| language.allow(<_>::default()).time))
    });
}
