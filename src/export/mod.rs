//! Exports a problem and its tests in a judge's layout. Each format turns a `Package` into a `Tree` of files.

pub mod adapt;
mod comparison;
mod destination;
mod dmoj;
mod domjudge;
mod icpc;
mod kattis;
mod package;
mod problem_package;
mod refresh;
mod rights;
mod statement;
#[cfg(test)]
mod tests;
mod tests_only;
mod write;

use std::collections::BTreeMap;

pub use destination::Destination;
pub use package::{Package, ProgramFiles, SolutionVerdicts};
pub use rights::{Credits, Licence, Rights};
pub use statement::{Statement, escape_markdown};
pub use tests_only::PLAIN;
pub use write::WriteOutcome;

use crate::model::{Error, PackageFlags, Result, TestCase};
use crate::support::files::Blob;

/// Maps each file's path, with `/` between its parts, to its contents. A path that ends in `/` is a folder.
pub type Tree = BTreeMap<String, Blob>;

pub struct Format {
    pub name: &'static str,
    pub description: &'static str,
    /// The format has a place for a licence and a rights owner, and its judge runs the validator and the checker.
    pub is_problem_package: bool,
    pub has_statement: bool,
    pub holds_points: bool,
    /// The format's archive holds one folder named after the problem, and not loose files.
    zips_a_folder: bool,
    lay_out: fn(&Package) -> Result<Tree>,
    /// Returns what the user must still do or know after the export.
    advise: fn(&Package, &Destination) -> Result<Vec<String>>,
}

pub const FORMATS: &[Format] =
    &[PLAIN, kattis::FORMAT, icpc::FORMAT, domjudge::FORMAT, dmoj::FORMAT, tests_only::QDUOJ];

impl Format {
    pub fn named(name: &str) -> Result<&'static Self> {
        let found = FORMATS.iter().find(|format| format.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::unknown("format", name, FORMATS.iter().map(|format| format.name)))
    }

    /// Fails if the format has no place for the package's checker, which shows before there are any tests.
    pub fn require_place_for_checker(&self, package: &Package) -> Result<()> {
        let need = match package.checker {
            _ if self.is_problem_package || self.name == PLAIN.name => return Ok(()),
            Some(_) if package.is_interactive => "interactor",
            Some(_) => "checker",
            None if package.flags != PackageFlags::default() => "validator flags",
            None => return Ok(()),
        };
        let (name, format) = (&package.name, self.name);
        Err(usage!("`{name}` needs its {need}, which format `{format}` cannot hold; use kattis, icpc or domjudge"))
    }

    /// Lays out the files for the folder or archive at `destination`. Their contents do not depend on the destination's
    /// name.
    pub fn files(&self, package: &Package, destination: &Destination) -> Result<Tree> {
        let mut tree = (self.lay_out)(package)?;
        if self.name == domjudge::FORMAT.name && destination.is_archive() {
            domjudge::add_folder_entries(&mut tree);
        }
        if !(self.zips_a_folder && destination.is_archive()) {
            return Ok(tree);
        }
        let folder = package.short_name();
        Ok(tree.into_iter().map(|(path, bytes)| (format!("{folder}/{path}"), bytes)).collect())
    }

    pub fn advice(&self, package: &Package, destination: &Destination) -> Result<Vec<String>> {
        let mut advice =
            [package.notes.clone(), package.statement.notes.clone(), (self.advise)(package, destination)?].concat();
        if !package.subtasks.is_empty() && !self.holds_points {
            advice.push(format!(
                "format {} has no points, so the subtasks count as one set of tests; `kattis` and `dmoj` keep them",
                self.name
            ));
        }
        let is_stated = package.rights.licence != Licence::Unknown;
        if self.is_problem_package && !is_stated {
            advice.push("the licence is `unknown`; set it with --license and --rights-owner".to_owned());
        } else if !self.is_problem_package && (is_stated || package.rights.owner.is_some()) {
            advice.push(format!("format {} has no place for a licence or an owner, so they are left out", self.name));
        }
        Ok(advice)
    }
}

/// Adds a test's input and answer, as `STEM.in` and `STEM.EXTENSION`.
fn add_test(tree: &mut Tree, stem: &str, answer_extension: &str, test: &TestCase) {
    tree.insert(format!("{stem}.in"), test.input.clone());
    tree.insert(format!("{stem}.{answer_extension}"), test.answer.clone());
}

/// Quotes a text for YAML. It uses JSON's quoting, since a JSON string is a YAML string too.
fn yaml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
