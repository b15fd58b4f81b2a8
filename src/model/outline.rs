//! The shape of a text input. Lines and tokens are numbered through the whole text, from 0.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A stretch of the text that holds one slot for each item of some list.
#[derive(Clone, Debug, Hash)]
pub struct Axis {
    pub slots: Slots,
    /// Slots to an item. The axis may have one slot more or fewer than that makes.
    pub stride: usize,
}

#[derive(Clone, Debug, Hash)]
pub enum Slots {
    Lines(Range<usize>),
    /// Where each block of lines starts, and where the last one ends.
    Blocks(Vec<usize>),
    Tokens(Range<usize>),
    /// The characters of a token.
    Characters(usize),
}

/// Items that can be deleted, and all that must change with them.
#[derive(Default)]
pub struct List {
    pub items: usize,
    /// The token that counts them.
    pub count: Option<usize>,
    pub axes: Vec<Axis>,
    /// Tokens that name an item.
    pub references: Vec<usize>,
    pub permutations: Vec<Vec<usize>>,
    /// Tokens by which each item names an earlier one.
    pub parents: Vec<usize>,
    /// Lines that each start with two items.
    pub edges: Option<Edges>,
}

#[derive(Clone, Hash)]
pub struct Edges {
    pub lines: Range<usize>,
    /// A tree has no count of its edges.
    pub count: Option<usize>,
}

/// What a small input means, for a person who reads it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sketch {
    /// The names on each line.
    pub names: Vec<String>,
    /// The rows of its first grid.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub grid: Vec<String>,
    /// The vertices of its first graph, and the edges between their places in that list.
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
    /// The rest of its line.
    pub label: String,
}
