//! Finds the parameters of a design for a spec, such as the size of each count and the shape of each list.

use itertools::Itertools;

use super::graph_shapes::{ORDERS, Order, PATH, STAR, TOPOLOGIES, Topology};
use super::styles::{Density, Pairs, Style};
use super::values::{LISTED, SINGLE, Values};
use crate::spec::bounds::Bounds;
use crate::spec::expr::{Expr, Op};
use crate::spec::generate::analysis::{Analysis, Role};
use crate::spec::generate::numbers::Size;
use crate::spec::generate::string_shapes::{OF_GRIDS, OF_STRINGS, StringShape};
use crate::spec::model::{BlockId, Kind, NameId, Node, Property, Spec};

/// Repeated strings with more possible characters than this are treated as words, and not as the rows of a grid.
const MAX_KINDS_OF_CELL: usize = 6;
const MAX_ALTERNATIVES: usize = 12;

/// Selects the order in which the alternatives of an `either` are taken.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mix {
    Random,
    InPhases,
    InPhasesBackward,
    InTurn,
    /// Every repetition takes this alternative except the last, which takes the next one in case that is the query.
    Only(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Choice {
    /// The first option of a refinement, which changes nothing.
    Plain,
    Size(Size),
    Values(Values),
    StringShape(StringShape),
    Topology(Topology),
    Order(Order),
    Mix(Mix),
    Density(Density),
    Style(Style),
    Pairs(Pairs),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// The parameter shapes plain values. A worst case sets all such parameters to the same option at once.
    Data,
    /// The parameter shapes what holds the values, such as a count, a tree or the ranges of queries. A worst case
    /// varies only one such parameter.
    Structure,
}

pub struct Parameter {
    /// This is the name that the parameter applies to. For a graph it is the first name, and for a `Mix` it is the
    /// block of the first alternative.
    pub subject: usize,
    pub effect: Effect,
    /// The first option is the plain one, which a design gets if it says nothing. Case ids store indices into this
    /// list.
    pub options: Vec<Choice>,
    /// The parameter takes one of these options while another parameter has its worst case. The best comes first.
    pub defaults: Vec<Choice>,
}

impl Parameter {
    fn new<T: Copy>(subject: usize, effect: Effect, kind: fn(T) -> Choice, options: &[T], defaults: &[T]) -> Self {
        let options = options.iter().copied().map(kind).collect_vec();
        let known = defaults.iter().copied().map(kind).filter(|choice| options.contains(choice));
        let defaults = known.pad_using(1, |_| options[0]).collect();
        Self { subject, effect, options, defaults }
    }
}

fn mix(alternatives: &[BlockId]) -> Parameter {
    let usual = [Mix::Random, Mix::InPhases, Mix::InPhasesBackward, Mix::InTurn];
    let options = usual.into_iter().chain((0..alternatives.len().min(MAX_ALTERNATIVES)).map(Mix::Only));
    Parameter::new(alternatives[0], Effect::Structure, Choice::Mix, &options.collect_vec(), &usual)
}

pub struct ParameterFinder<'a> {
    pub spec: &'a Spec,
    pub bounds: &'a Bounds,
    pub analysis: &'a Analysis,
}

