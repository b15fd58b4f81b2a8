//! Writes a tree of files into a folder. Both a first export and a refresh do this in a staging folder.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use super::Tree;
use crate::model::Result;
use crate::support::{files, interrupt};

/// Says what an export did to its destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteOutcome {
    Written,
    /// Nothing was written, since exactly these files were there already.
    Unchanged,
    Refreshed,
}

/// Writes the files of `tree` into `folder`. An input that several test groups hold is written once, and the other
/// copies are links to it.
pub fn write_files(folder: &Path, tree: &Tree) -> Result<()> {
    let mut tests = HashMap::new();
    for (name, blob) in tree.iter() {
        interrupt::check()?;
        let path = folder.join(name);
        fs_err::create_dir_all(files::parent_of(&path))?;
        let in_group = name.strip_prefix("data/secret/").filter(|rest| rest.contains('/') && rest.ends_with(".in"));
        let first =
            in_group.map(|rest| *tests.entry(blob.hash).or_insert(rest)).filter(|&first| Some(first) != in_group);
        let up = "../".repeat(in_group.unwrap_or_default().matches('/').count());
        if first.is_none_or(|first| link(&format!("{up}{first}"), &path).is_err()) {
            fs_err::write(&path, blob.bytes()?)?;
        }
        if tree.executables.contains(name) {
            files::make_executable(&path)?;
        }
    }
    Ok(())
}

#[cfg(unix)]
fn link(target: &str, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

#[cfg(not(unix))]
fn link(_: &str, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
