//! Finds the programs among the files and folders that a user names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::class_folder::ClassFolder;
use super::hand_in::{Archive, HandIn};
use super::workspace::Workspace;
use crate::model::{Error, Result, Student};
use crate::runner::{Language, SearchPaths, Source, Table};
use crate::support::files;
use crate::support::progress::status;
use crate::support::text::{counted, printable};

/// Files with these extensions normally lie beside programs, so they are skipped without a warning.
#[rustfmt::skip]
const NEVER_PROGRAMS: [&str; 14] = ["ans", "class", "h", "hpp", "html", "in", "json", "md", "o", "out", "pdf", "png", "pyc", "toml"];

const MAX_SHOWN_FILES: usize = 10;
const MAX_SHOWN_BYTES: usize = 64 << 10;

/// A program that the user named, either as a source file or as a command line.
#[derive(Clone)]
pub enum ProgramArgument {
    Source(NamedSource),
    Command(String),
}

#[derive(Clone, Default)]
pub struct NamedSource {
    pub name: String,
    pub path: PathBuf,
    pub language: Option<&'static Language>,
    /// The canonical paths of all hand-ins, so that one student's build cannot read another's files.
    pub hidden: Arc<[PathBuf]>,
    /// The canonical path of the student's file or folder, if the program was found in a folder of hand-ins.
    pub hand_in: Option<PathBuf>,
    /// The hand-in's folder, if it holds source files that this one does not mention but may need. It is built whole if
    /// the file alone does not compile.
    pub whole: Option<PathBuf>,
    pub archive: Option<Arc<Archive>>,
}

type Found = (PathBuf, Option<&'static Language>);

impl NamedSource {
    /// Reads a student's main file, and those of `others` that are their own. Each is cut to a length that a page can show.
    pub fn code<'a>(&'a self, others: impl Iterator<Item = &'a PathBuf>) -> Vec<(String, String)> {
        let Some(home) = &self.hand_in else { return Vec::new() };
        let own = [&self.path].into_iter().chain(others.filter(|path| path.starts_with(home)));
        let shown = |path: &PathBuf| {
            let mut text = Source::text_of(path)?;
            text.truncate(text.floor_char_boundary(MAX_SHOWN_BYTES));
            Some((files::name_of(path), text))
        };
        own.filter_map(shown).take(MAX_SHOWN_FILES).collect()
    }
}

impl ProgramArgument {
    /// Finds the program that a report calls `name` at `path`, which is a source file or a zip.
    pub fn saved(name: &str, path: &Path, language: Option<&'static Language>) -> Result<Self> {
        if !files::has_extension(path, "zip") || !path.is_file() {
            let (name, path) = (name.to_owned(), path.to_owned());
            return Ok(Self::Source(NamedSource { name, path, language, ..NamedSource::default() }));
        }
        let is_same =
            |named: &Self| matches!(named, Self::Source(it) if it.path.ends_with(files::name_of(Path::new(name))));
        let (all, _) = find(&[path.to_owned()], language)?;
        Ok(all.iter().find(|named| is_same(named)).unwrap_or(&all[0]).clone())
    }
}

