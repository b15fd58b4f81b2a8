//! This process's end of a warm server. A request is the case's arguments, each ended by a zero
//! byte, in a block of fixed size. A reply is three 64-bit words: a status that is 0 for a clean
//! end, CPU microseconds, and peak KiB. A server sends one reply unasked when it is ready.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::time::Duration;

use super::case_files::CaseFiles;
use super::platform::CorePin;
use super::{Keeper, wire};
use crate::model::{Result, Usage};
use crate::runner::sys::{Breach, Launch, Purpose};

const REQUEST_BYTES: usize = 256;
const START_UP: Duration = Duration::from_secs(20);

pub struct Server {
    keeper: Keeper,
    files: CaseFiles,
    output_cap: u64,
    requests: PipeWriter,
    replies: PipeReader,
    is_ready: bool,
    /// A JVM has none, since its threads want the other cores.
    pin: Option<CorePin>,
}

impl Server {
    pub fn start(keeper: Keeper, launch: &Launch) -> Result<Self> {
        let files = CaseFiles::new()?;
        let ((their_requests, requests), (replies, their_replies)) = (io::pipe()?, io::pipe()?);
        keeper.launch(
            launch,
            &[files.stdin.as_fd(), files.stdout.as_fd(), their_requests.as_fd(), their_replies.as_fd()],
        )?;
        let pin = (launch.purpose == Purpose::ForkServer).then(|| CorePin::new(keeper.id()));
        Ok(Self { pin, keeper, files, output_cap: launch.caps.output_bytes, requests, replies, is_ready: false })
    }

    pub fn keeper(&self) -> &Keeper {
        &self.keeper
    }

    pub fn is_on_this_core(&self) -> bool {
        self.pin.as_ref().is_some_and(CorePin::is_here)
    }

    /// Runs one case, for its status, usage and output. After `None` the server is of no more use.
    pub fn serve(
        &mut self,
        input: &[u8],
        arguments: &[String],
        patience: Duration,
    ) -> Result<Option<(i64, Usage, Vec<u8>)>> {
        self.is_ready = self.is_ready || reply(&self.replies, START_UP)?.is_some();
        let mut request: Vec<u8> = arguments.iter().flat_map(|argument| argument.bytes().chain([0])).collect();
        if !self.is_ready || request.len() > REQUEST_BYTES {
            return Ok(None);
        }
        request.resize(REQUEST_BYTES, 0);
        let mut exchange = || match self.files.load(input).and_then(|()| self.requests.write_all(&request)) {
            Ok(()) => reply(&self.replies, patience),
            Err(_) => Ok(None),
        };
        let answer = match &mut self.pin {
            Some(pin) => pin.share(exchange),
            None => exchange(),
        };
        let Some([status, microseconds, kibibytes]) = answer? else {
            return Ok(None);
        };
        let (cpu_time, memory_bytes) = (Duration::from_micros(microseconds), kibibytes.saturating_mul(1024));
        let usage = Usage { cpu_time, memory_bytes, is_warm: true, is_borderline: false };
        Ok(self.files.output(self.output_cap).ok().map(|output| (status as i64, usage, output)))
    }

    /// Ends the server, and says why its keeper had stopped it, if it had.
    pub fn stop(self) -> Option<Breach> {
        self.keeper.hang_up();
        self.keeper.outcome().ok()?.breach
    }
}

fn reply(mut replies: &PipeReader, patience: Duration) -> Result<Option<[u64; 3]>> {
    let mut words = [[0_u8; 8]; 3];
    // One read: a reply is written at once, and a part of one must not leave us waiting.
    let is_whole = wire::await_readable(replies, patience)?
        && replies.read(words.as_flattened_mut()).is_ok_and(|length| length == 24);
    Ok(is_whole.then(|| words.map(u64::from_le_bytes)))
}
