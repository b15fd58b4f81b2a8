//! The files of an export, before they are written.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Deref, DerefMut};

use crate::support::files::Blob;

/// Maps each file's path, with `/` between its parts, to its contents. A path that ends in `/` is a folder.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    files: BTreeMap<String, Blob>,
    /// The paths of the files that may be run.
    pub executables: BTreeSet<String>,
}

impl Tree {
    /// Gives each file the path that `rename` makes of its own.
    pub fn renamed(self, rename: impl Fn(&str) -> String) -> Self {
        Self {
            files: self.files.into_iter().map(|(path, blob)| (rename(&path), blob)).collect(),
            executables: self.executables.iter().map(|path| rename(path)).collect(),
        }
    }

    /// Gives a file's text, which is empty if there is no such file.
    pub fn text(&self, path: &str) -> std::io::Result<String> {
        let bytes = self.get(path).map(Blob::bytes).transpose()?.unwrap_or_default();
        Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
    }
}

impl Deref for Tree {
    type Target = BTreeMap<String, Blob>;

    fn deref(&self) -> &Self::Target {
        &self.files
    }
}

impl DerefMut for Tree {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.files
    }
}
