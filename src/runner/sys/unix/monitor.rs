//! Watches a program and all its descendants, stops them at a cap, and leaves none behind.

use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::event::PollFlags;
use rustix::process::{Signal, kill_process, kill_process_group};

use super::platform::{self, ProcessTree};
use super::spawn::Child;
use super::{scratch, wire};
use crate::runner::sys::{Launch, LimitExceeded, ProcessResult, Purpose, Status};

const INTERVAL: Duration = Duration::from_millis(20);
/// The longest interval between checks, used while a program takes little CPU. Each check lists all of `/proc`, which
/// is wasted on a program that is waiting.
const QUIET_INTERVAL: Duration = Duration::from_millis(100);
/// A program may have at most this many processes and threads at one time.
const MAX_TASKS: u64 = 512;
const KEPT_STDERR: usize = 128 << 10;

pub struct Monitor<'a> {
    launch: &'a Launch,
    child: Child,
    scratch: &'a Path,
    process_tree: &'a mut ProcessTree,
    status: Option<Status>,
    used: Consumption,
    stderr: Vec<u8>,
}

/// What a program has used so far.
#[derive(Default)]
struct Consumption {
    /// The total CPU time of the processes that have ended and been reaped.
    reaped_cpu_time: Duration,
    seen_cpu_time: Duration,
    idle_time: Duration,
    wall_time: Duration,
    memory_bytes: u64,
}

impl<'a> Monitor<'a> {
    pub fn new(launch: &'a Launch, child: Child, scratch: &'a Path, process_tree: &'a mut ProcessTree) -> Self {
        Self { launch, child, scratch, process_tree, status: None, used: Consumption::default(), stderr: Vec::new() }
    }

    /// Monitors the program until it ends or breaks a limit. Any event on `control` stops it early.
    pub fn until_end(mut self, control: &UnixStream, child_events: &UnixStream) -> io::Result<ProcessResult> {
        let breach = self.wait(control, child_events);
        self.end_all();
        while self.read_stderr() {}
        let caps = self.launch.caps;
        let overfilled = self.status == Some(Status::Signalled(libc::SIGXFSZ))
            || scratch::bytes_in(self.scratch, caps.disk_bytes) > caps.disk_bytes;
        Ok(ProcessResult {
            status: self.status.unwrap_or(Status::Signalled(libc::SIGKILL)),
            breach: breach?.or(overfilled.then_some(LimitExceeded::Output)),
            cpu_time: self.used.reaped_cpu_time.max(self.used.seen_cpu_time),
            memory_bytes: self.used.memory_bytes,
            stderr: String::from_utf8_lossy(&self.stderr).into_owned(),
        })
    }

    fn wait(&mut self, control: &UnixStream, mut child_events: &UnixStream) -> io::Result<Option<LimitExceeded>> {
        // A build is checked less often, since it has many files and processes to look at, and generous limits.
        let shortest = if self.launch.purpose.is_build() { 10 * INTERVAL } else { INTERVAL };
        let (mut last_check, mut interval) = (Instant::now(), shortest);
        while self.status.is_none() {
            let stderr = self.child.stderr.as_ref().map(AsFd::as_fd);
            let supervisor = self.child.supervisor.as_ref().map(|supervisor| supervisor.listener.as_fd());
            let files = [Some(control.as_fd()), Some(child_events.as_fd()), stderr, supervisor];
            let files = files.map(|file| file.zip(Some(PollFlags::IN)));
            let [hung_up, child_ended, stderr, supervisor] =
                wire::events(files, interval.saturating_sub(last_check.elapsed()))?;
            if !child_ended.is_empty() {
                let _ = child_events.read(&mut [0; 256]);
                self.reap();
            }
            if !hung_up.is_empty() {
                break;
            }
            if !stderr.is_empty() {
                self.read_stderr();
            }
            if supervisor.contains(PollFlags::IN) {
                if self.child.supervisor.as_mut().is_some_and(|supervisor| !supervisor.answer(self.process_tree)) {
                    return Ok(Some(LimitExceeded::Containment));
                }
            } else if !supervisor.is_empty() {
                self.child.supervisor = None;
            }
            if self.status.is_none() && last_check.elapsed() >= interval {
                let cpu_time_before = self.used.seen_cpu_time;
                // A long gap between checks is capped, since the machine may have been suspended.
                let breach = self.check_limits(last_check.elapsed().min(5 * interval));
                if breach.is_some() {
                    return Ok(breach);
                }
                let is_quiet = (self.used.seen_cpu_time - cpu_time_before) * 3 < last_check.elapsed();
                interval = if is_quiet { (interval * 2).min(QUIET_INTERVAL).max(shortest) } else { shortest };
                last_check = Instant::now();
            }
        }
        Ok(None)
    }

