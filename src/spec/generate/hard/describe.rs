//! Says in one line what a designed input holds.

use itertools::Itertools;

use super::designed::{Designed, Wish};
use super::genes::Mix;
use super::values::Values;
use crate::spec::expr::Int;
use crate::spec::generate::lettering::Lettering;
use crate::spec::generate::traits::Role;
use crate::spec::input_spec::InputSpec;
use crate::spec::model::{Kind, NameId};

pub struct Outcome<'a> {
    pub own: &'a InputSpec,
    pub designed: &'a Designed<'a>,
    /// The greatest magnitude of each name.
    pub extent: &'a [Int],
}

impl Outcome<'_> {
    pub fn line(&self) -> String {
        let names = (0..self.extent.len()).filter(|&name| self.designed.wishes[name].granted > 0);
        let sizes = names.clone().filter_map(|name| self.amount(name)).unique().join(", ");
        let mixes = self.designed.mixes.iter().filter_map(|mix| {
            Some(match mix {
                Mix::Random => return None,
                Mix::InPhases => "each kind of line after the other".to_owned(),
                Mix::InPhasesBackward => "each kind of line after the other, the last kind first".to_owned(),
                Mix::InTurn => "the kinds of line in turn".to_owned(),
                Mix::Only(kind) => format!("nearly all lines of kind {}", kind + 1),
            })
        });
        let shapes = names.filter_map(|name| self.shape(name)).chain(mixes).unique();
        let shapes = shapes.pad_using(1, |_| "random values".to_owned());
        [sizes].into_iter().chain(shapes).filter(|part| !part.is_empty()).join("; ")
    }

    /// The first count that is not far smaller than the greatest, by which growth is told.
    pub fn scale(&self) -> (String, u64) {
        let counts = (0..self.extent.len()).filter(|&name| self.is_count(name));
        let greatest = counts.clone().map(|name| self.extent[name]).max().unwrap_or(0);
        let chosen = counts.into_iter().find(|&name| self.extent[name] >= greatest / 10);
        chosen.map_or((String::new(), 0), |name| (self.own.spec.names[name].label(), self.extent[name] as u64))
    }

    fn is_count(&self, name: NameId) -> bool {
        let is_free = self.own.spec.length_names(name).is_empty() && self.own.bounds.ranges[name].only().is_none();
        self.own.analysis.traits[name].role != Role::Value && is_free
    }

    /// Of a count, or of a number that occurs once.
    fn amount(&self, name: NameId) -> Option<String> {
        let (wish, own) = (&self.designed.wishes[name], &self.own.spec.names[name]);
        if self.is_count(name) {
            let sign = if wish.granted > 1 { "≤" } else { "=" };
            return Some(format!("{} {sign} {}", own.label(), own.readable(self.extent[name])));
        }
        self.is_single(name).then(|| format!("{} = {}", own.label(), own.readable(wish.latest)))
    }

    fn is_single(&self, name: NameId) -> bool {
        let is_number = matches!(self.own.spec.names[name].kind, Kind::Number(_));
        is_number && self.own.spec.loops_around(name).all(|block| self.designed.runs[block].1 == 1)
    }

    fn shape(&self, name: NameId) -> Option<String> {
        let (wish, text) = (&self.designed.wishes[name], &self.own.spec.names[name].text);
        let Wish { values, lettering, form, order, follows, granted, strayed, latest, .. } = wish;
        let is_level = values.is_constant() && *values != Values::BucketCount && self.own.bounds.is_steady[name];
        let shape = match follows {
            // What mostly could not be had is not claimed.
            _ if strayed >= granted || self.is_single(name) => return None,
            Some(first) if *first == name => {
                let (other, vertices) =
                    (&self.own.spec.names[name + 1].text, self.extent[name].max(self.extent[name + 1]));
                let is_tree = (wish.edges.len() as Int) <= vertices;
                let more = if is_tree || form.is_whole() { "" } else { " with more edges" };
                format!("{text}–{other} {}{more}{}", form.describe(is_tree), order.describe())
            }
            Some(_) => return None,
            None if *lettering != Lettering::Random => format!("{text} {}", lettering.describe()),
            None if *values == Values::Random => return None,
            None if is_level && *strayed == 0 && self.extent[name] == latest.abs() => {
                format!("every {text} = {}", self.own.spec.names[name].readable(*latest))
            }
            None => format!("{text} {}", values.describe()),
        };
        Some(if *strayed > 0 { format!("{shape}, where the rules allow") } else { shape })
    }
}
