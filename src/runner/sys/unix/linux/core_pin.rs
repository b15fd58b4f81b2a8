//! Keeps a case on one core. It passes through this thread, a fork server, its keeper and a child in
//! turn, and waking each of them on another core would cost half as much again.

use std::time::{Duration, Instant};

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// This often the kernel is free to wake the thread on an idle core, and the others then follow it.
const ROAMING_INTERVAL: Duration = Duration::from_millis(50);

/// The core of a keeper and its server.
pub struct CorePin {
    keeper: u32,
    core: Option<usize>,
    last_roamed: Instant,
}

impl CorePin {
    pub fn new(keeper: u32) -> Self {
        Self { keeper, core: None, last_roamed: Instant::now() }
    }

    pub fn is_here(&self) -> bool {
        self.core == Some(sched_getcpu())
    }

    /// The thread is held only during `exchange`, so nothing that it starts later inherits that.
    pub fn share<T>(&mut self, exchange: impl FnOnce() -> T) -> T {
        let core = sched_getcpu();
        let (Ok(allowed), ..CpuSet::MAX_CPU) = (sched_getaffinity(None), core) else { return exchange() };
        let mut only = CpuSet::new();
        only.set(core);
        if self.core != Some(core) {
            self.core = self.move_to(&only).map(|()| core);
        }
        if self.core.is_none() || self.last_roamed.elapsed() > ROAMING_INTERVAL {
            self.last_roamed = Instant::now();
            return exchange();
        }
        let _ = sched_setaffinity(None, &only);
        let result = exchange();
        let _ = sched_setaffinity(None, &allowed);
        result
    }

    fn move_to(&self, cores: &CpuSet) -> Option<()> {
        let children = std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", self.keeper)).ok()?;
        let server = children.split(' ').next()?.parse().ok()?;
        [server, self.keeper as i32]
            .into_iter()
            .try_for_each(|id| sched_setaffinity(Some(Pid::from_raw(id)?), cores).ok())
    }
}
