//! Exports a Kattis package as it is, but for the tests and the rights that were asked to change, and a limit
//! that its answers need.

use std::collections::HashSet;
use std::path::Path;

use yaml_rust2::yaml::Hash;
use yaml_rust2::{Yaml, YamlLoader};

use super::problem_package::{DEFAULT_OUTPUT_LIMIT, add_program};
use super::yaml::{emitted, mapping, text, with_key, yaml_string};
use super::{Package, SourcePackage, Tree, add_test, refresh};
use crate::model::Result;
use crate::support::files::{self, Blob};
use crate::support::interrupt;

const MAX_FILES: usize = 100_000;
/// The folders of the programs that only the jury sees.
const JURYS_FOLDERS: [&str; 7] = [
    "generators",
    "graders",
    "input_format_validators",
    "input_validators",
    "output_validator",
    "output_validators",
    "submissions",
];

/// The problems of a contest often share a header, without which their programs do not build.
fn is_shared_header(name: &str, real: &Path) -> bool {
    let is_header = |path: &Path| files::has_any_extension(path, &["h", "hh", "hpp"]);
    let is_jurys = name.split_once('/').is_some_and(|(top, _)| JURYS_FOLDERS.contains(&top));
    is_jurys && is_header(name.as_ref()) && is_header(real) && real.is_file()
}

impl SourcePackage {
    pub fn carried(&self, package: &Package) -> Result<Tree> {
        let mut tree = self.read()?;
        self.change_tests(&mut tree, package);
        package.input_validators.iter().for_each(|validator| add_program(&mut tree, "input_validators", validator));
        let mut yaml = tree.text("problem.yaml")?;
        let (stated, rights) = (package.credits.clone().checked().unwrap_or_default(), &package.rights);
        if stated.licence != rights.licence {
            yaml = with_key(&yaml, "license", Some(rights.licence.name()));
        }
        if stated.owner != rights.owner {
            yaml = with_key(&yaml, "rights_owner", rights.owner.as_deref().map(yaml_string).as_deref());
        }
        if let Some(limits) = raised_limits(&tree, package)? {
            yaml = with_key(&yaml, "limits", None) + &emitted(Hash::from_iter([(text("limits"), Yaml::Hash(limits))]));
        }
        if yaml != tree.text("problem.yaml")? {
            if !YamlLoader::load_from_str(&yaml).is_ok_and(|documents| documents.len() == 1) {
                bail!("problem.yaml must be changed, but does not have one key on each line");
            }
            tree.insert("problem.yaml".to_owned(), yaml.into());
        }
        Ok(tree)
    }

    fn read(&self) -> Result<Tree> {
        let (mut tree, home) = (Tree::default(), fs_err::canonicalize(&self.root)?);
        let walk = walkdir::WalkDir::new(&home).follow_links(true).min_depth(1).into_iter();
        for entry in walk.filter_entry(|entry| entry.file_name() != ".git" && entry.path() != home.join(refresh::LIST))
        {
            interrupt::check()?;
            let entry = match entry {
                // A link that leads nowhere holds nothing to carry.
                Err(error) if error.io_error().is_some_and(|it| it.kind() == std::io::ErrorKind::NotFound) => continue,
                entry => entry.map_err(std::io::Error::from)?,
            };
            let (path, real) = (entry.path(), fs_err::canonicalize(entry.path())?);
            let parts = path.strip_prefix(&home).unwrap_or(path).iter().map(|part| part.to_string_lossy());
            let name = Vec::from_iter(parts).join("/");
            if !(real.starts_with(&home) || is_shared_header(&name, &real)) {
                bail!(
                    "{name} is a link that leads out of the package, and would be published; put a copy in its place"
                );
            } else if tree.len() == MAX_FILES {
                bail!("the package holds more than {MAX_FILES} files");
            } else if entry.file_type().is_file() {
                // A zip that was made on Windows marks no file as one that may be run.
                let is_script = ["build", "run"].iter().any(|script| path.ends_with(script));
                tree.executables.extend((is_script || files::is_executable(path)).then(|| name.clone()));
                tree.insert(name, Blob::keep(&files::read_large(path)?)?);
            }
        }
        Ok(tree)
    }

    /// Removes the package's tests that are not among the exported ones, and adds those that are new.
    fn change_tests(&self, tree: &mut Tree, package: &Package) {
        let wanted: HashSet<_> = package.tests().map(|test| test.input.hash).collect();
        let input = |name: &String| ["in", "IN"].iter().find_map(|end| tree.get(&format!("data/{name}.{end}")));
        let own =
            Vec::from_iter(self.tests.iter().filter_map(|name| Some((format!("data/{name}"), input(name)?.hash))));
        let dropped: HashSet<&str> =
            own.iter().filter(|(_, hash)| !wanted.contains(hash)).map(|(stem, _)| &**stem).collect();
        tree.retain(|path, _| !path.rsplit_once('.').is_some_and(|(stem, _)| dropped.contains(stem)));
        let known: HashSet<_> = own.iter().map(|(_, hash)| hash).collect();
        for test in package.tests().filter(|test| !known.contains(&test.input.hash)) {
            let folder = match test.subtask.as_deref().filter(|name| *name != "secret") {
                _ if test.is_sample => "sample".to_owned(),
                Some(subtask) => format!("secret/{subtask}"),
                None => self.widest_group.clone(),
            };
            let mut stem = format!("data/{folder}/{}", test.name);
            while tree.contains_key(&format!("{stem}.in")) {
                stem += "-new";
            }
            add_test(tree, &stem, "ans", test);
        }
    }
}

/// Gives the package's `limits` with one for the output, if it has none and an answer is too long for a judge's default.
fn raised_limits(tree: &Tree, package: &Package) -> Result<Option<Hash>> {
    let is_too_long = package.longest_answer() > DEFAULT_OUTPUT_LIMIT << 20;
    let Some(mebibytes) = package.output_limit(DEFAULT_OUTPUT_LIMIT).filter(|_| is_too_long) else { return Ok(None) };
    let stated = mapping(tree, "problem.yaml")?.remove(&text("limits"));
    let mut limits = stated.and_then(Yaml::into_hash).unwrap_or_default();
    let old = limits.insert(text("output"), Yaml::Integer(mebibytes as i64));
    Ok(old.is_none_or(|old| old.is_null()).then_some(limits))
}
