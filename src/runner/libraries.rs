//! Finds the library folders that the user's environment variables name, such as `PYTHONPATH`.

use std::env;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::language::{Language, Modules};
use super::sys::Launch;
use crate::support::files;

#[derive(Clone, Debug, Default)]
pub struct Libraries {
    /// Each variable with the folders that are passed on in it. The toolchain may read these folders.
    shown: Vec<(String, Vec<PathBuf>)>,
    /// The folders from which the files that a source refers to are copied, as they are from the source's own folder.
    pub searched: Vec<PathBuf>,
}

impl Libraries {
    /// Reads the language's library variables. A folder that holds the user's own work, as with `PYTHONPATH=.`, is
    /// searched but not made readable, since it may hold the answers.
    pub fn of<'a>(language: &Language, source: &Path, hidden: impl Iterator<Item = &'a Path>) -> Self {
        let own = [env::current_dir().ok(), env::home_dir(), Some(source.to_owned())].into_iter().flatten();
        let private: Vec<PathBuf> =
            own.filter_map(|path| path.canonicalize().ok()).chain(hidden.map(Path::to_owned)).collect();
        let mut libraries = Self::default();
        for variable in &language.library_variables {
            let Some(value) = env::var_os(variable) else { continue };
            let mut shown: Vec<PathBuf> = Vec::new();
            for entry in env::split_paths(&value).flat_map(jars_of).filter_map(|entry| entry.canonicalize().ok()) {
                let is_private = private.iter().any(|path| path.starts_with(&entry));
                // The user's headers are copied, so that they count in the cache key and go into exports. System
                // headers stay where they are.
                let has_own_headers = language.modules() == Some(Modules::C)
                    && !["stdio.h", "cstdio"].iter().any(|standard| entry.join(standard).exists());
                if is_private || has_own_headers {
                    libraries.searched.push(entry.clone());
                }
                if !is_private {
                    shown.push(entry);
                }
            }
            libraries.shown.push((variable.clone(), shown));
        }
        libraries
    }

    pub fn show_to(&self, launch: &mut Launch) {
        for (variable, entries) in &self.shown {
            let value = env::join_paths(entries).unwrap_or_default();
            // A JVM reads the variable only when it has no `-cp`, and kotlinc never does.
            if variable == "CLASSPATH" && !entries.is_empty() {
                match launch.command.iter_mut().skip_while(|word| *word != "-cp").nth(1) {
                    Some(class_path) => class_path.extend([":".as_ref(), value.as_os_str()]),
                    None => launch.command.extend(["-cp".into(), value.clone()]),
                }
            }
            launch.environment.push((variable.clone(), value));
            launch.allow_reading(entries);
        }
    }
}

/// In a class path, `DIR/*` stands for the jars in a folder.
fn jars_of(entry: PathBuf) -> Vec<PathBuf> {
    if !entry.ends_with("*") {
        return vec![entry];
    }
    let paths = files::parent_of(&entry).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| files::has_extension(path, "jar")).sorted().collect()
}
