//! Reads what one student handed in, which is a file, a folder or a zip, and finds the source files in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::download::Participant;
use super::workspace::Workspace;
use crate::load;
use crate::model::{Error, Result};
use crate::problem::is_named_like_a_source;
use crate::report::Saved;
use crate::runner::{Language, Table};
use crate::support::files::{self, Staging};
use crate::testset::listing::Listing;

const MAX_UNPACKED_BYTES: u64 = 64 << 20;
const MAX_ZIPS: usize = 10;
const TEACHERS_FILES: [&str; 10] = ["ans", "csv", "h", "hpp", "in", "json", "out", "spec", "toml", "yaml"];
const DOCUMENTS: [&str; 8] = ["7z", "doc", "docx", "ipynb", "odt", "pages", "rar", "rtf"];
const NON_STUDENT_NAMES: [&str; 8] =
    ["readme", "notes", "statement", "tests", "reports", "thumbs", "desktop", "__macosx"];

#[derive(Default)]
pub struct HandIn {
    pub path: PathBuf,
    pub participant: Option<Participant>,
    /// The name under which the participant's site takes feedback.
    pub downloaded_as: Option<String>,
    /// The folder on disk that holds its files, which is temporary for a zip. A single file has none.
    pub folder: Option<PathBuf>,
    pub archive: Option<Arc<Archive>>,
    /// The source files with their languages. Only a file that the user named directly can have an unknown language.
    pub programs: Vec<(PathBuf, Option<&'static Language>)>,
    pub others: Vec<PathBuf>,
    /// The reason why its zip or one of its files is not read, if there is one.
    pub fault: Option<String>,
}

/// Files that lie in a temporary folder, and are shown under the path that they came from.
pub struct Archive {
    pub path: PathBuf,
    unpacked: PathBuf,
    _workspace: Arc<Staging>,
}

impl HandIn {
    /// Reads a file, folder or zip. Each zip in a folder yields a hand-in of its own. The `chosen`
    /// language applies only to files with one of its extensions.
    pub fn read(path: &Path, chosen: Option<&'static Language>, workspace: &Workspace) -> Result<Vec<Self>> {
        let is_folder = path.is_dir() && !path.is_symlink();
        let found = if is_folder { files::entries_under(path)? } else { vec![path.to_owned()] };
        // A link may lead to a classmate's work, to the reference, or to any file of the teacher's.
        let home = if is_folder { path.canonicalize().ok() } else { None };
        let stays_inside = |file: &PathBuf| {
            let target = || file.canonicalize().ok().zip(home.as_ref());
            if file.is_symlink() { target().is_some_and(|(real, home)| real.starts_with(home)) } else { file.is_file() }
        };
        let (found, outside): (Vec<PathBuf>, Vec<PathBuf>) = found.into_iter().partition(stays_inside);
        let fault =
            outside.first().map(|file| format!("{} is no file of its own, but a link or a pipe", files::name_of(file)));
        let mut hand_in =
            Self { folder: is_folder.then(|| path.to_owned()), fault, ..Self::of_files(path, found, chosen)? };
        let is_zip = |file: &mut PathBuf| files::has_extension(file, "zip") && file.is_file();
        let zips: Vec<PathBuf> = hand_in.others.extract_if(.., is_zip).collect();
        if zips.len() > MAX_ZIPS {
            return Ok(vec![Self { fault: Some(format!("it holds more than {MAX_ZIPS} zips")), ..hand_in }]);
        }
        let unpack = |zip: PathBuf| {
            let (unpacked, _workspace) = workspace.new_folder()?;
            match load::unpack_into(&zip, &unpacked, MAX_UNPACKED_BYTES) {
                Ok(()) => {
                    let within = Self::of_files(path, files::entries_under(&unpacked)?, chosen)?;
                    let (folder, archive) = (Some(unpacked.clone()), Archive { path: zip, unpacked, _workspace });
                    Ok(Self { folder, archive: Some(Arc::new(archive)), ..within })
                }
                Err(Error::Interrupted) => Err(Error::Interrupted),
                Err(error) => Ok(Self { path: path.to_owned(), fault: Some(error.to_string()), ..Self::default() }),
            }
        };
        let is_all_zips = !zips.is_empty() && hand_in.others.is_empty() && hand_in.programs.is_empty();
        zips.into_iter().map(unpack).chain((!is_all_zips).then_some(Ok(hand_in))).collect()
    }

