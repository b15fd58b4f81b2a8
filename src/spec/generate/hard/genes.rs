//! The choices that a spec leaves to a design.

use itertools::Itertools;

use super::networks::{FORMS, Form, ORDERS, Order, PATH, STAR};
use super::values::{LISTED, SINGLE, Values};
use crate::spec::bounds::Bounds;
use crate::spec::expr::{Expr, Op};
use crate::spec::generate::lettering::{Lettering, OF_GRIDS, OF_STRINGS};
use crate::spec::generate::numbers::Size;
use crate::spec::generate::traits::{Analysis, Role};
use crate::spec::model::{BlockId, Kind, NameId, Node, Property, Spec};

/// More characters than these make a list of words, and no grid.
const MAX_KINDS_OF_CELL: usize = 6;
const MAX_ALTERNATIVES: usize = 12;

/// How a block's alternatives follow each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mix {
    Random,
    InPhases,
    InPhasesBackward,
    InTurn,
    /// But for the last, which may be what asks for an answer.
    Only(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Size(Size),
    Values(Values),
    Lettering(Lettering),
    Form(Form),
    Order(Order),
    Mix(Mix),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bearing {
    /// It takes a known worst case together with the other names.
    Data,
    /// It decides what the data stands on, such as a count, a tree or the ranges of queries, and is varied alone.
    Frame,
}

pub struct Gene {
    /// A name, the first name of a graph, or the block of a first alternative.
    pub subject: usize,
    pub bearing: Bearing,
    /// The first is plain.
    pub options: Vec<Choice>,
    /// What goes well with another gene's worst case, the best first.
    pub companions: Vec<Choice>,
}

impl Gene {
    fn new<T: Copy>(subject: usize, bearing: Bearing, kind: fn(T) -> Choice, options: &[T], companions: &[T]) -> Self {
        let options = options.iter().copied().map(kind).collect_vec();
        let known = companions.iter().copied().map(kind).filter(|choice| options.contains(choice));
        let companions = known.pad_using(1, |_| options[0]).collect();
        Self { subject, bearing, options, companions }
    }
}

pub fn all(spec: &Spec, bounds: &Bounds, analysis: &Analysis) -> Vec<Gene> {
    let survey = Survey { spec, bounds, analysis };
    let of_names = (0..spec.names.len()).filter(|&name| !spec.names[name].is_hidden()).flat_map(|name| {
        [survey.size(name), survey.lettering(name), survey.values(name)].into_iter().flatten().chain(survey.graph(name))
    });
    let of_alternatives = spec.blocks.iter().flat_map(|block| &block.steps).filter_map(|step| match &step.node {
        Node::Either(alternatives) => Some(mix(alternatives)),
        _ => None,
    });
    of_names.chain(of_alternatives).collect()
}

fn mix(alternatives: &[BlockId]) -> Gene {
    let usual = [Mix::Random, Mix::InPhases, Mix::InPhasesBackward, Mix::InTurn];
    let options = usual.into_iter().chain((0..alternatives.len().min(MAX_ALTERNATIVES)).map(Mix::Only));
    Gene::new(alternatives[0], Bearing::Frame, Choice::Mix, &options.collect_vec(), &usual)
}

struct Survey<'a> {
    spec: &'a Spec,
    bounds: &'a Bounds,
    analysis: &'a Analysis,
}

