//! The flags that say how to run a user's programs, and making contenders of those programs.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::contender::Contender;
use super::options::duration;
use super::progress::Progress;
use super::sources::{self, Named};
use crate::interrupt;
use crate::model::{Limits, Origin, Problem, Result, RunSettings, SolutionResult, Verdict};
use crate::problems::Isolation;
use crate::runner::{self, BuildOptions, DataFiles, Executable, Language, Program, Refusal, Submission, Table, Terms};

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Running programs")]
pub struct ProgramOptions {
    /// Run this command in place of a source file; it is not confined
    #[arg(long, value_name = "COMMAND")]
    pub cmd: Vec<String>,
    /// The language, in place of the extension's; with --cmd, whose allowance to give
    #[arg(long, value_name = "NAME")]
    pub lang: Option<String>,
    /// CPU time for a case, such as 1s, with no allowance for the language
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time_limit: Option<Duration>,
    /// Memory for a case, such as 256MiB, with no allowance for the language
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory_limit: Option<u64>,
    /// Build C and C++ with the address and undefined-behaviour sanitizers
    #[arg(long)]
    sanitize: bool,
    /// Also supply each input as this file, such as input.txt
    #[arg(long, value_name = "NAME", value_parser = relative_file, conflicts_with = "cmd")]
    input_file: Vec<String>,
    /// Take the output from this file, such as output.txt, if the program makes it
    #[arg(long, value_name = "NAME", value_parser = relative_file, conflicts_with = "cmd")]
    output_file: Option<String>,
    /// Also look for headers and modules in this folder
    #[arg(long, value_name = "DIR")]
    pub include: Vec<PathBuf>,
    /// Start a new process for every case
    #[arg(long)]
    pub cold: bool,
    /// Let programs and compilers reach your files and the network
    #[arg(long)]
    pub unconfined: bool,
}

impl ProgramOptions {
    /// These options, with a saved run's settings wherever the user gave none.
    pub fn over(&self, saved: &RunSettings) -> Self {
        let saved_files =
            saved.input_files.iter().filter(|name| runner::can_supply(name) && !self.input_file.contains(name));
        Self {
            time_limit: self.time_limit.or(saved.time_limit_seconds.and_then(Limits::saved_time)),
            memory_limit: self.memory_limit.or(saved.memory_limit_bytes),
            sanitize: self.sanitize || saved.sanitize,
            input_file: self.input_file.iter().chain(saved_files).cloned().collect(),
            output_file: self.output_file.clone().or(saved.output_file.clone().filter(|name| runner::can_supply(name))),
            include: self
                .include
                .iter()
                .chain(saved.include.iter().filter(|folder| folder.is_dir()))
                .cloned()
                .collect(),
            ..self.clone()
        }
    }

    /// How a problem's own programs are run.
    pub fn isolation(&self) -> Isolation {
        Isolation { cold: self.cold, unconfined: self.unconfined, files: self.data_files() }
    }

    fn data_files(&self) -> DataFiles {
        DataFiles { inputs: self.input_file.clone(), output: self.output_file.clone() }
    }

    /// The files among `paths` and in its folders, then the commands.
    pub fn name_all(&self, paths: &[PathBuf]) -> Result<Vec<Named>> {
        let mut named = sources::find(paths, self.language()?)?;
        named.extend(self.cmd.iter().cloned().map(Named::Command));
        Ok(named)
    }

