//! Supports a Unix other than Linux. Programs get resource limits and a process group, but are not confined, and their
//! processes cannot be inspected.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use super::TreeUsage;
use crate::runner::sys::{Access, Gap, Purpose};

pub const MAXRSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };
/// Idle time is divided by this. Here all time looks idle, so the limit on it becomes a generous limit on wall time.
pub const IDLE_DISCOUNT: u32 = 3;
pub const NO_CORE: u64 = 0;

pub fn unguarded() -> Vec<Gap> {
    let gaps = [
        "read and write your files",
        "use the network",
        "signal other processes",
        "start processes that outlive them",
        "use any amount of memory until they end",
    ];
    gaps.into_iter().map(|what| Gap { what, is_grave: true }).collect()
}

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn nameless_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn become_keeper() -> io::Result<()> {
    Ok(())
}

pub fn die_with_parent() -> io::Result<()> {
    Ok(())
}

pub enum Sandbox {}

impl Sandbox {
    pub fn new(_: &Access, _: &Path, _: Purpose) -> io::Result<Option<Self>> {
        Ok(None)
    }

    pub fn enter(self) -> io::Result<Option<OwnedFd>> {
        match self {}
    }
}

pub struct SyscallSupervisor {
    pub listener: OwnedFd,
}

impl SyscallSupervisor {
    pub fn new(listener: OwnedFd, _: Pid, _: Purpose) -> Self {
        Self { listener }
    }

    pub fn answer(&mut self, _: &mut ProcessTree) -> bool {
        true
    }
}

pub struct CorePin;

impl CorePin {
    pub fn new(_: u32) -> Self {
        Self
    }

    pub fn is_here(&self) -> bool {
        false
    }

    pub fn share<T>(&mut self, exchange: impl FnOnce() -> T) -> T {
        exchange()
    }
}

pub struct ProcessTree;

impl ProcessTree {
    pub fn under(_: u32) -> Self {
        Self
    }

    pub fn is_asleep(&mut self) -> bool {
        true
    }

    pub fn all_read_pipes(&self) -> bool {
        false
    }

    pub fn awaits_pipe(&self, _: u64) -> bool {
        true
    }

    pub(super) fn count(&mut self, _: u64) -> TreeUsage {
        TreeUsage::default()
    }

    pub fn processes(&mut self) -> Vec<Pid> {
        Vec::new()
    }

    pub fn any_can_run(&self) -> bool {
        false
    }

    pub fn deleted_file_bytes(&self, _: &Path) -> u64 {
        0
    }
}
