//! The package of a problem that a user brings.

use super::own_programs::{program, references, require_builds};
use crate::export::{Format, Package, Program, Statement, adapt};
use crate::model::{Error, Problem, Result};
use crate::problems::{Folder, SourceFile};

/// A package without its tests. `rejected*` programs are left out: a package files each under the
/// verdict that it must get, and their names do not say.
pub fn package(folder: &Folder, format: &Format) -> Result<Package> {
    let (sources, name) = (folder.sources()?, folder.name());
    if format.is_problem_package && sources.validator.is_none() {
        let format = format.name;
        return Err(Error::Usage(format!(
            "format `{format}` needs a validator, and {name} has none; add one, or use `plain`"
        )));
    }
    let mut notes: Vec<String> = Vec::new();
    if format.has_statement && sources.description.is_none() {
        notes.push(format!("the statement holds only the title; write it in description.md, in {name}"));
    }
    if format.is_problem_package && sources.uuid.is_none() {
        notes.push(format!(
            "any other problem named `{}` gets the same UUID, and would replace this one on a judge; add a `uuid` \
             line to metadata.yaml",
            sources.name
        ));
    }
    // Only a judge that runs the programs cares what they are called.
    let mut program_notes: Vec<String> = Vec::new();
    let accepted = references(&sources.references, &mut program_notes);
    let mut carried = |file: &SourceFile, adapt: fn(Program) -> Result<Program>| {
        let program = program(file, &mut program_notes);
        if !format.is_problem_package {
            return Ok(program);
        }
        let adapted = adapt(program)?;
        require_builds(&adapted, file, &mut program_notes).map(|()| adapted)
    };
    let input_validator = sources.validator.as_ref().map(|file| carried(file, adapt::validator)).transpose()?;
    let checker = sources.checker.as_ref().map(|file| carried(file, adapt::checker)).transpose()?;
    notes.extend(program_notes.into_iter().filter(|_| format.is_problem_package));
    let description = sources.description.filter(|_| format.has_statement).unwrap_or_default();
    Ok(Package {
        statement: Statement::new(&description, sources.title.as_ref().unwrap_or(&sources.name), &sources.folder)?,
        name: sources.name,
        uuid: sources.uuid,
        limits: folder.limits(),
        samples: Vec::new(),
        secret: Vec::new(),
        input_validator,
        answer_validator: None,
        checker,
        comparison: sources.comparison,
        tolerance: sources.tolerance,
        accepted,
        wrong: Vec::new(),
        rights: Default::default(),
        notes,
    })
}