    /// Builds them all at once. One that does not build becomes a result that says so.
    pub fn load_all<'a>(
        &self,
        problem: &'a dyn Problem,
        named: &[Named],
        threads: &ThreadPool,
    ) -> Result<Vec<Contender<'a>>> {
        let progress = Progress::counting("file", "building", named.len() as u64, None);
        let load = |named: &Named| self.load(problem, named).inspect(|_| progress.advance());
        threads.install(|| named.par_iter().with_max_len(1).map(load).collect())
    }

    pub fn load<'a>(&self, problem: &'a dyn Problem, named: &Named) -> Result<Contender<'a>> {
        runner::require_support()?;
        interrupt::listen()?;
        let settings = RunSettings {
            time_limit_seconds: self.time_limit.map(|time| time.as_secs_f64()),
            memory_limit_bytes: self.memory_limit,
            sanitize: self.sanitize,
            input_files: self.input_file.clone(),
            output_file: self.output_file.clone(),
            include: self.include.iter().map(|folder| recorded(folder)).collect::<Result<Vec<PathBuf>>>()?,
        };
        let (name, origin, language, built) = match named {
            Named::Command(line) => (line, Origin::Command { settings }, self.language()?, Executable::command(line)),
            Named::Source { name, path, language, hidden } => {
                let problem_folder =
                    problem.origin().and_then(|origin| Path::new(&origin.location).canonicalize().ok());
                let options = BuildOptions {
                    hidden: hidden.to_vec(),
                    problem: problem_folder,
                    sanitize: self.sanitize,
                    unconfined: self.unconfined,
                    include: self.include.clone(),
                };
                let unknown = || {
                    Refusal::Unavailable(
                        "its extension names no language that we know; give --lang, or --cmd".to_owned(),
                    )
                };
                let built =
                    language.map_or_else(|| Ok(Err(unknown())), |language| runner::build(path, language, &options))?;
                let origin = Origin::Source {
                    path: recorded(path)?,
                    language: language.map(|language| language.name.clone()).unwrap_or_default(),
                    settings,
                };
                (name, origin, *language, built)
            }
        };
        let mut result = SolutionResult::on(problem, name, origin);
        let executable = match built {
            Ok(executable) => executable,
            Err(refusal) => {
                (result.verdict, result.message) = match refusal {
                    Refusal::Rejected(words) => (Verdict::CompileError, Some(words)),
                    Refusal::Unavailable(advice) => (Verdict::Skipped, Some(advice)),
                };
                return Ok(Contender { problem, result, solver: None });
            }
        };
        let is_sanitized = executable.built().is_some_and(|built| built.is_sanitized);
        let limits = self.limits(problem.limits(), language, is_sanitized);
        result.limits = Some(limits.into());
        result.notes.extend(executable.built().iter().flat_map(|built| built.notes.clone()));
        let program = Program::new(
            Arc::new(executable),
            Terms { limits, output_bytes: problem.output_limit(), cold: self.cold || is_sanitized },
        );
        Ok(Contender {
            problem,
            result,
            solver: Some(Arc::new(Submission::new(program.with_files(&self.data_files())))),
        })
    }

    /// What the report should say once.
    pub fn notes(&self, named: &[Named]) -> Vec<String> {
        let confines = !self.unconfined && named.iter().any(|named| !matches!(named, Named::Command(_)));
        confines.then(runner::gaps_in_confinement).flatten().into_iter().collect()
    }

    fn language(&self) -> Result<Option<&'static Language>> {
        self.lang.as_deref().map(|name| Table::get()?.named(name)).transpose()
    }

    fn limits(&self, stated: Limits, language: Option<&Language>, is_sanitized: bool) -> Limits {
        let mut allowed = language.map_or(stated, |language| language.allow(stated));
        // The sanitizers' own cost is no fault of the program's.
        if is_sanitized {
            allowed = Limits { time: allowed.time * 10, memory_bytes: 3 * allowed.memory_bytes + (512 << 20) };
        }
        Limits {
            time: self.time_limit.unwrap_or(allowed.time),
            memory_bytes: self.memory_limit.unwrap_or(allowed.memory_bytes),
        }
    }
}

/// Absolute, and in Unicode, since JSON can hold nothing else.
fn recorded(path: &Path) -> Result<PathBuf> {
    Ok(std::path::absolute(path)?.to_string_lossy().into_owned().into())
}

fn size(text: &str) -> Result<u64, String> {
    match text.parse::<bytesize::ByteSize>().map(|size| size.as_u64()) {
        Ok(bytes) if (1_000_000..=1 << 40).contains(&bytes) => Ok(bytes),
        _ => Err("a size is a number with a unit, from 1MB to 1TiB, such as 256MiB".to_owned()),
    }
}

fn relative_file(name: &str) -> Result<String, String> {
    runner::can_supply(name)
        .then(|| name.to_owned())
        .ok_or_else(|| "give the relative name that the program opens".to_owned())
}
