//! Sends messages between the main process and its keepers. Each is a length, any file descriptors, and then JSON.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
    recvmsg, sendmsg,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::model::Result;
use crate::support::interrupt;

const SPACE: usize = rustix::cmsg_space!(ScmRights(4));

pub fn send(mut socket: &UnixStream, message: &impl Serialize, files: &[BorrowedFd<'_>]) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    let length = (body.len() as u32).to_ne_bytes();
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut ancillary = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        ancillary.push(SendAncillaryMessage::ScmRights(files));
    }
    retry_on_intr(|| sendmsg(socket, &[IoSlice::new(&length)], &mut ancillary, SendFlags::empty()))?;
    socket.write_all(&body)
}

/// Receives one message with its file descriptors. Returns `None` once the other side has closed the socket.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<Option<(T, Vec<OwnedFd>)>> {
    let mut length = [0_u8; 4];
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut ancillary = RecvAncillaryBuffer::new(&mut space);
    let received =
        retry_on_intr(|| recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut ancillary, RecvFlags::WAITALL))?;
    if received.bytes < length.len() {
        return Ok(None);
    }
    let mut files = Vec::new();
    for message in ancillary.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            files.extend(rights);
        }
    }
    files.iter().try_for_each(|file| fcntl_setfd(file, FdFlags::CLOEXEC))?;
    let mut body = vec![0; u32::from_ne_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok(Some((serde_json::from_slice(&body)?, files)))
}

/// Polls the files that are not `None` for up to `timeout`, and returns the events on each.
pub fn events<const N: usize>(
    files: [Option<(BorrowedFd<'_>, PollFlags)>; N],
    timeout: Duration,
) -> io::Result<[PollFlags; N]> {
    let mut watched: Vec<PollFd<'_>> =
        files.iter().flatten().map(|(file, wanted)| PollFd::new(file, *wanted)).collect();
    let timeout = Timespec { tv_sec: timeout.as_secs() as _, tv_nsec: timeout.subsec_nanos() as _ };
    match poll(&mut watched, Some(&timeout)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut happened = watched.iter().map(PollFd::revents);
    Ok(files.map(|file| file.and_then(|_| happened.next()).unwrap_or(PollFlags::empty())))
}

/// Waits up to `timeout` for `file` to become readable, and returns whether it did. Ctrl-C ends the wait with an error.
pub fn await_readable(file: impl AsFd, timeout: Duration) -> Result<bool> {
    let began = Instant::now();
    loop {
        let [happened] = events([Some((file.as_fd(), PollFlags::IN))], Duration::from_millis(50))?;
        // This is checked even if the file is readable, since a signal that was sent to every process would look like
        // the program's crash.
        interrupt::check()?;
        let is_readable = !happened.is_empty();
        if is_readable || began.elapsed() >= timeout {
            return Ok(is_readable);
        }
    }
}
