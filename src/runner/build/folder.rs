//! Reads a folder that holds one program: it finds the main file, and collects all the others.

use std::path::{Path, PathBuf};

use super::encoding::{as_script, text_of, to_utf8};
use super::mentions;
use super::parts::{MAX_FILES, MAX_FOLDERS_UP, Parts, is_header};
use crate::model::Result;
use crate::runner::language::{Kind, Language, Modules};
use crate::support::files;

const MAX_BYTES: usize = 64 << 20;

pub fn read(folder: &Path, main: Option<&Path>, language: &Language) -> Result<(PathBuf, Parts)> {
    let refuse = |fault: &str| usage!("{} {fault}", folder.display());
    let paths = files::files_under(folder)?;
    if paths.len() > MAX_FILES {
        return Err(refuse(&format!("holds more than {MAX_FILES} files, too many for one program")));
    }
    let keeps_layout = keeps_layout(main, language);
    let named = main.map(|main| Ok(folder.join(main)));
    let main = named.unwrap_or_else(|| main_file(folder, &paths, language)).map_err(|fault| refuse(&fault))?;
    let (root, home) = (fs_err::canonicalize(folder)?, if keeps_layout { folder } else { files::parent_of(&main) });
    let (mut parts, mut total_bytes) = (Parts::default(), 0);
    for path in paths.iter().filter(|path| **path != main) {
        let real = fs_err::canonicalize(path)?;
        let is_code = language.has_extension_of(&real) || is_header(&real);
        let Some(copy) = seen_from(home, path).filter(|_| is_code || real.starts_with(&root)) else {
            return Err(refuse(&format!("holds {}, which leads out of it or lies too deep", path.display())));
        };
        let bytes = files::read_large(path)?;
        total_bytes += bytes.len();
        if total_bytes > MAX_BYTES {
            return Err(refuse(&format!("holds more than {} MiB, too much for one program", MAX_BYTES >> 20)));
        }
        let is_unit = match language.modules() {
            Some(Modules::C | Modules::Classes) => true,
            Some(Modules::Go) => path.parent() == Some(home) && !copy.to_string_lossy().ends_with("_test.go"),
            _ => false,
        };
        if is_unit && language.has_extension_of(path) {
            parts.units.push(copy.clone());
        }
        parts.origins.insert(real);
        parts.files.insert(copy, if is_code { to_utf8(bytes).0 } else { as_script(bytes) });
    }
    Ok((main, parts))
}

/// A Python driver may look for the submission by its path, so no file of such a program is moved or renamed.
pub fn keeps_layout(main: Option<&Path>, language: &Language) -> bool {
    main.is_some() && language.modules() == Some(Modules::Python)
}

fn main_file(folder: &Path, paths: &[PathBuf], language: &Language) -> Result<PathBuf, String> {
    if language.kind == Kind::Scripts {
        let script = ["build", "run"].map(|name| folder.join(name)).into_iter().find(|script| script.is_file());
        return script.ok_or_else(|| "has no `build` or `run` script".to_owned());
    }
    let sources: Vec<&PathBuf> = paths.iter().filter(|path| language.has_extension_of(path)).collect();
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let mentions_in = |path: &&PathBuf| {
        Some(mentions::of(language.modules()?, path, &String::from_utf8_lossy(&files::read(path).ok()?)))
    };
    let mentioned = sources.iter().filter_map(mentions_in).flatten().flat_map(|mention| mention.paths);
    let imported: Vec<PathBuf> = mentioned.map(|path| folder.join(path)).collect();
    let rank = |path: &Path| {
        let is_called_main = ["main", "__main__"].contains(&&*stem(path));
        let is_imported = imported.iter().any(|other| other == path);
        (can_start(path, language), path.parent() == Some(folder), is_called_main, !is_imported)
    };
    let mut ranked: Vec<_> = sources.iter().map(|&path| (rank(path), path)).collect();
    ranked.sort();
    match &ranked[..] {
        [] => Err(format!("holds no {} source", language.title)),
        [.., (lower, a), (higher, b)] if lower == higher => {
            Err(format!("could start at {} or at {}; name one of them main", a.display(), b.display()))
        }
        [.., (_, main)] => Ok((*main).clone()),
    }
}

/// Whether a file has a `main`, or is in a language that needs none.
pub fn can_start(path: &Path, language: &Language) -> bool {
    text_of(path).is_none_or(|text| mentions::has_entry(language, &text).unwrap_or(true))
}

fn seen_from(home: &Path, path: &Path) -> Option<PathBuf> {
    let mut ways = home.ancestors().take(MAX_FOLDERS_UP + 1).enumerate();
    ways.find_map(|(steps, above)| Some(PathBuf::from_iter(vec![".."; steps]).join(path.strip_prefix(above).ok()?)))
}
