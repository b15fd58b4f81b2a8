//! Keeps the results of slow work from one command to the next, each under a hash of all that decides it.
//!
//! Nothing here can fail. A result that is missing, damaged or cannot be written is simply worked out again.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;
use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::files::{self, Blob};

const MAX_RESULT_BYTES: u64 = 2 << 30;
const MAX_BUILD_BYTES: u64 = 1 << 30;
/// A build that was opened this recently may belong to a command that is still running.
const BUILD_IN_USE: Duration = Duration::from_secs(24 * 3600);
/// Even a short file counts as this much, so that there are never too many to look through at the end of a command.
const BLOCK_BYTES: u64 = 32 << 10;

/// The default keeps nothing.
#[derive(Clone, Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    /// Tells this build of gridstress from others, which may judge differently.
    release: String,
    /// Whether earlier results are used. New ones are kept either way.
    is_read: bool,
}

/// Returns the folder `name` in gridstress's cache directory, and creates it if needed. Returns `None` if that fails.
pub fn folder(name: &str) -> Option<PathBuf> {
    let folder = etcetera::choose_base_strategy().ok()?.cache_dir().join("gridstress").join(name);
    std::fs::create_dir_all(&folder).ok()?;
    folder.canonicalize().ok()
}

impl Cache {
    pub fn open(is_read: bool) -> Self {
        let program = std::env::current_exe().and_then(std::fs::metadata).ok();
        let release = format!("{:?}", program.map(|file| (file.len(), file.modified().ok())));
        Self { folder: folder("judge-data").filter(|folder| make_private(folder).is_ok()), release, is_read }
    }

    pub fn is_kept(&self) -> bool {
        self.folder.is_some()
    }

    pub fn is_read(&self) -> bool {
        self.is_read
    }

    pub fn get<T: DeserializeOwned>(&self, key: &impl Serialize) -> Option<T> {
        serde_json::from_slice(&self.read(&self.name_of(key)?)?).ok()
    }

    pub fn put(&self, key: &impl Serialize, value: &impl Serialize) {
        if let Some((name, bytes)) = self.name_of(key).zip(serde_json::to_vec(value).ok()) {
            self.write(&name, &bytes);
        }
    }

    /// Gives the bytes that `put_blob` named so.
    pub fn blob(&self, name: &str) -> Option<Blob> {
        let blob = Blob::keep(&self.read(name)?).ok()?;
        if files::hex(&blob.hash) != name {
            let _ = std::fs::remove_file(self.folder.as_ref()?.join(name));
            return None;
        }
        Some(blob)
    }

    pub fn put_blob(&self, blob: &Blob) -> String {
        let name = files::hex(&blob.hash);
        if self.folder.as_ref().is_some_and(|folder| touch(&folder.join(&name)).is_err())
            && let Ok(bytes) = blob.bytes()
        {
            self.write(&name, &bytes);
        }
        name
    }

    /// Gives the path of a folder for files that later releases read too. It need not exist yet.
    pub fn lasting_folder(&self, key: &impl Serialize) -> Option<PathBuf> {
        let folder = self.folder.as_ref()?.join(files::sha256(&serde_json::to_vec(key).ok()?));
        let _ = touch(&folder);
        Some(folder)
    }

    /// Removes what was used longest ago, until the results and the builds each fit their limit.
    pub fn trim(&self) {
        if let Some((results, builds)) = self.folder.as_ref().zip(folder("builds")) {
            trim(results, MAX_RESULT_BYTES, Duration::ZERO);
            trim(&builds, MAX_BUILD_BYTES, BUILD_IN_USE);
        }
    }

    fn name_of(&self, key: &impl Serialize) -> Option<String> {
        self.folder.as_ref()?;
        Some(files::sha256(&serde_json::to_vec(&(&self.release, key)).ok()?) + ".json")
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        let path = self.folder.as_ref().filter(|_| self.is_read)?.join(name);
        touch(&path).and_then(|()| std::fs::read(path)).ok()
    }

    /// The file is not flushed to disk, since a reader notices a damaged one.
    fn write(&self, name: &str, bytes: &[u8]) -> Option<()> {
        let folder = self.folder.as_ref()?;
        let mut file = tempfile::NamedTempFile::new_in(folder).ok()?;
        file.write_all(bytes).ok()?;
        file.persist(folder.join(name)).map(drop).ok()
    }
}

/// The folder holds secret tests, which other users of the machine must not read.
#[cfg(unix)]
fn make_private(folder: &Path) -> std::io::Result<()> {
    std::fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))
}

#[cfg(not(unix))]
fn make_private(_: &Path) -> std::io::Result<()> {
    Ok(())
}

pub fn touch(path: &Path) -> std::io::Result<()> {
    File::open(path)?.set_modified(SystemTime::now())
}

fn trim(folder: &Path, max_bytes: u64, spared: Duration) {
    let measured = |entry: std::fs::DirEntry| {
        let parts = walkdir::WalkDir::new(entry.path()).into_iter().flatten().filter_map(|part| part.metadata().ok());
        let bytes: u64 = parts.map(|part| part.len().max(BLOCK_BYTES)).sum();
        Some((entry.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default(), bytes, entry.path()))
    };
    let mut total = 0;
    for (age, bytes, path) in folder.read_dir().into_iter().flatten().flatten().filter_map(measured).sorted() {
        total += bytes;
        if total > max_bytes && age >= spared {
            let _ = std::fs::remove_file(&path).or_else(|_| std::fs::remove_dir_all(&path));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cache(folder: &Path, release: &str) -> Cache {
        Cache { folder: Some(folder.to_owned()), release: release.to_owned(), is_read: true }
    }

    #[test]
    fn a_result_is_found_only_by_its_key_and_its_release() {
        let folder = tempfile::tempdir().unwrap();
        cache(folder.path(), "old").put(&("a", "bc"), &7);
        assert_eq!(cache(folder.path(), "old").get(&("a", "bc")), Some(7));
        assert_eq!(cache(folder.path(), "old").get::<u8>(&("ab", "c")), None);
        assert_eq!(cache(folder.path(), "new").get::<u8>(&("a", "bc")), None);
        assert_eq!(Cache { is_read: false, ..cache(folder.path(), "old") }.get::<u8>(&("a", "bc")), None);
    }

    #[test]
    fn a_damaged_blob_is_not_given_and_is_written_again() {
        let folder = tempfile::tempdir().unwrap();
        let cache = cache(folder.path(), "");
        let name = cache.put_blob(&"1 2\n".into());
        std::fs::write(folder.path().join(&name), "1 3\n").unwrap();
        assert!(cache.blob(&name).is_none());
        cache.put_blob(&"1 2\n".into());
        assert_eq!(&*cache.blob(&name).unwrap().bytes().unwrap(), b"1 2\n");
    }

    #[test]
    fn what_was_used_longest_ago_goes_first() {
        let folder = tempfile::tempdir().unwrap();
        for (name, hours) in [("new", 0), ("old", 2), ("oldest", 3), ("recent", 1)] {
            let file = File::create(folder.path().join(name)).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(3600 * hours)).unwrap();
        }
        let left = || Vec::from_iter(files::entries_in(folder.path()).unwrap().iter().map(|path| files::name_of(path)));
        trim(folder.path(), 0, Duration::from_secs(9_000));
        assert_eq!(left(), ["new", "old", "recent"]);
        trim(folder.path(), 2 * BLOCK_BYTES, Duration::ZERO);
        assert_eq!(left(), ["new", "recent"]);
    }
}
