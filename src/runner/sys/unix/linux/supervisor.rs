//! Allows or refuses the forks and signals that the seccomp filter holds back. `RLIMIT_NPROC` cannot limit forks for
//! us, since it exempts root and counts all of a user's processes.

use std::os::fd::{AsRawFd, OwnedFd};

use rustix::process::{Pid, getpgid};

use super::filter::SIGNALS;
use super::process_tree::ProcessTree;
use crate::runner::sys::Purpose;

/// A program may have this many other processes at once, counting those that it has yet to wait for.
const MAX_CHILDREN: usize = 32;
/// A run may fork this many times in all. A judge's driver may start a submission anew for each round.
const MAX_FORKS: usize = 1000;

pub struct SyscallSupervisor {
    /// This descriptor becomes readable when a system call waits for an answer.
    pub listener: OwnedFd,
    leader: Pid,
    purpose: Purpose,
    forks: usize,
    /// No more children than this can be left, so they need counting only when it reaches the limit.
    most_children: usize,
}

impl SyscallSupervisor {
    pub fn new(listener: OwnedFd, leader: Pid, purpose: Purpose) -> Self {
        const SET_FLAGS: u32 = 0x4008_2104;
        const WAKE_ON_SAME_CORE: libc::c_ulong = 1;
        // SAFETY: the call takes a plain number. The flag only saves time, so it is fine if an older kernel refuses it.
        unsafe { libc::ioctl(listener.as_raw_fd(), SET_FLAGS as _, WAKE_ON_SAME_CORE) };
        Self { listener, leader, purpose, forks: 0, most_children: 0 }
    }

    /// Allows or refuses one pending system call. Returns `false` if a fork server's case broke the rules, so that the
    /// server must be stopped.
    pub fn answer(&mut self, tree: &mut ProcessTree) -> bool {
        // SAFETY: zeros are a valid request, and the kernel fills it.
        let mut request: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        if unsafe { libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut request) } < 0 {
            return true; // The caller has died meanwhile.
        }
        let refusal = match SIGNALS.contains(&request.data.nr.into()) {
            true => (!self.may_signal(request.data.args[0] as i32)).then_some(libc::EPERM),
            false => (!self.may_fork(request.pid as i32, tree)).then_some(libc::EAGAIN),
        };
        if refusal.is_some() && self.purpose == Purpose::ForkServer {
            return false;
        }
        let flags = if refusal.is_none() { libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32 } else { 0 };
        let mut response = libc::seccomp_notif_resp { id: request.id, val: 0, error: -refusal.unwrap_or(0), flags };
        // SAFETY: the response outlives the call.
        unsafe { libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
        true
    }

    fn may_fork(&mut self, caller: i32, tree: &mut ProcessTree) -> bool {
        if self.purpose == Purpose::ForkServer {
            return caller == self.leader.as_raw_pid();
        }
        self.forks = self.forks.saturating_add(1);
        if self.forks > MAX_FORKS || self.purpose.is_build() {
            return self.forks <= MAX_FORKS;
        }
        if self.most_children >= MAX_CHILDREN {
            self.most_children = tree.processes().len().saturating_sub(1);
        }
        self.most_children += 1;
        self.most_children <= MAX_CHILDREN
    }

    /// Whether `target` belongs to this run. No process can leave the leader's group, so the group is exactly the run.
    fn may_signal(&self, target: i32) -> bool {
        let leader = self.leader.as_raw_pid();
        if [0, leader, -leader].contains(&target) {
            return self.purpose != Purpose::ForkServer;
        }
        target > 0 && getpgid(Pid::from_raw(target)) == Ok(self.leader)
    }
}
