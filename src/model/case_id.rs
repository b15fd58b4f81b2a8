//! The name from which a generated case can be made again, alone.

use std::fmt;
use std::str::FromStr;

use super::Design;

/// The family of a statement's samples.
pub const SAMPLE_FAMILY: &str = "sample";

/// A case id, which is written like `castle:maze.v1:max100:seed7:123`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CaseId {
    pub problem: String,
    pub family: String,
    pub version: u32,
    /// It is empty in most families. Otherwise it is written after the version, as in `hard.v123-0a4`.
    pub design: Design,
    pub max_size: usize,
    pub seed: u64,
    pub index: u64,
}

impl fmt::Display for CaseId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { problem, family, version, design, max_size, seed, index } = self;
        let dash = if design.0.is_empty() { "" } else { "-" };
        write!(f, "{problem}:{family}.v{version}{dash}{design}:max{max_size}:seed{seed}:{index}")
    }
}

impl FromStr for CaseId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse(text).ok_or_else(|| format!("`{text}` is not a case id; one looks like castle:maze.v1:max100:seed7:123"))
    }
}

fn parse(text: &str) -> Option<CaseId> {
    // The id is split from the right, because the problem may be a path with colons in it.
    let mut parts = text.rsplitn(5, ':');
    let index = parts.next()?.parse().ok()?;
    let seed = parts.next()?.strip_prefix("seed")?.parse().ok()?;
    let max_size = parts.next()?.strip_prefix("max")?.parse().ok()?;
    let (family, version) = parts.next()?.rsplit_once(".v")?;
    let (version, design) = version.split_once('-').unwrap_or((version, ""));
    Some(CaseId {
        problem: parts.next()?.to_owned(),
        family: family.to_owned(),
        version: version.parse().ok()?,
        design: design.parse().ok()?,
        max_size,
        seed,
        index,
    })
}
