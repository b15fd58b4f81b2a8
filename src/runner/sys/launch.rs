//! What a keeper is asked to run, and what it answers.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{Transcript, Usage};

#[derive(Clone, Serialize, Deserialize)]
pub struct Launch {
    pub command: Vec<OsString>,
    /// Beyond these, only an unconfined program inherits any variables.
    pub environment: Vec<(String, OsString)>,
    pub folder: Option<PathBuf>,
    pub caps: Caps,
    pub purpose: Purpose,
    /// `None` is unconfined.
    pub access: Option<Access>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// Starts processes freely, and its standard output joins its standard error.
    Compiler,
    /// As a compiler, but it is the author's code, so its forks and signals are ruled on.
    BuildScript,
    Program,
    /// Serves many cases, each in a child of its own.
    ForkServer,
    /// Serves many cases in its one process.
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

/// Where a launch is stopped. A server's cases are timed by whoever sends them.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Caps {
    pub cpu_time: Duration,
    /// Time in which no thread could run. Unlike wall time, a busy machine does not add to it.
    pub idle_time: Duration,
    pub memory_bytes: u64,
    pub stack_bytes: u64,
    pub output_bytes: u64,
    /// For each file, and for the scratch folder as a whole.
    pub disk_bytes: u64,
}

/// What a confined program may touch, besides its scratch folder and the system's own files.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Access {
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub status: Status,
    /// Why the keeper stopped it, if it did.
    pub breach: Option<Breach>,
    pub cpu_time: Duration,
    pub memory_bytes: u64,
    /// The start of a compiler's words, and the end of anything else's.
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
pub enum Breach {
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
    /// As `wait` gives it, or negative if the case left a thread running.
    pub status: i64,
    pub usage: Usage,
    pub output: Vec<u8>,
}

/// In each pair, the solution comes before the interactor.
pub struct Conversation {
    pub outcomes: [Outcome; 2],
    /// It ended before its input did.
    pub is_interactor_first: bool,
    /// The interactor was waiting to read when its input was closed, so it has seen the end of that input.
    pub has_interactor_met_end: bool,
    pub deadlock: Option<Deadlock>,
    pub transcript: Transcript,
}

/// What two programs that waited for each other did when their inputs were closed.
pub struct Deadlock {
    pub last_words: [Vec<u8>; 2],
    /// It went on waiting, so not for its input.
    pub is_asleep: [bool; 2],
}
