//! The tests that run the real binary. They form one program, so that they are linked once and share the cores.

#[cfg(unix)]
mod ci;
mod cli;
mod common;
mod docs;
mod folders;
mod judge_data;
mod layers;
mod packages;
#[cfg(unix)]
mod programs;
#[cfg(unix)]
mod reports;
#[cfg(unix)]
mod runs;
mod stored;
