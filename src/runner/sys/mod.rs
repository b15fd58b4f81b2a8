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

/// Makes the allocator give large blocks back to the system. glibc otherwise keeps the freed ones for each thread, which
/// doubles the memory of a command that handles many large tests.
pub fn return_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, bytes) in [(libc::M_MMAP_THRESHOLD, 8 << 20), (libc::M_TRIM_THRESHOLD, 16 << 20)] {
        // SAFETY: this only sets a number of the allocator's, under its own lock.
        unsafe { libc::mallopt(setting, bytes) };
    }
}