/// Returns each program among `paths` once, and the students who handed them in. `chosen` is the language that `--lang`
/// names.
pub fn find(paths: &[PathBuf], chosen: Option<&'static Language>) -> Result<(Vec<ProgramArgument>, Vec<Student>)> {
    let workspace = &Workspace::default();
    let mut hand_ins: Vec<HandIn> =
        paths.iter().map(|path| hand_ins_at(path, chosen, workspace)).flatten_ok().try_collect()?;
    let mut hidden: BTreeSet<PathBuf> = BTreeSet::new();
    for HandIn { path, folder, programs, .. } in &hand_ins {
        let home = folder.as_ref().unwrap_or(path).canonicalize();
        hidden.extend(home.into_iter().filter(|home| programs.iter().any(|found| starts_within(found, home))));
    }
    let (hidden, mut seen): (Arc<[PathBuf]>, BTreeSet<String>) = (hidden.into_iter().collect(), BTreeSet::new());
    let (mut named, mut parts): (Vec<ProgramArgument>, Vec<String>) = Default::default();
    let mut solutions: Vec<Vec<String>> = Vec::new();
    for hand_in in &mut hand_ins {
        let (its_parts, whole) = take_parts(hand_in, &hidden);
        parts.extend(its_parts.iter().map(|part| hand_in.shown(part)));
        let fresh = hand_in.programs.iter().filter(|(path, _)| seen.insert(hand_in.shown(path))).cloned().collect_vec();
        solutions.push(fresh.iter().map(|(path, _)| hand_in.shown(path)).collect());
        named.extend(fresh.into_iter().map(|(path, language)| {
            let (name, hidden, archive) = (hand_in.shown(&path), Arc::clone(&hidden), hand_in.archive.clone());
            let is_students = !paths.contains(&hand_in.path);
            let hand_in = hand_in.folder.as_ref().unwrap_or(&hand_in.path).canonicalize().ok().filter(|_| is_students);
            ProgramArgument::Source(NamedSource {
                name,
                path,
                language,
                hidden,
                hand_in,
                whole: whole.clone(),
                archive,
            })
        }));
    }
    if !parts.is_empty() {
        status(&format!("note: not judged alone, since another file uses them: {}", first_names(parts.into_iter())));
    }
    Ok((named, students(&hand_ins, solutions)))
}

/// Groups the hand-ins by student. `solutions` holds the program names of each hand-in, in the same order.
fn students(hand_ins: &[HandIn], solutions: Vec<Vec<String>>) -> Vec<Student> {
    let owned = hand_ins.iter().zip(solutions).filter(|(hand_in, _)| !hand_in.is_not_a_submission());
    let mut by_owner = owned.into_group_map_by(|(hand_in, _)| hand_in.owner());
    let name_of = |hand_in: &HandIn| match &hand_in.participant {
        Some(participant) => participant.name.clone(),
        None => files::name_of(&hand_in.owner()),
    };
    let namesakes = by_owner.values().counts_by(|theirs| name_of(theirs[0].0));
    let student = |owner: PathBuf| {
        let (theirs, solutions): (Vec<&HandIn>, Vec<Vec<String>>) = by_owner.remove(&owner)?.into_iter().unzip();
        let id = theirs[0].participant.as_ref().map(|participant| participant.id.clone());
        let name = match (name_of(theirs[0]), &id) {
            (name, _) if namesakes[&name] == 1 => name,
            (name, Some(id)) => format!("{name} ({id})"),
            (_, None) => owner.display().to_string(),
        };
        let (path, solutions) = (theirs[0].path.display().to_string(), solutions.concat());
        let message = theirs[0].why_no_program().filter(|_| solutions.is_empty());
        let (site, downloaded_as) = (theirs[0].participant.as_ref().map(|it| it.site), theirs[0].downloaded_as.clone());
        Some(Student { name, id, site, downloaded_as, path, solutions, message })
    };
    hand_ins.iter().map(HandIn::owner).filter_map(student).collect()
}

/// Reads the hand-ins at `path`, and fails unless at least one of them has a program.
fn hand_ins_at(path: &Path, chosen: Option<&'static Language>, workspace: &Workspace) -> Result<Vec<HandIn>> {
    let class = ClassFolder { path, chosen, workspace };
    let all: Vec<HandIn> = if path.is_dir() || files::has_extension(path, "zip") && class.is_download() {
        class.read()?
    } else if !path.exists() {
        bail!("there is no file or folder {}", path.display());
    } else if files::has_extension(path, "zip") {
        let zip = HandIn::read(path, chosen, workspace)?;
        if zip.iter().flat_map(|hand_in| &hand_in.programs).filter(|found| acts_alone(found)).count() > 1 {
            status(&format!("note: {} counts as one student's; unpack it if it is a class", path.display()));
        }
        zip
    } else {
        vec![HandIn::of_file(path, chosen.or(Table::get()?.of_file(path)))]
    };
    if all.iter().all(|hand_in| hand_in.programs.is_empty()) {
        let why_no_program =
            || format!("{} holds no source file in a language that `gridstress list` shows", path.display());
        return Err(Error::Usage(all.into_iter().find_map(|hand_in| hand_in.fault).unwrap_or_else(why_no_program)));
    }
    let is_odd = |file: &&PathBuf| !files::has_any_extension(file, &NEVER_PROGRAMS);
    let odd = all.iter().flat_map(|it| it.others.iter().filter(is_odd).map(|file| it.shown(file))).collect_vec();
    if !odd.is_empty() {
        let (count, names) = (counted(odd.len() as u64, "item"), first_names(odd.into_iter()));
        status(&format!("warning: passed over {count} in no known language, or linked folders: {names}"));
    }
    Ok(all)
}

