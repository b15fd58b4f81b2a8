//! Finds the programs among the files and folders that a user names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files;
use crate::model::{Error, Result};
use crate::report::progress::status;
use crate::report::text::{counted, printable};
use crate::runner::{Language, Reach, Source, Table};

/// What lies beside programs as a matter of course, and needs no remark.
#[rustfmt::skip]
const NEVER_PROGRAMS: [&str; 14] = ["ans", "class", "h", "hpp", "html", "in", "json", "md", "o", "out", "pdf", "png", "pyc", "toml"];

/// A program as the user named it.
#[derive(Clone)]
pub enum Named {
    /// `hidden` has the real paths of everyone's files and folders.
    Source {
        name: String,
        path: PathBuf,
        language: Option<&'static Language>,
        hidden: Arc<[PathBuf]>,
    },
    Command(String),
}

type Found = (PathBuf, Option<&'static Language>);

/// Each file once. `chosen` is the language that `--lang` names.
pub fn find(paths: &[PathBuf], chosen: Option<&'static Language>) -> Result<Vec<Named>> {
    let table = Table::get()?;
    let (mut found, mut hidden): (Vec<Found>, BTreeSet<PathBuf>) = Default::default();
    // Files in one student's folder, which may be parts of one program.
    let mut in_own_folder: BTreeSet<PathBuf> = BTreeSet::new();
    for path in paths {
        if !path.exists() {
            return Err(Error::Usage(format!("there is no file or folder {}", path.display())));
        }
        let programs = match path.is_dir() {
            true => in_folder(path, table, chosen)?,
            false => vec![(path.clone(), chosen.or_else(|| table.of_file(path)))],
        };
        for (file, language) in &programs {
            let own_folder = file.ancestors().skip(1).find(|folder| folder.parent() == Some(path));
            in_own_folder.extend(own_folder.map(|_| file.clone()));
            if language.is_none_or(|language| Source::can_start(file, language)) {
                hidden.extend(own_folder.unwrap_or(file).canonicalize());
            }
        }
        found.extend(programs);
    }
    let mut seen: BTreeSet<PathBuf> = BTreeSet::new();
    found.retain(|(path, _)| seen.insert(path.clone()));
    let hidden: Arc<[PathBuf]> = hidden.into_iter().collect();
    let parts = parts_among(found.iter().filter(|(path, _)| in_own_folder.contains(path)), &hidden);
    found.retain(|(path, _)| !parts.contains(path));
    if !parts.is_empty() {
        status(&format!("note: not judged alone, since another file uses them: {}", first_names(parts.iter())));
    }
    let named = |(path, language): Found| Named::Source {
        name: path.to_string_lossy().into_owned(),
        path,
        language,
        hidden: Arc::clone(&hidden),
    };
    Ok(found.into_iter().map(named).collect())
}

/// The files that are no programs themselves and are used by another, which they do not use in turn unless that one is called `main`.
fn parts_among<'a>(found: impl Iterator<Item = &'a Found> + Clone, hidden: &[PathBuf]) -> BTreeSet<PathBuf> {
    let read = |(path, language): &'a Found| {
        let source = Source::read_within(path, (*language)?, Reach { hidden, ..Reach::default() }).ok()?;
        Some((path, path.canonicalize().ok()?, source.origins))
    };
    let is_program = |(path, language): &&Found| language.is_none_or(|language| Source::acts_alone(path, language));
    let alone: BTreeSet<&PathBuf> = found.clone().filter(is_program).map(|(path, _)| path).collect();
    let programs: Vec<(&PathBuf, PathBuf, BTreeSet<PathBuf>)> = found.filter_map(read).collect();
    let is_main = |path: &Path| path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main"));
    let parts = programs.iter().filter(|(_, part, its_own)| {
        let mut users = programs.iter().filter(|(_, user, used)| user != part && used.contains(part));
        users.any(|(_, user, _)| !its_own.contains(user) || is_main(user) && !is_main(part))
    });
    parts.filter(|(path, ..)| !alone.contains(path)).map(|(path, ..)| (*path).clone()).collect()
}

fn in_folder(folder: &Path, table: &'static Table, chosen: Option<&'static Language>) -> Result<Vec<Found>> {
    // In a folder of many languages, `--lang` takes only its own kinds of file.
    let claims = |file: &Path| chosen.filter(|language| language.has_extension_of(file));
    let is_in_repro = |file: &Path| file.ancestors().skip(1).take(2).any(|folder| folder.join("repro.json").is_file());
    let entries = files::entries_under(folder)?.into_iter().filter(|file| !is_in_repro(file));
    let languages = entries.map(|file| (claims(&file).or_else(|| table.of_file(&file)), file));
    let (programs, mut others): (Vec<_>, Vec<_>) =
        languages.map(|(language, file)| (file, language)).partition(|(_, language)| language.is_some());
    if programs.is_empty() {
        let folder = folder.display();
        return Err(Error::Usage(format!("{folder} holds no source file in a language that `gridstress list` shows")));
    }
    others.retain(|(file, _)| !NEVER_PROGRAMS.iter().any(|extension| files::has_extension(file, extension)));
    if !others.is_empty() {
        let (count, names) = (counted(others.len() as u64, "item"), first_names(others.iter().map(|(file, _)| file)));
        status(&format!("warning: passed over {count} in no known language, or linked folders: {names}"));
    }
    Ok(programs)
}

fn first_names<'a>(mut paths: impl Iterator<Item = &'a PathBuf>) -> String {
    let mut names: Vec<String> = paths.by_ref().take(8).map(|path| printable(&path.to_string_lossy())).collect();
    names.extend(paths.next().map(|_| "…".to_owned()));
    names.join(", ")
}
