//! Provides seeded random streams that give the same values on every platform and in every release.
//!
//! Sampling reads ChaCha's words directly, since rand's own algorithms change between its releases. No result depends
//! on floating point or on the width of `usize`.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};

/// Returns a seed from the system's entropy. It is below 2^53, so that every JSON reader keeps it exact.
pub fn fresh_seed() -> std::io::Result<u64> {
    let bits = getrandom::u64().map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(bits >> 11)
}

/// A key derived from a label. It gives one independent random stream for each 64-bit index.
#[derive(Clone, Copy)]
pub struct Key([u8; 32]);

impl Key {
    pub fn new(label: &str) -> Self {
        Self(Sha256::digest(label).into())
    }

    pub fn stream(self, index: u64) -> Random {
        let mut chacha = ChaCha8Rng::from_seed(self.0);
        chacha.set_stream(index);
        Random(chacha)
    }
}

pub struct Random(ChaCha8Rng);

impl Random {
    #[cfg(test)]
    pub fn words_drawn(&self) -> u128 {
        self.0.get_word_pos()
    }

    /// Returns a number in `0..bound`. The bound must be at most 2^32.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.0.next_u32()) * bound as u64) >> 32) as usize
    }

    pub fn below_wide(&mut self, bound: u128) -> u128 {
        if bound <= 1 << 32 {
            return (u128::from(self.0.next_u32()) * bound) >> 32;
        }
        (u128::from(self.0.next_u64()) << 64 | u128::from(self.0.next_u64())) % bound
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in (1..items.len()).rev() {
            items.swap(index, self.below(index + 1));
        }
    }

    /// Returns a number in `low..=high`.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Returns a mask with just one of the set bits of `bits`, chosen at random, or 0 if none is set.
    pub fn pick_bit(&mut self, mut bits: u64) -> u64 {
        for _ in 0..self.below(bits.count_ones() as usize) {
            bits &= bits - 1;
        }
        bits & bits.wrapping_neg()
    }

    /// Returns `width` random bits, each set with probability `sixteenths / 16`. `sixteenths` must be below 16.
    pub fn bits(&mut self, width: usize, sixteenths: usize) -> u128 {
        let mut bits: u128 = 0;
        for index in 0..4 {
            let mut coins: u128 = 0;
            for _ in 0..width.div_ceil(32) {
                coins = coins << 32 | u128::from(self.0.next_u32());
            }
            bits = if sixteenths >> index & 1 == 1 { bits | coins } else { bits & coins };
        }
        bits & ((1 << width) - 1)
    }
}