    fn check_limits(&mut self, interval: Duration) -> Option<LimitExceeded> {
        let (caps, purpose) = (self.launch.caps, self.launch.purpose);
        let count = self.process_tree.count(caps.memory_bytes / 2);
        let cpu_time = self.used.reaped_cpu_time + count.cpu_time;
        let is_timed = !purpose.is_server();
        if is_timed && cpu_time <= self.used.seen_cpu_time && !self.process_tree.any_can_run() {
            self.used.idle_time += interval / platform::IDLE_DISCOUNT;
        }
        self.used.wall_time += interval;
        self.used.seen_cpu_time = self.used.seen_cpu_time.max(cpu_time);
        self.used.memory_bytes = self.used.memory_bytes.max(count.memory_bytes);
        let output_bytes =
            self.child.stdout.as_ref().and_then(|file| file.metadata().ok()).map_or(0, |file| file.len());
        let disk_bytes =
            scratch::bytes_in(self.scratch, caps.disk_bytes) + self.process_tree.deleted_file_bytes(self.scratch);
        // This limit on wall time catches a program that is stuck inside the kernel, neither idle nor using the CPU.
        let is_stuck = self.used.wall_time > 30 * (caps.cpu_time + caps.idle_time);
        let breaches = [
            (LimitExceeded::Tasks, count.threads > MAX_TASKS),
            (LimitExceeded::Containment, purpose == Purpose::ForkServer && count.processes > 2),
            (LimitExceeded::Output, output_bytes > caps.output_bytes || disk_bytes > caps.disk_bytes),
            (LimitExceeded::Memory, count.memory_bytes > caps.memory_bytes),
            (LimitExceeded::CpuTime, is_timed && cpu_time > caps.cpu_time),
            (LimitExceeded::IdleTime, is_timed && (self.used.idle_time > caps.idle_time || is_stuck)),
        ];
        breaches.into_iter().find_map(|(breach, happened)| happened.then_some(breach))
    }

    /// Reads one piece of standard error. Returns whether more may come.
    fn read_stderr(&mut self) -> bool {
        let mut piece = [0_u8; 1 << 14];
        let length = self.child.stderr.as_mut().and_then(|pipe| pipe.read(&mut piece).ok()).unwrap_or(0);
        self.stderr.extend(&piece[..length]);
        if self.launch.purpose.is_build() {
            self.stderr.truncate(KEPT_STDERR);
        } else if self.stderr.len() > 2 * KEPT_STDERR {
            self.stderr.drain(..KEPT_STDERR);
        }
        if length == 0 {
            self.child.stderr = None;
        }
        length > 0
    }

    /// Collects the children that have ended, and says whether any is left.
    fn reap(&mut self) -> bool {
        loop {
            let mut status: libc::c_int = 0;
            // SAFETY: zeros are a valid `rusage`, and both pointers outlive the call.
            let (pid, usage) = unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                (libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage), usage)
            };
            if pid <= 0 {
                return pid == 0;
            }
            let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            self.used.reaped_cpu_time += time(usage.ru_utime) + time(usage.ru_stime);
            self.used.memory_bytes = self.used.memory_bytes.max(usage.ru_maxrss as u64 * platform::MAXRSS_UNIT);
            if pid == self.child.leader.as_raw_pid() {
                self.status = Some(match libc::WIFEXITED(status) {
                    true => Status::Exited(libc::WEXITSTATUS(status)),
                    false => Status::Signalled(libc::WTERMSIG(status)),
                });
            }
        }
    }

    fn end_all(&mut self) {
        let _ = kill_process_group(self.child.leader, Signal::KILL);
        while self.reap() {
            // An unconfined program can leave its process group, so every descendant of the keeper is killed too.
            for process in self.process_tree.processes() {
                let _ = kill_process(process, Signal::KILL);
            }
            std::thread::sleep(Duration::from_micros(500));
        }
        // The pipe is made non-blocking, since on a system where the keeper cannot adopt orphans, one may still hold it
        // open.
        let _ = self.child.stderr.as_ref().map(|pipe| rustix::io::ioctl_fionbio(pipe, true));
    }
}
