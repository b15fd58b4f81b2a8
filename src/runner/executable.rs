//! Something that can be started: a built source file, or a user's command.

use std::ffi::OsString;
use std::path::Path;

use super::build::{BuildOptions, Built, Refusal, SearchPaths, Source, build_source};
use super::language::{Language, on_path};
use super::sys::{Launch, ProcessLimits, Purpose};
use crate::model::{Error, Result};

const SHELL: &str = "/bin/sh";

pub enum Executable {
    Source(Box<Built>),
    /// A command line from the user. It runs unconfined, in the user's working directory.
    Command(Vec<OsString>),
}

impl Executable {
    /// Parses a command line. It is run through a shell only if it needs one, since a shell costs time and hides
    /// signals.
    pub fn command(line: &str) -> Result<Self, Refusal> {
        let refuse = Refusal::Unavailable;
        let words = shlex::split(line).ok_or_else(|| refuse("the command has an unclosed quote".to_owned()))?;
        let is_assignment = words.first().is_some_and(|word| word.contains('=') && !word.contains('/'));
        if is_assignment || needs_shell(line) {
            return Ok(Self::Command([SHELL, "-c", line].map(OsString::from).to_vec()));
        }
        let name = words.first().ok_or_else(|| refuse("the command is empty".to_owned()))?;
        if on_path(name).is_none() {
            let is_here = Path::new(name).is_file() && !name.contains('/');
            let hint = if is_here { format!("; write ./{name}") } else { String::new() };
            return Err(refuse(format!("`{name}` was not found, or is not executable{hint}")));
        }
        Ok(Self::Command(words.into_iter().map(OsString::from).collect()))
    }

    /// Whether an exit code is the shell's way of saying that it could not start the command.
    pub(super) fn never_started(&self, code: i32) -> bool {
        matches!((self, code), (Self::Command(words), 126 | 127) if words[0] == SHELL)
    }

    pub fn built(&self) -> Option<&Built> {
        if let Self::Source(built) = self { Some(built) } else { None }
    }

    /// Describes how to start this executable. A built program gets `folder` as its working directory.
    pub(super) fn launch(&self, folder: &Path, caps: ProcessLimits, memory_bytes: u64) -> Launch {
        match self {
            Self::Source(built) => built.launch(&built.setup.language.run, folder, caps, memory_bytes),
            Self::Command(command) => {
                let (command, environment) = (command.clone(), Vec::new());
                Launch { command, environment, folder: None, caps, purpose: Purpose::Program, access: None }
            }
        }
    }
}

/// Whether a command line has a shell operator or an expansion that is not quoted away.
fn needs_shell(line: &str) -> bool {
    let mut quote: Option<char> = None;
    line.chars().any(|character| match (quote, character) {
        (None, '\'' | '"') => quote.replace(character).is_some(),
        (Some(opening), _) if character == opening => quote.take().is_none(),
        (Some(opening), _) => opening == '"' && "$`".contains(character),
        (None, _) => "|&;<>$`~*(\n".contains(character),
    })
}

/// Builds the file or the one-program folder at `path`. The outer error ends the whole run, while a `Refusal` concerns
/// this program alone.
pub fn build(path: &Path, language: &'static Language, options: &BuildOptions) -> Result<Result<Executable, Refusal>> {
    let reach = SearchPaths {
        include: &options.include,
        hidden: &options.hidden,
        hand_in: options.hand_in.as_deref(),
        problem: options.problem.as_deref(),
    };
    let language = options.judge.map_or(language, |judge| judge.version_of(language));
    let built = Source::read_from(path, options.main.as_deref(), language, reach).and_then(|mut source| {
        source.has_data_files = options.judge.is_some() && path.is_dir();
        build_source(source, language, options)
    });
    match built {
        Ok(built) => Ok(built.map(|built| Executable::Source(Box::new(built)))),
        Err(Error::Interrupted) => Err(Error::Interrupted),
        Err(error) => Ok(Err(Refusal::Unavailable(error.to_string()))),
    }
}

impl Built {
    /// Builds the same program with `text` as its main file. Only the dialect that worked before is tried, so a failure
    /// costs one run of the compiler.
    pub fn rebuilt_in_its_dialect(
        &self,
        text: String,
        language: &'static Language,
    ) -> Result<Result<Executable, Refusal>> {
        let mut source = self.source.clone();
        source.bytes = text.into();
        source.dialect = self.manifest.dialect.clone().or_else(|| language.dialects.first().cloned());
        let options = BuildOptions { unconfined: !self.setup.is_confined, ..BuildOptions::default() };
        Ok(build_source(source, language, &options)?.map(|built| Executable::Source(Box::new(built))))
    }
}
