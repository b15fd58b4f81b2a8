//! Every system call that running a program takes. Linux confines, other Unixes only limit, and
//! elsewhere nothing runs.
#![allow(unsafe_code, reason = "the one layer that calls the system")]

mod launch;
#[cfg(unix)]
mod unix;
#[cfg(not(unix))]
mod unsupported;

pub use launch::{Access, Breach, Caps, Conversation, Deadlock, Launch, Outcome, Purpose, Reply, Status};
#[cfg(unix)]
pub use unix::*;
#[cfg(not(unix))]
pub use unsupported::*;