    /// Reads a student's files from a temporary `folder`, and shows them as if they lay at `path`.
    pub fn read_as(
        path: &Path,
        (folder, kept): (PathBuf, Arc<Staging>),
        chosen: Option<&'static Language>,
        workspace: &Workspace,
    ) -> Result<Vec<Self>> {
        let moved = |hand_in: Self| {
            let (shown, unpacked) = match &hand_in.archive {
                Some(zip) => (path.join(zip.path.strip_prefix(&folder).unwrap_or(&zip.path)), zip.unpacked.clone()),
                None => (path.to_owned(), folder.clone()),
            };
            let archive = Archive { path: shown, unpacked, _workspace: Arc::clone(&kept) };
            let fault = hand_in.fault.map(|it| it.replace(&*folder.to_string_lossy(), &path.to_string_lossy()));
            Self { path: path.to_owned(), archive: Some(Arc::new(archive)), fault, ..hand_in }
        };
        Ok(Self::read(&folder, chosen, workspace)?.into_iter().map(moved).collect())
    }

    pub fn of_file(path: &Path, language: Option<&'static Language>) -> Self {
        Self { path: path.to_owned(), programs: vec![(path.to_owned(), language)], ..Self::default() }
    }

    fn of_files(path: &Path, found: Vec<PathBuf>, chosen: Option<&'static Language>) -> Result<Self> {
        let table = Table::get()?;
        let is_in_repro =
            |file: &Path| file.ancestors().skip(1).take(2).any(|folder| folder.join("repro.json").is_file());
        let mut sorted = Self { path: path.to_owned(), ..Self::default() };
        for file in found.into_iter().filter(|file| !is_in_repro(file)) {
            match chosen.filter(|language| language.has_extension_of(&file)).or_else(|| table.of_file(&file)) {
                Some(language) => sorted.programs.push((file, Some(language))),
                None => sorted.others.push(file),
            }
        }
        sorted.others.sort_by_key(|file| !is_meant_as_work(file));
        Ok(sorted)
    }

    /// Returns the path that identifies the student, so that `anna.cpp`, `anna.zip` and `anna/` belong together.
    pub fn owner(&self) -> PathBuf {
        match &self.participant {
            Some(Participant { name, id, .. }) => self.path.with_file_name(format!("{name}_{id}")),
            None if self.path.is_dir() => self.path.clone(),
            None => self.path.with_extension(""),
        }
    }

    /// Whether it looks like the teacher's material, such as a folder of tests, or like one of our reports.
    pub fn is_not_a_submission(&self) -> bool {
        let name = files::name_of(&self.owner()).to_lowercase();
        let is_tests =
            || Listing::under(&self.path).is_ok_and(|found| found.tests.iter().any(|test| test.answer.is_some()));
        let is_teachers = || match self.path.is_dir() {
            true => Saved::is_in(&self.path) || is_tests() && !self.others.iter().any(|file| is_meant_as_work(file)),
            false => files::has_any_extension(&self.path, &TEACHERS_FILES),
        };
        self.programs.is_empty() && self.participant.is_none() && (NON_STUDENT_NAMES.contains(&&*name) || is_teachers())
    }

    /// Returns the name of one of its files for messages. A file from a zip is shown under the zip's path.
    pub fn shown(&self, file: &Path) -> String {
        let in_zip = |zip: &Arc<Archive>| Some(zip.path.join(file.strip_prefix(&zip.unpacked).ok()?));
        self.archive.as_ref().and_then(in_zip).as_deref().unwrap_or(file).to_string_lossy().into_owned()
    }

    /// Explains why it has no program, or returns `None` if it has one.
    pub fn why_no_program(&self) -> Option<String> {
        let why_no_program = || match &self.others[..] {
            [] => "it is empty".to_owned(),
            [only] if only.is_dir() => "it is a link to a folder".to_owned(),
            [only] => format!("{} is in no known language", files::name_of(only)),
            [first, ..] => format!("its files, such as {}, are in no known language", files::name_of(first)),
        };
        self.programs.is_empty().then(|| self.fault.clone().unwrap_or_else(why_no_program))
    }
}

/// Whether a file that cannot run may still be a student's program, as `solution.py.txt` and `solution.docx` are.
fn is_meant_as_work(file: &Path) -> bool {
    files::has_any_extension(file, &DOCUMENTS) || is_named_like_a_source(&file.with_extension(""))
}
