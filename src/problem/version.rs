//! Hashes that change when a file that makes inputs does.

use std::path::Path;

use sha2::{Digest, Sha256};

use crate::support::files::{self, Hash};

/// Hashes a file, ignoring carriage returns. An unreadable file counts as empty, since `replay` must work without it
/// and other commands fail when they use it.
pub fn text_hash(path: &Path) -> Hash {
    let bytes = files::read_large(path).unwrap_or_default();
    bytes.split(|&byte| byte == b'\r').fold(Sha256::new(), Sha256::chain_update).finalize().into()
}

/// Gives a six-digit hash of a file, for use as the version in case ids.
pub fn version_of(path: &Path) -> u32 {
    text_hash(path).iter().fold(0, |version, &byte| (version * 256 + u32::from(byte)) % 1_000_000)
}

/// Mixes a program's arguments into its version, so that different arguments give different case ids.
pub fn version_with(version: u32, arguments: &[String]) -> u32 {
    arguments.join(" ").bytes().fold(version, |version, byte| (version * 251 + u32::from(byte)) % 999_983)
}
