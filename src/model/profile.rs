//! What was measured of an input: its sizes, its shapes and the bounds that it reaches.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct InputProfile {
    /// It is `None` if the problem has no spec, or the spec has no counts.
    pub scale: Option<Scale>,
    /// The counts and the numbers that occur once, such as `n = 5, k = 2`.
    pub sizes: String,
    pub shapes: Vec<InputShape>,
    pub bounds: Vec<String>,
}

/// How many items an input has. `Large` is at least a tenth of the most that the rules allow, and `Max` nine tenths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    Tiny,
    Small,
    Medium,
    Large,
    Max,
}

/// The shape of one part of an input, such as `u–v` and `a star`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct InputShape {
    pub subject: String,
    pub kind: String,
}

impl InputShape {
    /// The kind of a list of queries that are all equal.
    pub const REPEATED: &str = "all the same";
}

impl InputProfile {
    pub fn is_large(&self) -> bool {
        self.scale >= Some(Scale::Large)
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(serde_json::json!(self).as_str().unwrap_or_default())
    }
}

impl fmt::Display for InputShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.subject, self.kind)
    }
}
