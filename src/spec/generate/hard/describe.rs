//! Describes a designed input in one line, such as `n = 2,000; a rising`.

use itertools::Itertools;

use super::chooser::{DesignChooser, NamePlan};
use super::graph_shapes::Topology;
use super::parameters::Mix;
use super::values::Values;
use crate::spec::expr::Int;
use crate::spec::generate::analysis::Role;
use crate::spec::generate::string_shapes::StringShape;
use crate::spec::model::{Kind, NameId};

impl DesignChooser<'_> {
    /// Describes the input that was written. For each name, `extent` holds the greatest absolute value that it has.
    pub fn line(&self, extent: &[Int]) -> String {
        let names = (0..extent.len()).filter(|&name| self.plans[name].as_planned > 0);
        let sizes = names.clone().filter_map(|name| self.amount(name, extent)).unique().join(", ");
        let mixes = self.mixes.iter().filter_map(|mix| {
            Some(match mix {
                Mix::Random => return None,
                Mix::InPhases => "each kind of line after the other".to_owned(),
                Mix::InPhasesBackward => "each kind of line after the other, the last kind first".to_owned(),
                Mix::InTurn => "the kinds of line in turn".to_owned(),
                Mix::Only(kind) => format!("nearly all lines of kind {}", kind + 1),
            })
        });
        let shapes = names.filter_map(|name| self.shape(name, extent)).chain(mixes).unique();
        let shapes = shapes.pad_using(1, |_| "no special shape".to_owned());
        [sizes].into_iter().chain(shapes).filter(|part| !part.is_empty()).join("; ")
    }

    /// Returns the label and the value of the count that best measures the input's size. That is the first count that
    /// is at least a tenth of the greatest.
    pub fn scale(&self, extent: &[Int]) -> (String, u64) {
        let counts = (0..extent.len()).filter(|&name| self.is_count(name));
        let greatest = counts.clone().map(|name| extent[name]).max().unwrap_or(0);
        let chosen = counts.into_iter().find(|&name| extent[name] >= greatest / 10);
        chosen.map_or((String::new(), 0), |name| (self.parsed.spec.names[name].label(), extent[name] as u64))
    }

    fn is_count(&self, name: NameId) -> bool {
        let is_free =
            self.parsed.spec.length_names(name).is_empty() && self.parsed.bounds.ranges[name].only().is_none();
        self.parsed.analysis.facts[name].role != Role::Value && is_free
    }

    /// Returns text such as `n = 100` for a count or for a number that occurs once.
    fn amount(&self, name: NameId, extent: &[Int]) -> Option<String> {
        let (plan, declared) = (&self.plans[name], &self.parsed.spec.names[name]);
        if self.is_count(name) {
            let sign = if plan.as_planned > 1 { "≤" } else { "=" };
            return Some(format!("{} {sign} {}", declared.label(), declared.readable(extent[name])));
        }
        self.is_single(name).then(|| format!("{} = {}", declared.label(), declared.readable(plan.latest)))
    }

    fn is_single(&self, name: NameId) -> bool {
        let is_number = matches!(self.parsed.spec.names[name].kind, Kind::Number(_));
        is_number && self.parsed.spec.loops_around(name).all(|block| self.runs[block].1 == 1)
    }

    fn shape(&self, name: NameId, extent: &[Int]) -> Option<String> {
        let (plan, text) = (&self.plans[name], &self.parsed.spec.names[name].text);
        let NamePlan { values, string_shape, topology, order, follows, as_planned, off_plan, latest, .. } = plan;
        let is_level = values.is_constant() && *values != Values::BucketCount && self.parsed.bounds.is_invariant[name];
        let shape = match follows {
            // A shape is not mentioned if the rules forced random values at least as often as it was tried.
            _ if off_plan >= as_planned || self.is_single(name) => return None,
            Some(first) if *first == name => {
                let (other, vertices) = (&self.parsed.spec.names[name + 1].text, extent[name].max(extent[name + 1]));
                let is_tree = (plan.edges.len() as Int) <= vertices;
                let more = if is_tree || topology.is_whole() { "" } else { " with more edges" };
                format!("{text}–{other} {}{more}{}", topology.describe(is_tree), order.describe())
            }
            Some(_) => return None,
            None if *topology != Topology::Random => format!("{text} the parents in {}", topology.describe(true)),
            None if *string_shape != StringShape::Random => format!("{text} {}", string_shape.describe()),
            None if plan.query.is_some() => {
                format!("{text}–{} {}", self.parsed.spec.names[name + 1].text, plan.query.as_ref()?.pairs.describe())
            }
            None if *values == Values::Random => format!("{text} {}", plan.style?.describe()),
            None if is_level && *off_plan == 0 && extent[name] == latest.abs() => {
                format!("every {text} = {}", self.parsed.spec.names[name].readable(*latest))
            }
            None => format!("{text} {}", values.describe()),
        };
        Some(if *off_plan > 0 { format!("{shape}, where the rules allow") } else { shape })
    }
}
