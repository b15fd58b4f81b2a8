//! Starts one program under its resource limits and its confinement.

use std::fs::File;
use std::io::{self, PipeReader};
use std::os::fd::{AsFd, AsRawFd, OwnedFd, RawFd};
use std::os::unix::fs::FileTypeExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Resource, Rlimit, getrlimit, setpgid, setrlimit};

use super::platform::{self, Sandbox, SyscallSupervisor};
use super::wire;
use crate::runner::sys::{Launch, ProcessLimits, Purpose};

/// The descriptors on which a server reads requests and writes replies. The servers' sources repeat these numbers.
const SERVER_FILES: [RawFd; 2] = [198, 199];

pub struct Child {
    /// The id of the program's first process, which is also the id of its process group.
    pub leader: Pid,
    /// The output file, which is kept to watch its size. A pipe is not kept, since it must end when the program closes
    /// it.
    pub stdout: Option<File>,
    pub stderr: Option<PipeReader>,
    pub supervisor: Option<SyscallSupervisor>,
}

/// Starts a program. `files` are its standard input, its standard output and, for a server, its request and reply
/// pipes.
pub fn spawn(launch: &Launch, files: Vec<OwnedFd>, scratch: &Path) -> io::Result<Child> {
    let mut files = files.into_iter();
    let (Some(stdin), Some(stdout), [program, arguments @ ..]) = (files.next(), files.next(), &launch.command[..])
    else {
        return Err(io::Error::other("too many open files to start a program; lower --jobs"));
    };
    let mut command = Command::new(program);
    command.args(arguments).stdin(stdin).stdout(stdout.try_clone()?).env_remove(super::scratch::VARIABLE);
    let (stderr, stderr_writer) = io::pipe()?;
    if launch.purpose.is_build() {
        command.stdout(stderr_writer.try_clone()?);
    }
    command.stderr(if launch.purpose.is_server() { Stdio::null() } else { stderr_writer.into() });
    let sandbox = launch.access.as_ref().map(|access| Sandbox::new(access, scratch, launch.purpose)).transpose()?;
    let mut sandbox: Option<Sandbox> = sandbox.flatten();
    if sandbox.is_some() {
        command.env_clear();
    }
    command.envs(launch.environment.iter().cloned());
    if let Some(folder) = &launch.folder {
        command.current_dir(folder);
    }
    let (listener_receiver, listener_sender) = UnixStream::pair()?;
    let (caps, purpose, pipes) = (launch.caps, launch.purpose, files.collect::<Vec<OwnedFd>>());
    let prepare = move || -> io::Result<()> {
        // The program gets a new process group and not a new session, since Linux gives each session its own share of
        // the CPU, which would defeat `nice`.
        setpgid(None, None)?;
        platform::die_with_parent()?;
        for (pipe, number) in pipes.iter().zip(SERVER_FILES) {
            // SAFETY: the call takes plain numbers, and nothing in a keeper owns the target descriptor.
            if unsafe { libc::dup2(pipe.as_raw_fd(), number) } < 0 {
                return Err(io::Error::last_os_error());
            }
        }
        set_limits(caps, purpose);
        let listener = sandbox.take().map(Sandbox::enter).transpose()?.flatten();
        listener.map_or(Ok(()), |listener| wire::send(&listener_sender, &(), &[listener.as_fd()]))
    };
    // SAFETY: a keeper has one thread, so its child may allocate before exec.
    let started = unsafe { command.pre_exec(prepare) }.spawn();
    drop(command);
    let process = started.map_err(|error| io::Error::other(format!("cannot start {}: {error}", program.display())))?;
    let listener = wire::receive::<()>(&listener_receiver).ok().flatten().and_then(|((), mut files)| files.pop());
    let leader = Pid::from_child(&process);
    let supervisor = listener.map(|listener| SyscallSupervisor::new(listener, leader, purpose));
    let stdout = Some(File::from(stdout)).filter(|file| file.metadata().is_ok_and(|it| !it.file_type().is_fifo()));
    Ok(Child { leader, stdout, stderr: (!purpose.is_server()).then_some(stderr), supervisor })
}

fn set_limits(caps: ProcessLimits, purpose: Purpose) {
    // Errors are ignored, since some systems refuse some limits and the keeper's monitor works without them.
    let limit = |resource: Resource, value: u64| {
        let value = Some(value.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
        let _ = setrlimit(resource, Rlimit { current: value, maximum: value });
    };
    limit(Resource::Core, platform::NO_CORE);
    // The hard limit on the stack is not lowered. A program may ask for more, since the memory limit bounds it anyway.
    let maximum = super::largest_stack();
    let current = Some(caps.stack_bytes.min(maximum.unwrap_or(u64::MAX)));
    let _ = setrlimit(Resource::Stack, Rlimit { current, maximum });
    limit(Resource::Fsize, caps.disk_bytes.max(caps.output_bytes) + 1);
    limit(Resource::Nofile, 1024);
    if !purpose.is_server() {
        limit(Resource::Cpu, caps.cpu_time.as_secs() + 2);
    }
}

/// Marks inherited descriptors close-on-exec. A shell or a build tool may have left files open, and confinement does
/// not cover open files.
pub fn keep_inherited_files_from_programs() -> io::Result<()> {
    let names = std::fs::read_dir("/dev/fd")?.flatten().map(|entry| entry.file_name());
    for number in names.filter_map(|name| name.to_str()?.parse::<RawFd>().ok()).filter(|&number| number > 2) {
        // SAFETY: the call only sets a flag, and fails harmlessly on a descriptor that is no longer open.
        unsafe { libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
    Ok(())
}