impl ParameterFinder<'_> {
    /// Gives the parameters that a search varies, and the refinements.
    pub(super) fn all(&self) -> (Vec<Parameter>, Vec<Parameter>) {
        let names = (0..self.spec.names.len()).filter(|&name| !self.spec.names[name].is_hidden());
        let of_names = names.clone().flat_map(|name| {
            let own = [self.size(name), self.string_shape(name), self.values(name)];
            own.into_iter().flatten().chain(self.graph(name))
        });
        let of_alternatives =
            self.spec.blocks.iter().flat_map(|block| &block.steps).filter_map(|step| match &step.node {
                Node::Either(alternatives) => Some(mix(alternatives)),
                _ => None,
            });
        (of_names.chain(of_alternatives).collect(), names.flat_map(|name| self.refinements(name)).collect())
    }

    pub(super) fn size(&self, name: NameId) -> Option<Parameter> {
        use Size::*;
        let (options, defaults): (&[Size], &[Size]) = match self.analysis.facts[name].role {
            _ if self.bounds.ranges[name].only().is_some() || !self.spec.length_names(name).is_empty() => return None,
            Role::Value => return None,
            Role::Tests => (&[Least, Most, Root], &[Least]),
            // A later string is often a pattern to find in an earlier one, and half the length gives it the most work.
            _ if self.is_later_word(name) => (&[Most, Half, Root, Least], &[Half, Most]),
            Role::Count | Role::Size => (&[Most, Half, Root, Least], &[Most]),
        };
        Some(Parameter::new(name, Effect::Structure, Choice::Size, options, defaults))
    }

    pub(super) fn is_later_word(&self, name: NameId) -> bool {
        self.spec.names[name].is_word() && self.spec.names[..name].iter().any(|earlier| earlier.is_word())
    }

    pub(super) fn string_shape(&self, name: NameId) -> Option<Parameter> {
        let Kind::Word(alternatives) = &self.spec.names[name].kind else { return None };
        let is_cells = matches!(&alternatives[0][..], [only] if only.letters.len() <= MAX_KINDS_OF_CELL);
        let grids = if is_cells && self.is_list(name) { &OF_GRIDS[..] } else { &[] };
        let options = [&OF_STRINGS[..1], grids, &OF_STRINGS[1..]].concat();
        let must_differ = self.has_rule(name, |property| matches!(property, Property::Distinct));
        let defaults = if must_differ { &options[..1] } else { &options[1..3] };
        Some(Parameter::new(name, Effect::Data, Choice::StringShape, &options, defaults))
    }

    pub(super) fn values(&self, name: NameId) -> Option<Parameter> {
        use Values::*;
        let is_bound = self.has_rule(name, |property| matches!(property, Property::Graph(..)))
            || self.analysis.facts[name].batched.is_some_and(|(id, _)| self.analysis.batches[id].is_beyond_designs())
            || self.analysis.facts[name].asked.iter().any(|asked| !asked.is_absent);
        if self.analysis.facts[name].role != Role::Value || is_bound || self.bounds.ranges[name].only().is_some() {
            return None;
        } else if !self.is_list(name) {
            let (effect, defaults): (Effect, &[Values]) = match name {
                _ if !self.is_vertex(name) => (Effect::Data, &[Middle, Greatest, Least, Random]),
                // Of two single vertices in a row, the first is taken as the start and the second as the goal.
                1.. if self.is_vertex(name - 1) && !self.is_list(name - 1) => (Effect::Structure, &[Greatest]),
                _ => (Effect::Structure, &[Least]),
            };
            return Some(Parameter::new(name, effect, Choice::Values, &SINGLE, defaults));
        }
        let sorting = [false, true].into_iter().find(|&falls| {
            self.has_rule(name, |property| matches!(property, Property::Sorted { is_falling } if *is_falling == falls))
        });
        let is_distinct = self.spec.is_distinct(name);
        let fits = |one: &Values| {
            (!is_distinct || one.can_be_distinct()) && sorting.is_none_or(|is_falling| one.is_sorted(is_falling))
        };
        let (effect, defaults): (Effect, &[Values]) = match name {
            _ if self.has_rule(name, |property| matches!(property, Property::Distinct)) => (Effect::Data, &[Random]),
            _ if self.is_pair(name, name + 1) => (Effect::Structure, &[Least, Least, Random]),
            1.. if self.is_pair(name - 1, name) => (Effect::Structure, &[Greatest, Greatest, Random]),
            // A range that moves with the index usually belongs to a parent array, whose greatest values make a path.
            _ if !self.bounds.is_invariant[name] => (Effect::Structure, &[Greatest, Greatest, Least, Random]),
            _ => (Effect::Data, &[Random, Greatest, Least]),
        };
        Some(Parameter::new(name, effect, Choice::Values, &LISTED.into_iter().filter(fits).collect_vec(), defaults))
    }

    pub(super) fn graph(&self, name: NameId) -> Vec<Parameter> {
        if self.analysis.batches.iter().any(|batch| batch.is_parent_array() && batch.names[0] == name) {
            let trees = [0, 1, 2, 6, 7, 8].map(|index| TOPOLOGIES[index]);
            return vec![Parameter::new(name, Effect::Structure, Choice::Topology, &trees, &[PATH, PATH, STAR])];
        }
        let batch = self.analysis.batches.iter().find(|batch| batch.is_graph() && batch.names[0] == name);
        let Some(batch) = batch else { return Vec::new() };
        // Pairs with no graph rule may be queries and not edges, so they are mostly left random.
        let (for_queries, for_graphs) =
            ([Topology::Random, Topology::Random, PATH], [PATH, PATH, STAR, Topology::Random]);
        let defaults: &[Topology] = if batch.rules.is_empty() { &for_queries } else { &for_graphs };
        vec![
            Parameter::new(name, Effect::Structure, Choice::Topology, &TOPOLOGIES, defaults),
            Parameter::new(name, Effect::Structure, Choice::Order, &ORDERS, &ORDERS),
        ]
    }

    pub(super) fn is_list(&self, name: NameId) -> bool {
        self.spec.loops_around(name).any(|block| !self.analysis.repeats_tests(self.spec, block))
    }

    /// Returns whether the name is a number with the same upper bound as the vertices of some graph.
    pub(super) fn is_vertex(&self, name: NameId) -> bool {
        let mut graphs = self.analysis.batches.iter().filter(|batch| batch.is_graph());
        let range = |name: NameId| self.bounds.ranges[name];
        self.analysis.facts[name].role == Role::Value
            && graphs.any(|graph| range(graph.names[0]).hull(range(graph.names[1])).high == range(name).high)
    }

    pub(super) fn has_rule(&self, name: NameId, is_meant: impl Fn(&Property) -> bool) -> bool {
        self.spec.lists().any(|(property, names, _)| names.contains(&name) && is_meant(property))
    }

    /// Returns whether two names in the same block look like the ends of a range or like two vertices.
    pub(super) fn is_pair(&self, first: NameId, second: NameId) -> bool {
        let is_beside = self.spec.names.get(second).is_some_and(|own| own.loc.block == self.spec.block_of(first));
        is_beside
            && (self.is_ordered(first, second)
                || !self.spec.bounding(first).is_empty() && self.spec.bounding(first) == self.spec.bounding(second))
    }

    pub fn is_ordered(&self, first: NameId, second: NameId) -> bool {
        let is_order = |test: &Expr| match test {
            Expr::Binary(Op::Less | Op::AtMost, a, b) => **a == Expr::Value(first) && **b == Expr::Value(second),
            _ => false,
        };
        self.spec.conditions().any(|(test, _)| is_order(test))
    }

    pub(super) fn is_below_its_index(&self, name: NameId) -> bool {
        let has_index = |end: &Expr| end.leaves().iter().any(|leaf| matches!(leaf, Expr::Index(_)));
        let is_bound = |test: &Expr| match test {
            Expr::Binary(Op::Less | Op::AtMost, a, b) => **a == Expr::Value(name) && has_index(b),
            _ => false,
        };
        self.spec.conditions().any(|(test, _)| is_bound(test))
    }
}
