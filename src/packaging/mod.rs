//! Gathers a user's statement and programs into a `Package`, which `export` then lays out for a judge.

mod programs;
mod refusals;
mod scoring;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use crate::export::{Format, Package, ProgramFiles, SolutionVerdicts, Statement, adapt};
use crate::inputs::{Rules, Sources};
use crate::model::{Error, Limits, Result, Rule};
use crate::oracle::AnswerKey;
use crate::problem::SubtaskDefinition;
use crate::programs::{ProblemProgram, is_checktestdata};
use crate::support::files;
use programs::{program, references, require_builds, source_of};

/// Builds a package that has no tests yet. `verdicts_by_name` decides whether each solution is carried as accepted or
/// as wrong.
pub fn package(
    key: &AnswerKey,
    [right, others]: [&[Arc<ProblemProgram>]; 2],
    limits: Limits,
    format: &Format,
    verdicts_by_name: &BTreeMap<String, SolutionVerdicts>,
) -> Result<Package> {
    let Sources { label, description, subtasks, .. } = &*key.sources;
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
    let typeset_statement = description.typeset_statement.clone().filter(|_| format.is_problem_package);
    if format.has_statement && text.trim().is_empty() && typeset_statement.is_none() {
        let advice = if description.is_published {
            "a package's own is not carried over".into()
        } else {
            format!("write it in description.md, in {label}")
        };
        notes.push(format!("the statement holds only the title; {advice}"));
    }
    // Notes on the programs are kept apart, since they matter only in a format whose judge builds and runs them.
    let mut program_notes: Vec<String> = Vec::new();
    let (mut sources, mut filed) = (Vec::new(), Vec::new());
    for (index, original) in right.iter().chain(others).enumerate().filter(|_| format.has_statement) {
        let (is_right, verdicts) = (index < right.len(), verdicts_by_name.get(&original.solver_name()));
        // The reference always goes in as accepted, since a judge needs one. A wrong solution that failed no test is
        // left out, since it would lengthen the judge's time limit.
        let was_run = verdicts.is_some();
        let verdicts = match verdicts {
            _ if index == 0 => SolutionVerdicts::default(),
            Some(verdicts) if is_right || !verdicts.failures.is_empty() => verdicts.clone(),
            None if is_right => SolutionVerdicts::default(),
            _ => continue,
        };
        match source_of(original) {
            Err(Error::Usage(cause)) if !is_right => notes.push(format!("{cause}; it is left out")),
            source => {
                sources.push(source?);
                filed.push((verdicts, was_run));
            }
        }
    }
    let solutions = references(&sources, &mut program_notes).into_iter().zip(filed).collect_vec();
    let were_run = solutions.iter().filter(|(_, (_, was_run))| *was_run);
    let judged =
        were_run.map(|(it, (how, _))| (it.folder_name().unwrap_or(&it.file_name).to_owned(), how.clone())).collect();
    let (accepted, wrong): (Vec<_>, Vec<_>) =
        solutions.into_iter().map(|(program, (how, _))| (program, how)).partition(|(_, how)| how.failures.is_empty());
    let mut carried = |original: &ProblemProgram, adapt: fn(ProgramFiles) -> Result<ProgramFiles>| {
        if is_checktestdata(original.path()) {
            return Ok(ProgramFiles::new("validator.ctd", files::read(original.path())?));
        }
        let file = source_of(original)?;
        let program = program(&file, &mut program_notes);
        if !format.is_problem_package || original.is_kattis() {
            return Ok(program);
        }
        let adapted = adapt(program)?;
        require_builds(&adapted, &file, &mut program_notes).map(|()| adapted)
    };
    let mut input_validators: Vec<_> =
        validators.iter().map(|original| carried(original, adapt::validator)).try_collect()?;
    let is_taken = input_validators.iter().any(|carried| carried.file_name.to_lowercase().starts_with("input_spec."));
    let name = if is_taken { "generated_input_spec.cpp" } else { "input_spec.cpp" };
    input_validators.extend(spec.as_ref().map(|spec_file| ProgramFiles::new(name, spec_file.spec.as_cpp())));
    let words = |definition: &SubtaskDefinition| definition.arguments.validators.first().cloned().unwrap_or_default();
    for (number, Rules { definition, written: spec_file, .. }) in (1..).zip(&subtasks.0) {
        let source = spec_file.as_ref().map(|spec_file| spec_file.spec.as_cpp_for(&words(definition)));
        input_validators.extend(source.map(|source| ProgramFiles::new(&format!("subtask_{number}_spec.cpp"), source)));
    }
    let checker = match (
        key.sources.interactor.as_ref().map(|interactor| &*interactor.program),
        key.checker.program.as_deref(),
    ) {
        (Some(interactor), Some(checker)) if format.is_problem_package => {
            let mut plain =
                |original: &ProblemProgram| Ok::<_, Error>(program(&source_of(original)?, &mut program_notes));
            Some(adapt::joined(plain(interactor)?, plain(checker)?)?)
        }
        (Some(original), _) => Some(carried(original, adapt::interactor)?),
        (None, original) => original.map(|original| carried(original, adapt::checker)).transpose()?,
    };
    notes.extend(program_notes.into_iter().filter(|_| format.is_problem_package));
    let scored = if format.has_statement && format.holds_points { &description.subtasks[..] } else { &[] };
    let (text, table_notes) = scoring::with_subtasks(&text, scored);
    notes.extend(table_notes);
    let statement = Statement::new(&text, title, statement.and_then(Path::parent).unwrap_or(Path::new("")))?;
    Ok(Package {
        typeset_statement,
        judged,
        input_validators,
        checker,
        is_interactive: description.interactor.is_some(),
        comparison,
        tolerance,
        flags: package_flags.unwrap_or_default(),
        accepted: accepted.into_iter().map(|(program, _)| program).collect(),
        wrong,
        subtasks: description.subtasks.iter().map(|it| (it.subtask.clone(), words(it))).collect(),
        notes,
        statement,
        ..bare
    })
}
