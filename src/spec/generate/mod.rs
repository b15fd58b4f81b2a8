//! Makes valid inputs from a spec, by construction.
//!
//! A case id names a family, a cap and a seed, so any change to what those give needs a new `ALGORITHM`.

mod aimed;
mod exhaustive;
mod family;
mod graphs;
pub mod hard;
mod hash;
mod lettering;
mod listing;
mod numbers;
mod room;

mod terrain;
pub mod traits;
mod words;
mod writer;

use super::bounds::View;
use super::expr::{Int, LARGEST};
use super::input_spec::InputSpec;
use super::mistake::Checked;
use super::model::ROOT;
use crate::support::random::{Key, Random};
use aimed::Aimed;

pub use family::{Drawn, Family};
pub use hash::mixed;
use writer::{MAX_BYTES, Obstacle, Writer};

pub const ALGORITHM: u32 = 1;
const ATTEMPTS: usize = 60;
/// After so many attempts, a case gives up its family's sizes.
const FAITHFUL_ATTEMPTS: usize = 6;
/// Steps for the attempts at one case, and for those at a case with no cap.
const WORK: usize = 200_000;
const WORK_WITHOUT_CAP: usize = 8_000_000;

impl InputSpec {
    /// No count passes `cap`, unless its least value does. `None` if the rules left nothing this time.
    pub fn generate(&self, family: Family, cap: Option<usize>, random: &mut Random) -> Option<Drawn> {
        self.attempt(family, cap, random).ok()
    }

    fn attempt(&self, mut family: Family, cap: Option<usize>, random: &mut Random) -> Result<Drawn, Obstacle> {
        let mut work_left = cap.map_or(WORK_WITHOUT_CAP, |cap| (WORK + cap.saturating_mul(20)).min(WORK_WITHOUT_CAP));
        let mut cap = cap.map_or(LARGEST, |cap| cap as Int);
        for attempt in 1.. {
            let mut aimed = Aimed::new(&self.spec, &self.analysis, family, cap, random);
            let mut writer = Writer::new(&self.spec, &self.bounds, &mut aimed);
            match writer.write() {
                Ok(text) => return Ok(Drawn { text, extent: writer.extent }),
                Err(obstacle) if attempt == ATTEMPTS || writer.site.work >= work_left => return Err(obstacle),
                Err(_) => work_left -= writer.site.work,
            }
            if attempt >= FAITHFUL_ATTEMPTS && family != Family::Uniform {
                family = random.pick(&[Family::Tiny, Family::Mixed, Family::Mixed]);
                cap = cap.min((cap.min(1 << 20) / 2).max(12));
            }
        }
        unreachable!("the last attempt returns")
    }

    pub(super) fn require_satisfiable(&self) -> Checked<()> {
        let caps = [Some(4), Some(4), Some(12), Some(12), Some(100), Some(100), Some(3_000), None];
        let mut obstacles: Vec<Obstacle> = Vec::new();
        for (index, cap) in (0..).zip(caps) {
            match self.attempt(Family::Mixed, cap, &mut Key::new("a first input").stream(index)) {
                Ok(_) => return Ok(()),
                Err(obstacle) => obstacles.push(obstacle),
            }
        }
        Err(match obstacles[obstacles.len() / 2] {
            Obstacle::Rule(at) => at.mistake(
                "no input was found that satisfies this",
                "It may contradict another rule. If it is only rarely met, write a generator, and keep the rule in a validator.",
            ),
            Obstacle::Size(at) => at.mistake(format!("even the smallest input passes {} MiB", MAX_BYTES >> 20), "Check the lower bound of this count."),
        })
    }

    /// About the size of its smallest input.
    pub fn least_bytes(&self) -> Int {
        room::least_bytes(&View::new(&self.spec, &self.bounds.ranges, 0), ROOT)
    }

    /// Each count, and any other name whose greatest magnitude in `extent` is far from its bound.
    pub fn describe_extent(&self, extent: &[Int]) -> Vec<String> {
        let names = self.spec.names.iter().zip(&self.analysis.traits).zip(&self.bounds.ranges).zip(extent).enumerate();
        let shown = names.filter(|&(id, (((name, traits), range), &reached))| {
            let is_free =
                self.spec.bounding(id).is_empty() && self.spec.length_names(id).is_empty() && !name.is_hidden();
            range.only().is_none() && is_free && (traits.role.is_count() || reached < range.high.max(-range.low) / 10)
        });
        shown.map(|(_, (((name, _), _), &reached))| format!("{} = {}", name.label(), name.readable(reached))).collect()
    }
}
