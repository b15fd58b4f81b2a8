//! Defines the choices that judge data adds to a design: how a list's values are spread, how the ends of queries lie,
//! and how a graph is shuffled. They give an input a shape and yet leave it random.
//!
//! Their digits follow the others in a case id, so the order of these parameters and of their options must never change.

use super::graph_shapes::Order;
use super::parameters::{Choice, Effect, Parameter, ParameterFinder};
use crate::spec::bounds::Interval;
use crate::spec::expr::{Expr, Int};
use crate::spec::generate::analysis::Role;
use crate::spec::generate::numbers::{Shape, Size, Window, spread, within};
use crate::spec::model::NameId;
use crate::support::random::Random;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Style {
    Top,
    Few,
    Dozen,
    Thousand,
    /// There are about as many different values as items, so some of them repeat.
    AsManyAsItems,
    Magnitudes,
    Ends,
    Rising,
    Falling,
    NearlySorted,
    Runs,
    Special,
    Terrain,
}

/// Says where the two ends of each query lie, in an array or in the order in which a tree was grown.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pairs {
    Anywhere,
    Far,
    Near,
    AnyDistance,
    Late,
    FromFirst,
    ToLast,
}

/// Says how many edges a graph has for its vertices.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Density {
    Half,
    Tree,
    FewMore,
    TenthMore,
    HalfMore,
}

const STYLES: [Style; 13] = {
    use Style::*;
    [Top, Few, Dozen, Thousand, AsManyAsItems, Magnitudes, Ends, Rising, Falling, NearlySorted, Runs, Special, Terrain]
};
const PAIRS: [Pairs; 7] = {
    use Pairs::*;
    [Anywhere, Far, Near, AnyDistance, Late, FromFirst, ToLast]
};
const DENSITIES: [Density; 5] = [Density::Half, Density::Tree, Density::FewMore, Density::TenthMore, Density::HalfMore];
const SIZES: [Size; 4] = [Size::Few, Size::Spread, Size::NearPowerOfTwo, Size::Any];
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

impl Style {
    pub fn distribution(self, range: Interval, items: Int) -> (Window, Shape) {
        match self {
            Self::Top => (Window::High((range.width() / 20).max(1)), Shape::Uniform),
            Self::Few => (Window::NearZero(2), Shape::Uniform),
            Self::Dozen => (Window::NearZero(11), Shape::Uniform),
            Self::Thousand => (Window::NearZero(999), Shape::Uniform),
            Self::AsManyAsItems => (Window::NearZero(items), Shape::Uniform),
            Self::Magnitudes => (Window::Whole, Shape::Spread),
            Self::Ends => (Window::Whole, Shape::Ends),
            Self::Rising => (Window::Whole, Shape::Rising),
            Self::Falling => (Window::Whole, Shape::Falling),
            Self::NearlySorted => (Window::Whole, Shape::NearlySorted),
            Self::Runs => (Window::Whole, Shape::Runs),
            Self::Special => (Window::Whole, Shape::Special),
            Self::Terrain => (Window::Whole, Shape::Grid),
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Top => "near its greatest",
            Self::Few => "among a few values",
            Self::Dozen => "among a dozen values",
            Self::Thousand => "among a thousand values",
            Self::AsManyAsItems => "among as many values as there are items",
            Self::Magnitudes => "of every magnitude",
            Self::Ends => "least or greatest",
            Self::Rising => "rising",
            Self::Falling => "falling",
            Self::NearlySorted => "nearly sorted",
            Self::Runs => "in runs",
            Self::Special => "powers, squares and primes",
            Self::Terrain => "least or greatest, in a pattern",
        }
    }
}

impl Density {
    pub fn edges(self, vertices: Int, random: &mut Random) -> Int {
        match self {
            Self::Half => vertices / 2,
            Self::Tree => vertices - 1,
            Self::FewMore => vertices + random.below(4) as Int,
            Self::TenthMore => vertices + vertices / 10 + 1,
            Self::HalfMore => vertices + vertices / 2,
        }
    }
}

impl Pairs {
    /// Draws two positions from 0 to `last`, the lower one first.
    pub fn draw(self, last: Int, random: &mut Random) -> [Int; 2] {
        let up_to = |most: Int, random: &mut Random| within(Interval::new(0, most.min(last)), random);
        let apart = |gap: Int, random: &mut Random| {
            let start = up_to(last - gap, random);
            [start, start + gap]
        };
        let [a, b] = match self {
            Self::Anywhere => [up_to(last, random), up_to(last, random)],
            Self::Far => [up_to(last / 50 + 1, random), last - up_to(last / 50 + 1, random)],
            Self::Near => apart(spread(last.min(15), random), random),
            Self::AnyDistance => apart(spread(last, random), random),
            Self::Late => [last - up_to(last / 10 + 1, random), last - up_to(last / 10 + 1, random)],
            Self::FromFirst => [0, up_to(last, random)],
            Self::ToLast => [up_to(last, random), last],
        };
        [a.min(b), a.max(b)]
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Anywhere => "random",
            Self::Far => "far apart",
            Self::Near => "close together",
            Self::AnyDistance => "at every distance",
            Self::Late => "both near the end",
            Self::FromFirst => "from the start",
            Self::ToLast => "up to the end",
        }
    }
}
