//! Programs run under keepers: small copies of this executable, one for each program in flight.
//! A keeper is small, so it adds nothing to a program's measured memory; it adopts every orphan;
//! and it cleans up even when this process is killed outright.

mod case_files;
mod conversation;
mod handle;
mod keeper;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod plain;
mod relay;
mod scratch;
mod server;
mod spawn;
mod watch;
mod wire;

use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

pub use conversation::converse;
pub use handle::Keeper;
pub use keeper::keep_if_asked;
#[cfg(target_os = "linux")]
use linux as platform;
#[cfg(not(target_os = "linux"))]
use plain as platform;
pub use platform::unguarded;
pub use server::Server;

use super::{Caps, Outcome, Status};
use crate::model::{Error, Result};

pub const HAS_SERVERS: bool = cfg!(target_os = "linux");

pub fn require_support() -> Result<()> {
    Ok(())
}

/// Under the user's own limit on files, a program that passes it has done nothing wrong.
pub fn require_room_for(outcome: &Outcome, caps: Caps) -> Result<()> {
    let is_stopped = outcome.status == Status::Signalled(libc::SIGXFSZ) || outcome.stderr.contains("File too large");
    match is_stopped.then(|| rustix::process::getrlimit(rustix::process::Resource::Fsize).maximum).flatten() {
        Some(bytes) if bytes <= caps.output_bytes => Err(Error::Usage(format!(
            "a program's output passed the limit of {bytes} bytes that `ulimit -f` puts on files; raise it"
        ))),
        _ => Ok(()),
    }
}

/// Under `nohup` the signal is ignored, and must stay so.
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

/// The hard limit that this process was started under, if there is one.
pub fn largest_stack() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::Stack).maximum
}

pub fn is_executable(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
}

/// Copies what a compiler made. A confined one cannot mark it executable itself.
pub fn install_file(from: &Path, to: &Path) -> io::Result<()> {
    fs_err::copy(from, to)?;
    make_executable(to)
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs_err::set_permissions(path, Permissions::from_mode(0o700))
}

/// What a keeper sees of all the processes under it, at one moment.
#[derive(Default)]
struct Count {
    processes: usize,
    threads: u64,
    cpu_time: std::time::Duration,
    memory_bytes: u64,
}
