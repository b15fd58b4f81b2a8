//! The in-process commands, through the real binary.

mod fuzz;
mod inputs;
mod snapshots;
mod streams;
