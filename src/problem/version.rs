//! Hashes that change when a file that makes inputs does.

use std::path::Path;

use sha2::{Digest, Sha256};

use crate::support::files::{self, Hash};

/// The same with either kind of line ending. A file that cannot be read fails when it is used, which `replay` never does.
pub fn text_hash(path: &Path) -> Hash {
    let bytes = files::read_large(path).unwrap_or_default();
    bytes.split(|&byte| byte == b'\r').fold(Sha256::new(), Sha256::chain_update).finalize().into()
}

/// Six digits of a file's hash.
pub fn version_of(path: &Path) -> u32 {
    text_hash(path).iter().fold(0, |version, &byte| (version * 256 + u32::from(byte)) % 1_000_000)
}

/// Tells apart the inputs that one program prints for different arguments.
pub fn version_with(version: u32, arguments: &[String]) -> u32 {
    arguments.join(" ").bytes().fold(version, |version, byte| (version * 251 + u32::from(byte)) % 999_983)
}
