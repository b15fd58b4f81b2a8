//! Anything that answers cases: a built-in solver, or someone's program.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Case, Dialogue, Output, Result, Score};
use crate::support::files::Blob;
use crate::support::text::{duration, memory};

/// How to run a program, trading speed against certainty. A built-in solver ignores it.
#[derive(Clone, Copy)]
pub enum Mode<'a> {
    /// Uses a warm runner (a process that stays alive between cases) where that is safe. A run that fails or nears a
    /// limit is repeated as under `Cold`.
    Warm,
    /// Uses a new process, as a judge would. A time-out that load may have caused is run again alone.
    Cold,
    /// Acts as `Cold`, to confirm this warm run before its output is blamed. If the two differ, warm runs are given up.
    Confirm(&'a Run),
    /// Acts as `Warm`, but never runs again alone. It is for a caller that can afford a false time-out.
    Screen,
    /// Acts as `Warm`, but does not repeat a warm crash to learn its cause. It is for a caller that only asks whether
    /// the run succeeds.
    PassOrFail,
    /// Runs once, in a new process and under this time limit.
    Probe(Duration),
}

pub trait Solver: Send + Sync {
    /// Many threads call this at once.
    fn run(&self, case: &Case, mode: Mode<'_>) -> Result<Run>;

    /// Builds the solver ahead of its first run. Any error is left for that run to report.
    fn prepare(&self) {}

    /// Whether this is an external program, which costs thousands of times more per run than a built-in solver.
    fn is_program(&self) -> bool {
        false
    }

    /// The limits that a program runs under, with its language's allowance.
    fn limits(&self) -> Option<Limits> {
        None
    }

    /// The text of a program's main file, which shows whether two solvers are the same.
    fn source(&self) -> Option<Vec<u8>> {
        None
    }

    /// A text that changes whenever the program's build or its limits do, under which its verdicts can be kept.
    fn fingerprint(&self) -> Option<String> {
        None
    }

    /// What the user should know of how the runs went.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// The same program under the sanitizers, which crashes on a fault that does not show in its output.
    fn sanitized(&self) -> Option<&dyn Solver> {
        None
    }

    /// Suggests a cause of a failure, such as a file that the program reads in place of standard input.
    fn likely_cause(&self, _case: &Case, _failed: &Run) -> Option<String> {
        None
    }
}

#[derive(Clone, Debug)]
pub struct Run {
    pub output: Output,
    pub ending: Ending,
    /// The exit code. It is `None` after a signal, in a warm run and for a built-in solver.
    pub exit_code: Option<i32>,
    /// The time and memory used, which are measured only for programs.
    pub usage: Option<Usage>,
    /// The end of standard error, or a panic's message.
    pub stderr: String,
    /// The dialogue with an interactor, recorded only in a new process. `output` is then what the interactor wrote for
    /// a checker.
    pub dialogue: Option<Arc<Dialogue>>,
    /// The score that the interactor gave, if it gave one.
    pub score: Option<Score>,
    /// The files that a checker or a generator left in its folder, by their paths.
    pub files: Vec<(String, Blob)>,
}

impl Run {
    pub fn answered(output: Output) -> Self {
        let (exit_code, usage, stderr, dialogue, score, files) = Default::default();
        Self { output, ending: Ending::Finished, exit_code, usage, stderr, dialogue, score, files }
    }

    /// Whether the run broke a limit so narrowly that another run might not.
    pub fn is_borderline(&self) -> bool {
        self.usage.is_some_and(|usage| usage.is_borderline)
    }

    pub fn cpu_time(&self) -> Duration {
        self.usage.unwrap_or_default().cpu_time
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    /// The program crashed. The text gives the cause, without anything that varies from case to case.
    Crashed(String),
    OutOfTime,
    /// The program was stopped while it slept or waited, with CPU time to spare.
    Stalled,
    OutOfMemory,
    TooMuchOutput,
    /// The interactor rejected the program. The text gives the kind of mistake.
    Rejected(&'static str),
    /// The program and the interactor each waited for the other. The text gives the cause.
    Deadlocked(&'static str),
    /// The interactor failed, as this sentence says.
    Unjudged(String),
}

impl Ending {
    /// Whether the run came to its end by itself, with an output or a crash to look at.
    pub fn is_within_limits(&self) -> bool {
        matches!(self, Self::Finished | Self::Crashed(_) | Self::Rejected(_))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu_time: Duration,
    pub memory_bytes: u64,
    /// The run shared a process, or its start-up, with others.
    pub is_warm: bool,
    /// The run broke a limit so narrowly that another might not.
    pub is_borderline: bool,
}

/// Usage or limits, as a report stores them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resources {
    pub cpu_seconds: f64,
    pub memory_bytes: u64,
}

impl fmt::Display for Resources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", duration(self.cpu_seconds), memory(self.memory_bytes))
    }
}

impl From<Usage> for Resources {
    fn from(usage: Usage) -> Self {
        Self { cpu_seconds: usage.cpu_time.as_secs_f64(), memory_bytes: usage.memory_bytes }
    }
}

impl From<Limits> for Resources {
    fn from(limits: Limits) -> Self {
        Self { cpu_seconds: limits.time.as_secs_f64(), memory_bytes: limits.memory_bytes }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub time: Duration,
    pub memory_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory_bytes: 256 << 20 }
    }
}

impl Limits {
    /// Widens the limits for a build with sanitizers, whose overhead is not the program's fault.
    pub fn sanitized(self, slowdown: u32) -> Self {
        Self { time: self.time * slowdown, memory_bytes: 3 * self.memory_bytes + (512 << 20) }
    }

    /// Reads a time limit from a report. It is checked and capped at an hour, since a report may come from anyone.
    pub fn saved_time(seconds: f64) -> Option<Duration> {
        Some(Duration::try_from_secs_f64(seconds).ok()?.min(Duration::from_secs(3600)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Reference,
    Optimized,
    Faulty,
}
