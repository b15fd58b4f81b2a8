//! Brings a package that `gen` wrote up to date, and leaves alone all that a person added to it or changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use super::Tree;
use super::write::{WriteOutcome, write_files};
use crate::model::{Error, InputError, Result};
use crate::support::files::{self, hex};

/// The file that lists the hashes of what `gen` wrote, in the format of `sha256sum`. It is not hidden, since
/// `verifyproblem` refuses hidden files.
pub const LIST: &str = "gridstress.sha256";
const HEADING: &str = "# version 1: `gridstress gen --refresh` may replace these files of ";

const TEST_ENDINGS: [&str; 3] = ["in", "ans", "out"];

/// The hash of each file, by its path.
type Hashes = BTreeMap<String, String>;

fn hashes(tree: &Tree) -> Hashes {
    tree.iter().map(|(name, blob)| (name.clone(), hex(&blob.hash))).collect()
}

pub fn write_list(folder: &Path, tree: &Tree, subject: &str) -> Result<()> {
    let lines: String = hashes(tree).iter().map(|(name, hash)| format!("{hash}  {name}\n")).collect();
    Ok(files::write_atomically(&folder.join(LIST), format!("{HEADING}{subject}\n{lines}").as_bytes())?)
}

/// Gives the UUID of the package that `gen` wrote to this folder before, if it did.
pub fn uuid_in(folder: &Path) -> Option<String> {
    let text = files::read_text(&folder.join("problem.yaml")).ok().filter(|_| folder.join(LIST).is_file())?;
    let uuid = text.lines().find_map(|line| uuid::Uuid::try_parse(line.strip_prefix("uuid:")?.trim()).ok())?;
    Some(uuid.to_string())
}

fn read_list(folder: &Path, subject: &str) -> Result<Hashes> {
    let path = folder.join(LIST);
    if !path.is_file() {
        let message = format!("has no {LIST}, so it is not known which of its files may be replaced");
        bail!("{} {message}", folder.display());
    }
    let text = files::read_text(&path)?;
    let fault = |line: usize, message: &str| InputError::new(line, 1, message).in_file(&path.display().to_string());
    let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    let Some((number, found)) = lines.next().and_then(|(number, first)| Some((number, first.strip_prefix(HEADING)?)))
    else {
        return Err(fault(1, "this release reads format version 1; a later version needs a later gridstress"));
    };
    if found != subject {
        let message = format!("this package is {found}, not {subject}; if it was only renamed, edit this line");
        return Err(fault(number, &message));
    }
    let entry = |(number, line): (usize, &str)| {
        let is_within = |name: &str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let parts = line.split_once("  ").filter(|(hash, name)| hash.len() == 64 && is_within(name));
        let (hash, name) =
            parts.ok_or_else(|| fault(number, "expected a hash, two blanks and a path within the folder"))?;
        Ok((name.to_owned(), hash.to_lowercase()))
    };
    lines.map(entry).collect()
}

/// Updates the package in `folder`, and also returns notes for the user. Nothing is changed if an edited file is in the
/// way, and an interrupted update is finished by the next one.
pub fn refresh(folder: &Path, tree: &Tree, subject: &str) -> Result<(WriteOutcome, Vec<String>)> {
    let (old, new) = (read_list(folder, subject)?, hashes(tree));
    let (mut replaced, mut removed, mut kept) = (Vec::new(), Vec::new(), Vec::new());
    for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let path = folder.join(name);
        let mut between = path.ancestors().skip(1).take_while(|inner| *inner != folder);
        if let Some(obstacle) = between.find(|inner| inner.is_symlink() || inner.is_file()) {
            bail!("{} is not a plain folder, so nothing was changed", obstacle.display());
        }
        let found = path.exists().then(|| files::read_large(&path)).transpose()?.map(|bytes| files::sha256(&bytes));
        let (was, wanted) = (old.get(name), new.get(name));
        let is_ours = found.is_none() || found.as_ref() == was || found.as_ref() == wanted;
        match wanted {
            None if is_ours => removed.push(path),
            // A link is always replaced, since it may lead to a file that is about to change.
            Some(_) if is_ours && (found.as_ref() != wanted || path.is_symlink()) => replaced.push((name, found)),
            Some(_) if is_ours => {}
            _ if wanted.is_none() || wanted == was => kept.push(name),
            _ => return Err(in_the_way(&path)),
        }
    }
    let changes = |name: &str| old.get(name) != new.get(name);
    // An edited input or answer cannot be kept if its test changes, since the two would no longer match.
    let is_torn = |name: &&&String| {
        let stem = name.rsplit_once('.').filter(|(_, ending)| TEST_ENDINGS.contains(ending));
        stem.is_some_and(|(stem, _)| TEST_ENDINGS.iter().any(|ending| changes(&format!("{stem}.{ending}"))))
    };
    if let Some(name) = kept.iter().find(is_torn) {
        return Err(in_the_way(&folder.join(name)));
    }
    let mut notes =
        Vec::from_iter(kept.iter().map(|name| format!("{} was edited, and is kept", folder.join(name).display())));
    let gone = inputs(&old).difference(&inputs(&new)).count();
    if gone > 0 {
        notes.push(format!("the new set lacks {gone} of the old set's inputs"));
    }
    if old == new && replaced.iter().all(|(name, found)| found.as_ref() == new.get(*name)) {
        return Ok((WriteOutcome::Unchanged, notes));
    }
    let staged = files::staging_folder(&folder.join(LIST))?;
    write_files(staged.path(), tree)?;
    for path in removed.iter().filter(|path| path.symlink_metadata().is_ok()) {
        fs_err::remove_file(path)?;
        let emptied = path.ancestors().skip(1).take_while(|inner| *inner != folder);
        emptied.take_while(|inner| std::fs::remove_dir(inner).is_ok()).for_each(drop);
    }
    for (name, _) in replaced {
        fs_err::create_dir_all(files::parent_of(&folder.join(name)))?;
        fs_err::rename(staged.path().join(name), folder.join(name))?;
    }
    write_list(folder, tree, subject).map(|()| (WriteOutcome::Refreshed, notes))
}

fn inputs(all: &Hashes) -> BTreeSet<&String> {
    all.iter().filter(|(name, _)| name.ends_with(".in")).map(|(_, hash)| hash).collect()
}

fn in_the_way(path: &Path) -> Error {
    let message = "is not as `gen` wrote it, and would now be replaced; nothing was changed, so move it away first";
    usage!("{} {message}", path.display())
}
