//! Exports a problem and its tests in a judge's layout. Each format turns a `Package` into a `Tree` of files.

pub mod adapt;
mod carry;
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
mod tree;
mod upgrade;
mod write;
mod yaml;

pub use destination::Destination;
pub use package::{Package, ProgramFiles, SolutionVerdicts, SourcePackage};
pub use problem_package::derived_uuid;
pub use refresh::uuid_in;
pub use rights::{Credits, Licence, Rights};
pub use statement::{Statement, TypesetStatement, escape_markdown};
pub use tests_only::PLAIN;
pub use tree::Tree;
pub use write::WriteOutcome;

use crate::model::{Error, PackageFlags, Result, TestCase};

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

    /// Fails if the format has no place for a part of the package, which shows before there are any tests.
    pub fn require_place_for(&self, package: &Package) -> Result<()> {
        let (name, format) = (&package.name, self.name);
        let is_domjudge = format == domjudge::FORMAT.name;
        let (need, others) = match (&package.source, &package.checker) {
            (Some(source), _) if self.upgrades(source) && source.has_scores => ("points", "kattis"),
            (Some(source), _) if is_domjudge && source.has_own_scoring => ("own scoring", "kattis"),
            (Some(SourcePackage { misread_by_domjudge: Some(part), .. }), _) if is_domjudge => {
                (*part, "kattis or icpc")
            }
            (_, Some(checker)) if is_domjudge && checker.has_subfolder() => ("checker's subfolder", "kattis or icpc"),
            _ if self.is_problem_package || format == PLAIN.name => return Ok(()),
            (_, Some(_)) if package.is_interactive => ("interactor", "kattis, icpc or domjudge"),
            (_, Some(checker)) if format != dmoj::FORMAT.name || !dmoj::can_run(checker) => {
                ("checker", "kattis, icpc or domjudge")
            }
            _ if package.flags != PackageFlags::default() => ("validator flags", "kattis, icpc or domjudge"),
            _ => return Ok(()),
        };
        Err(usage!("`{name}` needs its {need}, which format `{format}` cannot hold; use {others}"))
    }

    /// Whether the package is rewritten in a newer version. Otherwise it keeps its own, as Kattis and DOMjudge read both.
    pub fn upgrades(&self, source: &SourcePackage) -> bool {
        source.is_legacy && self.name == icpc::FORMAT.name
    }

    /// Whether the format states a time limit, even where its source leaves that to the judge.
    pub fn states_time_limit(&self) -> bool {
        self.name == domjudge::FORMAT.name
    }

    /// Lays out the files as they would lie in a folder.
    pub fn files(&self, package: &Package) -> Result<Tree> {
        self.require_place_for(package)?;
        let Some(source) = &package.source else { return (self.lay_out)(package) };
        let mut tree = source.carried(package)?;
        if self.states_time_limit() {
            domjudge::add_time_limit(&mut tree, package)?;
        }
        // Both of these would run an output validator that the source leaves unused.
        if !source.has_checker && (self.name == domjudge::FORMAT.name || self.upgrades(source)) {
            let unused =
                |path: &str| format!("{}{path}", if path.starts_with("output_validators/") { "unused_" } else { "" });
            tree = tree.renamed(unused);
        }
        if self.upgrades(source) { upgrade::upgraded(tree, package, source) } else { Ok(tree) }
    }

    /// Adds what an archive needs beyond those files. Their contents do not depend on the destination's name.
    pub fn arranged(&self, mut tree: Tree, package: &Package, destination: &Destination) -> Tree {
        if self.name == domjudge::FORMAT.name && destination.is_archive() {
            domjudge::add_folder_entries(&mut tree);
        }
        let folder = package.short_name();
        if self.zips_a_folder && destination.is_archive() {
            tree.renamed(|path| format!("{folder}/{path}"))
        } else {
            tree
        }
    }

    pub fn advice(&self, package: &Package, destination: &Destination) -> Result<Vec<String>> {
        if let Some(source) = &package.source {
            let own = match self.name == domjudge::FORMAT.name {
                true => domjudge::advise_on_carried(source, destination),
                false => Vec::from_iter(problem_package::naming_advice(package, destination)),
            };
            let is_newer = !source.is_legacy && self.name != icpc::FORMAT.name;
            let version =
                is_newer.then(|| "the package keeps its version, which is newer than the legacy one".to_owned());
            let included = (self.name == icpc::FORMAT.name && source.root.join("include").exists())
                .then(|| "BAPCtools does not add the files of include/ to a submission".to_owned());
            return Ok(package.notes.iter().cloned().chain(version).chain(included).chain(own).collect());
        }
        let mut advice =
            [package.notes.clone(), package.statement.notes.clone(), (self.advise)(package, destination)?].concat();
        if !package.subtasks.is_empty() && !self.holds_points {
            advice.push(format!(
                "format {} has no points, so the subtasks count as one set of tests; `kattis` and `dmoj` keep them",
                self.name
            ));
        }
        if self.is_problem_package && package.uuid.is_none() && package.identity.is_some() {
            advice.push(format!(
                "the UUID changes with the problem's files; to have a judge take later exports for updates, add \
                 `uuid: {}` to metadata.yaml",
                problem_package::uuid(package)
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
