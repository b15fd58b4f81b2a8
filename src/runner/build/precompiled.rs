//! Keeps a precompiled `<bits/stdc++.h>`, since reading that header is most of the time that GCC takes on a solution.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::cache;
use crate::model::Result;
use crate::support::files;

/// GCC takes this file in place of the header if it lies in an include folder and was made with the same flags.
const FILE: &str = "bits/stdc++.h.gch";
/// A failure may come from a full disk or a killed compiler, so it is not remembered for good.
const RETRY_AFTER: Duration = Duration::from_secs(3_600);

/// Gives an include folder with the header for the compiler and flags that `recipe` names. If there is none yet, it calls
/// `build` with a folder for a file named `header`. Gives `None` on any failure, since the header only saves time.
pub fn folder(recipe: &str, build: impl FnOnce(&Path) -> Result<bool>) -> Option<PathBuf> {
    let all = crate::support::cache::folder("headers")?;
    let folder = all.join(&files::sha256(recipe.as_bytes())[..32]);
    std::fs::create_dir_all(folder.join("bits")).ok()?;
    let (lock, refused) = (File::open(&folder).ok()?, folder.join("refused"));
    lock.set_modified(SystemTime::now()).ok()?;
    if folder.join(FILE).exists() {
        return Some(folder);
    }
    // Building without the header is quicker than waiting for it.
    lock.try_lock().ok()?;
    let age = refused.metadata().and_then(|marker| marker.modified()).ok().and_then(|time| time.elapsed().ok());
    if !folder.join(FILE).exists() && age.is_none_or(|age| age > RETRY_AFTER) {
        cache::remove_unused(&all);
        let staged = tempfile::tempdir_in(&all).ok()?;
        if build(staged.path()).ok()? {
            File::open(staged.path().join("header")).ok()?.sync_all().ok()?;
            std::fs::rename(staged.path().join("header"), folder.join(FILE)).ok()?;
        } else {
            File::create(&refused).and_then(|marker| marker.set_modified(SystemTime::now())).ok()?;
        }
    }
    folder.join(FILE).exists().then_some(folder)
}