/// Removes and returns the source files that are only parts of another program. It also returns the folder, if its one
/// program may need files that it does not mention.
fn take_parts(hand_in: &mut HandIn, hidden: &[PathBuf]) -> (Vec<PathBuf>, Option<PathBuf>) {
    if hand_in.folder.is_none() || hand_in.programs.len() < 2 {
        return (Vec::new(), None);
    }
    let mut parts = parts_among(hand_in.programs.iter(), hidden);
    let (alone, libraries): (Vec<&Found>, Vec<&Found>) =
        hand_in.programs.iter().filter(|(path, _)| !parts.contains(path)).partition(|found| can_start(found));
    let language_of = |(_, language): &Found| language.map(|language| &language.name);
    let is_unnamed = |library: &&Found| matches!(alone[..], [only] if language_of(only) == language_of(library));
    let unnamed = libraries.into_iter().filter(is_unnamed).map(|(path, _)| path.clone()).collect_vec();
    // Building the whole folder would follow any link in it.
    let whole = hand_in.folder.clone().filter(|_| !unnamed.is_empty() && hand_in.fault.is_none());
    parts.extend(unnamed);
    hand_in.programs.retain(|(path, _)| !parts.contains(path));
    (parts.into_iter().collect(), whole)
}

fn can_start((path, language): &Found) -> bool {
    language.is_none_or(|language| Source::can_start(path, language))
}

/// Whether the file, or one in `home` that it includes, can start. A hand-in without such a file is a library for all.
fn starts_within(found @ (path, language): &Found, home: &Path) -> bool {
    let includes_entry = |language: &'static Language| {
        Source::read_within(path, language, SearchPaths::default()).is_ok_and(|source| {
            source.origins.iter().any(|origin| origin.starts_with(home) && Source::can_start(origin, language))
        })
    };
    can_start(found) || language.is_some_and(includes_entry)
}

fn acts_alone((path, language): &Found) -> bool {
    language.is_none_or(|language| Source::acts_alone(path, language))
}

/// Finds the files that do not run alone and that another file uses. Of two files that use each other, the one called
/// `main` is the program.
fn parts_among<'a>(found: impl Iterator<Item = &'a Found> + Clone, hidden: &[PathBuf]) -> BTreeSet<PathBuf> {
    let read = |(path, language): &'a Found| {
        let source = Source::read_within(path, (*language)?, SearchPaths { hidden, ..SearchPaths::default() }).ok()?;
        Some((path, path.canonicalize().ok()?, source.origins))
    };
    let alone: BTreeSet<&PathBuf> = found.clone().filter(|found| acts_alone(found)).map(|(path, _)| path).collect();
    let programs: Vec<(&PathBuf, PathBuf, BTreeSet<PathBuf>)> = found.filter_map(read).collect();
    let parts = programs.iter().filter(|(_, part, its_sources)| {
        let mut users = programs.iter().filter(|(_, user, used)| user != part && used.contains(part));
        users.any(|(_, user, _)| !its_sources.contains(user) || files::is_main(user) && !files::is_main(part))
    });
    parts.filter(|(path, ..)| !alone.contains(path)).map(|(path, ..)| (*path).clone()).collect()
}

fn first_names(mut all: impl Iterator<Item = String>) -> String {
    let mut names: Vec<String> = all.by_ref().take(8).map(|name| printable(&name)).collect();
    names.extend(all.next().map(|_| "…".to_owned()));
    names.join(", ")
}
