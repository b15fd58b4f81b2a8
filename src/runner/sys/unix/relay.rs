//! Passes bytes between two programs. It holds its own end of every pipe, so neither program gets SIGPIPE, and neither
//! sees the end of its input before the caller knows what became of the other.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::PollFlags;
use rustix::io::{ioctl_fionbio, ioctl_fionread};

use super::wire;
use crate::model::Result;
use crate::support::interrupt;

/// Once this many bytes wait to be read by one program, the relay stops reading from the other.
const MAX_WAITING_BYTES: usize = 64 << 20;

/// A solution may say this much in one dialogue, which is what any program may print.
const MAX_SAID_BYTES: usize = 64 << 20;

/// A program's standard input and output.
pub struct Pipes {
    stdin: PipeReader,
    stdout: Option<PipeWriter>,
    output: PipeReader,
}

impl Pipes {
    /// Creates the two pipes, and also returns the only writer of the program's input.
    pub fn new() -> io::Result<(Self, File)> {
        let ((stdin, input), (output, stdout)) = (io::pipe()?, io::pipe()?);
        ioctl_fionbio(&output, true)?;
        Ok((Self { stdin, stdout: Some(stdout), output }, OwnedFd::from(input).into()))
    }

    pub fn theirs(&self) -> [BorrowedFd<'_>; 2] {
        [self.stdin.as_fd(), self.stdout.as_ref().expect("no program has taken it over").as_fd()]
    }

    /// Closes our copy of the output's writer once the program has started, so that we can see when the program closes
    /// its own.
    pub fn hand_over_output(&mut self) {
        self.stdout = None;
    }

    /// Empties the input pipe for a server's next case, and returns a new writer. On Linux, reopening a pipe that has
    /// reached its end makes it usable again.
    pub fn reopen(&self) -> io::Result<File> {
        io::copy(&mut (&self.stdin).take(ioctl_fionread(&self.stdin)?), &mut io::sink())?;
        File::options().write(true).open(format!("/proc/self/fd/{}", self.stdin.as_raw_fd()))
    }
}

pub struct End<'a> {
    pipes: &'a Pipes,
    input: Option<File>,
    /// This descriptor becomes readable once the program has ended.
    ending: BorrowedFd<'a>,
    waiting: VecDeque<u8>,
    said_bytes: usize,
    is_closed: bool,
    has_closed_output: bool,
    has_ended: bool,
}

impl<'a> End<'a> {
    pub fn new(pipes: &'a Pipes, input: File, ending: BorrowedFd<'a>) -> io::Result<Self> {
        ioctl_fionbio(&input, true)?;
        let (input, waiting) = (Some(input), VecDeque::new());
        Ok(Self {
            pipes,
            input,
            ending,
            waiting,
            said_bytes: 0,
            is_closed: false,
            has_closed_output: false,
            has_ended: false,
        })
    }

    fn deliver(&mut self) -> io::Result<()> {
        while let Some(mut input) = self.input.as_ref().filter(|_| !self.waiting.is_empty()) {
            match input.write(self.waiting.as_slices().0) {
                Ok(length) => _ = self.waiting.drain(..length),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(()),
                Err(error) => return Err(error),
            }
        }
        self.input.take_if(|_| self.is_closed);
        Ok(())
    }
}

/// Connects two programs, each to the other's input. Methods name a program by its `side`, which is 0 or 1.
pub struct Relay<'a> {
    ends: [End<'a>; 2],
    piece: Vec<u8>,
}

impl<'a> Relay<'a> {
    pub fn new(ends: [End<'a>; 2]) -> Self {
        Self { ends, piece: vec![0; 1 << 14] }
    }

    /// Whether a program has ended. All of its output has been read by the time that this is true.
    pub fn has_ended(&self, side: usize) -> bool {
        self.ends[side].has_ended
    }

    pub fn has_said_too_much(&self, side: usize) -> bool {
        self.ends[side].said_bytes > MAX_SAID_BYTES
    }

    pub fn is_closed(&self, side: usize) -> bool {
        self.ends[side].is_closed
    }

    pub fn has_closed_output(&self, side: usize) -> bool {
        self.ends[side].has_closed_output
    }

    /// Returns the inode number of the pipe that this side reads.
    pub fn input_inode(&self, side: usize) -> io::Result<u64> {
        Ok(rustix::fs::fstat(&self.ends[side].pipes.stdin)?.st_ino as _)
    }

    /// Closes a program's input, once the bytes that are already queued for it have been delivered.
    pub fn close(&mut self, side: usize) -> io::Result<()> {
        self.ends[side].is_closed = true;
        self.ends[side].deliver()
    }

    /// Waits up to `timeout` for an event, and passes on any output, which `hear` also gets. Returns whether anything
    /// happened.
    pub fn step(&mut self, timeout: Duration, hear: &mut impl FnMut(usize, &[u8])) -> Result<bool> {
        let happened = wire::events::<6>(std::array::from_fn(|index| self.watched(index / 3)[index % 3]), timeout)?;
        // An interrupt is checked first, since a signal that was sent to every process would look like a program's
        // crash.
        interrupt::check()?;
        for (side, events) in happened.chunks(3).enumerate() {
            let (has_output, has_ended) = (!events[0].is_empty(), !events[1].is_empty());
            if has_output || has_ended {
                while self.pass_on(side, hear)? && has_ended {}
            }
            if has_ended {
                (self.ends[side].has_ended, self.ends[side].waiting) = (true, VecDeque::new());
            }
        }
        self.ends.iter_mut().try_for_each(End::deliver)?;
        Ok(happened.iter().any(|events| !events.is_empty()))
    }

    /// Returns the events to poll for on one side: new output, the end of the program, and room in its input pipe.
    fn watched(&self, side: usize) -> [Option<(BorrowedFd<'_>, PollFlags)>; 3] {
        let (own, has_room) = (&self.ends[side], self.ends[1 - side].waiting.len() <= MAX_WAITING_BYTES);
        let input = own.input.as_ref().filter(|_| !own.waiting.is_empty());
        let files = [
            (has_room && !own.has_closed_output).then(|| (own.pipes.output.as_fd(), PollFlags::IN)),
            Some((own.ending, PollFlags::IN)),
            input.map(|input| (input.as_fd(), PollFlags::OUT)),
        ];
        files.map(|file| file.filter(|_| !own.has_ended))
    }

    /// Reads one piece of a program's output and queues it for the other. Returns whether there may be more to read.
    fn pass_on(&mut self, side: usize, hear: &mut impl FnMut(usize, &[u8])) -> io::Result<bool> {
        let said = match (&self.ends[side].pipes.output).read(&mut self.piece) {
            Ok(length) => &self.piece[..length],
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(false),
            Err(error) => return Err(error),
        };
        self.ends[side].has_closed_output = said.is_empty();
        self.ends[side].said_bytes += said.len();
        hear(side, said);
        let other = &mut self.ends[1 - side];
        if !other.is_closed && !other.has_ended {
            other.waiting.extend(said);
        }
        Ok(said.len() == self.piece.len())
    }
}
