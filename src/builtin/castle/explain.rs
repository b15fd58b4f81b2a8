//! Draws a castle with its quickest route.

use std::cmp::Ordering;

use super::Castle;
use super::grid::{Cell, START};
use super::routes::{Distances, Routes};
use crate::model::{Drawing, Tone};

const LEGEND: &[(&str, &str, Tone)] = &[
    ("H", "hero", Tone::Person),
    ("P", "princess", Tone::Person),
    ("S", "sword", Tone::Item),
    ("#", "wall", Tone::Solid),
    (">v<^", "route", Tone::Path),
    ("%", "wall walked through", Tone::Alert),
    ("o", "within reach", Tone::Path),
];

pub fn draw(castle: &Castle) -> Drawing {
    let distances = Distances::of(castle);
    let route = distances.quickest_route(castle);
    let mut cells = vec![vec!['.'; castle.columns]; castle.rows];
    let mut mark = |(row, column): Cell, glyph: char| cells[row][column] = glyph;
    for cell in castle.cells() {
        if castle.is_wall(cell) {
            mark(cell, '#');
        } else if route.is_empty() && distances.to(cell).is_some() {
            mark(cell, 'o');
        }
    }
    for step in route.windows(2) {
        let (from, to) = (step[0], step[1]);
        mark(from, if castle.is_wall(from) { '%' } else { arrow(from, to) });
    }
    mark(START, 'H');
    mark(castle.goal(), 'P');
    mark(castle.sword, 'S');
    Drawing::new(&cells, LEGEND, caption(distances.routes(castle), castle.deadline))
}

fn arrow(from: Cell, to: Cell) -> char {
    match (to.0 == from.0, to > from) {
        (true, true) => '>',
        (true, false) => '<',
        (false, true) => 'v',
        (false, false) => '^',
    }
}

fn caption(routes: Routes, deadline: usize) -> String {
    let lengths = match (routes.plain, routes.by_sword) {
        (None, None) => return "Walls keep the hero from both the princess and the sword.".into(),
        (Some(plain), None) => format!("The sword is out of reach, and the way takes {plain} hours"),
        (None, Some(by_sword)) => format!("Only the sword opens a way, of {by_sword} hours"),
        (Some(plain), Some(by_sword)) => {
            format!("The way takes {plain} hours without the sword, and {by_sword} with it")
        }
    };
    let outcome = match routes.quickest().cmp(&Some(deadline)) {
        Ordering::Less => "in time",
        Ordering::Equal => "just in time",
        Ordering::Greater => "too late",
    };
    format!("{lengths}: {outcome} for T = {deadline}.")
}
