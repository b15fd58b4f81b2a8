//! Holds what is unpacked for a class in one temporary folder, since each such folder keeps a file open.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;

use crate::model::Result;
use crate::runner;
use crate::support::files::{self, Staging};

#[derive(Default)]
pub struct Workspace(RefCell<Option<Arc<Staging>>>);

impl Workspace {
    /// Makes an empty folder, which lasts as long as the second value does.
    pub fn new_folder(&self) -> Result<(PathBuf, Arc<Staging>)> {
        runner::catch_signals()?;
        let staging = match self.0.take() {
            Some(staging) => staging,
            None => Arc::new(files::staging_folder(&std::env::temp_dir().join("class"))?),
        };
        self.0.replace(Some(Arc::clone(&staging)));
        Ok((tempfile::tempdir_in(staging.path())?.keep(), staging))
    }
}
