//! What a pass rests on: how many answers were compared, and how large their inputs were.

use serde::{Deserialize, Serialize};

use super::{Case, Magnitude};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Compared {
    pub answers: u64,
    /// How many of the answers were those of samples.
    pub samples: u64,
    /// The tokens or cells of the largest input.
    pub largest_size: u64,
    /// That size as a person says it.
    pub largest: String,
    pub values: Vec<Magnitude>,
}

impl Compared {
    pub fn of(case: &Case, is_sample: bool) -> Self {
        let (largest_size, largest) = (case.rank().size, case.size_label());
        Self { answers: 1, samples: is_sample.into(), largest_size, largest, values: case.magnitudes() }
    }

    pub fn add(&mut self, other: &Self) {
        self.answers = self.answers.saturating_add(other.answers);
        self.samples = self.samples.saturating_add(other.samples);
        // The label breaks a tie, so that the order in which shards are merged changes nothing.
        if (other.largest_size, &other.largest) > (self.largest_size, &self.largest) {
            (self.largest_size, self.largest) = (other.largest_size, other.largest.clone());
        }
        for value in &other.values {
            match self.values.iter_mut().find(|known| known.name == value.name) {
                Some(known) => known.max = known.max.max(value.max),
                None => self.values.push(value.clone()),
            }
        }
    }

    pub fn has_only_samples(&self) -> bool {
        self.answers == self.samples
    }
}
