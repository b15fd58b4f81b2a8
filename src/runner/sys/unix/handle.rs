//! Starts a keeper process and talks to it from the main process.

use std::cell::Cell;
use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use super::case_files::CaseFiles;
use super::{platform, scratch, wire};
use crate::model::{Error, Result};
use crate::runner::sys::{Launch, ProcessResult};
use crate::support::interrupt;

/// A handle on a keeper process. Dropping it ends whatever runs under the keeper, and removes its scratch folder.
pub struct Keeper {
    process: Child,
    socket: UnixStream,
    scratch: TempDir,
    has_hung_up: Cell<bool>,
}

impl Keeper {
    pub fn start() -> Result<Self> {
        // The path is made canonical, so that it matches the working directory that a program sees.
        let scratch =
            tempfile::Builder::new().prefix("gridstress-").tempdir_in(fs_err::canonicalize(std::env::temp_dir())?)?;
        fs_err::set_permissions(scratch.path(), std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        let (socket, theirs) = UnixStream::pair()?;
        let mut command = Command::new(platform::own_executable()?);
        command.arg0("gridstress-keeper").env(scratch::VARIABLE, scratch.path());
        // The keeper gets its own process group, so that Ctrl-C reaches only this process, which then ends the keeper.
        let process = command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).process_group(0).spawn();
        let process =
            process.map_err(|error| io::Error::new(error.kind(), format!("cannot start a process: {error}")))?;
        Ok(Self { process, socket, scratch, has_hung_up: false.into() })
    }

    pub(super) fn id(&self) -> u32 {
        self.process.id()
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Returns a descriptor that becomes readable once the launched program has ended.
    pub(super) fn answers(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    pub fn is_spent(&self) -> bool {
        self.has_hung_up.get()
    }

    pub fn clear_scratch(&self) -> Result<()> {
        Ok(scratch::clear(self.scratch())?)
    }

    /// Runs a program to its end, and returns its outcome and its standard output. After an error, the keeper must be
    /// dropped.
    pub fn run(&mut self, launch: &Launch, input: &[u8]) -> Result<(ProcessResult, Vec<u8>)> {
        let mut files = CaseFiles::new()?;
        files.load(input)?;
        self.launch(launch, &[files.stdin.as_fd(), files.stdout.as_fd()])?;
        Ok((self.outcome()?, files.output(launch.caps.output_bytes)?))
    }

    /// Acts as `run`, but throws the standard output away, so that no limit applies to it.
    pub fn run_discarding(&mut self, launch: &Launch, input: &[u8]) -> Result<ProcessResult> {
        let (mut files, nowhere) = (CaseFiles::new()?, std::fs::File::options().write(true).open("/dev/null")?);
        files.load(input)?;
        self.launch(launch, &[files.stdin.as_fd(), nowhere.as_fd()])?;
        self.outcome()
    }

    pub(super) fn launch(&self, launch: &Launch, files: &[BorrowedFd<'_>]) -> Result<()> {
        interrupt::check()?;
        Ok(wire::send(&self.socket, launch, files)?)
    }

    pub(super) fn outcome(&self) -> Result<ProcessResult> {
        wire::await_readable(&self.socket, Duration::MAX)?;
        match wire::receive::<Result<ProcessResult, String>>(&self.socket)? {
            Some((outcome, _)) => outcome.map_err(Error::Usage),
            None => Err(io::Error::other("the process that watched over a program was killed").into()),
        }
    }

    /// Tells the keeper to stop the running program and exit. The program's outcome can still be read.
    pub(super) fn hang_up(&self) {
        self.has_hung_up.set(true);
        let _ = self.socket.shutdown(Shutdown::Write);
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.hang_up();
        // The keeper may be blocked writing a long reply, so the socket is drained before we wait for it.
        let _ = io::copy(&mut &self.socket, &mut io::sink());
        let _ = self.process.wait();
    }
}
