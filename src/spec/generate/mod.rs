//! Generates inputs that are valid by construction.
//!
//! A case id names a family, a cap and a seed, and must give the same bytes in every release. Improve generation by
//! adding a family, since a new `ALGORITHM` changes the version of every spec and so breaks every stored id.

mod batch;
mod divisors;
mod exhaustive;
mod extremes;
mod family;
mod graphs;
pub mod hard;
mod hash;
mod held;
mod intervals;
mod letters;
mod lifting;
mod limited_graphs;
mod mutation;
mod numbers;
mod parents;
mod pins;
mod points;
mod polygons;
mod pool;
mod regions;
mod replay;
mod routes;
mod size_budget;
mod stretch;
mod string_shapes;
mod substrings;
mod swarm;

pub mod analysis;
mod terrain;
mod tests_apart;
mod tree_shapes;
mod words;
mod writer;

use super::bounds::View;
use super::error::Checked;
use super::expr::{Int, MAX_VALUE};
use super::input_spec::InputSpec;
use super::model::ROOT;
use crate::model::Magnitude;
use crate::support::random::{Key, Random};
use swarm::SwarmChooser;

pub use family::{Drawn, Family};
pub use hash::mixed;
pub use mutation::{Dictionary, Hints};
use writer::{MAX_BYTES, WriteError, Writer};

pub const ALGORITHM: u32 = 1;
const ATTEMPTS: usize = 60;
/// After this many failed attempts, a case falls back on easier families and a lower cap.
const ATTEMPTS_IN_FAMILY: usize = 6;
/// The attempts at one case may take about this many steps together. A case with no cap gets `WORK_WITHOUT_CAP`.
const WORK: usize = 200_000;
const WORK_WITHOUT_CAP: usize = 8_000_000;

impl InputSpec {
    /// Generates an input in which no count exceeds `cap`, unless its lower bound does. Returns `None` if no attempt
    /// met the rules.
    pub fn generate(&self, family: Family, cap: Option<usize>, random: &mut Random) -> Option<Drawn> {
        self.attempt(family, cap, random).ok()
    }

    fn attempt(&self, mut family: Family, cap: Option<usize>, random: &mut Random) -> Result<Drawn, WriteError> {
        let mut work_left = cap.map_or(WORK_WITHOUT_CAP, |cap| (WORK + cap.saturating_mul(20)).min(WORK_WITHOUT_CAP));
        let mut cap = cap.map_or(MAX_VALUE, |cap| cap as Int);
        for attempt in 1.. {
            let mut swarm = SwarmChooser::new(&self.spec, &self.analysis, family, cap, random);
            let mut writer = Writer::new(&self.spec, &self.bounds, &mut swarm);
            match writer.write() {
                Ok(text) => return Ok(Drawn { text, extent: writer.extent }),
                Err(error) if attempt == ATTEMPTS || writer.cursor.work >= work_left => return Err(error),
                Err(_) => work_left -= writer.cursor.work,
            }
            if attempt >= ATTEMPTS_IN_FAMILY && family != Family::Uniform {
                family = random.pick(&[Family::Tiny, Family::Mixed, Family::Mixed]);
                cap = cap.min((cap.min(1 << 20) / 2).max(12));
            }
        }
        unreachable!("the last attempt returns")
    }

    pub(super) fn require_satisfiable(&self) -> Checked<()> {
        let caps = [Some(4), Some(4), Some(12), Some(12), Some(100), Some(100), Some(3_000), None];
        let mut errors: Vec<WriteError> = Vec::new();
        for (index, cap) in (0..).zip(caps) {
            match self.attempt(Family::Mixed, cap, &mut Key::new("a first input").stream(index)) {
                Ok(_) => return Ok(()),
                Err(error) => errors.push(error),
            }
        }
        Err(match errors[errors.len() / 2] {
            WriteError::Rule(at) => at.error(
                "no input was found that satisfies this",
                "It may contradict another rule. If it is only rarely met, write a generator, and keep the rule in a validator.",
            ),
            WriteError::Size(at) => at.error(format!("even the smallest input passes {} MiB", MAX_BYTES >> 20), "Check the lower bound of this count."),
        })
    }

    /// Estimates the size in bytes of the smallest valid input.
    pub fn least_bytes(&self) -> Int {
        size_budget::least_bytes(&View::new(&self.spec, &self.bounds.ranges, 0), ROOT)
    }

    /// Names the values of an extent, apart from those that another name or a rule fixes. A decimal is rounded down.
    pub fn magnitudes(&self, extent: &[Int]) -> Vec<Magnitude> {
        let is_free = |&id: &usize| {
            let is_fixed = self.bounds.ranges[id].only().is_some() || self.spec.names[id].is_hidden();
            !is_fixed && self.spec.bounding(id).is_empty() && self.spec.length_names(id).is_empty()
        };
        let free = self.free_names.get_or_init(|| (0..self.spec.names.len()).filter(is_free).collect());
        let magnitude = |&id: &usize| {
            let (name, whole) = (self.spec.names[id].label(), extent[id] / Int::pow(10, self.spec.names[id].places()));
            Magnitude { name, max: whole.try_into().unwrap_or(u64::MAX) }
        };
        free.iter().map(magnitude).collect()
    }
}
