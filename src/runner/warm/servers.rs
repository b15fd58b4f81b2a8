//! Manages one program's warm servers, which are processes that run case after case, and decides when to stop using
//! them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use tracing::debug;

use crate::model::{Output, Result, Run};
use crate::runner::RunConfig;
use crate::runner::build::Built;
use crate::runner::job::{DataFiles, Job, OwnFiles};
use crate::runner::language::Kind;
use crate::runner::sys::{Keeper, LimitExceeded, ProcessLimits, Reply, Server};

/// A warm run that uses a limit divided by this, or more, is repeated in a new process.
const SHARE_OF_LIMIT: u32 = 2;

#[derive(Default)]
pub struct Servers {
    idle: Mutex<Vec<Lease>>,
    started: AtomicU64,
    served: AtomicU64,
    lost: AtomicU64,
    /// It is set when warm runs are given up for good, and holds the reason if the user should be told.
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

/// One case, for one program's servers.
pub struct WarmJob<'a> {
    pub servers: &'a Servers,
    pub built: &'a Built,
    pub job: &'a Job<'a>,
    pub data: &'a DataFiles,
    pub own_files: &'a OwnFiles,
    pub caps: ProcessLimits,
    pub config: RunConfig,
}

impl WarmJob<'_> {
    pub fn serve(&self) -> Result<Served> {
        let Some(mut lease) = self.lease(false)? else { return Ok(Served::Unsettled) };
        let reply = lease.server.serve(self.job.input, self.job.arguments, self.timeout())?;
        Ok(self.settle(lease, reply))
    }

    /// Runs a dialogue between this job and an interactor, both warm. The run's output and files are those that the
    /// interactor wrote.
    pub fn converse(&self, interactor: &Self) -> Result<Served> {
        let Some((mut ours, mut theirs)) = self.lease(true)?.zip(interactor.lease(true)?) else {
            return Ok(Served::Unsettled);
        };
        let sides = [
            (&mut ours.server, self.job.arguments, self.success()),
            (&mut theirs.server, interactor.job.arguments, interactor.success()),
        ];
        let [our_reply, their_reply] = Server::converse(sides, self.timeout())?;
        // If the interactor has rejected, a program that is left waiting for it has not overrun its time.
        let is_rejected = their_reply.as_ref().is_some_and(|reply| reply.status != interactor.success());
        let ours = if is_rejected && our_reply.is_none() { Served::Failed } else { self.settle(ours, our_reply) };
        Ok(match (ours, their_reply.map_or(Served::Unsettled, |reply| interactor.settle(theirs, Some(reply)))) {
            (Served::Clean(run), Served::Clean(Run { output, files, .. })) => {
                Served::Clean(Run { output, files, ..run })
            }
            (Served::Failed, _) | (_, Served::Failed) => Served::Failed,
            _ => Served::Unsettled,
        })
    }

    /// The status of a successful run, encoded as `wait` reports it.
    fn success(&self) -> i64 {
        i64::from(self.config.success) << 8
    }

    /// How long to wait for a reply. This is wall time, so it doubles with each lost server, in case the machine is
    /// busy.
    fn timeout(&self) -> Duration {
        let usual = (self.config.limits.time / SHARE_OF_LIMIT).max(Duration::from_millis(200));
        usual * (1 << self.servers.lost.load(Relaxed).min(3))
    }

    /// Takes an idle server or starts a new one, and writes the job's files in its folder.
    fn lease(&self, is_piped: bool) -> Result<Option<Lease>> {
        let fitting = self.servers.take_idle().filter(|lease| lease.argument_count == self.job.arguments.len());
        let Some(lease) = fitting.map_or_else(|| self.servers.start(self, is_piped), |lease| Ok(Some(lease)))? else {
            return Ok(None);
        };
        let keeper = lease.server.keeper();
        if keeper.clear_scratch().and_then(|()| self.job.lay_out(self.data, self.own_files, keeper.scratch())).is_ok() {
            return Ok(Some(lease));
        }
        self.servers.note_loss(lease.server.stop(), false, self.config);
        Ok(None)
    }

    fn settle(&self, mut lease: Lease, reply: Option<Reply>) -> Served {
        let Self { servers, data, caps, config: RunConfig { limits, .. }, .. } = self;
        let Some(Reply { status: status @ 0.., usage, output }) = reply else {
            servers.note_loss(lease.server.stop(), reply.is_some(), self.config);
            return Served::Unsettled;
        };
        let scratch = lease.server.keeper().scratch();
        let output = data.written(scratch, scratch, caps.output_bytes).unwrap_or(output);
        let Ok(files) = data.collect(scratch, scratch) else { return Served::Unsettled };
        lease.cases_left -= 1;
        // A server that reports no memory use runs all cases in one JVM, whose state cannot be trusted after a failure.
        if lease.cases_left > 0 && (status == 0 || usage.memory_bytes > 0) {
            servers.idle.lock().unwrap_or_else(PoisonError::into_inner).push(lease);
        }
        let is_modest = usage.cpu_time < limits.time / SHARE_OF_LIMIT
            && usage.memory_bytes < limits.memory_bytes / u64::from(SHARE_OF_LIMIT)
            && output.len() as u64 <= caps.output_bytes;
        match status {
            _ if !is_modest => Served::Unsettled,
            _ if status == self.success() => {
                Served::Clean(Run { usage: Some(usage), files, ..Run::answered(Output::Bytes(output)) })
            }
            _ => Served::Failed,
        }
    }
}

impl Servers {
    pub fn is_retired(&self) -> bool {
        self.retired.get().is_some()
    }

    pub fn retire(&self, reason: Option<String>) {
        debug!(?reason, "warm runs are given up");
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

    fn take_idle(&self) -> Option<Lease> {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let nearest = idle.iter().rposition(|lease| lease.server.is_on_this_core());
        nearest.map(|index| idle.remove(index)).or_else(|| idle.pop())
    }

    fn start(&self, warm_job: &WarmJob<'_>, is_piped: bool) -> Result<Option<Lease>> {
        let &WarmJob { built, job, caps, config: RunConfig { limits, .. }, .. } = warm_job;
        let keeper = Keeper::start()?;
        let mut launch = match super::server_launch(built, keeper.scratch(), caps, limits.memory_bytes)? {
            Ok(launch) => launch,
            Err(obstacle) => {
                self.retire(Some(obstacle));
                return Ok(None);
            }
        };
        launch.command.extend(job.arguments.iter().map(Into::into));
        // Forks share their parent's hash seed, so Python's servers are replaced now and then to vary the order of
        // sets.
        let generation = self.started.fetch_add(1, Relaxed);
        let cases_left = if built.setup.language.kind == Kind::Python { 32 << generation.min(5) } else { u64::MAX };
        let server = Server::start(keeper, &launch, is_piped)?;
        Ok(Some(Lease { server, argument_count: job.arguments.len(), cases_left }))
    }

    fn note_loss(&self, breach: Option<LimitExceeded>, left_a_thread: bool, config: RunConfig) {
        let count = u64::from(!config.may_overrun);
        let lost = self.lost.fetch_add(count, Relaxed) + count;
        let reason = match breach {
            _ if left_a_thread => "leaves a thread running",
            Some(LimitExceeded::Containment) => "starts or signals other processes",
            _ if lost < 6 || lost < self.served.load(Relaxed) / 100 => return,
            _ => "kept overrunning the warm runner, or the machine is very busy",
        };
        self.retire(Some(reason.to_owned()));
    }
}
