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

use super::platform::{self, Gate, Sandbox};
use super::wire;
use crate::runner::sys::{Caps, Launch, Purpose};

/// Where a server finds its requests and writes its replies. The servers' sources repeat these.
const SERVER_FILES: [RawFd; 2] = [198, 199];

pub struct Child {
    /// Also the id of its process group.
    pub leader: Pid,
    /// Unless it is a pipe, which must end when the program closes it.
    pub stdout: Option<File>,
    pub stderr: Option<PipeReader>,
    pub gate: Option<Gate>,
}

/// `files` are standard input, standard output and, for a server, its two pipes.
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
    let (gate_receiver, gate_sender) = UnixStream::pair()?;
    let (caps, purpose, pipes) = (launch.caps, launch.purpose, files.collect::<Vec<OwnedFd>>());
    let prepare = move || -> io::Result<()> {
        // Not a session: Linux gives each session its own share of the CPU, which would defeat `nice`.
        setpgid(None, None)?;
        platform::die_with_parent()?;
        for (pipe, number) in pipes.iter().zip(SERVER_FILES) {
            // SAFETY: plain numbers, and nothing in a keeper owns the target.
            if unsafe { libc::dup2(pipe.as_raw_fd(), number) } < 0 {
                return Err(io::Error::last_os_error());
            }
        }
        set_limits(caps, purpose);
        match sandbox.take().map(Sandbox::enter).transpose()?.flatten() {
            Some(listener) => wire::send(&gate_sender, &(), &[listener.as_fd()]),
            None => Ok(()),
        }
    };
    // SAFETY: a keeper has one thread, so its child may allocate before exec.
    let started = unsafe { command.pre_exec(prepare) }.spawn();
    drop(command);
    let process = started.map_err(|error| io::Error::other(format!("cannot start {}: {error}", program.display())))?;
    let listener = wire::receive::<()>(&gate_receiver).ok().flatten().and_then(|((), mut files)| files.pop());
    let leader = Pid::from_child(&process);
    let gate = listener.map(|listener| Gate::new(listener, leader, purpose));
    let stdout = Some(File::from(stdout)).filter(|file| file.metadata().is_ok_and(|it| !it.file_type().is_fifo()));
    Ok(Child { leader, stdout, stderr: (!purpose.is_server()).then_some(stderr), gate })
}

fn set_limits(caps: Caps, purpose: Purpose) {
    // Some systems refuse some of these, and the keeper's own watch holds without them.
    let limit = |resource: Resource, value: u64| {
        let value = Some(value.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
        let _ = setrlimit(resource, Rlimit { current: value, maximum: value });
    };
    limit(Resource::Core, platform::NO_CORE);
    // A program may ask for a larger stack, since the limit on memory bounds it anyway.
    let maximum = super::largest_stack();
    let current = Some(caps.stack_bytes.min(maximum.unwrap_or(u64::MAX)));
    let _ = setrlimit(Resource::Stack, Rlimit { current, maximum });
    limit(Resource::Fsize, caps.disk_bytes.max(caps.output_bytes) + 1);
    limit(Resource::Nofile, 1024);
    if !purpose.is_server() {
        limit(Resource::Cpu, caps.cpu_time.as_secs() + 2);
    }
}

/// A shell or a build tool may have left files open, and confinement does not cover open files.
pub fn keep_inherited_files_from_programs() -> io::Result<()> {
    let names = std::fs::read_dir("/dev/fd")?.flatten().map(|entry| entry.file_name());
    for number in names.filter_map(|name| name.to_str()?.parse::<RawFd>().ok()).filter(|&number| number > 2) {
        // SAFETY: sets a flag, and fails harmlessly on a number that is no longer open.
        unsafe { libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
    Ok(())
}
