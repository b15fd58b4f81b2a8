//! Finds and builds the programs that a user names.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{Scope, ScopedJoinHandle};

use itertools::Itertools;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::sources::{self, NamedSource, ProgramArgument};
use crate::judging::Subject;
use crate::model::{Origin, Report, Result, RunSettings, SolutionResult, Solver, Student, Verdict};
use crate::problem::Problem;
use crate::runner::{
    self, BuildOptions, DataFiles, Executable, Language, Options, Program, ProgramSolver, Refusal, Table,
};
use crate::support::progress::Progress;

const SLOWER_PYTHON: &str = "warning: --lang chose CPython, but the time limit is meant for the judge's PyPy";

/// The programs that a user names, not yet built.
pub struct Submissions {
    pub named: Vec<ProgramArgument>,
    pub students: Vec<Student>,
    pub shows_secret_tests: bool,
}

pub struct BuiltSubmission<'a> {
    pub problem: &'a Problem,
    /// The result to fill in. If there is nothing to run, it already holds the verdict and the reason.
    pub result: SolutionResult,
    pub solver: Option<Arc<dyn Solver>>,
}

impl Submissions {
    /// Collects the source files in `paths`, followed by the commands of `--cmd`.
    pub fn find(paths: &[PathBuf], options: &Options) -> Result<Self> {
        let (mut named, mut students) = sources::find(paths, chosen_language(options)?)?;
        for line in &options.commands {
            named.push(ProgramArgument::Command(line.clone()));
            let solutions = vec![line.clone()];
            students.push(Student { name: line.clone(), path: line.clone(), solutions, ..Student::default() });
        }
        Ok(Self { named, students, shows_secret_tests: false })
    }

    /// Does what `find` does, for `stress` and `judge`. The list of students is kept only for a folder with several of
    /// them, or if `wants_rows` is set.
    pub fn find_class(paths: &[PathBuf], options: &Options, wants_rows: bool) -> Result<Self> {
        let mut found = Self::find(paths, options)?;
        if found.named.is_empty() {
            bail!("name a program to test: a SOURCE, or --cmd");
        }
        let is_download = found.students.iter().any(|student| student.id.is_some());
        let is_class = is_download || found.students.len() > 1 && paths.iter().any(|path| path.is_dir());
        if !is_class && !wants_rows {
            found.students.clear();
        }
        Ok(found)
    }

    /// Builds all programs in parallel. One that does not build gets a result that says so.
    pub fn build_all<'a>(&self, problem: &'a Problem, threads: &ThreadPool) -> Result<Vec<BuiltSubmission<'a>>> {
        let progress = Progress::counting("file", "building", self.named.len() as u64, None);
        let build = |named: &ProgramArgument| BuiltSubmission::build(problem, named).inspect(|_| progress.advance());
        threads.install(|| self.named.par_iter().with_max_len(1).map(build).collect())
    }

    /// Starts to fill the cache with the two builds of a lone C or C++ program, and gives the thread of the ordinary one.
    /// The sanitized one follows during the search. Any error is left for the real build to report.
    pub fn build_ahead<'s>(
        &'s self,
        problem: &'s Problem,
        scope: &'s Scope<'s, '_>,
    ) -> Option<ScopedJoinHandle<'s, ()>> {
        let [ProgramArgument::Source(source)] = &self.named[..] else { return None };
        let language = source.language.filter(|language| language.has_sanitizers())?;
        let builds = move |sanitize: bool| {
            let options = BuildOptions { sanitize, ..build_options(problem, source) };
            matches!(problem.conditions.build(&source.path, language, &options), Ok(Ok(_)))
        };
        runner::require_confinement(problem.conditions.options.unconfined).ok()?;
        Some(scope.spawn(move || {
            if builds(problem.conditions.options.settings.sanitize) {
                scope.spawn(move || builds(true));
            }
        }))
    }

    /// Builds the single program of a command that takes only one, or looks up the problem's `solver` instead.
    pub fn build_one<'a>(&self, problem: &'a Problem, solver: Option<&str>) -> Result<Option<BuiltSubmission<'a>>> {
        match (solver, &self.named[..]) {
            (Some(name), _) => BuiltSubmission::named(problem, name).map(Some),
            (None, []) => Ok(None),
            (None, [program]) => BuiltSubmission::build(problem, program).map(Some),
            _ => Err(usage!("this command takes one program at a time")),
        }
    }

    /// Starts a report that has the notes and the students, but no results yet.
    pub fn report(&self, command: &str, problem: &Problem) -> Report {
        let (students, shows_secret_tests) = (self.students.clone(), self.shows_secret_tests);
        Report { notes: self.notes(problem), students, shows_secret_tests, ..Report::new(command, None) }
    }

    /// Returns the warnings about gaps in confinement, which a report states once rather than for each program.
    pub fn notes(&self, problem: &Problem) -> Vec<String> {
        let has_source = self.named.iter().any(|named| matches!(named, ProgramArgument::Source(_)));
        let is_confined = has_source && !problem.conditions.options.unconfined;
        if is_confined { Vec::from_iter(runner::gaps_in_confinement()) } else { Vec::new() }
    }
}

