//! Gathers a user's statement and programs into a `Package`, which `export` then lays out for a judge.

mod programs;
mod scoring;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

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
    let spec = &key.sources.validators.spec;
    let validator = key.sources.validators.programs.first().map(Arc::as_ref);
    if key.checker.is_missing {
        bail!("{label} sets isSpecialJudge, so its tests need a checker; add one");
    } else if format.is_problem_package && validator.is_none() && spec.is_none() {
        let format = format.name;
        bail!("format `{format}` needs a validator, and {label} has none; add one or an input.spec, or use `plain`");
    }
    let statement = description.statement.as_deref().filter(|_| format.has_statement);
    let text = statement.map(files::read_text).transpose()?.unwrap_or_default();
    let mut notes: Vec<String> = Vec::new();
    let Rule { comparison, tolerance, package_flags } = common_rule(key)?;
    if !description.conditions.included.is_empty() && format.has_statement {
        bail!("the solutions of {label} need the files of include/, which an export cannot carry; use `plain`");
    } else if format.holds_points && description.subtasks.iter().any(|definition| !definition.subtask.shares.is_empty())
    {
        bail!("{label} gives points for single tests, which an export cannot carry; use a format without points");
    }
    let has_groups = description.subtasks.is_empty()
        && description.tests.iter().any(|test| test.arguments.validators.iter().any(|words| !words.is_empty()));
    let loses_validation = format.is_problem_package && (has_groups || description.validators.len() > 1);
    if loses_validation && let Some(name) = validator.map(ProblemProgram::name) {
        notes.push(format!("the only validator that is carried is {name}, and only a subtask gives it arguments"));
    }
    if format.has_statement && text.trim().is_empty() {
        let advice = if description.is_published {
            "a package's own is not carried over".into()
        } else {
            format!("write it in description.md, in {label}")
        };
        notes.push(format!("the statement holds only the title; {advice}"));
    }
    if format.is_problem_package && description.uuid.is_none() && !description.is_published {
        notes.push(format!(
            "any other problem named `{label}` gets the same UUID, and would replace this one on a judge; add a `uuid` \
             line to metadata.yaml"
        ));
    }
    // Notes on the programs are kept apart, since they matter only in a format whose judge builds and runs them.
    let mut program_notes: Vec<String> = Vec::new();
    let (mut sources, mut filed) = (Vec::new(), Vec::new());
    for (index, original) in right.iter().chain(others).enumerate().filter(|_| format.has_statement) {
        let (is_right, verdicts) = (index < right.len(), verdicts_by_name.get(&original.solver_name()));
        // The reference always goes in as accepted, since a judge needs one. A wrong solution that failed no test is
        // left out, since it would lengthen the judge's time limit.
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
                filed.push(verdicts);
            }
        }
    }
    let (accepted, wrong): (Vec<_>, Vec<_>) =
        references(&sources, &mut program_notes).into_iter().zip(filed).partition(|(_, how)| how.failures.is_empty());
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
    let mut input_validators =
        Vec::from_iter(validator.map(|original| carried(original, adapt::validator)).transpose()?);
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
        (Some(_), Some(_)) if format.is_problem_package => {
            bail!(
                "{label} has an interactor and a checker, but a package has one program for both; join them, or use `plain`"
            );
        }
        (Some(original), _) => Some(carried(original, adapt::interactor)?),
        (None, Some(original)) if format.has_statement && key.checker.has_other_convention() => {
            let convention = "take the input, the output and the answer, and exit with 1 to reject";
            bail!("format `{}` cannot carry {}; make it {convention}, or use `plain`", format.name, original.title());
        }
        (None, original) => original.map(|original| carried(original, adapt::checker)).transpose()?,
    };
    notes.extend(program_notes.into_iter().filter(|_| format.is_problem_package));
    let title = description.title.as_ref().unwrap_or(label);
    let scored = if format.has_statement && format.holds_points { &description.subtasks[..] } else { &[] };
    let (text, table_notes) = scoring::with_subtasks(&text, scored);
    notes.extend(table_notes);
    let statement = Statement::new(&text, title, statement.and_then(Path::parent).unwrap_or(Path::new("")))?;
    Ok(Package {
        uuid: description.uuid.clone(),
        input_validators,
        checker,
        is_interactive: description.interactor.is_some(),
        comparison,
        tolerance,
        flags: package_flags.unwrap_or_default(),
        accepted: accepted.into_iter().map(|(program, _)| program).collect(),
        wrong,
        subtasks: description.subtasks.iter().map(|it| (it.subtask.clone(), words(it))).collect(),
        credits: description.credits.clone(),
        notes,
        name: label.clone(),
        statement,
        limits,
        ..Package::default()
    })
}

/// Returns the comparison rule that all tests share. It fails if the checker needs arguments, which an export cannot
/// carry.
fn common_rule(key: &AnswerKey) -> Result<Rule> {
    let Sources { label, description, .. } = &*key.sources;
    let has_arguments = description.tests.iter().any(|test| !test.arguments.checker.is_empty());
    match key.checker.common_rule(description) {
        None if has_arguments => {
            Err(usage!("{label} gives arguments to its output validator, which an export cannot carry"))
        }
        rule => Ok(rule.unwrap_or_default()),
    }
}
