//! Puts a problem together from a description of a user's files. Nothing is built or run yet.

use std::sync::Arc;
use std::time::Duration;

use crate::budgets::{Budgets, MIN_JURY_TIME};
use crate::inputs::{Sources, SpecDesigns};
use crate::model::{ProblemOrigin, Result, Role, SolverEntry};
use crate::oracle::{AnswerKey, Oracle};
use crate::packaging;
use crate::problem::{
    Conditions, Description, FixedTest, GivenTest, MutationSource, Notes, Problem, ProgramFile, Settings, Supplier,
    identity,
};
use crate::programs::{GraderProgram, ProblemProgram, ProgramRole, Setup};
use crate::runner::ProgramSolver;
use crate::shrink::TextShrinker;
use crate::stream::ProblemFamilies;

pub fn problem(description: Description, settings: &Settings) -> Result<Problem> {
    let conditions = description.conditions.clone().with_options(&settings.options);
    let max_jury_time = settings.budgets.search.time.map_or(Duration::MAX, |time| time.max(MIN_JURY_TIME));
    let setup = Setup {
        conditions: conditions.clone(),
        includes: description.includes.clone(),
        min_jury_time: description.min_jury_time.unwrap_or(MIN_JURY_TIME).min(max_jury_time),
        interactor: None,
        notes: Notes::default(),
        cache: settings.cache.clone(),
    };
    let sources = Arc::new(Sources::new(description, setup)?);
    let key = Arc::new(AnswerKey::new(sources, settings.budgets.answers));
    let families = Arc::new(ProblemFamilies::new(Arc::clone(&key)));
    Ok(with_conditions(conditions, key, families, settings.budgets))
}

/// Builds the problem under the given limits. Only the solutions depend on those, so `key` and `families` are reused
/// when a time limit is derived later.
fn with_conditions(
    conditions: Conditions,
    key: Arc<AnswerKey>,
    families: Arc<ProblemFamilies>,
    budgets: Budgets,
) -> Problem {
    let (sources, description) = (&key.sources, &key.sources.description);
    let setup = Setup { conditions: conditions.clone(), ..sources.setup.clone() };
    let solution = |file: &ProgramFile| ProblemProgram::new(file, ProgramRole::Solution, &setup);
    let [right, others] =
        [&description.references, &description.rejected].map(|files| Vec::from_iter(files.iter().map(solution)));
    // The first right program is listed twice: as the reference, and as a solution that must meet the limits.
    let roles = right
        .iter()
        .map(|program| (Role::Optimized, program))
        .chain(others.iter().map(|program| (Role::Faulty, program)));
    let solvers = reference(&key).into_iter().chain(roles.map(solver)).collect();
    let witnesses = right.iter().chain(others.iter().filter(|other| other.file.is_brute_force())).cloned();
    let oracle = Arc::new(Oracle::new(Arc::clone(&key), witnesses, conditions.clone()));
    let lacks_checker = key.checker.is_missing;
    let mutation_source = right.first().cloned().map(|first| {
        Arc::new(MutationSource {
            name: first.name().to_owned(),
            program: Box::new(move || first.program()),
            lacks_checker,
        })
    });
    let rule =
        key.checker.common_rule(description).filter(|rule| rule.is_plain() && description.many_answers.is_none());
    let (limits, for_identity, for_package) = (conditions.limits(), Arc::clone(sources), Arc::clone(&key));
    let grader = description.grader.as_ref().map(|file| ProblemProgram::new(file, ProgramRole::Grader, &setup));
    let mut problem = Problem {
        origin: Some(ProblemOrigin {
            location: description.location.clone(),
            limits: limits.into(),
            exact_limits: conditions.is_exact,
            has_one_answer: rule.is_some(),
            compare: rule.unwrap_or_default().comparison,
        }),
        summary: description.title.clone().unwrap_or_else(|| "a problem of your own".to_owned()),
        families: Some(families.clone()),
        designs: Some(Arc::new(SpecDesigns { sources: Arc::clone(sources), subtask: None })),
        shrinker: Some(Arc::new(TextShrinker { key: Arc::clone(&key), settled: <_>::default() })),
        solvers,
        interactor: setup.interactor.clone(),
        mutation_source,
        subtasks: description.subtasks.iter().map(|definition| definition.subtask.clone()).collect(),
        grading: description.grading.clone().map(Arc::new),
        grader: grader.map(|program| Arc::new(GraderProgram::new(program)) as _),
        missing_tests: description.missing_tests.clone(),
        plan: description.plan.clone(),
        unusable_validator: description.unusable_validator.clone(),
        given_tests: description.tests_from(Supplier::Judge).map(|test| given(test, description)).collect(),
        drops_disputed_inputs: description.is_published,
        test_folders: description.test_folders.clone(),
        test_files: description.tests.iter().flat_map(FixedTest::files).map(Into::into).collect(),
        program_files: description.programs().map(|file| file.path.clone()).collect(),
        folder: description.folder.clone(),
        package: Some(Arc::new(move |format, verdicts_by_name| {
            packaging::package(&for_package, [&right, &others], limits, format, verdicts_by_name)
        })),
        identity: Arc::new(move || {
            let meaning = for_identity.validators.spec.as_ref().map(|file| file.spec.meaning());
            Some(identity(&for_identity.description, &meaning.unwrap_or_default()))
        }),
        unsettled_statement: description.unsettled_statement.clone(),
        notes: setup.notes,
        cache: setup.cache,
        budgets,
        ..Problem::new(&description.recipe, conditions.clone(), sources.clone(), oracle)
    };
    if conditions.derivation.is_some() {
        problem.with_time_limit = Some(Arc::new(move |time| {
            with_conditions(conditions.clone().with_time_limit(time), Arc::clone(&key), Arc::clone(&families), budgets)
        }));
    }
    problem
}

fn reference(key: &Arc<AnswerKey>) -> Option<SolverEntry> {
    let (description, key) = (key.sources.description.references.first()?.shown.clone(), Arc::clone(key));
    let program = move || key.reference()?.ok_or_else(|| key.sources.lacks_reference())?.program();
    let solver = Arc::new(ProgramSolver::lazy(program));
    Some(SolverEntry { name: "reference".to_owned(), role: Role::Reference, description, expectation: None, solver })
}

fn solver((role, program): (Role, &Arc<ProblemProgram>)) -> SolverEntry {
    let (name, expectation) = (program.solver_name(), program.file.expectation.clone());
    SolverEntry { name, role, description: program.name().to_owned(), expectation, solver: program.solver() }
}

fn given(test: &FixedTest, description: &Description) -> (String, GivenTest) {
    let (input, answer) = (test.shown.clone(), test.answer.as_ref().map(|(_, shown)| shown.clone()));
    // Only a Kattis package gives the same verdict whatever a test is worth.
    let worth = test.arguments.worth.filter(|_| description.grading.is_none()).map(|worth| worth.to_string());
    let (checker_arguments, subtask) =
        (test.arguments.checker.iter().cloned().chain(worth).collect(), test.subtask.clone());
    (test.name.clone(), GivenTest { input, answer, checker_arguments, subtask })
}
