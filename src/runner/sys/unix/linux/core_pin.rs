//! Pins a fork server's case to one core. A case passes through this thread, the server, its keeper and a child in
//! turn, and waking each on another core would take 50% longer.

use std::time::{Duration, Instant};

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// At this interval one case runs unpinned, so that the kernel can move this thread to an idle core. The server then
/// follows it.
const ROAMING_INTERVAL: Duration = Duration::from_millis(50);

/// Tracks the core to which a keeper and its server are pinned.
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

    /// Runs `exchange` with this thread and the server on one core. The thread is unpinned afterwards, so that
    /// processes it starts later do not inherit the pin.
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
        let pin = |id: i32| sched_setaffinity(Some(Pid::from_raw(id)?), cores).ok();
        pin(server).and_then(|()| pin(self.keeper as i32))
    }
}
