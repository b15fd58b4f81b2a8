//! Finds the parameters that judge data adds to a design.
//!
//! Their digits follow the others in a case id, so the order of these parameters and their options must never change.

use super::graph_shapes::Order;
use super::parameters::{Choice, Effect, Parameter, ParameterFinder};
use super::styles::{Density, Pairs, Style};
use crate::spec::expr::{Expr, Op};
use crate::spec::generate::analysis::Role;
use crate::spec::generate::numbers::Size;
use crate::spec::model::NameId;

const STYLES: [Style; 14] = {
    use Style::*;
    [
        Top,
        Few,
        Dozen,
        Thousand,
        AsManyAsItems,
        Magnitudes,
        Ends,
        Rising,
        Falling,
        NearlySorted,
        Runs,
        Special,
        Terrain,
        Outlier,
    ]
};
const PAIRS: [Pairs; 7] = {
    use Pairs::*;
    [Anywhere, Far, Near, AnyDistance, Late, FromFirst, ToLast]
};
const DENSITIES: [Density; 5] = [Density::Half, Density::Tree, Density::FewMore, Density::TenthMore, Density::HalfMore];
const SIZES: [Size; 5] = [Size::Few, Size::Spread, Size::NearPowerOfTwo, Size::Any, Size::Half];
const ORDERS: [Order; 2] = [Order::Rooted, Order::Scrambled];

impl ParameterFinder<'_> {
    pub fn refinements(&self, name: NameId) -> Vec<Parameter> {
        let parameter = |options: Vec<Choice>| {
            let options = [vec![Choice::Plain], options].concat();
            Parameter { subject: name, effect: Effect::Structure, options, defaults: Vec::new() }
        };
        let batch = self.analysis.facts[name].batched.map(|(id, _)| &self.analysis.batches[id]);
        let is_edge = batch.is_some_and(|batch| batch.is_graph());
        let has_style = self.values(name).is_some() && !is_edge;
        let options = [
            self.size(name).map(|_| SIZES.map(Choice::Size).to_vec()),
            self.vertices_for(name).map(|_| DENSITIES.map(Choice::Density).to_vec()),
            has_style.then(|| STYLES.map(Choice::Style).to_vec()),
            self.starts_query(name).then(|| PAIRS.map(Choice::Pairs).to_vec()),
            (is_edge && batch.is_some_and(|batch| batch.names[0] == name)).then(|| ORDERS.map(Choice::Order).to_vec()),
        ];
        options.into_iter().flatten().map(parameter).collect()
    }

    /// If a name counts the edges of a graph, this gives the earlier name that counts its vertices.
    pub fn vertices_for(&self, edges: NameId) -> Option<NameId> {
        let is_counted =
            |&&first: &&NameId| self.spec.blocks[self.spec.block_of(first)].count() == Some(&Expr::Value(edges));
        let has_rule = self.analysis.batches.iter().any(|batch| batch.is_graph() && !batch.rules.is_empty());
        let graphs =
            self.analysis.batches.iter().filter(|batch| batch.is_graph() && has_rule != batch.rules.is_empty());
        let first = *graphs.map(|batch| &batch.names[0]).find(is_counted)?;
        self.spec.bounding(first).into_iter().find(|&vertices| vertices < edges && !self.is_ordered_range(first))
    }

    pub fn is_below_a_count(&self, name: NameId) -> bool {
        self.spec
            .names_above(self.spec.block_of(name), name)
            .any(|other| self.analysis.facts[other].role == Role::Count)
    }

    /// Whether a rule such as `n * m <= 10^6` lets a later count or size grow only if this one shrinks.
    pub fn shares_a_limit(&self, name: NameId) -> bool {
        let is_rival = |&other: &NameId| other > name && !self.is_list(other) && !self.spec.names[other].is_hidden();
        let is_shared = |names: Vec<NameId>| names.contains(&name) && names.iter().any(is_rival);
        self.spec.conditions().any(|(test, _)| match test {
            Expr::Binary(Op::Less | Op::AtMost, lesser, _) => is_shared(lesser.names()),
            _ => false,
        })
    }

    /// Pairs that must rise and have no other rule are ranges.
    fn is_ordered_range(&self, first: NameId) -> bool {
        self.starts_query(first) && self.is_ordered(first, first + 1)
    }

    /// Whether this name and the next are the ends of ranges or of paths, which no rule ties to those of other lines.
    pub fn starts_query(&self, name: NameId) -> bool {
        self.starts_pair(name) && !self.has_rule(name, |_| true) && !self.has_rule(name + 1, |_| true)
    }

    pub fn starts_pair(&self, name: NameId) -> bool {
        let is_free = |name: NameId| self.analysis.facts[name].role == Role::Value;
        let is_start = |name: NameId| self.is_pair(name, name + 1) && is_free(name) && is_free(name + 1);
        // In `l r x`, the third name may have the same bound as the second, and yet starts no pair.
        let earlier = (0..name).rev().take_while(|&earlier| is_start(earlier)).count();
        self.is_list(name) && is_start(name) && earlier.is_multiple_of(2)
    }
}
