//! Makes sure that a package's folder leads to nothing outside itself. It may come from anyone, and what is read from
//! it is quoted in reports.

use std::path::Path;

use super::Root;
use crate::model::Result;
use crate::support::files;

/// The problems of a contest often share a header or a script, and its tools link to what they build.
const SHARED_FILES: [&str; 6] = ["h", "hh", "hpp", "pdf", "sh", "tex"];
/// Nothing in these folders is read, but for `GENERATORS_LIST`.
const UNREAD_FOLDERS: [&str; 7] =
    [".git", "attachments", "generators", "problem_slide", "problem_statement", "solution", "statement"];
pub const GENERATORS_LIST: &str = "generators/generators.yaml";

pub fn require_inside(root: &Root) -> Result<()> {
    let home = fs_err::canonicalize(&root.real)?;
    let is_unread = |path: &Path| UNREAD_FOLDERS.iter().any(|name| path.starts_with(home.join(name)));
    let walk =
        walkdir::WalkDir::new(&home).sort_by_file_name().into_iter().filter_entry(|entry| !is_unread(entry.path()));
    for path in walk.map(|entry| entry.map(walkdir::DirEntry::into_path)).chain([Ok(home.join(GENERATORS_LIST))]) {
        let path = path.map_err(std::io::Error::from)?;
        let shown = || root.real.join(path.strip_prefix(&home).unwrap_or(&path));
        let may_be_shared = files::has_any_extension(&path, &SHARED_FILES);
        let Ok(real) = path.canonicalize() else {
            // Emacs locks a file with a link that leads nowhere.
            if path.is_symlink() && !may_be_shared && !files::name_of(&path).starts_with(".#") {
                return Err(root.fault(&shown(), "is a link that leads nowhere"));
            }
            continue;
        };
        let is_shared = may_be_shared && real.extension() == path.extension();
        // A folder that is not walked could hold links of its own.
        let fault = if !real.is_file() && !real.is_dir() {
            "is not a regular file"
        } else if real.starts_with(&home) && !(real.is_dir() && is_unread(&real) && has_outward_link(&real, &home))
            || is_shared
        {
            continue;
        } else {
            "is a link that leads out of the package; put a copy in its place"
        };
        return Err(root.fault(&shown(), fault));
    }
    Ok(())
}

fn has_outward_link(folder: &Path, home: &Path) -> bool {
    let entries = walkdir::WalkDir::new(folder).follow_links(true).into_iter().flatten();
    entries.flat_map(|entry| entry.path().canonicalize()).any(|real| !real.starts_with(home))
}
