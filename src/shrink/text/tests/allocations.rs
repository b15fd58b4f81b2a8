//! Counts the bytes that a thread allocates: a measure of work and memory that no other load changes.
#![allow(unsafe_code, reason = "an allocator is the only way to count allocations")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[derive(Clone, Copy, Debug)]
pub struct Bytes {
    pub total: usize,
    pub peak: isize,
    held: isize,
}

const NONE: Bytes = Bytes { total: 0, peak: 0, held: 0 };

thread_local!(static BYTES: Cell<Bytes> = const { Cell::new(NONE) });

pub fn measure(work: impl FnOnce()) -> Bytes {
    BYTES.set(NONE);
    work();
    BYTES.get()
}

fn count(change: isize) {
    let Bytes { total, peak, held } = BYTES.get();
    BYTES.set(Bytes { total: total + change.max(0) as usize, peak: peak.max(held + change), held: held + change });
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator unchanged, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }
}
