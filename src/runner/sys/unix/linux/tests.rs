//! Tests confinement under older Landlock versions, by asking this kernel for only the rights that those knew.

use std::ffi::{CStr, CString};
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;

use landlock::ABI;
use libc::{AT_FDCWD, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY, c_int, c_long, syscall};

use super::*;

type Open = fn(&CStr, c_int) -> c_long;

// SAFETY: each pointer outlives its call.
const OPENS: &[(&str, Open)] = &[
    #[cfg(target_arch = "x86_64")]
    ("open", |path, flags| unsafe { syscall(libc::SYS_open, path.as_ptr(), flags) }),
    ("openat", |path, flags| unsafe { syscall(libc::SYS_openat, AT_FDCWD, path.as_ptr(), flags) }),
    ("openat2", |path, flags| unsafe {
        let how: [u64; 3] = [flags as u64, 0, 0];
        syscall(libc::SYS_openat2, AT_FDCWD, path.as_ptr(), how.as_ptr(), size_of_val(&how))
    }),
];

/// Whether a thread that `confine` has restricted can empty a read-only file by opening it with `O_TRUNC`.
fn is_emptied(abi: ABI, open: Open, mode: c_int, confine: fn(Sandbox)) -> bool {
    let (file, scratch) = (tempfile::NamedTempFile::new().unwrap(), tempfile::tempdir().unwrap());
    std::fs::write(&file, "mine").unwrap();
    let access = Access { read: vec![file.path().to_owned()], write: Vec::new() };
    let sandbox = Sandbox { rules: files::rules(&access, scratch.path(), abi).unwrap(), purpose: Purpose::Program };
    let path = CString::new(file.path().as_os_str().as_bytes()).unwrap();
    let attempt = move || {
        confine(sandbox);
        if let opened @ 0.. = open(&path, mode | O_TRUNC) {
            // SAFETY: the descriptor was just opened, and nothing else owns it.
            drop(unsafe { OwnedFd::from_raw_fd(opened as c_int) });
        }
    };
    std::thread::spawn(attempt).join().unwrap();
    std::fs::read(&file).unwrap().is_empty()
}

#[test]
fn no_landlock_version_lets_an_open_empty_a_file() {
    if files::landlock_version() < 1 {
        assert!(std::env::var_os("CI").is_none(), "this kernel has no Landlock");
        return eprintln!("SKIPPED: this kernel has no Landlock");
    }
    for &(name, open) in OPENS {
        for abi in [ABI::V1, ABI::V2] {
            let landlock_alone = |sandbox: Sandbox| _ = sandbox.rules.restrict_self().unwrap();
            assert!(is_emptied(abi, open, O_RDONLY, landlock_alone), "{name} shows no gap under {abi:?}");
        }
        for abi in [ABI::V1, ABI::V2, ABI::V3, files::WANTED] {
            for mode in [O_RDONLY, O_WRONLY, O_RDWR, O_WRONLY | O_RDWR] {
                assert!(!is_emptied(abi, open, mode, |sandbox| _ = sandbox.enter().unwrap()), "{name} {abi:?} {mode}");
            }
        }
    }
}
