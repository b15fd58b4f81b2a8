//! Measures and empties a program's scratch folder.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// This environment variable tells a keeper where its scratch folder is.
pub const VARIABLE: &str = "GRIDSTRESS_KEEPER_SCRATCH";

/// Each entry counts as this many bytes beyond its size, so that a great many empty files also reach the limit.
const ENTRY_BYTES: u64 = 16 << 10;

pub fn clear(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_type()?.is_dir() {
            fs_err::remove_file(entry.path())?;
        } else if fs::remove_dir_all(entry.path()).is_err() {
            // The program may have made a folder without read permission, which must be restored before it can be
            // emptied.
            fs_err::set_permissions(entry.path(), Permissions::from_mode(0o700))?;
            clear(&entry.path())?;
            fs_err::remove_dir(entry.path())?;
        }
    }
    Ok(())
}

/// Returns the total size of what a folder holds, and stops counting once past `cap`. A folder that cannot be listed
/// counts as past it.
pub fn bytes_in(folder: &Path, cap: u64) -> u64 {
    let (mut total, mut waiting): (u64, _) = (0, vec![folder.to_owned()]);
    while let Some(folder) = waiting.pop() {
        let entries = match fs::read_dir(folder) {
            Ok(entries) => entries,
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => continue,
            Err(_) => return cap + 1,
        };
        for (entry, metadata) in entries.flatten().filter_map(|entry| Some((entry.path(), entry.metadata().ok()?))) {
            total += ENTRY_BYTES + metadata.len();
            if total > cap {
                return total;
            }
            if metadata.is_dir() {
                waiting.push(entry);
            }
        }
    }
    total
}
