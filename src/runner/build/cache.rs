//! Caches finished builds under the hash of everything that went into them.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::{Manifest, Source};
use crate::model::Result;
use crate::support::cache::{folder, touch};
use crate::support::files;

const MANIFEST: &str = "gridstress-build.json";
const KEPT_UNUSED: Duration = Duration::from_secs(14 * 24 * 3600);

pub struct Entry {
    pub path: PathBuf,
    /// The size and modification time of each file when the entry was opened, by which later changes are noticed.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
    /// Where there is no cache, this holds the build's temporary folder, which lasts for one run.
    _temporary: Option<TempDir>,
}

type Stamp = (u64, SystemTime);

/// The path and the SHA-256 hash of each file of a build.
type Contents = Vec<(PathBuf, String)>;

fn stamp_of(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn hash_of(path: &Path) -> Result<String> {
    Ok(files::sha256(&fs_err::read(path)?))
}

impl Entry {
    fn new(path: &Path, contents: &Contents) -> Self {
        let stamps = contents.iter().map(|(name, _)| (path.join(name), stamp_of(&path.join(name)))).collect();
        Self { path: path.to_owned(), stamps, _temporary: None }
    }

    pub fn is_intact(&self) -> bool {
        self.stamps.iter().all(|(path, stamp)| stamp.is_some() && stamp_of(path) == *stamp)
    }
}

/// The place of one build.
pub struct Slot {
    pub key: String,
    /// It is `None` if there is no cache.
    path: Option<PathBuf>,
}

impl Slot {
    pub fn new(recipe: &str, source: &Source) -> Self {
        let units = format!("{:?} {}{}", source.units, source.is_folder, source.dialect.as_deref().unwrap_or_default());
        let headers = source.headers.iter().flat_map(|(path, bytes)| [path.as_os_str().as_encoded_bytes(), bytes]);
        let own_parts = [recipe.as_bytes(), units.as_bytes(), source.name.as_bytes(), &source.bytes];
        let mut hasher = Sha256::new();
        for part in own_parts.into_iter().chain(headers) {
            hasher.update((part.len() as u64).to_le_bytes());
            hasher.update(part);
        }
        let key = files::hex(&hasher.finalize().into())[..32].to_owned();
        Self { path: folder("builds").map(|builds| builds.join(&key)), key }
    }

    pub fn open(&self) -> Option<(Entry, Manifest)> {
        let path = self.path.as_ref()?;
        let (contents, manifest): (Contents, Manifest) =
            serde_json::from_slice(&files::read(&path.join(MANIFEST)).ok()?).ok()?;
        let entry = Entry::new(path, &contents);
        // A cache cleaner or a power cut may have damaged some files, and the program would then be blamed for
        // crashing.
        if !contents.iter().all(|(name, hash)| hash_of(&path.join(name)).is_ok_and(|found| found == *hash)) {
            return None;
        }
        let _ = touch(path);
        Some((entry, manifest))
    }

    /// Creates a temporary folder to build into, inside the cache if possible.
    pub fn stage(&self) -> Result<TempDir> {
        let in_cache = self.path.as_ref().and_then(|path| tempfile::tempdir_in(files::parent_of(path)).ok());
        Ok(in_cache.map_or_else(|| tempfile::Builder::new().prefix("gridstress-").tempdir(), Ok)?)
    }

    pub fn fill(&self, staged: TempDir, manifest: &Manifest) -> Result<Entry> {
        let paths = files::files_under(staged.path())?;
        let listed = |path: &PathBuf| Ok((path.strip_prefix(staged.path()).unwrap_or(path).to_owned(), hash_of(path)?));
        let contents = paths.iter().map(listed).collect::<Result<Contents>>()?;
        let record = serde_json::to_vec(&(&contents, manifest)).map_err(std::io::Error::from)?;
        fs_err::write(staged.path().join(MANIFEST), record)?;
        let temporary = |staged: TempDir| {
            let entry = Entry::new(staged.path(), &contents);
            Entry { _temporary: Some(staged), ..entry }
        };
        let Some(path) = &self.path else { return Ok(temporary(staged)) };
        remove_unused(files::parent_of(path));
        // Another run may have finished the same build first, and may be using it.
        if path.exists() && self.open().is_none() {
            let _ = std::fs::remove_dir_all(path);
        }
        let _ = std::fs::rename(staged.path(), path);
        Ok(self.open().map_or_else(|| temporary(staged), |(entry, _)| entry))
    }
}

pub fn remove_unused(builds: &Path) {
    for entry in std::fs::read_dir(builds).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > KEPT_UNUSED) {
            let _ = std::fs::remove_dir_all(entry.path());
        }
    }
}
