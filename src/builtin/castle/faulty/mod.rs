//! Simulates wrong castle solvers. Each is one of the two usual methods with one mutation.

mod answer;
mod mutation;
mod named;
mod steps;
mod varied;
mod walk;

use super::Castle;
use crate::model::Output;

pub use mutation::{Method, Mutation};
pub use named::NAMED;
pub use varied::varied;

pub fn solve(castle: &Castle, (method, mutation): (Method, Mutation)) -> Output {
    let fits = match mutation {
        Mutation::ArrayRows(rows) => castle.rows <= rows,
        Mutation::ArrayColumns(columns) => castle.columns <= columns,
        Mutation::TableSizedByDeadline => castle.deadline >= 2,
        _ => true,
    };
    assert!(fits, "index out of bounds");
    let arrivals = match mutation.spares_the_search() {
        true => walk::true_arrivals(castle, method),
        false => walk::search(&steps::Board::new(castle, mutation), method),
    };
    answer::from_arrivals(castle, mutation, arrivals)
}