impl<'a> BuiltSubmission<'a> {
    /// Wraps the problem's own solver called `name`.
    pub fn named(problem: &'a Problem, name: &str) -> Result<Self> {
        let solver = Some(Arc::clone(&problem.solver(name)?.solver));
        Ok(Self { problem, result: problem.result(name, Origin::Solver), solver })
    }

    pub fn subject(&self) -> Option<Subject<'_>> {
        Some(Subject { problem: self.problem, solver: self.solver.as_deref()? })
    }

    pub fn build(problem: &'a Problem, named: &ProgramArgument) -> Result<Self> {
        let options = &problem.conditions.options;
        runner::require_confinement(options.unconfined || matches!(named, ProgramArgument::Command(_)))?;
        runner::catch_signals()?;
        let mut is_slower_than_judges = false;
        let Options { settings: asked, language: chosen, .. } = options;
        let settings =
            RunSettings { include: asked.include.iter().map(|at| recorded(at)).try_collect()?, ..asked.clone() };
        let (name, origin, language, built) = match named {
            ProgramArgument::Command(line) => {
                (line, Origin::Command { settings }, chosen_language(options)?, Executable::command(line))
            }
            ProgramArgument::Source(source @ NamedSource { name, path, language, whole, archive, .. }) => {
                let run_as = |found: &'static Language| match problem.conditions.language_for(found) {
                    (usual, _) if chosen.is_some() && usual.name != found.name => (found, Some(SLOWER_PYTHON)),
                    usual => usual,
                };
                let (language, warning) = language.map(run_as).unzip();
                problem.notes.extend(warning.flatten().map(str::to_owned));
                is_slower_than_judges =
                    warning.flatten().is_some() && chosen.is_none() && asked.time_limit_seconds.is_none();
                let options = build_options(problem, source);
                let unknown = "its extension names no language that we know; give --lang, or --cmd";
                let build = |path: &Path| match language {
                    Some(language) => problem.conditions.build(path, language, &options),
                    None => Ok(Err(Refusal::Unavailable(unknown.to_owned()))),
                };
                let (mut path, mut built) = (path, build(path)?);
                if let Some(whole) = whole.as_ref().filter(|_| matches!(built, Err(Refusal::Rejected(_))))
                    && let together @ Ok(_) = build(whole)?
                {
                    (path, built) = (whole, together);
                }
                let path = archive.as_ref().map_or(path, |archive| &archive.path);
                let called = language.map(|language| language.name.clone()).unwrap_or_default();
                (name, Origin::Source { path: recorded(path)?, language: called, settings }, language, built)
            }
        };
        let mut result = problem.result(name, origin);
        if let ProgramArgument::Source(source) = named {
            result.code = source.code(built.iter().flat_map(Executable::built).flat_map(|built| &built.source.origins));
        }
        let executable = match built {
            Ok(executable) => executable,
            Err(refusal) => {
                (result.verdict, result.message) = match refusal {
                    Refusal::Rejected(words) => (Verdict::CompileError, Some(words)),
                    Refusal::Unavailable(advice) => (Verdict::Skipped, Some(advice)),
                };
                return Ok(BuiltSubmission { problem, result, solver: None });
            }
        };
        let is_sanitized = executable.built().is_some_and(|built| built.is_sanitized);
        let config = problem.conditions.config_for(language, is_sanitized);
        result.limits = Some(config.limits.into());
        result.notes.extend(executable.built().iter().flat_map(|built| built.notes.clone()));

        // A problem of loose files does not say how its judge passes the input, so the program's own way is taken.
        let is_loose = problem.origin.is_some() && problem.folder.is_none();
        let is_students = matches!(named, ProgramArgument::Source(source) if source.hand_in.is_some());
        let mut files = options.data_files();
        if is_loose
            && !is_students
            && files.is_empty()
            && let Some(own) = DataFiles::opened_by(&executable)
        {
            let (input, output) = (&own.inputs[0], own.output.as_deref().unwrap_or_default());
            result.notes.push(format!("was given {input} and {output}, but most judges use standard input and output"));
            files = own;
        }
        let program =
            Program::new(Arc::new(executable), config).with_files(&files).talking_to(problem.interactor.clone());
        Ok(BuiltSubmission {
            problem,
            result,
            solver: Some(Arc::new(ProgramSolver::explained(program, is_slower_than_judges))),
        })
    }
}

fn build_options(problem: &Problem, NamedSource { hidden, hand_in, .. }: &NamedSource) -> BuildOptions {
    let options = &problem.conditions.options;
    let private = problem.test_files.iter().chain(problem.program_files.iter().filter(|_| hand_in.is_some()));
    BuildOptions {
        hidden: hidden.iter().cloned().chain(private.flat_map(|path| path.canonicalize())).collect(),
        hand_in: hand_in.clone(),
        problem: problem.folder.as_ref().and_then(|folder| folder.canonicalize().ok()),
        sanitize: options.settings.sanitize,
        unconfined: options.unconfined,
        include: options.settings.include.clone(),
        ..BuildOptions::default()
    }
}

fn chosen_language(options: &Options) -> Result<Option<&'static Language>> {
    options.language.as_deref().map(|name| Table::get()?.named(name)).transpose()
}

/// Makes a path fit for a report: absolute, and valid Unicode, since JSON can hold nothing else.
fn recorded(path: &Path) -> Result<PathBuf> {
    Ok(std::path::absolute(path)?.to_string_lossy().into_owned().into())
}
