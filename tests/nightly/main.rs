//! Long runs, shards, the corpus and the reports, through the real binary.
#![cfg(unix)]

#[path = "../common/mod.rs"]
mod common;
mod contest;
mod corpus;
mod exhaustive;
mod formats;
mod long_runs;
mod merge;
mod nothing_lost;
mod stored;
mod support;
mod workflows;
