//! Plumbing that knows nothing of contests: errors, files, the cache, randomness, signals, wording and progress.

#[macro_use]
pub mod error;
pub mod cache;
pub mod files;
pub mod interrupt;
pub mod progress;
pub mod random;
pub mod text;
