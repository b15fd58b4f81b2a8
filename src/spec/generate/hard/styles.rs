//! Defines the choices that give an input a shape and yet leave it random: how a list's values are spread, how the ends
//! of queries lie, and how dense a graph is.

use crate::spec::bounds::Interval;
use crate::spec::expr::Int;
use crate::spec::generate::numbers::{Shape, Window, spread, within};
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
    Outlier,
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
            Self::Outlier => (Window::Whole, Shape::Outlier),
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
            Self::Outlier => "at one bound, but for the first or the last",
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
