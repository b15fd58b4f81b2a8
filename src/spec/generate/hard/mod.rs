//! Generates the `hard` family. A design picks one option for each parameter of a spec, and can be built at any size.
//! The options include the known worst cases of common algorithms.
//!
//! A case id stores a design as indices, so the order of the parameters and of their options must never change.

mod breadth;
mod chooser;
mod collisions;
mod covering;
mod describe;
mod enforced;
mod graph_shapes;
mod parameters;
mod pivots;
mod refinements;
mod styles;
#[cfg(test)]
mod tests;
mod values;
pub mod worst_cases;

use super::analysis::MAX_SIZE;
use super::family::{Drawn, Family};
use super::size_budget::SizeBudget;
use super::swarm::SwarmChooser;
use super::writer::Writer;
use crate::model::{CaseSummary, Design};
use crate::spec::expr::{Int, MAX_VALUE};
use crate::spec::input_spec::InputSpec;
use crate::support::random::Random;
pub use breadth::Breadth;
use chooser::{DesignChooser, NamePlan};
use parameters::{Parameter, ParameterFinder};
use worst_cases::DesignSpace;

impl InputSpec {
    fn design_space(&self) -> &DesignSpace {
        self.design_space.get_or_init(|| {
            let (parameters, refinements) = self.parameter_finder().all();
            let counts = self.analysis.facts.iter().zip(&self.bounds.ranges).filter(|(own, _)| own.role.is_count());
            let largest_size = counts.map(|(_, range)| range.high).fold(1, Int::max).min(MAX_SIZE) as usize;
            DesignSpace {
                worst_cases: worst_cases::worst_cases(&self.spec, &parameters),
                parameters,
                refinements,
                largest_size,
            }
        })
    }

    pub(in crate::spec) fn parameter_finder(&self) -> ParameterFinder<'_> {
        ParameterFinder { spec: &self.spec, bounds: &self.bounds, analysis: &self.analysis }
    }

    fn all_parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.design_space().parameters.iter().chain(&self.design_space().refinements)
    }

    /// Returns the greatest upper bound of any count.
    pub fn largest_size(&self) -> usize {
        self.design_space().largest_size
    }

    /// Returns the number of options of each parameter of a design.
    pub fn design_options(&self) -> Vec<u8> {
        self.design_space().parameters.iter().map(|param| param.options.len() as u8).collect()
    }

    /// Returns how many known worst cases apply to this spec. The ordinals of `opening` below that number give one
    /// each.
    pub fn worst_cases(&self) -> u64 {
        self.design_space().worst_cases.len() as u64
    }

    pub fn opening(&self, ordinal: u64) -> Design {
        let DesignSpace { parameters, worst_cases, .. } = self.design_space();
        worst_cases::opening(parameters, worst_cases, ordinal)
    }

    /// Builds the input of a design, with no count above `size` unless its lower bound is. Returns `None` if the rules
    /// allow no such input.
    pub fn designed(&self, design: &Design, size: usize, random: &mut Random) -> Option<(Drawn, CaseSummary)> {
        self.build(design, size, random).map(|(drawn, summary, _)| (drawn, summary))
    }

    /// Also gives the record of how far each name followed the design.
    fn build(&self, design: &Design, size: usize, random: &mut Random) -> Option<(Drawn, CaseSummary, Vec<NamePlan>)> {
        let size = (size < self.largest_size()).then_some(size as Int);
        let parameters = self.all_parameters().enumerate();
        let choices =
            parameters.filter_map(|(index, param)| Some((param.subject, *param.options.get(design.choice(index))?)));
        let mut swarm = SwarmChooser::new(&self.spec, &self.analysis, Family::Uniform, MAX_VALUE, random);
        // The budget grows with the square of the size, so that a square grid of that side fits.
        swarm.budget = SizeBudget::new(size.map_or(MAX_VALUE, |size| size * (size / 30).max(1)), true);
        let mut chooser = DesignChooser::new(self, swarm, size, choices.collect());
        let mut writer = Writer::new(&self.spec, &self.bounds, &mut chooser);
        let drawn = Drawn { text: writer.write().ok()?, extent: writer.extent };
        let summary = CaseSummary { line: chooser.line(&drawn.extent), scale: chooser.scale(&drawn.extent) };
        Some((drawn, summary, chooser.plans))
    }
}
