//! Holds every system call that is needed to run a program. On Linux programs are confined, on other Unixes they are
//! only limited, and elsewhere they cannot be run.
#![allow(unsafe_code, reason = "the one layer that calls the system")]

mod launch;
#[cfg(unix)]
mod unix;
#[cfg(not(unix))]
mod unsupported;

pub use launch::{
    Access, Conversation, Deadlock, Gap, Launch, LimitExceeded, ProcessLimits, ProcessResult, Purpose, Reply, Status,
};
#[cfg(unix)]
pub use unix::*;
#[cfg(not(unix))]
pub use unsupported::*;
