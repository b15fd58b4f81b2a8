//! Inputs made to a design: one choice for each name, which can be made at any size. Among the choices are the known
//! worst cases of common algorithms.

mod collisions;
mod describe;
mod designed;
mod genes;

mod networks;
pub mod openings;
mod pivots;
#[cfg(test)]
mod tests;
mod values;

use super::aimed::Aimed;
use super::family::{Drawn, Family};
use super::room::Room;
use super::traits::LARGEST_SIZE;
use super::writer::Writer;
use crate::model::{Design, Portrait};
use crate::spec::expr::{Int, LARGEST};
use crate::spec::input_spec::InputSpec;
use crate::support::random::Random;
use describe::Outcome;
use designed::Designed;

use openings::Repertoire;

impl InputSpec {
    fn repertoire(&self) -> &Repertoire {
        self.repertoire.get_or_init(|| {
            let genes = genes::all(&self.spec, &self.bounds, &self.analysis);
            let counts = self.analysis.traits.iter().zip(&self.bounds.ranges).filter(|(own, _)| own.role.is_count());
            let largest_size = counts.map(|(_, range)| range.high).fold(1, Int::max).min(LARGEST_SIZE) as usize;
            Repertoire { themes: openings::themes(&self.spec, &genes), genes, largest_size }
        })
    }

    /// The greatest bound of any count.
    pub fn largest_size(&self) -> usize {
        self.repertoire().largest_size
    }

    /// How many options each choice of a design has.
    pub fn design_options(&self) -> Vec<u8> {
        self.repertoire().genes.iter().map(|gene| gene.options.len() as u8).collect()
    }

    /// So many openings hold each known worst case that applies.
    pub fn worst_cases(&self) -> u64 {
        self.repertoire().themes.len() as u64
    }

    pub fn opening(&self, ordinal: u64) -> Design {
        let Repertoire { genes, themes, .. } = self.repertoire();
        openings::opening(genes, themes, ordinal)
    }

    /// No count passes `size`, unless its least value does. `None` if the rules allow no such input.
    pub fn designed(&self, design: &Design, size: usize, random: &mut Random) -> Option<(Drawn, Portrait)> {
        let size = (size < self.largest_size()).then_some(size as Int);
        let genes = self.repertoire().genes.iter().enumerate();
        let choices = genes.filter_map(|(place, gene)| Some((gene.subject, *gene.options.get(design.choice(place))?)));
        let mut aimed = Aimed::new(&self.spec, &self.analysis, Family::Uniform, LARGEST, random);
        // A square grid of that size must fit.
        aimed.room = Room::new(size.map_or(LARGEST, |size| size * (size / 30).max(1)), true);
        let mut designed = Designed::new(self, aimed, size, choices.collect());
        let mut writer = Writer::new(&self.spec, &self.bounds, &mut designed);
        let drawn = Drawn { text: writer.write().ok()?, extent: writer.extent };
        let outcome = Outcome { own: self, designed: &designed, extent: &drawn.extent };
        let portrait = Portrait { line: outcome.line(), scale: outcome.scale() };
        Some((drawn, portrait))
    }
}
