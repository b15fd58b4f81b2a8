//! The in-process commands, through the real binary.

#[path = "../common/mod.rs"]
mod common;
mod docs;
mod fuzz;
mod inputs;
mod snapshots;
mod streams;
