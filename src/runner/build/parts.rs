//! Collects the other files that a program needs, such as headers and modules. The compiler and the program see only
//! copies of these, and only files that are named like code are copied.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use super::encoding::to_utf8;
use super::mentions::{self, Mention};
use crate::model::Result;
use crate::runner::language::{Language, Modules};
use crate::support::files::{self, has_any_extension};
use crate::support::text::words;

/// A header may lie at most this many folders above the source file.
pub const MAX_FOLDERS_UP: usize = 6;
pub const MAX_FILES: usize = 500;
const HEADERS: [&str; 8] = ["h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tcc"];
const C_SOURCES: [&str; 4] = ["c", "cc", "cpp", "cxx"];

/// The places from which a program's other files may, and may not, be taken.
#[derive(Clone, Copy, Default)]
pub struct SearchPaths<'a> {
    /// The library folders, which are searched after the source's own folder.
    pub include: &'a [PathBuf],
    /// The canonical paths of other people's files and folders, which are off limits unless they hold the source
    /// itself.
    pub hidden: &'a [PathBuf],
    /// The canonical path of a student's file or folder. No link and no data file outside it is taken.
    pub hand_in: Option<&'a Path>,
    /// The canonical path of the problem's folder, from which only headers may be taken.
    pub problem: Option<&'a Path>,
}

#[derive(Default)]
pub struct Parts {
    /// The contents of each file, by its path relative to the source's folder.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    pub units: Vec<PathBuf>,
    pub origins: BTreeSet<PathBuf>,
}

/// The path of one of the user's files, and the path that its copy gets in the build.
#[derive(Clone)]
struct FileCopy {
    real: PathBuf,
    copy: PathBuf,
}

impl FileCopy {
    fn new(real: impl Into<PathBuf>, copy: impl Into<PathBuf>) -> Self {
        Self { real: real.into(), copy: copy.into() }
    }
}

struct Resolver<'a> {
    main: PathBuf,
    language: &'a Language,
    modules: Modules,
    reach: SearchPaths<'a>,
}

impl Parts {
    /// Adds the files that the main source refers to, directly or through other files.
    pub fn with_those_named(
        mut self,
        main: &Path,
        text: &[u8],
        language: &Language,
        reach: SearchPaths<'_>,
    ) -> Result<Self> {
        let Some(modules) = language.modules() else { return Ok(self) };
        let resolver =
            Resolver { main: main.canonicalize().unwrap_or_else(|_| main.to_owned()), language, modules, reach };
        let given = self.files.iter().filter(|(copy, _)| language.has_extension_of(copy) || is_header(copy));
        let given = given.map(|(copy, bytes)| (FileCopy::new(files::parent_of(main).join(copy), copy), bytes.clone()));
        let mut waiting = Vec::from_iter(given);
        waiting.push((FileCopy::new(main, main.file_name().unwrap_or_default()), text.to_vec()));
        let own_text = String::from_utf8_lossy(text);
        let own_names = mentions::declared(&own_text);
        let mut candidates: BTreeMap<PathBuf, Vec<u8>> = BTreeMap::new();
        while let Some((user, bytes)) = waiting.pop() {
            crate::support::interrupt::check()?;
            let text = String::from_utf8_lossy(&bytes);
            let used: BTreeSet<&str> = words(&text).filter(|word| !own_names.contains(word)).collect();
            let mentioned = mentions::of(modules, &user.copy, &text);
            for (file, is_unit) in mentioned.iter().flat_map(|mention| resolver.find(mention, &user, main)) {
                if modules == Modules::C && !is_unit {
                    // A source file that is included is not compiled a second time.
                    self.units.retain(|unit| *unit != file.copy);
                }
                if self.files.contains_key(&file.copy) || self.files.len() >= MAX_FILES {
                    continue;
                }
                let read = || files::read(&file.real).map(|bytes| to_utf8(bytes).0).unwrap_or_default();
                let bytes = candidates.entry(file.real.clone()).or_insert_with(read);
                if !is_unit || resolver.is_wanted_unit(&file, &String::from_utf8_lossy(bytes), &used) {
                    if is_unit {
                        self.units.push(file.copy.clone());
                    }
                    self.origins.extend(file.real.canonicalize());
                    self.files.insert(file.copy.clone(), bytes.clone());
                    waiting.push((file, bytes.clone()));
                }
            }
        }
        Ok(self)
    }
}

