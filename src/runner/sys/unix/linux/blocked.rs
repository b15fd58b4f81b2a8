//! Finds out from `/proc` which files a blocked thread is waiting for.

use std::fs::{self, File};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;

/// Whether the thread is in a read, `poll`, `select` or `epoll` wait on the pipe with the inode number `pipe`.
/// Returns `None` if the system does not let us look.
pub fn awaits_pipe(thread: &Path, pipe: u64) -> Option<bool> {
    // The file holds the system call's number and then its arguments in hexadecimal, or else the word `running`.
    let call = fs::read_to_string(thread.join("syscall")).ok()?;
    let mut words = call.split(' ');
    let number = words.next()?.parse().unwrap_or(-1);
    let mut argument = || u64::from_str_radix(words.next()?.get(2..)?, 16).ok();
    let (first, second) = (argument().unwrap_or(0), argument().unwrap_or(0));
    let is_pipe = |file: u64| thread.join(format!("fd/{file}")).metadata().is_ok_and(|file| file.ino() == pipe);
    let memory = |address: u64, length: u64| {
        let mut bytes = vec![0; length.min(1 << 16) as usize];
        File::open(thread.join("mem")).ok()?.read_exact_at(&mut bytes, address).ok().map(|()| bytes)
    };
    Some(match newer_form(number) {
        libc::SYS_read | libc::SYS_readv | libc::SYS_splice => is_pipe(first),
        // Each `pollfd` takes 8 bytes, and starts with its file descriptor.
        libc::SYS_ppoll => {
            let entries = memory(first, second.saturating_mul(8))?;
            entries.as_chunks().0.iter().step_by(2).any(|&file| is_pipe(u32::from_ne_bytes(file).into()))
        }
        // The second argument points to one bit for each file descriptor that is to be read.
        libc::SYS_pselect6 if second != 0 => {
            let bits = memory(second, first.div_ceil(8))?;
            (0..8 * bits.len()).any(|file| bits[file / 8] >> (file % 8) & 1 == 1 && is_pipe(file as u64))
        }
        libc::SYS_epoll_pwait => {
            fs::read_to_string(thread.join(format!("fdinfo/{first}"))).ok()?.contains(&format!(" ino:{pipe:x} "))
        }
        _ => false,
    })
}

/// Maps x86-64's `poll`, `select` and `epoll_wait` to their successors, whose first two arguments are the same.
fn newer_form(number: libc::c_long) -> libc::c_long {
    match number {
        7 if cfg!(target_arch = "x86_64") => libc::SYS_ppoll,
        23 if cfg!(target_arch = "x86_64") => libc::SYS_pselect6,
        232 if cfg!(target_arch = "x86_64") => libc::SYS_epoll_pwait,
        _ => number,
    }
}
