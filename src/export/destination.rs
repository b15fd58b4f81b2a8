//! Writes a tree of files to disk atomically, and never overwrites what is there.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::write::{WriteOutcome, write_files};
use super::{Tree, refresh};
use crate::model::Result;
use crate::support::files;

/// The path that an export goes to. It is a folder, or an archive if it ends in `.zip`.
pub struct Destination(PathBuf);

impl Destination {
    pub fn new(path: &Path) -> Self {
        Self(path.components().collect())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn is_archive(&self) -> bool {
        files::has_extension(&self.0, "zip")
    }

    /// Returns the name of the folder, or of the archive without its `.zip`.
    pub fn stem(&self) -> String {
        let path = std::path::absolute(&self.0).unwrap_or_default();
        let name = if self.is_archive() { path.file_stem() } else { path.file_name() };
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Writes `tree`, unless the same files are there already. If `subject` names the package, a folder also gets the
    /// list of hashes that `refresh` needs.
    pub fn write(&self, tree: &Tree, subject: Option<&str>) -> Result<WriteOutcome> {
        if self.is_archive() && self.0.symlink_metadata().is_err() {
            // The archive is filled in a staging folder, which a later run removes if this one is killed.
            let staged = files::staging_folder(&self.0)?;
            let mut file = tempfile::Builder::new().make_in(staged.path(), |name| File::create_new(name))?;
            write_archive(file.as_file_mut(), tree).map_err(|error| files::cannot_write(&self.0, &error))?;
            file.persist_noclobber(&self.0).map_err(|failure| files::cannot_write(&self.0, &failure.error))?;
        } else if !self.is_archive() && files::require_vacant(&self.0).is_ok() {
            let staged = files::staging_folder(&self.0)?;
            write_files(staged.path(), tree)?;
            if let Some(subject) = subject {
                refresh::write_list(staged.path(), tree, subject)?;
            }
            files::fill_vacancy(staged, &self.0)?;
        } else if let Some(first) = self.differences(tree)?.first() {
            bail!(
                "{} already exists and holds something else ({first}); nothing is overwritten, so remove it or \
                 choose another --out; --refresh updates the folder of a package, but no zip and no plain tests",
                self.0.display()
            );
        } else {
            return Ok(WriteOutcome::Unchanged);
        }
        Ok(WriteOutcome::Written)
    }

    /// Writes `tree`, or updates the package that an earlier run wrote here. Also returns notes for the user.
    pub fn refresh(&self, tree: &Tree, subject: &str) -> Result<(WriteOutcome, Vec<String>)> {
        if files::require_vacant(&self.0).is_ok() {
            return Ok((self.write(tree, Some(subject))?, Vec::new()));
        }
        refresh::refresh(&self.0, tree, subject)
    }

    /// Returns one line for each difference between what is on disk and `tree`. Hidden files do not count.
    pub fn differences(&self, tree: &Tree) -> Result<Vec<String>> {
        if self.is_archive() {
            let mut wanted = tempfile::tempfile()?;
            write_archive(&mut wanted, tree)?;
            wanted.rewind()?;
            return Ok(Vec::from_iter(difference(&self.0, wanted.metadata()?.len(), wanted)?));
        }
        if !fs_err::metadata(&self.0)?.is_dir() {
            return Ok(vec![format!("{}: not a folder", self.0.display())]);
        }
        let is_ours = |path: &Path| {
            let parts = path.strip_prefix(&self.0).unwrap_or(path).iter().map(|part| part.to_string_lossy());
            let name = parts.collect::<Vec<_>>().join("/");
            tree.contains_key(&name) || name == refresh::LIST
        };
        let others = files::files_under(&self.0)?.into_iter().filter(|path| !is_ours(path));
        let mut lines: Vec<String> = others.map(|path| format!("{}: not part of the set", path.display())).collect();
        for (name, blob) in tree.iter() {
            lines.extend(difference(&self.0.join(name), blob.length, &*blob.bytes()?)?);
        }
        Ok(lines)
    }
}

fn difference(path: &Path, length: u64, wanted: impl Read) -> Result<Option<String>> {
    let fault = match fs_err::metadata(path) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => "missing",
        Err(error) => return Err(error.into()),
        Ok(found) if !found.is_file() => "not a file",
        Ok(found) if found.len() != length || !holds(path, wanted)? => "its bytes differ",
        Ok(_) => return Ok(None),
    };
    Ok(Some(format!("{}: {fault}", path.display())))
}

/// Whether the file at `path` holds the bytes of `wanted`. The caller has checked that their lengths are equal.
fn holds(path: &Path, mut wanted: impl Read) -> io::Result<bool> {
    let (mut found, mut piece) = (BufReader::new(fs_err::File::open(path)?), Vec::new());
    while let length @ 1.. = found.fill_buf()?.len() {
        piece.resize(length, 0);
        wanted.read_exact(&mut piece)?;
        if piece != found.buffer() {
            return Ok(false);
        }
        found.consume(length);
    }
    Ok(true)
}

/// Writes `tree` as a reproducible zip archive. Nothing is compressed, because a compressor's output may change with
/// its version and the CPU.
fn write_archive(file: &mut File, tree: &Tree) -> io::Result<()> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Stored)
        .last_modified_time(DateTime::default())
        .system(System::Unix)
        .unix_permissions(0o644);
    let mut zip = ZipWriter::new(BufWriter::new(file));
    for (name, blob) in tree.iter() {
        if name.ends_with('/') {
            zip.add_directory(name, options.unix_permissions(0o755))?;
            continue;
        }
        zip.start_file(name, if tree.executables.contains(name) { options.unix_permissions(0o755) } else { options })?;
        zip.write_all(&blob.bytes()?)?;
    }
    zip.finish()?.flush()
}
