//! The parts of a problem that a user brings, made from its programs and files.

mod answers;
mod checker;
mod description;
mod edit_filter;
mod export;
mod input;
mod program;
mod shrink;
mod shrinker;
mod sources;
mod stream;
mod validator;

use std::path::PathBuf;
use std::sync::Arc;

use crate::files;
use crate::model::{ProblemOrigin, Role, SolverEntry};
use crate::problem::{Notes, Problem, label_of};
use crate::runner::Options;
use answers::OwnAnswers;
use checker::Checker;
pub use description::*;
pub use input::Input;
use program::{Duty, OwnProgram, Shared};
use shrinker::OwnShrinker;
use sources::Sources;
use validator::Validator;

/// Builds nothing yet.
pub fn problem(description: Description, options: &Options) -> Problem {
    let (label, notes) = (label_of(&description.recipe), Notes::default());
    let shared = Arc::new(Shared { label, description, options: options.clone(), notes: notes.clone() });
    let (description, limits) = (&shared.description, shared.description.limits);
    description.warnings.iter().for_each(|warning| notes.add(warning.clone()));
    let program = |file: &ProgramFile, duty: Duty| OwnProgram::new(file, duty, &shared);
    let reference = description.references.first().map(|file| program(file, Duty::Reference));
    let checker = Checker::new(description.checker.as_ref().map(|file| program(file, Duty::Checker)), description);
    let rule = checker.rule().filter(|rule| rule.tolerance.is_none() && !description.is_special_judge);
    let [right, wrong] = [&description.references, &description.rejected]
        .map(|files| Vec::from_iter(files.iter().map(|file| program(file, Duty::Solution))));
    // The first right program appears twice: it gives the answers, and must also meet the limits.
    let roles = reference.iter().map(|program| (Role::Reference, program));
    let roles = roles.chain(right.iter().map(|program| (Role::Optimized, program)));
    let solvers = roles.chain(wrong.iter().map(|program| (Role::Faulty, program))).map(solver).collect();
    let sources = Arc::new(Sources::new(&shared, reference.iter().chain(&checker.program).cloned().collect()));
    let answers =
        Arc::new(OwnAnswers { reference, right, checker, sources: sources.clone(), findings: <_>::default() });
    let (described, answering) = (Arc::clone(&shared), Arc::clone(&answers));
    Problem {
        origin: Some(ProblemOrigin {
            location: description.location.clone(),
            limits: limits.into(),
            has_one_answer: rule.is_some(),
            compare: rule.unwrap_or_default().comparison,
        }),
        summary: description.title.clone().unwrap_or_else(|| "a problem of your own".to_owned()),
        families: Some(sources.clone()),
        shrinker: Some(Arc::new(OwnShrinker { answers: answers.clone(), settled: <_>::default() })),
        solvers,
        package: Some(Box::new(move |format| export::package(&answering, format))),
        identity: Box::new(move || Some(identity(&described.description))),
        notes,
        ..Problem::new(&description.recipe, limits, sources, answers)
    }
}

fn solver((role, program): (Role, &Arc<OwnProgram>)) -> SolverEntry {
    let name = if role == Role::Reference { "reference".to_owned() } else { files::name_of(program.path()) };
    SolverEntry { name, role, description: program.name().to_owned(), solver: program.clone() }
}

/// It holds no path, so a copy on another machine has the same.
fn identity(description: &Description) -> String {
    let Description { references, generators, validator, checker, tests, rule, .. } = description;
    let programs = references.iter().chain(generators).chain(validator).chain(checker).map(|file| &*file.path);
    let tests = tests.iter().flat_map(|test| test.path().into_iter().chain(test.answer.as_deref()));
    let paths = programs.chain(tests).flat_map(|path| match path.is_dir() {
        true => files::files_under(path).unwrap_or_default(),
        false => vec![PathBuf::from(path)],
    });
    files::sha256(format!("{rule:?} {:?}", Vec::from_iter(paths.map(|path| sources::text_hash(&path)))).as_bytes())
}
