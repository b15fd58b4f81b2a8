//! Runs programs under keepers, which are child processes of this same executable, one for each running program. A
//! keeper is small, so it adds nothing to a program's measured memory; it adopts every orphan; and it cleans up even
//! when this process is killed outright.

mod case_files;
mod conversation;
mod handle;
mod keeper;
#[cfg(target_os = "linux")]
mod linux;
mod monitor;
#[cfg(not(target_os = "linux"))]
mod plain;
mod relay;
mod scratch;
mod server;
mod spawn;
mod wire;

pub use conversation::converse;
pub use handle::Keeper;
pub use keeper::keep_if_asked;
#[cfg(target_os = "linux")]
use linux as platform;
#[cfg(not(target_os = "linux"))]
use plain as platform;
pub use platform::unguarded;
pub use server::Server;

use super::{ProcessLimits, ProcessResult, Status};
use crate::model::Result;

pub const HAS_SERVERS: bool = cfg!(target_os = "linux");

pub fn require_support() -> Result<()> {
    Ok(())
}

/// Fails if the user's own `ulimit -f` stopped the program's output, since that is no fault of the program's.
pub fn require_room_for(outcome: &ProcessResult, caps: ProcessLimits) -> Result<()> {
    let is_stopped = outcome.status == Status::Signalled(libc::SIGXFSZ) || outcome.stderr.contains("File too large");
    match is_stopped.then(|| rustix::process::getrlimit(rustix::process::Resource::Fsize).maximum).flatten() {
        Some(bytes) if bytes <= caps.output_bytes => {
            Err(usage!("a program's output passed the limit of {bytes} bytes that `ulimit -f` puts on files; raise it"))
        }
        _ => Ok(()),
    }
}

/// Returns SIGHUP if it should be caught. Under `nohup` the signal is ignored, and must stay so.
pub fn hang_up() -> Option<i32> {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only reads the present one.
    let handler = unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut present);
        present.sa_sigaction
    };
    (handler != libc::SIG_IGN).then_some(libc::SIGHUP)
}

pub fn signal_name(signal: i32) -> String {
    let name = signal_hook::low_level::signal_name(signal).map_or_else(|| format!("signal {signal}"), str::to_owned);
    match signal {
        libc::SIGSEGV => format!("{name}, a bad memory access"),
        libc::SIGFPE => format!("{name}, often a division by zero"),
        _ => name,
    }
}

/// Returns the hard limit on stack size that this process was started under, if there is one.
pub fn largest_stack() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::Stack).maximum
}

/// The resources that all the processes under a keeper use at one moment.
#[derive(Default)]
struct TreeUsage {
    processes: usize,
    threads: u64,
    cpu_time: std::time::Duration,
    memory_bytes: u64,
}
