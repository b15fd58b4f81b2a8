//! Orders on which a quicksort with a fixed pivot takes quadratic time.
//!
//! As in McIlroy's adversary, the sort is played through, and each value that it would pick is made the least that
//! is left. A partition then moves only the pivot, so playing it takes linear time.

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pivot {
    /// Of the first, the middle and the last value. Otherwise it is the middle one.
    pub is_median: bool,
    /// It is swapped to the end first, as for Lomuto's partition. Hoare's leaves it where it is.
    pub moves_to_end: bool,
}

impl Pivot {
    /// A permutation of `0..count`.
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
