//! Lays out the graph or the grid in an input as the parts of an SVG image.

use std::f64::consts::TAU;

use itertools::Itertools;

use crate::model::{Sketch, SketchedEdge};
use crate::support::text::printable;

/// The distance between neighbouring vertices. This and the next three lengths are in pixels.
const STEP: f64 = 64.0;
const MARGIN: f64 = 36.0;
const RADIUS: f64 = 14.0;
const CELL: usize = 28;
/// Nothing with more vertices, edges, rows or columns is drawn. The limit also guards against a crafted report.
const MAX_SHOWN: usize = 32;

type Point = (f64, f64);

#[derive(Default)]
pub struct Figure {
    pub width: usize,
    pub height: usize,
    pub vertices: Vec<Label>,
    /// The SVG path data of each edge.
    pub edges: Vec<String>,
    pub weights: Vec<Label>,
    /// Each cell of a grid, with whether it is highlighted because it differs from the background character.
    pub cells: Vec<(Label, bool)>,
}

pub struct Label {
    pub x: i64,
    pub y: i64,
    pub text: String,
}

impl Label {
    pub fn new((x, y): Point, text: &str) -> Self {
        Self { x: x.round() as i64, y: y.round() as i64, text: printable(text) }
    }
}

impl Figure {
    pub fn of(sketch: &Sketch) -> Option<Self> {
        let (vertices, columns) =
            (sketch.vertices.len(), sketch.grid.iter().map(|row| row.chars().count()).max().unwrap_or(0));
        let is_whole =
            sketch.edges.len() <= MAX_SHOWN && sketch.edges.iter().all(|edge| edge.from.max(edge.to) < vertices);
        if (1..=MAX_SHOWN).contains(&vertices) && is_whole {
            return Some(Self::graph(sketch));
        }
        (1..=MAX_SHOWN).contains(&columns.max(sketch.grid.len())).then(|| Self::grid(&sketch.grid, columns))
    }

    fn grid(rows: &[String], columns: usize) -> Self {
        let counts = rows.iter().flat_map(|row| row.chars()).counts();
        let plain =
            counts.into_iter().max_by_key(|&(letter, count)| (letter == '.', count, letter)).map(|(letter, _)| letter);
        let middle = |index: usize| (index * CELL + CELL / 2) as f64;
        let cells = rows.iter().enumerate().flat_map(|(y, row)| {
            row.chars().enumerate().map(move |(x, letter)| {
                (Label::new((middle(x), middle(y)), &letter.to_string()), Some(letter) != plain)
            })
        });
        Self { width: columns * CELL, height: rows.len() * CELL, cells: cells.collect(), ..Self::default() }
    }

    fn graph(sketch: &Sketch) -> Self {
        let points = as_tree(sketch).unwrap_or_else(|| on_circle(sketch.vertices.len()));
        let size = |side: fn(&Point) -> f64| (points.iter().map(side).fold(0.0, f64::max) + MARGIN) as usize;
        let vertices = points.iter().zip(&sketch.vertices).map(|(&point, name)| Label::new(point, name)).collect();
        let mut figure =
            Self { width: size(|point| point.0), height: size(|point| point.1), vertices, ..Self::default() };
        let ends = |edge: &SketchedEdge| (edge.from.min(edge.to), edge.from.max(edge.to));
        for (index, edge) in sketch.edges.iter().enumerate() {
            // Parallel edges bend further and further out, to the left and the right in turn, so that they do not
            // overlap.
            let repeats = sketch.edges[..index].iter().filter(|other| ends(other) == ends(edge)).count();
            let bend =
                repeats.div_ceil(2) as f64 * if (repeats % 2 == 0) == (edge.from < edge.to) { 28.0 } else { -28.0 };
            let (path, middle) = curve(points[edge.from], points[edge.to], bend, sketch.directed);
            figure.edges.push(path);
            if !edge.label.is_empty() {
                figure.weights.push(Label::new(middle, &edge.label));
            }
        }
        figure
    }
}

/// Returns the SVG path of an edge, and its midpoint, where the weight is written.
fn curve(from: Point, to: Point, bend: f64, has_arrow: bool) -> (String, Point) {
    let ((x, y), length) = (from, (to.0 - from.0).hypot(to.1 - from.1));
    if length < 1.0 {
        return (format!("M{x:.0} {y:.0}c-34 -42 34 -42 0 0"), (x, y - 28.0));
    }
    let control = ((x + to.0) / 2.0 + bend * (to.1 - y) / length, (y + to.1) / 2.0 - bend * (to.0 - x) / length);
    let mut path = format!("M{x:.0} {y:.0}Q{:.0} {:.0} {:.0} {:.0}", control.0, control.1, to.0, to.1);
    let back = (control.1 - to.1).atan2(control.0 - to.0);
    let tip = (to.0 + RADIUS * back.cos(), to.1 + RADIUS * back.sin());
    if has_arrow {
        for side in [back - 0.45, back + 0.45] {
            path += &format!("M{:.0} {:.0}l{:.0} {:.0}", tip.0, tip.1, 10.0 * side.cos(), 10.0 * side.sin());
        }
    }
    (path, ((x + to.0) / 4.0 + control.0 / 2.0, (y + to.1) / 4.0 + control.1 / 2.0))
}

fn on_circle(count: usize) -> Vec<Point> {
    let radius = STEP * (count as f64 / 5.0).max(1.0);
    let angles = (0..count).map(|vertex| TAU * vertex as f64 / count as f64);
    angles.map(|angle| (MARGIN + radius * (1.0 + angle.sin()), MARGIN + radius * (1.0 - angle.cos()))).collect()
}

/// Lays out a tree with its first vertex at the top, and each vertex centred above its leaves. Returns `None` if the
/// graph is not a tree.
fn as_tree(sketch: &Sketch) -> Option<Vec<Point>> {
    fn hang(edges: &[SketchedEdge], vertex: usize, depth: usize, leaves: &mut usize, points: &mut [Option<Point>]) {
        let first_leaf = *leaves;
        points[vertex] = Some((0.0, 0.0));
        for edge in edges.iter().filter(|edge| edge.from == vertex || edge.to == vertex) {
            if points[edge.from + edge.to - vertex].is_none() {
                hang(edges, edge.from + edge.to - vertex, depth + 1, leaves, points);
            }
        }
        *leaves = (*leaves).max(first_leaf + 1);
        points[vertex] = Some((MARGIN + STEP * (first_leaf + *leaves - 1) as f64 / 2.0, MARGIN + STEP * depth as f64));
    }
    let mut points: Vec<Option<Point>> = vec![None; sketch.vertices.len()];
    hang(&sketch.edges, 0, 0, &mut 0, &mut points);
    points.into_iter().collect::<Option<Vec<Point>>>().filter(|points| points.len() == sketch.edges.len() + 1)
}
