//! What one student handed in: a file, a folder or a zip, and the source files in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files::{self, Staging};
use crate::load;
use crate::model::{Error, Result};
use crate::runner::{Language, Table};

const MOST_UNPACKED_BYTES: u64 = 64 << 20;

pub struct HandIn {
    pub path: PathBuf,
    /// The real place of its files, unless it is one file.
    pub folder: Option<PathBuf>,
    pub archive: Option<Arc<Archive>>,
    /// The language is unknown only of a file that was named by itself.
    pub programs: Vec<(PathBuf, Option<&'static Language>)>,
    pub others: Vec<PathBuf>,
    /// Why its zip cannot be read.
    pub fault: Option<String>,
}

pub struct Archive {
    pub path: PathBuf,
    unpacked: Staging,
}

impl HandIn {
    /// In a folder of many languages, the `chosen` one takes only its own kinds of file.
    pub fn read(path: &Path, chosen: Option<&'static Language>) -> Result<Self> {
        let is_folder = path.is_dir() && !path.is_symlink();
        let mut hand_in = Self::of_file(path, None);
        hand_in.folder = is_folder.then(|| path.to_owned());
        hand_in.sort(if is_folder { files::entries_under(path)? } else { vec![path.to_owned()] }, chosen)?;
        let zip = hand_in.others.iter().find(|file| files::has_extension(file, "zip") && file.is_file());
        let Some(zip) = zip.filter(|_| hand_in.programs.is_empty()).cloned() else { return Ok(hand_in) };
        hand_in.others.retain(|other| *other != zip);
        match load::unpack(&zip, MOST_UNPACKED_BYTES) {
            Ok(unpacked) => {
                hand_in.sort(files::entries_under(unpacked.path())?, chosen)?;
                hand_in.folder = Some(unpacked.path().to_owned());
                hand_in.archive = Some(Arc::new(Archive { path: zip, unpacked }));
            }
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => hand_in.fault = Some(error.to_string()),
        }
        Ok(hand_in)
    }

    pub fn of_file(path: &Path, language: Option<&'static Language>) -> Self {
        let programs = vec![(path.to_owned(), language)];
        Self { path: path.to_owned(), folder: None, archive: None, programs, others: Vec::new(), fault: None }
    }

    fn sort(&mut self, found: Vec<PathBuf>, chosen: Option<&'static Language>) -> Result<()> {
        let table = Table::get()?;
        let is_in_repro =
            |file: &Path| file.ancestors().skip(1).take(2).any(|folder| folder.join("repro.json").is_file());
        self.programs.clear();
        for file in found.into_iter().filter(|file| !is_in_repro(file)) {
            match chosen.filter(|language| language.has_extension_of(&file)).or_else(|| table.of_file(&file)) {
                Some(language) => self.programs.push((file, Some(language))),
                None => self.others.push(file),
            }
        }
        Ok(())
    }

    /// One of its files, as its owner knows it.
    pub fn shown(&self, file: &Path) -> String {
        let in_zip = |zip: &Arc<Archive>| Some(zip.path.join(file.strip_prefix(zip.unpacked.path()).ok()?));
        self.archive.as_ref().and_then(in_zip).as_deref().unwrap_or(file).to_string_lossy().into_owned()
    }

    /// Why it has no program, if it has none.
    pub fn lack(&self) -> Option<String> {
        let lack = || match &self.others[..] {
            [] => "it is empty".to_owned(),
            [only] if only.is_dir() => "it is a link to a folder".to_owned(),
            [only] => format!("{} is in no known language", files::name_of(only)),
            [first, ..] => format!("its files, such as {}, are in no known language", files::name_of(first)),
        };
        self.programs.is_empty().then(|| self.fault.clone().unwrap_or_else(lack))
    }
}
