//! The parts of a problem that a user brings, made from its programs and files.

mod answers;
mod checker;
mod checktestdata;
mod description;
mod designs;
mod drafting;
mod edit_filter;
mod export;
mod generator;
mod input;
mod interactor;
mod kattis_checker;
mod mutants;
mod program;
mod reach;
mod schedule;
mod shrinker;
mod sources;
mod spec_cases;
mod stream;
mod subtasks;
mod validator;
mod version;

use std::sync::Arc;

use crate::model::{ProblemOrigin, Result, Role, SolverEntry};
use crate::problem::{GivenTest, Notes, Problem, identity, label_of};
use crate::runner::{Interactor, Options};
use crate::spec::InputSpec;
use answers::OwnAnswers;
use checker::Checker;
pub use description::*;
pub use input::{Input, weight};
use interactor::OwnInteractor;
use program::{Duty, OwnProgram, Shared};
use shrinker::OwnShrinker;
use sources::Sources;
use validator::Validators;
pub use version::text_hash;

/// Builds nothing yet.
pub fn problem(description: Description, options: &Options) -> Result<Problem> {
    let spec = description
        .spec
        .as_ref()
        .filter(|_| !options.ignores_spec)
        .map(|file| InputSpec::read(&file.path, &file.shown))
        .transpose()?;
    let (label, notes) = (label_of(&description.recipe), Notes::default());
    let options = options.clone().over(&description.conditions.files);
    description.conditions.assume_time(options.settings.time_limit_seconds);
    let narrowings = subtasks::narrowings(&description, spec.as_ref())?;
    let shared = Arc::new(Shared { label, description, spec, narrowings, options, notes: notes.clone() });
    let (description, conditions) = (&shared.description, shared.description.conditions.clone());
    description.warnings.iter().for_each(|warning| notes.add(warning.clone()));
    shared.spec.iter().flat_map(InputSpec::warnings).for_each(|warning| notes.add(warning));
    let interactor = description.interactor.as_ref().map(|file| OwnProgram::new(file, Duty::Interactor, &shared));
    let partner = interactor.clone().map(|program| {
        Arc::new(OwnInteractor::new(program, description.checker.is_some(), notes.clone())) as Arc<dyn Interactor>
    });
    let program = |file: &ProgramFile, duty: Duty| OwnProgram::talking_to(partner.clone(), file, duty, &shared);
    let reference = description.references.first().map(|file| program(file, Duty::Reference));
    let checker = Checker::new(description.checker.as_ref().map(|file| program(file, Duty::Checker)), description);
    let rule = checker.common_rule(description).filter(|rule| rule.is_plain() && !description.is_special_judge);
    let [right, wrong] = [&description.references, &description.rejected]
        .map(|files| Vec::from_iter(files.iter().map(|file| program(file, Duty::Solution))));
    // The first right program appears twice: it gives the answers, and must also meet the limits.
    let roles = reference.iter().map(|program| (Role::Reference, program));
    let roles = roles.chain(right.iter().map(|program| (Role::Optimized, program)));
    let solvers = roles.chain(wrong.iter().map(|program| (Role::Faulty, program))).map(solver).collect();
    let sources = Arc::new(Sources::new(&shared, reference.clone(), checker.program.clone(), interactor));
    let answers = Arc::new(OwnAnswers {
        reference,
        right,
        others: wrong,
        checker,
        sources: sources.clone(),
        findings: <_>::default(),
    });
    let (described, answering) = (Arc::clone(&shared), Arc::clone(&answers));
    Ok(Problem {
        origin: Some(ProblemOrigin {
            location: description.location.clone(),
            limits: conditions.limits().into(),
            exact_limits: conditions.is_exact,
            has_one_answer: rule.is_some(),
            compare: rule.unwrap_or_default().comparison,
        }),
        summary: description.title.clone().unwrap_or_else(|| "a problem of your own".to_owned()),
        families: Some(sources.clone()),
        designs: Some(sources.clone()),
        shrinker: Some(Arc::new(OwnShrinker { answers: answers.clone(), settled: <_>::default() })),
        solvers,
        interactor: partner,
        mutator: Some(answers.clone()),
        subtasks: description.subtasks.iter().map(|terms| terms.subtask.clone()).collect(),
        plan: description.plan.clone(),
        given_tests: description.tests.iter().filter(|_| description.are_tests_final).map(given).collect(),
        package: Some(Box::new(move |format, standings| export::package(&answering, format, standings))),
        identity: Box::new(move || {
            let meaning = described.spec.as_ref().map(|own| own.spec.meaning()).unwrap_or_default();
            Some(identity(&described.description, &meaning))
        }),
        notes,
        ..Problem::new(&description.recipe, conditions, sources, answers)
    })
}

fn solver((role, program): (Role, &Arc<OwnProgram>)) -> SolverEntry {
    let filing = program.file().filing.clone().filter(|_| role != Role::Reference);
    let name = if role == Role::Reference { "reference".to_owned() } else { program.solver_name() };
    SolverEntry { name, role, description: program.name().to_owned(), filing, solver: program.clone() }
}

fn given(test: &FixedTest) -> (String, GivenTest) {
    let (input, answer) = (test.shown.clone(), test.answer.as_ref().map(|(_, shown)| shown.clone()));
    (
        test.name.clone(),
        GivenTest { input, answer, checker_arguments: test.arguments.checker.clone(), subtask: test.subtask.clone() },
    )
}