impl Resolver<'_> {
    /// Returns the files that a mention refers to, each with whether it must be passed to the compiler as a unit.
    fn find(&self, mention: &Mention, user: &FileCopy, main: &Path) -> Vec<(FileCopy, bool)> {
        let own_folder = FileCopy::new(files::parent_of(&user.real), files::parent_of(&user.copy));
        let beside = match self.modules {
            Modules::C | Modules::JavaScript | Modules::Rust => own_folder.clone(),
            _ => FileCopy::new(files::parent_of(main), ""),
        };
        let libraries = self.reach.include.iter().filter(|_| mention.is_in_libraries);
        let libraries = libraries.map(|folder| (FileCopy::new(folder, ""), true));
        let mut found: Vec<FileCopy> = Vec::new();
        for (folder, is_library) in mention.is_beside.then_some((beside, false)).into_iter().chain(libraries) {
            let stays_inside =
                |path: &&PathBuf| !is_library || normalized(path).is_some_and(|path| !path.starts_with(".."));
            let mut meanings =
                mention.paths.iter().filter(stays_inside).map(|path| self.files_at(&folder, path, is_library));
            found.extend(meanings.find(|found_files| !found_files.is_empty()).unwrap_or_default());
            if !found.is_empty() && !self.names_no_files() {
                break;
            }
        }
        if self.modules == Modules::Classes {
            // A file can also use the classes in its own folder, which may be a library's and not the main file's.
            let own_package = mention.paths.iter().filter(|path| *path == Path::new("."));
            found.extend(own_package.flat_map(|path| self.files_at(&own_folder, path, false)));
        }
        let headers = found.iter().filter(|header| self.modules == Modules::C && is_header(&header.real));
        let bodies = headers.flat_map(|header| {
            let body = |end| FileCopy::new(header.real.with_extension(end), header.copy.with_extension(end));
            self.language.extensions.iter().map(body).filter(|body| self.may_take(body, false))
        });
        let bodies: Vec<(FileCopy, bool)> = bodies.map(|body| (body, true)).collect();
        found.into_iter().map(|file| (file, self.names_no_files())).chain(bodies).collect()
    }

    fn names_no_files(&self) -> bool {
        matches!(self.modules, Modules::Classes | Modules::Go)
    }

    /// Returns the file at `path` within `folder`, or all the files of the package there, if they may be taken.
    fn files_at(&self, folder: &FileCopy, path: &Path, is_library: bool) -> Vec<FileCopy> {
        let real = folder.real.join(path);
        let reals: Vec<PathBuf> = match self.modules {
            Modules::Python if real.is_dir() => files::files_under(&real).unwrap_or_default(),
            Modules::Classes | Modules::Go => {
                let entries = real.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
                entries.filter(|path| self.language.has_extension_of(path)).sorted().collect()
            }
            _ => vec![real.clone()],
        };
        let copy_of = |file: &Path| normalized(&folder.copy.join(path).join(file.strip_prefix(&real).ok()?));
        let found = reals.iter().filter_map(|file| Some(FileCopy::new(file, copy_of(file)?)));
        found.filter(|file| self.may_take(file, is_library)).collect()
    }

    /// Whether a file may be copied into the build. A link is judged by its target, and a source file in a parent
    /// folder is refused because it may be someone else's solution.
    fn may_take(&self, file: &FileCopy, is_library: bool) -> bool {
        let Some(real) = file.real.canonicalize().ok().filter(|real| real.is_file()) else { return false };
        let is_source = self.language.has_extension_of(&real) && !file.copy.starts_with("..");
        let is_top_level = files::parent_of(&file.copy) == Path::new(".");
        let is_code = match self.modules {
            // A library's headers may have no extension, as the standard ones do not.
            Modules::C if is_library => {
                is_header(&real) || has_any_extension(&real, &C_SOURCES) || real.extension().is_none()
            }
            Modules::C => is_header(&real) || has_any_extension(&real, &C_SOURCES) && !file.copy.starts_with(".."),
            Modules::JavaScript => is_source || files::has_extension(&real, "json") && is_top_level,
            _ => is_source,
        };
        let mut closed =
            self.reach.hidden.iter().map(PathBuf::as_path).chain(self.reach.problem.filter(|_| !is_header(&real)));
        let is_hidden = closed.any(|other| real.starts_with(other) && !self.main.starts_with(other));
        // The main file is not copied again, except in languages where a module may import the program itself.
        let is_itself = real == self.main && !matches!(self.modules, Modules::Python | Modules::JavaScript);
        let is_foreign = !is_library
            && self.reach.hand_in.is_some_and(|home| !real.starts_with(home))
            && (file.real.ancestors().take(file.copy.iter().count()).any(Path::is_symlink)
                || files::has_extension(&real, "json"));
        // A report holds copies of the programs that failed in it.
        let is_in_report = real
            .ancestors()
            .skip(1)
            .any(|folder| !self.main.starts_with(folder) && folder.join("repro.json").is_file());
        is_code && !is_hidden && !is_itself && !is_foreign && !is_in_report
    }

    fn is_wanted_unit(&self, file: &FileCopy, text: &str, used: &BTreeSet<&str>) -> bool {
        let stem = file.copy.file_stem().unwrap_or_default().to_string_lossy();
        match mentions::has_entry(self.language, text) {
            // A file with its own `main` is another program, unless it is a Java class that is used: those often have a
            // `main` for testing.
            Some(true) => files::has_extension(&file.copy, "java") && stem != "Main" && used.contains(&*stem),
            _ => self.modules == Modules::C || !mentions::declared(text).is_disjoint(used),
        }
    }
}

pub fn is_header(path: &Path) -> bool {
    has_any_extension(path, &HEADERS)
}

/// Resolves `.` and `..` in a relative path. Returns `None` if the path is absolute or climbs too many folders.
fn normalized(path: &Path) -> Option<PathBuf> {
    let mut parts: Vec<Component<'_>> = Vec::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if matches!(parts.last(), Some(Component::Normal(_))) => drop(parts.pop()),
            Component::ParentDir if parts.len() < MAX_FOLDERS_UP => parts.push(part),
            Component::Normal(_) => parts.push(part),
            _ => return None,
        }
    }
    Some(parts.into_iter().collect())
}
