//! The order in which a user's problem gives its cases, and which of them the reference is asked to answer.

mod enumeration;
mod families;
mod order;
mod reference_cost;
mod schedule;
mod spec_cases;

pub use families::ProblemFamilies;
