//! Puts a plan, its lock and its long inputs on disk.

use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::model::Result;
use crate::support::files;
use crate::testset::{Plan, PlanFiles};

/// Files that were written, and that are removed again unless the rest of the run succeeds.
#[derive(Default)]
pub struct NewFiles(Vec<TempPath>);

impl NewFiles {
    /// Writes a new plan at `path`. A file that is there already must hold the same.
    pub fn of(path: &Path, plan: &PlanFiles, lock: &str) -> Result<Self> {
        let mut new = Self::default();
        new.write(path, plan.text.as_bytes())?;
        new.write(&Plan::lock_path(path), lock.as_bytes())?;
        new.write_inputs(path, plan).map(|()| new)
    }

    pub fn keep(mut self) {
        self.0.iter_mut().for_each(|file| file.disable_cleanup(true));
    }

    fn write_inputs(&mut self, path: &Path, plan: &PlanFiles) -> Result<()> {
        plan.inputs.iter().try_for_each(|(name, input)| self.write(&files::parent_of(path).join(name), &input.bytes()?))
    }

    fn write(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        if path.symlink_metadata().is_err() {
            fs_err::create_dir_all(files::parent_of(path))?;
            files::write_new(path, bytes)?;
            self.0.push(TempPath::try_from_path(path)?);
        } else if !files::read_large(path).is_ok_and(|found| found == bytes) {
            let advice = "nothing is overwritten, so remove it or name another file with --save-plan";
            bail!("{} already exists; {advice}, or bring the plan up to date with --plan and --update", path.display());
        }
        Ok(())
    }
}

/// Replaces the plan at `path`, and then removes the long inputs that `gen` wrote for it and that it no longer names.
pub fn replace(path: &Path, plan: &PlanFiles) -> Result<()> {
    let mut new = NewFiles::default();
    new.write_inputs(path, plan)?;
    fs_err::create_dir_all(files::parent_of(path))?;
    let old = files::read_large(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).unwrap_or_default();
    if old != plan.text {
        files::write_atomically(path, plan.text.as_bytes())?;
    }
    new.keep();
    let is_stale = |file: &PathBuf| {
        let name = files::name_of(file);
        let is_as_written = |bytes: Vec<u8>| name == format!("{}.in", &files::sha256(&bytes)[..16]);
        old.contains(&name) && !plan.text.contains(&name) && files::read_large(file).is_ok_and(is_as_written)
    };
    for file in files::entries_in(&Plan::inputs_path(path)).unwrap_or_default().into_iter().filter(is_stale) {
        fs_err::remove_file(file)?;
    }
    Ok(())
}
