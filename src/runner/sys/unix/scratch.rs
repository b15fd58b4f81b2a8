//! A program's scratch folder: how much it holds, and emptying it.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Tells a keeper its folder.
pub const VARIABLE: &str = "GRIDSTRESS_KEEPER_SCRATCH";

/// What an entry costs beyond its bytes, so that a swarm of empty files meets the cap too.
const ENTRY_BYTES: u64 = 16 << 10;

pub fn clear(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_type()?.is_dir() {
            fs_err::remove_file(entry.path())?;
        } else if fs::remove_dir_all(entry.path()).is_err() {
            // A program can make a folder that its owner may not list.
            fs_err::set_permissions(entry.path(), Permissions::from_mode(0o700))?;
            clear(&entry.path())?;
            fs_err::remove_dir(entry.path())?;
        }
    }
    Ok(())
}

/// Stops counting once past `cap`. A folder that hides its contents counts as past it.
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
            waiting.extend(metadata.is_dir().then_some(entry));
        }
    }
    total
}
