//! Something that can be started: a built source file, or a user's command.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::build::{Built, Refusal};
use super::language::Language;
use super::sys::{Access, Caps, Launch, Purpose};
use super::toolchain::{self, Toolchain};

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
        let refuse = |message: String| Refusal::Unavailable(message);
        let words = shlex::split(line).ok_or_else(|| refuse("the command has an unclosed quote".to_owned()))?;
        let is_assignment = words.first().is_some_and(|word| word.contains('=') && !word.contains('/'));
        if is_assignment || needs_shell(line) {
            return Ok(Self::Command([SHELL, "-c", line].map(OsString::from).to_vec()));
        }
        let name = words.first().ok_or_else(|| refuse("the command is empty".to_owned()))?;
        if toolchain::on_path(name).is_none() {
            let hint = if Path::new(name).is_file() && !name.contains('/') {
                format!("; write ./{name}")
            } else {
                String::new()
            };
            return Err(refuse(format!("`{name}` was not found, or is not executable{hint}")));
        }
        Ok(Self::Command(words.into_iter().map(OsString::from).collect()))
    }

    /// Whether an exit code is the shell's way of saying that it could not start the command.
    pub(super) fn never_started(&self, code: i32) -> bool {
        matches!((self, code), (Self::Command(words), 126 | 127) if words[0] == SHELL)
    }

    pub fn built(&self) -> Option<&Built> {
        match self {
            Self::Source(built) => Some(built),
            Self::Command(_) => None,
        }
    }

    /// Describes how to start this executable. A built program gets `folder` as its working directory.
    pub(super) fn launch(&self, folder: &Path, caps: Caps, memory_bytes: u64) -> Launch {
        match self {
            Self::Source(built) => built.launch(&built.setup.language.run, folder, caps, memory_bytes),
            Self::Command(command) => Launch {
                command: command.clone(),
                environment: Vec::new(),
                folder: None,
                caps,
                purpose: Purpose::Program,
                access: None,
            },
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

/// A language together with the toolchain that was found for it on this machine.
#[derive(Clone)]
pub struct Setup {
    pub language: &'static Language,
    pub(super) toolchain: Arc<Toolchain>,
    pub(super) is_confined: bool,
}

impl Setup {
    /// Makes a launch from a command of the language table. `values` gives the text for each `{placeholder}`.
    pub(super) fn launch(&self, template: &[String], values: &[(&str, &Path)], folder: &Path, caps: Caps) -> Launch {
        let mut command: Vec<OsString> =
            template.iter().map(|word| fill(word, values)).filter(|word| !word.is_empty()).collect();
        if let Some(tool) = template.first().and_then(|name| self.toolchain.tools.get(name)) {
            command[0] = tool.into();
        }
        let usual = [
            ("PATH", self.toolchain.search_path()),
            ("LC_ALL", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" }.into()),
            // An unconfined run keeps the user's home, so that a version manager's shim can find its settings.
            ("HOME", std::env::var_os("HOME").filter(|_| !self.is_confined).unwrap_or_else(|| folder.into())),
            ("TMPDIR", folder.into()),
        ];
        // Python's variables are emptied, which it takes as unset. An inherited PYTHONOPTIMIZE would switch off a
        // validator's assertions.
        let inherited = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let cleared = inherited.filter(|name| name.starts_with("PYTHON")).map(|name| (name, OsString::new()));
        let usual = usual.map(|(name, value)| (name.to_owned(), value));
        let own = self.language.environment.iter().map(|(name, value)| (name.clone(), fill(value, values)));
        Launch {
            command,
            environment: cleared.chain(usual).chain(self.toolchain.environment.clone()).chain(own).collect(),
            folder: Some(folder.to_owned()),
            caps,
            purpose: Purpose::Program,
            access: self
                .is_confined
                .then(|| Access { read: self.toolchain.readable.clone(), write: Vec::<PathBuf>::new() }),
        }
    }
}

fn fill(word: &str, values: &[(&str, &Path)]) -> OsString {
    let first = values
        .iter()
        .filter_map(|&(name, value)| Some((word.split_once(name)?, value)))
        .min_by_key(|((before, _), _)| before.len());
    match first {
        Some(((before, after), value)) => {
            [before.as_ref(), value.as_os_str(), &fill(after, values)].into_iter().collect()
        }
        None => word.into(),
    }
}
