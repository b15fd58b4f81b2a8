//! Works out the range of each name, both over all inputs and at each point of one input.

mod cases;
mod limits;
mod narrower;
mod ranges;
mod view;

pub use super::interval::Interval;
pub use limits::length_of;
pub use narrower::Narrower;
pub use ranges::Bounds;
pub use view::View;
