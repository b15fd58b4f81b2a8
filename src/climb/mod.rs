//! Hill climbing toward the input on which a program takes most time or memory.

mod ascent;
mod profiler;
mod result;

pub use ascent::Climb;
pub use profiler::{Measurement, Profiler, Resource, round_sizes};
pub use result::{ClimbResult, climb};
