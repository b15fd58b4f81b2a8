//! The shape of a text input. Lines and tokens are numbered through the whole text, from 0.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A stretch of the text that holds one slot for each item of some list.
#[derive(Clone, Debug, Hash)]
pub struct Axis {
    pub slots: Slots,
    /// The number of slots for each item. The axis may have one slot more or fewer than that implies.
    pub stride: usize,
}

#[derive(Clone, Debug, Hash)]
pub enum Slots {
    Lines(Range<usize>),
    /// Where each block of lines starts, and where the last one ends.
    Blocks(Vec<usize>),
    Tokens(Range<usize>),
    /// Each character of the token with this number is a slot.
    Characters(usize),
}

/// A list in the input whose items the shrinker can delete, with everything that must change when it does.
#[derive(Default)]
pub struct List {
    pub items: usize,
    /// The token that holds the number of items.
    pub count: Option<usize>,
    pub axes: Vec<Axis>,
    /// Tokens that name an item.
    pub references: Vec<usize>,
    pub permutations: Vec<Vec<usize>>,
    /// Tokens by which each item names an earlier one.
    pub parents: Vec<usize>,
    /// The lines that each start with two item numbers, as the edges of a graph do.
    pub edges: Option<Edges>,
}

#[derive(Clone, Hash)]
pub struct Edges {
    pub lines: Range<usize>,
    /// The token that holds the number of edges. A tree has none.
    pub count: Option<usize>,
}

/// What a small input means, for a person who reads it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sketch {
    /// For each line of the input, the spec's names for its values.
    pub names: Vec<String>,
    /// The rows of the input's first grid.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub grid: Vec<String>,
    /// The vertices of the input's first graph. Edges refer to them by their index in this list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vertices: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edges: Vec<SketchedEdge>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub directed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SketchedEdge {
    pub from: usize,
    pub to: usize,
    /// The rest of the edge's line, such as its weight.
    pub label: String,
}
