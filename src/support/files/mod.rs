//! Reads files with a limit on their size, decodes text, and lists folders in a stable order.

mod blob;
mod staging;

use std::io::Read;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

pub use blob::{Blob, Hash, hash};
pub use staging::*;

use crate::support::error::{InputError, Result};
use crate::support::text::words;

/// The size limit for a file that the user names, such as a source file or a config.
pub const MAX_INPUT_BYTES: u64 = 4 << 20;

/// The size limit for tests and reports, which can be much larger than other files.
pub const MAX_TEST_BYTES: u64 = 256 << 20;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_up_to(MAX_INPUT_BYTES, path)
}

pub fn read_large(path: &Path) -> Result<Vec<u8>> {
    read_up_to(MAX_TEST_BYTES, path)
}

pub fn read_up_to(limit: u64, path: &Path) -> Result<Vec<u8>> {
    read_from(limit, &path.display().to_string(), fs_err::File::open(path)?)
}

pub fn read_from(limit: u64, name: &str, source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        let (amount, unit) = if limit < 1 << 20 { (limit >> 10, "KiB") } else { (limit >> 20, "MiB") };
        bail!("{name}: larger than the limit of {amount} {unit}");
    }
    Ok(bytes)
}

/// Decodes UTF-8, or UTF-16 with its byte-order mark, and makes every line end in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, InputError> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.find(|character: char| character == '\0' || is_malformed && character == char::REPLACEMENT_CHARACTER) {
        Some(at) => {
            Err(InputError::after(&text[..at], format!("this is not {} text; save it as UTF-8", encoding.name())))
        }
        None => Ok(text),
    }
}

pub fn read_text(path: &Path) -> Result<String> {
    decode(&read(path)?).map_err(|error| error.in_file(&path.display().to_string()))
}

/// Undoes what an editor or a web page does to a test: its encoding, its line ends and its typographic spaces and
/// minus signs. Those signs stay in a text that has other characters outside ASCII, and so does all of a binary file.
pub fn decode_test(bytes: Vec<u8>) -> Vec<u8> {
    let Ok(text) = decode(&bytes) else { return bytes };
    if text.is_ascii() {
        return text.into_bytes();
    }
    let plain = text.chars().filter_map(|character| match character {
        '\u{200b}' | '\u{2060}' | '\u{feff}' => None,
        '\u{2212}' => Some('-'),
        _ if character.is_whitespace() && !character.is_ascii() => Some(' '),
        _ => Some(character),
    });
    Some(String::from_iter(plain)).filter(|plain| plain.is_ascii()).unwrap_or(text).into_bytes()
}

pub fn read_test(path: &Path) -> Result<Vec<u8>> {
    read_large(path).map(decode_test)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn parent_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|parent| parent != &Path::new(""));
    parent.unwrap_or(Path::new("."))
}

/// Resolves a file name taken from a saved record in `folder`. Fails unless it is a regular file inside that folder,
/// even after following links.
pub fn file_within(folder: &Path, name: &str) -> Result<PathBuf> {
    let path = folder.join(name);
    let is_plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    if !is_plain || !fs_err::canonicalize(&path)?.starts_with(fs_err::canonicalize(folder)?) {
        bail!("{}: `{name}` leads out of this folder", folder.display());
    }
    if !path.is_file() {
        bail!("{}: not a regular file", path.display());
    }
    Ok(path)
}

pub fn sha256(bytes: &[u8]) -> String {
    hex(&hash(bytes))
}

pub fn hex(hash: &Hash) -> String {
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Lists every file under `folder`, sorted. Hidden entries and links to folders are left out.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(entries_under(folder)?.into_iter().filter(|path| path.is_file()).collect())
}

/// Lists what `files_under` does, and also the links that lead to a folder or to nothing, and special files.
pub fn entries_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let wanted = entries.filter_ok(|entry| !entry.file_type().is_dir());
    wanted.map_ok(walkdir::DirEntry::into_path).try_collect().map_err(|error| std::io::Error::from(error).into())
}

/// Lists the files and folders directly in `folder`, sorted and without the hidden ones. An empty path means the
/// current folder.
pub fn entries_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let names: Vec<_> = fs_err::read_dir(folder.join("."))?.map_ok(|entry| entry.file_name()).try_collect()?;
    let shown = names.into_iter().filter(|name| !name.as_encoded_bytes().starts_with(b"."));
    Ok(shown.sorted().map(|name| folder.join(name)).collect())
}

#[cfg(unix)]
pub fn is_executable(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
}

#[cfg(not(unix))]
pub fn is_executable(_: &Path) -> bool {
    false
}

/// Lets whoever may read a file run it.
#[cfg(unix)]
pub fn make_executable(path: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = fs_err::metadata(path)?.permissions().mode();
    fs_err::set_permissions(path, PermissionsExt::from_mode(mode | (mode & 0o444) >> 2))
}

#[cfg(not(unix))]
pub fn make_executable(_: &Path) -> std::io::Result<()> {
    Ok(())
}

pub fn is_main(path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main"))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Whether `path` ends in one of `extensions`, in any letter case.
pub fn has_any_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|extension| has_extension(path, extension))
}

/// Expands a list of paths into input files: a file stands for itself, and a folder for the `.in` files under it.
pub fn inputs_at(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut inputs = Vec::new();
    for path in paths {
        if !path.is_dir() {
            inputs.push(path.clone());
            continue;
        }
        let before = inputs.len();
        inputs.extend(files_under(path)?.into_iter().filter(|file| has_extension(file, "in")));
        if inputs.len() == before {
            bail!("{} holds no .in files", path.display());
        }
    }
    Ok(inputs)
}

/// Reduces a name to letters, digits, `_` and `-`, so that it is safe in any file system, shell or link.
pub fn slug(name: Option<&std::ffi::OsStr>) -> String {
    let name = name.unwrap_or_default().to_string_lossy();
    let joined = words(&name).join("-");
    if joined.is_empty() { "unnamed".to_owned() } else { joined.chars().take(40).collect() }
}
