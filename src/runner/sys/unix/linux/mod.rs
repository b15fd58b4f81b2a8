//! Confines programs without root: Landlock restricts files, seccomp restricts the rest, and all capabilities are
//! dropped.

mod blocked;
mod core_pin;
mod files;
mod filter;
mod process_tree;
mod supervisor;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

pub use core_pin::CorePin;
pub use process_tree::ProcessTree;
use rustix::process::{Resource, Signal, getpid, getrlimit, set_child_subreaper, set_parent_process_death_signal};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};
pub use supervisor::SyscallSupervisor;

use crate::runner::sys::{Access, Gap, Purpose};

pub const MAXRSS_UNIT: u64 = 1024;
pub const IDLE_DISCOUNT: u32 = 1;
/// A core limit of 1 byte is too small for a core file, and is the only value at which the kernel starts no dump
/// handler either.
pub const NO_CORE: u64 = 1;

/// Lists what confined programs can still do on this kernel.
pub fn unguarded() -> Vec<Gap> {
    let landlock = files::landlock_version();
    // Each probe runs on a thread of its own, since a filter binds only the thread that installs it.
    let probe = |is_supervised: bool| std::thread::spawn(move || filter::probe(is_supervised)).join().unwrap_or(false);
    let has_supervisor = probe(true);
    let has_filter = has_supervisor || probe(false);
    let has_dump_handler =
        std::fs::read("/proc/sys/kernel/core_pattern").is_ok_and(|pattern| pattern.starts_with(b"|"));
    let may_dump = has_dump_handler && getrlimit(Resource::Core).maximum == Some(0);
    let gaps = [
        (landlock < 1, true, "read and write your files (no Landlock)"),
        (!has_filter, true, "use the network and change file modes (no seccomp)"),
        (!has_supervisor && landlock < 6, true, "signal your other processes"),
        (!has_supervisor, false, "briefly pass the cap on processes (no seccomp notifications)"),
        (may_dump, false, "start the system's crash handler (the hard limit of `ulimit -c` is 0)"),
    ];
    gaps.into_iter().filter_map(|(is_open, is_grave, what)| is_open.then_some(Gap { what, is_grave })).collect()
}

/// Returns a path that leads to this program even if its file has been replaced since it started.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok(PathBuf::from("/proc/self/exe"))
}

pub fn nameless_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("gridstress", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

pub fn become_keeper() -> io::Result<()> {
    rustix::thread::set_name(c"gridstress-keep")?;
    // As a subreaper, the keeper adopts every orphaned descendant, so that it can kill and reap them.
    Ok(set_child_subreaper(Some(getpid()))?)
}

pub fn die_with_parent() -> io::Result<()> {
    Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
}

pub struct Sandbox {
    rules: landlock::RulesetCreated,
    purpose: Purpose,
}

impl Sandbox {
    pub fn new(access: &Access, scratch: &Path, purpose: Purpose) -> io::Result<Option<Self>> {
        Ok(Some(Self { rules: files::rules(access, scratch, files::WANTED).map_err(io::Error::other)?, purpose }))
    }

    /// Confines this process for good. Returns the seccomp listener for a `SyscallSupervisor`, if the kernel gave one.
    pub fn enter(self) -> io::Result<Option<OwnedFd>> {
        set_no_new_privs(true)?;
        let none = CapabilitySet::empty();
        set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
        self.rules.restrict_self().map_err(io::Error::other)?;
        Ok(filter::install(self.purpose))
    }
}
