//! Assembles and installs the seccomp filter. The seccompiler crate does not fit, since it has no notify action and
//! needs one filter for each action, and every extra filter slows a program's start.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};

use libc::*;

use crate::runner::sys::Purpose;

/// The kernel's `AUDIT_ARCH` number for this instruction set, or `None` where the lists below may be incomplete.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xc000_003e)
} else if cfg!(target_arch = "aarch64") {
    Some(0xc000_00b7)
} else {
    None
};

/// System calls from this number on, starting with `fchmodat2`, fail with ENOSYS as they would on an older kernel.
const FIRST_UNKNOWN: u32 = 452;

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // These reach the network, or leave the process group through which a run is killed.
    SYS_socket, SYS_connect, SYS_bind, SYS_setsid, SYS_setpgid, SYS_unshare, SYS_setns,
    // These inspect or affect other processes.
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_setpriority, SYS_ioprio_set, SYS_perf_event_open,
    // These use memory or disk that no limit would count, or create objects that outlive the process.
    SYS_memfd_create, SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_semget,
    SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink, SYS_add_key, SYS_request_key, SYS_keyctl,
    SYS_bpf, SYS_userfaultfd, SYS_syslog,
    // Older Landlock versions do not restrict this call.
    SYS_truncate,
];

/// These calls fail with ENOSYS, so that callers fall back to older calls whose arguments a filter can read.
const ABSENT: &[c_long] =
    &[SYS_clone3, SYS_openat2, SYS_io_uring_setup, SYS_pidfd_open, SYS_pidfd_send_signal, SYS_pidfd_getfd, 447];

/// These calls change a file's attributes, which Landlock does not restrict.
#[rustfmt::skip]
const ATTRIBUTES: &[c_long] = &[
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat,
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
    #[cfg(target_arch = "x86_64")] SYS_chmod,
    #[cfg(target_arch = "x86_64")] SYS_chown,
    #[cfg(target_arch = "x86_64")] SYS_lchown,
    #[cfg(target_arch = "x86_64")] SYS_utime,
    #[cfg(target_arch = "x86_64")] SYS_utimes,
    #[cfg(target_arch = "x86_64")] SYS_futimesat,
];

/// These calls take a process id as their first argument. Only 0, which means the caller, is allowed.
const SELF_ONLY: &[c_long] = &[SYS_sched_setaffinity, SYS_sched_setparam, SYS_sched_setattr];

/// These calls send a signal, and take its target as their first argument.
pub const SIGNALS: &[c_long] = &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

#[rustfmt::skip]
const FORKS: &[c_long] = &[
    #[cfg(target_arch = "x86_64")] SYS_fork,
    #[cfg(target_arch = "x86_64")] SYS_vfork,
];

#[rustfmt::skip]
const OLD_OPEN: &[c_long] = &[#[cfg(target_arch = "x86_64")] SYS_open];

/// Installs the strongest filter that the kernel supports. If a listener is returned, each fork and signal waits for a
/// decision on it. A compiler gets no listener, since it runs no untrusted code.
pub fn install(purpose: Purpose) -> Option<OwnedFd> {
    if purpose != Purpose::Compiler
        && let Ok(listener) = load(purpose, true)
    {
        return listener;
    }
    // If this fails too, the program runs without a filter, of which `unguarded` has warned the user.
    let _ = load(purpose, false);
    None
}

/// Whether a filter can be installed. The filter stays on the calling thread, so call this on a thread of its own.
pub fn probe(is_supervised: bool) -> bool {
    rustix::thread::set_no_new_privs(true).is_ok() && load(Purpose::Program, is_supervised).is_ok()
}

/// Installs a filter, and returns its listener if it `is_supervised`.
fn load(purpose: Purpose, is_supervised: bool) -> io::Result<Option<OwnedFd>> {
    let mut code = assemble(ARCHITECTURE.ok_or(io::ErrorKind::Unsupported)?, purpose, is_supervised);
    let program = sock_fprog { len: code.len() as u16, filter: code.as_mut_ptr() };
    // TSYNC_ESRCH came with Linux 5.7, so asking for it also rules out kernels that cannot resume a held call.
    let listening = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_TSYNC_ESRCH;
    // Without SPEC_ALLOW, some kernels slow a filtered process, and with it a program's measured time.
    let flags = SECCOMP_FILTER_FLAG_SPEC_ALLOW | if is_supervised { listening } else { 0 };
    // SAFETY: `program` and the code that it points to outlive the call.
    match unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) } {
        ..0 => Err(io::Error::last_os_error()),
        // SAFETY: for a supervised filter, this is a descriptor that the kernel has just opened and nothing else owns.
        listener => Ok(is_supervised.then(|| unsafe { OwnedFd::from_raw_fd(listener as RawFd) })),
    }
}

