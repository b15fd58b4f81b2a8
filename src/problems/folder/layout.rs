//! Tells the role of each file of a problem folder from its name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::metadata::Metadata;
use super::recipe::Recipe;
use crate::model::{Error, Result};
use crate::runner::Table;

/// Files that lie beside programs and share their names, but are none.
const NOT_SOURCES: [&str; 17] = [
    "in", "out", "ans", "txt", "md", "log", "h", "hpp", "o", "exe", "class", "jar", "pyc", "bak", "orig", "swp", "pdb",
];

const METADATA: [&str; 2] = ["metadata.yaml", "metadata.yml"];
/// How the names of files with a role start.
const ROLES: [&str; 8] =
    ["correct", "rejected", "generator", "singlegen", "validator", "checker", "metadata", "description"];

/// Every list is sorted by name.
#[derive(Default)]
pub struct Layout {
    pub metadata: Metadata,
    pub references: Vec<PathBuf>,
    pub rejected: Vec<PathBuf>,
    pub generators: Vec<PathBuf>,
    pub single_generators: Vec<PathBuf>,
    pub inputs: Vec<PathBuf>,
    pub validator: Option<PathBuf>,
    pub checker: Option<PathBuf>,
    /// On files that seem meant to play a role, but play none.
    pub warnings: Vec<String>,
    /// The folder's files, by their names in lower case.
    files: BTreeMap<String, PathBuf>,
}

impl Layout {
    pub fn of(recipe: &Recipe) -> Result<Self> {
        let mut layout = recipe.folder.as_deref().map_or_else(|| Ok(Self::default()), Self::read)?;
        if !recipe.generators.is_empty() {
            layout.generators = recipe.generators.clone();
        }
        if let Some(reference) = &recipe.reference {
            layout.references.retain(|other| other != reference);
            layout.references.insert(0, reference.clone());
        }
        layout.validator = recipe.validator.clone().or(layout.validator);
        layout.checker = recipe.checker.clone().or(layout.checker);
        layout.metadata.tolerance = recipe.tolerance.or(layout.metadata.tolerance);
        layout.metadata.comparison = recipe.comparison.or(layout.metadata.comparison);
        let rule = layout.metadata.tolerance.map(|_| "a tolerance").or(layout.metadata.comparison.map(|_| "`compare`"));
        if let Some((checker, rule)) = layout.checker.as_ref().zip(rule) {
            let checker = checker.display();
            return Err(Error::Usage(format!("{checker} judges every answer, so {rule} would have no effect")));
        }
        layout.warnings = layout.files.iter().filter_map(|(name, path)| layout.warning(name, path)).collect();
        Ok(layout)
    }

    pub fn is_empty(&self) -> bool {
        [&self.references, &self.generators, &self.inputs].iter().all(|paths| paths.is_empty())
            && self.validator.is_none()
    }

    fn read(folder: &Path) -> Result<Self> {
        let mut paths: Vec<PathBuf> =
            fs_err::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
        paths.retain(|path| path.is_file() && !name_of(path).starts_with('.') && !name_of(path).ends_with('~'));
        paths.sort();
        let programs = |role: &str| -> Vec<PathBuf> {
            let has_role = |path: &&PathBuf| name_of(path).to_lowercase().starts_with(role) && is_source(path);
            paths.iter().filter(has_role).cloned().collect()
        };
        let only = |role: &str| {
            let mut found = programs(&format!("{role}."));
            match found.as_slice() {
                [a, b, ..] => {
                    Err(Error::Usage(format!("{} and {} are both the {role}; keep one", a.display(), b.display())))
                }
                _ => Ok(found.pop()),
            }
        };
        let files: BTreeMap<String, PathBuf> =
            paths.iter().map(|path| (name_of(path).to_lowercase(), path.clone())).collect();
        let metadata = METADATA.iter().find_map(|name| files.get(*name));
        let table = Table::get()?;
        let is_fixed = |path: &&PathBuf| is_input(&name_of(path).to_lowercase()) && table.of_file(path).is_none();
        Ok(Self {
            metadata: metadata.map_or_else(|| Ok(Metadata::default()), |path| Metadata::read(path))?,
            references: programs("correct"),
            rejected: programs("rejected"),
            generators: programs("generator"),
            single_generators: programs("singlegen"),
            inputs: paths.iter().filter(is_fixed).cloned().collect(),
            validator: only("validator")?,
            checker: only("checker")?,
            warnings: Vec::new(),
            files,
        })
    }

    /// The file that holds the answer to a fixed input or to a `singlegen` program, if there is one.
    pub fn answer_to(&self, path: &Path) -> Option<PathBuf> {
        let name = name_of(path);
        let names = ["out", "ans"].into_iter().flat_map(|suffix| {
            let swapped = name.split('.').map(|part| if part.eq_ignore_ascii_case("in") { suffix } else { part });
            [swapped.collect::<Vec<&str>>().join("."), format!("{name}.{suffix}")]
        });
        // `a.in` and `A.in` may each have their own.
        let find = |other: String| {
            Some(path.with_file_name(&other))
                .filter(|path| path.is_file())
                .or(self.files.get(&other.to_lowercase()).cloned())
        };
        names.filter(|other| *other != name).find_map(find)
    }

    /// `name` is in lower case.
    fn warning(&self, name: &str, path: &Path) -> Option<String> {
        let starts = |stems: &[&str]| stems.iter().any(|stem| name.starts_with(stem));
        let is_unused_program = |stem: &str, used: &Option<PathBuf>| {
            name.starts_with(stem) && used.is_none() && Table::get().is_ok_and(|table| table.of_file(path).is_some())
        };
        let has_input = || {
            let start = name.split('.').next().unwrap_or_default();
            let namesakes = self.files.range(start.to_owned()..).take_while(|(other, _)| other.starts_with(start));
            let mut namesakes = namesakes.filter(|(other, _)| other.split('.').next() == Some(start));
            namesakes.any(|(other, _)| is_input(other) || other.starts_with("singlegen") && is_source(Path::new(other)))
        };
        let is_answer = name != "a.out" && name.split('.').skip(1).any(|part| ["out", "ans"].contains(&part));
        let cause = match name.strip_suffix(".txt") {
            _ if is_answer => (!has_input()).then_some("it is an answer with no input")?,
            Some(rest) if rest.contains('.') && starts(&ROLES) => "its name ends in .txt",
            _ if starts(&["metadata."]) && !METADATA.iter().any(|name| self.files.contains_key(*name)) => {
                "the limits belong in metadata.yaml"
            }
            _ if is_unused_program("check", &self.checker) => "a checker is named like checker.cpp",
            _ if is_unused_program("valid", &self.validator) => "a validator is named like validator.cpp",
            _ => return None,
        };
        Some(format!("warning: {} is not used: {cause}", path.display()))
    }
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A program without an extension is one that somebody compiled by hand.
fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|found| !NOT_SOURCES.iter().any(|other| found.eq_ignore_ascii_case(other)))
}

fn is_input(name: &str) -> bool {
    let has = |suffix: &str| name.split('.').skip(1).any(|part| part == suffix);
    (has("in") || name.starts_with("testcase")) && !["out", "ans", "bak", "orig"].into_iter().any(has)
}
