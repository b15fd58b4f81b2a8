//! Plots cost against input size as the parts of an SVG image. Both axes are logarithmic, so polynomial growth is a
//! straight line.

use itertools::Itertools;

use super::figure::Label;
use crate::report::growth::Curve;
use crate::support::text::{printable, thousands};

/// The four edges of the plotted area, in pixels.
const LEFT: f64 = 64.0;
const RIGHT: f64 = 310.0;
const TOP: f64 = 14.0;
const BOTTOM: f64 = 170.0;
/// Only this many of the largest sizes are plotted, since the smaller ones show only start-up time.
const MAX_POINTS: usize = 7;

pub struct Plot {
    /// The plotted points, each labelled with its size and its cost.
    pub points: Vec<Label>,
    pub line: String,
    pub limit: Label,
    pub least: Label,
    /// The labels of the least and the greatest size on the horizontal axis.
    pub sizes: [Label; 2],
    pub name: String,
}

impl Plot {
    pub fn of(curve: &Curve<'_>) -> Self {
        let (all, limit) = (&curve.growth.points, curve.cost(curve.growth.limits));
        let shown = &all[all.len().saturating_sub(MAX_POINTS)..];
        let measured = shown.iter().map(|point| (point.size, curve.cost(point.usage).max(limit / 1e4))).collect_vec();
        let (first, last) = (measured[0].0, measured[measured.len() - 1].0);
        let [least, most] = [f64::min, f64::max].map(|pick| measured.iter().map(|&(_, cost)| cost).fold(limit, pick));
        let between =
            |value: f64, low: f64, high: f64| ((value / low).ln() / (high / low).ln().max(0.01)).clamp(0.0, 1.0);
        let x = |size: u64| {
            LEFT + 10.0 + (RIGHT - LEFT - 30.0) * between(size.max(1) as f64, first.max(1) as f64, last as f64)
        };
        let y = |cost: f64| BOTTOM - 10.0 - (BOTTOM - TOP - 10.0) * between(cost, least, most);
        let name = printable(&curve.growth.name);
        let point = |&(size, cost): &(u64, f64)| {
            Label::new((x(size), y(cost)), &format!("{name} = {}: {}", thousands(size), curve.spelled(cost)))
        };
        let points = measured.iter().map(point).collect_vec();
        let [limit, least] = [limit, least].map(|cost| Label::new((LEFT - 6.0, y(cost)), &curve.spelled(cost)));
        let sizes = [first, last].map(|size| Label::new((x(size), BOTTOM + 14.0), &thousands(size)));
        let line = points.iter().map(|point| format!("{},{}", point.x, point.y)).join(" ");
        Self { points, line, limit, least, sizes, name }
    }
}
