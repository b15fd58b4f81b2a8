//! Unpacks a zip into a temporary folder. It never creates a symbolic link, so no path can lead out of that folder.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::model::{Error, InputError, Result};
use crate::runner;
use crate::support::files::{self, Staging};
use crate::support::interrupt;
use crate::support::progress::Progress;

const MAX_ENTRIES: usize = 100_000;
const MAX_DEPTH: usize = 32;
/// The longest chain of links to other links that is followed.
const MAX_HOPS: usize = 8;

pub fn unpack(path: &Path, max_bytes: u64) -> Result<Staging> {
    runner::catch_signals()?;
    let folder = files::staging_folder(&std::env::temp_dir().join("package"))?;
    unpack_into(path, folder.path(), max_bytes).map(|()| folder)
}

pub fn unpack_into(path: &Path, folder: &Path, max_bytes: u64) -> Result<()> {
    match extract(path, folder, max_bytes) {
        Err(Error::Io(error)) => Err(InputError::new(0, 0, error.to_string()).in_file(&path.display().to_string())),
        outcome => outcome,
    }
}

fn extract(path: &Path, folder: &Path, max_bytes: u64) -> Result<()> {
    let mut archive = zip::ZipArchive::new(io::BufReader::new(File::open(path)?)).map_err(io::Error::other)?;
    if archive.len() > MAX_ENTRIES || archive.decompressed_size().is_some_and(|size| size > max_bytes.into()) {
        let size = bytesize::ByteSize(max_bytes).to_string().replace(".0", "");
        return Err(io::Error::other(format!("holds more than {MAX_ENTRIES} files or {size}")).into());
    }
    let progress = Progress::counting("file", "unpacking", archive.len() as u64, None);
    let (mut allowance, mut links) = (max_bytes, Vec::new());
    for index in 0..archive.len() {
        interrupt::check()?;
        let mut entry = archive.by_index(index).map_err(io::Error::other)?;
        // A zip does not say which code page an old name is in. Latin-1 at least keeps different names apart.
        let raw = entry.name_raw();
        let name =
            str::from_utf8(raw).map_or_else(|_| encoding_rs::mem::decode_latin1(raw), Into::into).replace('\\', "/");
        let refusal = |fault: &str| io::Error::other(format!("`{name}` {fault}"));
        let destination =
            within(Path::new(""), &name).ok_or_else(|| refusal("leads out of the archive, or lies too deep"))?;
        // An archive may lie about its sizes, so reading stops just past the stated size.
        let size = entry.size();
        let left = allowance.checked_sub(size).filter(|_| size <= files::MAX_TEST_BYTES);
        allowance = left.ok_or_else(|| refusal("is too large to unpack"))?;
        if name.ends_with('/') || destination.starts_with("__MACOSX") {
            continue;
        }
        let (is_link, may_run) = (entry.is_symlink(), entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0));
        let mut contents = entry.by_ref().take(size + 1);
        let mut write = || {
            std::fs::create_dir_all(files::parent_of(&folder.join(&destination)))?;
            if !is_link {
                return io::copy(&mut contents, &mut File::create_new(folder.join(&destination))?);
            }
            let target = io::read_to_string(contents.by_ref().take(4096))?;
            links.push((within(destination.parent().unwrap_or(&destination), &target), destination.clone()));
            Ok(0)
        };
        match write() {
            Ok(written) if written > size => return Err(refusal("is larger than the archive says").into()),
            Ok(_) if may_run && !is_link => files::make_executable(&folder.join(&destination))?,
            Ok(_) => {}
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Err(refusal("is in it twice").into()),
            Err(error) => return Err(refusal(&format!("cannot be unpacked: {error}")).into()),
        }
        progress.advance();
    }
    follow_links(folder, links, MAX_ENTRIES - archive.len())
}

/// Replaces each symbolic link with hard links to its target's files, adding at most `allowance` files for folders.
/// Each of `links` is a target and the link's own path.
fn follow_links(folder: &Path, mut links: Vec<(Option<PathBuf>, PathBuf)>, mut allowance: usize) -> Result<()> {
    for _ in 0..MAX_HOPS {
        let waiting: BTreeSet<PathBuf> = links.iter().map(|(_, destination)| destination.clone()).collect();
        let mut unresolved = Vec::new();
        for (target, destination) in links {
            // A folder is copied only after all the links inside it have been resolved.
            let is_whole =
                |to: &&PathBuf| !waiting.range::<PathBuf, _>(*to..).next().is_some_and(|link| link.starts_with(to));
            let Some(from) = target.as_ref().filter(is_whole).map(|to| folder.join(to)).filter(|from| from.exists())
            else {
                unresolved.push((target, destination));
                continue;
            };
            if from.is_file() {
                fs_err::hard_link(from, folder.join(destination))?;
                continue;
            }
            let inside = files::files_under(&from)?;
            let too_many = || io::Error::other(format!("holds more than {MAX_ENTRIES} files, with its links"));
            allowance = allowance.checked_sub(inside.len()).ok_or_else(too_many)?;
            for file in inside {
                let copy = folder.join(&destination).join(file.strip_prefix(&from).unwrap_or(&file));
                fs_err::create_dir_all(files::parent_of(&copy))?;
                fs_err::hard_link(file, copy)?;
            }
        }
        links = unresolved;
    }
    let Some((_, destination)) = links.first() else { return Ok(()) };
    Err(io::Error::other(format!("`{}` is a link to no file in the archive", destination.display())).into())
}

/// Resolves `name` from `start`. It returns `None` if the path leaves the archive or lies too deep.
pub fn within(start: &Path, name: &str) -> Option<PathBuf> {
    let mut destination = start.to_owned();
    for part in Path::new(name).components() {
        match part {
            Component::Normal(part) => destination.push(part),
            Component::CurDir => {}
            Component::ParentDir if destination.pop() => {}
            _ => return None,
        }
    }
    (destination.iter().count() <= MAX_DEPTH).then_some(destination)
}
