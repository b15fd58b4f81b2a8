//! A picture of a case and of why its answer is right, independent of how it is displayed.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drawing {
    /// The rows of the picture, with one character for each cell.
    pub rows: Vec<String>,
    pub legend: Vec<LegendEntry>,
    pub caption: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LegendEntry {
    pub glyphs: String,
    pub meaning: String,
    pub tone: Tone,
}

/// What a glyph stands for. Each kind of report chooses a colour for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Empty,
    Solid,
    Person,
    Item,
    Path,
    Alert,
}

impl Drawing {
    /// Keeps only the legend entries whose glyphs occur.
    pub fn new(cells: &[Vec<char>], legend: &[(&str, &str, Tone)], caption: String) -> Self {
        let occurs = |glyphs: &str| cells.iter().flatten().any(|&cell| glyphs.contains(cell));
        let rows = cells.iter().map(|row| row.iter().collect()).collect();
        let used = legend.iter().filter(|(glyphs, ..)| occurs(glyphs));
        let legend =
            used.map(|&(glyphs, meaning, tone)| LegendEntry { glyphs: glyphs.into(), meaning: meaning.into(), tone });
        Self { rows, legend: legend.collect(), caption }
    }

    pub fn tone_of(&self, glyph: char) -> Tone {
        let entry = self.legend.iter().find(|key| key.glyphs.contains(glyph));
        entry.map_or(Tone::Empty, |key| key.tone)
    }
}
