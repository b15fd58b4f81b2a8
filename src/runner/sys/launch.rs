//! Defines what a keeper process is asked to run, and what it reports back.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{Transcript, Usage};

#[derive(Clone, Serialize, Deserialize)]
pub struct Launch {
    pub command: Vec<OsString>,
    /// The variables to set. A confined program gets only these, while an unconfined one also inherits ours.
    pub environment: Vec<(String, OsString)>,
    pub folder: Option<PathBuf>,
    pub caps: ProcessLimits,
    pub purpose: Purpose,
    /// The files that the program may touch, or `None` if it runs unconfined.
    pub access: Option<Access>,
}

impl Launch {
    /// Lets a confined program read these paths too.
    pub fn allow_reading(&mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) {
        if let Some(access) = &mut self.access {
            access.read.extend(paths.into_iter().map(Into::into));
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// A compiler may start processes freely, and its standard output is merged into its standard error.
    Compiler,
    /// A build script is treated as a compiler, but it is untrusted code, so its forks and signals are supervised.
    BuildScript,
    Program,
    /// A fork server runs many cases, each in a child process of its own.
    ForkServer,
    /// A JVM host runs many cases in its one process.
    Host,
}

#[cfg(unix)]
impl Purpose {
    pub fn is_build(self) -> bool {
        matches!(self, Self::Compiler | Self::BuildScript)
    }

    pub fn is_server(self) -> bool {
        matches!(self, Self::ForkServer | Self::Host)
    }
}

/// The limits at which a keeper stops a launch. The time limits do not apply to a server, whose caller times each case.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ProcessLimits {
    pub cpu_time: Duration,
    /// The limit on time in which no thread could run. Unlike wall time, a busy machine does not add to it.
    pub idle_time: Duration,
    pub memory_bytes: u64,
    pub stack_bytes: u64,
    pub output_bytes: u64,
    /// The limit on the size of each file, and of the scratch folder as a whole.
    pub disk_bytes: u64,
}

/// What a confined program may touch, besides its scratch folder and the system's own files.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Access {
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub struct ProcessResult {
    pub status: Status,
    /// The limit for which the keeper stopped the program, if it did.
    pub breach: Option<LimitExceeded>,
    pub cpu_time: Duration,
    pub memory_bytes: u64,
    /// The program's standard error. If it is long, this is the start of a compiler's, or the end of any other
    /// program's.
    pub stderr: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    Exited(i32),
    Signalled(i32),
}

impl Status {
    pub fn code(self) -> Option<i32> {
        if let Self::Exited(code) = self { Some(code) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LimitExceeded {
    CpuTime,
    IdleTime,
    Memory,
    Output,
    Tasks,
    /// A fork server's case started a process, or signalled one.
    Containment,
}

/// A warm server's answer to one case.
pub struct Reply {
    /// The exit status as `wait` gives it, or a negative number if the case left a thread running.
    pub status: i64,
    pub usage: Usage,
    pub output: Vec<u8>,
}

/// The result of running a solution against an interactor. In each pair, the solution comes first.
pub struct Conversation {
    pub outcomes: [ProcessResult; 2],
    /// The interactor ended before its input was closed.
    pub is_interactor_first: bool,
    /// The interactor was waiting to read when its input was closed, so it has seen the end of that input.
    pub has_interactor_met_end: bool,
    pub deadlock: Option<Deadlock>,
    /// The solution was still talking when the two had waited for longer than its time limit.
    pub is_endless: bool,
    pub transcript: Transcript,
}

/// What two programs that waited for each other did when their inputs were closed.
pub struct Deadlock {
    pub last_words: [Vec<u8>; 2],
    /// For each side, whether it kept sleeping after its input was closed, which shows that it was not waiting for
    /// input.
    pub is_asleep: [bool; 2],
}

/// Something that a confined program can still do on this system.
pub struct Gap {
    pub what: &'static str,
    /// Whether it can harm the user or reveal answers, so that no program runs without the user's consent.
    pub is_grave: bool,
}
