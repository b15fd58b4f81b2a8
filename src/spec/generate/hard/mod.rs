//! Inputs made to a design: one choice for each name, which can be made at any size. Among the choices are the known
//! worst cases of common algorithms.

mod chooser;
mod collisions;
mod describe;
mod parameters;

mod graph_shapes;
mod pivots;
#[cfg(test)]
mod tests;
mod values;
pub mod worst_cases;

use super::analysis::MAX_SIZE;
use super::family::{Drawn, Family};
use super::size_budget::SizeBudget;
use super::swarm::SwarmChooser;
use super::writer::Writer;
use crate::model::{Design, Portrait};
use crate::spec::expr::{Int, MAX_VALUE};
use crate::spec::input_spec::InputSpec;
use crate::support::random::Random;
use chooser::DesignChooser;
use describe::Summary;

use worst_cases::DesignSpace;

impl InputSpec {
    fn design_space(&self) -> &DesignSpace {
        self.design_space.get_or_init(|| {
            let parameters = parameters::all(&self.spec, &self.bounds, &self.analysis);
            let counts = self.analysis.facts.iter().zip(&self.bounds.ranges).filter(|(own, _)| own.role.is_count());
            let largest_size = counts.map(|(_, range)| range.high).fold(1, Int::max).min(MAX_SIZE) as usize;
            DesignSpace { worst_cases: worst_cases::worst_cases(&self.spec, &parameters), parameters, largest_size }
        })
    }

    /// The greatest bound of any count.
    pub fn largest_size(&self) -> usize {
        self.design_space().largest_size
    }

    /// How many options each choice of a design has.
    pub fn design_options(&self) -> Vec<u8> {
        self.design_space().parameters.iter().map(|param| param.options.len() as u8).collect()
    }

    /// So many openings hold each known worst case that applies.
    pub fn worst_cases(&self) -> u64 {
        self.design_space().worst_cases.len() as u64
    }

    pub fn opening(&self, ordinal: u64) -> Design {
        let DesignSpace { parameters, worst_cases, .. } = self.design_space();
        worst_cases::opening(parameters, worst_cases, ordinal)
    }

    /// No count passes `size`, unless its least value does. `None` if the rules allow no such input.
    pub fn designed(&self, design: &Design, size: usize, random: &mut Random) -> Option<(Drawn, Portrait)> {
        let size = (size < self.largest_size()).then_some(size as Int);
        let parameters = self.design_space().parameters.iter().enumerate();
        let choices =
            parameters.filter_map(|(index, param)| Some((param.subject, *param.options.get(design.choice(index))?)));
        let mut swarm = SwarmChooser::new(&self.spec, &self.analysis, Family::Uniform, MAX_VALUE, random);
        // A square grid of that size must fit.
        swarm.budget = SizeBudget::new(size.map_or(MAX_VALUE, |size| size * (size / 30).max(1)), true);
        let mut chooser = DesignChooser::new(self, swarm, size, choices.collect());
        let mut writer = Writer::new(&self.spec, &self.bounds, &mut chooser);
        let drawn = Drawn { text: writer.write().ok()?, extent: writer.extent };
        let summary = Summary { parsed: self, chooser: &chooser, extent: &drawn.extent };
        let portrait = Portrait { line: summary.line(), scale: summary.scale() };
        Some((drawn, portrait))
    }
}
