//! Reading files with care: bounded, decoded and in a stable order.

mod blob;
mod staging;

use std::io::Read;
use std::path::{Component, Path, PathBuf};

pub use blob::{Blob, Hash, hash};
pub use staging::*;

use crate::model::{Error, InputError, Result};

/// The most that is read of any file that a person names.
pub const LARGEST_INPUT: u64 = 4 << 20;

/// The same for reports, which grow with a run.
const LARGEST_RECORD: u64 = 256 << 20;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_from(&path.display().to_string(), fs_err::File::open(path)?)
}

pub fn read_large(path: &Path) -> Result<Vec<u8>> {
    read_at_most(LARGEST_RECORD, &path.display().to_string(), fs_err::File::open(path)?)
}

pub fn read_from(name: &str, source: impl Read) -> Result<Vec<u8>> {
    read_at_most(LARGEST_INPUT, name, source)
}

fn read_at_most(limit: u64, name: &str, source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(Error::Usage(format!("{name}: larger than the limit of {} MiB", limit >> 20)));
    }
    Ok(bytes)
}

/// Decodes UTF-8 or UTF-16, drops a byte-order mark, and makes every line end in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, InputError> {
    let (encoding, mark_length) = encoding_rs::Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=0x7f, 0, ..] => (encoding_rs::UTF_16LE, 0),
        [0, 1..=0x7f, ..] => (encoding_rs::UTF_16BE, 0),
        _ => (encoding_rs::UTF_8, 0),
    });
    let (text, malformed) = encoding.decode_without_bom_handling(&bytes[mark_length..]);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.split_once(char::REPLACEMENT_CHARACTER) {
        Some((before, _)) if malformed => {
            Err(InputError::after(before, format!("this is not {} text; save it as UTF-8", encoding.name())))
        }
        _ => Ok(text),
    }
}

pub fn parent_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|parent| parent != &Path::new(""));
    parent.unwrap_or(Path::new("."))
}

/// The regular file that a record in `folder` names. Neither the name nor a link may lead out of the folder.
pub fn file_within(folder: &Path, name: &str) -> Result<PathBuf> {
    let path = folder.join(name);
    let is_plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    if !is_plain || !fs_err::canonicalize(&path)?.starts_with(fs_err::canonicalize(folder)?) {
        return Err(Error::Usage(format!("{}: `{name}` leads out of this folder", folder.display())));
    }
    if !path.is_file() {
        return Err(Error::Usage(format!("{}: not a regular file", path.display())));
    }
    Ok(path)
}

pub fn sha256(bytes: &[u8]) -> String {
    hex(&hash(bytes))
}

pub fn hex(hash: &Hash) -> String {
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Every file under `folder`, sorted. Hidden entries and links to folders are left out.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(entries_under(folder)?.into_iter().filter(|path| path.is_file()).collect())
}

/// As `files_under`, with the links that lead to a folder or nowhere.
pub fn entries_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs_err::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if entry.file_type()?.is_dir() {
            files.extend(entries_under(&entry.path())?);
        } else if entry.path().is_file() || entry.path().is_symlink() {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
