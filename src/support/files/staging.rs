//! Writes files and folders atomically: they are filled under a hidden name, and then renamed.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use tempfile::{NamedTempFile, TempDir};

use super::parent_of;
use crate::support::error::{Error, Result};

const PREFIX: &str = ".gridstress-";
const SUFFIX: &str = ".tmp";

/// A hidden folder that is filled and then moved into place. It is locked while in use, so that a later run can tell it
/// from one that a killed run left behind.
pub struct Staging {
    folder: TempDir,
    _lock: Option<File>,
}

impl Staging {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    fn new(parent: &Path) -> io::Result<Self> {
        sweep(parent);
        loop {
            let folder = hidden().tempdir_in(parent)?;
            let lock = File::open(folder.path()).ok().filter(|lock| lock.lock().is_ok());
            // Another run may have taken the folder for abandoned and removed it before we locked it.
            if folder.path().is_dir() {
                return Ok(Self { folder, _lock: lock });
            }
        }
    }
}

/// Replaces `path` in one step, so that no reader and no crash sees half a file.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let file = filled(path, |file| file.write_all(bytes))?;
    file.persist(path).map(drop).map_err(|failure| cannot_write(path, &failure.error))
}

/// Writes a file atomically, and fails if it exists already.
pub fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let file = filled(path, |file| file.write_all(bytes))?;
    file.persist_noclobber(path).map(drop).map_err(|failure| cannot_write(path, &failure.error))
}

/// Checks that `path` can be written, so that a missing permission is reported before a long run and not after it.
pub fn require_writable(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(parent_of(path)).map_err(|error| cannot_write(path, &error))?;
    filled(path, |_| Ok(())).map(drop)
}

/// Creates a hidden file beside `path`, and lets `fill` write it.
fn filled(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<NamedTempFile> {
    let file = hidden().make_in(parent_of(path), |name| File::create_new(name));
    file.and_then(|mut file| fill(file.as_file_mut()).map(|()| file)).map_err(|error| cannot_write(path, &error))
}

pub fn cannot_write(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}

/// Creates a staging folder on the file system of `destination`, so that it can be renamed into place.
pub fn staging_folder(destination: &Path) -> io::Result<Staging> {
    // An empty folder may be a mount point, or have a parent that is not ours to write in.
    if is_empty_folder(destination) {
        return Staging::new(destination);
    }
    fs_err::create_dir_all(parent_of(destination))?;
    Staging::new(parent_of(destination))
}

/// Moves what was staged to `destination`, which must be absent or empty. An empty folder is filled and not replaced,
/// since it may be a shell's working directory.
pub fn fill_vacancy(staged: Staging, destination: &Path) -> Result<()> {
    if !destination.exists() {
        return Ok(fs_err::rename(staged.path(), destination)?);
    }
    require_vacant(destination)?;
    for entry in fs_err::read_dir(staged.path())? {
        let name = entry?.file_name();
        fs_err::rename(staged.path().join(&name), destination.join(name))?;
    }
    Ok(())
}

/// Moves a filled staging folder to `destination`, and discards any folder that was there.
pub fn replace_folder(staged: Staging, destination: &Path) -> io::Result<()> {
    if destination.exists() && exchange(staged.path(), destination).is_err() {
        let earlier = staging_folder(destination)?;
        fs_err::rename(destination, earlier.path().join("earlier"))?;
        return fs_err::rename(staged.path(), destination);
    }
    if destination.exists() { Ok(()) } else { fs_err::rename(staged.path(), destination) }
}

/// Swaps two paths in one step, where the platform can.
#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(a: &Path, b: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Refuses a path that already holds something, so that nothing is overwritten.
pub fn require_vacant(path: &Path) -> Result<()> {
    if path.symlink_metadata().is_err() || is_empty_folder(path) { Ok(()) } else { Err(occupied(path)) }
}

pub fn occupied(path: &Path) -> Error {
    let path = path.display();
    usage!("{path} already exists and is not an empty folder; nothing is overwritten, so choose another --out")
}

fn is_empty_folder(path: &Path) -> bool {
    path.read_dir().is_ok_and(|mut entries| entries.all(|entry| entry.is_ok_and(|entry| is_staged(&entry.file_name()))))
}

fn is_staged(name: &OsStr) -> bool {
    name.to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX))
}

/// Removes the staging folders that killed runs left behind, which are those that nobody has locked.
fn sweep(parent: &Path) {
    for entry in parent.read_dir().into_iter().flatten().flatten() {
        if is_staged(&entry.file_name())
            && entry.file_type().is_ok_and(|kind| kind.is_dir())
            && let Ok(lock) = File::open(entry.path())
            && lock.try_lock().is_ok()
        {
            let _ = std::fs::remove_dir_all(entry.path());
        }
    }
}

fn hidden() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).suffix(SUFFIX);
    builder
}
