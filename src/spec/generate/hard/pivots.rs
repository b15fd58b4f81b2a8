//! Builds orders on which a quicksort with a fixed pivot rule takes quadratic time.
//!
//! As in McIlroy's adversary, the sort is simulated, and each pivot that it picks is made the least remaining value. A
//! partition then moves only the pivot, so the simulation takes linear time.

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pivot {
    /// If this is true, the pivot is the median of the first, middle and last values. Otherwise it is the middle value.
    pub is_median: bool,
    /// Lomuto's partition first swaps the pivot to the end, while Hoare's leaves it where it is.
    pub moves_to_end: bool,
}

impl Pivot {
    /// Returns the permutation of `0..count` that is slowest for this pivot rule.
    pub fn ranks(self, count: usize) -> Vec<usize> {
        let (mut indices, mut first) = (Vec::from_iter(0..count), 0);
        while first + 2 < count {
            let (middle, last) = ((first + count - 1) / 2, count - 1);
            first += usize::from(self.is_median);
            if self.moves_to_end {
                indices.swap(middle, last);
            }
            indices.swap(first, if self.moves_to_end { last } else { middle });
            first += 1;
        }
        let mut ranks = vec![0; count];
        indices.into_iter().enumerate().for_each(|(rank, index)| ranks[index] = rank);
        ranks
    }
}