impl Survey<'_> {
    fn size(&self, name: NameId) -> Option<Gene> {
        use Size::*;
        let is_word = self.spec.names[name].is_word();
        // A pattern as long as its text fits in one place only.
        let is_later_word = is_word && self.spec.names[..name].iter().any(|earlier| earlier.is_word());
        let (options, companions): (&[Size], &[Size]) = match self.analysis.traits[name].role {
            _ if self.bounds.ranges[name].only().is_some() || !self.spec.length_names(name).is_empty() => return None,
            Role::Value => return None,
            Role::Tests => (&[Least, Most, Root], &[Least]),
            _ if is_later_word => (&[Most, Half, Root, Least], &[Half, Most]),
            Role::Count | Role::Size => (&[Most, Half, Root, Least], &[Most]),
        };
        Some(Gene::new(name, Bearing::Frame, Choice::Size, options, companions))
    }

    fn lettering(&self, name: NameId) -> Option<Gene> {
        let Kind::Word(alternatives) = &self.spec.names[name].kind else { return None };
        let is_cells = matches!(&alternatives[0][..], [only] if only.letters.len() <= MAX_KINDS_OF_CELL);
        let grids = if is_cells && self.is_list(name) { &OF_GRIDS[..] } else { &[] };
        let options = [&OF_STRINGS[..1], grids, &OF_STRINGS[1..]].concat();
        let must_differ = self.has_rule(name, |property| matches!(property, Property::Distinct));
        let companions = if must_differ { &options[..1] } else { &options[1..3] };
        Some(Gene::new(name, Bearing::Data, Choice::Lettering, &options, companions))
    }

    fn values(&self, name: NameId) -> Option<Gene> {
        use Values::*;
        let is_bound = self.has_rule(name, |property| matches!(property, Property::Graph(..)));
        if self.analysis.traits[name].role != Role::Value || is_bound || self.bounds.ranges[name].only().is_some() {
            return None;
        } else if !self.is_list(name) {
            let (bearing, companions): (Bearing, &[Values]) = match name {
                _ if !self.is_vertex(name) => (Bearing::Data, &[Middle, Greatest, Least, Random]),
                // A start, and then a goal.
                1.. if self.is_vertex(name - 1) && !self.is_list(name - 1) => (Bearing::Frame, &[Greatest]),
                _ => (Bearing::Frame, &[Least]),
            };
            return Some(Gene::new(name, bearing, Choice::Values, &SINGLE, companions));
        }
        let sorting = [false, true].into_iter().find(|&falls| {
            self.has_rule(name, |property| matches!(property, Property::Sorted { is_falling } if *is_falling == falls))
        });
        let is_distinct = self.spec.is_distinct(name);
        let fits = |one: &Values| {
            (!is_distinct || one.can_be_distinct()) && sorting.is_none_or(|is_falling| one.is_sorted(is_falling))
        };
        let (bearing, companions): (Bearing, &[Values]) = match name {
            _ if self.has_rule(name, |property| matches!(property, Property::Distinct)) => (Bearing::Data, &[Random]),
            _ if self.is_pair(name, name + 1) => (Bearing::Frame, &[Least, Least, Random]),
            1.. if self.is_pair(name - 1, name) => (Bearing::Frame, &[Greatest, Greatest, Random]),
            // Such as parents, which the top of their range makes a path.
            _ if !self.bounds.is_steady[name] => (Bearing::Frame, &[Greatest, Greatest, Least, Random]),
            _ => (Bearing::Data, &[Random, Greatest, Least]),
        };
        Some(Gene::new(name, bearing, Choice::Values, &LISTED.into_iter().filter(fits).collect_vec(), companions))
    }

    fn graph(&self, name: NameId) -> Vec<Gene> {
        let listing = self.analysis.listings.iter().find(|listing| listing.is_graph() && listing.names[0] == name);
        let Some(listing) = listing else { return Vec::new() };
        // With no rule, the pairs may as well be queries.
        let (for_queries, for_graphs) = ([Form::Random, Form::Random, PATH], [PATH, PATH, STAR, Form::Random]);
        let companions: &[Form] = if listing.rules.is_empty() { &for_queries } else { &for_graphs };
        vec![
            Gene::new(name, Bearing::Frame, Choice::Form, &FORMS, companions),
            Gene::new(name, Bearing::Frame, Choice::Order, &ORDERS, &ORDERS),
        ]
    }

    fn is_list(&self, name: NameId) -> bool {
        self.spec.loops_around(name).any(|block| !self.analysis.repeats_tests(self.spec, block))
    }

    /// Whether it is a number with the bounds of some graph's vertices.
    fn is_vertex(&self, name: NameId) -> bool {
        let mut graphs = self.analysis.listings.iter().filter(|listing| listing.is_graph());
        let range = |name: NameId| self.bounds.ranges[name];
        self.analysis.traits[name].role == Role::Value
            && graphs.any(|graph| range(graph.names[0]).hull(range(graph.names[1])).high == range(name).high)
    }

    fn has_rule(&self, name: NameId, is_meant: impl Fn(&Property) -> bool) -> bool {
        self.spec.lists().any(|(property, names, _)| names.contains(&name) && is_meant(property))
    }

    /// The ends of a range, or two vertices.
    fn is_pair(&self, first: NameId, second: NameId) -> bool {
        let is_ordered = |test: &Expr| matches!(test, Expr::Binary(Op::Less | Op::AtMost, a, b) if **a == Expr::Value(first) && **b == Expr::Value(second));
        let is_beside = self.spec.names.get(second).is_some_and(|own| own.place.block == self.spec.block_of(first));
        is_beside
            && (self.spec.conditions().any(|(test, _)| is_ordered(test))
                || !self.spec.bounding(first).is_empty() && self.spec.bounding(first) == self.spec.bounding(second))
    }
}
