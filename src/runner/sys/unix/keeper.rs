//! The keeper process: it runs what it is sent, one launch at a time, until its socket closes.

use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use super::monitor::Monitor;
use super::platform::{self, ProcessTree};
use super::{scratch, spawn, wire};
use crate::runner::sys::{Launch, ProcessResult};

/// If this process was started as a keeper, does a keeper's work and returns its exit code.
pub fn keep_if_asked() -> Option<ExitCode> {
    std::env::args_os().next().filter(|name| name == "gridstress-keeper")?;
    let folder = std::env::var_os(scratch::VARIABLE)?;
    let served = serve(Path::new(&folder));
    let removed = scratch::clear(Path::new(&folder)).and_then(|()| std::fs::remove_dir(&folder));
    Some(if served.and(removed).is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn serve(scratch: &Path) -> io::Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    // A keeper survives the signals that end the main process, because it still has to clean up.
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::default())?;
    }
    let (child_events, writer) = UnixStream::pair()?;
    signal_hook::low_level::pipe::register(SIGCHLD, writer)?;
    platform::become_keeper()?;
    spawn::keep_inherited_files_from_programs()?;
    let mut process_tree = ProcessTree::under(std::process::id());
    while let Some((launch, files)) = wire::receive::<Launch>(&socket)? {
        let outcome: io::Result<ProcessResult> = spawn::spawn(&launch, files, scratch).and_then(|child| {
            Monitor::new(&launch, child, scratch, &mut process_tree).until_end(&socket, &child_events)
        });
        wire::send(&socket, &outcome.map_err(|error| error.to_string()), &[])?;
    }
    Ok(())
}
