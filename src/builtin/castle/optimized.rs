//! Solves a castle with one search that ignores the sword. From the sword, the way to the goal is straight, so it needs
//! no search.

use super::routes::Routes;
use super::{Castle, FAIL};
use crate::model::Output;

pub fn solve(castle: &Castle) -> Output {
    match Routes::of(castle).quickest() {
        Some(hours) if hours <= castle.deadline => Output::Number(hours as i64),
        _ => FAIL,
    }
}
