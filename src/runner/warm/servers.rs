//! One program's warm servers, and how far they are still trusted.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use crate::model::{Limits, Output, Result, Run};
use crate::runner::Terms;
use crate::runner::build::Built;
use crate::runner::job::{DataFiles, Job};
use crate::runner::language::Kind;
use crate::runner::sys::{Breach, Caps, Keeper, Server};

/// A run that takes this part of a limit, or more, is left to a new process.
const SHARE_OF_LIMIT: u32 = 2;

#[derive(Default)]
pub struct Servers {
    idle: Mutex<Vec<Lease>>,
    started: AtomicU64,
    served: AtomicU64,
    lost: AtomicU64,
    /// Set when warm runs end for good. Holds the reason, if it is worth the user's while.
    retired: OnceLock<Option<String>>,
}

pub enum Served {
    Clean(Run),
    /// The case crashed, or exited with another code than that of success.
    Failed,
    /// The server was lost, or the case came near a limit.
    Unsettled,
}

struct Lease {
    server: Server,
    argument_count: usize,
    cases_left: u64,
}

impl Servers {
    pub fn is_retired(&self) -> bool {
        self.retired.get().is_some()
    }

    pub fn retire(&self, reason: Option<String>) {
        let _ = self.retired.set(reason);
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    pub fn reason_retired(&self) -> Option<&str> {
        self.retired.get()?.as_deref()
    }

    /// Whether the pass just served should be checked in a new process: often at first, then rarely.
    pub fn is_due_for_check(&self) -> bool {
        let count = self.served.fetch_add(1, Relaxed);
        matches!(count, 16 | 256) || count.is_multiple_of(4096)
    }

    pub fn run(&self, built: &Built, job: &Job<'_>, data: &DataFiles, caps: Caps, terms: Terms) -> Result<Served> {
        // A server reports the status that `wait` gave it.
        let (limits, success) = (terms.limits, i64::from(terms.success) << 8);
        let fitting = self.take_idle().filter(|lease| lease.argument_count == job.arguments.len());
        let Some(mut lease) = fitting.map_or_else(|| self.start(built, job, caps, limits), |lease| Ok(Some(lease)))?
        else {
            return Ok(Served::Unsettled);
        };
        let keeper = lease.server.keeper();
        let is_prepared = keeper.clear_scratch().and_then(|()| job.lay_out(data, keeper.scratch())).is_ok();
        // Wall time, so it grows each time a busy machine may have made a server late.
        let patience =
            (limits.time / SHARE_OF_LIMIT).max(Duration::from_millis(200)) * (1 << self.lost.load(Relaxed).min(3));
        let served = if is_prepared { lease.server.serve(job.input, job.arguments, patience)? } else { None };
        let Some((status @ 0.., usage, output)) = served else {
            let left_a_thread = served.is_some();
            self.note_loss(lease.server.stop(), left_a_thread);
            return Ok(Served::Unsettled);
        };
        let scratch = lease.server.keeper().scratch();
        let output = data.written(scratch, scratch, caps.output_bytes).unwrap_or(output);
        lease.cases_left -= 1;
        // After a failure, a shared JVM's state is in doubt.
        if lease.cases_left > 0 && (status == 0 || usage.memory_bytes > 0) {
            self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(lease);
        }
        let is_modest = usage.cpu_time < limits.time / SHARE_OF_LIMIT
            && usage.memory_bytes < limits.memory_bytes / u64::from(SHARE_OF_LIMIT)
            && output.len() as u64 <= caps.output_bytes;
        let run = Run { usage: Some(usage), ..Run::answered(Output::Bytes(output)) };
        Ok(match status {
            _ if !is_modest => Served::Unsettled,
            _ if status == success => Served::Clean(run),
            _ => Served::Failed,
        })
    }

    fn take_idle(&self) -> Option<Lease> {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let nearest = idle.iter().rposition(|lease| lease.server.is_on_this_core());
        nearest.map(|place| idle.remove(place)).or_else(|| idle.pop())
    }

    fn start(&self, built: &Built, job: &Job<'_>, caps: Caps, limits: Limits) -> Result<Option<Lease>> {
        let keeper = Keeper::start()?;
        let mut launch = match super::server_launch(built, keeper.scratch(), caps, limits.memory_bytes)? {
            Ok(launch) => launch,
            Err(obstacle) => {
                self.retire(Some(obstacle));
                return Ok(None);
            }
        };
        launch.command.extend(job.arguments.iter().map(Into::into));
        // Forks share their parent's hash seed, so only a new server brings a new order of a set.
        let generation = self.started.fetch_add(1, Relaxed);
        let cases_left =
            if built.setup.language.kind == Kind::Python { 16 << (generation / 2).min(6) } else { u64::MAX };
        Ok(Some(Lease { server: Server::start(keeper, &launch)?, argument_count: job.arguments.len(), cases_left }))
    }

    fn note_loss(&self, breach: Option<Breach>, left_a_thread: bool) {
        let lost = self.lost.fetch_add(1, Relaxed) + 1;
        let reason = match breach {
            _ if left_a_thread => "leaves a thread running",
            Some(Breach::Containment) => "starts or signals other processes",
            _ if lost < 6 || lost < self.served.load(Relaxed) / 100 => return,
            _ => "kept overrunning the warm runner, or the machine is very busy",
        };
        self.retire(Some(reason.to_owned()));
    }
}
