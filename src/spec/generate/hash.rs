//! Provides a hash for choices that must not consume the random stream.

/// Hashes a salt and a number to 32 bits. The result is the same on every machine.
pub fn mixed(salt: u64, number: usize) -> u64 {
    let step = |bits: u64, _| (bits ^ (bits >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (0..3).fold(salt.wrapping_add(number as u64), step) >> 32
}
