//! The range of each name: over all inputs, and at each place of one input.

mod limits;
mod narrower;
mod ranges;
mod view;

pub use super::interval::Interval;
pub use limits::length_of;
pub use narrower::Narrower;
pub use ranges::Bounds;
pub use view::View;
