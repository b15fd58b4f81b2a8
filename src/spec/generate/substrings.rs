//! Generates a string that lies inside an earlier one, or that holds it.

use crate::support::random::Random;

/// Rewrites `word`, keeping its length, so that it is a part of `other` or else has `other` as a part.
pub fn fitted(mut word: Vec<u8>, other: &[u8], is_part: bool, is_unbroken: bool, random: &mut Random) -> Vec<u8> {
    let (short, long) = if is_part { (word.len(), other.len()) } else { (other.len(), word.len()) };
    let Some(spare) = long.checked_sub(short) else { return word };
    let mut is_shared = Vec::from_iter((0..long).map(|index| index < short));
    if is_unbroken || random.percent(25) {
        let anywhere = random.below(spare + 1);
        is_shared.rotate_right(random.pick(&[0, spare, anywhere, anywhere]));
    } else {
        random.shuffle(&mut is_shared);
    }
    for (in_part, in_whole) in (0..long).filter(|&index| is_shared[index]).enumerate() {
        let (own, source) = if is_part { (in_part, in_whole) } else { (in_whole, in_part) };
        word[own] = other[source];
    }
    word
}
