//! Gathers a user's statement and programs into a `Package`, which `export` then lays out for a judge.

mod carrier;
mod programs;
mod refusals;
mod scoring;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use crate::export::{Format, PLAIN, Package, ProgramFiles, SolutionVerdicts, Statement};
use crate::inputs::Sources;
use crate::model::{Limits, Result, Rule};
use crate::oracle::AnswerKey;
use crate::programs::ProblemProgram;
use crate::support::files;
use carrier::{Carrier, validator_words};

/// Builds a package that has no tests yet. `verdicts_by_name` decides whether each solution is carried as accepted or
/// as wrong.
pub fn package(
    key: &AnswerKey,
    [right, others]: [&[Arc<ProblemProgram>]; 2],
    limits: Limits,
    format: &Format,
    verdicts_by_name: &BTreeMap<String, SolutionVerdicts>,
) -> Result<Package> {
    let Sources { label, description, .. } = &*key.sources;
    let (spec, title) = (&key.sources.validators.spec, description.title.as_ref().unwrap_or(label));
    let validators = &key.sources.validators.programs;
    let (uuid, credits) = (description.uuid.clone(), description.credits.clone());
    let bare = Package { uuid, credits, name: label.clone(), limits, ..Package::default() };
    refusals::require_exportable(key, format)?;
    if let Some(source) = description.source.clone().filter(|_| format.is_problem_package) {
        let spec = spec.iter().filter(|_| validators.is_empty());
        let input_validators = spec.map(|it| ProgramFiles::new("input_spec.cpp", it.spec.as_cpp())).collect();
        let (statement, judged) = (Statement::new("", title, Path::new(""))?, verdicts_by_name.clone());
        return Ok(Package { source: Some(source), input_validators, statement, judged, ..bare });
    }
    let statement = description.statement.as_deref().filter(|_| format.has_statement);
    let text = statement.map(files::read_text).transpose()?.unwrap_or_default();
    let mut notes: Vec<String> = Vec::new();
    let Rule { comparison, tolerance, package_flags } = key.checker.common_rule(description).unwrap_or_default();
    let has_groups = description.subtasks.is_empty()
        && description.tests.iter().any(|test| test.arguments.validators.iter().any(|words| words.len() > 2));
    if format.is_problem_package && has_groups {
        notes.push("the validators are not told a test's group, since only a subtask gives them arguments".to_owned());
    }
    let conditions = &description.conditions;
    if format.name != PLAIN.name && (!conditions.languages.is_empty() || conditions.code_bytes.is_some()) {
        notes.push("the package limits the languages or the size of the code; set that on the judge's site".to_owned());
    }
    let typeset_statement = description.typeset_statement.clone().filter(|_| format.is_problem_package);
    if format.has_statement && text.trim().is_empty() && typeset_statement.is_none() {
        let advice = if description.is_published {
            "a package's own is not carried over".into()
        } else {
            format!("write it in description.md, in {label}")
        };
        notes.push(format!("the statement holds only the title; {advice}"));
    }
    let mut carrier = Carrier { key, format, notes, program_notes: Vec::new() };
    let with_solutions = carrier.with_solutions([right, others], verdicts_by_name, bare)?;
    let (input_validators, checker) = (carrier.input_validators()?, carrier.output_validator()?);
    let mut notes = carrier.into_notes();
    let scored = if format.has_statement && format.holds_points { &description.subtasks[..] } else { &[] };
    let (text, table_notes) = scoring::with_subtasks(&text, scored);
    notes.extend(table_notes);
    let statement = Statement::new(&text, title, statement.and_then(Path::parent).unwrap_or(Path::new("")))?;
    Ok(Package {
        typeset_statement,
        input_validators,
        checker,
        is_interactive: description.interactor.is_some(),
        comparison,
        tolerance,
        flags: package_flags.unwrap_or_default(),
        subtasks: description.subtasks.iter().map(|it| (it.subtask.clone(), validator_words(it))).collect(),
        notes,
        statement,
        ..with_solutions
    })
}
