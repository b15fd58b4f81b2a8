mod boundaries;
mod constructs;
mod errors;
mod exported;
mod generating;
mod golden;
mod notation;
mod pasted;
mod promises;
pub mod random_specs;
mod recipes;
mod trees;

use super::{Family, InputSpec};
use crate::support::random::Key;

#[track_caller]
pub fn spec(text: &str) -> InputSpec {
    InputSpec::parse("input.spec", text).unwrap_or_else(|error| panic!("{error}\n\n{text}"))
}

/// Generates up to `count` inputs, taking the families in turn.
pub fn inputs(spec: &InputSpec, cap: Option<usize>, count: u64) -> Vec<String> {
    let families = Family::ALL.into_iter().cycle();
    let drawn = (0..count)
        .zip(families)
        .filter_map(|(index, family)| spec.generate(family, cap, &mut Key::new("tests").stream(index)));
    drawn.map(|drawn| String::from_utf8(drawn.text).unwrap()).collect()
}

pub const COLOURED_TREES: &str = "\
t
t times:
    n k
    colour[n]
    n-1 times:
        u v
    tree(u, v)

1 <= t <= 10^4
1 <= k <= n <= 2*10^5
sum(n) <= 2*10^5
1 <= colour <= k
1 <= u, v <= n
";
