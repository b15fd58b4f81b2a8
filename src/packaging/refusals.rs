//! Finds the parts of a problem that would be lost in an export, and refuses it then.

use crate::export::{Format, PLAIN};
use crate::inputs::Sources;
use crate::model::{Grading, Result, SAMPLE_FAMILY};
use crate::oracle::AnswerKey;
use crate::problem::{Convention, FixedTest};

pub fn require_exportable(key: &AnswerKey, format: &Format) -> Result<()> {
    let Sources { label, description, validators, interactor, .. } = &*key.sources;
    let name = format.name;
    if key.checker.is_missing {
        bail!("{label} sets isSpecialJudge, so its tests need a checker; add one");
    } else if description.source.is_some() && format.is_problem_package {
        if description.interactor.as_ref().is_some_and(|file| file.convention.is_none()) {
            bail!("a package is exported with its own output validator; leave out --interactor, or use `plain`");
        }
        return Ok(());
    } else if format.is_problem_package && validators.is_empty() {
        bail!("format `{name}` needs a validator, and {label} has none; add one or an input.spec, or use `plain`");
    } else if name == PLAIN.name {
        return Ok(());
    }
    let has_points = !description.subtasks.is_empty() || description.grading.as_ref().is_some_and(|it| it.has_scores);
    let (keeps_points, files) = (format.holds_points && has_points, description.conditions.options.data_files());
    let mut judges = description.checker.iter().chain(&description.interactor);
    let is_polygon = judges.any(|file| file.convention == Some(Convention::Testlib));
    let checker = key.checker.program.as_deref();
    let gives_scores = || -> Result<bool> {
        Ok(key.checker.may_give_scores()? || interactor.as_ref().map_or(Ok(false), |it| it.may_give_scores())?)
    };
    // An adapter can tell a full score from a lesser one only where scores are out of 1 or 100.
    let minds_scores = keeps_points
        || is_polygon
        || checker.is_some_and(|it| it.is_kattis() || interactor.is_some())
        || !format.is_problem_package;
    let has_arguments = description.tests.iter().any(|test| !test.arguments.checker.is_empty());
    let is_ungrouped =
        |test: &FixedTest| description.is_published && test.subtask.is_none() && test.family != SAMPLE_FAMILY;
    let loss = if !description.conditions.included.is_empty() {
        "the files that are added to each solution".to_owned()
    } else if let Some(file) = files.inputs.first().or(files.output.as_ref()) {
        format!("its file {file}, since the judge uses standard input and output")
    } else if keeps_points
        && description.subtasks.iter().flat_map(|it| it.subtask.shares.values()).any(|&points| points > 0.0)
    {
        "its points for single tests".to_owned()
    } else if keeps_points
        && (description.subtasks.is_empty() || description.grading.iter().any(Grading::minds_samples))
    {
        "the rules of its groups".to_owned()
    } else if let Some(test) = description.tests.iter().find(|test| keeps_points && is_ungrouped(test)) {
        format!("{}, which is in no group with points", test.shown)
    } else if key.checker.common_rule(description).is_none() && has_arguments {
        "the arguments of its checker".to_owned()
    } else if minds_scores && gives_scores()? {
        "the scores of its checker or interactor".to_owned()
    } else if let Some(checker) = checker
        && (key.checker.has_other_convention()
            || checker.is_kattis() && (!format.is_problem_package || interactor.is_some()))
    {
        format!(
            "{}; make it take the input, the output and the answer as files, and exit with 1 to reject",
            checker.title()
        )
    } else {
        return Ok(());
    };
    Err(usage!("in an export of {label}, format `{name}` cannot carry {loss}; `plain` writes the tests alone"))
}