fn assemble(architecture: u32, purpose: Purpose, is_supervised: bool) -> Vec<sock_filter> {
    let fail = |error: c_int| finish(SECCOMP_RET_ERRNO | error as u32);
    let (allow, refuse) = (finish(SECCOMP_RET_ALLOW), fail(EPERM));
    let hold = if is_supervised { finish(SECCOMP_RET_USER_NOTIF) } else { allow };
    // A compiler gives up if it cannot make its output executable, so in a build these calls pretend to succeed.
    let attributes = if purpose.is_build() { fail(0) } else { refuse };
    let unless = |argument: u32, test: u32, values: &[u32], matched: sock_filter, otherwise: sock_filter| {
        let tests = values.iter().enumerate().map(|(index, &value)| jump(test, value, values.len() - index, 0));
        [read(16 + 8 * argument)].into_iter().chain(tests).chain([otherwise, matched]).collect::<Vec<sock_filter>>()
    };
    // F_SETOWN, F_SETOWN_EX and the first two ioctls direct SIGIO at any process. The last two ioctls set a file's
    // flags.
    let (set_owner, set_flags): ([u32; 2], [u32; 4]) =
        ([F_SETOWN as u32, 15], [0x8901, 0x8902, 0x4008_6602, 0x401c_5820]);
    // Before its third version, Landlock lets a file be emptied by an open that asks for no writing.
    let open = |flags: u32| {
        let mask = (O_TRUNC | O_WRONLY | O_RDWR) as u32;
        let mut code = unless(flags, BPF_JEQ, &[O_TRUNC as u32, mask], fail(EACCES), allow);
        code.insert(1, sock_filter { code: (BPF_ALU | BPF_AND | BPF_K) as u16, jt: 0, jf: 0, k: mask });
        code
    };
    // Lowering the limit on core files to 0 would let a dump handler start, so such a call only pretends to succeed.
    #[allow(clippy::unnecessary_cast, reason = "its type depends on the C library")]
    let core = RLIMIT_CORE as u32;
    #[rustfmt::skip]
    let prlimit = vec![
        read(16), jump(BPF_JEQ, 0, 1, 0), refuse,
        read(24), jump(BPF_JEQ, core, 0, 4),
        read(32), jump(BPF_JEQ, 0, 0, 3), read(36), jump(BPF_JEQ, 0, 0, 1),
        allow, fail(0),
    ];
    let rules: [(&[c_long], Vec<sock_filter>); 16] = [
        (&[SYS_openat], open(2)),
        (OLD_OPEN, open(1)),
        (&[SYS_prlimit64], prlimit),
        (&[SYS_setrlimit], unless(0, BPF_JEQ, &[core], fail(0), allow)),
        (&[SYS_clone], unless(0, BPF_JSET, &[CLONE_THREAD as u32], allow, hold)),
        (&[SYS_fcntl], unless(1, BPF_JEQ, &set_owner, refuse, allow)),
        (&[SYS_ioctl], unless(1, BPF_JEQ, &set_flags, refuse, allow)),
        // A datagram socket can send to any address, so it is refused. The types of stream and sequenced-packet sockets
        // lack this bit.
        (&[SYS_socketpair], unless(1, BPF_JSET, &[SOCK_DGRAM as u32], refuse, allow)),
        (SELF_ONLY, unless(0, BPF_JEQ, &[0], allow, refuse)),
        // Mono calls this with its threads' ids and prints any refusal to standard output, so the call pretends to
        // succeed.
        (&[SYS_sched_setscheduler], unless(0, BPF_JEQ, &[0], allow, fail(0))),
        (&[SYS_fallocate], vec![fail(EOPNOTSUPP)]),
        (REFUSED, vec![refuse]),
        (ABSENT, vec![fail(ENOSYS)]),
        (ATTRIBUTES, vec![attributes]),
        (SIGNALS, vec![hold]),
        (FORKS, vec![hold]),
    ];
    let mut code = vec![read(4), jump(BPF_JEQ, architecture, 1, 0), fail(ENOSYS)];
    code.extend([read(0), jump(BPF_JGE, FIRST_UNKNOWN, 0, 1), fail(ENOSYS)]);
    for (calls, action) in rules.into_iter().filter(|(calls, _)| !calls.is_empty()) {
        for (index, &call) in calls.iter().enumerate() {
            let later = calls.len() - 1 - index;
            code.push(jump(BPF_JEQ, call as u32, later, if later == 0 { action.len() } else { 0 }));
        }
        code.extend(action);
    }
    code.push(allow);
    code
}

/// Makes an instruction that loads a word of `seccomp_data`. The call's number is at offset 0, the architecture at 4,
/// and the arguments start at 16.
fn read(offset: u32) -> sock_filter {
    sock_filter { code: (BPF_LD | BPF_W | BPF_ABS) as u16, jt: 0, jf: 0, k: offset }
}

fn jump(test: u32, value: u32, if_true: usize, if_false: usize) -> sock_filter {
    sock_filter { code: (BPF_JMP | test | BPF_K) as u16, jt: if_true as u8, jf: if_false as u8, k: value }
}

fn finish(action: u32) -> sock_filter {
    sock_filter { code: (BPF_RET | BPF_K) as u16, jt: 0, jf: 0, k: action }
}
