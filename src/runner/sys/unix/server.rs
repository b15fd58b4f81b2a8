//! Talks to a warm server, which runs many cases without starting the program anew.
//!
//! A request is the case's arguments, each ended by a zero byte, in a block of fixed size. A reply is three 64-bit
//! words: a status that is 0 for a clean end, CPU microseconds, and peak KiB. A server sends one reply unasked when it
//! is ready.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use super::case_files::CaseFiles;
use super::platform::CorePin;
use super::relay::{End, Pipes, Relay};
use super::{Keeper, wire};
use crate::model::{Result, Usage};
use crate::runner::sys::{Launch, LimitExceeded, Purpose, Reply};

const REQUEST_BYTES: usize = 256;
const START_UP: Duration = Duration::from_secs(20);
/// The time that one side of a dialogue gets to end after the other has failed.
const GRACE: Duration = Duration::from_millis(20);

pub struct Server {
    keeper: Keeper,
    streams: Streams,
    output_cap: u64,
    requests: PipeWriter,
    replies: PipeReader,
    is_ready: bool,
    /// Pins a fork server to our core. A JVM is not pinned, since its threads need the other cores.
    pin: Option<CorePin>,
}

enum Streams {
    Files(CaseFiles),
    Pipes(Pipes),
}

impl Server {
    /// Starts a server. If `is_piped`, it reads and writes pipes and serves only dialogues; otherwise it uses files.
    pub fn start(keeper: Keeper, launch: &Launch, is_piped: bool) -> Result<Self> {
        let streams = if is_piped { Streams::Pipes(Pipes::new()?.0) } else { Streams::Files(CaseFiles::new()?) };
        let [stdin, stdout] = match &streams {
            Streams::Files(files) => [files.stdin.as_fd(), files.stdout.as_fd()],
            Streams::Pipes(pipes) => pipes.theirs(),
        };
        let ((their_requests, requests), (replies, their_replies)) = (io::pipe()?, io::pipe()?);
        keeper.launch(launch, &[stdin, stdout, their_requests.as_fd(), their_replies.as_fd()])?;
        let pin = (launch.purpose == Purpose::ForkServer).then(|| CorePin::new(keeper.id()));
        Ok(Self { pin, keeper, streams, output_cap: launch.caps.output_bytes, requests, replies, is_ready: false })
    }

    pub fn keeper(&self) -> &Keeper {
        &self.keeper
    }

    pub fn is_on_this_core(&self) -> bool {
        self.pin.as_ref().is_some_and(CorePin::is_here)
    }

    /// Runs one case. Returns `None` if the server gave no reply, after which it must not be used again.
    pub fn serve(&mut self, input: &[u8], arguments: &[String], timeout: Duration) -> Result<Option<Reply>> {
        let (Some(request), Streams::Files(files)) = (self.request(arguments)?, &mut self.streams) else {
            return Ok(None);
        };
        let answer =
            pinned(&mut self.pin, || match files.load(input).and_then(|()| self.requests.write_all(&request)) {
                Ok(()) => reply(&self.replies, timeout),
                Err(_) => Ok(None),
            })?;
        Ok(answer.and_then(|answer| Some(Reply { output: files.output(self.output_cap).ok()?, ..answer })))
    }

    /// Runs one dialogue between two servers, each given with its arguments and the status that means success. A server
    /// that gives no reply must not be used again.
    pub fn converse(sides: [(&mut Self, &[String], i64); 2], timeout: Duration) -> Result<[Option<Reply>; 2]> {
        let [(first, first_arguments, first_success), (second, second_arguments, second_success)] = sides;
        let requests = first.request(first_arguments)?.zip(second.request(second_arguments)?);
        let (Some(requests), Streams::Pipes(ours), Streams::Pipes(theirs)) =
            (requests, &first.streams, &second.streams)
        else {
            return Ok([None, None]);
        };
        let (replies, successes) = ([&first.replies, &second.replies], [first_success, second_success]);
        let mut relay = Relay::new([
            End::new(ours, ours.reopen()?, replies[0].as_fd())?,
            End::new(theirs, theirs.reopen()?, replies[1].as_fd())?,
        ]);
        let exchange = || {
            let mut answers: [Option<Reply>; 2] = [None, None];
            if first.requests.write_all(&requests.0).and_then(|()| second.requests.write_all(&requests.1)).is_err() {
                return Ok(answers);
            }
            let mut deadline = Instant::now() + timeout;
            while let Some(left) = deadline.checked_duration_since(Instant::now())
                && !(relay.has_ended(0) && relay.has_ended(1))
            {
                relay.step(left.min(Duration::from_millis(50)), &mut |_, _| {})?;
                if relay.has_said_too_much(0) {
                    break;
                }
                for side in 0..2 {
                    if relay.has_ended(side) && !relay.is_closed(1 - side) {
                        answers[side] = reply(replies[side], Duration::ZERO)?;
                        relay.close(1 - side)?;
                        if answers[side].as_ref().is_none_or(|answer| answer.status != successes[side]) {
                            deadline = deadline.min(Instant::now() + GRACE);
                        }
                    }
                }
            }
            Ok(answers)
        };
        pinned(&mut first.pin, || pinned(&mut second.pin, exchange))
    }

    /// Waits until the server is ready, and encodes a request. Returns `None` if it did not start, or the arguments are
    /// too long.
    fn request(&mut self, arguments: &[String]) -> Result<Option<Vec<u8>>> {
        self.is_ready = self.is_ready || reply(&self.replies, START_UP)?.is_some();
        let mut request: Vec<u8> = arguments.iter().flat_map(|argument| argument.bytes().chain([0])).collect();
        let is_usable = self.is_ready && request.len() <= REQUEST_BYTES;
        request.resize(REQUEST_BYTES, 0);
        Ok(is_usable.then_some(request))
    }

    /// Ends the server. Returns the limit for which its keeper had already stopped it, if any.
    pub fn stop(self) -> Option<LimitExceeded> {
        self.keeper.hang_up();
        self.keeper.outcome().ok()?.breach
    }
}

fn pinned<T>(pin: &mut Option<CorePin>, exchange: impl FnOnce() -> T) -> T {
    match pin {
        Some(pin) => pin.share(exchange),
        None => exchange(),
    }
}

/// Waits for a server's reply and reads it. The caller fills in its `output`.
fn reply(mut replies: &PipeReader, timeout: Duration) -> Result<Option<Reply>> {
    let mut words = [[0_u8; 8]; 3];
    // A reply is written all at once, so a single read is used: waiting for the rest of a partial one could hang.
    let is_whole = wire::await_readable(replies, timeout)?
        && replies.read(words.as_flattened_mut()).is_ok_and(|length| length == 24);
    let [status, microseconds, kibibytes] = words.map(u64::from_le_bytes);
    let (cpu_time, memory_bytes) = (Duration::from_micros(microseconds), kibibytes.saturating_mul(1024));
    let usage = Usage { cpu_time, memory_bytes, is_warm: true, is_borderline: false };
    Ok(is_whole.then_some(Reply { status: status as i64, usage, output: Vec::new() }))
}
