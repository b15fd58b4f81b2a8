//! The package of a problem that a user brings.

mod programs;

use std::path::Path;

use itertools::Itertools;

use super::answers::OwnAnswers;
use super::program::{OwnProgram, Shared};
use crate::export::{Format, Package, ProgramFiles, Statement, adapt};
use crate::files;
use crate::model::{Error, Result};
use programs::{program, references, require_builds, source_of};

/// A package without its tests. `rejected*` programs are left out: a package files each under the
/// verdict that it must get, and their names do not say.
pub fn package(answers: &OwnAnswers, format: &Format) -> Result<Package> {
    let Shared { label, description, .. } = answers.shared();
    let validator = answers.sources.validator.as_ref().map(|validator| &*validator.program);
    if answers.checker.is_missing {
        return Err(Error::Usage(format!("{label} sets isSpecialJudge, so its tests need a checker; add one")));
    } else if format.is_problem_package && validator.is_none() {
        let format = format.name;
        return Err(Error::Usage(format!(
            "format `{format}` needs a validator, and {label} has none; add one, or use `plain`"
        )));
    }
    let statement = description.statement.as_deref().filter(|_| format.has_statement);
    let text = statement.map(files::read_text).transpose()?.unwrap_or_default();
    let mut notes: Vec<String> = Vec::new();
    if format.has_statement && text.trim().is_empty() {
        notes.push(format!("the statement holds only the title; write it in description.md, in {label}"));
    }
    if format.is_problem_package && description.uuid.is_none() {
        notes.push(format!(
            "any other problem named `{label}` gets the same UUID, and would replace this one on a judge; add a `uuid` \
             line to metadata.yaml"
        ));
    }
    // Only a judge that runs the programs cares what they are called.
    let mut program_notes: Vec<String> = Vec::new();
    let right: Vec<_> = answers.accepted_references().into_iter().map(source_of).try_collect()?;
    let accepted = references(&right, &mut program_notes);
    let mut carried = |own: &OwnProgram, adapt: fn(ProgramFiles) -> Result<ProgramFiles>| {
        let file = source_of(own)?;
        let program = program(&file, &mut program_notes);
        if !format.is_problem_package {
            return Ok(program);
        }
        let adapted = adapt(program)?;
        require_builds(&adapted, &file, &mut program_notes).map(|()| adapted)
    };
    let input_validator = validator.map(|own| carried(own, adapt::validator)).transpose()?;
    let checker = answers.checker.program.as_deref().map(|own| carried(own, adapt::checker)).transpose()?;
    notes.extend(program_notes.into_iter().filter(|_| format.is_problem_package));
    let title = description.title.as_ref().unwrap_or(label);
    let statement = Statement::new(&text, title, statement.and_then(Path::parent).unwrap_or(Path::new("")))?;
    let rule = answers.checker.rule().unwrap_or_default();
    Ok(Package {
        uuid: description.uuid.clone(),
        input_validator,
        checker,
        comparison: rule.comparison,
        tolerance: rule.tolerance,
        accepted,
        notes,
        name: label.clone(),
        statement,
        limits: description.limits,
        ..Package::default()
    })
}
