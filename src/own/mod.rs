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

use std::path::PathBuf;
use std::sync::Arc;

use crate::model::{ProblemOrigin, Result, Role, SolverEntry};
use crate::problem::{GivenTest, Notes, Problem, label_of};
use crate::runner::{Interactor, Options};
use crate::spec::InputSpec;
use crate::support::files;
use answers::OwnAnswers;
use checker::Checker;
pub use description::*;
pub use input::{Input, weight};
use interactor::InteractorProgram;
use program::{ProblemProgram, ProgramRole, Shared};
use shrinker::TextShrinker;
use sources::Sources;
use validator::Validators;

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
    let interactor =
        description.interactor.as_ref().map(|file| ProblemProgram::new(file, ProgramRole::Interactor, &shared));
    let partner = interactor.clone().map(|program| {
        Arc::new(InteractorProgram::new(program, description.checker.is_some(), notes.clone())) as Arc<dyn Interactor>
    });
    let program =
        |file: &ProgramFile, role: ProgramRole| ProblemProgram::talking_to(partner.clone(), file, role, &shared);
    let reference = description.references.first().map(|file| program(file, ProgramRole::Reference));
    let checker =
        Checker::new(description.checker.as_ref().map(|file| program(file, ProgramRole::Checker)), description);
    let rule = checker.common_rule(description).filter(|rule| rule.is_plain() && !description.is_special_judge);
    let [right, wrong] = [&description.references, &description.rejected]
        .map(|files| Vec::from_iter(files.iter().map(|file| program(file, ProgramRole::Solution))));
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
        shrinker: Some(Arc::new(TextShrinker { answers: answers.clone(), settled: <_>::default() })),
        solvers,
        interactor: partner,
        mutator: Some(answers.clone()),
        subtasks: description.subtasks.iter().map(|terms| terms.subtask.clone()).collect(),
        plan: description.plan.clone(),
        given_tests: description.tests.iter().filter(|_| description.are_tests_final).map(given).collect(),
        package: Some(Box::new(move |format, standings| export::package(&answering, format, standings))),
        identity: Box::new(move || Some(identity(&described))),
        notes,
        ..Problem::new(&description.recipe, conditions, sources, answers)
    })
}

fn solver((role, program): (Role, &Arc<ProblemProgram>)) -> SolverEntry {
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

/// It holds no path, so a copy on another machine has the same.
fn identity(Shared { description, spec, .. }: &Shared) -> String {
    let Description {
        references, rejected, generators, validators, checker, interactor, tests, rule, conditions, ..
    } = description;
    let timed = rejected.iter().filter(|file| file.filing.as_ref().is_some_and(|filing| filing.bounds_time_limit));
    let programs = references.iter().chain(generators).chain(validators).chain(checker).chain(interactor).chain(timed);
    let programs = programs.map(|file| &*file.path).chain(conditions.included.iter().map(|(_, folder)| &**folder));
    let words = Vec::from_iter(tests.iter().map(|test| match &test.content {
        Content::PrintedBy(_, arguments) => (&test.arguments, &arguments[..]),
        _ => (&test.arguments, &[][..]),
    }));
    let tests =
        tests.iter().flat_map(|test| test.path().into_iter().chain(test.answer.iter().map(|(path, _)| &**path)));
    let paths = programs.chain(tests).flat_map(|path| match path.is_dir() {
        true => files::files_under(path).unwrap_or_default(),
        false => vec![PathBuf::from(path)],
    });
    let hashes = Vec::from_iter(paths.map(|path| version::text_hash(&path)));
    let meaning = spec.as_ref().map(|own| own.spec.meaning()).unwrap_or_default();
    let typed: String = generators.iter().flat_map(|file| &file.arguments).map(|word| format!(" {word:?}")).collect();
    files::sha256(format!("{rule:?} {words:?} {hashes:?}{meaning}{typed}").as_bytes())
}
